// Tells the transitions that a recipe caused from the game's own.
#include "src/control/forced_marks.h"

#include "format/requests.h"
#include "src/control/job.h"

namespace statescope::hook {
namespace {

/// An instance's forced requests, as format/requests.h wants them.
struct RequestQueue {
    struct Entry {
        format::Op op;
        std::string_view state;
    };

    const Names& names;
    const base::Array<ForcedRequest>& requests;

    size_t size() const { return requests.size(); }
    Entry operator[](size_t index) const { return {requests[index].op, names.text(requests[index].state)}; }
};

/// The same for a change.
struct ChangedStacks {
    const Names& names;
    const Machine& machine;
    const Change& change;

    size_t depthBefore() const { return machine.layers.size(); }
    size_t depthAfter() const { return change.depth(); }
    std::string_view stateBefore(size_t layer) const { return names.text(machine.layers[layer].state); }
    std::string_view stateAfter(size_t layer) const { return names.text(change.stateAt(machine, layer)); }
    bool beginsVisit(size_t layer) const { return change.enters(layer); }
};

void removeLapsedRequests(Machine& machine, int64_t frame) {
    machine.forcedRequests.eraseIf([frame](const ForcedRequest& request) {
        return format::hasForcedRequestLapsed(request.frame, frame);
    });
}

bool servesForcedRequest(const Recorder& recorder, Machine& machine, const Change& change) {
    removeLapsedRequests(machine, recorder.frame());
    base::Array<ForcedRequest>& requests = machine.forcedRequests;
    // A game may begin a clear, a replace or a switch by popping.
    bool serves = false;
    for (const ForcedRequest& request : requests)
        serves |= change.count == 0 && request.op != format::Op::Push && request.op != format::Op::Pop;

    // No request has the number 0, so it marks the applied ones.
    format::forEachAppliedRequest(RequestQueue{recorder.names, requests},
                                  ChangedStacks{recorder.names, machine, change}, [&](size_t index) {
                                      requests[index].request = 0;
                                      serves = true;
                                  });
    removeForcedRequest(machine, 0);
    return serves;
}

} // namespace

bool isForced(Hook& hook, Machine& machine, const Change& change) {
    bool forced = !machine.forcedRequests.empty() && servesForcedRequest(hook.recorder, machine, change);
    for (Job* job : hook.recipes.jobs) {
        const bool inRecipe = job->caller == platform::threadId();
        job->changed |= inRecipe;
        forced |= inRecipe || (job->choice.machine == &machine && job->stage != Job::Stage::Queued);
    }
    return forced;
}

bool isInRecipe(const Hook& hook) {
    for (const Job* job : hook.recipes.jobs) {
        if (job->caller == platform::threadId())
            return true;
    }
    return false;
}

void addForcedRequest(Machine& machine, const format::Request& request) {
    removeLapsedRequests(machine, request.at.frame);
    if (format::hasNothingToChange(request.op, machine.layers.empty(), machine.forcedRequests.empty()))
        return;
    if (machine.forcedRequests.size() == format::kMaxWaitingRequests)
        machine.forcedRequests.erase(0);
    machine.forcedRequests.push({request.request, request.op, request.state, request.at.frame});
}

void removeRepeatedRequests(Machine& machine, const format::Request& own) {
    machine.forcedRequests.eraseIf([&own](const ForcedRequest& forced) {
        return format::repeatsForcedRequest(forced.op, forced.state, forced.frame, own.op, own.state,
                                            own.at.frame);
    });
}

void removeForcedRequest(Machine& machine, uint32_t request) {
    machine.forcedRequests.eraseIf(
        [request](const ForcedRequest& forced) { return forced.request == request; });
}

} // namespace statescope::hook
