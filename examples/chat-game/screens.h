// Rally's screens, one at a time, and the match that they share.
#pragma once

#include "common/canvas.h"
#include "common/input.h"
#include "common/options.h"
#include "common/random.h"

#include <statescope/state_machine.hpp>

namespace rally {

enum class ScreenId { Logo, Menu, Game, Chat };

struct Match {
    double ballX = 160, ballY = 100;
    double speedX = -130, speedY = 55;
    /// The paddles' centres.
    double playerY = 100, robotY = 100;
    int playerScore = 0, robotScore = 0;
    bool begun = false;
};

struct Game {
    Game(example::Options run, uint32_t seed) : options(std::move(run)), random(seed) {}

    example::Options options;
    example::Random random;
    example::Canvas canvas;
    /// This frame's.
    example::Input input;
    /// Paused frames do not count.
    long long frame = 0;
    Match match;
    statescope::StateMachine<ScreenId> screens{"screens"};
};

void addScreens(Game& game);

} // namespace rally
