#include "gui/panel_area.h"

#include "debugger/symbolizer.h"
#include "gui/panels/breakpoints_panel.h"
#include "gui/panels/details/details_panel.h"
#include "gui/panels/details/details_view.h"
#include "gui/panels/details/value_view.h"
#include "gui/panels/findings_panel.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/instances/instance_view.h"
#include "gui/panels/machines_panel.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/panel_dock.h"

#include <QBoxLayout>
#include <QDataStream>
#include <QHideEvent>

#include <algorithm>

namespace inspector {
namespace {

constexpr int kSaveDelayMs = 500;

QString keyOf(const char* name) {
    return QString(setting::kArrangement) + name;
}

/// The first panel takes the room that the others leave.
QWidget* newColumn(std::initializer_list<QWidget*> panels) {
    auto* column = new QWidget;
    QVBoxLayout* layout = newTightColumn(column);
    for (QWidget* panel : panels)
        layout->addWidget(panel, layout->count() == 0 ? 1 : 0);
    return column;
}

/// The sizes in what QSplitter::saveState() returned.
QList<int> splitterSizes(const QByteArray& state) {
    QDataStream stream(state);
    qint32 marker = 0;
    qint32 version = 0;
    qint32 count = 0;
    QList<int> sizes(3);
    stream >> marker >> version >> count >> sizes[0] >> sizes[1] >> sizes[2];
    return stream.status() == QDataStream::Ok && count == sizes.size() ? sizes : QList<int>();
}

} // namespace

struct PanelArea::Sizes {
    int left;
    int right;
    int timeline;
    int tables;
};

PanelArea::PanelArea(QWidget* window, Workspace& workspace, ViewModel& model)
    : QMainWindow(window), stack(new StackView(model)), breakpoints(new BreakpointsPanel(workspace)),
      graph(new GraphView(model)), details(new DetailsView(model)), value(new ValueView(model)),
      findings(new FindingsPanel(workspace, model)), timeline(new TimelineView(model)),
      transitions(new TransitionList(model)), statistics(new StatisticsView(model)),
      instances(new InstanceView(model)), m_workspace(workspace),
      m_saveSoon(throttled(this, kSaveDelayMs, [this] { saveArrangement(); })) {
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setContextMenuPolicy(Qt::NoContextMenu);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);

    add(newColumn({stack, new MachinesPanel(model)}), "stack", "Stack", Place::Left);
    add(breakpoints, "breakpoints", "Breakpoints", Place::Left);
    setCentralWidget(graph);
    add(new DetailsPanel(details, value), "details", "Details", Place::Right);
    add(findings, "findings", "Findings", Place::Right);
    add(timeline, "timeline", "Timeline", Place::Below, Qt::CTRL | Qt::Key_3);
    add(transitions, "transitions", "Transitions", Place::Tables, Qt::CTRL | Qt::Key_4);
    add(statistics, "statistics", "Statistics", Place::Tables, Qt::CTRL | Qt::Key_5);
    add(instances, "instances", "Instances", Place::Tables, Qt::CTRL | Qt::Key_6);

    m_lists = {dockOf(breakpoints), dockOf(findings)};
    for (PanelDock* dock : m_lists) {
        dock->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
        connect(dock, &PanelDock::contentChanged, this, &PanelArea::fitLists, Qt::QueuedConnection);
    }
    placeDocks();
    connectPanels(model);
}

PanelArea::~PanelArea() {
    for (const Entry& entry : m_entries)
        entry.dock->disconnect(this);
}

void PanelArea::add(QWidget* panel, const char* name, const char* title, Place place,
                    const QKeySequence& key) {
    auto* dock = new PanelDock(panel, QString(name) + "Dock", title,
                               place == Place::Below || place == Place::Tables, this);
    m_entries.push_back({dock, place, key});
    connect(dock, &PanelDock::changed, this, &PanelArea::rearranged);
    connect(dock, &PanelDock::changed, this, m_saveSoon);
}

void PanelArea::connectPanels(ViewModel& model) {
    connect(stack, &StackView::instanceTableRequested, this, [this] { activate(instances); });
    auto* symbolizer = new Symbolizer(this);
    connect(details, &DetailsView::callStackRequested, this,
            [this, symbolizer, &model](const std::vector<CallFrame>& calls) {
                symbolizer->resolve(calls, model.history()->game, details,
                                    [this](const CallStack& found) { details->showCallStack(found); });
            });
    CallStackCache* const listed = &transitions->callStacks();
    connect(listed, &CallStackCache::requested, this,
            [listed, symbolizer, &model](const std::vector<CallFrame>& calls) {
                symbolizer->resolve(calls, model.history()->game, listed,
                                    [listed](const CallStack& found) { listed->answer(found); });
            });
    for (const auto signal : {&Workspace::historyChanged, &Workspace::statusChanged})
        connect(&m_workspace, signal, this, [this, &model] { showCrash(model); });

    transitions->setListed(m_workspace.settings().value(setting::kListsLog, true).toBool(),
                           m_workspace.settings().value(setting::kListsInput, true).toBool());
    connect(transitions, &TransitionList::listedChanged, this, [this](bool log, bool input) {
        m_workspace.settings().setValue(setting::kListsLog, log);
        m_workspace.settings().setValue(setting::kListsInput, input);
    });

    graph->setShowsPictures(m_workspace.settings().value(setting::kPictures).toBool());
    connect(graph, &GraphView::showsPicturesChanged, this,
            [this](bool shown) { m_workspace.settings().setValue(setting::kPictures, shown); });
    connect(graph, &GraphView::memoryChanged, this, [this] {
        // Not while the view is between one game and the next.
        if (m_workspace.current() && &m_workspace.current()->profile() == m_profile)
            m_profile->setGraph(graph->memory());
    });
    for (const auto signal : {&Workspace::statusChanged, &Workspace::breakpointsChanged})
        connect(&m_workspace, signal, this, &PanelArea::followProfile);
    followProfile();
}

PanelDock* PanelArea::dockOf(const QWidget* panel) const {
    const auto holds = [panel](const Entry& entry) { return entry.dock->isAncestorOf(panel); };
    return std::ranges::find_if(m_entries, holds)->dock;
}

bool PanelArea::isShown(const QWidget* panel) const {
    return dockOf(panel)->isInFront();
}

void PanelArea::setShown(const QWidget* panel, bool shown) {
    PanelDock* dock = dockOf(panel);
    dock->setVisible(shown);
    if (shown) {
        // Its tab must be there before it can be brought to the front.
        layout()->activate();
        dock->raise();
    }
}

void PanelArea::activate(const QWidget* panel) {
    setShown(panel, true);
    panel->window()->activateWindow();
}

void PanelArea::fitLists() {
    const QStringList sized = m_workspace.settings().value(keyOf("sized")).toStringList();
    for (PanelDock* dock : m_lists) {
        if (!isVisible() || !m_heightsAtPress.empty() || sized.contains(dock->objectName()))
            continue;
        layout()->activate();
        PanelDock* other = neighbourOf(dock);
        if (!other || !tabifiedDockWidgets(dock).isEmpty())
            continue;
        // The neighbour gives what the list takes, or Qt would make the whole column higher.
        const int both = dock->height() + other->height();
        const int wanted = std::min(dock->wantedHeight(), both - other->minimumSizeHint().height());
        // Also if it has that height, since at the first showing it may reach under the next panel.
        if (wanted > 0)
            resizeDocks({dock, other}, {wanted, both - wanted}, Qt::Vertical);
    }
}

PanelDock* PanelArea::neighbourOf(PanelDock* dock) const {
    const auto isDocked = [](const PanelDock* each) { return each->isInFront() && !each->isFloating(); };
    for (const Entry& entry : m_entries) {
        PanelDock* other = entry.dock;
        if (isDocked(dock) && isDocked(other) && std::ranges::count(m_lists, other) == 0 &&
            dockWidgetArea(other) == dockWidgetArea(dock) && other->x() == dock->x() &&
            other->width() == dock->width())
            return other;
    }
    return nullptr;
}

bool PanelArea::event(QEvent* event) {
    const bool handled = QMainWindow::event(event);
    // Qt does not tell when a separator is dragged, but only then does the area take the mouse.
    if (event->type() == QEvent::MouseButtonPress && event->isAccepted()) {
        for (PanelDock* dock : m_lists)
            m_heightsAtPress[dock] = dock->height();
    } else if (event->type() == QEvent::Resize) {
        QMetaObject::invokeMethod(this, &PanelArea::fitLists, Qt::QueuedConnection);
    } else if (event->type() == QEvent::MouseButtonRelease) {
        QStringList sized = m_workspace.settings().value(keyOf("sized")).toStringList();
        for (const auto& [dock, height] : std::exchange(m_heightsAtPress, {})) {
            if (dock->height() != height && !sized.contains(dock->objectName()))
                m_workspace.settings().setValue(keyOf("sized"), sized << dock->objectName());
        }
    }
    return handled;
}

PanelArea::Sizes PanelArea::usualSizes() const {
    // Shares of the room, within what the panels' text needs.
    const int line = fontMetrics().height();
    const int side = std::clamp(width() * 17 / 100, 18 * line, 23 * line);
    const int strip = std::clamp(height() * 15 / 100, 6 * line, 14 * line);
    return {side, side + 2 * line, strip, strip + 3 * line};
}

void PanelArea::placeDocks() {
    PanelDock* firstTable = nullptr;
    for (const auto& [dock, place, key] : m_entries) {
        if (place == Place::Tables && firstTable)
            tabifyDockWidget(firstTable, dock);
        else
            addDockWidget(place == Place::Left    ? Qt::LeftDockWidgetArea
                          : place == Place::Right ? Qt::RightDockWidgetArea
                                                  : Qt::BottomDockWidgetArea,
                          dock, Qt::Vertical);
        if (place == Place::Tables && !firstTable)
            firstTable = dock;
    }
}

void PanelArea::resizeTo(const Sizes& sizes) {
    layout()->activate();
    resizeDocks({dockOf(stack), dockOf(details)}, {sizes.left, sizes.right}, Qt::Horizontal);
    resizeDocks({dockOf(timeline), dockOf(transitions)}, {sizes.timeline, sizes.tables}, Qt::Vertical);
    layout()->activate();
    fitLists();
}

void PanelArea::resetArrangement() {
    m_workspace.settings().remove(keyOf("sized"));
    for (const Entry& entry : m_entries) {
        entry.dock->setFloating(false);
        removeDockWidget(entry.dock);
    }
    placeDocks();
    for (const Entry& entry : m_entries)
        entry.dock->show();
    setShown(transitions, true);
    resizeTo(usualSizes());
}

void PanelArea::restoreArrangement() {
    const QByteArray state = m_workspace.settings().value(keyOf("docks")).toByteArray();
    if (state.isEmpty() || !restoreState(state))
        restoreSplitters();
}

/// Release 0.1.0 had splitters. Where it stored nothing, this gives the usual arrangement.
void PanelArea::restoreSplitters() {
    const auto stored = [this](const char* name, const QVariant& usual = {}) {
        return m_workspace.settings().value(keyOf(name), usual);
    };
    Sizes sizes = usualSizes();
    const auto take = [&](const char* name, int index, int& size) {
        if (const int old = splitterSizes(stored(name).toByteArray()).value(index); old > 0)
            size = old;
    };
    take("columns", 0, sizes.left);
    take("columns", 2, sizes.right);
    take("rows", 1, sizes.timeline);
    take("rows", 2, sizes.tables);
    const bool showsStatistics = stored("statistics", false).toBool();
    setShown(showsStatistics ? static_cast<QWidget*>(statistics) : transitions, true);
    resizeTo(sizes);
    constexpr const char* kKeyOfPlace[] = {"stack", "details", "timeline", "transitions"};
    for (const auto& [dock, place, key] : m_entries) {
        if (!stored(kKeyOfPlace[static_cast<int>(place)], true).toBool() &&
            !(place == Place::Tables && showsStatistics))
            dock->hide();
    }
}

void PanelArea::saveArrangement() {
    if (m_restored && m_putAway.empty())
        m_workspace.settings().setValue(keyOf("docks"), saveState());
}

void PanelArea::showEvent(QShowEvent* event) {
    QMainWindow::showEvent(event);
    if (!std::exchange(m_restored, true))
        restoreArrangement();
    for (PanelDock* dock : std::exchange(m_putAway, {}))
        dock->show();
}

void PanelArea::hideEvent(QHideEvent* event) {
    QMainWindow::hideEvent(event);
    saveArrangement();
    if (event->spontaneous())
        return;
    for (const Entry& entry : m_entries) {
        if (entry.dock->isFloating() && !entry.dock->isHidden())
            m_putAway.emplace_back(entry.dock)->hide();
    }
}

void PanelArea::showCrash(ViewModel& model) {
    Session* session = m_workspace.current();
    if (!session)
        return;
    const HistoryPtr history = session->history();
    const bool crashed =
        history->failure || (history->ending == Ending::Crashed && !session->wasAskedToEnd());
    details->setReportsCrash(history->failure || !session->wasAskedToEnd());
    if (crashed && !std::exchange(session->crashWasShown, true)) {
        model.followNewest();
        setShown(details, true);
    }
}

void PanelArea::followProfile() {
    GameProfile* const profile = m_workspace.current() ? &m_workspace.current()->profile() : nullptr;
    graph->arranger().setPlayed(profile && m_workspace.current()->game());
    graph->setBreakpoints(profile ? profile->breakpoints().all() : std::vector<ListedBreakpoint>());
    if (profile == m_profile)
        return;
    m_profile = profile;
    graph->setMemory(profile ? profile->remembered().graph : QByteArray());
}

} // namespace inspector
