// A recipe that has been asked for and has not ended.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// What `[MACHINE:]RECIPE[=ARGUMENT]` turned out to mean.
struct RecipeChoice {
    Machine* machine = nullptr;
    /// kNoName for the stack recipe, which is given `states`.
    format::NameId recipe = format::kNoName;
    format::NameId states[format::kMaxForcedDepth] = {};
    size_t stateCount = 0;
    /// Where the argument begins in the request.
    size_t argumentStart = 0;
};

struct Job {
    static constexpr size_t kMaxReasonSize = 512;

    enum class Stage {
        Queued,
        /// It has asked to be called next frame too.
        Again,
        /// It is done but has changed nothing, so the game gets a frame to apply what it queued.
        Settling,
    };

    /// `choice.machine` becomes null if the job is cancelled while its recipe runs.
    RecipeChoice choice;
    base::Text<format::kMaxRecipeTextSize + 1> request;
    /// Why the recipe refuses, if it has said so in its latest call.
    base::Text<kMaxReasonSize + 1> reason;
    uint32_t instance = 0;
    /// Null once it has been answered, and for the forced start.
    Client* client = nullptr;
    uint32_t command = 0;
    bool isStart = false;
    /// The user has been told that it is still waiting.
    bool overdue = false;
    Stage stage = Stage::Queued;
    int64_t queuedNs = 0;
    int64_t calledInFrame = -1;
    /// The thread that is inside the recipe now, or 0.
    platform::ThreadId caller = 0;
    /// Its thread ticked while the recipe ran. The job is over, and is only left for the caller to destroy.
    bool endedByTick = false;
    /// The recipe has made a transition itself.
    bool changed = false;
    /// The game was paused and has been resumed for this job. It pauses again when the job ends.
    bool resumedGame = false;
};

} // namespace statescope::hook
