// A client's commands, and the reports that it gets besides the history: Status, Reply and Hits.
#pragma once

#include "src/hook.h"

namespace statescope::hook {

/// Carries out any command but Hello and Seek. False if the record is no command, or not a whole one.
bool handleCommand(Hook& hook, Client& client, const format::Record& record);
/// Appends the client's Hits, and a Status before each of its Replies or else alone.
bool appendReports(Hook& hook, Client& client, base::Bytes& out);
format::Status statusFor(Hook& hook, const Client& client);
/// Undoes all that the client asked for.
void removeClient(Hook& hook, Client& client);

template <class Body>
bool appendRecord(base::Bytes& out, const Body& body) {
    char* room = out.extend(format::recordSize<Body>());
    return room && format::encode(room, body) > 0;
}

} // namespace statescope::hook
