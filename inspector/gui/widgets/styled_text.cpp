#include "gui/widgets/styled_text.h"

#include "base/cutting.h"
#include "diagram/scene.h"

#include <QPainter>

namespace inspector {
namespace {

constexpr size_t kLongestLine = 600;

/// The widest that any span may be for all to fit in `room`.
int widestAllowed(std::vector<int> widths, int room) {
    std::ranges::sort(widths);
    int left = static_cast<int>(widths.size());
    for (const int width : widths) {
        if (width * left > room)
            return room / left;
        room -= width;
        --left;
    }
    return INT_MAX;
}

QColor colourOf(const Theme& theme, Tone tone) {
    const QColor colours[] = {theme.text, theme.mutedText, theme.link, theme.warning, theme.error};
    return colours[static_cast<int>(tone)];
}

QString textOf(const Span& span) {
    return span.isName ? displayName(span.text) : displayText(span.text);
}

} // namespace

QString displayText(std::string_view text) {
    if (text.size() <= kLongestLine)
        return QString::fromStdString(printable(text));
    return QString::fromStdString(printable(cutTo(text, kLongestLine))) + "…";
}

QString displayName(std::string_view name) {
    return name.empty() ? QStringLiteral("\"\"") : displayText(name);
}

QString displayText(const StyledText& text) {
    QString line;
    for (const Span& span : text)
        line += textOf(span);
    return line;
}

QStringList displayLines(const std::vector<std::string>& lines) {
    QStringList shown;
    for (const std::string& line : lines)
        shown.append(displayText(line));
    return shown;
}

QStringList displayParagraph(std::string_view text) {
    constexpr int kMostLines = 20;
    QStringList shown;
    for (size_t begin = 0; begin < text.size();) {
        if (shown.size() == kMostLines)
            return shown << "…";
        const size_t end = std::min(text.find('\n', begin), text.size());
        shown.append(displayText(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return shown;
}

QString htmlOf(const StyledText& text, const Theme& theme) {
    const auto coloured = [](const QColor& colour, const QString& html) {
        return "<span style=\"white-space:pre-wrap; color:" + colour.name() + "\">" + html + "</span>";
    };
    QString html;
    for (const Span& span : text) {
        if (span.swatch != kNone)
            html += coloured(theme.stateColour(span.swatch), "■&nbsp;");
        html += coloured(colourOf(theme, span.tone), textOf(span).toHtmlEscaped());
    }
    return html;
}

QString htmlOf(const ToolTip& tip) {
    constexpr int kPictureSize = 220;
    QString html = "<html>";
    const auto addLine = [&](const QString& line, const char* style) {
        // Qt makes a wrapping tooltip as narrow as it can, so only long lines may wrap.
        const QString wrapping = line.size() > 180 ? "pre-wrap" : "pre";
        if (!line.isEmpty())
            html += "<div style=\"white-space:pre\"><span style=\"white-space:" + wrapping + style + "\">" +
                    line.toHtmlEscaped() + "</span></div>";
    };
    addLine(tip.title, "; font-weight:bold");
    for (const QString& line : tip.lines)
        addLine(line, "");
    if (const QImage image = imageOf(tip.picture); !image.isNull()) {
        const QImage small =
            image.scaled(kPictureSize, kPictureSize, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        html += "<div style=\"margin-top:5px\"><img src=\"" + dataUrlOf(small) + "\"></div>";
    }
    addLine(tip.hint, "; font-style:italic");
    return html + "</html>";
}

void paintText(QPainter& painter, const QRect& rect, const StyledText& text, const Theme& theme) {
    const QFontMetrics metrics = painter.fontMetrics();
    const int side = metrics.height() * 3 / 5;
    const int swatchWidth = side + 5;
    int room = rect.width();
    QStringList parts;
    std::vector<int> widths;
    for (const Span& span : text) {
        widths.push_back(metrics.horizontalAdvance(parts.emplace_back(textOf(span))));
        room -= span.swatch == kNone ? 0 : swatchWidth;
    }
    const int widest = widestAllowed(widths, std::max(room, 0));
    const int baseline = rect.top() + (rect.height() - metrics.height()) / 2 + metrics.ascent();
    int x = rect.left();
    for (int i = 0; i < parts.size() && x < rect.right(); ++i) {
        if (text[i].swatch != kNone) {
            painter.fillRect(x, rect.top() + (rect.height() - side + 1) / 2, side, side,
                             theme.stateColour(text[i].swatch));
            x += swatchWidth;
        }
        const bool fits = widths[i] <= widest;
        const QString shown =
            fits ? parts[i]
                 : metrics.elidedText(parts[i], text[i].isName ? Qt::ElideMiddle : Qt::ElideRight, widest);
        painter.setPen(colourOf(theme, text[i].tone));
        painter.drawText(x, baseline, shown);
        x += fits ? widths[i] : metrics.horizontalAdvance(shown);
    }
}

QFont scaledFont(QFont font, double factor) {
    if (font.pixelSize() > 0)
        font.setPixelSize(std::max(1, qRound(font.pixelSize() * factor)));
    else
        font.setPointSizeF(font.pointSizeF() * factor);
    return font;
}

QFont headingFont(const QFont& font) {
    QFont heading = scaledFont(font, 0.86);
    heading.setBold(true);
    heading.setLetterSpacing(QFont::AbsoluteSpacing, 0.7);
    return heading;
}

} // namespace inspector
