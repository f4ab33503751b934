#include "sources/auto/elf/types.h"

#include <dwarf.h>

#include <algorithm>

namespace inspector {
namespace {

using Kind = Type::Kind;

/// Bounds every walk, since the file may be damaged.
constexpr int kDeepest = 32;

std::optional<Dwarf_Die> templateArgument(Dwarf_Die& type, int number) {
    for (Dwarf_Die& child : childrenOf(type)) {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter && number-- == 0)
            return referenceOf(child, DW_AT_type);
    }
    return std::nullopt;
}

Type typeOf(const DebugInfo& info, Dwarf_Die entry, int depth);

Type standardType(const DebugInfo& info, Type type, int depth) {
    const std::string own = ownNameOf(type.entry);
    const std::string name = own.substr(0, own.find('<'));
    const std::optional<Dwarf_Die> first = templateArgument(type.entry, 0);
    const std::optional<Dwarf_Die> held = name == "stack" ? templateArgument(type.entry, 1) : first;
    type.name = "std::" + name;
    type.kind = Kind::Other;
    type.inner = first;
    if (held && depth < kDeepest && (name == "stack" || name == "atomic" || name == "optional"))
        return typeOf(info, *held, depth + 1);
    if (name == "basic_string") {
        type.kind = Kind::Text;
    } else if (first && (name == "vector" || name == "deque" || name == "list")) {
        type.kind = Kind::Container;
        type.holder = name == "vector"  ? Place::Holder::Vector
                      : name == "deque" ? Place::Holder::Deque
                                        : Place::Holder::List;
    } else if (first && name == "array") {
        type.kind = Kind::Array;
    } else if (first &&
               (name == "shared_ptr" || name == "weak_ptr" ||
                // A deleter that takes room comes before the pointer.
                ((name == "unique_ptr" || name == "reference_wrapper") && type.size == sizeof(void*)))) {
        type.kind = Kind::Pointer;
    }
    return type;
}

Kind kindOfBaseType(Dwarf_Die& type) {
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0;
    dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
    return encoding == DW_ATE_boolean || (encoding >= DW_ATE_signed && encoding <= DW_ATE_unsigned_char)
               ? Kind::Integer
               : Kind::Other;
}

Type typeOf(const DebugInfo& info, Dwarf_Die entry, int depth) {
    Type type;
    const std::string alias = ownNameOf(entry);
    if (dwarf_peel_type(&entry, &type.entry) != 0)
        return {.name = "void"};
    type.entry = info.definitionOf(type.entry);
    type.name = info.nameOf(type.entry);
    const bool isStandard = type.name.empty() && !ownNameOf(type.entry).empty();
    if (type.name.empty())
        type.name = alias.empty() ? ownNameOf(type.entry) : alias;
    if (Dwarf_Word size = 0; dwarf_aggregate_size(&type.entry, &size) == 0)
        type.size = static_cast<uint32_t>(size);
    type.inner = referenceOf(type.entry, DW_AT_type);

    const int tag = dwarf_tag(&type.entry);
    const bool isStruct = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
    const bool isPointer = tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type;
    if (isStruct && isStandard)
        return standardType(info, type, depth);
    type.kind = isStruct                         ? Kind::Struct
                : isPointer && type.inner        ? Kind::Pointer
                : tag == DW_TAG_enumeration_type ? Kind::Enum
                : tag == DW_TAG_array_type       ? Kind::Array
                : tag == DW_TAG_subroutine_type  ? Kind::Function
                : tag == DW_TAG_base_type        ? kindOfBaseType(type.entry)
                                                 : Kind::Other;
    // In C, `const screen_t` has the typedef's name one step further in.
    if (std::optional<Dwarf_Die> aliased = referenceOf(entry, DW_AT_type);
        type.name.empty() && !isPointer && aliased)
        type.name = ownNameOf(*aliased);
    return type;
}

void addMembers(const DebugInfo& info, Dwarf_Die& structure, int64_t start, int depth,
                std::vector<Member>& members) {
    for (Dwarf_Die& child : childrenOf(structure)) {
        const int tag = dwarf_tag(&child);
        Dwarf_Attribute attribute;
        Dwarf_Word offset = 0;
        // Static members, bit fields and virtual bases have no plain offset.
        const bool hasOffset =
            (tag == DW_TAG_member || tag == DW_TAG_inheritance) && !dwarf_hasattr(&child, DW_AT_bit_size) &&
            dwarf_formudata(dwarf_attr(&child, DW_AT_data_member_location, &attribute), &offset) == 0;
        const std::optional<Dwarf_Die> type = hasOffset ? referenceOf(child, DW_AT_type) : std::nullopt;
        if (type && tag == DW_TAG_member)
            members.push_back({ownNameOf(child), start + static_cast<int64_t>(offset), *type});
        else if (Type base = type ? typeOf(info, *type) : Type();
                 base.kind == Kind::Struct && depth < kDeepest)
            addMembers(info, base.entry, start + static_cast<int64_t>(offset), depth + 1, members);
    }
}

std::map<int64_t, std::string> enumeratorsOf(Dwarf_Die& type) {
    std::map<int64_t, std::string> names;
    for (Dwarf_Die& child : childrenOf(type)) {
        Dwarf_Attribute attribute;
        if (!dwarf_attr(&child, DW_AT_const_value, &attribute))
            continue;
        Dwarf_Sword value = 0;
        Dwarf_Word plain = 0;
        if (dwarf_whatform(&attribute) == DW_FORM_sdata)
            dwarf_formsdata(&attribute, &value);
        else if (dwarf_formudata(&attribute, &plain) == 0)
            value = static_cast<Dwarf_Sword>(plain);
        names.emplace(value, ownNameOf(child));
    }
    return names;
}

bool isSigned(Type& number) {
    if (number.kind == Kind::Integer)
        return ownNameOf(number.entry).find("unsigned") == std::string::npos;
    const std::map<int64_t, std::string> names = enumeratorsOf(number.entry);
    return !names.empty() && names.begin()->first < 0;
}

} // namespace

Type typeOf(const DebugInfo& info, Dwarf_Die entry) {
    return typeOf(info, entry, 0);
}

std::vector<Member> membersOf(const DebugInfo& info, Type& structure) {
    std::vector<Member> members;
    addMembers(info, structure.entry, 0, 0, members);
    return members;
}

std::optional<Holding> holdingOf(const DebugInfo& info, const Type& type) {
    Type item = type.kind == Kind::Container && type.inner ? typeOf(info, *type.inner) : type;
    Holding holding{type.holder, Place::Item::Text, item.size, item};
    if (item.size == 0 || item.size > sizeof(std::string))
        return std::nullopt;
    if (item.kind == Kind::Enum || item.kind == Kind::Integer)
        holding.item = isSigned(item) ? Place::Item::Signed : Place::Item::Unsigned;
    if (item.kind != Kind::Pointer || !item.inner)
        return item.kind == Kind::Enum || item.kind == Kind::Integer || item.kind == Kind::Text
                   ? std::optional(holding)
                   : std::nullopt;
    Type& target = holding.family = typeOf(info, *item.inner);
    if (target.kind == Kind::Integer && target.size == 1)
        return holding;
    if (target.kind == Kind::Function) {
        holding.item = Place::Item::Symbol;
        target.name = item.name.empty() ? "function" : item.name;
        return holding;
    }
    if (target.kind != Kind::Struct)
        return std::nullopt;
    // Where its definition is in a library, only a class that others derive from is likely to be a state.
    const bool isVirtual =
        std::ranges::any_of(membersOf(info, target),
                            [](const Member& member) { return member.name.starts_with("_vptr"); }) ||
        (dwarf_hasattr(&target.entry, DW_AT_containing_type) != 0) ||
        (dwarf_hasattr(&target.entry, DW_AT_declaration) && info.countDescendants(target.name, 1) > 0);
    holding.item = isVirtual ? Place::Item::Object : Place::Item::Symbol;
    return holding;
}

void addPlace(const DebugInfo& info, statescope::preload::KnownPlace way, Holding holding,
              statescope::preload::Orders& orders) {
    way.place.holder = holding.holder;
    way.place.item = holding.item;
    way.place.itemSize = holding.itemSize;
    way.family = holding.family.name.empty() ? way.name : holding.family.name;
    if (holding.family.kind == Kind::Enum && !orders.values.contains(way.family))
        orders.values[way.family] = enumeratorsOf(holding.family.entry);
    if (holding.item == Place::Item::Symbol && holding.family.kind == Kind::Struct &&
        !orders.values.contains(way.family)) {
        std::map<int64_t, std::string>& globals = orders.values[way.family];
        for (const Variable& variable : info.variables()) {
            if (!variable.place || variable.isLocal)
                continue;
            if (const Type type = typeOf(info, variable.type);
                type.kind == Kind::Struct && type.name == way.family)
                globals.emplace(variable.place->start, variable.name);
        }
    }
    orders.places.push_back(std::move(way));
}

} // namespace inspector
