#include "gui/panels/condition_field.h"

#include "analysis/rules/rule.h"
#include "debugger/conditions.h"
#include "debugger/tokens.h"
#include "gui/widgets/styled_text.h"

namespace inspector {
namespace {

QStringList keywords() {
    return {"enter", "leave", "over", "from", "to",   "depth", "returned",
            "value", "in",    "for",  "hit",  "hold", "trap",  "finding"};
}

} // namespace

ConditionField::ConditionField(std::function<HistoryPtr()> history)
    : StatePicker("breakpointField", "New breakpoint"), m_history(std::move(history)) {
    setNames([this] { return offers(); });
}

int ConditionField::wordStart() const {
    const QString before = text().left(cursorPosition());
    int start = 0;
    bool quoted = false;
    for (int at = 0; at < before.size(); ++at) {
        if (quoted && before[at] == '\\')
            ++at;
        else if (before[at] == '"')
            quoted = !quoted;
        else if (!quoted && (before[at].isSpace() || QStringLiteral("<=>").contains(before[at])))
            start = at + 1;
    }
    return start;
}

QString ConditionField::typedName() const {
    const QString word = text().mid(wordStart(), cursorPosition() - wordStart());
    return word.startsWith('"') ? word.mid(1) : word;
}

ConditionField::Expected ConditionField::expected() const {
    const Result<std::vector<Word>> words = splitWords(text().left(wordStart()).toStdString());
    if (!words || words->empty())
        return Expected::Anything;
    const auto follows = [&](std::initializer_list<std::string_view> any) {
        return std::ranges::any_of(any, [&](std::string_view word) { return words->back().is(word); });
    };
    if (follows({"enter", "leave", "over", "from", "to", "->", "of"}))
        return Expected::State;
    if (text().mid(wordStart()).startsWith('('))
        return Expected::Detail;
    if (follows({"depth", "returned", "hit", "<", "<=", "=", "==", "!=", ">=", ">"}))
        return Expected::Nothing;
    return follows({"in"})        ? Expected::Machine
           : follows({"for"})     ? Expected::Instance
           : follows({"value"})   ? Expected::Value
           : follows({"finding"}) ? Expected::Rule
                                  : Expected::Anything;
}

QStringList ConditionField::offers() {
    const HistoryPtr history = m_history();
    const Expected wanted = expected();
    m_names.clear();
    const auto offerAll = [this](const auto& table, auto name) {
        for (const auto& row : table) {
            if (!(row.*name).empty())
                m_names[inspector::displayText(row.*name)] = row.*name;
        }
    };
    if (history && (wanted == Expected::State || wanted == Expected::Anything))
        offerAll(history->states(), &State::name);
    else if (history && wanted == Expected::Machine)
        offerAll(history->machines(), &Machine::name);
    else if (history && wanted == Expected::Instance)
        offerAll(history->instances(), &Instance::label);
    for (Index i = 0; history && wanted == Expected::Value && i < history->instances().size(); ++i)
        offerAll(history->instance(i).watches, &WatchSeries::name);
    constexpr Index kMostDetails = 5000;
    const Index details = history && wanted == Expected::Detail ? history->details().size() : 0;
    for (Index i = details - std::min(details, kMostDetails); i < details; ++i) {
        if (const std::string& detail = history->detail(i).text; !detail.empty())
            m_names['(' + inspector::displayText(detail) + ')'] = detail;
    }

    QStringList listed = wanted == Expected::Anything ? keywords() : QStringList();
    for (const auto& name : m_names)
        listed.append(name.first);
    if (wanted == Expected::Rule) {
        for (const RuleInfo& rule : allRules())
            listed.append(QString::fromStdString(std::string(rule.name)));
    }
    return listed;
}

QString ConditionField::spelt(const QString& offer) const {
    const HistoryPtr history = m_history();
    const auto found = m_names.find(offer);
    if (!history || found == m_names.end())
        return offer;
    if (expected() == Expected::Detail) {
        const bool special = found->second.find_first_of("*?()") != std::string::npos;
        return '(' + QString::fromStdString(textOfName({.state = found->second, .quoted = special})) + ')';
    }
    if (expected() == Expected::Machine || expected() == Expected::Instance ||
        expected() == Expected::Value) {
        const bool wild = found->second.find_first_of("*?") != std::string::npos;
        return QString::fromStdString(textOfName({.state = found->second, .quoted = wild}));
    }
    return QString::fromStdString(
        textOfName(breakOnState({}, format::Test::Enter, found->second, *history).clauses.front()));
}

void ConditionField::putName(const QString& name) {
    const QString word = spelt(name);
    const int start = wordStart();
    const qsizetype end = text().indexOf(' ', cursorPosition());
    setText(text().left(start) + word + (end < 0 ? " " : text().mid(end)));
    setCursorPosition(start + static_cast<int>(word.size()) + 1);
}

} // namespace inspector
