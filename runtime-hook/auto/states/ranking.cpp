#include "auto/states/ranking.h"

#include "auto/shared/state_words.h"

#include <algorithm>
#include <map>

namespace statescope::preload {
namespace {

using format::Verdict;

constexpr size_t kMostShown = 6;
constexpr size_t kMostShownOfFamily = 3;
/// What is there by this frame was there from the start.
constexpr int64_t kStartFrames = 10;
/// A second container of a family must have held something for this long. A queue seldom does.
constexpr int64_t kLeastFilledFrames = 3;

struct Entry {
    Candidate* candidate;
    double score = 0;
    bool isUnfit = false;
};

/// The best of a family in each respect.
struct Standard {
    int64_t filledFrames = 1;
    int64_t changes = 1;
    int64_t pointerChanges = 0;
};

bool isAskedFor(const Candidate& candidate) {
    return format::isShown(candidate.known && candidate.known->watched, candidate.verdict);
}

bool isNoisy(const Candidate& candidate, int64_t frame) {
    const Behaviour& seen = candidate.behaviour;
    return seen.changes > 300 && seen.changes * 3 > frame - seen.firstFrame;
}

/// Mostly the number of different states that it has had on top.
double scoreOf(const Candidate& candidate, const Standard& best, int64_t frame) {
    const Behaviour& seen = candidate.behaviour;
    auto score = static_cast<double>(seen.tops.size());
    // A container tells more than a pointer to its top does, unless it only collects the states as they are
    // made.
    const bool collects = !seen.hasLost && (seen.firstDepth > 2 ||
                                            (seen.changes >= 2 && seen.changes + 1 < best.pointerChanges));
    if (candidate.isContainer() && !collects)
        score += 1.5;
    if (!candidate.known && !isPlainlyReached(candidate.at))
        score -= 0.6;
    // Or two that are nearly equal would take turns.
    if (!candidate.shownAs.empty() && seen.changes > 0)
        score += 0.5;
    score += static_cast<double>(candidate.filledFrames(frame)) / static_cast<double>(best.filledFrames);
    score += 0.25 * static_cast<double>(seen.changes) / static_cast<double>(best.changes);
    // The machine that is shown first becomes the main one.
    score -= isNamedLikeOverlay(candidate.family) ? 0.05 : 0;
    if (candidate.known) {
        const std::string& name = candidate.known->name;
        score += isNamedLikeOtherTime(name.substr(name.rfind('.') + 1)) ? -2 : 0.3;
    }
    return score - 0.01 * static_cast<double>(std::min<size_t>(seen.firstDepth, 10));
}

/// Whether half of the objects of the one that has had fewer have been in the other too.
bool shareObjects(const Candidate& one, const Candidate& other) {
    const auto& mine = one.behaviour.objects;
    const auto& theirs = other.behaviour.objects;
    const auto shared = static_cast<size_t>(
        std::ranges::count_if(mine, [&theirs](const auto& object) { return theirs.contains(object); }));
    return shared > 0 && shared * 2 >= std::min(mine.size(), theirs.size());
}

class Chooser {
public:
    Chooser(const std::vector<Entry>& entries, int64_t frame) : m_entries(entries), m_frame(frame) {}

    std::vector<Candidate*> choose() {
        for (const Entry& entry : m_entries) {
            if (isAskedFor(*entry.candidate))
                m_shown.push_back(entry.candidate);
        }
        const size_t most = m_shown.size() + kMostShown;
        for (const Entry& entry : m_entries) {
            if (m_shown.size() < most && !entry.isUnfit && !isAskedFor(*entry.candidate) &&
                !isNoisy(*entry.candidate, m_frame) && deservesShowing(*entry.candidate))
                m_shown.push_back(entry.candidate);
        }
        // Before anything has changed, a good guess is better than an empty window.
        for (const Entry& entry : m_entries) {
            if (m_shown.empty() && !entry.isUnfit && isGoodGuess(*entry.candidate))
                m_shown.push_back(entry.candidate);
        }
        return m_shown;
    }

private:
    bool deservesShowing(const Candidate& candidate) const {
        const Behaviour& seen = candidate.behaviour;
        size_t relatives = 0;
        for (const Candidate* shown : m_shown) {
            if (shown->family != candidate.family)
                continue;
            // Two variables of one enum cannot be told from a state and its copy.
            if (++relatives == kMostShownOfFamily || candidate.at.place.item != Place::Item::Object ||
                shareObjects(candidate, *shown))
                return false;
        }
        if (!candidate.known && seen.tops.size() < 2 &&
            (!isPlainlyReached(candidate.at) || seen.firstDepth > 2) && !isNeighbour(candidate))
            return false;
        if (candidate.isContainer())
            return relatives == 0 || candidate.filledFrames(m_frame) >= kLeastFilledFrames;
        // Beside other machines, one that turns up late behind a pointer on the stack is more likely an
        // enemy's.
        const Place& place = candidate.at.place;
        const bool isLasting =
            place.root == Place::Root::Global || place.hops.empty() || seen.firstFrame <= kStartFrames;
        if (!candidate.known && !m_shown.empty() && !isNeighbour(candidate) &&
            !(isLasting && isPlainlyReached(candidate.at)))
            return false;
        if (seen.tops.size() >= 2)
            return true;
        // A dialog that has come, or gone.
        return relatives == 0 && candidate.at.place.item == Place::Item::Object && !hasRival(candidate) &&
               (seen.hasLost || seen.firstFrame > kStartFrames);
    }

    /// In the same object as one that is shown.
    bool isNeighbour(const Candidate& candidate) const {
        return candidate.behaviour.firstDepth <= 2 &&
               std::ranges::any_of(
                   m_shown, [&candidate](const Candidate* shown) { return shown->at.isNear(candidate.at); });
    }

    /// Another pointer of its family has held other states, so it may be one of many in a table.
    bool hasRival(const Candidate& candidate) const {
        return std::ranges::any_of(m_entries, [&candidate](const Entry& entry) {
            return !entry.isUnfit && entry.candidate->family == candidate.family &&
                   !shareObjects(*entry.candidate, candidate);
        });
    }

    bool isGoodGuess(const Candidate& candidate) const {
        // Many programs have a pointer to a table of functions, and it tells nothing until it changes.
        const bool isFunctionTable = !candidate.known && candidate.at.place.item == Place::Item::Symbol;
        return candidate.behaviour.tops.size() >= 2 || candidate.known ||
               (!isFunctionTable && !hasRival(candidate));
    }

    const std::vector<Entry>& m_entries;
    int64_t m_frame;
    std::vector<Candidate*> m_shown;
};

} // namespace

bool isUnfit(const Candidate& candidate, int64_t frame) {
    const Behaviour& seen = candidate.behaviour;
    const bool isTable = seen.leastDepth >= 4 && seen.tops.size() < 3;
    if (seen.tops.empty() || candidate.verdict == Verdict::Dropped || isTable)
        return true;
    const int64_t unreadable = candidate.unreadableFrames(frame);
    // A game keeps its current state in order, so a pointer that dangles or turns into something else is not
    // that.
    if (!candidate.known && !candidate.isContainer())
        return seen.badReadings * 4 > std::ssize(seen.tops) || unreadable * 8 > candidate.filledFrames(frame);
    // One that has proved itself may have lost its owner, as a level's does.
    return unreadable >= 2 && unreadable * 3 > candidate.filledFrames(frame) && seen.tops.size() < 3;
}

bool isPlainlyReached(const Sighting& sighting) {
    return sighting.place.hops.size() <= 1 && !sighting.isGuess;
}

Ranking rank(const std::vector<std::unique_ptr<Candidate>>& candidates, int64_t frame) {
    std::map<std::string_view, Standard> standards;
    std::vector<Entry> entries;
    for (const auto& candidate : candidates) {
        if (entries.emplace_back(Entry{candidate.get(), 0, isUnfit(*candidate, frame)}).isUnfit)
            continue;
        Standard& best = standards[candidate->family];
        best.filledFrames = std::max(best.filledFrames, candidate->filledFrames(frame));
        best.changes = std::max(best.changes, candidate->behaviour.changes);
        if (!candidate->isContainer())
            best.pointerChanges = std::max(best.pointerChanges, candidate->behaviour.changes);
    }
    for (Entry& entry : entries) {
        const Candidate& candidate = *entry.candidate;
        // An empty one that the debug information names may well be filled later.
        const bool isAwaited = candidate.known && candidate.behaviour.tops.empty();
        entry.score = isAwaited ? (candidate.isContainer() ? 3 : 1)
                      : entry.isUnfit || isNoisy(candidate, frame)
                          ? 0
                          : scoreOf(candidate, standards[candidate.family], frame);
    }
    std::ranges::stable_sort(entries, std::ranges::greater(), &Entry::score);

    Ranking ranking{Chooser(entries, frame).choose()};
    for (const Entry& entry : entries) {
        if (std::ranges::find(ranking.shown, entry.candidate) == ranking.shown.end())
            ranking.hidden.push_back(entry.candidate);
    }
    return ranking;
}

} // namespace statescope::preload
