// Changes to a flow file that keep its author's comments, layout and encoding.
//
// Each takes the file's bytes and gives the new ones, which parseFlow() accepts. The error, as for a file
// that has a mistake, begins with "LINE:COLUMN: ".
#pragma once

#include "analysis/findings.h"
#include "analysis/flow/flow.h"

namespace inspector {

struct FlowUpdate {
    std::string bytes;
    /// For people: what was added, such as "screens: Menu → Shop".
    std::vector<std::string> added;
    /// What was not added, and why.
    std::vector<std::string> notes;
};
/// Adds the machines, states and edges of the runs that the file does not have, and changes nothing in it.
Result<FlowUpdate> updateFlow(std::string_view bytes, const std::vector<HistoryPtr>& histories);

/// A finding that a flow file silences: by its machine's `ignore`, or by a rule that is off for its one
/// state.
struct Ignoring {
    std::string machine;
    IgnoredFinding finding;
    /// To be written with "from" and "to".
    std::optional<FlowEdge> edge;
};
/// For a finding that has a machine: one, or one for each state of a finding that sums up several.
std::vector<Ignoring> ignoringsOf(const History& history, const Finding& finding);
std::vector<Ignoring> ignoringsOf(const Flow& flow);
/// "orphan: Map, Note (screens)"
std::string ignoringText(const Ignoring& ignoring);

Result<std::string> withIgnoring(std::string_view bytes, const Ignoring& ignoring);
Result<std::string> withoutIgnoring(std::string_view bytes, const Ignoring& ignoring);

} // namespace inspector
