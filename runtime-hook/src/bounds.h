// The hook's limits. docs/reference/hook.md says what happens past each.
#pragma once

#include <cstddef>
#include <cstdint>

namespace statescope::hook {

constexpr size_t kMaxNameSize = 1024;
/// Of the reason for a change or a refusal.
constexpr size_t kMaxReasonSize = 1024;
constexpr size_t kMaxWatchTextSize = 256;
constexpr size_t kMaxLabelSize = 256;
constexpr size_t kMaxInputSize = 256;
constexpr size_t kMaxDetailSize = 256;
constexpr size_t kMaxLogLineSize = 1024;
constexpr size_t kMaxGameNameSize = 255;
constexpr size_t kMaxFailureSize = 4096;
constexpr size_t kMaxWatches = 256;
constexpr size_t kMaxDeclared = 16384;
constexpr size_t kMaxJobs = 64;
constexpr size_t kMaxClients = 64;
/// Clients that have yet to say hello.
constexpr size_t kMaxUngreeted = 16;
constexpr size_t kMaxTokenSize = 1024;
constexpr size_t kMaxBreakpoints = 256;

constexpr int kMaxSourceSide = 16384;
constexpr int kPictureSide = 240;
constexpr int kPicturePixels = 240 * 135;

constexpr uint64_t kDefaultMemoryMib = 16;
constexpr uint64_t kLeastMemoryMib = 2;
constexpr uint64_t kMostMemoryMib = 1024;

/// Each is noted once, in the history and on stderr.
enum class Limit {
    NameSize,
    Names,
    Depth,
    Table,
    Declared,
    Watches,
    Picture,
    LateName,
    DetailSize,
    LogLineSize,
    InputSize,
    WatchTextSize,
    FailureSize,
    Current,
    Memory
};

} // namespace statescope::hook
