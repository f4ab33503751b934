// The things that the explorer tries in each state.
#pragma once

#include "explore/moves.h"

#include <optional>

namespace inspector {

struct Action {
    /// A game that answers to one action of a group probably answers to others of it.
    enum Group : uint8_t {
        NearRow,
        FarRow,
        Sideways,
        Control,
        Slow,
        Letter,
        FunctionKey,
        MiddleClick,
        Click,
        GroupCount
    };

    Group group = Control;
    /// For one that chooses from a menu: the entry, counted down from the one that is selected as the menu
    /// opens.
    std::optional<int> row;
    /// After going to that row.
    Moves moves;

    /// With the selection on that row now.
    Moves movesFrom(int selectedRow) const;
};

const std::vector<Action>& allActions();
/// How likely one of its actions is to lead somewhere new, in a game of which nothing is known yet.
double priorOf(Action::Group group);

} // namespace inspector
