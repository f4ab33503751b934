#include "gui/panels/instances/instance_rows.h"

#include "gui/widgets/row_view.h"
#include "gui/widgets/styled_text.h"
#include "words/state_text.h"

#include <numeric>
#include <unordered_map>

namespace inspector {
namespace {

std::string wholeStateText(const History& history, const InstanceStatus& status) {
    return plainText(currentStateText(history, status.instance, status.top, Medium::Terminal));
}

bool hasWords(const History& history, const InstanceStatus& status, const QStringList& words) {
    const QString text = QString::fromStdString(history.machineOfInstance(status.instance).name + ' ' +
                                                instanceName(history, status.instance) + ' ' +
                                                wholeStateText(history, status));
    return std::ranges::all_of(words,
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

using SortKey = std::pair<QString, double>;

/// A number at the end of a text counts as one, so that Guard_9 comes before Guard_10.
SortKey keyOf(const Cell& cell, bool numeric) {
    if (numeric)
        return {{}, cell.value};
    const QString text = displayText(cell.text).toCaseFolded();
    qsizetype stem = text.size();
    while (stem > 0 && text[stem - 1].isDigit())
        --stem;
    return {text.left(stem), text.mid(stem).toDouble()};
}

std::vector<InstanceStatus> sorted(const std::vector<InstanceStatus>& statuses,
                                   const std::vector<SortKey>& keys, Qt::SortOrder order) {
    std::vector<size_t> places(statuses.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, [&](size_t a, size_t b) {
        return order == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
    std::vector<InstanceStatus> result;
    result.reserve(places.size());
    for (const size_t place : places)
        result.push_back(statuses[place]);
    return result;
}

} // namespace

void InstanceRows::show(HistoryPtr history, std::vector<InstanceStatus> statuses, const Choice& choice) {
    if (!choice.words.empty())
        std::erase_if(statuses, [&](const InstanceStatus& status) {
            return !hasWords(*history, status, choice.words);
        });
    std::unordered_map<Index, int> oldRows;
    for (int row = 0; row < rowCount() && choice.keepsOrder; ++row)
        oldRows[m_rows[row].instance] = row;
    const bool numeric = instanceColumns()[static_cast<size_t>(choice.sortedBy)].numeric;
    std::vector<SortKey> keys;
    keys.reserve(statuses.size());
    for (const InstanceStatus& status : statuses) {
        keys.push_back(
            choice.keepsOrder
                ? SortKey{{},
                          static_cast<double>(oldRows.try_emplace(status.instance, rowCount()).first->second)}
                : keyOf(instanceCell(*history, status, choice.sortedBy, Medium::Graphical), numeric));
    }
    statuses = sorted(statuses, keys, choice.keepsOrder ? Qt::AscendingOrder : choice.order);

    const int before = rowCount();
    const auto after = static_cast<int>(statuses.size());
    if (after < before)
        beginRemoveRows({}, after, before - 1);
    else if (after > before)
        beginInsertRows({}, before, after - 1);
    m_history = std::move(history);
    m_rows = std::move(statuses);
    if (after < before)
        endRemoveRows();
    else if (after > before)
        endInsertRows();
    if (after > 0)
        emit dataChanged(index(0, 0), index(after - 1, kInstanceColumns - 1));
}

int InstanceRows::rowOf(Index instance) const {
    const auto found = std::ranges::find(m_rows, instance, &InstanceStatus::instance);
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

int InstanceRows::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int InstanceRows::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : kInstanceColumns;
}

QVariant InstanceRows::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != kStyledTextRole && role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const InstanceStatus& status = m_rows[index.row()];
    if (role == Qt::ToolTipRole) {
        return htmlOf(ToolTip{.title = displayName(instanceText(*m_history, status.instance)),
                              .lines = {displayName(wholeStateText(*m_history, status))},
                              .hint = tr("Double-click to go to its last transition")});
    }
    const StyledText text =
        instanceCell(*m_history, status, static_cast<InstanceColumn>(index.column()), Medium::Graphical).text;
    return role == kStyledTextRole ? QVariant::fromValue(text) : displayText(text);
}

QVariant InstanceRows::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= kInstanceColumns ||
        (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Column column = instanceColumns()[section];
    return QString::fromStdString(role == Qt::DisplayRole ? column.title : column.hint);
}

} // namespace inspector
