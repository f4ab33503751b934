// A client's commands, and what it is told besides the history.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Carries out any command but Hello and Seek. False if the record is no command, or not a whole one.
bool obey(Hook& hook, Peer& peer, const format::Record& record);
/// Appends the peer's Hits, and a Status before each of its Replies or else alone.
bool gatherNews(Hook& hook, Peer& peer, base::Bytes& out);
format::Status statusFor(Hook& hook, const Peer& peer);
/// Undoes all that the peer asked for.
void dismissPeer(Hook& hook, Peer& peer);

template <class Body>
bool appendRecord(base::Bytes& out, const Body& body) {
    char* room = out.extend(format::recordSize<Body>());
    return room && format::encode(room, body) > 0;
}

} // namespace statescope::hook
