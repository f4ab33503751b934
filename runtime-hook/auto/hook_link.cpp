#include "auto/hook_link.h"

#include "auto/states/memory.h"
#include "auto/system/files.h"
#include "auto/system/lookup.h"
#include "auto/system/modules.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

namespace statescope::preload {
namespace {

constinit std::atomic<const hook::Host*> g_host{nullptr};
constinit std::atomic<bool> g_hasLooked{false};
constinit std::atomic<bool> g_isStartingHook{false};
constinit std::atomic<bool> g_isGamesOwn{false};

void warn(const std::string& message) {
    std::fprintf(stderr, "statescope: %s\n", message.c_str());
}

void warnOfOldHook() {
    warn("The game's hook is of another StateScope than --auto, which therefore adds nothing. Rebuild the "
         "game with "
         "this one.");
}

/// A hook that is linked into the game need export nothing, but it has these texts.
bool hasText(std::string_view text) {
    // In copies, since a sanitizer in the game would object to a search across its constants.
    std::string piece(size_t{256} * 1024, '\0');
    for (const Module& module : loadedModules()) {
        // The last one that cannot be written holds the constants.
        const auto constants =
            std::ranges::find(module.segments.rbegin(), module.segments.rend(), false, &Segment::writable);
        if (!module.isGames || constants == module.segments.rend())
            continue;
        for (uintptr_t at = constants->begin; at < constants->end; at += piece.size() - text.size()) {
            const size_t size = readSafely(at, piece.data(), std::min(piece.size(), constants->end - at));
            if (memmem(piece.data(), size, text.data(), text.size()))
                return true;
        }
    }
    return false;
}

/// Installed, this library is in a folder of its own beside the hook.
void* openSharedHook() {
    const std::string own = ownLibraryPath();
    const std::string folder = own.substr(0, own.rfind('/'));
    void* library = dlopen(HOOK_FILE, RTLD_LAZY | RTLD_NOLOAD);
    for (const char* way : {"/", "/../"})
        library = library ? library : dlopen((folder + way + HOOK_FILE).c_str(), RTLD_LAZY);
    if (!library)
        warn(std::string("Cannot load the hook: ") + dlerror() + ". Install StateScope again.");
    return library;
}

void startSharedHook() {
    void* library = openSharedHook();
    if (!library)
        return;
    // An empty line starts the hook, and is not recorded.
    const auto log = reinterpret_cast<void (*)(const char*)>(realDlsym()(library, "statescope_log"));
    dlerror();
    if (!log)
        return warnOfOldHook();
    g_isStartingHook = true;
    log("");
    g_isStartingHook = false;
}

} // namespace

const hook::Guest* welcomeHook(const hook::Host* host, const hook::Guest& guest) {
    if (host->version != hook::kLinkVersion) {
        warnOfOldHook();
        return nullptr;
    }
    const hook::Host* none = nullptr;
    if (!g_host.compare_exchange_strong(none, host))
        return nullptr;
    g_isGamesOwn = !g_isStartingHook;
    return &guest;
}

const hook::Host* findHook() {
    if (!g_host && !g_hasLooked.exchange(true)) {
        if (!hasText("STATESCOPE_LAUNCH"))
            startSharedHook();
        else if (!hasText(hook::kGuestFunction))
            warnOfOldHook();
    }
    return g_host;
}

const hook::Host* startedHook() {
    return g_host;
}

bool isGamesOwnHook() {
    return g_isGamesOwn;
}

} // namespace statescope::preload
