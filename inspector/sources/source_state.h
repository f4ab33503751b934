// What is known about a source at one moment. Source and GameSource describe the fields.
#pragma once

#include "format/protocol.h"
#include "sources/game/launch.h"

#include <QString>

#include <optional>

namespace inspector {

using statescope::format::RunState;
using statescope::format::StopReason;

enum class SourceType : uint8_t { Game, Journal, File, Pipe };

enum class SourceStage : uint8_t {
    /// Reading a file, waiting for a launched game, or catching up with a running one.
    Loading,
    /// Up to date with a game or pipe that goes on.
    Following,
    /// All is read. History::ending says how the game ended.
    Finished,
    /// See error(). history() keeps whatever was read before.
    Failed,
};

struct GameStatus {
    /// Commands can be sent. False before the game has answered, and after it has ended or been let go.
    bool connected = false;
    /// It is alive but does not answer: stopped by a signal or a native debugger. The history is then read
    /// from its journal, and commands wait until it thaws.
    bool frozen = false;
    RunState state = RunState::Running;
    StopReason reason = StopReason::None;
    /// Counts the times that the game has stopped.
    uint32_t stops = 0;
    /// The number of the breakpoint that stopped it, if that is one of this source's; else 0.
    uint32_t breakpoint = 0;
    /// Instance::id of the instance whose transition stopped it, or 0.
    uint32_t instanceId = 0;

    bool stopped() const { return connected && (state == RunState::Paused || state == RunState::Held); }
    bool operator==(const GameStatus&) const = default;
};

struct SourceState {
    SourceType type = SourceType::File;
    QString path;
    SourceStage stage = SourceStage::Loading;
    QString error;
    QString recordingError;
    bool damaged = false;
    double progress = -1;

    uint32_t pid = 0;
    /// Of the program that was launched, which may be a script.
    uint32_t launchedPid = 0;
    GameStatus status;
    std::optional<ProgramExit> programExit;

    bool isOver() const { return stage == SourceStage::Finished || stage == SourceStage::Failed; }
};

} // namespace inspector
