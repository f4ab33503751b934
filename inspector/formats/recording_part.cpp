#include "formats/recording_part.h"

#include "formats/recording.h"
#include "formats/text_limits.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <utility>

namespace inspector {
namespace {

using format::Fields;
using format::Kind;

/// What it says holds from then on, so a part needs it however long ago it came.
bool isDefinition(Kind kind) {
    return kind == Kind::Session || kind == Kind::Name || kind == Kind::Declare || kind == Kind::Recipe ||
           kind == Kind::Note || kind == Kind::MachineShape || kind == Kind::MachineParent ||
           kind > Kind::Remark;
}

bool takesOrigin(Kind kind) {
    return kind == Kind::Transition || kind == Kind::Request || kind == Kind::Misuse;
}

uint64_t less(uint64_t count, uint64_t part) {
    return count - std::min(count, part);
}

} // namespace

void RecordingPart::add(std::string_view records, std::string& part) {
    if (m_filter.isOff())
        return addShown(records, part);
    m_undecided += m_filter.add(records).others;
    if (m_filter.isOff())
        addShown(std::exchange(m_undecided, {}), part);
}

void RecordingPart::addShown(std::string_view records, std::string& part) {
    for (format::Record record; format::frontRecord(records, record) == format::Framing::Whole;
         records.remove_prefix(record.bytes.size())) {
        m_clock = whole().clock;
        m_frame = whole().now.frame;
        if (!format::isAutoRecord(record.kind) && !m_whole.add(record.bytes))
            take(record, part);
    }
}

void RecordingPart::take(const format::Record& record, std::string& part) {
    // A journal gives a Failure ahead of its time, and a Remark comes whenever it was written.
    if (record.kind == Kind::Failure || record.kind == Kind::End)
        m_ending += record.bytes;
    if (record.kind == Kind::Failure || record.kind == Kind::End || record.kind == Kind::Remark ||
        m_stage == Stage::After)
        return;
    if (record.kind == Kind::Origin) {
        m_origin = record.bytes;
        return;
    }
    if (isDefinition(record.kind)) {
        (m_stage == Stage::Before ? m_definitions : part) += record.bytes;
        return;
    }
    // Made-up steps move on just after a transition, but its callbacks and its detail belong with it.
    const bool countsSteps = whole().clock == Clock::Order && !whole().transitions().empty();
    const int64_t timeNs = countsSteps ? whole().transitions().back().timeNs : whole().now.timeNs;
    keepClock(record);
    if (m_stage == Stage::Before && timeNs >= m_fromNs)
        begin(part);
    if (m_stage == Stage::Before) {
        skip(record);
    } else if (timeNs <= m_toNs) {
        copy(record, part);
    } else {
        m_stage = Stage::After;
        m_end = stampOf(m_toNs, false);
    }
    if (takesOrigin(record.kind) || record.kind == Kind::Gap)
        m_origin.clear();
}

/// A text's first time decides where its later ones lie, so the part must give that one too.
void RecordingPart::keepClock(const format::Record& record) {
    if (m_clock == Clock::Time || whole().clock != Clock::Time)
        return;
    // In a text, the first record with a time is a Progress or a Gap, and both begin with their stamp.
    const auto first = Fields(record).take<format::Progress>();
    m_originNs = std::max<int64_t>(first.at.timeNs - whole().now.timeNs, 0);
    if (m_stage == Stage::Before && whole().now.timeNs < m_fromNs)
        format::append(m_definitions, format::Progress{{m_originNs, kUnknown}});
}

void RecordingPart::skip(const format::Record& record) {
    m_skippedAny = true;
    m_tracker.add(record, m_origin, whole());
    Fields fields(record);
    if (record.kind == Kind::Transition) {
        ++m_transitionsBefore;
        m_lastTransitionFrame = fields.take<format::Transition>().at.frame;
    } else if (record.kind == Kind::Gap) {
        m_transitionsBefore = std::max(m_transitionsBefore, fields.take<format::Gap>().transitionsBefore);
    } else if (record.kind == Kind::Log) {
        const auto line = fields.take<format::Log>();
        m_lastLogNumbers[line.stream] = std::max(m_lastLogNumbers[line.stream], line.number);
    }
}

void RecordingPart::copy(const format::Record& record, std::string& part) {
    Fields fields(record);
    if (record.kind == Kind::Gap) {
        const auto gap = fields.take<format::Gap>();
        return format::append(part, format::Gap{gap.at, less(gap.transitionsBefore, m_transitionsBefore)});
    }
    if (record.kind == Kind::Log) {
        auto line = fields.take<format::Log>();
        line.number = less(line.number, m_lastLogNumbers[line.stream]);
        return format::append(part, line, {fields.text(line.size)});
    }
    // The length of a frame that the part has only the end of would be blamed on the wrong transition.
    if (record.kind == Kind::FrameEnd && fields.take<format::FrameEnd>().at.frame <= m_lastTransitionFrame)
        return;
    if (takesOrigin(record.kind))
        part += m_origin;
    part += record.bytes;
    if (record.kind == Kind::Stack || record.kind == Kind::Transition)
        m_tracker.appendReturning(record, part);
    if (record.kind == Kind::Watch || record.kind == Kind::Picture)
        m_tracker.forget(record);
}

void RecordingPart::begin(std::string& part) {
    m_stage = Stage::Within;
    part += std::exchange(m_definitions, {});
    if (!m_skippedAny)
        return;
    const format::Stamp at = stampOf(m_fromNs, true);
    format::append(part, format::Gap{at, 0});
    m_tracker.appendCheckpoint(at, whole(), m_fromNs, part);
}

format::Stamp RecordingPart::stampOf(int64_t timeNs, bool roundsUp) const {
    if (m_clock == Clock::Time)
        return {timeNs + m_originNs, m_frame};
    if (m_clock == Clock::Frames)
        return {kUnknown, std::max(m_frame, (timeNs + (roundsUp ? kFrameNs - 1 : 0)) / kFrameNs)};
    return {kUnknown, kUnknown};
}

/// A visit's first detail counts from its beginning, even if the game gave it after the part's end.
void RecordingPart::appendLateDetails(std::string& part) const {
    const When end = momentAt(whole(), m_toNs);
    for (Index instance = 0; instance < whole().instances().size(); ++instance) {
        if (!isOpenAt(whole(), instance, end))
            continue;
        uint16_t layer = 0;
        for (const Index visit : visitsOf(whole(), topAt(whole(), instance, end))) {
            if (const std::string_view text = detailAt(whole(), visit, end).substr(0, UINT16_MAX);
                !text.empty()) {
                format::append(part,
                               format::Detail{0, m_end, whole().instance(instance).id, layer,
                                              static_cast<uint16_t>(text.size())},
                               {text});
            }
            ++layer;
        }
    }
}

std::string RecordingPart::noteText() const {
    const int64_t fromNs = std::max(m_fromNs, whole().startNs);
    const int64_t toNs = std::min(m_toNs, whole().now.timeNs);
    const int64_t stepNs = std::clamp<int64_t>(toNs - fromNs, 1'000'000, 100'000'000);
    const auto timeText = [&](int64_t ns) { return formatTime(ns, whole().clock, stepNs); };
    return "This is a part of a longer history: " + timeText(fromNs) + " to " + timeText(toNs) + ", of " +
           timeText(whole().startNs) + " to " + timeText(whole().now.timeNs) + '.';
}

std::optional<Error> RecordingPart::finish(std::string& part) {
    if (!m_filter.isOff())
        addShown(!m_filter.candidates().empty() ? m_filter.all() : m_undecided, part);
    if (m_fromNs > m_toNs)
        return Error{"the time range ends before it begins"};
    if (m_fromNs > whole().now.timeNs || m_toNs < whole().startNs) {
        return Error{"the time range lies outside the history, which goes from " +
                     formatTime(whole().startNs, whole().clock) + " to " +
                     formatTime(whole().now.timeNs, whole().clock)};
    }
    m_clock = whole().clock;
    m_frame = whole().now.frame;
    if (m_stage == Stage::Before)
        begin(part);
    if (m_stage == Stage::After) {
        format::append(part, format::Progress{m_end});
        appendLateDetails(part);
    }
    for (const Remark& remark : whole().remarks) {
        if (remark.at.timeNs < m_fromNs || remark.at.timeNs > m_toNs)
            continue;
        const uint64_t before = less(m_whole.transitionsBefore(remark.at), m_transitionsBefore);
        const std::string_view text = cutTo(remark.text, kMaxLongTextSize);
        format::append(
            part,
            format::Remark{
                {remark.at.timeNs, remark.at.frame}, before, static_cast<uint32_t>(text.size()), 0},
            {text});
    }
    if (m_stage == Stage::After || m_fromNs > whole().startNs)
        appendNote(noteText(), part);
    // A part that stops early has no End: the game was still running.
    if (m_stage == Stage::After)
        return std::nullopt;
    if (m_whole.add({}))
        format::append(part, format::End{format::EndKind::Unknown, 0, -1, 0});
    else
        part += m_ending;
    return std::nullopt;
}

} // namespace inspector
