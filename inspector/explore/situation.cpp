#include "explore/situation.h"

#include "history/queries.h"

#include <algorithm>

namespace inspector {

namespace {

std::vector<Index> topVisitsAt(const History& history, Moment moment) {
    std::vector<Index> visits;
    for (const Machine& machine : history.machines()) {
        if (machine.instances.size() != 1 || machine.home.machine != kNone ||
            !isOpenAt(history, machine.instances[0], moment))
            continue;
        if (const Index top = topAt(history, machine.instances[0], moment); top != kNone)
            visits.push_back(history.layer(top).visit);
    }
    return visits;
}

/// Without the machines' names, which change as the library learns which candidates to show.
Situation situationAt(const History& history, Moment moment) {
    Situation situation;
    for (const Index visit : topVisitsAt(history, moment))
        situation.push_back(history.stateOfVisit(visit).name);
    std::ranges::sort(situation);
    return situation;
}

} // namespace

std::vector<Index> topVisitsOf(const History& history) {
    return topVisitsAt(history, history.now);
}

Situation situationOf(const History& history) {
    return situationAt(history, history.now);
}

void Reach::add(const History& history, const AutoRun* run) {
    if (run && run->showsOnlyStandIn())
        return;
    for (const State& state : history.states()) {
        if (state.visits > 0)
            m_reached.insert(state.name);
        m_known.emplace(state.name, history.machine(state.machine).name);
    }
    for (Index i = 0; i < history.transitions().size(); ++i) {
        const bool endsFrame = i + 1 == history.transitions().size() ||
                               history.transition(i + 1).frame != history.transition(i).frame;
        if (Situation situation = endsFrame ? situationAt(history, whenOf(history, i)) : Situation();
            !situation.empty())
            m_screens.insert(std::move(situation));
    }
    for (const FoundCandidate& candidate : run ? run->candidates : std::vector<FoundCandidate>()) {
        for (const std::string& state : candidate.isShown() ? candidate.possible : std::vector<std::string>())
            m_known.emplace(state, candidate.name);
    }
}

std::map<std::string, std::string> Reach::unreached() const {
    std::map<std::string, std::string> left = m_known;
    std::erase_if(left, [this](const auto& state) { return m_reached.contains(state.first); });
    return left;
}

} // namespace inspector
