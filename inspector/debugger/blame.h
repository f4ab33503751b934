// Which frame of a call stack to name: the one that asked for a transition, and the one that crashed.
#pragma once

#include "debugger/symbolizer.h"
#include "words/rows.h"

namespace inspector {

/// The calls to resolve for a transition: those of its request, else its own. Null if none were captured.
const Context* contextWithCalls(const History& history, Index transition);

struct Blame {
    /// Into CallStack::frames.
    size_t frame = 0;
    /// Brief; empty if it is not known.
    std::string function;
    /// Its file and line, if they are known.
    Context place;
};

/// The first frame outside the game's own manager and its wrappers. `calls` are those of contextWithCalls().
/// Nothing if they say no more than the file and line that the game gave.
std::optional<Blame> askedBy(const History& history, Index transition, const CallStack& calls);
/// Transitions with equal keys have the same askedBy().
std::vector<Index> askerKey(const History& history, Index transition);
/// The file and line of `asker` if it has them, else those that the game gave.
const Context& askingPlace(const History& history, Index transition, const std::optional<Blame>& asker);
/// Makes it the "Asked by" of transitionFacts(); the place that the game gave becomes "Through". The fact
/// points into `asker`.
void addAsker(std::vector<Fact>& facts, const Blame& asker, Medium medium);

/// Of History::failureCalls: the first frame in the game's own code, rather than in abort() or a system
/// library.
std::optional<Blame> faultingFrame(const CallStack& calls);
constexpr const char* kFaultingLine = "Faulting line";
/// "src/level.cpp:57, in Level::update"; in the window, without the folder.
Fact blameFact(const char* label, const Blame& blame, Medium medium);

} // namespace inspector
