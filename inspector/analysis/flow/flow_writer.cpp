// Writes flow files with one item a line, so that a change to the flow is a change to one line.
#include "analysis/flow/flow_file.h"
#include "analysis/flow/json_editor.h"
#include "words/labels.h"

namespace inspector {

std::string edgeMembers(const FlowEdge& edge) {
    const auto end = [](const std::optional<std::string>& name) { return name ? jsonString(*name) : "null"; };
    return "\"from\": " + end(edge.from) + ", \"to\": " + end(edge.to);
}

std::string edgeItem(const FlowEdge& edge) {
    return '{' + edgeMembers(edge) + '}';
}

std::string stateItem(const std::string& name, const FlowState& state) {
    std::vector<std::string> parts;
    if (state.modal)
        parts.emplace_back("\"modal\": true");
    if (state.pauses)
        parts.emplace_back("\"pauses\": true");
    return jsonString(name) + ": {" + joined(parts, ", ") + '}';
}

std::string machineItem(const std::string& name, const FlowMachine& machine) {
    std::vector<std::string> members;
    if (machine.shape)
        members.push_back("\"shape\": " + jsonString(nameOf(*machine.shape)));
    if (machine.listsPops)
        members.emplace_back(R"("pops": "listed")");
    if (machine.transitions) {
        std::vector<std::string> edges;
        for (const FlowEdge& edge : *machine.transitions)
            edges.push_back(edgeItem(edge));
        members.push_back("\"transitions\": " + jsonBlock(edges, "[]"));
    }
    std::vector<std::string> states;
    states.reserve(machine.states.size());
    for (const auto& [stateName, state] : machine.states)
        states.push_back(stateItem(stateName, state));
    members.push_back("\"states\": " + jsonBlock(states));
    return jsonString(name) + ": " + jsonBlock(members);
}

std::string writeFlow(const Flow& flow) {
    std::vector<std::string> machines;
    machines.reserve(flow.machines.size());
    for (const auto& [name, machine] : flow.machines)
        machines.push_back(machineItem(name, machine));
    return laidOut(jsonBlock({"\"machines\": " + jsonBlock(machines)}), "\n", "  ") + '\n';
}

} // namespace inspector
