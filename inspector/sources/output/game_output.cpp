#include "sources/output/game_output.h"

#include "formats/recording.h"
#include "sources/os/game_process.h"

namespace inspector {

GameOutput::GameOutput(GameProcess& process, bool discards, Commit commit)
    : m_commit(std::move(commit)), m_relay(std::make_unique<RelayLink>()) {
    if (const std::optional<Error> error = m_relay->start(discards)) {
        std::string note;
        appendNote("The game's output is not kept as log lines: " + error->message + '.', note);
        m_merger.addLines(note);
        m_relay.reset();
        return;
    }
    process.redirectOutput(m_relay->gameEnds());
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_notifier, [this] { commitAmong({}); });
    m_notifier.setSocket(m_relay->socket());
    m_notifier.setEnabled(true);
}

void GameOutput::gameStarted() {
    if (m_relay)
        m_relay->closeGameEnds();
}

void GameOutput::useJournal(const QString& path) {
    if (m_relay)
        m_relay->useJournal(path.toStdString());
}

void GameOutput::commitAmong(std::string_view records) {
    // A script that started the game may still be in the middle of a line.
    if (m_relay)
        m_merger.addLines(OutputMerger::hasEnd(records) ? m_relay->flush(false) : m_relay->receive());
    if (m_relay && m_relay->isOver())
        stop();
    m_commit(m_merger.merge(records));
}

void GameOutput::flush() {
    if (m_relay)
        m_merger.addLines(m_relay->flush(true));
    m_commit(m_merger.takeRest());
}

void GameOutput::stop() {
    m_notifier.setEnabled(false);
    m_relay.reset();
}

} // namespace inspector
