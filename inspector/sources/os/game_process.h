// The process of a launched game, or of the script that starts it.
#pragma once

#include "sources/game/launch.h"

#include <QProcess>

#include <array>

namespace inspector {

/// The file that Launch::program names; empty if it is a name that PATH does not have.
std::string programPath(const std::string& program);

/// A QProcess that passes arguments byte for byte, and leaves its program running when it is destroyed.
class GameProcess : public QProcess {
public:
    ~GameProcess() override;

    /// `variables` are NAME=VALUE entries that override the inherited ones. Returns 0, or the `errno` with
    /// which the start failed.
    int launch(const Launch& launch, const std::vector<std::string>& variables);
    /// Before launch(): descriptors that the program gets as its standard output and error.
    void redirectOutput(const std::array<int, 2>& descriptors) { m_outputs = descriptors; }
    /// The program, or something that it started, still runs.
    bool hasSurvivors() const;

private:
    /// A pipe that reads as closed once every process that inherited its other end is gone.
    int m_lifeline = -1;
    std::array<int, 2> m_outputs{-1, -1};
};

} // namespace inspector
