#include "auto_rows.h"

#include "child.h"

#include <stdexcept>

namespace bench {

void measureAuto(Run& run) {
    const Words game{run.programs + "bench-unhooked"};
    const Words environment{"SDL_VIDEODRIVER=dummy", "XDG_CONFIG_HOME=" + run.folder};
    const std::string recording = run.folder + "auto.statescope";
    Child plain(game, environment);
    plain.finish();
    Child watched({run.programs + "statescope", "run", "--auto", "-o", recording, "--", game[0]},
                  environment);
    watched.finish();
    if (Child({run.programs + "statescope", "show", recording})
            .finish()
            .find("Screen: 1 instance, 50 transitions") == std::string::npos)
        throw std::runtime_error("the game's states were not all found");

    for (const std::string figure : {"median", "mean"}) {
        const double ns = watched.figure(figure) - plain.figure(figure);
        run.print("--auto: a frame once found, " + figure, "≤ 30 µs",
                  fixed(ns / 1000, 1) + " µs, " + fixed(ns / run.floorNs, 0) + " floors", ns <= 30'000);
    }
    const double longestMs = watched.figure("longest") / 1e6;
    run.print("--auto: the longest hold by a search", "≤ 20 ms", fixed(longestMs, 1) + " ms",
              longestMs <= 20);
}

} // namespace bench
