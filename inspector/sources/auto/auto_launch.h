// The launcher's side of the preloaded library: its private folder, the variables that load it, and the files
// through which it gets its orders and hands back the input.
#pragma once

#include "auto/shared/orders.h"
#include "base/result.h"
#include "sources/game/launch.h"

#include <QFile>
#include <QTemporaryDir>

namespace inspector {

/// Why a game may never show a frame to the library, as a clause.
constexpr const char* kNoFramesAdvice = "--auto needs a game that draws through SDL 1.2 or 2, GLX or EGL, "
                                        "and whose own executable is not static, setuid or "
                                        "32-bit";

class AutoLaunch {
public:
    /// Fails with the cause if the program cannot be watched, or the launch's options are wrong.
    static Result<std::unique_ptr<AutoLaunch>> prepare(const Launch& launch);
    /// A private home folder stays while its game runs. A later launch removes it.
    ~AutoLaunch();

    /// NAME=VALUE entries for the game.
    const std::vector<std::string>& variables() const { return m_variables; }
    std::string folder() const { return m_folder.path().toStdString(); }

    /// The game has appeared, and waits for its go. `program` may be another than the one that was launched.
    void writeOrders(const std::string& program);
    /// For the stream, after its Session: notes and the profile, and then the input as it comes.
    std::string takeRecords();
    /// For a launch that has a Playback.
    void addToScript(const std::vector<statescope::format::PlayerEvent>& events);

private:
    explicit AutoLaunch(Launch launch);

    std::optional<Error> checkProgram();
    std::optional<Error> loadLibrary();
    std::optional<Error> makeReplayable();
    std::optional<Error> makeHome();
    /// As the game would get it.
    std::string inherited(const char* variable) const;
    bool write(const char* file, std::string_view bytes,
               QIODevice::OpenMode mode = QIODevice::WriteOnly) const;
    Error writeError() const;

    Launch m_launch;
    QTemporaryDir m_folder;
    std::vector<std::string> m_variables;
    statescope::preload::Orders m_orders;
    std::string m_records;
    QFile m_events;
};

} // namespace inspector
