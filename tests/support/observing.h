// Reads back what the hook was told, through its real socket, as the inspector would.
#pragma once

#include "sources/game/game_source.h"
#include "support/histories.h"

#include <statescope/statescope.hpp>

namespace testing {

/// Attaches to this very process, so that a test can be both the game and its inspector.
class OwnInspector {
public:
    OwnInspector();

    /// With everything that has been reported so far.
    inspector::HistoryPtr history();
    /// These tick until the hook has answered.
    inspector::Answer force(const std::string& recipe);
    inspector::Answer pause();
    inspector::Answer resume();

private:
    inspector::Answer tickUntilAnswered(const std::function<void(inspector::GameSource::Done)>& send);

    Sandbox m_sandbox;
    statescope::Machine m_marks{"marks"};
    int m_lastMark = 0;
    std::unique_ptr<inspector::GameSource> m_source;
};

/// Runs a game to its end.
inspector::HistoryPtr recordRun(const QString& path, const QStringList& arguments = {},
                                const QString& start = {});

/// Indexes the history's transitions.
std::vector<inspector::Index> transitionsOf(const inspector::History& history, const std::string& machine);
/// "push A, push A/B, forced pop A"
QString storyOf(const inspector::History& history, const std::string& machine);
/// The rules that fire on a machine, each once. `hitch` is left out: it measures the test machine's load.
QStringList rulesFiring(const inspector::History& history, const std::string& machine);

} // namespace testing
