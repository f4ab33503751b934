// One frame of the player's input.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace example {

enum class Key { Up, Down, Left, Right, Enter, Escape, Space, Tab, Backspace };

inline const char* nameOf(Key key) {
    constexpr const char* kNames[] = {"Up",     "Down",  "Left", "Right",    "Enter",
                                      "Escape", "Space", "Tab",  "Backspace"};
    return kNames[static_cast<int>(key)];
}

struct Input {
    bool pressed(Key key) const { return std::find(presses.begin(), presses.end(), key) != presses.end(); }
    /// Leaves nothing for the screens below.
    void consume() { *this = {}; }
    /// StateStack reports this for each layer.
    size_t playerEvents() const { return presses.size() + typed.size() + (held ? 1 : 0); }

    std::vector<Key> presses;
    /// An arrow key that is down.
    std::optional<Key> held;
    std::string typed;
};

} // namespace example
