// Pictures of states.
#pragma once

#include "base/key_map.h"
#include "src/machine.h"

namespace statescope::hook {

struct Hook;

/// By machine and state: where its picture is in the ring.
using PicturePositions = base::KeyMap<uint64_t>;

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
