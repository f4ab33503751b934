// One run that the window has open, live or from a file: a Debugger with its game's profile and its notices.
#pragma once

#include "debugger/debugger.h"
#include "gui/session/notices.h"
#include "gui/session/other_runs.h"

namespace inspector {

class GameProfile;
class GameProfiles;

class Session : public Debugger {
    Q_OBJECT
public:
    /// `expectedGame` chooses the breakpoints that are sent before the game has told its name.
    Session(std::unique_ptr<Source> source, GameProfiles& profiles, const QString& expectedGame = {},
            std::optional<Launch> launch = {});

    GameProfile& profile() const { return *m_profile; }
    /// Plain text on one line.
    QString title() const;
    int64_t openedUnixNs() const { return m_openedUnixNs; }

    /// What concerns this run alone.
    Notices& notices() { return m_notices; }
    OtherRuns& otherRuns() { return m_otherRuns; }

    /// Debugger::force(), with a refusal as a notice.
    void forceWithNotice(const std::string& recipe, Index instance);

    /// Where the cursor was when the user left it for another run, unless it followed the newest moment.
    std::optional<When> lastViewed;

signals:
    void profileChanged();
    void flowChanged();

private:
    void onHistory();
    void onStage();
    void useProfile(GameProfile& profile);
    void useCapture();
    void useFlow();
    void postHistoryNotices();
    void showProgress();

    GameProfiles& m_profiles;
    GameProfile* m_profile = nullptr;
    int64_t m_openedUnixNs;
    Notices m_notices;
    OtherRuns m_otherRuns{m_notices};
    Index m_postedNotes = 0;
    Index m_postedForcings = 0;
    uint64_t m_postedLost = 0;
};

} // namespace inspector
