#include "gui/panels/transitions/history_row.h"

#include "history/queries.h"
#include "words/log_text.h"

namespace inspector {

using Type = HistoryRow::Type;

When whenOf(const History& history, HistoryRow row) {
    if (row.type == Type::Transition)
        return whenOf(history, row.item);
    return row.type == Type::Note ? history.remarks[row.item].at : history.logLine(row.item).at;
}

StyledText historyCell(const History& history, HistoryRow row, TransitionColumn column) {
    if (row.type == Type::Transition)
        return transitionCell(history, row.item, column);
    if (column > TransitionColumn::Change)
        return {};
    const auto toned = [column](StyledText text, Tone kindAndText) {
        for (Span& span : text)
            span.tone = column >= TransitionColumn::Kind ? kindAndText : Tone::Dim;
        return text;
    };
    if (row.type == Type::Note)
        return toned(remarkCell(history, history.remarks[row.item], column), Tone::Link);
    const LogLine& line = history.logLine(row.item);
    if (row.type == Type::Dropped && column != TransitionColumn::Kind) {
        return column == TransitionColumn::Change ? StyledText{{droppedText(line.droppedBefore), Tone::Error}}
                                                  : StyledText();
    }
    const bool isKey = line.source == LogLine::Source::Input && column == TransitionColumn::Change;
    return toned(logCell(history, line, column), line.source == LogLine::Source::StandardError ? Tone::Warning
                                                 : isKey                                       ? Tone::Plain
                                                                                               : Tone::Dim);
}

} // namespace inspector
