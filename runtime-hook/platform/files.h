// The system's files and folders, as far as journals need them. After a failure, lastError() says why.
#pragma once

#include "base/text.h"

#include <cstdint>

namespace statescope::platform {

/// A file or socket: a descriptor, or whatever the system uses instead.
using Handle = intptr_t;
constexpr Handle kNoHandle = -1;

const char* lastError();
/// An environment variable, in UTF-8 where the system knows its encoding; null if it is not set.
const char* variable(const char* name);
void closeHandle(Handle handle);
/// A game started with stdout closed must not print into one of our files. Passes kNoHandle through.
Handle aboveStandardStreams(Handle handle);

/// Regular files only.
Handle openToRead(const char* path);
/// -1 on failure.
int64_t fileSize(Handle file);
/// False unless all of it was read.
bool readAt(Handle file, uint64_t offset, void* out, size_t size);

/// A new file that only this user can open, with its space reserved, locked until this process ends.
Handle createLocked(const char* path, uint64_t size);
/// Whether whoever made the file with createLocked() still lives. Not for that handle itself.
bool isLocked(Handle file);
/// Shared and writable; null on failure.
char* mapFile(Handle file, size_t size);

bool renameFile(const char* from, const char* to);
void removeFile(const char* path);
/// Seconds since the file was last changed; -1 if there is none.
int64_t fileAge(const char* path);

bool workingFolder(base::Path& path);
bool isAbsolute(const char* path);
base::Path defaultFolder();
/// Whether another user could tamper with the folder, and if so how. A missing folder is not unsafe.
const char* whyUnsafe(const char* folder, bool mustBePrivate);
/// With its parents, for this user only. True if it is there already.
bool makeFolder(const char* folder);
bool listFolder(const char* folder, void (*visit)(void* user, const char* name), void* user);

} // namespace statescope::platform
