// Queueing answers for clients.
#include "src/control/clients.h"

#include "format/codec.h"

namespace statescope::hook {

void Clients::remove(const Client& client) {
    m_clients.eraseIf([&client](const Client* other) { return other == &client; });
}

void Clients::answer(Client& client, uint32_t command, bool ok, std::string_view message) {
    const format::Reply reply{command, ok, static_cast<uint16_t>(message.size())};
    if (char* room = client.replies.extend(format::recordSize<format::Reply>(message.size())))
        format::encode(room, reply, {message});
    notify();
}

void Clients::answerAwaitingStop(bool ok, std::string_view message) {
    for (Client* client : m_clients) {
        for (const uint32_t command : client->awaitingStop)
            answer(*client, command, ok, message);
        client->awaitingStop.clear();
    }
}

} // namespace statescope::hook
