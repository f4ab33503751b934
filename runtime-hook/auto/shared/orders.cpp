#include "auto/shared/orders.h"

#include "auto/shared/words.h"

namespace statescope::preload {
namespace {

/// No name or path holds a NUL, so that ends each field, and kFields of them make a line.
constexpr size_t kFields = 6;

void addLine(std::string& text, std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields)
        text.append(field).push_back('\0');
    text.append(kFields - fields.size(), '\0');
}

void readLine(const std::string_view* fields, Orders& orders) {
    const std::string_view kind = fields[0];
    const std::string first(fields[1]);
    const std::string second(fields[2]);
    const std::string third(fields[3]);
    int64_t number = 0;
    if (kind == "program") {
        orders.program = first;
        orders.build = second;
        orders.hasDebugInfo = !third.empty();
    } else if (kind == "base" || kind == "watch") {
        (kind == "base" ? orders.bases : orders.watches).push_back(first);
    } else if (kind == "place") {
        if (const std::optional<Place> place = placeOfKey(first))
            orders.places.push_back({*place, second, third, std::string(fields[4]), !fields[5].empty()});
    } else if (kind == "chosen" || kind == "dropped") {
        orders.verdicts[first] = kind == "chosen" ? format::Verdict::Chosen : format::Verdict::Dropped;
    } else if (readHex(first, number)) {
        if (kind == "value")
            orders.values[third][number] = second;
        else
            (kind == "symbol" ? orders.symbols : orders.virtualTables)[static_cast<uint64_t>(number)] =
                second;
    }
}

} // namespace

std::string textOf(const Orders& orders) {
    std::string text;
    addLine(text, {"program", orders.program, orders.build, orders.hasDebugInfo ? "debug" : ""});
    for (const std::string& base : orders.bases)
        addLine(text, {"base", base});
    for (const std::string& watch : orders.watches)
        addLine(text, {"watch", watch});
    for (const KnownPlace& known : orders.places)
        addLine(text, {"place", keyOf(known.place), known.name, known.family, known.expression,
                       known.watched ? "watched" : ""});
    for (const auto& [family, values] : orders.values) {
        for (const auto& [value, name] : values)
            addLine(text, {"value", hexText(value), name, family});
    }
    for (const auto& [address, name] : orders.symbols)
        addLine(text, {"symbol", hexText(address), name});
    for (const auto& [address, name] : orders.virtualTables)
        addLine(text, {"table", hexText(address), name});
    for (const auto& [key, verdict] : orders.verdicts)
        addLine(text, {verdict == format::Verdict::Chosen ? "chosen" : "dropped", key});
    return text;
}

Orders ordersOf(std::string_view text) {
    Orders orders;
    const std::vector<std::string_view> fields = split(text, '\0');
    for (size_t first = 0; first + kFields <= fields.size(); first += kFields)
        readLine(&fields[first], orders);
    return orders;
}

} // namespace statescope::preload
