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

/// The hook's copy of a picture. Making it needs no lock.
class ScaledPicture {
public:
    explicit ScaledPicture(const Pixels& pixels);
    /// As the picture of the machine's top state.
    void record(Hook& hook, Machine& machine) const;

private:
    base::Bytes m_bytes;
    /// 0 if the pixels could not be used.
    int m_width = 0;
    int m_height = 0;
};

/// These two are about the top state.
bool hasPicture(Hook& hook, const Machine& machine);
bool hasSettled(Hook& hook, const Machine& machine);
bool wantsPicture(Hook& hook, Machine& machine);
/// Without the lock, which it takes once the picture is scaled.
void recordPicture(Hook& hook, Machine& machine, const Pixels& pixels);

} // namespace statescope::hook
