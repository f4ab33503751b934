// Pictures of states.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

struct Pixels {
    const void* first;
    int width;
    int height;
    int pitch;
    int layout;
};

bool wantsPicture(Hook& hook, Machine& machine);
/// Without the lock, which it takes once the picture is scaled.
void recordPicture(Hook& hook, Machine& machine, const Pixels& pixels);

} // namespace statescope::hook
