// Finding the states of games that have no hook calls.
#include "auto/auto_runs.h"
#include "auto/shared/place.h"
#include "auto/shared/state_words.h"

#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

constexpr const char* kStacks = "0:Title 10:Title/Options 20:Title 30:Level 40:Level/Pause 100:Level";
constexpr const char* kTops = "0:Title 10:Options 20:Title 30:Level 40:Pause 100:Level";
constexpr const char* kDialogs = "110:Confirm 170:";

} // namespace

class TestAutoSearch : public QObject {
    Q_OBJECT

    const Sandbox m_sandbox;

private slots:
    void findsEachShape_data() {
        QTest::addColumn<QStringList>("command");
        int row = 0;
        for (const char* game : {"stack-game", "stack-game-fixed", "stack-game-debug"}) {
            for (const char* shape : {"vector-raw", "vector-unique", "vector-shared", "deque-shared",
                                      "list-shared", "list-front", "stack", "pointer", "decoys"}) {
                // Each shape meets each place in one of the builds.
                const char* place = std::array{"global", "local", "heap"}[(row + row / 9) % 3];
                QTest::addRow("%s %s %s", game, shape, place) << QStringList{program(game), shape, place};
                ++row;
            }
        }
    }
    void findsEachShape() {
        QFETCH(QStringList, command);
        const Watched watched = watch(m_sandbox, {"--auto"}, command);
        QVERIFY2(watched.exitCode == 0, watched.err);
        QCOMPARE(framesOf(*watched.history).join('|'),
                 QString(command[1] == "pointer" ? kTops : kStacks) + '|' + kDialogs);
        QCOMPARE(watched.history->now.frame, 241);
    }

    void namesMachinesAfterTheirBasesOrVariables() {
        const Watched stripped = watch(m_sandbox, {"--auto"}, {program("stack-game"), "stack", "global"});
        QCOMPARE(framesOf(*stripped.history, "Screen"), kStacks);
        VERIFY_CONTAINS(stripped.err, "found Screen and Dialog in the game's memory");
        const Watched debug = watch(m_sandbox, {"--auto"}, {program("stack-game-debug"), "stack", "local"});
        QCOMPARE(framesOf(*debug.history, "stack.screens"), kStacks);
        QCOMPARE(framesOf(*debug.history, "director.dialogs"), kDialogs);
    }

    void aCoveredStateDoesNotGetTheOthersPicture() {
        const Watched watched =
            watch(m_sandbox, {"--auto"}, {program("stack-game"), "vector-unique", "global"});
        QCOMPARE(colourOf(*watched.history, "Pause"), "a00000");
        QCOMPARE(colourOf(*watched.history, "Confirm"), "78ff00");
        QCOMPARE(colourOf(*watched.history, "Level"), "780000");
        const Watched covered =
            watch(m_sandbox, {"--auto"}, {program("stack-game"), "vector-unique", "global", "169"});
        QCOMPARE(colourOf(*covered.history, "Level"), "");
    }

    void baseNamesAnyClass() {
        for (const char* game : {"stack-game", "stack-game-debug"}) {
            const Watched watched = watch(m_sandbox, {"--auto", "--base", "Chapter", "--base", "Chaptre"},
                                          {program(game), "vector-unique", "global"});
            QVERIFY2(framesOf(*watched.history).contains("0:Prologue 15:Finale"), game);
            QCOMPARE(notesText(*watched.history).count("--base names"), 1);
            VERIFY_CONTAINS(watched.err, "\"Chaptre\"");
        }
    }

    void findsTheEnumsAndPointersOfC() {
        const Watched watched = watch(m_sandbox, {"--auto"}, {program("enum-game")});
        QCOMPARE(framesOf(*watched.history, "game.screen"), "0:TITLE 10:PLAYING 80:PAUSED");
        QCOMPARE(framesOf(*watched.history, "current_phase"), "0:opening 10:middle");
        QCOMPARE(framesOf(*watched.history, "move_mode"), "0:WALKING 80:FLYING");
        QCOMPARE(watched.history->machines().size(), 3U);
        QVERIFY(findState(*watched.history, findMachine(*watched.history, "game.screen"), "CREDITS") !=
                kNone);
        QCOMPARE(colourOf(*watched.history, "PLAYING"), "640000");
    }

    void findsTablesOfFunctionsInStrippedC() {
        const QStringList machines =
            framesOf(*watch(m_sandbox, {"--auto"}, {program("enum-game-stripped")}).history);
        QCOMPARE(machines.size(), 1);
        VERIFY_CONTAINS(machines[0], QRegularExpression("^0:state_\\w+ 10:state_\\w+$"));
    }

    void watchesExpressions() {
        const Watched watched = watch(m_sandbox,
                                      {"--auto", "--watch", "game.players[1]->lives", "--watch", "hero.mood",
                                       "--watch", "game.previous_screen"},
                                      {program("enum-game")});
        QCOMPARE(framesOf(*watched.history, "game.players[1]->lives"), "0:3 10:-1");
        QCOMPARE(framesOf(*watched.history, "hero.mood"), "0:calm 80:cross");
        QCOMPARE(framesOf(*watched.history, "game.previous_screen"), "0:NO_SCREEN 10:TITLE 80:PLAYING");
    }

    void refusesWrongExpressions_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("gane.screen") << R"(unknown variable "gane"; did you mean "game"?)";
        QTest::newRow("game.scren") << R"(unknown member "scren"; did you mean "screen"?)";
        QTest::newRow("game.screen.top") << "has no members";
        QTest::newRow("game.players[2]") << "past the end";
        QTest::newRow("hero.speed") << R"(its type "float" holds no states)";
        QTest::newRow("game.screen()") << "functions cannot be called";
        QTest::newRow("*") << "must begin with the name of a variable";
    }
    void refusesWrongExpressions() {
        QFETCH(QString, message);
        const Watched watched =
            watch(m_sandbox, {"--auto", "--watch", QTest::currentDataTag()}, {program("enum-game")});
        QCOMPARE(watched.exitCode, 125);
        VERIFY_CONTAINS(watched.err, message);
    }

    void watchNeedsDebugInformation() {
        VERIFY_CONTAINS(watch(m_sandbox, {"--auto", "--watch", "game"}, {program("enum-game-stripped")}).err,
                        "build it with -g");
        // Behind a script the game is already running by the time that its file is known.
        const Watched wrapped =
            watch(m_sandbox, {"--auto", "--watch", "gane"}, {"sh", "-c", program("enum-game")});
        QCOMPARE(wrapped.exitCode, 0);
        VERIFY_CONTAINS(wrapped.err, "unknown variable \"gane\"");
        QCOMPARE(framesOf(*wrapped.history, "game.screen"), "0:TITLE 10:PLAYING 80:PAUSED");
    }

    void withNothingFoundItSaysWhatWouldHelp() {
        const Watched watched = watch(m_sandbox, {"--auto"}, {program("enum-game-stripped"), "still"});
        QCOMPARE(watched.exitCode, 0);
        for (const char* part : {"No states were found", "no classes with RTTI", "no debug information", "-g",
                                 "--base", "--watch", "hook"})
            VERIFY_CONTAINS(watched.err, part);
        QCOMPARE(watched.history->now.frame, 200);
        QCOMPARE(colourOf(*watched.history, "Running"), "320000");
    }

    void theUnhookedDemoEqualsTheHookedOne() {
        const QString stripped = m_sandbox.path("stripped-demo");
        QCOMPARE(runTool("strip", {"-o", stripped, program("demo-game-unhooked")}), "");
        for (const char* seed : {"1", "2", "3"}) {
            const QStringList arguments{"--autoplay", seed, "--fast", "--frames", "6000"};
            const QString hooked = framesOf(
                *watch(m_sandbox, {}, QStringList{program("demo-game")} + arguments).history, "screens");
            QVERIFY(hooked.count(' ') > 20);
            const Watched watched = watch(m_sandbox, {"--auto"}, QStringList{stripped} + arguments);
            QCOMPARE(framesOf(*watched.history), QStringList{hooked});
            QCOMPARE(triggerOf(*watched.history, "Inventory"), "Tab");
        }
    }

    void aPartHasTheMachinesThatAreShown() {
        watch(m_sandbox, {"--auto"}, {program("stack-game"), "decoys", "global"});
        const QString part = m_sandbox.path("part.statescope");
        QCOMPARE(run(program("statescope"),
                     {"export", m_sandbox.path("run.statescope"), "--to", "9999", "-o", part})
                     .exitCode,
                 0);
        const Watched cut = recordingAt(part);
        QCOMPARE(framesOf(*cut.history), (QStringList{kStacks, kDialogs}));
        QVERIFY(!cut.run);
    }

    void namesThatSoundLikeStates() {
        using statescope::preload::isNamedLikeState;
        for (const char* name : {"GameState", "IScreen", "ui::ScreenBase", "StackState<Input>", "screen_t",
                                 "gamestate", "m_menuStack", "SCENE_ID"})
            QVERIFY2(isNamedLikeState(name), name);
        for (const char* name :
             {"MenuItem", "SceneNode", "Model", "Statement", "Currenton<Screen>", "fullscreen", ""})
            QVERIFY2(!isNamedLikeState(name), name);
    }

    /// Users' choices are stored under these.
    void keysKeepTheirForm() {
        using statescope::preload::Place;
        const Place place{.holder = Place::Holder::Deque,
                          .itemSize = 16,
                          .root = Place::Root::Stack,
                          .start = 0x1a2b0,
                          .hops = {0x48, -8}};
        QCOMPARE(keyOf(place), "deque object 10 stack 0 0 0 1a2b0 48 -8");
        QVERIFY(statescope::preload::placeOfKey(keyOf(place)) == place);
        QVERIFY(!statescope::preload::placeOfKey("deque object 0 stack 0 0 0 1a2b0"));
    }
};

QTEST_GUILESS_MAIN(TestAutoSearch)
#include "test_auto_search.moc"
