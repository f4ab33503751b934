#include "sources/game/discovery.h"

#include "journal/folder.h"
#include "journal/journal_reader.h"
#include "journal/sweep.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <QFileInfo>
#include <QTimer>

namespace inspector {
namespace {

namespace journal = statescope::journal;
namespace platform = statescope::platform;

/// A crash or a pause changes nothing that the system tells us about.
constexpr int kRefreshMs = 750;

std::optional<FoundGame> gameOf(const char* path) {
    journal::JournalReader reader;
    if (!reader.open(path))
        return std::nullopt;
    const journal::Life life = reader.life();
    if (life == journal::Life::Exited)
        return std::nullopt;
    const format::RunState state = reader.runState();
    const bool stopped = state == format::RunState::Paused || state == format::RunState::Held;
    const FoundGame::Status status = life == journal::Life::Crashed ? FoundGame::Status::Crashed
                                     : stopped                      ? FoundGame::Status::Paused
                                                                    : FoundGame::Status::Running;
    return FoundGame{.pid = reader.pid(),
                     .name = QString::fromStdString(validUtf8(reader.name())),
                     .status = status,
                     .journal = QString::fromUtf8(path),
                     .startedUnixNs = reader.startedUnixNs(),
                     .launchId = reader.launch()};
}

} // namespace

const char* nameOf(FoundGame::Status status) {
    constexpr const char* kNames[] = {"running", "paused", "crashed"};
    return kNames[static_cast<int>(status)];
}

QString gamesFolder() {
    return QString::fromUtf8(journal::gameFolder().c_str());
}

QString gamesFolderProblem() {
    const QFileInfo folder(gamesFolder());
    const char* cause = journal::whyFolderIsUnsafe();
    if (!cause && folder.exists())
        cause = !folder.isDir()        ? "it is not a folder"
                : !folder.isReadable() ? "you may not read it"
                                       : nullptr;
    if (!cause)
        return {};
    return QStringLiteral("cannot look for games in %1: %2; set STATESCOPE_DIR to a folder of your own, for "
                          "the game too")
        .arg(quotedPath(folder.filePath()), QString::fromUtf8(cause));
}

std::vector<FoundGame> findGames() {
    std::vector<FoundGame> games;
    if (journal::whyFolderIsUnsafe())
        return games;
    journal::forEachJournal(journal::gameFolder().c_str(), [&games](const char* path) {
        if (std::optional<FoundGame> game = gameOf(path))
            games.push_back(std::move(*game));
    });
    std::ranges::sort(games, [](const FoundGame& a, const FoundGame& b) {
        return std::tuple(a.alive(), a.startedUnixNs, a.journal) >
               std::tuple(b.alive(), b.startedUnixNs, b.journal);
    });
    // Games tidy the folder as they start, so the last to crash may be one too many, or still in memory.
    const auto crashed = std::ranges::count_if(games, [](const FoundGame& game) { return !game.alive(); });
    const bool inMemory = std::ranges::any_of(
        games, [](const FoundGame& game) { return !game.alive() && QFileInfo(game.journal).isSymLink(); });
    if (inMemory || static_cast<size_t>(crashed) > journal::kCrashJournalsKept) {
        journal::sweepFolder(journal::gameFolder().c_str());
        std::erase_if(games, [](const FoundGame& game) { return !QFile::exists(game.journal); });
    }
    return games;
}

LaunchFile::LaunchFile(uint64_t launchId)
    : m_launchId(launchId), m_path(journal::launchPath(journal::gameFolder().view(), launchId).view()),
      m_file(platform::createLocked(m_path.c_str(), 0)) {}

LaunchFile::~LaunchFile() {
    platform::removeFile(m_path.c_str());
    platform::closeHandle(m_file);
}

std::string LaunchFile::variable() const {
    return std::to_string(m_launchId).append(m_file == platform::kNoHandle ? "" : journal::kLaunchHasFile);
}

GameWatcher::GameWatcher() : m_games(findGames()) {
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &GameWatcher::refresh);
    timer->start(kRefreshMs);
    connect(&m_folder, &QFileSystemWatcher::directoryChanged, this, &GameWatcher::refresh);
    QTimer::singleShot(0, this, &GameWatcher::refresh);
}

void GameWatcher::refresh() {
    // The first game makes the folder.
    if (m_folder.directories().isEmpty() && QFileInfo(gamesFolder()).isDir())
        m_folder.addPath(gamesFolder());
    const std::vector<FoundGame> before = std::exchange(m_games, findGames());
    if (m_games != before)
        emit changed();
}

} // namespace inspector
