// How much is kept of the texts that reach a history without passing through the hook.
#pragma once

#include <string_view>

namespace inspector {

constexpr size_t kMaxLogLineSize = 4096;
/// Of a visit's detail, and of an input.
constexpr size_t kMaxShortTextSize = 1024;
/// Of a user's note, and of a failure's message.
constexpr size_t kMaxLongTextSize = 65'535;

/// At most `size` bytes of it, not ending inside a UTF-8 character.
inline std::string_view cutTo(std::string_view text, size_t size) {
    for (int back = 0; back < 3 && size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80; ++back)
        --size;
    return text.substr(0, size);
}

} // namespace inspector
