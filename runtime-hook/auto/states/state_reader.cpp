#include "auto/states/state_reader.h"

#include "auto/shared/words.h"

#include <algorithm>
#include <array>

namespace statescope::preload {
namespace {

using Holder = Place::Holder;
using Item = Place::Item;

constexpr size_t kMostItems = 256;
constexpr size_t kLongestText = 256;
/// A delete and a new often give the same address, so the class of a top object must be read again each
/// frame. For lower ones that would cost more than it finds.
constexpr size_t kTracedTops = 4;

/// Reads, and keeps nothing.
class Direct final : public Memory {
public:
    bool read(uintptr_t address, void* out, size_t size) override {
        return readSafely(address, out, size) == size;
    }
};

/// Appends the first word of each item.
bool readItems(Memory& memory, Range range, size_t itemSize, std::vector<Word>& items) {
    if (range.end < range.begin || range.size() % itemSize != 0 ||
        items.size() + range.size() / itemSize > kMostItems)
        return false;
    std::string bytes(range.size(), '\0');
    if (!bytes.empty() && !memory.read(range.begin, bytes.data(), bytes.size()))
        return false;
    for (size_t at = 0; at < bytes.size(); at += itemSize)
        std::memcpy(&items.emplace_back(), &bytes[at], std::min(itemSize, kWordSize));
    return true;
}

/// libstdc++'s: a map and its size, then two iterators of a position, its block's bounds and its place in the
/// map.
bool readDeque(Memory& memory, uintptr_t holder, size_t itemSize, std::vector<Word>& items) {
    struct Iterator {
        Word position, first, last, node;
    };
    const auto ends = memory.get<std::array<Iterator, 2>>(holder + 2 * kWordSize);
    if (!ends)
        return false;
    const auto [start, finish] = *ends;
    if (finish.node - start.node > kMostItems * kWordSize)
        return false;
    // Counted, since freed memory may put the last node at the very end of the addresses.
    for (Word step = 0; step <= finish.node - start.node; step += kWordSize) {
        const Word node = start.node + step;
        const Word block = node == start.node    ? start.first
                           : node == finish.node ? finish.first
                                                 : memory.get(node).value_or(0);
        const Range used{node == start.node ? start.position : block,
                         node == finish.node ? finish.position : block + (start.last - start.first)};
        if (!readItems(memory, used, itemSize, items))
            return false;
    }
    return true;
}

/// A ring of nodes, each two links and then an item.
bool readList(Memory& memory, uintptr_t holder, size_t itemSize, std::vector<Word>& items) {
    std::optional<Word> node = memory.get(holder);
    for (; node && *node != holder; node = memory.get(*node)) {
        const uintptr_t item = *node + 2 * kWordSize;
        if (!readItems(memory, {item, item + itemSize}, itemSize, items))
            return false;
    }
    return node.has_value();
}

bool readHolder(Memory& memory, const Place& place, uintptr_t holder, std::vector<Word>& items) {
    if (place.holder == Holder::One)
        return readItems(memory, {holder, holder + place.itemSize}, place.itemSize, items);
    if (place.holder == Holder::Deque)
        return readDeque(memory, holder, place.itemSize, items);
    if (place.holder == Holder::List)
        return readList(memory, holder, place.itemSize, items);
    const auto ends = memory.get<std::array<Word, 2>>(holder);
    return ends && readItems(memory, {(*ends)[0], (*ends)[1]}, place.itemSize, items);
}

} // namespace

StateReader::StateReader(std::vector<Module> modules, const Orders& orders)
    : m_orders(orders), m_modules(std::move(modules)), m_classes(m_modules, orders.bases) {}

std::optional<uintptr_t> StateReader::follow(Memory& memory, const Place& place, uintptr_t root) {
    uintptr_t address = root;
    for (size_t hop = 0; hop < place.hops.size(); ++hop) {
        const bool isRegister = hop == 0 && place.root == Place::Root::Register;
        const std::optional<Word> pointer = isRegister ? root : memory.get(address);
        if (!pointer || *pointer == 0)
            return pointer;
        address = *pointer + static_cast<uintptr_t>(place.hops[hop]);
    }
    return address;
}

std::optional<Layers> StateReader::read(Memory& memory, const Place& place, const KnownPlace* known,
                                        uintptr_t holder) {
    std::vector<Word> items;
    if (!readHolder(memory, place, holder, items))
        return std::nullopt;
    const bool isNumber = place.item == Item::Signed || place.item == Item::Unsigned;
    if (place.holder == Holder::One && !isNumber && items[0] == 0)
        items.clear();
    Layers layers;
    Direct direct;
    for (size_t i = 0; i < items.size(); ++i) {
        const bool isTraced = i == 0 || i + kTracedTops >= items.size();
        const std::optional<Layer> layer = layerOf(isTraced ? memory : direct, place, known, items[i]);
        if (!layer || (!known && i > 0 && layer->family != layers[0].family))
            return std::nullopt;
        if (!layer->name->empty())
            layers.push_back(*layer);
    }
    return layers;
}

std::optional<Layer> StateReader::layerOf(Memory& memory, const Place& place, const KnownPlace* known,
                                          Word item) {
    if (place.item == Item::Object)
        return objectLayer(memory, known, item);
    if (place.item == Item::Text) {
        const std::optional<std::string> text = memory.text(item, kLongestText);
        return text ? std::optional(Layer{intern(*text)}) : std::nullopt;
    }
    if (place.item != Item::Symbol)
        return known ? numberLayer(place, *known, item) : std::nullopt;
    Direct direct;
    if (known ? !program().extent().holds(item) : !isFunctionTable(direct, item))
        return std::nullopt;
    const std::string symbol = symbolAt(item);
    return Layer{intern(symbol.empty() ? "state_" + hexText(item - program().bias) : symbol)};
}

std::optional<Layer> StateReader::objectLayer(Memory& memory, const KnownPlace* known, uintptr_t object) {
    const Word table = memory.get(object).value_or(0);
    if (const Class* found = m_classes.ofTable(table); found && (known || found->family))
        return Layer{&found->name, object, found->family};
    const auto named = m_orders.virtualTables.find(table - program().bias);
    if (!known || named == m_orders.virtualTables.end())
        return std::nullopt;
    return Layer{intern(named->second), object};
}

std::optional<Layer> StateReader::numberLayer(const Place& place, const KnownPlace& known, Word item) {
    const unsigned unused = 64 - 8 * std::min<unsigned>(place.itemSize, kWordSize);
    const int64_t number = place.item == Item::Signed ? static_cast<int64_t>(item << unused) >> unused
                                                      : static_cast<int64_t>(item);
    if (const auto values = m_orders.values.find(known.family); values != m_orders.values.end()) {
        if (const auto value = values->second.find(number); value != values->second.end())
            return Layer{intern(value->second)};
    }
    return known.watched ? std::optional(Layer{intern(std::to_string(number))}) : std::nullopt;
}

const Family* StateReader::familyAt(Memory& memory, uintptr_t object) {
    const Class* found = m_classes.ofTable(memory.get(object).value_or(0));
    return found ? found->family : nullptr;
}

bool StateReader::isFunctionTable(Memory& memory, uintptr_t address) {
    constexpr int kLeastFunctions = 2;
    const Segment* segment = program().segmentAt(address);
    if (!segment || address >= segment->fileEnd || (!segment->writable && program().bias != 0))
        return false;
    const auto words = memory.get<std::array<Word, 4>>(address);
    const auto isFunction = [this](Word word) {
        const Segment* code = program().segmentAt(word);
        return code && code->executable;
    };
    if (!words || std::count_if(words->begin(), words->end(), isFunction) < kLeastFunctions)
        return false;
    // A C++ object's virtual table would pass too.
    const bool isConstant = !segment->writable || program().constants.holds(address);
    return !isConstant || !m_classes.ofTable(address);
}

std::string StateReader::symbolAt(uintptr_t address) const {
    const auto found = m_orders.symbols.find(address - program().bias);
    return found == m_orders.symbols.end() ? std::string() : found->second;
}

} // namespace statescope::preload
