// What a history tells about forcing: which recipe made a visit, and which machines a forced start reaches.
#pragma once

#include "history/history.h"

namespace inspector {

/// The recipe that began a visit and then ended well, or null.
const Forcing* forcingOfVisit(const History& history, Index visit);
/// Whether a recipe left the visit on top, rather than on its way to another.
bool isLastOfItsForcing(const History& history, Index visit);

/// One of many, or inside a state of another machine, as an enemy is.
bool isSubordinate(const History& history, Index machine);
/// Whether the machine is open by the time that a forced start runs.
bool isOpenAtStart(const History& history, Index machine);

} // namespace inspector
