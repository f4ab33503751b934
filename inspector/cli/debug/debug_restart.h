// The commands `restart` and `stepback` of `statescope debug`.
#pragma once

#include "cli/debug/debug_session.h"

namespace inspector::cli {

Result<Report> restart(DebugSession& session, const HistoryPtr& history, const Operands& operands);
Result<Report> stepBack(DebugSession& session, const HistoryPtr& history, const Operands& operands);

} // namespace inspector::cli
