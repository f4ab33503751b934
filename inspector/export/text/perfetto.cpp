// The visits as a trace for Perfetto and chrome://tracing.
#include "export/export_context.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "history/shared_clock.h"
#include "words/labels.h"
#include "words/log_text.h"

#include <map>

namespace inspector {
namespace {

/// The viewers demand that slices nest. So a visit's slice ends, and another begins, wherever something
/// under it changes, as when a state is removed from the middle of the stack.
std::vector<Bar> nestedSlices(const History& history, const Instance& instance) {
    std::vector<Bar> slices;
    std::vector<size_t> open;
    const auto change = [&](Index top, int64_t timeNs) {
        const std::vector<Index> visits = visitsOf(history, top);
        size_t kept = 0;
        while (kept < open.size() && kept < visits.size() && slices[open[kept]].visit == visits[kept])
            ++kept;
        for (; open.size() > kept; open.pop_back())
            slices[open.back()].endNs = timeNs;
        for (Index depth = kept; depth < visits.size(); ++depth) {
            open.push_back(slices.size());
            slices.push_back({visits[depth], depth, timeNs, timeNs});
        }
    };
    Index nextReset = 0;
    const auto resetUpTo = [&](Index position) {
        for (; nextReset < instance.resets.size() && instance.resets[nextReset].at.position <= position;
             ++nextReset) {
            const Instance::Reset& reset = instance.resets[nextReset];
            change(reset.open ? reset.top : kNone, reset.at.timeNs);
        }
    };
    for (const Index index : instance.transitions) {
        resetUpTo(index);
        change(history.transition(index).after, history.transition(index).timeNs);
    }
    resetUpTo(kNone);
    change(kNone, history.now.timeNs);
    return slices;
}

std::string microseconds(int64_t ns) {
    return std::to_string(ns / 1000) + '.' + std::to_string(1000 + ns % 1000).substr(1);
}

std::string nameEvent(std::string_view what, const std::string& place, std::string_view name) {
    return R"({"ph": "M", "name": ")" + std::string(what) + "\", " + place + R"(, "args": {"name": )" +
           jsonString(name) + "}}";
}

/// By visit: its place among its state's visits by all instances, from 1.
std::vector<Index> visitNumbers(const History& history) {
    std::vector<Index> counts(history.states().size());
    std::vector<Index> numbers;
    for (const Visit& visit : history.visits())
        numbers.push_back(++counts[visit.state]);
    return numbers;
}

std::string sliceEvent(const History& history, const Bar& slice, Index number, const std::string& place,
                       int64_t offsetNs) {
    const Visit& visit = history.visit(slice.visit);
    const std::string& name = history.state(visit.state).ownName;
    const std::string_view detail = detailAt(history, slice.visit, {kNone, slice.endNs});
    std::string text = R"({"ph": "X", "cat": "visit", "name": )" + jsonString(withDetail(name, detail)) +
                       ", " + place + ", \"ts\": " + microseconds(slice.beginNs + offsetNs) +
                       ", \"dur\": " + microseconds(slice.endNs - slice.beginNs) + R"(, "args": {"visit": )" +
                       std::to_string(number) + ", \"layer\": " + std::to_string(slice.depth);
    if (!detail.empty())
        text += ", \"state\": " + jsonString(name) + ", \"detail\": " + jsonString(detail);
    if ((visit.entered & Visit::kBoundary) == 0) {
        const Transition& entering = history.transition(visit.entered);
        text += ", \"kind\": " + jsonString(nameOf(entering.kind));
        if (entering.frame != kUnknown)
            text += ", \"frame\": " + std::to_string(entering.frame);
        if (entering.forced)
            text += ", \"forced\": true";
    }
    return text + "}}";
}

/// Log lines, input and notes as instants, on a thread for each source that has any.
class Instants {
public:
    Instants(const GraphFilter& filter, std::string process, int64_t offsetNs, size_t& lastThread)
        : m_filter(filter), m_process(std::move(process)), m_offsetNs(offsetNs), m_lastThread(lastThread) {}

    void append(const When& at, std::string_view source, const std::string& name, uint64_t dropped,
                std::string& text) {
        if (at.timeNs < m_filter.fromNs.value_or(0) || at.timeNs > m_filter.toNs.value_or(INT64_MAX))
            return;
        std::string& place = m_places[source];
        if (place.empty()) {
            place = m_process + ", \"tid\": " + std::to_string(++m_lastThread);
            text.append(",\n") += nameEvent("thread_name", place, source);
        }
        std::vector<std::string> args;
        if (at.frame != kUnknown)
            args.push_back("\"frame\": " + std::to_string(at.frame));
        if (dropped > 0)
            args.push_back("\"dropped\": " + std::to_string(dropped));
        text.append(",\n") += R"({"ph": "i", "s": "t", "cat": )" + jsonString(source) +
                              ", \"name\": " + jsonString(name) + ", " + place +
                              ", \"ts\": " + microseconds(at.timeNs + m_offsetNs) + ", \"args\": {" +
                              joined(args, ", ") + "}}";
    }

private:
    const GraphFilter& m_filter;
    std::string m_process;
    int64_t m_offsetNs;
    size_t& m_lastThread;
    std::map<std::string_view, std::string> m_places;
};

} // namespace

std::optional<Error> writePerfetto(const ExportContext& context) {
    const int64_t fromNs = context.options.filter.fromNs.value_or(0);
    const int64_t toNs = context.options.filter.toNs.value_or(INT64_MAX);
    std::string text = R"({"displayTimeUnit": "ms", "traceEvents": [)";
    // Viewers take a thread's number to be unique among all processes, and to be its process's for a main
    // thread.
    size_t lastThread = context.histories.size();
    const std::vector<RunPlace> places = placeRuns(context.histories);
    for (size_t run = 0; run < context.histories.size(); ++run) {
        const History& history = *context.histories[run];
        const std::vector<Index> numbers = visitNumbers(history);
        const std::string process = "\"pid\": " + std::to_string(run + 1);
        text.append(run == 0 ? "\n" : ",\n") +=
            nameEvent("process_name", process, history.game.name.empty() ? "game" : history.game.name);
        for (Index index = 0; index < history.instances().size(); ++index) {
            const Instance& instance = history.instance(index);
            if (!context.includes(history.machine(instance.machine).name))
                continue;
            const std::string place = process + ", \"tid\": " + std::to_string(++lastThread);
            text.append(",\n") += nameEvent("thread_name", place, instanceText(history, index));
            const std::vector<Bar> slices = nestedSlices(history, instance);
            for (size_t i = 0; i < slices.size(); ++i) {
                const Bar cut{slices[i].visit, slices[i].depth, std::max(slices[i].beginNs, fromNs),
                              std::min(slices[i].endNs, toNs)};
                if (cut.beginNs <= cut.endNs)
                    text.append(",\n") +=
                        sliceEvent(history, cut, numbers[cut.visit], place, places[run].offsetNs);
                const double part = static_cast<double>(i) / static_cast<double>(slices.size());
                if (std::optional<Error> error =
                        context.flush(text, run, (index + part) / history.instances().size()))
                    return error;
            }
        }
        Instants instants(context.options.filter, process, places[run].offsetNs, lastThread);
        for (const Remark& note : history.remarks)
            instants.append(note.at, kNote, note.text, 0, text);
        for (const LogLine& line : history.log()) {
            instants.append(line.at, nameOf(line.source), line.text, line.droppedBefore, text);
            if (std::optional<Error> error = context.flush(text, run, 1))
                return error;
        }
    }
    return context.write(text + "\n]}\n", 1);
}

} // namespace inspector
