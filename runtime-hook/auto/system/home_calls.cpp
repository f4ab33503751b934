// A game may ask the user database for its home folder, and not HOME. In a replayable run that would lead it
// to the player's real saves.
#include "auto/system/lookup.h"
#include "auto/time/game_clock.h"

#include <cstdlib>
#include <pwd.h>
#include <unistd.h>

namespace {

passwd* withPrivateHome(passwd* entry) {
    if (char* home = std::getenv("HOME");
        entry && home && entry->pw_uid == getuid() && statescope::preload::isClockRepeatable())
        entry->pw_dir = home;
    return entry;
}

} // namespace

STAND_IN passwd* getpwuid(uid_t user) {
    return withPrivateHome(REAL(getpwuid)(user));
}

STAND_IN passwd* getpwnam(const char* name) {
    return withPrivateHome(REAL(getpwnam)(name));
}

STAND_IN int getpwuid_r(uid_t user, passwd* entry, char* texts, size_t size, passwd** found) {
    const int error = REAL(getpwuid_r)(user, entry, texts, size, found);
    withPrivateHome(*found);
    return error;
}

STAND_IN int getpwnam_r(const char* name, passwd* entry, char* texts, size_t size, passwd** found) {
    const int error = REAL(getpwnam_r)(name, entry, texts, size, found);
    withPrivateHome(*found);
    return error;
}
