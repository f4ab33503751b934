#include "sources/game/breakpoint.h"

#include "format/codec.h"

namespace inspector {

std::string encodeBreakpoint(uint32_t command, uint32_t number, const Breakpoint& breakpoint) {
    using format::SetBreakpoint;
    std::string clauses;
    for (const Breakpoint::Clause& clause : breakpoint.clauses) {
        const format::Clause body{clause.test, clause.number, static_cast<uint32_t>(clause.state.size())};
        clauses += format::bytesOf(&body);
        clauses += clause.state;
    }
    SetBreakpoint body{};
    body.command = command;
    body.breakpoint = number;
    body.hit = breakpoint.hit;
    body.flags = (breakpoint.hold ? SetBreakpoint::kHold : 0) | (breakpoint.trap ? SetBreakpoint::kTrap : 0);
    body.clauseCount = static_cast<uint16_t>(breakpoint.clauses.size());
    body.machineSize = static_cast<uint32_t>(breakpoint.machine.size());
    std::string record;
    format::append(record, body, {breakpoint.machine, clauses});
    return record;
}

} // namespace inspector
