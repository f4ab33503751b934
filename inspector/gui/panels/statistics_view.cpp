#include "gui/panels/statistics_view.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/styled_text.h"
#include "words/statistics.h"

#include <QSortFilterProxyModel>

namespace inspector {
namespace {

constexpr int kSortRole = kStyledTextRole + 1;

class TextTableModel : public QAbstractTableModel {
public:
    TextTableModel(TextTable table, QObject* parent)
        : QAbstractTableModel(parent), m_table(std::move(table)) {}

    /// The columns must stay the same.
    void setRows(std::vector<Row> rows) {
        const bool sameCount = rows.size() == m_table.rows.size();
        if (!sameCount)
            beginResetModel();
        m_table.rows = std::move(rows);
        if (!sameCount)
            endResetModel();
        else if (!m_table.rows.empty())
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Cell& cell = m_table.rows[index.row()][index.column()];
        if (role == kStyledTextRole)
            return QVariant::fromValue(cell.text);
        if (role == kSortRole && m_table.columns[index.column()].numeric)
            return cell.value;
        if (role == Qt::ToolTipRole && cell.text.front().isName)
            return htmlOf(ToolTip{.lines = {displayText(cell.text)}});
        return role == Qt::DisplayRole || role == kSortRole ? displayText(cell.text) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({}) ||
            (role != Qt::DisplayRole && role != Qt::ToolTipRole))
            return {};
        const Column& column = m_table.columns[section];
        return QString::fromStdString(role == Qt::DisplayRole ? column.title : column.hint);
    }

private:
    TextTable m_table;
};

} // namespace

/// Its items are the graph's nodes or edges, which it shows in the order that the user chooses.
class StatisticsView::Table : public RowView {
public:
    /// `widths` are in digits.
    Table(const ViewModel& viewModel, TextTable empty, std::initializer_list<int> widths)
        : RowView(viewModel, new QSortFilterProxyModel), m_source(new TextTableModel(std::move(empty), this)),
          m_sorted(static_cast<QSortFilterProxyModel*>(model())) {
        m_sorted->setParent(this);
        m_sorted->setSourceModel(m_source);
        m_sorted->setSortRole(kSortRole);
        m_sorted->setSortCaseSensitivity(Qt::CaseInsensitive);
        setColumnWidths(widths);
        header()->setSectionsClickable(true);
        header()->setSortIndicatorShown(true);
        header()->setSortIndicatorClearable(true);
        header()->setSortIndicator(-1, Qt::AscendingOrder);
        connect(header(), &QHeaderView::sortIndicatorChanged, m_sorted, &QSortFilterProxyModel::sort);
    }

    void fill(TextTable table) {
        m_source->setRows(std::move(table.rows));
        for (int column = 0; column < std::ssize(table.columns); ++column)
            header()->setSectionHidden(column, !table.columns[column].shown);
    }
    Index itemAt(int row) const { return m_sorted->mapToSource(m_sorted->index(row, 0)).row(); }
    /// Marks none for an item that it does not have.
    void markItem(Index item) {
        markRow(m_sorted->mapFromSource(m_source->index(static_cast<int>(item), 0)).row());
    }

private:
    TextTableModel* m_source;
    QSortFilterProxyModel* m_sorted;
};

void StatisticsView::refresh() {
    if (!isVisible())
        return;
    m_graph = m_model.graph();
    m_states->fill(stateTable(m_graph, Medium::Graphical, m_model.histories()));
    m_edges->fill(edgeTable(m_graph, Medium::Graphical));
    markSelection();
}

void StatisticsView::markSelection() {
    const auto& state = m_model.selectedState();
    m_states->markItem(state ? m_graph.findNode(*state) : kNone);
    m_edges->markItem(m_model.selectedEdge() ? findEdge(m_graph, *m_model.selectedEdge()) : kNone);
}

StatisticsView::StatisticsView(ViewModel& model)
    : m_model(model), m_search(model), m_states(new Table(model, stateTable({}, Medium::Graphical),
                                                          {19, 9, 12, 12, 12, 11, 13, 9, 11, 11, 10})),
      m_edges(new Table(model, edgeTable({}, Medium::Graphical), {17, 17, 15, 10, 9, 12})) {
    addWidget(m_states);
    addWidget(m_edges);
    setChildrenCollapsible(false);
    setSizes({5500, 4500});
    m_states->setAccessibleName(tr("Statistics of states"));
    m_states->setPlaceholder(tr("No states yet"));
    m_edges->setAccessibleName(tr("Statistics of edges"));
    m_edges->setPlaceholder(tr("No edges yet"));

    // Figures that change faster than this cannot be read.
    const auto refreshSoon = throttled(this, 200, [this] { refresh(); });
    connect(&model, &ViewModel::graphChanged, this, refreshSoon);
    connect(&model, &ViewModel::machineChanged, this, &StatisticsView::refresh);
    connect(&model, &ViewModel::selectionChanged, this, &StatisticsView::markSelection);

    const auto stateAt = [this](int row) { return m_graph.nodes[m_states->itemAt(row)].name; };
    const auto edgeAt = [this](int row) { return namedEdge(m_graph, m_graph.edges[m_edges->itemAt(row)]); };
    connect(m_states, &RowView::rowChosen, this, [=, this](int row) { m_model.selectState(stateAt(row)); });
    connect(m_edges, &RowView::rowChosen, this, [=, this](int row) { m_model.selectEdge(edgeAt(row)); });
    connect(m_states, &RowView::rowOpened, this,
            [=, this](int row) { m_search.findVisit(stateAt(row), false); });
    connect(m_edges, &RowView::rowOpened, this,
            [=, this](int row) { m_search.findEdge(edgeAt(row), false); });
    connect(m_states, &RowView::menuRequested, this,
            [=, this](int row, const QPoint& at) { emit stateMenuRequested(stateAt(row), at); });
    connect(m_edges, &RowView::menuRequested, this,
            [=, this](int row, const QPoint& at) { emit edgeMenuRequested(edgeAt(row), at); });
}

void StatisticsView::showEvent(QShowEvent* event) {
    QSplitter::showEvent(event);
    refresh();
}

} // namespace inspector
