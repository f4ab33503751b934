// A line of text in several tones.
#include "gui/widgets/text_runs.h"

#include "diagram/theme.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>

namespace inspector {
namespace {

constexpr size_t kLongestLine = 600;

/// The widest that any run may be for all to fit in `room`.
int widestAllowed(std::vector<int> widths, int room) {
    std::sort(widths.begin(), widths.end());
    int left = static_cast<int>(widths.size());
    for (const int width : widths) {
        if (width * left > room)
            return room / left;
        room -= width;
        --left;
    }
    return INT_MAX;
}

} // namespace

QColor colourOf(const Theme& theme, Tone tone) {
    switch (tone) {
    case Tone::Dim:
        return theme.mutedText;
    case Tone::Link:
        return theme.link;
    case Tone::Warning:
        return theme.warning;
    case Tone::Error:
        return theme.error;
    case Tone::Plain:
        break;
    }
    return theme.text;
}

QString lineOf(std::string_view text) {
    if (text.size() <= kLongestLine)
        return QString::fromStdString(printable(text));
    size_t end = kLongestLine;
    while (end > 0 && (text[end] & 0xC0) == 0x80)
        --end;
    return QString::fromStdString(printable(text.substr(0, end))) + "…";
}

QString nameText(std::string_view name) {
    return name.empty() ? QStringLiteral("\"\"") : lineOf(name);
}

Run stateRun(const History& history, Index state) {
    if (state == kNone)
        return {"(empty)", Tone::Dim};
    return {nameText(history.state(state).name), Tone::Plain, history.state(state).colour};
}

Runs transitionRuns(const History& history, Index transition) {
    const Transition& change = history.transition(transition);
    return {stateRun(history, stateOf(history, change.before)),
            {" → "},
            stateRun(history, stateOf(history, change.after))};
}

Run standingRun(GraphStatus status) {
    switch (status) {
    case GraphStatus::Expected:
        return {"expected, not seen", Tone::Dim};
    case GraphStatus::Unexpected:
        return {"not allowed", Tone::Error};
    case GraphStatus::Gained:
        return {"gained", Tone::Link};
    case GraphStatus::Lost:
        return {"lost", Tone::Warning};
    case GraphStatus::Plain:
        break;
    }
    return {};
}

Run severityRun(Severity severity) {
    return severity == Severity::Error ? Run{"✖ ", Tone::Error} : Run{"▲ ", Tone::Warning};
}

QString kindText(const History& history, Index transition) {
    const Transition& change = history.transition(transition);
    if (!history.context(change.context).hasReturnedId)
        return lineOf(kindText(change.kind));
    return lineOf(kindText(change.kind)) + ' ' + QString::number(history.context(change.context).returnedId);
}

QString whenText(const When& when, Clock clock) {
    QString time = lineOf(formatTime(when.timeNs, clock));
    if (when.frame == kUnknown || clock == Clock::Frames)
        return time;
    return "frame " + lineOf(formatCount(when.frame)) + " · " + time;
}

QString phaseName(Phase phase) {
    return QStringList{"input", "sim", "anim", "draw"}.value(static_cast<int>(phase));
}

QString amountText(Phase phase, float amount) {
    if (amount == 0 || phase == Phase::Input)
        return QString::number(amount, 'g', 4);
    return QString::number(amount * 1000, 'g', amount < 1 ? 3 : 6);
}

QString plainText(const Runs& runs) {
    QString text;
    for (const Run& run : runs)
        text += run.text;
    return text;
}

QString htmlOf(const QString& text) {
    return "<span style=\"white-space:pre-wrap\">" + text.toHtmlEscaped() + "</span>";
}

QString htmlOf(const Runs& runs, const Theme& theme) {
    const auto coloured = [](const QColor& colour, const QString& html) {
        return "<span style=\"color:" + colour.name() + "\">" + html + "</span>";
    };
    QString html;
    for (const Run& run : runs) {
        if (run.swatch != kNone)
            html += coloured(theme.stateColour(run.swatch), "■&nbsp;");
        html += coloured(colourOf(theme, run.tone), htmlOf(run.text));
    }
    return html;
}

QString toolTipOf(const QStringList& lines) {
    QString html = "<html>";
    for (const QString& line : lines) {
        // Qt makes a wrapping tooltip as narrow as it can, so only long lines may wrap.
        const bool wraps = line.size() > 220 && !line.startsWith("<img");
        if (line != htmlOf(QString()))
            html += QString(line.startsWith("<img") ? "<div style=\"margin-top:5px\">"
                                                    : "<div style=\"white-space:pre\">") +
                    (wraps ? line : QString(line).replace(":pre-wrap\">", ":pre\">")) + "</div>";
    }
    return html + "</html>";
}

QString htmlOf(const Picture& picture, int width) {
    const QImage image(reinterpret_cast<const uchar*>(picture.rgb.data()), picture.width, picture.height,
                       picture.width * 3, QImage::Format_RGB888);
    QBuffer png;
    if (image.isNull() ||
        !image.scaled(width, width, Qt::KeepAspectRatio, Qt::SmoothTransformation).save(&png, "PNG"))
        return {};
    return "<img src=\"data:image/png;base64," + QString::fromLatin1(png.data().toBase64()) + "\">";
}

void paintRuns(QPainter& painter, const QRect& rect, const Runs& runs, const Theme& theme) {
    const QFontMetrics metrics = painter.fontMetrics();
    const int side = metrics.height() * 3 / 5;
    const int swatchWidth = side + 5;
    int room = rect.width();
    std::vector<int> widths;
    for (const Run& run : runs) {
        widths.push_back(metrics.horizontalAdvance(run.text));
        room -= run.swatch == kNone ? 0 : swatchWidth;
    }
    const int widest = widestAllowed(widths, std::max(room, 0));
    const int baseline = rect.top() + (rect.height() - metrics.height()) / 2 + metrics.ascent();
    int x = rect.left();
    for (int i = 0; i < runs.size() && x < rect.right(); ++i) {
        if (runs[i].swatch != kNone) {
            painter.fillRect(x, rect.top() + (rect.height() - side + 1) / 2, side, side,
                             theme.stateColour(runs[i].swatch));
            x += swatchWidth;
        }
        const bool fits = widths[i] <= widest;
        const QString text = fits ? runs[i].text : metrics.elidedText(runs[i].text, Qt::ElideRight, widest);
        painter.setPen(colourOf(theme, runs[i].tone));
        painter.drawText(x, baseline, text);
        x += fits ? widths[i] : metrics.horizontalAdvance(text);
    }
}

QFont scaledFont(const QFont& font, double factor) {
    QFont scaled = font;
    if (font.pixelSize() > 0)
        scaled.setPixelSize(std::max(1, qRound(font.pixelSize() * factor)));
    else
        scaled.setPointSizeF(font.pointSizeF() * factor);
    return scaled;
}

QFont headingFont(const QFont& font) {
    QFont heading = scaledFont(font, 0.86);
    heading.setBold(true);
    heading.setLetterSpacing(QFont::AbsoluteSpacing, 0.7);
    return heading;
}

} // namespace inspector
