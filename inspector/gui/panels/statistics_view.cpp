// Sortable tables of the selected machine's states and edges.
#include "gui/panels/statistics_view.h"

#include "gui/panels/transitions/transition_filter.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/text_runs.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QAbstractTableModel>
#include <QBoxLayout>
#include <QHeaderView>
#include <QSplitter>

#include <numeric>

namespace inspector {
namespace {

enum StateColumn { Name, Visits, Total, Mean, Longest, Entering, EndedHere, FirstPhase };
enum EdgeColumn { From, To, Kind, Count, Share, Status };

struct Cell {
    Runs runs;
    /// Cells sort by this, then by their text. What is not known is least.
    double number = -1;
};
using Row = std::vector<Cell>;

/// Its rows are the graph's nodes or edges, which it shows in any order.
class SortedTable : public QAbstractTableModel {
public:
    struct Column {
        QString title;
        QString hint;
    };
    SortedTable(std::vector<Column> columns, QObject* parent)
        : QAbstractTableModel(parent), m_columns(std::move(columns)) {}

    void setRows(std::vector<Row> rows) {
        const bool sameCount = rows.size() == m_rows.size();
        if (!sameCount)
            beginResetModel();
        m_rows = std::move(rows);
        order();
        if (sameCount)
            announce();
        else
            endResetModel();
    }

    void sort(int column, Qt::SortOrder direction) override {
        m_sortColumn = column;
        m_direction = direction;
        order();
        announce();
    }

    bool knows(int column) const {
        return std::any_of(m_rows.begin(), m_rows.end(),
                           [&](const Row& row) { return row[column].number >= 0; });
    }
    Index itemAt(int row) const { return m_order[row]; }
    int rowOf(Index item) const {
        const auto found = std::find(m_order.begin(), m_order.end(), item);
        return found == m_order.end() ? -1 : static_cast<int>(found - m_order.begin());
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_order.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Runs& runs = m_rows[m_order[index.row()]][index.column()].runs;
        if (role == Qt::ToolTipRole && !runs.empty() && runs[0].swatch != kNone)
            return toolTipOf({htmlOf(plainText(runs))});
        return role == kRunsRole         ? QVariant::fromValue(runs)
               : role == Qt::DisplayRole ? plainText(runs)
                                         : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({}))
            return {};
        const Column& column = m_columns[section];
        return role == Qt::DisplayRole ? column.title : role == Qt::ToolTipRole ? column.hint : QVariant();
    }

private:
    void order() {
        m_order.resize(m_rows.size());
        std::iota(m_order.begin(), m_order.end(), 0);
        if (m_sortColumn < 0)
            return;
        std::stable_sort(m_order.begin(), m_order.end(), [&](Index left, Index right) {
            const Cell& a = m_rows[m_direction == Qt::AscendingOrder ? left : right][m_sortColumn];
            const Cell& b = m_rows[m_direction == Qt::AscendingOrder ? right : left][m_sortColumn];
            if (a.number != b.number)
                return a.number < b.number;
            return plainText(a.runs).compare(plainText(b.runs), Qt::CaseInsensitive) < 0;
        });
    }

    void announce() {
        if (!m_rows.empty())
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    std::vector<Column> m_columns;
    std::vector<Row> m_rows;
    std::vector<Index> m_order;
    int m_sortColumn = -1;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
};

Cell countCell(uint64_t count) {
    return {{{lineOf(formatCount(count)), count == 0 ? Tone::Dim : Tone::Plain}}, static_cast<double>(count)};
}

Cell durationCell(int64_t ns, Clock clock) {
    if (ns == kUnknown)
        return {{{"–", Tone::Dim}}};
    return {{{lineOf(formatDuration(ns, clock))}}, static_cast<double>(ns)};
}

Cell nodeCell(const Graph& graph, Index node) {
    if (node == kNone)
        return {{{"(empty)", Tone::Dim}}};
    return {{{nameText(graph.nodes[node].name), Tone::Plain, graph.nodes[node].colour}}};
}

/// The mean time that each state of the machine spends in each phase of a frame, by name.
std::map<std::string_view, std::array<State::Cost, kPhaseCount>>
phaseCosts(const std::vector<HistoryPtr>& histories, const std::string& name) {
    std::map<std::string_view, std::array<State::Cost, kPhaseCount>> costs;
    for (const HistoryPtr& history : histories) {
        const Index machine = findMachine(*history, name);
        if (machine == kNone)
            continue;
        for (const Index index : history->machine(machine).states) {
            const State& state = history->state(index);
            auto& sums = costs[state.name];
            for (int phase = 0; phase < kPhaseCount; ++phase) {
                sums[phase].totalNs += state.phases[phase].totalNs;
                sums[phase].count += state.phases[phase].count;
            }
        }
    }
    return costs;
}

std::vector<Row> stateRows(const ViewModel& model) {
    const Graph& graph = model.graph();
    auto costs = phaseCosts(model.histories(), graph.machine);
    std::vector<Row> rows;
    for (const GraphNode& node : graph.nodes) {
        const auto stay = [&](int64_t ns) { return durationCell(node.visits ? ns : kUnknown, graph.clock); };
        Row row{nodeCell(graph, rows.size()),
                countCell(node.visits),
                stay(node.totalNs),
                stay(node.totalNs / static_cast<int64_t>(std::max<uint64_t>(node.visits, 1))),
                stay(node.longestNs),
                durationCell(node.enterCostNs, Clock::Time),
                countCell(node.endedHere)};
        for (const State::Cost& cost : costs[node.name])
            row.push_back(durationCell(cost.count ? cost.totalNs / cost.count : kUnknown, Clock::Time));
        rows.push_back(std::move(row));
    }
    return rows;
}

std::vector<Row> edgeRows(const Graph& graph) {
    std::map<Index, uint64_t> exits;
    for (const GraphEdge& edge : graph.edges)
        exits[edge.from] += edge.count;
    std::vector<Row> rows;
    for (const GraphEdge& edge : graph.edges) {
        const double share =
            edge.count ? 100.0 * static_cast<double>(edge.count) / static_cast<double>(exits[edge.from]) : 0;
        const Run kind{edge.status == GraphStatus::Expected ? QString() : lineOf(kindText(edge.kind))};
        rows.push_back({nodeCell(graph, edge.from),
                        nodeCell(graph, edge.to),
                        {{kind, {edge.forced ? " · forced" : "", Tone::Warning}}},
                        countCell(edge.count),
                        {{{QString::number(share, 'f', share > 0 && share < 1 ? 1 : 0) + " %"}}, share},
                        {{standingRun(edge.status)}, static_cast<int>(edge.status) - 1.0}});
    }
    return rows;
}

} // namespace

struct StatisticsView::Private {
    StatisticsView& q;
    ViewModel& model;
    CursorSearch search{model};
    SortedTable* states = new SortedTable(
        {{tr("State"), {}},
         {tr("Visits"), {}},
         {tr("Total"), tr("Time on the stack, over all visits")},
         {tr("Mean"), tr("Mean length of a visit")},
         {tr("Longest"), tr("Longest visit")},
         {tr("Entering"), tr("Mean time of its active callback, or else of the frame that entered it")},
         {tr("Ended here"), tr("Runs that ended with this state on top")},
         {tr("Input"), tr("Mean time a frame in the input phase")},
         {tr("Simulate"), tr("Mean time a frame in the simulation phase")},
         {tr("Animate"), tr("Mean time a frame in the animation phase")},
         {tr("Render"), tr("Mean time a frame in the rendering phase")}},
        &q);
    SortedTable* edges = new SortedTable({{tr("From"), {}},
                                          {tr("To"), {}},
                                          {tr("Kind"), {}},
                                          {tr("Count"), {}},
                                          {tr("Share"), tr("Of all the transitions from the same state")},
                                          {tr("GraphStatus"), tr("Against the flow file, or the other run")}},
                                         &q);
    RowView* stateView = new RowView(model, states);
    RowView* edgeView = new RowView(model, edges);
    /// What the rows refer to: the model's graph moves on while the panel is hidden or waits.
    Graph graph;
    QTimer refreshTimer{&q};

    void prepare(RowView* view, SortedTable* table, std::initializer_list<int> widths);
    void refresh();
    void markSelection();
    const std::string& stateAt(int row) const { return graph.nodes[states->itemAt(row)].name; }
    NamedEdge edgeAt(int row) const { return namedEdge(graph, graph.edges[edges->itemAt(row)]); }
};

void StatisticsView::Private::prepare(RowView* view, SortedTable* table, std::initializer_list<int> widths) {
    QHeaderView* header = view->header();
    int column = 0;
    for (const int digits : widths)
        header->resizeSection(column++, digits * q.fontMetrics().horizontalAdvance('0'));
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicatorClearable(true);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    connect(header, &QHeaderView::sortIndicatorChanged, &q, [this, table](int section, Qt::SortOrder order) {
        table->sort(section, order);
        markSelection();
    });
}

void StatisticsView::Private::refresh() {
    if (!q.isVisible())
        return;
    graph = model.graph();
    states->setRows(stateRows(model));
    edges->setRows(edgeRows(graph));
    stateView->header()->setSectionHidden(Entering, !states->knows(Entering));
    stateView->header()->setSectionHidden(EndedHere, graph.runs < 2);
    for (int column = FirstPhase; column < FirstPhase + kPhaseCount; ++column)
        stateView->header()->setSectionHidden(column, !states->knows(column));
    edgeView->header()->setSectionHidden(Status, !edges->knows(Status));
    markSelection();
}

void StatisticsView::Private::markSelection() {
    const auto& state = model.selectedState();
    stateView->markRow(state ? states->rowOf(graph.findNode(*state)) : -1);
    const auto selected = std::find_if(graph.edges.begin(), graph.edges.end(), [&](const GraphEdge& edge) {
        return model.selectedEdge() && namedEdge(graph, edge) == model.selectedEdge();
    });
    edgeView->markRow(edges->rowOf(selected - graph.edges.begin()));
}

StatisticsView::StatisticsView(ViewModel& model, QWidget* parent)
    : QWidget(parent), d(new Private{*this, model}) {
    auto* splitter = new QSplitter(this);
    splitter->addWidget(d->stateView);
    splitter->addWidget(d->edgeView);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5500, 4500});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
    setFocusProxy(d->stateView);
    d->stateView->setAccessibleName(tr("Statistics of states"));
    d->stateView->setPlaceholder(tr("No states yet"));
    d->edgeView->setAccessibleName(tr("Statistics of edges"));
    d->edgeView->setPlaceholder(tr("No edges yet"));
    d->prepare(d->stateView, d->states, {19, 9, 12, 12, 12, 11, 13, 9, 11, 11, 10});
    d->prepare(d->edgeView, d->edges, {17, 17, 15, 10, 9, 12});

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

    connect(d->stateView, &RowView::rowChosen, this,
            [this](int row) { d->model.selectState(d->stateAt(row)); });
    connect(d->edgeView, &RowView::rowChosen, this, [this](int row) { d->model.selectEdge(d->edgeAt(row)); });
    connect(d->stateView, &RowView::cellOpened, this,
            [this](int row) { d->search.findVisit(d->stateAt(row), false); });
    connect(d->edgeView, &RowView::cellOpened, this,
            [this](int row) { d->search.findEdge(d->edgeAt(row), false); });
    connect(d->stateView, &RowView::menuRequested, this, [this](int row, const QPoint& position) {
        emit stateMenuRequested(std::string(d->stateAt(row)), position);
    });
    connect(d->edgeView, &RowView::menuRequested, this,
            [this](int row, const QPoint& position) { emit edgeMenuRequested(d->edgeAt(row), position); });
}

StatisticsView::~StatisticsView() = default;

void StatisticsView::showEvent(QShowEvent*) {
    d->refresh();
}

} // namespace inspector
