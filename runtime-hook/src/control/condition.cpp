// Reading a condition, and matching it.
#include "src/control/condition.h"

#include "base/text.h"

namespace statescope::hook {
namespace {

using format::Shape;
using format::Test;

class ConditionMatcher {
public:
    ConditionMatcher(const Condition& condition, const Occasion& occasion)
        : m_condition(condition), m_on(occasion) {}

    uint32_t count() const {
        const std::string_view machine = base::clipped(m_condition.machine, kMaxNameSize);
        if (!machine.empty() && machine != m_on.names.text(m_on.machine.shownName()))
            return 0;
        for (const Condition::Clause& clause : m_condition) {
            if (!meets(clause))
                return 0;
        }
        if (!m_condition.has(Test::From) && !m_condition.has(Test::To))
            return 1;
        if (m_on.shape != Shape::Set)
            return isEdge(m_on.fromDepth, depthOf(Side::After));
        uint32_t edges = 0;
        for (size_t layer = m_on.change.kept; layer < depthOf(Side::Before); ++layer)
            edges += differs(Side::Before, layer) && isEdge(layer + 1, 0);
        for (size_t layer = m_on.change.kept; layer < depthOf(Side::After); ++layer)
            edges += differs(Side::After, layer) && isEdge(0, layer + 1);
        return edges;
    }

private:
    enum class Side { Before, After };

    size_t depthOf(Side side) const {
        return side == Side::Before ? m_on.machine.layers.size() : m_on.change.depth();
    }

    /// Whether the layer's visit ends or begins. A path keeps nothing beyond the step where it parts.
    bool differs(Side side, size_t layer) const {
        return m_on.shape == Shape::Nested ||
               (side == Side::Before ? m_on.change.leaves(layer) : m_on.change.enters(layer));
    }

    bool means(const Condition::Clause& clause, Side side, size_t layer) const {
        const auto nameAt = [&](size_t at) {
            return m_on.names.text(side == Side::Before ? m_on.machine.lastStateAt(at)
                                                        : m_on.change.stateAt(m_on.machine, at));
        };
        const bool isNamed = m_on.shape == Shape::Nested ? clause.pattern().matchesPath(layer + 1, nameAt)
                                                         : clause.pattern().matches(nameAt(layer));
        return isNamed && hasDetail(clause, side, layer);
    }

    bool hasDetail(const Condition::Clause& clause, Side side, size_t layer) const {
        const Change& change = m_on.change;
        if (side == Side::After && change.enters(layer))
            return (m_on.assumesDetail && clause.test != Test::Over && layer + 1 == change.depth()) ||
                   m_condition.fitsDetail(clause, {});
        if (side == Side::Before && m_on.machine.layers.empty() && m_on.emptiedDetailFits)
            return true;
        const bool moves = side == Side::After && layer >= change.kept;
        return m_condition.fitsDetail(
            clause, m_on.machine.detailAt(moves ? change.entries[layer - change.kept].from : layer));
    }

    /// Its ends are given as depths, of which 0 is the empty stack.
    bool isEdge(size_t from, size_t to) const {
        for (const Condition::Clause& clause : m_condition) {
            if (clause.test != Test::From && clause.test != Test::To)
                continue;
            const size_t depth = clause.test == Test::From ? from : to;
            const Side side = clause.test == Test::From ? Side::Before : Side::After;
            if (depth == 0 ? !clause.name.empty() : !means(clause, side, depth - 1))
                return false;
        }
        return true;
    }

    /// A set has no order, so each member is over all the others.
    bool isOverAll(Side side, size_t layer) const {
        const size_t end = m_on.shape == Shape::Set ? depthOf(side) : layer;
        for (const Condition::Clause& clause : m_condition) {
            bool found = clause.test != Test::Over;
            for (size_t other = 0; other < end && !found; ++other)
                found = other != layer && means(clause, side, other);
            if (!found)
                return false;
        }
        return true;
    }

    bool changesVisit(const Condition::Clause& clause, Side side) const {
        for (size_t layer = m_on.change.kept; layer < depthOf(side); ++layer) {
            if (means(clause, side, layer) && differs(side, layer) && isOverAll(side, layer))
                return true;
        }
        return false;
    }

    bool meets(const Condition::Clause& clause) const {
        const size_t layers = depthOf(Side::After);
        const auto depth = static_cast<int32_t>(layers);
        switch (clause.test) {
        case Test::Enter:
            return changesVisit(clause, Side::After);
        case Test::Leave:
            return changesVisit(clause, Side::Before);
        case Test::Over:
            return m_condition.has(Test::Enter) || m_condition.has(Test::Leave) ||
                   (layers > 0 && isOverAll(Side::After, m_on.shape == Shape::Set ? layers : layers - 1));
        case Test::DepthAbove:
            return depth > clause.number;
        case Test::DepthBelow:
            return depth < clause.number;
        case Test::DepthEquals:
            return depth == clause.number;
        case Test::Returned:
            return m_on.newId && m_on.change.returnedId == clause.number;
        case Test::Label:
            return !m_on.machine.label.empty() && clause.pattern().matches(base::view(m_on.machine.label));
        case Test::Ordinal:
            return m_on.machine.ordinal == static_cast<uint32_t>(clause.number);
        case Test::From:
        case Test::To:
        case Test::NeedsPatterns:
        case Test::Detail:
        case Test::Value:
        case Test::ValueOf:
        case Test::ValueIs:
            return true;
        }
        return false;
    }

    const Condition& m_condition;
    const Occasion& m_on;
};

/// Some clauses belong to the one before them. `before` is null for the first, and `clause` after the last.
bool mayFollow(const Condition::Clause* before, const Condition::Clause* clause) {
    const auto is = [](const Condition::Clause* one, Test test) { return one && one->test == test; };
    if (is(before, Test::Value) && is(clause, Test::ValueOf))
        return true;
    if (is(before, Test::Value) || is(before, Test::ValueOf)) {
        format::ValueOperand operand{};
        if (!is(clause, Test::ValueIs) || clause->name.size() < sizeof operand)
            return false;
        std::memcpy(&operand, clause->name.data(), sizeof operand);
        return operand.comparison <= format::Comparison::AtLeast;
    }
    if (is(clause, Test::Detail))
        return before && before->test <= Test::To;
    return !is(clause, Test::ValueOf) && !is(clause, Test::ValueIs);
}

} // namespace

format::NamePattern Condition::Clause::pattern() const {
    // Cut as the game's own text was.
    const size_t most = test == Test::Label    ? kMaxLabelSize
                        : test == Test::Detail ? kMaxDetailSize
                                               : kMaxNameSize;
    return {base::clipped(name, most), number != format::Clause::kPattern};
}

bool Condition::read(const format::SetBreakpoint& settings, std::string_view bytes) {
    if (settings.clauseCount > kMaxClauses || settings.machineSize > bytes.size())
        return false;
    machine = base::firstBytes(bytes, settings.machineSize);
    size = settings.machineSize;
    for (count = 0; count < settings.clauseCount; ++count) {
        format::Clause clause{};
        if (bytes.size() - size < sizeof clause)
            return false;
        std::memcpy(&clause, bytes.data() + size, sizeof clause);
        size += sizeof clause;
        if (clause.test > Test::ValueIs || clause.stateSize > bytes.size() - size)
            return false;
        clauses[count] = {clause.test, clause.number, {bytes.data() + size, clause.stateSize}};
        size += clause.stateSize;
        if (!mayFollow(count > 0 ? &clauses[count - 1] : nullptr, &clauses[count]))
            return false;
    }
    return count == 0 || mayFollow(&clauses[count - 1], nullptr);
}

bool Condition::has(Test test) const {
    for (const Clause& clause : *this) {
        if (clause.test == test)
            return true;
    }
    return false;
}

bool Condition::waitsForValues() const {
    for (const Clause& clause : *this) {
        if (format::asksForTransition(clause.test))
            return false;
    }
    return has(Test::Value);
}

bool Condition::fitsDetail(const Clause& clause, std::string_view detail) const {
    const Clause* next = &clause + 1;
    return next == end() || next->test != Test::Detail ||
           (!detail.empty() && next->pattern().matchesText(detail));
}

bool Condition::fitsDetail(Test test, std::string_view detail) const {
    for (const Clause& clause : *this) {
        if (clause.test == test && !fitsDetail(clause, detail))
            return false;
    }
    return true;
}

uint32_t countMatches(const Condition& condition, const Occasion& occasion) {
    return ConditionMatcher(condition, occasion).count();
}

} // namespace statescope::hook
