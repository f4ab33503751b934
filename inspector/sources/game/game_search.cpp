// The ways to reach a game that is running: attaching to a process, and connecting to a port.
#include "sources/game/game_feed.h"
#include "sources/os/signals.h"
#include "sources/saving/safe_file.h"

#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>
#include <QUrl>

namespace inspector {
namespace {

class AttachFeed : public GameFeed {
public:
    explicit AttachFeed(uint32_t pid) { state().pid = pid; }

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
        const auto game = std::ranges::find(games, pid, &FoundGame::pid);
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
                        ": it does not use the StateScope hook, or has another STATESCOPE_DIR; " +
                        kPrivateFolderAdvice + "; `statescope list` shows the games");
        }
        QTimer::singleShot(pollDelayMs(m_waited), this, &AttachFeed::search);
    }

    QElapsedTimer m_waited;
};

class RemoteFeed : public GameFeed {
public:
    RemoteFeed(const QString& address, QByteArray token) : m_token(std::move(token)) {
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

} // namespace

std::unique_ptr<GameSource> GameSource::attach(uint32_t pid, const SourceOptions& options) {
    return std::unique_ptr<GameSource>(new GameSource(std::make_unique<AttachFeed>(pid), options));
}

std::unique_ptr<GameSource> GameSource::connectTo(const QString& address, const QString& token,
                                                  const SourceOptions& options) {
    const QByteArray secret = token.isEmpty() ? qgetenv("STATESCOPE_TOKEN") : token.toUtf8();
    std::unique_ptr<GameSource> source(
        new GameSource(std::make_unique<RemoteFeed>(address, secret), options));
    source->m_remote = true;
    return source;
}

} // namespace inspector
