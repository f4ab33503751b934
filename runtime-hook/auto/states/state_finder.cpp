#include "auto/states/state_finder.h"

#include "auto/shared/state_words.h"
#include "auto/system/files.h"
#include "auto/time/game_clock.h"

#include <algorithm>
#include <utility>

namespace statescope::preload {
namespace {

constexpr size_t kMostCandidates = 192;
/// Over the whole run, since each stays in the journal.
constexpr size_t kMostEver = 1000;
constexpr size_t kMostPointersOfFamily = 32;
/// A hidden one that has been unreadable for this long is given up.
constexpr int64_t kLostFrames = 120;
/// How many reads are spent on hidden candidates in every frame: until one that is shown has changed, and
/// from then on.
constexpr size_t kReadsAtFirst = 200;
constexpr size_t kReadsLater = 60;
constexpr int64_t kSeldomFrames = 16;
constexpr int64_t kRankingFrames = 64;
/// The ranking looks at how long a change has lasted.
constexpr int64_t kFramesRankedAfterNews = 4;
/// A watched number that takes more values is no state.
constexpr size_t kMostWatchedValues = 500;
constexpr Work kWorkPerFrame = 3000;
constexpr int64_t kLongestSliceNs = 8 * kMillisecondNs;

/// What a search has left on the stack would show through the game's later frames, for the next search to
/// find.
__attribute__((noinline)) void wipeStack() {
    char used[8192];
    explicit_bzero(used, sizeof used);
}

std::string countText(size_t count, const std::string& one, const std::string& many) {
    return (count == 0 ? "no" : std::to_string(count)) + ' ' + (count == 1 ? one : many);
}

} // namespace

StateFinder::StateFinder(const hook::Host& host, Orders orders, bool hasHookCalls, bool isRepeatable)
    : m_host(host), m_orders(std::move(orders)), m_isRepeatable(isRepeatable) {
    // A launch may start several games, and the launcher has read only the first one's file.
    if (m_orders.program != realPath("/proc/self/exe"))
        m_orders = {.bases = m_orders.bases};
    if (!hasHookCalls) {
        m_reader = std::make_unique<StateReader>(loadedModules(), m_orders);
        m_search = std::make_unique<Search>(*m_reader);
        m_reporter = std::make_unique<MachineReporter>(m_host, m_orders, *m_reader);
    }
    describeSearch();
    if (m_reader)
        addKnownPlaces();
}

void StateFinder::describeSearch() {
    std::string looked;
    if (Word word = 0; m_reader && readSafely(reinterpret_cast<uintptr_t>(this), &word, sizeof word) == 0) {
        looked = "The system does not let the game read its own memory with process_vm_readv.";
    } else if (m_reader) {
        const Classes& classes = m_reader->classes();
        looked = "Looked at " + countText(classes.count(), "class", "classes") + " with RTTI";
        if (classes.count() > 0) {
            looked += ", among them " + countText(classes.families().size(), "base", "bases") +
                      " with three or more descendants and a name like " + kStateWordsText;
        }
        looked += m_orders.hasDebugInfo
                      ? "; and at the debug information, with " +
                            countText(m_orders.places.size(), "likely variable", "likely variables") + '.'
                      : "; there is no debug information.";
        for (const std::string& base : classes.unknownBases()) {
            if (std::ranges::none_of(m_orders.places,
                                     [&](const KnownPlace& one) { return isMeantBy(one.family, base); }))
                m_host.note(
                    ("--base names \"" + base + "\", but the game has no such class with virtual functions.")
                        .c_str());
        }
    }
    std::string text = m_orders.build + '\0' + looked + '\0';
    for (const std::string& base : m_orders.bases)
        text += 'b' + base + '\0';
    for (const std::string& watch : m_orders.watches)
        text += 'w' + watch + '\0';
    m_host.describeSearch(text.data(), text.size());
}

void StateFinder::addKnownPlaces() {
    const auto addGlobal = [this](const Place& place, const KnownPlace* known) {
        const auto module = std::ranges::find(m_reader->modules(), place.module, &Module::id);
        if (place.root == Place::Root::Global && module != m_reader->modules().end())
            add({place, module->bias + static_cast<uintptr_t>(place.start)}, known);
    };
    for (const KnownPlace& known : m_orders.places) {
        m_hasLocals = m_hasLocals || known.place.isInFunction();
        addGlobal(known.place, &known);
    }
    // What the user has chosen is followed from the start, though it be empty.
    for (const auto& [key, verdict] : m_orders.verdicts) {
        const std::optional<Place> place = placeOfKey(key);
        if (!place || verdict != format::Verdict::Chosen)
            continue;
        addGlobal(*place, nullptr);
        if (place->root == Place::Root::Stack)
            add({*place, unwindStack().range.end - static_cast<uintptr_t>(place->start)}, nullptr);
    }
}

void StateFinder::addLocals(const CallStack& stack) {
    for (auto call = stack.calls.rbegin(); call != stack.calls.rend(); ++call) {
        const uintptr_t code = call->code - m_reader->program().bias;
        for (const KnownPlace& known : m_orders.places) {
            const Place& place = known.place;
            if (!place.isInFunction() || code < place.codeBegin || code >= place.codeEnd || call->frame == 0)
                continue;
            const uintptr_t base = place.root == Place::Root::Frame          ? call->frame
                                   : place.root == Place::Root::FramePointer ? call->framePointer
                                                                             : call->stackPointer;
            const auto existing = m_byKey.find(keyOf(place));
            if (existing == m_byKey.end() && m_candidates.size() >= kMostCandidates)
                continue;
            if (existing == m_byKey.end())
                add({place}, &known);
            Candidate& candidate = *m_byKey.at(keyOf(place));
            candidate.enterFunction(base + static_cast<uintptr_t>(place.start), call->frame - kWordSize);
            read(candidate);
        }
    }
}

void StateFinder::add(const Sighting& sighting, const KnownPlace* known) {
    const auto [entry, isNew] = m_byKey.try_emplace(keyOf(sighting.place));
    if (!isNew)
        return;
    ++m_added;
    Candidate& candidate =
        *(entry->second = m_candidates.emplace_back(std::make_unique<Candidate>(sighting, known)).get());
    if (const auto verdict = m_orders.verdicts.find(entry->first); verdict != m_orders.verdicts.end())
        candidate.verdict = verdict->second;
    read(candidate);
    m_rankUntilFrame = m_frame + kFramesRankedAfterNews;
}

void StateFinder::addSightings(const std::vector<Sighting>& found) {
    CachedMemory memory(8);
    for (const Sighting& sighting : found) {
        if (std::ranges::any_of(m_candidates, [&sighting](const auto& candidate) {
                return candidate->at.holder == sighting.holder &&
                       candidate->at.place.holder == sighting.place.holder;
            }))
            continue;
        const auto same = m_byKey.find(keyOf(sighting.place));
        if (same == m_byKey.end()) {
            const Family* family = m_reader->familyAt(memory, memory.get(sighting.holder).value_or(0));
            if (!isWorthFollowing(sighting, family))
                continue;
            m_pointersTried[family] += sighting.place.holder == Place::Holder::One;
            add(sighting, nullptr);
        } else if (Candidate& moved = *same->second;
                   !moved.known && !moved.shownAs.empty() && moved.layers().empty()) {
            moved.at = sighting;
            read(moved);
        }
    }
}

/// `family` is that of a single pointer's object.
bool StateFinder::isWorthFollowing(const Sighting& sighting, const Family* family) const {
    if (sighting.place.holder != Place::Holder::One)
        return m_candidates.size() < kMostCandidates && m_added < kMostEver;
    bool hasContainer = false;
    bool isBesideContainer = false;
    for (const auto& candidate : m_candidates) {
        if (!candidate->isContainer() || candidate->behaviour.tops.empty())
            continue;
        isBesideContainer = isBesideContainer || candidate->at.isNear(sighting);
        hasContainer = hasContainer || (candidate->classes == family && candidate->behaviour.firstDepth <= 2);
    }
    // A family whose container is known needs few pointers, and half of the room is kept for containers.
    const auto tried = m_pointersTried.find(family);
    const size_t most = !hasContainer                                      ? kMostPointersOfFamily
                        : isBesideContainer || sighting.place.hops.empty() ? kMostPointersOfFamily / 4
                                                                           : 0;
    return m_candidates.size() < kMostCandidates / 2 &&
           (tried == m_pointersTried.end() ? 0 : tried->second) < most;
}

void StateFinder::dropLostCandidates() {
    std::erase_if(m_candidates, [this](const auto& candidate) {
        const bool isLost = !candidate->known && candidate->verdict == format::Verdict::None &&
                            candidate->shownAs.empty() && !candidate->isUnsent &&
                            candidate->lostFrames(m_frame) > kLostFrames && isUnfit(*candidate, m_frame);
        if (isLost) {
            std::erase_if(m_byKey,
                          [&candidate](const auto& entry) { return entry.second == candidate.get(); });
            m_often.isStale = m_seldom.isStale = true;
        }
        return isLost;
    });
}

bool StateFinder::update(int64_t frame, bool hadInput) {
    if (m_reader && m_host.hasOwnMachines())
        giveWay();
    if (!m_reader)
        return false;
    m_frame = frame;
    m_shownHasChanged = false;
    if (const void* here = __builtin_frame_address(0);
        m_hasLocals &&
        (std::exchange(m_unwoundAt, here) != here || frame < kSeldomFrames || frame % kRankingFrames == 0))
        addLocals(unwindStack());
    check(m_often);
    if (frame % kSeldomFrames == 0) {
        check(m_seldom);
        for (const auto& candidate : m_candidates) {
            if (m_reporter->fetchVerdict(*candidate))
                m_rankUntilFrame = frame;
        }
    }
    search(hadInput);
    // Before the changes are sent, so that a breakpoint sees the one for which a candidate is first shown.
    if (frame <= m_rankUntilFrame || frame % kRankingFrames == 0)
        rerank();
    for (Candidate* candidate : std::exchange(m_unsent, {}))
        m_reporter->send(*candidate);
    return m_shownHasChanged;
}

void StateFinder::check(Tier& tier) {
    if (std::exchange(tier.isStale, false)) {
        std::vector<const Trace*> traces;
        for (const Candidate* candidate : tier.members)
            traces.push_back(&candidate->trace());
        tier.checker.watch(traces);
    }
    const std::vector<size_t>& changed = tier.checker.findChanged();
    for (size_t i = 0; i < tier.members.size(); ++i) {
        if (tier.members[i]->isInDoubt() || std::ranges::binary_search(changed, i))
            read(*tier.members[i]);
    }
}

void StateFinder::read(Candidate& candidate) {
    const size_t tops = candidate.behaviour.tops.size();
    if (tops > kMostWatchedValues && !candidate.classes)
        return;
    const Candidate::News news = candidate.read(*m_reader, m_frame);
    (std::ranges::find(m_often.members, &candidate) != m_often.members.end() ? m_often : m_seldom).isStale =
        true;
    if (news.telling)
        m_rankUntilFrame = m_frame + kFramesRankedAfterNews;
    if (!news.changed)
        return;
    candidate.isUnsent = true;
    m_unsent.push_back(&candidate);
    if (candidate.shownAs.empty())
        return;
    m_shownHasChanged = true;
    if (candidate.behaviour.tops.size() > tops)
        m_schedule.noteNewState();
    if (candidate.behaviour.tops.size() > kMostWatchedValues && !candidate.classes) {
        m_host.note((candidate.shownAs + " has had more than " + std::to_string(kMostWatchedValues) +
                     " values, so it is not a state, and is no longer followed.")
                        .c_str());
    }
}

void StateFinder::search(bool hadInput) {
    std::vector<Sighting> found;
    m_neighbours.look(m_ranking.shown, *m_search, found);
    if (hadInput || m_shownHasChanged)
        m_schedule.noteActivity(m_frame);
    const bool begins = !m_search->isUnderWay() && m_schedule.isDue(m_frame);
    const bool searches = begins || m_search->isUnderWay();
    if (searches) {
        const int64_t deadlineNs = m_isRepeatable ? INT64_MAX : realNs() + kLongestSliceNs;
        m_host.holdClock(true);
        if (begins)
            m_search->begin(unwindStack());
        m_schedule.pay(m_search->advance(kWorkPerFrame, deadlineNs, found));
        m_host.holdClock(false);
    }
    if (!found.empty())
        addSightings(found);
    if (searches)
        wipeStack();
}

void StateFinder::rerank() {
    dropLostCandidates();
    m_ranking = rank(m_candidates, m_frame);
    m_reporter->show(m_ranking, true);
    m_unsent.insert(m_unsent.begin(), m_ranking.shown.begin(), m_ranking.shown.end());
    const bool isSure =
        std::ranges::any_of(m_ranking.shown, [](const Candidate* one) { return one->behaviour.changes > 0; });
    auto split = m_ranking.hidden.begin();
    for (size_t reads = 0; split != m_ranking.hidden.end() && reads < (isSure ? kReadsLater : kReadsAtFirst);
         ++split)
        reads += (*split)->trace().reads().size();
    std::vector<Candidate*> often = m_ranking.shown;
    often.insert(often.end(), m_ranking.hidden.begin(), split);
    const auto fill = [](Tier& tier, std::vector<Candidate*> members) {
        tier.isStale = tier.isStale || members != tier.members;
        tier.members = std::move(members);
    };
    fill(m_often, std::move(often));
    fill(m_seldom, {split, m_ranking.hidden.end()});
}

/// The game has opened a machine after its first frame, and its own are the only ones.
void StateFinder::giveWay() {
    Ranking none;
    for (const auto& candidate : m_candidates)
        none.hidden.push_back(candidate.get());
    m_reporter->show(none, false);
    m_reporter.reset();
    m_search.reset();
    m_reader.reset();
}

} // namespace statescope::preload
