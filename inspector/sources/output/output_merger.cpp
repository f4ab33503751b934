#include "sources/output/output_merger.h"

#include "formats/log_line.h"
#include "formats/text_limits.h"

#include <algorithm>
#include <utility>

namespace inspector {
namespace {

template <class... Bodies>
format::Stamp stampAmong(const format::Record& record) {
    format::Stamp at{kUnknown, kUnknown};
    static_cast<void>(
        ((record.kind == Bodies::kKind && (at = format::Fields(record).take<Bodies>().at, true)) || ...));
    return at;
}

/// Of a record that moves the history's clock.
format::Stamp stampOf(const format::Record& record) {
    namespace f = format;
    if (record.kind == f::Kind::Stack)
        return {f::Fields(record).take<f::Stack>().openedNs, kUnknown};
    return stampAmong<f::Transition, f::Progress, f::Callback, f::CallbackEnd, f::Request, f::Dispatch,
                      f::FrameEnd, f::Watch, f::Returned, f::Close, f::Refusal, f::Misuse, f::Forced, f::Gap,
                      f::Input, f::Log, f::Detail>(record);
}

} // namespace

void OutputMerger::addLines(std::string_view records) {
    for (format::Record record; format::frontRecord(records, record) == format::Framing::Whole;
         records.remove_prefix(record.bytes.size())) {
        if (record.kind != format::Kind::Log) {
            m_notes += record.bytes;
            continue;
        }
        format::Fields fields(record);
        const auto log = fields.take<format::Log>();
        const std::string_view text = fields.text(log.size);
        const bool isPlain = text.find('\x1B') == std::string_view::npos;
        m_lines.push_back({log, isPlain ? std::string(text) : withoutColours(text)});
    }
}

bool OutputMerger::hasEnd(std::string_view records) {
    format::Record record;
    while (format::frontRecord(records, record) == format::Framing::Whole && record.kind != format::Kind::End)
        records.remove_prefix(record.bytes.size());
    return record.kind == format::Kind::End;
}

std::string OutputMerger::merge(std::string_view records) {
    std::string merged;
    for (format::Record record; format::frontRecord(records, record) == format::Framing::Whole;
         records.remove_prefix(record.bytes.size())) {
        const format::Stamp at = stampOf(record);
        if (record.kind == format::Kind::End)
            merged += takeRest();
        else if (at.timeNs > m_latest.timeNs)
            appendUpTo(at.timeNs - 1, merged);
        m_latest = {std::max(m_latest.timeNs, at.timeNs), std::max(m_latest.frame, at.frame)};
        m_hasSession = m_hasSession || record.kind == format::Kind::Session;
        merged += record.bytes;
    }
    // Bytes that are no record are the builder's to report.
    merged += records;
    appendUpTo(m_latest.timeNs, merged);
    return merged;
}

std::string OutputMerger::takeRest() {
    for (Line& line : m_lines)
        line.log.at = m_latest;
    return merge({});
}

void OutputMerger::appendUpTo(int64_t timeNs, std::string& records) {
    if (!m_hasSession)
        return;
    records += std::exchange(m_notes, {});
    for (; !m_lines.empty() && m_lines.front().log.at.timeNs <= timeNs; m_lines.pop_front()) {
        Line& line = m_lines.front();
        const std::string_view text = cutTo(line.text, kMaxLogLineSize);
        m_latest = {std::max(m_latest.timeNs, line.log.at.timeNs),
                    std::max(m_latest.frame, line.log.at.frame)};
        line.log.at = m_latest;
        line.log.size = text.size();
        format::append(records, line.log, {text});
    }
}

} // namespace inspector
