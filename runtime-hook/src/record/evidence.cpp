// Requests, refusals, life-cycle callbacks, input and log lines.
#include "src/record/evidence.h"

#include "format/requests.h"
#include "src/control/forced_marks.h"
#include "src/hook.h"

namespace statescope::hook {

uint32_t recordRequest(Hook& hook, Machine& machine, format::Op op, const char* state, const Origin& origin) {
    format::Request request{};
    request.at = hook.recorder.stamp();
    request.instance = machine.instance;
    request.request = hook.recorder.newRequestNumber();
    request.state = format::entersState(op) || state ? hook.recorder.intern(state) : format::kNoName;
    request.op = op;
    request.flags = machine.dispatches.sums.had_input ? format::Request::kAfterInput : 0;
    machine.dispatches.sums.had_input = 0;
    if (isInRecipe(hook)) {
        request.flags |= format::Request::kForced;
        addForcedRequest(machine, request);
    } else if (!machine.forcedRequests.empty()) {
        removeRepeatedRequests(machine, request);
    }
    origin.write(hook.recorder, machine, request);
    hook.frame.hadTransition = true;
    return request.request;
}

void recordRefusal(Hook& hook, Machine& machine, uint32_t request, const char* reason) {
    if (request == 0)
        return;
    removeForcedRequest(machine, request);
    const std::string_view text = base::clipped(reason, kMaxReasonSize);
    hook.recorder.writeFor(machine,
                           format::Refusal{hook.recorder.stamp(), machine.instance, request,
                                           static_cast<uint32_t>(text.size()), 0},
                           {text});
}

void recordCallback(Hook& hook, Machine& machine, const char* state, const void* token,
                    format::CallbackKind callback) {
    hook.recorder.writeFor(machine, format::Callback{hook.recorder.stamp(),
                                                     machine.instance,
                                                     hook.recorder.intern(state),
                                                     reinterpret_cast<uintptr_t>(token),
                                                     callback,
                                                     {}});
}

void recordCallbackEnd(Hook& hook, Machine& machine) {
    hook.recorder.writeFor(machine, format::CallbackEnd{hook.recorder.stamp(), machine.instance, 0});
}

void recordInput(Hook& hook, const char* text) {
    const std::string_view kept = hook.recorder.cut(text, kMaxInputSize, Limit::InputSize);
    hook.recorder.writeToSideRing(
        journal::InputRing, format::Input{0, hook.recorder.stamp(), static_cast<uint32_t>(kept.size()), 0},
        {kept});
}

STATESCOPE_FLAT void recordLogLine(Hook& hook, const char* text) {
    Recorder& recorder = hook.recorder;
    std::string_view line = recorder.cut(text, kMaxLogLineSize, Limit::LogLineSize);
    while (!line.empty() && (line.back() == '\n' || line.back() == '\r'))
        line.remove_suffix(1);
    if (line.empty())
        return;
    recorder.writeToSideRing(journal::LogRing,
                             format::Log{0, recorder.stamp(), recorder.newLineNumber(),
                                         format::LogStream::Game, static_cast<uint32_t>(line.size())},
                             {line});
}

} // namespace statescope::hook
