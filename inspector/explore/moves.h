// What the explorer does to a game: keys, clicks and waits, as a script and in words.
#pragma once

#include "format/auto_records.h"

#include <string>
#include <vector>

namespace inspector {

struct Move {
    enum class Kind : uint8_t { Key, Click, Wait };

    Kind kind = Kind::Wait;
    /// As SDL names it.
    std::string key;
    /// In thousandths of the window.
    int x = 0;
    int y = 0;
    /// For how long the key or the button is down.
    int heldFrames = 2;
    /// From then until the next move.
    int pauseFrames = 1;
    /// For a wait.
    bool takesPictures = false;

    int frames() const;
    bool operator==(const Move&) const = default;
};

using Moves = std::vector<Move>;

/// A run waits this long before its first move.
constexpr int kOpeningFrames = 60;

/// For moves that begin after that frame.
std::vector<statescope::format::PlayerEvent> scriptOf(const Moves& moves, int64_t afterFrame);
int64_t framesOf(const Moves& moves);
/// Those that are not waits.
size_t countActions(const Moves& moves);
/// "Down ×3, Return, wait 2 s, click at 50% 30%". Short waits are left out.
std::string textOf(const Moves& moves);

} // namespace inspector
