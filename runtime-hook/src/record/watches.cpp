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
    if (machine.watches.size() == kMaxWatches ||
        !machine.watches.push({state, name, false, false, 0, 0, nullptr})) {
        recorder.note(Limit::Watches);
        return nullptr;
    }
    machine.watchesUnrecorded = true;
    return machine.watches.end() - 1;
}

} // namespace

void watchNumber(Recorder& recorder, Machine& machine, const char* state, const char* name, double number) {
    WatchedValue* value = findWatch(recorder, machine, state, name);
    // By their bytes, so that a NaN equals itself.
    if (!value || (!value->isText && format::bytesOf(&value->number) == format::bytesOf(&number)))
        return;
    *value = {value->state, value->name, false, false, 0, number, value->text};
    machine.watchesUnrecorded = true;
}

void watchText(Recorder& recorder, Machine& machine, const char* state, const char* name, const char* text) {
    WatchedValue* value = findWatch(recorder, machine, state, name);
    const std::string_view kept = base::clipped(text ? text : "", kMaxWatchTextSize);
    if (!value || (value->isText && std::string_view(value->text, value->textSize) == kept))
        return;
    char* room = value->text ? value->text : static_cast<char*>(std::malloc(kMaxWatchTextSize));
    if (!room)
        return recorder.note(Limit::Memory);
    std::memcpy(room, kept.data(), kept.size());
    *value = {value->state, value->name, true, false, static_cast<uint16_t>(kept.size()), 0, room};
    machine.watchesUnrecorded = true;
}

void recordWatches(Recorder& recorder, Machine& machine) {
    if (!machine.watchesUnrecorded)
        return;
    // A checkpoint marks every value as unrecorded, so it must come first.
    recorder.prepare(machine, 0);
    machine.watchesUnrecorded = false;
    for (WatchedValue& value : machine.watches) {
        if (value.recorded)
            continue;
        const uint16_t flags = value.isText ? format::Watch::kIsText : 0;
        recorder.writeFor(machine,
                          format::Watch{recorder.latest(), machine.instance, value.state, value.name, flags,
                                        value.textSize, value.number},
                          {{value.text, value.textSize}});
        value.recorded = true;
    }
}

void recordAllWatches(Recorder& recorder, const MachineList& machines) {
    for (Machine& machine : machines)
        recordWatches(recorder, machine);
}

void freeWatches(Machine& machine) {
    for (const WatchedValue& value : machine.watches)
        std::free(value.text);
}

} // namespace statescope::hook
