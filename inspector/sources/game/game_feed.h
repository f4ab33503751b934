// Follows a running game: through its socket while it answers, and through its journal when it does not.
#pragma once

#include "format/codec.h"
#include "sources/feed.h"
#include "sources/game/discovery.h"

#include <set>

class QIODevice;

namespace statescope::journal {
class JournalReader;
}

namespace inspector {

/// A command as the socket carries it.
template <class Body>
std::string recordOf(const Body& body, std::string_view tail = {}) {
    std::string record;
    format::append(record, body, {tail});
    return record;
}

/// While looking for a game. Short at first, for games that start at once, and never so short that waiting
/// costs much.
inline int pollDelayMs(const QElapsedTimer& waited) {
    return static_cast<int>(std::clamp<qint64>(waited.elapsed() / 8, 2, 100));
}

/// A subclass finds the game, and hands over its journal, or a connection if no journal is in reach.
class GameFeed : public Feed {
public:
    GameFeed();
    ~GameFeed() override;

    /// A command's record, which waits if the game has not been reached yet.
    void send(uint32_t command, const std::string& record);
    void stop() override;
    /// Only a launch has a script.
    virtual void addToScript(const std::vector<format::PlayerEvent>&) {}

protected:
    void followGame(const FoundGame& game);
    /// Takes an open connection to a hook.
    void talkTo(std::unique_ptr<QIODevice> connection, std::string_view token = {});
    /// Commits the game's next records.
    virtual void takeRecords(std::string_view records) { commit(records); }
    /// All of the game's history has been read.
    virtual void gameEnded() { finish(); }
    void aboutToEnd() override;
    QString subject() const override { return QStringLiteral("the game with pid %1").arg(state().pid); }

private:
    void connectSocket();
    void receive();
    void take(const format::Record& record);
    void takeStatus(const format::Status& status);
    void takeReply(uint32_t command, const Answer& answer);
    void commitBatch(std::string_view records);
    void hangUp();
    void loseConnection();
    void onSilence();
    /// Returns false if there is no need to come back.
    bool readJournal();
    void refuseCommands(const QString& reason);

    std::unique_ptr<statescope::journal::JournalReader> m_journal;
    /// How far the history has been committed, from the socket or from the journal.
    format::JournalCursor m_cursor{};
    std::string m_lastProgress;
    bool m_journalHasMore = false;

    std::unique_ptr<QIODevice> m_connection;
    std::string m_received;
    /// Records since the last Mark. They are committed when the next one comes.
    std::string m_batch;
    QTimer* m_silence;
    int m_failedConnects = 0;
    /// There will be no other connection.
    bool m_hungUp = false;
    QElapsedTimer m_sinceHangUp;

    /// The Seek whose Reply has not come. Batches until then repeat what the journal gave.
    uint32_t m_seek = 0;
    uint32_t m_seeks = 0;
    /// Replies that came during a Seek, ahead of the history that belongs before them.
    std::vector<std::pair<uint32_t, Answer>> m_heldAnswers;

    /// What the hook said about a Hello that it refused.
    QString m_helloRefusal;
    std::string m_unsent;
    std::set<uint32_t> m_unanswered;
    /// Why commands fail from now on; empty while they may succeed.
    QString m_refusal;
};

} // namespace inspector
