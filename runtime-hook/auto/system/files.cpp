#include "auto/system/files.h"

#include "auto/shared/orders.h"

#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

namespace statescope::preload {
namespace {

constinit std::atomic<bool> g_stopped{false};

/// As it was at first use: the game may change its environment.
const std::string& launcherFolder() {
    static const std::string* const folder = [] {
        const char* value = std::getenv(kFolderVariable);
        return new std::string(value ? value : "");
    }();
    return *folder;
}

const char* ownNameAsLoaded() {
    Dl_info info{};
    dladdr(&g_stopped, &info);
    return info.dli_fname ? info.dli_fname : "";
}

} // namespace

bool isWanted() {
    return !g_stopped.load(std::memory_order_relaxed) && !launcherFolder().empty();
}

void stopWatching() {
    g_stopped = true;
}

std::string launcherPath(const char* file) {
    return launcherFolder() + file;
}

std::string readFile(const std::string& path) {
    std::string text;
    if (const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        readRest(descriptor, text);
        close(descriptor);
    }
    return text;
}

void readRest(int descriptor, std::string& text) {
    char piece[4096];
    for (ssize_t size = 0; (size = read(descriptor, piece, sizeof piece)) > 0;)
        text.append(piece, static_cast<size_t>(size));
}

std::string realPath(const char* path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? resolved : path;
}

std::string ownLibraryPath() {
    return realPath(ownNameAsLoaded());
}

/// In place, since setenv() is not safe while other threads run.
void hideFromChildren() {
    char* list = std::getenv("LD_PRELOAD");
    const char* own = ownNameAsLoaded();
    char* found = list && *own ? std::strstr(list, own) : nullptr;
    if (!found)
        return;
    const char* rest = found + std::strlen(own);
    if (*rest != '\0')
        ++rest;
    else if (found > list)
        --found;
    std::memmove(found, rest, std::strlen(rest) + 1);
}

} // namespace statescope::preload
