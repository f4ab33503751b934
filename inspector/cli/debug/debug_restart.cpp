#include "cli/debug/debug_restart.h"

#include "base/strings.h"
#include "debugger/recipes.h"
#include "debugger/replay.h"
#include "debugger/restart.h"
#include "debugger/restart_plan.h"
#include "sources/auto/playback.h"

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

Error askForTrust(const Launch& launch, const std::string& command) {
    return {"this file would run " + commandText(launch) + "; if you trust that, say `" + command + ' ' +
            std::string(kTrustWord) + '`'};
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

/// Ends the session's game, and makes the new one its game, paused once the forced start or the replay has
/// ended.
std::optional<Error> replaceGame(DebugSession& session, const Launch& launch) {
    Debugger& debugger = session.debugger();
    if (auto refusal = debugger.endForRestart(launch))
        return refusal;
    if (auto refusal = debugger.isLive()
                           ? session.await([&] { return !debugger.isLive(); }, "the game to quit")
                           : std::nullopt)
        return refusal;

    const Cursor oldCursor = session.cursor;
    std::unique_ptr<Debugger> old = session.setDebugger(
        std::make_unique<Debugger>(GameSource::launch(launch, kDebugSourceOptions), launch));
    const Debugger& next = session.debugger();
    const bool replays = next.isReplaying();
    std::optional<Error> error =
        replays ? session.await([&next] { return !next.isReplaying(); }, "the replay",
                                DebugSession::Timeout::None)
                : session.ask(std::bind_front(&Debugger::pause, &session.debugger()), "the game to start");
    if (!error && next.source().stage() == Source::Stage::Failed)
        error = Error{next.source().error().toStdString()};
    if (error) {
        // After a start that failed, the old run can still be looked at, saved and restarted.
        if (session.game().isOver() && session.history()->machines().empty()) {
            session.setDebugger(std::move(old));
            session.cursor = oldCursor;
        }
        return error;
    }
    return replays ? std::nullopt : stepThroughForcedStart(session);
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

Result<Report> replayTo(DebugSession& session, int64_t frame, bool trusted, const std::string& command) {
    const Result<Launch> known = session.debugger().relaunch();
    if (!known)
        return Error{known.error()};
    if (!trusted && session.debugger().hasForeignCommand())
        return askForTrust(*known, command);
    if (auto error = session.mayLoseNotes(command))
        return *error;
    Launch launch = withPlayback(*known, session.source(), std::max<int64_t>(frame, 0), true);
    launch.apart = true;
    if (auto error = replaceGame(session, launch))
        return *error;
    const ReplayResult result = resultOf(*launch.playback, session.source());
    const uint32_t pid = session.game().pid();
    return Report{"replayed as pid " + std::to_string(pid) + ". " + result.text + '\n' + session.stateText(),
                  {{"pid", pid}, {"replayed", true}, {"same", result.isSame}, {"remark", result.text}}};
}

} // namespace

Result<Report> stepBack(DebugSession& session, const HistoryPtr&, const Operands& operands) {
    const bool trusted = !operands.words.empty() && operands.words[0].text == kTrustWord;
    if (!operands.words.empty() && !trusted)
        return Error{"`stepback` goes back one frame; for more, move the cursor and `restart`"};
    if (auto error = checkReplayable(session.source()))
        return *error;
    return replayTo(session, session.cursor.when().frame - 1, trusted, "stepback");
}

Result<Report> restart(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    std::string_view typed = operands.text;
    const bool trusted = typed.substr(0, typed.find_first_of(" \t")) == kTrustWord;
    if (trusted)
        typed.remove_prefix(std::min(typed.find_first_not_of(" \t", kTrustWord.size()), typed.size()));

    if (typed.empty() && !checkReplayable(session.source()))
        return replayTo(session, session.cursor.when().frame, trusted, "restart");
    Result<Launch> launch = session.debugger().relaunch();
    if (!launch)
        return Error{launch.error()};
    const Result<RestartPlan> plan = planOf(session, *history, typed);
    if (!plan)
        return Error{plan.error()};
    if (!trusted && session.debugger().hasForeignCommand())
        return askForTrust(*launch, "restart");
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
