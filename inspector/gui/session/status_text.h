// Says in words what the window shows: a live game, a paused one and why, history, or a crash.
#pragma once

#include <QString>

namespace inspector {

class Session;

struct StatusText {
    enum class Mood : uint8_t { Quiet, Live, Stopped, History, Fault };
    Mood mood = Mood::Quiet;
    QString text;
    /// One or two words, for lists.
    QString brief;
};

/// `following`: the cursor is at the newest moment.
StatusText statusOf(const Session& session, bool following = true);

} // namespace inspector
