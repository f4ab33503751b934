#include "auto/states/neighbours.h"

#include <algorithm>

namespace statescope::preload {

void Neighbours::look(const std::vector<Candidate*>& shown, Search& search, std::vector<Sighting>& found) {
    constexpr uint8_t kMostMisses = 3;
    std::erase_if(m_windows, [&shown](const auto& window) {
        return std::ranges::none_of(
            shown, [&window](const Candidate* one) { return one->at.holder == window.first; });
    });
    for (const Candidate* candidate : shown) {
        // The debug information tells of a known place's neighbours too.
        if (candidate->known || !candidate->classes || candidate->at.holder == 0)
            continue;
        const uintptr_t first = candidate->at.holder - kWords / 2 * kWordSize;
        std::array<Word, kWords> words{};
        readSafely(first, words.data(), sizeof words);
        const auto [place, isNew] = m_windows.try_emplace(candidate->at.holder);
        Window& window = place->second;
        for (size_t i = 0; i < kWords && !isNew; ++i) {
            if (words[i] == window.words[i] || window.misses[i] == kMostMisses ||
                !search.mayBePointer(words[i]))
                continue;
            ++window.misses[i];
            search.lookAround(first + i * kWordSize, candidate->at, found);
        }
        window.words = words;
    }
}

} // namespace statescope::preload
