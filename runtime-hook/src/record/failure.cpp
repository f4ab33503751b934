// Writing Failure records.
#include "src/record/failure.h"

#include "platform/files.h"
#include "src/hook.h"

namespace statescope::hook {
namespace {

/// Above every ID of the table of names, which a signal handler must not touch.
constexpr format::NameId kFirstSignalName = format::NameId{1} << 24;
/// While a handler runs on one thread, another may go on ticking.
constexpr uint64_t kFramesBesideHandler = 600;

constexpr size_t kRoomForModules =
    journal::kSignalAreaSize -
    format::recordSize<format::Failure>(platform::kMaxCalls * sizeof(format::CallFrame) + kMaxFailureSize);

/// Appends a Name with the module's absolute path. False if there is no room.
bool appendModule(const GamePaths& paths, const char* module, format::NameId id, char* area, size_t& used) {
    const bool isRelative = *module && !platform::isAbsolute(module);
    const format::Tails parts{isRelative ? paths.startFolder.view() : "", isRelative ? "/" : "",
                              *module ? module : paths.program.view()};
    const size_t size = format::tailSize(parts);
    if (used + format::recordSize<format::Name>(size) > kRoomForModules)
        return false;
    used += format::encode(area + used, format::Name{id, static_cast<uint32_t>(size)}, parts);
    return true;
}

} // namespace

void recordFailure(Hook& hook, const char* message, const void* caller) {
    Recorder& recorder = hook.recorder;
    journal::Counters& counters = recorder.journal.counters();
    platform::Call calls[platform::kMaxCalls];
    const size_t count = recorder.captures(format::Capture::kCallStacks | kCaptureCrash)
                             ? platform::captureCalls(caller, calls)
                             : 0;
    const Locked locked(hook.lock);
    if (counters.failed != 0)
        return;
    // From a signal handler that has interrupted the hook, the message is lost but the end is still a crash.
    if (locked) {
        format::CallFrame frames[platform::kMaxCalls];
        const std::string_view stack = internCalls(recorder, calls, count, frames);
        const std::string_view kept = recorder.cut(message, kMaxFailureSize, Limit::FailureSize);
        const format::Failure failure{recorder.stamp(), 0, static_cast<uint32_t>(count),
                                      static_cast<uint32_t>(kept.size()), 0};
        // As a definition it outlives whatever the game records on its way out.
        if (!recorder.journal.define(failure, {stack, kept}))
            recorder.write(failure, {stack, kept});
    }
    base::publish(counters.failed, 1);
}

void recordSignal(Hook& hook, const platform::Crash* crash) {
    const JournalWriter& journal = hook.recorder.journal;
    journal::Counters& counters = journal.counters();
    base::publish(counters.signalUsed, 0);
    if (!crash)
        return;
    char* area = journal.memory() + journal.layout().signal.offset;
    size_t used = 0;
    format::CallFrame frames[platform::kMaxCalls];
    for (size_t i = 0; i < crash->callCount; ++i) {
        const char* module = crash->calls[i].module;
        size_t first = 0;
        while (crash->calls[first].module != module)
            ++first;
        const auto id = static_cast<format::NameId>(kFirstSignalName + i);
        frames[i] = {first < i ? frames[first].module : format::kNoName, 0, crash->calls[i].address};
        if (first == i && module && appendModule(hook.recorder.paths, module, id, area, used))
            frames[i].module = id;
    }
    const uint64_t frame = base::observe(counters.frame);
    const std::string_view message = base::clipped(crash->message, kMaxFailureSize);
    const format::Failure failure{
        {static_cast<int64_t>(base::observe(counters.timeNs)), static_cast<int64_t>(frame)},
        crash->signal,
        static_cast<uint32_t>(crash->callCount),
        static_cast<uint32_t>(message.size()),
        0};
    used += format::encode(area + used, failure, {format::bytesOf(frames, crash->callCount), message});
    const bool ticksHere = reinterpret_cast<const std::atomic<platform::ThreadId>&>(hook.frame.tickThread)
                               .load(std::memory_order_relaxed) == platform::threadId();
    base::publish(counters.signalLastFrame,
                  crash->isFatal ? UINT64_MAX : frame + (ticksHere ? 0 : kFramesBesideHandler));
    base::publish(counters.signalUsed, used);
}

} // namespace statescope::hook
