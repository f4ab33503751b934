// Feeds bytes to the hook as a client's commands, while a small game runs on whatever they set up.
#include "base/heap.h"
#include "platform/sockets.h"
#include "src/control/recipes.h"
#include "src/control/run_control.h"
#include "src/record/machines.h"
#include "src/record/transitions.h"
#include "src/server/commands.h"
#include "src/server/connection.h"

#include <cstdlib>

namespace {

using namespace statescope;

struct Game {
    hook::Hook hook;
    journal::JournalReader reader;
    format::JournalCursor cursor{};
};

void require(bool condition) {
    if (!condition)
        std::abort();
}

Game* startGame() {
    Game* game = base::create<Game>();
    const journal::Layout layout = hook::JournalWriter::plan(hook::kLeastMemoryMib);
    const char* folder = std::getenv("TMPDIR");
    base::Path path(folder ? folder : "/tmp");
    path.add(base::Text<32>().print("/fuzz-commands-%u", platform::processId()).view());
    const platform::Handle file = platform::createLocked(path.c_str(), layout.fileSize);
    require(game && file != platform::kNoHandle);
    platform::removeFile(path.c_str());
    game->hook.recorder.journal.attach(platform::mapFile(file, layout.fileSize), layout);
    game->hook.recorder.journal.define(
        format::Session{format::kMajorVersion, format::kMinorVersion, 0, 0, 1, 0});
    require(game->hook.recorder.names.attach(game->hook.recorder.journal) && game->reader.openOwn(file));
    game->hook.recorder.clock.start();
    return game;
}

int namedRecipe(void*, const char* argument) {
    return static_cast<int>(std::strlen(argument) % 3);
}

int stackRecipe(void*, const char* const* states, size_t count, const char* argument) {
    require(count > 0 && *states[count - 1] != '\0');
    return namedRecipe(nullptr, argument);
}

template <class Function>
void offer(hook::Hook& hook, hook::Machine& machine, format::NameId name, Function* run) {
    hook::offerRecipe(hook, machine,
                      {name, reinterpret_cast<void (*)()>(run), nullptr,
                       platform::moduleIdentity(reinterpret_cast<const void*>(run))});
}

hook::Machine& openScreens(hook::Hook& hook) {
    const hook::Locked locked(hook.lock);
    hook.machines.lastInstance = 0;
    hook::Machine& machine = *hook::openMachine(hook, "m");
    hook::declareId(hook, machine, 1, "A");
    hook::declareState(hook, machine, "B/=");
    offer(hook, machine, hook.recorder.intern("R"), namedRecipe);
    offer(hook, machine, format::kNoName, stackRecipe);
    return machine;
}

void playFrame(hook::Hook& hook, hook::Machine& machine, hook::Client& client) {
    const hook::Origin origin(hook.recorder, nullptr, nullptr);
    const hook::Locked locked(hook.lock);
    // Nobody would come to end a hold.
    for (hook::Breakpoint& breakpoint : client.breakpoints)
        breakpoint.settings.flags = 0;
    hook::tick(hook);
    hook::applyOp(hook, machine, format::Op::Push, "B", nullptr, origin);
    hook::applyReturned(hook, machine, 1, origin);
    hook::applyOp(hook, machine, format::Op::Push, "B", nullptr, origin);
    hook::applyOp(hook, machine, format::Op::Clear, nullptr, nullptr, origin);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static Game* const game = startGame();
    hook::Hook& hook = game->hook;
    hook::Machine& machine = openScreens(hook);
    while (game->reader.read(game->cursor).more) {
    }

    platform::Handle sockets[2];
    hook::Connection connection;
    require(platform::makeSocketPair(sockets) && hook.clients.add(connection.client));
    connection.socket = platform::OwnHandle(sockets[0]);
    // The Seek spares each input the history of those before it.
    base::Bytes opening;
    hook::appendRecord(opening, format::Hello{format::kMajorVersion, format::kMinorVersion, 0});
    hook::appendRecord(opening, format::Seek{0, 0, game->cursor});
    platform::sendSome(sockets[1], base::view(opening));

    bool open = true;
    for (std::string_view rest(reinterpret_cast<const char*>(data), size); open && !rest.empty();
         rest = base::bytesFrom(rest, 100)) {
        platform::sendSome(sockets[1], base::firstBytes(rest, 100));
        open = connection.receive(hook, game->reader) && connection.send(hook, game->reader, 0);
        playFrame(hook, machine, connection.client);
        playFrame(hook, machine, connection.client);
    }

    const hook::Locked locked(hook.lock);
    hook::closeMachine(hook, machine);
    hook::removeClient(hook, connection.client);
    // Whatever the client did, the game is its own again.
    require(hook::tick(hook) && !hook.control.busy() && hook.recipes.jobs.empty() &&
            hook.breakpoints.count == 0);
    platform::closeHandle(sockets[0]);
    platform::closeHandle(sockets[1]);
    return 0;
}
