#include "gui/panels/graph/graph_arranger.h"

#include <QElapsedTimer>
#include <QtConcurrentRun>

namespace inspector {
namespace {

constexpr int kMoveMs = 320;
/// Graphviz usually answers sooner, and then the graph moves once rather than twice.
constexpr int kPatienceMs = 300;
constexpr size_t kMostAnswers = 12;
constexpr double kRememberedOpacity = 0.35;

/// For two graphs of one shape.
bool differInTimesAlone(const Graph& a, const Graph& b) {
    const auto sameNode = [](const GraphNode& x, const GraphNode& y) {
        return std::tie(x.visits, x.colour, x.picture, x.status, x.finding) ==
               std::tie(y.visits, y.colour, y.picture, y.status, y.finding);
    };
    const auto sameEdge = [](const GraphEdge& x, const GraphEdge& y) {
        return std::tie(x.count, x.status, x.finding) == std::tie(y.count, y.status, y.finding);
    };
    return std::ranges::equal(a.nodes, b.nodes, sameNode) && std::ranges::equal(a.edges, b.edges, sameEdge);
}

} // namespace

GraphArranger::GraphArranger(const ViewModel& model) : m_model(model) {
    m_worker.setMaxThreadCount(1);
    m_move.setDuration(kMoveMs);
    m_move.setEasingCurve(QEasingCurve::InOutCubic);
    m_move.setStartValue(0.0);
    m_move.setEndValue(1.0);
    m_refreshTimer.setSingleShot(true);
    m_patience.setSingleShot(true);
    m_patience.setInterval(kPatienceMs);
    connect(&m_move, &QVariantAnimation::valueChanged, this, &GraphArranger::step);
    connect(&m_job, &QFutureWatcherBase::finished, this, &GraphArranger::takeLayout);
    connect(&m_refreshTimer, &QTimer::timeout, this, &GraphArranger::refresh);
    connect(&m_patience, &QTimer::timeout, this, [this] {
        if (std::optional<Drawing> drawing = std::exchange(m_waiting, std::nullopt)) {
            Layout base = provisionalLayout(drawing->scene);
            show(std::move(*drawing), std::move(base));
        }
    });
    // Not at once, so that a new game's history and its memory may be set in either order.
    connect(&model, &ViewModel::graphChanged, this, [this] {
        if (!m_refreshTimer.isActive())
            m_refreshTimer.start();
    });
    m_refreshTimer.start();
}

double GraphArranger::progress() const {
    return m_move.state() == QAbstractAnimation::Running ? m_move.currentValue().toDouble() : 1;
}

bool GraphArranger::isSettled() const {
    return !m_refreshTimer.isActive() && !m_waiting && m_wanted == 0 &&
           m_move.state() != QAbstractAnimation::Running;
}

void GraphArranger::setShowsPictures(bool shown) {
    m_pictures = shown;
    m_refreshTimer.start(0);
}

void GraphArranger::place(const std::string& state, QPointF centre) {
    m_memory[m_shown.graph.machine].placed[state] = centre;
    m_move.stop();
    retarget();
    step();
}

PlacedPositions GraphArranger::positionsForExport() const {
    const auto memory = m_memory.find(m_model.machineName());
    PlacedPositions positions = memory == m_memory.end() ? PlacedPositions() : memory->second.placed;
    // An export knows nothing of earlier runs, so it would put the other states elsewhere than we do.
    if (!positions.empty() && m_shown.graph.machine == m_model.machineName() &&
        makeScene(m_model.graph(), {.pictures = m_pictures}).shape != m_shown.scene.shape) {
        for (Index i = 0; i < m_shown.graph.nodes.size(); ++i)
            positions.emplace(m_shown.graph.nodes[i].name, m_target.nodes[i].box.center());
    }
    return positions;
}

void GraphArranger::tidy() {
    m_memory.erase(m_model.machineName());
    m_answers.clear();
    refresh();
    if (!m_waiting) {
        if (m_wanted == 0 && !m_problem.isEmpty())
            startLayout(m_shown.scene);
        show(m_shown, m_base);
    }
    emit memoryChanged();
}

void GraphArranger::setMemory(GraphMemory memory) {
    m_memory = std::move(memory);
    m_move.stop();
    retarget();
    emit moveStarted(false);
    step();
    m_refreshTimer.start(0);
}

GraphArranger::Drawing GraphArranger::currentDrawing() {
    const Graph& graph = m_model.graph();
    if (!m_model.comparison().empty() || graph.runs != 1)
        return {graph, makeScene(graph, {.pictures = m_pictures})};
    MachineMemory& memory = m_memory[graph.machine];
    const bool learnt = rememberGraph(memory, graph);
    Drawing drawing{withRemembered(graph, memory), {}};
    drawing.scene = makeScene(drawing.graph, {.pictures = m_pictures});
    for (Index i = 0; i < memory.states.size() && i < drawing.graph.nodes.size(); ++i) {
        if (drawing.graph.nodes[i].visits == 0)
            drawing.scene.nodes[i].caption = tr("not in this run");
    }
    if (learnt)
        emit memoryChanged();
    return drawing;
}

void GraphArranger::refresh() {
    QElapsedTimer spent;
    spent.start();
    m_refreshTimer.stop();
    Drawing drawing = currentDrawing();
    const uint64_t shape = drawing.scene.shape;
    const bool sameMachine = drawing.graph.machine == m_shown.graph.machine;
    const auto answer = std::ranges::find(m_answers, shape, &Layout::shape);
    if (m_wanted != shape)
        cancelLayout();
    m_waiting.reset();

    if (shape == m_shown.scene.shape && sameMachine) {
        const Drawing old = std::exchange(m_shown, std::move(drawing));
        if (answer == m_answers.end() && m_problem.isEmpty())
            startLayout(m_shown.scene);
        if (differInTimesAlone(old.graph, m_shown.graph)) {
            for (Index i = 0; i < old.scene.nodes.size(); ++i) {
                const SceneNode& node = m_shown.scene.nodes[i];
                if (node.caption != old.scene.nodes[i].caption || node.note != old.scene.nodes[i].note)
                    emit nodeChanged(i);
            }
        } else {
            emit sceneChanged();
            step();
        }
    } else if (answer != m_answers.end()) {
        show(std::move(drawing), *answer);
    } else {
        startLayout(drawing.scene);
        if (sameMachine && shape != 0 && !m_shown.scene.nodes.empty()) {
            m_waiting = std::move(drawing);
            if (!m_patience.isActive())
                m_patience.start();
        } else {
            Layout rows = layOutInRows(drawing.scene);
            show(std::move(drawing), std::move(rows));
        }
    }
    // However large the graph, and however often it changes, it takes a fifth of the UI thread at most.
    m_refreshTimer.setInterval(static_cast<int>(std::min<qint64>(spent.elapsed() * 4, 1000)));
}

void GraphArranger::startLayout(const Scene& scene) {
    if (m_wanted == scene.shape)
        return;
    cancelLayout();
    if (scene.shape == 0)
        return;
    m_wanted = scene.shape;
    m_job.setFuture(QtConcurrent::run(&m_worker, [scene](QPromise<Result<Layout>>& promise) {
        promise.addResult(
            layOutWithGraphviz(scene, {.cancelled = [&promise] { return promise.isCanceled(); }}));
    }));
}

void GraphArranger::cancelLayout() {
    m_wanted = 0;
    m_job.cancel();
}

void GraphArranger::takeLayout() {
    if (m_job.isCanceled())
        return;
    const Result<Layout> result = m_job.result();
    m_wanted = 0;
    m_problem = result ? QString() : QString::fromStdString(result.error());
    Drawing drawing = std::exchange(m_waiting, std::nullopt).value_or(m_shown);
    Layout base = result ? *result : layOutInRows(drawing.scene);
    if (result) {
        if (m_answers.size() == kMostAnswers)
            m_answers.erase(m_answers.begin());
        m_answers.push_back(base);
    }
    show(std::move(drawing), std::move(base));
}

/// The states that are on screen stay where they are, and new ones line up under them.
Layout GraphArranger::provisionalLayout(const Scene& scene) const {
    if (scene.big)
        return layOutInRows(scene);
    PlacedPositions positions;
    QPointF next(0, m_base.bounds().bottom() + 60);
    for (const SceneNode& node : scene.nodes) {
        if (node.role != SceneNode::Role::State)
            continue;
        const Index known = m_shown.scene.findState(node.name);
        if (known != kNone && m_shown.scene.nodes[known].size != node.size)
            return layOutInRows(scene);
        positions[node.name] = known == kNone ? next : m_base.nodes[known].box.center();
        next.rx() += known == kNone ? node.size.width() + 60 : 0;
    }
    return withPlaced(scene, layOutInRows(scene), positions);
}

void GraphArranger::show(Drawing drawing, Layout base) {
    const bool otherMachine = drawing.graph.machine != m_shown.graph.machine || m_shown.scene.nodes.empty();
    m_patience.stop();
    m_move.stop();
    m_start = std::move(m_layout);
    m_shown = std::move(drawing);
    m_base = std::move(base);
    retarget();
    m_layout = m_target;
    emit sceneChanged();
    emit moveStarted(otherMachine);
    // A big graph is painted too slowly for a move to look like one.
    if (!otherMachine && !m_shown.scene.big)
        m_move.start();
    step();
}

void GraphArranger::retarget() {
    const auto memory = m_memory.find(m_shown.graph.machine);
    m_target = memory == m_memory.end() ? m_base : withPlaced(m_shown.scene, m_base, memory->second.placed);
}

void GraphArranger::step() {
    m_layout = interpolate(m_start, m_target, progress());
    for (Index i = 0; i < m_layout.edges.size(); ++i) {
        const SceneEdge& edge = m_shown.scene.edges[i];
        if (isOnlyRemembered(m_shown.graph.edges[edge.edge]) &&
            (edge.pop == kNone || isOnlyRemembered(m_shown.graph.edges[edge.pop])))
            m_layout.edges[i].opacity = std::min(m_layout.edges[i].opacity, kRememberedOpacity);
    }
    emit changed();
}

} // namespace inspector
