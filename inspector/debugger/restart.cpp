#include "debugger/restart.h"

#include "base/strings.h"
#include "history/evidence.h"

#include <QDir>
#include <QStandardPaths>

#include <algorithm>
#include <filesystem>

namespace inspector {

Result<Launch> launchOf(const History& history) {
    const GameInfo& game = history.game;
    if (game.program.empty())
        return Error{"this history does not say which program made it; launch the game yourself"};
    if (game.program.starts_with('/') && !QFileInfo(QString::fromStdString(game.program)).isFile())
        return Error{"the game's program " + jsonString(game.program) +
                     " is no longer there; build it again, or launch it from where it is now"};
    return Launch{.program = game.program, .arguments = game.arguments, .folder = game.folder};
}

void adoptEnvironment(Launch& launch, std::vector<std::string> variables) {
    constexpr std::string_view kStart = "STATESCOPE_START=";
    const auto isStart = [kStart](const std::string& variable) { return variable.starts_with(kStart); };
    if (const auto start = std::ranges::find_if(variables, isStart); start != variables.end())
        launch.start = start->substr(kStart.size());
    std::erase_if(variables, isStart);
    launch.environment = std::move(variables);
}

Result<std::string> findProgram(const Launch& launch) {
    const QString name = QString::fromStdString(launch.program);
    // Not asked of Qt, because a game's folder need not be valid UTF-8.
    if (std::error_code error; !launch.folder.empty() && !std::filesystem::is_directory(launch.folder, error))
        return Error{"there is no folder " + jsonString(launch.folder)};
    QFileInfo program(QDir(QString::fromStdString(launch.folder)), name);
    if (!program.isFile() && !name.contains('/'))
        program.setFile(QStandardPaths::findExecutable(name));
    if (!program.isFile())
        return Error{"there is no program " + jsonString(launch.program) + "; has it been built?"};
    if (!program.isExecutable())
        return Error{jsonString(launch.program) + " is not executable"};
    return program.absoluteFilePath().toStdString();
}

Result<bool> hasFinishedForcedStart(const History& history) {
    if (history.forcings().empty())
        return false;
    const Forcing& forcing = history.forcing(0);
    if (forcing.outcome != format::ForceOutcome::Done)
        return Error{"the game was restarted, but started as usual. " + forcing.message};
    return history.now.frame > forcing.at.frame || forcing.instance == kNone ||
           (history.instance(forcing.instance).top != kNone &&
            pendingRequestsAt(history, forcing.instance, history.now).empty());
}

} // namespace inspector
