// Dresses the whole application in a theme, and draws the few icons that it has.
#pragma once

#include <QIcon>

namespace inspector {

struct Theme;
enum class Severity : uint8_t;

void applyTheme(const Theme& theme);

/// The same picture as resources/statescope.svg, which the desktop shows.
QIcon applicationIcon();

enum class Glyph : uint8_t { Play, Pause, Restart };
QIcon glyphIcon(Glyph glyph, const QColor& colour);
/// The arrow of a combo box, at its size.
QIcon arrowIcon();
QIcon severityIcon(Severity severity, const Theme& theme);

} // namespace inspector
