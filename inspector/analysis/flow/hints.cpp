#include "analysis/flow/hints.h"

#include "base/spelling.h"
#include "base/strings.h"

#include <algorithm>
#include <map>

namespace inspector {
namespace {

class HintFinder {
public:
    std::vector<FlowHint> hints;

    HintFinder(const std::vector<HistoryPtr>& histories, const Flow& flow)
        : m_histories(histories), m_flow(flow), m_machines(machineNames(histories)),
          m_seen(m_machines.begin(), m_machines.end()) {
        for (const std::string& name : m_machines) {
            if (!flow.machines.contains(name))
                m_unmentioned.push_back(name);
        }
    }

    void look(const std::string& name, const FlowMachine& machine) {
        if (m_seen.contains(name))
            lookAtStateNames(name, machine);
        else if (m_unmentioned.empty())
            add("No run has the machine " + jsonString(name) + '.');
        else
            add("No run has it: " + unknownMachine(name, m_unmentioned));
        for (const auto& [stateName, state] : machine.states) {
            for (const auto& [blocked, place] : state.blocks) {
                if (!m_seen.contains(blocked) && !m_flow.machines.contains(blocked))
                    hints.push_back({.place = place,
                                     .text = "No run has what " + jsonString(stateName) +
                                             " blocks: " + unknownMachine(blocked, m_machines)});
            }
        }
        const auto hasLimit = [](const auto& named) { return named.second.maxSeconds.has_value(); };
        const auto hasNoClock = [](const HistoryPtr& run) { return run->clock == Clock::Order; };
        if (std::ranges::any_of(machine.states, hasLimit) && std::ranges::any_of(m_histories, hasNoClock))
            add("\"max_seconds\" in " + jsonString(name) +
                " is not checked in a run that has neither times nor frames.");
    }

private:
    void add(std::string text) { hints.push_back({.text = std::move(text)}); }

    std::string unknownMachine(const std::string& name, const std::vector<std::string>& candidates) {
        // Each suggestion looks at every machine.
        constexpr size_t kMostSuggestions = 20;
        return ++m_unknown <= kMostSuggestions ? unknownName("machine", name, candidates)
                                               : unknownName("machine", name, {});
    }

    void lookAtStateNames(const std::string& name, const FlowMachine& machine) {
        Graph graph = buildGraph(m_histories, name);
        std::vector<std::string> known;
        known.reserve(graph.nodes.size());
        for (const GraphNode& node : graph.nodes)
            known.push_back(node.name);
        applyFlow(graph, m_flow, m_histories);
        NearMisses nearMisses(known);
        std::map<std::string, std::string> pathOfLastStep;
        for (const std::string& path : known) {
            if (const size_t slash = path.rfind('/'); slash != std::string::npos)
                pathOfLastStep.try_emplace(path.substr(slash + 1), path);
        }
        for (size_t node = known.size(); node < graph.nodes.size(); ++node) {
            const std::string& state = graph.nodes[node].name;
            const std::string lead = "No run of " + jsonString(name) + " has the state " + jsonString(state);
            if (state == kAnyState) {
                add(lead + ". Under \"states\" that is a name, and then it is one in \"transitions\" too.");
                continue;
            }
            // Whoever gave both names an entry, as `learn` does, meant two states.
            const auto path = pathOfLastStep.find(state);
            const std::optional<std::string> near =
                path == pathOfLastStep.end() ? nearMisses.of(state) : std::optional(path->second);
            if (near && !(machine.states.contains(state) && machine.states.contains(*near)))
                add(lead + ". If that is a slip, did you mean " + jsonString(*near) + '?');
        }
    }

    const std::vector<HistoryPtr>& m_histories;
    const Flow& m_flow;
    std::vector<std::string> m_machines;
    std::set<std::string> m_seen;
    /// The runs' machines that the flow does not have.
    std::vector<std::string> m_unmentioned;
    size_t m_unknown = 0;
};

} // namespace

std::vector<FlowHint> flowHints(const std::vector<HistoryPtr>& histories, const Flow& flow) {
    HintFinder finder(histories, flow);
    for (const auto& [name, machine] : flow.machines)
        finder.look(name, machine);
    return std::move(finder.hints);
}

} // namespace inspector
