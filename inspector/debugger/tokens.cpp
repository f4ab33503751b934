#include "debugger/tokens.h"

#include "words/labels.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace inspector {
namespace {

bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// The length of the sign that `text` begins with, or 0.
size_t signLength(std::string_view text) {
    for (const std::string_view sign : {"->", "→", "<=", ">=", "==", "!=", "<", ">", "="}) {
        if (text.starts_with(sign))
            return sign.size();
    }
    return 0;
}

} // namespace

std::optional<int64_t> Word::number(int64_t least, int64_t most) const {
    int64_t value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (quoted || error != std::errc() || stop != end || value < least || value > most)
        return std::nullopt;
    return value;
}

std::optional<int64_t> instanceNumberOf(const Word& word) {
    return Word{word.text.substr(word.text.starts_with('#')), word.quoted}.number(1, INT32_MAX);
}

Result<std::string> takeJsonString(std::string_view& text) {
    size_t end = 1;
    while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size())
        return Error{"the name " + printable(text) + " lacks its closing quote"};
    const std::string_view literal = text.substr(0, end + 1);
    const nlohmann::json parsed = nlohmann::json::parse(literal, nullptr, false);
    if (!parsed.is_string())
        return Error{printable(literal) + " is not a JSON string; write a backslash as \\\\"};
    text.remove_prefix(literal.size());
    return parsed.get<std::string>();
}

Result<std::vector<Word>> splitWords(std::string_view text) {
    std::vector<Word> words;
    while (!text.empty()) {
        if (isSpace(text[0])) {
            text.remove_prefix(1);
        } else if (text[0] == '"') {
            Result<std::string> name = takeJsonString(text);
            if (!name)
                return Error{name.error()};
            words.push_back({std::move(*name), true});
        } else {
            size_t length = signLength(text);
            if (length == 0) {
                while (length < text.size() && !isSpace(text[length]) && text[length] != '"' &&
                       signLength(text.substr(length)) == 0)
                    ++length;
            }
            const std::string_view word = text.substr(0, length);
            words.push_back({word == "→" ? "->" : validUtf8(word), false});
            text.remove_prefix(length);
        }
    }
    return words;
}

bool canBeUnquoted(std::string_view name) {
    return !name.empty() && name != kEmptyStack && name.find_first_of(" \"<=>") == std::string_view::npos &&
           name.find("→") == std::string_view::npos && printable(name) == name;
}

} // namespace inspector
