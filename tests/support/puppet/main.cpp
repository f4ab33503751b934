// The puppet's loop: it reads commands and, as a game or after "run", also runs frames by itself.
#include "puppet.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <optional>
#include <poll.h>
#include <unistd.h>
#include <utility>

namespace puppet {
namespace {

bool g_running = false;
bool g_printsFrames = false;
long long g_frames = 0;
long long g_idleTicks = 0;
std::multimap<long long, std::string> g_scheduled;
std::vector<std::string> g_everyFrame;
std::vector<std::string> g_everyTick;
/// As a game: the lines that wait for their frames.
std::deque<std::string> g_lines;
/// The number of the machine that each name last opened, and of the one in use.
std::map<std::string, size_t> g_opened;
std::optional<size_t> g_used;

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

void playNextLine() {
    const std::string line = std::move(g_lines.front());
    g_lines.pop_front();
    for (const std::string& command : split(line, "; ")) {
        if (const std::string answer = perform(command, ' '); !answer.empty())
            std::puts(answer.c_str());
    }
    std::printf("done %lld\n", g_frames);
}

void tickOnce() {
    if (survivingTick()) {
        ++g_frames;
        if (g_printsFrames)
            std::printf("frame %lld\n", g_frames);
        if (!g_lines.empty())
            playNextLine();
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

void openMachine(const Words& words) {
    if (words.text(0))
        g_opened[words.text(0)] = machines().size();
    if (g_used)
        g_used = machines().size();
    machines().push_back(statescope_open(words.text(0)));
}

void useMachine(const Words& words) {
    if (g_opened.count(words.text(0)) == 0)
        openMachine(words);
    g_used = g_opened[words.text(0)];
}

Commands machineCommands() {
    Commands commands = apiCommands();
    commands.merge(machineStunts());
    return commands;
}

Commands otherCommands() {
    Commands commands = processStunts();
    commands.merge(crashStunts());
    commands[""] = quiet([](const Words&) {});
    commands["open"] = quiet(openMachine);
    commands["use"] = quiet(useMachine);
    commands["say"] = [](const Words& words) { return words.all.at(1); };
    commands["failed"] = quiet([](const Words& words) { statescope_failed(words.text(0)); });
    commands["input"] = quiet([](const Words& words) { statescope_input(words.text(0)); });
    commands["log"] = quiet([](const Words& words) { statescope_log(words.text(0)); });
    commands["name"] = quiet([](const Words& words) { statescope_set_name(words.text(0)); });
    commands["version"] = [](const Words&) { return statescope_version(); };
    commands["print-frames"] = quiet([](const Words&) { g_printsFrames = true; });
    commands["run"] = quiet([](const Words&) { g_running = true; });
    commands["tick"] = quiet([](const Words& words) {
        for (long long i = 0; i < (words.text(0) ? words.number(0) : 1); ++i)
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

int Words::choice(size_t index, const std::vector<std::string>& names) const {
    const auto found = std::find(names.begin(), names.end(), text(index) ? text(index) : "");
    return static_cast<int>(found == names.end() ? number(index) : found - names.begin());
}

statescope_machine* Words::machine(size_t index) const {
    return text(index) ? machines().at(static_cast<size_t>(number(index))) : nullptr;
}

std::vector<statescope_machine*>& machines() {
    static std::vector<statescope_machine*> opened;
    return opened;
}

std::vector<std::string> split(const std::string& text, const std::string& separator) {
    std::vector<std::string> parts;
    size_t start = 0;
    for (size_t end = 0; (end = text.find(separator, start)) != std::string::npos;
         start = end + separator.size())
        parts.push_back(text.substr(start, end - start));
    parts.push_back(text.substr(start));
    return parts;
}

void defer(const std::string& command) {
    g_scheduled.emplace(0, command);
}

std::string perform(const std::string& line, char separator) {
    static const Commands withMachine = machineCommands();
    static const Commands others = otherCommands();
    Words words{split(line, std::string(1, separator))};
    for (std::string& word : words.all)
        word = decoded(word);
    if (const auto command = others.find(words.all[0]); command != others.end())
        return command->second(words);
    const auto command = withMachine.find(words.all[0]);
    if (command == withMachine.end()) {
        std::fprintf(stderr, "unknown command %s\n", words.all[0].c_str());
        std::exit(99);
    }
    if (g_used)
        words.all.insert(words.all.begin() + 1, std::to_string(*g_used));
    return command->second(words);
}

} // namespace puppet

int main(int argc, char** argv) {
    using namespace puppet;
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const bool isGame = argc > 1;
    if (isGame) {
        // A game outlives its stdin, and a test that fails must not leave it running for good.
        alarm(300);
        g_running = true;
        g_lines.assign(argv + 1, argv + argc);
        if (startGame())
            g_lines.front().clear();
        playNextLine();
    }

    pollfd source{STDIN_FILENO, POLLIN, 0};
    for (std::string input;;) {
        if (poll(&source, 1, g_running ? 1 : -1) > 0) {
            char chunk[65536];
            const ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
            if (size > 0)
                input.append(chunk, static_cast<size_t>(size));
            else if (isGame)
                source.fd = -1;
            else
                return 0;
        }
        for (size_t end = 0; (end = input.find('\n')) != std::string::npos; input.erase(0, end + 1)) {
            if (isGame)
                g_lines.push_back(input.substr(0, end));
            else
                std::puts(perform(input.substr(0, end), ' ').c_str());
        }
        if (g_running)
            tickOnce();
    }
}
