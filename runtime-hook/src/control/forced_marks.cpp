// Tells the transitions that a recipe caused from the game's own.
#include "src/control/forced_marks.h"

#include "src/control/job.h"

namespace statescope::hook {
namespace {

/// A request that is older than this is taken to be lost.
constexpr int64_t kRequestLifeFrames = 600;
constexpr size_t kMaxForcedRequests = 256;

size_t visitsBegun(const Machine& machine, const Change& change, format::NameId state) {
    size_t count = 0;
    for (size_t layer = change.kept; layer < change.depth(); ++layer)
        count += change.enters(layer) && change.stateAt(machine, layer) == state;
    return count;
}

bool meetsRequests(const Hook& hook, Machine& machine, const Change& change) {
    size_t ended = 0;
    for (size_t layer = change.kept; layer < machine.layers.size(); ++layer)
        ended += change.leaves(layer);
    const bool onlyRemoves = change.count == 0;
    const bool keepsNothing = ended == machine.layers.size();

    bool met = false;
    machine.forcedRequests.eraseIf([&](const ForcedRequest& request) {
        if (hook.recorder.frame() - request.frame > kRequestLifeFrames)
            return true;
        bool whole = false;
        if (request.op == format::Op::Pop) {
            whole = ended > 0;
            ended -= whole;
        } else if (request.op == format::Op::Clear) {
            // Clearing a stack that was empty already leaves no trace, and is simply over.
            if (machine.layers.empty())
                return true;
            whole = keepsNothing;
        } else {
            whole = visitsBegun(machine, change, request.state) > 0;
        }
        // A game may clear, replace or switch by popping first.
        met |= whole || (onlyRemoves && request.op != format::Op::Push && request.op != format::Op::Pop);
        return whole;
    });
    return met;
}

} // namespace

bool isForced(Hook& hook, Machine& machine, const Change& change) {
    bool forced = !machine.forcedRequests.empty() && meetsRequests(hook, machine, change);
    for (Job* job : hook.recipes.jobs) {
        const bool inRecipe = job->caller == platform::threadId();
        job->changed |= inRecipe;
        forced |= inRecipe || (job->choice.machine == &machine && job->stage != Job::Stage::Queued);
    }
    return forced;
}

bool claimRequest(Hook& hook, Machine& machine, const format::Request& request) {
    for (const Job* job : hook.recipes.jobs) {
        if (job->caller != platform::threadId())
            continue;
        if (machine.forcedRequests.size() == kMaxForcedRequests)
            machine.forcedRequests.erase(0);
        machine.forcedRequests.push({request.request, request.op, request.state, request.at.frame});
        return true;
    }
    return false;
}

} // namespace statescope::hook
