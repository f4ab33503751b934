// The preloaded library with real windows, keys and OpenGL, and with what other compilers make.
#include "auto/auto_runs.h"
#include "debugger/debugger.h"
#include "support/virtual_display.h"

#include <QRandomGenerator>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

/// All that a run's machines and watched values did, without the times.
QStringList accountOf(const History& history) {
    QStringList lines;
    for (Index i = 0; i < history.transitions().size(); ++i) {
        const Transition& made = history.transition(i);
        lines += QString("%1 %2 %3").arg(made.frame).arg(made.instance).arg(pathOf(history, made.after));
    }
    for (const Instance& instance : history.instances()) {
        for (const WatchSeries& series : instance.watches) {
            for (const WatchSeries::Sample& sample : series.samples)
                lines += QString::fromStdString(std::to_string(sample.at.frame) + ' ' + series.name + '=' +
                                                sample.value);
        }
    }
    return lines;
}

} // namespace

class TestAutoWindows : public QObject {
    Q_OBJECT

    QString build(const QString& compiler, const QString& source, const QString& options) const {
        QString path = m_sandbox.path("game");
        const QStringList words =
            QStringList{sourceFile("tests/auto/games/" + source), "-o", path} + options.split(' ');
        [&] { QCOMPARE(runTool(compiler, words), ""); }();
        return path;
    }

    /// Once it is there, and has the keys.
    static QString focus(const QString& title) {
        QString window;
        if (eventually([&] {
                return !(window = run("xdotool", {"search", "--onlyvisible", "--name", title}).out.trimmed())
                            .isEmpty();
            }))
            run("xdotool", {"windowfocus", "--sync", window});
        return window;
    }

    const Sandbox m_sandbox;
    const VirtualDisplay m_display;

private slots:
    void initTestCase() {
        QVERIFY2(!m_display.name().isEmpty(), "Xvfb did not start");
        qputenv("DISPLAY", m_display.name());
        qputenv("SDL_VIDEODRIVER", "x11");
        qunsetenv("WAYLAND_DISPLAY");
        QVERIFY(QFile::rename(build("cc", "ping.c", "-lX11"), m_sandbox.path("ping")));
    }

    void takesFramesAndPictures_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("SDL 1.2") << "-DUSES_SDL1 -lSDL" << QStringList();
        QTest::newRow("SDL 1.2, OpenGL") << "-DUSES_SDL1_GL -lSDL -lGL" << QStringList();
        QTest::newRow("SDL 2, OpenGL") << "-DUSES_SDL2_GL -lSDL2 -lGL" << QStringList();
        QTest::newRow("SFML") << "-DUSES_SFML -lsfml-window -lsfml-system -lGL" << QStringList();
        QTest::newRow("GLFW, GLX") << "-lglfw -lGL" << QStringList();
        QTest::newRow("GLFW, EGL") << "-lglfw -lGL" << QStringList{"egl"};
    }
    void takesFramesAndPictures() {
        QFETCH(QString, options);
        QFETCH(QStringList, arguments);
        const Watched watched = watch(
            m_sandbox, {"--auto"}, QStringList{build("g++", "window_game.cpp", "-s " + options)} + arguments);
        QVERIFY2(watched.exitCode == 0, watched.err);
        // Frame 1 begins before the first drawing in the game that polls, and with GLFW, which swaps as it
        // starts.
        const bool polls = options.startsWith("-DUSES_SDL1 ");
        QCOMPARE(framesOf(*watched.history), QStringList{polls                      ? "0:Title 60:Level"
                                                         : options.contains("glfw") ? "1:Title 60:Level"
                                                                                    : "0:Title 59:Level"});
        QCOMPARE(colourOf(*watched.history, "Title"), "ff0000");
        QCOMPARE(colourOf(*watched.history, "Level", 0.2), "00ff00");
        QCOMPARE(colourOf(*watched.history, "Level", 0.8), "0000ff");
        QCOMPARE(triggerOf(*watched.history, "Level"), polls ? "Page Up" : "");
    }

    void readsWhatEachCompilerMakes_data() {
        QTest::addColumn<QString>("compiler");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("machine");
        QTest::newRow("Clang, stripped") << "clang++"
                                         << "-s"
                                         << "Screen";
        QTest::newRow("Clang, debug") << "clang++"
                                      << "-g -fno-rtti"
                                      << "stack.screens";
        QTest::newRow("Clang, optimised") << "clang++"
                                          << "-g -O1 -fno-rtti"
                                          << "stack.screens";
        QTest::newRow("GCC, split") << "g++"
                                    << "-g -gsplit-dwarf -fno-rtti -no-pie"
                                    << "stack.screens";
        QTest::newRow("GCC, AddressSanitizer") << "g++"
                                               << "-s -fsanitize=address"
                                               << "Screen";
    }
    void readsWhatEachCompilerMakes() {
        QFETCH(QString, compiler);
        QFETCH(QString, options);
        QFETCH(QString, machine);
        const QString game = build(compiler, "stack_game.cpp", "-std=c++17 " + options + " -lSDL2");
        for (const char* place : {"global", "local"}) {
            const Watched watched = watch(m_sandbox, {"--auto"}, {game, "vector-unique", place},
                                          {"SDL_VIDEODRIVER=dummy", "ASAN_OPTIONS=detect_leaks=0"});
            QVERIFY2(watched.exitCode == 0, watched.err);
            QCOMPARE(framesOf(*watched.history, machine.toStdString()),
                     "0:Title 10:Title/Options 20:Title 30:Level 40:Level/Pause 100:Level");
        }
    }

    void readsClangsC() {
        const Watched watched = watch(m_sandbox, {"--auto"}, {build("clang", "enum_game.c", "-g -lSDL2")});
        QCOMPARE(framesOf(*watched.history, "game.screen"), "0:TITLE 10:PLAYING 80:PAUSED");
        QCOMPARE(framesOf(*watched.history, "move_mode"), "0:WALKING 80:FLYING");
    }

    void aPausedWindowStaysAlive() {
        const QString ping = m_sandbox.path("ping");
        for (const auto& [path, title] :
             {std::pair(build("g++", "window_game.cpp", "-lglfw -lGL"), "window game"),
              std::pair(program("menu-game"), "menu game")}) {
            const Launch launch = autoLaunch(path);
            Debugger game(GameSource::launch(launch, {.saysGo = false}), launch);
            Pending pending;
            game.step(5, pending);
            QCOMPARE(pending.wait(), "ok");
            const int answered = run(ping, {focus(title)}).exitCode;
            const int64_t frame = game.history()->now.frame;
            QVERIFY(eventually([&] { return game.game()->killGame(); }));
            QCOMPARE(answered, 0);
            QCOMPARE(frame, 5);
        }
    }

    void aKeyPressedWhilePausedComesWithTheNextStep_data() {
        QTest::addColumn<bool>("replayable");
        QTest::newRow("auto") << false;
        QTest::newRow("replayable") << true;
    }
    void aKeyPressedWhilePausedComesWithTheNextStep() {
        QFETCH(bool, replayable);
        const QString ping = m_sandbox.path("ping");
        Launch launch = autoLaunch(program("menu-game"), {"trace"});
        launch.apart = launch.keepsOutput = true;
        launch.replayable = replayable;
        Debugger game(GameSource::launch(launch, {.saysGo = false}), launch);
        const auto end =
            qScopeGuard([&game] { QVERIFY(eventually([&] { return game.game()->killGame(); })); });
        Pending pending;
        game.step(5, pending);
        QCOMPARE(pending.wait(), "ok");
        const QString window = focus("menu game");
        // SDL drops the keys that come just after the focus. An answer to a ping shows that all before it is
        // in.
        QCOMPARE(run(ping, {window}).exitCode, 0);
        QTest::qWait(300);
        run("xdotool", {"key", "Down", "Return"});
        QCOMPARE(run(ping, {window}).exitCode, 0);
        QCOMPARE(stackOf(game.source(), "Screen"), "Title");
        game.step(2, pending);
        QCOMPARE(pending.wait(), "ok");
        QCOMPARE(framesOf(*game.history(), "Screen"), "0:Title 6:Title/Options");
        QCOMPARE(triggerOf(*game.history(), "Options"), "Return");
        // A game that only looks at which keys are down sees it too, for one frame.
        QVERIFY(eventually([&] { return logText(*game.history()).join('\n').contains("frame 7 "); }));
        VERIFY_CONTAINS(logText(*game.history()).join('\n'),
                        QRegularExpression("(?s)frame 6 \\d+ \\d+ 1 .*frame 7 \\d+ \\d+ 0 "));
    }

    void aMinuteOfRealInputReplaysTenTimes() {
        const QString recording = m_sandbox.path("minute.statescope");
        const QStringList demo{"--", program("demo-game"), "--frames", "3600"};
        Process recorder(program("statescope"), QStringList{"run", "--replayable", "-o", recording} + demo,
                         {"SDL_VIDEODRIVER=x11"});
        QVERIFY(!focus("Lantern Keep").isEmpty());
        QRandomGenerator random(15);
        const QStringList keys{"Left", "Right", "Left", "Right",  "Up",
                               "Down", "space", "Tab",  "Escape", "Escape"};
        // Return comes only at first, while no menu's selection has moved, so that it never chooses Quit.
        for (int press = 0; !recorder.hasEnded(); ++press) {
            const QString key = press < 12 ? "Return" : keys[random.bounded(keys.size())];
            run("xdotool",
                {"keydown", key, "sleep", QString::number(0.02 + random.bounded(0.3)), "keyup", key});
            QTest::qWait(100);
        }
        const Watched recorded = recordingAt(recording);
        QCOMPARE(recorded.history->now.frame, 3600);
        VERIFY_CONTAINS(framesOf(*recorded.history, "screens"), "Gameplay/");
        const QStringList account = accountOf(*recorded.history);
        QVERIFY(account.join(' ').count('=') > 5);
        for (int round = 0; round < 10; ++round) {
            const QString again = m_sandbox.path("again.statescope");
            const Finished replay =
                run(program("statescope"), QStringList{"replay", recording, "--fast", "-o", again} + demo, {},
                    {round % 2 == 0 ? "SDL_VIDEODRIVER=dummy" : "SDL_VIDEODRIVER=x11"});
            QVERIFY2(replay.exitCode == 0, replay.out + replay.err);
            QCOMPARE(accountOf(*recordingAt(again).history), account);
        }
    }
};

QTEST_GUILESS_MAIN(TestAutoWindows)
#include "test_auto_windows.moc"
