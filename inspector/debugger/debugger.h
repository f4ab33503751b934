// One run under the debugger: steers its game, stops it at breakpoints and findings, and ends it for a
// restart. It never blocks, prints or shows anything. The window and `statescope debug` present it.
#pragma once

#include "base/result.h"
#include "debugger/breakpoint_list.h"
#include "debugger/finding_watcher.h"
#include "sources/game/game_source.h"

#include <QPointer>

namespace inspector {

struct FoundCandidate;

/// Evidence that costs the game time, and so is gathered on request.
struct Capture {
    bool callStacks = false;
    bool phaseTimes = false;
};

class Debugger : public QObject {
    Q_OBJECT
public:
    /// Without one, a command that fails emits commandFailed().
    using Done = GameSource::Done;

    /// `launch` is set if this program started the game. If it repeats a recorded run, the game is brought to
    /// the playback's last frame and paused there.
    explicit Debugger(std::unique_ptr<Source> source, std::optional<Launch> launch = {});

    Source& source() const { return *m_source; }
    /// Null for a file or pipe.
    GameSource* game() const { return m_game; }
    HistoryPtr history() const { return m_source->history(); }
    /// A game that has not ended and has not been let go.
    bool isLive() const { return m_game && !m_source->isOver(); }
    bool isStopped() const { return isLive() && m_game->status().stopped(); }
    /// A game of this system, which can be ended and started again.
    bool isLocalGame() const { return m_game && !m_game->isRemote(); }

    // ---- Steering. These need a game, and each also calls letStart(). ----

    void pause(Done done = {}) { steer(std::bind_front(&GameSource::pause, m_game), std::move(done)); }
    void resume(Done done = {}) { steer(std::bind_front(&GameSource::resume, m_game), std::move(done)); }
    void step(uint32_t frames, Done done = {});
    /// Of the machine with this name, or of any.
    void runToTransition(const std::string& machine, Done done = {});
    /// The game judges the text. With kNone, the oldest open instance that has the recipe runs it.
    void force(const std::string& recipe, Index instance, Done done = {});
    /// Gives up on the last of these, if it is unanswered: the game is put back to paused or running, so that
    /// it does not stop later for no visible reason.
    void cancelSteering(Done done);
    /// Lets a game that waits for a client start, after the commands given so far.
    void letStart();

    Capture capture() const { return m_capture; }
    void setCapture(Capture capture, Done done = {});
    /// Answered when history() holds all that the game did before, and earlier commands have arrived. Any
    /// command's answer shows that, so it sends one that changes nothing.
    void catchUp(Done done) { setCapture(m_capture, std::move(done)); }

    /// Until it has got there, or ended. Meanwhile no breakpoint or finding stops it.
    bool isReplaying() const { return m_isReplaying; }

    /// Shows or hides a candidate of Source::autoRun(), now and in later runs of the build. The error says
    /// that the latter has failed.
    std::optional<Error> choose(const FoundCandidate& candidate, format::Verdict verdict);

    // ---- Stopping ----

    /// The game is kept in step with the list from now on.
    void setBreakpoints(const BreakpointList& breakpoints);
    uint32_t hits(const ListedBreakpoint& listed) const;
    /// The breakpoint at which the game is stopped now, or null.
    const ListedBreakpoint* breakpointHit() const;
    /// The instance whose transition stopped the game, or kNone.
    Index stoppedInstance() const;

    /// Its findings may be a little behind history().
    const FindingWatcher& findingWatcher() const { return m_findings; }
    /// May be null. Its shapes are applied too.
    void setFlow(const std::shared_ptr<const Flow>& flow);
    /// The user's own choice of shapes, which goes before the flow's and the game's.
    void setShapes(ShapeChoices shapes);
    /// Those of the flow and of the user together.
    ShapeChoices shapes() const;
    /// The least severity of a new finding that pauses the game; Off for none.
    void setPauseOn(Severity severity) { m_pauseOn = severity; }
    /// The finding for which the game is stopped now, or null.
    const Finding* pausedFor() const;

    // ---- Ending and restarting ----

    /// Lets the game run on, and keeps its history.
    void detach();
    bool wasDetached() const { return m_detached; }
    /// Asks a local game to quit, or says why it cannot.
    std::optional<Error> endGame();
    bool wasAskedToEnd() const { return m_askedToEnd; }

    const std::optional<Launch>& ownLaunch() const { return m_launch; }
    /// How to start the game again, with no input replayed; or why that cannot be done.
    Result<Launch> relaunch() const;
    /// Whether relaunch() gives the game the environment variables that it had. No file holds them.
    bool knowsEnvironment() const;
    /// A file may come from anyone, so the command that it names is never run unseen. A journal in the user's
    /// own folder of games is no such file.
    bool hasForeignCommand() const;
    /// Ends the game to make way for `next`, since it may hold a port or the save files. If `next` cannot be
    /// started, the game is left alone.
    std::optional<Error> endForRestart(const Launch& next);

signals:
    void historyChanged();
    /// See Source::historyRebuilt(). There are no findings until the new history has been checked.
    void historyRebuilt();
    /// The stage, or the game's status.
    void statusChanged();
    /// The list, or the hits.
    void breakpointsChanged();
    /// A steering command was given, so the newest moment is the one to look at.
    void steered();
    /// The game has come to a stop; history() and its status show where.
    void stopped();
    /// isReplaying() has become false.
    void replayEnded();
    /// Once, when the source is over.
    void ended();
    void commandFailed(const QString& message);

private:
    void steer(const std::function<void(const Done&)>& send, Done done);
    void beginReplay();
    void endReplay();
    void reportFailure(const Answer& answer);
    void sendBreakpoints();
    void applyShapes();
    void onFinding(const Finding& finding, Index times);
    void onGameStatus();

    std::unique_ptr<Source> m_source;
    GameSource* m_game;
    std::optional<Launch> m_launch;
    bool m_letStart = false;
    bool m_isReplaying = false;
    bool m_detached = false;
    bool m_askedToEnd = false;
    Capture m_capture;
    uint32_t m_stops = 0;

    /// Counts the steering commands.
    uint32_t m_steerings = 0;
    /// While the last one is unanswered: whether the game was stopped before it.
    std::optional<bool> m_wasStopped;

    QPointer<const BreakpointList> m_breakpoints;
    std::map<uint32_t, Breakpoint> m_sentBreakpoints;

    FindingWatcher m_findings;
    std::shared_ptr<const Flow> m_flow;
    ShapeChoices m_ownShapes;
    ShapeChoices m_sentShapes;
    Severity m_pauseOn = Severity::Off;
    /// By the number of a breakpoint on findings.
    std::map<uint32_t, uint32_t> m_findingHits;
    struct FindingStop {
        Finding finding;
        /// 0 if it was setPauseOn() that asked for the stop.
        uint32_t breakpoint = 0;
        /// GameStatus::stops, once the game has stopped for it.
        uint32_t stops = 0;
    };
    FindingStop m_findingStop;
};

} // namespace inspector
