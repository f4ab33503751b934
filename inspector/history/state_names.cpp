#include "history/state_names.h"

#include "format/name_pattern.h"

#include <utility>

namespace inspector {
namespace {

using statescope::format::isPathEscape;
using statescope::format::qualifierSizeAt;

/// No diagram has room for more, and it bounds the work on a name of thousands of parts.
constexpr size_t kMostPartsShown = 8;

struct Cut {
    /// Where the separator begins, and where the part after it does.
    size_t separator;
    size_t part;
};

/// After `::`, after a dot between a small letter and a capital, and in a path after `/`. What stands in
/// brackets, such as a template's arguments, is not cut.
std::vector<Cut> cutsOf(std::string_view name, Shape shape) {
    std::vector<Cut> cuts;
    int brackets = 0;
    for (size_t at = 0; at + 1 < name.size(); ++at) {
        const char letter = name[at];
        if (shape == Shape::Nested && isPathEscape(name, at)) {
            ++at;
        } else if (shape == Shape::Nested && letter == '/') {
            cuts.push_back({at, at + 1});
            brackets = 0;
        } else if (letter == '<' || letter == '(') {
            ++brackets;
        } else if (letter == '>' || letter == ')') {
            brackets = std::max(brackets - 1, 0);
        } else if (const size_t size = brackets == 0 ? qualifierSizeAt(name, at) : 0; size > 0) {
            cuts.push_back({at, at + size});
            at += size - 1;
        }
    }
    return cuts;
}

/// The name's last part, its last two, and so on; the whole name comes last.
std::vector<std::string_view> endingsOf(std::string_view name, Shape shape) {
    const std::vector<Cut> cuts = cutsOf(name, shape);
    std::vector<std::string_view> endings;
    for (auto cut = cuts.rbegin(); cut != cuts.rend() && endings.size() < kMostPartsShown; ++cut)
        endings.push_back(name.substr(cut->part));
    endings.push_back(name);
    return endings;
}

/// FNV-1a, from a start that gives the usual screens (MainMenu, Gameplay, Pause…) different hues. Qt's and
/// the standard library's hashes may differ between versions and processors.
uint32_t stableHash(std::string_view text) {
    uint32_t hash = 2166485089U;
    for (const char letter : text)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
    return hash ^ hash >> 15;
}

} // namespace

std::string childPath(const std::optional<std::string>& parent, std::string_view ownName) {
    std::string path = parent ? *parent + '/' : std::string();
    for (const char letter : ownName) {
        if (letter == '/' || letter == '\\')
            path += '\\';
        path += letter;
    }
    return path;
}

std::vector<std::string> splitPath(std::string_view path) {
    std::vector<std::string> names(1);
    for (size_t at = 0; at < path.size(); ++at) {
        if (isPathEscape(path, at))
            names.back() += path[++at];
        else if (path[at] == '/')
            names.emplace_back();
        else
            names.back() += path[at];
    }
    return names;
}

std::optional<std::string> parentPath(std::string_view path) {
    std::optional<size_t> last;
    for (size_t at = 0; at < path.size(); ++at) {
        if (isPathEscape(path, at))
            ++at;
        else if (path[at] == '/')
            last = at;
    }
    return last ? std::optional(std::string(path.substr(0, *last))) : std::nullopt;
}

Index colourOf(std::string_view name, Shape shape) {
    const std::vector<Cut> cuts = cutsOf(name, shape);
    const std::string_view group = cuts.empty() ? name : name.substr(0, cuts.back().separator);
    return stableHash(group) % kStateHues + kStateHues * (stableHash(name) / kStateHues % kStateShades);
}

std::string_view unqualified(std::string_view name) {
    return endingsOf(name, Shape::Stack).front();
}

Index ShortNames::add(std::string_view name, Index id) {
    Index grown = kNone;
    for (const std::string_view ending : endingsOf(name, m_shape)) {
        const auto [found, isNew] = m_owners.try_emplace(std::string(ending), id);
        if (!isNew && found->second != kNone)
            grown = std::exchange(found->second, kNone);
    }
    return grown;
}

std::string_view ShortNames::of(std::string_view name) const {
    for (const std::string_view ending : endingsOf(name, m_shape)) {
        if (m_owners.at(std::string(ending)) != kNone)
            return ending;
    }
    return name;
}

} // namespace inspector
