#include "auto/time/random_calls.h"

#include "auto/system/lookup.h"
#include "auto/system/modules.h"
#include "auto/time/game_clock.h"

#include <sys/types.h>

// Declared here, since older C libraries lack some of them.
STAND_IN ssize_t getrandom(void* bytes, size_t size, unsigned flags);
STAND_IN int getentropy(void* bytes, size_t size);
STAND_IN uint32_t arc4random() noexcept;
STAND_IN uint32_t arc4random_uniform(uint32_t bound) noexcept;
STAND_IN void arc4random_buf(void* bytes, size_t size) noexcept;
/// std::random_device, which asks the CPU.
STAND_IN unsigned _ZNSt13random_device9_M_getvalEv(void* device);

namespace statescope::preload {
namespace {

constinit std::atomic<uint64_t> g_state{0};

/// Other libraries keep real ones, which they may need for keys or for the names of files.
bool isRepeatableFor(const void* caller) {
    return isClockRepeatable() && isGameCode(caller);
}

/// SplitMix64.
uint32_t nextNumber() {
    uint64_t mixed = g_state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return static_cast<uint32_t>((mixed ^ (mixed >> 31)) >> 32);
}

bool fillFor(const void* caller, void* bytes, size_t size) {
    if (!isRepeatableFor(caller))
        return false;
    for (size_t i = 0; i < size; ++i)
        static_cast<unsigned char*>(bytes)[i] = static_cast<unsigned char>(nextNumber());
    return true;
}

} // namespace

void makeRandomRepeatable(uint64_t seed) {
    g_state = seed;
}

} // namespace statescope::preload

using namespace statescope::preload;

ssize_t getrandom(void* bytes, size_t size, unsigned flags) {
    return fillFor(CALLER, bytes, size) ? static_cast<ssize_t>(size) : REAL(getrandom)(bytes, size, flags);
}

int getentropy(void* bytes, size_t size) {
    return fillFor(CALLER, bytes, size) ? 0 : REAL(getentropy)(bytes, size);
}

uint32_t arc4random() noexcept {
    return isRepeatableFor(CALLER) ? nextNumber() : REAL(arc4random)();
}

uint32_t arc4random_uniform(uint32_t bound) noexcept {
    return isRepeatableFor(CALLER) ? static_cast<uint32_t>(uint64_t{nextNumber()} * bound >> 32)
                                   : REAL(arc4random_uniform)(bound);
}

void arc4random_buf(void* bytes, size_t size) noexcept {
    if (!fillFor(CALLER, bytes, size))
        REAL(arc4random_buf)(bytes, size);
}

unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
    return isRepeatableFor(CALLER) ? nextNumber() : REAL(_ZNSt13random_device9_M_getvalEv)(device);
}
