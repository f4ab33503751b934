// Draws the sprites, the title's scenery and the dungeon.
#include "art.h"

#include "screen.h"

#include <cmath>

namespace demo {
namespace {

using example::Canvas;
using example::Colour;
using example::kHeight;
using example::kWidth;

constexpr int kTile = 16;
constexpr int kBarHeight = 20;

struct Point {
    int x, y;
};

Point corner(Cell cell) {
    return {cell.x * kTile, kBarHeight + cell.y * kTile};
}

Point corner(const Walker& walker) {
    const Point from = corner(walker.previous);
    const Point to = corner(walker.cell);
    const int hop = walker.progress > 0.25 && walker.progress < 0.75 ? 2 : 0;
    return {from.x + static_cast<int>((to.x - from.x) * walker.progress),
            from.y + static_cast<int>((to.y - from.y) * walker.progress) - hop};
}

struct Stone {
    Colour floor, otherFloor, shadow, wall, wallTop, mortar;
};
constexpr Stone kStones[] = {{0x35604E, 0x315A49, 0x24443A, 0x5E6B80, 0x8C9BB0, 0x424C60},
                             {0x6B5238, 0x654D34, 0x4C3A28, 0x8F6A55, 0xBF9674, 0x64483C},
                             {0x35507A, 0x314A72, 0x243858, 0x6E8FB0, 0xA8CBE0, 0x4A6488}};

void drawTiles(Canvas& canvas, const Dungeon& dungeon, const Stone& stone) {
    for (int y = 0; y < kRows; ++y) {
        for (int x = 0; x < kColumns; ++x) {
            const Point at = corner(Cell{x, y});
            if (dungeon.isFloor({x, y})) {
                canvas.fill({at.x, at.y, kTile, kTile}, (x + y) % 2 ? stone.floor : stone.otherFloor);
                if (!dungeon.isFloor({x, y - 1}))
                    canvas.fill({at.x, at.y, kTile, 4}, stone.shadow);
                else if ((x * 7 + y * 13) % 9 == 0)
                    canvas.fill({at.x + 4, at.y + 9, 3, 1}, stone.shadow);
                continue;
            }
            canvas.fill({at.x, at.y, kTile, kTile}, stone.mortar);
            canvas.fill({at.x, at.y, 15, 7}, stone.wall);
            canvas.fill({at.x, at.y + 8, 7, 7}, stone.wall);
            canvas.fill({at.x + 8, at.y + 8, 8, 7}, stone.wall);
            canvas.fill({at.x, at.y, 15, 1}, stone.wallTop);
        }
    }
}

void drawStairs(Canvas& canvas, const Dungeon& dungeon) {
    const Point at = corner(dungeon.stairs);
    const bool open = dungeon.gems.empty();
    canvas.panel({at.x, at.y, kTile, kTile}, 0x0C0A14, open ? kGold : 0x8A8FA0);
    for (int index = 0; index < 3; ++index) {
        if (open)
            canvas.fill({at.x + 2, at.y + 3 + 4 * index, 12 - 4 * index, 3}, 0xC9A25A);
        else
            canvas.fill({at.x + 4 + 3 * index, at.y + 2, 1, 12}, 0x8A8FA0);
    }
}

void drawStatusBar(Canvas& canvas, const Game& game) {
    const World& world = game.world;
    canvas.fill({0, 0, kWidth, kBarHeight}, 0x14101E);
    drawHearts(canvas, 6, 7, world.hero.health);
    drawGem(canvas, 64, 6);
    canvas.text(76, 7, std::to_string(world.hero.gems), kCream);
    drawPotion(canvas, 98, 5);
    canvas.text(109, 7, std::to_string(world.hero.potions), kCream);
    canvas.centredText(kWidth / 2 + 10, 7, "Level " + std::to_string(world.level), kGold);
    if (game.showTrack && *game.music.title()) {
        const std::string track = std::string("~ ") + game.music.title();
        canvas.text(kWidth - 6 - Canvas::textWidth(track), 7, track, 0x9C94B8);
    }
}

} // namespace

void drawHero(Canvas& canvas, int x, int y, Colour cloak, int scale) {
    canvas.sprite(x, y,
                  "...0000..... ..000000.... .00111100... .01211210... .01111110... ..000000..3. "
                  ".00000001343 000000000444 000333000444 .0000000.343 .0000000.... ..22.22.....",
                  {cloak, 0xF4CBA0, 0x1C1626, 0x7A5230, kGold}, scale);
}

void drawSlime(Canvas& canvas, int x, int y, Colour colour, int scale) {
    canvas.sprite(x, y,
                  "....0000.... ..00100000.. .0110000000. .0000000000. 000120012000 000220022000 "
                  "000000000000 000002200000 .0000000000.",
                  {colour, 0xFFFFFF, 0x1C1626}, scale);
}

void drawGem(Canvas& canvas, int x, int y, int scale) {
    canvas.sprite(x, y, "..11000.. .1100002. 110000022 .0000022. ..00022.. ...022... ....2....",
                  {0x4FE0E8, 0xE0FFFF, 0x2596BE}, scale);
}

void drawPotion(Canvas& canvas, int x, int y, int scale) {
    canvas.sprite(x, y, "..222.. ..111.. ..1.1.. .10001. 1010001 1000001 1000001 .11111.",
                  {0xF0508C, 0xE8E4F4, 0xA87848}, scale);
}

void drawHearts(Canvas& canvas, int x, int y, int health) {
    for (int heart = 0; heart < kFullHealth; ++heart)
        canvas.sprite(x + 10 * heart, y, ".00.00. 0000000 0000000 .00000. ..000.. ...0...",
                      {heart < health ? 0xF04850U : 0x4A4058U});
}

void drawLantern(Canvas& canvas, int x, int y, int scale) {
    canvas.sprite(x, y,
                  "...000... ..0...0.. ...000... .0000000. .0111110. .0112110. .0122210. .0122210. "
                  ".0111110. .0000000. ..00000..",
                  {0x3A2A30, 0xFFA630, 0xFFF4C0}, scale);
}

void drawKeep(Canvas& canvas, double clock) {
    constexpr Colour kSilhouette = 0x1A1230;
    canvas.gradient({0, 0, kWidth, 160}, 0x241A56, 0xF08A5A);
    for (int star = 0; star < 28; ++star) {
        if ((static_cast<int>(clock * 2) + star) % 7 != 0)
            canvas.fill({(star * star * 37 + star * 11) % kWidth, (star * 53) % 74, 1, 1}, kCream);
    }
    canvas.disc(268, 52, 24, 0xFFE9B8);
    canvas.disc(40, 235, 95, 0x5A3462);
    canvas.disc(150, 270, 120, 0x452A58);
    canvas.disc(255, 275, 135, kSilhouette);
    for (const example::Rect tower :
         {example::Rect{206, 98, 20, 60}, example::Rect{236, 66, 32, 90}, example::Rect{278, 90, 20, 70}}) {
        canvas.fill(tower, kSilhouette);
        for (int x = tower.x - 2; x < tower.x + tower.width + 2; x += 6)
            canvas.fill({x, tower.y - 4, 4, 8}, kSilhouette);
        canvas.fill({tower.x + tower.width / 2 - 2, tower.y + 12, 4, 7}, kGold);
    }
    canvas.fill({216, 116, 72, 40}, kSilhouette);
    canvas.panel({246, 126, 12, 16}, 0xFFA630, 0x8A4A28);
    canvas.fill({0, 160, kWidth, kHeight - 160}, kSilhouette);
}

void drawWorld(Canvas& canvas, const Game& game, double clock) {
    const World& world = game.world;
    drawTiles(canvas, world.dungeon, kStones[(world.level - 1) % 3]);
    drawStairs(canvas, world.dungeon);
    const int bob = static_cast<int>(clock * 3) % 2;
    for (const Cell gem : world.dungeon.gems)
        drawGem(canvas, corner(gem).x + 3, corner(gem).y + 4 + bob);
    for (const Cell potion : world.dungeon.potions)
        drawPotion(canvas, corner(potion).x + 4, corner(potion).y + 4);
    for (const auto& enemy : world.enemies) {
        constexpr Colour kByMood[] = {0x8BD94A, 0x8BD94A, 0xF2A93B, 0xF04850, 0xA9B4D0};
        const Point at = corner(enemy->walker);
        drawSlime(canvas, at.x + 2, at.y + 5, kByMood[static_cast<int>(enemy->mood())]);
        if (!enemy->calm())
            canvas.text(at.x + 5, at.y - 3, enemy->mood() == Mood::Stunned ? "?" : "!", kCream);
    }
    const Point hero = corner(world.hero.walker);
    drawHero(canvas, hero.x + 3, hero.y + 2, world.hero.dazed > 0.3 ? 0xFFFFFF : kCloaks[game.cloak].colour);
    for (int spark = 0; world.hero.swing > 0 && spark < 8; ++spark) {
        const double angle = -world.hero.swing * 21 - spark * 0.16;
        canvas.disc(hero.x + 8 + static_cast<int>(15 * std::cos(angle)),
                    hero.y + 8 + static_cast<int>(15 * std::sin(angle)), spark < 4 ? 2 : 1, kCream);
    }
    drawStatusBar(canvas, game);
}

} // namespace demo
