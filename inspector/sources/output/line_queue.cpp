#include "sources/output/line_queue.h"

#include "format/codec.h"

#include <algorithm>

namespace inspector {

namespace format = statescope::format;

void LineQueue::Stream::dropDownTo(int64_t most) {
    for (; size > most && lines.size() > 1; lines.pop_front())
        size -= std::ssize(lines.front().record);
}

int64_t LineQueue::Stream::allowanceAt(Time now) const {
    const auto waited = std::chrono::duration_cast<std::chrono::microseconds>(
        std::min<Time::duration>(now - lastTaken, std::chrono::hours(1)));
    return std::min<int64_t>(allowance + waited.count() * kBytesPerSecond / 1'000'000, kBurst);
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
    // Both streams wait for either, so that their lines keep their order.
    const auto waits = [&](const Stream& stream) {
        return stream.size > stream.allowanceAt(now) && now - stream.lastTaken < kPatience;
    };
    if (isEmpty() || std::ranges::any_of(m_streams, waits))
        return;
    for (Stream& stream : m_streams) {
        const int64_t allowed = stream.allowanceAt(now);
        stream.dropDownTo(allowed);
        stream.allowance = std::max<int64_t>(allowed - stream.size, 0);
        stream.lastTaken = now;
    }
    takeAll(records);
}

void LineQueue::takeAll(std::string& records) {
    const auto orderOf = [&](size_t stream) {
        return m_streams[stream].lines.empty() ? UINT64_MAX : m_streams[stream].lines.front().order;
    };
    while (orderOf(0) != orderOf(1)) {
        Stream& first = m_streams[orderOf(0) < orderOf(1) ? 0 : 1];
        records += first.lines.front().record;
        first.size -= std::ssize(first.lines.front().record);
        first.lines.pop_front();
    }
}

} // namespace inspector
