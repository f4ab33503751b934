// The diagram itself: what is lit, and its painting. The other graph_canvas files have its camera and input.
#include "gui/panels/graph/graph_canvas.h"

#include "diagram/folds.h"
#include "gui/widgets/styled_text.h"

#include <QElapsedTimer>
#include <QPaintEvent>
#include <QPainter>

#include <utility>

namespace inspector {
namespace {

constexpr double kMargin = 10;
/// A letter or two match nearly everything, and unfolding all that would help nobody.
constexpr size_t kMostMatchesRevealed = 12;

std::vector<Index> keysOf(const std::map<Index, std::set<std::string>>& marks) {
    std::vector<Index> keys;
    keys.reserve(marks.size());
    for (const auto& [key, conditions] : marks)
        keys.push_back(key);
    return keys;
}

} // namespace

GraphCanvas::GraphCanvas(ViewModel& model) : m_model(model), m_arranger(model), m_search(model) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Graph of states"));
    m_countTimer.setSingleShot(true);
    m_followTimer.setSingleShot(true);
    connect(&m_countTimer, &QTimer::timeout, this, &GraphCanvas::countInstances);
    connect(&m_followTimer, &QTimer::timeout, this, &GraphCanvas::follow);
    connect(&m_camera, &GraphCamera::moved, this, qOverload<>(&QWidget::update));
    connect(&m_camera, &GraphCamera::moved, this, &GraphCanvas::viewChanged);
    connect(&m_arranger, &GraphArranger::changed, this, qOverload<>(&QWidget::update));
    connect(&m_arranger, &GraphArranger::nodeChanged, this, [this](Index node) {
        update(transform().mapRect(m_arranger.layout().nodes[node].box).toAlignedRect());
    });
    connect(&m_arranger, &GraphArranger::sceneChanged, this, [this] {
        if (m_markedEdges != m_arranger.graph().edges.size())
            markBreakpoints();
        markStale();
    });
    connect(&m_arranger, &GraphArranger::memoryChanged, this, &GraphCanvas::memoryChanged);
    connect(&m_arranger, &GraphArranger::moveStarted, this, [this](const Subject& before) {
        m_highlights.hovered = {};
        if (m_highlights.instances.size() != m_arranger.scene().nodes.size() ||
            before != m_arranger.subject())
            m_highlights.instances.clear();
        markBreakpoints();
        followLayout(before);
    });
    connect(&model, &ViewModel::themeChanged, this, qOverload<>(&QWidget::update));
    connect(&model, &ViewModel::selectionChanged, this, &GraphCanvas::markStale);
    connect(&model, &ViewModel::cursorTransitionChanged, this, &GraphCanvas::markStale);
    connect(&model, &ViewModel::historyExtended, this, [this] {
        // Instances open and close with no transition, and the machines inside states have their own.
        if (m_model.isFollowing() && (hasSeveralInstances(m_model) || !m_arranger.options().inner.empty()))
            markStale();
    });
    const auto followAgain = [this] {
        m_follows = true;
        markStale();
    };
    connect(&model, &ViewModel::cursorMoved, this, [this, followAgain] {
        if (!m_model.isFollowing())
            followAgain();
    });
    connect(&model, &ViewModel::followingChanged, this, followAgain);
    connect(&model, &ViewModel::machineChanged, this, &GraphCanvas::markStale);
}

bool GraphCanvas::isSettled() const {
    return m_arranger.isSettled() && !m_camera.isMoving() && !m_followTimer.isActive();
}

void GraphCanvas::markStale() {
    m_highlightsStale = true;
    for (QTimer* timer : {&m_countTimer, &m_followTimer}) {
        if (!timer->isActive())
            timer->start();
    }
    update();
}

void GraphCanvas::countInstances() {
    QElapsedTimer spent;
    spent.start();
    std::vector<Index> instances;
    if (showsSelectedMachine())
        instances = instanceBadgesAt(m_model, m_arranger.scene());
    if (instances != m_highlights.instances)
        update();
    m_highlights.instances = std::move(instances);
    m_countTimer.setInterval(static_cast<int>(std::min<qint64>(spent.elapsed() * 8, 1000)));
}

void GraphCanvas::setBreakpoints(const std::vector<ListedBreakpoint>& listed) {
    std::vector<Breakpoint> breakpoints;
    for (const ListedBreakpoint& each : listed) {
        if (each.enabled)
            breakpoints.push_back(each.breakpoint);
    }
    if (breakpoints == m_breakpoints)
        return;
    m_breakpoints = std::move(breakpoints);
    markBreakpoints();
}

void GraphCanvas::markBreakpoints() {
    m_marks = marksOf(m_breakpoints, m_arranger.graph(), m_arranger.scene());
    m_markedEdges = m_arranger.graph().edges.size();
    m_highlightsStale = true;
    update();
}

const Highlights& GraphCanvas::highlights() {
    if (std::exchange(m_highlightsStale, false)) {
        Highlights old =
            std::exchange(m_highlights, highlightsAt(m_model, m_arranger.graph(), m_arranger.scene()));
        m_highlights.hovered = old.hovered;
        m_highlights.instances = std::move(old.instances);
        m_highlights.breakNodes = keysOf(m_marks.nodes);
        m_highlights.breakEdges = keysOf(m_marks.edges);
        if (!m_findText.isEmpty())
            m_highlights.matches = matches();
    }
    return m_highlights;
}

Index GraphCanvas::currentNode() {
    return highlights().stack.empty() ? kNone : highlights().stack.back();
}

/// The best first: the very name, then short names that begin so, that hold it, and last whole names.
std::vector<Index> GraphCanvas::matches() const {
    std::multimap<int, Index> ranked;
    const std::vector<GraphNode>& nodes = m_arranger.graph().nodes;
    for (Index i = 0; i < nodes.size() && !m_findText.isEmpty(); ++i) {
        const QString name = QString::fromStdString(nodes[i].name);
        if (!name.contains(m_findText, Qt::CaseInsensitive))
            continue;
        const QString shortName = QString::fromStdString(nodes[i].shortName);
        const qsizetype at = shortName.indexOf(m_findText, 0, Qt::CaseInsensitive);
        const bool isExact = name == m_findText || (at == 0 && shortName.size() == m_findText.size());
        ranked.emplace(isExact ? 0 : at == 0 ? 1 : at > 0 ? 2 : 3, i);
    }
    std::vector<Index> found;
    found.reserve(ranked.size());
    for (const auto& [rank, node] : ranked)
        found.push_back(node);
    return found;
}

void GraphCanvas::find(const QString& text) {
    if (text == m_findText)
        return;
    if (std::exchange(m_findText, text).isEmpty())
        m_wasFittedBeforeFinding = m_arranger.isFitted();
    std::vector<std::string> names;
    for (const Index node : matches()) {
        if (names.size() < kMostMatchesRevealed)
            names.push_back(m_arranger.graph().nodes[node].name);
    }
    // What the search has led to stays in sight when it ends.
    const std::optional<std::string> selected = m_model.selectedState();
    if (text.isEmpty() && selected)
        m_arranger.unfoldTowards(*selected);
    m_arranger.holdInSight(names);
    markStale();
    const Index first = names.empty() ? kNone : m_arranger.scene().findState(names[0]);
    const Camera whole = fittedCamera(m_arranger.bounds(), fittingRoom());
    // The letters typed before may have moved the view.
    const bool fitsAgain = m_wasFittedBeforeFinding && !m_arranger.isFitted() && isLegible(whole.zoom);
    if (first != kNone && fitsAgain)
        moveByHand(whole, true);
    else if (first != kNone)
        reveal(m_arranger.target().nodes[first].box, names.size() == 1);
    else if (text.isEmpty() && !selected && m_wasFittedBeforeFinding)
        fit();
}

void GraphCanvas::paintEvent(QPaintEvent* event) {
    const Theme& theme = m_model.theme();
    const Scene& scene = m_arranger.scene();
    QPainter painter(this);
    painter.fillRect(event->rect(), theme.canvas);
    if (const QRectF area = room().intersected(event->rect()); !area.isEmpty()) {
        painter.save();
        painter.setClipRect(area);
        painter.setTransform(transform());
        paintDiagram(painter, scene, m_arranger.layout(), theme, highlights(), seen());
        painter.restore();
    }
    painter.setFont(font());
    painter.setPen(theme.mutedText);
    if (scene.nodes.empty() && m_model.graph().nodes.empty())
        painter.drawText(room(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("States appear here as the game enters them"));
    painter.setFont(scaledFont(font(), 0.9));
    painter.setPen(theme.warning);
    painter.drawText(room().adjusted(kMargin, 0, -kMargin, 0), Qt::AlignBottom | Qt::TextWordWrap,
                     m_arranger.problem());
    if (hasFocus())
        painter.fillRect(0, 0, width(), 1, theme.link);
}

} // namespace inspector
