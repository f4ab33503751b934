#include "debugger/blame.h"

#include "debugger/manager_frames.h"
#include "history/evidence.h"
#include "history/queries.h"

#include <algorithm>
#include <cstdlib>

namespace inspector {
namespace {

Blame blameOf(const CallStack& calls, size_t index) {
    const SourceFrame& frame = calls.frames[index];
    return {index, briefFunction(frame.function), {.file = frame.file, .line = frame.line}};
}

/// Compilers differ on which line a call of several lines is in.
bool isAt(const SourceFrame& frame, const Context& place) {
    constexpr int64_t kLinesOfACall = 4;
    return shortLocation({.file = frame.file}) == shortLocation({.file = place.file}) &&
           std::abs(int64_t{frame.line} - place.line) <= kLinesOfACall;
}

} // namespace

const Context* contextWithCalls(const History& history, Index transition) {
    for (const Index request : requestsOf(history, transition)) {
        if (const Context& context = history.context(history.request(request).context);
            !context.calls.empty())
            return &context;
    }
    const Context& own = history.context(history.transition(transition).context);
    return own.calls.empty() ? nullptr : &own;
}

std::optional<Blame> askedBy(const History& history, Index transition, const CallStack& calls) {
    const Context* context = contextWithCalls(history, transition);
    // The calls that apply a request do not tell who made it.
    if (!context || (context == &history.context(history.transition(transition).context) &&
                     !requestsOf(history, transition).empty()))
        return std::nullopt;
    std::vector<std::string> states;
    for (const Index state : history.machine(machineOf(history, transition)).states)
        states.push_back(history.state(state).ownName);
    const size_t first = countManagerFrames(calls, states);
    if (first >= calls.frames.size() ||
        (calls.frames[first].file.empty() && calls.frames[first].function.empty()))
        return std::nullopt;
    // A manager that passes its caller's place on knows best.
    const auto isGiven = [&](const SourceFrame& frame) { return isAt(frame, *context); };
    if (!context->file.empty() &&
        std::none_of(calls.frames.begin(), calls.frames.begin() + static_cast<ptrdiff_t>(first), isGiven))
        return std::nullopt;
    return blameOf(calls, first);
}

std::vector<Index> askerKey(const History& history, Index transition) {
    std::vector<Index> key{machineOf(history, transition), history.transition(transition).context};
    for (const Index request : requestsOf(history, transition))
        key.push_back(history.request(request).context);
    return key;
}

const Context& askingPlace(const History& history, Index transition, const std::optional<Blame>& asker) {
    return asker && !asker->place.file.empty() ? asker->place
                                               : history.context(askingContext(history, transition));
}

void addAsker(std::vector<Fact>& facts, const Blame& asker, Medium medium) {
    auto place = std::ranges::find_if(facts, [](const Fact& fact) { return fact.label == "Asked by"; });
    if (place != facts.end())
        place->label = "Through";
    facts.insert(place, blameFact("Asked by", asker, medium));
}

std::optional<Blame> faultingFrame(const CallStack& calls) {
    for (size_t i = 0; i < calls.frames.size(); ++i) {
        const SourceFrame& frame = calls.frames[i];
        if (!isSystemCode(frame))
            return frame.file.empty() && frame.function.empty() ? std::nullopt
                                                                : std::optional(blameOf(calls, i));
    }
    return std::nullopt;
}

Fact blameFact(const char* label, const Blame& blame, Medium medium) {
    if (blame.place.file.empty())
        return {label, {Span{blame.function}}};
    const std::string place =
        medium == Medium::Terminal ? fullLocation(blame.place) : shortLocation(blame.place);
    return {
        .label = label,
        .value = {{place, Tone::Link}, {blame.function.empty() ? "" : ", in " + blame.function, Tone::Dim}},
        .source = &blame.place};
}

} // namespace inspector
