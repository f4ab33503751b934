// Lantern Keep, a small game on statescope::StateStack: its command line and its main loop.
#include "common/window.h"
#include "self_play.h"

#include <cstdio>
#include <ctime>
#include <exception>

namespace demo {
namespace {

Session parseSession(int argc, char** argv) {
    example::Usage usage{
        "demo-game",
        "Lantern Keep, StateScope's example game. Arrows walk, Space strikes, Tab opens the\n"
        "bag, Escape pauses. Recipes: any screen or stack of them, level=N, treasure, resume,\n"
        "and seed=N for the start only.",
        ""};
    for (const NamedBug& known : kBugs) {
        std::string name = known.name;
        name.resize(23, ' ');
        usage.bugs += "      " + name + known.mistake + '\n';
    }
    Session session;
    session.options = example::parseOptions(argc, argv, usage);
    session.seed = session.options.autoplay.value_or(static_cast<uint32_t>(std::time(nullptr)));
    for (const NamedBug& known : kBugs) {
        if (session.options.bug == known.name)
            session.bug = known.bug;
    }
    if (session.bug == Bug::None && !session.options.bug.empty())
        example::failUsage(usage, "no bug is named \"" + session.options.bug + '"');
    return session;
}

void draw(Game& game, example::Window& window) {
    statescope::Machine& machine = game.screens.machine();
    const bool picture = !game.screens.animating() && machine.wantsPicture();
    game.canvas.setWanted(window.visible() || picture);
    if (game.canvas.wanted())
        game.canvas.clear(0);
    game.screens.render();
    if (picture)
        machine.picture(pixelsOf(game.canvas), example::kWidth, example::kHeight, 0, STATESCOPE_BGRA);
    window.present(game.canvas);
}

/// Only Bug::Empty ever leaves the screen blank.
void recoverFromBlankScreen(Game& game, int& blankFrames) {
    if (!game.screens.empty()) {
        blankFrames = 0;
        return;
    }
    if (++blankFrames == 1)
        game.session.trace("screens", 1, "");
    if (blankFrames == 90)
        game.screens.push("MainMenu", "nothing was on screen");
}

void play(Game& game, example::Window& window) {
    const Session& session = game.session;
    const example::Options& options = session.options;
    game.screens.start(session.bug == Bug::PopEmpty ? "Options" : "Splash", "game started");

    SelfPlay selfPlay(game, session.seed);
    int blankFrames = 0;
    while (!game.quit && !window.closed() && game.session.frame != options.frames) {
        const bool running = statescope::tick();
        if (running && options.autoplay) {
            if (const std::optional<Key> key = selfPlay.nextKey())
                example::Window::tap(*key);
        }
        Input input = window.poll();
        if (running) {
            ++game.session.frame;
            for (const Key key : input.presses)
                statescope::input(nameOf(key));
            game.screens.update(input, game.clockStopped ? 0 : example::kFrameSeconds);
            game.music.update(example::kFrameSeconds);
            recoverFromBlankScreen(game, blankFrames);
        }
        draw(game, window);
        window.pace(!running);
    }
}

/// Returns the exit status.
int run(const Session& session) {
    example::Window window("Lantern Keep", session.options);
    Game game(session);
    addTitleScreens(game);
    addPlayScreens(game);
    addRecipes(game);
    try {
        play(game, window);
    } catch (const std::exception& error) {
        statescope::failed(error.what());
        std::fprintf(stderr, "demo-game: %s\n", error.what());
        return 1;
    }
    return 0;
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    return demo::run(demo::parseSession(argc, argv));
}
