// Turns what a game reports into transitions. A breakpoint may make any of these release the lock and block.
#pragma once

#include "src/record/origin.h"

namespace statescope::hook {

struct Hook;

/// Working space that is too large for a game thread's stack.
struct TransitionScratch {
    format::TransitionEntry entries[format::kMaxDepth];
    format::StackLayer layers[format::kMaxDepth];
    /// A hash table of the old stack's layers, in chains.
    uint16_t firstLayer[format::kMaxDepth];
    uint16_t nextLayer[format::kMaxDepth];
};

void applyOp(Hook& hook, Machine& machine, format::Op op, const char* state, const void* token,
             const Origin& origin);
void applySync(Hook& hook, Machine& machine, const statescope_entry* entries, size_t count,
               const Origin& origin);
void applyReturned(Hook& hook, Machine& machine, int32_t id, const Origin& origin);

/// Needs no lock. It may say no for a stack that is the same but has null or overlong names.
inline bool isUnchanged(const Names& names, const Machine& machine, const statescope_entry* entries,
                        size_t count) {
    if (count != machine.layers.size() || machine.excessDepth != 0)
        return false;
    for (size_t i = 0; i < count; ++i) {
        const format::StackLayer& layer = machine.layers[i];
        if (reinterpret_cast<uintptr_t>(entries[i].token) != layer.token || !entries[i].name ||
            !names.is(layer.state, entries[i].name))
            return false;
    }
    return true;
}

} // namespace statescope::hook
