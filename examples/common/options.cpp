// Parses the SDL examples' command line.
#include "options.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace example {
namespace {

void printHelp(const Usage& usage) {
    std::printf("Usage: %s [OPTION]...\n%s\n\n"
                "  --autoplay SEED  play itself; a seed always gives the same game\n"
                "  --frames N       exit after N frames\n"
                "  --fast           no frame limit, and draw only what the inspector wants a picture of\n"
                "  --trace          print each transition: FRAME MACHINE INSTANCE BOTTOM/.../TOP\n"
                "  --corner         open in a corner of the screen, over other windows\n"
                "  --help           print this\n",
                usage.program, usage.description);
    if (!usage.bugs.empty())
        std::printf("  --bug NAME       make the mistake that StateScope's rule of this name finds:\n%s",
                    usage.bugs.c_str());
}

uint32_t parseNumber(const Usage& usage, const std::string& flag, const std::string& text) {
    uint32_t number = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    if (result.ec != std::errc() || result.ptr != end)
        failUsage(usage, flag + " takes a whole number from 0 to 4294967295, not \"" + text + '"');
    return number;
}

} // namespace

void failUsage(const Usage& usage, const std::string& message) {
    std::fprintf(stderr, "%s: %s; see --help\n", usage.program, message.c_str());
    std::exit(2);
}

Options parseOptions(int argc, char** argv, const Usage& usage) {
    Options options;
    for (int index = 1; index < argc; ++index) {
        const std::string flag = argv[index];
        const auto value = [&]() -> std::string {
            if (++index == argc)
                failUsage(usage, flag + " needs a value");
            return argv[index];
        };
        if (flag == "--autoplay") {
            options.autoplay = parseNumber(usage, flag, value());
        } else if (flag == "--frames") {
            options.frames = parseNumber(usage, flag, value());
        } else if (flag == "--fast") {
            options.fast = true;
        } else if (flag == "--trace") {
            options.trace = true;
        } else if (flag == "--corner") {
            options.corner = true;
        } else if (flag == "--bug" && !usage.bugs.empty()) {
            options.bug = value();
        } else if (flag == "--help" || flag == "-h") {
            printHelp(usage);
            std::exit(0);
        } else {
            failUsage(usage, "unknown option \"" + flag + '"');
        }
    }
    return options;
}

void printTransition(long long frame, std::string_view machine, int instance, std::string_view stack) {
    std::printf("%lld %.*s %d %.*s\n", frame, static_cast<int>(machine.size()), machine.data(), instance,
                static_cast<int>(stack.size()), stack.data());
    // A crash or a kill must lose no line.
    std::fflush(stdout);
}

} // namespace example
