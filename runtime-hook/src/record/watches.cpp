// Watched values.
#include "src/record/watches.h"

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

} // namespace

void watchNumber(Recorder& recorder, Machine& machine, const char* state, const char* name, double number) {
    WatchedValue* value = findWatch(recorder, machine, state, name);
    // By their bytes, so that a NaN equals itself.
    if (!value ||
        (value->isSet && !value->isText && format::bytesOf(&value->number) == format::bytesOf(&number)))
        return;
    changeValue(recorder, machine, *value, number, nullptr);
}

void watchText(Recorder& recorder, Machine& machine, const char* state, const char* name, const char* text) {
    WatchedValue* value = findWatch(recorder, machine, state, name);
    const std::string_view kept = recorder.cut(text, kMaxWatchTextSize, Limit::WatchTextSize);
    if (!value || (value->isText && std::string_view(value->text, value->textSize) == kept))
        return;
    if (!value->text && !(value->text = static_cast<char*>(std::malloc(kMaxWatchTextSize))))
        return recorder.note(Limit::Memory);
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
