// Names, notes and checkpoints: what must outlive a wrap of the ring.
#include "src/record/recorder.h"

namespace statescope::hook {
namespace {

const char* limitMessage(Limit limit) {
    switch (limit) {
    case Limit::NameSize:
        return "A name is longer than 1024 bytes. Such names are cut short.";
    case Limit::Names:
        return "The game has used too many different names. New ones are shown as \"(too many names)\", and "
               "changes among them may be missed. Keep varying data in watched values, or raise "
               "STATESCOPE_MEMORY.";
    case Limit::Depth:
        return "A stack is deeper than 1024 states. Changes above that depth are not recorded.";
    case Limit::Table:
        return "Too many instances are open. Idle ones may be missing once history has been overwritten. "
               "Close the ones that are done with, or raise STATESCOPE_MEMORY.";
    case Limit::Declared:
        return "The game has declared too many states or recipes. Some are left out.";
    case Limit::Watches:
        return "An instance has more than 256 watched values. The later ones are not recorded.";
    case Limit::Picture:
        return "A picture was dropped: its sides must be 1 to 16384 pixels, and its pitch 0 or at least four "
               "times its width.";
    case Limit::LateName:
        return "statescope_set_name came after the hook had started, so the game keeps its name. Call it "
               "before all else.";
    case Limit::DetailSize:
        return "A detail is longer than 256 bytes. Such details are cut short.";
    case Limit::LogLineSize:
        return "A log line is longer than 1024 bytes. Such lines are cut short.";
    case Limit::InputSize:
        return "An input is longer than 256 bytes. Such inputs are cut short.";
    case Limit::WatchTextSize:
        return "A watched text is longer than 256 bytes. Such texts are cut short.";
    case Limit::FailureSize:
        return "The message of the failure is longer than 4096 bytes, and is cut short.";
    case Limit::Current:
        return "There are too many watched values and details. Some may be out of date or missing. Close the "
               "instances that are done with, or raise STATESCOPE_MEMORY.";
    case Limit::Memory:
        break;
    }
    return "The game ran out of memory, so this history is incomplete.";
}

} // namespace

void Recorder::note(Limit limit) {
    const uint32_t bit = 1U << static_cast<int>(limit);
    if ((m_limitsNoted & bit) != 0)
        return;
    m_limitsNoted |= bit;
    note(limitMessage(limit));
}

void Recorder::note(std::string_view message) {
    journal.define(format::Note{static_cast<uint32_t>(message.size()), 0}, {message});
    platform::warn(message);
}

format::NameId Recorder::internUncached(const char* name) {
    if (!name)
        name = "(unnamed)";
    const std::string_view text = base::clipped(name, kMaxNameSize);
    if (name[text.size()] != '\0')
        note(Limit::NameSize);
    const format::NameId id = names.add(text);
    if (id == format::kNoName) {
        note(Limit::Names);
        return Names::kOverflow;
    }
    names.cache(name, id);
    return id;
}

format::Stack Recorder::describe(const Machine& machine) {
    const SharedByInstances* shared = m_shared.find({machine.name, 0, 0});
    const bool hasReturned = machine.lastReturned != kNoId;
    format::Stack stack{};
    stack.journal[0] = machine.checkpointBlock;
    stack.openedNs = machine.openedNs;
    stack.instance = machine.instance;
    stack.machine = machine.name;
    stack.ordinal = machine.ordinal;
    stack.opened = shared ? shared->opened : machine.ordinal;
    stack.returnedId = hasReturned ? static_cast<int32_t>(machine.lastReturned) : 0;
    stack.depth = static_cast<uint16_t>(machine.layers.size());
    stack.flags = hasReturned ? format::Stack::kHasReturned : 0;
    return stack;
}

void Recorder::checkpoint(Machine& machine, size_t size) {
    const std::string_view layers = format::bytesOf(machine.layers.data(), machine.layers.size());
    Ring& ring = mainRing();
    const bool hasIdentity = machine.identity.instance != 0;
    const size_t identitySize = hasIdentity ? format::recordSize<format::Identity>(machine.label.size()) : 0;
    if (!ring.fits(format::recordSize<format::Stack>(layers.size()) + identitySize + size))
        ring.beginBlock(m_latest, m_transitions);
    machine.checkpointBlock = ring.blockStart();
    ring.put(describe(machine), {layers});
    if (hasIdentity)
        ring.put(machine.identity, {base::view(machine.label)});
    ring.publish();
    // From here on readers take the checkpoint and pass over the slot, which is therefore free to change.
    if (machine.slot)
        base::publish(machine.slot->stack.journal[0], machine.checkpointBlock);

    for (WatchedValue& value : machine.watches)
        value.recorded = false;
    machine.watchesUnrecorded = !machine.watches.empty();
}

bool Recorder::renewSlot(Machine& machine) {
    const size_t identitySize =
        machine.identity.instance != 0 ? journal::slotIdentitySize(machine.label.size()) : 0;
    const size_t layersTaken = (identitySize + sizeof(format::StackLayer) - 1) / sizeof(format::StackLayer);
    journal.releaseSlot(machine.slot);
    machine.slot = journal.takeSlot(machine.layers.size() + layersTaken, machine.slotCapacity);
    if (!machine.slot) {
        machine.slotCapacity = 0;
        return false;
    }
    machine.slotCapacity -= layersTaken;
    base::publish(machine.slot->stack.journal[0], machine.checkpointBlock);
    machine.slot->stack = describe(machine);
    if (identitySize == 0)
        return true;
    char* start = machine.slot->end() - identitySize;
    std::memset(start, 0, identitySize);
    if (!machine.label.empty())
        std::memcpy(start, machine.label.data(), machine.label.size());
    std::memcpy(machine.slot->end() - sizeof machine.identity, &machine.identity, sizeof machine.identity);
    machine.slot->stack.flags |= journal::kSlotHasIdentity;
    return true;
}

void Recorder::moveToNewSlot(Machine& machine) {
    if (renewSlot(machine))
        copyToSlot(machine, 0, machine.layers.size());
    else
        note(Limit::Table);
}

bool Recorder::recordOpen(Machine& machine) {
    SharedByInstances* shared = m_shared.add({machine.name, 0, 0});
    if (!shared)
        return false;
    machine.ordinal = ++shared->opened;
    machine.shape = shared->shape;
    checkpoint(machine, 0);
    moveToNewSlot(machine);
    return true;
}

void Recorder::recordClose(Machine& machine, format::Stamp at) {
    writeFor(machine, format::Close{at, machine.instance, 0});
    // The slot of a machine's last closed instance is kept, so that its stack outlives a wrap of the ring.
    SharedByInstances& shared = sharedBy(machine);
    journal.releaseSlot(shared.closed);
    updateSlot(machine, machine.layers.size(), machine.layers.size());
    shared.closed = machine.slot;
    if (machine.slot) {
        machine.slot->stack.opened = shared.opened;
        machine.slot->stack.flags |= format::Stack::kClosed;
    }
}

void Recorder::recordIdentity(Machine& machine) {
    machine.identity.instance = machine.instance;
    writeFor(machine, machine.identity, {base::view(machine.label)});
    moveToNewSlot(machine);
}

} // namespace statescope::hook
