#include "words/machine_text.h"

#include "words/state_text.h"

#include <map>
#include <numeric>

namespace inspector {

std::vector<ListedMachine> listedMachines(const History& history) {
    const auto outerOf = [&](Index machine) { return history.machine(machine).home.machine; };
    Index first = mainMachine(history);
    while (first != kNone && outerOf(first) != kNone)
        first = outerOf(first);
    std::vector<Index> byName(history.machines().size());
    std::iota(byName.begin(), byName.end(), 0);
    std::ranges::sort(byName, std::greater(), [&](Index machine) {
        return std::pair(machine != first, std::string_view(history.machine(machine).name));
    });
    // Each list is backward, since its machines are taken from the end of `waiting`.
    std::map<Index, std::vector<Index>> inside;
    for (const Index machine : byName)
        inside[outerOf(machine)].push_back(machine);

    std::vector<ListedMachine> listed;
    for (std::vector<ListedMachine> waiting{{kNone, -1}}; !waiting.empty();) {
        const ListedMachine next = waiting.back();
        waiting.pop_back();
        if (next.machine != kNone)
            listed.push_back(next);
        for (const Index machine : inside[next.machine])
            waiting.push_back({machine, next.depth + 1});
    }
    return listed;
}

std::string homeText(const History& history, Index machine) {
    const Home& home = history.machine(machine).home;
    return home.machine == kNone ? "" : "inside " + home.state + " of " + history.machine(home.machine).name;
}

std::vector<Index> openInstancesAt(const History& history, Index machine, Moment moment) {
    std::vector<Index> open;
    const bool isNow = happenedBy(history.now, moment);
    for (const Index instance : history.machine(machine).instances) {
        if (isNow ? history.instance(instance).open : isOpenAt(history, instance, moment))
            open.push_back(instance);
    }
    return open;
}

std::string machineStateText(const History& history, Index machine, Index instance, Moment moment) {
    if (history.machine(machine).instancesOpened > 1)
        return countOf(openInstancesAt(history, machine, moment).size(), "instance");
    if (instance == kNone)
        return std::string(kEmptyStack);
    return plainText(
        currentStateText(history, instance, topAt(history, instance, moment), Medium::Graphical));
}

StyledText crowdText(const History& history, const std::vector<Index>& instances, Moment moment) {
    constexpr size_t kMostNamed = 2;
    std::map<Index, uint64_t> counts;
    for (const Index instance : instances) {
        const bool isSet = history.machineOfInstance(instance).shape == Shape::Set;
        for (Index layer = topAt(history, instance, moment); layer != kNone;
             layer = isSet ? history.layer(layer).below : kNone)
            ++counts[stateOf(history, layer)];
    }
    std::vector<std::pair<Index, uint64_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Index, uint64_t>::second);
    StyledText text;
    for (size_t i = 0; i < std::min(ranked.size(), kMostNamed); ++i) {
        const State& state = history.state(ranked[i].first);
        text.push_back(nameSpan(state.shortName));
        text.push_back({" ×" + formatCount(ranked[i].second) + "  ", Tone::Dim});
    }
    if (ranked.size() > kMostNamed)
        text.push_back({"…", Tone::Dim});
    return text;
}

} // namespace inspector
