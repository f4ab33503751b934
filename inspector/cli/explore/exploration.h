// Plays a game for a time, run after run, and then shrinks what made it fail.
#pragma once

#include "cli/explore/scripted_run.h"
#include "explore/shrinking.h"
#include "explore/situation.h"

#include <QDir>
#include <QElapsedTimer>

namespace inspector::cli {

/// One crash or hang, however often it came.
struct GameFailure {
    std::string key;
    std::string text;
    int times = 1;
    /// The shortest play that led to it, and its run.
    std::vector<PlayedAction> played;
    size_t run = 0;
    Shrunk shrunk;
    /// Within the output folder.
    QString file;

    /// "Return, Down ×2, F5", and what is unsure about that.
    std::string stepsText() const;
};

struct Discoveries {
    std::vector<HistoryPtr> histories;
    Reach reach;
    uint64_t actions = 0;
    std::vector<GameFailure> failures;
    /// By machine and edge: how often each action, in words, has led along it.
    std::map<std::tuple<std::string, std::string, std::string>, std::map<std::string, int>> triggers;
    /// Of the last run; null if there was none.
    AutoRunPtr lastRun;
};

class Exploration {
public:
    Exploration(Launch launch, uint64_t seed, const QDir& folder, const bool& interrupted)
        : m_launch(std::move(launch)), m_strategy(seed), m_folder(folder), m_interrupted(interrupted) {}

    /// What was found before an error is kept.
    std::optional<Error> explore(double seconds);
    /// Gives each failure that much time, and its recording.
    std::optional<Error> shrinkFailures(double seconds);

    const Discoveries& discoveries() const { return m_found; }

private:
    std::optional<Error> playRun();
    /// Returns whether the game plays on.
    bool playAction(ScriptedRun& run, PlayedAction& played);
    void noteTriggers(const History& history, int64_t afterFrame, size_t action);
    void noteFailure(const ScriptedRun& run, const std::vector<PlayedAction>& played);
    void keepMachines(const AutoRun& run);
    void tellProgress(const ScriptedRun& run);
    std::optional<Error> shrinkFailure(GameFailure& failure, QDeadlineTimer deadline);
    QString runFile(size_t run) const;

    Launch m_launch;
    Strategy m_strategy;
    QDir m_folder;
    const bool& m_interrupted;
    Discoveries m_found;
    QDeadlineTimer m_deadline;
    QElapsedTimer m_sinceProgress;
    int m_longestWaitMs = 0;
    /// Of this run, by the visits on top: the row that a menu's selection is on.
    std::map<std::vector<Index>, int> m_rows;
    std::set<Situation> m_pictured;
};

} // namespace inspector::cli
