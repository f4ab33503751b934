// The C API. It is all in this one file, so that a game that is linked with several copies of the hook gets
// every function from the same copy.
#include "src/control/recipes.h"
#include "src/control/run_control.h"
#include "src/home.h"
#include "src/lifetime.h"
#include "src/record/changing.h"
#include "src/record/details.h"
#include "src/record/dispatch.h"
#include "src/record/evidence.h"
#include "src/record/failure.h"
#include "src/record/identity.h"
#include "src/record/machines.h"
#include "src/record/pictures.h"
#include "src/record/transitions.h"
#include "src/record/watches.h"
#include "src/version.h"

#ifdef __GNUC__
#define STATESCOPE_RETURN_ADDRESS __builtin_return_address(0)
#elif defined(_MSC_VER)
#include <intrin.h>
#define STATESCOPE_RETURN_ADDRESS _ReturnAddress()
#else
#define STATESCOPE_RETURN_ADDRESS nullptr
#endif

namespace statescope::hook {
namespace {

/// Stands for every machine while the hook is off, so that a game never has to test for null. The
/// header's inline code reads it.
alignas(Machine) statescope_sums_ g_inertMachine;

Hook* hookFor(const Machine* machine) {
    return machine ? runningHook() : nullptr;
}

template <class Action>
void withLock(Machine* machine, Action action) {
    Hook* hook = hookFor(machine);
    if (!hook)
        return;
    if (const Locked locked(hook->lock); locked)
        action(*hook, *machine);
}

/// For the calls that a game may make as its objects come and go, in whatever order.
template <class Action>
void withLockIfOpen(Machine* machine, Action action) {
    Hook* hook = hookFor(machine);
    if (!hook)
        return;
    if (const Locked locked(hook->lock); locked && hook->machines.holds(machine))
        action(*hook, *machine);
}

template <class Action>
void withOrigin(Machine* machine, const statescope_origin* given, const void* caller, Action action) {
    Hook* hook = hookFor(machine);
    if (!hook)
        return;
    const Origin origin(hook->recorder, given, caller);
    if (const Locked locked(hook->lock); locked)
        action(*hook, *machine, origin);
}

/// C lets a game pass any number as an enum, and C++ would not let us look at one that is out of range.
template <class Enum>
unsigned numberOf(const Enum& value) {
    std::underlying_type_t<Enum> number;
    std::memcpy(&number, &value, sizeof number);
    return static_cast<unsigned>(number);
}

STATESCOPE_OUT_OF_LINE STATESCOPE_FLAT void changeWithOrigin(Machine* m, format::Op op, const char* state,
                                                             const void* token,
                                                             const statescope_origin* given,
                                                             const void* caller) {
    withOrigin(m, given, caller, [&](Hook& hook, Machine& machine, const Origin& origin) {
        applyOp(hook, machine, op, state, token, origin);
    });
}

STATESCOPE_OUT_OF_LINE void changeAndUnlock(Hook& hook, Machine& machine, format::Op op, const char* state,
                                            const void* token) {
    applyOp(hook, machine, op, state, token, Origin());
    hook.lock.unlock();
}

/// Every call in it is the last thing that it does, so the plain case saves no registers.
void change(Machine* m, unsigned number, const char* state, const void* token, const statescope_origin* given,
            const void* caller) {
    Hook* hook = hookFor(m);
    if (!hook || number > STATESCOPE_CLEAR)
        return;
    const auto op = static_cast<format::Op>(number);
    if (given ||
        STATESCOPE_RARELY(hook->recorder.captures(format::Capture::kCallStacks) || !hook->lock.tryLock()))
        return changeWithOrigin(m, op, state, token, given, caller);
    if (STATESCOPE_RARELY(!tryPlainOp(*hook, *m, op, state, token)))
        return changeAndUnlock(*hook, *m, op, state, token);
    hook->lock.unlock();
}

void syncStack(Machine* m, const statescope_entry* entries, size_t count, const statescope_origin* given,
               const void* caller) {
    const Hook* running = hookFor(m);
    if (!running || (!entries && count > 0) || isUnchanged(running->recorder.names, *m, entries, count))
        return;
    withOrigin(m, given, caller, [&](Hook& hook, Machine& machine, const Origin& origin) {
        applySync(hook, machine, entries, count, origin);
    });
}

STATESCOPE_OUT_OF_LINE void returnedWithLock(Machine* m, int id, const statescope_origin* given,
                                             const void* caller) {
    withOrigin(m, given, caller, [&](Hook& hook, Machine& machine, const Origin& origin) {
        applyReturned(hook, machine, id, origin);
    });
}

unsigned request(Machine* m, unsigned op, const char* state, const statescope_origin* given,
                 const void* caller) {
    unsigned number = 0;
    if (op <= STATESCOPE_CLEAR) {
        withOrigin(m, given, caller, [&](Hook& hook, Machine& machine, const Origin& origin) {
            number = recordRequest(hook, machine, static_cast<format::Op>(op), state, origin);
        });
    }
    return number;
}

STATESCOPE_OUT_OF_LINE void dispatchWithLock(Machine* m, size_t layer, format::Phase phase, double amount) {
    withLock(m, [&](Hook& hook, Machine& machine) { openDispatch(hook, machine, layer, phase, amount); });
}

/// A thread can report the overflow of its stack only from another stack.
void prepareForCrash(const Hook& hook) {
    if (STATESCOPE_RARELY(hook.recorder.captures(kCaptureCrash)))
        platform::prepareThreadForCrash();
}

/// A null `name` means the stack recipe.
void offer(Machine* m, const char* name, void (*run)(), void* user, bool startOnly = false) {
    const uint64_t module =
        run && hookFor(m) ? platform::moduleIdentity(reinterpret_cast<const void*>(run)) : 0;
    withLock(m, [&](Hook& hook, Machine& machine) {
        offerRecipe(hook, machine,
                    {name ? hook.recorder.intern(name) : format::kNoName, run, user, module, startOnly});
    });
}

} // namespace
} // namespace statescope::hook

using namespace statescope::hook;

void statescope_set_name(const char* game) {
    setGameName(game);
}

const char* statescope_version(void) {
    return kVersion;
}

statescope_machine* statescope_open(const char* name) {
    Hook* hook = startHookOnce();
    if (!hook)
        return isPermanentlyOff() ? reinterpret_cast<Machine*>(&g_inertMachine) : nullptr;
    prepareForCrash(*hook);
    const Locked locked(hook->lock);
    if (!locked)
        return nullptr;
    hook->guest.hasOwnMachines = true;
    return openMachine(*hook, name);
}

void statescope_close(statescope_machine* m) {
    withLock(m, closeMachine);
}

void statescope_set_shape(statescope_machine* m, statescope_shape shape) {
    const unsigned number = numberOf(shape);
    withLockIfOpen(m, [&](Hook& hook, Machine& machine) { setShape(hook, machine, number); });
}

void statescope_set_label(statescope_machine* m, const char* label) {
    withLockIfOpen(m, [&](Hook& hook, Machine& machine) { setLabel(hook, machine, label); });
}

void statescope_set_parent(statescope_machine* m, statescope_machine* parent, const char* state) {
    withLockIfOpen(m, [&](Hook& hook, Machine& machine) {
        if (state && hook.machines.holds(parent))
            setParent(hook, machine, *parent, state);
    });
}

STATESCOPE_EVERY_FRAME int statescope_tick(void) {
    prefetchForTick(reinterpret_cast<const Hook*>(g_processStorage));
    prefetchDispatches(reinterpret_cast<const Machine*>(g_home.instances));
    statescope::base::prefetch(g_home.journalHeader, statescope::journal::kCountersOffset);
    Hook* hook = runningHook();
    if (STATESCOPE_RARELY(!hook) && !(hook = startHookOnce()))
        return 1;
    if (STATESCOPE_RARELY(hook->frame.guestTick)) {
        hook->frame.guestTick();
        return 1;
    }
    const Locked locked(hook->lock);
    return !locked || tick(*hook);
}

STATESCOPE_FLAT void statescope_push(statescope_machine* m, const char* state) {
    change(m, STATESCOPE_PUSH, state, nullptr, nullptr, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_FLAT void statescope_pop(statescope_machine* m) {
    change(m, STATESCOPE_POP, nullptr, nullptr, nullptr, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_FLAT void statescope_replace(statescope_machine* m, const char* state) {
    change(m, STATESCOPE_REPLACE, state, nullptr, nullptr, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_FLAT void statescope_switch_base(statescope_machine* m, const char* state) {
    change(m, STATESCOPE_SWITCH_BASE, state, nullptr, nullptr, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_FLAT void statescope_change_at(statescope_machine* m, statescope_op op, const char* state,
                                          const void* token, const statescope_origin* origin) {
    change(m, numberOf(op), state, token, origin, STATESCOPE_RETURN_ADDRESS);
}

void statescope_sync(statescope_machine* m, const statescope_entry* bottom_first, size_t count) {
    syncStack(m, bottom_first, count, nullptr, STATESCOPE_RETURN_ADDRESS);
}

void statescope_sync_at(statescope_machine* m, const statescope_entry* bottom_first, size_t count,
                        const statescope_origin* origin) {
    syncStack(m, bottom_first, count, origin, STATESCOPE_RETURN_ADDRESS);
}

void statescope_declare(statescope_machine* m, int id, const char* state) {
    withLock(m, [&](Hook& hook, Machine& machine) { declareId(hook, machine, id, state); });
}

void statescope_declare_state(statescope_machine* m, const char* state) {
    withLock(m, [&](Hook& hook, Machine& machine) { declareState(hook, machine, state); });
}

STATESCOPE_EVERY_FRAME void statescope_returned(statescope_machine* m, int id) {
    if (hookFor(m) && m->steadyId != id)
        returnedWithLock(m, id, nullptr, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_EVERY_FRAME void statescope_returned_at(statescope_machine* m, int id,
                                                   const statescope_origin* origin) {
    if (hookFor(m) && m->steadyId != id)
        returnedWithLock(m, id, origin, STATESCOPE_RETURN_ADDRESS);
}

unsigned statescope_request(statescope_machine* m, statescope_op op, const char* state) {
    return request(m, numberOf(op), state, nullptr, STATESCOPE_RETURN_ADDRESS);
}

unsigned statescope_request_at(statescope_machine* m, statescope_op op, const char* state,
                               const statescope_origin* origin) {
    return request(m, numberOf(op), state, origin, STATESCOPE_RETURN_ADDRESS);
}

void statescope_refused(statescope_machine* m, unsigned number) {
    withLock(m, [&](Hook& hook, Machine& machine) { recordRefusal(hook, machine, number, nullptr); });
}

void statescope_refused_because(statescope_machine* m, unsigned number, const char* reason) {
    withLock(m, [&](Hook& hook, Machine& machine) { recordRefusal(hook, machine, number, reason); });
}

void statescope_lifecycle(statescope_machine* m, const char* state, const void* token,
                          statescope_callback callback) {
    const unsigned kind = numberOf(callback);
    if (kind > STATESCOPE_INACTIVE)
        return;
    withLock(m, [&](Hook& hook, Machine& machine) {
        recordCallback(hook, machine, state, token, static_cast<statescope::format::CallbackKind>(kind));
    });
}

void statescope_lifecycle_end(statescope_machine* m) {
    withLock(m, recordCallbackEnd);
}

void statescope_detail(statescope_machine* m, const char* text) {
    withLockIfOpen(m, [&](Hook& hook, Machine& machine) { setDetail(hook, machine, text); });
}

void statescope_log(const char* text) {
    if (!text)
        return;
    Hook* hook = runningHook();
    if (STATESCOPE_RARELY(!hook) && !(hook = startHookOnce()))
        return;
    prepareForCrash(*hook);
    if (const Locked locked(hook->lock); locked)
        recordLogLine(*hook, text);
}

void statescope_input(const char* text) {
    Hook* hook = text && *text ? runningHook() : nullptr;
    if (!hook)
        return;
    if (const Locked locked(hook->lock); locked && acceptOwnInput(*hook, text))
        recordInput(*hook, text);
}

void statescope_failed(const char* message) {
    if (Hook* hook = startHookOnce())
        recordFailure(*hook, message, STATESCOPE_RETURN_ADDRESS);
}

STATESCOPE_EVERY_FRAME void statescope_dispatch(statescope_machine* m, size_t layer, statescope_phase phase,
                                                double amount) {
    const unsigned number = numberOf(phase);
    if (!hookFor(m) || number > STATESCOPE_RENDER)
        return;
    if (isDispatchOpen(*m))
        addDispatch(*m, layer, static_cast<statescope::format::Phase>(number), amount);
    else
        dispatchWithLock(m, layer, static_cast<statescope::format::Phase>(number), amount);
}

STATESCOPE_EVERY_FRAME void statescope_dispatch_end(statescope_machine* m) {
    if (!hookFor(m) || !m->dispatches.timing.load(std::memory_order_relaxed))
        return;
    withLock(m, [](Hook& hook, Machine& machine) {
        machine.dispatches.callsDispatchEnd = true;
        endTimedDispatch(hook, machine);
    });
}

void statescope_watch_number(statescope_machine* m, const char* state, const char* name, double value) {
    withLock(m, [&](Hook& hook, Machine& machine) { watchNumber(hook, machine, state, name, value); });
}

void statescope_watch_text(statescope_machine* m, const char* state, const char* name, const char* value) {
    withLock(m, [&](Hook& hook, Machine& machine) { watchText(hook, machine, state, name, value); });
}

STATESCOPE_EVERY_FRAME int statescope_wants_picture(statescope_machine* m) {
    bool wanted = false;
    if (hookFor(m) && !m->pictureChecked)
        withLock(m, [&](Hook& hook, Machine& machine) { wanted = wantsPicture(hook, machine); });
    return wanted;
}

void statescope_picture(statescope_machine* m, const void* pixels, int width, int height, int pitch,
                        int layout) {
    if (Hook* hook = hookFor(m))
        recordPicture(*hook, *m, {pixels, width, height, pitch, layout});
}

void statescope_recipe(statescope_machine* m, const char* name, RecipeFunction run, void* user) {
    if (name)
        offer(m, name, reinterpret_cast<void (*)()>(run), user);
}

void statescope_start_only_recipe(statescope_machine* m, const char* name, RecipeFunction run, void* user) {
    if (name)
        offer(m, name, reinterpret_cast<void (*)()>(run), user, true);
}

int statescope_refuse_recipe(const char* reason) {
    if (Hook* hook = runningHook()) {
        if (const Locked locked(hook->lock); locked)
            setRefusalReason(*hook, reason);
    }
    return STATESCOPE_REFUSE;
}

void statescope_stack_recipe(statescope_machine* m, StackRecipeFunction run, void* user) {
    offer(m, nullptr, reinterpret_cast<void (*)()>(run), user);
}

int statescope_start(statescope_machine* m) {
    bool ran = false;
    withLock(m, [&](Hook& hook, Machine& machine) { ran = runForcedStart(hook, machine); });
    return ran;
}

void statescope_poll(statescope_machine* m) {
    withLock(m, pollMachine);
}
