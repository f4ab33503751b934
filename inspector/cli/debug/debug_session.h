// Lets the commands of `statescope debug` wait for the Debugger, and says what a command looks like.
#pragma once

#include "cli/summary.h"
#include "debugger/cursor.h"
#include "debugger/debugger.h"
#include "debugger/symbolizer.h"
#include "debugger/tokens.h"

#include <nlohmann/json.hpp>

namespace inspector::cli {

/// A command's answer in both forms.
struct Report {
    /// Whole lines, safe for a terminal.
    std::string text;
    /// The keys to add to those that every answer has.
    Json json = Json::object();
};

struct Operands {
    /// All that follows the command's name.
    std::string text;
    /// Empty for a command that takes kFreeText.
    std::vector<Word> words;

    /// `fallback` if there is no such word.
    Result<int64_t> number(size_t index, const char* what, int64_t least, int64_t most,
                           int64_t fallback) const;
    /// The one that the first word names; `fallback` if there are no words.
    Result<Index> machine(const HistoryPtr& history, Index fallback) const;
};

class DebugSession;

struct Verb {
    static constexpr size_t kFreeText = SIZE_MAX;
    const char* name;
    const char* usage;
    const char* help;
    size_t mostWords;
    /// The history is the snapshot of the moment at which the command was read.
    Result<Report> (*run)(DebugSession&, const HistoryPtr&, const Operands&);
};
/// Those that act on the game, move the cursor, look at the history, its log and its values, and list or
/// choose machines.
std::vector<Verb> steeringVerbs();
std::vector<Verb> cursorVerbs();
std::vector<Verb> viewingVerbs();
std::vector<Verb> logVerbs();
std::vector<Verb> valueVerbs();
std::vector<Verb> machineVerbs();

constexpr const char* kNoMachineYet = "the game has not opened a machine yet";
/// "shape", and those of "parent", "instance" and "label" that apply. `instance` may be kNone.
Json identityJson(const History& history, Index machine, Index instance);
/// "nested, inside Gameplay of screens"; empty for a stack without a parent.
std::string shapeAndHomeText(const History& history, Index machine, Index instance);

/// A game that waits for a client goes on waiting, so that breakpoints can be set first.
inline const SourceOptions kDebugSourceOptions{.saysGo = false};

class DebugSession {
public:
    /// Commands that let the game run have no time limit unless the user gave one.
    enum class Timeout : uint8_t { Default, None };
    using Send = std::function<void(Debugger::Done)>;

    DebugSession(std::optional<double> timeoutSeconds, std::shared_ptr<const Flow> flow)
        : m_timeoutSeconds(timeoutSeconds), m_flow(std::move(flow)) {}

    /// Makes this the game, which may still be loading, with a new cursor. Returns the one before.
    std::unique_ptr<Debugger> setDebugger(std::unique_ptr<Debugger> debugger);
    Debugger& debugger() const { return *m_debugger; }
    Source& source() const { return m_debugger->source(); }
    /// Not for a file; see needGame().
    GameSource& game() const { return *m_debugger->game(); }
    /// That of a game which is not connected, for a file.
    GameStatus status() const { return m_debugger->game() ? game().status() : GameStatus(); }
    /// Fails for a file.
    std::optional<Error> needGame() const;
    /// For a command that drops the history. While there are unsaved notes it fails, unless the command
    /// before failed for that reason.
    std::optional<Error> mayLoseNotes(const std::string& command);
    /// Keep the pointer: waiting replaces the snapshot.
    HistoryPtr history() const { return m_debugger->history(); }

    /// Fails if the game ends, the time is up, or the user presses Ctrl-C. `what` follows "waiting for".
    std::optional<Error> await(const std::function<bool()>& condition, const char* what,
                               Timeout timeout = Timeout::Default);
    /// Sends a command and waits for its answer, or for `orUntil`.
    std::optional<Error> ask(const Send& send, const char* what, Timeout timeout = Timeout::Default,
                             const std::function<bool()>& orUntil = {});
    /// Waits until the game has taken the changes made so far, and fails if it has refused one.
    std::optional<Error> confirm();
    /// Brings the history and the findings up to this moment, as far as the game can be asked.
    void catchUp();

    /// The instance that commands look at.
    Index instance() const { return cursor.openInstanceOf(cursor.machine()); }
    /// A line on how the game stands, and one for each machine's stack.
    std::string stateText() const;
    /// The keys that every good answer has.
    Json stateJson() const;

    Cursor cursor;
    BreakpointList breakpoints;
    bool interrupted = false;
    /// Counts the commands that were read.
    uint64_t commands = 0;
    /// The files that `save` must not replace.
    QStringList inputs;
    Symbolizer symbolizer;

private:
    /// Says how the game ended, or why else it is out of reach.
    Error endedError() const;
    std::string runStateText() const;
    /// The one whose transition stopped the game, while the cursor is there; else kNone.
    Index stoppedInstance() const;

    std::optional<double> m_timeoutSeconds;
    std::shared_ptr<const Flow> m_flow;
    std::unique_ptr<Debugger> m_debugger;
    std::optional<uint64_t> m_warnedOfNotesAt;
};

} // namespace inspector::cli
