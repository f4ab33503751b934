// `statescope learn`
#include "analysis/findings.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "words/labels.h"

namespace inspector::cli {
namespace {

int learn(const Arguments& arguments) {
    const Output output = arguments.output("output", FileKind::Flow);
    if (!mayWrite(output))
        return kFailed;
    const std::optional<Loaded> loaded = loadSources(arguments);
    if (!loaded)
        return kFailed;
    const auto flow = std::make_shared<const Flow>(learnFlow(loaded->histories));
    if (!writeOutput(output, writeFlow(*flow)))
        return kFailed;
    for (size_t run = 0; run < loaded->histories.size(); ++run) {
        if (const size_t count = findingsOf(*loaded->histories[run], flow).size(); count > 0) {
            printMessage(loaded->names[run] + " has " + countOf(count, "finding") +
                         ", so the flow may have learned a mistake; `statescope check` tells more");
        }
    }
    return loaded->status();
}

} // namespace

Command learnCommand() {
    return {"learn",
            "Write a flow file from good runs",
            "SOURCE… [-o FILE]",
            "Writes the flow file that these runs satisfy: their states and edges, and which\n"
            "states were seen to stop all input (modal) or simulation time (pauses).",
            Command::Operands::Sources,
            {{"output", "FILE", "Where to write it; standard output by default", "o"}},
            learn};
}

} // namespace inspector::cli
