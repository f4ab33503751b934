#include "gui/menus/debug_menu.h"

#include "debugger/conditions.h"
#include "gui/menus/note_commands.h"
#include "gui/panel_area.h"
#include "gui/panels/breakpoints_panel.h"
#include "gui/panels/findings_panel.h"
#include "history/evidence.h"
#include "words/labels.h"

#include <QActionGroup>
#include <QDialog>
#include <QFormLayout>
#include <QSpinBox>

#include <cmath>

namespace inspector {

DebugMenu::DebugMenu(QWidget* window, Workspace& workspace, ViewModel& model, PanelArea& panels)
    : WindowMenu("&Debug", window, workspace, model), m_panels(panels) {
    addRunControl();
    addSeparator();
    addTimeTravel();
    addSeparator();
    notes = new NoteCommands(this, window, workspace, model);
    addSeparator();
    addBreakpoints();
    addSeparator();
    addEvidence();

    connect(&workspace, &Workspace::statusChanged, this, &DebugMenu::enableActions);
    for (const auto signal : {&ViewModel::cursorMoved, &ViewModel::machineChanged,
                              &ViewModel::selectionChanged, &ViewModel::findingsChanged})
        connect(&model, signal, this, &DebugMenu::enableActions);
    connect(&model, &ViewModel::followingChanged, this, &DebugMenu::enableActions);
    enableActions();
}

void DebugMenu::addRunControl() {
    resume =
        addCommand(this, "continue", "&Continue", {Qt::Key_F5}, [this] { m_workspace.current()->resume(); });
    pause = addCommand(this, "pause", "&Pause", {Qt::Key_F6, Qt::Key_Pause},
                       [this] { m_workspace.current()->pause(); });
    step = addCommand(this, "step", "&Step frame", {Qt::Key_F10}, [this] { m_workspace.current()->step(1); });
    m_needLive << addCommand(this, "stepFrames", "Step several &frames…", {Qt::CTRL | Qt::Key_F10},
                             [this] { askForFrames(); });
    next = addCommand(this, "next", "&Next transition", {Qt::Key_F11},
                      [this] { m_workspace.current()->runToTransition({}); });
    next->setToolTip("Run to the next transition of any machine (F11), or of the one shown (Shift+F11)");
    m_needLive << addCommand(this, "nextOfMachine", "Next transition of this &machine",
                             {Qt::SHIFT | Qt::Key_F11},
                             [this] { m_workspace.current()->runToTransition(m_model.machineName()); });
    m_needLive << step << next;
}

void DebugMenu::addTimeTravel() {
    m_back = addCommand(this, "back", "Go &back in history", {Qt::ALT | Qt::Key_Left},
                        [this] { m_model.stepBack(); });
    m_forward = addCommand(this, "forward", "Go f&orward in history", {Qt::ALT | Qt::Key_Right},
                           [this] { m_model.stepForward(); });
    m_needSession << addCommand(this, "first", "Go to the f&irst transition", {Qt::ALT | Qt::Key_Home},
                                [this] { m_model.goToFirst(); });
    backToLive = addCommand(this, "backToLive", "Back to &live", {Qt::ALT | Qt::Key_End},
                            [this] { m_model.followNewest(); });
    const auto goToFinding = [this](int direction) {
        m_panels.setShown(m_panels.findings, true);
        m_panels.findings->goToNeighbour(direction);
    };
    m_needFindings << addCommand(this, "nextFinding", "Ne&xt finding", {Qt::Key_F8},
                                 [goToFinding] { goToFinding(1); });
    m_needFindings << addCommand(this, "previousFinding", "Pre&vious finding", {Qt::SHIFT | Qt::Key_F8},
                                 [goToFinding] { goToFinding(-1); });
}

void DebugMenu::addBreakpoints() {
    m_toggle =
        addCommand(this, "toggleBreakpoint", "&Toggle breakpoint on the selection", {Qt::Key_F9}, [this] {
            if (const std::optional<Breakpoint> breakpoint = breakpointOfSelection())
                toggle(*breakpoint);
        });
    m_needSession << addCommand(this, "newBreakpoint", "Ne&w breakpoint", {Qt::CTRL | Qt::Key_B}, [this] {
        m_panels.activate(m_panels.breakpoints);
        m_panels.breakpoints->startTyping();
    });
    m_needSession << addCommand(this, "removeBreakpoints", "&Remove all breakpoints",
                                {Qt::CTRL | Qt::SHIFT | Qt::Key_F9},
                                [this] { m_workspace.current()->profile().breakpoints().clear(); });

    pauseOnFindings = addMenu("Pause on findin&gs");
    auto* group = new QActionGroup(this);
    const auto addLevel = [&](const char* name, const char* text, Severity severity) {
        QAction* action = addCommand(pauseOnFindings, name, text, {},
                                     [this, severity] { m_workspace.setPauseOn(severity); });
        makeCheckable(action, m_workspace.pauseOn() == severity);
        group->addAction(action);
    };
    addLevel("pauseOnNothing", "&Never pause", Severity::Off);
    addLevel("pauseOnErrors", "Pause on &errors", Severity::Error);
    addLevel("pauseOnAll", "Pause on &all", Severity::Warning);
}

void DebugMenu::addEvidence() {
    const auto capture = [this] {
        m_workspace.current()->profile().setCapture(m_callStacks->isChecked(), m_phaseTimes->isChecked());
    };
    m_callStacks = addCommand(this, "callStacks", "Capture call stac&ks", {}, capture);
    m_phaseTimes = addCommand(this, "phaseTimes", "Measure time per state and p&hase", {}, capture);
    for (QAction* action : {m_callStacks, m_phaseTimes}) {
        action->setCheckable(true);
        m_needSession << action;
    }
}

void DebugMenu::addBreaking(QMenu* menu, const std::string& state) {
    const History& history = *m_model.history();
    const QString name = stateEntryText(state);
    const Breakpoint entering = breakOnState(machineForBreakpoint(), format::Test::Enter, state, history);
    addToggle(menu, "breakOnEnter", "Break on &entering " + name, entering);
    addToggle(menu, "breakOnLeave", "Break on &leaving " + name,
              breakOnState(machineForBreakpoint(), format::Test::Leave, state, history));
    if (m_model.instance() != kNone && history.machine(m_model.machine()).instancesOpened > 1) {
        addToggle(menu, "breakOnEnterOfInstance",
                  "Break &when " + menuText(instanceName(history, m_model.instance()), 32) + " enters " +
                      name,
                  forInstance(entering, history, m_model.instance()));
    }
}

void DebugMenu::addBreaking(QMenu* menu, const NamedEdge& edge) {
    const auto add = [&](const char* key, const std::optional<std::string>& from,
                         const std::optional<std::string>& to) {
        addToggle(
            menu, key, "Break on " + stateEntryText(stateText(from)) + " → " + stateEntryText(stateText(to)),
            breakOnEdge(machineForBreakpoint(), from.value_or(""), to.value_or(""), *m_model.history()));
    };
    add("breakOnEdge", edge.from, edge.to);
    // A push and its pop are drawn as one edge.
    if (edge.kind == TransitionKind::Push || edge.kind == TransitionKind::Pop)
        add("breakOnWayBack", edge.to, edge.from);
}

void DebugMenu::addBreakingFor(QMenu* menu, Index instance) {
    const History& history = *m_model.history();
    const QString name = menuText(instanceName(history, instance), 32);
    addToggle(menu, "breakOnInstance", "Break on each &transition of " + name,
              forInstance({.machine = machineForBreakpoint()}, history, instance));
    const auto add = [&](const char* key, const QString& verb, format::Test test, Index state) {
        if (state == kNone)
            return;
        const Breakpoint onState =
            breakOnState(machineForBreakpoint(), test, history.state(state).name, history);
        addToggle(menu, key, "Break when " + name + verb + menuText(history.state(state).shortName, 32),
                  forInstance(onState, history, instance));
    };
    const Index current = stateOf(history, topAt(history, instance, m_model.cursor()));
    const std::optional<std::string>& selected = m_model.selectedState();
    add("breakOnInstanceEnter", " &enters ", format::Test::Enter,
        selected ? findState(history, m_model.machine(), *selected) : current);
    add("breakOnInstanceLeave", " &leaves ", format::Test::Leave, current);
}

void DebugMenu::addBreakingOnDetail(QMenu* menu, Index visit) {
    const History& history = *m_model.history();
    const std::string_view detail =
        visit == kNone ? std::string_view() : detailAt(history, visit, m_model.cursor());
    if (detail.empty())
        return;
    const QString name = menuText(withDetail(history.stateOfVisit(visit).shortName, detail), 56);
    const auto add = [&](const char* key, const char* text, format::Test test) {
        Breakpoint breakpoint = breakOnDetail(history, visit, test);
        if (detail != detailOf(history, visit))
            breakpoint.clauses.front().detail = {std::string(detail), true};
        addToggle(menu, key, text + name, breakpoint);
    };
    add("breakOnEnterDetail", "Break on entering ", format::Test::Enter);
    add("breakOnLeaveDetail", "Break on leaving ", format::Test::Leave);
}

void DebugMenu::addBreakingOnValue(QMenu* menu, Index instance, Index series, Index sample) {
    const History& history = *m_model.history();
    const WatchSeries& watch = history.instance(instance).watches[series];
    const QString lead = "Break when " + menuText(watch.name, 32);
    const Breakpoint changes = breakOnValue(history, instance, watch);
    addToggle(menu, "breakOnValueChange", lead + " &changes", changes);
    if (history.machineOfInstance(instance).instancesOpened > 1) {
        addToggle(menu, "breakOnValueOfInstance",
                  lead + " changes &in " + menuText(instanceName(history, instance), 32),
                  forInstance(changes, history, instance));
    }
    const Breakpoint compared = breakOnValue(history, instance, watch, sample);
    const auto add = [&](const char* key, const char* sign, format::Comparison comparison) {
        Breakpoint breakpoint = compared;
        breakpoint.values.front().comparison = comparison;
        addToggle(menu, key, lead + sign + menuText(watch.samples[sample].value, 32), breakpoint);
    };
    if (sample != kNone)
        add("breakOnValueEqual", " = ", format::Comparison::Equal);
    if (const std::optional<double> number = sample == kNone ? std::nullopt : watch.samples[sample].number;
        number && std::isfinite(*number)) {
        add("breakOnValueLess", " < ", format::Comparison::Less);
        add("breakOnValueGreater", " > ", format::Comparison::Greater);
    }
    addCommand(menu, "breakOnValueTyped", "&Another condition…", {}, [this, text = textOf(compared)] {
        m_panels.activate(m_panels.breakpoints);
        m_panels.breakpoints->startTyping(QString::fromStdString(text));
    });
}

void DebugMenu::addToggle(QMenu* menu, const char* name, const QString& text, const Breakpoint& breakpoint) {
    const Session* session = m_workspace.current();
    const ListedBreakpoint* listed = session ? session->profile().breakpoints().find(breakpoint) : nullptr;
    QAction* action = addCommand(menu, name, text, {}, [this, breakpoint] { toggle(breakpoint); });
    makeCheckable(action, listed && listed->enabled);
}

void DebugMenu::askForFrames() {
    auto* dialog = new QDialog(m_window);
    dialog->setObjectName("stepDialog");
    auto* frames = new QSpinBox;
    frames->setObjectName("frames");
    frames->setRange(1, 100'000'000);
    frames->setValue(m_workspace.settings().value(setting::kStepFrames, 10).toInt());
    makeForm(dialog, "Step several frames", "Step", [this, frames] {
        frames->interpretText();
        m_workspace.settings().setValue(setting::kStepFrames, frames->value());
        if (Session* session = m_workspace.current(); session && session->isLive())
            session->step(frames->value());
        return QString();
    })->addRow("&Frames", frames);
    dialog->setMinimumWidth(dialog->minimumWidth() / 2);
    frames->setFocus();
    frames->selectAll();
    openDialog(dialog);
}

std::string DebugMenu::machineForBreakpoint() const {
    return m_model.history()->machines().size() > 1 ? m_model.machineName() : std::string();
}

std::optional<Breakpoint> DebugMenu::breakpointOfSelection() const {
    const History& history = *m_model.history();
    if (const std::optional<std::string>& state = m_model.selectedState())
        return breakOnState(machineForBreakpoint(), format::Test::Enter, *state, history);
    if (const std::optional<NamedEdge>& edge = m_model.selectedEdge())
        return breakOnEdge(machineForBreakpoint(), edge->from.value_or(""), edge->to.value_or(""), history);
    return std::nullopt;
}

void DebugMenu::toggle(const Breakpoint& breakpoint) {
    const Session* session = m_workspace.current();
    if (!session)
        return;
    const ListedBreakpoint* listed = session->profile().breakpoints().find(breakpoint);
    if (listed && listed->enabled)
        session->profile().breakpoints().remove(listed->number);
    else
        session->profile().breakpoints().enable(breakpoint);
}

void DebugMenu::enableActions() {
    const Session* session = m_workspace.current();
    const bool live = session && session->isLive();
    const bool stopped = live && session->isStopped();
    enableListedActions();
    for (QAction* action : m_needFindings)
        action->setEnabled(!m_model.findings().empty());
    resume->setEnabled(stopped);
    pause->setEnabled(live && !stopped);
    m_back->setEnabled(m_model.canStepBack());
    m_forward->setEnabled(m_model.canStepForward());
    backToLive->setEnabled(!m_model.isFollowing());
    backToLive->setText(session && !session->source().isOver() ? "Back to &live" : "Go to the &end");
    m_toggle->setEnabled(m_model.selectedState() || m_model.selectedEdge());
    m_callStacks->setChecked(session && session->profile().remembered().callStacks);
    m_phaseTimes->setChecked(session && session->profile().remembered().phaseTimes);
}

} // namespace inspector
