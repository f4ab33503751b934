// `statescope list`
#include "cli/command.h"
#include "cli/output.h"
#include "sources/game/discovery.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <QDateTime>

namespace inspector::cli {
namespace {

std::string asJson(const std::vector<FoundGame>& games) {
    std::vector<std::string> entries;
    entries.reserve(games.size());
    for (const FoundGame& game : games) {
        entries.push_back("{\"pid\": " + std::to_string(game.pid) +
                          ", \"name\": " + jsonString(game.name.toStdString()) +
                          ", \"status\": " + jsonString(nameOf(game.status)) +
                          ", \"journal\": " + jsonString(game.journal.toStdString()) + '}');
    }
    return '[' + joined(entries, ",\n ") + "]\n";
}

std::string asText(const std::vector<FoundGame>& games) {
    Table table{{"PID", "NAME", "STATUS", "STARTED", "JOURNAL"}};
    for (const FoundGame& game : games) {
        const QDateTime started = QDateTime::fromMSecsSinceEpoch(game.startedUnixNs / 1'000'000);
        table.push_back({std::to_string(game.pid), game.name.toStdString(), nameOf(game.status),
                         started.toString("yyyy-MM-dd HH:mm:ss").toStdString(), game.journal.toStdString()});
    }
    return formatTable(table, "rllll");
}

int list(const Arguments& arguments) {
    if (const QString problem = gamesFolderProblem(); !problem.isEmpty()) {
        printMessage(problem);
        return kFailed;
    }
    const std::vector<FoundGame> games = findGames();
    if (arguments.has("json"))
        return print(asJson(games));
    if (!games.empty())
        return print(asText(games));
    printMessage("no running games or crash journals in " + quotedPath(gamesFolder()));
    return kFine;
}

} // namespace

Command listCommand() {
    return {"list",
            "List running games and crash journals",
            "[--json]",
            "Lists the games that use the hook and are running or paused, then the journals\n"
            "that crashed games left behind. It looks in STATESCOPE_DIR, or else in your\n"
            "private folder. Give a game to other commands as --pid N, and a journal by its\n"
            "path.",
            Command::Operands::None,
            {{"json", nullptr, "Print an array of {pid, name, status, journal}"}},
            list};
}

} // namespace inspector::cli
