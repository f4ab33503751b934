#include "words/transition_text.h"

#include "history/queries.h"
#include "history/triggers.h"
#include "words/state_text.h"
#include "words/visit_text.h"

namespace inspector {
namespace {

// A stack can be a thousand deep.
constexpr size_t kMostNamed = 60;

Shape shapeOf(const History& history, const Transition& made) {
    return history.machineOfInstance(made.instance).shape;
}

/// "returned 3". The command line leaves the ID to its JSON.
Span kindSpan(const History& history, const Transition& made, Medium medium) {
    if (shapeOf(history, made) == Shape::Set && made.kind == TransitionKind::Replace)
        return {kindText(TransitionKind::Close) + " and " + kindText(TransitionKind::Open)};
    const Context& context = history.context(made.context);
    const bool withId = context.hasReturnedId && medium == Medium::Graphical;
    return {kindText(made.kind) + (withId ? ' ' + std::to_string(context.returnedId) : "")};
}

StyledText changeText(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    StyledText text;
    const auto add = [&](const Span& lead, Index visit) {
        const StyledText name = shortVisitText(history, visit, whenOf(history, transition));
        if (!lead.text.empty())
            text.push_back(lead);
        text.insert(text.end(), name.begin(), name.end());
    };
    if (shapeOf(history, made) != Shape::Set) {
        add({}, visitOf(history, made.before));
        add({" → "}, visitOf(history, made.after));
        return text;
    }
    const StackChange change = changeOf(history, transition);
    const size_t count = change.left.size() + change.entered.size();
    for (size_t i = 0; i < std::min(count, kMostNamed); ++i) {
        const bool closes = i < change.left.size();
        add({(i > 0 ? ", " : "") + kindText(closes ? TransitionKind::Close : TransitionKind::Open) + ' '},
            closes ? change.left[i] : change.entered[i - change.left.size()]);
    }
    if (count > kMostNamed)
        text.push_back({", …"});
    return text;
}

/// A returned ID is left to the kind.
std::string reasonOrInput(const History& history, Index transition) {
    const Trigger trigger = triggerOf(history, transition);
    return trigger.source == Trigger::Source::ReturnedId ? "" : trigger.text;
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
               const std::vector<Index>& visits, Moment moment) {
    StyledText names;
    for (size_t i = 0; i < std::min(visits.size(), kMostNamed); ++i) {
        names.insert(names.end(),
                     {Span{i > 0 ? ", " : ""}, layerSpan(history, history.visit(visits[i]).state)});
        addDetail(names, history, visits[i], moment);
    }
    names.push_back({visits.size() > kMostNamed ? ", …" : ""});
    if (!visits.empty())
        facts.push_back({label, std::move(names)});
}

void addInput(std::vector<Fact>& facts, const History& history, Index transition) {
    if (const Trigger trigger = triggerOf(history, transition); trigger.source == Trigger::Source::Input)
        facts.push_back({"After input", {Span{trigger.text}}});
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
    addInput(facts, history, transition);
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
    const bool saysMore =
        change.left.size() > 1 || change.entered.size() > 1 || made.kind == TransitionKind::Rearrange;
    if (saysMore && shapeOf(history, made) != Shape::Set) {
        addVisits(facts, "Left", history, change.left, when);
        addVisits(facts, "Entered", history, change.entered, when);
    }
    addInput(facts, history, transition);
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
    constexpr const char* kTitles[] = {"#",    "Time",       "Frame",   "Machine",
                                       "Kind", "Transition", "Trigger", "Source"};
    return column == TransitionColumn::Source && medium == Medium::Terminal
               ? "Asked by"
               : kTitles[static_cast<int>(column)];
}

std::string rowTimeText(const History& history, int64_t timeNs, Medium medium) {
    return formatTime(timeNs, history.clock, medium == Medium::Terminal ? 100'000'000 : 1'000'000);
}

std::string rowFrameText(int64_t frame) {
    return frame == kUnknown ? "" : formatCount(frame);
}

std::string delayText(const When& earlier, const When& later, Clock clock) {
    if (earlier.frame == kUnknown || later.frame == kUnknown)
        return formatDuration(later.timeNs - earlier.timeNs, clock) + " earlier";
    return earlier.frame >= later.frame ? "in the same frame"
                                        : countOf(later.frame - earlier.frame, "frame") + " earlier";
}

StyledText transitionCell(const History& history, Index transition, TransitionColumn column, Medium medium) {
    const Transition& made = history.transition(transition);
    const bool terminal = medium == Medium::Terminal;
    switch (column) {
    case TransitionColumn::Number: // In a terminal it is typed into commands, which take no commas.
        return {Span{terminal ? std::to_string(transition + 1) : formatCount(transition + 1)}};
    case TransitionColumn::Time:
        return {Span{rowTimeText(history, made.timeNs, medium)}};
    case TransitionColumn::Frame:
        return {Span{rowFrameText(made.frame)}};
    case TransitionColumn::Machine:
        return {nameSpan(history.machineOfInstance(made.instance).name),
                {instanceSuffix(history, made.instance),
                 history.instance(made.instance).label.empty() ? Tone::Dim : Tone::Plain}};
    case TransitionColumn::Kind:
        return {kindSpan(history, made, medium), forcedSpan(made.forced, medium)};
    case TransitionColumn::Change:
        return terminal ? StyledText{{transitionText(history, transition)}} : changeText(history, transition);
    case TransitionColumn::Trigger:
        return {Span{reasonOrInput(history, transition)}};
    case TransitionColumn::Source:
        break;
    }
    return {{shortLocation(history.context(askingContext(history, transition))), Tone::Dim}};
}

std::string kindAndTransitionText(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    return (shapeOf(history, made) == Shape::Set ? "" : kindText(made.kind) + ' ') +
           transitionText(history, transition);
}

StyledText outcomeText(const History& history, Index transition) {
    const Transition& made = history.transition(transition);
    const Shape shape = shapeOf(history, made);
    if (shape == Shape::Nested)
        return {};
    if (made.after == kNone)
        return {Span{shape == Shape::Set ? "Leaves nothing open" : "Leaves the stack empty"}};
    const Moment moment = whenOf(history, transition);
    if (shape == Shape::Set)
        return {Span{"Open: "}, nameSpan(joined(layerNamesAt(history, made.after, moment), ", "))};
    return {Span{"Stack, bottom first: "}, nameSpan(stackTextAt(history, made.after, moment))};
}

TextTable transitionTable(const History& history, const std::vector<Index>& transitions) {
    TextTable table{.rows = std::vector<Row>(transitions.size())};
    for (const TransitionColumn column : kTerminalColumns) {
        table.columns.push_back(
            {.title = titleOf(column, Medium::Terminal), .numeric = column < TransitionColumn::Machine});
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
    const bool isShort = medium == Medium::Graphical && callback.state != kNone;
    StyledText text{nameSpan(isShort ? layerName(history, callback.state)
                                     : nameOfState(history, callback.state).value_or("")),
                    Span{' ' + std::string(nameOf(callback.kind))}};
    if (callback.derived)
        text.push_back({medium == Medium::Terminal ? " (derived)" : " · derived", Tone::Dim});
    else if (callback.durationNs != kUnknown)
        text.push_back({separatorOf(medium) + formatDuration(callback.durationNs), Tone::Dim});
    return text;
}

} // namespace inspector
