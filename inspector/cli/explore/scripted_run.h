// One launch of a game that plays the moves it is given, and waits in between.
#pragma once

#include "debugger/debugger.h"
#include "explore/moves.h"

#include <QDeadlineTimer>

namespace inspector::cli {

class ScriptedRun {
public:
    enum class Outcome : uint8_t { Playing, Exited, Crashed, Hangs, Interrupted, Failed };

    /// `launch` has a Playback. A frame that lasts `patienceMs` is a hang. It gives up once `interrupted` is
    /// set.
    ScriptedRun(const Launch& launch, int patienceMs, const bool& interrupted, bool picturesOpening = false);
    ScriptedRun(const ScriptedRun&) = delete;
    ScriptedRun& operator=(const ScriptedRun&) = delete;
    ~ScriptedRun() { finish(); }

    /// Returns whether the game plays on.
    bool play(const Moves& moves);
    Outcome outcome() const { return m_outcome; }
    /// The same text for the same crash or hang; empty if there was neither.
    std::string failureKey() const;
    /// "The game crashed (SIGSEGV) in Editor."
    std::string failureText() const;
    /// Of all the frames that did end.
    int longestWaitMs() const { return m_longestWaitMs; }

    HistoryPtr history() const { return m_debugger.history(); }
    Source& source() const { return m_debugger.source(); }
    /// Ends the history and the game.
    void finish();
    /// After finish(). A note may be empty.
    std::optional<Error> save(const QString& path, const std::string& note = {});

private:
    std::string placeText() const;

    Debugger m_debugger;
    int m_patienceMs;
    const bool& m_interrupted;
    Outcome m_outcome = Outcome::Playing;
    int64_t m_frame = 0;
    int m_longestWaitMs = 0;
    bool m_isFinished = false;
};

} // namespace inspector::cli
