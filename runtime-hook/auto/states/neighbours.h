// Watches the words around the containers that are shown. A game's other stacks are often next to them, and
// are then found in the very frame in which they are first filled.
#pragma once

#include "auto/states/candidate.h"

#include <array>
#include <map>

namespace statescope::preload {

class Neighbours {
public:
    void look(const std::vector<Candidate*>& shown, Search& search, std::vector<Sighting>& found);

private:
    static constexpr size_t kWords = 128;

    struct Window {
        std::array<Word, kWords> words{};
        /// How often each word has changed with nothing to show for it.
        std::array<uint8_t, kWords> misses{};
    };

    /// By the container's address.
    std::map<uintptr_t, Window> m_windows;
};

} // namespace statescope::preload
