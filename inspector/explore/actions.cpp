#include "explore/actions.h"

namespace inspector {
namespace {

Move key(const std::string& name, int heldFrames = 2) {
    return {.kind = Move::Kind::Key, .key = name, .heldFrames = heldFrames};
}

void addMenuChoices(std::vector<Action>& actions) {
    for (int row = -2; row <= 13; ++row)
        actions.push_back({row >= 0 && row < 6 ? Action::NearRow : Action::FarRow, row, {key("Return")}});
    for (const char* way : {"Left", "Right"}) {
        actions.push_back({Action::Sideways, {}, {key(way), key("Return")}});
        actions.push_back({Action::Sideways, {}, {key(way), key(way), key("Return")}});
        actions.push_back({Action::Slow, {}, {key(way, 60)}});
    }
    // A name, which many a form insists on.
    actions.push_back({Action::Sideways, {}, {key("A"), key("Return")}});
}

void addKeys(std::vector<Action>& actions) {
    for (const char* name : {"Escape", "Space", "Tab", "Backspace"})
        actions.push_back({Action::Control, {}, {key(name)}});
    // Long enough to run or roll into trouble.
    for (const char* way : {"Up", "Down", "Right"})
        actions.push_back({Action::Slow, {}, {key(way, 240)}});
    actions.push_back({Action::Slow, {}, {Move{.pauseFrames = 120}}});
    for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ123"))
        actions.push_back({Action::Letter, {}, {key({letter})}});
    for (int number = 1; number <= 12; ++number)
        actions.push_back({Action::FunctionKey, {}, {key('F' + std::to_string(number))}});
}

void addClicks(std::vector<Action>& actions) {
    constexpr int kColumns = 11;
    constexpr int kRows = 16;
    for (int column = 0; column < kColumns; ++column) {
        for (int row = 0; row < kRows; ++row) {
            const Move click{.kind = Move::Kind::Click,
                             .x = (2 * column + 1) * 500 / kColumns,
                             .y = (2 * row + 1) * 500 / kRows};
            actions.push_back({column == kColumns / 2 ? Action::MiddleClick : Action::Click, {}, {click}});
        }
    }
}

} // namespace

Moves Action::movesFrom(int selectedRow) const {
    const int way = row.value_or(selectedRow) - selectedRow;
    Moves all(static_cast<size_t>(std::abs(way)), key(way < 0 ? "Up" : "Down"));
    all.insert(all.end(), moves.begin(), moves.end());
    return all;
}

double priorOf(Action::Group group) {
    constexpr double kPriors[Action::GroupCount] = {0.4, 0.08, 0.15, 0.2, 0.1, 0.05, 0.04, 0.04, 0.02};
    return kPriors[group];
}

const std::vector<Action>& allActions() {
    static const std::vector<Action> actions = [] {
        std::vector<Action> made;
        addMenuChoices(made);
        addKeys(made);
        addClicks(made);
        return made;
    }();
    return actions;
}

} // namespace inspector
