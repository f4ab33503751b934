#include "words/transition_text.h"

#include "history/queries.h"

namespace inspector {
namespace {

/// "returned 3". The command line leaves the ID to its JSON.
Span kindSpan(const History& history, const Transition& made, Medium medium) {
    const Context& context = history.context(made.context);
    const bool withId = context.hasReturnedId && medium == Medium::Graphical;
    return {kindText(made.kind) + (withId ? ' ' + std::to_string(context.returnedId) : "")};
}

std::string sourceText(const Context& asker, Medium medium) {
    if (medium == Medium::Terminal || asker.reason.empty())
        return shortLocation(asker);
    return asker.file.empty() ? asker.reason : shortLocation(asker) + " · " + asker.reason;
}

/// Leaves out what `told` has said already.
void addOrigin(std::vector<Fact>& facts, const char* label, const Context& origin, const Context& told,
               Medium medium) {
    const std::string place = medium == Medium::Terminal ? fullLocation(origin) : shortLocation(origin);
    if (!origin.file.empty() && (origin.file != told.file || origin.line != told.line))
        facts.push_back({.label = label, .value = {{place, Tone::Link}}, .source = &origin});
    if (!origin.reason.empty() && origin.reason != told.reason)
        facts.push_back({"Reason", {Span{origin.reason}}});
}

void addVisits(std::vector<Fact>& facts, const char* label, const History& history,
               const std::vector<Index>& visits) {
    // A stack can be a thousand deep.
    constexpr size_t kMostNamed = 60;
    StyledText names;
    for (size_t i = 0; i < std::min(visits.size(), kMostNamed); ++i)
        names.insert(names.end(),
                     {Span{i > 0 ? ", " : ""}, stateSpan(history, history.visit(visits[i]).state)});
    names.push_back({visits.size() > kMostNamed ? ", …" : ""});
    if (!visits.empty())
        facts.push_back({label, std::move(names)});
}

std::string delayText(const When& asked, const When& done, Clock clock) {
    if (asked.frame == kUnknown || done.frame == kUnknown)
        return formatDuration(done.timeNs - asked.timeNs, clock) + " earlier";
    return asked.frame >= done.frame ? "in the same frame"
                                     : countOf(done.frame - asked.frame, "frame") + " earlier";
}

std::vector<Fact> terminalFacts(const History& history, Index transition) {
    constexpr Medium kMedium = Medium::Terminal;
    const When when = whenOf(history, transition);
    std::vector<Fact> facts{
        {"Machine", transitionCell(history, transition, TransitionColumn::Machine, kMedium)},
        {"Kind", transitionCell(history, transition, TransitionColumn::Kind, kMedium)},
        {"When", {Span{whenText(history, when)}}}};
    for (const Index request : requestsOf(history, transition)) {
        const std::string waited = countOf(when.frame - history.request(request).at.frame, "frame");
        facts.push_back({"Request", {Span{requestText(history, request) + "; waited " + waited}}});
    }
    addOrigin(facts, "Asked by", history.context(askingContext(history, transition)), {}, kMedium);
    return facts;
}

std::vector<Fact> graphicalFacts(const History& history, Index transition) {
    constexpr Medium kMedium = Medium::Graphical;
    const Transition& made = history.transition(transition);
    const When when = whenOf(history, transition);
    std::vector<Fact> facts{{"Kind",
                             {kindSpan(history, made, kMedium),
                              {made.forced ? " · forced by a recipe" : "", Tone::Warning},
                              {made.emptiesBriefly ? " · refilled in the same frame" : "", Tone::Dim}}},
                            {"When", {Span{whenText(history, when, kMedium)}}}};
    const StackChange change = changeOf(history, transition);
    if (change.left.size() > 1 || change.entered.size() > 1 || made.kind == TransitionKind::Rearrange) {
        addVisits(facts, "Left", history, change.left);
        addVisits(facts, "Entered", history, change.entered);
    }
    Index lastAsker = kNone;
    for (const Index index : requestsOf(history, transition)) {
        const Request& request = history.request(index);
        facts.push_back(
            {"Request",
             {Span{requestText(request)}, {" · " + delayText(request.at, when, history.clock), Tone::Dim}}});
        addOrigin(facts, "Asked by", history.context(request.context), {}, kMedium);
        if (request.context != kNone)
            lastAsker = request.context;
    }
    const Context& asker = history.context(lastAsker);
    addOrigin(facts, asker.file.empty() ? "Asked by" : "Made by", history.context(made.context), asker,
              kMedium);
    return facts;
}

} // namespace

std::string titleOf(TransitionColumn column, Medium medium) {
    constexpr const char* kTitles[] = {"#", "Time", "Frame", "Machine", "Kind", "Transition", "Source"};
    return column == TransitionColumn::Source && medium == Medium::Terminal
               ? "Asked by"
               : kTitles[static_cast<int>(column)];
}

StyledText transitionCell(const History& history, Index transition, TransitionColumn column, Medium medium) {
    const Transition& made = history.transition(transition);
    const bool terminal = medium == Medium::Terminal;
    switch (column) {
    case TransitionColumn::Number: // In a terminal it is typed into commands, which take no commas.
        return {Span{terminal ? std::to_string(transition + 1) : formatCount(transition + 1)}};
    case TransitionColumn::Time:
        return {Span{formatTime(made.timeNs, history.clock, terminal ? 100'000'000 : 1'000'000)}};
    case TransitionColumn::Frame:
        return {Span{made.frame == kUnknown ? "" : formatCount(made.frame)}};
    case TransitionColumn::Machine:
        return {nameSpan(history.machineOfInstance(made.instance).name),
                {instanceSuffix(history, made.instance), Tone::Dim}};
    case TransitionColumn::Kind:
        return {kindSpan(history, made, medium), forcedSpan(made.forced, medium)};
    case TransitionColumn::Change:
        return {stateSpan(history, stateOf(history, made.before)), Span{" → "},
                stateSpan(history, stateOf(history, made.after))};
    case TransitionColumn::Source:
        break;
    }
    return {{sourceText(history.context(askingContext(history, transition)), medium), Tone::Dim}};
}

TextTable transitionTable(const History& history, const std::vector<Index>& transitions) {
    using enum TransitionColumn;
    TextTable table{.rows = std::vector<Row>(transitions.size())};
    for (const TransitionColumn column : {Number, Frame, Time, Machine, Kind, Change, Source}) {
        table.columns.push_back({.title = titleOf(column, Medium::Terminal), .numeric = column < Machine});
        for (size_t row = 0; row < transitions.size(); ++row)
            table.rows[row].push_back({transitionCell(history, transitions[row], column, Medium::Terminal)});
    }
    return table;
}

std::vector<Fact> transitionFacts(const History& history, Index transition, Medium medium) {
    return medium == Medium::Terminal ? terminalFacts(history, transition)
                                      : graphicalFacts(history, transition);
}

StyledText callbackText(const History& history, const CallbackView& callback, Medium medium) {
    StyledText text{nameSpan(nameOfState(history, callback.state).value_or("")),
                    Span{' ' + std::string(nameOf(callback.kind))}};
    if (callback.derived)
        text.push_back({medium == Medium::Terminal ? " (derived)" : " · derived", Tone::Dim});
    else if (callback.durationNs != kUnknown)
        text.push_back({separatorOf(medium) + formatDuration(callback.durationNs), Tone::Dim});
    return text;
}

} // namespace inspector
