#include "sources/game/breakpoint.h"

#include "format/codec.h"

#include <charconv>
#include <cmath>

namespace inspector {
namespace {

using format::Test;

bool needsPatterns(const Breakpoint::Clause& clause, const Breakpoint& breakpoint, const History& history) {
    bool meansLiterally = false;
    bool meansOtherwise = false;
    for (const State& state : history.states()) {
        const Machine& machine = history.machine(state.machine);
        if (!breakpoint.covers(machine.name) || !clause.means(state.name, machine.shape))
            continue;
        const bool isLiteral =
            state.ownName == clause.state && !(clause.isEdgeEnd() && machine.shape == Shape::Set);
        (isLiteral ? meansLiterally : meansOtherwise) = true;
    }
    return !meansLiterally && (meansOtherwise || clause.pattern().hasWildcards());
}

} // namespace

bool Breakpoint::Clause::means(const std::string& name, Shape shape) const {
    if (shape != Shape::Nested)
        return pattern().matches(name);
    const std::vector<std::string> path = splitPath(name);
    return pattern().matchesPath(path.size(), [&](size_t layer) { return std::string_view(path[layer]); });
}

std::optional<double> Breakpoint::Value::number() const {
    double value = 0;
    const char* end = operand.text.data() + operand.text.size();
    const auto [stop, error] = std::from_chars(operand.text.data(), end, value);
    if (operand.quoted || error != std::errc() || stop != end || std::isnan(value))
        return std::nullopt;
    return value;
}

bool Breakpoint::covers(const Instance& instance) const {
    if (ordinal != 0)
        return instance.ordinal == ordinal;
    return label.empty() ||
           (!instance.label.empty() && format::NamePattern(label, labelQuoted).matches(instance.label));
}

std::string encodeBreakpoint(uint32_t command, uint32_t number, const Breakpoint& breakpoint,
                             const History& history) {
    using format::SetBreakpoint;
    std::string clauses;
    uint16_t count = 0;
    const auto add = [&](Test test, int32_t value, const std::string& text) {
        const format::Clause clause{test, value, static_cast<uint32_t>(text.size())};
        clauses.append(format::bytesOf(&clause)).append(text);
        ++count;
    };
    const auto patternFlag = [](bool quoted) { return quoted ? 0 : format::Clause::kPattern; };
    for (const Breakpoint::Clause& clause : breakpoint.clauses) {
        add(clause.test, clause.namesState() ? patternFlag(clause.quoted) : clause.number, clause.state);
        if (!clause.detail.text.empty())
            add(Test::Detail, patternFlag(clause.detail.quoted), clause.detail.text);
        else if (clause.namesState() && needsPatterns(clause, breakpoint, history))
            add(Test::NeedsPatterns, 0, {});
    }
    for (const Breakpoint::Value& value : breakpoint.values) {
        add(Test::Value, patternFlag(value.name.quoted), value.name.text);
        if (!value.state.text.empty())
            add(Test::ValueOf, patternFlag(value.state.quoted), value.state.text);
        const std::optional<double> asNumber = value.number();
        const format::ValueOperand operand{asNumber.value_or(0), value.comparison, asNumber.has_value(), {}};
        add(Test::ValueIs, patternFlag(value.operand.quoted),
            std::string(format::bytesOf(&operand)) + value.operand.text);
    }
    if (!breakpoint.label.empty())
        add(Test::Label, patternFlag(breakpoint.labelQuoted), breakpoint.label);
    if (breakpoint.ordinal != 0)
        add(Test::Ordinal, static_cast<int32_t>(breakpoint.ordinal), {});
    SetBreakpoint body{};
    body.command = command;
    body.breakpoint = number;
    body.hit = breakpoint.hit;
    body.flags = (breakpoint.hold ? SetBreakpoint::kHold : 0) | (breakpoint.trap ? SetBreakpoint::kTrap : 0);
    body.clauseCount = count;
    body.machineSize = static_cast<uint32_t>(breakpoint.machine.size());
    std::string record;
    format::append(record, body, {breakpoint.machine, clauses});
    return record;
}

std::string encodeShapes(uint32_t command, const ShapeChoices& shapes) {
    std::string choices;
    for (const auto& [machine, shape] : shapes) {
        const format::ChosenShape chosen{static_cast<uint32_t>(machine.size()), shape, {}};
        choices.append(format::bytesOf(&chosen)).append(machine);
    }
    std::string record;
    format::append(record, format::ChooseShapes{command, static_cast<uint32_t>(shapes.size())}, {choices});
    return record;
}

} // namespace inspector
