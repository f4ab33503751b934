// SVG for a web page to hold. writeSvg() makes a file of its own.
#pragma once

#include "diagram/paint/surface.h"

#include <functional>

namespace inspector {

/// Gives the text that stands for an opaque colour, such as "#rrggbb".
using ColourText = std::function<QString(const QColor&)>;

/// An `svg` element of the class `role`, showing the part `viewBox` of what `draw` draws.
std::string svgElement(const char* role, const QRectF& viewBox, const ColourText& colourText,
                       const std::function<void(Surface&)>& draw);

} // namespace inspector
