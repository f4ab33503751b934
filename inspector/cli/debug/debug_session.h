// What `statescope debug` remembers from one command to the next, and what its commands look like.
#pragma once

#include "analysis/findings.h"
#include "cli/summary.h"
#include "debugger/conditions.h"
#include "debugger/symbolizer.h"
#include "debugger/tokens.h"
#include "sources/game/game_source.h"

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
};

class DebugSession;

struct Verb {
    static constexpr size_t kFreeText = SIZE_MAX;
    const char* name;
    const char* usage;
    const char* help;
    size_t mostWords;
    Result<Report> (*run)(DebugSession&, const Operands&);
};
/// Those that act on the game, and those that look at its history.
std::vector<Verb> steeringVerbs();
std::vector<Verb> viewingVerbs();

struct DebugBreakpoint {
    /// Nothing for one that stops at a finding, which is judged here rather than in the game.
    std::optional<Breakpoint> condition;
    /// Empty: any rule.
    std::string rule;
    uint32_t findingHits = 0;

    std::string text() const;
};

class DebugSession {
public:
    /// How long a command may take: those that let the game run have no limit unless the user gave one.
    enum class Patience : uint8_t { Brief, Running };
    using Send = std::function<void(GameSource::Done)>;

    DebugSession(std::optional<double> timeoutSeconds, std::shared_ptr<const Flow> flow);
    static SourceOptions sourceOptions();

    /// Makes this the game, which may still be loading, and forgets the cursor and the selection.
    void adopt(std::unique_ptr<GameSource> game);
    GameSource& game() const { return *m_game; }
    /// Keep the pointer: waiting replaces the snapshot.
    HistoryPtr history() const { return m_game->history(); }

    // ---- Waiting ----

    /// Fails if the game ends, the time is up, or the user presses Ctrl-C. `what` follows "waiting for".
    std::optional<Error> await(const std::function<bool()>& condition, const char* what, Patience patience);
    /// Sends a command and waits for its answer, or for `orUntil`.
    std::optional<Error> ask(const Send& send, const char* what, Patience patience = Patience::Brief,
                             const std::function<bool()>& orUntil = {});
    /// Brings the history up to this moment, as far as the game can be asked.
    void catchUp();
    /// Tells a game that waits for a client to go.
    void release();
    /// Says how the game ended, or why else it is out of reach.
    Error gone() const;

    // ---- The cursor and the selection ----

    /// The cursor, else the present.
    When when() const;
    /// The selected one, else the main one; kNone if the game has none.
    Index machine() const;
    Index instance() const { return instanceOf(machine()); }
    /// The one that stands for a machine at the cursor.
    Index instanceOf(Index machine) const;
    /// A line on how the game stands, and one for each machine's stack.
    std::string stateText() const;
    /// The keys that every good answer has.
    Json stateJson() const;

    /// The number of the breakpoint at which the game is stopped, or 0.
    uint32_t breakpointHit() const;
    const std::vector<Finding>& findings();

    std::optional<When> cursor;
    Index selectedMachine = kNone;
    Index selectedInstance = kNone;
    std::map<uint32_t, DebugBreakpoint> breakpoints;
    uint32_t lastBreakpoint = 0;
    bool capturesCalls = false;
    bool capturesTimes = false;
    bool interrupted = false;
    Symbolizer symbolizer;

private:
    std::string runStateText() const;
    void watchFindings();

    std::optional<double> m_timeoutSeconds;
    std::shared_ptr<const Flow> m_flow;
    std::unique_ptr<GameSource> m_game;
    bool m_released = false;

    std::unique_ptr<Checker> m_checker;
    /// By finding: how many of its occurrences have been seen.
    std::vector<Index> m_occurrences;
    /// The breakpoint on findings that last stopped the game, and GameStatus::stops then.
    uint32_t m_findingBreakpoint = 0;
    uint32_t m_findingStop = 0;
};

} // namespace inspector::cli
