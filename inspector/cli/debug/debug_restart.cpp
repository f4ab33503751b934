#include "cli/debug/debug_restart.h"

#include "base/strings.h"
#include "debugger/recipes.h"
#include "debugger/restart.h"
#include "debugger/restart_plan.h"

namespace inspector::cli {
namespace {

constexpr std::string_view kTrustWord = "--trust";

/// Where the user has asked to go, or else where the cursor is.
Result<RestartPlan> planOf(const DebugSession& session, const History& history, std::string_view typed) {
    if (typed.empty()) {
        const Result<RestartPlan> plan = planRestart(history, session.instance(), session.cursor.when());
        return plan ? plan : Error{"cannot restart here: " + plan.error()};
    }
    const Result<std::string> recipe = unquoteRecipe(history, typed);
    if (!recipe)
        return Error{recipe.error()};
    if (auto unknown = checkRecipe(history, *recipe))
        return *unknown;
    return RestartPlan{.nearest = {.recipe = *recipe}};
}

Error askForTrust(const Launch& launch) {
    std::vector<std::string> words{jsonString(launch.program)};
    for (const std::string& argument : launch.arguments)
        words.push_back(jsonString(argument));
    return {"this file would run " + joined(words, " ") + " in " + jsonString(launch.folder) +
            "; if you trust that, say `restart " + std::string(kTrustWord) + '`'};
}

std::optional<Error> stepThroughForcedStart(DebugSession& session) {
    constexpr int kMostFrames = 3600;
    session.catchUp();
    for (int frame = 0; frame < kMostFrames && session.game().status().reason != StopReason::Breakpoint;
         ++frame) {
        const Result<bool> finished = hasFinishedForcedStart(*session.history());
        if (!finished)
            return Error{finished.error()};
        if (*finished)
            break;
        if (auto error =
                session.ask(std::bind_front(&Debugger::step, &session.debugger(), 1), "the forced start"))
            return error;
    }
    return std::nullopt;
}

/// Ends the session's game, and makes the new one its game, paused once the forced start has ended.
std::optional<Error> replaceGame(DebugSession& session, const Launch& launch) {
    Debugger& debugger = session.debugger();
    if (auto error = debugger.endForRestart(launch))
        return error;
    if (auto error = debugger.isLive() ? session.await([&] { return !debugger.isLive(); }, "the game to quit")
                                       : std::nullopt)
        return error;

    const Cursor oldCursor = session.cursor;
    std::unique_ptr<Debugger> old = session.setDebugger(
        std::make_unique<Debugger>(GameSource::launch(launch, kDebugSourceOptions), launch));
    if (auto error =
            session.ask(std::bind_front(&Debugger::pause, &session.debugger()), "the game to start")) {
        // After a start that failed, the old run can still be looked at, saved and restarted.
        if (session.game().isOver() && session.history()->machines().empty()) {
            session.setDebugger(std::move(old));
            session.cursor = oldCursor;
        }
        return error;
    }
    return stepThroughForcedStart(session);
}

/// What the new game lacks of the old one, as sentences.
std::string remarkOn(const RestartPlan& plan, bool hasOwnEnvironment) {
    std::vector<std::string> sentences{skippedText(plan.nearest), printable(plan.machineRemark)};
    if (plan.lower)
        sentences.push_back(untoldText(plan) + " `restart " + printable(plan.lower->recipe) +
                            "` goes there.");
    sentences.emplace_back(hasOwnEnvironment ? "" : kEnvironmentCaveat);
    std::erase(sentences, "");
    return joined(sentences, " ");
}

} // namespace

Result<Report> restart(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    std::string_view typed = operands.text;
    const bool trusted = typed.substr(0, typed.find_first_of(" \t")) == kTrustWord;
    if (trusted)
        typed.remove_prefix(std::min(typed.find_first_not_of(" \t", kTrustWord.size()), typed.size()));

    Result<Launch> launch = session.debugger().relaunch();
    if (!launch)
        return Error{launch.error()};
    const Result<RestartPlan> plan = planOf(session, *history, typed);
    if (!plan)
        return Error{plan.error()};
    if (!trusted && session.debugger().hasForeignCommand())
        return askForTrust(*launch);
    if (auto error = session.mayLoseNotes("restart"))
        return *error;
    const RestartWay& way = plan->nearest;
    const std::string remark = remarkOn(*plan, session.debugger().knowsEnvironment());
    launch->start = way.recipe;
    launch->apart = true;
    if (auto error = replaceGame(session, *launch))
        return *error;

    const uint32_t pid = session.game().pid();
    return Report{"restarted as pid " + std::to_string(pid) + " in " + printable(way.recipe) + ". " +
                      kRestartCaveat + '\n' + (remark.empty() ? "" : remark + '\n') + session.stateText(),
                  {{"pid", pid},
                   {"recipe", way.recipe},
                   {"skipped", way.skipped},
                   {"warning", kRestartCaveat},
                   {"remark", remark}}};
}

} // namespace inspector::cli
