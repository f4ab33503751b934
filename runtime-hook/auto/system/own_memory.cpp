#include "auto/system/own_memory.h"

#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>
#include <pthread.h>
#include <sys/mman.h>

namespace statescope::preload {
namespace {

/// Only addresses: a page takes memory once it is used.
constexpr size_t kRangeSize = size_t{128} << 20;
/// Sizes are powers of two up to this one. What is larger, such as a picture, comes from malloc().
constexpr int kLargestPower = 20;

struct alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) Header {
    int power;
    Header* nextFree;
};

constinit pthread_mutex_t g_mutex = PTHREAD_MUTEX_INITIALIZER;
constinit std::atomic<char*> g_range{nullptr};
constinit size_t g_used = 0;
constinit Header* g_free[kLargestPower + 1] = {};

void lock() {
    pthread_mutex_lock(&g_mutex);
}

void unlock() {
    pthread_mutex_unlock(&g_mutex);
}

__attribute__((constructor)) void prepareForFork() {
    pthread_atfork(lock, unlock, unlock);
}

/// Null if there is no room.
Header* take(int power) {
    if (Header* reused = g_free[power]) {
        g_free[power] = reused->nextFree;
        return reused;
    }
    if (!g_range) {
        void* range = mmap(nullptr, kRangeSize, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        g_range = range == MAP_FAILED ? nullptr : static_cast<char*>(range);
    }
    const size_t size = size_t{1} << power;
    if (!g_range || g_used + size > kRangeSize)
        return nullptr;
    g_used += size;
    return new (g_range + g_used - size) Header{power, nullptr};
}

} // namespace

bool isOwnMemory(uintptr_t address) {
    const char* range = g_range.load(std::memory_order_relaxed);
    return range && address - reinterpret_cast<uintptr_t>(range) < kRangeSize;
}

} // namespace statescope::preload

// These are not exported.
using namespace statescope::preload;

void* operator new(size_t size) {
    Header* header = nullptr;
    if (size <= (size_t{1} << kLargestPower) - sizeof(Header)) {
        lock();
        header = take(static_cast<int>(std::bit_width(size + sizeof(Header) - 1)));
        unlock();
    }
    void* block = header ? header + 1 : std::malloc(size);
    if (!block)
        throw std::bad_alloc();
    return block;
}

void operator delete(void* block) noexcept {
    if (!isOwnMemory(reinterpret_cast<uintptr_t>(block)))
        return std::free(block);
    Header* header = static_cast<Header*>(block) - 1;
    lock();
    header->nextFree = g_free[header->power];
    g_free[header->power] = header;
    unlock();
}

void operator delete(void* block, size_t) noexcept {
    operator delete(block);
}
