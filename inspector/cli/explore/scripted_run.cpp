#include "cli/explore/scripted_run.h"

#include "base/strings.h"
#include "cli/launching.h"
#include "cli/sources.h"
#include "explore/situation.h"
#include "words/labels.h"

#include <QElapsedTimer>
#include <QFuture>

namespace inspector::cli {
namespace {

/// A game loads as it starts.
constexpr int kStartingPatienceMs = 120'000;

} // namespace

ScriptedRun::ScriptedRun(const Launch& launch, int patienceMs, const bool& interrupted, bool picturesOpening)
    : m_debugger(GameSource::launch(launch, {.saysGo = false}), launch), m_patienceMs(patienceMs),
      m_interrupted(interrupted) {
    play({Move{.pauseFrames = kOpeningFrames, .takesPictures = picturesOpening}});
}

bool ScriptedRun::play(const Moves& moves) {
    if (m_outcome != Outcome::Playing)
        return false;
    const bool isStarting = m_frame == 0;
    m_debugger.game()->addToScript(scriptOf(moves, m_frame));
    m_frame += framesOf(moves);
    const auto arrived = std::make_shared<bool>();
    m_debugger.step(static_cast<uint32_t>(framesOf(moves)),
                    [arrived](const Answer& answer) { *arrived = answer.ok; });
    while (!*arrived && m_outcome == Outcome::Playing) {
        const int64_t frame = history()->now.frame;
        QElapsedTimer waited;
        waited.start();
        if (!waitUntil(
                [&] {
                    return *arrived || source().isOver() || m_interrupted || history()->now.frame != frame;
                },
                QDeadlineTimer(isStarting ? kStartingPatienceMs : m_patienceMs)))
            m_outcome = history()->game.pid == 0 ? Outcome::Failed : Outcome::Hangs;
        else if (source().stage() == Source::Stage::Failed)
            m_outcome = Outcome::Failed;
        else if (source().isOver())
            m_outcome = history()->ending == Ending::Crashed ? Outcome::Crashed : Outcome::Exited;
        else if (m_interrupted)
            m_outcome = Outcome::Interrupted;
        else if (!isStarting)
            m_longestWaitMs = std::max(m_longestWaitMs, static_cast<int>(waited.elapsed()));
    }
    return m_outcome == Outcome::Playing;
}

std::string ScriptedRun::placeText() const {
    const Situation situation = situationOf(*history());
    return situation.empty() ? "" : " in " + joined(situation, " and ");
}

std::string ScriptedRun::failureKey() const {
    if (m_outcome != Outcome::Crashed)
        return m_outcome == Outcome::Hangs ? "hang" + placeText() : "";
    // One fault may be reached from many screens, so the game's innermost calls say more than the screen
    // does.
    constexpr int kTellingCalls = 2;
    const History& run = *history();
    std::string key;
    int calls = 0;
    for (const CallFrame& call : run.failureCalls) {
        if (call.module == run.game.program && calls++ < kTellingCalls)
            key += ' ' + std::to_string(call.address);
    }
    return std::to_string(run.signal) + (key.empty() ? placeText() : key);
}

std::string ScriptedRun::failureText() const {
    return "The game " + (m_outcome == Outcome::Hangs ? "hung" : endingText(*history())) + placeText() + '.';
}

void ScriptedRun::finish() {
    if (!std::exchange(m_isFinished, true))
        stopAndKill(*m_debugger.game());
}

std::optional<Error> ScriptedRun::save(const QString& path, const std::string& note) {
    if (!note.empty())
        source().setRemark(history()->now, note);
    const SaveResult result = source().save(path).result();
    return result.saved ? std::nullopt : std::optional(Error{result.error.toStdString()});
}

} // namespace inspector::cli
