// Splitting text and writing numbers, without the locale, which is the game's.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace statescope::preload {

/// Empty parts are kept.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
        parts.push_back(text.substr(0, end));
    parts.push_back(text);
    return parts;
}

template <class Number>
std::string hexText(Number number) {
    char digits[24];
    return {digits, std::to_chars(digits, digits + sizeof digits, number, 16).ptr};
}

template <class Number>
bool readHex(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
    return error == std::errc() && end == text.data() + text.size();
}

} // namespace statescope::preload
