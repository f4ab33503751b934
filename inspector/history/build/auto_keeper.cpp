#include "history/build/auto_keeper.h"

#include "auto/shared/words.h"
#include "base/strings.h"

#include <utility>

namespace inspector {

void AutoKeeper::add(std::string_view records) {
    for (format::Record record; format::frontRecord(records, record) == format::Framing::Whole;
         records.remove_prefix(record.bytes.size()))
        read(record);
}

void AutoKeeper::read(const format::Record& record) {
    format::Fields fields(record);
    m_hasChanged = true;
    if (record.kind == format::Search::kKind) {
        const std::vector<std::string_view> texts =
            statescope::preload::split(fields.text(fields.take<format::Search>().textSize), '\0');
        m_run.build = validUtf8(texts[0]);
        m_run.searched = texts.size() > 1 ? validUtf8(texts[1]) : "";
        m_run.options = {};
        for (size_t i = 2; i < texts.size(); ++i) {
            if (texts[i].starts_with('b') || texts[i].starts_with('w'))
                (texts[i][0] == 'b' ? m_run.options.bases : m_run.options.watches)
                    .push_back(validUtf8(texts[i].substr(1)));
        }
    } else if (record.kind == format::Replayable::kKind) {
        const auto start = fields.take<format::Replayable>();
        m_run.input = RecordedInput{start, std::string(fields.text(start.startSize))};
    } else if (m_run.input && record.kind == format::PlayerEvent::kKind) {
        m_run.input->events.append(fields.take<format::PlayerEvent>());
    } else if (m_run.input && record.kind == format::ProfileFile::kKind) {
        m_run.input->profile.append(std::make_shared<const std::string>(record.bytes));
    }
}

AutoRunPtr AutoKeeper::snapshot(const CandidateFilter& filter) {
    if (std::exchange(m_filterRevision, filter.revision()) != filter.revision()) {
        m_run.candidates = filter.candidates();
        m_hasChanged = true;
    }
    if (std::exchange(m_hasChanged, false))
        m_snapshot = std::make_shared<const AutoRun>(m_run);
    return m_snapshot;
}

} // namespace inspector
