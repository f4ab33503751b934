// Generates maps and finds ways through them.
#include "dungeon.h"

#include "common/random.h"

namespace demo {
namespace {

using example::Key;

constexpr int kUnreached = -1;

int indexOf(Cell cell) {
    return cell.y * kColumns + cell.x;
}

/// Fills `steps` with each cell's distance from the nearest goal.
void flood(const Dungeon& dungeon, const std::vector<Cell>& goals, int* steps) {
    std::fill_n(steps, kColumns * kRows, kUnreached);
    const bool* floor = dungeon.floor.data();
    int queue[kColumns * kRows];
    int end = 0;
    for (const Cell goal : goals) {
        if (steps[indexOf(goal)] == kUnreached) {
            steps[indexOf(goal)] = 0;
            queue[end++] = indexOf(goal);
        }
    }
    constexpr int kNeighbours[] = {-kColumns, kColumns, -1, 1};
    for (int next = 0; next < end; ++next) {
        for (const int offset : kNeighbours) {
            const int neighbour = queue[next] + offset;
            if (floor[neighbour] && steps[neighbour] == kUnreached) {
                steps[neighbour] = steps[queue[next]] + 1;
                queue[end++] = neighbour;
            }
        }
    }
}

} // namespace

Cell Cell::towards(Key arrow) const {
    return {x + (arrow == Key::Right) - (arrow == Key::Left), y + (arrow == Key::Down) - (arrow == Key::Up)};
}

Dungeon Dungeon::generate(uint32_t seed, int level) {
    example::Random random(seed * 1000 + static_cast<uint32_t>(level));
    Dungeon dungeon;
    for (int y = 1; y < kRows - 1; ++y)
        std::fill_n(dungeon.floor.begin() + indexOf({1, y}), kColumns - 2, true);
    // Short walls in every third column, none tall enough to close it, leave the whole floor connected.
    for (int x = 3; x < kColumns - 3; x += 3) {
        const int height = random.between(2, 4);
        const int top = random.between(1, kRows - 1 - height);
        for (int y = top; y < top + height; ++y)
            dungeon.floor[indexOf({x, y})] = false;
        dungeon.floor[indexOf({x + 1, random.between(top, top + height - 1)})] = false;
    }

    std::vector<Cell> taken;
    const auto place = [&](int left, int right) {
        while (true) {
            const Cell cell{random.between(left, right), random.between(1, kRows - 2)};
            if (dungeon.isFloor(cell) && std::find(taken.begin(), taken.end(), cell) == taken.end())
                return taken.emplace_back(cell);
        }
    };
    dungeon.entrance = place(1, 2);
    dungeon.stairs = place(kColumns - 3, kColumns - 2);
    for (int gem = 0; gem < 4; ++gem)
        dungeon.gems.push_back(place(3 + 4 * gem, 6 + 4 * gem));
    dungeon.potions.push_back(place(4, kColumns - 4));
    for (int nest = 0; nest < std::min(4 + level, 12); ++nest)
        dungeon.nests.push_back(place(8, kColumns - 2));
    return dungeon;
}

std::optional<Key> Dungeon::firstStep(Cell from, const std::vector<Cell>& goals) const {
    int steps[kColumns * kRows];
    flood(*this, goals, steps);
    for (const Key arrow : kArrows) {
        const Cell next = from.towards(arrow);
        if (isFloor(next) && steps[indexOf(next)] < steps[indexOf(from)])
            return arrow;
    }
    return std::nullopt;
}

} // namespace demo
