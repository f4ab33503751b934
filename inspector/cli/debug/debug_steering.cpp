// The commands of `statescope debug` that act on the game.
#include "analysis/rules/rule.h"
#include "base/spelling.h"
#include "cli/debug/debug_session.h"
#include "cli/output.h"
#include "cli/waiting.h"
#include "debugger/recipes.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/saving.h"
#include "words/labels.h"

namespace inspector::cli {
namespace {

using Done = GameSource::Done;
using Patience = DebugSession::Patience;

void ignore(const Answer&) {}

/// The answer of a command that has moved the game.
Result<Report> present(DebugSession& session, const std::optional<Error>& error) {
    if (error)
        return *error;
    session.cursor.reset();
    return Report{session.stateText()};
}

/// A command that may run the game until it stops. If we stop waiting, the game is put back to paused or
/// running, or it would stop later for no reason that the user could see.
Result<Report> runUntilStopped(DebugSession& session, const DebugSession::Send& send, const char* what,
                               Patience patience) {
    GameSource& game = session.game();
    const bool wasStopped = game.status().stopped();
    const auto answered = std::make_shared<bool>(false);
    const auto sendAndRelease = [&](const Done& done) {
        send([answered, done](const Answer& answer) {
            *answered = true;
            done(answer);
        });
        session.release();
    };
    const std::optional<Error> error = session.ask(sendAndRelease, what, patience);
    if (error && !*answered) {
        const auto undo = [&](const Done& done) { wasStopped ? game.pause(done) : game.resume(done); };
        session.ask(undo, what, Patience::Brief, [&game] { return game.status().frozen; });
    }
    return present(session, error);
}

Result<Report> pause(DebugSession& session, const Operands&) {
    return runUntilStopped(
        session, [&](const Done& done) { session.game().pause(done); }, "the game to pause", Patience::Brief);
}

Result<Report> resume(DebugSession& session, const Operands&) {
    // In this order, or it could undo the stop at a breakpoint on the first transition.
    const auto resumeAndRelease = [&](const Done& done) {
        session.game().resume(done);
        session.release();
    };
    return present(session, session.ask(resumeAndRelease, "the game"));
}

Result<Report> step(DebugSession& session, const Operands& operands) {
    const Result<int64_t> frames = operands.number(0, "a number of frames", 1, INT32_MAX, 1);
    if (!frames)
        return Error{frames.error()};
    return runUntilStopped(
        session, [&](const Done& done) { session.game().step(*frames, done); }, "the step",
        Patience::Running);
}

Result<Report> next(DebugSession& session, const Operands& operands) {
    Breakpoint only;
    if (!operands.words.empty()) {
        only.machine = operands.words[0].text;
        only.machineQuoted = operands.words[0].quoted;
        const HistoryPtr history = session.history();
        const std::vector<std::string> known = machineNames({history});
        if (!only.machineQuoted && !known.empty() && findMachine(*history, only.machine) == kNone)
            return Error{unknownName("machine", only.machine, known) +
                         " If it has not been opened yet, put its name in double quotes."};
    }
    return runUntilStopped(
        session, [&](const Done& done) { session.game().runToTransition(only.machine, done); },
        "a transition", Patience::Running);
}

Result<Report> wait(DebugSession& session, const Operands&) {
    session.release();
    const GameStatus& status = session.game().status();
    const auto hit = [&] {
        return session.breakpointHit() != 0 || (status.stopped() && status.reason == StopReason::Breakpoint);
    };
    return present(session, session.await(hit, "a breakpoint", Patience::Running));
}

Report added(DebugSession& session, DebugBreakpoint breakpoint, const std::string& warning) {
    const uint32_t number = ++session.lastBreakpoint;
    Report report{"breakpoint " + std::to_string(number) + ": " + printable(breakpoint.text()) + '\n',
                  {{"number", number}, {"condition", breakpoint.text()}}};
    if (!warning.empty()) {
        report.text += "warning: " + printable(warning) + '\n';
        report.json["warning"] = warning;
    }
    session.breakpoints[number] = std::move(breakpoint);
    return report;
}

Result<Report> breakAtFinding(DebugSession& session, const std::vector<Word>& words) {
    if (words.size() > 2)
        return Error{"usage: break finding [RULE]"};
    const std::string rule = words.size() == 2 ? words[1].text : "";
    std::vector<std::string> rules;
    for (const RuleInfo& info : allRules())
        rules.emplace_back(info.name);
    if (!rule.empty() && std::find(rules.begin(), rules.end(), rule) == rules.end())
        return Error{unknownName("rule", rule, rules)};
    if (session.game().isOver())
        return session.gone();
    // Only what is found from now on counts.
    session.findings();
    return added(session, {std::nullopt, rule}, {});
}

Result<Report> setBreakpoint(DebugSession& session, const Operands& operands) {
    const Result<std::vector<Word>> words = splitWords(operands.text);
    if (words && !words->empty() && words->front().is("finding") &&
        !(words->size() > 1 && (*words)[1].is("->")))
        return breakAtFinding(session, *words);
    const Result<Breakpoint> condition = parseBreakpoint(operands.text);
    if (!condition)
        return Error{condition.error()};
    const Result<std::string> warning = checkNames(*condition, *session.history());
    if (!warning)
        return Error{warning.error()};
    const uint32_t number = session.lastBreakpoint + 1;
    if (auto error = session.ask(
            [&](const Done& done) { session.game().setBreakpoint(number, *condition, done); }, "the game")) {
        session.game().clearBreakpoint(number, ignore);
        return *error;
    }
    return added(session, {*condition}, *warning);
}

Result<Report> listBreakpoints(DebugSession& session, const Operands&) {
    Table table;
    Json list = Json::array();
    for (const auto& [number, breakpoint] : session.breakpoints) {
        const uint32_t hits = breakpoint.condition ? session.game().hits(number) : breakpoint.findingHits;
        table.push_back({std::to_string(number), breakpoint.text(), countOf(hits, "hit")});
        list.push_back({{"number", number}, {"condition", breakpoint.text()}, {"hits", hits}});
    }
    return Report{table.empty() ? "no breakpoints\n" : formatTable(table, "rll"), {{"breakpoints", list}}};
}

Result<Report> deleteBreakpoints(DebugSession& session, const Operands& operands) {
    std::vector<uint32_t> numbers;
    if (operands.words.empty() || operands.words[0].is("all")) {
        for (const auto& entry : session.breakpoints)
            numbers.push_back(entry.first);
    } else {
        numbers.push_back(static_cast<uint32_t>(operands.words[0].number(1, UINT32_MAX).value_or(0)));
        if (!session.breakpoints.contains(numbers[0]))
            return Error{"there is no breakpoint " + quotedName(operands.words[0].text) +
                         "; `breakpoints` lists them"};
    }
    for (const uint32_t number : numbers) {
        const auto clear = [&](const Done& done) { session.game().clearBreakpoint(number, done); };
        if (session.breakpoints[number].condition && session.game().status().connected) {
            if (auto error = session.ask(clear, "the game"))
                return *error;
        }
        session.breakpoints.erase(number);
    }
    return Report{"deleted " + countOf(numbers.size(), "breakpoint") + '\n'};
}

/// JSON strings stand for what they spell: a name that the game knows is escaped, and anything else is taken
/// as part of a recipe's text.
Result<std::string> recipeText(const History& history, std::string_view typed) {
    const std::vector<RecipeChoice> choices = recipeChoices(history);
    std::string text;
    bool inArgument = false;
    while (!typed.empty()) {
        if (typed[0] != '"' || (inArgument && text.back() != '=')) {
            const size_t length = typed[0] == '\\' && !inArgument ? std::min<size_t>(2, typed.size()) : 1;
            inArgument = inArgument || typed[0] == '=';
            text += typed.substr(0, length);
            typed.remove_prefix(length);
            continue;
        }
        const Result<std::string> name = takeJsonString(typed);
        if (!name)
            return Error{name.error()};
        const auto isIt = [&](const RecipeChoice& choice) {
            return choice.name == *name || choice.machine == *name;
        };
        text += !inArgument && std::any_of(choices.begin(), choices.end(), isIt) ? escapedForRecipe(*name)
                                                                                 : *name;
    }
    return text;
}

Result<Report> force(DebugSession& session, const Operands& operands) {
    // A game that waits for a client has registered no recipes yet; by its first frame it has.
    if (session.game().status().state == RunState::Waiting) {
        if (Result<Report> paused = pause(session, {}); !paused)
            return paused;
    }
    const HistoryPtr history = session.history();
    const Result<std::string> recipe = recipeText(*history, operands.text);
    if (!recipe)
        return Error{recipe.error()};
    if (recipe->empty())
        return Error{"usage: force RECIPE[=ARG]; `recipes` lists them"};
    const uint32_t instanceId =
        session.selectedInstance == kNone ? 0 : history->instance(session.selectedInstance).id;
    return runUntilStopped(
        session, [&](const Done& done) { session.game().force(*recipe, instanceId, done); },
        "the recipe to end", Patience::Brief);
}

Result<Report> listRecipes(DebugSession& session, const Operands&) {
    Table table;
    Json list = Json::array();
    for (const RecipeChoice& choice : recipeChoices(*session.history())) {
        table.push_back({choice.text});
        list.push_back({{"machine", choice.machine}, {"name", choice.name}, {"text", choice.text}});
    }
    return Report{table.empty() ? "the game has no recipes\n" : formatTable(table, "l"), {{"recipes", list}}};
}

Result<Report> capture(DebugSession& session, const Operands& operands) {
    bool calls = session.capturesCalls;
    bool times = session.capturesTimes;
    for (const Word& word : operands.words) {
        if (word.is("calls"))
            calls = true;
        else if (word.is("times"))
            times = true;
        else if (word.is("off"))
            calls = times = false;
        else
            return Error{unknownName("thing to capture", word.text, {"calls", "times", "off"})};
    }
    if (auto error =
            session.ask([&](const Done& done) { session.game().capture(calls, times, done); }, "the game"))
        return *error;
    session.capturesCalls = calls;
    session.capturesTimes = times;
    return Report{std::string("call stacks ") + (calls ? "on" : "off") + ", phase times " +
                      (times ? "on\n" : "off\n"),
                  {{"capture", {{"calls", calls}, {"times", times}}}}};
}

/// A recipe may take several frames, and one that only asks for its changes takes a frame more.
std::optional<Error> finishForcedStart(DebugSession& session) {
    constexpr int kMostFrames = 3600;
    GameSource& game = session.game();
    session.catchUp();
    for (int frame = 0; frame < kMostFrames && game.status().reason != StopReason::Breakpoint; ++frame) {
        const HistoryPtr history = game.history();
        if (!history->forcings().empty()) {
            const Forcing& forcing = history->forcing(0);
            if (forcing.outcome != format::ForceOutcome::Done)
                return Error{"the game was restarted, but started as usual: " + forcing.message};
            if (history->now.frame > forcing.at.frame || forcing.instance == kNone ||
                (history->instance(forcing.instance).top != kNone &&
                 pendingRequestsAt(*history, forcing.instance, history->now).empty()))
                break;
        }
        if (auto error = session.ask([&game](const Done& done) { game.step(1, done); }, "the forced start"))
            return error;
    }
    return std::nullopt;
}

Result<Report> restart(DebugSession& session, const Operands&) {
    if (session.game().isRemote())
        return Error{
            "cannot restart a game that is reached over TCP; start it yourself, with STATESCOPE_START"};
    Result<Launch> launch = restartAt(*session.history(), session.instance(), session.when());
    if (!launch)
        return Error{"cannot restart here: " + launch.error()};
    launch->apart = true;
    session.game().endGame();
    if (auto error =
            session.await([&] { return session.game().isOver(); }, "the game to quit", Patience::Brief))
        return *error;

    session.adopt(GameSource::launch(*launch, DebugSession::sourceOptions()));
    GameSource& game = session.game();
    for (const auto& [number, breakpoint] : session.breakpoints) {
        if (breakpoint.condition)
            game.setBreakpoint(number, *breakpoint.condition, ignore);
    }
    game.capture(session.capturesCalls, session.capturesTimes, ignore);
    const auto pauseAtStart = [&](const Done& done) {
        game.pause(done);
        session.release();
    };
    if (auto error = session.ask(pauseAtStart, "the game to start"))
        return *error;
    if (auto error = finishForcedStart(session))
        return *error;
    return Report{"restarted as pid " + std::to_string(game.pid()) + " in " + printable(launch->start) +
                      ". " + kRestartCaveat + '\n' + session.stateText(),
                  {{"pid", game.pid()}, {"recipe", launch->start}, {"warning", kRestartCaveat}}};
}

Result<Report> save(DebugSession& session, const Operands& operands) {
    std::string_view typed = operands.text;
    const Result<std::string> name =
        typed.starts_with('"') ? takeJsonString(typed) : Result<std::string>(operands.text);
    if (!name || name->empty())
        return Error{name ? "usage: save FILE" : name.error()};
    const std::unique_ptr<Saving> saving = session.game().save(QString::fromStdString(*name));
    std::optional<QString> error;
    QObject::connect(saving.get(), &Saving::finished,
                     [&error](bool, const QString& message) { error = message; });
    waitUntil([&] { return error.has_value(); });
    if (const QString message = error.value_or(QString()); !message.isEmpty())
        return Error{message.toStdString()};
    return Report{"saved " + quotedPath(saving->path()).toStdString() + '\n'};
}

} // namespace

std::vector<Verb> steeringVerbs() {
    return {
        {"pause", "", "Stop before the next frame", 0, pause},
        {"continue", "", "Let the game run, and answer at once", 0, resume},
        {"step", "[FRAMES]", "Run exactly so many frames, or one", 1, step},
        {"next", "[MACHINE]", "Run to the next transition", 1, next},
        {"break", "CONDITION", "Set a breakpoint", Verb::kFreeText, setBreakpoint},
        {"wait", "", "Wait until a breakpoint stops the game", 0, wait},
        {"breakpoints", "", "List the breakpoints and their hits", 0, listBreakpoints},
        {"delete", "[NUMBER]", "Delete a breakpoint, or all", 1, deleteBreakpoints},
        {"force", "RECIPE[=ARG]", "Run a recipe", Verb::kFreeText, force},
        {"recipes", "", "List what can be forced", 0, listRecipes},
        {"restart", "", "Relaunch the game, paused, into the cursor's stack", 0, restart},
        {"capture", "[calls|times|off]", "Gather call stacks, or time per state and phase", 2, capture},
        {"save", "FILE", "Save the history as a recording", Verb::kFreeText, save},
    };
}

} // namespace inspector::cli
