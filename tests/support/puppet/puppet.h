// The tests' scripted game. Without arguments it does what its stdin tells it, one command a line and at
// once, and answers each with one line.
//
// With arguments it is a game that runs by itself; see startGame(). It does one line a frame, first from its
// arguments and then from stdin, and such a line may have several commands, separated by "; ". The first
// argument is done before any frame, unless a forced start takes its place. After each line it prints what
// the commands answered, and "done FRAME".
//
// Words are separated by spaces and percent-encoded; "~" is a null pointer. A command that is another's
// argument has commas for its spaces. Machines go by the order in which they were opened, from 0. After
// "use NAME" commands leave their machine out, and get the one that was last used or opened.
#pragma once

#include <statescope/statescope.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace puppet {

struct Words {
    std::vector<std::string> all;

    /// These count from the word after the command's name.
    size_t count() const { return all.size() - 1; }
    const char* text(size_t index) const;
    long long number(size_t index) const;
    /// The word's place among the names, or else its number.
    int choice(size_t index, const std::vector<std::string>& names) const;
    statescope_machine* machine(size_t index = 0) const;
};

using Command = std::function<std::string(const Words&)>;
using Commands = std::map<std::string, Command>;

/// Adapts a command that has nothing to say.
inline Command quiet(const std::function<void(const Words&)>& action) {
    return [action](const Words& words) {
        action(words);
        return std::string();
    };
}

/// The C API, call by call. The first word of each is a machine.
Commands apiCommands();
/// Loads, forks and the like, whose first word is a machine.
Commands machineStunts();
/// Crashes, limits and the like, which take no machine.
Commands processStunts();
/// "crash HOW" prints the line that it is about to crash in. "handler KIND" installs the game's own.
Commands crashStunts();

/// Uses a machine "screens" with the recipes "Play", "level=N" and "slow". True if a start was forced.
bool startGame();
/// These two tell the line of their call to the hook, which a call stack must agree with.
std::string pushFromProgram(const Words& words);
int pushFromLibrary(statescope_machine* machine, const char* state);

std::string perform(const std::string& line, char separator);
std::vector<std::string> split(const std::string& text, const std::string& separator);
std::vector<statescope_machine*>& machines();
/// Makes the command part of the next frame that runs.
void defer(const std::string& command);

} // namespace puppet
