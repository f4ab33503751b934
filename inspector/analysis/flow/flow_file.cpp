// Reads flow files. docs/reference/flow.md is the reference.
#include "analysis/flow/flow_file.h"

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

    IgnoredFinding ignored(const EditedJson& json) {
        IgnoredFinding ignored;
        FlowEdge edge;
        for (const EditedJson& member :
             members(json, "an ignored finding", {"rule", "states", "from", "to"})) {
            if (member.key == "states") {
                for (const EditedJson& item : items(member, R"(["Map", "Note"])")) {
                    if (is(item, Type::String, "an entry of \"states\"", "a state's name"))
                        ignored.states.push_back(item.text);
                }
            } else if (member.key != "rule") {
                (member.key == "from" ? edge.from : edge.to) = endOfEdge(member);
            } else if (is(member, Type::String, "\"rule\"", "a rule's name") &&
                       rule(member.text, member.place)) {
                ignored.rule = member.text;
            }
        }
        if (ignored.rule.empty() || json.children.size() != (json.member("states") ? 2 : 3))
            fail(json.place,
                 R"(an ignored finding needs "rule", and either "states" or both "from" and "to")");
        if (!json.member("states"))
            ignored.states = statesOfEdge(edge);
        return ignored;
    }

private:
    FlowMachine machine(const EditedJson& json) {
        FlowMachine machine;
        for (const EditedJson& member :
             members(json, "a machine", {"transitions", "states", "rules", "shape", "pops", "ignore"})) {
            if (member.key == "rules") {
                machine.rules = rules(member);
            } else if (member.key == "shape") {
                machine.shape = choice(member, "shape", Shape::Set, R"("stack", "nested" or "set")");
            } else if (member.key == "pops") {
                machine.listsPops = listsPops(member);
            } else if (member.key == "states") {
                for (const EditedJson& named : members(member, "\"states\""))
                    machine.states[named.key] = state(named);
            } else if (member.key == "ignore") {
                for (const EditedJson& item :
                     items(member, R"([{"rule": "orphan", "states": ["Map", "Note"]}])"))
                    machine.ignored.insert(ignored(item));
            } else {
                FlowEdges& edges = machine.transitions.emplace();
                for (const EditedJson& item : items(member, R"([{"from": "Menu", "to": "Game"}])"))
                    edges.add(edge(item, machine));
            }
        }
        return machine;
    }

    bool listsPops(const EditedJson& json) {
        constexpr const char* kWanted = R"("listed" or "any")";
        if (is(json, Type::String, "\"pops\"", kWanted) && json.text != "listed" && json.text != "any")
            fail(json.place, std::string("\"pops\" must be ") + kWanted + ", not " + jsonString(json.text));
        return json.text == "listed";
    }

    FlowEdge edge(const EditedJson& json, FlowMachine& machine) {
        FlowEdge edge;
        std::optional<std::string> label;
        for (const EditedJson& member : members(json, "a transition", {"from", "to", "label"})) {
            if (member.key == "label" && is(member, Type::String, "\"label\"", "a string"))
                label = member.text;
            else
                (member.key == "from" ? edge.from : edge.to) = endOfEdge(member);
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

    std::optional<std::string> endOfEdge(const EditedJson& json) {
        if (json.type != Type::Null &&
            is(json, Type::String, jsonString(json.key), "a state's name, or null for the empty stack"))
            return json.text;
        return std::nullopt;
    }

    FlowState state(const EditedJson& json) {
        FlowState state;
        for (const EditedJson& member :
             members(json, "a state", {"modal", "pauses", "final", "rules", "max_seconds", "blocks"})) {
            if (member.key == "rules") {
                state.rules = rules(member);
            } else if (member.key == "max_seconds") {
                state.maxSeconds = seconds(member);
            } else if (member.key == "blocks") {
                for (const EditedJson& item : items(member, R"(["screens"])")) {
                    if (is(item, Type::String, "an entry of \"blocks\"", "a machine's name"))
                        state.blocks.emplace(item.text, item.place);
                }
            } else if (is(member, Type::Boolean, jsonString(member.key), "true or false")) {
                (member.key == "modal"    ? state.modal
                 : member.key == "pauses" ? state.pauses
                                          : state.final) = member.number != 0;
            }
        }
        return state;
    }

    double seconds(const EditedJson& json) {
        if (is(json, Type::Number, jsonString(json.key), "a number") &&
            (json.number <= 0 || json.number > 1e8))
            fail(json.place, jsonString(json.key) + " must be more than 0, and at most 100,000,000");
        return json.number;
    }

    RuleSettings rules(const EditedJson& json) {
        RuleSettings settings;
        for (const EditedJson& member : members(json, "\"rules\"")) {
            if (const RuleInfo* named = rule(member.key, member.keyPlace))
                settings[member.key] = setting(member, *named);
        }
        return settings;
    }

    const RuleInfo* rule(const std::string& name, const std::string& place) {
        std::vector<std::string> names;
        for (const RuleInfo& rule : allRules()) {
            if (rule.name == name)
                return &rule;
            names.emplace_back(rule.name);
        }
        fail(place, unknownName("rule", name, names));
        return nullptr;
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

    const std::vector<EditedJson>& items(const EditedJson& json, const std::string& example) {
        static const std::vector<EditedJson> none;
        return is(json, Type::Array, jsonString(json.key), "a list, such as " + example) ? json.children
                                                                                         : none;
    }

    bool is(const EditedJson& json, Type type, const std::string& what, const std::string& wanted) {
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

IgnoredFinding readIgnoredFinding(const EditedJson& entry) {
    return FlowReader().ignored(entry);
}

} // namespace inspector
