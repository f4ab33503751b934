// The attached clients as the game's threads see them, and the answers that wait to be sent to them.
#pragma once

#include "base/array.h"
#include "src/control/breakpoints.h"
#include "src/record/names.h"

#include <atomic>

namespace statescope::hook {

struct Client {
    /// It has steered the game or set a breakpoint. The game resumes when the last such client goes.
    bool controlling = false;
    /// format::Capture's flags.
    uint32_t capture = 0;
    base::Array<Breakpoint> breakpoints;
    /// The commands to answer when the game stops.
    base::Array<uint32_t> awaitingStop;
    /// Reply records.
    base::Bytes replies;
    /// A client of version 1.0 sees every machine as a stack.
    bool knowsShapes = true;
    /// The ChosenShapes of its last ChooseShapes, each with its name; checked.
    base::Bytes chosenShapes;

    /// False if the command is malformed, or there is no memory.
    bool chooseShapes(uint32_t count, std::string_view choices);
    /// The shape in which this client reads a machine.
    format::Shape shapeOf(const Machine& machine, const Names& names) const;
};

class Clients {
public:
    bool reserve(size_t count) { return m_clients.reserve(count); }
    bool add(Client& client) { return m_clients.push(&client); }
    void remove(const Client& client);
    Client* const* begin() const { return m_clients.begin(); }
    Client* const* end() const { return m_clients.end(); }

    void answer(Client& client, uint32_t command, bool ok, std::string_view message = {});
    /// Answers every command that waits for the game to stop.
    void answerAwaitingStop(bool ok, std::string_view message = {});

    /// Tells the server's thread that there is a Status, a Reply or a hit count to send.
    void notify() { m_notifications.store(notifications() + 1, std::memory_order_relaxed); }
    /// Changes with each notify(). Needs no lock.
    uint32_t notifications() const { return m_notifications.load(std::memory_order_relaxed); }

private:
    base::Array<Client*> m_clients;
    std::atomic<uint32_t> m_notifications{0};
};

} // namespace statescope::hook
