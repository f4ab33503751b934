// `input-leak` and `not-paused`: a phase gets past a state that the flow file says should stop it.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"
#include "history/evidence.h"

#include <unordered_set>

namespace inspector {
namespace {

struct Barrier {
    Phase phase;
    bool FlowState::*stops;
    const char* what;
    const char* why;
};
constexpr Barrier kInput{
    .phase = Phase::Input, .stops = &FlowState::modal, .what = "Input", .why = "is modal"};
constexpr Barrier kTime{.phase = Phase::Simulate,
                        .stops = &FlowState::pauses,
                        .what = "Simulation time",
                        .why = "should pause it"};

template <const Barrier& barrier>
class Leak : public Rule {
    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Dispatch)
            return;
        const Dispatch& dispatch = history().dispatch(event.item);
        const FlowMachine* flow = context().flow(dispatch.instance);
        if (!flow || context().shape(dispatch.instance) == Shape::Set)
            return;
        const std::vector<Index> visits = visitsOf(history(), dispatch.top);
        const std::vector<LayerView> layers = layersOf(history(), event.item);
        Index reached = kNone;
        for (size_t depth = 0; depth < visits.size(); ++depth) {
            const Visit& visit = history().visit(visits[depth]);
            const auto expected = flow->states.find(history().state(visit.state).name);
            const bool stops = expected != flow->states.end() && expected->second.*barrier.stops;
            if (stops && reached != kNone && m_reported.insert(visits[depth]).second)
                report(dispatch, visits[depth], reached, visits.back());
            else if (stops && reached == kNone && !dispatch.partial)
                m_held.insert(visits[depth]);
            if (layers[depth].phases[static_cast<int>(barrier.phase)].amount != 0)
                reached = visit.state;
            else if (stops)
                reached = kNone;
        }
    }

    /// If the state did its job until another was opened over it, that one is to blame.
    void report(const Dispatch& dispatch, Index leaking, Index reached, Index top) {
        const bool blamesTop = top > leaking && m_held.contains(leaking);
        const Visit& blamed = history().visit(blamesTop ? top : leaking);
        const Index opening = blamed.entered & Visit::kBoundary ? kNone : blamed.entered;
        const Index state = history().visit(leaking).state;
        const std::string over =
            blamesTop ? ", while " + context().name(blamed.state) + " was open over it" : "";
        context().report({.at = dispatch.at,
                          .instance = dispatch.instance,
                          .states = {state, reached},
                          .message = barrier.what + (" reached " + context().name(reached)) + " under " +
                                     context().name(state) + ", which " + barrier.why + over + '.',
                          .transition = opening,
                          .context = opening == kNone ? kNone : askingContext(history(), opening),
                          .detail = over});
    }

    /// The visits that have stopped the phase for a whole frame.
    std::unordered_set<Index> m_held;
    /// A leak counts once for each visit of the state that let it through.
    std::unordered_set<Index> m_reported;
};

} // namespace

const RuleFactory makeInputLeak = makeRule<Leak<kInput>>;
const RuleFactory makeNotPaused = makeRule<Leak<kTime>>;

} // namespace inspector
