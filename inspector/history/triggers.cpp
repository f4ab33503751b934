#include "history/triggers.h"

#include "history/evidence.h"
#include "history/lookups.h"
#include "history/queries.h"

namespace inspector {
namespace {

/// Games act on input in its frame or the next few. Anything older is more likely a coincidence.
constexpr int64_t kInputReachFrames = 10;

/// The last input shortly before the transition was asked for, unless an earlier one already answered it.
const LogLine* inputBefore(const History& history, Index transition) {
    // One key is no reason for what each of 200 enemies does next.
    if (history.inputs().empty() ||
        history.machineOfInstance(history.transition(transition).instance).instancesOpened > 1)
        return nullptr;
    const std::vector<Index> requests = requestsOf(history, transition);
    const Transition& made = history.transition(transition);
    const When asked =
        requests.empty() ? When{{transition, made.timeNs}, made.frame} : history.request(requests[0]).at;
    const Index line = lastInputBy(history, asked);
    if (line == kNone)
        return nullptr;
    const LogLine& input = history.logLine(line);
    const bool isRecent = input.at.frame != kUnknown && asked.frame != kUnknown
                              ? asked.frame - input.at.frame <= kInputReachFrames
                              : asked.timeNs - input.at.timeNs <= kInputReachFrames * kFrameNs;
    const Index previous = previousOf(history, transition);
    const bool isAnswered = previous != kNone && previous >= input.at.position &&
                            (made.frame == kUnknown || history.transition(previous).frame != made.frame);
    return isRecent && !isAnswered ? &input : nullptr;
}

} // namespace

Trigger triggerOf(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    const Context& own = history.context(made.context);
    const std::string& asked = history.context(askingContext(history, transition)).reason;
    if (const std::string& reason = asked.empty() ? own.reason : asked; !reason.empty())
        return {Trigger::Source::Reason, reason, 1};
    if (const LogLine* input = made.forced ? nullptr : inputBefore(history, transition))
        return {Trigger::Source::Input, input->text, 1};
    if (own.hasReturnedId)
        return {Trigger::Source::ReturnedId, std::to_string(own.returnedId), 1};
    // The pop that emptied the stack may be the half that says why.
    return made.refills ? triggerOf(history, previousOf(history, transition)) : Trigger{};
}

} // namespace inspector
