#include "formats/line_keys.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

namespace inspector {
namespace {

using Json = nlohmann::json;
using Look = JsonLine::Look;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::string lowered(const std::string& text) {
    return QByteArray::fromStdString(text).toLower().toStdString();
}

bool isOurKey(const Json& object, const std::string& key) {
    return isOneOf(key, {"stack", "type", "machine", "instance", "frame", "time_ns", "kind", "forced", "file",
                         "line", "reason", "label"}) ||
           (key == "id" && object.contains("kind"));
}

/// A game's own "level" is a number or a place, and so tells nothing.
Look lookOfLevel(const std::string& level) {
    if (isOneOf(level, {"error", "err", "fatal", "critical", "crit", "severe", "panic", "exception"}))
        return Look::ErrorReport;
    return isOneOf(level, {"trace", "verbose", "debug", "info", "information", "notice", "warn", "warning"})
               ? Look::LogEntry
               : Look::OtherKeys;
}

Look lookOfMember(const Json& object, const std::string& key, const Json& value) {
    const std::string text = value.is_string() ? lowered(value.get_ref<const std::string&>()) : "";
    if (isOneOf(key, {"level", "lvl", "levelname", "loglevel", "log_level", "log.level", "severity", "@l"})) {
        // Pino and Bunyan number their levels, with errors from 50.
        const bool isNumbered = value.is_number() && object.contains("pid") && object.contains("hostname");
        return !isNumbered ? lookOfLevel(text) : value >= 50 ? Look::ErrorReport : Look::LogEntry;
    }
    const bool holdsError =
        isOneOf(key, {"error", "err", "exception"}) && (!text.empty() || value.is_object());
    const bool namesError = key == "name" && (text.ends_with("error") || text.ends_with("exception"));
    return holdsError || namesError ? Look::ErrorReport : Look::OtherKeys;
}

/// "at load (a.js:1)". With `loosely`, anything that names a line of a source file.
bool isCallFrame(const Json& entry, bool loosely) {
    if (!entry.is_string())
        return loosely && entry.is_object();
    const auto& text = entry.get_ref<const std::string&>();
    if (!loosely && text.find("at ") == std::string::npos)
        return false;
    static const QRegularExpression called(R"(^\s*at \S.*(:\d+\)?|\(\))$)");
    static const QRegularExpression placed(
        R"(\.(c|cc|cpp|cs|gd|go|h|hpp|java|js|kt|lua|mjs|php|py|rb|rs|swift|ts)(:|:line |", line |\()\d)");
    const QString frame = QString::fromStdString(text);
    return called.match(frame).hasMatch() || (loosely && placed.match(frame).hasMatch());
}

/// Error reports have a "detail" too, beside a stack of calls.
bool hasOurDetail(const Json& object) {
    const auto stack = object.find("stack");
    const auto isName = [](const Json& entry) { return entry.is_primitive() && !isCallFrame(entry, true); };
    return stack != object.end() && stack->is_array() && std::all_of(stack->begin(), stack->end(), isName);
}

} // namespace

Look lookOf(const Json& object) {
    Look look = Look::Ours;
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (!isOurKey(object, member.key()) && !(member.key() == "detail" && hasOurDetail(object)))
            look = std::max(look, lookOfMember(object, lowered(member.key()), *member));
    }
    const auto stack = object.find("stack");
    const auto isCall = [&](const Json& entry) { return isCallFrame(entry, look != Look::Ours); };
    if (stack != object.end() && stack->is_array() && std::any_of(stack->begin(), stack->end(), isCall))
        return Look::ErrorReport;
    const auto has = [&](const char* key) { return object.contains(key); };
    return std::ranges::any_of(std::array{"machine", "time_ns"}, has) ? Look::Ours : look;
}

bool hasOtherKeys(const Json& object) {
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (!isOurKey(object, member.key()) && !member->is_array())
            return true;
    }
    return false;
}

std::string messageOf(const Json& object) {
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (!isOneOf(lowered(member.key()), {"message", "msg", "log", "event", "text", "body", "textpayload",
                                             "jsonpayload", "@m", "@mt"}))
            continue;
        std::string text = member->is_string() ? member->get<std::string>() : member->dump();
        if (text.find('{') != std::string::npos)
            return text;
    }
    return {};
}

} // namespace inspector
