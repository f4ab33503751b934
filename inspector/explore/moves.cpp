#include "explore/moves.h"

#include "base/strings.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace inspector {
namespace {

using statescope::format::PlayerEvent;
using Type = PlayerEvent::Type;

constexpr int kFramesPerSecond = 60;
/// A game may need a frame to see what the pointer is over.
constexpr int kPointingFrames = 2;

std::string secondsText(int frames) {
    return std::to_string((frames + kFramesPerSecond - 1) / kFramesPerSecond) + " s";
}

std::string textOf(const Move& move) {
    if (move.kind == Move::Kind::Click)
        return "click at " + std::to_string((move.x + 5) / 10) + "% " + std::to_string((move.y + 5) / 10) +
               '%';
    return move.heldFrames < kFramesPerSecond / 2 ? move.key
                                                  : "hold " + move.key + ' ' + secondsText(move.heldFrames);
}

} // namespace

int Move::frames() const {
    return (kind == Kind::Click ? kPointingFrames : 0) + (kind == Kind::Wait ? 0 : heldFrames) + pauseFrames;
}

std::vector<PlayerEvent> scriptOf(const Moves& moves, int64_t afterFrame) {
    std::vector<PlayerEvent> script;
    int64_t frame = afterFrame + 1;
    for (const Move& move : moves) {
        if (move.kind == Move::Kind::Key) {
            PlayerEvent key{.frame = frame, .type = Type::NamedKeyDown};
            std::memcpy(key.values, move.key.data(), std::min(move.key.size(), sizeof key.values - 1));
            script.push_back(key);
            key.frame += move.heldFrames;
            key.type = Type::NamedKeyUp;
            script.push_back(key);
        } else if (move.kind == Move::Kind::Click) {
            script.push_back({.frame = frame, .type = Type::PointAt, .values = {move.x, move.y}});
            script.push_back({.frame = frame + kPointingFrames, .type = Type::ButtonDown});
            script.push_back({.frame = frame + kPointingFrames + move.heldFrames, .type = Type::ButtonUp});
        } else if (move.takesPictures) {
            script.push_back({.frame = frame, .type = Type::TakePictures, .values = {move.pauseFrames}});
        }
        frame += move.frames();
    }
    return script;
}

int64_t framesOf(const Moves& moves) {
    int64_t frames = 0;
    for (const Move& move : moves)
        frames += move.frames();
    return frames;
}

size_t countActions(const Moves& moves) {
    return moves.size() - static_cast<size_t>(std::ranges::count(moves, Move::Kind::Wait, &Move::kind));
}

std::string textOf(const Moves& moves) {
    std::vector<std::string> words;
    std::string last;
    int repeats = 0;
    int waited = 0;
    for (const Move& move : moves) {
        if (move.kind != Move::Kind::Wait && waited > kFramesPerSecond)
            words.push_back(last = "wait " + secondsText(waited));
        if (move.kind != Move::Kind::Wait) {
            const std::string text = textOf(move);
            repeats = std::exchange(last, text) == text ? repeats + 1 : 1;
            (repeats == 1 ? words.emplace_back() : words.back()) =
                text + (repeats == 1 ? "" : " ×" + std::to_string(repeats));
            waited = 0;
        }
        waited += move.pauseFrames;
    }
    return words.empty() ? "wait" : joined(words, ", ");
}

} // namespace inspector
