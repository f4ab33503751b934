#include "analysis/flow/flow_edits.h"

#include "analysis/flow/flow_file.h"
#include "analysis/flow/json_editor.h"
#include "analysis/flow/learning.h"
#include "words/labels.h"

#include <algorithm>
#include <functional>

namespace inspector {
namespace {

Result<std::string> edited(std::string_view bytes,
                           const std::function<void(JsonEditor&, const Flow&)>& edit) {
    const Result<Flow> flow = parseFlow(bytes);
    if (!flow)
        return Error{flow.error()};
    Result<JsonEditor> editor = JsonEditor::open(bytes);
    if (!editor)
        return Error{editor.error()};
    edit(*editor, *flow);
    std::string result = editor->bytes();
    if (const Result<Flow> again = parseFlow(result); !again)
        return Error{again.error() + ", so the change was not made"};
    return result;
}

/// A member on the way to where items go.
struct Step {
    std::string key;
    bool ownLines = true;
    std::string_view brackets = "{}";
};

/// Makes those of the path's members that are missing.
void addAt(JsonEditor& editor, const EditedJson& from, const std::vector<Step>& path,
           std::vector<std::string> items) {
    if (items.empty())
        return;
    const EditedJson* container = &from;
    size_t found = 0;
    for (; found < path.size() && container->member(path[found].key); ++found)
        container = container->member(path[found].key);
    for (size_t missing = path.size(); missing > found; --missing) {
        const Step& step = path[missing - 1];
        items = {jsonString(step.key) + ": " +
                 (step.ownLines ? jsonBlock(items, step.brackets)
                                : step.brackets[0] + joined(items, ", ") + step.brackets[1])};
    }
    editor.append(*container, items, found == 0 || path[found - 1].ownLines);
}

/// The states of which the file says anything. One whose entry was deleted is still in its edges.
std::set<std::string> mentionedStates(const FlowMachine& machine) {
    std::set<std::string> names;
    for (const auto& [name, state] : machine.states)
        names.insert(name);
    for (const FlowEdge& edge : machine.transitions.value_or(FlowEdges())) {
        for (std::string& name : statesOfEdge(edge))
            names.insert(std::move(name));
    }
    return names;
}

void updateMachine(JsonEditor& editor, const EditedJson& json, FlowMachine machine,
                   const FlowMachine& learned, const std::vector<HistoryPtr>& histories, FlowUpdate& update) {
    const std::set<std::string> mentioned = mentionedStates(machine);
    const bool hasWildcards = mentioned.contains(std::string(kAnyState));
    std::vector<std::string> states;
    for (const auto& [name, state] : learned.states) {
        if (mentioned.contains(name))
            continue;
        states.push_back(stateItem(name, state));
        machine.states[name] = state;
        update.added.push_back(json.key + ": " + name);
    }
    addAt(editor, json, {{.key = "states"}}, states);

    std::vector<std::string> edges;
    for (const FlowEdge& edge : learnEdges(machine, buildGraph(histories, json.key), histories)) {
        // A state that is really named so cannot be listed among wildcards without allowing far more.
        if (hasWildcards && (machine.isWildcard(edge.from) || machine.isWildcard(edge.to)))
            continue;
        edges.push_back(edgeItem(edge));
        update.added.push_back(json.key + ": " + edgeText(edge.from, edge.to));
    }
    addAt(editor, json, {{.key = "transitions"}}, edges);
    if (!machine.transitions && learned.transitions && learned.transitions->size() > 0)
        update.notes.push_back(
            "the machine " + jsonString(json.key) +
            R"( lists no transitions, so none were added; give it "transitions": [] to learn them)");
}

/// It has lists of transitions, and none of them lists pops.
bool leavesPopsOut(const Flow& flow) {
    const auto lists = [](const auto& named) { return named.second.transitions.has_value(); };
    const auto listsPops = [](const auto& named) { return named.second.listsPops; };
    return std::ranges::any_of(flow.machines, lists) && std::ranges::none_of(flow.machines, listsPops);
}

/// Null unless the finding is about one state, for which the file has a setting of its rule.
const RuleSetting* settingOfState(const FlowMachine& machine, const IgnoredFinding& finding) {
    const auto state =
        finding.states.size() == 1 ? machine.states.find(finding.states[0]) : machine.states.end();
    if (state == machine.states.end())
        return nullptr;
    const auto setting = state->second.rules.find(finding.rule);
    return setting == state->second.rules.end() ? nullptr : &setting->second;
}

std::string ignoreItem(const Ignoring& ignoring) {
    std::vector<std::string> states;
    states.reserve(ignoring.finding.states.size());
    for (const std::string& state : ignoring.finding.states)
        states.push_back(jsonString(state));
    return "{\"rule\": " + jsonString(ignoring.finding.rule) + ", " +
           (ignoring.edge ? edgeMembers(*ignoring.edge) : "\"states\": [" + joined(states, ", ") + ']') + '}';
}

/// Removes the last of these, each of which holds the next, and those after the first that it leaves empty.
void removeInnermost(JsonEditor& editor, std::vector<const EditedJson*> chain) {
    const auto container = [&chain] { return chain[chain.size() - 2]; };
    while (chain.size() > 2 && container()->children.size() == 1 && !editor.hasComments(*container()))
        chain.pop_back();
    editor.remove(*container(), *chain.back());
}

/// Removes one place in which the file ignores it, if there is any.
void removeIgnoring(JsonEditor& editor, const Flow& flow, const Ignoring& ignoring) {
    const auto found = flow.machines.find(ignoring.machine);
    if (found == flow.machines.end())
        return;
    const IgnoredFinding& finding = ignoring.finding;
    const EditedJson* machine = editor.root().member("machines")->member(ignoring.machine);
    if (found->second.ignored.contains(finding)) {
        const EditedJson* list = machine->member("ignore");
        removeInnermost(editor,
                        {machine, list, &*std::ranges::find(list->children, finding, readIgnoredFinding)});
    } else if (const RuleSetting* set = settingOfState(found->second, finding);
               set && set->severity == Severity::Off) {
        const EditedJson* state = machine->member("states")->member(finding.states[0]);
        std::vector chain{state, state->member("rules"), state->member("rules")->member(finding.rule)};
        if (const EditedJson* severity = chain.back()->member("severity"))
            chain.push_back(severity);
        removeInnermost(editor, std::move(chain));
    }
}

} // namespace

Result<FlowUpdate> updateFlow(std::string_view bytes, const std::vector<HistoryPtr>& histories) {
    FlowUpdate update;
    Result<std::string> result = edited(bytes, [&](JsonEditor& editor, const Flow& flow) {
        Flow learned = learnFlow(histories);
        if (const EditedJson* machines = editor.root().member("machines")) {
            for (const EditedJson& json : machines->children) {
                if (const auto seen = learned.machines.extract(json.key))
                    updateMachine(editor, json, flow.machines.at(json.key), seen.mapped(), histories, update);
            }
        }
        const bool mayListPops = !leavesPopsOut(flow);
        std::vector<std::string> machines;
        for (auto& [name, machine] : learned.machines) {
            machine.listsPops = machine.listsPops && mayListPops;
            machines.push_back(machineItem(name, machine));
            update.added.push_back("the machine " + name);
        }
        addAt(editor, editor.root(), {{.key = "machines"}}, machines);
    });
    if (!result)
        return Error{result.error()};
    update.bytes = std::move(*result);
    return update;
}

std::vector<Ignoring> ignoringsOf(const History& history, const Finding& finding) {
    Ignoring whole{.machine = finding.machine, .finding = {.rule = finding.rule}};
    std::vector<Ignoring> parts;
    for (const Index state : finding.states) {
        const std::string& name = history.state(state).name;
        whole.finding.states.push_back(name);
        if (!finding.accounts.empty())
            parts.push_back(
                {.machine = finding.machine, .finding = {.rule = finding.rule, .states = {name}}});
    }
    if (finding.edge && statesOfEdge(flowEdgeOf(history, *finding.edge)) == whole.finding.states)
        whole.edge = flowEdgeOf(history, *finding.edge);
    return parts.empty() ? std::vector{whole} : parts;
}

std::vector<Ignoring> ignoringsOf(const Flow& flow) {
    std::vector<Ignoring> all;
    for (const auto& [name, machine] : flow.machines) {
        std::set<IgnoredFinding> findings = machine.ignored;
        for (const auto& [stateName, state] : machine.states) {
            for (const auto& [rule, setting] : state.rules) {
                if (setting.severity == Severity::Off)
                    findings.insert({.rule = rule, .states = {stateName}});
            }
        }
        for (const IgnoredFinding& finding : findings)
            all.push_back({.machine = name, .finding = finding});
    }
    return all;
}

std::string ignoringText(const Ignoring& ignoring) {
    const auto& [rule, states] = ignoring.finding;
    const std::string subject = rule == "unexpected-transition" && states.size() == 2
                                    ? edgeText(states[1], states[0])
                                    : joined(states, ", ");
    return rule + (states.empty() ? "" : ": " + subject) + " (" + ignoring.machine + ')';
}

Result<std::string> withIgnoring(std::string_view bytes, const Ignoring& ignoring) {
    return edited(bytes, [&ignoring](JsonEditor& editor, const Flow& flow) {
        const IgnoredFinding& finding = ignoring.finding;
        const auto found = flow.machines.find(ignoring.machine);
        const FlowMachine none;
        const FlowMachine& machine = found == flow.machines.end() ? none : found->second;
        const RuleSetting* setting = settingOfState(machine, finding);
        if (machine.ignored.contains(finding) || (setting && setting->severity == Severity::Off))
            return;
        // Switching the rule off for a state must not replace a setting, silence its other edges or turn the
        // wildcard into a name.
        if (finding.states.size() == 1 && !setting && !ignoring.edge &&
            !machine.isWildcard(finding.states[0]))
            addAt(editor, editor.root(),
                  {{.key = "machines"},
                   {.key = ignoring.machine},
                   {.key = "states"},
                   {.key = finding.states[0], .ownLines = false},
                   {.key = "rules", .ownLines = false}},
                  {jsonString(finding.rule) + ": \"off\""});
        else
            addAt(editor, editor.root(),
                  {{.key = "machines"}, {.key = ignoring.machine}, {.key = "ignore", .brackets = "[]"}},
                  {ignoreItem(ignoring)});
    });
}

Result<std::string> withoutIgnoring(std::string_view bytes, const Ignoring& ignoring) {
    const auto remove = [&ignoring](JsonEditor& editor, const Flow& flow) {
        removeIgnoring(editor, flow, ignoring);
    };
    // The file may say it more than once.
    for (std::string before(bytes);;) {
        Result<std::string> after = edited(before, remove);
        if (!after || *after == before)
            return after;
        before = std::move(*after);
    }
}

} // namespace inspector
