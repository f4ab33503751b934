#include "sources/auto/elf/likely_places.h"

#include "auto/shared/state_words.h"

#include <algorithm>

namespace inspector {
namespace {

using namespace statescope::preload;
using Kind = Type::Kind;

constexpr int kMostHops = 3;
constexpr int kDeepestStruct = 12;
constexpr size_t kMostInOneType = 24;
constexpr size_t kMostGlobals = 96;
/// Only those of functions that are running are ever read.
constexpr size_t kMostLocals = 5000;

struct Step {
    /// The variable's or the member's.
    std::string name;
    /// The class that it is a member of.
    std::string owner;
    /// What is before it is a pointer.
    bool followsPointer = false;
    int64_t offset = 0;
};

/// From something of a type to states within or behind it.
struct Way {
    std::vector<Step> steps;
    Holding holding;

    auto cost() const {
        return std::tuple(holding.holder == Place::Holder::One,
                          std::ranges::count(steps, true, &Step::followsPointer), steps.size());
    }
};

/// A name that says only that it leads somewhere.
bool isMereLink(std::string_view name) {
    name = unqualified(name);
    if (name.starts_with("m_") || name.starts_with("s_") || name.starts_with("g_"))
        name.remove_prefix(2);
    while (name.ends_with('_'))
        name.remove_suffix(1);
    return std::ranges::any_of(std::initializer_list<std::string_view>{"this", "self", "instance", "current",
                                                                       "singleton", "core", "impl", "pimpl",
                                                                       "ptr", "d", ""},
                               [name](std::string_view link) { return name == link; });
}

/// "menuPanels.stack", "ScreenManager.m_screens"
std::string machineName(const std::vector<Step>& steps) {
    std::string last(unqualified(steps.back().name));
    if (steps.size() == 1)
        return isMereLink(last) && !steps[0].owner.empty() ? steps[0].owner + '.' + last : last;
    for (size_t i = steps.size() - 1; i-- > 0;) {
        if (!isMereLink(steps[i].name))
            return std::string(unqualified(steps[i].name)) + '.' + last;
    }
    return std::string(unqualified(steps[1].owner)) + '.' + last;
}

KnownPlace placeAt(const Variable& variable, Place place, const Way& way) {
    const std::string_view scope = std::string_view(variable.name).substr(0, variable.name.rfind("::"));
    std::vector<Step> steps{{variable.name, scope == variable.name ? "" : std::string(unqualified(scope))}};
    steps.insert(steps.end(), way.steps.begin(), way.steps.end());
    std::string expression = variable.name;
    for (const Step& step : way.steps) {
        expression += (step.followsPointer ? "->" : ".") + step.name;
        if (step.followsPointer)
            place.hops.push_back(0);
        (place.hops.empty() ? place.start : place.hops.back()) += step.offset;
    }
    return {.place = std::move(place), .name = machineName(steps), .expression = expression};
}

class WayFinder {
public:
    WayFinder(const DebugInfo& info, const std::vector<std::string>& bases) : m_info(info), m_bases(bases) {
        for (const Variable& variable : info.variables()) {
            if (const Type type = variable.isLocal ? Type() : typeOf(info, variable.type);
                type.kind == Kind::Struct)
                ++m_globals[type.name];
        }
    }

    /// From a variable or a member of that name and type.
    std::vector<Way> waysFrom(const std::string& name, Dwarf_Die entry, int hops, int depth) {
        const auto [known, isNew] = m_types.try_emplace(entry.addr);
        if (isNew) {
            known->second.type = typeOf(m_info, entry);
            known->second.holding = holdingOf(m_info, known->second.type);
        }
        Type type = known->second.type;
        if (std::optional<Holding> holding = known->second.holding; holding && isLikely(name, *holding))
            return {{{}, *holding}};
        const bool isPointer = type.kind == Kind::Pointer && hops > 0;
        if (isPointer && type.inner)
            type = typeOf(m_info, *type.inner);
        if (type.kind != Kind::Struct || depth > kDeepestStruct || isLibraryName(type.name))
            return {};
        std::vector<Way> ways = waysWithin(type, hops - isPointer, depth + 1);
        for (Way& way : ways)
            way.steps.front().followsPointer = isPointer;
        return ways;
    }

private:
    struct KnownType {
        Type type;
        std::optional<Holding> holding;
    };

    std::vector<Way> waysWithin(Type& structure, int hops, int depth) {
        // Every unit has its own copy of a type, so they are known by name.
        if (const auto known = m_ways.find({structure.name, hops});
            known != m_ways.end() && !structure.name.empty())
            return known->second;
        std::vector<Way> ways;
        for (const Member& member : membersOf(m_info, structure)) {
            for (Way& way : waysFrom(member.name, member.type, hops, depth)) {
                way.steps.insert(way.steps.begin(), {member.name, structure.name, false, member.offset});
                ways.push_back(std::move(way));
            }
        }
        std::ranges::stable_sort(ways, {}, &Way::cost);
        ways.resize(std::min(ways.size(), kMostInOneType));
        return m_ways[{structure.name, hops}] = ways;
    }

    bool isLikely(const std::string& name, Holding& holding) {
        Type& family = holding.family;
        if (std::ranges::any_of(m_bases,
                                [&family](const std::string& base) { return isMeantBy(family.name, base); }))
            return true;
        if ((!isNamedLikeState(family.name) && !isNamedLikeState(name)) || isLibraryName(family.name))
            return false;
        if (holding.item == Place::Item::Object)
            return m_info.countDescendants(family.name, 2) >= 2;
        if (holding.item == Place::Item::Symbol)
            return family.kind == Kind::Function || m_globals[family.name] >= 2;
        const char* file = family.kind == Kind::Enum ? dwarf_decl_file(&family.entry) : nullptr;
        return family.kind == Kind::Enum && !(file && std::string_view(file).starts_with("/usr/include/"));
    }

    const DebugInfo& m_info;
    const std::vector<std::string>& m_bases;
    /// By a struct's name: how many globals there are of it.
    std::map<std::string, int> m_globals;
    std::unordered_map<const void*, KnownType> m_types;
    /// By a struct's name and the hops that are left.
    std::map<std::pair<std::string, int>, std::vector<Way>> m_ways;
};

} // namespace

void addLikelyPlaces(const DebugInfo& info, const std::vector<std::string>& bases, Orders& orders) {
    WayFinder finder(info, bases);
    std::vector<std::pair<KnownPlace, Way>> found;
    for (const Variable& variable : info.variables()) {
        if (!variable.place)
            continue;
        for (Way& way : finder.waysFrom(variable.name, variable.type, kMostHops, 0))
            found.emplace_back(placeAt(variable, *variable.place, way), way);
    }
    std::ranges::stable_sort(found, {}, [](const auto& one) { return one.second.cost(); });

    std::set<std::string> keys;
    for (const KnownPlace& watched : orders.places)
        keys.insert(keyOf(watched.place));
    size_t globals = 0;
    size_t locals = 0;
    for (auto& [known, way] : found) {
        const bool isLocal = known.place.isInFunction();
        if ((isLocal ? locals : globals) == (isLocal ? kMostLocals : kMostGlobals))
            continue;
        addPlace(info, std::move(known), way.holding, orders);
        if (keys.insert(keyOf(orders.places.back().place)).second)
            ++(isLocal ? locals : globals);
        else
            orders.places.pop_back();
    }
}

} // namespace inspector
