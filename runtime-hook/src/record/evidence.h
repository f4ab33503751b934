// Requests, refusals, life-cycle callbacks, input and log lines.
#pragma once

#include "src/record/origin.h"

namespace statescope::hook {

struct Hook;

uint32_t recordRequest(Hook& hook, Machine& machine, format::Op op, const char* state, const Origin& origin);
void recordRefusal(Hook& hook, Machine& machine, uint32_t request, const char* reason);
void recordCallback(Hook& hook, Machine& machine, const char* state, const void* token,
                    format::CallbackKind callback);
void recordCallbackEnd(Hook& hook, Machine& machine);
void recordInput(Hook& hook, const char* text);
void recordLogLine(Hook& hook, const char* text);

} // namespace statescope::hook
