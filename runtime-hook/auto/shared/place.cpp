#include "auto/shared/place.h"

#include "auto/shared/words.h"

#include <algorithm>
#include <span>

namespace statescope::preload {
namespace {

constexpr std::string_view kHolders[] = {"one", "vector", "deque", "list"};
constexpr std::string_view kItems[] = {"object", "symbol", "signed", "unsigned", "text"};
constexpr std::string_view kRoots[] = {"global",        "stack",         "frame",
                                       "frame-pointer", "stack-pointer", "register"};
constexpr uint32_t kLargestItem = 32;

template <class Enum>
bool readName(std::span<const std::string_view> names, std::string_view word, Enum& value) {
    const auto found = std::ranges::find(names, word);
    value = static_cast<Enum>(found - names.begin());
    return found != names.end();
}

} // namespace

std::string keyOf(const Place& place) {
    std::string key(kHolders[static_cast<int>(place.holder)]);
    key.append(" ").append(kItems[static_cast<int>(place.item)]).append(" ").append(hexText(place.itemSize));
    key.append(" ").append(kRoots[static_cast<int>(place.root)]);
    for (const uint64_t number : {place.module, place.codeBegin, place.codeEnd})
        key.append(" ").append(hexText(number));
    key.append(" ").append(hexText(place.start));
    for (const int64_t hop : place.hops)
        key.append(" ").append(hexText(hop));
    return key;
}

std::optional<Place> placeOfKey(std::string_view key) {
    constexpr size_t kFixedWords = 8;
    const std::vector<std::string_view> words = split(key, ' ');
    Place place;
    bool ok = words.size() >= kFixedWords && readName(kHolders, words[0], place.holder) &&
              readName(kItems, words[1], place.item) && readHex(words[2], place.itemSize) &&
              readName(kRoots, words[3], place.root) && readHex(words[4], place.module) &&
              readHex(words[5], place.codeBegin) && readHex(words[6], place.codeEnd) &&
              readHex(words[7], place.start) && place.itemSize > 0 && place.itemSize <= kLargestItem;
    for (size_t i = kFixedWords; ok && i < words.size(); ++i)
        ok = readHex(words[i], place.hops.emplace_back());
    return ok ? std::optional(place) : std::nullopt;
}

} // namespace statescope::preload
