// What the mouse and the keys do on the diagram.
#include "gui/panels/graph/graph_canvas.h"

#include "gui/panels/graph/graph_tooltips.h"
#include "gui/widgets/styled_text.h"
#include "words/labels.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QToolTip>

#include <cmath>
#include <utility>

namespace inspector {
namespace {

constexpr double kZoomStep = 1.2;
constexpr double kPanStep = 60;
constexpr double kPlaceStep = 16;

/// The state that lies most nearly in a direction from another; kNone if none lies that way.
Index neighbourOf(const Scene& scene, const Layout& layout, Index from, QPointF direction) {
    // A box stands where its heading is.
    const auto placeOf = [&](Index node) {
        const QRectF& box = layout.nodes[node].box;
        return scene.nodes[node].isBox ? box.topLeft() : box.center();
    };
    Index best = kNone;
    double bestCost = 0;
    for (const Index i : scene.order) {
        const QPointF offset = placeOf(i) - placeOf(from);
        const double along = QPointF::dotProduct(offset, direction);
        const double cost = along + 2 * (offset - direction * along).manhattanLength();
        if (scene.nodes[i].isState() && along > kPlaceStep && (best == kNone || cost < bestCost)) {
            best = i;
            bestCost = cost;
        }
    }
    return best;
}

/// In the map, Left and Right go along the tree; kNone where it has no such step.
Index relativeOf(const Scene& scene, Index from, QPointF direction) {
    if (scene.form != Scene::Form::Map || direction.x() == 0)
        return kNone;
    if (direction.x() < 0)
        return scene.nodes[from].parent;
    const auto child = std::ranges::find_if(scene.order, [&](Index node) {
        return scene.nodes[node].parent == from && scene.nodes[node].isState();
    });
    return child == scene.order.end() ? kNone : *child;
}

/// The item after or before `current`, going round at the ends; the first or last if `current` is not there.
Index nextAmong(std::vector<Index> items, Index current, bool backwards) {
    if (backwards)
        std::ranges::reverse(items);
    const size_t next = std::ranges::find(items, current) - items.begin() + 1;
    return items[next < items.size() ? next : 0];
}

} // namespace

Hit GraphCanvas::hitAt(QPointF point) {
    // For a moment after another machine is selected, what is on screen is not that machine's.
    if (!showsSelectedMachine() || !room().contains(point))
        return {};
    return hitTest(m_arranger.scene(), m_arranger.layout(), transform().inverted().map(point),
                   6 / m_camera.now().zoom, highlights().selected);
}

void GraphCanvas::hover(Hit hit) {
    if (std::exchange(m_highlights.hovered, hit) != hit)
        update();
    const bool isMarker = hit.node != kNone && m_arranger.scene().nodes[hit.node].isMarker();
    setCursor(hit && !isMarker ? Qt::PointingHandCursor : Qt::ArrowCursor);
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

void GraphCanvas::click(Hit hit, bool shifted) {
    // A copy, because the scene may change.
    const SceneNode node = hit.node == kNone ? SceneNode() : m_arranger.scene().nodes[hit.node];
    if (hit.handle) {
        toggleFold(node.name);
    } else if (node.isInner()) {
        m_model.selectMachine(node.machine);
    } else {
        select(hit);
        visitSelection(shifted);
    }
}

void GraphCanvas::visitSelection(bool backwards) {
    if (const auto& state = m_model.selectedState())
        m_search.findVisit(*state, backwards);
    else if (const auto& edge = m_model.selectedEdge())
        m_search.findEdge(*edge, backwards);
    else
        return;
    // What was clicked must stay under the pointer for the next click.
    judgeFollowing();
}

bool GraphCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(
            help->globalPos(),
            toolTipOf(hitAt(help->pos()), m_model, m_arranger.graph(), m_arranger.scene(), m_marks), this);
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
    if (event->button() == Qt::LeftButton && m_arranger.subject().canBePlaced() &&
        hit.node < m_arranger.graph().nodes.size()) {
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
        moveByHand(m_camera.now());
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
        judgeFollowing();
        emit memoryChanged();
    } else if (!press->dragging && event->button() == Qt::LeftButton) {
        click(hit, event->modifiers() & Qt::ShiftModifier);
    }
    m_followTimer.start();
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->modifiers() & Qt::ShiftModifier || std::abs(turn.x()) > std::abs(turn.y()))
        panBy({(turn.x() + turn.y()) / 2.0, 0});
    else
        zoomBy(std::pow(kZoomStep, turn.y() / 120.0), event->position());
}

void GraphCanvas::pressArrow(QPointF direction, Qt::KeyboardModifiers modifiers) {
    const Scene& scene = m_arranger.scene();
    const Hit selected = highlights().selected;
    const Index from = scene.standIn(selected.node);
    if (modifiers & Qt::ShiftModifier) {
        panBy(-direction * kPanStep);
    } else if (modifiers & Qt::ControlModifier) {
        if (from == kNone || !m_arranger.subject().canBePlaced())
            return;
        moveByHand(m_camera.now());
        m_arranger.place(scene.nodes[from].name,
                         m_arranger.target().nodes[from].box.center() + direction * kPlaceStep);
        reveal(m_arranger.target().nodes[from].box, false);
        emit memoryChanged();
    } else if (from != kNone && scene.form == Scene::Form::Map && scene.nodes[from].folded &&
               direction.x() > 0) {
        foldSelection();
    } else {
        Index next = selected.edge != kNone ? scene.edges[selected.edge].to : currentNode();
        if (from != kNone)
            next = relativeOf(scene, from, direction);
        if (next == kNone)
            next = from == kNone ? 0 : neighbourOf(scene, m_arranger.target(), from, direction);
        if (next < m_arranger.graph().nodes.size())
            selectAndReveal(std::string(scene.nodes[next].name));
    }
}

/// A state that has nothing to fold gives way to the one that it is in.
void GraphCanvas::foldSelection() {
    const Scene& scene = m_arranger.scene();
    Index node =
        scene.standIn(highlights().selected.node == kNone ? currentNode() : highlights().selected.node);
    if (node != kNone && scene.nodes[node].descendants == 0)
        node = scene.nodes[node].parent;
    if (node != kNone) {
        select({.node = node});
        toggleFold(std::string(scene.nodes[node].name));
    }
}

void GraphCanvas::selectNextEdge(bool backwards) {
    const Scene& scene = m_arranger.scene();
    const Hit selected = highlights().selected;
    const Index node = scene.standIn(selected.edge != kNone ? scene.findState(m_edgesOf) : selected.node);
    if (selected.node != kNone)
        m_edgesOf = scene.nodes[node].name;
    std::vector<Index> edges;
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (node == kNone || scene.edges[i].from == node || scene.edges[i].to == node)
            edges.push_back(i);
    }
    if (edges.empty())
        return;
    const Index next = nextAmong(edges, selected.edge, backwards);
    select({.edge = next});
    reveal({m_arranger.target().edges[next].route.boundingRect().center(), QSizeF(1, 1)}, false);
}

void GraphCanvas::selectMatch(bool backwards) {
    if (const std::vector<Index> found = matches(); !found.empty())
        selectAndReveal(std::string(
            m_arranger.graph().nodes[nextAmong(found, highlights().selected.node, backwards)].name));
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
    case Qt::Key_Space:
        return foldSelection();
    case Qt::Key_Escape:
        return m_arranger.subject().focus ? m_arranger.setFocus({}) : select({});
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
    const Scene& scene = m_arranger.scene();
    const Graph& graph = m_arranger.graph();
    const QRectF box = hit.node != kNone   ? m_arranger.layout().nodes[hit.node].box
                       : hit.edge != kNone ? m_arranger.layout().edges[hit.edge].route.boundingRect()
                                           : seen();
    const QPoint position =
        byMouse ? event->globalPos() : mapToGlobal(transform().map(box.center()).toPoint());
    // What is handed on is copied, because the scene may change while a menu is open.
    if (hit.node < graph.nodes.size()) {
        select(hit);
        emit stateMenuRequested(std::string(graph.nodes[hit.node].name), position);
    } else if (hit.edge != kNone) {
        select(hit);
        const SceneEdge& drawn = scene.edges[hit.edge];
        NamedEdge edge = namedEdge(graph, graph.edges[drawn.edge]);
        // Between nested states, the menu is for all that the line stands for.
        if (scene.form == Scene::Form::Nested && std::max(drawn.from, drawn.to) < graph.nodes.size())
            edge = {nameOfNode(graph, drawn.from), nameOfNode(graph, drawn.to), edge.kind, edge.forced};
        emit edgeMenuRequested(edge, position);
    } else {
        const bool isInner = hit && scene.nodes[hit.node].isInner();
        openMenu(isInner ? std::optional(scene.nodes[hit.node].machine) : std::nullopt, position);
    }
}

} // namespace inspector
