// Keeps the texts that go with a history's moments: log lines, input, visits' details and the user's remarks.
#pragma once

#include "history/history.h"

#include <string_view>

namespace inspector {

/// Each text is given as its record's bytes, which need not be valid UTF-8.
class LogKeeper {
public:
    explicit LogKeeper(History& history) : m_history(history) {}

    void addLine(When at, const format::Log& line, std::string_view text);
    void addInput(When at, std::string_view text);
    /// Does nothing if the instance's stack has no such layer. With `replaces`, the visit keeps no earlier
    /// detail.
    void setDetail(When at, Index instance, size_t layer, std::string_view text, bool replaces);
    /// Replaces an earlier one of that moment. An empty text removes it.
    void setRemark(const format::Remark& remark, std::string_view text);
    /// The game counts transitions here that the history does not hold: lost ones, or a set's reordering.
    void skipTransitions(uint64_t count);
    /// Remark::transitionsBefore of a moment.
    uint64_t transitionsBefore(Moment moment) const;

private:
    struct Skip {
        Moment at;
        /// With all the earlier ones.
        uint64_t total = 0;
    };

    When momentOf(const format::Remark& remark) const;

    History& m_history;
    /// By format::LogStream.
    std::array<uint64_t, 3> m_lastNumbers{};
    std::vector<Skip> m_skips;
};

} // namespace inspector
