// What glibc's allocator says of a block: how large it is, and whether it is in use. Freed memory and the
// ends of blocks are full of old pointers, which would pass for places that hold states.
#pragma once

#include "auto/states/memory.h"

namespace statescope::preload {

class Heap {
public:
    struct Block {
        enum class State : uint8_t { Unknown, Used, Freed };
        State state = State::Unknown;
        /// Of one that is used.
        size_t size = 0;
    };

    Heap();

    /// False if the game has another allocator, as under a sanitizer. Every block is then unknown.
    bool isKnown() const { return m_isKnown; }
    /// A pointer into the middle of a block is mostly unknown.
    Block blockAt(Memory& memory, Word pointer) const;

private:
    bool m_isKnown = true;
    /// What the allocator writes into the small blocks that it keeps at hand.
    Word m_freedMark = 0;
};

} // namespace statescope::preload
