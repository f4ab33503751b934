// `bench`: measures the rows that are named, or all, and prints them as a Markdown table.
#include "child.h"
#include "rows.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace bench {
namespace {

constexpr int kMissed = 1;
constexpr int kFailed = 2;

void printUsage(FILE* to) {
    std::fputs("Usage: scripts/bench [ROW...]\n\nMeasures the rows that are named, or all:\n", to);
    for (const Row& row : allRows())
        std::fprintf(to, "  %-12s %s\n", row.name, row.summary);
    std::fputs("\nExit status: 0 if every target was met, 1 if one was not, 2 if a row failed.\n", to);
}

void printCells(const std::string& what, const std::string& target, const std::string& figure,
                const std::string& met) {
    const auto padded = [](std::string text, long width) {
        const auto characters =
            std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
        return text.append(std::max(width - characters, 0L), ' ');
    };
    std::printf("| %s | %s | %s | %s |\n", padded(what, 45).c_str(), padded(target, 23).c_str(),
                padded(figure, 32).c_str(), padded(met, 3).c_str());
    std::fflush(stdout);
}

std::string processorName() {
    std::ifstream lines("/proc/cpuinfo");
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("model name"))
            return line.substr(line.find(':') + 2);
    }
    return "unknown processor";
}

double loadAverage() {
    double load = 0;
    getloadavg(&load, 1);
    return load;
}

int measure(Run& run, const std::vector<Row>& rows) {
#ifndef __OPTIMIZE__
    std::puts("This build is not optimised, so its figures say nothing about the product.");
#endif
    run.floorNs = Child({run.programs + "bench-game", "floor"}).figure("floor");
    std::printf("%s, %ld cores, load average %.1f. The floor is %.1f ns.\n\n", processorName().c_str(),
                sysconf(_SC_NPROCESSORS_ONLN), loadAverage(), run.floorNs);
    printCells("What", "Target", "Figure", "Met");
    printCells(std::string(45, '-'), std::string(23, '-'), std::string(32, '-'), "---");
    bool failed = false;
    for (const Row& row : rows) {
        try {
            row.measure(run);
        } catch (const std::exception& error) {
            printCells(row.name, "", std::string("not measured: ") + error.what(), "NO");
            failed = true;
        }
    }
    std::printf("\nTargets missed: %d. The load average is now %.1f.\n", run.misses, loadAverage());
    return failed ? kFailed : run.misses > 0 ? kMissed : 0;
}

/// Away from the user's games and settings.
int measureInSandbox(const std::vector<Row>& rows) {
    std::string folder = std::filesystem::temp_directory_path() / "statescope-bench-XXXXXX";
    if (!mkdtemp(folder.data()))
        throw std::runtime_error("cannot make " + folder + "; set TMPDIR to a folder with 3 GB free");
    Run run{std::filesystem::read_symlink("/proc/self/exe").parent_path().string() + '/', folder + '/'};
    setenv("STATESCOPE_DIR", (run.folder + "run").c_str(), 1);
    for (const char* name :
         {"STATESCOPE_START", "STATESCOPE_WAIT", "STATESCOPE_OFF", "STATESCOPE_MEMORY", "STATESCOPE_CAPTURE"})
        unsetenv(name);
    const int status = measure(run, rows);
    std::filesystem::remove_all(folder);
    return status;
}

} // namespace

void Run::print(const std::string& what, const std::string& target, const std::string& figure, bool met) {
    printCells(what, target, figure, met ? "yes" : "NO");
    misses += met ? 0 : 1;
}

} // namespace bench

int main(int argc, char** argv) try {
    using namespace bench;
    std::vector<Row> rows;
    for (const std::string& word : Words(argv + 1, argv + argc)) {
        if (word == "-h" || word == "--help")
            return printUsage(stdout), 0;
        const auto row = std::find_if(allRows().begin(), allRows().end(),
                                      [&](const Row& each) { return word == each.name; });
        if (row == allRows().end())
            return std::fprintf(stderr, "There is no row \"%s\".\n", word.c_str()), printUsage(stderr),
                   kFailed;
        rows.push_back(*row);
    }
    return measureInSandbox(rows.empty() ? allRows() : rows);
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return bench::kFailed;
}
