// Makes the C API calls that its arguments spell, and exits. Each argument is `verb` or `verb:operand:...`;
// `N*( ... )` repeats, and `force( ... )` runs as a recipe.
#include <statescope/statescope.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

namespace {

using Words = std::vector<std::string>;

statescope_machine* machine = nullptr;
std::vector<unsigned> requests;
int line = 0;

Words split(const std::string& word) {
    Words parts(1);
    for (const char c : word) {
        if (c == ':')
            parts.emplace_back();
        else
            parts.back() += c;
    }
    return parts;
}

template <class Enum>
Enum choose(const std::string& name, const Words& names) {
    for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name)
            return static_cast<Enum>(i);
    }
    std::exit(99);
}

void act(const Words& parts) {
    const statescope_origin origin{"script.cpp", line, nullptr};
    const auto text = [&](size_t i) { return i < parts.size() ? parts[i].c_str() : nullptr; };
    const auto number = [&](size_t i) { return std::stoi(parts.at(i)); };
    const auto op = [&](size_t i) {
        return choose<statescope_op>(parts.at(i), {"push", "pop", "replace", "switch", "clear"});
    };
    const std::map<std::string, std::function<void()>> verbs{
        {"tick", [] { statescope_tick(); }},
        {"open", [&] { machine = statescope_open(text(1)); }},
        {"close", [] { statescope_close(machine); }},
        {"sync",
         [&] {
             std::vector<statescope_entry> stack;
             for (size_t i = 1; i < parts.size(); ++i)
                 stack.push_back({text(i), nullptr});
             statescope_sync_at(machine, stack.data(), stack.size(), &origin);
         }},
        {"declare", [&] { statescope_declare(machine, number(1), text(2)); }},
        {"return", [&] { statescope_returned_at(machine, number(1), &origin); }},
        {"ask", [&] { requests.push_back(statescope_request_at(machine, op(1), text(2), &origin)); }},
        {"refuse", [&] { statescope_refused_because(machine, requests.at(number(1)), "busy"); }},
        {"tell",
         [&] {
             const Words callbacks{"active", "topmost", "obscured", "inactive"};
             statescope_lifecycle(machine, text(1), nullptr,
                                  choose<statescope_callback>(parts.at(2), callbacks));
         }},
        {"told", [] { statescope_lifecycle_end(machine); }},
        {"input", [&] { statescope_dispatch(machine, number(1), STATESCOPE_INPUT, number(2)); }},
        {"simulate", [&] { statescope_dispatch(machine, number(1), STATESCOPE_SIMULATE, number(2)); }},
        {"watch", [&] { statescope_watch_number(machine, text(3), text(1), std::stod(parts.at(2))); }},
        {"sleep", [&] { usleep(number(1) * 1000); }},
        {"raise", [&] { std::raise(number(1)); }},
    };
    if (const auto verb = verbs.find(parts[0]); verb != verbs.end())
        verb->second();
    else
        statescope_change_at(machine, op(0), text(1), nullptr, &origin);
}

/// Returns the index after the group's closing bracket. A word's line is its index.
size_t perform(const Words& words, size_t at) {
    while (at < words.size() && words[at] != ")") {
        const std::string& word = words[at++];
        line = static_cast<int>(at);
        const size_t start = at;
        std::function<void()> group = [&] { at = perform(words, start); };
        if (word == "force(") {
            const auto run = [](void* action, const char*) -> int {
                (*static_cast<std::function<void()>*>(action))();
                return STATESCOPE_DONE;
            };
            statescope_recipe(machine, "forced", run, &group);
            if (!statescope_start(machine))
                std::exit(98);
        } else if (word.back() == '(') {
            for (int i = std::stoi(word); i > 0; --i)
                group();
        } else {
            act(split(word));
        }
    }
    return at + 1;
}

} // namespace

int main(int argc, char** argv) {
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    machine = statescope_open("screens");
    perform({argv + 1, argv + argc}, 0);
}
