// The ways to come by a game: attaching to a process, connecting to a port, and launching.
#include "platform/files.h"
#include "sources/game/game_feed.h"
#include "sources/os/child_process.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <QFile>
#include <QFileInfo>
#include <QNetworkProxy>
#include <QRandomGenerator>
#include <QTcpSocket>
#include <QTimer>
#include <QUrl>

namespace inspector {
namespace {

/// Short at first, for games that start at once, and never so short that waiting costs much.
int pollDelayMs(const QElapsedTimer& waited) {
    return static_cast<int>(std::clamp<qint64>(waited.elapsed() / 8, 2, 100));
}

class AttachFeed : public GameFeed {
public:
    AttachFeed(uint32_t pid, bool saysGo) : GameFeed(saysGo) { state().pid = pid; }

private:
    /// `game & statescope show --pid $!` gets here before the game has started its hook.
    static constexpr int kPatienceMs = 3000;

    void begin() override {
        m_waited.start();
        search();
    }

    void search() {
        if (isOver())
            return;
        if (const QString problem = gamesFolderProblem(); !problem.isEmpty())
            return fail(problem);
        const uint32_t pid = state().pid;
        const bool exists = processExists(pid);
        const std::vector<FoundGame> games = findGames();
        const auto game = std::find_if(games.begin(), games.end(),
                                       [pid](const FoundGame& found) { return found.pid == pid; });
        // A living process with a crash journal is either that game, not yet reaped, or a new one with its
        // ID.
        if (game != games.end() && (game->alive() || !exists || m_waited.hasExpired(kPatienceMs)))
            return followGame(*game);
        if (!exists)
            return fail(
                QStringLiteral(
                    "there is no process %1, and no crash journal of one; `statescope list` shows the games")
                    .arg(pid));
        if (m_waited.hasExpired(kPatienceMs)) {
            return fail("process " + QString::number(pid) + " has no journal in " +
                        quotedPath(gamesFolder()) +
                        ": it does not use the StateScope hook, or has another STATESCOPE_DIR; `statescope "
                        "list` shows the games");
        }
        QTimer::singleShot(pollDelayMs(m_waited), this, &AttachFeed::search);
    }

    QElapsedTimer m_waited;
};

class RemoteFeed : public GameFeed {
public:
    RemoteFeed(const QString& address, QByteArray token, bool saysGo)
        : GameFeed(saysGo), m_token(std::move(token)) {
        state().path = address;
    }

private:
    static constexpr int kPatienceMs = 15'000;

    void begin() override {
        const QUrl url("tcp://" + state().path, QUrl::StrictMode);
        if (url.host().isEmpty() || url.port() <= 0 || !url.path().isEmpty())
            return fail(quotedPath(state().path) +
                        " is not an address; write HOST:PORT, as in 127.0.0.1:7070");
        if (m_token.isEmpty())
            return fail(subject() +
                        " demands a token; set STATESCOPE_TOKEN to the game's, or give it with the address");
        auto* socket = new QTcpSocket(this);
        // The token must go to the address that was given, and nowhere else.
        socket->setProxy(QNetworkProxy::NoProxy);
        const auto failure = connect(socket, &QTcpSocket::errorOccurred, this, [this, socket] {
            fail("cannot connect to " + subject() + ": " + socket->errorString() +
                 "; start the game with STATESCOPE_LISTEN set to its port, and forward that port if it is "
                 "elsewhere");
        });
        connect(socket, &QTcpSocket::connected, this, [this, socket, failure] {
            disconnect(failure);
            if (isOver())
                return socket->abort();
            socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            socket->setSocketOption(QAbstractSocket::KeepAliveOption, 1);
            socket->setParent(nullptr);
            talkTo(std::unique_ptr<QIODevice>(socket), m_token.toStdString());
        });
        QTimer::singleShot(kPatienceMs, this, [this] {
            if (history().game.pid == 0)
                fail(subject() + " does not answer: it is frozen, or something else has that port");
        });
        socket->connectToHost(url.host(), static_cast<quint16>(url.port()));
    }

    QString subject() const override { return "the game at " + quotedPath(state().path); }

    QByteArray m_token;
};

/// The program may be a script, so the game is known by a number that it inherits, not by its process ID.
class LaunchFeed : public GameFeed {
public:
    LaunchFeed(Launch launch, bool saysGo) : GameFeed(saysGo), m_launch(std::move(launch)) {}

private:
    static constexpr int kOverdueMs = 5000;
    static constexpr int kOthersPollMs = 500;
    /// How long a script's background processes get to use the hook, after the script has ended.
    static constexpr int kSurvivorsMs = 10'000;

    void begin() override {
        if (const QString problem = gamesFolderProblem(); !problem.isEmpty())
            return fail(problem);
        if (!statescope::platform::makeFolder(QFile::encodeName(gamesFolder()).constData()) ||
            !QFileInfo(gamesFolder()).isWritable()) {
            return fail("the game could not keep its journal in " + quotedPath(gamesFolder()) +
                        ", which cannot be made or written to; set STATESCOPE_DIR to another folder");
        }
        // The wait ends as soon as we attach; its length matters only if this process dies first.
        std::vector<std::string> variables{"STATESCOPE_WAIT=30", "STATESCOPE_OFF=0",
                                           "STATESCOPE_LAUNCH=" + std::to_string(m_launchId)};
        if (!m_launch.start.empty())
            variables.push_back("STATESCOPE_START=" + m_launch.start);
        // A relative one would mean another folder to a game that starts elsewhere.
        if (!qEnvironmentVariableIsEmpty("STATESCOPE_DIR"))
            variables.push_back("STATESCOPE_DIR=" + QFile::encodeName(gamesFolder()).toStdString());
        m_child = std::make_unique<ChildProcess>(m_launch, variables, [this](ProgramExit exit) {
            QMetaObject::invokeMethod(this, [this, exit] { programEnded(exit); });
        });
        if (const int error = m_child->startError(); error != 0) {
            state().programExit = ProgramExit{error};
            return fail(QString::fromStdString(cannotStart(m_launch, error)));
        }
        state().launchedPid = m_child->pid();
        publishNow();
        m_waited.start();
        search();
    }

    void search() {
        if (isOver())
            return;
        const bool hopeless =
            state().programExit && (!m_child->hasSurvivors() || m_sinceExit.hasExpired(kSurvivorsMs));
        const std::vector<FoundGame> games = findGames();
        const auto isOurs = [this](const FoundGame& game) { return game.launchId == m_launchId; };
        if (const auto oldest = std::find_if(games.rbegin(), games.rend(), isOurs); oldest != games.rend()) {
            followGame(*oldest);
            return QTimer::singleShot(kOthersPollMs, this, &LaunchFeed::watchForOthers);
        }
        if (hopeless)
            return fail(QString::fromStdString(neverUsedHook()));
        if (!m_toldOverdue && m_waited.hasExpired(kOverdueMs)) {
            m_toldOverdue = state().hookOverdue = true;
            publishNow();
        }
        QTimer::singleShot(pollDelayMs(m_waited), this, &LaunchFeed::search);
    }

    std::string neverUsedHook() const {
        const ProgramExit exit = state().programExit.value_or(ProgramExit{});
        const std::string how = exit.signal != 0 ? "died of " + signalName(recordedSignal(exit.signal))
                                                 : "exited with code " + std::to_string(exit.code);
        return jsonString(m_launch.program) + ' ' + how +
               " without using the StateScope hook, so there is no history; a game must call "
               "statescope_open(), "
               "and be built without STATESCOPE_DISABLE";
    }

    /// A script may start more games, such as a server and a client, and each of them waits to be told to go.
    void watchForOthers() {
        if (isOver())
            return;
        for (const FoundGame& game : findGames()) {
            if (game.launchId == m_launchId && game.alive() && game.journal != state().path &&
                m_others.insert(game.journal).second)
                release(game);
        }
        QTimer::singleShot(kOthersPollMs, this, &LaunchFeed::watchForOthers);
    }

    void release(const FoundGame& game) {
        constexpr size_t kMostNotes = 10;
        SourceOptions options;
        options.savable = false;
        GameSource* other = GameSource::attach(game.pid, options).release();
        other->setParent(this);
        connect(other, &Source::stageChanged, other, &QObject::deleteLater);
        if (m_others.size() <= kMostNotes && history().game.pid != 0) {
            addNote("The launch also started " + jsonString(game.name.toStdString()) + " (pid " +
                    std::to_string(game.pid) + "), which is not part of this history.");
        }
    }

    void programEnded(ProgramExit exit) {
        if (isOver())
            return;
        state().programExit = exit;
        m_sinceExit.start();
        publishSoon();
        if (m_gameEnded)
            conclude(exit);
    }

    void gameEnded() override {
        m_gameEnded = true;
        if (const std::optional<ProgramExit> exit = state().programExit)
            conclude(*exit);
    }

    /// Only the launcher learns the signal or the exit code.
    void conclude(ProgramExit exit) {
        using format::EndKind;
        constexpr int kShellSignalBase = 128;
        const bool crashed = history().ending == Ending::Crashed;
        if (state().pid == state().launchedPid) {
            if (exit.signal != 0)
                addEnd(EndKind::Crashed, recordedSignal(exit.signal));
            else
                addEnd(crashed ? EndKind::Crashed : EndKind::Exited, 0, exit.code);
        } else if (crashed && (exit.signal != 0 || exit.code > kShellSignalBase)) {
            addEnd(EndKind::Crashed,
                   recordedSignal(exit.signal != 0 ? exit.signal : exit.code - kShellSignalBase));
        }
        finish();
    }

    Launch m_launch;
    uint64_t m_launchId = (QRandomGenerator::system()->generate64() >> 1) | 1;
    std::unique_ptr<ChildProcess> m_child;
    QElapsedTimer m_waited;
    QElapsedTimer m_sinceExit;
    bool m_toldOverdue = false;
    bool m_gameEnded = false;
    std::set<QString> m_others;
};

} // namespace

std::unique_ptr<GameFeed> makeAttachFeed(uint32_t pid, bool saysGo) {
    return std::make_unique<AttachFeed>(pid, saysGo);
}

std::unique_ptr<GameFeed> makeRemoteFeed(const QString& address, const QByteArray& token, bool saysGo) {
    return std::make_unique<RemoteFeed>(address, token, saysGo);
}

std::unique_ptr<GameFeed> makeLaunchFeed(const Launch& launch, bool saysGo) {
    return std::make_unique<LaunchFeed>(launch, saysGo);
}

} // namespace inspector
