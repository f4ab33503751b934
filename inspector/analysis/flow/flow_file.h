// The parts of a flow file's text, for code that changes one. flow.h reads and writes whole files.
#pragma once

#include "analysis/flow/edited_json.h"
#include "analysis/flow/flow.h"

namespace inspector {

/// `entry` is from the `ignore` list of a file that parseFlow() accepts.
IgnoredFinding readIgnoredFinding(const EditedJson& entry);

/// These write what learnFlow() finds, as items for a JsonEditor.
std::string edgeItem(const FlowEdge& edge);
std::string stateItem(const std::string& name, const FlowState& state);
std::string machineItem(const std::string& name, const FlowMachine& machine);
/// `"from": "Menu", "to": null`
std::string edgeMembers(const FlowEdge& edge);

} // namespace inspector
