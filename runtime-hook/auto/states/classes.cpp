#include "auto/states/classes.h"

#include "auto/shared/state_words.h"

#include <algorithm>
#include <array>
#include <cxxabi.h>
#include <map>
#include <unordered_set>

namespace statescope::preload {
namespace {

constexpr size_t kLongestName = 2048;
constexpr int kDeepestInheritance = 64;
constexpr uint32_t kMostBases = 64;

/// "game::Confirm<game::Quit>" gives "Confirm<game::Quit>".
std::string withoutNamespace(const std::string& name) {
    return name.substr(static_cast<size_t>(unqualified(name).data() - name.data()));
}

} // namespace

Classes::Classes(const std::vector<Module>& modules, const std::vector<std::string>& bases) {
    std::vector<Range> searched;
    for (const Module& module : modules) {
        m_modules.push_back(module.extent());
        if (!module.isGames)
            continue;
        // Type information holds addresses, so where the loader moves those it lies among what is relocated.
        for (const Segment& segment : module.segments) {
            const bool isOnlyCode = segment.executable && module.segments.size() > 2;
            const bool isRelocated = segment.writable && module.constants.size() == 0;
            if (isRelocated || (module.bias == 0 && !segment.writable && !isOnlyCode))
                searched.push_back({segment.begin, segment.fileEnd});
        }
        searched.push_back(module.constants);
    }
    m_constants = searched;
    std::ranges::sort(m_modules, {}, &Range::begin);
    for (const Range& range : searched)
        search(range);
    makeFamilies(bases);
}

bool Classes::isInAnyModule(Word address) const {
    const auto next = std::ranges::upper_bound(m_modules, address, {}, &Range::begin);
    return next != m_modules.begin() && std::prev(next)->holds(address);
}

bool Classes::isGamesConstant(Word address) const {
    return std::ranges::any_of(m_constants, [address](const Range& range) { return range.holds(address); });
}

void Classes::search(Range range) {
    std::vector<Word> words(8192);
    for (uintptr_t at = range.begin & ~(kWordSize - 1); at + kWordSize < range.end;) {
        const size_t count =
            readSafely(at, words.data(), std::min(words.size() * kWordSize, range.end - at)) / kWordSize;
        for (size_t i = 0; i + 1 < count; ++i) {
            if (words[i] % kWordSize == 0 && isInAnyModule(words[i]) && isInAnyModule(words[i + 1]) &&
                inheritanceOf(words[i]) != Inheritance::NotAClass)
                typeAt(at + i * kWordSize);
        }
        at += count > 1 ? (count - 1) * kWordSize : kPageSize;
    }
}

/// Type information is itself an object of one of three classes. They are known by their names, since a game
/// that has the C++ runtime linked in has no symbols for them.
Classes::Inheritance Classes::inheritanceOf(Word table) {
    const auto [known, isNew] = m_inheritances.try_emplace(table, Inheritance::NotAClass);
    const auto head = isNew ? m_memory.get<std::array<Word, 2>>(table - 2 * kWordSize) : std::nullopt;
    if (!head || (*head)[0] != 0 || !isInAnyModule((*head)[1]))
        return known->second;
    const std::string name = m_memory.text(m_memory.get((*head)[1] + kWordSize).value_or(0), 64).value_or("");
    return known->second = name == "N10__cxxabiv117__class_type_infoE"       ? Inheritance::None
                           : name == "N10__cxxabiv120__si_class_type_infoE"  ? Inheritance::Single
                           : name == "N10__cxxabiv121__vmi_class_type_infoE" ? Inheritance::Multiple
                                                                             : Inheritance::NotAClass;
}

Classes::Type* Classes::typeAt(uintptr_t address, int depth) {
    if (const auto known = m_types.find(address); known != m_types.end())
        return known->second.get();
    const Inheritance inheritance = inheritanceOf(m_memory.get(address).value_or(0));
    const std::optional<std::string> name =
        inheritance == Inheritance::NotAClass || depth > kDeepestInheritance
            ? std::nullopt
            : m_memory.text(m_memory.get(address + kWordSize).value_or(0), kLongestName);
    if (!name || name->empty())
        return nullptr;
    auto type = std::make_unique<Type>();
    // GCC marks the name of a class that has no linkage.
    type->mangled = name->substr(name->front() == '*' ? 1 : 0);
    const bool isMultiple = inheritance == Inheritance::Multiple;
    const uint32_t count = isMultiple ? m_memory.get<uint32_t>(address + 2 * kWordSize + 4).value_or(0)
                                      : inheritance == Inheritance::Single;
    for (uint32_t i = 0; i < std::min(count, kMostBases); ++i) {
        const uintptr_t pointer = address + (isMultiple ? 3 + 2 * i : 2) * kWordSize;
        if (Type* base = typeAt(m_memory.get(pointer).value_or(0), depth + 1))
            type->bases.push_back(base);
    }
    const auto [added, isNew] = m_types.try_emplace(address, std::move(type));
    if (isNew) {
        m_ordered.push_back(added->second.get());
        for (Type* base : added->second->bases)
            base->derived.push_back(added->second.get());
    }
    return added->second.get();
}

const std::string& Classes::nameOf(Type& type) {
    if (type.name.empty()) {
        char* plain = abi::__cxa_demangle(type.mangled.c_str(), nullptr, nullptr, nullptr);
        type.name = tidyClassName(plain ? plain : type.mangled);
        std::free(plain);
    }
    return type.name;
}

std::vector<Classes::Type*> Classes::descendantsOf(Type& type) {
    std::vector<Type*> found;
    std::unordered_set<Type*> seen;
    for (size_t next = 0; next <= found.size(); ++next) {
        for (Type* derived : (next == 0 ? type : *found[next - 1]).derived) {
            if (seen.insert(derived).second)
                found.push_back(derived);
        }
    }
    return found;
}

void Classes::makeFamilies(const std::vector<std::string>& bases) {
    std::vector<Type*> founders;
    for (const std::string& base : bases) {
        const size_t before = founders.size();
        for (Type* type : m_ordered) {
            if (type->mangled.find(unqualified(base)) != std::string::npos && isMeantBy(nameOf(*type), base))
                founders.push_back(type);
        }
        if (founders.size() == before)
            m_unknownBases.push_back(base);
    }
    // A base is found before those that derive from it, so the outermost founds the family.
    for (Type* type : m_ordered) {
        if (!type->derived.empty() && !isLibraryName(nameOf(*type)) && isNamedLikeState(type->name) &&
            descendantsOf(*type).size() >= kLeastMembers)
            founders.push_back(type);
    }
    for (Type* founder : founders) {
        if (!founder->family)
            makeFamily(*founder);
    }
}

void Classes::makeFamily(Type& base) {
    std::vector<Type*> members = descendantsOf(base);
    members.push_back(&base);
    std::erase_if(members, [](const Type* member) { return member->family != nullptr; });
    // An engine's base, from which only the game's own base derives, has the less telling name.
    Type* namesake = &base;
    while (namesake->derived.size() == 1 && isNamedLikeState(nameOf(*namesake->derived[0])) &&
           !namesake->derived[0]->derived.empty())
        namesake = namesake->derived[0];
    Family& family = *m_families.emplace_back(std::make_unique<Family>());
    family.name = unqualified(nameOf(*namesake));

    std::map<std::string, int> uses;
    for (Type* member : members)
        ++uses[withoutNamespace(nameOf(*member))];
    for (Type* member : members) {
        member->family = &family;
        if (std::string plain = withoutNamespace(member->name); uses[plain] == 1)
            member->name = std::move(plain);
        if (member->derived.empty())
            family.states.push_back(member->name);
    }
    std::ranges::sort(family.states);
}

const Class* Classes::ofTable(Word table) {
    if (table % kWordSize != 0 || !isGamesConstant(table))
        return nullptr;
    const auto [known, isNew] = m_tables.try_emplace(table, nullptr);
    // Before its functions, a table has the way back to the whole object, and then the type.
    const auto head = isNew ? m_memory.get<std::array<intptr_t, 2>>(table - 2 * kWordSize) : std::nullopt;
    const auto type =
        head && (*head)[0] <= 0 ? m_types.find(static_cast<uintptr_t>((*head)[1])) : m_types.end();
    if (type != m_types.end()) {
        nameOf(*type->second);
        known->second = type->second.get();
    }
    return known->second;
}

} // namespace statescope::preload
