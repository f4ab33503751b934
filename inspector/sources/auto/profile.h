// A profile: the files that a replayable game's private home folder begins with.
#pragma once

#include "base/result.h"
#include "history/auto_run.h"

namespace inspector {

constexpr uint64_t kMostProfileBytes = uint64_t{64} << 20;
constexpr uint64_t kMostProfileFiles = 10'000;

using ProfileRecords = decltype(RecordedInput::profile);

/// `leftOut` gets the paths of what is neither a file nor a folder, such as links.
Result<ProfileRecords> readProfile(const std::string& folder, std::vector<std::string>& leftOut);
/// Into a new, empty folder. The records may come from anyone, and write nothing outside it.
std::optional<Error> writeProfile(const ProfileRecords& profile, const std::string& home);

} // namespace inspector
