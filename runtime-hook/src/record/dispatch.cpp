// Ending a frame's dispatches, and timing them.
#include "src/record/dispatch.h"

#include "src/hook.h"

#include <cfloat>

namespace statescope::hook {
namespace {

using Layers = DispatchLayers;

constexpr size_t kMaxCostsGathered = 256;

bool wantsTimes(const Hook& hook) {
    return hook.recorder.captures(format::Capture::kPhaseTimes);
}

/// A layer's pattern is its draw order, and whether each phase was absent, zero or non-zero.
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

/// By their bits, and with no call of memcmp, whose code is on another page.
bool differ(const format::DispatchLayer& one, const format::DispatchLayer& other) {
    uint64_t amounts[2][2];
    static_assert(sizeof amounts[0] == sizeof one.amount);
    std::memcpy(amounts[0], one.amount, sizeof one.amount);
    std::memcpy(amounts[1], other.amount, sizeof other.amount);
    return amounts[0][0] != amounts[1][0] || amounts[0][1] != amounts[1][1] || one.reached != other.reached ||
           one.drawOrder != other.drawOrder;
}

bool anyReached(const Layers& layers) {
    for (const format::DispatchLayer& layer : layers) {
        if (layer.reached != 0)
            return true;
    }
    return false;
}

void zeroLayers(Layers& layers) {
    for (format::DispatchLayer& layer : layers)
        layer = {};
}

void beginFrame(Dispatches& dispatches) {
    zeroLayers(dispatches.current);
    dispatches.sums.drawn = 0;
}

void resizeLayers(Hook& hook, Dispatches& dispatches, size_t depth) {
    if (!dispatches.current.resize(depth) || !dispatches.previous.resize(depth)) {
        dispatches.current.clear();
        dispatches.previous.clear();
        hook.recorder.note(Limit::Memory);
    }
    dispatches.sums.layers = reinterpret_cast<statescope_layer_*>(dispatches.current.data());
    dispatches.sums.depth = static_cast<unsigned>(dispatches.current.size());
    zeroLayers(dispatches.previous);
    beginFrame(dispatches);
    dispatches.patternUnrecorded = true;
    dispatches.amountsUnrecorded = false;
}

/// By its exponent, since a floating-point constant would be one more page to wait for.
bool isFinite(float amount) {
    constexpr uint32_t kExponent = 0x7F800000;
    uint32_t bits = 0;
    std::memcpy(&bits, &amount, sizeof bits);
    return (bits & kExponent) != kExponent;
}

STATESCOPE_OUT_OF_LINE void makeFinite(float& amount) {
    amount = amount < 0 ? -FLT_MAX : FLT_MAX;
}

void recordLayers(Hook& hook, const Machine& machine, Layers& layers, uint16_t flags) {
    for (format::DispatchLayer& layer : layers) {
        for (float& amount : layer.amount) {
            if (STATESCOPE_RARELY(!isFinite(amount)))
                makeFinite(amount);
        }
    }
    hook.recorder.writeToSideRing(journal::DispatchRing,
                                  format::Dispatch{0, hook.recorder.latest(), machine.instance,
                                                   static_cast<uint16_t>(layers.size()), flags},
                                  {format::bytesOf(layers.data(), layers.size())});
}

STATESCOPE_EVERY_FRAME STATESCOPE_OUT_OF_LINE STATESCOPE_FLAT void recordPrevious(Hook& hook,
                                                                                  Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    recordLayers(hook, machine, dispatches.previous, 0);
    dispatches.patternUnrecorded = dispatches.amountsUnrecorded = false;
    dispatches.sampleRound = hook.dispatch.sampleRound;
}

/// A paused game goes on drawing, but that is no frame.
bool isOutsideFrame(const Hook& hook, const Machine& machine) {
    return hook.frame.betweenFrames &&
           machine.dispatches.thread.load(std::memory_order_relaxed) == hook.frame.tickThread;
}

STATESCOPE_OUT_OF_LINE void recordCosts(Hook& hook) {
    for (const format::Cost& cost : hook.dispatch.costs)
        hook.recorder.writeToSideRing(journal::DispatchRing, cost);
    hook.dispatch.costs.clear();
    hook.dispatch.costsRound = hook.dispatch.sampleRound;
}

format::Cost* costOf(Hook& hook, const Machine& machine, format::NameId state) {
    for (format::Cost& cost : hook.dispatch.costs) {
        if (cost.machine == machine.name && cost.state == state)
            return &cost;
    }
    if (hook.dispatch.costs.size() == kMaxCostsGathered)
        recordCosts(hook);
    return hook.dispatch.costs.push({0, machine.name, state, {}, {}}) ? hook.dispatch.costs.end() - 1
                                                                      : nullptr;
}

void beginTimedDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase) {
    Dispatches& dispatches = machine.dispatches;
    Machine* last = hook.dispatch.lastTimed;
    if (last && last->dispatches.thread.load(std::memory_order_relaxed) == platform::threadId())
        endTimedDispatch(hook, *last);
    if (layer >= dispatches.current.size() || isOutsideFrame(hook, machine))
        return;
    dispatches.timedState = machine.layers[layer].state;
    dispatches.timedPhase = phase;
    format::Cost* cost = costOf(hook, machine, dispatches.timedState);
    if (cost && (dispatches.current[layer].reached & (1U << static_cast<int>(phase))) == 0)
        ++cost->frames[static_cast<int>(phase)];
    if (!dispatches.callsDispatchEnd)
        hook.dispatch.lastTimed = &machine;
    dispatches.timing.store(true, std::memory_order_relaxed);
    dispatches.timedSinceNs = hook.recorder.clock.now();
}

/// For a frame that says nothing of the frames after it.
STATESCOPE_OUT_OF_LINE void closePartialFrame(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    if (!isOutsideFrame(hook, machine) && anyReached(dispatches.current))
        recordLayers(hook, machine, dispatches.current, format::Dispatch::kPartial);
    dispatches.split = false;
    beginFrame(dispatches);
}

/// Returns whether anything reached the machine.
bool closeFrame(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    if (STATESCOPE_RARELY(dispatches.timing.load(std::memory_order_relaxed)))
        endTimedDispatch(hook, machine);
    if (STATESCOPE_RARELY(dispatches.split || isOutsideFrame(hook, machine))) {
        closePartialFrame(hook, machine);
        return true;
    }

    bool reached = false;
    for (size_t i = 0; i < dispatches.current.size(); ++i) {
        format::DispatchLayer& layer = dispatches.current[i];
        format::DispatchLayer& before = dispatches.previous[i];
        reached |= layer.reached != 0;
        if (differ(layer, before)) {
            dispatches.amountsUnrecorded = true;
            dispatches.patternUnrecorded |= patternsDiffer(layer, before);
            before = layer;
        }
        layer = {};
    }
    dispatches.sums.drawn = 0;
    if (dispatches.current.empty())
        return false;
    if (dispatches.patternUnrecorded) {
        recordPrevious(hook, machine);
    } else if (dispatches.sampleRound != hook.dispatch.sampleRound && dispatches.amountsUnrecorded &&
               hook.dispatch.samplesLeft > 0) {
        --hook.dispatch.samplesLeft;
        recordPrevious(hook, machine);
    }
    return reached;
}

void recordCostsIfDue(Hook& hook) {
    // Without a client there are no sample rounds.
    constexpr int64_t kCostsEveryFrames = 32;
    if (!hook.dispatch.costs.empty() && (hook.dispatch.costsRound != hook.dispatch.sampleRound ||
                                         !wantsTimes(hook) || hook.recorder.frame() % kCostsEveryFrames == 0))
        recordCosts(hook);
}

} // namespace

void openDispatch(Hook& hook, Machine& machine, size_t layer, format::Phase phase, double amount) {
    Dispatches& dispatches = machine.dispatches;
    const platform::ThreadId self = platform::threadId();
    if (dispatches.thread.load(std::memory_order_relaxed) == 0) {
        if (!hook.dispatch.machines.push(&machine))
            return hook.recorder.note(Limit::Memory);
        dispatches.place = hook.dispatch.machines.size() - 1;
        resizeLayers(hook, dispatches, machine.layers.size());
        dispatches.frame = hook.recorder.frame();
    }
    dispatches.thread.store(self, std::memory_order_relaxed);
    // This thread does not tick, so its first dispatch in a new frame ends the machine's previous one.
    if (self != hook.frame.tickThread && !machine.polled && dispatches.frame != hook.recorder.frame()) {
        hook.recorder.stamp();
        closeFrame(hook, machine);
    }
    dispatches.frame = hook.recorder.frame();
    dispatches.setOpenTo(wantsTimes(hook) ? 0 : self);
    endTimedDispatch(hook, machine);
    if (wantsTimes(hook))
        beginTimedDispatch(hook, machine, layer, phase);
    addDispatch(machine, layer, phase, amount);
}

STATESCOPE_OUT_OF_LINE void endTimedDispatch(Hook& hook, Machine& machine) {
    Dispatches& dispatches = machine.dispatches;
    if (!dispatches.timing.load(std::memory_order_relaxed))
        return;
    dispatches.timing.store(false, std::memory_order_relaxed);
    if (hook.dispatch.lastTimed == &machine)
        hook.dispatch.lastTimed = nullptr;
    const int64_t spentNs = hook.recorder.clock.now() - dispatches.timedSinceNs;
    if (format::Cost* cost = costOf(hook, machine, dispatches.timedState))
        cost->totalNs[static_cast<int>(dispatches.timedPhase)] += spentNs;
}

STATESCOPE_EVERY_FRAME STATESCOPE_FLAT void endDispatchFrames(Hook& hook, int64_t nextFrame) {
    const platform::ThreadId self = hook.frame.tickThread;
    auto& machines = hook.dispatch.machines;
    size_t kept = 0;
    for (size_t i = 0; i < machines.size(); ++i) {
        if (i + kMachinesAhead < machines.size())
            prefetchDispatches(machines[i + kMachinesAhead]);
        Dispatches& dispatches = machines[i]->dispatches;
        const bool own = dispatches.thread.load(std::memory_order_relaxed) == self;
        const bool idle = own && !closeFrame(hook, *machines[i]);
        dispatches.setOpenTo(own && !idle && !wantsTimes(hook) ? self : 0);
        if (own)
            dispatches.frame = nextFrame;
        if (STATESCOPE_RARELY(idle)) {
            dispatches.thread.store(0, std::memory_order_relaxed);
        } else {
            dispatches.place = kept;
            machines[kept++] = machines[i];
        }
    }
    machines.resize(kept);
    recordCostsIfDue(hook);
}

void closeToOtherThreads(Hook& hook) {
    for (Machine* machine : hook.dispatch.machines) {
        if (machine->dispatches.openTo() != hook.frame.tickThread)
            machine->dispatches.setOpenTo(0);
    }
}

void endDispatchFrame(Hook& hook, Machine& machine) {
    const platform::ThreadId thread = machine.dispatches.thread.load(std::memory_order_relaxed);
    if (thread == 0 || thread == hook.frame.tickThread)
        return;
    closeFrame(hook, machine);
    machine.dispatches.setOpenTo(0);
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
    for (Machine* machine : hook.dispatch.machines) {
        if (machine->dispatches.amountsUnrecorded)
            recordPrevious(hook, *machine);
    }
    recordCosts(hook);
}

void stopDispatching(Hook& hook, Machine& machine) {
    if (machine.dispatches.thread.load(std::memory_order_relaxed) == 0)
        return;
    endTimedDispatch(hook, machine);
    auto& machines = hook.dispatch.machines;
    Machine* last = machines[machines.size() - 1];
    last->dispatches.place = machine.dispatches.place;
    machines[machine.dispatches.place] = last;
    machines.resize(machines.size() - 1);
}

} // namespace statescope::hook
