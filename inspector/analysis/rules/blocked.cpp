// `blocked`: a machine changes while a state is present that the flow file says `blocks` it.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace inspector {
namespace {

/// The order in which two machines report within a frame says little, so a change is judged when its frame
/// ends, and passes if the blocking state came or went in that frame.
class Blocked : public Rule {
    struct Suspect {
        Index transition;
        /// The visit that blocked it when it was made.
        Index blocker;
    };

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        for (const Index visit : change.left)
            setPresent(made.instance, visit, false);
        if (const Index blocker = made.forced ? kNone : oldestBlocker(made.instance); blocker != kNone)
            suspect({.transition = transition, .blocker = blocker}, made.frame);
        for (const Index visit : change.entered)
            setPresent(made.instance, visit, true);
    }

    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Open && event.type != Event::Type::Close)
            return;
        for (const Index visit : visitsOf(history(), context().top(event.item)))
            setPresent(event.item, visit, event.type == Event::Type::Open);
    }

    void onEnd() const override {
        for (const Suspect& suspect : m_suspects) {
            // A game that quits takes its machines down in any order.
            if (history().ending != Ending::Crashed &&
                context().top(history().transition(suspect.transition).instance) == kNone)
                continue;
            // In a game that never ticks, the order is all there is to go by.
            if (context().frame() == 0)
                report(suspect);
            else
                judge(suspect);
        }
    }

    void onUnknownEnd() const override { onEnd(); }

    void setPresent(Index instance, Index visit, bool present) {
        const FlowMachine* flow = context().flow(instance);
        if (!flow)
            return;
        const State& state = history().stateOfVisit(visit);
        const auto expected = flow->states.find(state.name);
        if (expected == flow->states.end())
            return;
        for (const auto& [machine, place] : expected->second.blocks) {
            Blockers& blockers = m_blockers[machine][state.machine];
            if (present) {
                blockers.all.insert(visit);
                blockers.byInstance.emplace(instance, visit);
            } else {
                blockers.all.erase(visit);
                blockers.byInstance.erase({instance, visit});
            }
        }
    }

    /// Of its own machine's instances only itself blocks an instance, and of its parent's only the parent.
    Index oldestBlocker(Index instance) const {
        const auto found = m_blockers.find(history().machineOfInstance(instance).name);
        if (found == m_blockers.end())
            return kNone;
        const Index parent = history().instance(instance).parent;
        Index oldest = kNone;
        for (const auto& [machine, blockers] : found->second) {
            const Index only = machine == history().instance(instance).machine                    ? instance
                               : parent != kNone && machine == history().instance(parent).machine ? parent
                                                                                                  : kNone;
            const auto own = blockers.byInstance.lower_bound({only, 0});
            if (only == kNone && !blockers.all.empty())
                oldest = std::min(oldest, *blockers.all.begin());
            else if (own != blockers.byInstance.end() && own->first == only)
                oldest = std::min(oldest, own->second);
        }
        return oldest;
    }

    void suspect(const Suspect& suspect, int64_t frame) {
        if (frame == kUnknown) {
            report(suspect);
            return;
        }
        m_suspects.push_back(suspect);
        if (m_suspects.size() == 1) {
            context().atFrame(frame + 1, [this] {
                for (const Suspect& waiting : std::exchange(m_suspects, {}))
                    judge(waiting);
            });
        }
    }

    void judge(const Suspect& suspect) const {
        const Transition& made = history().transition(suspect.transition);
        const Index blocker = oldestBlocker(made.instance);
        if (blocker != kNone && beginOf(history(), blocker).frame < made.frame && !made.emptiesBriefly)
            report({.transition = suspect.transition, .blocker = blocker});
    }

    void report(const Suspect& suspect) const {
        const EdgeKey edge = edgeOf(history(), suspect.transition);
        const Index blocker = history().visit(suspect.blocker).state;
        const std::string change =
            edge.kind == TransitionKind::Open ? " opened " + context().name(edge.to)
            : edge.kind == TransitionKind::Close
                ? " closed " + context().name(edge.from)
                : " went from " + context().name(edge.from) + " to " + context().name(edge.to);
        const std::string message =
            "The machine " + quotedName(history().machine(machineOf(history(), suspect.transition)).name) +
            change + " while " + context().name(blocker) + ", which blocks it, was present.";
        context().reportAt(
            suspect.transition,
            {.states = {edge.to == kNone ? edge.from : edge.to, blocker}, .message = message, .edge = edge});
    }

    /// The visits of one machine that block another.
    struct Blockers {
        std::set<Index> all;
        std::set<std::pair<Index, Index>> byInstance;
    };
    /// By the name of the blocked machine, which may not be known yet, and by the blocking one.
    std::unordered_map<std::string, std::map<Index, Blockers>> m_blockers;
    /// The changes of this frame.
    std::vector<Suspect> m_suspects;
};

} // namespace

const RuleFactory makeBlocked = makeRule<Blocked>;

} // namespace inspector
