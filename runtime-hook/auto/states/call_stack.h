// The game's part of the calling thread's stack.
#pragma once

#include "auto/states/memory.h"

namespace statescope::preload {

struct CallStack {
    struct Call {
        /// Within the instruction that made the call.
        uintptr_t code = 0;
        uintptr_t stackPointer = 0;
        uintptr_t framePointer = 0;
        /// Its canonical frame address: the stack pointer before it was called.
        uintptr_t frame = 0;
    };

    /// Innermost first, without our own.
    std::vector<Call> calls;
    /// From the game's innermost call to the outer end. Empty on a stack that is not the thread's own, as in
    /// a fiber.
    Range range;
    /// Those that calls preserve, as the game's innermost one has them. A pointer may be nowhere else.
    std::vector<Word> registers;
};

CallStack unwindStack();

} // namespace statescope::preload
