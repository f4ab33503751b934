// Where in a game's memory its states are, in terms that hold from one run of a build to the next.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace statescope::preload {

struct Place {
    /// What `start` counts from.
    enum class Root : uint8_t {
        /// Where a module is loaded.
        Global,
        /// The outer end of the stack, from which `start` counts inwards.
        Stack,
        /// These three belong to a function while it runs: its canonical frame address, its frame pointer and
        /// its stack pointer.
        Frame,
        FramePointer,
        StackPointer,
        /// None: `start` is the number of a register that held the first pointer when the place was found.
        Register,
    };
    enum class Holder : uint8_t { One, Vector, Deque, List };
    enum class Item : uint8_t {
        /// A pointer, raw or smart, to an object that has virtual functions.
        Object,
        /// A pointer to a global or a function.
        Symbol,
        Signed,
        Unsigned,
        /// A pointer to characters, or a std::string, which begins with one.
        Text,
    };

    Holder holder = Holder::One;
    Item item = Item::Object;
    uint32_t itemSize = 8;
    Root root = Root::Global;
    /// The hash of a shared library's file name, or 0 for the executable.
    uint64_t module = 0;
    /// The code of the function that the root belongs to.
    uint64_t codeBegin = 0;
    uint64_t codeEnd = 0;
    int64_t start = 0;
    /// For each: read the pointer that is there, and add this.
    std::vector<int64_t> hops;

    bool isInFunction() const { return root >= Root::Frame && root <= Root::StackPointer; }
    bool operator==(const Place&) const = default;
};

/// "vector object 8 global 0 0 0 1a2b0 48". Users' choices are stored under it, so it must not change.
std::string keyOf(const Place& place);
std::optional<Place> placeOfKey(std::string_view key);

} // namespace statescope::preload
