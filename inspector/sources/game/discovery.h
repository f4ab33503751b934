// Finds running games, and the journals of those that crashed.
#pragma once

#include <QFileSystemWatcher>

#include <string>
#include <vector>

namespace inspector {

struct FoundGame {
    enum class Status : uint8_t { Running, Paused, Crashed };
    /// For GameSource::attach(), unless it crashed.
    uint32_t pid = 0;
    /// Valid UTF-8, but it may hold control characters.
    QString name;
    Status status = Status::Running;
    /// Tells one run from any other. For Source::open(), if it crashed.
    QString journal;
    int64_t startedUnixNs = 0;
    /// Not 0 if a StateScope program launched it.
    uint64_t launchId = 0;

    bool alive() const { return status != Status::Crashed; }
    bool operator==(const FoundGame&) const = default;
};

/// "running", "paused" or "crashed"
const char* nameOf(FoundGame::Status status);

/// Where games keep their sockets and journals: STATESCOPE_DIR, or the user's private folder.
QString gamesFolder();
/// Why that folder cannot be searched; empty if it can, or does not exist yet.
QString gamesFolderProblem();
/// Those alive, then those that crashed; of each, the newest first. It does not disturb them.
std::vector<FoundGame> findGames();

/// The games of a launch wait for an inspector only while this lives, so that one which starts later, or
/// cannot see the folder, does not wait for nobody.
class LaunchFile {
public:
    explicit LaunchFile(uint64_t launchId);
    Q_DISABLE_COPY_MOVE(LaunchFile)
    ~LaunchFile();

    /// The value for STATESCOPE_LAUNCH.
    std::string variable() const;

private:
    uint64_t m_launchId;
    std::string m_path;
    intptr_t m_file;
};

/// Keeps findGames() up to date: at once when a game starts or exits, else within about a second.
class GameWatcher : public QObject {
    Q_OBJECT
public:
    GameWatcher();

    /// Filled from the start.
    const std::vector<FoundGame>& games() const { return m_games; }
    void refresh();

signals:
    void changed();

private:
    QFileSystemWatcher m_folder;
    std::vector<FoundGame> m_games;
};

} // namespace inspector
