#include "gui/panel_area.h"

#include "debugger/symbolizer.h"
#include "gui/panels/breakpoints_panel.h"
#include "gui/panels/details/details_view.h"
#include "gui/panels/findings_panel.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/machines_panel.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>

namespace inspector {
namespace {

using Part = PanelArea::Part;

constexpr std::pair<Part, const char*> kPartNames[] = {
    {Part::Stack, "stack"},           {Part::Details, "details"},         {Part::Timeline, "timeline"},
    {Part::Statistics, "statistics"}, {Part::Transitions, "transitions"},
};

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

QSplitter* newSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts, int stretching) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts)
        splitter->addWidget(part);
    splitter->setStretchFactor(stretching, 1);
    return splitter;
}

} // namespace

PanelArea::PanelArea(QWidget* window, Workspace& workspace, ViewModel& model)
    : QWidget(window), stack(new StackView(model)), breakpoints(new BreakpointsPanel(workspace)),
      graph(new GraphView(model)), details(new DetailsView(model)),
      findings(new FindingsPanel(workspace, model)), timeline(new TimelineView(model)),
      transitions(new TransitionList(model)), statistics(new StatisticsView(model)), m_workspace(workspace),
      m_tables(new QStackedWidget) {
    m_tables->addWidget(transitions);
    m_tables->addWidget(statistics);
    m_columns = newSplitter(
        Qt::Horizontal,
        {newColumn({stack, new MachinesPanel(model), breakpoints}), graph, newColumn({details, findings})},
        1);
    m_columns->setObjectName("columns");
    m_rows = newSplitter(Qt::Vertical, {m_columns, timeline, m_tables}, 0);
    QVBoxLayout* layout = newTightColumn(this);
    layout->addWidget(m_rows);
    restoreArrangement();
    for (QSplitter* splitter : {m_columns, m_rows})
        connect(splitter, &QSplitter::splitterMoved, this, &PanelArea::saveArrangement);

    auto* symbolizer = new Symbolizer(this);
    connect(details, &DetailsView::callStackRequested, this,
            [this, symbolizer, &model](const std::vector<CallFrame>& calls) {
                symbolizer->resolve(calls, model.history()->game, details,
                                    [this](const CallStack& found) { details->showCallStack(found); });
            });

    graph->setShowsPictures(workspace.settings().value(setting::kPictures).toBool());
    connect(graph, &GraphView::showsPicturesChanged, this,
            [this](bool shown) { m_workspace.settings().setValue(setting::kPictures, shown); });
    connect(graph, &GraphView::memoryChanged, this, [this] {
        // Not while the view is between one game and the next.
        if (m_workspace.current() && &m_workspace.current()->profile() == m_profile)
            m_profile->setGraph(graph->memory());
    });
    connect(&workspace, &Workspace::statusChanged, this, &PanelArea::followProfile);
    followProfile();
}

QWidget* PanelArea::holderOf(Part part) const {
    switch (part) {
    case Part::Stack:
        return stack->parentWidget();
    case Part::Details:
        return details->parentWidget();
    case Part::Timeline:
        return timeline;
    default:
        return m_tables;
    }
}

bool PanelArea::isShown(Part part) const {
    const QWidget* holder = holderOf(part);
    if (!holder->isVisibleTo(this))
        return false;
    return holder != m_tables || (m_tables->currentWidget() == statistics) == (part == Part::Statistics);
}

void PanelArea::setShown(Part part, bool shown) {
    if (shown == isShown(part))
        return;
    if (holderOf(part) == m_tables && shown)
        m_tables->setCurrentIndex(part == Part::Statistics ? 1 : 0);
    holderOf(part)->setVisible(shown);
    for (const auto& [each, name] : kPartNames)
        m_workspace.settings().setValue(keyOf(name), isShown(each));
    emit rearranged();
}

void PanelArea::resetArrangement() {
    for (const char* name : {"columns", "rows"})
        m_workspace.settings().remove(keyOf(name));
    for (const auto& [part, name] : kPartNames)
        m_workspace.settings().remove(keyOf(name));
    restoreArrangement();
    emit rearranged();
}

void PanelArea::restoreArrangement() {
    const Settings& settings = m_workspace.settings();
    // The usual sizes are shares of the window, within what the panels' text needs.
    const QSize room = window()->size();
    const int line = fontMetrics().height();
    const int side = std::clamp(room.width() * 22 / 100, 18 * line, 26 * line);
    const int strip = std::clamp((room.height() - 400) * 31 / 100, 6 * line, 14 * line);
    const auto restore = [&](QSplitter* splitter, const char* name, const QList<int>& sizes) {
        splitter->setSizes(sizes);
        splitter->restoreState(settings.value(keyOf(name)).toByteArray());
    };
    const auto wanted = [&](const char* name, bool usually) {
        return settings.value(keyOf(name), usually).toBool();
    };
    holderOf(Part::Stack)->setVisible(wanted("stack", true));
    holderOf(Part::Details)->setVisible(wanted("details", true));
    timeline->setVisible(wanted("timeline", true));
    m_tables->setCurrentIndex(wanted("statistics", false) ? 1 : 0);
    m_tables->setVisible(wanted("transitions", true) || wanted("statistics", false));
    restore(m_columns, "columns", {side, std::max(width() - 2 * side - 2, 20 * line), side});
    restore(m_rows, "rows", {std::max(height() - 2 * strip - line - 2, 20 * line), strip, strip + line});
}

void PanelArea::saveArrangement() {
    m_workspace.settings().setValue(keyOf("columns"), m_columns->saveState());
    m_workspace.settings().setValue(keyOf("rows"), m_rows->saveState());
}

void PanelArea::followProfile() {
    GameProfile* const profile = m_workspace.current() ? &m_workspace.current()->profile() : nullptr;
    if (profile == m_profile)
        return;
    m_profile = profile;
    graph->setMemory(profile ? profile->remembered().graph : QByteArray());
}

} // namespace inspector
