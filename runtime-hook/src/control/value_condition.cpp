// Comparing watched values.
#include "src/control/value_condition.h"

#include "base/text.h"
#include "src/bounds.h"

namespace statescope::hook {
namespace {

using format::Comparison;
using format::Test;

/// A value that came from a float is shown with a float's digits, and those are what the user types.
double roundedLike(double operand, double value) {
    constexpr double kWholeFrom = 1 << 23;
    const auto isSmall = [](double number) { return number > -kWholeFrom && number < kWholeFrom; };
    const bool isFloat = isSmall(value) && static_cast<double>(static_cast<float>(value)) == value;
    return isFloat && isSmall(operand) ? static_cast<double>(static_cast<float>(operand)) : operand;
}

/// A Value clause with those that belong to it.
class ValueTest {
public:
    explicit ValueTest(const Condition::Clause* first)
        : m_name(first), m_state(first[1].test == Test::ValueOf ? first + 1 : nullptr),
          m_is(first + (m_state ? 2 : 1)) {
        std::memcpy(&m_operand, m_is->name.data(), sizeof m_operand);
    }

    bool namesState() const { return m_state != nullptr; }

    bool isAbout(const Names& names, const WatchedValue& value) const {
        return m_name->pattern().matchesText(names.text(value.name)) &&
               (!m_state ||
                (value.state != format::kNoName && m_state->pattern().matches(names.text(value.state))));
    }

    bool holds(const Reading& reading, bool hasChanged) const {
        const double operand = roundedLike(m_operand.number, reading.number);
        const bool areNumbers = m_operand.isNumber != 0 && !reading.isText;
        switch (m_operand.comparison) {
        case Comparison::Changes:
            return hasChanged;
        case Comparison::Equal:
        case Comparison::NotEqual:
            return (areNumbers ? reading.number == operand
                               : reading.isText && text().matchesText(reading.text)) ==
                   (m_operand.comparison == Comparison::Equal);
        case Comparison::Less:
            return areNumbers && reading.number < operand;
        case Comparison::AtMost:
            return areNumbers && reading.number <= operand;
        case Comparison::Greater:
            return areNumbers && reading.number > operand;
        case Comparison::AtLeast:
            return areNumbers && reading.number >= operand;
        }
        return false;
    }

private:
    format::NamePattern text() const {
        return {base::clipped(base::bytesFrom(m_is->name, sizeof m_operand), kMaxWatchTextSize),
                m_is->number != format::Clause::kPattern};
    }

    const Condition::Clause* m_name;
    const Condition::Clause* m_state;
    const Condition::Clause* m_is;
    format::ValueOperand m_operand{};
};

Reading readingOf(const WatchedValue& value) {
    return {value.isText, value.number, {value.text, value.textSize}};
}

/// A state keeps its values after it has left.
bool isCurrent(const Machine& machine, const WatchedValue& value) {
    for (const format::StackLayer& layer : machine.layers) {
        if (layer.state == value.state)
            return true;
    }
    return value.state == format::kNoName;
}

bool holdsForAny(const ValueTest& test, const Names& names, const Machine& machine) {
    for (const WatchedValue& value : machine.watches) {
        if (value.isSet && test.isAbout(names, value) && (test.namesState() || isCurrent(machine, value)) &&
            test.holds(readingOf(value), false))
            return true;
    }
    return false;
}

} // namespace

bool valuesHold(const Condition& condition, const Names& names, const Machine& machine) {
    for (const Condition::Clause& clause : condition) {
        if (clause.test == Test::Value && !holdsForAny(ValueTest(&clause), names, machine))
            return false;
    }
    return true;
}

bool valuesComeToHold(const Condition& condition, const Names& names, const Machine& machine,
                      const WatchedValue& value, const Reading& next) {
    bool isNew = false;
    for (const Condition::Clause& clause : condition) {
        if (clause.test != Test::Value)
            continue;
        const ValueTest test(&clause);
        const bool isAboutIt = test.isAbout(names, value);
        if (isAboutIt && !test.holds(next, value.isSet))
            return false;
        isNew = isNew || (isAboutIt && !(value.isSet && test.holds(readingOf(value), false)));
    }
    // The other values are searched last, since most changes have nothing to do with the condition.
    for (const Condition::Clause& clause : condition) {
        if (!isNew || clause.test != Test::Value)
            continue;
        const ValueTest test(&clause);
        isNew = test.isAbout(names, value) || holdsForAny(test, names, machine);
    }
    return isNew;
}

} // namespace statescope::hook
