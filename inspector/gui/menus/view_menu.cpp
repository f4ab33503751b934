#include "gui/menus/view_menu.h"

#include "gui/panel_area.h"
#include "gui/panels/breakpoints_panel.h"
#include "gui/panels/details/details_view.h"
#include "gui/panels/findings_panel.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/widgets/look.h"
#include "gui/widgets/panel_dock.h"

#include <QActionGroup>
#include <QApplication>

namespace inspector {

ViewMenu::ViewMenu(QWidget* window, Workspace& workspace, ViewModel& model, PanelArea& panels)
    : WindowMenu("&View", window, workspace, model), m_panels(panels) {
    addGraph();
    addSeparator();
    addPanels();
    addSeparator();
    addThemes();
    connect(&workspace, &Workspace::currentChanged, this, &ViewMenu::enableListedActions);
    enableListedActions();
}

void ViewMenu::addThemes() {
    auto* group = new QActionGroup(this);
    for (const bool dark : {true, false}) {
        QAction* action = addCommand(
            this, dark ? "darkTheme" : "lightTheme", dark ? "Dar&k theme" : "&Light theme", {}, [this, dark] {
                m_workspace.settings().setValue(setting::kTheme, dark ? "dark" : "light");
                applyChosenTheme(m_workspace, m_model);
            });
        makeCheckable(action, m_model.theme().isDark == dark);
        group->addAction(action);
    }
}

void ViewMenu::addPanels() {
    const auto addToggle = [this](QMenu* menu, const QString& name, const QString& text,
                                  const QKeySequence& key, const QList<QWidget*>& panels) {
        const auto anyShown = [this, panels] {
            return std::ranges::any_of(panels,
                                       [this](const QWidget* panel) { return m_panels.isShown(panel); });
        };
        QAction* action = addCommand(menu, name, text, key.isEmpty() ? QList<QKeySequence>() : QList{key},
                                     [this, panels, anyShown] {
                                         const bool shown = !anyShown();
                                         for (const QWidget* panel : panels)
                                             m_panels.setShown(panel, shown);
                                     });
        makeCheckable(action, anyShown());
        connect(&m_panels, &PanelArea::rearranged, action,
                [action, anyShown] { action->setChecked(anyShown()); });
        m_needSession << action;
    };
    addToggle(this, "showLeft", "&Stack and breakpoints", Qt::CTRL | Qt::Key_1,
              {m_panels.stack, m_panels.breakpoints});
    addToggle(this, "showRight", "&Details and findings", Qt::CTRL | Qt::Key_2,
              {m_panels.details, m_panels.findings});
    QMenu* each = addMenu("P&anels");
    for (const auto& [dock, place, key] : m_panels.entries())
        addToggle(each, "show" + dock->windowTitle(), dock->windowTitle(), key, {dock->panel()});
    m_needSession << addCommand(this, "resetArrangement", "R&eset layout", {},
                                [this] { m_panels.resetArrangement(); });
}

void ViewMenu::addGraph() {
    GraphView* const graph = m_panels.graph;
    TimelineView* const timeline = m_panels.timeline;
    // Zooming goes to the timeline while that has the keyboard.
    const auto zoom = [graph, timeline](void (GraphView::*ofGraph)(), void (TimelineView::*ofTimeline)()) {
        return [=] {
            if (timeline->isAncestorOf(QApplication::focusWidget()))
                (timeline->*ofTimeline)();
            else
                (graph->*ofGraph)();
        };
    };
    m_needSession << addCommand(this, "find", "&Find state", {QKeySequence::Find},
                                [graph] { graph->startFinding(); });
    m_needSession << addCommand(this, "filter", "Filter tra&nsitions", {Qt::CTRL | Qt::SHIFT | Qt::Key_F},
                                [this] {
                                    m_panels.activate(m_panels.transitions);
                                    m_panels.transitions->startFiltering();
                                });
    m_needSession << addCommand(this, "zoomIn", "Zoom &in",
                                {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal},
                                zoom(&GraphView::zoomIn, &TimelineView::zoomIn));
    m_needSession << addCommand(this, "zoomOut", "Zoom &out", {Qt::CTRL | Qt::Key_Minus},
                                zoom(&GraphView::zoomOut, &TimelineView::zoomOut));
    m_needSession << addCommand(this, "fit", "Zoom to fi&t", {Qt::CTRL | Qt::Key_0},
                                zoom(&GraphView::fit, &TimelineView::fit));
    m_needSession << addCommand(this, "switchView", "&Map or full graph", {Qt::CTRL | Qt::Key_M},
                                [graph] { graph->switchView(); });
    QAction* pictures = addCommand(this, "showPictures", "&Pictures of the states", {Qt::CTRL | Qt::Key_P},
                                   [graph] { graph->setShowsPictures(!graph->showsPictures()); });
    makeCheckable(pictures, graph->showsPictures());
    connect(graph, &GraphView::showsPicturesChanged, pictures, &QAction::setChecked);
    m_needSession << pictures << addMenu(graph->optionsMenu());
}

void applyChosenTheme(Workspace& workspace, ViewModel& model) {
    const bool light = workspace.settings().value(setting::kTheme).toString() == "light";
    const Theme& theme = light ? Theme::light() : Theme::dark();
    applyTheme(theme);
    model.setTheme(theme);
}

} // namespace inspector
