// Where the explorer's games run: a display and a games' folder of their own, and a sandbox around them.
#pragma once

#include "base/result.h"
#include "sources/game/launch.h"

#include <QProcess>
#include <QTemporaryDir>

namespace inspector::cli {

class GameRoom {
public:
    GameRoom() = default;
    GameRoom(const GameRoom&) = delete;
    GameRoom& operator=(const GameRoom&) = delete;
    ~GameRoom();

    /// Makes `launch` one that runs here. This process looks for its games here from then on.
    std::optional<Error> prepare(Launch& launch, bool sandboxed);
    /// Empty if the games have a display; else a clause on what they lack.
    const std::string& displayProblem() const { return m_displayProblem; }

private:
    /// The display's number, or nothing.
    std::optional<int> startDisplay();

    QTemporaryDir m_folder;
    QProcess m_display;
    std::string m_displayProblem;
};

} // namespace inspector::cli
