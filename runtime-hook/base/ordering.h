// Ordering of memory that another process reads, or that must make sense after a kill at any instruction.
#pragma once

#include <atomic>
#include <cstdint>

namespace statescope::base {

/// No load passes an earlier load, and no store an earlier store.
inline void keepOrder() {
#if defined(__x86_64__) || defined(__i386__)
    std::atomic_signal_fence(std::memory_order_acq_rel);
#else
    std::atomic_thread_fence(std::memory_order_acq_rel);
#endif
}

static_assert(sizeof(std::atomic<uint64_t>) == sizeof(uint64_t));

/// Stores the word whole, after every earlier store and before every later one.
inline void publish(uint64_t& word, uint64_t value) {
    reinterpret_cast<std::atomic<uint64_t>&>(word).store(value, std::memory_order_release);
    keepOrder();
}

inline uint64_t observe(const uint64_t& word) {
    return reinterpret_cast<const std::atomic<uint64_t>&>(word).load(std::memory_order_acquire);
}

} // namespace statescope::base
