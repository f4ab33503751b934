// What reaches a stack's layers in a frame: input, simulation time, animation time and drawing.
#pragma once

#include "history/evidence.h"
#include "words/rows.h"

namespace inspector {

/// One phase of one layer, in a few letters: "sim 17→0".
struct Chip {
    /// `Stops`: the layer received something, and passed nothing on.
    enum class Look : uint8_t { Absent, Zero, Flows, Stops };
    std::string text;
    Look look = Look::Absent;
    bool operator==(const Chip&) const = default;
};
Chip phaseChip(const LayerView& layer, Phase phase);
/// The same at length: "simulate: received 17 ms, and passed nothing down".
std::string phaseSentence(const LayerView& layer, Phase phase);
/// " · consumes input", or nothing for a layer that stops no phase.
std::string stoppedPhasesText(const LayerView& layer);

/// A row for each layer of a dispatch, top first.
TextTable phaseTable(const History& history, Index dispatch);
/// A line for each layer that outlasted a transition, and at `moment` gets something else than before it.
std::vector<StyledText> phaseChanges(const History& history, Index transition, const When& moment);

} // namespace inspector
