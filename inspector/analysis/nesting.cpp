#include "analysis/nesting.h"

#include "base/strings.h"

namespace inspector {

bool looksNested(const History& history, Index machine) {
    constexpr Index kFewestTransitions = 20;
    const Machine& judged = history.machine(machine);
    if (judged.shape != Shape::Stack || judged.transitions < kFewestTransitions)
        return false;
    std::vector<bool> wasOnTop(judged.states.size());
    uint64_t pops = 0;
    for (const EdgeTally& edge : judged.edges) {
        if (edge.key.to != kNone && edge.count > 0) {
            wasOnTop[history.state(edge.key.to).number] = true;
            pops += edge.key.kind == TransitionKind::Pop ? edge.count : 0;
        }
    }
    // A stack of screens goes back to what it covered. A nested machine goes from leaf to leaf, and enters
    // parents only on the way.
    Index parents = 0;
    uint64_t parentVisits = 0;
    for (const Index index : judged.states) {
        if (const State& state = history.state(index); state.visits > 0 && !wasOnTop[state.number]) {
            ++parents;
            parentVisits += state.visits;
        }
    }
    return parents >= 2 && parentVisits * 10 >= judged.transitions && pops * 20 <= judged.transitions;
}

std::string looksNestedText(const History& history, Index machine) {
    return "The machine " + jsonString(history.machine(machine).name) +
           " behaves like nested states, but is read as a stack: states of one name under different parents "
           "count as one, and findings may be false.";
}

} // namespace inspector
