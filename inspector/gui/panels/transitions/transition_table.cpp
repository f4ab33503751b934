#include "gui/panels/transitions/transition_table.h"

#include "gui/widgets/row_view.h"
#include "gui/widgets/styled_text.h"
#include "words/transition_text.h"

#include <QElapsedTimer>

namespace inspector {

TransitionTable::TransitionTable(QObject* parent) : QAbstractTableModel(parent) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &TransitionTable::scan);
}

void TransitionTable::show(HistoryPtr history, TransitionFilter filter) {
    beginResetModel();
    m_history = std::move(history);
    m_matcher = TransitionMatcher(std::move(filter));
    m_leading = m_scanned = 0;
    m_others = {};
    endResetModel();
    scan();
}

void TransitionTable::extend(HistoryPtr snapshot) {
    m_history = std::move(snapshot);
    if (isScanning() && !m_timer.isActive())
        scan();
}

void TransitionTable::scan() {
    const History& history = *m_history;
    const Index total = history.transitions().size();
    Index leading = m_leading;
    std::vector<Index> others;
    m_matcher.prepare(history);
    if (m_matcher.matchesAll(history))
        leading = m_scanned = total;
    QElapsedTimer slice;
    slice.start();
    for (; m_scanned < total && (m_scanned % 1024 != 0 || !slice.hasExpired(kScanSliceMs)); ++m_scanned) {
        if (!m_matcher.matches(history, m_scanned))
            continue;
        if (leading == m_scanned)
            ++leading;
        else
            others.push_back(m_scanned);
    }
    if (const auto added = static_cast<int>(leading - m_leading + others.size())) {
        beginInsertRows({}, rowCount(), rowCount() + added - 1);
        m_leading = leading;
        for (const Index transition : others)
            m_others.append(transition);
        endInsertRows();
    }
    if (isScanning())
        m_timer.start(0);
    emit scanned();
}

Index TransitionTable::transitionAt(int row) const {
    const auto index = static_cast<Index>(row);
    return index < m_leading ? index : m_others[index - m_leading];
}

int TransitionTable::rowsBefore(Index position) const {
    return static_cast<int>(std::min(position, m_leading) +
                            m_others.countWhile([&](Index transition) { return transition < position; }));
}

int TransitionTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_leading + m_others.size());
}

int TransitionTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : kTransitionColumns;
}

QVariant TransitionTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != kStyledTextRole && role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Index transition = transitionAt(index.row());
    const auto column = static_cast<TransitionColumn>(index.column());
    const StyledText text = transitionCell(*m_history, transition, column);
    if (role != Qt::ToolTipRole)
        return role == kStyledTextRole ? QVariant::fromValue(text) : displayText(text);
    if (column == TransitionColumn::Change)
        return htmlOf(ToolTip{.lines = {displayText(transitionText(*m_history, transition)),
                                        displayText(outcomeText(*m_history, transition))}});
    if (column == TransitionColumn::Machine || column == TransitionColumn::Trigger)
        return plainText(text).empty() ? QVariant() : htmlOf(ToolTip{.lines = {displayText(text)}});
    const Context& asker = m_history->context(askingContext(*m_history, transition));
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
