// What a type is to someone who looks for states: a pointer, a container, an enum, or a struct of more.
#pragma once

#include "auto/shared/orders.h"
#include "sources/auto/elf/debug_info.h"

namespace inspector {

struct Type {
    enum class Kind : uint8_t { Other, Integer, Enum, Text, Function, Pointer, Container, Array, Struct };

    Kind kind = Kind::Other;
    /// Without typedefs and qualifiers; its definition, where there is one.
    Dwarf_Die entry{};
    /// Its own, or else that of its typedef.
    std::string name;
    /// 0 if it is not known.
    uint32_t size = 0;
    /// What a pointer leads to, or what a container or an array holds.
    std::optional<Dwarf_Die> inner;
    Place::Holder holder = Place::Holder::One;
};

/// Smart pointers count as pointers, and std::stack, std::atomic and std::optional as what they hold.
Type typeOf(const DebugInfo& info, Dwarf_Die entry);

struct Member {
    std::string name;
    int64_t offset = 0;
    Dwarf_Die type{};
};

/// With those of its bases.
std::vector<Member> membersOf(const DebugInfo& info, Type& structure);

/// How a variable of some type would hold states.
struct Holding {
    Place::Holder holder = Place::Holder::One;
    Place::Item item = Place::Item::Object;
    uint32_t itemSize = 0;
    /// The states' own type: the enum, or what the pointers lead to.
    Type family;
};

/// Nothing if the library could not read states from it.
std::optional<Holding> holdingOf(const DebugInfo& info, const Type& type);
/// `way` leads to the variable. The names of the family's values are added too.
void addPlace(const DebugInfo& info, statescope::preload::KnownPlace way, Holding holding,
              statescope::preload::Orders& orders);

} // namespace inspector
