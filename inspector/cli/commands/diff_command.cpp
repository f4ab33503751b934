// `statescope diff`
#include "analysis/comparison.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/summary.h"
#include "history/queries.h"
#include "words/finding_text.h"

#include <nlohmann/json.hpp>

namespace inspector::cli {
namespace {

Json edgesWith(GraphStatus status, Graph graph) {
    std::erase_if(graph.edges, [&](const GraphEdge& edge) { return edge.status != status; });
    return edgesJson(std::move(graph));
}

Json sideJson(const History& history, Index transition) {
    if (transition == kNone)
        return {};
    const Transition& made = history.transition(transition);
    const EdgeKey edge = edgeOf(history, transition);
    return {{"transition", transition + 1},
            {"frame", made.frame == kUnknown ? Json() : Json(int64_t{made.frame})},
            {"kind", nameOf(edge.kind)},
            {"forced", edge.forced},
            {"stack", namesOf(history, made.after)}};
}

std::string asJson(const std::vector<MachineComparison>& differing, const History& a, const History& b) {
    Json json{{"same", differing.empty()}, {"machines", Json::array()}};
    for (const MachineComparison& machine : differing) {
        Json divergence;
        if (machine.divergence) {
            divergence = {{"instance", machine.divergence->instanceOrdinal},
                          {"shared", machine.divergence->shared},
                          {"a", sideJson(a, machine.divergence->first)},
                          {"b", sideJson(b, machine.divergence->second)}};
            if (!machine.divergence->label.empty())
                divergence["label"] = machine.divergence->label;
        }
        json["machines"].push_back({{"name", machine.graph.machine},
                                    {"gained", edgesWith(GraphStatus::Gained, machine.graph)},
                                    {"lost", edgesWith(GraphStatus::Lost, machine.graph)},
                                    {"parting", std::move(divergence)}});
    }
    return jsonLine(json) + '\n';
}

std::string machineText(const MachineComparison& machine, const Loaded& loaded) {
    const Graph& graph = machine.graph;
    std::string text = printable(graph.machine) + '\n';
    if (machine.divergence) {
        text += "  " +
                printable(divergenceText(*machine.divergence, *loaded.histories[0], *loaded.histories[1])) +
                '\n';
        Table places;
        for (const int side : {0, 1}) {
            const History& history = *loaded.histories[side];
            if (const Index t = side == 0 ? machine.divergence->first : machine.divergence->second;
                t != kNone)
                places.push_back({loaded.names[side], "transition " + formatCount(t + 1),
                                  whenText(history, whenOf(history, t))});
        }
        text += formatTable(places, "lll", "    ");
    }
    return text + formatTable(changedEdgeTable(graph), "  ");
}

int diff(const Arguments& arguments) {
    if (arguments.sources().size() != 2)
        return arguments.wrongUse("it takes exactly two sources");
    const std::optional<Loaded> loaded = loadSources(arguments);
    if (!loaded)
        return kFailed;
    for (const int side : {0, 1}) {
        if (loaded->histories[side]->lost > 0)
            printMessage(loaded->names[side] +
                         " has lost transitions, so the runs may part only for that reason");
    }
    std::vector<MachineComparison> differing = compareRuns(loaded->histories[0], loaded->histories[1]);
    std::erase_if(differing, [](const MachineComparison& machine) { return !machine.differs(); });
    const int status = loaded->status(differing.empty() ? kFine : kFound);
    if (arguments.has("json"))
        return print(asJson(differing, *loaded->histories[0], *loaded->histories[1]), status);
    std::string text;
    for (const MachineComparison& machine : differing)
        text += std::string(text.empty() ? "" : "\n") + machineText(machine, *loaded);
    return print(differing.empty() ? "The runs made the same transitions.\n" : text, status);
}

} // namespace

Command diffCommand() {
    return {"diff",
            "Compare two runs",
            "A B [--json]",
            "Prints, for each machine, the first transition at which the runs part and the\n"
            "edges that B gained and lost against A. Times and frame numbers are no\n"
            "difference. The exit status is 1 if the runs differ.",
            Command::Operands::Sources,
            {{"json", nullptr, "Print JSON"}},
            diff};
}

} // namespace inspector::cli
