// Hints for the compiler and the CPU. None of them changes what the code does.
//
// A game calls the hook after a frame's work or sleep, when little of it is in any cache. The time then goes
// into misses that wait for one another, so the hook keeps that code together and asks for memory early.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __GNUC__
#define STATESCOPE_OUT_OF_LINE __attribute__((noinline))
/// The linker puts these functions side by side.
#define STATESCOPE_EVERY_FRAME __attribute__((hot))
/// Whatever it calls is compiled into it, unless that is out of line.
#define STATESCOPE_FLAT __attribute__((flatten))
#define STATESCOPE_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#ifdef _MSC_VER
#define STATESCOPE_OUT_OF_LINE __declspec(noinline)
#else
#define STATESCOPE_OUT_OF_LINE
#endif
#define STATESCOPE_EVERY_FRAME
#define STATESCOPE_FLAT
#define STATESCOPE_RARELY(condition) (condition)
#endif

namespace statescope::base {

constexpr size_t kCacheLine = 64;

/// Starts loading `Size` bytes from `offset` on. Any address will do: none is read.
template <size_t Size = 1>
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] size_t offset = 0) {
#ifdef __GNUC__
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside every object
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(start) + offset));
    if constexpr (Size > 1)
        prefetch<(Size > kCacheLine ? Size - kCacheLine : 1)>(
            start, offset + (Size > kCacheLine ? kCacheLine : Size - 1));
#endif
}

} // namespace statescope::base
