#include "history/build/log_keeper.h"

#include "base/strings.h"
#include "history/evidence.h"
#include "history/lookups.h"
#include "history/queries.h"

#include <algorithm>

namespace inspector {

void LogKeeper::addLine(When at, const format::Log& line, std::string_view text) {
    // A newer version's stream reads as the game's own.
    const bool isKnown = line.stream <= format::LogStream::StandardError;
    uint64_t dropped = 0;
    if (isKnown) {
        uint64_t& last = m_lastNumbers[static_cast<size_t>(line.stream)];
        dropped = line.number > last ? line.number - last - 1 : 0;
        last = std::max(last, line.number);
    }
    m_history.droppedLines += dropped;
    const auto source = isKnown ? static_cast<LogLine::Source>(line.stream) : LogLine::Source::Game;
    m_history.tables().log.append({at, source, validUtf8(text), dropped});
}

void LogKeeper::addInput(When at, std::string_view text) {
    m_history.tables().inputs.append(
        m_history.tables().log.append({at, LogLine::Source::Input, validUtf8(text)}));
}

void LogKeeper::setDetail(When at, Index instance, size_t layer, std::string_view text, bool replaces) {
    const std::vector<Index> visits = visitsOf(m_history, m_history.instance(instance).top);
    std::string detail = validUtf8(text);
    if (layer >= visits.size() || detail == detailOf(m_history, visits[layer]))
        return;
    Visit& visit = m_history.tables().visits.edit(visits[layer]);
    if (replaces)
        visit.detail = kNone;
    if (replaces && detail.empty())
        return;
    Detail added{at, std::move(detail), visit.detail, visit.detail, visit.detail == kNone ? 0U : 1U};
    // Two skips of one length make a longer one, as the digits of a skew binary number do.
    if (const Detail* last = visit.detail == kNone ? nullptr : &m_history.detail(visit.detail);
        last && last->skip != kNone && last->skipped == m_history.detail(last->skip).skipped) {
        added.skip = m_history.detail(last->skip).skip;
        added.skipped = 2 * last->skipped + 1;
    }
    visit.detail = m_history.tables().details.append(std::move(added));
}

void LogKeeper::skipTransitions(uint64_t count) {
    if (count > 0)
        m_skips.push_back({m_history.now, (m_skips.empty() ? 0 : m_skips.back().total) + count});
}

uint64_t LogKeeper::transitionsBefore(Moment moment) const {
    const auto later = std::ranges::partition_point(
        m_skips, [&](const Skip& skip) { return orderOf(skip.at) <= orderOf(moment); });
    return moment.position + (later == m_skips.begin() ? 0 : std::prev(later)->total);
}

When LogKeeper::momentOf(const format::Remark& remark) const {
    const When& now = m_history.now;
    const int64_t frame = std::clamp(remark.at.frame, kUnknown, now.frame);
    if (remark.at.timeNs < 0)
        return {now, frame};
    const auto later = std::ranges::partition_point(
        m_skips, [&](const Skip& skip) { return skip.at.position + skip.total <= remark.transitionsBefore; });
    const uint64_t skipped = later == m_skips.begin() ? 0 : std::prev(later)->total;
    const auto position = static_cast<Index>(std::min<uint64_t>(
        remark.transitionsBefore - skipped, later == m_skips.end() ? now.position : later->at.position));
    const int64_t firstNs = position > 0 ? m_history.transition(position - 1).timeNs : 0;
    const int64_t lastNs = position < now.position ? m_history.transition(position).timeNs : now.timeNs;
    return {{position, std::clamp(remark.at.timeNs, firstNs, lastNs)}, frame};
}

void LogKeeper::setRemark(const format::Remark& remark, std::string_view text) {
    const When at = momentOf(remark);
    std::vector<Remark>& remarks = m_history.remarks;
    auto place = std::ranges::partition_point(
        remarks, [&](const Remark& other) { return orderOf(other.at) < orderOf(at); });
    const bool isTaken = place != remarks.end() && orderOf(place->at) == orderOf(at);
    if (isTaken && remark.at.timeNs < 0) {
        place->text += '\n' + validUtf8(text);
        return;
    }
    if (isTaken)
        place = remarks.erase(place);
    if (!text.empty())
        remarks.insert(place, {at, validUtf8(text)});
}

} // namespace inspector
