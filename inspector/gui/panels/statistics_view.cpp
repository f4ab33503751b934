#include "gui/panels/statistics_view.h"

#include "gui/panels/transitions/transition_filter.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/text_runs.h"
#include "words/statistics.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QSortFilterProxyModel>
#include <QSplitter>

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

/// Its items are the graph's nodes or edges, which it shows in the order that the user chooses.
struct SortedTable {
    /// `widths` are in digits.
    SortedTable(const ViewModel& model, TextTable empty, std::initializer_list<int> widths, QWidget* parent)
        : source(new TextTableModel(std::move(empty), parent)), sorted(new QSortFilterProxyModel(parent)),
          view(new RowView(model, sorted)) {
        sorted->setSourceModel(source);
        sorted->setSortRole(kSortRole);
        sorted->setSortCaseSensitivity(Qt::CaseInsensitive);
        QHeaderView* header = view->header();
        int column = 0;
        for (const int digits : widths)
            header->resizeSection(column++, digits * parent->fontMetrics().horizontalAdvance('0'));
        header->setSectionsClickable(true);
        header->setSortIndicatorShown(true);
        header->setSortIndicatorClearable(true);
        header->setSortIndicator(-1, Qt::AscendingOrder);
        QObject::connect(header, &QHeaderView::sortIndicatorChanged, sorted, &QSortFilterProxyModel::sort);
    }

    void show(TextTable table) const {
        source->setRows(std::move(table.rows));
        for (int column = 0; column < std::ssize(table.columns); ++column)
            view->header()->setSectionHidden(column, !table.columns[column].shown);
    }
    Index itemAt(int row) const { return sorted->mapToSource(sorted->index(row, 0)).row(); }
    /// Marks none for an item that it does not have.
    void mark(Index item) const {
        view->markRow(sorted->mapFromSource(source->index(static_cast<int>(item), 0)).row());
    }

    TextTableModel* source;
    QSortFilterProxyModel* sorted;
    RowView* view;
};

} // namespace

struct StatisticsView::Private {
    StatisticsView& q;
    ViewModel& model;
    CursorSearch search{model};
    SortedTable states{
        model, stateTable({}, Medium::Graphical), {19, 9, 12, 12, 12, 11, 13, 9, 11, 11, 10}, &q};
    SortedTable edges{model, edgeTable({}, Medium::Graphical), {17, 17, 15, 10, 9, 12}, &q};
    /// What the rows refer to: the model's graph moves on while the panel is hidden or waits.
    Graph graph;
    QTimer refreshTimer{&q};

    void refresh();
    void markSelection();
    const std::string& stateAt(int row) const { return graph.nodes[states.itemAt(row)].name; }
    NamedEdge edgeAt(int row) const { return namedEdge(graph, graph.edges[edges.itemAt(row)]); }
};

void StatisticsView::Private::refresh() {
    if (!q.isVisible())
        return;
    graph = model.graph();
    states.show(stateTable(graph, Medium::Graphical, model.histories()));
    edges.show(edgeTable(graph, Medium::Graphical));
    markSelection();
}

void StatisticsView::Private::markSelection() {
    const auto& state = model.selectedState();
    states.mark(state ? graph.findNode(*state) : kNone);
    const auto selected = std::find_if(graph.edges.begin(), graph.edges.end(), [&](const GraphEdge& edge) {
        return model.selectedEdge() && namedEdge(graph, edge) == model.selectedEdge();
    });
    edges.mark(selected - graph.edges.begin());
}

StatisticsView::StatisticsView(ViewModel& model, QWidget* parent)
    : QWidget(parent), d(new Private{*this, model}) {
    auto* splitter = new QSplitter(this);
    splitter->addWidget(d->states.view);
    splitter->addWidget(d->edges.view);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5500, 4500});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
    setFocusProxy(d->states.view);
    d->states.view->setAccessibleName(tr("Statistics of states"));
    d->states.view->setPlaceholder(tr("No states yet"));
    d->edges.view->setAccessibleName(tr("Statistics of edges"));
    d->edges.view->setPlaceholder(tr("No edges yet"));

    // Figures that change faster than this cannot be read.
    d->refreshTimer.setInterval(200);
    d->refreshTimer.setSingleShot(true);
    connect(&d->refreshTimer, &QTimer::timeout, this, [this] { d->refresh(); });
    connect(&model, &ViewModel::graphChanged, this, [this] {
        if (isVisible() && !d->refreshTimer.isActive())
            d->refreshTimer.start();
    });
    connect(&model, &ViewModel::machineChanged, this, [this] { d->refresh(); });
    connect(&model, &ViewModel::selectionChanged, this, [this] { d->markSelection(); });

    connect(d->states.view, &RowView::rowChosen, this,
            [this](int row) { d->model.selectState(d->stateAt(row)); });
    connect(d->edges.view, &RowView::rowChosen, this,
            [this](int row) { d->model.selectEdge(d->edgeAt(row)); });
    connect(d->states.view, &RowView::cellOpened, this,
            [this](int row) { d->search.findVisit(d->stateAt(row), false); });
    connect(d->edges.view, &RowView::cellOpened, this,
            [this](int row) { d->search.findEdge(d->edgeAt(row), false); });
    connect(d->states.view, &RowView::menuRequested, this, [this](int row, const QPoint& position) {
        emit stateMenuRequested(std::string(d->stateAt(row)), position);
    });
    connect(d->edges.view, &RowView::menuRequested, this,
            [this](int row, const QPoint& position) { emit edgeMenuRequested(d->edgeAt(row), position); });
}

StatisticsView::~StatisticsView() = default;

void StatisticsView::showEvent(QShowEvent*) {
    d->refresh();
}

} // namespace inspector
