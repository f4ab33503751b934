// The transitions as CSV (RFC 4180).
#include "export/export_context.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "history/shared_clock.h"
#include "words/diagram_labels.h"
#include "words/labels.h"

namespace inspector {
namespace {

std::string cellOf(std::string_view value) {
    std::string text = joined(visibleLines(value), "\n");
    // A spreadsheet would take it for a formula, some even after blanks.
    if (const size_t first = text.find_first_not_of(" \n");
        first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos)
        text.insert(0, 1, '\'');
    // Some locales split at semicolons.
    if (text.find_first_of("\",;\n") == std::string::npos)
        return text;
    std::string cell = "\"";
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

/// Columns that are there only if some row has something for them.
struct Extras {
    bool labels = false;
    bool details = false;
};

class Rows {
public:
    Rows(const History& history, size_t run, int64_t offsetNs, Extras extras)
        : m_history(history), m_run(std::to_string(run + 1)), m_offsetNs(offsetNs), m_extras(extras) {
        for (const Machine& machine : history.machines())
            m_machines.push_back(cellOf(machine.name));
        for (const State& state : history.states()) {
            m_states.push_back(cellOf(state.name));
            std::string& inStack = m_inStack.emplace_back();
            for (const char c : jsonString(state.ownName))
                inStack.append(c == '"' ? 2 : 1, c);
        }
    }

    void append(Index index, std::string& text) const {
        const auto add = [&](std::string_view cell) { text.append(cell) += ','; };
        const auto cell = [&](Index state) { return state == kNone ? std::string_view() : m_states[state]; };
        const Transition& transition = m_history.transition(index);
        const Instance& instance = m_history.instance(transition.instance);
        const std::optional<int64_t> timeNs = reportedTime(m_history, index);
        const std::vector<Index> visits = visitsOf(m_history, transition.after);
        add(m_run);
        add(std::to_string(index + 1));
        add(m_machines[instance.machine]);
        add(std::to_string(instance.ordinal));
        add(transition.frame == kUnknown ? "" : std::to_string(transition.frame));
        add(timeNs ? std::to_string(static_cast<uint64_t>(*timeNs) + m_offsetNs) : "");
        add(nameOf(transition.kind));
        add(transition.forced ? "true" : "false");
        const bool isSet = m_history.machine(instance.machine).shape == Shape::Set;
        const std::vector<EdgeKey> members = isSet ? edgesOf(m_history, index) : std::vector<EdgeKey>();
        add(cell(isSet ? members.front().from : stateOf(m_history, transition.before)));
        add(cell(isSet ? members.back().to : stateOf(m_history, transition.after)));
        add(std::to_string(visits.size()));
        text += "\"[";
        for (const Index& visit : visits)
            text.append(&visit == visits.data() ? "" : ", ") += m_inStack[m_history.visit(visit).state];
        add("]\"");
        const Context* asker = askerOf(m_history, index);
        add(asker ? cellOf(asker->file) : "");
        add(asker && asker->line > 0 ? std::to_string(asker->line) : "");
        text += asker ? cellOf(asker->reason) : "";
        if (m_extras.labels)
            text += ',' + cellOf(instance.label);
        if (m_extras.details)
            text += ',' + cellOf(detailOfTarget(index, visits, isSet));
        text += "\r\n";
    }

private:
    /// That of the visit in the column `to`.
    std::string_view detailOfTarget(Index index, const std::vector<Index>& stack, bool isSet) const {
        const std::vector<Index> visits = isSet ? changeOf(m_history, index).entered : stack;
        return visits.empty() ? std::string_view()
                              : detailAt(m_history, visits.back(), whenOf(m_history, index));
    }

    const History& m_history;
    std::string m_run;
    int64_t m_offsetNs;
    Extras m_extras;
    std::vector<std::string> m_machines;
    std::vector<std::string> m_states;
    /// Each state's name as a JSON string inside a quoted cell.
    std::vector<std::string> m_inStack;
};

} // namespace

std::optional<Error> writeCsv(const ExportContext& context) {
    Extras extras;
    for (const HistoryPtr& history : context.histories) {
        for (const Instance& instance : history->instances())
            extras.labels |= !instance.label.empty();
        extras.details |= !history->details().empty();
    }
    std::string text =
        "run,transition,machine,instance,frame,time_ns,kind,forced,from,to,depth,stack,file,line,reason";
    text.append(extras.labels ? ",label" : "").append(extras.details ? ",detail" : "") += "\r\n";
    const std::vector<RunPlace> places = placeRuns(context.histories);
    for (size_t run = 0; run < context.histories.size(); ++run) {
        const History& history = *context.histories[run];
        const Rows rows(history, run, places[run].offsetNs, extras);
        const GraphFilter& filter = context.options.filter;
        const Index first = filter.fromNs ? momentAt(history, *filter.fromNs - 1).position : 0;
        const Index end =
            filter.toNs ? momentAt(history, *filter.toNs).position : history.transitions().size();
        for (Index index = first; index < end; ++index) {
            if (context.includes(history.machine(machineOf(history, index)).name))
                rows.append(index, text);
            if (std::optional<Error> error =
                    context.flush(text, run, static_cast<double>(index - first) / (end - first)))
                return error;
        }
    }
    return context.write(text, 1);
}

} // namespace inspector
