// `bench-unhooked`: a large game with no hook calls. It reports how long the end of each frame takes, which
// with the preloaded library is where the states are read and searched for.
#include "measure.h"

#include <SDL2/SDL.h>

#include <memory>
#include <numeric>
#include <random>
#include <utility>

namespace bench {

struct Screen {
    virtual ~Screen() = default;
};
template <int Number>
struct Room : Screen {};

struct Thing {
    std::vector<Thing*> neighbours;
    char data[200] = {};
};

constexpr int kScreens = 80;
constexpr int kFrames = 6000;
constexpr int kFramesToFind = 600;
constexpr int kFramesInAScreen = 120;

/// 200,000 objects in all.
Thing* g_things[20'000];
std::vector<std::unique_ptr<Screen>>* g_screens;

template <int... Numbers>
std::unique_ptr<Screen> makeRoom(int number, std::integer_sequence<int, Numbers...>) {
    std::unique_ptr<Screen> (*const makers[])() = {
        [] { return std::unique_ptr<Screen>(new Room<Numbers>); }...};
    return makers[number]();
}

void makeWorld() {
    for (Thing*& thing : g_things) {
        thing = new Thing;
        for (int i = 0; i < 9; ++i)
            thing->neighbours.push_back(new Thing);
    }
    std::shuffle(std::begin(g_things), std::end(g_things), std::mt19937(1));
}

} // namespace bench

int main() {
    using namespace bench;
    SDL_Init(SDL_INIT_VIDEO);
    g_screens = new std::vector<std::unique_ptr<Screen>>;
    makeWorld();
    std::vector<double> costs;
    for (int frame = 0; frame < kFrames; ++frame) {
        if (frame % kFramesInAScreen == 0) {
            g_screens->resize(std::min<size_t>(g_screens->size(), frame / kFramesInAScreen % 4));
            g_screens->push_back(
                makeRoom(frame / kFramesInAScreen % kScreens, std::make_integer_sequence<int, kScreens>()));
        }
        sleepUntil(nowNs() + kSecondNs / 500);
        const int64_t startNs = nowNs();
        for (SDL_Event event; SDL_PollEvent(&event);) {
        }
        costs.push_back(static_cast<double>(nowNs() - startNs));
    }
    // The first frame starts the hook and waits for the launcher.
    report("longest", *std::max_element(costs.begin() + 1, costs.end()));
    costs.erase(costs.begin(), costs.begin() + kFramesToFind);
    report("median", percentile(costs, 50));
    report("mean", std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(costs.size()));
}
