// The game's sprites and scenery.
#pragma once

#include "common/canvas.h"

namespace demo {

struct Game;

constexpr example::Colour kGold = 0xFFC94A;
constexpr example::Colour kCream = 0xF6EED8;

struct Cloak {
    const char* name;
    example::Colour colour;
};
constexpr Cloak kCloaks[] = {{"red", 0xE0483E}, {"blue", 0x3E8FE0}, {"violet", 0xA862E8}};

void drawHero(example::Canvas& canvas, int x, int y, example::Colour cloak, int scale = 1);
void drawSlime(example::Canvas& canvas, int x, int y, example::Colour colour, int scale = 1);
void drawGem(example::Canvas& canvas, int x, int y, int scale = 1);
void drawPotion(example::Canvas& canvas, int x, int y, int scale = 1);
void drawHearts(example::Canvas& canvas, int x, int y, int health);
void drawLantern(example::Canvas& canvas, int x, int y, int scale);
/// The keep at dusk, which fills the screen.
void drawKeep(example::Canvas& canvas, double clock);
/// The dungeon, all that is in it, and the status bar.
void drawWorld(example::Canvas& canvas, const Game& game, double clock);

} // namespace demo
