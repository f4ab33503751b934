// Looks through the game's memory for places that hold states: from its globals, its stack and its registers,
// and up to two pointers further.
#pragma once

#include "auto/states/call_stack.h"
#include "auto/states/heap.h"
#include "auto/states/state_reader.h"

#include <deque>
#include <span>
#include <unordered_set>

namespace statescope::preload {

struct Sighting {
    Place place;
    uintptr_t root = 0;
    uintptr_t holder = 0;
    /// The way leads through a block whose size had to be guessed.
    bool isGuess = false;

    /// Probably in the same object.
    bool isNear(const Sighting& other) const { return holder - other.holder + 512 < 1024; }
};

/// Work is counted, not timed, so that a replay finds the same places in the same frames. A unit takes about
/// a microsecond.
using Work = int64_t;

class Search {
public:
    explicit Search(StateReader& reader);

    void begin(const CallStack& stack);
    bool isUnderWay() const { return !m_blocks.empty(); }
    /// Does about that much of it, or less if the real time `deadlineNs` comes first. Returns the work done.
    Work advance(Work work, int64_t deadlineNs, std::vector<Sighting>& found);
    /// Looks only for what may have that word as a part. `near` is a place in the same block of memory.
    void lookAround(uintptr_t word, const Sighting& near, std::vector<Sighting>& found);

    bool mayBePointer(Word word) const;

private:
    struct Block {
        Range range;
        /// Leads to the block's first word.
        Place place;
        uintptr_t root = 0;
        /// It is a state itself, so a single pointer in it leads to a neighbour and not to the current state.
        bool isState = false;
        bool isGuess = false;
        /// How many more of its pointers are followed.
        size_t branches = SIZE_MAX;
    };

    void addGlobals(const Module& module);
    /// Takes a piece off its front.
    void scanPiece(Block& block, std::vector<Sighting>& found);
    /// `words` are what is at `address`. Returns how many of them make a container of states, or 0.
    size_t findContainer(std::span<const Word> words, const Sighting& at, std::vector<Sighting>& found);
    void descend(Word pointer, const Sighting& at, bool isArray = false);
    bool isInAnyModule(Word address) const;
    bool isGamesData(Word address) const;

    StateReader& m_reader;
    CachedMemory m_memory;
    Heap m_heap;
    bool m_hasFamilies;
    /// Sorted.
    std::vector<Range> m_modules;
    /// The parts of them in which a state may be.
    std::vector<Range> m_data;
    Range m_stack;
    uintptr_t m_heapEnd = 0;
    std::deque<Block> m_blocks;
    /// They come last, so that a place which can also be reached by a sure way gets that one.
    std::deque<Block> m_guesses;
    std::unordered_set<uintptr_t> m_seen;
    int64_t m_words = 0;
    Work m_spent = 0;
};

} // namespace statescope::preload
