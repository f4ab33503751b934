// A small layered layout, for the states in one box. It knows sizes only.
#pragma once

#include "base/shared_vector.h"

#include <QPolygonF>
#include <QRectF>

#include <vector>

namespace inspector {

struct LayerLink {
    /// They differ.
    Index from = 0;
    Index to = 0;
    QSizeF label{0, 0};
};

/// Everything lies within (0, 0) and `size`.
struct Layers {
    QSizeF size{0, 0};
    /// Parallel to the sizes.
    std::vector<QRectF> boxes;
    /// Parallel to the links. No label lies on a box or on another label.
    std::vector<QPolygonF> routes;
    std::vector<QRectF> labels;
};

/// Downwards or to the right, from the first box. Boxes that no link touches come last, in a grid.
Layers layOutLayers(const std::vector<QSizeF>& sizes, std::vector<LayerLink> links, bool leftToRight);

} // namespace inspector
