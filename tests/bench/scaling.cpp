#include "scaling.h"

#include "child.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

constexpr int kSmall = 500;
constexpr int kLarge = 10 * kSmall;
constexpr double kMostGrowth = 12;

/// `lines` are written once for each number, which stands in for #, as the next one does for +.
struct Workload {
    const char* what;
    const char* firstLine;
    const char* lines;
    /// For bench-crowd, if `debug` is measured too.
    const char* crowd = nullptr;
    /// PNG and PDF differ from SVG only in how they paint, which takes long.
    bool paints = false;
};

constexpr Workload kWorkloads[] = {
    {"machines, each inside a state", "",
     R"({"type":"machine","machine":"npc#","parent":{"state":"L#"}}
{"stack":["L#"]}
{"machine":"npc#","stack":["Idle"]})",
     "machines"},
    {"levels that share a pause", "", R"({"stack":["L#"]}
{"stack":["L#","Pause"]}
{"stack":["L#"]})",
     "states", true},
    {"levels on a menu, with findings", "", R"({"stack":["Menu"]}
{"stack":["L#","L#"]}
{"stack":["L+"]})"},
    {"nested states", R"({"type":"machine","shape":"nested"})", R"({"stack":["Alive","Hub"]}
{"stack":["Alive","L#","Idle"]})"},
    {"members of a set", R"({"type":"machine","shape":"set"})", R"({"stack":["Hud","L#"]})"},
    {"instances, each in its own state", "", R"({"instance":"Guard#","stack":["L#"]})", "instances"},
    {"gaps", "", R"({"instance":#,"stack":["Idle"]}
{"type":"gap","lost":1})"},
};

/// The other run has other numbers, so that all of it differs from the first and from its flow file.
std::vector<std::string> commandsFor(const Workload& workload) {
    std::vector<std::string> commands{"show RUN",
                                      "learn RUN -o FLOW",
                                      "check RUN",
                                      "check OTHER --flow FLOW",
                                      "diff RUN OTHER",
                                      "export RUN --format svg --view graph",
                                      "export OTHER --format dot --flow FLOW --from 1"};
    for (const char* format : {"html", "mermaid", "plantuml", "jsonl", "csv", "perfetto"})
        commands.push_back(std::string("export RUN --format ") + format);
    if (workload.paints)
        commands.insert(commands.end(), {"export RUN --format png", "export RUN --format pdf"});
    return commands;
}

void writeRun(const std::string& path, const Workload& workload, int first, int count) {
    std::ofstream file(path);
    file << workload.firstLine << '\n';
    for (int number = first; number < first + count; ++number) {
        for (const char c : std::string_view(workload.lines)) {
            if (c == '#' || c == '+')
                file << number + (c == '+');
            else
                file << c;
        }
        file << '\n';
    }
}

struct Cost {
    double cpuNs = 0;
    double bytes = 0;
};

/// The shell takes the output, which would otherwise swell this process and with it each child's peak.
Cost costOf(const Run& run, const std::string& command, const std::string& input = {}) {
    Words words{"sh", "-c",  R"(input=$1; shift; printf "$input" | "$@" > /dev/null)",
                "sh", input, run.programs + "statescope"};
    std::istringstream given(command);
    for (std::string word; given >> word;)
        words.push_back(word == "RUN" || word == "OTHER" || word == "FLOW" ? run.folder + word : word);
    Child child(words);
    child.finish(1);
    return {child.cpuNs(), child.peakBytes()};
}

Cost costOfViews(const Run& run, const char* crowd, int count) {
    Child game({run.programs + "bench-crowd", crowd, std::to_string(count)}, {"STATESCOPE_MEMORY=64"});
    game.figure("ready");
    return costOf(run, "debug --pid " + std::to_string(game.pid()),
                  R"(stack\nmachines\ninstances\nstats\nfindings\nhistory\ntimes\nvalues\n)");
}

/// Parallel to `commands`, and then that of `debug`.
std::vector<Cost> costsOf(const Run& run, const Workload& workload, const Words& commands, int count) {
    writeRun(run.folder + "RUN", workload, 100'000, count);
    writeRun(run.folder + "OTHER", workload, 200'000, count);
    std::vector<Cost> costs;
    for (const std::string& command : commands)
        costs.push_back(costOf(run, command));
    if (workload.crowd)
        costs.push_back(costOfViews(run, workload.crowd, count));
    return costs;
}

/// The format of an export, else the command's first word.
std::string shortNameOf(const std::string& command) {
    const size_t format = command.find("--format ");
    const std::string rest = format == std::string::npos ? command : command.substr(format + 9);
    return rest.substr(0, rest.find(' '));
}

std::string timesText(double ratio) {
    const long tenths = std::lround(ratio * 10);
    return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + " ×";
}

void measureWorkload(Run& run, const Workload& workload) {
    Words commands = commandsFor(workload);
    const std::vector<Cost> small = costsOf(run, workload, commands, kSmall);
    const std::vector<Cost> large = costsOf(run, workload, commands, kLarge);
    commands.emplace_back("debug");
    double time = 0;
    double memory = 0;
    std::string slowest;
    for (size_t i = 0; i < small.size(); ++i) {
        if (const double ratio = large[i].cpuNs / small[i].cpuNs; ratio > time) {
            time = ratio;
            slowest = shortNameOf(commands[i]);
        }
        memory = std::max(memory, large[i].bytes / small[i].bytes);
    }
    run.print(std::string("10 × the ") + workload.what, "≤ 12 × time; memory",
              timesText(time) + " (" + slowest + "); " + timesText(memory),
              std::max(time, memory) <= kMostGrowth);
}

} // namespace

void measureScaling(Run& run) {
    for (const Workload& workload : kWorkloads)
        measureWorkload(run, workload);
}

} // namespace bench
