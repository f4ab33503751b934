// The commands of `statescope debug` that list log lines, input and notes, and write notes.
#include "cli/crash_output.h"
#include "cli/debug/debug_session.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "history/lookups.h"
#include "history/queries.h"
#include "words/log_text.h"

#include <algorithm>
#include <utility>

namespace inspector::cli {
namespace {

/// A log line or a note.
struct Item {
    const LogLine* line = nullptr;
    const Remark* remark = nullptr;

    const When& at() const { return line ? line->at : remark->at; }
    const std::string& text() const { return line ? line->text : remark->text; }
    auto order() const { return orderOf(at()); }
};

/// Those that hold the text, whatever its case, in the order of their moments.
std::vector<Item> findItems(const History& history, const std::string& text) {
    const QString wanted = QString::fromStdString(text);
    std::vector<Item> items;
    const auto add = [&](Item item) {
        if (wanted.isEmpty() || QString::fromStdString(item.text()).contains(wanted, Qt::CaseInsensitive))
            items.push_back(item);
    };
    for (const LogLine& line : history.log())
        add({.line = &line});
    const auto lines = static_cast<ptrdiff_t>(items.size());
    for (const Remark& remark : history.remarks)
        add({.remark = &remark});
    std::ranges::inplace_merge(items, items.begin() + lines, {}, &Item::order);
    return items;
}

class LogWriter {
public:
    LogWriter(const History& history, DebugSession& session)
        : m_history(history), m_cursor(session.cursor), m_askers(history, session.symbolizer) {
        m_table.columns = transitionTable(history, {}).columns;
        m_table.columns[kTextColumn].title = "Text";
    }

    void addItem(const Item& item) {
        if (item.line && item.line->droppedBefore > 0)
            addAside('(' + droppedText(item.line->droppedBefore) + ')');
        markCursorBefore(item.at());
        Row& row = m_table.rows.emplace_back();
        for (const TransitionColumn column : kTerminalColumns) {
            row.push_back({item.line ? logCell(m_history, *item.line, column, Medium::Terminal)
                                     : remarkCell(m_history, *item.remark, column, Medium::Terminal)});
        }
        m_list.push_back(item.line ? logJson(*item.line) : remarkJson(*item.remark));
    }

    /// Those of the selection from `first` up to `end`; of many, the first and last few.
    void addTransitions(Index first, Index end) {
        constexpr size_t kAtEachEnd = 3;
        std::vector<Index> found;
        for (Index transition = first; transition < std::min(end, m_history.transitions().size());
             ++transition) {
            if (isSelected(transition))
                found.push_back(transition);
        }
        for (size_t i = 0; i < found.size(); ++i) {
            if (i == kAtEachEnd && found.size() > 2 * kAtEachEnd + 1) {
                addAside('(' + countOf(found.size() - 2 * kAtEachEnd, "more transition") + ')');
                i = found.size() - kAtEachEnd;
            }
            markCursorBefore(whenOf(m_history, found[i]));
            m_table.rows.push_back(m_askers.table({found[i]}).rows.front());
            m_list.emplace_back(Json{{"type", "transition"}}).update(transitionJson(m_history, found[i]));
        }
    }

    const TextTable& table() const { return m_table; }
    const Json& list() const { return m_list; }

private:
    static constexpr size_t kTextColumn = 5;
    static_assert(kTerminalColumns[kTextColumn] == TransitionColumn::Change);

    bool isSelected(Index transition) const {
        const Cursor::Scope scope = m_cursor.selectedScope();
        if (scope == Cursor::Scope::Instance)
            return m_history.transition(transition).instance == m_cursor.selectedInstance();
        return scope == Cursor::Scope::All || machineOf(m_history, transition) == m_cursor.machine();
    }

    void addAside(const std::string& text) {
        m_table.rows.emplace_back(m_table.columns.size())[kTextColumn] = textCell(text);
    }

    void markCursorBefore(const When& at) {
        if (!m_cursor.isFollowing() && !happenedBy(at, m_cursor.when()) && !std::exchange(m_marked, true))
            addAside("(the cursor is here)");
    }

    const History& m_history;
    const Cursor& m_cursor;
    AskerPlaces m_askers;
    TextTable m_table;
    Json m_list = Json::array();
    bool m_marked = false;
};

/// All that is typed, or a JSON string.
std::string freeText(std::string_view typed) {
    std::string_view rest = typed;
    if (!typed.starts_with('"'))
        return validUtf8(typed);
    const Result<std::string> quoted = takeJsonString(rest);
    return quoted && rest.empty() ? *quoted : validUtf8(typed);
}

Result<Report> listLog(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    std::string_view typed = operands.text;
    const std::string first(typed.substr(0, typed.find_first_of(" \t")));
    const bool hasCount = Word{first}.number(INT64_MIN, INT64_MAX).has_value();
    const Result<int64_t> count =
        Operands{.words = hasCount ? std::vector<Word>{{first}} : std::vector<Word>()}.number(
            0, "a number of lines", 1, INT32_MAX, 20);
    if (!count)
        return Error{count.error()};
    if (hasCount)
        typed.remove_prefix(std::min(typed.find_first_not_of(" \t", first.size()), typed.size()));
    const std::string search = freeText(typed);

    const std::vector<Item> items = findItems(*history, search);
    const When cursor = session.cursor.when();
    const auto hasHappened = [&](const Item& item) { return happenedBy(item.at(), cursor); };
    const size_t before = std::ranges::partition_point(items, hasHappened) - items.begin();
    // Half on each side of the cursor, as far as there are so many.
    const size_t shown = std::min<size_t>(*count, items.size());
    const size_t start = std::min(before - std::min(before, (shown + 1) / 2), items.size() - shown);

    LogWriter writer(*history, session);
    Index position = start == 0 ? 0 : std::min(items[start].at().position, cursor.position);
    for (size_t i = start; i < start + shown; ++i) {
        if (search.empty())
            writer.addTransitions(std::exchange(position, items[i].at().position), items[i].at().position);
        writer.addItem(items[i]);
    }
    if (search.empty() && shown > 0)
        writer.addTransitions(position,
                              start + shown == items.size() ? history->now.position : cursor.position);

    std::string text = shown > 0        ? formatTable(writer.table())
                       : search.empty() ? "no log lines, input or notes\n"
                                        : "no line holds " + jsonString(search) + '\n';
    if (shown < items.size())
        text += formatCount(shown) + " of " + countOf(items.size(), "line") + '\n';
    if (history->droppedLines > 0)
        text += droppedText(history->droppedLines) + " in all\n";
    return Report{text,
                  {{"log", writer.list()}, {"lines", items.size()}, {"dropped", history->droppedLines}}};
}

Result<Report> listNotes(DebugSession& session, const History& history) {
    LogWriter writer(history, session);
    for (const Remark& remark : history.remarks)
        writer.addItem({.remark = &remark});
    return Report{history.remarks.empty() ? "no notes\n" : formatTable(writer.table()),
                  {{"notes", writer.list()}}};
}

Result<Report> note(DebugSession& session, const HistoryPtr& history, const Operands& operands) {
    if (operands.text.empty())
        return listNotes(session, *history);
    if (history->machines().empty())
        return Error{kNoMachineYet};
    const When at = session.cursor.when();
    const Remark* old = remarkAt(*history, at);
    std::string text = freeText(operands.text);
    const std::string place = whenText(*history, at);
    if (text.empty() && !old)
        return Error{"there is no note at " + place};
    // A moment has one note, so a second one must not wipe out the first.
    if (old && !text.empty())
        text = old->text + "; " + text;
    const QObject scope;
    bool isShown = false;
    QObject::connect(&session.source(), &Source::historyChanged, &scope, [&] {
        const Remark* now = remarkAt(*session.history(), at);
        isShown = now ? !old || now->text != old->text : text.empty();
    });
    session.source().setRemark(at, text);
    if (!waitUntil([&] { return isShown; }, QDeadlineTimer(30'000)))
        return Error{"timed out waiting for the note to be added"};
    return Report{(text.empty() ? "removed the note at " : "noted at ") + place + '\n', {{"note", text}}};
}

} // namespace

std::vector<Verb> logVerbs() {
    return {
        {"log", "[COUNT] [TEXT]", "List or search log lines, input and notes", Verb::kFreeText, listLog},
        {"note", "[TEXT]", "Put a note at the cursor, or list them", Verb::kFreeText, note},
    };
}

} // namespace inspector::cli
