// The diagram itself: its camera and its painting. graph_canvas_input.cpp has the mouse and the keys.
#include "gui/panels/graph/graph_canvas.h"

#include "gui/panels/graph/graph_highlights.h"
#include "gui/widgets/styled_text.h"

#include <QElapsedTimer>
#include <QPaintEvent>
#include <QPainter>

namespace inspector {

constexpr double kLeastZoom = 0.005;
constexpr double kMostZoom = 6;
/// Fitting enlarges a small graph no further than this.
constexpr double kMostFittedZoom = 1.15;
constexpr double kLegibleZoom = 0.7;
constexpr double kMargin = 10;

GraphCanvas::GraphCanvas(ViewModel& model) : m_model(model), m_arranger(model), m_search(model) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Graph of states"));
    m_countTimer.setSingleShot(true);
    connect(&m_countTimer, &QTimer::timeout, this, &GraphCanvas::countInstances);
    connect(&m_arranger, &GraphArranger::changed, this, qOverload<>(&QWidget::update));
    connect(&m_arranger, &GraphArranger::nodeChanged, this, [this](Index node) {
        update(transform().mapRect(m_arranger.layout().nodes[node].box).toAlignedRect());
    });
    connect(&m_arranger, &GraphArranger::sceneChanged, this, &GraphCanvas::markStale);
    connect(&m_arranger, &GraphArranger::memoryChanged, this, &GraphCanvas::memoryChanged);
    connect(&m_arranger, &GraphArranger::moveStarted, this, [this](bool otherMachine) {
        m_fitted = m_fitted || otherMachine;
        m_highlights.hovered = {};
        m_highlights.instances.clear();
        m_cameraStart = m_cameraPainted;
        if (m_fitted)
            m_camera = fittedCamera();
    });
    connect(&model, &ViewModel::themeChanged, this, qOverload<>(&QWidget::update));
    connect(&model, &ViewModel::machineChanged, this, &GraphCanvas::markStale);
    connect(&model, &ViewModel::selectionChanged, this, &GraphCanvas::markStale);
    connect(&model, &ViewModel::cursorTransitionChanged, this, &GraphCanvas::markStale);
    connect(&model, &ViewModel::historyExtended, this, [this] {
        // Instances open and close with no transition.
        if (m_model.isFollowing() && hasSeveralInstances(m_model))
            markStale();
    });
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (!m_model.isFollowing())
            markStale();
    });
    connect(&model, &ViewModel::followingChanged, this, &GraphCanvas::markStale);
}

void GraphCanvas::markStale() {
    m_highlightsStale = true;
    if (!m_countTimer.isActive())
        m_countTimer.start();
    update();
}

void GraphCanvas::countInstances() {
    QElapsedTimer spent;
    spent.start();
    std::vector<Index> instances;
    if (m_arranger.graph().machine == m_model.machineName())
        instances = instancesAt(m_model, m_arranger.scene());
    if (instances != m_highlights.instances)
        update();
    m_highlights.instances = std::move(instances);
    m_countTimer.setInterval(static_cast<int>(std::min<qint64>(spent.elapsed() * 8, 1000)));
}

const Highlights& GraphCanvas::highlights() {
    if (std::exchange(m_highlightsStale, false)) {
        Highlights old =
            std::exchange(m_highlights, highlightsAt(m_model, m_arranger.graph(), m_arranger.scene()));
        m_highlights.hovered = old.hovered;
        m_highlights.instances = std::move(old.instances);
        if (!m_findText.isEmpty())
            m_highlights.matches = matches();
    }
    return m_highlights;
}

GraphCanvas::Camera GraphCanvas::camera() const {
    const double done = m_arranger.progress();
    return {m_cameraStart.centre * (1 - done) + m_camera.centre * done,
            m_cameraStart.zoom * (1 - done) + m_camera.zoom * done};
}

QTransform GraphCanvas::transformOf(const Camera& camera) const {
    QTransform transform;
    transform.translate(width() / 2.0, height() / 2.0);
    transform.scale(camera.zoom, camera.zoom);
    return transform.translate(-camera.centre.x(), -camera.centre.y());
}

QRectF GraphCanvas::legendBox() const {
    const QSizeF size = legendSize(m_arranger.scene());
    if (size.width() > width() / 2.0 || size.height() > height() / 2.0)
        return {};
    return {QPointF(width() - size.width() - 6, height() - size.height() - 6), size};
}

GraphCanvas::Camera GraphCanvas::fittedCamera() const {
    const Layout& layout = m_arranger.target();
    const QRectF bounds = layout.bounds();
    if (bounds.isEmpty())
        return {};
    const auto into = [&](const QRectF& room) {
        const double zoom =
            std::clamp(std::min(room.width() / bounds.width(), room.height() / bounds.height()), kLeastZoom,
                       kMostFittedZoom);
        return Camera{bounds.center() - (room.center() - QRectF(rect()).center()) / zoom, zoom};
    };
    const QRectF room = QRectF(rect()).adjusted(kMargin, m_topRoom, -kMargin, -kMargin);
    const QRectF legend = legendBox();
    const QRectF covered = transformOf(into(room)).inverted().mapRect(legend);
    const auto hidesNode = [&](const NodePlace& node) { return node.box.intersects(covered); };
    const auto hidesEdge = [&](const EdgePlace& edge) {
        return (edge.route.boundingRect() | edge.label).intersects(covered);
    };
    if (std::ranges::none_of(layout.nodes, hidesNode) && std::ranges::none_of(layout.edges, hidesEdge))
        return into(room);
    const Camera beside = into(room.adjusted(0, 0, -legend.width(), 0));
    const Camera above = into(room.adjusted(0, 0, 0, -legend.height()));
    return beside.zoom > above.zoom ? beside : above;
}

void GraphCanvas::setCamera(Camera camera) {
    m_cameraStart = m_cameraPainted = m_camera = camera;
    m_fitted = false;
    update();
}

void GraphCanvas::fit() {
    setCamera(fittedCamera());
    m_fitted = true;
}

void GraphCanvas::zoomBy(double factor, std::optional<QPointF> anchor) {
    const Camera old = camera();
    const QPointF offset = anchor ? *anchor - QRectF(rect()).center() : QPointF();
    const double zoom =
        std::clamp(old.zoom * factor, std::min({old.zoom, fittedCamera().zoom / 2, 0.25}), kMostZoom);
    setCamera({old.centre + offset / old.zoom - offset / zoom, zoom});
}

void GraphCanvas::panBy(QPointF pixels) {
    const Camera old = camera();
    setCamera({old.centre - pixels / old.zoom, old.zoom});
}

void GraphCanvas::reveal(Hit hit, bool legibly) {
    const Layout& layout = m_arranger.target();
    const QRectF box = hit.node != kNone
                           ? layout.nodes[hit.node].box
                           : QRectF(layout.edges[hit.edge].route.boundingRect().center(), QSizeF(1, 1));
    const double zoom = legibly && m_camera.zoom < kLegibleZoom / 2 ? kLegibleZoom : m_camera.zoom;
    if (zoom != m_camera.zoom ||
        !QRectF(rect().adjusted(0, m_topRoom, 0, 0)).contains(transformOf(m_camera).mapRect(box)))
        setCamera({box.center(), zoom});
}

std::vector<Index> GraphCanvas::matches() const {
    std::vector<Index> found;
    const std::vector<GraphNode>& nodes = m_arranger.graph().nodes;
    for (Index i = 0; i < nodes.size() && !m_findText.isEmpty(); ++i) {
        if (QString::fromStdString(nodes[i].name).contains(m_findText, Qt::CaseInsensitive))
            found.push_back(i);
    }
    return found;
}

int GraphCanvas::find(const QString& text) {
    const bool isNew = std::exchange(m_findText, text) != text;
    const std::vector<Index> found = matches();
    if (isNew && !found.empty())
        reveal({.node = found.front()}, found.size() == 1);
    markStale();
    return static_cast<int>(found.size());
}

void GraphCanvas::paintEvent(QPaintEvent* event) {
    const Theme& theme = m_model.theme();
    const Scene& scene = m_arranger.scene();
    QPainter painter(this);
    painter.fillRect(event->rect(), theme.canvas);
    m_cameraPainted = camera();
    painter.save();
    painter.setTransform(transform());
    paintDiagram(painter, scene, m_arranger.layout(), theme, highlights(),
                 transform().inverted().mapRect(QRectF(event->rect())));
    painter.restore();

    const QRectF legend = legendBox();
    if (legend.intersects(event->rect()))
        paintLegend(painter, scene, theme, legend.topLeft());
    painter.setFont(font());
    painter.setPen(theme.mutedText);
    if (scene.nodes.empty())
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("States appear here as the game enters them"));
    painter.setFont(scaledFont(font(), 0.9));
    painter.setPen(theme.warning);
    painter.drawText(QRectF(rect()).adjusted(kMargin, 0, -legend.width() - 2 * kMargin, -kMargin),
                     Qt::AlignBottom | Qt::TextWordWrap, m_arranger.problem());
    if (hasFocus())
        painter.fillRect(0, 0, width(), 1, theme.link);
}

void GraphCanvas::resizeEvent(QResizeEvent*) {
    if (m_fitted)
        fit();
}

} // namespace inspector
