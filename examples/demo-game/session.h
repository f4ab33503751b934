// What every part of the game may know about this run.
#pragma once

#include "bugs.h"
#include "common/options.h"

namespace demo {

struct Session {
    /// The game's own account of its transitions, which owes nothing to the hook.
    void trace(std::string_view machine, int instance, std::string_view stack) const {
        if (options.trace)
            example::printTransition(frame, machine, instance, stack);
    }

    example::Options options;
    Bug bug = Bug::None;
    uint32_t seed = 0;
    /// Paused frames do not count.
    long long frame = 0;
};

} // namespace demo
