// Offering recipes and running them. The lock is released while a recipe's code runs.
#pragma once

#include "base/key_map.h"
#include "format/protocol.h"
#include "format/recipe_text.h"
#include "src/machine.h"

namespace statescope::hook {

struct Client;
struct Hook;
struct Job;

struct ForcedStart {
    /// No machine has taken it yet.
    bool pending = false;
    /// The first tick has yet to look for a machine that does.
    bool awaitsTick = false;
    base::Text<format::kMaxRecipeTextSize + 1> request;
};

/// What is on record of one recipe of a machine.
struct RecordedOffer {
    /// How many times it has been offered and not removed.
    uint32_t count;
    bool startOnly;
};

struct RecipeState {
    base::Array<Job*> jobs;
    /// By machine and recipe.
    base::KeyMap<RecordedOffer> offers;
    ForcedStart start;
};

/// A null `run` removes the recipe.
void offerRecipe(Hook& hook, Machine& machine, const OfferedRecipe& recipe);
/// For the recipe that this thread is running, if any.
void setRefusalReason(Hook& hook, const char* reason);

/// A client's Force command.
void requestRecipe(Hook& hook, Client& client, const format::Force& command, std::string_view request);
/// Whether the forced start ran on this machine.
bool runForcedStart(Hook& hook, Machine& machine);
/// For a game that ends without having ticked.
void reportUnusedStart(Hook& hook);
/// For a game that ends while the forced start still waits for its machine's thread.
void giveUpStart(Hook& hook);

/// At a tick: ends the jobs whose recipes were done in an earlier frame, or never returned.
void finishSettledJobs(Hook& hook);
void runJobsAtTick(Hook& hook);
void pollMachine(Hook& hook, Machine& machine);

/// For when the game stops: answers the commands whose recipes are under way. Those go on when it resumes.
void suspendJobs(Hook& hook, bool held);
/// The game is to run on when its recipes end, even if it was paused when they began.
void keepRunningAfterJobs(Hook& hook);
/// Fails the commands whose recipes the game has not begun in time.
void expireJobs(Hook& hook);
void cancelJobsOfMachine(Hook& hook, const Machine& machine);
/// Answers the client's jobs with `message`, drops those that have not begun, and lets the rest run on.
void detachJobsFromClient(Hook& hook, Client& client, std::string_view message);

} // namespace statescope::hook
