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

class Leak : public Rule {
public:
    Leak(Review& review, Barrier barrier) : Rule(review), m_barrier(barrier) {}

    void onEvent(const Event& event) override {
        if (event.type != Event::Type::Dispatch)
            return;
        const History& history = m_review.history();
        const Dispatch& dispatch = history.dispatch(event.item);
        const FlowMachine* flow = m_review.flow(dispatch.instance);
        if (!flow)
            return;
        const std::vector<Index> visits = visitsOf(history, dispatch.top);
        const std::vector<LayerView> layers = layersOf(history, event.item);
        Index reached = kNone;
        for (size_t depth = 0; depth < visits.size(); ++depth) {
            const Visit& visit = history.visit(visits[depth]);
            const auto expected = flow->states.find(history.state(visit.state).name);
            const bool stops = expected != flow->states.end() && expected->second.*m_barrier.stops;
            if (stops && reached != kNone && m_reported.insert(visits[depth]).second) {
                const Index opening = visit.entered & Visit::kBoundary ? kNone : visit.entered;
                m_review.report({dispatch.at,
                                 dispatch.instance,
                                 {visit.state, reached},
                                 m_barrier.what + (" reached " + m_review.name(reached)) + " under " +
                                     m_review.name(visit.state) + ", which " + m_barrier.why + '.',
                                 opening,
                                 opening == kNone ? kNone : askingContext(history, opening)});
            }
            if (layers[depth].phases[static_cast<int>(m_barrier.phase)].amount != 0)
                reached = visit.state;
            else if (stops)
                reached = kNone;
        }
    }

private:
    Barrier m_barrier;
    /// A leak counts once for each visit of the state that let it through.
    std::unordered_set<Index> m_reported;
};

} // namespace

std::unique_ptr<Rule> makeInputLeak(Review& review) {
    return std::make_unique<Leak>(review, Barrier{Phase::Input, &FlowState::modal, "Input", "is modal"});
}

std::unique_ptr<Rule> makeNotPaused(Review& review) {
    return std::make_unique<Leak>(
        review, Barrier{Phase::Simulate, &FlowState::pauses, "Simulation time", "should pause it"});
}

} // namespace inspector
