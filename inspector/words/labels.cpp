#include "words/labels.h"

#include "history/queries.h"
#include "words/visit_text.h"

namespace inspector {
namespace {

constexpr int64_t kSecondNs = 1'000'000'000;

std::string withUnit(int64_t ns, int64_t unitNs, const char* unit) {
    const int64_t tenths = (ns * 10 + unitNs / 2) / unitNs;
    if (tenths < 100)
        return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + ' ' + unit;
    return std::to_string((ns + unitNs / 2) / unitNs) + ' ' + unit;
}

std::string minutesAndSeconds(int64_t seconds) {
    const auto twoDigits = [](int64_t number) { return (number < 10 ? ":0" : ":") + std::to_string(number); };
    if (seconds < 3600)
        return std::to_string(seconds / 60) + twoDigits(seconds % 60);
    return std::to_string(seconds / 3600) + twoDigits(seconds / 60 % 60) + twoDigits(seconds % 60);
}

std::string withSpaces(std::string_view name) {
    std::string text(name);
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

} // namespace

std::string separatorOf(Medium medium) {
    return medium == Medium::Terminal ? ", " : " · ";
}

std::string_view nameOf(TransitionKind kind) {
    constexpr std::string_view kNames[] = {"push",     "pop",       "replace", "switch_base",
                                           "returned", "rearrange", "open",    "close"};
    return kNames[static_cast<int>(kind)];
}

std::string_view nameOf(Shape shape) {
    constexpr std::string_view kNames[] = {"stack", "nested", "set"};
    return kNames[static_cast<int>(shape)];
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

std::string_view nameOf(Severity severity) {
    constexpr std::string_view kNames[] = {"off", "warning", "error"};
    return kNames[static_cast<int>(severity)];
}

std::string_view nameOf(LogLine::Source source) {
    constexpr std::string_view kNames[] = {"log", "stdout", "stderr", "input"};
    return kNames[static_cast<int>(source)];
}

std::optional<std::string> nameOfState(const History& history, Index state) {
    return state == kNone ? std::nullopt : std::optional(history.state(state).name);
}

std::optional<std::string> nameOfNode(const Graph& graph, Index node) {
    return node == kNone ? std::nullopt : std::optional(graph.nodes[node].name);
}

std::string stateText(const std::optional<std::string>& name) {
    return name.value_or(std::string(kEmptyStack));
}

std::string withDetail(const std::string& name, std::string_view detail) {
    return detail.empty() ? name : name + " (" + std::string(detail) + ')';
}

std::string stackText(const History& history, Index top) {
    return top == kNone ? std::string(kEmptyStack) : joined(namesOf(history, top), " / ");
}

std::string edgeText(const std::optional<std::string>& from, const std::optional<std::string>& to) {
    return stateText(from) + " → " + stateText(to);
}

std::string transitionText(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    const Moment moment = whenOf(history, transition);
    if (history.machineOfInstance(made.instance).shape == Shape::Set) {
        const StackChange change = changeOf(history, transition);
        std::vector<std::string> steps;
        steps.reserve(change.left.size() + change.entered.size());
        for (const Index visit : change.left)
            steps.push_back(kindText(TransitionKind::Close) + ' ' + visitName(history, visit, moment));
        for (const Index visit : change.entered)
            steps.push_back(kindText(TransitionKind::Open) + ' ' + visitName(history, visit, moment));
        return joined(steps, ", ");
    }
    return edgeText(visitName(history, visitOf(history, made.before), moment),
                    visitName(history, visitOf(history, made.after), moment));
}

std::string kindText(TransitionKind kind, bool forced) {
    return (forced ? kForced + std::string(" ") : "") + withSpaces(nameOf(kind));
}

std::string triggerText(const Trigger& trigger, TransitionKind kind, bool forced) {
    if (trigger.source == Trigger::Source::None)
        return kindText(kind, forced);
    const std::string lead =
        trigger.source == Trigger::Source::ReturnedId ? kindText(TransitionKind::Returned) + ' ' : "";
    return (forced ? kForced + std::string(": ") : "") + lead + trigger.text;
}

std::string instanceName(const History& history, Index instance) {
    const Instance& named = history.instance(instance);
    return named.label.empty() ? '#' + std::to_string(named.ordinal) : named.label;
}

std::string instanceText(const History& history, Index instance) {
    return history.machineOfInstance(instance).name + instanceSuffix(history, instance);
}

std::string instanceSuffix(const History& history, Index instance) {
    const bool isOneOfMany = history.machineOfInstance(instance).instancesOpened > 1;
    return isOneOfMany || !history.instance(instance).label.empty() ? ' ' + instanceName(history, instance)
                                                                    : "";
}

std::string requestText(const Request& request) {
    return withSpaces(nameOf(request.op)) + (request.state.empty() ? "" : ' ' + request.state);
}

std::string requestText(const History& history, Index request) {
    const Request& asked = history.request(request);
    const Context& context = history.context(asked.context);
    std::string text = requestText(asked) + ", asked";
    if (asked.at.frame != kUnknown)
        text += " in " + frameText(asked.at.frame);
    if (!context.file.empty())
        text += " by " + shortLocation(context);
    return context.reason.empty() ? text : text + " (" + context.reason + ')';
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

std::string formatTime(int64_t ns, Clock clock, int64_t stepNs) {
    ns = std::max<int64_t>(ns, 0);
    if (clock == Clock::Frames)
        return frameText(ns / kFrameNs);
    if (clock == Clock::Order)
        return "step " + formatCount(ns / kStepNs + 1);
    std::string text = minutesAndSeconds(ns / kSecondNs) + (stepNs < kSecondNs ? "." : "");
    for (int64_t place = kSecondNs; place > stepNs; place /= 10)
        text += static_cast<char>('0' + ns % place / (place / 10));
    return text;
}

std::string frameText(int64_t frame) {
    return "frame " + formatCount(frame);
}

std::string whenText(const History& history, const When& when, Medium medium) {
    if (when.frame == kUnknown)
        return formatTime(when.timeNs, history.clock);
    if (history.clock != Clock::Time)
        return frameText(when.frame);
    return frameText(when.frame) + separatorOf(medium) + formatTime(when.timeNs);
}

std::string shortLocation(const Context& context) {
    if (context.file.empty())
        return {};
    const std::string name = context.file.substr(context.file.find_last_of("/\\") + 1);
    return context.line == 0 ? name : name + ':' + std::to_string(context.line);
}

std::string fullLocation(const Context& context) {
    return context.file.empty() ? "" : context.file + ':' + std::to_string(context.line);
}

std::string signalName(int signal) {
    constexpr const char* kNames[] = {"HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT", "BUS", "FPE",
                                      "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"};
    if (signal >= 1 && signal <= static_cast<int>(std::size(kNames)))
        return std::string("SIG") + kNames[signal - 1];
    return signal == 31 ? "SIGSYS" : "signal " + std::to_string(signal);
}

std::string failureText(const History& history) {
    std::string message = history.failure.value_or("");
    message.erase(message.find_last_not_of(" \t\r\n") + 1);
    return message.empty() ? "failed without a message" : "failed: " + message;
}

std::string endingText(const History& history) {
    if (history.ending == Ending::Unknown)
        return "end unknown";
    const std::string text(nameOf(history.ending));
    if (history.signal != 0)
        return text + " (" + signalName(history.signal) + ')';
    return history.exitCode >= 0 ? text + " with code " + std::to_string(history.exitCode) : text;
}

} // namespace inspector
