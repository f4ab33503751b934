// One run that the window has open, live or from a file, with what is derived from it.
#pragma once

#include "analysis/findings.h"
#include "gui/session/notices.h"
#include "gui/session/other_runs.h"
#include "sources/game/game_source.h"

namespace inspector {

class GameProfile;
class GameProfiles;

class Session : public QObject {
    Q_OBJECT

public:
    /// `expectedGame` chooses the breakpoints that are sent before the game has told its name. `launch` is
    /// set if this program started the game.
    Session(std::unique_ptr<Source> source, GameProfiles& profiles, const QString& expectedGame = {},
            std::optional<Launch> launch = {});
    ~Session() override;

    Source& source() const { return *m_source; }
    /// Null for a file or pipe.
    GameSource* game() const { return m_game; }
    /// A game that has not ended and has not been let go.
    bool isLive() const { return m_game && !m_source->isOver(); }
    /// A game of this system, which can be ended and started again.
    bool isLocalGame() const { return m_game && !m_game->isRemote(); }
    HistoryPtr history() const { return m_source->history(); }
    GameProfile& profile() const { return *m_profile; }
    /// Plain text on one line.
    QString title() const;
    int64_t openedUnixNs() const { return m_openedUnixNs; }

    /// What concerns this run alone.
    Notices& notices() { return m_notices; }
    OtherRuns& otherRuns() { return m_otherRuns; }

    /// How this program started the game, if it did.
    const std::optional<Launch>& ownLaunch() const { return m_launch; }
    /// How to start the game again, or why that cannot be done.
    Result<Launch> relaunch() const;

    /// They may be a little behind history().
    const std::vector<Finding>& findings() const { return m_findings; }
    /// The least severity of a new finding that pauses the game; Off for none.
    void setPauseOn(Severity severity) { m_pauseOn = severity; }
    /// The finding for which the game is paused now, or null.
    const Finding* pausedFor() const;

    /// A refusal or an unknown recipe becomes a notice.
    void force(const std::string& recipe, uint32_t instanceId = 0);
    /// Lets the game run on, and keeps its history.
    void detach();
    bool wasDetached() const { return m_detached; }
    /// Asks the game to quit.
    void endGame();
    bool wasAskedToEnd() const { return m_askedToEnd; }

signals:
    void historyChanged();
    /// The stage, the game's status or the title.
    void statusChanged();
    void profileChanged();
    /// Those of the profile, or their hits.
    void breakpointsChanged();
    void flowChanged();
    void findingsChanged();
    /// The game has come to a stop; history() and its status show where.
    void stopped();
    /// Once, when the source is over.
    void ended();

private:
    void takeHistory();
    void takeStage();
    void takeGameStatus();
    void useProfile(GameProfile& profile);
    void sendBreakpoints();
    void sendCapture();
    void takeFlow();
    void check();
    void takeFindings(const std::vector<Finding>& findings, bool caughtUp);
    void tellNews();
    void showProgress();

    std::unique_ptr<Source> m_source;
    GameSource* m_game;
    GameProfiles& m_profiles;
    GameProfile* m_profile = nullptr;
    std::optional<Launch> m_launch;
    int64_t m_openedUnixNs;
    Notices m_notices;
    OtherRuns m_otherRuns{m_notices};
    bool m_detached = false;
    bool m_askedToEnd = false;

    std::map<uint32_t, Breakpoint> m_sentBreakpoints;
    uint32_t m_stops = 0;
    Index m_toldNotes = 0;
    Index m_toldForcings = 0;
    uint64_t m_toldLost = 0;

    std::shared_ptr<const Flow> m_flow;
    std::shared_ptr<Checker> m_checker;
    BackgroundJob m_checking;
    std::vector<Finding> m_findings;
    /// False until the checker has seen what happened before the user was watching.
    bool m_findingsAreNews = false;
    Severity m_pauseOn = Severity::Off;
    struct FindingStop {
        Finding finding;
        /// GameStatus::stops, once the game has stopped for it.
        uint32_t stop = 0;
    };
    std::optional<FindingStop> m_findingStop;
};

} // namespace inspector
