// The shapes that clients have chosen, and queueing answers for them.
#include "src/control/clients.h"

#include "format/codec.h"

namespace statescope::hook {
namespace {

/// Takes one choice off the front of `bytes`.
bool takeChosenShape(std::string_view& bytes, format::Shape& shape, std::string_view& machine) {
    format::ChosenShape chosen{};
    if (bytes.size() < sizeof chosen)
        return false;
    std::memcpy(&chosen, bytes.data(), sizeof chosen);
    shape = chosen.shape;
    machine = base::firstBytes(base::bytesFrom(bytes, sizeof chosen), chosen.machineSize);
    bytes.remove_prefix(sizeof chosen + machine.size());
    return machine.size() == chosen.machineSize && shape <= format::Shape::Set;
}

} // namespace

bool Client::chooseShapes(uint32_t count, std::string_view choices) {
    std::string_view rest = choices;
    format::Shape shape{};
    std::string_view machine;
    for (uint32_t i = 0; i < count; ++i) {
        if (!takeChosenShape(rest, shape, machine))
            return false;
    }
    chosenShapes.clear();
    return base::append(chosenShapes, base::firstBytes(choices, choices.size() - rest.size()));
}

format::Shape Client::shapeOf(const Machine& machine, const Names& names) const {
    format::Shape shape{};
    std::string_view name;
    for (std::string_view rest = base::view(chosenShapes); takeChosenShape(rest, shape, name);) {
        if (name == names.text(machine.shownName()))
            return shape;
    }
    return knowsShapes ? machine.shape : format::Shape::Stack;
}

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
