// The command line that the SDL examples share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace example {

struct Options {
    /// The seed, if the game plays itself.
    std::optional<uint32_t> autoplay;
    std::optional<long long> frames;
    bool fast = false;
    bool trace = false;
    bool corner = false;
    /// Empty without --bug.
    std::string bug;
};

struct Usage {
    const char* program;
    const char* description;
    /// Lines of help for --bug. A game without any does not take the flag.
    std::string bugs;
};

/// Exits after --help, or with status 2 on wrong use.
Options parseOptions(int argc, char** argv, const Usage& usage);
[[noreturn]] void failUsage(const Usage& usage, const std::string& message);

/// Prints --trace's line for one transition. `stack` is bottom first, joined by slashes.
void printTransition(long long frame, std::string_view machine, int instance, std::string_view stack);

} // namespace example
