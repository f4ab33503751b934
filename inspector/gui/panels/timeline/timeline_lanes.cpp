#include "gui/panels/timeline/timeline_lanes.h"

#include <QFontMetrics>
#include <QLineF>

#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace inspector {
namespace {

constexpr int kMarkStrip = 14;
constexpr int kLaneGap = 5;
/// Marks closer than this would hide each other.
constexpr int kMarkSpacing = 8;
/// A deep stack is squeezed to about this height.
constexpr int kTallestLane = 150;

std::vector<LaneMark> marksOf(const ViewModel& model, const LaneViewport& viewport, const Lane& lane,
                              const std::vector<Bar>& bars, bool isFirstLane) {
    const History& history = *model.history();
    std::vector<LaneMark> marks;
    std::set<int> taken;
    const auto add = [&](Index finding, const Occurrence& at) {
        const int64_t place = viewport.axis.placeOf(at);
        const double x = xOf(viewport, place);
        if (place >= viewport.scale.fromNs && place <= viewport.scale.toNs() &&
            taken.insert(static_cast<int>(x) / kMarkSpacing).second)
            marks.push_back({finding, at, {x, 0}});
    };
    const int64_t spacingNs = nsPerPixel(viewport.scale) * kMarkSpacing;
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
        for (Index index = 0; index < model.findings().size(); ++index) {
            const Finding& finding = model.findings()[index];
            const bool everywhere = finding.machine.empty() && isFirstLane;
            if (finding.severity != severity ||
                (finding.machine != history.machine(lane.machine).name && !everywhere))
                continue;
            for (int64_t from = viewport.scale.fromNs; from <= viewport.scale.toNs();) {
                const Index next = finding.occurrences.countWhile(
                    [&](const When& at) { return viewport.axis.placeOf(at) < from; });
                if (next == finding.occurrences.size())
                    break;
                add(index, finding.occurrences[next]);
                from = std::max(from, viewport.axis.placeOf(finding.occurrences[next])) + spacingNs;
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

/// One bar for each visit, in the row of its state, however the members were ordered.
std::vector<Bar> byMember(const History& history, const std::vector<Bar>& bars,
                          const std::vector<Index>& members) {
    std::map<Index, Index> rows;
    for (Index row = 0; row < members.size(); ++row)
        rows[members[row]] = row;
    std::vector<Bar> whole;
    std::map<Index, size_t> places;
    for (const Bar& bar : bars) {
        const auto [found, isNew] = places.try_emplace(bar.visit, whole.size());
        if (isNew)
            whole.push_back({bar.visit, rows[history.visit(bar.visit).state], bar.beginNs, bar.endNs});
        whole[found->second].endNs = std::max(whole[found->second].endNs, bar.endNs);
    }
    return whole;
}

QRectF boxOf(const Bar& bar, const LaneViewport& viewport, int top, int rowHeight) {
    const double left = std::round(xOf(viewport, bar.beginNs));
    const double width = std::round(xOf(viewport, bar.endNs)) - left;
    return {left, top + rowHeight * static_cast<double>(bar.depth),
            width > 12  ? width - 2
            : width > 2 ? width - 1
                        : std::max(width, 1.0),
            rowHeight - (rowHeight > 17  ? 2.0
                         : rowHeight > 6 ? 1.0
                                         : 0.0)};
}

/// Shades every other one of the bars that touch and have one hue.
void shadeNeighbours(std::vector<LaneBar>& bars, const History& history) {
    const auto hueOf = [&](const LaneBar& bar) {
        return history.stateOfVisit(bar.bar.visit).colour % kStateHues;
    };
    std::map<Index, const LaneBar*> lastInRow;
    for (LaneBar& bar : bars) {
        const LaneBar* last = std::exchange(lastInRow[bar.bar.depth], &bar);
        bar.shaded = last && !last->shaded && bar.box.width() < 7 && last->box.right() >= bar.box.left() &&
                     hueOf(*last) == hueOf(bar);
    }
}

/// How the height is shared out among the lanes.
class LaneSizes {
public:
    /// It reads `depths` as they grow.
    LaneSizes(const ViewModel& model, const LaneViewport& viewport, const std::vector<Index>& depths)
        : m_model(model), m_depths(depths) {
        const int textHeight = QFontMetrics(viewport.font).height();
        int spare = viewport.area.height() + kLaneGap;
        int allRows = 0;
        for (Index machine = 0; machine < depths.size(); ++machine) {
            const std::string& name = model.history()->machine(machine).name;
            m_marked.push_back(std::ranges::find(model.findings(), name, &Finding::machine) !=
                               model.findings().end());
            spare -= kLaneGap + (m_marked.back() ? kMarkStrip : 0);
            allRows += static_cast<int>(depths[machine]);
        }
        m_crowded = allRows * textHeight > spare && model.machine() != kNone;
        if (m_crowded)
            allRows = static_cast<int>(depths[model.machine()] + depths.size() - 1);
        m_usualRow = std::clamp(spare / std::max(allRows, 1), textHeight, textHeight + 9);
    }

    void mark(Index machine) { m_marked[machine] = true; }
    bool isSet(Index machine) const { return m_model.history()->machine(machine).shape == Shape::Set; }
    bool isFolded(Index machine) const { return m_crowded && machine != m_model.machine(); }
    /// A set has no topmost state to fold to, so its rows get thin instead.
    int rows(Index machine) const {
        return isFolded(machine) && !isSet(machine) ? 1 : static_cast<int>(m_depths[machine]);
    }
    int rowHeight(Index machine) const {
        if (isSet(machine))
            return isFolded(machine) ? std::max(m_usualRow / rows(machine), 2) : m_usualRow;
        return std::clamp(kTallestLane / rows(machine), 2, m_usualRow);
    }
    int barsHeight(Index machine) const { return std::max(rows(machine) * rowHeight(machine), m_usualRow); }
    int height(Index machine) const { return barsHeight(machine) + (m_marked[machine] ? kMarkStrip : 0); }

private:
    const ViewModel& m_model;
    const std::vector<Index>& m_depths;
    std::vector<bool> m_marked;
    bool m_crowded = false;
    int m_usualRow = 0;
};

/// `lane.box` has its top already.
void placeBars(Lane& lane, const std::vector<Bar>& bars, const History& history, const LaneViewport& viewport,
               const LaneSizes& sizes) {
    const bool folded = sizes.isFolded(lane.machine);
    const std::vector<Index> members = membersOf(history, lane.machine);
    lane.rowHeight = sizes.rowHeight(lane.machine);
    for (const Bar& bar : sizes.isSet(lane.machine) ? byMember(history, bars, members)
                          : folded                  ? topmostOf(bars)
                                                    : bars)
        lane.bars.push_back({bar, boxOf(bar, viewport, lane.box.top(), lane.rowHeight)});
    shadeNeighbours(lane.bars, history);
    if (!folded)
        lane.members = members;
}

} // namespace

double xOf(const LaneViewport& viewport, int64_t place) {
    return viewport.area.left() +
           std::clamp(pixelOf(viewport.scale, place), -20.0, viewport.scale.width + 20);
}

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

std::vector<Index> membersOf(const History& history, Index machine) {
    std::vector<Index> members;
    if (history.machine(machine).shape != Shape::Set)
        return members;
    for (const Index state : history.machine(machine).states) {
        if (history.state(state).visits > 0)
            members.push_back(state);
    }
    std::ranges::sort(members, {},
                      [&](Index state) -> const std::string& { return history.state(state).shortName; });
    return members;
}

Lanes layOutLanes(const ViewModel& model, const LaneViewport& viewport, std::vector<Index>& depths) {
    const History& history = *model.history();
    depths.resize(history.machines().size(), 1);
    for (Index machine = 0; machine < depths.size(); ++machine)
        depths[machine] = std::max<Index>(depths[machine], membersOf(history, machine).size());
    LaneSizes sizes(model, viewport, depths);

    Lanes result;
    for (const ListedMachine& listed : listedMachines(history)) {
        const Index machine = listed.machine;
        const bool isFirst = result.height == 0;
        result.height += isFirst ? 0 : kLaneGap;
        const int top = viewport.area.top() - viewport.scrolled + result.height;
        if (top <= viewport.area.bottom() &&
            top + sizes.height(machine) + kMarkStrip >= viewport.area.top()) {
            Lane lane{
                listed, model.instanceOf(machine), {viewport.area.left(), top, viewport.area.width(), 0}};
            const std::vector<Bar> bars = viewport.axis.bars(
                lane.instance, viewport.scale.fromNs, viewport.scale.toNs(), nsPerPixel(viewport.scale));
            for (const Bar& bar : bars)
                depths[machine] = std::max(depths[machine], bar.depth + 1);
            placeBars(lane, bars, history, viewport, sizes);
            lane.marks = marksOf(model, viewport, lane, bars, isFirst);
            for (LaneMark& mark : lane.marks) {
                mark.centre.setY(top + sizes.barsHeight(machine) + kMarkStrip / 2.0 - 1);
                sizes.mark(machine);
            }
            lane.box.setHeight(sizes.height(machine));
            result.lanes.push_back(std::move(lane));
        }
        if (machine == model.machine())
            result.selected = {0, result.height, 1, sizes.height(machine)};
        result.height += sizes.height(machine);
    }
    return result;
}

} // namespace inspector
