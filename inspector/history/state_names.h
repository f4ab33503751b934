// What follows from a state's name alone: its place among nested states, its short form and its colour.
#pragma once

#include "base/shared_vector.h"
#include "format/records.h"

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace inspector {

using statescope::format::Shape;

/// A nested state is named by its path, "Alive/Air/Jump". In a path, a `/` or `\` that is part of a state's
/// own name has a backslash before it.
std::string childPath(const std::optional<std::string>& parent, std::string_view ownName);
/// The own names along a path, outermost first. There is at least one.
std::vector<std::string> splitPath(std::string_view path);
/// Nothing for an outermost state.
std::optional<std::string> parentPath(std::string_view path);

/// A colour is a hue, plus kStateHues times a shade. States of one namespace, or nested in one parent, share
/// the hue. It depends on nothing else, so it is the same in every run.
constexpr Index kStateHues = 12;
constexpr Index kStateShades = 3;
Index colourOf(std::string_view name, Shape shape);

/// "Pause" for "ui::menus::Pause" and for "com.game.Pause".
std::string_view unqualified(std::string_view name);

/// Shortens the names of one machine: each keeps its last part, and as many more as tell it from the others.
class ShortNames {
public:
    explicit ShortNames(Shape shape) : m_shape(shape) {}

    /// The name must be new. Returns the `id` of the earlier name whose short form grew, or kNone.
    Index add(std::string_view name, Index id);
    /// Of a name that was added.
    std::string_view of(std::string_view name) const;

private:
    Shape m_shape;
    /// The one name that ends so, or kNone if several do.
    std::unordered_map<std::string, Index> m_owners;
};

} // namespace inspector
