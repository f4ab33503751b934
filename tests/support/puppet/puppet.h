// A game that does what its stdin tells it, one command a line, and answers each with one line.
//
// Words are separated by spaces and percent-encoded; "~" is a null pointer. A command that is another's
// argument has commas for its spaces. Machines go by the order in which they were opened, from 0.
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
    statescope_machine* machine() const;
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

/// The C API, call by call.
Commands apiCommands();
/// Loads, forks, crashes and the like.
Commands stuntCommands();

std::string perform(const std::string& line, char separator);
std::vector<std::string> split(const std::string& text, char separator);
std::vector<statescope_machine*>& machines();
/// Makes the command part of the next frame that runs.
void defer(const std::string& command);

} // namespace puppet
