#include "words/state_text.h"

#include "history/evidence.h"
#include "history/queries.h"
#include "words/visit_text.h"

namespace inspector {
namespace {

StyledText pathText(const std::string& path, Index colour) {
    const std::vector<std::string> names = splitPath(path);
    const std::string own(unqualified(names.back()));
    if (names.size() == 1)
        return {nameSpan(own, Tone::Plain, colour)};
    std::string parents;
    for (size_t i = 0; i + 1 < names.size(); ++i)
        parents.append(unqualified(names[i])).push_back('/');
    return {nameSpan(parents, Tone::Dim, colour), nameSpan(own)};
}

StyledText membersText(const History& history, Index top, Medium medium, std::optional<Moment> moment) {
    constexpr size_t kMostNamed = 12;
    const std::vector<Index> visits = visitsOf(history, top);
    if (visits.empty())
        return {{"nothing open", Tone::Dim}};
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(visits.size(), kMostNamed); ++i) {
        const State& state = history.stateOfVisit(visits[i]);
        names.push_back(withDetail(medium == Medium::Terminal ? state.name : state.shortName,
                                   moment ? detailAt(history, visits[i], *moment) : std::string_view()));
    }
    // One span, so that too little room costs the last names and not a part of each.
    StyledText text{nameSpan(joined(names, ", "))};
    if (visits.size() > kMostNamed)
        text.push_back({" and " + formatCount(visits.size() - kMostNamed) + " more", Tone::Dim});
    return text;
}

} // namespace

StyledText shortStateText(const History& history, Index state) {
    if (state == kNone)
        return {stateSpan(history, state)};
    const State& named = history.state(state);
    if (history.machine(named.machine).shape == Shape::Nested)
        return pathText(named.name, named.colour);
    return {nameSpan(named.shortName, Tone::Plain, named.colour)};
}

StyledText shortNodeText(const Graph& graph, Index node) {
    if (node == kNone)
        return {nodeSpan(graph, node)};
    const GraphNode& named = graph.nodes[node];
    if (graph.shape == Shape::Nested)
        return pathText(named.name, named.colour);
    return {nameSpan(named.shortName, Tone::Plain, named.colour)};
}

std::string layerName(const History& history, Index state) {
    const State& named = history.state(state);
    return history.machine(named.machine).shape == Shape::Nested ? std::string(unqualified(named.ownName))
                                                                 : named.shortName;
}

Span layerSpan(const History& history, Index state) {
    return nameSpan(layerName(history, state), Tone::Plain, history.state(state).colour);
}

StyledText currentStateText(const History& history, Index instance, Index top, Medium medium,
                            std::optional<Moment> moment) {
    if (history.machineOfInstance(instance).shape == Shape::Set)
        return membersText(history, top, medium, moment);
    const Index state = stateOf(history, top);
    StyledText text =
        medium == Medium::Terminal ? StyledText{stateSpan(history, state)} : shortStateText(history, state);
    if (moment)
        addDetail(text, history, visitOf(history, top), *moment);
    return text;
}

} // namespace inspector
