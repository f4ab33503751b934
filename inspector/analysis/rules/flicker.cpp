// `flicker`: two states take turns on top, frame after frame.
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <unordered_map>

namespace inspector {
namespace {

class Flicker : public Rule {
public:
    using Rule::Rule;

    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        if (made.frame == kUnknown || made.after == kNone)
            return;
        const EdgeKey edge = edgeOf(m_review.history(), transition);
        Run& run = m_runs[made.instance];
        if (edge.forced || edge.from == kNone || edge.from == edge.to) {
            run = {};
            return;
        }
        const Index first = std::min(edge.from, edge.to);
        const Index second = std::max(edge.from, edge.to);
        if (run.first != first || run.second != second || made.frame < run.lastFrame ||
            made.frame > run.lastFrame + 1)
            run = {first, second, made.frame};
        run.lastFrame = made.frame;
        const int64_t frames = run.lastFrame - run.firstFrame + 1;
        if (run.reported || static_cast<double>(frames) < std::max(m_review.threshold(made.instance, first),
                                                                   m_review.threshold(made.instance, second)))
            return;
        run.reported = true;
        const std::string message = m_review.name(first) + " and " + m_review.name(second) +
                                    " alternated for " + countOf(frames, "frame") + " running.";
        m_review.reportAt(transition, {.states = {first, second}, .message = message, .edge = edge});
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_runs.erase(event.item);
    }

private:
    struct Run {
        Index first = kNone;
        Index second = kNone;
        int64_t firstFrame = 0;
        int64_t lastFrame = 0;
        bool reported = false;
    };
    std::unordered_map<Index, Run> m_runs;
};

} // namespace

std::unique_ptr<Rule> makeFlicker(Review& review) {
    return std::make_unique<Flicker>(review);
}

} // namespace inspector
