// The graph panel's commands, their keys, and its menus.
#include "export/export.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/graph/ways_list.h"
#include "gui/widgets/controls.h"

#include <QActionGroup>
#include <QMenu>

namespace inspector {

template <class Value, class Given>
void GraphView::choose(Value GraphChoices::*choice, Given value) {
    GraphChoices choices = arranger().contents().choicesOf(m_model.machineName());
    choices.*choice = value;
    arranger().setChoices(choices);
    enableCommands();
}

/// The key works while the diagram has the focus, so it is only told in the text.
QAction* GraphView::addOption(const char* name, const QString& text, const QKeySequence& key,
                              const std::function<void()>& run) {
    const QString told = key.isEmpty() ? text : text + '\t' + key.toString(QKeySequence::NativeText);
    QAction* action = addCommand(m_options, name, told, {}, run);
    if (!key.isEmpty())
        bindKey(this, key, [action] { action->trigger(); });
    return action;
}

void GraphView::addChoices() {
    m_actions.map = addOption("graphMap", tr("&Map"), Qt::Key_M, [this] { switchView(); });
    m_actions.leftToRight = addOption("graphLeftToRight", tr("&Left to right"), Qt::Key_L, [this] {
        // The other direction is wanted of this view, even if it is then too small to read.
        choose(&GraphChoices::leftToRight, !arranger().subject().leftToRight);
        choose(&GraphChoices::view, arranger().subject().view);
    });
    m_actions.pictures = addOption("graphPictures", tr("&Pictures of the states"), {},
                                   [this] { setShowsPictures(!showsPictures()); });
    m_actions.ways = addOption("graphWays", tr("&Ways in and out of the selected state"), Qt::Key_W, [this] {
        m_showsWays = m_withoutWays || !m_showsWays;
        m_withoutWays.reset();
        enableCommands();
        showWays();
    });
    for (QAction* action : {m_actions.map, m_actions.leftToRight, m_actions.pictures, m_actions.ways})
        makeCheckable(action, false);

    m_options->addSeparator();
    m_actions.labels = new QActionGroup(this);
    const auto addLabels = [this](const char* name, const QString& text, EdgeLabels labels) {
        QAction* action =
            addOption(name, text, {}, [this, labels] { choose(&GraphChoices::labels, labels); });
        makeCheckable(action, false);
        m_actions.labels->addAction(action);
    };
    // In the order of EdgeLabels.
    addLabels("graphTriggers", tr("T&riggers on arrows"), EdgeLabels::Trigger);
    addLabels("graphKinds", tr("&Kinds on arrows"), EdgeLabels::Kind);
    addLabels("graphNoLabels", tr("N&othing on arrows"), EdgeLabels::None);
}

void GraphView::addCommands() {
    m_options->addSeparator();
    addOption("graphCurrent", tr("Go to the &current state"), Qt::Key_C, [this] { showCurrent(); });
    m_actions.focus =
        addOption("graphFocus", tr("Focus on the &neighbourhood"), Qt::Key_N, [this] { toggleFocus(); });
    makeCheckable(m_actions.focus, false);
    m_actions.home =
        addOption("graphHome", tr("Go to the o&uter machine"), Qt::Key_Backspace, [this] { goHome(); });
    addOption("graphAll", tr("Unfold and show &all"), Qt::Key_A, [this] { showAll(); });
    addOption("tidy", tr("&Tidy"), {}, [this] { tidy(); });
    QAction* undo = addCommand(m_options, "undoTidy", tr("Undo tid&y"), {QKeySequence::Undo},
                               [this] { arranger().undoTidy(); });
    const auto enableUndo = [this, undo] { undo->setEnabled(arranger().canUndoTidy()); };
    connect(&arranger(), &GraphArranger::memoryChanged, undo, enableUndo);
    connect(&arranger(), &GraphArranger::moveStarted, undo, enableUndo);
    undo->setEnabled(false);
}

void GraphView::enableCommands() {
    const Subject& subject = arranger().subject();
    const GraphChoices choices = arranger().contents().choicesOf(subject.machine);
    m_actions.map->setChecked(subject.view == DiagramView::Map);
    m_actions.map->setEnabled(subject.shape != Shape::Set && !arranger().graph().nodes.empty());
    const Scene::Form form = arranger().scene().form;
    m_actions.leftToRight->setChecked(form == Scene::Form::Map || subject.leftToRight);
    m_actions.leftToRight->setEnabled(form == Scene::Form::Graph || form == Scene::Form::Nested);
    m_actions.labels->actions()[static_cast<int>(choices.labels)]->setChecked(true);
    m_actions.labels->setEnabled(subject.shape != Shape::Set);
    m_actions.pictures->setChecked(showsPictures());
    m_actions.ways->setChecked(m_showsWays && !m_withoutWays);
    m_actions.focus->setChecked(subject.focus.has_value());
    m_actions.focus->setEnabled(subject.shape != Shape::Set);
    m_actions.home->setEnabled(arranger().graph().homeMachine.has_value());
}

void GraphView::switchView() {
    if (!m_actions.map->isEnabled())
        return;
    choose(&GraphChoices::view,
           arranger().subject().view == DiagramView::Map ? DiagramView::Graph : DiagramView::Map);
}

void GraphView::setShowsPictures(bool shown) {
    if (shown == showsPictures())
        return;
    arranger().setShowsPictures(shown);
    enableCommands();
    showBar();
    emit showsPicturesChanged(shown);
}

void GraphView::tidy() {
    fit();
    arranger().tidy();
}

void GraphView::focusOn(const std::string& state) {
    m_model.selectState(state);
    arranger().setFocus(GraphFocus{state});
    m_withoutWays = state;
    showWays();
}

/// On the selected state, else the current one. A focus that is there already ends.
void GraphView::toggleFocus() {
    std::optional<std::string> state = m_model.selectedState();
    const std::optional<GraphFocus>& focus = arranger().contents().focus;
    if (!state && !focus && currentNode() != kNone)
        state = arranger().scene().nodes[currentNode()].name;
    if (state && (!focus || focus->state != *state))
        focusOn(*state);
    else
        arranger().setFocus({});
    enableCommands();
}

void GraphView::widenFocus(int steps) {
    if (const std::optional<GraphFocus>& focus = arranger().contents().focus)
        arranger().setFocus(GraphFocus{focus->state, std::max(focus->radius + steps, 1)});
}

void GraphView::goHome() {
    const std::optional<std::string> machine = m_model.graph().homeMachine;
    if (!machine)
        return;
    const Index instance = m_model.instance();
    const Index parent = instance == kNone ? kNone : m_model.history()->instance(instance).parent;
    if (parent != kNone && m_model.history()->machineOfInstance(parent).name == *machine)
        m_model.selectInstance(parent);
    else
        m_model.selectMachine(*machine);
}

void GraphView::addStateCommands(QMenu* menu, const std::string& state) {
    const Index node = m_model.graph().findNode(state);
    if (node == kNone || m_model.graph().shape == Shape::Set)
        return;
    const QString name = menuText(m_model.graph().nodes[node].shortName, 32);
    addCommand(menu, "focusOnState", tr("Focus on the &neighbourhood of %1").arg(name), {},
               [this, state] { focusOn(state); });
    const Scene& scene = arranger().scene();
    const Index drawn = scene.findState(state);
    if (drawn != kNone && scene.nodes[drawn].descendants > 0 && !scene.nodes[drawn].isHidden())
        addCommand(menu, "foldState",
                   (scene.nodes[drawn].folded ? tr("Un&fold %1") : tr("&Fold %1")).arg(name), {},
                   [this, state] { toggleFold(state); });
    for (const Graph& inner : arranger().options().inner) {
        if (inner.homeState == state)
            addShowing(menu, inner.machine);
    }
}

void GraphView::addShowing(QMenu* menu, const std::string& machine) {
    addCommand(menu, "showInnerMachine", tr("Show the machine %1").arg(menuText(machine, 32)), {},
               [this, machine] { m_model.selectMachine(machine); });
}

void GraphView::openMenu(const std::optional<std::string>& inner, const QPoint& globalPosition) {
    QMenu* menu = inner ? newPopup(this) : m_options;
    if (inner)
        addShowing(menu, *inner);
    menu->popup(globalPosition);
}

void GraphView::describeTo(ExportOptions& options) const {
    const SceneOptions& shown = arranger().options();
    options.view = shown.view;
    options.labels = shown.labels;
    options.leftToRight = shown.leftToRight;
    options.pictures = showsPictures();
    options.placed[m_model.machineName()] = placedPositions();
    if (const std::optional<GraphFocus>& focus = arranger().subject().focus) {
        options.filter.around = focus->state;
        options.filter.radius = focus->radius;
    }
}

} // namespace inspector
