// A place that may hold the game's states, what it holds now, and how it has behaved.
#pragma once

#include "auto/states/search.h"

#include <statescope/statescope.h>

namespace statescope::preload {

/// What the ranking goes by.
struct Behaviour {
    std::set<const std::string*> tops;
    /// The first few that it has held.
    std::set<std::pair<uintptr_t, const std::string*>> objects;
    int64_t firstFrame = 0;
    size_t firstDepth = 0;
    /// While it was not empty.
    size_t leastDepth = SIZE_MAX;
    int64_t changes = 0;
    /// A state has left it.
    bool hasLost = false;
    /// Up to Candidate::m_sinceFrame.
    int64_t filledFrames = 0;
    int64_t unreadableFrames = 0;
    /// How often it has turned into something else than states.
    int64_t badReadings = 0;
};

class Candidate {
public:
    /// `told` is null for one that the search has found.
    Candidate(Sighting sighting, const KnownPlace* told) : at(std::move(sighting)), known(told) {}

    struct News {
        bool changed = false;
        /// Something that may change the ranking.
        bool telling = false;
    };
    News read(StateReader& reader, int64_t frame);
    /// The function whose variable it is has been called, and has its return address here.
    void enterFunction(uintptr_t root, uintptr_t returnAddress);

    /// Bottom first.
    const Layers& layers() const { return m_layers; }
    const Trace& trace() const { return m_trace; }
    Behaviour behaviour;
    int64_t filledFrames(int64_t frame) const;
    int64_t unreadableFrames(int64_t frame) const;
    /// It cannot be read now, but that may pass.
    bool isInDoubt() const { return m_isUnreadable && !m_layers.empty(); }
    /// For how many frames it has not been readable.
    int64_t lostFrames(int64_t frame) const { return m_isUnreadable ? frame - m_sinceFrame : 0; }
    bool isContainer() const { return at.place.holder != Place::Holder::One; }

    /// `holder` is where it was last read.
    Sighting at;
    const KnownPlace* known;
    /// Candidates of one family compete. Empty until it has held a state.
    std::string family;
    const Family* classes = nullptr;

    // The finder's own.
    statescope_machine* machine = nullptr;
    /// Empty while it is hidden.
    std::string shownAs;
    format::Verdict verdict = format::Verdict::None;
    bool isUnsent = false;

private:
    std::optional<Layers> readLayers(StateReader& reader);
    bool learn(const Layers& next, int64_t frame);

    Layers m_layers;
    Trace m_trace;
    bool m_isUnreadable = false;
    int64_t m_sinceFrame = 0;
    /// It grows at its front, as push_front() makes it. Known once it has held two states.
    std::optional<bool> m_isReversed;
    uintptr_t m_returnSlot = 0;
    Word m_returnAddress = 0;
};

} // namespace statescope::preload
