#include "cli/debug/debug_session.h"

#include "cli/output.h"
#include "cli/waiting.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QCoreApplication>

namespace inspector::cli {

Result<int64_t> Operands::number(size_t index, const char* what, int64_t least, int64_t most,
                                 int64_t fallback) const {
    if (index >= words.size())
        return fallback;
    if (const std::optional<int64_t> value = words[index].number(least, most))
        return *value;
    return Error{"expected " + std::string(what) + " from " + std::to_string(least) + " to " +
                 std::to_string(most) + ", not " + jsonString(words[index].text)};
}

std::string DebugBreakpoint::text() const {
    return condition ? textOf(*condition) : rule.empty() ? "finding" : "finding " + rule;
}

DebugSession::DebugSession(std::optional<double> timeoutSeconds, std::shared_ptr<const Flow> flow)
    : m_timeoutSeconds(timeoutSeconds), m_flow(std::move(flow)) {}

SourceOptions DebugSession::sourceOptions() {
    SourceOptions options;
    options.saysGo = false;
    return options;
}

void DebugSession::adopt(std::unique_ptr<GameSource> game) {
    m_game = std::move(game);
    m_released = false;
    m_checker = std::make_unique<Checker>(m_flow);
    m_occurrences.clear();
    m_findingBreakpoint = 0;
    cursor.reset();
    selectedMachine = selectedInstance = kNone;
    QObject::connect(m_game.get(), &Source::historyChanged, m_game.get(), [this] {
        const auto stopsAtFindings = [](const auto& entry) { return !entry.second.condition; };
        if (std::any_of(breakpoints.begin(), breakpoints.end(), stopsAtFindings))
            watchFindings();
    });
}

std::optional<Error> DebugSession::await(const std::function<bool()>& condition, const char* what,
                                         Patience patience) {
    constexpr double kBriefSeconds = 30;
    const double seconds = m_timeoutSeconds.value_or(patience == Patience::Brief ? kBriefSeconds : -1);
    const QDeadlineTimer deadline(seconds < 0 ? -1 : static_cast<qint64>(seconds * 1000));
    waitUntil([&] { return condition() || m_game->isOver() || interrupted; }, deadline);
    if (condition())
        return std::nullopt;
    if (m_game->isOver())
        return gone();
    if (std::exchange(interrupted, false))
        return Error{"interrupted while waiting for " + std::string(what)};
    std::string message =
        "timed out after " + QString::number(seconds).toStdString() + " s waiting for " + what;
    if (m_game->status().frozen)
        message += "; the game is frozen by a signal or a native debugger";
    else if (history()->now.frame <= 0 && patience == Patience::Brief)
        message += "; the game must call statescope_tick() once a frame";
    return Error{message};
}

std::optional<Error> DebugSession::ask(const Send& send, const char* what, Patience patience,
                                       const std::function<bool()>& orUntil) {
    if (m_game->isOver())
        return gone();
    // The answer may come after we have stopped waiting.
    const auto answer = std::make_shared<std::optional<Answer>>();
    send([answer](const Answer& given) { *answer = given; });
    if (auto error = await([&] { return answer->has_value() || (orUntil && orUntil()); }, what, patience))
        return error;
    const Answer given = answer->value_or(Answer{});
    if (given.ok)
        return std::nullopt;
    return history()->ending != Ending::Running ? gone() : Error{given.message.toStdString()};
}

void DebugSession::catchUp() {
    QCoreApplication::processEvents();
    if (m_game->status().frozen || !m_game->status().connected)
        return;
    // Any answer follows all that the game did before it, and this command changes nothing.
    ask([this](GameSource::Done done) { m_game->capture(capturesCalls, capturesTimes, std::move(done)); },
        "the game", Patience::Brief, [this] { return m_game->status().frozen; });
}

void DebugSession::release() {
    if (!std::exchange(m_released, true))
        m_game->go([](const Answer&) {});
}

Error DebugSession::gone() const {
    if (m_game->stage() == Source::Stage::Failed)
        return {m_game->error().toStdString()};
    return {"the game has ended: " + endingText(*history())};
}

When DebugSession::when() const {
    return cursor.value_or(history()->now);
}

Index DebugSession::machine() const {
    return selectedMachine != kNone ? selectedMachine : mainMachine(*history());
}

Index DebugSession::instanceOf(Index machine) const {
    const History& held = *history();
    if (machine == kNone)
        return kNone;
    if (selectedInstance != kNone && machine == selectedMachine)
        return selectedInstance;
    if (cursor) {
        for (const Index instance : held.machine(machine).instances) {
            if (isOpenAt(held, instance, *cursor))
                return instance;
        }
    }
    return mainInstance(held, machine);
}

uint32_t DebugSession::breakpointHit() const {
    const GameStatus& status = m_game->status();
    if (!status.stopped())
        return 0;
    if (status.reason == StopReason::Breakpoint)
        return status.breakpoint;
    return status.stops == m_findingStop ? m_findingBreakpoint : 0;
}

std::string DebugSession::runStateText() const {
    const GameStatus& status = m_game->status();
    if (history()->ending != Ending::Running)
        return endingText(*history());
    if (status.frozen)
        return "frozen";
    constexpr const char* kNames[] = {"running", "paused", "held inside a transition", "waiting to start"};
    return kNames[std::min<size_t>(static_cast<size_t>(status.state), std::size(kNames) - 1)];
}

std::string DebugSession::stateText() const {
    const History& held = *history();
    std::string text = runStateText() + " at " + whenText(held, held.now);
    if (const auto hit = breakpoints.find(breakpointHit()); hit != breakpoints.end())
        text += ", by breakpoint " + std::to_string(hit->first) + ": " + hit->second.text();
    if (cursor) {
        text = "history at " + whenText(held, *cursor) + ", after transition " +
               std::to_string(cursor->position) + " of " + std::to_string(held.transitions().size()) +
               " (the game is " + runStateText() + ')';
    }
    Table stacks;
    for (Index machine = 0; machine < held.machines().size(); ++machine) {
        const Index instance = instanceOf(machine);
        if (instance == kNone)
            continue;
        std::string name = held.machine(machine).name;
        if (held.machine(machine).instances.size() > 1)
            name += " #" + std::to_string(held.instance(instance).ordinal);
        stacks.push_back({name, stackText(held, topAt(held, instance, when()))});
    }
    return text + '\n' + formatTable(stacks, "ll", "  ");
}

Json DebugSession::stateJson() const {
    const History& held = *history();
    const GameStatus& status = m_game->status();
    Json json{{"ok", true},
              {"paused", status.stopped()},
              {"frame", std::max<int64_t>(when().frame, 0)},
              {"stacks", Json::object()}};
    for (Index machine = 0; machine < held.machines().size(); ++machine) {
        const Index instance = instanceOf(machine);
        json["stacks"][held.machine(machine).name] =
            namesOf(held, instance == kNone ? kNone : topAt(held, instance, when()));
    }
    if (cursor)
        json["cursor"] = cursor->position;
    if (const uint32_t hit = breakpointHit(); hit != 0)
        json["breakpoint"] = hit;
    if (status.connected && status.state == RunState::Held)
        json["held"] = true;
    if (status.connected && status.state == RunState::Waiting)
        json["waiting"] = true;
    if (status.frozen)
        json["frozen"] = true;
    if (held.ending != Ending::Running)
        json["end"] = nameOf(held.ending);
    return json;
}

const std::vector<Finding>& DebugSession::findings() {
    watchFindings();
    return m_checker->findings();
}

void DebugSession::watchFindings() {
    m_checker->update(*history());
    const std::vector<Finding>& found = m_checker->findings();
    m_occurrences.resize(found.size());
    uint32_t matched = 0;
    for (size_t i = 0; i < found.size(); ++i) {
        const Index fresh =
            found[i].occurrences.size() - std::exchange(m_occurrences[i], found[i].occurrences.size());
        for (auto& [number, breakpoint] : breakpoints) {
            if (fresh > 0 && !breakpoint.condition &&
                (breakpoint.rule.empty() || breakpoint.rule == found[i].rule)) {
                breakpoint.findingHits += fresh;
                matched = number;
            }
        }
    }
    if (matched == 0)
        return;
    m_game->pause([this, matched](const Answer& answer) {
        m_findingBreakpoint = answer.ok ? matched : 0;
        m_findingStop = m_game->status().stops;
    });
}

} // namespace inspector::cli
