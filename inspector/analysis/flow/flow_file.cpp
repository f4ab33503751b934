// Reads and writes flow files. docs/reference/flow.md is the reference.
#include "analysis/flow/edited_json.h"
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"
#include "base/spelling.h"
#include "words/choices.h"

namespace inspector {
namespace {

using Type = EditedJson::Type;

/// Each function keeps the first error, and does nothing harmful after it.
class FlowReader {
public:
    std::string error;

    Flow flow(const EditedJson& json) {
        Flow flow;
        for (const EditedJson& member : members(json, "a flow file", {"machines", "rules"})) {
            if (member.key == "rules")
                flow.rules = rules(member);
            else
                for (const EditedJson& named : members(member, "\"machines\""))
                    flow.machines[named.key] = machine(named);
        }
        return flow;
    }

private:
    FlowMachine machine(const EditedJson& json) {
        FlowMachine machine;
        for (const EditedJson& member :
             members(json, "a machine", {"transitions", "states", "rules", "shape"})) {
            if (member.key == "rules") {
                machine.rules = rules(member);
            } else if (member.key == "shape") {
                machine.shape = choice(member, "shape", Shape::Set, R"("stack", "nested" or "set")");
            } else if (member.key == "states") {
                for (const EditedJson& named : members(member, "\"states\""))
                    machine.states[named.key] = state(named);
            } else if (is(member, Type::Array, "\"transitions\"",
                          "a list, such as [{\"from\": \"Menu\", \"to\": \"Game\"}]")) {
                FlowEdges& edges = machine.transitions.emplace();
                for (const EditedJson& item : member.children)
                    edges.add(edge(item, machine));
            }
        }
        return machine;
    }

    FlowEdge edge(const EditedJson& json, FlowMachine& machine) {
        FlowEdge edge;
        std::optional<std::string> label;
        for (const EditedJson& member : members(json, "a transition", {"from", "to", "label"})) {
            if (member.key == "label" && is(member, Type::String, "\"label\"", "a string"))
                label = member.text;
            else if (member.type != Type::Null && is(member, Type::String, jsonString(member.key),
                                                     "a state's name, or null for the empty stack"))
                (member.key == "from" ? edge.from : edge.to) = member.text;
        }
        if (json.children.size() < (label ? 3 : 2))
            fail(json.place, "a transition needs both \"from\" and \"to\"");
        // An edge may be listed once for each thing that causes it.
        if (label && !label->empty()) {
            std::string& labels = machine.labels[edge];
            labels += (labels.empty() ? "" : ", ") + *label;
        }
        return edge;
    }

    FlowState state(const EditedJson& json) {
        FlowState state;
        for (const EditedJson& member : members(json, "a state", {"modal", "pauses", "final", "rules"})) {
            if (member.key == "rules")
                state.rules = rules(member);
            else if (is(member, Type::Boolean, jsonString(member.key), "true or false"))
                (member.key == "modal"    ? state.modal
                 : member.key == "pauses" ? state.pauses
                                          : state.final) = member.number != 0;
        }
        return state;
    }

    RuleSettings rules(const EditedJson& json) {
        std::vector<std::string> names;
        for (const RuleInfo& rule : allRules())
            names.emplace_back(rule.name);
        RuleSettings settings;
        for (const EditedJson& member : members(json, "\"rules\"")) {
            const size_t rule = std::ranges::find(names, member.key) - names.begin();
            if (rule == names.size())
                fail(member.keyPlace, unknownName("rule", member.key, names));
            else
                settings[member.key] = setting(member, allRules()[rule]);
        }
        return settings;
    }

    RuleSetting setting(const EditedJson& json, const RuleInfo& rule) {
        if (json.type != Type::Object)
            return {severity(json), {}};
        RuleSetting setting;
        for (const EditedJson& member : members(json, "a rule", {"severity", "threshold"})) {
            if (member.key == "severity")
                setting.severity = severity(member);
            else if (rule.threshold == 0)
                fail(member.keyPlace, "the rule " + jsonString(rule.name) + " has no threshold");
            else if (member.type != Type::Number || member.number < 1 || member.number > 1e9)
                fail(member.place, "\"threshold\" must be a number from 1 to 1,000,000,000");
            else
                setting.threshold = member.number;
        }
        return setting;
    }

    Severity severity(const EditedJson& json) {
        return choice(json, "severity", Severity::Error, R"("off", "warning" or "error")");
    }

    template <class Enum>
    Enum choice(const EditedJson& json, const char* what, Enum last, const char* wanted) {
        const Result<Enum> chosen = parseChoice(what, json.text, last);
        if (is(json, Type::String, jsonString(json.key), wanted) && !chosen)
            fail(json.place, chosen.error());
        return chosen ? *chosen : Enum{};
    }

    /// With no `keys`, any are allowed.
    const std::vector<EditedJson>& members(const EditedJson& json, const std::string& what,
                                           const std::vector<std::string>& keys = {}) {
        static const std::vector<EditedJson> none;
        if (is(json, Type::Object, what, "an object, in { }")) {
            for (const EditedJson& member : json.children) {
                if (!keys.empty() && std::ranges::find(keys, member.key) == keys.end())
                    fail(member.keyPlace, unknownName("key", member.key, keys));
            }
        }
        return error.empty() ? json.children : none;
    }

    bool is(const EditedJson& json, Type type, const std::string& what, const char* wanted) {
        constexpr const char* kTypes[] = {"null",     "true or false", "a number",
                                          "a string", "a list",        "an object"};
        if (json.type != type)
            fail(json.place, what + " must be " + wanted + ", not " + kTypes[static_cast<int>(json.type)]);
        return json.type == type;
    }

    void fail(const std::string& place, const std::string& message) {
        if (error.empty())
            error = place + message;
    }
};

/// One item a line, so that a change to the flow is a change to one line.
std::string block(const std::vector<std::string>& items, size_t depth, std::string_view brackets = "{}") {
    if (items.empty())
        return std::string(brackets);
    const std::string indent = '\n' + std::string(2 * depth, ' ');
    return brackets[0] + indent + "  " + joined(items, ',' + indent + "  ") + indent + brackets[1];
}

std::string inLine(const std::vector<std::string>& items) {
    return '{' + joined(items, ", ") + '}';
}

std::string machineText(const FlowMachine& machine) {
    const auto end = [](const std::optional<std::string>& name) { return name ? jsonString(*name) : "null"; };
    std::vector<std::string> members;
    if (machine.shape)
        members.push_back("\"shape\": " + jsonString(nameOf(*machine.shape)));
    if (machine.transitions) {
        std::vector<std::string> edges;
        for (const FlowEdge& edge : *machine.transitions)
            edges.push_back(inLine({"\"from\": " + end(edge.from), "\"to\": " + end(edge.to)}));
        members.push_back("\"transitions\": " + block(edges, 3, "[]"));
    }
    std::vector<std::string> states;
    for (const auto& [name, state] : machine.states) {
        std::vector<std::string> parts;
        if (state.modal)
            parts.emplace_back("\"modal\": true");
        if (state.pauses)
            parts.emplace_back("\"pauses\": true");
        states.push_back(jsonString(name) + ": " + inLine(parts));
    }
    members.push_back("\"states\": " + block(states, 3));
    return block(members, 2);
}

} // namespace

Result<Flow> parseFlow(std::string_view bytes) {
    if (bytes.size() > kMaxFlowFileSize)
        return Error{"1:1: a flow file may have at most 4 MiB"};
    const Result<EditedJson> json = parseEditedJson(bytes);
    if (!json)
        return Error{json.error()};
    FlowReader reader;
    Flow flow = reader.flow(*json);
    if (!reader.error.empty())
        return Error{reader.error};
    return flow;
}

std::string writeFlow(const Flow& flow) {
    std::vector<std::string> machines;
    for (const auto& [name, machine] : flow.machines)
        machines.push_back(jsonString(name) + ": " + machineText(machine));
    return block({"\"machines\": " + block(machines, 1)}, 0) + '\n';
}

} // namespace inspector
