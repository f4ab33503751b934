// What a breakpoint's names mean in a history.
#include "base/spelling.h"
#include "debugger/conditions.h"
#include "debugger/tokens.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace inspector {
namespace {

using format::Test;
using Clause = Breakpoint::Clause;

const Clause* findClause(const Breakpoint& breakpoint, Test test) {
    const auto found = std::ranges::find(breakpoint.clauses, test, &Clause::test);
    return found == breakpoint.clauses.end() ? nullptr : &*found;
}

std::vector<const Machine*> coveredMachines(const Breakpoint& breakpoint, const History& history) {
    std::vector<const Machine*> machines;
    for (const Machine& machine : history.machines()) {
        if (breakpoint.covers(machine.name))
            machines.push_back(&machine);
    }
    return machines;
}

std::vector<Index> statesMeant(const Clause& clause, const Breakpoint& breakpoint, const History& history) {
    std::vector<Index> states;
    for (const Machine* machine : coveredMachines(breakpoint, history)) {
        for (const Index state : machine->states) {
            if (clause.means(history.state(state).name, machine->shape))
                states.push_back(state);
        }
    }
    return states;
}

/// What the machines that a breakpoint covers have shown.
struct KnownNames {
    /// In each way that they can be spelt.
    std::vector<std::string> states;
    /// Of the states of nested machines.
    std::vector<std::string> ownNames;
    std::vector<std::string> recipes;
    std::vector<int32_t> ids;
    /// Each of them declares its states, so there are no others.
    bool complete = false;
};

KnownNames knownNames(const Breakpoint& breakpoint, const History& history) {
    KnownNames known;
    bool anyUndeclared = false;
    for (const Machine* machine : coveredMachines(breakpoint, history)) {
        bool declares = !machine->states.empty();
        for (const Index index : machine->states) {
            const State& state = history.state(index);
            known.states.insert(known.states.end(), {state.name, std::string(unqualified(state.ownName))});
            if (machine->shape == Shape::Nested)
                known.ownNames.push_back(state.ownName);
            declares = declares && state.declared;
        }
        anyUndeclared = anyUndeclared || !declares;
        known.recipes.insert(known.recipes.end(), machine->recipes.begin(), machine->recipes.end());
        for (const DeclaredId& id : machine->ids)
            known.ids.push_back(id.id);
    }
    known.complete = !known.states.empty() && !anyUndeclared;
    return known;
}

template <class T>
bool contains(const std::vector<T>& items, const T& item) {
    return std::ranges::find(items, item) != items.end();
}

/// A game may well have both StartScreen and StoryScreen, so a name that looks misspelt is only asked about.
std::string hintFor(const Breakpoint::Text& name, const std::vector<std::string>& known) {
    if (name.quoted || name.pattern().hasWildcards())
        return {};
    const auto found =
        std::ranges::find_if(known, [&](const std::string& other) { return isNearMiss(name.text, other); });
    return found == known.end() ? "" : " (did you mean " + jsonString(*found) + "?)";
}

/// A nested machine may declare a state without saying where it will be, so a path of known names may come.
bool isPathOfKnownNames(const Clause& clause, const KnownNames& known) {
    const std::string_view path = std::string_view(clause.state).substr(clause.state.starts_with('/'));
    return std::ranges::all_of(splitPath(path), [&](const std::string& step) {
        const format::NamePattern pattern(step, clause.quoted);
        return std::ranges::any_of(known.ownNames, [&](const auto& name) { return pattern.matches(name); });
    });
}

/// For a name that means no state so far: an error if it never will, else a warning.
Result<std::string> judgeUnseenState(const Clause& clause, const KnownNames& known) {
    const bool isPattern = clause.pattern().hasWildcards();
    std::string hint;
    if (!isPathOfKnownNames(clause, known)) {
        if (known.complete && isPattern)
            return Error{"no state matches " + jsonString(clause.state)};
        if (known.complete)
            return Error{unknownName("state", clause.state, known.states)};
        if (!contains(known.recipes, clause.state))
            hint = hintFor({clause.state, clause.quoted}, known.states);
    }
    return (isPattern ? "the game has not shown a state that matches " : "the game has not shown a state ") +
           jsonString(clause.state) + " yet" + hint;
}

/// Empty if some visit has had such a detail, or if there are too many to look through.
std::string unseenDetail(const Clause& clause, const History& history) {
    constexpr Index kMostSearched = 20'000;
    if (clause.detail.text.empty() || history.details().size() > kMostSearched)
        return {};
    std::vector<std::string> known;
    for (const Detail& detail : history.details()) {
        if (!detail.text.empty() && clause.detail.pattern().matchesText(detail.text))
            return {};
        known.push_back(detail.text);
    }
    std::ranges::sort(known);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    return "the game has not shown " + textOfName(clause) + " yet" + hintFor(clause.detail, known);
}

/// Edges join the innermost states, which a state that has always had one inside it never is.
std::optional<std::string> whyNoEdgeEnd(const Clause& clause, const Breakpoint& breakpoint,
                                        const History& history) {
    const std::vector<Index> meant = statesMeant(clause, breakpoint, history);
    std::vector<bool> isBox(history.states().size());
    for (const State& state : history.states()) {
        if (state.parent != kNone)
            isBox[state.parent] = true;
    }
    for (const Machine* machine : coveredMachines(breakpoint, history)) {
        for (const EdgeTally& edge : machine->edges) {
            for (const Index end : {edge.key.from, edge.key.to}) {
                if (end != kNone)
                    isBox[end] = false;
            }
        }
    }
    if (meant.empty() || !std::ranges::all_of(meant, [&](Index state) -> bool { return isBox[state]; }))
        return std::nullopt;
    return "edges join the innermost states, and " + jsonString(clause.state) +
           " has always had one inside it; write `" + (clause.test == Test::From ? "leave " : "enter ") +
           textOfName(clause) + '`';
}

std::vector<Index> instancesMeant(const Breakpoint& breakpoint, const History& history) {
    std::vector<Index> instances;
    for (const Machine* machine : coveredMachines(breakpoint, history)) {
        for (const Index instance : machine->instances) {
            if (breakpoint.covers(history.instance(instance)))
                instances.push_back(instance);
        }
    }
    return instances;
}

/// Empty if the game has watched such a value, and it was a number where the test needs one.
std::string unseenValue(const Breakpoint::Value& value, const Breakpoint& breakpoint,
                        const History& history) {
    std::set<std::string> known;
    bool isText = false;
    for (const Index instance : instancesMeant(breakpoint, history)) {
        for (const WatchSeries& series : history.instance(instance).watches) {
            known.insert(series.name);
            const bool fitsState =
                value.state.text.empty() ||
                (series.state != kNone && value.state.pattern().matches(history.state(series.state).ownName));
            if (!fitsState || !value.name.pattern().matchesText(series.name) || series.samples.empty())
                continue;
            if (value.comparison <= format::Comparison::NotEqual || series.samples.back().number)
                return {};
            isText = true;
        }
    }
    if (isText)
        return "the value " + textOfValue(value) + " is a text, which only = and != compare";
    return "the game has not shown a value " + textOfValue(value) + " yet" +
           (known.contains(value.name.text) ? "" : hintFor(value.name, {known.begin(), known.end()}));
}

/// As with `value x > 5 value x < 2`.
std::optional<std::string> whyNoValueFits(const Breakpoint& breakpoint) {
    using enum format::Comparison;
    for (const Breakpoint::Value& low : breakpoint.values) {
        for (const Breakpoint::Value& high : breakpoint.values) {
            const std::optional<double> least = low.number();
            const std::optional<double> most = high.number();
            if (!least || !most || low.name != high.name || low.state != high.state ||
                low.name.pattern().hasWildcards() ||
                (low.comparison != Equal && low.comparison != Greater && low.comparison != AtLeast) ||
                (high.comparison != Equal && high.comparison != Less && high.comparison != AtMost))
                continue;
            if (*least > *most || (*least == *most && (low.comparison == Greater || high.comparison == Less)))
                return "no number meets all the tests of " + textOfValue(low);
        }
    }
    return std::nullopt;
}

std::optional<std::string> whyNoDepthFits(const Breakpoint& breakpoint) {
    int64_t least = findClause(breakpoint, Test::Enter) ? 1 : 0;
    int64_t most = format::kMaxDepth;
    for (const Clause& clause : breakpoint.clauses) {
        if (clause.test == Test::DepthAbove || clause.test == Test::DepthEquals)
            least = std::max(least, int64_t{clause.number} + (clause.test == Test::DepthAbove));
        if (clause.test == Test::DepthBelow || clause.test == Test::DepthEquals)
            most = std::min(most, int64_t{clause.number} - (clause.test == Test::DepthBelow));
    }
    return least > most ? std::optional<std::string>("no depth meets this condition") : std::nullopt;
}

std::optional<std::string> whyNoEdgeFits(const Breakpoint& breakpoint, const History& history) {
    const Clause* from = findClause(breakpoint, Test::From);
    const Clause* to = findClause(breakpoint, Test::To);
    for (const Clause* end : {from, to}) {
        if (auto why = end && end->namesState() ? whyNoEdgeEnd(*end, breakpoint, history) : std::nullopt)
            return why;
    }
    if (!from || !to || from->namesState() != to->namesState())
        return std::nullopt;
    if (!from->namesState())
        return "no edge leads from " + std::string(kEmptyStack) + " to " + std::string(kEmptyStack);
    const std::vector<Index> meant = statesMeant(*from, breakpoint, history);
    const auto isMember = [&](Index state) {
        return history.machine(history.state(state).machine).shape == Shape::Set;
    };
    if (meant.empty() || !std::ranges::all_of(meant, isMember))
        return std::nullopt;
    return "the members of a set only open and close; write `leave " + textOfName(*from) + "` or `enter " +
           textOfName(*to) + '`';
}

/// A label may be given again, but a number is not.
std::optional<std::string> whyNoInstanceFits(const Breakpoint& breakpoint, const History& history) {
    if (breakpoint.ordinal == 0 || breakpoint.machine.empty())
        return std::nullopt;
    for (const Index index : instancesMeant(breakpoint, history)) {
        const Instance& instance = history.instance(index);
        if (!instance.open && !instance.resets.back().lost)
            return instanceText(history, index) + " has been closed";
    }
    return std::nullopt;
}

std::optional<std::string> whyNoTransitionFits(const Breakpoint& breakpoint, const History& history) {
    if (auto why = whyNoDepthFits(breakpoint))
        return why;
    if (auto why = whyNoValueFits(breakpoint))
        return why;
    if (auto why = whyNoEdgeFits(breakpoint, history))
        return why;
    return whyNoInstanceFits(breakpoint, history);
}

/// Spells a state's name in the plainest way that means no other.
Clause clauseFor(Test test, const std::string& state, const std::string& machine, const History& history) {
    Clause clause{test, state, 0, !canBeUnquoted(state) || state.find_first_of("*?") != std::string::npos};
    const Breakpoint scope{.machine = machine};
    const auto meansOthers = [&](Shape shape) {
        return std::ranges::any_of(statesMeant(clause, scope, history), [&](Index index) {
            const State& other = history.state(index);
            return other.name != state && history.machine(other.machine).shape == shape;
        });
    };
    if (state.empty())
        return {test, state, 0, !clause.isEdgeEnd()};
    if (meansOthers(Shape::Stack) || meansOthers(Shape::Set))
        clause.quoted = true;
    else if (meansOthers(Shape::Nested))
        clause.state = '/' + state;
    clause.quoted = clause.quoted || meansOthers(Shape::Nested);
    return clause;
}

/// Quoted, unless it is a plain word that could be taken for nothing else.
Breakpoint::Text literalText(const std::string& text) {
    return {text, !canBeUnquoted(text) || text.find_first_of("*?()") != std::string::npos};
}

/// Whether a nested machine's graph draws this edge only for transitions between states further in.
bool joinsBoxes(const History& history, const Breakpoint& edge) {
    return whyNoEdgeEnd(edge.clauses[0], edge, history) || whyNoEdgeEnd(edge.clauses[1], edge, history);
}

} // namespace

Result<std::string> checkNames(const Breakpoint& breakpoint, const History& history) {
    if (!breakpoint.machine.empty() && findMachine(history, breakpoint.machine) == kNone) {
        std::vector<std::string> machines;
        for (const Machine& machine : history.machines())
            machines.push_back(machine.name);
        return "the game has not opened a machine " + jsonString(breakpoint.machine) + " yet" +
               hintFor({breakpoint.machine, breakpoint.machineQuoted}, machines);
    }
    const KnownNames known = knownNames(breakpoint, history);
    std::vector<std::string> warnings;
    for (const Clause& clause : breakpoint.clauses) {
        if (clause.test == Test::Returned && !contains(known.ids, clause.number))
            warnings.push_back("the ID " + std::to_string(clause.number) + " is not declared");
        if (!clause.namesState())
            continue;
        Result<std::string> warning = statesMeant(clause, breakpoint, history).empty()
                                          ? judgeUnseenState(clause, known)
                                          : Result<std::string>(unseenDetail(clause, history));
        if (!warning)
            return warning;
        warnings.push_back(*warning);
    }
    for (const Breakpoint::Value& value : breakpoint.values)
        warnings.push_back(unseenValue(value, breakpoint, history));
    std::erase(warnings, std::string());
    if (breakpoint.isForInstance() && instancesMeant(breakpoint, history).empty())
        warnings.push_back("the game has not shown an instance " + textOfInstance(breakpoint) + " yet");
    if (const std::optional<std::string> why = whyNoTransitionFits(breakpoint, history))
        warnings.push_back(*why);
    return joined(warnings, "; ");
}

std::optional<std::string> whyNeverFires(const Breakpoint& breakpoint, const History& history) {
    if (breakpoint.findingRule)
        return std::nullopt;
    const KnownNames known = knownNames(breakpoint, history);
    for (const Clause& clause : breakpoint.clauses) {
        if (!clause.namesState() || !statesMeant(clause, breakpoint, history).empty())
            continue;
        if (const Result<std::string> judged = judgeUnseenState(clause, known); !judged)
            return judged.error();
    }
    return whyNoTransitionFits(breakpoint, history);
}

BreakpointTargets targetsOf(const Breakpoint& breakpoint, const Graph& graph) {
    BreakpointTargets targets;
    if (breakpoint.findingRule || !breakpoint.covers(graph.machine))
        return targets;
    const auto isEnd = [&](const Clause* clause, Index node) {
        if (!clause || node == kNone)
            return !clause || !clause->namesState();
        return clause->namesState() && clause->means(graph.nodes[node].name, graph.shape);
    };
    const Clause* from = findClause(breakpoint, Test::From);
    const Clause* to = findClause(breakpoint, Test::To);
    for (Index edge = 0; edge < graph.edges.size() && (from || to); ++edge) {
        if (isEnd(from, graph.edges[edge].from) && isEnd(to, graph.edges[edge].to))
            targets.edges.push_back(edge);
    }
    const bool aboutVisits = findClause(breakpoint, Test::Enter) || findClause(breakpoint, Test::Leave);
    for (Index node = 0; node < graph.nodes.size(); ++node) {
        const auto isAbout = [&](const Clause& clause) {
            const bool counts = clause.test == Test::Enter || clause.test == Test::Leave ||
                                (clause.test == Test::Over && !aboutVisits);
            return counts && clause.means(graph.nodes[node].name, graph.shape);
        };
        if (std::ranges::any_of(breakpoint.clauses, isAbout))
            targets.nodes.push_back(node);
    }
    return targets;
}

Breakpoint breakOnState(std::string machine, Test test, const std::string& state, const History& history) {
    Breakpoint breakpoint{.machine = std::move(machine)};
    breakpoint.clauses = {clauseFor(test, state, breakpoint.machine, history)};
    return breakpoint;
}

Breakpoint breakOnEdge(std::string machine, const std::string& from, const std::string& to,
                       const History& history) {
    Breakpoint edge{.machine = std::move(machine)};
    edge.clauses = {clauseFor(Test::From, from, edge.machine, history),
                    clauseFor(Test::To, to, edge.machine, history)};
    if (!joinsBoxes(history, edge))
        return edge;
    for (Clause& end : edge.clauses) {
        if (end.namesState())
            end.test = end.test == Test::From ? Test::Leave : Test::Enter;
    }
    return edge;
}

Breakpoint breakOnDetail(const History& history, Index visit, Test test) {
    const State& state = history.stateOfVisit(visit);
    Breakpoint breakpoint = breakOnState(history.machine(state.machine).name, test, state.name, history);
    if (const std::string detail(detailOf(history, visit)); !detail.empty())
        breakpoint.clauses[0].detail = literalText(detail);
    return breakpoint;
}

Breakpoint breakOnValue(const History& history, Index instance, const WatchSeries& series, Index sample) {
    Breakpoint::Value value{.name = literalText(series.name)};
    if (series.state != kNone)
        value.state = literalText(history.state(series.state).ownName);
    if (sample != kNone) {
        value.comparison = format::Comparison::Equal;
        value.operand = literalText(series.samples[sample].value);
        value.operand.quoted |= !series.samples[sample].number && value.number().has_value();
    }
    return {.values = {std::move(value)}, .machine = history.machineOfInstance(instance).name};
}

Breakpoint forInstance(Breakpoint breakpoint, const History& history, Index instance) {
    const Instance& own = history.instance(instance);
    breakpoint.machine = history.machine(own.machine).name;
    breakpoint.label = own.label;
    breakpoint.ordinal = 0;
    breakpoint.labelQuoted = quotedName(own.label) != own.label || std::isdigit(own.label[0] & 0xFF);
    const auto isRival = [&](Index other) { return other != instance && history.instance(other).open; };
    if (own.label.empty() || std::ranges::any_of(instancesMeant(breakpoint, history), isRival)) {
        breakpoint.label.clear();
        breakpoint.labelQuoted = false;
        breakpoint.ordinal = own.ordinal;
    }
    return breakpoint;
}

} // namespace inspector
