// Applies changes to a history's stacks, and keeps the visits and totals that follow from them.
#pragma once

#include "history/build/edge_counter.h"

namespace inspector {

class StackKeeper {
public:
    explicit StackKeeper(History& history) : m_history(history) {}

    struct NewLayer {
        Index state;
        /// The depth that this visit had in the old stack, or kNone for a new visit.
        Index from;
        uint64_t token;
    };
    enum class Applied : uint8_t {
        Yes,
        /// A set's members only changed places, which is no transition.
        OnlyReordered,
        /// The change does not fit the stack, and the history is unchanged.
        No,
    };
    /// The new stack is the bottom `kept` layers, then `entries`. Fills in the transition's layers, gives it
    /// the kind that it has in a machine of this shape, and appends it.
    Applied apply(Transition& transition, Index kept, const std::vector<NewLayer>& entries);
    /// Counts the transition just applied in its machine's edges, once it is known whether it was forced.
    void tally(const Transition& transition) {
        m_edges.count(transition, m_instances[transition.instance].machine, m_tops);
    }

    struct Restored {
        Index state;
        int64_t enteredNs;
        uint64_t token;
    };
    /// Opens an instance, or opens it again after lost history, on a stack that was already there.
    void open(Index instance, When at, const std::vector<Restored>& stack);
    /// Ends the instance's visits. Its stack stays on record.
    void close(Index instance, When at, bool lost);

    /// kNone unless the instance is open.
    Index machineOf(Index instance) const { return m_instances[instance].machine; }

    /// The state of the highest of the bottom `count` layers; kNone if there is none.
    Index stateAt(Index instance, Index count) const {
        const std::vector<CachedLayer>& layers = m_instances[instance].layers;
        return count == 0 || count > layers.size() ? kNone : layers[count - 1].state;
    }

    /// Charges a frame to the states entered in it.
    void endFrame(const FrameEnd& end);
    /// Charges them nothing.
    void dropFrame();
    /// Release 0.1.0 recorded no end of frame 0, and charged its states with the next frame that had one.
    /// What it wrote must keep its figures.
    void chargeAsFirstRelease() { m_carriesStatesOver = true; }

private:
    /// A copy of what the history knows of a layer, for speed.
    struct CachedLayer {
        Index layer;
        Index visit;
        Index state;
        int64_t enteredNs;
    };
    struct PerInstance {
        Index machine = kNone;
        /// Bottom first.
        std::vector<CachedLayer> layers;
        /// By State::number, for the machine's first few states. They outlast a gap.
        std::vector<Index> visitCounts;
    };

    /// Fills m_moved. False if an entry names a layer that is kept, missing or taken by another.
    bool takeMovedVisits(const std::vector<CachedLayer>& layers, Index kept,
                         const std::vector<NewLayer>& entries);
    /// How often the instance has visited the state, whose State::number is `number`.
    Index& visitCount(Index instance, Index state, Index number);
    Index beginVisit(Index instance, Index state, Index entered, uint64_t token);
    void endVisit(const CachedLayer& held, Index left, int64_t timeNs);

    History& m_history;
    std::vector<PerInstance> m_instances;
    /// The visit counts of all other states, found by instance and state.
    std::vector<Index> m_laterCounts;
    IndexMap<uint64_t> m_laterPlaces;
    EdgeCounter m_edges{m_history};
    /// The states entered in this frame, as a set and as a list.
    std::vector<uint8_t> m_enteredInFrame;
    std::vector<Index> m_statesInFrame;
    /// That frame, and the time of its first transition.
    format::Stamp m_frame{.timeNs = 0, .frame = kUnknown};
    bool m_carriesStatesOver = false;
    /// By old depth: the visits that the transition being applied moves. The others have no `visit`.
    std::vector<CachedLayer> m_moved;
    /// Of the transition just applied.
    EdgeCounter::Tops m_tops;
};

} // namespace inspector
