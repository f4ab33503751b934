#include "formats/json_line.h"

#include "base/spelling.h"
#include "base/strings.h"
#include "formats/line_keys.h"
#include "formats/text_limits.h"
#include "words/choices.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace inspector {
namespace {

using Json = nlohmann::json;
using Type = JsonLine::Type;

constexpr int kMaxNesting = 64;
constexpr size_t kMaxTextSize = 65'535;

bool nestsTooDeep(std::string_view text) {
    int depth = 0;
    bool inString = false;
    for (size_t i = 0; i < text.size() && depth <= kMaxNesting; ++i) {
        if (text[i] == '"')
            inString = !inString;
        else if (inString)
            i += text[i] == '\\';
        else
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
    return depth > kMaxNesting;
}

/// Reads an object's members leniently, and keeps the first thing that is wrong with them.
class Members {
public:
    Members(const Json& object, std::string& problem) : m_object(object), m_problem(problem) {}

    const Json* find(const char* key) const {
        const auto found = m_object.find(key);
        return found == m_object.end() || found->is_null() ? nullptr : &*found;
    }

    void require(const char* key) {
        if (!find(key))
            fail(key, "is missing");
    }

    void text(const char* key, std::string& out) {
        if (const Json* value = find(key); value && !toText(*value, out))
            fail(key, "must be a string of at most 65,535 bytes");
    }

    bool hasText(const char* key) const {
        const Json* value = find(key);
        return value && (value->is_string() || value->is_number());
    }

    /// A text that is cut if it is longer than `most`. Returns that size then, else 0.
    size_t cutText(const char* key, size_t most, std::string& out) {
        if (!hasText(key)) {
            fail(key, "must be a string");
            return 0;
        }
        toText(*find(key), out);
        if (out.size() <= most)
            return 0;
        out.resize(cutTo(out, most).size());
        return most;
    }

    /// By its number on Linux, or its name.
    std::optional<int32_t> signal() {
        constexpr int kLastSignal = 64;
        const Json* value = find("signal");
        for (int signal = 1; value && signal <= kLastSignal; ++signal) {
            if (*value == signalName(signal))
                return signal;
        }
        return number("signal", 0, kLastSignal);
    }

    std::optional<int64_t> number(const char* key, int64_t least, int64_t most) {
        const Json* given = find(key);
        if (!given)
            return std::nullopt;
        const bool spelt = given->is_string() && given->get_ref<const std::string&>().size() < 64;
        const Json parsed =
            spelt ? Json::parse(given->get_ref<const std::string&>(), nullptr, false) : Json();
        const Json& value = spelt ? parsed : *given;
        if (value.is_number() && std::abs(value.get<double>()) < 9.2e18) {
            const int64_t whole =
                value.is_number_float() ? std::llround(value.get<double>()) : value.get<int64_t>();
            if (whole >= least && whole <= most)
                return whole;
        }
        fail(key, least == 0 ? "must be a number from 0 to " + formatCount(most) : "must be a 32-bit number");
        return std::nullopt;
    }

    bool flag(const char* key) {
        const Json* value = find(key);
        if (!value || *value == false || *value == 0 || *value == "false" || *value == "False" ||
            *value == "0")
            return false;
        if (*value != true && *value != 1 && *value != "true" && *value != "True" && *value != "1")
            fail(key, "must be true or false");
        return true;
    }

    template <class Enum>
    std::optional<Enum> choice(const char* key, Enum last) {
        if (!find(key))
            return std::nullopt;
        std::string given;
        text(key, given);
        const Result<Enum> chosen = parseChoice(key, given, last);
        if (chosen)
            return *chosen;
        if (m_problem.empty())
            m_problem = chosen.error();
        return std::nullopt;
    }

    void parent(std::optional<JsonLine::Parent>& out) {
        const Json* value = find("parent");
        if (!value)
            return;
        if (!value->is_object() || !value->contains("state"))
            return fail("parent", R"(must be like {"machine": "screens", "state": "Play"})");
        Members members(*value, m_problem);
        JsonLine::Parent& parent = out.emplace(JsonLine::Parent{});
        members.text("machine", parent.machine);
        members.text("state", parent.state);
        if (members.find("instance"))
            members.text("instance", parent.instance.emplace());
    }

    void stack(std::vector<std::string>& out) {
        require("stack");
        const Json* value = find("stack");
        // Lua's encoders write an empty list as {}.
        if (!value || (value->is_object() && value->empty()))
            return;
        if (value->size() > format::kMaxDepth)
            return fail("stack", "is deeper than " + formatCount(format::kMaxDepth));
        const auto take = [&](const Json& name) { return toText(name, out.emplace_back()); };
        if (!value->is_array() || !std::all_of(value->begin(), value->end(), take))
            fail("stack", "must be a list of names, each of at most 65,535 bytes");
    }

private:
    static bool toText(const Json& value, std::string& out) {
        if (value.is_string())
            out = value.get_ref<const std::string&>();
        else if (value.is_number_float() && std::abs(value.get<double>()) < 1e15 &&
                 value == value.get<int64_t>())
            out = std::to_string(value.get<int64_t>());
        else if (value.is_number())
            out = value.dump();
        else
            return false;
        return out.size() <= kMaxTextSize;
    }

    void fail(const char* key, const std::string& what) {
        if (m_problem.empty())
            m_problem = jsonString(key) + ' ' + what;
    }

    const Json& m_object;
    std::string& m_problem;
};

Type typeOf(const Members& members) {
    struct Known {
        const char* name;
        Type type;
        /// Other programs print these types too. One of these keys, or "machine", shows that a line is ours.
        std::array<const char*, 3> keys;
    };
    constexpr Known kTypes[] = {{"lifecycle", Type::Lifecycle, {"callback"}},
                                {"declare", Type::Declare, {"state"}},
                                {"open", Type::Open, {"stack"}},
                                {"close", Type::Close, {"instance"}},
                                {"machine", Type::Machine, {"shape", "parent", "label"}}};
    const Json* type = members.find("type");
    const bool namesMachine = members.find("machine");
    if (!type)
        return namesMachine || members.find("stack") ? Type::Transition : Type::Foreign;
    const auto isGiven = [&](const char* key) { return key && members.find(key); };
    for (const Known& known : kTypes) {
        if (*type == known.name && (namesMachine || std::ranges::any_of(known.keys, isGiven)))
            return known.type;
    }
    if (*type == "input" && members.find("text"))
        return Type::Input;
    if (*type == "log" && members.hasText("text"))
        return Type::Log;
    if (*type == "note" && members.hasText("text"))
        return Type::Note;
    if (*type == "detail" && members.hasText("detail"))
        return Type::Detail;
    if (*type == "failed" && (members.find("message") || members.find("signal")))
        return Type::Failed;
    if (*type == "gap" && members.find("lost"))
        return Type::Gap;
    if (*type == "now" && (members.find("frame") || members.find("time_ns")))
        return Type::Progress;
    return *type == "transition" ? Type::Transition : Type::Foreign;
}

/// Whether an object with no "type", whose stack is missing or no list of names, is ours all the same.
Type typeWithBadStack(const Json& object, const JsonLine& line) {
    if (line.look != JsonLine::Look::ErrorReport && !hasOtherKeys(object))
        return Type::Broken;
    const auto isList = [](const Json& value) { return value.is_array(); };
    const bool namesMachine = object.contains("machine");
    if (const auto stack = object.find("stack"); stack != object.end() && stack->is_array()) {
        const bool beginsWell = line.look == JsonLine::Look::OtherKeys && stack->front().is_string();
        return line.look == JsonLine::Look::Ours || beginsWell ? Type::Broken : Type::Doubtful;
    }
    return namesMachine && (object.contains("stack") || std::any_of(object.begin(), object.end(), isList))
               ? Type::Doubtful
               : Type::Foreign;
}

/// An object with a stack and a "type" that we do not know.
void judgeUnknownType(const Json& object, JsonLine& line) {
    const auto type = object.find("type");
    const auto stack = object.find("stack");
    if (type == object.end() || stack == object.end() || !stack->is_array())
        return;
    const std::string name = type->is_string() ? type->get<std::string>() : type->dump();
    const bool isMisspelt = isNearMiss(name, "transition");
    line.type = isMisspelt ? Type::Broken : Type::Doubtful;
    line.problem = isMisspelt ? unknownName("type", name, {"transition"})
                              : R"(it has a stack, but its "type" is not "transition")";
}

void readTexts(Members& members, JsonLine& line) {
    if (line.type == Type::Input)
        line.cutSize = members.cutText("text", kMaxShortTextSize, line.text);
    if (line.type == Type::Note)
        line.cutSize = members.cutText("text", kMaxLongTextSize, line.text);
    if (line.type == Type::Log) {
        line.cutSize = members.cutText("text", kMaxLogLineSize, line.text);
        line.lost = members.number("dropped", 0, int64_t{1} << 47).value_or(0);
        // Any other stream is the game's own log.
        const Json* stream = members.find("stream");
        for (const auto source : {LogLine::Source::StandardOutput, LogLine::Source::StandardError}) {
            if (stream && *stream == std::string(nameOf(source)))
                line.stream = static_cast<format::LogStream>(source);
        }
    }
    if (line.type == Type::Failed) {
        line.hasMessage = members.find("message");
        if (line.hasMessage)
            line.cutSize = members.cutText("message", kMaxLongTextSize, line.text);
        line.signal = members.signal();
    }
    // Release 0.1.0 ignored this key, so what is no text still breaks no line.
    const bool takesDetail =
        line.type == Type::Transition || line.type == Type::Open || line.type == Type::Detail;
    if (takesDetail && members.hasText("detail"))
        line.cutSize = members.cutText("detail", kMaxShortTextSize, line.detail.emplace());
    if (line.type == Type::Detail)
        line.layer = members.number("layer", 0, format::kMaxDepth - 1);
}

void readMembers(const Json& object, JsonLine& line) {
    Members members(object, line.problem);
    line.type = typeOf(members);
    if (line.type == Type::Foreign)
        return judgeUnknownType(object, line);
    if (line.type == Type::Transition || line.type == Type::Open) {
        members.stack(line.stack);
        if (!members.find("type"))
            line.look = lookOf(object);
        if (!line.problem.empty() && !members.find("type")) {
            line.type = typeWithBadStack(object, line);
            return;
        }
    }
    members.text("machine", line.machine);
    members.text("instance", line.instance);
    line.namesInstance = members.find("instance") || members.find("label");
    if (line.instance.find_first_not_of("0123456789") != std::string::npos &&
        members.find("instance")->is_string())
        line.label = line.instance;
    // Release 0.1.0 ignored this key, so what is no text still breaks no line.
    if (const Json* label = members.find("label"); label && label->is_string())
        members.text("label", line.label);
    if (line.type == Type::Machine) {
        line.shape = members.choice("shape", Shape::Set);
        members.parent(line.parent);
    }
    readTexts(members, line);
    line.at = {members.number("time_ns", 0, INT64_MAX).value_or(kUnknown),
               members.number("frame", 0, (int64_t{1} << 47) - 1).value_or(kUnknown)};
    if (line.type == Type::Transition) {
        line.kind = members.choice("kind", TransitionKind::Close);
        // What a set opens and closes follows from the difference.
        if (line.kind > TransitionKind::Rearrange)
            line.kind.reset();
        line.forced = members.flag("forced");
        members.text("file", line.file);
        line.line = members.number("line", 0, UINT32_MAX).value_or(0);
        members.text("reason", line.reason);
    }
    if (line.kind == TransitionKind::Returned || line.type == Type::Declare)
        line.id = members.number("id", INT32_MIN, INT32_MAX);
    if (line.type == Type::Lifecycle || line.type == Type::Declare) {
        members.require("state");
        members.text("state", line.state);
    }
    if (line.type == Type::Lifecycle) {
        members.require("callback");
        line.callback = members.choice("callback", CallbackKind::Inactive).value_or(line.callback);
        if (members.flag("derived"))
            line.type = Type::Nothing;
    }
    if (line.type == Type::Gap)
        line.lost = members.number("lost", 0, INT64_MAX).value_or(0);
    if (line.problem.empty())
        return;
    if (line.type == Type::Log || line.type == Type::Note || line.type == Type::Detail)
        line.type = Type::BrokenText;
    else
        line.type = line.look == JsonLine::Look::ErrorReport ? Type::Doubtful : Type::Broken;
}

} // namespace

JsonLine parseJsonLine(std::string_view text, size_t offset) {
    JsonLine line;
    if (nestsTooDeep(text)) {
        line.problem = "it nests deeper than " + std::to_string(kMaxNesting) + " levels";
    } else {
        try {
            const Json object = Json::parse(text);
            readMembers(object, line);
            if (line.type == Type::Foreign)
                line.message = messageOf(object);
            return line;
        } catch (const Json::parse_error& error) {
            line.unfinished = error.byte > text.size();
            line.problem = line.unfinished
                               ? "it ends in the middle of its JSON"
                               : "it is not valid JSON at column " + std::to_string(offset + error.byte);
        } catch (const Json::out_of_range&) {
            line.problem = "it holds a number that is too large";
        }
    }
    line.type = Type::Broken;
    line.invalid = true;
    return line;
}

} // namespace inspector
