// The commands of `statescope debug` that look at the history. None of them changes the game.
#include "base/spelling.h"
#include "cli/debug/debug_session.h"
#include "cli/output.h"
#include "cli/waiting.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

namespace inspector::cli {
namespace {

const Error kNoMachine{"the game has not opened a machine yet"};

std::string instanceName(const History& history, Index index) {
    const Instance& instance = history.instance(index);
    const Machine& machine = history.machine(instance.machine);
    return machine.instances.size() > 1 ? machine.name + " #" + std::to_string(instance.ordinal)
                                        : machine.name;
}

std::string kindText(const Transition& transition) {
    return inspector::kindText(transition.kind) + (transition.forced ? ", forced" : "");
}

Json transitionJson(const History& history, Index index) {
    const Transition& transition = history.transition(index);
    Json json{{"number", index + 1},
              {"machine", history.machine(machineOf(history, index)).name},
              {"instance", history.instance(transition.instance).ordinal},
              {"frame", int64_t{transition.frame}},
              {"time_ns", transition.timeNs},
              {"kind", nameOf(transition.kind)},
              {"forced", bool{transition.forced}},
              {"stack", namesOf(history, transition.after)}};
    if (history.context(transition.context).hasReturnedId)
        json["id"] = history.context(transition.context).returnedId;
    return json;
}

Result<Report> stack(DebugSession& session, const Operands&) {
    const HistoryPtr history = session.history();
    Report report{session.stateText()};
    const Index instance = session.instance();
    if (instance == kNone)
        return report;
    const std::string name = printable(instanceName(*history, instance));
    if (const std::optional<int32_t> id = returnedIdAt(*history, instance, session.cursor.when())) {
        report.text += "  " + name + " returns " + std::to_string(*id) + '\n';
        report.json["returns"] = *id;
    }
    for (const Index request : pendingRequestsAt(*history, instance, session.cursor.when())) {
        report.text += "  " + name + " has pending: " + printable(requestText(*history, request)) + '\n';
        report.json["pending"].push_back(requestJson(*history, request));
    }
    return report;
}

Result<Report> listHistory(DebugSession& session, const Operands& operands) {
    const Result<int64_t> count = operands.number(0, "a number of transitions", 1, INT32_MAX, 20);
    if (!count)
        return Error{count.error()};
    const HistoryPtr history = session.history();
    const std::vector<Index> found =
        session.cursor.earlierTransitions(session.cursor.selectedScope(), *count);
    Table table{{"#", "Frame", "Time", "Machine", "Kind", "Transition", "Asked by"}};
    Json list = Json::array();
    for (auto index = found.rbegin(); index != found.rend(); ++index) {
        const Transition& transition = history->transition(*index);
        const Context* asker = askerOf(*history, *index);
        table.push_back({std::to_string(*index + 1), formatCount(transition.frame),
                         formatTime(transition.timeNs), instanceName(*history, transition.instance),
                         kindText(transition), transitionText(*history, *index),
                         asker ? shortLocation(*asker) : ""});
        list.push_back(transitionJson(*history, *index));
    }
    return Report{found.empty() ? "no transitions\n" : formatTable(table, "rrrllll"),
                  {{"transitions", list}, {"lost", history->lost}}};
}

void addCallStack(DebugSession& session, const Context& context, Table& facts, Json& json) {
    if (context.calls.empty()) {
        if (!session.debugger().capture().callStacks)
            facts.push_back({"Call stack", "not captured; `capture calls` gathers them from now on"});
        return;
    }
    std::optional<CallStack> resolved;
    session.symbolizer.resolve(context.calls, session.history()->game, nullptr,
                               [&](const CallStack& found) { resolved = found; });
    waitUntil([&] { return resolved.has_value(); });
    const CallStack calls = resolved.value_or(CallStack{});
    json["calls"] = Json::array();
    for (const SourceFrame& frame : calls.frames) {
        facts.push_back({json["calls"].empty() ? "Call stack" : "", describe(frame)});
        json["calls"].push_back({{"function", frame.function},
                                 {"file", frame.file},
                                 {"line", frame.line},
                                 {"module", frame.call.module},
                                 {"address", frame.call.address}});
    }
    if (!calls.problem.empty()) {
        facts.push_back({"Note", calls.problem});
        json["warning"] = calls.problem;
    }
}

Result<Report> who(DebugSession& session, const Operands& operands) {
    const HistoryPtr history = session.history();
    const std::vector<Index> last = session.cursor.earlierTransitions(session.cursor.selectedScope(), 1);
    if (history->transitions().empty() || (last.empty() && operands.words.empty()))
        return Error{"there is no transition before this moment"};
    const Result<int64_t> number = operands.number(
        0, "a transition's number", 1, history->transitions().size(), last.empty() ? 0 : last[0] + 1);
    if (!number)
        return Error{number.error()};
    const Index index = *number - 1;
    const Transition& transition = history->transition(index);
    Json json = transitionJson(*history, index);
    Table facts{{"Machine", instanceName(*history, transition.instance)},
                {"Kind", kindText(transition)},
                {"When", whenText(*history, whenOf(*history, index))}};
    json["requests"] = Json::array();
    for (const Index request : requestsOf(*history, index)) {
        const int64_t waited = transition.frame - history->request(request).at.frame;
        facts.push_back({"Request", requestText(*history, request) + "; waited " + countOf(waited, "frame")});
        json["requests"].push_back(requestJson(*history, request));
        json["requests"].back()["waited_frames"] = waited;
    }
    const Context* asker = askerOf(*history, index);
    if (asker && !asker->file.empty()) {
        facts.push_back({"Asked by", asker->file + ':' + std::to_string(asker->line)});
        json["file"] = asker->file;
        json["line"] = asker->line;
    }
    if (asker && !asker->reason.empty()) {
        facts.push_back({"Reason", asker->reason});
        json["reason"] = asker->reason;
    }
    addCallStack(session, asker ? *asker : Context{}, facts, json);
    json["callbacks"] = Json::array();
    for (const CallbackView& callback : callbacksOf(*history, index)) {
        const std::string state = callback.state == kNone ? "" : history->state(callback.state).name;
        const bool timed = callback.durationNs != kUnknown;
        facts.push_back({json["callbacks"].empty() ? "Callbacks" : "",
                         state + ' ' + std::string(nameOf(callback.kind)) +
                             (callback.derived ? " (derived)" : "") +
                             (timed ? ", " + formatDuration(callback.durationNs) : "")});
        json["callbacks"].push_back({{"state", state},
                                     {"callback", nameOf(callback.kind)},
                                     {"derived", callback.derived},
                                     {"duration_ns", timed ? Json(callback.durationNs) : Json()}});
    }
    return Report{"transition " + std::to_string(index + 1) + ": " +
                      printable(transitionText(*history, index)) + '\n' + formatTable(facts, "ll", "  "),
                  {{"transition", json}}};
}

std::string phaseText(Phase phase, const LayerView& layer) {
    const PhaseView& view = layer.phases[static_cast<int>(phase)];
    if (!view.reached)
        return "-";
    if (phase == Phase::Render)
        return "draw " + std::to_string(layer.drawOrder);
    if (phase == Phase::Input)
        return QString::number(view.amount).toStdString() + (view.stops ? ", consumed" : "");
    return QString::number(view.amount * 1000, 'f', 1).toStdString() + (view.stops ? " ms, set to 0" : " ms");
}

Result<Report> phases(DebugSession& session, const Operands&) {
    const HistoryPtr history = session.history();
    if (session.instance() == kNone)
        return kNoMachine;
    const Index dispatch = dispatchAt(*history, session.instance(), session.cursor.when());
    if (dispatch == kNone)
        return Error{"no phase has been reported for this stack: `step` a frame, or have the game call "
                     "statescope_dispatch()"};
    const std::vector<LayerView> layers = layersOf(*history, dispatch);
    const std::vector<std::string> names = namesOf(*history, history->dispatch(dispatch).top);
    Table table;
    Json list = Json::array();
    for (size_t i = 0; i < std::min(layers.size(), names.size()); ++i) {
        std::vector<std::string> row{names[i]};
        Json layer{{"state", names[i]}};
        for (int phase = 0; phase < kPhaseCount; ++phase) {
            const PhaseView& view = layers[i].phases[phase];
            row.push_back(phaseText(static_cast<Phase>(phase), layers[i]));
            layer[std::string(nameOf(static_cast<Phase>(phase)))] =
                view.reached ? Json{{"amount", view.amount}, {"stops", view.stops}} : Json();
        }
        layer["draw_order"] = layers[i].drawOrder;
        table.insert(table.begin(), std::move(row));
        list.push_back(std::move(layer));
    }
    const int64_t frame = history->dispatch(dispatch).at.frame;
    table.insert(table.begin(), {"Top first", "Input", "Simulate", "Animate", "Render"});
    return Report{"as sampled in frame " + formatCount(frame) + '\n' + formatTable(table, "lllll", "  "),
                  {{"sampled_frame", frame}, {"layers", list}}};
}

Result<Report> times(DebugSession& session, const Operands&) {
    const HistoryPtr history = session.history();
    if (session.cursor.machine() == kNone)
        return kNoMachine;
    Table table{{"Mean per frame", "Input", "Simulate", "Animate", "Render"}};
    Json list = Json::array();
    for (const Index index : history->machine(session.cursor.machine()).states) {
        const State& state = history->state(index);
        if (std::all_of(state.phases.begin(), state.phases.end(),
                        [](const State::Cost& cost) { return cost.count == 0; }))
            continue;
        table.push_back({state.name});
        list.push_back({{"state", state.name}});
        for (int phase = 0; phase < kPhaseCount; ++phase) {
            const State::Cost& cost = state.phases[phase];
            table.back().push_back(cost.count == 0 ? "-" : formatDuration(cost.totalNs / cost.count));
            list.back()[std::string(nameOf(static_cast<Phase>(phase)))] = {{"total_ns", cost.totalNs},
                                                                           {"frames", cost.count}};
        }
    }
    return Report{list.empty() ? "no times yet: `capture times`, then let the game run\n"
                               : formatTable(table, "lrrrr"),
                  {{"times", list}}};
}

Result<Report> values(DebugSession& session, const Operands&) {
    const HistoryPtr history = session.history();
    if (session.instance() == kNone)
        return kNoMachine;
    Table table;
    Json list = Json::array();
    for (const WatchView& watch : watchesAt(*history, session.instance(), session.cursor.when())) {
        const std::string owner = watch.state == kNone ? "" : history->state(watch.state).name;
        table.push_back({owner, watch.name, watch.value, watch.was ? "(was " + *watch.was + ')' : ""});
        list.push_back({{"state", watch.state == kNone ? Json() : Json(owner)},
                        {"name", watch.name},
                        {"value", watch.value},
                        {"was", watch.was ? Json(*watch.was) : Json()}});
    }
    return Report{table.empty() ? "no watched values\n" : formatTable(table, "llll"), {{"values", list}}};
}

Result<Report> statistics(DebugSession& session, const Operands& operands) {
    const HistoryPtr history = session.history();
    const std::vector<std::string> orders = statisticsOrders();
    const std::string order = operands.words.empty() ? orders[0] : operands.words[0].text;
    if (std::find(orders.begin(), orders.end(), order) == orders.end())
        return Error{unknownName("order", order, orders)};
    if (session.cursor.machine() == kNone)
        return kNoMachine;
    const Graph graph = buildGraph({history}, history->machine(session.cursor.machine()).name);
    return Report{printable(graph.machine) + '\n' + statisticsText(graph, order),
                  {{"machine", graph.machine},
                   {"states", statesJson(graph, order)},
                   {"edges", edgesJson(graph, order)}}};
}

Result<Report> machines(DebugSession& session, const Operands&) {
    const HistoryPtr history = session.history();
    Table table{{"", "Machine", "Instances", "Transitions", "On top"}};
    Json list = Json::array();
    for (Index index = 0; index < history->machines().size(); ++index) {
        const Machine& machine = history->machine(index);
        const std::vector<Occupancy> occupancy = occupancyAt(*history, index, session.cursor.when());
        std::vector<std::string> parts;
        Json topmost = Json::object();
        for (const Index stateIndex : machine.states) {
            const State& state = history->state(stateIndex);
            if (const Index count = occupancy[state.colour].topmost; count > 0) {
                parts.push_back(count > 1 ? state.name + " ×" + formatCount(count) : state.name);
                topmost[state.name] = count;
            }
        }
        table.push_back({index == session.cursor.machine() ? "*" : "", machine.name,
                         formatCount(machine.instancesOpened), formatCount(machine.transitions),
                         joined(parts, ", ")});
        list.push_back({{"name", machine.name},
                        {"instances", machine.instancesOpened},
                        {"transitions", machine.transitions},
                        {"topmost", topmost}});
    }
    return Report{formatTable(table, "llrrl"), {{"machines", list}}};
}

Result<Report> instances(DebugSession& session, const Operands& operands) {
    const HistoryPtr history = session.history();
    const Result<Index> machine = operands.machine(history, session.cursor.machine());
    if (!machine || *machine == kNone)
        return machine ? kNoMachine : Error{machine.error()};
    Table table;
    Json list = Json::array();
    for (const Index instance : history->machine(*machine).instances) {
        if (!isOpenAt(*history, instance, session.cursor.when()))
            continue;
        const Index top = topAt(*history, instance, session.cursor.when());
        table.push_back({instanceName(*history, instance), stackText(*history, top)});
        list.push_back(
            {{"instance", history->instance(instance).ordinal}, {"stack", namesOf(*history, top)}});
    }
    return Report{table.empty() ? "no open instances\n" : formatTable(table, "ll"), {{"instances", list}}};
}

Result<Report> findings(DebugSession& session, const Operands&) {
    std::string text;
    Json list = Json::array();
    for (const Finding& finding : session.debugger().findingWatcher().findings()) {
        const Index count = finding.occurrences.size();
        text += printable(std::string(nameOf(finding.severity)) + " in frame " +
                          formatCount(finding.at.frame) + ": " + finding.message + " [" + finding.rule +
                          (count > 1 ? ", " + countOf(count, "time") : "") + ']') +
                '\n';
        list.push_back({{"rule", finding.rule},
                        {"severity", nameOf(finding.severity)},
                        {"machine", finding.machine},
                        {"frame", finding.at.frame},
                        {"message", finding.message},
                        {"count", count}});
    }
    return Report{text.empty() ? "no findings\n" : text, {{"findings", list}}};
}

} // namespace

std::vector<Verb> viewingVerbs() {
    return {
        {"stack", "", "Show each machine's stack", 0, stack},
        {"history", "[COUNT]", "List the last transitions up to the cursor", 1, listHistory},
        {"who", "[NUMBER]", "Show who asked for a transition, and its callbacks", 1, who},
        {"phases", "", "Show the input and time that reached each layer", 0, phases},
        {"times", "", "Show the time spent per state and phase", 0, times},
        {"values", "", "Show the watched values, and what changed", 0, values},
        {"stats", "[ORDER]", "Show statistics per state and edge", 1, statistics},
        {"findings", "", "List the mistakes found so far", 0, findings},
        {"machines", "", "List the machines", 0, machines},
        {"instances", "[MACHINE]", "List a machine's open instances", 1, instances},
    };
}

} // namespace inspector::cli
