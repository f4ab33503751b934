// What part of a diagram is in view, and the glide from one part to another.
#pragma once

#include <QTransform>
#include <QVariantAnimation>

namespace inspector {

/// States that move and a camera that glides keep in step.
void prepareMove(QVariantAnimation& animation);

struct Camera {
    /// The point of the layout that is in the middle of the view.
    QPointF centre;
    double zoom = 1;
    bool operator==(const Camera&) const = default;

    /// From the layout's coordinates to those in which `room` is given.
    QTransform transform(const QRectF& room) const;
    /// The part of the layout that fills a view of this size.
    QRectF sees(QSizeF room) const;
    /// Moved no further than it takes to have the box in view, with some air around it.
    Camera including(const QRectF& box, QSizeF room) const;
};

/// Shows all of `bounds`, and enlarges a small diagram only a little.
Camera fittedCamera(const QRectF& bounds, QSizeF room);

class GraphCamera : public QObject {
    Q_OBJECT
public:
    GraphCamera();

    Camera now() const;
    const Camera& target() const { return m_target; }
    bool isMoving() const { return m_glide.state() == QAbstractAnimation::Running; }

    void jumpTo(const Camera& camera);
    void glideTo(const Camera& camera);

signals:
    void moved();

private:
    Camera m_start;
    Camera m_target;
    QVariantAnimation m_glide;
};

} // namespace inspector
