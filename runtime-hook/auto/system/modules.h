// The executable and the libraries that are loaded, and which of them are the game's own.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace statescope::preload {

struct Range {
    uintptr_t begin = 0;
    uintptr_t end = 0;

    bool holds(uintptr_t address) const { return address - begin < end - begin; }
    size_t size() const { return end - begin; }
};

struct Segment : Range {
    bool executable = false;
    bool writable = false;
    /// Where its zero-filled part begins.
    uintptr_t fileEnd = 0;
};

struct Module {
    std::string path;
    bool isProgram = false;
    /// Neither the system's nor a library for windows, input or sound.
    bool isGames = false;
    /// What its file's addresses are moved by.
    uintptr_t bias = 0;
    std::vector<Segment> segments;
    /// The part of its writable segments that is constant once it is loaded.
    Range constants;

    std::string_view fileName() const { return std::string_view(path).substr(path.rfind('/') + 1); }
    Range extent() const { return {segments.front().begin, segments.back().end}; }
    const Segment* segmentAt(uintptr_t address) const;
    /// For Place::module.
    uint64_t id() const;
};

/// The executable first. Each has at least one segment.
std::vector<Module> loadedModules();

/// Whether the game's clocks apply to this code: its own, or that of an engine that tells it the time. It
/// takes no lock and may be called from a signal handler.
bool isGameCode(const void* code);
/// Brings isGameCode() up to date. It is quick if nothing was loaded since the last call.
void updateGameCode();

} // namespace statescope::preload
