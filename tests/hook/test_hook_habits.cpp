// A game behaves with the hook as without it, however it starts, forks, relaunches or ends.
#include "journal/folder.h"
#include "support/clients.h"

#include <QDir>
#include <QTest>

using namespace testing;
using inspector::Ending;

namespace {

QString habitsGame() {
    return program("habits-game");
}

QString onlyJournal(const Sandbox& sandbox) {
    return journalsIn(sandbox.path("run")).value(0);
}

bool isTidy(const Sandbox& sandbox) {
    return QDir(sandbox.path("run")).isEmpty(QDir::System | QDir::Files);
}

} // namespace

class TestHookHabits : public QObject {
    Q_OBJECT

private slots:
    void theProcessEndsWithTheGamesLastThread() {
        const Sandbox sandbox;
        Process game(habitsGame(), {"end-main-first"});
        QCOMPARE(game.nextLine(), "playing");
        Client client(onlyJournal(sandbox));
        QCOMPARE(client.catchUp().game.name, "habits-game");
        game.closeInput();
        QCOMPARE(game.finish(), 0);
        QCOMPARE(game.nextLine(), "goodbye");
        QVERIFY(client.readUntil([&] { return client.history().ending == Ending::Exited; }));
        QCOMPARE(stackOf(client.history()), "Menu/Goodbye");
        QVERIFY(isTidy(sandbox));
    }

    void catchingCrashesLeavesNoLoaderError() {
        const Sandbox sandbox;
        QCOMPARE(run(habitsGame(), {"ask-dlerror"}, {}, {"STATESCOPE_CAPTURE=crash"}).exitCode, 0);
    }

    void descriptorsThatTheGameTookOverAreLeftAlone_data() {
        QTest::addColumn<bool>("attached");
        QTest::newRow("alone") << false;
        QTest::newRow("with a client") << true;
    }

    void descriptorsThatTheGameTookOverAreLeftAlone() {
        QFETCH(bool, attached);
        const Sandbox sandbox;
        Process game(habitsGame(), {"take-descriptors"});
        QCOMPARE(game.nextLine(), "playing");
        Follower follower(onlyJournal(sandbox));
        std::optional<Client> client;
        if (attached)
            client.emplace(onlyJournal(sandbox)).catchUp();
        game.write("");
        QCOMPARE(game.nextLine("harmed in the child: "), "0");
        QCOMPARE(game.nextLine(), "replaced");
        if (attached)
            QVERIFY(eventually([&] { return game.err().contains("closed the hook's socket"); }));
        game.closeInput();
        QCOMPARE(game.finish(), 0);
        QCOMPARE(game.nextLine("harmed at exit: "), "0");
        QCOMPARE(stackOf(follower.history()), "Menu/After");
        QCOMPARE(follower.history().ending, Ending::Exited);
        QVERIFY(isTidy(sandbox));
    }

    void sixteenKibOfStackAreEnough_data() {
        QTest::addColumn<QStringList>("environment");
        QTest::newRow("plain") << QStringList{};
        QTest::newRow("forced") << QStringList{"STATESCOPE_START=boss"};
        QTest::newRow("refused") << QStringList{"STATESCOPE_START=boss=no"};
        QTest::newRow("unknown") << QStringList{"STATESCOPE_START=bos"};
        QTest::newRow("warnings") << QStringList{"STATESCOPE_MEMORY=x", "STATESCOPE_WAIT=0.01",
                                                 "STATESCOPE_LISTEN=0", "STATESCOPE_TOKEN=secret"};
        QTest::newRow("no folder") << QStringList{"STATESCOPE_DIR=/dev/null/run"};
    }

    void sixteenKibOfStackAreEnough() {
        QFETCH(QStringList, environment);
        const Sandbox sandbox;
        // The first call has a crash journal to shrink, too.
        Puppet().ask("open m");
        QCOMPARE(run(habitsGame(), {"small-stack"}, {}, environment).exitCode, 0);
    }

    void aForcedStartThatCannotRunSaysWhy_data() {
        QTest::addColumn<QString>("ending");
        QTest::newRow("exit") << "exit";
        QTest::newRow("close") << "close";
    }

    void aForcedStartThatCannotRunSaysWhy() {
        QFETCH(QString, ending);
        const Sandbox sandbox;
        const Finished ran = run(habitsGame(), {"tick-elsewhere", ending}, {}, {"STATESCOPE_START=boss"});
        QCOMPARE(ran.exitCode, 0);
        QCOMPARE(ran.err.count("statescope_poll()"), 1);
    }

    void anOverdueForcedStartIsNotedAndStillRuns() {
        const Sandbox sandbox;
        Process game(habitsGame(), {"tick-elsewhere", "poll"}, {"STATESCOPE_START=boss"});
        QVERIFY(eventually([&] { return game.err().contains("has not run"); }));
        Follower follower(onlyJournal(sandbox));
        game.closeInput();
        QCOMPARE(game.finish(), 0);
        VERIFY_CONTAINS(notesText(follower.history()), "statescope_poll()");
        QCOMPARE(stackOf(follower.history()), "Boss");
    }

    void aRelaunchedGameDoesNotWaitForALauncherThatHasGone() {
        const Sandbox sandbox;
        const QString script =
            R"(mkfifo "$3"; exec 3<>"$3"; "$1" run -o "$3.out" -- "$2" relaunch <"$3" 3>&- | cat 3>&- &
                                  until [ -e "$3.out" ] && ! ls "$STATESCOPE_DIR" | grep -q .; do sleep 0.02; done
                                  exec 3>&-; wait)";
        const Finished ran =
            run("sh", {"-c", script, "sh", program("statescope"), habitsGame(), sandbox.path("input")});
        QCOMPARE(ran.out, "first life\nplaying\n");
        QVERIFY2(!ran.err.contains("said go"), ran.err);
    }

    void theWaitEndsWhenTheLauncherDoes() {
        namespace platform = statescope::platform;
        const Sandbox sandbox;
        QDir().mkdir(sandbox.path("run"));
        const platform::Handle launcher = platform::createLocked(
            statescope::journal::launchPath(sandbox.path("run").toStdString(), 7).c_str(), 0);
        Process game(habitsGame(), {}, {"STATESCOPE_WAIT=600", "STATESCOPE_LAUNCH=7+"});
        QVERIFY(eventually([&] { return !onlyJournal(sandbox).isEmpty(); }));
        Client client(onlyJournal(sandbox));
        client.catchUp();
        QCOMPARE(client.status().state, format::RunState::Waiting);
        platform::closeHandle(launcher);
        QCOMPARE(game.nextLine(), "playing");
        QCOMPARE(game.err(), "");
    }

    void timesAreRightAfterASuspend() {
        const Sandbox sandbox;
        const QByteArrayList lines = run(habitsGame(), {"suspend"}).out.trimmed().split('\n');
        Follower follower(onlyJournal(sandbox));
        const History& history = follower.history();
        QCOMPARE(history.transitions().size(), 20U);
        const auto systemNs = [&](int frame, int side) { return lines[frame].split(' ')[side].toLongLong(); };
        constexpr qint64 kSlackNs = 1'500'000;
        for (int frame = 1; frame < 20; ++frame) {
            const qint64 recorded = history.transition(frame).timeNs - history.transition(0).timeNs;
            QVERIFY(recorded >= systemNs(frame, 0) - systemNs(0, 1) - kSlackNs);
            QVERIFY(recorded <= systemNs(frame, 1) - systemNs(0, 0) + kSlackNs);
        }
    }

    void aFileSystemThatCannotReserveSpaceStillGetsAJournal() {
        const Sandbox sandbox;
        Process game(habitsGame(), {"cannot-reserve"}, {"STATESCOPE_MEMORY=2"});
        QCOMPARE(game.nextLine(), "playing");
        QCOMPARE(stackOf(Client(onlyJournal(sandbox)).catchUp()), "Menu");
        QCOMPARE(game.err(), "");
    }
};

QTEST_GUILESS_MAIN(TestHookHabits)
#include "test_hook_habits.moc"
