// Text in fixed buffers, and the parts of std::string_view that would otherwise throw.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <string_view>

#ifdef __GNUC__
#define STATESCOPE_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define STATESCOPE_PRINTF(pattern, first)
#endif

namespace statescope::base {

inline std::string_view firstBytes(std::string_view text, size_t count) {
    return {text.data(), count < text.size() ? count : text.size()};
}

inline std::string_view bytesFrom(std::string_view text, size_t start) {
    text.remove_prefix(start < text.size() ? start : text.size());
    return text;
}

inline bool endsWith(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && bytesFrom(text, text.size() - end.size()) == end;
}

/// At most `limit` bytes, without splitting a UTF-8 character.
inline std::string_view clipped(std::string_view text, size_t limit) {
    if (text.size() <= limit)
        return text;
    size_t size = limit;
    while (size > 0 && limit - size < 3 && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80)
        --size;
    return firstBytes(text, size);
}

/// The same for a C string of any length, or null.
inline std::string_view clipped(const char* text, size_t limit) {
    return text ? clipped(std::string_view(text, strnlen(text, limit + 1)), limit) : std::string_view();
}

/// Always NUL-terminated. What does not fit is dropped, and overflowed() says so.
template <size_t Capacity>
class Text {
public:
    Text() { m_text[0] = '\0'; }
    explicit Text(std::string_view text) { add(text); }

    Text& add(std::string_view text) {
        const std::string_view part = clipped(text, Capacity - 1 - m_size);
        m_overflowed |= part.size() < text.size();
        if (!part.empty())
            std::memcpy(m_text + m_size, part.data(), part.size());
        m_size += part.size();
        m_text[m_size] = '\0';
        return *this;
    }

    STATESCOPE_PRINTF(2, 3) Text& print(const char* pattern, ...) {
        va_list arguments;
        va_start(arguments, pattern);
        const int size = std::vsnprintf(m_text + m_size, Capacity - m_size, pattern, arguments);
        va_end(arguments);
        m_size += size > 0 ? static_cast<size_t>(size) : 0;
        if (m_size >= Capacity) {
            m_size = Capacity - 1;
            m_overflowed = true;
        }
        return *this;
    }

    Text& clear() {
        m_size = 0;
        m_overflowed = false;
        m_text[0] = '\0';
        return *this;
    }

    const char* c_str() const { return m_text; }
    std::string_view view() const { return {m_text, m_size}; }
    size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    bool overflowed() const { return m_overflowed; }

private:
    char m_text[Capacity];
    size_t m_size = 0;
    bool m_overflowed = false;
};

using Message = Text<2048>;

} // namespace statescope::base
