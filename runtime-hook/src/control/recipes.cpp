// A job is queued by a command or the forced start, called once a frame, and answered.
#include "src/control/recipes.h"

#include "base/heap.h"
#include "src/control/recipe_choice.h"
#include "src/hook.h"
#include "src/record/watches.h"

namespace statescope::hook {
namespace {

using format::ForceOutcome;
using Stage = Job::Stage;

constexpr int64_t kJobTimeoutNs = 30'000'000'000;
constexpr int64_t kStartOverdueNs = 2'000'000'000;
constexpr std::string_view kStartNeedsThread =
    "STATESCOPE_START: The recipe has not run, because statescope_tick() is not called on the thread that "
    "opened its machine. Call statescope_start() or statescope_poll() where the machine is used.";

/// `change` is 1 for a new offer, -1 for a removal and 0 for a replacement.
void recordOffer(Hook& hook, const Machine& machine, const OfferedRecipe& recipe, int change) {
    RecordedOffer* known = hook.recipes.offers.add({machine.name, recipe.name, 0});
    if (!known)
        return hook.recorder.note(Limit::Declared);
    const RecordedOffer before = *known;
    *known = {before.count + static_cast<uint32_t>(change), change < 0 ? before.startOnly : recipe.startOnly};
    if ((before.count > 0) == (known->count > 0) && before.startOnly == known->startOnly)
        return;
    const uint32_t flags = (known->count > 0 ? 0 : format::Recipe::kRemoved) |
                           (recipe.name == format::kNoName ? format::Recipe::kAnyStack : 0) |
                           (known->startOnly ? format::Recipe::kStartOnly : 0);
    const format::Recipe record{machine.name, recipe.name, flags, 0};
    // A game that keeps removing and adding recipes must not use up the room for names.
    const bool definitionsHalfFull = hook.recorder.journal.counters().definitionsUsed >
                                     hook.recorder.journal.layout().definitions.size / 2;
    if (definitionsHalfFull)
        hook.recorder.write(record);
    else
        hook.recorder.journal.define(record);
}

void recordOutcome(Hook& hook, uint32_t instance, std::string_view request, ForceOutcome outcome,
                   std::string_view message) {
    const format::Forced forced{hook.recorder.stamp(), instance, outcome,
                                static_cast<uint32_t>(request.size()), static_cast<uint32_t>(message.size())};
    if (Machine* machine = hook.machines.find(instance))
        return hook.recorder.writeFor(*machine, forced, {request, message});
    hook.recorder.write(format::Forced{forced.at, 0, outcome, forced.recipeSize, forced.messageSize},
                        {request, message});
}

void answerJob(Hook& hook, Job& job, bool ok, std::string_view message) {
    if (job.client)
        hook.clients.answer(*job.client, job.command, ok, message);
    job.client = nullptr;
}

void endJob(Hook& hook, Job& job, bool ok, std::string_view message = {}) {
    hook.recipes.jobs.eraseIf([&job](const Job* other) { return other == &job; });
    if (job.resumedGame && platform::threadId() == hook.frame.tickThread && hook.frame.betweenFrames)
        pauseNow(hook, format::StopReason::Pause);
    else if (job.resumedGame)
        wantStop(hook, format::StopReason::Pause, 0);
    else if (hook.control.state == format::RunState::Paused)
        recordAllWatches(hook.recorder, hook.machines);
    answerJob(hook, job, ok, message);
    if (!job.endedByTick)
        base::destroy(&job);
}

bool isWaitingStart(const Job& job) {
    return job.isStart && job.stage == Stage::Queued && job.caller == 0;
}

/// If the recipe is running, the thread that called it ends the job when it returns.
void cancelJob(Hook& hook, Job& job, std::string_view message) {
    if (isWaitingStart(job)) {
        recordOutcome(hook, job.instance, job.request.view(), ForceOutcome::Unknown,
                      base::bytesFrom(kStartNeedsThread, kStartNeedsThread.find(' ') + 1));
        if (!job.overdue)
            platform::warn(kStartNeedsThread);
    }
    answerJob(hook, job, job.stage == Stage::Settling, job.stage == Stage::Settling ? "" : message);
    job.choice.machine = nullptr;
    if (job.caller == 0)
        endJob(hook, job, false);
}

/// Jobs come and go whenever one ends or the lock is released, so each search starts afresh.
template <class Predicate>
Job* findJob(Hook& hook, Predicate wanted) {
    for (Job* job : hook.recipes.jobs) {
        if (job->choice.machine && wanted(*job))
            return job;
    }
    return nullptr;
}

Job* queueJob(Hook& hook, const RecipeChoice& choice, std::string_view request) {
    Job* job = hook.recipes.jobs.size() < kMaxJobs ? base::create<Job>() : nullptr;
    if (!job || !hook.recipes.jobs.push(job)) {
        base::destroy(job);
        return nullptr;
    }
    job->choice = choice;
    job->request.add(request);
    job->instance = choice.machine->instance;
    job->queuedNs = platform::monotonicNs();
    return job;
}

void queueStart(Hook& hook, uint32_t instance) {
    RecipeChoice choice;
    if (!hook.recipes.start.pending ||
        !chooseRecipe(hook, hook.recipes.start.request.view(), instance, choice))
        return;
    hook.recipes.start.pending = hook.recipes.start.awaitsTick = false;
    if (Job* job = queueJob(hook, choice, hook.recipes.start.request.view()))
        job->isStart = true;
}

constexpr int kRecipeGone = -1;

/// Returns REFUSE, DONE, AGAIN or kRecipeGone.
int callRecipe(Hook& hook, Job& job) {
    const RecipeChoice& choice = job.choice;
    const OfferedRecipe* offered = findRecipe(*choice.machine, choice.recipe);
    if (!offered)
        return kRecipeGone;
    const OfferedRecipe recipe = *offered;
    const char* states[format::kMaxForcedDepth];
    for (size_t i = 0; i < choice.stateCount; ++i)
        states[i] = hook.recorder.names.text(choice.states[i]).data();
    const char* argument = job.request.c_str() + choice.argumentStart;

    job.caller = platform::threadId();
    job.reason.clear();
    bool loaded = false;
    int result = STATESCOPE_REFUSE;
    {
        const Unlocked unlocked(hook.lock);
        loaded = platform::moduleIdentity(reinterpret_cast<const void*>(recipe.run)) == recipe.module;
        if (loaded && recipe.name != format::kNoName)
            result = reinterpret_cast<RecipeFunction>(recipe.run)(recipe.user, argument);
        else if (loaded)
            result = reinterpret_cast<StackRecipeFunction>(recipe.run)(recipe.user, states, choice.stateCount,
                                                                       argument);
    }
    job.caller = 0;

    if (loaded)
        return result == STATESCOPE_REFUSE || result == STATESCOPE_AGAIN ? result : STATESCOPE_DONE;
    if (choice.machine)
        offerRecipe(hook, *choice.machine, {recipe.name, nullptr, nullptr, 0});
    return kRecipeGone;
}

base::Message aboutRecipe(std::string_view request) {
    return base::Message("The recipe \"").add(base::clipped(request, 200)).add("\" ");
}

void failJob(Hook& hook, Job& job, bool gone) {
    base::Message message = aboutRecipe(job.request.view());
    if (gone)
        message.add("is gone: the game has removed it, or unloaded its code.");
    else
        message.add("was refused by the game").add(job.reason.empty() ? "." : ": ").add(job.reason.view());
    recordOutcome(hook, job.instance, job.request.view(),
                  gone ? ForceOutcome::Unknown : ForceOutcome::Refused, message.view());
    if (job.isStart)
        platform::warn(base::Message("STATESCOPE_START: ").add(message.view()).view());
    endJob(hook, job, false, message.view());
}

/// Calls the recipe once. Returns false if it refused, and sets `job` to null once that has ended.
bool advanceJob(Hook& hook, Job*& job) {
    job->calledInFrame = hook.recorder.frame();
    const int result = callRecipe(hook, *job);
    if (job->endedByTick) {
        base::destroy(job);
        job = nullptr;
        return true;
    }
    const bool ok = result == STATESCOPE_DONE || result == STATESCOPE_AGAIN;
    if (result == STATESCOPE_DONE)
        recordOutcome(hook, job->instance, job->request.view(), ForceOutcome::Done, {});
    if (ok && job->choice.machine && (result == STATESCOPE_AGAIN || !job->changed)) {
        job->stage = result == STATESCOPE_AGAIN ? Stage::Again : Stage::Settling;
        return true;
    }
    if (ok)
        endJob(hook, *job, true);
    else
        failJob(hook, *job, result == kRecipeGone);
    job = nullptr;
    return ok;
}

bool isRunByThisTick(const Job& job) {
    const Machine& machine = *job.choice.machine;
    return job.caller == 0 && !machine.polled && machine.openedOn == platform::threadId();
}

/// It keeps waiting, since the machine's thread may only be busy loading.
void noteOverdueStart(Hook& hook) {
    Job* job = findJob(hook, isWaitingStart);
    if (!job || job->overdue || platform::monotonicNs() - job->queuedNs < kStartOverdueNs)
        return;
    job->overdue = true;
    hook.recorder.note(kStartNeedsThread);
}

} // namespace

void offerRecipe(Hook& hook, Machine& machine, const OfferedRecipe& recipe) {
    if (const OfferedRecipe* existing = findRecipe(machine, recipe.name)) {
        const auto index = static_cast<size_t>(existing - machine.recipes.data());
        machine.recipes[index] = recipe;
        if (!recipe.run)
            machine.recipes.erase(index);
        recordOffer(hook, machine, recipe, recipe.run ? 0 : -1);
    } else if (recipe.run) {
        if (recipe.name == Names::kOverflow || machine.recipes.size() == kMaxDeclared ||
            !machine.recipes.push(recipe))
            return hook.recorder.note(Limit::Declared);
        recordOffer(hook, machine, recipe, 1);
    }
}

void setRefusalReason(Hook& hook, const char* reason) {
    for (Job* job : hook.recipes.jobs) {
        if (job->caller == platform::threadId())
            job->reason.clear().add(base::clipped(reason, Job::kMaxReasonSize));
    }
}

void requestRecipe(Hook& hook, Client& client, const format::Force& command, std::string_view request) {
    if (const char* fault = format::recipeTextFault(request))
        return hook.clients.answer(client, command.command, false, fault);
    if (hook.control.state == format::RunState::Held)
        return hook.clients.answer(
            client, command.command, false,
            "The game is held inside a transition, where no recipe can run. Step or continue first.");
    RecipeChoice choice;
    if (!chooseRecipe(hook, request, command.instance, choice)) {
        const base::Message message = explainUnknownRecipe(hook, request, command.instance);
        recordOutcome(hook, 0, request, ForceOutcome::Unknown, message.view());
        return hook.clients.answer(client, command.command, false, message.view());
    }
    if (findRecipe(*choice.machine, choice.recipe)->startOnly) {
        const base::Message message =
            aboutRecipe(request).add("works only as the game starts. Restart the game in it.");
        recordOutcome(hook, choice.machine->instance, request, ForceOutcome::Refused, message.view());
        return hook.clients.answer(client, command.command, false, message.view());
    }
    // A new recipe cancels an unfinished one, which might otherwise never end.
    const auto unfinished = [&](const Job& job) {
        return job.choice.machine == choice.machine && job.stage == Stage::Again;
    };
    while (Job* job = findJob(hook, unfinished))
        cancelJob(hook, *job, "Another recipe was forced before this one had ended.");
    Job* job = queueJob(hook, choice, request);
    if (!job)
        return hook.clients.answer(client, command.command, false,
                                   "Too many recipes are waiting for the game to run them.");
    job->client = &client;
    job->command = command.command;
}

bool runForcedStart(Hook& hook, Machine& machine) {
    queueStart(hook, machine.instance);
    Job* job = findJob(
        hook, [&](const Job& other) { return isWaitingStart(other) && other.choice.machine == &machine; });
    if (!job) {
        const bool started = machine.startedByTick;
        machine.startedByTick = false;
        return started;
    }
    const bool ran = advanceJob(hook, job);
    // The next tick must call the recipe again, although the frame's number will still be the same.
    if (job && job->stage == Stage::Again)
        job->calledInFrame = -1;
    return ran;
}

void reportUnusedStart(Hook& hook) {
    if (!hook.recipes.start.awaitsTick)
        return;
    hook.recipes.start.awaitsTick = false;
    const std::string_view request = hook.recipes.start.request.view();
    RecipeChoice choice;
    const base::Message message =
        chooseRecipe(hook, request, 0, choice)
            ? base::Message(
                  "The recipe did not run: the game called neither statescope_start() nor statescope_tick().")
            : explainUnknownRecipe(hook, request, 0);
    recordOutcome(hook, 0, request, ForceOutcome::Unknown, message.view());
    platform::warn(base::Message("STATESCOPE_START: ").add(message.view()).view());
}

void giveUpStart(Hook& hook) {
    if (Job* job = findJob(hook, isWaitingStart))
        cancelJob(hook, *job, {});
}

void finishSettledJobs(Hook& hook) {
    // If this thread ticks while it is inside a recipe, the recipe has its own loop or threw an exception.
    for (size_t i = hook.recipes.jobs.size(); i-- > 0;) {
        Job& job = *hook.recipes.jobs[i];
        if (job.caller != platform::threadId())
            continue;
        job.endedByTick = true;
        recordOutcome(hook, job.instance, job.request.view(), ForceOutcome::Done, {});
        endJob(hook, job, true);
    }
    const auto settled = [&](const Job& job) {
        return job.stage == Stage::Settling && isRunByThisTick(job) &&
               job.calledInFrame < hook.recorder.frame();
    };
    while (Job* job = findJob(hook, settled))
        endJob(hook, *job, true);
}

void runJobsAtTick(Hook& hook) {
    if (hook.recipes.start.awaitsTick) {
        queueStart(hook, 0);
        reportUnusedStart(hook);
    }
    RunControl& control = hook.control;
    const auto due = [&](const Job& job) {
        const bool running =
            control.state == format::RunState::Running && control.wanted == format::StopReason::None;
        const bool again = job.stage == Stage::Again && running && job.calledInFrame < hook.recorder.frame();
        return isRunByThisTick(job) && (job.stage == Stage::Queued || again);
    };
    while (Job* job = findJob(hook, due)) {
        const bool firstCall = job->stage == Stage::Queued;
        const uint32_t starting = firstCall && job->isStart ? job->instance : 0;
        const bool ran = advanceJob(hook, job);
        if (Machine* machine = ran && starting != 0 ? hook.machines.find(starting) : nullptr)
            machine->startedByTick = true;
        // A recipe that needs frames gets them, even in a paused game.
        if (job && firstCall && !job->isStart && control.state == format::RunState::Paused &&
            control.wanted == format::StopReason::None) {
            resume(hook);
            job->resumedGame = true;
        }
    }
    noteOverdueStart(hook);
}

void pollMachine(Hook& hook, Machine& machine) {
    const platform::ThreadId self = platform::threadId();
    machine.polled = self != machine.openedOn || self != hook.frame.tickThread;
    if (!machine.polled)
        return;
    hook.recorder.stamp();
    endDispatchFrame(hook, machine);
    Job* job = findJob(
        hook, [&](const Job& other) { return other.choice.machine == &machine && other.caller == 0; });
    if (job && job->stage == Stage::Settling)
        endJob(hook, *job, true);
    else if (job)
        advanceJob(hook, job);
}

void suspendJobs(Hook& hook, bool held) {
    for (Job* job : hook.recipes.jobs) {
        job->resumedGame = false;
        const bool underWay = job->stage != Stage::Queued || job->caller != 0;
        if (underWay && job->choice.machine && (held || !job->choice.machine->polled))
            answerJob(hook, *job, true,
                      "The game stopped before the recipe had ended. It goes on when the game does.");
    }
}

void keepRunningAfterJobs(Hook& hook) {
    for (Job* job : hook.recipes.jobs)
        job->resumedGame = false;
}

void expireJobs(Hook& hook) {
    const int64_t nowNs = platform::monotonicNs();
    const auto stale = [nowNs](const Job& job) {
        return !job.isStart && job.stage == Stage::Queued && job.caller == 0 &&
               nowNs - job.queuedNs > kJobTimeoutNs;
    };
    while (Job* job = findJob(hook, stale)) {
        cancelJob(
            hook, *job,
            "The game did not run the recipe. It must call statescope_tick() on the thread that opened the "
            "machine, or statescope_poll().");
    }
}

void cancelJobsOfMachine(Hook& hook, const Machine& machine) {
    while (Job* job = findJob(hook, [&](const Job& other) { return other.choice.machine == &machine; })) {
        if (job->caller != 0)
            job->choice.machine = nullptr;
        else
            cancelJob(hook, *job, "The machine was closed before the recipe had ended.");
    }
}

void detachJobsFromClient(Hook& hook, Client& client, std::string_view message) {
    const auto notBegun = [&client](const Job& job) {
        return job.client == &client && job.stage == Stage::Queued && job.caller == 0;
    };
    while (Job* job = findJob(hook, notBegun))
        cancelJob(hook, *job, message);
    for (Job* job : hook.recipes.jobs) {
        if (job->client == &client)
            answerJob(hook, *job, job->stage == Stage::Settling,
                      job->stage == Stage::Settling ? "" : message);
    }
}

} // namespace statescope::hook
