// The stack at the cursor in words: what each card says, and how one is painted.
#pragma once

#include "gui/widgets/text_runs.h"

class QRectF;

namespace inspector {

class ViewModel;

struct Chip {
    /// `Stops`: the layer received something, and passed nothing on.
    enum class Look : uint8_t { Absent, Zero, Flows, Stops };
    QString text;
    Look look = Look::Absent;
    bool operator==(const Chip&) const = default;
};

struct Card {
    /// A note says why there is no layer to show.
    enum class Type : uint8_t { Layer, Request, Note };
    Type type = Type::Layer;
    /// Into the history's visits or requests.
    Index item = kNone;
    Index state = kNone;
    Index colour = 0;
    bool topmost = false;
    QString title;
    /// "topmost", "obscured · base", "active", "pending"
    QString role;
    /// "visit 4 · 9.2 s · sets sim time to 0"
    Runs detail;
    /// What the active state of a returned-ID machine returns.
    Runs returns;
    /// By Phase, if the game reports dispatches.
    std::vector<Chip> chips;
    bool operator==(const Card&) const = default;
};

/// The selected instance's layers, top first, then its pending requests.
std::vector<Card> cardsAt(const ViewModel& model);
QString toolTipOf(const Card& card, const ViewModel& model);

int heightOf(const Card& card, const QFont& font);
void paintCard(QPainter& painter, const Card& card, const QRectF& box, const QFont& font, const Theme& theme);

} // namespace inspector
