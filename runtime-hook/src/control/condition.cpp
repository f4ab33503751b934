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
        if (!machine.empty() && machine != m_on.names.text(m_on.machine.name))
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
        if (m_on.shape == Shape::Nested)
            return clause.pattern().matchesPath(layer + 1, nameAt);
        return clause.pattern().matches(nameAt(layer));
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

} // namespace

format::NamePattern Condition::Clause::pattern() const {
    // Cut as the game's own text was.
    return {base::clipped(name, test == Test::Label ? kMaxLabelSize : kMaxNameSize),
            number != format::Clause::kPattern};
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
        if (clause.test > Test::NeedsPatterns || clause.stateSize > bytes.size() - size)
            return false;
        clauses[count] = {clause.test, clause.number, {bytes.data() + size, clause.stateSize}};
        size += clause.stateSize;
    }
    return true;
}

bool Condition::has(Test test) const {
    for (const Clause& clause : *this) {
        if (clause.test == test)
            return true;
    }
    return false;
}

uint32_t countMatches(const Condition& condition, const Occasion& occasion) {
    return ConditionMatcher(condition, occasion).count();
}

} // namespace statescope::hook
