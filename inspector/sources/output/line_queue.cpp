#include "sources/output/line_queue.h"

#include "format/codec.h"

#include <algorithm>

namespace inspector {

namespace format = statescope::format;

void LineQueue::Stream::dropDownTo(int64_t most) {
    for (; size > most && lines.size() > 1; lines.pop_front())
        size -= std::ssize(lines.front().record);
}

bool LineQueue::Stream::mayGo(Time now) {
    const auto waited = std::chrono::duration_cast<std::chrono::microseconds>(
        std::min<Time::duration>(now - lastTaken, std::chrono::hours(1)));
    const int64_t allowed =
        std::min<int64_t>(allowance + waited.count() * kBytesPerSecond / 1'000'000, kBurst);
    if (lines.empty() || (size > allowed && waited < kPatience))
        return false;
    dropDownTo(allowed);
    allowance = std::max<int64_t>(allowed - size, 0);
    lastTaken = now;
    return true;
}

void LineQueue::add(format::LogStream stream, format::Stamp at, std::string_view text) {
    Stream& own = m_streams[stream == format::LogStream::StandardError ? 1 : 0];
    Line line{++m_lastOrder, {}};
    format::append(line.record,
                   format::Log{0, at, ++own.lastNumber, stream, static_cast<uint32_t>(text.size())}, {text});
    own.size += std::ssize(line.record);
    own.lines.push_back(std::move(line));
    own.dropDownTo(kMostWaiting);
}

void LineQueue::take(Time now, std::string& records) {
    append({m_streams[0].mayGo(now), m_streams[1].mayGo(now)}, records);
}

void LineQueue::append(std::array<bool, 2> chosen, std::string& records) {
    const auto orderOf = [&](size_t stream) {
        return chosen[stream] && !m_streams[stream].lines.empty() ? m_streams[stream].lines.front().order
                                                                  : UINT64_MAX;
    };
    while (orderOf(0) != orderOf(1)) {
        Stream& first = m_streams[orderOf(0) < orderOf(1) ? 0 : 1];
        records += first.lines.front().record;
        first.size -= std::ssize(first.lines.front().record);
        first.lines.pop_front();
    }
}

} // namespace inspector
