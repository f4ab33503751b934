// A level's map, and the things that walk on it.
#pragma once

#include "common/input.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace demo {

constexpr int kColumns = 20;
constexpr int kRows = 10;

struct Cell {
    bool operator==(Cell other) const { return x == other.x && y == other.y; }
    bool operator!=(Cell other) const { return !(*this == other); }
    /// `arrow` must be one of the four arrow keys.
    Cell towards(example::Key arrow) const;

    int x = 0;
    int y = 0;
};

inline int distance(Cell from, Cell to) {
    return std::abs(from.x - to.x) + std::abs(from.y - to.y);
}

constexpr example::Key kArrows[] = {example::Key::Up, example::Key::Down, example::Key::Left,
                                    example::Key::Right};

struct Dungeon {
    /// The same arguments give the same map, and every floor cell of it can be reached.
    static Dungeon generate(uint32_t seed, int level);

    bool isFloor(Cell cell) const { return floor[cell.y * kColumns + cell.x]; }
    /// The first step of a shortest walk to the nearest goal; nothing if there already.
    std::optional<example::Key> firstStep(Cell from, const std::vector<Cell>& goals) const;

    /// The border is never floor.
    std::array<bool, kColumns * kRows> floor{};
    Cell entrance;
    Cell stairs;
    std::vector<Cell> gems;
    std::vector<Cell> potions;
    /// Where enemies appear.
    std::vector<Cell> nests;
};

/// Walks from cell to cell. It occupies `cell` as soon as it sets off for it.
struct Walker {
    explicit Walker(Cell start = {}) : cell(start), previous(start) {}

    bool arrived() const { return progress >= 1; }
    void setOff(Cell next) {
        previous = cell;
        cell = next;
        progress = 0;
    }
    void advance(double cells) { progress = std::min(1.0, progress + cells); }

    Cell cell;
    Cell previous;
    double progress = 1;
};

} // namespace demo
