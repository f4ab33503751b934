#include "debugger/conditions.h"

#include "analysis/rules/rule.h"
#include "base/spelling.h"
#include "debugger/tokens.h"
#include "words/labels.h"

#include <algorithm>

namespace inspector {
namespace {

using format::Test;
using Clause = Breakpoint::Clause;

constexpr size_t kMostClauses = 8;

struct StateTest {
    const char* keyword;
    Test test;
};
constexpr StateTest kStateTests[] = {{"enter", Test::Enter},
                                     {"leave", Test::Leave},
                                     {"over", Test::Over},
                                     {"from", Test::From},
                                     {"to", Test::To}};

const char* keywordOf(Test test) {
    const auto found = std::ranges::find(kStateTests, test, &StateTest::test);
    return found == std::end(kStateTests) ? nullptr : found->keyword;
}

const std::vector<std::string> kKeywords{"enter", "leave", "over", "from", "to",  "depth", "returned",
                                         "value", "any",   "in",   "for",  "hit", "hold",  "trap"};

struct ValueSign {
    const char* text;
    format::Comparison comparison;
};
constexpr ValueSign kValueSigns[] = {{"=", format::Comparison::Equal},     {"==", format::Comparison::Equal},
                                     {"!=", format::Comparison::NotEqual}, {"<", format::Comparison::Less},
                                     {"<=", format::Comparison::AtMost},   {">", format::Comparison::Greater},
                                     {">=", format::Comparison::AtLeast}};

/// A word that could not be printed as it is counts as quoted.
bool isLiteral(const Word& name) {
    return name.quoted || !canBeUnquoted(name.text);
}

bool isName(const Word* word) {
    return word && (word->quoted || word->text.find_first_of("<=>") == std::string::npos);
}

/// Words in parentheses: `(xmas*)`, `(World 1)`, `("a = b")`.
struct Group {
    Breakpoint::Text text;
    /// The word after it.
    size_t end = 0;
};

std::optional<Group> groupAt(const std::vector<Word>& words, size_t first) {
    if (first >= words.size() || words[first].quoted || !words[first].text.starts_with('('))
        return std::nullopt;
    if (words[first].is("(") && first + 2 < words.size() && words[first + 1].quoted &&
        words[first + 2].is(")"))
        return Group{{words[first + 1].text, true}, first + 3};
    std::string text;
    int depth = 0;
    for (size_t i = first; i < words.size() && !words[i].quoted && isName(&words[i]); ++i) {
        text += i == first ? "" : " ";
        for (const char c : words[i].text) {
            if (depth == 0 && !text.empty())
                return std::nullopt;
            depth += (c == '(') - (c == ')');
            text += c;
        }
        if (depth == 0) {
            text = text.substr(1, text.size() - 2);
            text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(' '));
            return Group{{text, printable(text) != text}, i + 1};
        }
    }
    return std::nullopt;
}

class Parser {
public:
    explicit Parser(std::vector<Word> words) : m_words(std::move(words)) {}

    Result<Breakpoint> parse() {
        while (m_next < m_words.size()) {
            if (std::optional<Error> error = takePart())
                return *error;
        }
        const size_t parts = m_breakpoint.clauses.size() + m_breakpoint.values.size();
        if (parts == 0 && !m_any && !m_breakpoint.isForInstance())
            return Error{"say when to stop, as in `enter Pause`, `Menu -> Game` or `depth > 4`"};
        if (parts > kMostClauses)
            return Error{"a condition can have " + std::to_string(kMostClauses) + " parts at most"};
        const auto isEvent = [](const Clause& clause) { return format::asksForTransition(clause.test); };
        const auto changes = std::ranges::count(m_breakpoint.values, format::Comparison::Changes,
                                                &Breakpoint::Value::comparison);
        if (changes > 1)
            return twice("changes");
        if (changes > 0 && std::ranges::any_of(m_breakpoint.clauses, isEvent))
            return Error{
                "a value does not change in a transition; compare it, as in `enter Shop value gold > 10`"};
        return m_breakpoint;
    }

private:
    const Word* take() { return m_next < m_words.size() ? &m_words[m_next++] : nullptr; }

    bool isAt(size_t index, std::string_view keyword) const {
        return index < m_words.size() && m_words[index].is(keyword);
    }

    bool takeKeyword(std::string_view keyword) {
        const bool found = isAt(m_next, keyword);
        m_next += found;
        return found;
    }

    static Error expected(const std::string& keyword, const char* what, const Word* found) {
        return {'`' + keyword + "` needs " + what + (found ? ", not " + jsonString(found->text) : "")};
    }

    std::optional<Error> takePart() {
        const Word& word = *take();
        if (isAt(m_next, "->"))
            return takeEdge(word, std::nullopt);
        for (const auto& [keyword, test] : kStateTests) {
            if (word.is(keyword))
                return takeState(test, keyword);
        }
        if (word.is("depth"))
            return takeDepth();
        if (word.is("returned"))
            return takeReturned();
        if (word.is("value"))
            return takeValue();
        if (word.is("in"))
            return takeMachine();
        if (word.is("for"))
            return takeInstance();
        if (word.is("hit"))
            return takeHit();
        if (word.is("hold"))
            m_breakpoint.hold = true;
        else if (word.is("trap"))
            m_breakpoint.trap = true;
        else if (word.is("any"))
            m_any = true;
        else if (!word.is("and"))
            return takeEdgeWithDetail(word);
        return std::nullopt;
    }

    /// `word` is no keyword.
    std::optional<Error> takeEdgeWithDetail(const Word& word) {
        const std::optional<Group> detail = groupAt(m_words, m_next);
        if (!detail || !isAt(detail->end, "->"))
            return unknown(word);
        m_next = detail->end;
        return takeEdge(word, detail);
    }

    /// The arrow is next.
    std::optional<Error> takeEdge(const Word& from, const std::optional<Group>& detail) {
        ++m_next;
        const std::optional<Error> error = addState(Test::From, "->", &from, detail);
        return error ? error : takeState(Test::To, "->");
    }

    std::optional<Error> takeState(Test test, const char* keyword) {
        const Word* name = take();
        const std::optional<Group> detail = groupAt(m_words, m_next);
        // Before an arrow it is a state, as in `enter Menu (empty) -> Menu`.
        if (!detail || isAt(detail->end, "->"))
            return addState(test, keyword, name, std::nullopt);
        m_next = detail->end;
        return addState(test, keyword, name, detail);
    }

    std::optional<Error> takeValue() {
        const Word* name = take();
        if (!isName(name))
            return expected("value", "the name of a watched value", name);
        Breakpoint::Value value{.name = {name->text, isLiteral(*name)}};
        if (takeKeyword("of")) {
            const Word* state = take();
            if (!isName(state) || state->text.empty())
                return expected("of", "the name of a state", state);
            value.state = {state->text, isLiteral(*state)};
        }
        if (const ValueSign* sign = signAt(m_next)) {
            ++m_next;
            const std::string lead = "value " + textOfValue(value) + ' ' + sign->text;
            const Word* operand = take();
            if (!isName(operand))
                return expected(lead, "a number or a text", operand);
            value.comparison = sign->comparison;
            value.operand = {operand->text, isLiteral(*operand)};
            if (value.comparison > format::Comparison::NotEqual && !value.number())
                return expected(lead, "a number", operand);
        } else {
            takeKeyword("changes");
        }
        m_breakpoint.values.push_back(std::move(value));
        return std::nullopt;
    }

    const ValueSign* signAt(size_t index) const {
        const auto found =
            std::ranges::find_if(kValueSigns, [&](const ValueSign& sign) { return isAt(index, sign.text); });
        return found == std::end(kValueSigns) ? nullptr : found;
    }

    Error unknown(const Word& word) const {
        const std::string lead = "unknown condition " + jsonString(word.text);
        const std::optional<Group> detail = groupAt(m_words, m_next);
        const std::string nearest = signAt(m_next) ? "depth" : nearestName(word.text, kKeywords);
        if (!detail && isNearMiss(word.text, nearest))
            return {unknownName("condition", word.text, {nearest})};
        const Clause entering{Test::Enter, word.text, 0, isLiteral(word), detail.value_or(Group{}).text};
        if (m_next == 1 && (detail ? detail->end : m_next) == m_words.size())
            return {lead + "; did you mean `enter " + textOfName(entering) + "`?"};
        if (isName(&word) && (signAt(m_next) || isAt(m_next, "changes")))
            return {lead + "; for a watched value, write `value " + textOfName(entering) + " …`"};
        if (m_next > 2 && !word.quoted && word.text.starts_with('('))
            return {lead +
                    "; a detail follows a state, as in `enter Level (xmas06)` or `enter Level (\"a = b\")`"};
        return {unknownName("condition", word.text, kKeywords) +
                (m_next > 2 ? " A name of several words goes in double quotes." : "")};
    }

    std::optional<Error> add(Clause clause, const char* keyword) {
        const bool single = clause.isEdgeEnd() || clause.test == Test::Returned;
        if (single && std::ranges::count(m_breakpoint.clauses, clause.test, &Clause::test) > 0)
            return twice(keyword);
        m_breakpoint.clauses.push_back(std::move(clause));
        return std::nullopt;
    }

    static Error twice(const std::string& keyword) {
        return {'`' + keyword + "` is given twice; set a breakpoint for each"};
    }

    std::optional<Error> addState(Test test, const char* keyword, const Word* name,
                                  const std::optional<Group>& detail) {
        if (!isName(name))
            return expected(keyword, "the name of a state", name);
        if (Clause{test}.isEdgeEnd() && (name->is(kEmptyStack) || name->text.empty()))
            return detail ? Error{"the empty stack has no detail"} : add({test}, keyword);
        if (detail && detail->text.text.empty())
            return Error{"the parentheses after " + jsonString(name->text) +
                         " are empty; `(*)` stands for any detail"};
        return add({test, name->text, 0, isLiteral(*name), detail.value_or(Group{}).text}, keyword);
    }

    std::optional<Error> takeDepth() {
        struct Comparison {
            const char* sign;
            Test test;
            int32_t offset;
        };
        constexpr Comparison kComparisons[] = {{">", Test::DepthAbove, 0},  {">=", Test::DepthAbove, -1},
                                               {"<", Test::DepthBelow, 0},  {"<=", Test::DepthBelow, 1},
                                               {"=", Test::DepthEquals, 0}, {"==", Test::DepthEquals, 0}};
        const Word* sign = take();
        for (const auto& [text, test, offset] : kComparisons) {
            if (!sign || !sign->is(text))
                continue;
            const Word* word = take();
            const auto depth = word ? word->number(0, INT32_MAX - 1) : std::nullopt;
            if (!depth)
                return expected("depth " + sign->text, "a number of states", word);
            if (*depth + offset < 0) {
                m_any = true;
                return std::nullopt;
            }
            const int64_t number = std::min<int64_t>(*depth + offset, INT32_MAX - 1);
            return add({test, {}, static_cast<int32_t>(number)}, "depth");
        }
        return expected("depth", "one of > >= < <= = and a number", sign);
    }

    std::optional<Error> takeReturned() {
        const Word* word = take();
        const auto id = word ? word->number(INT32_MIN, INT32_MAX) : std::nullopt;
        if (!id)
            return expected("returned", "an ID as a whole number", word);
        return add({Test::Returned, {}, static_cast<int32_t>(*id)}, "returned");
    }

    std::optional<Error> takeMachine() {
        const Word* name = take();
        if (!isName(name) || name->text.empty())
            return expected("in", "the name of a machine", name);
        if (!m_breakpoint.machine.empty())
            return twice("in");
        m_breakpoint.machine = name->text;
        m_breakpoint.machineQuoted = name->quoted;
        return std::nullopt;
    }

    std::optional<Error> takeInstance() {
        const Word* word = take();
        if (!isName(word) || word->text.empty())
            return expected("for", "an instance's label or number", word);
        if (m_breakpoint.isForInstance())
            return twice("for");
        if (const auto ordinal = instanceNumberOf(*word)) {
            m_breakpoint.ordinal = static_cast<uint32_t>(*ordinal);
        } else if ((!word->quoted && word->text.starts_with('#')) || word->is("0")) {
            return expected("for", "a number from 1, or a label", word);
        } else {
            m_breakpoint.label = word->text;
            m_breakpoint.labelQuoted = isLiteral(*word);
        }
        return std::nullopt;
    }

    std::optional<Error> takeHit() {
        const Word* word = take();
        const auto hit = word ? word->number(1, UINT32_MAX) : std::nullopt;
        if (!hit)
            return expected("hit", "a number from 1", word);
        if (m_breakpoint.hit != 0)
            return twice("hit");
        m_breakpoint.hit = static_cast<uint32_t>(*hit);
        return std::nullopt;
    }

    std::vector<Word> m_words;
    size_t m_next = 0;
    Breakpoint m_breakpoint;
    bool m_any = false;
};

/// `finding [RULE]`
Result<Breakpoint> parseFindingCondition(const std::vector<Word>& words) {
    if (words.size() > 2)
        return Error{"usage: break finding [RULE]"};
    std::vector<std::string> rules;
    for (const RuleInfo& info : allRules())
        rules.emplace_back(info.name);
    const std::string rule = words.size() == 2 ? words[1].text : "";
    if (!rule.empty() && std::ranges::find(rules, rule) == rules.end())
        return Error{unknownName("rule", rule, rules)};
    return Breakpoint{.findingRule = rule};
}

std::string clauseText(const Clause& clause) {
    if (const char* keyword = keywordOf(clause.test))
        return keyword + (' ' + textOfName(clause));
    const char* lead = clause.test == Test::DepthAbove    ? "depth > "
                       : clause.test == Test::DepthBelow  ? "depth < "
                       : clause.test == Test::DepthEquals ? "depth = "
                                                          : "returned ";
    return lead + std::to_string(clause.number);
}

std::string spelt(const Breakpoint::Text& text) {
    return text.quoted ? jsonString(text.text) : text.text;
}

std::string valueText(const Breakpoint::Value& value) {
    const auto sign = std::ranges::find(kValueSigns, value.comparison, &ValueSign::comparison);
    return "value " + textOfValue(value) + ' ' +
           (sign == std::end(kValueSigns) ? "changes" : sign->text + (' ' + spelt(value.operand)));
}

/// Not if its detail would make the state read as a keyword, or as the detail of the part before it.
bool canStandBeforeArrow(const Clause& from) {
    return from.detail.text.empty() || from.quoted ||
           (!from.state.starts_with('(') && from.state != "and" && from.state != "finding" &&
            std::ranges::find(kKeywords, from.state) == kKeywords.end());
}

} // namespace

Result<Breakpoint> parseBreakpoint(std::string_view text) {
    if (text.size() > format::kMaxCommandSize)
        return Error{format::kCommandTooLong};
    Result<std::vector<Word>> words = splitWords(text);
    if (!words)
        return Error{words.error()};
    if (!words->empty() && words->front().is("finding") && (words->size() == 1 || !(*words)[1].is("->")))
        return parseFindingCondition(*words);
    return Parser(std::move(*words)).parse();
}

std::string textOf(const Breakpoint& breakpoint) {
    if (const std::optional<std::string>& rule = breakpoint.findingRule)
        return rule->empty() ? "finding" : "finding " + *rule;
    const std::vector<Clause>& clauses = breakpoint.clauses;
    std::vector<std::string> parts;
    for (size_t i = 0; i < clauses.size(); ++i) {
        if (clauses[i].test == Test::From && i + 1 < clauses.size() && clauses[i + 1].test == Test::To &&
            canStandBeforeArrow(clauses[i])) {
            parts.push_back(textOfName(clauses[i]) + " -> " + textOfName(clauses[i + 1]));
            ++i;
        } else {
            parts.push_back(clauseText(clauses[i]));
        }
    }
    for (const Breakpoint::Value& value : breakpoint.values)
        parts.push_back(valueText(value));
    if (parts.empty())
        parts.emplace_back("any");
    if (!breakpoint.machine.empty())
        parts.push_back("in " + (breakpoint.machineQuoted ? jsonString : quotedName)(breakpoint.machine));
    if (breakpoint.isForInstance())
        parts.push_back("for " + textOfInstance(breakpoint));
    if (breakpoint.hit != 0)
        parts.push_back("hit " + std::to_string(breakpoint.hit));
    if (breakpoint.hold)
        parts.emplace_back("hold");
    if (breakpoint.trap)
        parts.emplace_back("trap");
    return joined(parts, " ");
}

std::string textOfName(const Clause& clause) {
    if (!clause.namesState())
        return std::string(kEmptyStack);
    const std::string name = spelt({clause.state, clause.quoted || !canBeUnquoted(clause.state)});
    return withDetail(name, clause.detail.text.empty() ? "" : spelt(clause.detail));
}

std::string textOfValue(const Breakpoint::Value& value) {
    return spelt(value.name) + (value.state.text.empty() ? "" : " of " + spelt(value.state));
}

std::string textOfInstance(const Breakpoint& breakpoint) {
    if (breakpoint.ordinal != 0)
        return '#' + std::to_string(breakpoint.ordinal);
    return breakpoint.labelQuoted ? jsonString(breakpoint.label) : breakpoint.label;
}

} // namespace inspector
