// Stamps records and writes them to the journal, with the names and checkpoints that they depend on.
#pragma once

#include "base/key_map.h"
#include "base/path.h"
#include "src/machine.h"
#include "src/record/clock.h"
#include "src/record/names.h"
#include "src/record/tracker.h"
#include "src/record/value_budget.h"

#include <atomic>

namespace statescope::hook {

/// What the instances of one machine share.
struct SharedByInstances {
    uint32_t opened;
    /// The slot of the instance that was closed last.
    Slot* closed;
    /// Of the open ones; Machine::olderTwin leads to the others.
    Machine* newest;
    format::Shape shape;
    /// An instance, open or closed, has changed.
    bool changed;
    bool lateShapeNoted;
    bool wrongShapeNoted;
    /// A MachineShape, and a MachineParent, has been recorded.
    bool hasShape;
    bool hasParent;
};

/// For making the paths in a call stack absolute.
struct GamePaths {
    base::Path program;
    base::Path startFolder;
};

/// Beside format::Capture's flags, and only from STATESCOPE_CAPTURE.
constexpr uint32_t kCaptureCrash = uint32_t{1} << 31;

class Recorder {
    // These are first, with the clock and the journal, because every tick uses them.
    std::atomic<int64_t> m_frame{0};
    format::Stamp m_latest{};
    uint64_t m_transitions = 0;
    std::atomic<uint32_t> m_capture{0};

public:
    Clock clock;
    JournalWriter journal;
    Names names;
    GamePaths paths;
    Tracker tracker{*this};
    ValueBudget valueBudget;

    // ---- Time ----

    /// Needs no lock.
    int64_t frame() const { return m_frame.load(std::memory_order_relaxed); }
    const format::Stamp& latest() const { return m_latest; }

    /// Hot paths use the result: copying latest() so soon after its two halves were stored stalls the CPU.
    format::Stamp stamp() { return stampAt(clock.now()); }

    format::Stamp stampAt(int64_t timeNs) {
        const format::Stamp now{timeNs, frame()};
        m_latest.timeNs = timeNs;
        base::publish(journal.counters().timeNs, static_cast<uint64_t>(now.timeNs));
        return now;
    }

    void beginFrame() {
        m_latest.frame = frame() + 1;
        m_frame.store(m_latest.frame, std::memory_order_relaxed);
        base::publish(journal.counters().frame, static_cast<uint64_t>(m_latest.frame));
    }

    // ---- Names and numbers ----

    /// Null stands for an entry that has no name.
    format::NameId intern(const char* name) {
        const format::NameId id = name ? names.findCached(name) : format::kNoName;
        return id != format::kNoName ? id : internUncached(name);
    }

    /// Never 0.
    uint32_t newRequestNumber() { return ++m_lastRequest != 0 ? m_lastRequest : ++m_lastRequest; }
    void countTransition() { ++m_transitions; }
    uint64_t newLineNumber() { return ++m_lastLine; }

    // ---- What is asked for beyond the usual: format::Capture's flags. These need no lock. ----

    bool captures(uint32_t flag) const { return (m_capture.load(std::memory_order_relaxed) & flag) != 0; }
    /// What the clients want.
    void setCapture(uint32_t flags) {
        m_capture.store((flags & ~kCaptureCrash) | m_alwaysCaptured, std::memory_order_relaxed);
    }
    /// Before another thread knows of the hook.
    void captureAlways(uint32_t flags) {
        m_alwaysCaptured = flags;
        setCapture(0);
    }

    // ---- Records ----

    Ring& mainRing() { return journal.ring(journal::MainRing); }

    /// For a record that is about no instance.
    template <class Body>
    void write(const Body& body, format::Tails tails = {}, journal::RingIndex index = journal::MainRing) {
        Ring& ring = journal.ring(index);
        if (!ring.fits(format::recordSize<Body>(format::tailSize(tails))))
            ring.beginBlock(m_latest, m_transitions);
        ring.put(body, tails);
        ring.publish();
    }

    /// For any ring but the main one. The record gets the main ring's position, to be merged in there.
    template <class Body>
    void writeToSideRing(journal::RingIndex index, Body body, format::Tails tails = {}) {
        body.journal = mainRing().head();
        write(body, tails, index);
    }

    bool isPrepared(const Machine& machine, size_t size) {
        return machine.checkpointBlock == mainRing().blockStart() && mainRing().fits(size);
    }

    /// Makes room for `size` bytes in a block of the main ring that has a checkpoint of the instance.
    void prepare(Machine& machine, size_t size) {
        if (STATESCOPE_RARELY(!isPrepared(machine, size)))
            checkpoint(machine, size);
    }

    template <class Body>
    void writeFor(Machine& machine, const Body& body, format::Tails tails = {}) {
        prepare(machine, format::recordSize<Body>(format::tailSize(tails)));
        mainRing().put(body, tails);
        mainRing().publish();
    }

    /// Brings the instance's slot up to date from layer `first` to its `depth`. Call it after prepare().
    void updateSlot(Machine& machine, size_t first, size_t depth) {
        if (STATESCOPE_RARELY(!machine.slot || depth > machine.slotCapacity))
            moveToNewSlot(machine);
        else
            copyToSlot(machine, first, depth);
    }

    /// Gives a new instance its ordinal, its first checkpoint and its slot. False if there is no memory.
    bool recordOpen(Machine& machine);
    void recordClose(Machine& machine, format::Stamp at);
    /// After a change to the instance's `identity` or `label`.
    void recordIdentity(Machine& machine);
    /// Valid until the next recordOpen().
    SharedByInstances& sharedBy(const Machine& machine) { return *m_shared.find({machine.name, 0, 0}); }

    /// At most `size` bytes of the text, which may be null. A longer one is noted.
    std::string_view cut(const char* text, size_t size, Limit limit) {
        const std::string_view kept = base::clipped(text ? text : "", size);
        if (STATESCOPE_RARELY(text && text[kept.size()] != '\0'))
            note(limit);
        return kept;
    }

    void note(Limit limit);
    /// In the history and on stderr.
    void note(std::string_view message);

private:
    /// Writes the instance's Stack and Identity, with room for `size` bytes after them.
    void checkpoint(Machine& machine, size_t size);
    /// Moves the instance to a slot that holds its stack and identity. False if the table is full.
    bool renewSlot(Machine& machine);
    void moveToNewSlot(Machine& machine);
    format::NameId internUncached(const char* name);
    format::Stack describe(const Machine& machine);

    static void copyToSlot(Machine& machine, size_t first, size_t depth) {
        machine.slot->stack.depth = static_cast<uint16_t>(depth);
        // By member, as they were just stored: a wider copy would have to wait for those stores.
        for (size_t layer = first; layer < depth; ++layer) {
            const format::StackLayer& source = machine.layers[layer];
            machine.slot->layers()[layer] = {source.state, 0, source.token, source.enteredNs};
        }
    }

    uint32_t m_lastRequest = 0;
    uint32_t m_alwaysCaptured = 0;
    uint64_t m_lastLine = 0;
    /// A bit for each Limit.
    uint32_t m_limitsNoted = 0;
    /// By machine.
    base::KeyMap<SharedByInstances> m_shared;
};

} // namespace statescope::hook
