// When to search the game's memory again. An empty container cannot be recognised, so one search is not
// enough; but searches are dear, so each must be paid for by frames that have none.
#pragma once

#include "auto/states/search.h"

#include <algorithm>

namespace statescope::preload {

class SearchSchedule {
public:
    /// The player has done something, or the states have changed: a container may be about to be filled.
    void noteActivity(int64_t frame) {
        if (m_activityFrame < 0 || frame > m_activityFrame + kDelays[0])
            m_activityFrame = frame;
    }
    /// The game is somewhere that it has not been before. In a large game only the first few such are worth a
    /// search.
    void noteNewState() {
        if (++m_newStates <= kFirstStates || m_lastWork <= kLargeSearch)
            m_activityCredit += m_lastWork * std::ssize(kDelays);
    }

    /// Once a frame, while no search is under way.
    bool isDue(int64_t frame) {
        m_steadyCredit = std::min(m_steadyCredit + kWorkPerFrame, std::max(kFirstSteadyCredit, m_lastWork));
        m_activityCredit = std::min(m_activityCredit + kWorkPerFrame, kFirstActivityCredit);
        const bool followsActivity =
            m_activityFrame >= 0 && std::ranges::find(kDelays, frame - m_activityFrame) != std::end(kDelays);
        if (frame < kFirstFrames || (followsActivity && m_activityCredit >= m_lastWork))
            m_payer = &m_activityCredit;
        else if (m_steadyCredit >= m_lastWork)
            m_payer = &m_steadyCredit;
        else
            return false;
        m_lastWork = 0;
        return true;
    }

    void pay(Work work) {
        *m_payer -= work;
        m_lastWork += work;
    }

private:
    static constexpr int64_t kFirstFrames = 3;
    static constexpr int64_t kFirstStates = 3;
    static constexpr Work kLargeSearch = 50'000;
    /// At once, and after a fade.
    static constexpr int64_t kDelays[] = {1, 40};
    static constexpr Work kWorkPerFrame = 3;
    static constexpr Work kFirstSteadyCredit = 20'000;
    static constexpr Work kFirstActivityCredit = 200'000;

    Work m_steadyCredit = kFirstSteadyCredit;
    Work m_activityCredit = kFirstActivityCredit;
    Work* m_payer = &m_steadyCredit;
    Work m_lastWork = 0;
    int64_t m_activityFrame = -1;
    int64_t m_newStates = 0;
};

} // namespace statescope::preload
