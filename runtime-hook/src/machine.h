// One instance of a machine. Its user, one thread at a time, may read it without the lock; every write
// takes the lock unless the member says otherwise.
#pragma once

#include "base/array.h"
#include "base/keyed_array.h"
#include "format/auto_records.h"
#include "format/edges.h"
#include "platform/process.h"
#include "src/record/journal_writer.h"
#include "src/record/value_budget.h"

// The hook has the real definitions.
#ifndef STATESCOPE_NO_INLINE
#define STATESCOPE_NO_INLINE
#endif
#include <statescope/statescope.h>

namespace statescope::hook {

struct DeclaredId {
    int32_t id;
    format::NameId state;
};

using RecipeFunction = int (*)(void*, const char*);
using StackRecipeFunction = int (*)(void*, const char* const*, size_t, const char*);

struct OfferedRecipe {
    /// kNoName for the stack recipe.
    format::NameId name;
    /// One of the two kinds of function.
    void (*run)();
    void* user;
    uint64_t module;
    bool startOnly = false;
};

inline uint32_t keyOfId(const DeclaredId& declared) {
    return static_cast<uint32_t>(declared.id);
}

inline uint32_t keyOfState(const format::NameId& state) {
    return state;
}

inline uint32_t keyOfRecipe(const OfferedRecipe& recipe) {
    return recipe.name;
}

struct Cell;

struct WatchedValue {
    format::NameId state = format::kNoName;
    format::NameId name = format::kNoName;
    bool isSet = false;
    bool isText = false;
    /// The main ring has it since the instance's last checkpoint.
    bool recorded = false;
    /// No ring has it.
    bool leftOut = false;
    uint16_t textSize = 0;
    double number = 0;
    /// kMaxWatchTextSize bytes, once the value has been a text.
    char* text = nullptr;
    format::Stamp changedAt{};
    ValuePace pace;
    Cell* cell = nullptr;
};

struct VisitDetail {
    /// On the heap; null if the visit has no detail.
    char* text = nullptr;
    size_t size = 0;
    Cell* cell = nullptr;

    std::string_view view() const { return {text, size}; }
};

/// A request that a recipe made, and that no change has applied yet.
struct ForcedRequest {
    uint32_t request;
    format::Op op;
    format::NameId state;
    int64_t frame;
};

/// A breakpoint with `from` or `to` that matched a transition which emptied a stack. A refill in the same
/// frame belongs to the same edge, and must know of it.
struct EmptyingMatch {
    enum class Status {
        /// It has no `to`, so it has hit, wherever the edge ends.
        Hit,
        /// It is for the edge to the empty stack, and hits if the frame ends that way.
        Deferred,
        /// The same, but it has hit: it holds or traps, or the game paused at the end of the frame.
        Provisional,
    };

    /// Breakpoint::serial.
    uint32_t breakpoint;
    Status status;
};

/// Few stacks are deeper than this.
using DispatchLayers = base::Array<format::DispatchLayer, 4>;

/// The phases that have reached an instance's layers. The thread that dispatched last ends its frames.
struct Dispatches {
    /// What the header's inline code sees: its `layers` are `current`. The thread that it names adds to it
    /// without the lock.
    statescope_sums_ sums{};
    /// 0 while nothing is being dispatched.
    std::atomic<platform::ThreadId> thread{0};
    /// Its place in DispatchState::machines, while `thread` is not 0.
    size_t place = 0;
    /// The frame that `current` began in.
    int64_t frame = 0;
    DispatchLayers current;
    DispatchLayers previous;
    /// A transition has split this frame.
    bool split = false;
    /// No record describes `previous`'s pattern.
    bool patternUnrecorded = true;
    /// No record has `previous`'s exact amounts.
    bool amountsUnrecorded = false;
    uint32_t sampleRound = 0;

    /// The dispatch being timed.
    std::atomic<bool> timing{false};
    /// The game calls statescope_dispatch_end(), so the next dispatch need not end this one.
    bool callsDispatchEnd = false;
    format::Phase timedPhase{};
    format::NameId timedState = format::kNoName;
    int64_t timedSinceNs = 0;

    platform::ThreadId openTo() const {
        return reinterpret_cast<const std::atomic<size_t>&>(sums.thread).load(std::memory_order_relaxed);
    }

    /// With 0, the next dispatch takes the lock.
    void setOpenTo(platform::ThreadId adding) {
        reinterpret_cast<std::atomic<size_t>&>(sums.thread).store(adding, std::memory_order_relaxed);
    }
};

/// For a machine that the preloaded library has found in the game's memory.
struct Candidacy {
    bool isOne = false;
    format::NameId shownAs = format::kNoName;
    format::Verdict verdict = format::Verdict::None;
};

constexpr int64_t kNoId = INT64_MIN;

} // namespace statescope::hook

struct statescope_machine {
    template <class T>
    using Array = statescope::base::Array<T>;
    using NameId = statescope::format::NameId;

    /// First, as the header expects.
    statescope::hook::Dispatches dispatches;

    /// An ID that changes nothing if it is returned again, or kNoId.
    int64_t steadyId = statescope::hook::kNoId;
    int64_t lastReturned = statescope::hook::kNoId;
    Array<statescope::format::StackLayer> layers;
    /// Layers beyond kMaxDepth, which are only counted.
    size_t excessDepth = 0;

    uint32_t instance = 0;
    NameId name = 0;
    uint32_t ordinal = 0;
    int64_t openedNs = 0;
    /// The main ring's block that has its latest checkpoint.
    uint64_t checkpointBlock = UINT64_MAX;
    /// Null, with no capacity, if the table was full.
    statescope::hook::Slot* slot = nullptr;
    size_t slotCapacity = 0;
    statescope::format::Shape shape = statescope::format::Shape::Stack;
    /// It is nested and has declared an ID for a path, so each of its IDs stands for a whole path.
    bool idsArePaths = false;

    statescope::format::Stamp changedAt{};
    statescope::format::EdgeTracker<NameId, statescope::format::kNoName> edges;
    /// By layer, up to the highest that has one.
    Array<statescope::hook::VisitDetail> details;
    /// Of the stack, when it was last emptied.
    uint16_t emptiedDepth = 0;
    bool watchesUnrecorded = false;
    /// No picture is wanted until the next transition.
    bool pictureChecked = false;
    /// A tick ran the forced start before statescope_start() could.
    bool startedByTick = false;

    statescope::platform::ThreadId openedOn = 0;
    /// Its owner, not the tick, runs its recipes and ends its frames.
    bool polled = false;

    statescope::base::KeyedArray<statescope::hook::DeclaredId, statescope::hook::keyOfId> ids;
    statescope::base::KeyedArray<NameId, statescope::hook::keyOfState> states;
    statescope::base::KeyedArray<statescope::hook::OfferedRecipe, statescope::hook::keyOfRecipe> recipes;
    Array<statescope::hook::WatchedValue> watches;
    Array<statescope::hook::ForcedRequest> forcedRequests;
    /// For the last transition that emptied the stack.
    Array<statescope::hook::EmptyingMatch> emptyingMatches;
    /// Breakpoint::serial of those that the last transition met but for the new top's detail. If it emptied
    /// the stack: of those whose From has the old top's detail.
    Array<uint32_t> detailMatches;

    /// Its `instance` is 0 until the game has given a label or a parent.
    statescope::format::Identity identity{};
    statescope::base::Bytes label;

    statescope::hook::Candidacy candidate;

    /// All open instances, oldest first.
    statescope_machine* older = nullptr;
    statescope_machine* newer = nullptr;
    /// The open instances of the same machine.
    statescope_machine* olderTwin = nullptr;
    statescope_machine* newerTwin = nullptr;
    /// The next in its bucket of MachineList.
    statescope_machine* sameBucket = nullptr;

    /// What users call it.
    NameId shownName() const { return candidate.shownAs != 0 ? candidate.shownAs : name; }
    bool isHidden() const {
        return candidate.isOne && !statescope::format::isShown(candidate.shownAs != 0, candidate.verdict);
    }
    NameId top() const { return layers.empty() ? 0 : layers[layers.size() - 1].state; }
    std::string_view detailAt(size_t layer) const {
        return layer < details.size() ? details[layer].view() : std::string_view();
    }
    /// Only a change makes room for layers.
    bool hasChanged() const { return layers.data() != nullptr; }
    /// While the stack is empty, it still answers for the layers below `emptiedDepth`.
    NameId lastStateAt(size_t layer) const { return layers.data()[layer].state; }
};

namespace statescope::hook {

using Machine = statescope_machine;

static_assert(offsetof(Machine, dispatches) == 0 && offsetof(Dispatches, sums) == 0);
static_assert(sizeof(statescope_layer_) == sizeof(format::DispatchLayer) &&
              offsetof(statescope_layer_, reached) == offsetof(format::DispatchLayer, reached) &&
              offsetof(statescope_layer_, draw_order) == offsetof(format::DispatchLayer, drawOrder));

/// A transition that is about to be made: the bottom `kept` layers stay, and `entries` go on top.
struct Change {
    format::TransitionKind kind;
    size_t kept;
    const format::TransitionEntry* entries;
    size_t count;
    int32_t returnedId;

    size_t depth() const { return kept + count; }

    format::NameId stateAt(const Machine& before, size_t layer) const {
        return layer < kept ? before.layers[layer].state : entries[layer - kept].state;
    }

    bool enters(size_t layer) const {
        return layer >= kept && entries[layer - kept].from == format::TransitionEntry::kNewVisit;
    }

    bool leaves(size_t oldLayer) const {
        for (size_t i = 0; i < count; ++i) {
            if (entries[i].from == oldLayer)
                return false;
        }
        return oldLayer >= kept;
    }

    /// No visit begins or ends, which in a set is no transition.
    bool onlyReorders(const Machine& before) const {
        for (size_t layer = kept; layer < depth(); ++layer) {
            if (enters(layer))
                return false;
        }
        return depth() == before.layers.size();
    }
};

} // namespace statescope::hook
