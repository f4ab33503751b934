// Why a transition happened, in the few words that go on its arrow.
#pragma once

#include "history/history.h"

namespace inspector {

/// The reason that the game gave, else the input just before, else the returned ID. Its count is 1.
Trigger triggerOf(const History& history, Index transition);

} // namespace inspector
