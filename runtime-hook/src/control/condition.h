// A breakpoint's condition, and matching it against a transition.
#pragma once

#include "format/name_pattern.h"
#include "format/protocol.h"
#include "src/machine.h"
#include "src/record/names.h"

namespace statescope::hook {

/// Read from the bytes that a client sent, which it points into.
struct Condition {
    static constexpr size_t kMaxClauses = 32;

    struct Clause {
        format::Test test;
        int32_t number;
        std::string_view name;

        format::NamePattern pattern() const;
    };

    std::string_view machine;
    Clause clauses[kMaxClauses];
    size_t count = 0;
    /// The bytes that it took up.
    size_t size = 0;

    bool read(const format::SetBreakpoint& settings, std::string_view bytes);
    bool has(format::Test test) const;
    const Clause* begin() const { return clauses; }
    const Clause* end() const { return clauses + count; }
};

/// A change that is about to be made, as one client reads it.
struct Occasion {
    const Names& names;
    const Machine& machine;
    const Change& change;
    format::Shape shape;
    /// The depth of the stack at which its edge begins: see format/edges.h.
    size_t fromDepth;
    /// An update returned Change::returnedId, and another ID the time before.
    bool newId;
};

/// 0 or 1; but in a set, a condition on an edge matches once for each member that takes it.
uint32_t countMatches(const Condition& condition, const Occasion& occasion);

} // namespace statescope::hook
