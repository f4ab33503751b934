// A path on the heap, because a game may call the hook on a very small stack.
#pragma once

#include "base/array.h"
#include "base/text.h"

namespace statescope::base {

/// Without memory it becomes empty and stays so until clear(), so that it never names another file.
class Path {
public:
    Path() = default;
    explicit Path(std::string_view text) { add(text); }
    Path(const Path& other) { *this = other; }
    ~Path() = default;

    Path& operator=(const Path& other) {
        if (this != &other) {
            clear().add(other.view());
            m_failed |= other.m_failed;
        }
        return *this;
    }

    Path& add(std::string_view text) {
        m_failed = m_failed || !m_text.reserve(m_text.size() + text.size() + 1);
        if (m_failed) {
            m_text.clear();
            return *this;
        }
        append(m_text, text);
        *m_text.end() = '\0';
        return *this;
    }

    Path& clear() {
        m_text.clear();
        m_failed = false;
        return *this;
    }

    const char* c_str() const { return empty() ? "" : m_text.data(); }
    std::string_view view() const { return {c_str(), size()}; }
    size_t size() const { return m_text.size(); }
    bool empty() const { return m_text.empty(); }

private:
    Bytes m_text;
    bool m_failed = false;
};

} // namespace statescope::base
