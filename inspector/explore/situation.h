// What the explorer reads from a history.
#pragma once

#include "explore/strategy.h"
#include "history/auto_run.h"
#include "history/history.h"

#include <set>

namespace inspector {

/// Enemies and the like, which have many instances or a parent, are no part of it.
Situation situationOf(const History& history);
/// The visits on top of those machines. A menu keeps its selection for as long as its visit lasts.
std::vector<Index> topVisitsOf(const History& history);

/// The states that some runs have and have not reached, by name.
class Reach {
public:
    /// `run` may be null.
    void add(const History& history, const AutoRun* run);

    size_t count() const { return m_reached.size(); }
    /// The different situations at the ends of frames, but for the empty one.
    size_t screens() const { return m_screens.size(); }
    /// Those that the game declares, or has classes or enumerators for, each with its machine.
    std::map<std::string, std::string> unreached() const;

private:
    std::set<std::string> m_reached;
    std::set<Situation> m_screens;
    std::map<std::string, std::string> m_known;
};

} // namespace inspector
