// The part of a breakpoint's condition that tests watched values.
#pragma once

#include "src/control/condition.h"

namespace statescope::hook {

/// What a watched value is, or is about to be.
struct Reading {
    bool isText = false;
    double number = 0;
    std::string_view text;
};

/// As the instance's values stand. True for a condition that tests none.
bool valuesHold(const Condition& condition, const Names& names, const Machine& machine);
/// Whether giving one of the instance's values another reading makes them hold, or is the change asked for.
bool valuesComeToHold(const Condition& condition, const Names& names, const Machine& machine,
                      const WatchedValue& value, const Reading& next);

} // namespace statescope::hook
