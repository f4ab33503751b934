#include "sources/game/game_source.h"

#include "sources/game/game_feed.h"

#include <QCoreApplication>
#include <QFile>
#include <QPointer>
#include <QTimer>

#include <csignal>

namespace inspector {
namespace {

using format::RunAction;

constexpr int kQuitPatienceMs = 3000;
/// Far beyond any name, and well within a record.
constexpr size_t kLongestText = 32'768;

/// By its journal, because a process ID may be reused.
std::optional<FoundGame> findGame(const QString& journal) {
    for (const FoundGame& game : findGames()) {
        if (game.journal == journal)
            return game;
    }
    return std::nullopt;
}

/// A game that we ended ourselves did not crash, so it leaves no crash journal.
void seeOff(const QString& journal, int waitedMs) {
    constexpr int kStepMs = 100;
    const std::optional<FoundGame> game = findGame(journal);
    if (game && !game->alive())
        QFile::remove(journal);
    if (!game || !game->alive() || waitedMs > 2 * kQuitPatienceMs)
        return;
    if (waitedMs == kQuitPatienceMs)
        ::kill(static_cast<pid_t>(game->pid), SIGKILL);
    QTimer::singleShot(kStepMs, QCoreApplication::instance(), [=] { seeOff(journal, waitedMs + kStepMs); });
}

} // namespace

GameSource::GameSource(uint32_t pid, const SourceOptions& options)
    : Source(Type::Game, {}, options), m_pid(pid) {}

std::unique_ptr<GameSource> GameSource::attach(uint32_t pid, const SourceOptions& options) {
    std::unique_ptr<GameSource> source(new GameSource(pid, options));
    source->start(makeAttachFeed(pid, options.saysGo));
    return source;
}

std::unique_ptr<GameSource> GameSource::launch(const Launch& launch, const SourceOptions& options) {
    std::unique_ptr<GameSource> source(new GameSource(0, options));
    source->start(makeLaunchFeed(launch, options.saysGo));
    return source;
}

std::unique_ptr<GameSource> GameSource::connectTo(const QString& address, const QString& token,
                                                  const SourceOptions& options) {
    std::unique_ptr<GameSource> source(new GameSource(0, options));
    source->m_remote = true;
    source->start(makeRemoteFeed(address, token.isEmpty() ? qgetenv("STATESCOPE_TOKEN") : token.toUtf8(),
                                 options.saysGo));
    return source;
}

void GameSource::go(Done done) {
    run(RunAction::Go, 0, {}, std::move(done));
}

void GameSource::pause(Done done) {
    run(RunAction::Pause, 0, {}, std::move(done));
}

void GameSource::resume(Done done) {
    run(RunAction::Continue, 0, {}, std::move(done));
}

void GameSource::step(uint32_t frames, Done done) {
    run(RunAction::Step, frames, {}, std::move(done));
}

void GameSource::runToTransition(const std::string& machine, Done done) {
    run(RunAction::Next, 0, machine, std::move(done));
}

void GameSource::run(RunAction action, uint32_t frames, const std::string& machine, Done done) {
    const format::Run body{++m_lastCommand, action, frames, static_cast<uint32_t>(machine.size())};
    send(body.command, recordOf(body, machine), std::move(done));
}

void GameSource::force(const std::string& recipe, uint32_t instanceId, Done done) {
    const format::Force body{++m_lastCommand, instanceId, static_cast<uint32_t>(recipe.size()), 0};
    send(body.command, recordOf(body, recipe), std::move(done));
}

void GameSource::setBreakpoint(uint32_t number, const Breakpoint& breakpoint, Done done) {
    m_hits.erase(number);
    const uint32_t command = ++m_lastCommand;
    send(command, encodeBreakpoint(command, number, breakpoint), std::move(done));
}

void GameSource::clearBreakpoint(uint32_t number, Done done) {
    const format::ClearBreakpoint body{++m_lastCommand, number};
    send(body.command, recordOf(body), std::move(done));
}

uint32_t GameSource::hits(uint32_t number) const {
    const auto found = m_hits.find(number);
    return found == m_hits.end() ? 0 : found->second;
}

void GameSource::capture(bool callStacks, bool phaseTimes, Done done) {
    using format::Capture;
    const Capture body{++m_lastCommand,
                       (callStacks ? Capture::kCallStacks : 0) | (phaseTimes ? Capture::kPhaseTimes : 0)};
    send(body.command, recordOf(body), std::move(done));
}

void GameSource::send(uint32_t command, std::string record, Done done) {
    m_unanswered[command] = std::move(done);
    if (record.size() > kLongestText) {
        const Answer refusal{false, "that is too long to send to the game"};
        return QTimer::singleShot(0, this, [this, command, refusal] { answer(command, refusal); });
    }
    auto* game = static_cast<GameFeed*>(feed());
    QMetaObject::invokeMethod(game,
                              [game, command, record = std::move(record)] { game->send(command, record); });
}

void GameSource::answer(uint32_t command, const Answer& answer) {
    const auto waiting = m_unanswered.extract(command);
    if (waiting && waiting.mapped())
        waiting.mapped()(answer);
    else if (waiting && !answer.ok)
        emit commandFailed(answer.message);
}

void GameSource::sendSignal(int signal) {
    if (m_launchedPid != 0 && !m_programExit && !isOver()) {
        ::kill(static_cast<pid_t>(m_launchedPid), signal);
    } else if (const std::optional<FoundGame> game = findGame(path())) {
        if (game->alive())
            ::kill(static_cast<pid_t>(game->pid), signal);
    } else if (stage() == Stage::Loading && !m_remote) {
        QTimer::singleShot(10, this, [this, signal] { sendSignal(signal); });
    }
}

void GameSource::endGame() {
    const std::optional<FoundGame> game = findGame(path());
    if (!game) {
        if (m_launchedPid != 0 && !m_programExit && !isOver())
            ::kill(static_cast<pid_t>(m_launchedPid), SIGTERM);
        return;
    }
    if (!game->alive())
        return;
    ::kill(static_cast<pid_t>(game->pid), SIGTERM);
    ::kill(static_cast<pid_t>(game->pid), SIGCONT);
    // A game that handles the signal needs a frame in which to quit.
    resume([](const Answer&) {});
    seeOff(game->journal, 0);
}

void GameSource::absorb(const FeedUpdate& update) {
    Source::absorb(update);
    m_pid = update.pid;
    m_launchedPid = update.launchedPid;
    m_status = update.status;
    m_programExit = update.programExit;
    for (const auto& [number, count] : update.hits)
        m_hits[number] = count;
}

void GameSource::announce(const FeedUpdate& update) {
    const QPointer<GameSource> alive(this);
    if (std::exchange(m_announcedStatus, m_status) != m_status)
        emit statusChanged();
    if (alive && !update.hits.empty())
        emit hitsChanged();
    if (alive && update.hookOverdue)
        emit hookOverdue();
    for (const auto& [command, reply] : update.answers) {
        if (alive)
            answer(command, reply);
    }
}

} // namespace inspector
