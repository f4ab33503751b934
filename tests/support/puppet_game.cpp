// A game that does what it is told: one line a frame, first from its arguments and then from stdin. A line is
// actions separated by ';'. The first argument runs before any frame, unless a forced start takes its place.
// After each line it prints "done FRAME".
#include <statescope/statescope.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <poll.h>
#include <sstream>
#include <string>
#include <sys/resource.h>
#include <unistd.h>

void pushFromLibrary(statescope_machine* machine, const char* state);

namespace {

std::map<std::string, statescope_machine*> machines;
statescope_machine* machine = nullptr;
long frame = 0;
bool printsFrames = false;

/// Prints the line of its call, which a call stack must agree with.
__attribute__((noinline)) void pushFromProgram(const char* state) {
    statescope_push(machine, state), std::printf("line %d\n", __LINE__);
}

void registerRecipes() {
    const auto play = [](void*, const char*) -> int {
        statescope_switch_base(machine, "Play");
        return STATESCOPE_DONE;
    };
    const auto level = [](void*, const char* argument) -> int {
        if (*argument == '\0')
            return STATESCOPE_REFUSE;
        statescope_switch_base(machine, (std::string("Level ") + argument).c_str());
        return STATESCOPE_DONE;
    };
    const auto slow = [](void*, const char*) -> int {
        static int calls = 0;
        statescope_push(machine, "Step");
        return ++calls % 3 == 0 ? STATESCOPE_DONE : STATESCOPE_AGAIN;
    };
    statescope_recipe(machine, "Play", play, nullptr);
    statescope_recipe(machine, "level", level, nullptr);
    statescope_recipe(machine, "slow", slow, nullptr);
}

void act(const std::string& verb, const std::string& name) {
    const int number = std::atoi(name.c_str());
    if (verb == "push") {
        statescope_push(machine, name.c_str());
    } else if (verb == "pop") {
        statescope_pop(machine);
    } else if (verb == "replace") {
        statescope_replace(machine, name.c_str());
    } else if (verb == "request") {
        const statescope_origin origin{"menu.cpp", 57, "clicked"};
        statescope_request_at(machine, STATESCOPE_PUSH, name.c_str(), &origin);
    } else if (verb == "declare") {
        statescope_declare(machine, number, name.substr(name.find(' ') + 1).c_str());
    } else if (verb == "returned") {
        statescope_returned(machine, number);
    } else if (verb == "churn") {
        for (int i = 0; i < number; ++i) {
            statescope_push(machine, "Churn");
            statescope_pop(machine);
        }
    } else if (verb == "open" || verb == "use") {
        if (verb == "open" || !machines[name])
            machines[name] = statescope_open(name.c_str());
        machine = machines[name];
    } else if (verb == "program") {
        pushFromProgram(name.c_str());
    } else if (verb == "library") {
        pushFromLibrary(machine, name.c_str());
    } else if (verb == "say") {
        std::printf("%s\n", name.c_str());
    } else if (verb == "endless") {
        statescope_recipe(
            machine, "endless", [](void*, const char*) -> int { return STATESCOPE_AGAIN; }, nullptr);
    } else if (verb == "frames") {
        printsFrames = true;
    } else if (verb == "raise") {
        std::raise(number);
    } else if (verb == "exit") {
        std::exit(number);
    } else if (!verb.empty()) {
        std::fprintf(stderr, "unknown action %s\n", verb.c_str());
        std::exit(99);
    }
}

void perform(const std::string& line) {
    std::istringstream actions(line);
    for (std::string action; std::getline(actions >> std::ws, action, ';');) {
        const size_t space = action.find(' ');
        act(action.substr(0, space), space == std::string::npos ? "" : action.substr(space + 1));
    }
    std::printf("done %ld\n", frame);
}

/// Also paces the frames.
void readInput(std::deque<std::string>& lines) {
    static std::string partial;
    static bool ended = false;
    pollfd input{ended ? -1 : STDIN_FILENO, POLLIN, 0};
    char byte = 0;
    for (int waitMs = 2; poll(&input, 1, waitMs) > 0 && !ended; waitMs = 0) {
        ended = read(STDIN_FILENO, &byte, 1) != 1;
        if (!ended && byte == '\n')
            lines.push_back(std::move(partial)), partial.clear();
        else if (!ended)
            partial += byte;
    }
}

} // namespace

int main(int argc, char** argv) {
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    // A test that fails must not leave it running for good.
    alarm(300);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    std::deque<std::string> lines(argv + 1, argv + argc);

    act("open", "screens");
    registerRecipes();
    perform(statescope_start(machine) || lines.empty() ? "" : lines.front());
    if (!lines.empty())
        lines.pop_front();
    while (true) {
        readInput(lines);
        if (!statescope_tick())
            continue;
        ++frame;
        if (printsFrames)
            std::printf("frame %ld\n", frame);
        if (!lines.empty()) {
            perform(lines.front());
            lines.pop_front();
        }
    }
}
