// Recording details, and keeping them with their visits.
#include "src/record/details.h"

#include "src/hook.h"

namespace statescope::hook {
namespace {

/// False if there is no memory.
bool makeRoomAt(Recorder& recorder, Machine& machine, size_t layer) {
    while (machine.details.size() <= layer) {
        if (!machine.details.push({})) {
            recorder.note(Limit::Memory);
            return false;
        }
    }
    return true;
}

void trimDetails(Machine& machine) {
    while (!machine.details.empty() && !machine.details[machine.details.size() - 1].text)
        machine.details.resizeWithinCapacity(machine.details.size() - 1);
}

/// At the recorder's latest stamp.
void recordDetail(Recorder& recorder, Machine& machine, size_t layer) {
    VisitDetail& detail = machine.details[layer];
    const TrackedRecord record(format::Detail{0, recorder.latest(), machine.instance,
                                              static_cast<uint16_t>(layer),
                                              static_cast<uint16_t>(detail.size)},
                               detail.view());
    if (detail.text)
        return recorder.tracker.update(detail.cell, journal::DetailRing, record);
    recorder.tracker.release(detail.cell);
    recorder.tracker.write(journal::DetailRing, record);
}

} // namespace

void setDetail(Hook& hook, Machine& machine, const char* text) {
    if (machine.layers.empty() || machine.excessDepth > 0)
        return;
    Recorder& recorder = hook.recorder;
    const size_t layer = machine.layers.size() - 1;
    const std::string_view kept = recorder.cut(text, kMaxDetailSize, Limit::DetailSize);
    if (kept == machine.detailAt(layer) || !makeRoomAt(recorder, machine, layer))
        return;
    char* copy = nullptr;
    if (!kept.empty()) {
        if (!(copy = static_cast<char*>(std::malloc(kept.size()))))
            return recorder.note(Limit::Memory);
        std::memcpy(copy, kept.data(), kept.size());
    }
    const Interruption interruption =
        hook.breakpoints.count > 0 ? checkDetailBreakpoints(hook, machine, kept) : Interruption{};
    VisitDetail& detail = machine.details[layer];
    std::free(detail.text);
    detail.text = copy;
    detail.size = kept.size();
    recorder.stamp();
    recordDetail(recorder, machine, layer);
    trimDetails(machine);
    if (interruption.any())
        interrupt(hook, interruption);
}

STATESCOPE_OUT_OF_LINE void withdrawDetails(Recorder& recorder, Machine& machine, const Change& change) {
    for (size_t layer = change.kept; layer < machine.details.size(); ++layer)
        recorder.tracker.release(machine.details[layer].cell);
}

STATESCOPE_OUT_OF_LINE void moveDetails(Recorder& recorder, Machine& machine, const Change& change) {
    base::Array<VisitDetail, 8> old;
    if (!old.append(machine.details.data() + change.kept, machine.details.size() - change.kept))
        recorder.note(Limit::Memory);
    for (size_t layer = change.kept; layer < machine.details.size(); ++layer)
        machine.details[layer] = {};
    for (size_t i = 0; i < change.count; ++i) {
        const size_t from = change.entries[i].from - change.kept;
        if (from < old.size() && old[from].text && makeRoomAt(recorder, machine, change.kept + i)) {
            machine.details[change.kept + i] = old[from];
            old[from].text = nullptr;
        }
    }
    for (size_t layer = change.kept; layer < machine.details.size(); ++layer) {
        const bool hadOne = layer - change.kept < old.size() && old[layer - change.kept].size > 0;
        if (hadOne || machine.details[layer].text)
            recordDetail(recorder, machine, layer);
    }
    for (const VisitDetail& detail : old)
        std::free(detail.text);
    trimDetails(machine);
}

void freeDetails(Recorder& recorder, Machine& machine) {
    for (VisitDetail& detail : machine.details) {
        recorder.tracker.release(detail.cell);
        std::free(detail.text);
    }
}

} // namespace statescope::hook
