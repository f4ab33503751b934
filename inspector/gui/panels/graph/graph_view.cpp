// The graph panel's parts, and where they go. graph_view_commands.cpp has its commands and menus.
#include "gui/panels/graph/graph_view.h"

#include "gui/panels/graph/legend_strip.h"
#include "gui/panels/graph/minimap.h"
#include "gui/panels/graph/ways_list.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/state_picker.h"
#include "words/labels.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>

#include <map>
#include <tuple>

namespace inspector {
namespace {

constexpr int kBarMargin = 6;
constexpr int kLongestName = 28;

QWidget* newRow(QWidget* parent, int top) {
    auto* row = new QWidget(parent);
    row->setCursor(Qt::ArrowCursor);
    row->setAttribute(Qt::WA_NoMousePropagation);
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(kBarMargin, top, kBarMargin, 2);
    layout->setSpacing(4);
    return row;
}

QBoxLayout* layoutOf(const QWidget* row) {
    return static_cast<QBoxLayout*>(row->layout());
}

} // namespace

GraphView::GraphView(ViewModel& model)
    : GraphCanvas(model), m_bar(newRow(this, kBarMargin)), m_placeBar(newRow(this, 2)),
      m_find(new StatePicker("findState", tr("Find state"))), m_found(newLabel({}, "muted")),
      m_options(new QMenu(tr("&Graph"), this)), m_legend(new LegendStrip(model, arranger(), this)),
      m_minimap(new Minimap(model, *this)), m_ways(new WaysList(model, this)),
      m_pointer(new QToolButton(this)) {
    addChoices();
    addCommands();
    buildFinding();
    buildBar();
    buildPlaceBar();
    m_pointer->setObjectName("currentPointer");
    m_pointer->setAccessibleName(tr("Back to the current state"));
    m_pointer->setToolTip(tr("Go to the current state, and follow it (C)"));
    m_pointer->setFocusPolicy(Qt::NoFocus);
    m_pointer->hide();
    m_ways->hide();
    m_placeBar->hide();

    connect(m_pointer, &QToolButton::clicked, this, &GraphView::showCurrent);
    connect(m_ways, &WaysList::stateChosen, this, &GraphView::selectAndReveal);
    connect(m_ways, &WaysList::edgeMenuRequested, this, &GraphView::edgeMenuRequested);
    connect(m_ways, &WaysList::focusToggled, this, &GraphView::toggleFocus);
    connect(m_ways, &WaysList::closed, &model, &ViewModel::clearSelection);
    connect(&model, &ViewModel::selectionChanged, this, &GraphView::showWays);
    connect(&model, &ViewModel::selectionChanged, this, &GraphView::enableCommands);
    connect(this, &GraphView::viewChanged, this, &GraphView::showPointer);
    connect(this, &GraphView::viewChanged, this, &GraphView::placeWays);
    const auto showAllParts = [this] {
        enableCommands();
        showBar();
        showMatches();
        showWays();
    };
    connect(&arranger(), &GraphArranger::sceneChanged, this, showAllParts);
    // Queued, because it may change the room, and the camera must have heard of the new scene by then.
    connect(&arranger(), &GraphArranger::sceneChanged, this, &GraphView::showPlaceBar, Qt::QueuedConnection);
    showAllParts();
    showPlaceBar();
    layOutParts();
}

QToolButton* GraphView::addButton(QBoxLayout* row, const QString& name, const std::function<void()>& run) {
    auto* button = new QToolButton;
    button->setText(name);
    button->setAccessibleName(name);
    connect(button, &QToolButton::clicked, this, [this, button, run] {
        run();
        // The panel's keys are wanted next, unless the button was reached by Tab.
        if (!button->hasFocus())
            setFocus();
    });
    row->addWidget(button);
    return button;
}

void GraphView::buildFinding() {
    m_find->setPlaceholderText(tr("Find state…"));
    m_find->setToolTip(tr("Enter selects the next match, Shift+Enter the one before"));
    m_find->setClearButtonEnabled(true);
    m_find->setMaximumWidth(fontMetrics().horizontalAdvance('0') * 20);
    m_find->setNames([this] {
        QStringList names;
        for (const GraphNode& node : m_model.graph().nodes)
            names << QString::fromStdString(node.name);
        return names;
    });
    m_found->setWordWrap(false);
    connect(m_find, &QLineEdit::textChanged, this, [this](const QString& text) {
        // All of the machine is searched.
        if (!text.isEmpty() && arranger().contents().focus)
            arranger().setFocus({});
        find(text);
        showMatches();
    });
    connect(m_find, &QLineEdit::returnPressed, this, [this] { selectMatch(false); });
    connect(m_find, &StatePicker::picked, this, [this](const QString& name) {
        selectAndReveal(name.toStdString());
        m_find->clear();
        setFocus();
    });
    bindKey(m_find, Qt::SHIFT | Qt::Key_Return, [this] { selectMatch(true); });
    bindKey(m_find, Qt::Key_Escape, [this] {
        m_find->clear();
        setFocus();
    });
}

void GraphView::buildBar() {
    QBoxLayout* row = layoutOf(m_bar);
    row->addWidget(m_find, 100);
    const auto addView = [&](const QString& name, const QString& hint, DiagramView view) {
        QToolButton* button = addButton(row, name, [this, view] {
            if (arranger().subject().view != view)
                switchView();
            showBar();
        });
        button->setCheckable(true);
        button->setToolTip(hint);
        return button;
    };
    m_buttons.map = addView(tr("Map"), tr("The compact view: each state once, under its main way in (M)"),
                            DiagramView::Map);
    m_buttons.graph =
        addView(tr("Graph"), tr("The full graph, with every edge and count (M)"), DiagramView::Graph);
    addButton(row, tr("Fit"), [this] {
        fit();
    })->setToolTip(tr("Show as much as can be read, around the current state (0)"));
    m_buttons.pictures = addButton(row, tr("Pictures"), [this] { setShowsPictures(!showsPictures()); });
    m_buttons.pictures->setCheckable(true);
    m_buttons.pictures->setToolTip(tr("Show each state as its screen"));
    QToolButton* options = newMenuButton("graphOptions", tr("Options of the graph"), m_options);
    options->setText(tr("Options"));
    row->addWidget(options);
    row->addWidget(m_found);
    row->addStretch(1);
    row->addWidget(m_pointer);
}

void GraphView::buildPlaceBar() {
    QBoxLayout* row = layoutOf(m_placeBar);
    m_buttons.home = addButton(row, tr("Outer machine"), [this] { goHome(); });
    m_buttons.home->setToolTip(tr("This machine lives inside that state. Click to go there (Backspace)"));
    m_buttons.unfocus = addButton(row, tr("Leave the focus"), [this] { arranger().setFocus({}); });
    m_buttons.unfocus->setToolTip(tr("Show all states again (Esc)"));
    m_buttons.unfocus->setObjectName("leaveFocus");
    m_buttons.wider = addButton(row, tr("Wider"), [this] { widenFocus(1); });
    m_buttons.narrower = addButton(row, tr("Narrower"), [this] { widenFocus(-1); });
    row->addStretch();
}

void GraphView::showBar() {
    const Subject& subject = arranger().subject();
    m_buttons.map->setChecked(subject.view == DiagramView::Map);
    m_buttons.graph->setChecked(subject.view == DiagramView::Graph);
    for (QToolButton* button : {m_buttons.map, m_buttons.graph})
        button->setVisible(m_actions.map->isEnabled());
    m_buttons.pictures->setChecked(showsPictures());
    m_buttons.pictures->setVisible(std::ranges::any_of(
        arranger().graph().nodes, [](const GraphNode& node) { return node.picture != nullptr; }));
}

void GraphView::showPlaceBar() {
    const Graph& graph = arranger().graph();
    const std::optional<GraphFocus>& focus = arranger().subject().focus;
    if (graph.homeMachine)
        m_buttons.home->setText(tr("↑ Inside %1 of %2")
                                    .arg(menuText(std::string(unqualified(graph.homeState)), kLongestName),
                                         menuText(*graph.homeMachine, kLongestName)));
    m_buttons.home->setVisible(graph.homeMachine.has_value());
    if (focus)
        m_buttons.unfocus->setText(
            tr("Around %1 · show all")
                .arg(menuText(graph.nodes[graph.findNode(focus->state)].shortName, kLongestName)));
    m_buttons.unfocus->setVisible(focus.has_value());
    m_buttons.wider->setVisible(focus && graph.nodes.size() < m_model.graph().nodes.size());
    m_buttons.narrower->setVisible(focus && focus->radius > 1);
    if (const bool shown = graph.homeMachine || focus; shown == m_placeBar->isHidden()) {
        m_placeBar->setVisible(shown);
        layOutParts();
    }
}

void GraphView::showMatches() {
    m_found->setVisible(!m_find->text().isEmpty());
    if (const auto& matches = highlights().matches)
        m_found->setText(matches->empty() ? tr("No such state")
                                          : QString::fromStdString(countOf(matches->size(), "state")));
}

void GraphView::layOutParts() {
    m_bar->setGeometry(0, 0, width(), m_bar->sizeHint().height());
    m_placeBar->setGeometry(0, m_bar->height(), width(),
                            m_placeBar->isHidden() ? 0 : m_placeBar->sizeHint().height());
    const int legend = m_legend->sizeHint().height();
    m_legend->setGeometry(0, height() - legend, width(), legend);
    setContentsMargins(0, m_bar->height() + m_placeBar->height(), 0, legend);
}

void GraphView::resizeEvent(QResizeEvent* event) {
    layOutParts();
    GraphCanvas::resizeEvent(event);
}

QSize GraphView::minimumSizeHint() const {
    return {24 * fontMetrics().height(), 8 * fontMetrics().height()};
}

QRect GraphView::coveredPart() const {
    return m_minimap->isHidden() ? QRect() : m_minimap->geometry();
}

void GraphView::showWays() {
    const std::optional<std::string>& state = m_model.selectedState();
    if (state != m_withoutWays || !arranger().contents().focus)
        m_withoutWays.reset();
    const Index node = state && m_showsWays && !m_withoutWays ? m_model.graph().findNode(*state) : kNone;
    if (node == kNone) {
        if (m_ways->isAncestorOf(window()->focusWidget()))
            setFocus();
        m_ways->hide();
        return;
    }
    const std::optional<GraphFocus>& focus = arranger().contents().focus;
    m_ways->setState(node);
    m_ways->setFocused(focus && focus->state == *state);
    placeWays();
    m_ways->show();
}

/// In the corner where it hides the least. Once it is shown, it moves only to uncover the selected state, or
/// the current one while the pointer is elsewhere.
void GraphView::placeWays() {
    const Scene& scene = arranger().scene();
    const Index selected = highlights().selected.node;
    if (!m_showsWays || m_withoutWays || !m_model.selectedState())
        return;
    const QRect area = contentsRect().adjusted(kBarMargin, 2, -kBarMargin, -2);
    const QTransform toWidget = transformAtRest();
    const auto boxOf = [&](Index node) {
        QRectF box = arranger().target().nodes[node].box;
        box.setHeight(scene.nodes[node].isBox ? scene.nodes[node].size.height() : box.height());
        return toWidget.mapRect(box).toRect();
    };
    std::multimap<std::tuple<bool, bool, size_t>, QRect> places;
    for (const Qt::Corner corner : {Qt::TopRightCorner, Qt::TopLeftCorner, Qt::BottomLeftCorner}) {
        const int below = corner == Qt::TopRightCorner ? coveredPart().height() + kBarMargin : 0;
        QRect place(area.topLeft(),
                    m_ways->sizeHint().boundedTo({area.width() * 9 / 20, area.height() - below}));
        if (corner == Qt::TopRightCorner)
            place.moveRight(area.right());
        if (corner == Qt::BottomLeftCorner)
            place.moveBottom(area.bottom());
        const auto hides = [&](Index node) { return node != kNone && place.intersects(boxOf(node)); };
        const bool stays = !m_ways->isHidden() && corner == m_waysCorner;
        const size_t hidden = stays ? 0 : 1 + std::ranges::count_if(scene.order, hides);
        places.emplace(std::tuple(hides(selected), !m_ways->underMouse() && hides(currentNode()), hidden),
                       place);
    }
    const QRect best = places.begin()->second;
    m_waysCorner = best.left() > area.left() ? Qt::TopRightCorner
                   : best.top() > area.top() ? Qt::BottomLeftCorner
                                             : Qt::TopLeftCorner;
    m_ways->setGeometry(best);
}

void GraphView::showPointer() {
    const History& history = *m_model.history();
    const Index state = stateOf(history, m_model.cursorTop());
    const Index node = currentNode();
    const bool isOutside = node == kNone && arranger().subject().focus;
    const bool isAway = node != kNone && (!seenAtRest().intersects(arranger().target().nodes[node].box) ||
                                          (arranger().scene().nodes[node].isHidden() && !followsCurrent()));
    // While a name is typed, the bar needs its room for the count of matches.
    const bool shown = state != kNone && (isOutside || isAway) && m_find->text().isEmpty();
    if (shown)
        m_pointer->setText(tr("Current: %1").arg(menuText(history.state(state).shortName, kLongestName)));
    m_pointer->setVisible(shown);
}

void GraphView::startFinding() {
    m_find->setFocus();
    m_find->selectAll();
}

} // namespace inspector
