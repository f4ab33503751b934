#include "auto/system/modules.h"

#include "auto/system/lookup.h"

#include <algorithm>
#include <link.h>

namespace statescope::preload {
namespace {

struct GameCode {
    std::vector<Range> ranges;
    /// Never freed, since another thread may be reading it, and kept in reach of the game's leak checker.
    const GameCode* earlier;
};

constinit std::atomic<const GameCode*> g_gameCode{nullptr};
constinit std::atomic<uint64_t> g_loadsSeen{0};

bool beginsWithAny(std::string_view name, std::initializer_list<std::string_view> beginnings) {
    return std::ranges::any_of(beginnings,
                               [name](std::string_view first) { return name.starts_with(first); });
}

/// Games often bring their own copies of these.
bool isPlatformLibrary(std::string_view name) {
    return beginsWithAny(name, {"linux-", "ld-", "libstatescope", "libSDL", "libopenal", "libfmod", "libGL",
                                "libEGL", "libnvidia", "libstdc++", "libc++", "libgcc", "libsteam",
                                "gameoverlay", "libsfml", "libglfw"});
}

bool tellsTheTime(std::string_view name) {
    return beginsWithAny(name, {"libsfml-system", "libglfw", "libraylib", "liballegro.", "liblove", "liblua",
                                "libpython", "libboost_chrono"});
}

int addModule(dl_phdr_info* info, size_t, void* list) {
    auto& modules = *static_cast<std::vector<Module>*>(list);
    Module module{.path = info->dlpi_name, .isProgram = modules.empty(), .bias = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; ++i) {
        const auto& header = info->dlpi_phdr[i];
        const uintptr_t begin = info->dlpi_addr + header.p_vaddr;
        const Range range{begin, begin + header.p_memsz};
        if (header.p_type == PT_GNU_RELRO)
            module.constants = range;
        if (header.p_type == PT_LOAD) {
            module.segments.push_back(
                {range, (header.p_flags & PF_X) != 0, (header.p_flags & PF_W) != 0, begin + header.p_filesz});
        }
    }
    if (!module.segments.empty())
        modules.push_back(std::move(module));
    return 0;
}

} // namespace

const Segment* Module::segmentAt(uintptr_t address) const {
    const auto found =
        std::ranges::find_if(segments, [address](const Segment& one) { return one.holds(address); });
    return found == segments.end() ? nullptr : &*found;
}

uint64_t Module::id() const {
    uint32_t hash = 0;
    for (const char letter : fileName())
        hash = hash * 31 + static_cast<unsigned char>(letter);
    return isProgram ? 0 : hash | 1;
}

std::vector<Module> loadedModules() {
    std::vector<Module> modules;
    dl_iterate_phdr(addModule, &modules);
    // The system's libraries are where the C library is. Debian reaches that folder with and without "/usr".
    const auto withoutUsr = [](std::string_view path) {
        return path.substr(path.starts_with("/usr/") ? 4 : 0);
    };
    std::string system = "/lib/";
    for (const Module& module : modules) {
        if (module.fileName().starts_with("libc.so"))
            system = withoutUsr(std::string_view(module.path).substr(0, module.path.rfind('/') + 1));
    }
    for (Module& module : modules)
        module.isGames = module.isProgram || (!withoutUsr(module.path).starts_with(system) &&
                                              !isPlatformLibrary(module.fileName()));
    return modules;
}

bool isGameCode(const void* code) {
    const GameCode* known = g_gameCode.load(std::memory_order_acquire);
    return known && std::ranges::any_of(known->ranges, [code](const Range& range) {
               return range.holds(reinterpret_cast<uintptr_t>(code));
           });
}

void updateGameCode() {
    uint64_t loads = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, size_t, void* count) {
            *static_cast<uint64_t*>(count) = info->dlpi_adds;
            return 1;
        },
        &loads);
    if (g_loadsSeen.exchange(loads) == loads)
        return;
    auto* code = new GameCode{{}, g_gameCode};
    for (const Module& module : loadedModules()) {
        if (module.isGames || tellsTheTime(module.fileName()))
            code->ranges.push_back(module.extent());
    }
    g_gameCode.store(code, std::memory_order_release);
}

} // namespace statescope::preload
