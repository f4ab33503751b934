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
    /// It is judged when a watched value changes, and not at transitions.
    bool waitsForValues() const;
    /// Whether the detail is one that the clause asks for, if it asks for any.
    bool fitsDetail(const Clause& clause, std::string_view detail) const;
    /// The same for all clauses with that test.
    bool fitsDetail(format::Test test, std::string_view detail) const;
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
    /// A new top visit has no detail yet. This takes it to have the one that the condition asks for.
    bool assumesDetail = false;
    /// For a refill: the visit that was on top before the stack was emptied had the detail that From asks
    /// for.
    bool emptiedDetailFits = false;
};

/// It leaves the tests of values out. 0 or 1; but in a set, a condition on an edge matches once for each
/// member that takes it.
uint32_t countMatches(const Condition& condition, const Occasion& occasion);

} // namespace statescope::hook
