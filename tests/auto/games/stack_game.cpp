// A game with no hook calls that keeps its screens in one of many ways, and changes them by the frame.
//
// Usage: stack-game SHAPE PLACE [FRAMES]
#include <SDL2/SDL.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <memory>
#include <stack>
#include <string>
#include <vector>

namespace game {

struct Screen {
    virtual ~Screen() = default;
    virtual Uint8 red() const = 0;
};

#define SCREEN(Name, shade)                                                                                  \
    struct Name : Screen {                                                                                   \
        Uint8 red() const override { return shade; }                                                         \
    };
SCREEN(Title, 40)
SCREEN(Options, 80)
SCREEN(Level, 120)
SCREEN(Pause, 160)
SCREEN(Credits, 200)

/// Nothing in its name says that it is a state.
struct Chapter {
    virtual ~Chapter() = default;
};
struct Prologue : Chapter {};
struct Finale : Chapter {};

struct Dialog {
    virtual ~Dialog() = default;
};
struct Confirm : Dialog {};
struct Warning : Dialog {};
struct Notice : Dialog {};

template <class Container>
struct Stack {
    void push(Screen* screen) { screens.emplace_back(screen); }
    void pop() { screens.pop_back(); }
    Screen* top() const { return &*screens.back(); }
    Container screens;
};

struct FrontStack {
    void push(Screen* screen) { screens.emplace_front(screen); }
    void pop() { screens.pop_front(); }
    Screen* top() const { return screens.front().get(); }
    std::list<std::unique_ptr<Screen>> screens;
};

struct AdaptedStack {
    void push(Screen* screen) { screens.emplace(screen); }
    void pop() { screens.pop(); }
    Screen* top() const { return screens.top().get(); }
    std::stack<std::unique_ptr<Screen>> screens;
};

/// Only the top can be seen.
struct OnePointer {
    void push(Screen* screen) {
        below.push_back(~reinterpret_cast<uintptr_t>(current));
        current = screen;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the others are hidden from the search.
    void pop() { current = reinterpret_cast<Screen*>(~below.back()), below.pop_back(); }
    Screen* top() const { return current; }
    Screen* current = nullptr;
    std::vector<uintptr_t> below;
};

/// With all that looks like a stack and is none.
struct Decoys : Stack<std::vector<Screen*>> {
    void push(Screen* screen) {
        previous = screens.empty() ? nullptr : top();
        all.emplace_back(screen);
        screens.push_back(mirror = screen);
    }
    void pop() {
        screens.pop_back();
        mirror = screens.empty() ? nullptr : top();
    }
    std::vector<std::shared_ptr<Screen>> table{std::make_shared<Credits>(), std::make_shared<Pause>(),
                                               std::make_shared<Level>(), std::make_shared<Options>()};
    std::vector<std::unique_ptr<Screen>> all;
    Screen* previous = nullptr;
    Screen* mirror = nullptr;
};

template <class Screens>
struct Director {
    Screens stack;
    std::vector<std::unique_ptr<Dialog>> dialogs;
    std::unique_ptr<Chapter> chapter = std::make_unique<Prologue>();
};

/// Pointers that lead nowhere, one of them into a page that is taken away.
void* volatile g_traps[3];

template <class Screens>
void change(Director<Screens>& director, int frame) {
    if (frame == 30 || frame == 20 || frame == 100)
        director.stack.pop();
    if (frame == 10)
        director.stack.push(new Options);
    if (frame == 30)
        director.stack.push(new Level);
    if (frame == 40)
        director.stack.push(new Pause);
    if (frame == 110)
        director.dialogs.push_back(std::make_unique<Confirm>());
    if (frame == 1000)
        director.dialogs.push_back(std::make_unique<Warning>());
    if (frame == 2000)
        director.dialogs.push_back(std::make_unique<Notice>());
    if (frame == 170)
        director.dialogs.clear();
    if (frame == 15)
        director.chapter = std::make_unique<Finale>();
}

template <class Screens>
__attribute__((noinline)) void play(Director<Screens>& director, int frames) {
    SDL_Window* window = SDL_CreateWindow("stack game", 0, 0, 64, 48, 0);
    SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
    director.stack.push(new Title);
    for (int frame = 1; frame <= frames; ++frame) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
        }
        change(director, frame);
        SDL_SetRenderDrawColor(renderer, director.stack.top()->red(), director.dialogs.empty() ? 0 : 255, 0,
                               255);
        SDL_RenderClear(renderer);
        SDL_RenderPresent(renderer);
    }
}

template <class Screens>
Director<Screens>* g_director = nullptr;

template <class Screens>
void playAt(const std::string& place, int frames) {
    if (place == "global") {
        play(*(g_director<Screens> = new Director<Screens>), frames);
    } else if (place == "local") {
        Director<Screens> director;
        play(director, frames);
    } else {
        const auto owned = std::make_unique<Director<Screens>>();
        play(*owned, frames);
    }
}

} // namespace game

int main(int argc, char** argv) {
    using namespace game;
    if (argc < 3 || SDL_Init(SDL_INIT_VIDEO) != 0)
        return 2;
    const std::string shape = argv[1];
    const int frames = argc > 3 ? std::atoi(argv[3]) : 240;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    g_traps[0] = reinterpret_cast<void*>(0x7F0000000000);
    g_traps[1] = reinterpret_cast<void*>(0xFFFFFFFFFFFFFFF8);
    // NOLINTEND(performance-no-int-to-ptr)
    g_traps[2] = std::malloc(size_t{1} << 24);
    std::free(g_traps[2]);

    const std::pair<const char*, void (*)(const std::string&, int)> shapes[] = {
        {"vector-raw", playAt<Stack<std::vector<Screen*>>>},
        {"vector-unique", playAt<Stack<std::vector<std::unique_ptr<Screen>>>>},
        {"vector-shared", playAt<Stack<std::vector<std::shared_ptr<Screen>>>>},
        {"deque-shared", playAt<Stack<std::deque<std::shared_ptr<Screen>>>>},
        {"list-shared", playAt<Stack<std::list<std::shared_ptr<Screen>>>>},
        {"list-front", playAt<FrontStack>},
        {"stack", playAt<AdaptedStack>},
        {"pointer", playAt<OnePointer>},
        {"decoys", playAt<Decoys>}};
    for (const auto& [name, playIt] : shapes) {
        if (shape == name)
            playIt(argv[2], frames);
    }
    return 0;
}
