// The commands of `statescope debug` that act on the game.
#include "base/spelling.h"
#include "cli/debug/debug_restart.h"
#include "cli/debug/debug_session.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "debugger/conditions.h"
#include "debugger/recipes.h"
#include "history/queries.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <QFutureWatcher>

namespace inspector::cli {
namespace {

using Done = Debugger::Done;
using Timeout = DebugSession::Timeout;

/// The answer of a command that has moved the game.
Result<Report> reportNewest(DebugSession& session, const std::optional<Error>& error) {
    if (error)
        return *error;
    session.cursor.followNewest();
    return Report{session.stateText()};
}

/// Gives a steering command and waits for it. If the wait is given up, so is the command.
Result<Report> steer(DebugSession& session, const DebugSession::Send& send, const char* what,
                     Timeout timeout = Timeout::Default) {
    const std::optional<Error> error = session.ask(send, what, timeout);
    if (error) {
        session.ask(std::bind_front(&Debugger::cancelSteering, &session.debugger()), what, Timeout::Default,
                    [&session] { return session.game().status().frozen; });
    }
    return reportNewest(session, error);
}

Result<Report> pause(DebugSession& session, const HistoryPtr&, const Operands&) {
    return steer(session, std::bind_front(&Debugger::pause, &session.debugger()), "the game to pause");
}

Result<Report> resume(DebugSession& session, const HistoryPtr&, const Operands&) {
    return reportNewest(session,
                        session.ask(std::bind_front(&Debugger::resume, &session.debugger()), "the game"));
}

Result<Report> step(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const Result<int64_t> frames = operands.number(0, "a number of frames", 1, INT32_MAX, 1);
    if (!frames)
        return Error{frames.error()};
    return steer(session, std::bind_front(&Debugger::step, &session.debugger(), *frames), "the step",
                 Timeout::None);
}

Result<Report> next(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    const Word machine = operands.words.empty() ? Word{} : operands.words[0];
    if (!machine.text.empty() && !machine.quoted && !history->machines().empty() &&
        findMachine(*history, machine.text) == kNone) {
        return Error{unknownName("machine", machine.text, machineNames({history})) +
                     " If it has not been opened yet, put its name in double quotes."};
    }
    return steer(session, std::bind_front(&Debugger::runToTransition, &session.debugger(), machine.text),
                 "a transition", Timeout::None);
}

Result<Report> wait(DebugSession& session, const HistoryPtr&, const Operands&) {
    Debugger& debugger = session.debugger();
    debugger.letStart();
    // Another client's breakpoint ends the wait too.
    const auto isHit = [&] {
        return debugger.breakpointHit() ||
               (debugger.isStopped() && session.game().status().reason == StopReason::Breakpoint);
    };
    return reportNewest(session, session.await(isHit, "a breakpoint", Timeout::None));
}

Result<Report> addBreakpoint(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const Result<Breakpoint> breakpoint = parseBreakpoint(operands.text);
    if (!breakpoint)
        return Error{breakpoint.error()};
    const Result<std::string> warning = checkNames(*breakpoint, *session.history());
    if (!warning)
        return Error{warning.error()};
    const uint32_t number = session.breakpoints.add(*breakpoint);
    const bool needsGame = !breakpoint->findingRule || !session.debugger().isLive();
    if (const auto error = needsGame ? session.confirm() : std::nullopt) {
        session.breakpoints.undoAdd();
        return *error;
    }
    Report report{"breakpoint " + std::to_string(number) + ": " + textOf(*breakpoint) + '\n',
                  {{"number", number}, {"condition", textOf(*breakpoint)}}};
    if (!warning->empty()) {
        report.text += "warning: " + printable(*warning) + '\n';
        report.json["warning"] = *warning;
    }
    return report;
}

Result<Report> listBreakpoints(DebugSession& session, const HistoryPtr&, const Operands&) {
    Table table;
    Json list = Json::array();
    for (const ListedBreakpoint& listed : session.breakpoints.all()) {
        const uint32_t hits = session.debugger().hits(listed);
        const std::string condition = textOf(listed.breakpoint);
        table.push_back({std::to_string(listed.number), condition, countOf(hits, "hit")});
        list.push_back({{"number", listed.number}, {"condition", condition}, {"hits", hits}});
    }
    return Report{table.empty() ? "no breakpoints\n" : formatTable(table, "rll"), {{"breakpoints", list}}};
}

Result<Report> deleteBreakpoints(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const size_t before = session.breakpoints.all().size();
    if (operands.words.empty() || operands.words[0].is("all")) {
        session.breakpoints.clear();
    } else {
        const auto number = static_cast<uint32_t>(operands.words[0].number(1, UINT32_MAX).value_or(0));
        if (!session.breakpoints.find(number))
            return Error{"there is no breakpoint " + quotedName(operands.words[0].text) +
                         "; `breakpoints` lists them"};
        session.breakpoints.remove(number);
    }
    if (const auto error = session.status().connected ? session.confirm() : std::nullopt)
        return *error;
    return Report{"deleted " + countOf(before - session.breakpoints.all().size(), "breakpoint") + '\n'};
}

Result<Report> force(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    // A game that waits for a client has registered no recipes yet. By its first frame it has.
    if (session.game().status().state == RunState::Waiting) {
        if (Result<Report> paused = pause(session, history, {}); !paused)
            return paused;
    }
    const Result<std::string> recipe = unquoteRecipe(*session.history(), operands.text);
    if (!recipe)
        return Error{recipe.error()};
    if (recipe->empty())
        return Error{"usage: force RECIPE[=ARG]; `recipes` lists them"};
    return steer(
        session,
        std::bind_front(&Debugger::force, &session.debugger(), *recipe, session.cursor.selectedInstance()),
        "the recipe to end");
}

Result<Report> listRecipes(DebugSession& session, const HistoryPtr&, const Operands&) {
    Table table;
    Json list = Json::array();
    for (const RecipeChoice& choice : recipeChoices(*session.history())) {
        table.push_back({choice.text, choice.startOnly ? "(only for the start)" : ""});
        list.push_back({{"machine", choice.machine},
                        {"name", choice.name},
                        {"text", choice.text},
                        {"start_only", choice.startOnly}});
    }
    return Report{table.empty() ? "the game has no recipes\n" : formatTable(table, "ll"),
                  {{"recipes", list}}};
}

Result<Report> capture(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const Capture before = session.debugger().capture();
    Capture wanted = before;
    for (const Word& word : operands.words) {
        if (word.is("calls"))
            wanted.callStacks = true;
        else if (word.is("times"))
            wanted.phaseTimes = true;
        else if (word.is("off"))
            wanted = {};
        else
            return Error{unknownName("thing to capture", word.text, {"calls", "times", "off"})};
    }
    session.debugger().setCapture(wanted);
    if (const auto error = session.confirm()) {
        session.debugger().setCapture(before);
        return *error;
    }
    return Report{std::string("call stacks ") + (wanted.callStacks ? "on" : "off") + ", phase times " +
                      (wanted.phaseTimes ? "on\n" : "off\n"),
                  {{"capture", {{"calls", wanted.callStacks}, {"times", wanted.phaseTimes}}}}};
}

Result<Report> save(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    std::string_view typed = operands.text;
    const Result<std::string> name =
        typed.starts_with('"') ? takeJsonString(typed) : Result<std::string>(operands.text);
    if (!name || name->empty())
        return Error{name ? "usage: save FILE" : name.error()};
    const QString path = QString::fromStdString(*name);
    QFutureWatcher<SaveResult> saving;
    saving.setFuture(session.source().save(path, {}, session.inputs));
    waitUntil([&saving] { return saving.isFinished(); });
    if (const SaveResult result = saving.result(); !result.saved)
        return Error{result.error.toStdString()};
    return Report{"saved " + quotedPath(path).toStdString() + '\n'};
}

template <auto kRun>
Result<Report> withGame(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    if (std::optional<Error> error = session.needGame())
        return *error;
    return kRun(session, history, operands);
}

} // namespace

std::vector<Verb> steeringVerbs() {
    return {
        {"pause", "", "Stop before the next frame", 0, withGame<pause>},
        {"continue", "", "Let the game run, and answer at once", 0, withGame<resume>},
        {"step", "[FRAMES]", "Run exactly so many frames, or one", 1, withGame<step>},
        {"next", "[MACHINE]", "Run to the next transition", 1, withGame<next>},
        {"break", "CONDITION", "Set a breakpoint", Verb::kFreeText, withGame<addBreakpoint>},
        {"wait", "", "Wait until a breakpoint stops the game", 0, withGame<wait>},
        {"breakpoints", "", "List the breakpoints and their hits", 0, listBreakpoints},
        {"delete", "[NUMBER]", "Delete a breakpoint, or all", 1, deleteBreakpoints},
        {"force", "RECIPE[=ARG]", "Run a recipe", Verb::kFreeText, withGame<force>},
        {"recipes", "", "List what can be forced", 0, listRecipes},
        {"restart", "[RECIPE[=ARG]]", "Relaunch, paused, at the cursor or in a recipe", Verb::kFreeText,
         restart},
        {"stepback", "", "Replay a replayable run to the frame before", 1, stepBack},
        {"capture", "[calls|times|off]", "Gather call stacks, or time per state and phase", 2,
         withGame<capture>},
        {"save", "FILE", "Save the history as a recording", Verb::kFreeText, save},
    };
}

} // namespace inspector::cli
