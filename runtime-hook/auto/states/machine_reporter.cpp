#include "auto/states/machine_reporter.h"

#include "auto/shared/words.h"

#include <utility>

namespace statescope::preload {
namespace {

/// A hidden candidate that changes all the time must not push the real history out of the journal.
constexpr int64_t kMostHiddenChanges = 2000;
/// For the names of a family's states.
constexpr size_t kLongestList = 32768;

std::string wantedName(const Candidate& candidate) {
    return candidate.known && !candidate.known->name.empty() ? candidate.known->name : candidate.family;
}

} // namespace

void MachineReporter::show(const Ranking& ranking, bool needsStandIn) {
    for (Candidate* candidate : ranking.hidden) {
        if (candidate->shownAs.empty())
            continue;
        m_shownNames.erase(std::exchange(candidate->shownAs, {}));
        m_host.showCandidate(candidate->machine, nullptr, "", 0);
    }
    for (Candidate* candidate : ranking.shown) {
        if (!candidate->shownAs.empty() || wantedName(*candidate).empty() || !open(*candidate))
            continue;
        m_shownNames.insert(candidate->shownAs = freeName(wantedName(*candidate)));
        const std::string states = m_everShown.insert(candidate->machine).second ? statesOf(*candidate) : "";
        m_host.showCandidate(candidate->machine, candidate->shownAs.c_str(), states.data(), states.size());
        // Only an enum's list is sure to be whole, and a breakpoint on a state that is not declared is
        // refused.
        const Place::Item item = candidate->at.place.item;
        for (const std::string_view state : split(states, '\0')) {
            if (!state.empty() && (item == Place::Item::Signed || item == Place::Item::Unsigned))
                m_host.declareState(candidate->machine, state.data());
        }
    }
    showStandIn(needsStandIn && m_shownNames.empty());
}

void MachineReporter::showStandIn(bool shown) {
    if (shown == m_showsStandIn)
        return;
    const bool isNew = !m_standIn;
    if (isNew && !(m_standIn = m_host.openCandidate("game #0", "", "")))
        return;
    m_showsStandIn = shown;
    m_host.showCandidate(m_standIn, shown ? "game" : nullptr, "", 0);
    if (const statescope_entry only{"Running", nullptr}; isNew)
        m_host.sync(m_standIn, &only, 1);
}

void MachineReporter::send(Candidate& candidate) {
    if (!candidate.isUnsent ||
        (candidate.shownAs.empty() && candidate.behaviour.changes > kMostHiddenChanges) || !open(candidate))
        return;
    candidate.isUnsent = false;
    std::vector<statescope_entry> entries;
    for (const Layer& layer : candidate.layers()) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a token is only compared.
        entries.push_back({layer.name->c_str(), reinterpret_cast<const void*>(layer.token)});
    }
    m_host.sync(candidate.machine, entries.data(), entries.size());
}

bool MachineReporter::fetchVerdict(Candidate& candidate) const {
    return candidate.machine &&
           std::exchange(candidate.verdict, m_host.verdict(candidate.machine)) != candidate.verdict;
}

bool MachineReporter::open(Candidate& candidate) {
    if (!candidate.machine) {
        const std::string name = wantedName(candidate) + " #" + std::to_string(++m_opened);
        candidate.machine = m_host.openCandidate(name.c_str(), keyOf(candidate.at.place).c_str(),
                                                 describe(candidate).c_str());
        if (candidate.machine && candidate.verdict != format::Verdict::None)
            m_host.setVerdict(candidate.machine, candidate.verdict);
    }
    return candidate.machine != nullptr;
}

std::string MachineReporter::freeName(const std::string& wanted) const {
    std::string name = wanted;
    for (int number = 2; m_shownNames.contains(name); ++number)
        name = wanted + ' ' + std::to_string(number);
    return name;
}

/// "vector of Screen at g_game → +0x48"
std::string MachineReporter::describe(const Candidate& candidate) const {
    constexpr const char* kHolders[] = {"", "vector of ", "deque of ", "list of "};
    const Place& place = candidate.at.place;
    const bool isPointer = place.item == Place::Item::Object || place.item == Place::Item::Symbol;
    std::string text =
        !candidate.isContainer() && isPointer ? "pointer to " : kHolders[static_cast<int>(place.holder)];
    text += candidate.known                     ? candidate.known->family
            : place.item == Place::Item::Symbol ? "a table of functions"
                                                : candidate.family;
    if (candidate.known)
        return text + " at " + candidate.known->expression;
    const std::string symbol = place.root == Place::Root::Global ? m_reader.symbolAt(candidate.at.root) : "";
    text += place.root == Place::Root::Register ? " at a register"
            : place.root == Place::Root::Stack  ? " at stack −0x" + hexText(place.start)
            : symbol.empty()                    ? " at global 0x" + hexText(place.start)
                                                : " at " + symbol;
    for (const int64_t hop : place.hops)
        text += (hop < 0 ? " → −0x" : " → +0x") + hexText(std::abs(hop));
    return text;
}

std::string MachineReporter::statesOf(const Candidate& candidate) const {
    std::string states;
    const auto add = [&states](const std::string& name) {
        if (states.size() + name.size() < kLongestList)
            states.append(name).push_back('\0');
    };
    if (candidate.classes) {
        for (const std::string& name : candidate.classes->states)
            add(name);
    } else if (const auto values = m_orders.values.find(candidate.known ? candidate.known->family : "");
               values != m_orders.values.end()) {
        for (const auto& [value, name] : values->second)
            add(name);
    }
    return states;
}

} // namespace statescope::preload
