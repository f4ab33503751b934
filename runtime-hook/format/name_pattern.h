// Which states a name in a breakpoint means. The hook stops by this rule, and the inspector marks and checks
// by it.
//
// A literal name is a state's whole name. Any other may have the wildcards `*` and `?`, and may leave out
// namespaces. In a nested machine both kinds may be a path: its last steps, or all of them after a `/`.
#pragma once

#include <cstddef>
#include <string_view>

namespace statescope::format {

/// 2 at a `::`, 1 at a dot between a small letter and a capital, else 0. Neither counts at an end of the
/// name.
constexpr size_t qualifierSizeAt(std::string_view name, size_t at) {
    if (at == 0 || at + 1 >= name.size())
        return 0;
    if (name[at] == ':')
        return name[at + 1] == ':' && at + 2 < name.size() ? 2 : 0;
    const char before = name[at - 1];
    const char after = name[at + 1];
    return name[at] == '.' && before >= 'a' && before <= 'z' && after >= 'A' && after <= 'Z' ? 1 : 0;
}

/// Whether a backslash here makes the next character of a path part of a state's own name.
constexpr bool isPathEscape(std::string_view path, size_t at) {
    return path[at] == '\\' && at + 1 < path.size() && (path[at + 1] == '/' || path[at + 1] == '\\');
}

class NamePattern {
public:
    constexpr NamePattern(std::string_view text, bool literal) : m_text(text), m_literal(literal) {}

    bool hasWildcards() const { return !m_literal && m_text.find_first_of("*?") != kNowhere; }

    /// For a state of a stack or a set, and for a label.
    bool matches(std::string_view name) const {
        return m_literal ? m_text == name : matchesAnEnding(m_text, name, false);
    }

    /// For a detail or a watched text, which have no namespaces.
    bool matchesText(std::string_view text) const { return matchesWhole(m_text, text, false); }

    /// For the nested state whose path is `nameAt(0)` to `nameAt(depth - 1)`, with a depth of at least 1. A
    /// step that is only `*` stands for one or more.
    template <class NameAt>
    bool matchesPath(size_t depth, NameAt nameAt) const {
        if (m_text == nameAt(depth - 1))
            return true;
        const bool anchored = !m_text.empty() && m_text[0] == '/';
        size_t at = anchored ? 1 : 0;
        // After a mismatch, the steps from `retryAt` on are tried one layer further in.
        size_t retryAt = anchored ? kNowhere : 0;
        size_t retryLayer = 0;
        for (size_t layer = 0; layer < depth;) {
            const std::string_view step = stepAt(at);
            if (at <= m_text.size() && matchesAnEnding(step, nameAt(layer), true)) {
                at += step.size() + 1;
                ++layer;
                if (!m_literal && step == "*") {
                    retryAt = at;
                    retryLayer = layer;
                }
            } else if (retryAt == kNowhere) {
                return false;
            } else {
                at = retryAt;
                layer = ++retryLayer;
            }
        }
        return at > m_text.size();
    }

private:
    static constexpr size_t kNowhere = std::string_view::npos;

    std::string_view stepAt(size_t start) const {
        if (start >= m_text.size())
            return {};
        size_t end = start;
        while (end < m_text.size() && m_text[end] != '/')
            end += isPathEscape(m_text, end) ? 2 : 1;
        return {m_text.data() + start, end - start};
    }

    /// Tries the whole name, and then without each namespace in turn. What stands in brackets is not cut.
    bool matchesAnEnding(std::string_view pattern, std::string_view name, bool inPath) const {
        if (matchesWhole(pattern, name, inPath))
            return true;
        int brackets = 0;
        for (size_t at = 0; at < name.size() && !m_literal; ++at) {
            if (name[at] == '<' || name[at] == '(')
                ++brackets;
            else if ((name[at] == '>' || name[at] == ')') && brackets > 0)
                --brackets;
            const size_t cut = brackets == 0 ? qualifierSizeAt(name, at) : 0;
            if (cut > 0 && matchesWhole(pattern, {name.data() + at + cut, name.size() - at - cut}, inPath))
                return true;
        }
        return false;
    }

    static size_t afterCharacter(std::string_view text, size_t at) {
        for (++at; at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80;)
            ++at;
        return at;
    }

    bool matchesWhole(std::string_view pattern, std::string_view name, bool inPath) const {
        const auto isWildcard = [&](size_t at, char which) {
            return !m_literal && at < pattern.size() && pattern[at] == which;
        };
        size_t at = 0;
        size_t retryAt = kNowhere;
        size_t retryLetter = 0;
        for (size_t letter = 0; letter < name.size();) {
            const size_t plain = inPath && at < pattern.size() && isPathEscape(pattern, at) ? at + 1 : at;
            if (isWildcard(at, '*')) {
                retryAt = ++at;
                retryLetter = letter;
            } else if (isWildcard(at, '?')) {
                ++at;
                letter = afterCharacter(name, letter);
            } else if (plain < pattern.size() && pattern[plain] == name[letter]) {
                at = plain + 1;
                ++letter;
            } else if (retryAt == kNowhere) {
                return false;
            } else {
                at = retryAt;
                letter = retryLetter = afterCharacter(name, retryLetter);
            }
        }
        while (isWildcard(at, '*'))
            ++at;
        return at == pattern.size();
    }

    std::string_view m_text;
    bool m_literal;
};

} // namespace statescope::format
