// What the window remembers between runs. docs/reference/window.md lists the keys.
//
// A key keeps its name and meaning for good, and keys that this release does not know are left alone, so
// that any release can share the file with any other.
#pragma once

#include "history/history.h"
#include "sources/game/launch.h"

#include <QSettings>

namespace inspector {

namespace setting {
constexpr const char* kTheme = "window/theme";
constexpr const char* kGeometry = "window/geometry";
constexpr const char* kPictures = "window/pictures";
constexpr const char* kListsLog = "window/listLog";
constexpr const char* kListsInput = "window/listInput";
/// Followed by the name of a splitter or panel.
constexpr const char* kArrangement = "arrangement/";
constexpr const char* kEditor = "editor/command";
constexpr const char* kPauseOn = "debug/pauseOnFindings";
constexpr const char* kStepFrames = "debug/stepFrames";
constexpr const char* kAddress = "connect/address";
constexpr const char* kRemoteGame = "connect/game";
constexpr const char* kRecentFiles = "files/recent";
constexpr const char* kLastFolder = "files/folder";
constexpr const char* kExportFormat = "export/format";
} // namespace setting

struct RememberedLaunch {
    Launch launch;
    /// What the game called itself; for a script, that is not the program's name.
    QString game;
};

struct GameSettings {
    struct SavedBreakpoint {
        QString condition;
        bool enabled = true;
    };
    std::vector<SavedBreakpoint> breakpoints;
    /// Those that it offered when it last ran.
    QStringList recipes;
    QString flowFile;
    QString sourceFolder;
    /// GraphView::memory()
    QByteArray graph;
    ShapeChoices shapes;
    /// The machines for which the user has answered the offer to read them as nested.
    QStringList askedAboutNesting;
    bool callStacks = false;
    bool phaseTimes = false;
    /// Only a launch can ask for it.
    bool crashCallStack = false;
};

class Settings {
public:
    static constexpr int kVersion = 1;

    Settings();

    QString path() const { return m_file.fileName(); }
    /// Why the settings cannot be read or kept; empty if all is well.
    QString problem() const;

    QVariant value(const QString& key, const QVariant& fallback = {}) const {
        return m_file.value(key, fallback);
    }
    void setValue(const QString& key, const QVariant& value) { m_file.setValue(key, value); }
    void remove(const QString& key) { m_file.remove(key); }

    /// Newest first, like launches().
    QStringList recentFiles() const { return value(setting::kRecentFiles).toStringList(); }
    void addRecentFile(const QString& path);

    /// One for each program.
    std::vector<RememberedLaunch> launches() const;
    void rememberLaunch(const RememberedLaunch& launch);

    GameSettings game(const QString& name) const;
    void setGame(const QString& name, const GameSettings& game);

private:
    /// Reading moves it from group to group.
    mutable QSettings m_file;
};

} // namespace inspector
