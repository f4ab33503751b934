// Ending a frame's dispatches, and timing them.
#include "src/record/dispatch.h"

#include <cfloat>

namespace statescope::hook {
namespace {

using Layers = base::Array<format::DispatchLayer>;

constexpr size_t kMaxCostsGathered = 256;

bool wantsTimes(const Hook& hook) {
    return (hook.capture.load(std::memory_order_relaxed) & format::Capture::kPhaseTimes) != 0;
}

/// In which phases were absent, zero and non-zero, or in when the layer was drawn.
bool patternsDiffer(const format::DispatchLayer& one, const format::DispatchLayer& other) {
    // Lane by lane and with no branch, so that the compiler compares all four amounts at once.
    uint32_t lanes[format::kPhaseCount];
    for (int phase = 0; phase < format::kPhaseCount; ++phase)
        lanes[phase] = (one.amount[phase] != 0 ? ~0U : 0U) ^ (other.amount[phase] != 0 ? ~0U : 0U);
    uint64_t halves[2];
    static_assert(sizeof halves == sizeof lanes);
    std::memcpy(halves, lanes, sizeof halves);
    return (halves[0] | halves[1]) != 0 || one.reached != other.reached || one.drawOrder != other.drawOrder;
}

bool anyReached(const Layers& layers) {
    for (const format::DispatchLayer& layer : layers) {
        if (layer.reached != 0)
            return true;
    }
    return false;
}

void wipe(Layers& layers) {
    for (format::DispatchLayer& layer : layers)
        layer = {};
}

void beginFrame(Dispatches& dispatches) {
    wipe(dispatches.current);
    dispatches.drawn = 0;
}

void resizeLayers(Hook& hook, Dispatches& dispatches, size_t depth) {
    if (!dispatches.current.resize(depth) || !dispatches.previous.resize(depth)) {
        dispatches.current.clear();
        dispatches.previous.clear();
        hook.note(Limit::Memory);
    }
    wipe(dispatches.previous);
    beginFrame(dispatches);
    dispatches.patternUnrecorded = true;
    dispatches.amountsUnrecorded = false;
}

void recordLayers(Hook& hook, const Machine& machine, Layers& layers, uint16_t flags) {
    for (format::DispatchLayer& layer : layers) {
        for (float& amount : layer.amount) {
            if (!(amount >= -FLT_MAX && amount <= FLT_MAX))
                amount = amount < 0 ? -FLT_MAX : FLT_MAX;
        }
    }
    hook.writeAside(
        journal::DetailRing,
        format::Dispatch{0, hook.latest, machine.instance, static_cast<uint16_t>(layers.size()), flags},
        {format::bytesOf(layers.data(), layers.size())});
}

void recordPrevious(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    recordLayers(hook, machine, dispatches.previous, 0);
    dispatches.patternUnrecorded = dispatches.amountsUnrecorded = false;
    dispatches.sampleRound = hook.sampleRound;
}

/// A paused game goes on drawing, but that is no frame.
bool isOutsideFrame(const Hook& hook, const Machine& machine) {
    return hook.betweenFrames && machine.dispatches.thread.load(std::memory_order_relaxed) == hook.tickThread;
}

void recordCosts(Hook& hook) {
    for (const format::Cost& cost : hook.costs)
        hook.writeAside(journal::DetailRing, cost);
    hook.costs.clear();
    hook.costsRound = hook.sampleRound;
}

format::Cost* costOf(Hook& hook, const Machine& machine, format::NameId state) {
    for (format::Cost& cost : hook.costs) {
        if (cost.machine == machine.name && cost.state == state)
            return &cost;
    }
    if (hook.costs.size() == kMaxCostsGathered)
        recordCosts(hook);
    return hook.costs.push({0, machine.name, state, {}, {}}) ? hook.costs.end() - 1 : nullptr;
}

void beginTimedDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase) {
    Dispatches& dispatches = machine.dispatches;
    Machine* last = hook.lastTimed;
    if (last && last->dispatches.thread.load(std::memory_order_relaxed) == platform::threadId())
        endTimedDispatch(hook, *last);
    if (layer >= dispatches.current.size() || isOutsideFrame(hook, machine))
        return;
    dispatches.timedState = machine.layers[layer].state;
    dispatches.timedPhase = phase;
    format::Cost* cost = costOf(hook, machine, dispatches.timedState);
    if (cost && (dispatches.current[layer].reached & (1U << static_cast<int>(phase))) == 0)
        ++cost->frames[static_cast<int>(phase)];
    if (!dispatches.endsItsDispatches)
        hook.lastTimed = &machine;
    dispatches.timing.store(true, std::memory_order_relaxed);
    dispatches.timedSinceNs = hook.clock.now();
}

/// Returns whether anything reached the machine.
bool closeFrame(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    if (dispatches.timing.load(std::memory_order_relaxed))
        endTimedDispatch(hook, machine);
    if (dispatches.split || isOutsideFrame(hook, machine)) {
        if (!isOutsideFrame(hook, machine) && anyReached(dispatches.current))
            recordLayers(hook, machine, dispatches.current, format::Dispatch::kPartial);
        dispatches.split = false;
        beginFrame(dispatches);
        return true;
    }

    bool reached = false;
    for (size_t i = 0; i < dispatches.current.size(); ++i) {
        format::DispatchLayer& layer = dispatches.current[i];
        format::DispatchLayer& before = dispatches.previous[i];
        reached |= layer.reached != 0;
        if (format::bytesOf(&layer) != format::bytesOf(&before)) {
            dispatches.amountsUnrecorded = true;
            dispatches.patternUnrecorded |= patternsDiffer(layer, before);
            before = layer;
        }
        layer = {};
    }
    dispatches.drawn = 0;
    if (dispatches.current.empty())
        return false;
    if (dispatches.patternUnrecorded) {
        recordPrevious(hook, machine);
    } else if (dispatches.sampleRound != hook.sampleRound && dispatches.amountsUnrecorded &&
               hook.samplesLeft > 0) {
        --hook.samplesLeft;
        recordPrevious(hook, machine);
    }
    return reached;
}

void recordCostsIfDue(Hook& hook) {
    if (!hook.costs.empty() && (hook.costsRound != hook.sampleRound || !wantsTimes(hook)))
        recordCosts(hook);
}

} // namespace

void openDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase, double amount) {
    Dispatches& dispatches = machine.dispatches;
    const platform::ThreadId self = platform::threadId();
    if (dispatches.thread.load(std::memory_order_relaxed) == 0) {
        if (!hook.dispatching.push(&machine))
            return hook.note(Limit::Memory);
        resizeLayers(hook, dispatches, machine.layers.size());
        dispatches.frame = hook.frameNow();
    }
    dispatches.thread.store(self, std::memory_order_relaxed);
    // No tick on this thread ends the machine's frames, so its first dispatch after a tick elsewhere does.
    if (self != hook.tickThread && !machine.polled && dispatches.frame != hook.frameNow()) {
        hook.stamp();
        closeFrame(hook, machine);
    }
    dispatches.frame = hook.frameNow();
    dispatches.openFrame = wantsTimes(hook) ? -1 : dispatches.frame;
    endTimedDispatch(hook, machine);
    if (wantsTimes(hook))
        beginTimedDispatch(hook, machine, layer, phase);
    addDispatch(machine, layer, phase, amount);
}

void endTimedDispatch(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    if (!dispatches.timing.load(std::memory_order_relaxed))
        return;
    dispatches.timing.store(false, std::memory_order_relaxed);
    if (hook.lastTimed == &machine)
        hook.lastTimed = nullptr;
    const int64_t spentNs = hook.clock.now() - dispatches.timedSinceNs;
    if (format::Cost* cost = costOf(hook, machine, dispatches.timedState))
        cost->totalNs[static_cast<int>(dispatches.timedPhase)] += spentNs;
}

void endDispatchFrames(Hook& hook, int64_t nextFrame) {
    const int64_t openFrame = wantsTimes(hook) ? -1 : nextFrame;
    hook.dispatching.eraseIf([&](Machine* machine) {
        Dispatches& dispatches = machine->dispatches;
        if (dispatches.thread.load(std::memory_order_relaxed) != hook.tickThread)
            return false;
        const bool reached = closeFrame(hook, *machine);
        dispatches.frame = nextFrame;
        dispatches.openFrame = openFrame;
        if (!reached)
            dispatches.thread.store(0, std::memory_order_relaxed);
        return !reached;
    });
    recordCostsIfDue(hook);
}

void endDispatchFrame(Hook& hook, Machine& machine) {
    const platform::ThreadId thread = machine.dispatches.thread.load(std::memory_order_relaxed);
    if (thread == 0 || thread == hook.tickThread)
        return;
    closeFrame(hook, machine);
    machine.dispatches.openFrame = -1;
    recordCostsIfDue(hook);
}

void splitDispatchFrame(Hook& hook, Machine& machine, size_t depth) {
    Dispatches& dispatches = machine.dispatches;
    if (!isOutsideFrame(hook, machine) && anyReached(dispatches.current)) {
        recordLayers(hook, machine, dispatches.current, format::Dispatch::kPartial);
        dispatches.split = true;
    }
    resizeLayers(hook, dispatches, depth);
}

void sampleDispatches(Hook& hook) {
    for (Machine* machine : hook.dispatching) {
        if (machine->dispatches.amountsUnrecorded)
            recordPrevious(hook, *machine);
    }
    recordCosts(hook);
}

void stopDispatching(Hook& hook, Machine& machine) {
    if (machine.dispatches.thread.load(std::memory_order_relaxed) == 0)
        return;
    endTimedDispatch(hook, machine);
    hook.dispatching.eraseIf([&machine](const Machine* other) { return other == &machine; });
}

} // namespace statescope::hook
