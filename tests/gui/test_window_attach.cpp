// The window finds games, follows them across restarts, and says how each one stands.
#include "inspector_driver.h"

#include <QAction>
#include <QApplication>
#include <QFile>
#include <QLabel>

#include <csignal>
#include <unistd.h>

using namespace inspector;
using namespace testing;

class TestWindowAttach : public QObject {
    Q_OBJECT

private slots:
    void theEmptyWindowSaysWhereItLooked() {
        const Sandbox sandbox;
        const Inspector app;
        QVERIFY(app.find<QWidget>("startPage")->isVisible());
        QVERIFY(app.find<QLabel>("gamesFolder")->text().contains(sandbox.path("run")));
        for (const char* button : {"launchButton", "openButton", "openSampleButton"})
            QVERIFY2(app.find<QWidget>(button)->isVisible(), button);
    }

    void aLateAttachShowsTheExactStackAndWhatCameBefore() {
        const Sandbox sandbox;
        Game game("demo-game", {}, {"STATESCOPE_START=Gameplay/Pause/Options"});
        AWAIT_EQUAL(game.stack(), "Gameplay/Pause/Options");
        const Inspector app;
        AWAIT_EQUAL(app.status(), "Live");
        QCOMPARE(app.pid(), game.pid());
        AWAIT_EQUAL(app.stack(), game.stack());
        QVERIFY(app.model.graph().transitions > 0);
        QVERIFY(app.rows("machines").filter("music").size() == 1);
        QCOMPARE(app.banners(), "");
    }

    void followsAGameAcrossRestartsAndKeepsTheRunBefore() {
        const Sandbox sandbox;
        Inspector app;
        QWidget other;
        other.show();
        other.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&other, kPatienceMs));

        Game first("demo-game", {"--frames", "100"}, {"STATESCOPE_WAIT=60"});
        AWAIT_EQUAL(app.status(), "Disconnected: the game exited");
        AWAIT_EQUAL(app.stack(), "MainMenu");
        const Game second("demo-game", {}, {"STATESCOPE_START=Credits"});
        AWAIT_EQUAL(app.pid(), second.pid());
        AWAIT_EQUAL(app.stack(), "Credits");
        QCOMPARE(QApplication::activeWindow(), &other);

        app.press(Qt::Key_PageUp, Qt::ControlModifier);
        QCOMPARE(app.pid(), first.pid());
        AWAIT_EQUAL(app.stack(), "MainMenu");
        QCOMPARE(app.frame(), 100);
    }

    void twoGamesAreOfferedAndCanBeOpenAtOnce() {
        const Sandbox sandbox;
        Game demo("demo-game", {}, {"STATESCOPE_START=Credits"});
        Game chat("chat-game", {}, {"STATESCOPE_START=Chat"});
        AWAIT(!demo.stack().isEmpty() && !chat.stack().isEmpty());
        Inspector app;
        AWAIT_EQUAL(app.rows("games").size(), 2);
        QVERIFY(app.workspace.sessions().empty());

        app.clickRow("games", app.rows("games")[0].startsWith("chat-game") ? 0 : 1);
        AWAIT_EQUAL(app.stack(), "Chat");
        app.click("runButton");
        AWAIT_EQUAL(app.status(), "Game paused");
        app.choose("switcherMenu", "attach");
        AWAIT_EQUAL(app.stack(), "Credits");
        AWAIT_EQUAL(app.status(), "Live");
        app.press(Qt::Key_PageDown, Qt::ControlModifier);
        QCOMPARE(app.pid(), chat.pid());
        QCOMPARE(app.status(), "Game paused");
    }

    void anotherMachineIsOneClickAway() {
        const Sandbox sandbox;
        const Game game("demo-game", {}, {"STATESCOPE_START=Gameplay/Pause"});
        Inspector app;
        AWAIT_EQUAL(app.rows("machines").size(), 2);
        const int enemy = app.rows("machines")[0].startsWith("enemy") ? 0 : 1;
        QVERIFY(app.rows("machines")[enemy].endsWith("instances"));
        app.clickRow("machines", enemy);
        QCOMPARE(app.model.machineName(), "enemy");
        QVERIFY(app.rows("machines").contains("screens, Pause"));
    }

    void aFrozenGameIsCalledFrozen() {
        const Sandbox sandbox;
        const Game game("demo-game", {}, {"STATESCOPE_START=Gameplay/Pause"});
        const Inspector app;
        AWAIT_EQUAL(app.stack(), "Gameplay/Pause");
        kill(static_cast<pid_t>(game.pid()), SIGSTOP);
        AWAIT(app.status().startsWith("Game frozen"));
        QCOMPARE(app.stack(), "Gameplay/Pause");
        kill(static_cast<pid_t>(game.pid()), SIGCONT);
        AWAIT_EQUAL(app.status(), "Live");
        kill(static_cast<pid_t>(game.pid()), SIGKILL);
        AWAIT(app.status().startsWith("Game crashed"));
        QCOMPARE(app.stack(), "Gameplay/Pause");
    }

    void aCrashJournalIsOnTheStartPage() {
        const Sandbox sandbox;
        Game game("demo-game", {"--autoplay", "1", "--fast", "--bug", "crash"});
        AWAIT(game.hasEnded());
        Inspector app;
        AWAIT_EQUAL(app.rows("crashes").size(), 1);
        QVERIFY(app.rows("crashes")[0].contains(QString::number(game.pid())));
        app.clickRow("crashes", 0);
        AWAIT(app.status().startsWith("Showing a crash"));
        AWAIT_EQUAL(app.stack(), game.stack());
        QCOMPARE(app.stack(), "Gameplay/Inventory");
        AWAIT_EQUAL(app.rows("findings").filter("crash ·").size(), 1);
    }

    void aDetachedGameResumesAndIsLeftAlone() {
        const Sandbox sandbox;
        Game game("demo-game", {"--autoplay", "1"});
        Inspector app;
        AWAIT_EQUAL(app.status(), "Live");
        app.press(Qt::Key_F6);
        AWAIT_EQUAL(app.status(), "Game paused");
        const qsizetype before = game.stacks().size();
        app.trigger("detach");
        AWAIT_EQUAL(app.status(), "Disconnected");
        AWAIT(game.stacks().size() > before);
        app.workspace.attachAutomatically();
        QCOMPARE(app.workspace.sessions().size(), 1U);
    }

    void connectsThroughAPortWithItsToken() {
        const Sandbox sandbox;
        Game game("demo-game", {},
                  {"STATESCOPE_START=Credits", "STATESCOPE_LISTEN=0", "STATESCOPE_TOKEN=sesame",
                   "STATESCOPE_DIR=" + sandbox.path("elsewhere")});
        QByteArray said;
        AWAIT((said = game.err()).contains("Listening on ") && said.endsWith('\n'));
        const QString address = QString::fromUtf8(said).section("Listening on ", 1).section('\n', 0, 0);
        QVERIFY(address.startsWith("127.0.0.1:"));
        Inspector app;
        app.trigger("connect");
        app.type("address", address);
        app.type("token", "mistyped");
        app.click("ok");
        AWAIT(app.banners().contains("token") && app.workspace.sessions().empty());

        app.trigger("connect");
        app.type("token", "sesame");
        app.click("ok");
        AWAIT_EQUAL(app.stack(), "Credits");
        app.press(Qt::Key_F6);
        AWAIT_EQUAL(app.status(), "Game paused");
        app.click("restartHereButton");
        QVERIFY(app.banners().contains("Cannot restart a game that is reached over TCP"));
        QVERIFY(!app.find<QAction>("endGame")->isEnabled());

        app.trigger("detach");
        AWAIT_EQUAL(app.status(), "Disconnected");
        app.clickOffer("Connect again");
        AWAIT_EQUAL(app.status(), "Live");
        QCOMPARE(app.workspace.settings().problem(), "");
        QVERIFY(!readFile(app.workspace.settings().path()).contains("sesame"));
    }

    void followsAPipe() {
        const Sandbox sandbox;
        int ends[2];
        QVERIFY(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
        QFile printing;
        QVERIFY(printing.open(ends[1], QIODevice::WriteOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle));
        Inspector app;
        app.workspace.open({"-"});
        QCOMPARE(app.status(), "Waiting for input…");
        printing.write("{\"stack\": [\"Menu\"]}\n");
        AWAIT_EQUAL(app.stack(), "Menu");
        AWAIT_EQUAL(app.status(), "Live from a pipe");
        printing.write("{\"stack\": [\"Game\", \"Pause\"]}\n");
        AWAIT_EQUAL(app.stack(), "Game/Pause");
        printing.close();
        AWAIT_EQUAL(app.status(), "Disconnected: the pipe closed");
    }

    void theProgramAttachesByPidAndItsDeathResumesTheGame() {
        const Sandbox sandbox;
        GameSettings saved;
        saved.breakpoints = {{"enter Splash"}};
        Settings().setGame("demo-game", saved);
        Game game("demo-game", {}, {"STATESCOPE_WAIT=60"});
        AWAIT_EQUAL(findGames().size(), 1U);
        QProcess window;
        window.start(program("statescope-inspector"), {"--pid", QString::number(game.pid())});
        AWAIT(game.stack() == "Splash" && findGames().at(0).status == FoundGame::Status::Paused);
        window.kill();
        QVERIFY(window.waitForFinished(kPatienceMs));
        AWAIT_EQUAL(game.stack(), "MainMenu");
    }

    void aMissingGameIsABanner() {
        const Sandbox sandbox;
        Inspector app;
        const auto notAGame = static_cast<uint32_t>(QCoreApplication::applicationPid());
        app.workspace.attach(notAGame);
        AWAIT(app.banners().contains(QString::number(notAGame)));
        AWAIT(app.find<QWidget>("startPage")->isVisible());
        QVERIFY(!app.dialog());
        app.click("bannerClose");
        QCOMPARE(app.banners(), "");
    }
};

QTEST_MAIN(TestWindowAttach)
#include "test_window_attach.moc"
