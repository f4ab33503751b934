// Explains the kinds of line and mark that a diagram has.
#include "diagram/layout/route.h"
#include "diagram/paint/drawing.h"
#include "words/labels.h"

namespace inspector {
namespace {

constexpr double kSampleWidth = 38;
constexpr double kGap = 6;
constexpr double kMargin = 6;

QString wordsFor(LegendItem item) {
    constexpr const char* kWords[] = {"transition",
                                      "push and its pop",
                                      "pop",
                                      kForced,
                                      "expected, not seen",
                                      kNotAllowed,
                                      "only in the second run",
                                      "only in the first run",
                                      "from an empty stack",
                                      "to an empty stack",
                                      "warning",
                                      "error",
                                      "other ways in",
                                      "entered from many states",
                                      kNeverVisited};
    return QLatin1String(kWords[static_cast<int>(item)]);
}

constexpr std::pair<GraphStatus, LegendItem> kStatuses[] = {{GraphStatus::Expected, LegendItem::Expected},
                                                            {GraphStatus::Unexpected, LegendItem::Unexpected},
                                                            {GraphStatus::Gained, LegendItem::Gained},
                                                            {GraphStatus::Lost, LegendItem::Lost}};

SceneEdge sampleEdge(LegendItem item) {
    SceneEdge edge;
    edge.pop = item == LegendItem::PushAndPop ? 0 : kNone;
    edge.isPop = item == LegendItem::Pop;
    edge.forced = item == LegendItem::Forced;
    for (const auto& [status, its] : kStatuses) {
        if (its == item)
            edge.status = status;
    }
    return edge;
}

} // namespace

std::set<LegendItem> legendOf(const Scene& scene) {
    std::set<LegendItem> items;
    const auto addFinding = [&](Severity severity) {
        if (severity != Severity::Off)
            items.insert(severity == Severity::Error ? LegendItem::Error : LegendItem::Warning);
    };
    for (const SceneEdge& edge : scene.edges) {
        if (edge.quiet && !edge.notable)
            continue;
        addFinding(edge.finding);
        for (const auto& [status, item] : kStatuses) {
            if (status == edge.status)
                items.insert(item);
        }
        if (edge.forced)
            items.insert(LegendItem::Forced);
        if (edge.pop != kNone)
            items.insert(LegendItem::PushAndPop);
        else if (edge.isPop)
            items.insert(LegendItem::Pop);
        else if (!edge.forced && edge.status == GraphStatus::Plain)
            items.insert(LegendItem::Plain);
    }
    for (const SceneNode& node : scene.nodes) {
        addFinding(node.finding);
        if (!node.waysIn.isEmpty())
            items.insert(node.isHub ? LegendItem::Hub : LegendItem::OtherWays);
        if (node.isState() && !node.visited && (node.compact || node.caption.isEmpty()))
            items.insert(LegendItem::NeverVisited);
        if (node.isMarker())
            items.insert(node.role == SceneNode::Role::Start ? LegendItem::Start : LegendItem::End);
    }
    return items;
}

double legendItemWidth(const DiagramFonts& fonts, LegendItem item) {
    return kSampleWidth + kGap + fonts.width(TextRole::Caption, wordsFor(item));
}

void drawLegendItem(Surface& surface, LegendItem item, const Theme& theme, QPointF topLeft) {
    const QPointF left = topLeft + QPointF(0, kLegendRowHeight / 2);
    const QPointF span(kSampleWidth, 0);
    const QPointF mark = left + span - QPointF(9, 0);
    if (item == LegendItem::Start || item == LegendItem::End) {
        const auto role = item == LegendItem::Start ? SceneNode::Role::Start : SceneNode::Role::End;
        drawMarker(surface, role, boxAround(mark, {12, 12}), theme.mutedText);
    } else if (item == LegendItem::Warning || item == LegendItem::Error) {
        drawFindingMark(surface, item == LegendItem::Error ? Severity::Error : Severity::Warning, theme,
                        mark);
    } else if (item == LegendItem::OtherWays) {
        surface.text(left + span, Surface::Anchor::Right, TextRole::Badge, theme.mutedText,
                     QString::fromStdString(waysInText({.otherWays = 2})));
    } else if (item == LegendItem::NeverVisited) {
        surface.box(boxAround(mark - QPointF(4, 0), {24, 13}), 4, {}, {theme.mutedText, 1, Dash::Dashed});
    } else if (item == LegendItem::Hub) {
        for (const double gap : {0.0, 2.5})
            surface.box(grown(boxAround(mark - QPointF(4, 0), {20, 9}), gap), 3 + gap, {}, {theme.mutedText});
    } else {
        drawArrow(surface, QPolygonF({left, left + span / 3, left + span * 2 / 3, left + span}),
                  arrowOf(sampleEdge(item), theme), theme);
    }
    surface.text(left + span + QPointF(kGap, 0), Surface::Anchor::Left, TextRole::Caption, theme.mutedText,
                 wordsFor(item));
}

QSizeF legendSize(const Scene& scene) {
    const std::set<LegendItem> items = legendOf(scene);
    if (items.empty())
        return {0, 0};
    const DiagramFonts fonts;
    double width = 0;
    for (const LegendItem item : items)
        width = std::max(width, legendItemWidth(fonts, item));
    return {width + 2 * kMargin, static_cast<double>(items.size()) * kLegendRowHeight + 2 * kMargin};
}

void paintLegend(QPainter& painter, const Scene& scene, const Theme& theme, QPointF topLeft) {
    PainterSurface surface(painter);
    QColor background = theme.canvas;
    background.setAlpha(220);
    surface.box(QRectF(topLeft, legendSize(scene)), 6, background);
    topLeft += QPointF(kMargin, kMargin);
    for (const LegendItem item : legendOf(scene)) {
        drawLegendItem(surface, item, theme, topLeft);
        topLeft.ry() += kLegendRowHeight;
    }
}

} // namespace inspector
