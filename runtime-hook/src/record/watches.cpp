// Watched values.
#include "src/record/watches.h"

#include "src/control/value_condition.h"
#include "src/hook.h"

namespace statescope::hook {
namespace {

WatchedValue* findWatch(Recorder& recorder, Machine& machine, const char* stateName, const char* valueName) {
    if (!valueName)
        return nullptr;
    const format::NameId state = stateName ? recorder.intern(stateName) : format::kNoName;
    const format::NameId name = recorder.intern(valueName);
    for (WatchedValue& value : machine.watches) {
        if (value.state == state && value.name == name)
            return &value;
    }
    WatchedValue added;
    added.state = state;
    added.name = name;
    if (machine.watches.size() == kMaxWatches || !machine.watches.push(added)) {
        recorder.note(Limit::Watches);
        return nullptr;
    }
    return machine.watches.end() - 1;
}

format::Watch recordOf(const Machine& machine, const WatchedValue& value, format::Stamp at) {
    const uint16_t flags = value.isText ? format::Watch::kIsText : 0;
    return {at, machine.instance, value.state, value.name, flags, value.textSize, value.number};
}

TrackedRecord trackedRecordOf(const Machine& machine, const WatchedValue& value) {
    return {recordOf(machine, value, value.changedAt), {value.text, value.textSize}};
}

/// `text` is null for a number.
void changeValue(Recorder& recorder, Machine& machine, WatchedValue& value, double number,
                 const std::string_view* text) {
    const format::Stamp at = recorder.stamp();
    const int64_t beat = ValueBudget::beatOf(at);
    // Only now is it known that a run of changes had come to rest there.
    if (value.leftOut && ValueBudget::hasSettled(value.pace, beat) && recorder.valueBudget.takeRare(beat))
        recorder.tracker.write(journal::ValueRing, trackedRecordOf(machine, value));

    const bool staysNumber = !text && !value.isText;
    if (text)
        std::memcpy(value.text, text->data(), text->size());
    value.textSize = static_cast<uint16_t>(text ? text->size() : 0);
    value.number = number;
    value.isText = text != nullptr;
    value.isSet = true;
    value.changedAt = at;
    value.recorded = false;
    machine.watchesUnrecorded = true;

    const journal::RingIndex ring = recorder.valueBudget.ringFor(value.pace, beat);
    value.leftOut = ring == Tracker::kNoRing;
    recorder.tracker.update(value.cell, ring, trackedRecordOf(machine, value), staysNumber);
}

STATESCOPE_OUT_OF_LINE void changeUnderBreakpoints(Hook& hook, Machine& machine, WatchedValue& value,
                                                   const Reading& next) {
    const Interruption interruption = checkValueBreakpoints(hook, machine, value, next);
    changeValue(hook.recorder, machine, value, next.number, next.isText ? &next.text : nullptr);
    // The value that stops the game is kept, however often it changes.
    if (interruption.instance != 0)
        recordWatches(hook.recorder, machine);
    if (interruption.any())
        interrupt(hook, interruption);
}

} // namespace

void watchNumber(Hook& hook, Machine& machine, const char* state, const char* name, double number) {
    Recorder& recorder = hook.recorder;
    WatchedValue* value = findWatch(recorder, machine, state, name);
    // By their bytes, so that a NaN equals itself.
    if (!value ||
        (value->isSet && !value->isText && format::bytesOf(&value->number) == format::bytesOf(&number)))
        return;
    if (STATESCOPE_RARELY(hook.breakpoints.onValues != 0))
        return changeUnderBreakpoints(hook, machine, *value, {false, number, {}});
    changeValue(recorder, machine, *value, number, nullptr);
}

void watchText(Hook& hook, Machine& machine, const char* state, const char* name, const char* text) {
    Recorder& recorder = hook.recorder;
    WatchedValue* value = findWatch(recorder, machine, state, name);
    const std::string_view kept = recorder.cut(text, kMaxWatchTextSize, Limit::WatchTextSize);
    if (!value || (value->isText && std::string_view(value->text, value->textSize) == kept))
        return;
    if (!value->text && !(value->text = static_cast<char*>(std::malloc(kMaxWatchTextSize))))
        return recorder.note(Limit::Memory);
    if (STATESCOPE_RARELY(hook.breakpoints.onValues != 0))
        return changeUnderBreakpoints(hook, machine, *value, {true, 0, kept});
    changeValue(recorder, machine, *value, 0, &kept);
}

void recordWatches(Recorder& recorder, Machine& machine) {
    if (!machine.watchesUnrecorded)
        return;
    // A checkpoint marks every value as unrecorded, so it must come first.
    recorder.prepare(machine, 0);
    machine.watchesUnrecorded = false;
    for (WatchedValue& value : machine.watches) {
        if (value.recorded || !value.isSet)
            continue;
        recorder.writeFor(machine, recordOf(machine, value, recorder.latest()),
                          {{value.text, value.textSize}});
        value.recorded = true;
    }
}

void recordAllWatches(Recorder& recorder, const MachineList& machines) {
    for (Machine& machine : machines)
        recordWatches(recorder, machine);
}

void freeWatches(Recorder& recorder, Machine& machine) {
    for (WatchedValue& value : machine.watches) {
        recorder.tracker.release(value.cell);
        std::free(value.text);
    }
}

} // namespace statescope::hook
