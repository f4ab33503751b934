// Finds the game's states and reports them, frame by frame.
#pragma once

#include "auto/states/machine_reporter.h"
#include "auto/states/neighbours.h"
#include "auto/states/search_schedule.h"

namespace statescope::preload {

class StateFinder {
public:
    /// For a game that has hook calls, it only records how the game is watched. With `isRepeatable` nothing
    /// that it does depends on the time.
    StateFinder(const hook::Host& host, Orders orders, bool hasHookCalls, bool isRepeatable);

    /// At the end of each frame. Returns whether a machine that is shown has changed.
    bool update(int64_t frame, bool hadInput);
    bool hasFoundNothing() const { return m_reader && m_ranking.shown.empty(); }

private:
    /// Candidates that are checked together.
    struct Tier {
        std::vector<Candidate*> members;
        TraceChecker checker;
        bool isStale = true;
    };

    void describeSearch();
    void addKnownPlaces();
    void addLocals(const CallStack& stack);
    void add(const Sighting& sighting, const KnownPlace* known);
    void addSightings(const std::vector<Sighting>& found);
    bool isWorthFollowing(const Sighting& sighting, const Family* family) const;
    void dropLostCandidates();
    void check(Tier& tier);
    void read(Candidate& candidate);
    void search(bool hadInput);
    void rerank();
    void giveWay();

    const hook::Host& m_host;
    Orders m_orders;
    bool m_isRepeatable;
    /// Null if the game has hook calls.
    std::unique_ptr<StateReader> m_reader;
    std::unique_ptr<Search> m_search;
    std::unique_ptr<MachineReporter> m_reporter;
    SearchSchedule m_schedule;
    Neighbours m_neighbours;

    std::vector<std::unique_ptr<Candidate>> m_candidates;
    /// Of all that there have been.
    size_t m_added = 0;
    /// By family: how many single pointers have been followed.
    std::map<const Family*, size_t> m_pointersTried;
    /// By key.
    std::map<std::string, Candidate*> m_byKey;
    bool m_hasLocals = false;
    /// Where our own frame was at the last unwinding.
    const void* m_unwoundAt = nullptr;
    Ranking m_ranking;
    /// Checked every frame, and now and then.
    Tier m_often;
    Tier m_seldom;

    int64_t m_frame = 0;
    int64_t m_rankUntilFrame = 0;
    bool m_shownHasChanged = false;
    std::vector<Candidate*> m_unsent;
};

} // namespace statescope::preload
