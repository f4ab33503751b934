#include "cli/launching.h"

#include "base/strings.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "sources/auto/auto_launch.h"

namespace inspector::cli {

std::vector<Option> searchOptions() {
    return {{"base", "CLASS", "A class that the states derive from; may be repeated"},
            {"watch", "EXPRESSION", "A variable that holds states; may be repeated"}};
}

AutoOptions searchOptionsOf(const Arguments& arguments) {
    AutoOptions options;
    for (const QString& base : arguments.values("base"))
        options.bases.push_back(base.toStdString());
    for (const QString& watch : arguments.values("watch"))
        options.watches.push_back(watch.toStdString());
    return options;
}

Launch launchOf(const Arguments& arguments) {
    const std::vector<std::string>& words = arguments.program();
    return {.program = words[0], .arguments = {words.begin() + 1, words.end()}};
}

void tellWhenOverdue(GameSource& game, const Launch& launch) {
    const std::string message =
        jsonString(launch.program) +
        (launch.automatic
             ? " has shown no frame yet; still waiting; " + std::string(kNoFramesAdvice)
             : " has not used the StateScope hook yet; still waiting; " + std::string(kPrivateFolderAdvice));
    QObject::connect(&game, &GameSource::hookOverdue, [message] { printMessage(message); });
}

void stopAndKill(GameSource& game) {
    constexpr int kLookEveryMs = 2;
    constexpr int kPatienceMs = 5000;
    game.stop();
    waitUntil([&game] { return game.isOver(); });
    for (const QDeadlineTimer patience(kPatienceMs); !game.killGame() && !patience.hasExpired();)
        waitUntil([] { return false; }, QDeadlineTimer(kLookEveryMs));
}

} // namespace inspector::cli
