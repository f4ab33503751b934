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
            if (stops && reached != kNone && m_reported.insert(visits[depth]).second) {
                const Index opening = visit.entered & Visit::kBoundary ? kNone : visit.entered;
                context().report({dispatch.at,
                                  dispatch.instance,
                                  {visit.state, reached},
                                  barrier.what + (" reached " + context().name(reached)) + " under " +
                                      context().name(visit.state) + ", which " + barrier.why + '.',
                                  opening,
                                  opening == kNone ? kNone : askingContext(history(), opening)});
            }
            if (layers[depth].phases[static_cast<int>(barrier.phase)].amount != 0)
                reached = visit.state;
            else if (stops)
                reached = kNone;
        }
    }

    /// A leak counts once for each visit of the state that let it through.
    std::unordered_set<Index> m_reported;
};

} // namespace

const RuleFactory makeInputLeak = makeRule<Leak<kInput>>;
const RuleFactory makeNotPaused = makeRule<Leak<kTime>>;

} // namespace inspector
