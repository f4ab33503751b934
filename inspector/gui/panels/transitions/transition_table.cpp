#include "gui/panels/transitions/transition_table.h"

#include "gui/panels/call_stack_cache.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/styled_text.h"
#include "history/lookups.h"

#include <QElapsedTimer>

#include <utility>

namespace inspector {

using Type = HistoryRow::Type;

TransitionTable::TransitionTable(CallStackCache& callStacks, QObject* parent)
    : QAbstractTableModel(parent), m_callStacks(callStacks) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &TransitionTable::scan);
}

void TransitionTable::show(HistoryPtr history, TransitionFilter filter) {
    beginResetModel();
    m_history = std::move(history);
    m_matcher = TransitionMatcher(std::move(filter));
    m_leading = m_droppedRows = m_scanned = m_scannedLines = m_scannedNotes = 0;
    m_others = {};
    m_notes.clear();
    endResetModel();
    scan();
}

void TransitionTable::extend(HistoryPtr snapshot) {
    const bool otherNotes = !haveSameNotes(*m_history, *snapshot);
    if (otherNotes) {
        beginResetModel();
        m_notes.clear();
        m_scannedNotes = 0;
    }
    m_history = std::move(snapshot);
    if (otherNotes)
        endResetModel();
    if ((otherNotes || isScanning()) && !m_timer.isActive())
        scan();
}

void TransitionTable::scan() {
    const History& history = *m_history;
    const Index total = history.transitions().size();
    const Index lines = history.log().size();
    Index leading = m_leading;
    std::vector<PackedRow> others;
    m_matcher.prepare(history);
    if (!m_matcher.listsLines())
        m_scannedLines = lines;
    if (m_others.empty() && m_scannedLines == lines && m_matcher.matchesAll(history))
        leading = m_scanned = total;
    QElapsedTimer slice;
    slice.start();
    for (size_t step = 1; isScanning() && (step % 128 != 0 || !slice.hasExpired(kScanSliceMs)); ++step) {
        if (m_scannedLines < lines &&
            (m_scanned == total || history.logLine(m_scannedLines).at.position <= m_scanned)) {
            scanLine(others);
            continue;
        }
        const Index transition = m_scanned++;
        if (!m_matcher.matches(history, transition))
            continue;
        if (leading == transition && others.empty() && m_others.empty())
            ++leading;
        else
            others.push_back({transition, static_cast<Index>(Type::Transition)});
    }
    if (const auto added = static_cast<int>(leading - m_leading + others.size())) {
        beginInsertRows({}, rowCount(), rowCount() + added - 1);
        m_leading = leading;
        for (const PackedRow row : others)
            m_others.append(row);
        endInsertRows();
    }
    placeNotes();
    if (isScanning())
        m_timer.start(0);
    emit scanned();
}

void TransitionTable::scanLine(std::vector<PackedRow>& found) {
    const Index index = m_scannedLines++;
    const LogLine& line = m_history->logLine(index);
    // Also while searching, since what is looked for may have been among them.
    if (line.droppedBefore > 0 && m_matcher.lists(line.source)) {
        found.push_back({index, static_cast<Index>(Type::Dropped)});
        ++m_droppedRows;
    }
    if (m_matcher.matches(line))
        found.push_back({index, static_cast<Index>(Type::Line)});
}

void TransitionTable::placeNotes() {
    for (; m_scannedNotes < m_history->remarks.size(); ++m_scannedNotes) {
        const Remark& note = m_history->remarks[m_scannedNotes];
        const Index before = recordedBy(note.at);
        if (before == recordedCount() && isScanning())
            return;
        if (!m_matcher.matches(note))
            continue;
        const auto row = static_cast<int>(before + m_notes.size());
        beginInsertRows({}, row, row);
        m_notes.push_back({row, m_scannedNotes});
        endInsertRows();
    }
}

HistoryRow TransitionTable::rowAt(int row) const {
    const auto note = std::ranges::lower_bound(m_notes, row, {}, &PlacedNote::row);
    if (note != m_notes.end() && note->row == row)
        return {Type::Note, note->remark};
    const auto index = static_cast<Index>(row - (note - m_notes.begin()));
    if (index < m_leading)
        return {Type::Transition, index};
    const PackedRow packed = m_others[index - m_leading];
    return {static_cast<Type>(packed.type), packed.item};
}

Index TransitionTable::recordedBy(Moment moment) const {
    return std::min(moment.position, m_leading) + m_others.countWhile([&](PackedRow row) {
        return static_cast<Type>(row.type) == Type::Transition
                   ? row.item < moment.position
                   : orderOf(m_history->logLine(row.item).at) <= orderOf(moment);
    });
}

int TransitionTable::rowsBy(Moment moment) const {
    const auto later = std::ranges::partition_point(m_notes, [&](const PlacedNote& note) {
        return orderOf(m_history->remarks[note.remark].at) <= orderOf(moment);
    });
    return static_cast<int>(recordedBy(moment) + (later - m_notes.begin()));
}

int TransitionTable::rowOfTransition(Index transition) const {
    const int row = rowsBy({transition, kMaxNs});
    return row < rowCount() && rowAt(row).type == Type::Transition && rowAt(row).item == transition ? row
                                                                                                    : -1;
}

Context TransitionTable::askerAt(int row) const {
    const HistoryRow listed = rowAt(row);
    if (listed.type != Type::Transition)
        return {};
    const Context& given = m_history->context(askingContext(*m_history, listed.item));
    const std::optional<Blame> blame = m_callStacks.askerOf(*m_history, listed.item);
    const Context& place = askingPlace(*m_history, listed.item, blame);
    return {.file = place.file, .line = place.line, .reason = given.reason};
}

int TransitionTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(recordedCount() + m_notes.size());
}

int TransitionTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : kTransitionColumns;
}

QVariant TransitionTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto column = static_cast<TransitionColumn>(index.column());
    if (role == Qt::ToolTipRole)
        return toolTip(index.row(), column);
    if (role == kSpansRole)
        return column == TransitionColumn::Change && rowAt(index.row()).type != Type::Transition;
    if (role != kStyledTextRole && role != Qt::DisplayRole)
        return {};
    const StyledText text = column == TransitionColumn::Source
                                ? StyledText{{shortLocation(askerAt(index.row())), Tone::Dim}}
                                : historyCell(*m_history, rowAt(index.row()), column);
    return role == kStyledTextRole ? QVariant::fromValue(text) : displayText(text);
}

QVariant TransitionTable::toolTip(int row, TransitionColumn column) const {
    const HistoryRow listed = rowAt(row);
    if (listed.type != Type::Transition) {
        if (column < TransitionColumn::Change)
            return {};
        return htmlOf(ToolTip{
            .lines = displayParagraph(plainText(historyCell(*m_history, listed, TransitionColumn::Change))),
            .hint = listed.type == Type::Note ? tr("Double-click to edit it") : QString()});
    }
    const StyledText text = historyCell(*m_history, listed, column);
    if (column == TransitionColumn::Change)
        return htmlOf(ToolTip{.lines = {displayText(transitionText(*m_history, listed.item)),
                                        displayText(outcomeText(*m_history, listed.item))}});
    if (column == TransitionColumn::Machine || column == TransitionColumn::Trigger)
        return plainText(text).empty() ? QVariant() : htmlOf(ToolTip{.lines = {displayText(text)}});
    const Context asker = askerAt(row);
    if (column != TransitionColumn::Source || asker.file.empty())
        return {};
    return htmlOf(ToolTip{.lines = displayLines({fullLocation(asker), asker.reason}),
                          .hint = tr("Double-click to open it in your editor")});
}

QVariant TransitionTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section < 0 ||
        section >= kTransitionColumns)
        return {};
    return QString::fromStdString(titleOf(static_cast<TransitionColumn>(section), Medium::Graphical));
}

} // namespace inspector
