#include "gui/panels/graph/graph_camera.h"

#include <algorithm>

namespace inspector {
namespace {

constexpr int kMoveMs = 320;
constexpr double kLeastZoom = 0.005;
constexpr double kMostFittedZoom = 1.15;
/// The share of the view that is kept free beside what is brought into it.
constexpr double kAir = 0.2;

/// How far a view must move along one axis. What is larger than the view shows its beginning.
double shiftToInclude(double viewFrom, double viewTo, double from, double to) {
    const double spare = (viewTo - viewFrom) - (to - from);
    const double air = std::clamp(spare / 2, 0.0, (viewTo - viewFrom) * kAir);
    if (from < viewFrom || spare < 0)
        return from - air - viewFrom;
    return to > viewTo ? to + air - viewTo : 0;
}

} // namespace

void prepareMove(QVariantAnimation& animation) {
    animation.setDuration(kMoveMs);
    animation.setEasingCurve(QEasingCurve::InOutCubic);
    animation.setStartValue(0.0);
    animation.setEndValue(1.0);
}

QTransform Camera::transform(const QRectF& room) const {
    QTransform transform;
    transform.translate(room.center().x(), room.center().y());
    transform.scale(zoom, zoom);
    return transform.translate(-centre.x(), -centre.y());
}

QRectF Camera::sees(QSizeF room) const {
    QRectF seen({}, room / zoom);
    seen.moveCenter(centre);
    return seen;
}

Camera Camera::including(const QRectF& box, QSizeF room) const {
    const QRectF seen = sees(room);
    return {centre + QPointF(shiftToInclude(seen.left(), seen.right(), box.left(), box.right()),
                             shiftToInclude(seen.top(), seen.bottom(), box.top(), box.bottom())),
            zoom};
}

Camera fittedCamera(const QRectF& bounds, QSizeF room) {
    if (bounds.isEmpty())
        return {};
    const double zoom = std::min(room.width() / bounds.width(), room.height() / bounds.height());
    return {bounds.center(), std::clamp(zoom, kLeastZoom, kMostFittedZoom)};
}

GraphCamera::GraphCamera() {
    prepareMove(m_glide);
    connect(&m_glide, &QVariantAnimation::valueChanged, this, &GraphCamera::moved);
}

Camera GraphCamera::now() const {
    if (!isMoving())
        return m_target;
    const double done = m_glide.currentValue().toDouble();
    return {m_start.centre * (1 - done) + m_target.centre * done,
            m_start.zoom * (1 - done) + m_target.zoom * done};
}

void GraphCamera::jumpTo(const Camera& camera) {
    m_glide.stop();
    m_target = camera;
    emit moved();
}

void GraphCamera::glideTo(const Camera& camera) {
    if (camera == m_target)
        return;
    m_start = now();
    m_glide.stop();
    m_target = camera;
    m_glide.start();
}

} // namespace inspector
