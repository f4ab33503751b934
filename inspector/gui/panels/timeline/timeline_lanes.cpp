#include "gui/panels/timeline/timeline_lanes.h"

#include "diagram/paint/painter.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/styled_text.h"
#include "words/finding_text.h"
#include "words/stack_text.h"

#include <QPainter>

#include <set>

namespace inspector {
namespace {

constexpr int kMarkStrip = 14;
constexpr int kLaneGap = 5;
/// Marks closer than this would hide each other.
constexpr int kMarkSpacing = 8;
/// A deep stack is squeezed to about this height.
constexpr int kTallestLane = 150;

double xOf(const LaneViewport& viewport, int64_t timeNs) {
    return viewport.area.left() +
           std::clamp(pixelOf(viewport.scale, timeNs), -20.0, viewport.scale.width + 20);
}

std::vector<LaneMark> marksOf(const ViewModel& model, const LaneViewport& viewport, const Lane& lane,
                              const std::vector<Bar>& bars) {
    const History& history = *model.history();
    std::vector<LaneMark> marks;
    std::set<int> taken;
    const auto add = [&](Index finding, const Occurrence& at) {
        const double x = xOf(viewport, at.timeNs);
        if (at.timeNs >= viewport.scale.fromNs && at.timeNs <= viewport.scale.toNs() &&
            taken.insert(static_cast<int>(x) / kMarkSpacing).second)
            marks.push_back({finding, at, {x, 0}});
    };
    const int64_t spacingNs = nsPerPixel(viewport.scale) * kMarkSpacing;
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
        for (Index index = 0; index < model.findings().size(); ++index) {
            const Finding& finding = model.findings()[index];
            const bool everywhere = finding.machine.empty() && lane.machine == 0;
            if (finding.severity != severity ||
                (finding.machine != history.machine(lane.machine).name && !everywhere))
                continue;
            for (int64_t from = viewport.scale.fromNs; from <= viewport.scale.toNs();) {
                const Index next =
                    finding.occurrences.countWhile([&](const When& at) { return at.timeNs < from; });
                if (next == finding.occurrences.size())
                    break;
                add(index, finding.occurrences[next]);
                from = finding.occurrences[next].timeNs + spacingNs;
            }
        }
    }
    for (const Bar& bar : bars) {
        // Visit::kBoundary and kNone both lie beyond the transitions.
        for (const Index transition : {history.visit(bar.visit).entered, history.visit(bar.visit).left}) {
            if (transition < history.transitions().size() && history.transition(transition).forced)
                add(kNone, {whenOf(history, transition)});
        }
    }
    return marks;
}

/// The parts of the bars that none lies over, all at depth 0.
std::vector<Bar> topmostOf(const std::vector<Bar>& bars) {
    std::vector<std::vector<Bar>> rows;
    for (const Bar& bar : bars) {
        rows.resize(std::max<size_t>(rows.size(), bar.depth + 2));
        rows[bar.depth].push_back(bar);
    }
    std::vector<Bar> parts;
    for (size_t depth = 0; depth + 1 < rows.size(); ++depth) {
        auto over = rows[depth + 1].begin();
        for (const Bar& bar : rows[depth]) {
            int64_t from = bar.beginNs;
            for (; over != rows[depth + 1].end() && over->beginNs < bar.endNs; ++over) {
                if (from < over->beginNs)
                    parts.push_back({bar.visit, 0, from, over->beginNs});
                from = std::max(from, over->endNs);
                // It outlasts this bar, so it covers part of the next one too.
                if (over->endNs > bar.endNs)
                    break;
            }
            if (from < bar.endNs)
                parts.push_back({bar.visit, 0, from, bar.endNs});
        }
    }
    return parts;
}

QRectF boxOf(const Bar& bar, const LaneViewport& viewport, int top, int rowHeight) {
    const double left = std::round(xOf(viewport, bar.beginNs));
    const double width = std::round(xOf(viewport, bar.endNs)) - left;
    return {left, top + rowHeight * static_cast<double>(bar.depth),
            width > 4 ? width - 1 : std::max(width, 1.0),
            rowHeight - (rowHeight > 17  ? 2.0
                         : rowHeight > 6 ? 1.0
                                         : 0.0)};
}

void paintRuler(QPainter& painter, const ViewModel& model, const LaneViewport& viewport) {
    const Theme& theme = model.theme();
    painter.setFont(rulerFont(viewport.font));
    painter.setPen(theme.mutedText);
    for (const RulerLabel& label : rulerLabels(model.history()->clock, viewport)) {
        painter.fillRect(label.box.left(), 5, 1, viewport.area.top() - 8, theme.faintText);
        painter.fillRect(label.box.left(), viewport.area.top(), 1, viewport.area.height(),
                         mixed(theme.window, theme.border, 0.6));
        if (label.box.right() <= viewport.area.right() &&
            label.box.intersects(painter.clipBoundingRect().toRect()))
            painter.drawText(label.box, Qt::AlignRight | Qt::AlignVCenter, label.text);
    }
}

void paintBar(QPainter& painter, const LaneBar& placed, const ViewModel& model,
              const LaneViewport& viewport) {
    const History& history = *model.history();
    const Theme& theme = model.theme();
    const State& state = history.stateOfVisit(placed.bar.visit);
    const QColor colour = theme.stateColour(state.colour);
    if (placed.box.width() < 7 || placed.box.height() < 7) {
        painter.fillRect(placed.box.toRect(), colour);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(placed.box, 3, 3);
    const QRectF label =
        placed.box.intersected(viewport.area.adjusted(0, -1000, 0, 1000)).adjusted(4, 0, -2, 0);
    if (label.width() < 24 || label.height() < painter.fontMetrics().height() - 2)
        return;
    const QString text = painter.fontMetrics().elidedText(displayName(state.name), Qt::ElideRight,
                                                          static_cast<int>(label.width()));
    painter.setPen(theme.textOnState);
    if (text.size() > 2 || !text.endsWith(u'…'))
        painter.drawText(label, Qt::AlignVCenter | Qt::TextDontClip, text);
}

void paintMark(QPainter& painter, const LaneMark& mark, const ViewModel& model) {
    if (mark.finding != kNone) {
        paintFindingMark(painter, model.findings()[mark.finding].severity, model.theme(), mark.centre);
        return;
    }
    const QPointF at = mark.centre;
    painter.setPen(Qt::NoPen);
    painter.setBrush(model.theme().link);
    painter.drawPolygon(
        QPolygonF({at + QPointF(0, -5), at + QPointF(5, 0), at + QPointF(0, 5), at + QPointF(-5, 0)}));
}

QRectF gapBox(const Gap& gap, const LaneViewport& viewport) {
    const double left = xOf(viewport, gap.fromNs);
    return {left, static_cast<double>(viewport.area.top()),
            std::max(xOf(viewport, gap.at.timeNs) - left, 5.0), static_cast<double>(viewport.area.height())};
}

/// Those in view, leaving out any that fall on the same pixels as the one before.
std::vector<const Gap*> gapsIn(const History& history, const LaneViewport& viewport) {
    std::vector<const Gap*> gaps;
    for (int64_t from = viewport.scale.fromNs;;) {
        const Index next = history.gaps().countWhile([&](const Gap& gap) { return gap.at.timeNs < from; });
        if (next == history.gaps().size() || history.gap(next).fromNs > viewport.scale.toNs())
            return gaps;
        gaps.push_back(&history.gap(next));
        from = history.gap(next).at.timeNs + 2 * nsPerPixel(viewport.scale);
    }
}

void paintGaps(QPainter& painter, const ViewModel& model, const LaneViewport& viewport) {
    const Theme& theme = model.theme();
    for (const Gap* gap : gapsIn(*model.history(), viewport)) {
        const QRectF box = gapBox(*gap, viewport);
        painter.fillRect(box, theme.window);
        painter.fillRect(box, QBrush(theme.warning, Qt::BDiagPattern));
        const QString text = ' ' + displayText(formatCount(gap->lost)) + " lost ";
        const QRectF label = painter.boundingRect(box, Qt::AlignCenter, text);
        if (label.width() > box.width())
            continue;
        painter.fillRect(label, theme.window);
        painter.setPen(theme.warning);
        painter.drawText(label, Qt::AlignCenter, text);
    }
}

void paintName(QPainter& painter, const Lane& lane, const ViewModel& model, const LaneViewport& viewport) {
    const History& history = *model.history();
    const bool selected = lane.machine == model.machine();
    const StyledText name{nameSpan(history.machine(lane.machine).name, selected ? Tone::Plain : Tone::Dim),
                          {lane.instance == kNone ? "" : instanceSuffix(history, lane.instance), Tone::Dim}};
    if (selected)
        painter.fillRect(3, lane.box.top(), 3, lane.box.height() - 1, model.theme().link);
    paintText(painter,
              QRect(12, lane.box.top(), viewport.area.left() - 18,
                    std::max(lane.rowHeight - 1, painter.fontMetrics().height())),
              name, model.theme());
}

} // namespace

const Lane* Lanes::laneAt(int y) const {
    for (const Lane& lane : lanes) {
        if (y >= lane.box.top() && y <= lane.box.bottom() + kLaneGap)
            return &lane;
    }
    return nullptr;
}

const LaneBar* Lanes::barAt(QPoint point) const {
    const Lane* lane = laneAt(point.y());
    if (!lane)
        return nullptr;
    // The narrowest wins, or a short visit beside a long one could never be pointed at.
    const LaneBar* best = nullptr;
    for (const LaneBar& bar : lane->bars) {
        if (bar.box.adjusted(-1, 0, 1, 1).contains(point) && (!best || bar.box.width() < best->box.width()))
            best = &bar;
    }
    return best;
}

const LaneMark* Lanes::markAt(QPoint point) const {
    const Lane* lane = laneAt(point.y());
    if (!lane)
        return nullptr;
    for (const LaneMark& mark : lane->marks) {
        if (QLineF(mark.centre, point).length() <= 7)
            return &mark;
    }
    return nullptr;
}

Lanes layOutLanes(const ViewModel& model, const LaneViewport& viewport, std::vector<Index>& depths) {
    const History& history = *model.history();
    depths.resize(history.machines().size(), 1);
    const int textHeight = QFontMetrics(viewport.font).height();
    std::vector<bool> marked;
    int spare = viewport.area.height() + kLaneGap;
    int allRows = 0;
    for (Index machine = 0; machine < depths.size(); ++machine) {
        const std::string& name = history.machine(machine).name;
        marked.push_back(std::ranges::find(model.findings(), name, &Finding::machine) !=
                         model.findings().end());
        spare -= kLaneGap + (marked.back() ? kMarkStrip : 0);
        allRows += static_cast<int>(depths[machine]);
    }
    const bool crowded = allRows * (textHeight + 2) > spare && model.machine() != kNone;
    if (crowded)
        allRows = static_cast<int>(depths[model.machine()] + depths.size() - 1);
    const int usualRow = std::clamp(spare / std::max(allRows, 1), textHeight, textHeight + 9);

    Lanes result;
    for (Index machine = 0; machine < depths.size(); ++machine) {
        const bool folded = crowded && machine != model.machine();
        const auto rows = [&] { return folded ? 1 : static_cast<int>(depths[machine]); };
        const auto rowHeight = [&] { return std::clamp(kTallestLane / rows(), 2, usualRow); };
        const auto height = [&] { return rows() * rowHeight() + (marked[machine] ? kMarkStrip : 0); };
        const int top = viewport.area.top() - viewport.scrolled + result.height;
        if (top <= viewport.area.bottom() && top + height() + kMarkStrip >= viewport.area.top()) {
            Lane lane{machine, model.instanceOf(machine)};
            const std::vector<Bar> bars = barsBetween(history, lane.instance, viewport.scale.fromNs,
                                                      viewport.scale.toNs(), nsPerPixel(viewport.scale));
            for (const Bar& bar : bars)
                depths[machine] = std::max(depths[machine], bar.depth + 1);
            lane.rowHeight = rowHeight();
            for (const Bar& bar : folded ? topmostOf(bars) : bars)
                lane.bars.push_back({bar, boxOf(bar, viewport, top, lane.rowHeight)});
            lane.marks = marksOf(model, viewport, lane, bars);
            for (LaneMark& mark : lane.marks)
                mark.centre.setY(top + rows() * lane.rowHeight + kMarkStrip / 2.0 - 1);
            marked[machine] = marked[machine] || !lane.marks.empty();
            lane.box = {viewport.area.left(), top, viewport.area.width(), height()};
            result.lanes.push_back(std::move(lane));
        }
        if (machine == model.machine())
            result.selected = {0, result.height, 1, height()};
        result.height += height() + (machine + 1 < depths.size() ? kLaneGap : 0);
    }
    return result;
}

QFont rulerFont(const QFont& font) {
    return scaledFont(font, 0.9);
}

std::vector<RulerLabel> rulerLabels(Clock clock, const LaneViewport& viewport) {
    const QFontMetrics metrics(rulerFont(viewport.font));
    const int spacing = metrics.horizontalAdvance('0') * (viewport.scale.spanNs < 100'000'000 ? 18 : 14);
    std::vector<RulerLabel> labels;
    for (const Tick& tick : ticksOf(viewport.scale, clock, spacing)) {
        const QString text = QString::fromStdString(tick.label);
        labels.push_back({text,
                          {qRound(xOf(viewport, tick.timeNs)), 1, metrics.horizontalAdvance(text) + 6,
                           viewport.area.top() - 1}});
    }
    return labels;
}

int namesWidth(const History& history, const QFont& font) {
    if (history.instances().size() <= 1 && history.machines().size() <= 1)
        return 0;
    const QFontMetrics metrics(font);
    int widest = 0;
    for (Index index = 0; index < std::min<Index>(history.machines().size(), 50); ++index) {
        const Machine& machine = history.machine(index);
        widest = std::max(widest, metrics.horizontalAdvance(displayName(machine.name) +
                                                            (machine.instancesOpened > 1 ? " #0000" : "")));
    }
    return std::min(widest, metrics.horizontalAdvance('0') * 18) + 10;
}

void paintLanes(QPainter& painter, const Lanes& lanes, const ViewModel& model, const LaneViewport& viewport,
                const QRect& dirty) {
    painter.setClipRect(dirty);
    painter.fillRect(dirty, model.theme().window);
    if (model.history()->machines().empty())
        return;
    paintRuler(painter, model, viewport);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(viewport.area & dirty);
    for (const Lane& lane : lanes.lanes) {
        // Narrow bars last, since a bar of one pixel shares it with its neighbour.
        for (const bool narrow : {false, true}) {
            for (const LaneBar& bar : lane.bars) {
                if ((bar.box.width() <= 1) == narrow && bar.box.right() >= dirty.left())
                    paintBar(painter, bar, model, viewport);
            }
        }
    }
    paintGaps(painter, model, viewport);
    painter.setClipRect(viewport.area.adjusted(-viewport.area.left(), 0, 10, 0) & dirty);
    const bool named = dirty.left() < viewport.area.left() && namesWidth(*model.history(), viewport.font) > 0;
    for (const Lane& lane : lanes.lanes) {
        // The worst come first in the list, and must end up on top.
        for (auto mark = lane.marks.rbegin(); mark != lane.marks.rend(); ++mark)
            paintMark(painter, *mark, model);
        painter.setFont(viewport.font);
        if (named)
            paintName(painter, lane, model, viewport);
    }
}

QString toolTipAt(const Lanes& lanes, const ViewModel& model, const LaneViewport& viewport, QPoint point) {
    const History& history = *model.history();
    if (const LaneMark* mark = lanes.markAt(point)) {
        if (mark->finding == kNone) {
            return htmlOf(
                ToolTip{.title = "Forced " + displayText(transitionText(history, mark->at.position - 1)),
                        .lines = {displayText(whenText(history, mark->at, Medium::Graphical))}});
        }
        const Finding& finding = model.findings()[mark->finding];
        const std::string about =
            std::string(nameOf(finding.severity)) + " · " + occurrenceText(history, finding, mark->at);
        return htmlOf(ToolTip{.lines = displayLines({finding.message, about})});
    }
    if (point.x() < viewport.area.left()) {
        const Lane* lane = lanes.laneAt(point.y());
        return lane ? htmlOf(ToolTip{.lines = {displayName(history.machine(lane->machine).name)}})
                    : QString();
    }
    for (const Gap* gap : gapsIn(history, viewport)) {
        if (gapBox(*gap, viewport).contains(point))
            return htmlOf(ToolTip{
                .title = "Lost history",
                .lines = {displayText(countOf(gap->lost, "transition") + " overwritten before being read")}});
    }
    const LaneBar* bar = lanes.barAt(point);
    if (!bar)
        return {};
    const State& state = history.stateOfVisit(bar->bar.visit);
    return htmlOf(ToolTip{.title = displayName(state.name),
                          .lines = displayLines(visitDetails(history, bar->bar.visit)),
                          .picture = state.picture});
}

} // namespace inspector
