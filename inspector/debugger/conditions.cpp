#include "debugger/conditions.h"

#include "analysis/rules/rule.h"
#include "base/spelling.h"
#include "debugger/tokens.h"
#include "words/labels.h"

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

/// A word that could not be printed as it is counts as quoted.
bool isLiteral(const Word& name) {
    return name.quoted || !canBeUnquoted(name.text);
}

class Parser {
public:
    explicit Parser(std::vector<Word> words) : m_words(std::move(words)) {}

    Result<Breakpoint> parse() {
        while (m_next < m_words.size()) {
            if (std::optional<Error> error = takePart())
                return *error;
        }
        if (m_breakpoint.clauses.empty() && !m_any && !m_breakpoint.isForInstance())
            return Error{"say when to stop, as in `enter Pause`, `Menu -> Game` or `depth > 4`"};
        if (m_breakpoint.clauses.size() > kMostClauses)
            return Error{"a condition can have " + std::to_string(kMostClauses) + " parts at most"};
        return m_breakpoint;
    }

private:
    const Word* take() { return m_next < m_words.size() ? &m_words[m_next++] : nullptr; }

    bool takeArrow() {
        const bool found = m_next < m_words.size() && m_words[m_next].is("->");
        m_next += found;
        return found;
    }

    static bool isName(const Word* word) {
        return word && (word->quoted || word->text.find_first_of("<=>") == std::string::npos);
    }

    static Error expected(const std::string& keyword, const char* what, const Word* found) {
        return {'`' + keyword + "` needs " + what + (found ? ", not " + jsonString(found->text) : "")};
    }

    std::optional<Error> takePart() {
        const Word& word = *take();
        if (takeArrow()) {
            const std::optional<Error> error = addState(Test::From, "->", &word);
            return error ? error : addState(Test::To, "->", take());
        }
        for (const auto& [keyword, test] : kStateTests) {
            if (word.is(keyword))
                return addState(test, keyword, take());
        }
        if (word.is("depth"))
            return takeDepth();
        if (word.is("returned"))
            return takeReturned();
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
            return unknown(word);
        return std::nullopt;
    }

    Error unknown(const Word& word) const {
        const std::vector<std::string> keywords{"enter", "leave", "over", "from", "to",   "depth", "returned",
                                                "any",   "in",    "for",  "hit",  "hold", "trap"};
        if (m_words.size() == 1 && !isNearMiss(word.text, nearestName(word.text, keywords)))
            return {"unknown condition " + jsonString(word.text) + "; did you mean `enter " +
                    textOfName({Test::Enter, word.text, 0, isLiteral(word)}) + "`?"};
        std::string message = unknownName("condition", word.text, keywords);
        if (m_next > 2 && !isNearMiss(word.text, nearestName(word.text, keywords)))
            message += " A name of several words goes in double quotes.";
        return {message};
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

    std::optional<Error> addState(Test test, const char* keyword, const Word* name) {
        if (!isName(name))
            return expected(keyword, "the name of a state", name);
        if (Clause{test}.isEdgeEnd() && (name->is(kEmptyStack) || name->text.empty()))
            return add({test}, keyword);
        return add({test, name->text, 0, isLiteral(*name)}, keyword);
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
        if (clauses[i].test == Test::From && i + 1 < clauses.size() && clauses[i + 1].test == Test::To) {
            parts.push_back(textOfName(clauses[i]) + " -> " + textOfName(clauses[i + 1]));
            ++i;
        } else {
            parts.push_back(clauseText(clauses[i]));
        }
    }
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
    return clause.quoted || !canBeUnquoted(clause.state) ? jsonString(clause.state) : clause.state;
}

std::string textOfInstance(const Breakpoint& breakpoint) {
    if (breakpoint.ordinal != 0)
        return '#' + std::to_string(breakpoint.ordinal);
    return breakpoint.labelQuoted ? jsonString(breakpoint.label) : breakpoint.label;
}

} // namespace inspector
