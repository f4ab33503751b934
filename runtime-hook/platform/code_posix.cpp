// Call stacks, loaded libraries and native debuggers on POSIX systems.
#include "platform/process.h"

#ifndef _WIN32

#include <cerrno>
#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
#if __has_include(<execinfo.h>)
#include <execinfo.h>
#define STATESCOPE_HAS_BACKTRACE
#endif
#ifdef __ELF__
#include <link.h>
#endif

#ifdef __ELF__
extern "C" {
__attribute__((weak, visibility("default"))) void __tsan_acquire(void* address);
__attribute__((weak, visibility("default"))) void __tsan_release(void* address);
}
#endif

#ifdef DLFO_STRUCT_HAS_EH_DBASE
// A game may link the library against an older glibc.
#pragma weak _dl_find_object
#endif

namespace statescope::platform {
namespace {

struct Module {
    uintptr_t wanted;
    const char* path;
    uintptr_t bias;
    uint64_t identity;
};

uint64_t mixBytes(uint64_t hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i)
        hash = (hash ^ static_cast<const unsigned char*>(bytes)[i]) * 0x100000001B3;
    return hash;
}

#ifdef __ELF__

int visitModule(dl_phdr_info* info, size_t, void* user) {
    Module& module = *static_cast<Module*>(user);
    bool holds = false;
    for (size_t i = 0; i < info->dlpi_phnum; ++i) {
        const auto& segment = info->dlpi_phdr[i];
        holds |=
            segment.p_type == PT_LOAD && module.wanted - info->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    }
    if (!holds)
        return 0;
    module.path = info->dlpi_name ? info->dlpi_name : "";
    module.bias = info->dlpi_addr;
    module.identity = 1;
    if (!*module.path)
        return 1;
    // A rebuilt library often comes back at the same address. Its notes hold the build ID.
    module.identity = mixBytes(module.bias, info->dlpi_phdr, info->dlpi_phnum * sizeof *info->dlpi_phdr);
    for (size_t i = 0; i < info->dlpi_phnum; ++i) {
        const auto& segment = info->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* start = reinterpret_cast<const void*>(module.bias + segment.p_vaddr);
        if (segment.p_type == PT_NOTE)
            module.identity = mixBytes(module.identity, start, segment.p_memsz);
    }
    return 1;
}

Module moduleOf(const void* code) {
    Module module{reinterpret_cast<uintptr_t>(code), nullptr, 0, 0};
    dl_iterate_phdr(visitModule, &module);
    return module;
}

#else

Module moduleOf(const void* code) {
    Module module{reinterpret_cast<uintptr_t>(code), nullptr, 0, 0};
    Dl_info info{};
    if (dladdr(code, &info) != 0 && info.dli_fname) {
        module.path = info.dli_fname;
        module.bias = reinterpret_cast<uintptr_t>(info.dli_fbase);
        module.identity = mixBytes(module.bias, module.path, std::strlen(module.path));
    }
    return module;
}

#endif

template <size_t Size>
const char* readSmallFile(const char* path, char (&text)[Size]) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = file < 0 ? 0 : read(file, text, Size - 1);
    if (file >= 0)
        close(file);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

/// Being traced is not enough: strace and its like pass the signal on, and it would end the game.
bool isDebugged() {
    char text[2048];
    const char* field = std::strstr(readSmallFile("/proc/thread-self/status", text), "\nTracerPid:");
    const long tracer = field ? std::strtol(field + std::strlen("\nTracerPid:"), nullptr, 10) : 0;
    if (tracer <= 0)
        return false;
    const char* name = readSmallFile(base::Text<64>().print("/proc/%ld/comm", tracer).c_str(), text);
    return std::strstr(name, "gdb") || std::strstr(name, "lldb") || std::strcmp(name, "rr\n") == 0;
}

} // namespace

Call callAt(const void* code) {
    const auto address = reinterpret_cast<uintptr_t>(code);
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    if (const volatile auto find = _dl_find_object) {
        dl_find_object found{};
        if (find(const_cast<void*>(code), &found) != 0)
            return {nullptr, address};
        const link_map& loaded = *found.dlfo_link_map;
        return {loaded.l_name ? loaded.l_name : "", address - loaded.l_addr};
    }
#endif
    const Module module = moduleOf(code);
    return {module.path, address - module.bias};
}

size_t captureCalls([[maybe_unused]] const void* first, [[maybe_unused]] Call (&calls)[kMaxCalls]) {
    size_t count = 0;
#ifdef STATESCOPE_HAS_BACKTRACE
    const int error = errno;
    constexpr int kRoom = kMaxCalls + 8;
    void* addresses[kRoom];
    const int found = backtrace(addresses, kRoom);
    int next = 0;
    while (next < found && addresses[next] != first)
        ++next;
    for (next = next < found ? next : 0; next < found && count < kMaxCalls; ++next)
        calls[count++] = callAt(addresses[next]);
    errno = error;
#endif
    return count;
}

uint64_t moduleIdentity(const void* code) {
    return moduleOf(code).identity;
}

void trapIfDebugged() {
    const int error = errno;
    if (isDebugged())
        raise(SIGTRAP);
    errno = error;
}

#ifdef __ELF__

bool hasRaceDetector() {
    return __tsan_acquire != nullptr && __tsan_release != nullptr;
}

void tellLocked(void* lock) {
    __tsan_acquire(lock);
}

void tellUnlocking(void* lock) {
    __tsan_release(lock);
}

#else

bool hasRaceDetector() {
    return false;
}

void tellLocked(void*) {}
void tellUnlocking(void*) {}

#endif

} // namespace statescope::platform

#endif
