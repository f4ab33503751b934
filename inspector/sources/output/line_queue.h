// A game's printed lines on their way to the inspector, within a fixed memory and a fixed rate.
#pragma once

#include "format/records.h"

#include <array>
#include <chrono>
#include <deque>
#include <string>
#include <string_view>

namespace inspector {

/// Where lines must go, the oldest do, and Log::number tells. A flood on one stream costs the other no line.
class LineQueue {
public:
    using Time = std::chrono::steady_clock::time_point;
    /// For each stream, in bytes of Log records: what may wait, what may come at once, and the rate after
    /// that.
    static constexpr int64_t kMostWaiting = 4 << 20;
    static constexpr int64_t kBurst = 8 << 20;
    static constexpr int64_t kBytesPerSecond = 64 << 10;
    /// Lines over the rate wait this long, in case they are the game's last.
    static constexpr std::chrono::milliseconds kPatience{100};

    void add(statescope::format::LogStream stream, statescope::format::Stamp at, std::string_view text);
    bool isEmpty() const { return m_streams[0].lines.empty() && m_streams[1].lines.empty(); }
    /// Appends the Log records that the rate allows, in the order that they came.
    void take(Time now, std::string& records);
    void takeAll(std::string& records);

private:
    struct Line {
        uint64_t order;
        std::string record;
    };
    struct Stream {
        std::deque<Line> lines;
        int64_t size = 0;
        uint64_t lastNumber = 0;
        int64_t allowance = kBurst;
        Time lastTaken;

        /// It keeps the newest line whatever its size.
        void dropDownTo(int64_t most);
        int64_t allowanceAt(Time now) const;
    };

    std::array<Stream, 2> m_streams;
    uint64_t m_lastOrder = 0;
};

} // namespace inspector
