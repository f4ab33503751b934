#include "gui/session/status_text.h"

#include "base/cutting.h"
#include "debugger/conditions.h"
#include "gui/session/session.h"
#include "words/labels.h"

namespace inspector {
namespace {

using Mood = StatusText::Mood;

QString whyStopped(const Session& session) {
    if (const Finding* finding = session.pausedFor())
        return " on finding “" + QString::fromStdString(finding->rule) + "”";
    if (const ListedBreakpoint* listed = session.breakpointHit())
        return " at breakpoint “" + QString::fromStdString(textOf(listed->breakpoint)) + "”";
    switch (session.game()->status().reason) {
    case StopReason::Step:
        return " after a step";
    case StopReason::Next:
        return " after a transition";
    case StopReason::Breakpoint:
        return " at a breakpoint";
    default:
        return {};
    }
}

/// The finding has all of it, once the game has ended.
QString shortFailure(const History& history) {
    constexpr qsizetype kMost = 70;
    return abridged(QString::fromStdString(printable(failureText(history))), kMost);
}

StatusText liveStatus(const Session& session) {
    const GameStatus& status = session.game()->status();
    if (session.wasAskedToEnd())
        return {Mood::Quiet, "Ending the game…", "ending"};
    if (status.frozen)
        return {Mood::Stopped, "Game frozen by a debugger or signal", "frozen"};
    if (session.source().stage() == Source::Stage::Loading || !status.connected)
        return {Mood::Quiet, session.ownLaunch() ? "Starting the game…" : "Attaching…", "starting"};
    if (session.history()->failure)
        return {Mood::Fault, "Game " + shortFailure(*session.history()), "failed"};
    if (status.state == RunState::Held)
        return {Mood::Stopped, "Game held" + whyStopped(session), "held"};
    if (status.state == RunState::Paused)
        return {Mood::Stopped, "Game paused" + whyStopped(session), "paused"};
    return {Mood::Live, "Live", "running"};
}

StatusText newestStatus(const Session& session) {
    if (session.isLive())
        return liveStatus(session);
    const Source& source = session.source();
    const HistoryPtr history = session.history();
    const bool pipe = source.type() == Source::Type::Pipe;
    if (!source.isOver() && pipe && history->machines().empty())
        return {Mood::Quiet, "Waiting for input…", "waiting"};
    if (source.stage() == Source::Stage::Following)
        return {Mood::Live, pipe ? "Live from a pipe" : "Live", "running"};
    if (source.stage() == Source::Stage::Loading)
        return {Mood::Quiet, "Reading…", "reading"};
    if (session.wasAskedToEnd())
        return {Mood::Quiet, "Disconnected: you ended the game", "ended"};
    if (history->ending == Ending::Crashed) {
        const QString signal =
            history->signal != 0 ? " (" + QString::fromStdString(signalName(history->signal)) + ')' : "";
        return {Mood::Fault, (session.game() ? "Game crashed" : "Showing a crash") + signal, "crashed"};
    }
    if (session.game() && history->ending == Ending::Exited)
        return {Mood::Quiet, "Disconnected: the game exited", "exited"};
    if (session.game())
        return {Mood::Quiet, "Disconnected", "disconnected"};
    if (pipe)
        return {Mood::Quiet, "Disconnected: the pipe closed", "closed"};
    return {Mood::Quiet, "Showing a recording", "recording"};
}

} // namespace

StatusText statusOf(const Session& session, bool following) {
    StatusText newest = newestStatus(session);
    if (following)
        return newest;
    return {Mood::History, "Showing history · " + newest.brief, newest.brief};
}

} // namespace inspector
