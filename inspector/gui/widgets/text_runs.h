// A line of text in several tones, as the panels paint it. It is never markup, so names stay text.
#pragma once

#include "history/graph.h"

#include <QColor>
#include <QList>
#include <QMetaType>
#include <QString>

class QFont;
class QPainter;
class QRect;

namespace inspector {

struct Theme;

enum class Tone : uint8_t { Plain, Dim, Link, Warning, Error };
QColor colourOf(const Theme& theme, Tone tone);

struct Run {
    QString text;
    Tone tone = Tone::Plain;
    /// A state's colour number, for a square before the text; or kNone.
    Index swatch = kNone;
    bool operator==(const Run&) const = default;
};
using Runs = QList<Run>;

/// Users' text for one line: control characters are escaped, and a very long text is cut.
QString lineOf(std::string_view text);
/// The same, with something to see for an empty name.
QString nameText(std::string_view name);
/// A state with its colour; kNone is the empty stack.
Run stateRun(const History& history, Index state);
/// From top state to top state.
Runs transitionRuns(const History& history, Index transition);
/// "not allowed"; no text for GraphStatus::Plain.
Run standingRun(GraphStatus status);
/// A triangle for a warning, a cross for an error, and a space.
Run severityRun(Severity severity);
/// "switch base", "returned 3"
QString kindText(const History& history, Index transition);
/// "frame 10,380 · 2:53.0", with as much as the history knows.
QString whenText(const When& when, Clock clock);
/// "input", "sim", "anim" or "draw"
QString phaseName(Phase phase);
/// Input counts events; the other phases are in milliseconds.
QString amountText(Phase phase, float amount);

QString plainText(const Runs& runs);
/// Escaped, with spaces and line breaks kept.
QString htmlOf(const QString& text);
QString htmlOf(const Runs& runs, const Theme& theme);
/// A tooltip, from lines of HTML.
QString toolTipOf(const QStringList& lines);
/// An HTML image that holds its own pixels.
QString htmlOf(const Picture& picture, int width);

/// In the painter's font, centred vertically. Where there is too little room, the longest runs are elided.
void paintRuns(QPainter& painter, const QRect& rect, const Runs& runs, const Theme& theme);

QFont scaledFont(const QFont& font, double factor);
/// Small, bold and spaced, for the capitals that head a section.
QFont headingFont(const QFont& font);

} // namespace inspector

Q_DECLARE_METATYPE(inspector::Runs)
