// The hook tests' view of a game: its process, its journal and its socket.
#pragma once

#include "format/codec.h"
#include "history/build/history_builder.h"
#include "journal/journal_reader.h"
#include "support/sandbox.h"

#include <QProcess>

#include <functional>
#include <map>

namespace testing {

namespace format = statescope::format;
using inspector::History;

/// False if patience ran out first.
bool waitUntil(const std::function<bool()>& condition);

/// Runs a compiler or the like, for as long as it takes. Returns nothing, or all that it said if it failed.
QByteArray runTool(const QString& tool, const QStringList& arguments, const QStringList& environment = {});

/// The path of hook-puppet, or of the sanitizer's build of it.
QString puppetProgram();
/// Any bytes as one word of a command.
QByteArray word(const QByteArray& text);
QStringList journalsIn(const QString& folder);

/// A running hook-puppet; puppet/puppet.h has its language.
class Puppet {
public:
    /// `environment` holds NAME=VALUE entries to add. `wrapper` is a command to run it under.
    explicit Puppet(const QStringList& environment = {}, const QStringList& wrapper = {});
    ~Puppet();

    /// Commands separated by " | ". Returns the last one's answer, or "no answer".
    QByteArray ask(const QByteArray& commands);
    /// Leaves the answers to the next ask().
    void tell(const QByteArray& commands);
    /// Waits for it to have one.
    QString journal() const;
    /// Ends its input, and returns its exit code; -1 if it crashed.
    int quit();
    void kill();
    bool waitForEnd();
    QByteArray errors() { return m_process.readAllStandardError(); }
    qint64 pid() const { return m_pid; }
    QProcess& process() { return m_process; }

private:
    QProcess m_process;
    QString m_folder;
    qint64 m_pid = 0;
    qsizetype m_unanswered = 0;
};

/// Reads a journal directly, as the inspector does after a crash.
class Follower {
public:
    explicit Follower(const QString& journal, size_t budget = size_t{64} * 1024);

    /// All that has been written so far. Fails the test on any error.
    const History& history();
    const format::JournalCursor& cursor() const { return m_cursor; }

private:
    statescope::journal::JournalReader m_reader;
    size_t m_budget;
    format::JournalCursor m_cursor{};
    inspector::HistoryBuilder m_builder;
};

struct Answer {
    bool ok = false;
    QByteArray message = "no answer";
    /// The one that came with it.
    format::Status status{};
};

struct Clause {
    format::Test test;
    std::string state;
    int32_t number = 0;
};

/// Speaks the socket protocol.
class Client {
public:
    explicit Client(const QString& journal, uint16_t major = format::kMajorVersion);
    /// Over TCP, to 127.0.0.1. Without a token it does not say hello.
    Client(uint16_t port, std::optional<std::string_view> token);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client() { disconnect(); }

    void disconnect();
    bool isConnected() const { return m_socket != statescope::platform::kNoHandle; }
    void sendBytes(std::string_view bytes);

    /// Fills in the command's number, and returns it.
    template <class Body>
    uint32_t send(Body body, std::string_view tail = {}) {
        body.command = ++m_lastCommand;
        std::string bytes;
        format::append(bytes, body, {tail});
        sendBytes(bytes);
        return body.command;
    }

    uint32_t sendRun(format::RunAction action, uint32_t frames = 0, std::string_view machine = {});
    Answer await(uint32_t command);
    Answer run(format::RunAction action, uint32_t frames = 0, std::string_view machine = {});
    Answer force(std::string_view recipe, uint32_t instance = 0);
    Answer breakOn(uint32_t number, const std::vector<Clause>& clauses, uint16_t flags = 0, uint32_t hit = 0,
                   std::string_view machine = {});
    /// A round trip, after which history() has all that the game had written.
    const History& catchUp();

    /// Reads until the condition holds; false if the connection or our patience ends first.
    bool readUntil(const std::function<bool()>& condition);
    bool readUntilStopped();
    const History& history() const { return m_builder.history(); }
    const format::Status& status() const { return m_status; }
    uint32_t hits(uint32_t breakpoint) { return m_hits[breakpoint]; }
    /// Records since the last Mark.
    const std::string& uncommitted() const { return m_batch; }

private:
    void take(const format::Record& record);

    statescope::platform::Handle m_socket;
    std::string m_input;
    std::string m_batch;
    inspector::HistoryBuilder m_builder;
    format::Status m_status{};
    uint32_t m_lastCommand = 0;
    std::map<uint32_t, Answer> m_answers;
    std::map<uint32_t, uint32_t> m_hits;
};

/// "Game/Pause", for an instance counted from 0 in the order that the history met them.
QString stackOf(const History& history, inspector::Index instance = 0);
/// For the machine's oldest open instance, else its last closed.
QString stackOfMachine(const History& history, std::string_view machine);
/// Each transition as "push Game/Pause", with a "!" before a forced one.
QStringList transitionsOf(const History& history);
QString notesOf(const History& history);

} // namespace testing
