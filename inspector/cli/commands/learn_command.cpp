// `statescope learn`
#include "analysis/flow/flow_edits.h"
#include "analysis/flow/learning.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "sources/saving/flow_saving.h"
#include "words/labels.h"

namespace inspector::cli {
namespace {

void tellDoubts(const Loaded& loaded, const Flow& written) {
    for (const PartialBarrier& partial : partialBarriers(loaded.histories))
        printMessage(loaded.names[partial.run] + ": " + partial.text);
    const auto flow = std::make_shared<const Flow>(written);
    for (size_t run = 0; run < loaded.histories.size(); ++run) {
        if (const size_t count = findingsOf(*loaded.histories[run], flow).size(); count > 0) {
            printMessage(loaded.names[run] + " has " + countOf(count, "finding") +
                         ", so the flow may have learned a mistake; `statescope check` tells more");
        }
    }
}

void tellChanges(const std::string& file, const FlowUpdate& update) {
    for (const std::string& added : update.added)
        printMessage("added " + added);
    for (const std::string& note : update.notes)
        printMessage(note);
    if (update.added.empty())
        printMessage("nothing to add to " + file);
}

int updateFile(const Arguments& arguments) {
    if (arguments.has("output"))
        return arguments.wrongUse("--update changes its file in place, and cannot be used with --output");
    const Output output = arguments.output("update", FileKind::Flow);
    if (isStandardOutput(output.path))
        return arguments.wrongUse("--update takes the name of a flow file");
    if (!mayWrite(output))
        return kFailed;
    const std::string file = output.path.toStdString();
    const Result<std::string> bytes = readFlowFile(output.path);
    const Result<Flow> flow = bytes ? parseFlow(*bytes) : Error{};
    if (!flow) {
        printMessage(bytes ? file + ':' + flow.error()
                           : bytes.error() + "; `statescope learn -o` writes one");
        return kFailed;
    }
    const std::optional<Loaded> loaded = loadSources(arguments, &*flow);
    if (!loaded)
        return kFailed;

    // The file is read anew, since it may have been edited while a pipe was being read.
    FlowUpdate update;
    const SaveResult result = updateFlowFile(output, loaded->histories, update);
    if (!result.saved) {
        printMessage(result.error);
        return kFailed;
    }
    tellChanges(file, update);
    tellDoubts(*loaded, *parseFlow(update.bytes));
    return loaded->status();
}

int learn(const Arguments& arguments) {
    if (arguments.has("update"))
        return updateFile(arguments);
    const Output output = arguments.output("output", FileKind::Flow);
    if (!mayWrite(output))
        return kFailed;
    const std::optional<Loaded> loaded = loadSources(arguments);
    if (!loaded)
        return kFailed;
    const Flow flow = learnFlow(loaded->histories);
    if (!writeOutput(output, writeFlow(flow)))
        return kFailed;
    tellDoubts(*loaded, flow);
    return loaded->status();
}

} // namespace

Command learnCommand() {
    return {"learn",
            "Write a flow file from good runs",
            "SOURCE… [-o FILE | --update FILE]",
            "Writes the flow file that these runs satisfy: their states and edges, and which\n"
            "states were seen to stop all input (modal) or simulation time (pauses). It tells\n"
            "of a state that did so only sometimes.",
            Command::Operands::Sources,
            {{"output", "FILE", "Where to write it; standard output by default", "o"},
             {"update", "FILE", "Add what is new to this file, keeping edits and comments"}},
            learn};
}

} // namespace inspector::cli
