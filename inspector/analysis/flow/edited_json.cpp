#include "analysis/flow/edited_json.h"

#include "base/text_decoder.h"
#include "words/labels.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace inspector {
namespace {

using Json = nlohmann::json;
using Type = EditedJson::Type;

constexpr size_t kMaxNesting = 64;

struct Extent {
    size_t begin;
    size_t end;
};

/// Overwrites comments and trailing commas with spaces, and returns where each key and value is.
std::vector<Extent> blankExtras(std::string& text) {
    std::vector<Extent> extents;
    std::vector<size_t> unclosed;
    size_t comma = std::string::npos;
    char previous = 0;
    for (size_t at = 0; at < text.size();) {
        const char c = text[at];
        size_t end = at + 1;
        if (const size_t past = skipComment(text, at); past != at) {
            end = past;
            text.replace(at, end - at, end - at, ' ');
        } else if (c == '\x1A') {
            text[at] = ' ';
        } else if (std::string_view(" \t\r\n").find(c) == std::string_view::npos) {
            if ((c == '}' || c == ']') && comma != std::string::npos)
                text[comma] = ' ';
            comma = c == ',' && previous != '[' && previous != '{' ? at : std::string::npos;
            previous = c;
            if (c == '"') {
                while (end < text.size() && text[end] != '"')
                    end += text[end] == '\\' ? 2 : 1;
                ++end;
            } else if (std::string_view("{}[],:").find(c) == std::string_view::npos) {
                end = std::min(text.find_first_of(" \t\r\n{}[],:\"/", end), text.size());
            }
            if (c == '{' || c == '[')
                unclosed.push_back(extents.size());
            if (std::string_view("}],:").find(c) == std::string_view::npos)
                extents.push_back({at, end});
            if ((c == '}' || c == ']') && !unclosed.empty()) {
                extents[unclosed.back()].end = end;
                unclosed.pop_back();
            }
        }
        at = end;
    }
    return extents;
}

/// Counts lines and characters up to offsets that never decrease.
class Places {
public:
    explicit Places(std::string_view text) : m_text(text) {}

    std::string at(size_t offset) {
        for (; m_offset < std::min(offset, m_text.size()); ++m_offset) {
            const char c = m_text[m_offset];
            if (c == '\n' || (c == '\r' && m_text.substr(m_offset + 1, 1) != "\n")) {
                ++m_line;
                m_column = 1;
            } else if ((c & 0xC0) != 0x80) {
                ++m_column;
            }
        }
        return std::to_string(m_line) + ':' + std::to_string(m_column) + ": ";
    }

private:
    std::string_view m_text;
    size_t m_offset = 0;
    size_t m_line = 1;
    size_t m_column = 1;
};

/// The parser tells of keys and values in the order that they begin, which gives each its place.
class TreeBuilder : public nlohmann::json_sax<Json> {
public:
    TreeBuilder(std::string_view text, std::vector<Extent> extents)
        : m_places(text), m_extents(std::move(extents)) {
        m_open.emplace_back();
    }

    std::string error;
    EditedJson takeRoot() { return std::move(m_open[0].value.children[0]); }

    bool null() override { return add(begin(Type::Null)); }
    bool boolean(bool value) override { return add(begin(Type::Boolean, value)); }
    bool number_integer(int64_t value) override { return number_float(static_cast<double>(value), {}); }
    bool number_unsigned(uint64_t value) override { return number_float(static_cast<double>(value), {}); }
    bool number_float(double value, const std::string&) override { return add(begin(Type::Number, value)); }
    bool string(std::string& value) override { return add(begin(Type::String, 0, value)); }
    bool binary(Json::binary_t&) override { return false; }
    bool start_object(size_t) override { return open(Type::Object); }
    bool start_array(size_t) override { return open(Type::Array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        m_next.key = name;
        m_next.begin = nextExtent().begin;
        m_next.keyPlace = m_places.at(m_next.begin);
        if (!m_open.back().keys.insert(name).second)
            error = m_next.keyPlace + jsonString(name) + " is given twice";
        return error.empty();
    }

    bool parse_error(size_t position, const std::string&, const Json::exception& cause) override {
        // The library's text reads "[id] parse error at line 1, column 2: syntax error while parsing X -
        // WHAT".
        const std::string_view text = cause.what();
        const size_t dash = text.find(" - ");
        // It stops at the end of the token that it objects to.
        const bool atToken = m_taken < m_extents.size() && m_extents[m_taken].begin < position;
        error = m_places.at(atToken ? m_extents[m_taken].begin : std::max<size_t>(position, 1) - 1) +
                "not valid JSON: " +
                printable(text.substr(dash == std::string_view::npos ? text.find(' ') + 1 : dash + 3, 200));
        return false;
    }

private:
    struct Open {
        EditedJson value;
        std::set<std::string> keys;
    };

    Extent nextExtent() { return m_taken < m_extents.size() ? m_extents[m_taken++] : Extent{0, 0}; }

    EditedJson begin(Type type, double number = 0, std::string text = {}) {
        const Extent extent = nextExtent();
        EditedJson value = std::exchange(m_next, {});
        value.type = type;
        value.place = m_places.at(extent.begin);
        value.number = number;
        value.text = std::move(text);
        value.begin = value.keyPlace.empty() ? extent.begin : value.begin;
        value.valueBegin = extent.begin;
        value.end = extent.end;
        return value;
    }

    bool add(EditedJson value) {
        m_open.back().value.children.push_back(std::move(value));
        return true;
    }

    bool open(Type type) {
        m_open.push_back({begin(type), {}});
        if (m_open.size() > kMaxNesting)
            error = m_open.back().value.place + "nested too deeply";
        return error.empty();
    }

    bool close() {
        EditedJson value = std::move(m_open.back().value);
        m_open.pop_back();
        return add(std::move(value));
    }

    Places m_places;
    std::vector<Extent> m_extents;
    size_t m_taken = 0;
    std::vector<Open> m_open;
    EditedJson m_next;
};

} // namespace

const EditedJson* EditedJson::member(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &EditedJson::key);
    return type != Type::Object || found == children.end() ? nullptr : &*found;
}

size_t skipComment(std::string_view text, size_t at) {
    const std::string_view two = text.substr(at, 2);
    if (two == "//")
        return std::min(text.find_first_of("\r\n", at), text.size());
    const size_t close = two == "/*" ? text.find("*/", at + 2) : std::string_view::npos;
    return close == std::string_view::npos ? at : close + 2;
}

size_t skipBlanks(std::string_view text, size_t at) {
    for (;;) {
        const size_t next = std::min(text.find_first_not_of(" \t\r\n\x1A", at), text.size());
        at = skipComment(text, next);
        if (at == next)
            return at;
    }
}

Result<EditedJson> parseEditedText(std::string_view original) {
    std::string text(original);
    TreeBuilder builder(original, blankExtras(text));
    if (!Json::sax_parse(text, &builder))
        return Error{builder.error};
    return builder.takeRoot();
}

Result<EditedJson> parseEditedJson(std::string_view bytes) {
    TextDecoder decoder;
    const std::string original(withoutBom(decoder.decode(bytes, true)));
    if (decoder.sawInvalidBytes()) {
        std::string text = original;
        blankExtras(text);
        if (const size_t at = text.find(kReplacementCharacter); at != std::string::npos)
            return Error{Places(original).at(at) + "these bytes are not valid text; save the file as UTF-8"};
    }
    return parseEditedText(original);
}

} // namespace inspector
