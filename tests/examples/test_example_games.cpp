// The example games, played by themselves and compared with their own --trace.
#include "history/queries.h"
#include "support/observing.h"

#include <QTest>

using namespace testing;
using namespace inspector;

namespace {

QStringList selfPlay(int seed, int frames) {
    return {"--autoplay", QString::number(seed), "--frames", QString::number(frames), "--fast"};
}

/// A history in the words of --trace.
QStringList traceOf(const History& history) {
    QStringList lines;
    for (const Transition& made : history.transitions()) {
        const Instance& instance = history.instance(made.instance);
        lines << QString("%1 %2 %3 %4")
                     .arg(made.frame)
                     .arg(history.machine(instance.machine).name.c_str())
                     .arg(instance.ordinal)
                     .arg(pathOf(history, made.after));
    }
    return lines;
}

QStringList linesOf(const QByteArray& text) {
    return QString::fromUtf8(text).split('\n', Qt::SkipEmptyParts);
}

/// Gives a command, and says whether it succeeded.
bool carryOut(const std::function<void(GameSource::Done)>& send) {
    const auto answer = std::make_shared<std::optional<Answer>>();
    send([answer](const Answer& given) { *answer = given; });
    return QTest::qWaitFor([&] { return answer->has_value(); }, kPatienceMs) &&
           answer->value_or(Answer{false}).ok;
}

/// The game writes its trace to `tracePath`, and stands paused before its first frame.
std::unique_ptr<GameSource> launchPaused(const QString& game, const QStringList& arguments,
                                         const QString& tracePath) {
    Launch launch;
    launch.program = "sh";
    for (const QString& word :
         QStringList{"-c", R"(exec "$@" --trace > "$0")", tracePath, program(game)} + arguments)
        launch.arguments.push_back(word.toStdString());
    auto source = GameSource::launch(launch);
    if (!carryOut([&](auto done) { source->pause(std::move(done)); }))
        qFatal("%s did not pause: %s", qPrintable(game), qPrintable(source->error()));
    return source;
}

QString screensOf(const History& history) {
    return pathOf(history, history.instance(mainInstance(history, findMachine(history, "screens"))).top);
}

void addGames() {
    QTest::addColumn<QString>("game");
    for (const char* game : {"demo-game", "chat-game", "plain-c-game"})
        QTest::newRow(game) << game;
}

} // namespace

class TestExampleGames : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase() { qputenv("SDL_VIDEODRIVER", "dummy"); }

    void playsTheSameCompiledOutUnattachedAndAttached_data() { addGames(); }
    void playsTheSameCompiledOutUnattachedAndAttached() {
        QFETCH(QString, game);
        const QStringList arguments = selfPlay(7, 4000);
        const QStringList played =
            linesOf(run(program(game + "-unhooked"), arguments + QStringList{"--trace"}).out);
        QVERIFY(played.size() > 10);
        QCOMPARE(linesOf(run(program(game), arguments + QStringList{"--trace"}).out), played);
        QVERIFY(linesOf(run(program(game), selfPlay(8, 4000) << "--trace").out) != played);

        // Attached, and stopped again and again, also during a background load.
        const auto source = launchPaused(game, arguments, m_sandbox.path("trace"));
        for (int stop = 0; stop < 12; ++stop)
            QVERIFY(carryOut([&](auto done) { source->step(53, std::move(done)); }));
        source->resume();
        QTRY_VERIFY_WITH_TIMEOUT(source->isOver(), kPatienceMs);
        QCOMPARE(linesOf(readFile(m_sandbox.path("trace"))), played);
        // Machine by machine: a screen traces itself only after it has set up its enemies.
        for (const char* machine : {" screens ", " music ", " enemy "})
            QCOMPARE(traceOf(*source->history()).filter(machine), played.filter(machine));
        QCOMPARE(source->history()->now.frame, 4000);
    }

    void compiledOutHoldsNoSymbolOfTheHook_data() { addGames(); }
    void compiledOutHoldsNoSymbolOfTheHook() {
        QFETCH(QString, game);
        QVERIFY(run("nm", {program(game)}).out.contains("statescope_tick"));
        const QByteArray symbols = run("nm", {program(game + "-unhooked")}).out;
        QVERIFY(symbols.contains("main"));
        QVERIFY(!symbols.contains("statescope_"));
    }

    void namesAWrongFlag_data() { addGames(); }
    void namesAWrongFlag() {
        QFETCH(QString, game);
        QVERIFY(run(program(game), {"--help"}).out.contains("--autoplay SEED"));
        const QList<QStringList> wrongUses{
            {"--frames"}, {"--frames", "-1"}, {"--autoplay", "1x"}, {"--fats"}};
        for (const QStringList& arguments : wrongUses) {
            const Finished finished = run(program(game), arguments);
            QCOMPARE(finished.exitCode, 2);
            QVERIFY2(finished.err.contains(arguments.front().toUtf8()), finished.err);
        }
        QCOMPARE(run(program(game), {"--bug", "moth"}).exitCode, 2);
    }

    void theCGameIsHookedInUnderTenLines() {
        qsizetype hookLines = 0;
        for (const char* file : {"main.c", "screens.c", "terminal.c", "game.h"}) {
            const QStringList lines = linesOf(readFile(sourceFile("examples/plain-c-game/") + file));
            hookLines += lines.filter("statescope_").size() + lines.filter("<statescope/").size() -
                         lines.filter("statescope_input").size();
        }
        QCOMPARE(hookLines, 9);
    }

    void theCGameTakesKeys() {
        // From a file, since the game does not wait for a pipe to be written.
        const QString keys = m_sandbox.write("keys", "hx pqq");
        QCOMPARE(run("sh", {"-c", "\"$0\" --fast --trace <\"$1\"", program("plain-c-game"), keys}).out,
                 "0 screens 1 Title\n1 screens 1 Title/Help\n2 screens 1 Title\n3 screens 1 Play\n"
                 "4 screens 1 Play/Pause\n5 screens 1 Title\n6 screens 1 \n");
    }

    void theDemoShowsItsScreensInHalfAMinute() {
        const auto history = recordRun(program("demo-game"), selfPlay(1, 1800));
        QStringList pictured;
        QStringList unvisited;
        for (const Index index : history->machine(findMachine(*history, "screens")).states) {
            const State& state = history->state(index);
            if (state.visits == 0)
                unvisited << state.name.c_str();
            else if (state.picture)
                pictured << state.name.c_str();
        }
        pictured.sort();
        QCOMPARE(pictured.join(' '), "GameOver Gameplay Inventory Loading MainMenu Options Pause Splash");
        QCOMPARE(unvisited, QStringList{"Credits"});
        QVERIFY(storyOf(*history, "screens").contains("MainMenu/Options"));
        QVERIFY(storyOf(*history, "screens").contains("Pause/Options"));
    }

    void theDemosEnemiesAreNamedAndItsArrowsSayWhy() {
        const auto history = recordRun(program("demo-game"), selfPlay(1, 1800));
        const Machine& enemy = history->machine(findMachine(*history, "enemy"));
        QCOMPARE(enemy.shape, Shape::Nested);
        QCOMPARE(enemy.home.state, "Gameplay");
        QCOMPARE(history->instance(enemy.instances[1]).label, "Slime_2");
        for (const Machine& machine : history->machines()) {
            for (const EdgeTally& edge : machine.edges)
                QVERIFY(edge.count == 0 || edge.trigger.source == Trigger::Source::Reason);
        }
    }

    void startsAnywhereAndPlaysOn_data() {
        QTest::addColumn<QString>("game");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("stack");
        const auto row = [](const char* game, const char* start, const char* stack = nullptr) {
            QTest::addRow("%s %s", game, start) << game << start << (stack ? stack : start);
        };
        for (const char* start :
             {"Splash", "MainMenu", "Options", "Credits", "Loading", "Gameplay", "Inventory", "Pause",
              "GameOver", "Gameplay/Pause/Options", "Pause/Gameplay"})
            row("demo-game", start);
        row("demo-game", "Gameplay/Pause=3", "Gameplay/Pause");
        row("demo-game", "level=12", "Gameplay");
        row("demo-game", "Loading=level3", "Loading");
        row("demo-game", "seed=5", "Gameplay");
        row("demo-game", "treasure", "Gameplay/Inventory");
        for (const char* start : {"Logo", "Menu", "Game", "Chat"})
            row("chat-game", start);
        row("plain-c-game", "Play");
    }
    void startsAnywhereAndPlaysOn() {
        QFETCH(QString, game);
        QFETCH(QString, start);
        const auto history = recordRun(program(game), selfPlay(3, 1500), start);
        QString forced;
        int playedOn = 0;
        for (const Index index : transitionsOf(*history, "screens")) {
            if (history->transition(index).forced)
                forced = pathOf(*history, history->transition(index).after);
            else
                ++playedOn;
        }
        QTEST(forced, "stack");
        QVERIFY(playedOn > 0);
        QCOMPARE(history->ending, Ending::Exited);
        for (const Machine& machine : history->machines())
            QCOMPARE(rulesFiring(*history, machine.name), QStringList());
    }

    void theDemosRecipesWorkWhilePaused() {
        const auto source = launchPaused("demo-game", selfPlay(1, 10), m_sandbox.path("trace"));
        const auto force = [&](const char* recipe) {
            const bool done = carryOut([&](auto answer) { source->force(recipe, 0, std::move(answer)); });
            return (done ? "" : "refused, ") + screensOf(*source->history());
        };
        QCOMPARE(force("resume"), "refused, Splash");
        QCOMPARE(force("level=0"), "refused, Splash");
        QCOMPARE(force("level=soon"), "refused, Splash");
        QVERIFY(source->history()->forcings().back().message.ends_with(": the levels are 1 to 99"));
        QCOMPARE(force("seed=5"), "refused, Splash");
        QCOMPARE(force("Gameplay/Pause=42"), "Gameplay/Pause");
        QCOMPARE(force("resume"), "Gameplay");

        const auto history = source->history();
        QString level;
        for (const WatchSeries& series :
             history->instance(mainInstance(*history, findMachine(*history, "screens"))).watches) {
            if (series.name == "level")
                level = series.samples.back().value.c_str();
        }
        QCOMPARE(level, "42");
        QCOMPARE(force("treasure"), "Gameplay/Inventory");
        source->resume();
        QTRY_VERIFY_WITH_TIMEOUT(source->isOver(), kPatienceMs);
    }
};

QTEST_GUILESS_MAIN(TestExampleGames)
#include "test_example_games.moc"
