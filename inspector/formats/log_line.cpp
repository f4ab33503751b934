#include "formats/log_line.h"

#include "base/strings.h"
#include "base/text_decoder.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

namespace inspector {
namespace {

using Type = JsonLine::Type;
using Lines = std::vector<JsonLine>;

constexpr size_t kNowhere = std::string_view::npos;
/// Ctrl-Z ends files that DOS tools have joined.
constexpr std::string_view kSpace = " \t\r\n\f\x1A";
constexpr std::string_view kListMarks = " \t\r\n\f\x1A[],";
/// A container's log may hold a logger's JSON, which holds ours.
constexpr int kMostWrappings = 3;

bool matches(const QRegularExpression& pattern, std::string_view text) {
    return pattern.match(QString::fromUtf8(text.data(), std::ssize(text))).hasMatch();
}

bool isOnly(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == kNowhere;
}

/// Of the next `{` that a key follows, in double quotes that may be escaped.
size_t nextObject(std::string_view text, size_t from) {
    for (size_t at = text.find('{', from); at != kNowhere; at = text.find('{', at + 1)) {
        const size_t key = std::min(text.find_first_not_of(kSpace, at + 1), text.size());
        if (text.substr(key).starts_with('"') || text.substr(key).starts_with("\\\""))
            return at;
    }
    return kNowhere;
}

/// Just past the quote that ends a string in which `at` lies. Inside, a quote has `escape` before it.
size_t endOfString(std::string_view text, size_t at, char escape) {
    for (; at < text.size(); ++at) {
        if (text[at] == escape && (escape != '"' || text.substr(at).starts_with("\"\"")))
            ++at;
        else if (text[at] == '"')
            return at + 1;
    }
    return text.size();
}

/// Just past the brace that closes the one at `at`; the text's end if none does.
size_t endOfObject(std::string_view text, size_t at) {
    for (size_t depth = 0; at < text.size();) {
        const char c = text[at++];
        if (c == '"')
            at = endOfString(text, at, '\\');
        else if (c == '{')
            ++depth;
        else if (c == '}' && --depth == 0)
            return at;
    }
    return text.size();
}

/// The character before each quote of an object that is itself in quotes: a backslash as in logfmt, or
/// another quote as in CSV. 0 if it is not in quotes.
char escapeOf(std::string_view object) {
    static const QRegularExpression doubled(R"(^\{\s*""\w)");
    const std::string_view key = object.substr(object.find_first_not_of(kSpace, 1));
    if (key.starts_with("\"\"") && matches(doubled, object.substr(0, 16)))
        return '"';
    return key.starts_with('\\') ? '\\' : '\0';
}

std::string unquoted(std::string_view rest, char escape) {
    if (escape == '"')
        return QByteArray(rest.data(), std::ssize(rest)).replace("\"\"", "\"").toStdString();
    const std::string string = '"' + std::string(rest) + (rest.ends_with('"') ? "" : "\"");
    const nlohmann::json parsed = nlohmann::json::parse(string, nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : std::string(rest.substr(1));
}

/// Has `stack`, however it is quoted, with a list after it.
bool listsAStack(std::string_view text) {
    static const QRegularExpression listed(R"((["']|[{,]\s*)stack\\?["']?\s*+[:=]?\s*+\[)");
    return text.find("stack") != kNowhere && matches(listed, text);
}

/// For text that is no JSON. A line that has nothing else on it needs less to count as ours.
bool wasMeantAsOurs(std::string_view text, bool isAlone) {
    static const QRegularExpression ours(R"(^\{\s*["']?stack\b|"stack"\s*+:?\s*+$|"machine"|"transition")");
    static const QRegularExpression begun(R"re(^\{\s*"(machine|frame|time_ns)"\s*:[^}]*$)re");
    return listsAStack(text) || matches(begun, text) || (isAlone && matches(ours, text));
}

/// For text that is no JSON, most likely because the game did not escape what it logged.
bool wasMeantAsText(std::string_view text) {
    static const QRegularExpression typed(R"re("type"\s*:\s*"(log|input|note|failed)")re");
    const std::string_view start = text.substr(0, 256);
    const std::string_view key = start.find("\"failed\"") != kNowhere ? "\"message\"" : "\"text\"";
    return start.find(key) != kNowhere && matches(typed, start);
}

/// Among a logger's words, a bare `{"machine": "x86"}` is more likely the logger's than a mistake of the
/// game's.
bool isTelling(std::string_view object) {
    return object.find('[') != kNowhere || object.find("\"type\"") != kNowhere;
}

JsonLine verdict(Type type, std::string problem) {
    JsonLine line;
    line.type = type;
    line.problem = std::move(problem);
    return line;
}

class Finder {
public:
    Finder(std::string_view text, int wrappings) : m_text(text), m_wrappings(wrappings) {}

    Lines find() {
        for (size_t at = nextObject(m_text, 0); at != kNowhere;)
            at = nextObject(m_text, take(at));
        if (m_found.empty())
            return {otherText()};
        if (m_found.size() > 1 && m_hasWordsBetween)
            return {verdict(Type::Doubtful, "it has several stacks, with other text between them")};
        const bool isWrapped = m_wrappings > 0 || !isOnly(m_text.substr(0, m_first), kListMarks) ||
                               !isOnly(m_text.substr(m_end), kListMarks);
        for (JsonLine& line : m_found)
            line.wrapped = line.wrapped || isWrapped;
        return std::move(m_found);
    }

private:
    /// Returns where to look on.
    size_t take(size_t at) {
        const char escape = escapeOf(m_text.substr(at));
        const size_t end = escape ? endOfString(m_text, at, escape) : endOfObject(m_text, at);
        const std::string_view object = m_text.substr(at, end - at);
        JsonLine line = escape ? verdict(Type::Foreign, {}) : parse(at, end);
        if (escape)
            line.message = unquoted(object, escape);
        if (line.type != Type::Foreign) {
            add(std::move(line), at, end);
        } else if (!line.message.empty() && m_wrappings < kMostWrappings) {
            for (JsonLine& inner : readWrapped(line.message))
                add(std::move(inner), at, end);
        }
        return end;
    }

    Lines readWrapped(const std::string& message) const {
        const std::string plain = withoutColours(message);
        Lines lines = Finder(plain, m_wrappings + 1).find();
        std::erase_if(lines, [](const JsonLine& line) { return line.type == Type::Foreign; });
        return lines;
    }

    JsonLine parse(size_t at, size_t end) const {
        static const QRegularExpression moreMembers(R"(^\s*,\s*"\w+"\s*:)");
        const std::string_view before = m_text.substr(0, at);
        const std::string_view object = m_text.substr(at, end - at);
        const std::string_view after = m_text.substr(end);
        const bool isAlone = m_wrappings == 0 && isOnly(before, kListMarks);
        JsonLine line = parseJsonLine(object, at);
        if (line.invalid && wasMeantAsText(object))
            line.type = Type::BrokenText;
        if (line.type == Type::Broken &&
            !(line.invalid ? wasMeantAsOurs(object, isAlone) : isAlone || isTelling(object)))
            line.type = Type::Foreign;
        if (line.type == Type::Foreign)
            return line;
        if (before.substr(0, before.find_last_not_of(kSpace) + 1).ends_with("\":"))
            return verdict(Type::Foreign, {});
        if (after.starts_with(',') && matches(moreMembers, after.substr(0, 64)))
            return verdict(Type::Broken, "its JSON is closed too early, at column " + std::to_string(end));
        line.garbled = object.find(kReplacementCharacter) != kNowhere;
        return line;
    }

    void add(JsonLine line, size_t at, size_t end) {
        if (m_found.empty())
            m_first = at;
        else if (at >= m_end && !isOnly(m_text.substr(m_end, at - m_end), kListMarks))
            m_hasWordsBetween = true;
        m_end = end;
        m_found.push_back(std::move(line));
    }

    /// The line has no object of ours. It may still have a stack in some other notation, or a piece of one.
    JsonLine otherText() const {
        const size_t start = m_text.find_first_not_of(kListMarks);
        if (start == kNowhere)
            return {};
        const size_t brace = m_text.find('{');
        if (brace != kNowhere && nextObject(m_text, 0) == kNowhere) {
            const std::string_view object = m_text.substr(brace);
            const bool isAlone = brace == start && m_wrappings == 0;
            if (isAlone ? wasMeantAsOurs(object, true) : object.find("'stack': [") != kNowhere)
                return parseJsonLine(object, brace);
        }
        if (!listsAStack(m_text))
            return verdict(Type::Foreign, {});
        return verdict(
            Type::Doubtful,
            nextObject(m_text, 0) != kNowhere
                ? "its stack is part of other JSON"
                : "its stack is not in a JSON object on that line. Pretty-printed JSON is not read: "
                  "print each object on one line, as `jq -c` does");
    }

    std::string_view m_text;
    int m_wrappings;
    Lines m_found;
    /// Where the first of those begins, and where the last ends.
    size_t m_first = 0;
    size_t m_end = 0;
    bool m_hasWordsBetween = false;
};

} // namespace

std::string withoutColours(std::string_view text) {
    // Colours and movements, character sets, and titles and links.
    static const QRegularExpression sequence(
        R"(\x1B(\[[0-?]*[ -/]*[@-~]|\([0-~]|\][^\x07\x1B]*+(\x07|\x1B\\)))");
    return QString::fromUtf8(text.data(), std::ssize(text)).remove(sequence).toStdString();
}

Lines readLogLine(std::string_view text) {
    text = withoutBom(text);
    if (text.find('\x1B') == kNowhere)
        return Finder(text, 0).find();
    const std::string plain = withoutColours(text);
    return Finder(plain, 0).find();
}

} // namespace inspector
