#include "history/build/watch_keeper.h"

#include "base/strings.h"
#include "history/lookups.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

namespace inspector {
namespace {

using Samples = SharedVector<WatchSeries::Sample>;

constexpr Index kMostUnthinned = 2048;
/// Thinning leaves the newest samples alone, and keeps three from each of these many spans of the time
/// before.
constexpr Index kNewestKept = 256;
constexpr int64_t kSpans = 256;

std::string numberText(double number) {
    // Whole numbers get no exponent. A value that came from a float is printed with a float's digits.
    char text[32];
    char* const end = text + sizeof text;
    if (number > -1e15 && number < 1e15 && number == static_cast<double>(static_cast<int64_t>(number)))
        return std::to_string(static_cast<int64_t>(number));
    if (number > -1e38 && number < 1e38 && static_cast<float>(number) == number)
        return {text, std::to_chars(text, end, static_cast<float>(number)).ptr};
    return {text, std::to_chars(text, end, number).ptr};
}

/// The last, the lowest and the highest sample of each span, and a NaN, so that a plot keeps its outline.
void markOutline(const Samples& samples, Index count, std::vector<bool>& kept) {
    const int64_t firstNs = samples[0].at.timeNs;
    const int64_t spanNs = (samples[count - 1].at.timeNs - firstNs) / kSpans + 1;
    const auto spanOf = [&](Index i) { return (samples[i].at.timeNs - firstNs) / spanNs; };
    for (Index first = 0, end = 0; first < count; first = end) {
        Index lowest = first;
        Index highest = first;
        Index lastNan = first;
        for (; end < count && spanOf(end) == spanOf(first); ++end) {
            lastNan = std::isnan(samples[end].number.value_or(0)) ? end : lastNan;
            lowest = samples[end].number < samples[lowest].number ? end : lowest;
            highest = samples[end].number > samples[highest].number ? end : highest;
        }
        kept[lowest] = kept[highest] = kept[lastNan] = kept[end - 1] = true;
    }
}

/// It keeps the value at each of the instance's transitions.
Samples thinned(const Samples& samples, const SharedVector<Index>& transitions) {
    const Index old = samples.size() - kNewestKept;
    std::vector<bool> kept(old);
    kept[0] = true;
    markOutline(samples, old, kept);
    const auto transitionsBefore = [&](Index i) {
        return transitions.countWhile([&](Index transition) { return transition < samples[i].at.position; });
    };
    Samples result;
    for (Index i = 0; i < samples.size(); ++i) {
        if (i >= old || kept[i] || transitionsBefore(i) != transitionsBefore(i + 1))
            result.append(samples[i]);
    }
    return result;
}

} // namespace

void WatchKeeper::add(When at, Index instance, Index state, const std::string& name,
                      const format::Watch& watch, std::string_view text) {
    const auto number = watch.flags & format::Watch::kIsText ? std::nullopt : std::optional(watch.number);
    std::string value = number ? numberText(*number) : validUtf8(text);
    const SharedVector<WatchSeries>& known = m_history.instance(instance).watches;
    const Index found = findSeries(m_history, instance, state, name);
    const bool isNew = found == kNone;
    const Index series = isNew ? known.size() : found;
    if (!isNew) {
        const WatchSeries::Sample& last = known[series].samples.back();
        if (last.value == value)
            return;
        at.position = std::max(at.position, last.at.position);
        at.timeNs = std::max(at.timeNs, last.at.timeNs);
    }
    Instance& owner = m_history.tables().instances.edit(instance);
    if (isNew)
        owner.watches.append({state, name});
    Samples& samples = owner.watches.edit(series).samples;
    samples.append({at, std::move(value), number});
    if (samples.size() < kMostUnthinned)
        return;
    Index& thinnedSize = m_thinnedSizes[uint64_t{instance} << 32 | series];
    if (samples.size() >= 2 * thinnedSize) {
        samples = thinned(samples, owner.transitions);
        thinnedSize = samples.size();
    }
}

} // namespace inspector
