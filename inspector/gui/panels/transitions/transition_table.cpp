// The transitions that pass a filter, as a table.
#include "gui/panels/transitions/transition_table.h"

#include "gui/panels/timeline/time_scale.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/text_runs.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QElapsedTimer>

namespace inspector {
namespace {

constexpr int64_t kMillisecondNs = 1'000'000;

Runs machineRuns(const History& history, Index transition) {
    const Instance& instance = history.instance(history.transition(transition).instance);
    const Machine& machine = history.machine(instance.machine);
    Runs runs{{nameText(machine.name)}};
    if (machine.instancesOpened > 1)
        runs.append({QStringLiteral(" #%1").arg(instance.ordinal), Tone::Dim});
    return runs;
}

Runs sourceRuns(const History& history, Index transition) {
    const Context* asker = askerOf(history, transition);
    Runs runs;
    if (asker && !asker->file.empty())
        runs.append({lineOf(shortLocation(*asker)), Tone::Dim});
    if (asker && !asker->reason.empty())
        runs.append({(runs.empty() ? "" : " · ") + lineOf(asker->reason), Tone::Dim});
    return runs;
}

Runs cellRuns(const History& history, Index transition, int column) {
    const Transition& change = history.transition(transition);
    switch (column) {
    case TransitionTable::Number:
        return {{lineOf(formatCount(uint64_t{transition} + 1))}};
    case TransitionTable::Time:
        return {{lineOf(formatTime(change.timeNs, history.clock, kMillisecondNs))}};
    case TransitionTable::Frame:
        return {{change.frame == kUnknown ? QString() : lineOf(formatCount(change.frame))}};
    case TransitionTable::MachineName:
        return machineRuns(history, transition);
    case TransitionTable::Kind:
        return {{kindText(history, transition)}, {change.forced ? " · forced" : "", Tone::Warning}};
    case TransitionTable::Change:
        return transitionRuns(history, transition);
    default:
        return sourceRuns(history, transition);
    }
}

} // namespace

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
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant TransitionTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != kRunsRole && role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Index transition = transitionAt(index.row());
    const Runs runs = cellRuns(*m_history, transition, index.column());
    if (role == kRunsRole)
        return QVariant::fromValue(runs);
    if (role == Qt::DisplayRole)
        return plainText(runs);
    if (index.column() == Change) {
        QStringList names;
        for (const std::string& name : namesOf(*m_history, m_history->transition(transition).after))
            names.append(nameText(name));
        return toolTipOf(
            {htmlOf(plainText(runs)),
             htmlOf(names.empty()
                        ? tr("Leaves the stack empty")
                        : tr("Stack, bottom first: %1").arg(lineOf(names.join(" › ").toStdString())))});
    }
    const Context* asker = index.column() == Source ? askerOf(*m_history, transition) : nullptr;
    if (!asker || asker->file.empty())
        return {};
    return toolTipOf({htmlOf(lineOf(asker->file) + ':' + QString::number(asker->line)),
                      htmlOf(lineOf(asker->reason)), tr("Double-click to open it in your editor")});
}

QVariant TransitionTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{"#",        tr("Time"),       tr("Frame"), tr("Machine"),
                       tr("Kind"), tr("Transition"), tr("Source")}
        .value(section);
}

} // namespace inspector
