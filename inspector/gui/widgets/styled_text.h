// Shows the text that words/ makes: painted, as HTML and in tooltips. The game's own text stays text.
#pragma once

#include "diagram/theme.h"
#include "words/rows.h"

#include <QStringList>

class QFont;
class QPainter;
class QRect;

namespace inspector {

/// The game's text for one line: control characters are escaped, and a very long text is cut.
QString displayText(std::string_view text);
QString displayText(const StyledText& text);
/// The same, with something to see for an empty name.
QString displayName(std::string_view name);
QStringList displayLines(const std::vector<std::string>& lines);
/// The first lines of a text that may have several.
QStringList displayParagraph(std::string_view text);

QString htmlOf(const StyledText& text, const Theme& theme);

/// All of its text is plain, and any part may be empty.
struct ToolTip {
    QString title;
    QStringList lines;
    std::shared_ptr<const Picture> picture;
    /// What a click would do.
    QString hint;
};
QString htmlOf(const ToolTip& tip);

/// In the painter's font, centred vertically. Where there is too little room, the longest spans are elided.
void paintText(QPainter& painter, const QRect& rect, const StyledText& text, const Theme& theme);

QFont scaledFont(QFont font, double factor);
/// Small, bold and spaced, for the capitals that head a section.
QFont headingFont(const QFont& font);

} // namespace inspector
