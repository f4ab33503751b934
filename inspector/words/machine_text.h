// A run's machines side by side: their order, and what each is doing at one moment.
#pragma once

#include "history/queries.h"
#include "words/rows.h"

namespace inspector {

struct ListedMachine {
    Index machine = kNone;
    /// How many machines it lives inside.
    int depth = 0;
};
/// The main machine first and the others by name, so that runs agree; each is followed by those inside it.
std::vector<ListedMachine> listedMachines(const History& history);
/// "inside Play of screens", or nothing.
std::string homeText(const History& history, Index machine);

/// Those that are open at the moment. Linear in the machine's instances.
std::vector<Index> openInstancesAt(const History& history, Index machine, Moment moment);
/// The state of a lone instance, or how many instances are open if there have been several.
std::string machineStateText(const History& history, Index machine, Index instance, Moment moment);
/// "Idle ×12  Chase ×3": the commonest topmost states of these instances of one machine.
StyledText crowdText(const History& history, const std::vector<Index>& instances, Moment moment);

} // namespace inspector
