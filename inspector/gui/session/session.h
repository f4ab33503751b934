// One run that the window has open, live or from a file: a Debugger with its game's profile and its notices.
#pragma once

#include "debugger/debugger.h"
#include "gui/session/notices.h"
#include "gui/session/other_runs.h"
#include "gui/session/view_place.h"

#include <set>

namespace inspector {

class GameProfile;
class GameProfiles;

/// Of the notice that says how a restart goes.
constexpr const char* kRestartKey = "restart";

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

    /// The files of this run and of those beside it, which no output may replace.
    QStringList inputs() const;

    /// Debugger::force(), with a refusal as a notice.
    void forceWithNotice(const std::string& recipe, Index instance);

    /// A game, or a file that says which program made it.
    bool namesProgram() const { return game() || !history()->game.program.empty(); }

    /// Where the user was when they left it for another run.
    std::optional<ViewPlace> lastViewed;
    /// The report of its crash has been brought into view, which is done once.
    bool crashWasShown = false;

signals:
    void profileChanged();
    void flowChanged();
    /// The user has asked to see what was found in the game's memory.
    void candidatesWanted();

private:
    void onHistory();
    void onStage();
    void useProfile(GameProfile& profile);
    void useCapture();
    void useFlow();
    void useShapes();
    void onRebuilt();
    void offerNesting();
    void explainStop();
    void postHistoryNotices();
    void showProgress();
    void tellOfSearch();
    void showReplayProgress();
    void tellOfReplay();

    GameProfiles& m_profiles;
    GameProfile* m_profile = nullptr;
    int64_t m_openedUnixNs;
    Notices m_notices;
    OtherRuns m_otherRuns{m_notices};
    /// How many of the history's notes have been looked at, and the texts of those that were posted.
    Index m_seenNotes = 0;
    std::set<std::string> m_postedNotes;
    /// Machines are judged again when the history has this many transitions.
    size_t m_judgeNestingAt = 0;
    Index m_postedForcings = 0;
    uint64_t m_postedLost = 0;
    /// What was last said of the search for states, so that a notice which the user has closed stays closed.
    std::optional<bool> m_toldOfFinding;
};

} // namespace inspector
