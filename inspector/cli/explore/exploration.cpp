#include "cli/explore/exploration.h"

#include "base/strings.h"
#include "cli/output.h"
#include "history/queries.h"
#include "sources/auto/auto_launch.h"
#include "sources/auto/playback.h"
#include "words/labels.h"

namespace inspector::cli {
namespace {

using Outcome = ScriptedRun::Outcome;

constexpr int kHangMs = 10'000;
constexpr int kProgressMs = 5000;
/// After an action, to see whether anything changes.
constexpr int kReactionFrames = 5;
/// After a change: for a fade, and in a new situation for its picture too.
constexpr int kFadeFrames = 18;
constexpr int kPictureFrames = 40;
/// A game that keeps changing by itself is not waited for.
constexpr int kMostWaits = 4;
/// After a trial's last move, for a failure that is slow in coming.
constexpr int kClosingFrames = 180;

} // namespace

std::string GameFailure::stepsText() const {
    return textOf(shrunk.moves) +
           (shrunk.isLeast   ? ""
            : shrunk.repeats ? " (there was no time to shrink this fully)"
                             : " (all that was played: it did not fail again, or there was no time to try)");
}

std::optional<Error> Exploration::explore(double seconds) {
    m_deadline.setRemainingTime(static_cast<qint64>(seconds * 1000));
    m_sinceProgress.start();
    std::optional<Error> error;
    while (!error && !m_interrupted && (m_found.histories.empty() || !m_deadline.hasExpired()))
        error = playRun();
    return error;
}

std::optional<Error> Exploration::playRun() {
    ScriptedRun run(m_launch, kHangMs, m_interrupted, m_found.histories.empty());
    if (run.outcome() == Outcome::Failed)
        return Error{run.source().isOver() ? run.source().error().toStdString()
                                           : "the game shows no frame; " + std::string(kNoFramesAdvice)};
    const bool hasStarted = run.outcome() == Outcome::Playing;
    std::vector<PlayedAction> played;
    m_rows.clear();
    if (hasStarted)
        m_strategy.beginRun(*m_pictured.insert(situationOf(*run.history())).first);
    while (run.outcome() == Outcome::Playing && !m_deadline.hasExpired()) {
        const std::optional<size_t> action = m_strategy.choose();
        if (!action)
            break;
        if (playAction(run, played.emplace_back(PlayedAction{*action, situationOf(*run.history())})))
            m_strategy.arrive(situationOf(*run.history()));
        else
            m_strategy.end();
        tellProgress(run);
    }
    run.finish();
    if (run.history()->game.pid == 0)
        return std::nullopt;
    noteFailure(run, played);
    m_longestWaitMs = std::max(m_longestWaitMs, run.longestWaitMs());
    m_found.lastRun = run.source().autoRun();
    m_found.reach.add(*run.history(), m_found.lastRun.get());
    m_found.histories.push_back(run.history());
    if (m_found.lastRun)
        keepMachines(*m_found.lastRun);
    if (std::optional<Error> error = run.save(runFile(m_found.histories.size() - 1)))
        return error;
    // Every run would end the same way.
    if (!hasStarted)
        m_deadline.setRemainingTime(0);
    if (!hasStarted && run.outcome() == Outcome::Exited)
        return Error{"the game " + endingText(*run.history()) + " within its first " +
                     countOf(kOpeningFrames, "frame")};
    return std::nullopt;
}

bool Exploration::playAction(ScriptedRun& run, PlayedAction& played) {
    const Action& action = allActions()[played.action];
    const int64_t startFrame = run.history()->now.frame;
    std::vector<Index> tops = topVisitsOf(*run.history());
    int& row = m_rows[tops];
    played.moves = action.movesFrom(std::exchange(row, action.row.value_or(row)));
    played.moves.back().pauseFrames += kReactionFrames;
    ++m_found.actions;
    run.play(played.moves);
    for (int waits = 0; waits < kMostWaits && run.outcome() == Outcome::Playing; ++waits) {
        if (std::exchange(tops, topVisitsOf(*run.history())) == tops)
            break;
        const bool isNew = m_pictured.insert(situationOf(*run.history())).second;
        const Move wait{.pauseFrames = isNew ? kPictureFrames : kFadeFrames, .takesPictures = isNew};
        played.moves.back().pauseFrames += wait.pauseFrames;
        run.play({wait});
    }
    noteTriggers(*run.history(), startFrame, played.action);
    return run.outcome() == Outcome::Playing;
}

/// Only each machine's first change is put down to the action. Those that follow, the game made by itself.
void Exploration::noteTriggers(const History& history, int64_t afterFrame, size_t action) {
    const SharedVector<Transition>& transitions = history.transitions();
    std::set<Index> changed;
    for (Index i =
             transitions.countWhile([afterFrame](const Transition& one) { return one.frame <= afterFrame; });
         i < transitions.size(); ++i) {
        if (!changed.insert(machineOf(history, i)).second)
            continue;
        const EdgeKey edge = edgeOf(history, i);
        ++m_found.triggers[{
            history.machine(machineOf(history, i)).name, stateText(nameOfState(history, edge.from)),
            stateText(nameOfState(history, edge.to))}][textOf(allActions()[action].movesFrom(0))];
    }
}

void Exploration::noteFailure(const ScriptedRun& run, const std::vector<PlayedAction>& played) {
    const GameFailure failure{run.failureKey(), run.failureText(), 1, played, m_found.histories.size()};
    if (failure.key.empty())
        return;
    const auto known = std::ranges::find(m_found.failures, failure.key, &GameFailure::key);
    if (known == m_found.failures.end()) {
        printMessage(failure.text);
        m_found.failures.push_back(failure);
    } else if (const int times = ++known->times; played.size() < known->played.size()) {
        (*known = failure).times = times;
    }
}

/// Candidates that have proved themselves are followed from the start of later runs, as if the user had
/// chosen them.
void Exploration::keepMachines(const AutoRun& run) {
    constexpr size_t kLeastStates = 3;
    Playback playback = *m_launch.playback;
    AutoRun start = *playback.run;
    start.build = run.build;
    for (const FoundCandidate& candidate : run.candidates) {
        const bool isProved = candidate.isShown() && candidate.seen.size() >= kLeastStates;
        if ((isProved || candidate.verdict != format::Verdict::None) &&
            std::ranges::count(start.candidates, candidate.key, &FoundCandidate::key) == 0)
            start.candidates.push_back(
                {.key = candidate.key, .verdict = isProved ? format::Verdict::Chosen : candidate.verdict});
    }
    playback.run = std::make_shared<const AutoRun>(std::move(start));
    m_launch.playback = std::make_shared<const Playback>(std::move(playback));
}

void Exploration::tellProgress(const ScriptedRun& run) {
    if (!m_sinceProgress.hasExpired(kProgressMs))
        return;
    m_sinceProgress.start();
    Reach reach = m_found.reach;
    reach.add(*run.history(), run.source().autoRun().get());
    printMessage(countOf(reach.count(), "state") + " after " + countOf(m_found.actions, "action") + " in " +
                 countOf(m_found.histories.size() + 1, "run") + "; " +
                 std::to_string((m_deadline.remainingTime() + 999) / 1000) + " s left");
}

std::optional<Error> Exploration::shrinkFailures(double seconds) {
    for (size_t i = 0; i < m_found.failures.size(); ++i) {
        GameFailure& failure = m_found.failures[i];
        failure.file = QString("crash-%1.statescope").arg(i + 1);
        if (!m_interrupted)
            printMessage("shrinking the " + countOf(countActions(movesOf(failure.played)), "action") +
                         " of " + failure.file.toStdString());
        if (std::optional<Error> error =
                shrinkFailure(failure, QDeadlineTimer(static_cast<qint64>(seconds * 1000))))
            return error;
    }
    return std::nullopt;
}

std::optional<Error> Exploration::shrinkFailure(GameFailure& failure, QDeadlineTimer deadline) {
    // Each trial that hangs costs the whole wait.
    const int patienceMs = std::clamp(4 * m_longestWaitMs, 2000, kHangMs);
    std::unique_ptr<ScriptedRun> best;
    failure.shrunk = shrink(failure.played, [&](const Moves& moves) -> std::optional<bool> {
        if (m_interrupted || deadline.hasExpired())
            return std::nullopt;
        auto run = std::make_unique<ScriptedRun>(m_launch, patienceMs, m_interrupted);
        run->play(moves);
        run->play({Move{.pauseFrames = kClosingFrames}});
        run->finish();
        if (run->failureKey() != failure.key)
            return m_interrupted ? std::nullopt : std::optional(false);
        best = std::move(run);
        return true;
    });
    const QString path = m_folder.filePath(failure.file);
    if (best) {
        failure.text = best->failureText();
        return best->save(path, failure.text + " Steps: " + failure.stepsText());
    }
    if (QFile::copy(runFile(failure.run), path))
        return std::nullopt;
    return Error{"cannot write " + quotedPath(path).toStdString()};
}

QString Exploration::runFile(size_t run) const {
    return m_folder.filePath(QString("runs/%1.statescope").arg(run + 1, 3, 10, QChar('0')));
}

} // namespace inspector::cli
