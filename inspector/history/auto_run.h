// What a run has besides its history if the game was watched through the preloaded library.
#pragma once

#include "base/shared_vector.h"
#include "format/auto_records.h"
#include "history/auto_options.h"

#include <algorithm>
#include <optional>
#include <string>

namespace inspector {

namespace format = statescope::format;

/// A place in the game's memory that may hold its states.
struct FoundCandidate {
    format::NameId id = format::kNoName;
    /// Of its machine.
    std::string name;
    /// The same in every run of the build. Empty for the stand-in, which is shown while nothing else is.
    std::string key;
    /// "vector of Screen at g_game → +0x48"
    std::string description;
    bool shownByLibrary = false;
    format::Verdict verdict = format::Verdict::None;
    uint64_t transitions = 0;
    /// The states that it has held, in order, up to a limit.
    std::vector<std::string> seen;
    /// Those that it could hold, as far as they are known.
    std::vector<std::string> possible;

    bool isStandIn() const { return key.empty(); }
    bool isShown() const { return format::isShown(shownByLibrary, verdict); }
};

/// All that a replay needs.
struct RecordedInput {
    format::Replayable start{};
    std::string forcedStart;
    SharedVector<format::PlayerEvent> events;
    /// ProfileFile records.
    SharedVector<std::shared_ptr<const std::string>> profile;
};

struct AutoRun {
    AutoOptions options;
    std::string build;
    /// A sentence on what was searched. Empty if nothing was, since the game has hook calls.
    std::string searched;
    std::vector<FoundCandidate> candidates;
    std::optional<RecordedInput> input;

    /// The history then has one machine, with one state that is not the game's.
    bool showsOnlyStandIn() const {
        const auto shows = [this](bool standIn) {
            return std::ranges::any_of(candidates, [standIn](const FoundCandidate& one) {
                return one.isShown() && one.isStandIn() == standIn;
            });
        };
        return shows(true) && !shows(false);
    }
};

using AutoRunPtr = std::shared_ptr<const AutoRun>;

} // namespace inspector
