// `loop`: the same stack comes back again and again within one frame.
#include "analysis/rules/rule.h"
#include "words/labels.h"

#include <map>
#include <unordered_map>

namespace inspector {
namespace {

class Loop : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange&) override {
        if (made.frame == kUnknown || made.forced)
            return;
        Frame& frame = m_frames[made.instance];
        if (frame.number != made.frame)
            frame = {made.frame, {{context().hashOfStack(made.before), 0}}, false};
        if (made.after == kNone || frame.reported)
            return;
        const Index top = stateOf(history(), made.after);
        const auto [seen, isNew] = frame.returns.try_emplace(context().hashOfStack(made.after), 0);
        if (isNew || ++seen->second <= context().threshold(made.instance, top))
            return;
        frame.reported = true;
        const std::string message = "The stack " + stackText(history(), made.after) +
                                    " came back more than " + countOf(seen->second - 1, "time") +
                                    " within one frame.";
        // Frame 0 is only known to be a frame once the game has ticked.
        context().atFrame(1, [this, transition, top, message] {
            context().reportAt(transition, {.states = {top}, .message = message});
        });
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Close)
            m_frames.erase(event.item);
    }

    struct Frame {
        int64_t number = kUnknown;
        /// How often each stack has come back.
        std::map<uint64_t, Index> returns;
        bool reported = false;
    };

    std::unordered_map<Index, Frame> m_frames;
};

} // namespace

const RuleFactory makeLoop = makeRule<Loop>;

} // namespace inspector
