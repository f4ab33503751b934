// All that the hook knows. A function that takes a Hook expects its lock to be held, unless it says not.
#pragma once

#include "base/key_map.h"
#include "format/recipe_text.h"
#include "src/machine.h"
#include "src/record/clock.h"
#include "src/record/names.h"
#include "src/spin_lock.h"

namespace statescope::hook {

struct Job;

/// What the instances of one machine share.
struct Family {
    uint32_t opened;
    /// The slot of the instance that was closed last.
    Slot* closed;
};

struct Breakpoint {
    format::SetBreakpoint settings;
    /// What followed the settings in the command, checked.
    char* condition;
    size_t conditionSize;
    uint32_t hits;
    uint32_t hitsSent;
    /// It is a cause of the present or coming stop.
    bool triggered;
};

/// A client, as the game's threads see it.
struct Peer {
    bool controlling = false;
    uint32_t capture = 0;
    base::Array<Breakpoint> breakpoints;
    /// The commands to answer when the game stops.
    base::Array<uint32_t> awaitingStop;
    /// Reply records.
    base::Bytes replies;
};

struct RunControl {
    format::RunState state = format::RunState::Running;
    format::StopReason reason = format::StopReason::None;
    /// Why the next tick is to stop the game.
    format::StopReason wanted = format::StopReason::None;
    uint32_t instance = 0;
    uint32_t stops = 0;
    uint32_t resumes = 0;
    /// -1 unless stepping.
    int64_t stepsLeft = -1;
    bool stopAtTransition = false;
    /// Empty for any.
    base::Text<kMaxNameSize + 1> transitionMachine;

    /// Whether a tick has anything to decide.
    bool busy() const {
        return state != format::RunState::Running || wanted != format::StopReason::None || stepsLeft >= 0;
    }
};

struct ForcedStart {
    base::Text<format::kMaxRecipeTextSize + 1> request;
    /// No machine has taken it yet.
    bool pending = false;
    /// The first tick has yet to look for a machine that does.
    bool awaitsTick = false;
};

struct Hook {
    SpinLock lock;
    Clock clock;
    /// May be read without the lock.
    std::atomic<int64_t> frame{0};
    format::Stamp latest{};
    uint64_t transitions = 0;
    JournalWriter journal;

    platform::ThreadId tickThread = 0;
    int64_t frameStartNs = 0;
    bool frameHadTransition = false;
    /// The last tick returned 0.
    bool betweenFrames = false;

    Machine* oldest = nullptr;
    Machine* newest = nullptr;
    uint32_t lastInstance = 0;
    uint32_t lastRequest = 0;
    uint32_t limitsNoted = 0;
    base::KeyMap<Family> families;
    /// By machine, state and ID: the Declare flags recorded, as bits.
    base::KeyMap<uint8_t> declared;
    /// By machine and recipe: how many times it has been offered and not removed.
    base::KeyMap<uint32_t> offers;
    /// By machine and state: where its picture is in the ring.
    base::KeyMap<uint64_t> pictures;

    base::Array<Machine*> dispatching;
    /// Raised a few times a second while a client is attached.
    uint32_t sampleRound = 0;
    uint32_t samplesLeft = 0;
    base::Array<format::Cost> costs;
    uint32_t costsRound = 0;
    /// A machine whose timed dispatch ends with the next one.
    Machine* lastTimed = nullptr;

    RunControl control;
    base::Array<Peer*> peers;
    size_t breakpointCount = 0;
    /// The peers' Capture flags together. May be read without the lock.
    std::atomic<uint32_t> capture{0};
    /// Raised whenever a peer has something to be told. May be read without the lock.
    std::atomic<uint32_t> news{0};
    base::Array<Job*> jobs;
    ForcedStart start;

    Names names;
    base::Path program;
    base::Path startFolder;
    format::TransitionEntry scratchEntries[format::kMaxDepth];
    format::StackLayer scratchLayers[format::kMaxDepth];

    Ring& mainRing() { return journal.ring(journal::MainRing); }
    int64_t frameNow() const { return frame.load(std::memory_order_relaxed); }
    void announce() { news.store(news.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }

    /// Hot paths use the result: copying `latest` so soon after its two halves were stored stalls the CPU.
    format::Stamp stamp() {
        const format::Stamp now{clock.now(), frameNow()};
        latest = now;
        base::publish(journal.counters().timeNs, static_cast<uint64_t>(now.timeNs));
        return now;
    }

    /// Null stands for an entry that has no name.
    format::NameId intern(const char* name) {
        const format::NameId id = name ? names.recall(name) : format::kNoName;
        return id != format::kNoName ? id : internAnew(name);
    }

    /// For a record that is about no instance.
    template <class Body>
    void write(const Body& body, format::Tails tails = {}, journal::RingIndex index = journal::MainRing) {
        Ring& ring = journal.ring(index);
        if (!ring.fits(format::recordSize<Body>(format::tailSize(tails))))
            ring.beginBlock(latest, transitions);
        ring.put(body, tails);
        ring.publish();
    }

    template <class Body>
    void writeAside(journal::RingIndex index, Body body, format::Tails tails = {}) {
        body.journal = mainRing().head();
        write(body, tails, index);
    }

    /// Makes room for `size` bytes in a block of the main ring that has a checkpoint of the instance.
    void prepare(Machine& machine, size_t size) {
        if (machine.checkpointBlock != mainRing().blockStart() || !mainRing().fits(size))
            checkpoint(machine, size);
    }

    template <class Body>
    void writeFor(Machine& machine, const Body& body, format::Tails tails = {}) {
        prepare(machine, format::recordSize<Body>(format::tailSize(tails)));
        mainRing().put(body, tails);
        mainRing().publish();
    }

    /// Writes the instance's Stack, with room for `size` bytes after it.
    void checkpoint(Machine& machine, size_t size);
    /// Brings the instance's slot up to date from layer `first` on. Call it after prepare().
    void updateSlot(Machine& machine, size_t first);
    void note(Limit limit);

private:
    format::NameId internAnew(const char* name);
    format::Stack describe(const Machine& machine);
};

} // namespace statescope::hook
