// Runs the scripted game; puppet/puppet.h has its language.
#pragma once

#include "support/processes.h"

namespace testing {

/// The path of hook-puppet, or of a sanitizer's build of it.
QString puppetProgram();
/// Any bytes as one word of a command.
QByteArray word(const QByteArray& text);
QStringList journalsIn(const QString& folder);

/// Does each command at once, and nothing by itself.
class Puppet : public Process {
public:
    /// `environment` holds NAME=VALUE entries to add. `wrapper` is a command to run it under.
    explicit Puppet(const QStringList& environment = {}, const QStringList& wrapper = {});

    /// Commands separated by " | ". Returns the last one's answer, or "no answer".
    QByteArray ask(const QByteArray& commands);
    /// Leaves the answers to the next ask().
    void tell(const QByteArray& commands);
    /// Waits for it to have one.
    QString journal();
    /// Ends its input, and returns what finish() does.
    int quit();

private:
    qsizetype m_unanswered = 0;
};

/// Runs frames by itself, and does one line in each.
class PuppetGame : public Process {
public:
    /// Returns once the game has done the line, which it does before its first frame.
    explicit PuppetGame(const QString& firstLine = "push Menu", const QStringList& environment = {});

    /// Returns the frame in which the game did the line, or -1 if it did not.
    int perform(const QByteArray& line);
};

/// The recording of a puppet that uses the machine "screens". The script has spaces between its commands and
/// colons between their words, and "3*( ... )" repeats. If it has a "start", the recipe "forced" is forced.
QByteArray recordScript(const QString& script);

} // namespace testing
