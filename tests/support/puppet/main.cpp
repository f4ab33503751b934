// The puppet's loop: it reads commands and, after "run", also runs frames by itself.
#include "puppet.h"

#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <unistd.h>
#include <utility>

namespace puppet {
namespace {

bool g_running = false;
long long g_frames = 0;
long long g_idleTicks = 0;
std::multimap<long long, std::string> g_scheduled;
std::vector<std::string> g_everyFrame;
std::vector<std::string> g_everyTick;

std::string decoded(const std::string& word) {
    std::string text;
    for (size_t i = 0; i < word.size(); ++i) {
        const bool escaped = word[i] == '%' && i + 2 < word.size();
        text += escaped ? static_cast<char>(std::stoi(word.substr(i + 1, 2), nullptr, 16)) : word[i];
        i += escaped ? 2 : 0;
    }
    return text;
}

struct Thrown {};

bool survivingTick() {
    try {
        return statescope_tick();
    } catch (const Thrown&) {
        return false;
    }
}

void tickOnce() {
    if (survivingTick()) {
        ++g_frames;
        for (const std::string& command : g_everyFrame)
            perform(command, ',');
        while (!g_scheduled.empty() && g_scheduled.begin()->first <= g_frames)
            perform(g_scheduled.extract(g_scheduled.begin()).mapped(), ',');
    } else {
        ++g_idleTicks;
    }
    for (const std::string& command : g_everyTick)
        perform(command, ',');
}

Commands allCommands() {
    Commands commands = apiCommands();
    commands.merge(stuntCommands());
    commands["run"] = quiet([](const Words&) { g_running = true; });
    commands["tick"] = quiet([](const Words& words) {
        for (long long i = 0; i < words.number(0); ++i)
            tickOnce();
    });
    commands["throw"] = quiet([](const Words&) { throw Thrown(); });
    commands["frames"] = [](const Words&) { return std::to_string(g_frames); };
    commands["idle"] = [](const Words&) { return std::to_string(g_idleTicks); };
    commands["at"] = quiet([](const Words& words) {
        for (size_t i = 1; i < words.count(); ++i)
            g_scheduled.emplace(words.number(0), words.text(i));
    });
    commands["every"] =
        quiet([](const Words& words) { g_everyFrame.assign(words.all.begin() + 1, words.all.end()); });
    commands["always"] =
        quiet([](const Words& words) { g_everyTick.assign(words.all.begin() + 1, words.all.end()); });
    return commands;
}

} // namespace

const char* Words::text(size_t index) const {
    return index >= count() || all[index + 1] == "~" ? nullptr : all[index + 1].c_str();
}

long long Words::number(size_t index) const {
    return text(index) ? std::stoll(text(index)) : 0;
}

statescope_machine* Words::machine() const {
    return text(0) ? machines().at(static_cast<size_t>(number(0))) : nullptr;
}

std::vector<statescope_machine*>& machines() {
    static std::vector<statescope_machine*> opened;
    return opened;
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts(1);
    for (const char c : text) {
        if (c == separator)
            parts.emplace_back();
        else
            parts.back() += c;
    }
    return parts;
}

void defer(const std::string& command) {
    g_scheduled.emplace(0, command);
}

std::string perform(const std::string& line, char separator) {
    static const Commands commands = allCommands();
    Words words{split(line, separator)};
    for (std::string& word : words.all)
        word = decoded(word);
    return commands.at(words.all[0])(words);
}

} // namespace puppet

int main() {
    std::string input;
    for (;;) {
        pollfd ready{STDIN_FILENO, POLLIN, 0};
        if (poll(&ready, 1, puppet::g_running ? 1 : -1) > 0) {
            char chunk[65536];
            const ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
            if (size <= 0)
                return 0;
            input.append(chunk, static_cast<size_t>(size));
        }
        for (size_t end = 0; (end = input.find('\n')) != std::string::npos; input.erase(0, end + 1)) {
            std::puts(puppet::perform(input.substr(0, end), ' ').c_str());
            std::fflush(stdout);
        }
        if (puppet::g_running)
            puppet::tickOnce();
    }
}
