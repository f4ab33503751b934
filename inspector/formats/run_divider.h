// Notices where a log that was appended to passes from one run of the game to the next.
#pragma once

#include "history/history.h"

namespace inspector {

class RunDivider {
public:
    /// For a line that gives an instance's stack. `last` holds the instance's last stamp in this run, and is
    /// brought up to date. Appends a note if the stamp goes back, and returns whether a new run begins.
    bool beginsRun(format::Stamp at, format::Stamp& last, bool isOnFirstStack, uint64_t line,
                   std::string& records);
    /// For a line that begins no run. `latestNs` is the latest time of the machine's instances.
    void compareInstances(format::Stamp at, int64_t& latestNs, uint64_t line, std::string& records);
    /// A later run's times and frames are counted on from those before it.
    format::Stamp moved(format::Stamp at);

private:
    /// Times or frames.
    struct Axis {
        /// As this run gave them.
        int64_t first = kUnknown;
        int64_t latest = kUnknown;
        int64_t offset = 0;

        bool isNearerStart(int64_t value, int64_t last) const { return value - first <= last - value; }
        void restart(int64_t value, int64_t step);
        int64_t moved(int64_t value);
    };

    void noteStepBack(const char* what, uint64_t line, std::string& records);

    Axis m_time;
    Axis m_frame;
    uint64_t m_runsBegun = 0;
    bool m_wentBack = false;
};

} // namespace inspector
