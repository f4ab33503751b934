// Derives what the panels show from the history, the cursor and the selection, and tells what changed.
#include "gui/panels/view_model.h"

#include "analysis/flow/flow.h"
#include "diagram/theme.h"
#include "history/queries.h"

#include <QTimer>

#include <tuple>

namespace inspector {
namespace {

constexpr int kDurationsRefreshMs = 1000;

/// Everything that a steady game leaves alone. Dispatches are sampled all the time, so they do not count.
auto extentOf(const History& history) {
    return std::tuple(history.transitions().size(), history.states().size(), history.machines().size(),
                      history.instances().size(), history.events().size() - history.dispatches().size(),
                      history.notes.size(), history.ending, history.clock);
}

auto shapeOf(const History& history, Index machine) {
    const Machine none;
    const Machine& found = machine == kNone ? none : history.machine(machine);
    return std::tuple(found.transitions, found.states.size(), history.ending, history.gaps().size());
}

/// How many of an instance's transitions have happened by a position.
Index countBefore(const Instance& instance, Index position) {
    return instance.transitions.countWhile([&](Index transition) { return transition < position; });
}

} // namespace

NamedEdge namedEdge(const Graph& graph, const GraphEdge& edge) {
    const auto name = [&](Index node) {
        return node == kNone ? std::nullopt : std::optional(graph.nodes[node].name);
    };
    return {name(edge.from), name(edge.to), edge.kind, edge.forced};
}

std::optional<EdgeKey> keyOf(const History& history, Index machine, const NamedEdge& edge) {
    if (machine == kNone)
        return std::nullopt;
    const Index from = edge.from ? findState(history, machine, *edge.from) : kNone;
    const Index to = edge.to ? findState(history, machine, *edge.to) : kNone;
    if ((edge.from && from == kNone) || (edge.to && to == kNone))
        return std::nullopt;
    return EdgeKey{from, to, edge.kind, edge.forced};
}

struct ViewModel::Private {
    struct ChosenInstance {
        Index instance = kNone;
        /// Chosen only by way of one of its transitions: once closed, it gives way while following.
        bool inPassing = false;
    };
    /// The values that signals are about.
    struct Shown {
        When cursor;
        bool following = true;
        std::string machineName;
        Index machine = kNone;
        Index instance = kNone;
        Index transition = kNone;
        std::optional<std::string> state;
        std::optional<NamedEdge> edge;
    };

    HistoryPtr history = std::make_shared<History>();
    std::vector<HistoryPtr> merged;
    std::shared_ptr<const Flow> flow;
    std::vector<Finding> findings;
    std::vector<MachineComparison> comparison;
    Theme theme = Theme::dark();
    Graph graph;
    std::optional<std::string> chosenMachine;
    std::map<Index, ChosenInstance> chosenInstances;
    Shown shown;
    QTimer durationsTimer;

    void choose(Index instance, bool inPassing) {
        const Index machine = history->instance(instance).machine;
        chosenMachine = history->machine(machine).name;
        ChosenInstance& chosen = chosenInstances[machine];
        if (chosen.instance != instance || !inPassing)
            chosen = {instance, inPassing};
    }
};

/// Remembers what was shown; finish() derives it anew and emits a signal for each difference.
class ViewModel::Change {
public:
    explicit Change(ViewModel& model) : m_model(model), d(*model.d), m_before(d.shown) {}

    bool replaced = false;
    bool graphIsStale = false;
    /// Emitted first.
    std::vector<void (ViewModel::*)()> causes;

    void finish() {
        deriveMachine();
        deriveCursor();
        if (graphIsStale)
            deriveGraph();
        const Private::Shown after = d.shown;
        for (const auto cause : causes)
            (m_model.*cause)();
        if (replaced || after.machineName != m_before.machineName || after.instance != m_before.instance)
            emit m_model.machineChanged();
        if (graphIsStale)
            emit m_model.graphChanged();
        if (after.state != m_before.state || after.edge != m_before.edge)
            emit m_model.selectionChanged();
        if (after.following != m_before.following)
            emit m_model.followingChanged(after.following);
        if (replaced || after.transition != m_before.transition)
            emit m_model.cursorTransitionChanged();
        if (replaced || Moment(after.cursor) != Moment(m_before.cursor) ||
            after.cursor.frame != m_before.cursor.frame)
            emit m_model.cursorMoved();
    }

private:
    void deriveMachine() {
        const std::vector<std::string> names = m_model.machineNames();
        if (d.chosenMachine && std::find(names.begin(), names.end(), *d.chosenMachine) != names.end())
            d.shown.machineName = *d.chosenMachine;
        else if (const Index main = mainMachine(*d.history); main != kNone)
            d.shown.machineName = d.history->machine(main).name;
        else
            d.shown.machineName = names.empty() ? std::string() : names.front();
        d.shown.machine = findMachine(*d.history, d.shown.machineName);
        if (d.shown.following) {
            std::erase_if(d.chosenInstances, [&](const auto& entry) {
                return entry.second.inPassing && !d.history->instance(entry.second.instance).open;
            });
        }
        d.shown.instance = m_model.instanceOf(d.shown.machine);
        if (d.shown.machineName != m_before.machineName) {
            graphIsStale = true;
            d.shown.state.reset();
            d.shown.edge.reset();
        }
    }

    void deriveCursor() {
        if (d.shown.following)
            d.shown.cursor = d.history->now;
        d.shown.transition = kNone;
        if (d.shown.instance == kNone)
            return;
        const Instance& instance = d.history->instance(d.shown.instance);
        if (const Index count = countBefore(instance, d.shown.cursor.position))
            d.shown.transition = instance.transitions[count - 1];
    }

    void deriveGraph() {
        d.durationsTimer.stop();
        for (const MachineComparison& compared : d.comparison) {
            if (compared.graph.machine == d.shown.machineName) {
                d.graph = compared.graph;
                markFindings(d.graph, *d.history, d.findings);
                return;
            }
        }
        const std::vector<HistoryPtr> histories = m_model.histories();
        d.graph = buildGraph(histories, d.shown.machineName);
        if (d.flow)
            applyFlow(d.graph, *d.flow, histories);
        markFindings(d.graph, *d.history, d.findings);
    }

    ViewModel& m_model;
    Private& d;
    const Private::Shown m_before;
};

ViewModel::ViewModel(QObject* parent) : QObject(parent), d(std::make_unique<Private>()) {
    d->durationsTimer.setSingleShot(true);
    d->durationsTimer.setInterval(kDurationsRefreshMs);
    connect(&d->durationsTimer, &QTimer::timeout, this, [this] {
        Change change(*this);
        change.graphIsStale = true;
        change.finish();
    });
}

ViewModel::~ViewModel() = default;

const HistoryPtr& ViewModel::history() const {
    return d->history;
}

void ViewModel::setHistory(HistoryPtr history) {
    Change change(*this);
    d->history = history ? std::move(history) : std::make_shared<History>();
    d->findings.clear();
    d->comparison.clear();
    d->chosenInstances.clear();
    d->shown.following = true;
    change.replaced = change.graphIsStale = true;
    change.causes = {&ViewModel::historyReplaced, &ViewModel::findingsChanged, &ViewModel::comparisonChanged};
    change.finish();
}

void ViewModel::extendHistory(HistoryPtr snapshot) {
    if (!snapshot || snapshot == d->history)
        return;
    Change change(*this);
    const HistoryPtr old = std::exchange(d->history, std::move(snapshot));
    const History& history = *d->history;
    const bool advanced = history.now.timeNs != old->now.timeNs || history.now.frame != old->now.frame;
    if (!advanced || extentOf(history) != extentOf(*old))
        change.causes.push_back(&ViewModel::historyExtended);
    if (advanced)
        change.causes.push_back(&ViewModel::timeAdvanced);
    change.graphIsStale = shapeOf(history, d->shown.machine) != shapeOf(*old, d->shown.machine) ||
                          history.machines().size() != old->machines().size();
    if (!d->durationsTimer.isActive())
        d->durationsTimer.start();
    change.finish();
}

void ViewModel::setMergedHistories(std::vector<HistoryPtr> histories) {
    Change change(*this);
    d->merged = std::move(histories);
    change.graphIsStale = true;
    change.finish();
}

std::vector<HistoryPtr> ViewModel::histories() const {
    std::vector<HistoryPtr> all{d->history};
    all.insert(all.end(), d->merged.begin(), d->merged.end());
    return all;
}

const std::shared_ptr<const Flow>& ViewModel::flow() const {
    return d->flow;
}

void ViewModel::setFlow(std::shared_ptr<const Flow> flow) {
    Change change(*this);
    d->flow = std::move(flow);
    change.graphIsStale = true;
    change.causes = {&ViewModel::flowChanged};
    change.finish();
}

const std::vector<Finding>& ViewModel::findings() const {
    return d->findings;
}

void ViewModel::setFindings(std::vector<Finding> findings) {
    if (findings.empty() && d->findings.empty())
        return;
    Change change(*this);
    d->findings = std::move(findings);
    change.graphIsStale = true;
    change.causes = {&ViewModel::findingsChanged};
    change.finish();
}

const std::vector<MachineComparison>& ViewModel::comparison() const {
    return d->comparison;
}

void ViewModel::setComparison(std::vector<MachineComparison> comparison) {
    Change change(*this);
    d->comparison = std::move(comparison);
    change.graphIsStale = true;
    change.causes = {&ViewModel::comparisonChanged};
    change.finish();
}

const Graph& ViewModel::graph() const {
    return d->graph;
}

const Theme& ViewModel::theme() const {
    return d->theme;
}

void ViewModel::setTheme(const Theme& theme) {
    d->theme = theme;
    emit themeChanged();
}

When ViewModel::cursor() const {
    return d->shown.cursor;
}

bool ViewModel::isFollowing() const {
    return d->shown.following;
}

Index ViewModel::cursorTransition() const {
    return d->shown.transition;
}

Index ViewModel::cursorTop() const {
    return instance() == kNone ? kNone : topAt(*d->history, instance(), cursor());
}

void ViewModel::followNewest() {
    Change change(*this);
    d->shown.following = true;
    change.finish();
}

void ViewModel::goTo(When when) {
    Change change(*this);
    when.position = std::min(when.position, d->history->transitions().size());
    d->shown.cursor = when;
    d->shown.following = false;
    change.finish();
}

void ViewModel::goToTime(int64_t timeNs) {
    const History& history = *d->history;
    goTo(timeNs >= history.now.timeNs ? history.now : momentAt(history, std::max(timeNs, history.startNs)));
}

void ViewModel::goToTransition(Index transition) {
    if (transition >= d->history->transitions().size())
        return;
    d->choose(d->history->transition(transition).instance, true);
    goTo(whenOf(*d->history, transition));
}

void ViewModel::goToFinding(const Finding& finding) {
    if (finding.instance < d->history->instances().size())
        d->choose(finding.instance, true);
    else if (findMachine(*d->history, finding.machine) != kNone)
        d->chosenMachine = finding.machine;
    goTo(finding.at);
}

void ViewModel::goToFirst() {
    if (instance() != kNone && !d->history->instance(instance()).transitions.empty())
        goToTransition(d->history->instance(instance()).transitions[0]);
}

void ViewModel::stepBack() {
    if (!canStepBack())
        return;
    const Index previous = previousOf(*d->history, cursorTransition());
    goToTransition(previous == kNone ? cursorTransition() : previous);
}

void ViewModel::stepForward() {
    if (instance() != kNone) {
        const Instance& selected = d->history->instance(instance());
        const Index next = countBefore(selected, cursor().position);
        if (next < selected.transitions.size()) {
            goToTransition(selected.transitions[next]);
            return;
        }
    }
    followNewest();
}

bool ViewModel::canStepBack() const {
    const Index transition = cursorTransition();
    return transition != kNone && (previousOf(*d->history, transition) != kNone ||
                                   Moment(cursor()) != Moment(whenOf(*d->history, transition)));
}

bool ViewModel::canStepForward() const {
    return !isFollowing();
}

std::vector<std::string> ViewModel::machineNames() const {
    std::vector<std::string> names = inspector::machineNames(histories());
    for (const MachineComparison& compared : d->comparison) {
        if (std::find(names.begin(), names.end(), compared.graph.machine) == names.end())
            names.push_back(compared.graph.machine);
    }
    return names;
}

const std::string& ViewModel::machineName() const {
    return d->shown.machineName;
}

Index ViewModel::machine() const {
    return d->shown.machine;
}

Index ViewModel::instance() const {
    return d->shown.instance;
}

void ViewModel::selectMachine(const std::string& name) {
    Change change(*this);
    d->chosenMachine = name;
    change.finish();
}

void ViewModel::selectInstance(Index instance) {
    if (instance >= d->history->instances().size())
        return;
    Change change(*this);
    d->choose(instance, false);
    change.finish();
}

Index ViewModel::instanceOf(Index machine) const {
    if (machine == kNone)
        return kNone;
    const auto chosen = d->chosenInstances.find(machine);
    return chosen == d->chosenInstances.end() ? mainInstance(*d->history, machine) : chosen->second.instance;
}

const std::optional<std::string>& ViewModel::selectedState() const {
    return d->shown.state;
}

const std::optional<NamedEdge>& ViewModel::selectedEdge() const {
    return d->shown.edge;
}

void ViewModel::selectState(const std::string& name) {
    Change change(*this);
    d->shown.state = name;
    d->shown.edge.reset();
    change.finish();
}

void ViewModel::selectEdge(const NamedEdge& edge) {
    Change change(*this);
    d->shown.edge = edge;
    d->shown.state.reset();
    change.finish();
}

void ViewModel::clearSelection() {
    Change change(*this);
    d->shown.state.reset();
    d->shown.edge.reset();
    change.finish();
}

} // namespace inspector
