// Keeps what the records say of how a game was watched, and its input.
#pragma once

#include "history/build/candidate_filter.h"

namespace inspector {

class AutoKeeper {
public:
    /// Whole records, for which format::isAutoRecord() holds.
    void add(std::string_view records);
    /// Null if there has been none. It is the same object while nothing changes.
    AutoRunPtr snapshot(const CandidateFilter& filter);

private:
    void read(const format::Record& record);

    AutoRun m_run;
    bool m_hasChanged = false;
    uint64_t m_filterRevision = 0;
    AutoRunPtr m_snapshot;
};

} // namespace inspector
