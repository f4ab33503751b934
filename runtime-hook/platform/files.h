// The system's files and folders, as far as journals need them. After a failure, lastError() says why.
#pragma once

#include "base/path.h"

#include <cstdint>

namespace statescope::platform {

/// A file or socket: a descriptor, or whatever the system uses instead.
using Handle = intptr_t;
constexpr Handle kNoHandle = -1;

const char* lastError();
/// An environment variable, in UTF-8 where the system knows its encoding; null if it is not set.
const char* variable(const char* name);
void closeHandle(Handle handle);
/// Moves a handle away from the numbers that a game gets next: one that was started with stdout closed must
/// not print into a file of ours. Passes kNoHandle through.
Handle outOfTheWay(Handle handle);
/// Tells apart the things that one handle stands for over time.
uint64_t identityOf(Handle handle);

/// Regular files only.
Handle openToRead(const char* path);
/// -1 on failure.
int64_t fileSize(Handle file);
/// False unless all of it was read.
bool readAt(Handle file, uint64_t offset, void* out, size_t size);
bool writeAt(Handle file, uint64_t offset, std::string_view bytes);
/// False only for a file that is known to be another user's.
bool belongsToUs(Handle file);

/// A new file that only this user can open, with its space reserved, locked until this process ends.
Handle createLocked(const char* path, uint64_t size);
/// Whether whoever made the file with createLocked() still lives. Not for that handle itself.
bool isLocked(Handle file);
/// Shared and writable; null on failure. A file in memory gets all its pages now, so no write faults.
char* mapFile(Handle file, size_t size);

bool renameFile(const char* from, const char* to);
void removeFile(const char* path);
bool makeLink(const char* target, const char* path);
/// Empty if it is no link. A long target is cut.
base::Path linkTarget(const char* path);
/// Seconds since the file was last changed; -1 if there is none.
int64_t fileAge(const char* path);

bool workingFolder(base::Path& path);
bool isAbsolute(const char* path);
base::Path defaultFolder();
/// This user's folder on a file system that is usually in memory; empty if the system has none.
base::Path memoryFolder();
/// Whether another user could tamper with the folder, and if so how. A missing folder is not unsafe.
const char* whyUnsafe(const char* folder, bool mustBePrivate);
/// With its parents, for this user only. True if it is there already.
bool makeFolder(const char* folder);
bool listFolder(const char* folder, void (*visit)(void* user, const char* name), void* user);
/// While the handle is open, the system does not clear old files out of the folder. May be kNoHandle.
Handle keepFromCleaners(const char* folder);

/// Of a folder's file system. All zero if that is not known.
struct Space {
    uint64_t free;
    uint64_t total;
    bool inMemory;
};

Space spaceOf(const char* folder);

} // namespace statescope::platform
