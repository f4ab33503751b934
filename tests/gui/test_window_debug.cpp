// Steers the example games through the window: run control, forcing, breakpoints and restarts.
#include "inspector_driver.h"

#include "history/queries.h"
#include "support/puppets.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QRandomGenerator>
#include <QSpinBox>

using namespace inspector;
using namespace testing;

namespace {

QString pausedAt(const QString& condition) {
    return "Game paused at breakpoint “" + condition + "”";
}

/// As if it had been set in an earlier run.
void rememberBreakpoint(const char* game, const char* condition) {
    GameSettings saved;
    saved.breakpoints = {{condition}};
    Settings().setGame(game, saved);
}

} // namespace

class TestWindowDebug : public QObject {
    Q_OBJECT

private slots:
    void stepsExactly() {
        const Sandbox sandbox;
        const Game game("demo-game");
        Inspector app;
        AWAIT_EQUAL(app.status(), "Live");
        app.click("runButton");
        AWAIT_EQUAL(app.status(), "Game paused");
        const int64_t start = app.frame();

        app.click("stepButton");
        AWAIT_EQUAL(app.status(), "Game paused after a step");
        QCOMPARE(app.frame(), start + 1);
        const auto stops = [&] { return app.workspace.current()->game()->status().stops; };
        const uint32_t before = stops();
        app.press(Qt::Key_F10, Qt::ControlModifier);
        app.find<QSpinBox>("frames")->setValue(17);
        app.click("ok");
        AWAIT_EQUAL(stops(), before + 1);
        QCOMPARE(app.frame(), start + 18);

        app.press(Qt::Key_F5);
        AWAIT_EQUAL(app.status(), "Live");
        AWAIT(app.frame() > start + 18);
    }

    void runsToTheNextTransitionOfOneMachineOrAny() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter Gameplay");
        const Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT_EQUAL(app.status(), pausedAt("enter Gameplay"));
        const Index before = app.model.history()->transitions().size();
        const auto stops = [&] { return app.workspace.current()->game()->status().stops; };

        app.click("nextButton");
        AWAIT_EQUAL(stops(), 2U);
        QCOMPARE(app.status(), "Game paused after a transition");
        QCOMPARE(app.frame(), int64_t{app.model.history()->transition(before).frame});
        QVERIFY(app.model.machineName() != "screens");

        app.model.selectMachine("screens");
        app.press(Qt::Key_F11, Qt::ShiftModifier);
        AWAIT_EQUAL(stops(), 3U);
        AWAIT_EQUAL(app.stack(), "Gameplay/Inventory");
        QCOMPARE(app.frame(), app.model.history()->transition(app.model.cursorTransition()).frame);
    }

    void theStackAtTheCursorIsWhatTheGamePrinted() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter GameOver");
        Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT_EQUAL(app.status(), pausedAt("enter GameOver"));
        AWAIT_EQUAL(game.stack(), "GameOver");
        const QStringList played = game.stacks();
        QVERIFY(played.size() > 8);

        app.press(Qt::Key_Home, Qt::AltModifier);
        QCOMPARE(app.status(), "Showing history · paused");
        QRandomGenerator random(7);
        qsizetype at = 0;
        for (int move = 0; move < 12; ++move) {
            const qsizetype goal = random.bounded(played.size());
            for (; at != goal; at += goal > at ? 1 : -1)
                app.press(goal > at ? Qt::Key_Right : Qt::Key_Left, Qt::AltModifier);
            AWAIT_EQUAL(app.stack(), played[at]);
        }
        app.click("backToLiveButton");
        QCOMPARE(app.status(), pausedAt("enter GameOver"));
        AWAIT_EQUAL(app.stack(), "GameOver");
    }

    void launchesInARecipeAndRemembersHow() {
        const Sandbox sandbox;
        {
            Inspector app;
            app.launch(program("demo-game"), "--frames '1000000'", "Gameplay/Pause");
            AWAIT_EQUAL(app.stack(), "Gameplay/Pause");
            QVERIFY(app.model.history()->transition(app.model.cursorTransition()).forced);
            QCOMPARE(app.model.history()->game.arguments, (std::vector<std::string>{"--frames", "1000000"}));
            QCOMPARE(app.workspace.sessions().size(), 1U);
        }
        Inspector app;
        app.trigger("launch");
        QCOMPARE(app.find<QComboBox>("program")->currentText(), program("demo-game"));
        QCOMPARE(app.find<QLineEdit>("arguments")->text(), "--frames 1000000");
        QCOMPARE(app.find<QLineEdit>("folder")->text(), QCoreApplication::applicationDirPath());
        QCOMPARE(app.find<QLineEdit>("recipe")->text(), "Gameplay/Pause");
        QCOMPARE(app.matches("recipe", "EASU"), QStringList{"screens:treasure"});
    }

    void aLaunchedGamesOutputIsKept() {
        const Sandbox sandbox;
        Inspector app;
        app.launch(program("demo-game"), "--trace", "Gameplay/Pause");
        const auto hasTraced = [&] {
            for (const inspector::LogLine& line : app.model.history()->log()) {
                if (line.source == inspector::LogLine::Source::StandardOutput &&
                    line.text.ends_with("Gameplay/Pause"))
                    return true;
            }
            return false;
        };
        AWAIT(hasTraced());
    }

    void badLaunchesAreExplained() {
        const Sandbox sandbox;
        Inspector app;
        app.launch(sandbox.path("unbuilt"), {});
        QVERIFY(app.find<QLabel>("problem")->text().contains("no program"));
        app.type("program", program("demo-game"));
        app.type("arguments", "'open");
        app.click("ok");
        QVERIFY(app.find<QLabel>("problem")->text().contains("never closed"));

        app.type("arguments", {});
        app.type("recipe", "level");
        app.type("recipeArgument", "500");
        app.click("ok");
        AWAIT(app.banners().contains("refused") && app.banners().contains("level=500"));
        AWAIT_EQUAL(app.stack(), "MainMenu");
    }

    void forcesWhilePausedAndShowsARefusal() {
        const Sandbox sandbox;
        Game game("demo-game", {}, {"STATESCOPE_START=MainMenu"});
        Inspector app;
        AWAIT_EQUAL(app.stack(), "MainMenu");
        app.press(Qt::Key_F6);
        AWAIT_EQUAL(app.status(), "Game paused");

        app.choose("forceMenu", "recipe resume");
        AWAIT(app.banners().contains("refused"));
        app.rightClickState("Credits");
        app.chooseInPopup("forceOver");
        AWAIT_EQUAL(game.stack(), "MainMenu/Credits");
        QCOMPARE(app.banners(), "");
        app.rightClickState("Gameplay");
        app.chooseInPopup("forceState");
        AWAIT_EQUAL(app.stack(), "Gameplay");
        QVERIFY(app.status().startsWith("Game paused"));

        app.choose("forceMenu", "otherRecipe");
        app.type("recipe", "tresure");
        app.click("ok");
        QVERIFY(app.find<QLabel>("problem")->text().contains("treasure"));
        app.type("recipe", "treasure");
        app.click("ok");
        AWAIT_EQUAL(app.stack(), "Gameplay/Inventory");
    }

    void forcesRecipesWhoseNamesHoldSeparators() {
        const Sandbox sandbox;
        const PuppetGame game("push Menu; recipe level:2 1;switch,Two; recipe a=b 1;switch,Equal");
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Menu");
        for (const auto& [recipe, state] : {std::pair("level:2", "Two"), std::pair("a=b", "Equal")}) {
            app.choose("forceMenu", "otherRecipe");
            app.type("recipe", recipe);
            app.click("ok");
            AWAIT_EQUAL(app.stack(), state);
        }
    }

    void breaksOnAFindingOfOneRule() {
        const Sandbox sandbox;
        PuppetGame game;
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Menu");
        app.addBreakpoint("finding pop-empty");
        game.write("pop; pop");
        AWAIT_EQUAL(app.status(), "Game paused on finding “pop-empty”");
        QCOMPARE(app.rows("breakpoints"), QStringList{"finding pop-empty, 1 hit"});
    }

    void breakpointsOutliveRestartsAndCatchTheFirstTransition() {
        const Sandbox sandbox;
        {
            Inspector app;
            app.launch(program("demo-game"), {});
            AWAIT_EQUAL(app.stack(), "MainMenu");
            app.rightClickState("Splash");
            app.chooseInPopup("breakOnEnter");
            QCOMPARE(app.rows("breakpoints").size(), 1);
            const uint32_t first = app.pid();
            app.press(Qt::Key_F5, Qt::ControlModifier | Qt::ShiftModifier);
            AWAIT(app.status().startsWith("Game paused at breakpoint “enter Splash"));
            QVERIFY(app.pid() != first);
            QCOMPARE(app.frame(), 0);
            AWAIT(app.rows("breakpoints")[0].endsWith("1 hit"));
        }
        Inspector app;
        app.trigger("launch");
        app.click("ok");
        AWAIT(app.status().startsWith("Game paused at breakpoint “enter Splash"));
        QCOMPARE(app.frame(), 0);
    }

    void typedBreakpointsAreCheckedHeldAndSwitchedOff() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter MainMenu");
        Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT_EQUAL(app.status(), pausedAt("enter MainMenu"));

        app.addBreakpoint("enter Pasue in screens");
        QVERIFY(app.find<QLabel>("breakpointMessage")->text().contains("Pause"));
        QCOMPARE(app.rows("breakpoints").size(), 1);
        app.addBreakpoint("enter Options over Pause");
        auto* list = app.find<QListWidget>("breakpoints");
        list->setCurrentRow(0);
        QTest::keyClick(list, Qt::Key_Space);
        list->setCurrentRow(1);
        emit list->customContextMenuRequested({5, 5});
        app.chooseInPopup("hold");

        app.press(Qt::Key_F5);
        AWAIT_EQUAL(app.status(), "Game held at breakpoint “enter Options over Pause hold”");
        AWAIT_EQUAL(app.stack(), "Gameplay/Pause/Options");
        list->setFocus();
        app.press(Qt::Key_Delete);
        QCOMPARE(app.rows("breakpoints"), QStringList{"enter MainMenu, 1 hit"});
    }

    void breaksOnAnEdge() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter Inventory hit 1");
        const Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT(app.status().startsWith("Game paused"));
        app.model.selectEdge({"Inventory", "Gameplay", TransitionKind::Pop});
        app.press(Qt::Key_F9);
        app.press(Qt::Key_F5);
        AWAIT(app.status().contains("Inventory -> Gameplay"));
        AWAIT_EQUAL(app.stack(), "Gameplay");
    }

    void restartsHere() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter GameOver");
        const Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT_EQUAL(app.status(), pausedAt("enter GameOver"));
        while (namesOf(*app.model.history(), app.model.cursorTop()).size() < 3 && app.model.canStepBack())
            app.press(Qt::Key_Left, Qt::AltModifier);
        AWAIT_EQUAL(app.stack(), "Gameplay/Pause/Options");
        app.addBreakpoint("enter Options over Pause");

        app.click("restartHereButton");
        AWAIT_EQUAL(app.status(), pausedAt("enter Options over Pause"));
        AWAIT(game.hasEnded());
        QVERIFY(app.pid() != game.pid());
        AWAIT_EQUAL(app.stack(), "Gameplay/Pause/Options");
        QCOMPARE(app.frame(), 0);
        QVERIFY(app.banners().contains("not the game's data"));
        QCOMPARE(app.workspace.sessions().size(), 2U);
    }

    void restartsTheMachineThatCanBeStarted() {
        const Sandbox sandbox;
        const Game game("demo-game", {}, {"STATESCOPE_START=Gameplay/Pause=7"});
        Inspector app;
        AWAIT(app.rows("machines").filter("enemy").size() == 1);
        app.model.selectMachine("enemy");
        app.click("restartHereButton");
        AWAIT(app.banners().startsWith("Restarted in screens:Gameplay/Pause=7."));
        QVERIFY(app.banners().contains("\"enemy\" is not open when the game starts"));
        AWAIT(app.model.history()->forcings().size() == 1);
        QCOMPARE(app.model.history()->forcing(0).outcome, format::ForceOutcome::Done);
    }

    void offersALowerStateOrSaysWhyItCannotRestartHere() {
        const Sandbox sandbox;
        PuppetGame game;
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Menu");
        app.click("restartHereButton");
        QVERIFY(app.banners().startsWith("Cannot restart here"));

        game.perform("switch Play; detail xmas06; push Pause");
        AWAIT(app.stack().endsWith("/Pause"));
        app.click("restartHereButton");
        QCOMPARE(app.banners(), "Pause has no recipe.");
        QVERIFY(!app.workspace.current()->wasAskedToEnd());
        app.clickOffer("Restart in Play (xmas06)");
        AWAIT(app.banners().startsWith("Restarted in Play=xmas06."));
        AWAIT_EQUAL(app.stack(), "Play");
    }

    void saysOnceWhyAStartWasRefusedAndForcesNoStartOnlyRecipe() {
        const Sandbox sandbox;
        Inspector app;
        app.launch(program("demo-game"), {}, "level=0");
        AWAIT_EQUAL(app.banners(), "The recipe \"level=0\" was refused by the game: the levels are 1 to 99.");
        const auto offers = [&app](const char* name, const char* entry) {
            auto* menu = app.find<QMenu>(name);
            emit menu->aboutToShow();
            return std::ranges::count(menu->actions(), entry, &QAction::objectName) > 0;
        };
        QVERIFY(offers("startInMenu", "recipe screens:seed") || offers("startInMenu", "recipe seed"));
        QVERIFY(offers("forceMenu", "recipe screens:level") || offers("forceMenu", "recipe level"));
        QVERIFY(!offers("forceMenu", "recipe screens:seed") && !offers("forceMenu", "recipe seed"));
    }

    void capturesOnRequest() {
        const Sandbox sandbox;
        rememberBreakpoint("demo-game", "enter MainMenu");
        const Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        AWAIT_EQUAL(app.status(), pausedAt("enter MainMenu"));
        const auto hasCalls = [&] {
            for (const Context& context : app.model.history()->contexts()) {
                if (!context.calls.empty())
                    return true;
            }
            return false;
        };
        const auto hasTimes = [&] {
            const History& history = *app.model.history();
            return history.state(findState(history, app.model.machine(), "MainMenu")).phases[1].count > 0;
        };
        QVERIFY(!hasCalls() && !hasTimes());
        app.trigger("callStacks");
        app.trigger("phaseTimes");
        app.press(Qt::Key_F11, Qt::ShiftModifier);
        AWAIT(hasCalls() && hasTimes());
    }

    void pausesOnAFindingAndGoesThere() {
        const Sandbox sandbox;
        Inspector app;
        app.trigger("pauseOnErrors");
        app.launch(program("demo-game"), "--autoplay 1 --bug pop-empty");
        AWAIT(app.status().contains("paused"));
        QVERIFY(app.workspace.current()->pausedFor());
        const QStringList rows = app.rows("findings");
        const qsizetype row = rows.indexOf(rows.filter("pop-empty").value(0));
        app.press(Qt::Key_Home, Qt::AltModifier);
        app.clickRow("findings", static_cast<int>(row));
        QCOMPARE(app.model.cursor().frame, app.model.findings().at(row).at.frame);
        QVERIFY(app.model.cursor().frame > 0);
    }
};

QTEST_MAIN(TestWindowDebug)
#include "test_window_debug.moc"
