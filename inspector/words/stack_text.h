// Machines at one moment: a stack's layers and requests, its watched values, and the states that are in use.
#pragma once

#include "history/queries.h"
#include "words/phase_text.h"

namespace inspector {

struct Card {
    /// A note says why there is no layer to show. Inner is a machine that lives in the layer before it, and
    /// Outer the one that this instance lives in.
    enum class Type : uint8_t { Layer, Request, Note, Inner, Outer };
    Type type = Type::Layer;
    /// Into the history's visits, requests or machines.
    Index item = kNone;
    /// The machine's instance, unless the card stands for several or none.
    Index instance = kNone;
    Index state = kNone;
    Index colour = 0;
    bool topmost = false;
    /// "Level (xmas06)"
    std::string title;
    /// The "xmas06" of that, or nothing.
    std::string visitDetail;
    /// What the title leaves out of a state's name: "ui::menus".
    std::string qualifier;
    /// "topmost", "obscured · base", "active", "open", "pending"
    std::string role;
    /// "visit 4 · 9.2 s · sets sim time to 0"
    std::string detail;
    /// What the active state of a returned-ID machine returns, or the state of an inner machine.
    StyledText returns;
    /// By Phase, if the game reports dispatches.
    std::vector<Chip> chips;
    bool operator==(const Card&) const = default;
};

/// The instance's layers, top first, each with the machines inside it; then its pending requests, and the
/// machine around it. `instance` may be kNone.
std::vector<Card> stackCards(const History& history, Index instance, const When& moment);
/// With the whole name of a state, and the visit's detail.
std::string cardName(const History& history, const Card& card);
/// What there is to say of one of those cards, at more length.
std::vector<std::string> cardDetails(const History& history, Index instance, const When& moment,
                                     const Card& card);
/// Its number, its length, and when it began and ended.
std::vector<std::string> visitDetails(const History& history, Index visit);

/// The cells of a row are the state (no span for a value of the machine), the name, the value and "(was 65)".
TextTable watchTable(const History& history, const std::vector<WatchView>& watches);

/// "on top in 3 instances, obscured in 1"; for other shapes "active in 4 instances" or "open in 4 instances".
std::string occupancyText(const Occupancy& occupancy, Shape shape = Shape::Stack);
/// Each machine with its counts and the states on top; `selected` gets a star.
TextTable machineTable(const History& history, Moment moment, Index selected);

} // namespace inspector
