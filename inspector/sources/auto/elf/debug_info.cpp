#include "sources/auto/elf/debug_info.h"

#include <dwarf.h>

#include <span>

namespace inspector {
namespace {

constexpr int kDeepestScope = 64;
#ifdef __aarch64__
constexpr unsigned kFramePointer = 29;
constexpr unsigned kStackPointer = 31;
#else
constexpr unsigned kFramePointer = 6;
constexpr unsigned kStackPointer = 7;
#endif

std::optional<Place::Root> rootOfRegister(unsigned number) {
    return number == kFramePointer   ? std::optional(Place::Root::FramePointer)
           : number == kStackPointer ? std::optional(Place::Root::StackPointer)
                                     : std::nullopt;
}

/// GCC counts from the canonical frame address, and Clang from a register.
std::optional<Place::Root> frameRootOf(Dwarf_Die& function) {
    Dwarf_Attribute attribute;
    Dwarf_Op* operations = nullptr;
    size_t count = 0;
    if (!dwarf_attr(&function, DW_AT_frame_base, &attribute) ||
        dwarf_getlocation(&attribute, &operations, &count) != 0 || count != 1)
        return std::nullopt;
    return operations->atom == DW_OP_call_frame_cfa ? Place::Root::Frame
                                                    : rootOfRegister(operations->atom - DW_OP_reg0);
}

std::optional<Place> placeOf(Dwarf_Attribute& attribute, std::span<Dwarf_Op> operations,
                             const std::optional<Place>& frame) {
    const bool adds = operations.size() == 2 && operations[1].atom == DW_OP_plus_uconst;
    if (operations.size() != (adds ? 2 : 1))
        return std::nullopt;
    Dwarf_Op& first = operations[0];
    Dwarf_Addr start = first.number;
    Place place;
    if (Dwarf_Attribute indexed; first.atom == DW_OP_addrx || first.atom == DW_OP_GNU_addr_index) {
        if (dwarf_getlocation_attr(&attribute, &first, &indexed) != 0 ||
            dwarf_formaddr(&indexed, &start) != 0)
            return std::nullopt;
    } else if (first.atom != DW_OP_addr) {
        const std::optional<Place::Root> root = !frame ? std::nullopt
                                                : first.atom == DW_OP_fbreg
                                                    ? frame->root
                                                    : rootOfRegister(first.atom - DW_OP_breg0);
        if (!frame || !root)
            return std::nullopt;
        place = *frame;
        place.root = *root;
    }
    place.start = static_cast<int64_t>(start + (adds ? operations[1].number : 0));
    // The linker leaves a global that it has dropped at 0.
    return place.root != Place::Root::Global || start != 0 ? std::optional(place) : std::nullopt;
}

/// Of the places that it has as its function runs, the one that it keeps for longest.
std::optional<Place> placeOf(Dwarf_Attribute& attribute, const std::optional<Place>& frame) {
    std::optional<Place> best;
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    Dwarf_Op* operations = nullptr;
    size_t count = 0;
    for (ptrdiff_t next = 0;
         (next = dwarf_getlocations(&attribute, next, &base, &begin, &end, &operations, &count)) > 0;) {
        std::optional<Place> place = placeOf(attribute, {operations, count}, frame);
        if (!place || !place->isInFunction()) {
            best = best ? best : place;
            continue;
        }
        place->codeBegin = std::max(place->codeBegin, begin);
        place->codeEnd = std::max(place->codeBegin, std::min(place->codeEnd, end));
        if (best && best->root == place->root && best->start == place->start &&
            place->codeBegin < place->codeEnd) {
            best->codeBegin = std::min(best->codeBegin, place->codeBegin);
            best->codeEnd = std::max(best->codeEnd, place->codeEnd);
        } else if (place->codeEnd - place->codeBegin > (best ? best->codeEnd - best->codeBegin : 0)) {
            best = place;
        }
    }
    return best;
}

bool isDeclaration(Dwarf_Die& entry) {
    return dwarf_hasattr(&entry, DW_AT_declaration) != 0;
}

} // namespace

std::optional<Dwarf_Die> referenceOf(Dwarf_Die& entry, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Die target;
    return dwarf_formref_die(dwarf_attr_integrate(&entry, attribute, &found), &target) ? std::optional(target)
                                                                                       : std::nullopt;
}

std::vector<Dwarf_Die> childrenOf(Dwarf_Die& entry) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int status = dwarf_child(&entry, &child); status == 0; status = dwarf_siblingof(&child, &child))
        children.push_back(child);
    return children;
}

std::string ownNameOf(Dwarf_Die& entry) {
    const char* name = dwarf_diename(&entry);
    return name ? name : "";
}

DebugInfo::DebugInfo(Dwarf* dwarf) {
    Dwarf_Die unit;
    Dwarf_Die splitUnit;
    uint8_t kind = 0;
    for (Dwarf_CU* at = nullptr; dwarf_get_units(dwarf, at, &at, nullptr, &kind, &unit, &splitUnit) == 0;) {
        // With -gsplit-dwarf, the unit only names the file that has its entries.
        walk(kind == DW_UT_skeleton && splitUnit.addr ? splitUnit : unit, {}, 0);
        for (auto& [derived, base] : m_pendingBases)
            m_derived[nameOf(base)].insert(*derived);
        m_pendingBases.clear();
    }
}

void DebugInfo::walk(Dwarf_Die& parent, const Scope& scope, int depth) {
    for (Dwarf_Die& entry : depth < kDeepestScope ? childrenOf(parent) : std::vector<Dwarf_Die>()) {
        switch (dwarf_tag(&entry)) {
        case DW_TAG_namespace:
            if (const std::string name = ownNameOf(entry); name != "std" && !name.starts_with("__"))
                walk(entry, {name.empty() ? scope.prefix : scope.prefix + name + "::"}, depth + 1);
            break;
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_enumeration_type:
            addType(entry, scope, depth);
            break;
        case DW_TAG_subprogram:
            addFunction(entry, scope, depth);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_inlined_subroutine:
            addBlock(entry, scope, depth);
            break;
        case DW_TAG_member:
        case DW_TAG_variable:
        case DW_TAG_formal_parameter:
            addVariable(entry, scope);
            break;
        default:
            break;
        }
    }
}

std::string DebugInfo::qualifiedName(Dwarf_Die& entry, const Scope& scope) const {
    if (std::optional<Dwarf_Die> declaration = referenceOf(entry, DW_AT_specification))
        return nameOf(*declaration);
    const std::string name = ownNameOf(entry);
    return name.empty() ? name : scope.prefix + name;
}

void DebugInfo::addType(Dwarf_Die& type, const Scope& scope, int depth) {
    const std::string& name = *m_texts.insert(qualifiedName(type, scope)).first;
    m_names[type.addr] = &name;
    if (name.empty() || isDeclaration(type) || dwarf_tag(&type) == DW_TAG_enumeration_type)
        return;
    if (m_definitions.emplace(name, type).second) {
        for (Dwarf_Die& child : childrenOf(type)) {
            std::optional<Dwarf_Die> base =
                dwarf_tag(&child) == DW_TAG_inheritance ? referenceOf(child, DW_AT_type) : std::nullopt;
            if (base && dwarf_peel_type(&*base, &*base) == 0)
                m_pendingBases.emplace_back(&name, *base);
        }
    }
    walk(type, {name + "::"}, depth + 1);
}

void DebugInfo::addFunction(Dwarf_Die& function, const Scope& scope, int depth) {
    if (isDeclaration(function))
        return;
    Scope inner{scope.prefix + ownNameOf(function) + "::", std::nullopt, true};
    // The first range is the function's own, and any other its cold code.
    Place frame;
    Dwarf_Addr base = 0;
    if (const std::optional<Place::Root> root = frameRootOf(function);
        root && dwarf_ranges(&function, 0, &base, &frame.codeBegin, &frame.codeEnd) > 0 &&
        frame.codeBegin != 0) {
        frame.root = *root;
        inner.frame = frame;
    }
    walk(function, inner, depth + 1);
}

void DebugInfo::addBlock(Dwarf_Die& block, const Scope& scope, int depth) {
    Scope inner = scope;
    if (dwarf_tag(&block) == DW_TAG_inlined_subroutine)
        inner.prefix = ownNameOf(block) + "::";
    if (scope.frame && inner.frame) {
        std::swap(inner.frame->codeBegin, inner.frame->codeEnd);
        Dwarf_Addr base = 0;
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&block, next, &base, &begin, &end)) > 0;) {
            if (begin < scope.frame->codeBegin || end > scope.frame->codeEnd)
                continue;
            inner.frame->codeBegin = std::min(inner.frame->codeBegin, begin);
            inner.frame->codeEnd = std::max(inner.frame->codeEnd, end);
        }
    }
    walk(block, inner, depth + 1);
}

void DebugInfo::addVariable(Dwarf_Die& variable, const Scope& scope) {
    if (isDeclaration(variable)) {
        m_names[variable.addr] = &*m_texts.insert(scope.prefix + ownNameOf(variable)).first;
        return;
    }
    if (dwarf_tag(&variable) == DW_TAG_member ||
        (scope.isInFunction && !scope.frame && !dwarf_hasattr(&variable, DW_AT_location)))
        return;
    const std::optional<Dwarf_Die> type = referenceOf(variable, DW_AT_type);
    std::string name = qualifiedName(variable, scope);
    // The standard library's own begin with two underscores.
    if (!type || name.empty() || ownNameOf(variable).starts_with("__"))
        return;
    Dwarf_Attribute location;
    const std::optional<Place> place =
        dwarf_attr(&variable, DW_AT_location, &location) ? placeOf(location, scope.frame) : std::nullopt;
    m_variables.push_back(
        {std::move(name), *type, place, place ? place->isInFunction() : scope.isInFunction});
}

std::string DebugInfo::nameOf(Dwarf_Die& type) const {
    const auto found = m_names.find(type.addr);
    return found == m_names.end() ? std::string() : *found->second;
}

Dwarf_Die DebugInfo::definitionOf(Dwarf_Die type) const {
    if (const std::optional<Dwarf_Die> inTypeUnit = referenceOf(type, DW_AT_signature))
        return *inTypeUnit;
    const auto found = isDeclaration(type) ? m_definitions.find(nameOf(type)) : m_definitions.end();
    return found == m_definitions.end() ? type : found->second;
}

size_t DebugInfo::countDescendants(const std::string& name, size_t enough) const {
    const auto found = m_derived.find(name);
    if (found == m_derived.end() || name.empty())
        return 0;
    size_t count = 0;
    for (const std::string& derived : found->second) {
        if (++count >= enough)
            break;
        count += countDescendants(derived, enough - count);
    }
    return count;
}

} // namespace inspector
