// What the mouse and the keys do on the diagram.
#include "gui/panels/graph/graph_canvas.h"

#include "gui/panels/graph/graph_highlights.h"
#include "gui/widgets/styled_text.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QToolTip>

#include <cmath>

namespace inspector {
namespace {

constexpr double kZoomStep = 1.2;
constexpr double kPanStep = 60;
constexpr double kPlaceStep = 16;

/// The state that lies most nearly in a direction from another; kNone if none lies that way.
Index neighbourOf(const Layout& layout, Index states, Index from, QPointF direction) {
    Index best = kNone;
    double bestCost = 0;
    for (Index i = 0; i < states; ++i) {
        const QPointF offset = layout.nodes[i].box.center() - layout.nodes[from].box.center();
        const double along = QPointF::dotProduct(offset, direction);
        const double cost = along + 2 * (offset - direction * along).manhattanLength();
        if (along > kPlaceStep && (best == kNone || cost < bestCost)) {
            best = i;
            bestCost = cost;
        }
    }
    return best;
}

/// The item after or before `current`, going round at the ends; the first or last if `current` is not there.
Index nextAmong(std::vector<Index> items, Index current, bool backwards) {
    if (backwards)
        std::ranges::reverse(items);
    const size_t next = std::ranges::find(items, current) - items.begin() + 1;
    return items[next < items.size() ? next : 0];
}

} // namespace

Hit GraphCanvas::hitAt(QPointF point) const {
    // For a moment after another machine is selected, what is on screen is not that machine's.
    if (m_arranger.graph().machine != m_model.machineName())
        return {};
    return hitTest(m_arranger.scene(), m_arranger.layout(), transform().inverted().map(point),
                   6 / camera().zoom);
}

void GraphCanvas::hover(Hit hit) {
    if (std::exchange(m_highlights.hovered, hit) != hit)
        update();
    setCursor(hit.edge != kNone || hit.node < m_arranger.graph().nodes.size() ? Qt::PointingHandCursor
                                                                              : Qt::ArrowCursor);
}

void GraphCanvas::select(Hit hit) {
    const Graph& graph = m_arranger.graph();
    const Scene& scene = m_arranger.scene();
    if (hit.node < graph.nodes.size()) {
        m_edgesOf = graph.nodes[hit.node].name;
        setAccessibleDescription(displayName(m_edgesOf) + ", " + scene.nodes[hit.node].caption);
        m_model.selectState(m_edgesOf);
    } else if (hit.edge != kNone) {
        const SceneEdge& edge = scene.edges[hit.edge];
        setAccessibleDescription(tr("%1, from %2 to %3")
                                     .arg(edge.label.join(' '), scene.nodes[edge.from].title.join(' '),
                                          scene.nodes[edge.to].title.join(' ')));
        m_model.selectEdge(namedEdge(graph, graph.edges[edge.edge]));
    } else {
        setAccessibleDescription({});
        m_model.clearSelection();
    }
}

void GraphCanvas::selectAndReveal(Hit hit) {
    select(hit);
    reveal(hit, hit.node != kNone);
}

void GraphCanvas::visitSelection(bool backwards) {
    if (const auto& state = m_model.selectedState())
        m_search.findVisit(*state, backwards);
    else if (const auto& edge = m_model.selectedEdge())
        m_search.findEdge(*edge, backwards);
}

bool GraphCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(),
                           toolTipOf(hitAt(help->pos()), m_model, m_arranger.graph(), m_arranger.scene()),
                           this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) {
            zoomBy(1 + gesture->value(), gesture->position());
            return true;
        }
    }
    return QWidget::event(event);
}

void GraphCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)
        return;
    Press press{event->position()};
    const Hit hit = hitAt(press.at);
    if (event->button() == Qt::LeftButton && hit.node < m_arranger.graph().nodes.size()) {
        press.state = m_arranger.graph().nodes[hit.node].name;
        press.offset =
            m_arranger.layout().nodes[hit.node].box.center() - transform().inverted().map(press.at);
    }
    m_press = std::move(press);
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    if (!m_press) {
        hover(hitAt(point));
        return;
    }
    Press& press = *m_press;
    press.dragging =
        press.dragging || (point - press.at).manhattanLength() >= QApplication::startDragDistance();
    if (!press.dragging)
        return;
    setCursor(Qt::ClosedHandCursor);
    if (press.state) {
        setCamera(camera());
        m_arranger.place(*press.state, transform().inverted().map(point) + press.offset);
    } else {
        panBy(point - std::exchange(press.at, point));
    }
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Press> press = std::exchange(m_press, std::nullopt);
    if (!press)
        return;
    const Hit hit = hitAt(event->position());
    hover(hit);
    if (press->dragging && press->state) {
        emit memoryChanged();
    } else if (!press->dragging && event->button() == Qt::LeftButton) {
        select(hit);
        visitSelection(event->modifiers() & Qt::ShiftModifier);
    }
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->modifiers() & Qt::ShiftModifier || std::abs(turn.x()) > std::abs(turn.y()))
        panBy({(turn.x() + turn.y()) / 2.0, 0});
    else
        zoomBy(std::pow(kZoomStep, turn.y() / 120.0), event->position());
}

void GraphCanvas::pressArrow(QPointF direction, Qt::KeyboardModifiers modifiers) {
    const Graph& graph = m_arranger.graph();
    const Hit selected = highlights().selected;
    if (modifiers & Qt::ShiftModifier) {
        panBy(-direction * kPanStep);
    } else if (modifiers & Qt::ControlModifier) {
        if (selected.node == kNone)
            return;
        setCamera(camera());
        m_arranger.place(graph.nodes[selected.node].name,
                         m_arranger.target().nodes[selected.node].box.center() + direction * kPlaceStep);
        reveal(selected, false);
        emit memoryChanged();
    } else if (!graph.nodes.empty()) {
        const Index top = highlights().stack.empty() ? kNone : highlights().stack.back();
        const Index next = selected.node != kNone   ? neighbourOf(m_arranger.target(), graph.nodes.size(),
                                                                  selected.node, direction)
                           : selected.edge != kNone ? m_arranger.scene().edges[selected.edge].to
                           : top != kNone           ? top
                                                    : 0;
        if (next < graph.nodes.size())
            selectAndReveal({.node = next});
    }
}

void GraphCanvas::selectNextEdge(bool backwards) {
    const Scene& scene = m_arranger.scene();
    const Hit selected = highlights().selected;
    const Index node = selected.node != kNone ? selected.node : selected ? scene.findState(m_edgesOf) : kNone;
    if (selected.node != kNone)
        m_edgesOf = scene.nodes[node].name;
    std::vector<Index> edges;
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (node == kNone || scene.edges[i].from == node || scene.edges[i].to == node)
            edges.push_back(i);
    }
    if (!edges.empty())
        selectAndReveal({.edge = nextAmong(edges, selected.edge, backwards)});
}

void GraphCanvas::selectMatch(bool backwards) {
    if (const std::vector<Index> found = matches(); !found.empty())
        selectAndReveal({.node = nextAmong(found, highlights().selected.node, backwards)});
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    const bool shifted = event->modifiers() & Qt::ShiftModifier;
    switch (event->key()) {
    case Qt::Key_Left:
        return pressArrow({-1, 0}, event->modifiers());
    case Qt::Key_Right:
        return pressArrow({1, 0}, event->modifiers());
    case Qt::Key_Up:
        return pressArrow({0, -1}, event->modifiers());
    case Qt::Key_Down:
        return pressArrow({0, 1}, event->modifiers());
    case Qt::Key_E:
        return selectNextEdge(shifted);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return visitSelection(shifted);
    case Qt::Key_Escape:
        return select({});
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(kZoomStep);
    case Qt::Key_Minus:
        return zoomBy(1 / kZoomStep);
    case Qt::Key_0:
        return fit();
    default:
        QWidget::keyPressEvent(event);
    }
}

void GraphCanvas::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const Hit hit = byMouse ? hitAt(event->pos()) : highlights().selected;
    if (!hit)
        return;
    const Layout& layout = m_arranger.layout();
    const QRectF box =
        hit.node != kNone ? layout.nodes[hit.node].box : layout.edges[hit.edge].route.boundingRect();
    const QPoint position =
        byMouse ? event->globalPos() : mapToGlobal(transform().map(box.center()).toPoint());
    select(hit);
    // Copies, because the selection may change while a menu is open.
    const std::optional<std::string> state = m_model.selectedState();
    const std::optional<NamedEdge> edge = m_model.selectedEdge();
    if (state)
        emit stateMenuRequested(*state, position);
    else if (edge)
        emit edgeMenuRequested(*edge, position);
}

} // namespace inspector
