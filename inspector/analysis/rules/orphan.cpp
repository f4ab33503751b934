// `orphan`: a state is removed from under the one that it opened.
#include "analysis/rules/rule.h"
#include "history/evidence.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace inspector {
namespace {

/// How long two scenes may overlap in a cross-fade, in frames, or in time for text that gives none.
constexpr int64_t kShortestFade = 3;
constexpr int64_t kLongestFade = 300;
constexpr int64_t kShortestFadeNs = kShortestFade * kFrameNs;
constexpr int64_t kLongestFadeNs = kLongestFade * kFrameNs;
/// How long the place under an overlay may stay empty between the old scene and the new.
constexpr int64_t kLongestSwap = 120;
/// The same where nothing is left under it, as under a loading screen.
constexpr int64_t kLongestLoad = 1800;

class Orphan : public Rule {
    struct Suspect {
        /// The visit that was left behind.
        Index child;
        Report report;
    };

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        if (context().shape(made.instance) != Shape::Stack)
            return;
        settleSuspects(made.instance, transition, change);
        if (made.forced)
            return;
        if (made.kind == TransitionKind::Pop && made.after != kNone && change.left.size() == 1)
            m_returns.emplace(stateOf(history(), made.before), stateOf(history(), made.after));
        if (!change.entered.empty() && keepsTop(made) && !change.left.empty())
            m_overlays.insert(stateOf(history(), made.after));
        size_t remaining = change.left.size();
        for (Index layer = made.before, above = kNone; remaining > 0; layer = history().layer(layer).below) {
            const Index visit = history().layer(layer).visit;
            if (history().visit(visit).left != transition) {
                above = visit;
                continue;
            }
            --remaining;
            // A visit that is older than the one under it was not opened by it.
            if (above != kNone && isNewer(above, visit) && !isRenewed(visit, above, change) &&
                !hasNewerUnder(made.after, above) && !isCrossFade(transition, layer, above) &&
                !isUnderFade(transition, above))
                suspect(transition, visit, above);
            above = kNone;
        }
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Dispatch) {
            const Dispatch& dispatch = history().dispatch(event.item);
            if (!dispatch.partial)
                m_lastDispatch[dispatch.instance] = event.item;
        } else if (event.type == Event::Type::Close) {
            m_lastDispatch.erase(event.item);
            reportSuspects(event.item, [](const Suspect&) { return true; });
        }
    }

    void onEnd() const override {
        for (const auto& [instance, found] : m_suspects)
            context().report(found.report);
    }

    void onUnknownEnd() const override { onEnd(); }

    /// Visits that were found under way, as after a gap, are numbered from the bottom whatever their ages.
    bool isNewer(Index visit, Index other) const {
        return std::pair(beginOf(history(), visit).timeNs, visit) >
               std::pair(beginOf(history(), other).timeNs, other);
    }

    /// A level may give way to a new visit of itself, in place or pushed over it.
    bool isRenewed(Index visit, Index above, const StackChange& change) const {
        const auto isSameState = [&](Index other) {
            return history().visit(other).state == history().visit(visit).state;
        };
        return std::ranges::any_of(change.entered, isSameState) ||
               (isSameState(above) &&
                beginOf(history(), above).frame == endOf(history(), visit).value_or(When{}).frame);
    }

    /// A scene that began under an overlay has taken the place of the one that opened it.
    bool hasNewerUnder(Index top, Index overlay) const {
        bool isUnder = false;
        for (Index layer = top; layer != kNone; layer = history().layer(layer).below) {
            const Index visit = history().layer(layer).visit;
            if (isUnder && isNewer(visit, overlay))
                return true;
            isUnder |= visit == overlay;
        }
        return false;
    }

    bool keepsTop(const Transition& made) const {
        return made.before != kNone && made.after != kNone &&
               history().layer(made.before).visit == history().layer(made.after).visit;
    }

    /// A state that has hidden a swap before may also hide a way back, which puts nothing under it.
    bool isUnderFade(Index transition, Index overlay) const {
        return m_overlays.contains(history().visit(overlay).state) && isBrief(transition, overlay, 0);
    }

    /// The old scene goes soon after the new one came. It is the bottom one, or the two were seen to run
    /// together.
    bool isCrossFade(Index transition, Index oldLayer, Index newVisit) const {
        const Transition& made = history().transition(transition);
        // A state that has gone back to this one before is a dialog, and a pop was meant to remove it.
        if (m_returns.contains({history().visit(newVisit).state, stateOf(history(), oldLayer)}))
            return false;
        for (const Index request : requestsOf(history(), transition)) {
            if (history().request(request).op == Op::Pop)
                return false;
        }
        const std::optional<float> step = stepOf(made, oldLayer);
        const bool isBottom = history().layer(oldLayer).below == kNone;
        return isBrief(transition, newVisit, step.value_or(0)) &&
               (isBottom ? step != 0.0F : step.value_or(0) != 0);
    }

    /// The visit has lasted as long as a fade does. A game whose time `step` is short takes more frames.
    bool isBrief(Index transition, Index newVisit, double step) const {
        const Transition& made = history().transition(transition);
        const When began = beginOf(history(), newVisit);
        const bool hasFrames = began.frame != kUnknown && made.frame != kUnknown;
        const bool hasTimes = reportedTime(history(), transition).has_value();
        const int64_t frames = made.frame - began.frame;
        const int64_t ns = made.timeNs - began.timeNs;
        // It began before a gap, in a frame that is not known.
        const bool isUncounted =
            (history().visit(newVisit).entered & Visit::kBoundary) != 0 && !history().gaps().empty();
        if (!hasFrames)
            return (isUncounted || (hasTimes && ns >= kShortestFadeNs)) && ns <= kLongestFadeNs;
        const bool isBriefInSteps = step > 0 && static_cast<double>(frames) * step * 1e9 <= kLongestFadeNs;
        return frames >= kShortestFade && (frames <= kLongestFade || isBriefInSteps);
    }

    /// The time that a layer of the old stack got in each frame; nothing if none was dispatched to it.
    std::optional<float> stepOf(const Transition& made, Index layer) const {
        const auto last = m_lastDispatch.find(made.instance);
        if (last == m_lastDispatch.end() || history().dispatch(last->second).top != made.before)
            return std::nullopt;
        const LayerView view = layersOf(history(), last->second)[visitsOf(history(), layer).size() - 1];
        const PhaseView& simulate = view.phases[static_cast<int>(Phase::Simulate)];
        const PhaseView& animate = view.phases[static_cast<int>(Phase::Animate)];
        if (!simulate.reached && !animate.reached)
            return std::nullopt;
        return simulate.amount != 0 ? simulate.amount : animate.amount;
    }

    /// It is reported unless another scene soon comes under the child.
    void suspect(Index transition, Index visit, Index above) {
        const Transition& made = history().transition(transition);
        const Index parent = history().visit(visit).state;
        const Index child = history().visit(above).state;
        const std::string message = context().name(parent) + " was removed from under " +
                                    context().name(child) + ", which it had opened.";
        Report found = context().placedAt(transition, {.states = {parent, child}, .message = message});
        m_suspects.emplace(made.instance, Suspect{.child = above, .report = std::move(found)});
        if (made.frame == kUnknown)
            return;
        const bool isBare = history().layer(made.after).below == kNone;
        context().atFrame(made.frame + (isBare ? kLongestLoad : kLongestSwap),
                          [this, instance = made.instance, transition] {
                              reportSuspects(instance, [&](const Suspect& other) {
                                  return other.report.transition == transition;
                              });
                          });
    }

    /// The instance's next transition tells: it puts a scene under the child, or does something else. One
    /// that only clears more from under it tells nothing yet.
    void settleSuspects(Index instance, Index transition, const StackChange& change) {
        if (m_suspects.empty())
            return;
        const Transition& made = history().transition(transition);
        if (change.entered.empty() && !change.left.empty() && keepsTop(made))
            return;
        reportSuspects(instance, [&](const Suspect& found) {
            const bool isSwap = !change.entered.empty() && hasNewerUnder(made.after, found.child);
            if (isSwap)
                m_overlays.insert(history().visit(found.child).state);
            return !isSwap;
        });
        m_suspects.erase(instance);
    }

    template <class Test>
    void reportSuspects(Index instance, Test isCertain) {
        for (auto [next, end] = m_suspects.equal_range(instance); next != end;) {
            if (isCertain(next->second))
                context().report(std::move(m_suspects.extract(next++).mapped().report));
            else
                ++next;
        }
    }

    /// The states that have been popped, each with the one that this uncovered.
    std::set<std::pair<Index, Index>> m_returns;
    /// The states under which one scene has been swapped for another.
    std::set<Index> m_overlays;
    /// By instance.
    std::unordered_map<Index, Index> m_lastDispatch;
    std::multimap<Index, Suspect> m_suspects;
};

} // namespace

const RuleFactory makeOrphan = makeRule<Orphan>;

} // namespace inspector
