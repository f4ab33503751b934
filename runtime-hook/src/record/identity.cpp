// Shapes, labels and parents.
#include "src/record/identity.h"

#include "src/hook.h"

namespace statescope::hook {
namespace {

const char* shapeName(format::Shape shape) {
    return shape == format::Shape::Nested ? "nested" : shape == format::Shape::Set ? "set" : "stack";
}

/// A reader lists machines as the definitions name them, and takes the first for the main one. So those that
/// were opened before this one are named before it.
void defineOlderMachines(Hook& hook, const Machine& newer) {
    if (hook.recorder.sharedBy(newer).hasShape)
        return;
    Machine*& next = hook.machines.oldestUndefined;
    for (; next && next->name != newer.name; next = next->newer) {
        if (SharedByInstances& shared = hook.recorder.sharedBy(*next); !shared.hasShape)
            shared.hasShape =
                hook.recorder.journal.define(format::MachineShape{next->name, shared.shape, {}}) != nullptr;
    }
}

/// A client gets the definitions before all else, so it could not tell that a shape came late.
void refuseShape(Hook& hook, const Machine& machine, SharedByInstances& shared, unsigned shape) {
    const bool isShape = shape <= STATESCOPE_SET;
    bool& noted = isShape ? shared.lateShapeNoted : shared.wrongShapeNoted;
    if (noted)
        return;
    noted = true;
    base::Message message;
    if (isShape)
        message.print("The shape \"%s\"", shapeName(static_cast<format::Shape>(shape)));
    else
        message.print("The shape %d", static_cast<int>(shape));
    message.add(" of the machine \"").add(base::clipped(hook.recorder.names.text(machine.name), 200));
    message.add(isShape ? "\" came after its first change"
                        : "\" is not STATESCOPE_STACK, STATESCOPE_NESTED or STATESCOPE_SET");
    message.print(", so its shape stays \"%s\".", shapeName(shared.shape));
    hook.recorder.note(message.add(isShape ? " Give the shape first, or in a flow file." : "").view());
}

} // namespace

void setShape(Hook& hook, Machine& machine, unsigned shape) {
    SharedByInstances& shared = hook.recorder.sharedBy(machine);
    if (shape == static_cast<unsigned>(shared.shape))
        return;
    if (shape > STATESCOPE_SET || shared.lateShapeNoted || shared.changed)
        return refuseShape(hook, machine, shared, shape);
    defineOlderMachines(hook, machine);
    if (!hook.recorder.journal.define(
            format::MachineShape{machine.name, static_cast<format::Shape>(shape), {}}))
        return hook.recorder.note(Limit::Declared);
    shared.hasShape = true;
    shared.shape = static_cast<format::Shape>(shape);
    for (Machine* instance = shared.newest; instance; instance = instance->olderTwin)
        adoptShape(hook, *instance, shared.shape);
}

void setLabel(Hook& hook, Machine& machine, const char* label) {
    const std::string_view kept = base::clipped(label, kMaxLabelSize);
    if (kept == base::view(machine.label))
        return;
    if (!machine.label.reserve(kept.size()))
        return hook.recorder.note(Limit::Memory);
    machine.label.clear();
    base::append(machine.label, kept);
    machine.identity.labelSize = static_cast<uint32_t>(kept.size());
    hook.recorder.recordIdentity(machine);
}

void setParent(Hook& hook, Machine& machine, const Machine& parent, const char* state) {
    const format::NameId home = hook.recorder.intern(state);
    format::Identity& identity = machine.identity;
    if (identity.parentInstance == parent.instance && identity.state == home)
        return;
    identity.parent = parent.name;
    identity.state = home;
    identity.parentInstance = parent.instance;
    SharedByInstances& shared = hook.recorder.sharedBy(machine);
    if (!shared.hasParent) {
        defineOlderMachines(hook, machine);
        shared.hasParent = true;
        hook.recorder.journal.define(format::MachineParent{machine.name, parent.name, home, 0});
    }
    hook.recorder.recordIdentity(machine);
}

} // namespace statescope::hook
