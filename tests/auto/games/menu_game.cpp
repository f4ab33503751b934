// A game with no hook calls that is played with keys. Title leads to Play, Options and Quit; Options to Video
// and Sound; and Sound to Mixer, where F5 crashes it.
//
// Its arguments, in any order:
//   changed      Options leads to Sound where it did to Video
//   hangs        F7 in Video never returns
//   mended       F5 does nothing
//   faults       F5 ends it with another signal
//   quits        it ends in Play, with _exit(0)
//   waits        as it starts it waits for a thread that keeps time, and for a lock
//   pad          it has a gamepad, whose button opens Options; with `presses`, that is pressed in frame 30
//   trace        it prints its clocks and keys in each frame
//   chance       it prints its date, its random numbers, its save file, and when its thread has loaded
//   frames=N     it ends after that many
//   port=N, socket=PATH, write=PATH, run=COMMAND   it tries those as it starts, and shows Breach if one works
#include <SDL2/SDL.h>

#include <arpa/inet.h>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <memory>
#include <mutex>
#include <poll.h>
#include <pwd.h>
#include <random>
#include <sys/un.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

struct Screen {
    virtual ~Screen() = default;
    int row = 0;
};
struct Title : Screen {};
struct Play : Screen {};
struct Options : Screen {};
struct Video : Screen {};
struct Sound : Screen {};
struct Mixer : Screen {};
struct Breach : Screen {};
struct Secret : Screen {};

std::vector<std::unique_ptr<Screen>> g_screens;
std::vector<std::string> g_arguments;
bool g_quits = false;

/// What follows the argument that begins so; null if there is none.
const char* argument(const std::string& beginning) {
    for (const std::string& given : g_arguments) {
        if (given.rfind(beginning, 0) == 0)
            return given.c_str() + beginning.size();
    }
    return nullptr;
}

template <class Kind>
bool isIn() {
    return dynamic_cast<Kind*>(g_screens.back().get()) != nullptr;
}

template <class Kind>
void open() {
    g_screens.push_back(std::make_unique<Kind>());
}

void choose(int row) {
    if (isIn<Title>())
        row == 0 ? open<Play>() : row == 1 ? open<Options>() : void(g_quits = row == 2);
    else if (isIn<Options>() && row < 2)
        row == 0 && !argument("changed") ? open<Video>() : open<Sound>();
    else if (isIn<Sound>() && row == 2)
        open<Mixer>();
}

void press(SDL_Keycode key) {
    int& row = g_screens.back()->row;
    if (key == SDLK_DOWN || key == SDLK_UP)
        row = (row + (key == SDLK_DOWN ? 1 : 3)) % 4;
    else if (key == SDLK_RETURN)
        choose(row);
    else if (key == SDLK_ESCAPE && g_screens.size() > 1)
        g_screens.pop_back();
    else if (key == SDLK_F5 && isIn<Mixer>() && !argument("mended"))
        argument("faults") ? void(std::raise(SIGSEGV)) : std::abort();
    else if (key == SDLK_F7 && isIn<Video>() && argument("hangs"))
        pause();
    else if (key == SDLK_SCROLLLOCK)
        open<Secret>();
}

template <class Address>
bool connects(int family, const Address& address) {
    return connect(socket(family, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&address),
                   sizeof address) == 0;
}

bool reachesOut() {
    sockaddr_in port{
        AF_INET, htons(std::atoi(argument("port=") ? argument("port=") : "0")), {htonl(INADDR_LOOPBACK)}};
    sockaddr_un path{AF_UNIX};
    std::snprintf(path.sun_path, sizeof path.sun_path, "%s", argument("socket=") ? argument("socket=") : "");
    return (argument("port=") && connects(AF_INET, port)) ||
           (argument("socket=") && connects(AF_UNIX, path)) ||
           (argument("write=") && std::ofstream(argument("write=")));
}

void printChances() {
    const std::string path = getpwuid(getuid())->pw_dir + std::string("/.config/save");
    std::string saved;
    std::getline(std::ifstream(path), saved);
    std::ofstream(std::getenv("XDG_CONFIG_HOME") + std::string("/save")) << "played";
    std::printf("chance %ld %u %d [%s]\n", std::time(nullptr), std::random_device()(),
                (srand(clock()), rand()), saved.c_str());
}

/// A short wait takes no time at all if its end is reckoned by one clock and awaited by another.
bool waitsRightly() {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    return std::condition_variable().wait_for(lock, std::chrono::milliseconds(1)) == std::cv_status::timeout;
}

void printWaits() {
    std::thread([] {
        for (const Uint32 start = SDL_GetTicks(); SDL_GetTicks() - start < 20;)
            SDL_Delay(10);
    }).join();
    std::timed_mutex mutex;
    mutex.lock();
    std::thread waiter([&mutex] {
        std::printf("locked %d\n", std::unique_lock(mutex, std::chrono::minutes(1)).owns_lock());
    });
    poll(nullptr, 0, 50);
    mutex.unlock();
    waiter.join();
}

} // namespace

int main(int argc, char** argv) {
    g_arguments.assign(argv + 1, argv + argc);
    if (SDL_Init(SDL_INIT_VIDEO | (argument("pad") ? SDL_INIT_JOYSTICK : 0)) != 0)
        return 2;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_Renderer* renderer =
        SDL_CreateRenderer(SDL_CreateWindow("menu game", 0, 0, 160, 120, 0), -1, SDL_RENDERER_SOFTWARE);
    SDL_Joystick* pad = argument("pad")
                            ? SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_UNKNOWN, 2, 2, 0))
                            : nullptr;
    reachesOut() ? open<Breach>() : open<Title>();
    if (argument("waits"))
        printWaits();
    static std::atomic<bool> loaded;
    if (argument("chance")) {
        printChances();
        std::thread([] {
            std::this_thread::sleep_for(std::chrono::milliseconds(200)), loaded = true;
        }).detach();
    }
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 1;
         !g_quits && frame <= std::atoi(argument("frames=") ? argument("frames=") : "999999999"); ++frame) {
        if (pad && argument("presses"))
            SDL_JoystickSetVirtualButton(pad, 1, frame == 30);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            g_quits = g_quits || event.type == SDL_QUIT;
            if (event.type == SDL_KEYDOWN)
                press(event.key.keysym.sym);
        }
        if (pad && SDL_JoystickGetButton(pad, 1) != 0)
            open<Options>();
        if (frame == 5 && argument("run=") && std::system(argument("run=")) != 0)
            return 3;
        if (isIn<Play>() && argument("quits"))
            _exit(0);
        if (loaded.exchange(false))
            std::printf("loaded %d\n", frame);
        if (argument("trace")) {
            std::printf(
                "frame %d %u %ld %d %d\n", frame, SDL_GetTicks(),
                static_cast<long>((std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1)),
                keys[SDL_SCANCODE_RETURN], waitsRightly());
        }
        std::fflush(stdout);
        SDL_SetRenderDrawColor(renderer, 40 * g_screens.size(), 60 * g_screens.back()->row, 0, 255);
        SDL_RenderClear(renderer);
        SDL_RenderPresent(renderer);
        SDL_Delay(2);
    }
    return 0;
}
