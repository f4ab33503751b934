// An index of a program's debug information: its variables, and its types by name.
#pragma once

#include "auto/shared/place.h"

#include <elfutils/libdw.h>

#include <map>
#include <set>
#include <unordered_map>

namespace inspector {

using statescope::preload::Place;

struct Variable {
    /// With its namespaces, and with its class or function.
    std::string name;
    Dwarf_Die type{};
    /// Its root and start. Nothing if it is in a register, belongs to a thread, or is optimised away.
    std::optional<Place> place;
    bool isLocal = false;
};

class DebugInfo {
public:
    explicit DebugInfo(Dwarf* dwarf);

    /// Without those of the standard library.
    const std::vector<Variable>& variables() const { return m_variables; }
    /// With its namespaces. Empty for a type that has no name or belongs to the standard library.
    std::string nameOf(Dwarf_Die& type) const;
    /// A class is often only declared where it is used, and defined in another unit.
    Dwarf_Die definitionOf(Dwarf_Die type) const;
    /// How many classes derive from this one, directly or not; it counts no further than `enough`.
    size_t countDescendants(const std::string& name, size_t enough) const;

private:
    struct Scope {
        std::string prefix;
        /// Within a function: the root of its frame, and the code that the scope covers.
        std::optional<Place> frame;
        bool isInFunction = false;
    };

    void walk(Dwarf_Die& parent, const Scope& scope, int depth);
    void addType(Dwarf_Die& type, const Scope& scope, int depth);
    void addFunction(Dwarf_Die& function, const Scope& scope, int depth);
    void addBlock(Dwarf_Die& block, const Scope& scope, int depth);
    void addVariable(Dwarf_Die& variable, const Scope& scope);
    /// That of its declaration, if it has one.
    std::string qualifiedName(Dwarf_Die& entry, const Scope& scope) const;

    std::vector<Variable> m_variables;
    /// By the entry's address: types, and declarations of static members and of variables in namespaces.
    std::unordered_map<const void*, const std::string*> m_names;
    std::set<std::string> m_texts;
    std::unordered_map<std::string, Dwarf_Die> m_definitions;
    /// The classes of the unit that is being read, with their bases, which may come later in it.
    std::vector<std::pair<const std::string*, Dwarf_Die>> m_pendingBases;
    std::map<std::string, std::set<std::string>> m_derived;
};

/// The entry that an attribute refers to, such as its type.
std::optional<Dwarf_Die> referenceOf(Dwarf_Die& entry, unsigned attribute);
std::vector<Dwarf_Die> childrenOf(Dwarf_Die& entry);
/// Empty if it has none.
std::string ownNameOf(Dwarf_Die& entry);

} // namespace inspector
