#include "gui/panels/graph/graph_arranger.h"

#include "gui/panels/graph/graph_camera.h"

#include <QElapsedTimer>
#include <QtConcurrentRun>

#include <utility>

namespace inspector {
namespace {

/// Graphviz usually answers sooner, and then the graph moves once rather than twice.
constexpr int kPatienceMs = 300;
constexpr size_t kMostAnswers = 12;
/// The names of a full graph are bold, so they bear a little less than kLegibleZoom.
constexpr double kLegibleGraphZoom = 0.64;
constexpr double kRememberedOpacity = 0.35;

/// For two graphs of one shape.
bool differInTimesAlone(const Graph& a, const Graph& b) {
    const auto sameNode = [](const GraphNode& x, const GraphNode& y) {
        return std::tie(x.visits, x.colour, x.picture, x.status, x.finding) ==
               std::tie(y.visits, y.colour, y.picture, y.status, y.finding);
    };
    const auto sameEdge = [](const GraphEdge& x, const GraphEdge& y) {
        return std::tie(x.count, x.status, x.finding, x.trigger) ==
               std::tie(y.count, y.status, y.finding, y.trigger);
    };
    return std::ranges::equal(a.nodes, b.nodes, sameNode) && std::ranges::equal(a.edges, b.edges, sameEdge);
}

/// For two scenes of one shape: what the graph alone does not tell.
bool haveSameMarks(const Scene& a, const Scene& b) {
    const auto sameNode = [](const SceneNode& x, const SceneNode& y) {
        return x.finding == y.finding && x.visited == y.visited;
    };
    return std::ranges::equal(a.nodes, b.nodes, sameNode) &&
           std::ranges::equal(a.edges, b.edges, {}, &SceneEdge::label, &SceneEdge::label);
}

} // namespace

GraphArranger::GraphArranger(const ViewModel& model) : m_model(model) {
    m_worker.setMaxThreadCount(1);
    prepareMove(m_move);
    m_refreshTimer.setSingleShot(true);
    m_patience.setSingleShot(true);
    m_patience.setInterval(kPatienceMs);
    connect(&m_move, &QVariantAnimation::valueChanged, this, &GraphArranger::step);
    connect(&m_job, &QFutureWatcherBase::finished, this, &GraphArranger::takeLayout);
    connect(&m_foldJob, &QFutureWatcherBase::finished, this, &GraphArranger::takeFolds);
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
    connect(&model, &ViewModel::machineChanged, this, [this] {
        if (m_model.machineName() != m_focusedMachine)
            m_contents.focus.reset();
    });
    connect(&model, &ViewModel::historyReplaced, this, &GraphArranger::refold);
    m_refreshTimer.start();
}

bool GraphArranger::isSettled() const {
    return !m_refreshTimer.isActive() && !m_waiting && m_wanted == 0 && !m_folding && !isMoving();
}

void GraphArranger::setChoices(const GraphChoices& choices) {
    m_contents.memory[m_model.machineName()].choices = choices;
    m_sizes.clear();
    m_foldsAreStale = true;
    m_refreshTimer.start(0);
    emit memoryChanged();
}

void GraphArranger::setShowsPictures(bool shown) {
    m_contents.pictures = shown;
    m_sizes.clear();
    m_foldsAreStale = true;
    m_refreshTimer.start(0);
}

void GraphArranger::setPlayed(bool played) {
    if (std::exchange(m_contents.isPlayed, played) != played)
        m_refreshTimer.start(0);
}

void GraphArranger::setFocus(std::optional<GraphFocus> focus) {
    m_contents.focus = std::move(focus);
    m_focusedMachine = m_model.machineName();
    // Each focus begins fitted.
    std::erase_if(m_folds,
                  [this](const auto& entry) { return entry.first.focus && entry.first != subject(); });
    m_refreshTimer.start(0);
}

void GraphArranger::setMemory(GraphMemory memory) {
    m_contents.memory = std::move(memory);
    m_beforeTidying.clear();
    m_move.stop();
    m_start = m_layout;
    retarget();
    emit moveStarted(subject());
    step();
    m_refreshTimer.start(0);
}

void GraphArranger::place(const std::string& state, QPointF centre) {
    m_contents.memory[subject().machine].placedIn(subject().leftToRight)[state] = centre;
    m_move.stop();
    retarget();
    step();
}

PlacedPositions GraphArranger::positionsForExport() const {
    const auto memory = m_contents.memory.find(m_model.machineName());
    if (memory == m_contents.memory.end() || subject().focus)
        return {};
    PlacedPositions positions = subject().leftToRight ? memory->second.placedAcross : memory->second.placed;
    // An export knows nothing of earlier runs, so it would put the other states elsewhere than we do.
    if (!positions.empty() && subject().canBePlaced() && subject().machine == m_model.machineName() &&
        makeScene(m_model.graph(), options()).shape != scene().shape) {
        for (Index i = 0; i < graph().nodes.size(); ++i)
            positions.emplace(graph().nodes[i].name, m_target.nodes[i].box.center());
    }
    return positions;
}

void GraphArranger::tidy() {
    const std::string& machine = m_model.machineName();
    m_beforeTidying.push_back({machine, m_contents.memory[machine], subject(), m_folds[subject()]});
    m_contents.memory[machine] = {.choices = m_contents.choicesOf(machine)};
    m_folds.erase(subject());
    arrangeAnew();
}

void GraphArranger::undoTidy() {
    if (!canUndoTidy())
        return;
    Untidy before = std::move(m_beforeTidying.back());
    m_beforeTidying.pop_back();
    before.memory.choices = m_contents.choicesOf(before.machine);
    m_contents.memory[before.machine] = std::move(before.memory);
    m_folds[before.subject] = std::move(before.folds);
    arrangeAnew();
}

void GraphArranger::arrangeAnew() {
    m_foldsAreStale = true;
    m_answers.clear();
    m_sizes.clear();
    refresh();
    if (!m_waiting) {
        if (m_wanted == 0 && !problem().isEmpty())
            startLayout(m_shown.scene);
        show(m_shown, m_base);
    }
    emit memoryChanged();
}

bool GraphArranger::isLegible(const Subject& subject, size_t states) const {
    const auto known = m_sizes.find(subject);
    // One that the user has zoomed or moved is theirs. A big one takes too long to lay out both ways.
    if (known == m_sizes.end() || known->second.second > states || states > kMostStatesInPlayOrder ||
        !isFitted(subject) || m_room.isEmpty())
        return true;
    return fittedCamera({{}, known->second.first}, m_room).zoom >= kLegibleGraphZoom;
}

void GraphArranger::refresh() {
    QElapsedTimer spent;
    spent.start();
    m_refreshTimer.stop();
    if (m_contents.learn(m_model))
        emit memoryChanged();
    Drawing drawing = m_contents.drawingOf(m_model, std::bind_front(&GraphArranger::isLegible, this));
    if (applyFolds(drawing)) {
        completeScene(drawing);
        arrange(std::move(drawing));
    } else {
        cancelLayout();
        m_waiting.reset();
    }
    // However large the graph, and however often it changes, it takes a fifth of the UI thread at most.
    m_refreshTimer.setInterval(static_cast<int>(std::min<qint64>(spent.elapsed() * 4, 1000)));
}

void GraphArranger::arrange(Drawing drawing) {
    const uint64_t shape = drawing.scene.shape;
    const bool needsGraphviz = drawing.scene.form == Scene::Form::Graph;
    const auto answer = std::ranges::find(m_answers, shape, &Layout::shape);
    if (m_wanted != shape)
        cancelLayout();
    m_waiting.reset();

    if (shape == scene().shape && drawing.subject == subject()) {
        if (needsGraphviz && answer == m_answers.end() && m_problem.isEmpty())
            startLayout(drawing.scene);
        updateInPlace(std::move(drawing));
    } else if (!needsGraphviz) {
        Layout layout = layOut(drawing.scene);
        const bool resized = !m_foldsAreFresh && layout.bounds().size() != m_bounds.size();
        show(std::move(drawing), std::move(layout));
        if (resized)
            refold();
    } else if (answer != m_answers.end()) {
        m_sizes[drawing.subject] = {answer->bounds().size(), drawing.graph.nodes.size()};
        show(std::move(drawing), *answer);
        if (!isLegible(subject(), graph().nodes.size()))
            m_refreshTimer.start(0);
    } else {
        startLayout(drawing.scene);
        if (drawing.subject.machine == subject().machine && shape != 0 && !scene().nodes.empty()) {
            m_waiting = std::move(drawing);
            if (!m_patience.isActive())
                m_patience.start();
        } else {
            Layout rows = layOut(drawing.scene);
            show(std::move(drawing), std::move(rows));
        }
    }
}

void GraphArranger::updateInPlace(Drawing drawing) {
    const Drawing old = std::exchange(m_shown, std::move(drawing));
    if (!differInTimesAlone(old.graph, graph()) || !haveSameMarks(old.scene, scene())) {
        emit sceneChanged();
        step();
        return;
    }
    for (Index i = 0; i < old.scene.nodes.size(); ++i) {
        const SceneNode& node = scene().nodes[i];
        if ((!node.compact && node.caption != old.scene.nodes[i].caption) ||
            node.note != old.scene.nodes[i].note)
            emit nodeChanged(i);
    }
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
    Layout base = result ? *result : layOut(drawing.scene);
    if (result) {
        if (m_answers.size() == kMostAnswers)
            m_answers.erase(m_answers.begin());
        m_answers.push_back(base);
    }
    m_sizes[drawing.subject] = {base.bounds().size(), drawing.graph.nodes.size()};
    const auto judge = std::bind_front(&GraphArranger::isLegible, this);
    if (judge(drawing.subject, drawing.graph.nodes.size()) ||
        m_contents.drawingOf(m_model, judge).subject == drawing.subject)
        show(std::move(drawing), std::move(base));
    else
        refresh();
}

/// The states that are on screen stay where they are, and new ones line up under them.
Layout GraphArranger::provisionalLayout(const Scene& scene) const {
    if (scene.big || m_shown.scene.form != scene.form || m_shown.scene.leftToRight != scene.leftToRight)
        return layOut(scene);
    PlacedPositions positions;
    QPointF next(0, m_base.bounds().bottom() + 60);
    for (const SceneNode& node : scene.nodes) {
        if (node.role != SceneNode::Role::State)
            continue;
        const Index known = m_shown.scene.findState(node.name);
        if (known != kNone && m_shown.scene.nodes[known].size != node.size)
            return layOut(scene);
        positions[node.name] = known == kNone ? next : m_base.nodes[known].box.center();
        next.rx() += known == kNone ? node.size.width() + 60 : 0;
    }
    return withPlaced(scene, layOut(scene), positions);
}

void GraphArranger::show(Drawing drawing, Layout base) {
    const Subject before = subject();
    // A big graph is painted too slowly for a move to look like one.
    const bool moves = drawing.subject.game == before.game && drawing.subject.machine == before.machine &&
                       !scene().nodes.empty() && !scene().big && !drawing.scene.big;
    m_patience.stop();
    m_move.stop();
    m_start = std::move(m_layout);
    m_shown = std::move(drawing);
    m_base = std::move(base);
    retarget();
    m_layout = m_target;
    if (moves)
        m_move.start();
    emit sceneChanged();
    emit moveStarted(before);
    step();
}

void GraphArranger::retarget() {
    const auto memory = m_contents.memory.find(subject().machine);
    m_target = memory == m_contents.memory.end() || !subject().canBePlaced()
                   ? m_base
                   : withPlaced(scene(), m_base, memory->second.placedIn(subject().leftToRight));
    m_bounds = m_target.bounds();
}

void GraphArranger::step() {
    m_layout = interpolate(m_start, m_target, isMoving() ? m_move.currentValue().toDouble() : 1);
    for (Index i = 0; i < m_layout.edges.size() && m_shown.remembered > 0; ++i) {
        const SceneEdge& edge = m_shown.scene.edges[i];
        if (isOnlyRemembered(m_shown.graph.edges[edge.edge]) &&
            (edge.pop == kNone || isOnlyRemembered(m_shown.graph.edges[edge.pop])))
            m_layout.edges[i].opacity = std::min(m_layout.edges[i].opacity, kRememberedOpacity);
    }
    emit changed();
}

} // namespace inspector
