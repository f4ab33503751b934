// Plays the game by looking at it and pressing keys. It counts frames and never reads a clock, so a seed
// always gives the same game.
#pragma once

#include "screen.h"

namespace demo {

class SelfPlay {
public:
    SelfPlay(const Game& game, uint32_t seed);

    /// The key for this frame, if any.
    std::optional<Key> nextKey();

private:
    void planVisit(const std::string& screen);
    std::optional<Key> useMenu(const Menu& menu);
    std::optional<Key> play();

    const Game& m_game;
    example::Random m_random;
    const Screens::State* m_top = nullptr;
    /// The choices still to make in the menu that is on top.
    std::deque<int> m_choices;
    int m_idleFrames = 0;
    int m_mainMenuVisits = 0;
    int m_pauseVisits = 0;
    /// Frames of play until it opens the bag, pauses, and stops defending itself.
    int m_untilBag = 120;
    int m_untilPause = 260;
    int m_untilReckless = 420;
};

} // namespace demo
