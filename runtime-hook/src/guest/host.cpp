// The functions that the preloaded library calls.
#include "src/guest/host.h"

#include "platform/files.h"
#include "src/lifetime.h"
#include "src/record/evidence.h"

#ifdef __linux__

#include "platform/symbols_posix.h"
#include "src/guest/link.h"

namespace statescope::hook {
namespace host {
namespace {

/// Gives a zero if the hook is off or this thread is inside it.
template <class Action>
auto locked(Action action) -> decltype(action(*runningHook())) {
    if (Hook* hook = runningHook()) {
        if (const Locked held(hook->lock); held)
            return action(*hook);
    }
    return decltype(action(*runningHook()))();
}

bool tickOnce() {
    return !locked([](Hook& hook) { return !tick(hook); });
}

void holdClock(bool held) {
    locked([held](Hook& hook) { held ? hook.recorder.clock.freeze() : hook.recorder.clock.thaw(); });
}

void input(const char* text) {
    locked([text](Hook& hook) {
        if (hook.guest.hasOwnInput)
            return;
        hook.guest.inputFrame = hook.recorder.frame();
        hook.guest.input = hook.recorder.intern(text);
        recordInput(hook, text);
    });
}

/// The launcher shows it, so it does not go to stderr too.
void note(const char* text) {
    const std::string_view kept = text;
    locked([kept](Hook& hook) {
        hook.recorder.journal.define(format::Note{static_cast<uint32_t>(kept.size()), 0}, {kept});
    });
}

void describeSearch(const char* text, size_t size) {
    locked([=](Hook& hook) {
        hook.recorder.journal.define(format::Search{static_cast<uint32_t>(size), 0}, {{text, size}});
    });
}

Machine* openCandidate(const char* name, const char* key, const char* description) {
    return locked([=](Hook& hook) -> Machine* {
        const format::Tails texts{key, description};
        const format::Candidate candidate{hook.recorder.intern(name), static_cast<uint32_t>(std::strlen(key)),
                                          static_cast<uint32_t>(std::strlen(description)), 0};
        Machine* machine = hook.recorder.journal.define(candidate, texts) ? openMachine(hook, name) : nullptr;
        if (machine)
            machine->candidate.isOne = true;
        return machine;
    });
}

void showCandidate(Machine* machine, const char* name, const char* states, size_t size) {
    locked([=](Hook& hook) {
        const format::NameId shown = name ? hook.recorder.intern(name) : format::kNoName;
        if (hook.recorder.journal.define(
                format::Showing{machine->name, shown, static_cast<uint32_t>(size), 0}, {{states, size}}))
            machine->candidate.shownAs = shown;
    });
}

size_t viewMachines(MachineView* views, size_t room) {
    return locked([=](Hook& hook) {
        size_t count = 0;
        if (hook.guest.hasOwnPictures || hook.recorder.journal.counters().failed != 0)
            return count;
        for (Machine& machine : hook.machines) {
            if (count == room || machine.isHidden() || machine.identity.parent != format::kNoName ||
                machine.olderTwin || machine.newerTwin)
                continue;
            views[count++] = {machine.instance, machine.top(), machine.changedAt.frame,
                              hasSettled(hook, machine), hasPicture(hook, machine)};
        }
        return count;
    });
}

void picture(const MachineView& view, const void* pixels, int width, int height, int layout) {
    const ScaledPicture scaled({pixels, width, height, 0, layout});
    locked([&](Hook& hook) {
        if (Machine* machine = hook.machines.find(view.instance); machine && machine->top() == view.top)
            scaled.record(hook, *machine);
    });
}

void resumeGame() {
    locked(resume);
}

bool hasOwnMachines() {
    return locked([](Hook& hook) { return hook.guest.hasOwnMachines; });
}

void setVerdict(Machine* machine, format::Verdict verdict) {
    locked([=](Hook& hook) { chooseCandidate(hook, {machine->name, verdict}); });
}

format::Verdict verdictOn(Machine* machine) {
    return locked([=](Hook&) { return machine->candidate.verdict; });
}

void syncStack(Machine* machine, const statescope_entry* entries, size_t count) {
    locked([=](Hook& hook) { applySync(hook, *machine, entries, count, Origin()); });
}

void declare(Machine* machine, const char* state) {
    locked([=](Hook& hook) { declareState(hook, *machine, state); });
}

constexpr Host kTable{kLinkVersion,   tickOnce,       resumeGame,    holdClock,     input,      note,
                      describeSearch, hasOwnMachines, openCandidate, showCandidate, setVerdict, verdictOn,
                      syncStack,      declare,        viewMachines,  picture};

} // namespace
} // namespace host

void meetGuest(Hook& hook) {
    GuestFunction meet = nullptr;
    if (platform::variable("STATESCOPE_AUTO"))
        platform::findSymbol(kGuestFunction, meet);
    const Guest* guest = hook.frame.guest = meet ? meet(&host::kTable) : nullptr;
    if (!guest)
        return;
    hook.frame.guestTick = guest->tick;
    platform::useTimeFunctions(guest->readClock, guest->sleep);
    if (guest->repeatableNs)
        hook.recorder.clock.follow(guest->repeatableNs);
}

static bool tellGuestOfIdling(const Hook& hook, bool stopped) {
    if (hook.frame.guest)
        hook.frame.guest->idle(stopped);
    return hook.frame.guest != nullptr;
}

} // namespace statescope::hook

#else

namespace statescope::hook {

void meetGuest(Hook&) {}

static bool tellGuestOfIdling(const Hook&, bool) {
    return false;
}

} // namespace statescope::hook

#endif

namespace statescope::hook {

/// A blocked thread polls, so that the streamer never has to wake it or wait for it.
void idleUnlocked(Hook& hook, int microseconds) {
    const Unlocked unlocked(hook.lock);
    if (!tellGuestOfIdling(hook, true))
        platform::sleepUs(microseconds);
}

void endIdling(Hook& hook) {
    if (!hook.frame.guest)
        return;
    const Unlocked unlocked(hook.lock);
    tellGuestOfIdling(hook, false);
}

bool acceptOwnInput(Hook& hook, const char* text) {
    const bool isFirst = !hook.guest.hasOwnInput;
    hook.guest.hasOwnInput = true;
    return !isFirst || hook.guest.inputFrame != hook.recorder.frame() ||
           !hook.recorder.names.is(hook.guest.input, text);
}

bool chooseCandidate(Hook& hook, format::Choice choice) {
    for (Machine& machine : hook.machines) {
        if (machine.candidate.isOne && machine.name == choice.machine &&
            choice.verdict <= format::Verdict::Dropped) {
            machine.candidate.verdict = choice.verdict;
            hook.recorder.journal.define(choice);
            return true;
        }
    }
    return false;
}

} // namespace statescope::hook
