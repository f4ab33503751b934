// The message of a failed assertion or an uncaught exception.
#pragma once

#include "platform/process.h"

#ifndef _WIN32

namespace statescope::platform {

/// Finds what lastWords() needs, which cannot be done in a signal handler.
void prepareLastWords();
/// Why this thread is aborting, as far as the C library or the C++ runtime knows; else empty.
std::string_view lastWords();

} // namespace statescope::platform

#endif
