// Every run that the window has open, which of them it shows, and when it attaches by itself.
#pragma once

#include "gui/session/closed_runs.h"
#include "gui/session/game_profile.h"
#include "gui/session/notices.h"
#include "sources/game/discovery.h"

#include <QPointer>

#include <set>

namespace inspector {

class Session;
enum class Severity : uint8_t;

class Workspace : public QObject {
    Q_OBJECT
public:
    /// How many ended runs of one game stay open.
    static constexpr size_t kMostEndedRuns = 20;

    Workspace();
    ~Workspace() override;

    Settings& settings() { return m_settings; }
    GameProfiles& profiles() { return m_profiles; }
    /// What concerns no run in particular.
    Notices& notices() { return m_notices; }
    const GameWatcher& watcher() const { return m_watcher; }

    /// Oldest first.
    const std::vector<std::unique_ptr<Session>>& sessions() const { return m_sessions; }
    /// Null for the start page.
    Session* current() const { return m_current; }
    void show(Session* session);
    /// A run that no file holds is kept among the closed ones, as it is when the workspace ends.
    void close(Session* session);
    /// The recordings of closed runs that are not open again, the last closed first.
    QStringList closedRuns() const;
    void reopen(const QString& closedRun);
    /// The session that follows this process now, or null.
    Session* attachedTo(uint32_t pid) const;

    /// From now on, attaches to a game whenever it is the only one that runs. A game that was attached to is
    /// followed across restarts in any case.
    void attachAutomatically();
    bool attachesAutomatically() const { return m_automatic; }
    /// These four show the session. One that fails before it has any history closes again, with a notice.
    Session& attach(uint32_t pid);
    /// To "HOST:PORT". An empty token stands for STATESCOPE_TOKEN.
    Session& connectTo(const QString& address, const QString& token = {});
    /// The files after the first are merged into its graph. "-" is the standard input.
    Session& open(const QStringList& paths);
    Session& launch(const Launch& launch);
    /// The name that the launched game is likely to have.
    QString gameOf(const Launch& launch) const;
    /// Ends the run of the session's game that is still going, if any, and then launches.
    void restart(Session& session, const Launch& launch, const QString& caveat = {});

    /// Brackets the writing of a file, which the window's closing must wait for.
    void beginWriting() { ++m_writing; }
    void endWriting(bool written);
    bool isWriting() const { return m_writing > 0; }

    Severity pauseOn() const;
    void setPauseOn(Severity severity);

signals:
    void sessionsChanged();
    void currentChanged();
    /// The current session's signals of the same names. All but stopped() also follow currentChanged().
    void historyChanged();
    void statusChanged();
    void breakpointsChanged();
    void noticesChanged();
    void stopped();
    /// A short message for the status bar.
    void reported(const QString& text);
    void writingEnded(bool written);

private:
    Session& add(std::unique_ptr<Session> session);
    void discard(Session* session);
    Session& addAttached(uint32_t pid);
    void attachToNewGames();
    bool isFollowed(const FoundGame& game) const;
    void offerToShow(Session& session, const QString& text);
    void onEnded(Session& session);
    void rememberRecipes(const Session& session);

    Settings m_settings;
    GameProfiles m_profiles{m_settings};
    Notices m_notices;
    ClosedRuns m_closed{m_notices};
    GameWatcher m_watcher;
    std::vector<std::unique_ptr<Session>> m_sessions;
    Session* m_current = nullptr;
    QPointer<Session> m_previous;
    int m_writing = 0;
    bool m_automatic = false;
    /// The journals of the runs that have had a session: none is attached to unasked a second time.
    std::set<QString> m_seenJournals;
};

} // namespace inspector
