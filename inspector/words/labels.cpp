#include "words/labels.h"

#include "history/queries.h"

#include <cstdio>

namespace inspector {
namespace {

template <class... Arguments>
std::string printed(const char* pattern, Arguments... arguments) {
    char text[64];
    std::snprintf(text, sizeof text, pattern, arguments...);
    return text;
}

/// Tenths are written by hand because printf's decimal point follows the locale.
std::string withUnit(int64_t ns, int64_t unitNs, const char* unit) {
    const long long tenths = (ns * 10 + unitNs / 2) / unitNs;
    if (tenths < 100)
        return printed("%lld.%lld %s", tenths / 10, tenths % 10, unit);
    return printed("%lld %s", static_cast<long long>((ns + unitNs / 2) / unitNs), unit);
}

std::string minutesAndSeconds(long long seconds) {
    if (seconds < 3600)
        return printed("%lld:%02lld", seconds / 60, seconds % 60);
    return printed("%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

constexpr int64_t kSecondNs = 1'000'000'000;

} // namespace

std::string_view nameOf(TransitionKind kind) {
    constexpr std::string_view kNames[] = {"push", "pop", "replace", "switch_base", "returned", "rearrange"};
    return kNames[static_cast<int>(kind)];
}

std::string_view nameOf(Op op) {
    constexpr std::string_view kNames[] = {"push", "pop", "replace", "switch_base", "clear"};
    return kNames[static_cast<int>(op)];
}

std::string_view nameOf(CallbackKind kind) {
    constexpr std::string_view kNames[] = {"active", "topmost", "obscured", "inactive"};
    return kNames[static_cast<int>(kind)];
}

std::string_view nameOf(Phase phase) {
    constexpr std::string_view kNames[] = {"input", "simulate", "animate", "render"};
    return kNames[static_cast<int>(phase)];
}

std::string_view nameOf(Ending ending) {
    constexpr std::string_view kNames[] = {"running", "exited", "crashed", "unknown"};
    return kNames[static_cast<int>(ending)];
}

std::string signalName(int signal) {
    constexpr const char* kNames[] = {"HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT", "BUS", "FPE",
                                      "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"};
    if (signal >= 1 && signal <= static_cast<int>(std::size(kNames)))
        return std::string("SIG") + kNames[signal - 1];
    return signal == 31 ? "SIGSYS" : "signal " + std::to_string(signal);
}

std::string formatDuration(int64_t ns, Clock clock) {
    ns = std::max<int64_t>(ns, 0);
    if (clock == Clock::Frames)
        return countOf((ns + kFrameNs / 2) / kFrameNs, "frame");
    if (clock == Clock::Order)
        return countOf((ns + kStepNs / 2) / kStepNs, "step");
    if (ns < 1000)
        return std::to_string(ns) + " ns";
    if (ns < 999'500)
        return std::to_string((ns + 500) / 1000) + " µs";
    if (ns < 999'500'000)
        return withUnit(ns, 1'000'000, "ms");
    if (ns < 59'500'000'000)
        return withUnit(ns, kSecondNs, "s");
    return minutesAndSeconds((ns + kSecondNs / 2) / kSecondNs);
}

std::string formatTime(int64_t ns, Clock clock) {
    ns = std::max<int64_t>(ns, 0);
    if (clock == Clock::Frames)
        return "frame " + formatCount(ns / kFrameNs);
    if (clock == Clock::Order)
        return "step " + formatCount(ns / kStepNs + 1);
    return minutesAndSeconds(ns / kSecondNs) + '.' + std::to_string(ns / (kSecondNs / 10) % 10);
}

std::string shortLocation(const Context& context) {
    if (context.file.empty())
        return {};
    const std::string name = context.file.substr(context.file.find_last_of("/\\") + 1);
    return context.line == 0 ? name : name + ':' + std::to_string(context.line);
}

std::string describe(const Request& request) {
    const std::string op(nameOf(request.op));
    return request.state.empty() ? op : op + ' ' + request.state;
}

std::string describeTransition(const History& history, Index transition) {
    const auto top = [&](Index layer) {
        return layer == kNone ? "(empty)" : history.state(stateOf(history, layer)).name;
    };
    return top(history.transition(transition).before) + " → " + top(history.transition(transition).after);
}

} // namespace inspector
