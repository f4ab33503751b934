// `statescope debug` against the example games.
#include "cli/answers.h"

#include <QFile>
#include <QRandomGenerator>
#include <QTcpSocket>
#include <QTest>

#include <csignal>

using namespace testing;

namespace {

/// Plays itself as fast as it can, but only once a client says go. `name` may be a path.
class Example : public Process {
public:
    explicit Example(const QString& name, const QStringList& more = {})
        : Process(name.contains('/') ? name : program(name),
                  QStringList{"--autoplay", "1", "--fast", "--trace"} + more, {"STATESCOPE_WAIT=600"}) {
        if (!eventually([this] {
                return entryWith(jsonOf(statescope({"list", "--json"}).out), "pid", qint64{pid()}).isObject();
            }))
            qFatal("%s never appeared", qPrintable(name));
    }

    /// The stack of "screens" at the end of a frame, by the game's own account.
    QString tracedStack(int frame) {
        QString stack;
        for (const QString& line : QString(out()).split('\n')) {
            if (line.section(' ', 1, 1) == "screens" && line.section(' ', 0, 0).toInt() <= frame)
                stack = line.section(' ', 3);
        }
        return stack;
    }
};

} // namespace

class TestDebug : public QObject {
    Q_OBJECT

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }
    void cleanup() {
        for (const QJsonValue game : jsonOf(statescope({"list", "--json"}).out).toArray()) {
            if (game["status"] != "crashed")
                ::kill(game["pid"].toInt(INT32_MAX), SIGKILL);
        }
    }

    void stepsAndBreakpointsWorkInEveryExample_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("state");
        QTest::newRow("StateStack") << "demo-game" << QByteArray("Gameplay");
        QTest::newRow("StateMachine") << "chat-game" << QByteArray("Game");
        QTest::newRow("own manager") << "plain-c-game" << QByteArray("Play");
    }
    void stepsAndBreakpointsWorkInEveryExample() {
        QFETCH(QString, name);
        QFETCH(QByteArray, state);
        Example game(name);
        Debugger debugger(game);
        QCOMPARE(debugger.ask("pause")["frame"], 0);
        QCOMPARE(debugger.ask("step")["frame"], 1);
        const QJsonValue stepped = debugger.ask("step 9");
        QCOMPARE(stepped["frame"], 10);
        QCOMPARE(stepped["paused"], true);
        QCOMPARE(jsonOf(statescope({"list", "--json"}).out)[0]["status"], "paused");

        QCOMPARE(debugger.ask("break enter " + state)["number"], 1);
        QCOMPARE(debugger.ask("continue")["ok"], true);
        const QJsonValue hit = debugger.ask("wait");
        QCOMPARE(hit["breakpoint"], 1);
        QCOMPARE(pathOf(hit["stacks"]["screens"]), state);
        const int frame = hit["frame"].toInt();
        QVERIFY(eventually([&] { return game.tracedStack(frame) == state; }));
        QVERIFY(game.tracedStack(frame - 1) != state);
        QCOMPARE(debugger.ask("breakpoints")["breakpoints"][0]["hits"], 1);
        QCOMPARE(debugger.ask("delete 1")["ok"], true);
        QCOMPARE(debugger.ask("breakpoints")["breakpoints"], QJsonArray());
        QVERIFY(debugger.stackAfter("next screens") != state);
        QCOMPARE(debugger.stackAfter("force " + state), state);
    }

    void aBreakpointCatchesTheVeryFirstTransition() {
        Example game("demo-game");
        const Finished finished = statescope({"debug", "--pid", game.pidText()},
                                             "# a script\r\n\r\nbreak enter Splash\r\ncontinue\r\nwait");
        QCOMPARE(finished.exitCode, 0);
        VERIFY_CONTAINS(finished.out, "paused at frame 0");
        VERIFY_CONTAINS(finished.out, "by breakpoint 1: enter Splash");
    }

    void forcingAGameThatWaitsTakesItToItsFirstFrame() {
        Example game("plain-c-game");
        const QJsonValue answer = Debugger(game).ask("force Play");
        QCOMPARE(pathOf(answer["stacks"]["screens"]), "Play");
        QCOMPARE(answer["paused"], true);
    }

    void theCursorAgreesWithTheGamesOwnTrace() {
        Example game("demo-game");
        Debugger debugger(game);
        debugger.ask("break enter Options over Pause");
        const QJsonValue hit = debugger.ask("wait");
        QCOMPARE(pathOf(hit["stacks"]["screens"]), "Gameplay/Pause/Options");
        const int last = hit["frame"].toInt();
        QVERIFY(eventually([&] { return game.tracedStack(last) == "Gameplay/Pause/Options"; }));
        QRandomGenerator random(3);
        for (int round = 0; round < 50; ++round) {
            const int frame = random.bounded(1, last);
            QCOMPARE(debugger.stackAfter("goto frame " + QByteArray::number(frame)), game.tracedStack(frame));
        }

        debugger.ask("live");
        debugger.ask("select screens");
        const QJsonArray history = debugger.ask("history 1000")["transitions"].toArray();
        for (qsizetype i = history.size() - 1; i-- > 0;)
            QCOMPARE(debugger.stackAfter("back"), pathOf(history[i]["stack"]));
        QCOMPARE(debugger.stackAfter("back"), "error: there is no earlier transition");
        QCOMPARE(debugger.ask("forward 2")["cursor"], history[2]["number"]);
        const QJsonValue present = debugger.ask("step");
        QCOMPARE(present["frame"], last + 1);
        QVERIFY(present["cursor"].isUndefined());
    }

    void itTellsWhoAskedAndWhatReachesEachLayer() {
        Example game("demo-game");
        Debugger debugger(game);
        debugger.ask("capture calls times");
        debugger.ask("break enter Pause");
        QCOMPARE(debugger.stackAfter("wait"), "Gameplay/Pause");
        debugger.ask("select screens");
        const QJsonValue transition = debugger.ask("who")["transition"];
        QCOMPARE(transition["reason"], "Escape pressed");
        const QByteArrayList source = readFile(sourceFile("examples/demo-game/play_screens.cpp")).split('\n');
        QVERIFY(transition["file"].toString().endsWith("play_screens.cpp"));
        VERIFY_CONTAINS(source.value(transition["line"].toInt() - 1), "Escape pressed");
        QVERIFY(transition["requests"][0]["waited_frames"].isDouble());
        QCOMPARE(transition["callbacks"][0]["callback"], "obscured");
        VERIFY_CONTAINS(transition["calls"][0]["function"].toString(), "Gameplay");

        QCOMPARE(entryWith(debugger.ask("values")["values"], "name", "level")["value"], "1");
        debugger.ask("step 2");
        const QJsonValue layers = debugger.ask("phases")["layers"];
        QCOMPARE(layers[1]["simulate"]["stops"], true);
        QCOMPARE(layers[0]["simulate"]["amount"].toDouble(), 0.0);
        QCOMPARE(layers[0]["draw_order"], 1);
        QVERIFY(
            entryWith(debugger.ask("times")["times"], "state", "Gameplay")["render"]["total_ns"].toDouble() >
            0);
        QCOMPARE(entryWith(debugger.ask("stats visits")["states"], "name", "Pause")["visits"], 1);

        const QJsonArray enemies = debugger.ask("instances enemy")["instances"].toArray();
        QVERIFY(enemies.size() > 1);
        int counted = 0;
        for (const QJsonValue count :
             entryWith(debugger.ask("machines")["machines"], "name", "enemy")["topmost"].toObject())
            counted += count.toInt();
        QCOMPARE(counted, enemies.size());
        const QJsonValue chosen = enemies.last();
        QCOMPARE(
            debugger.ask("select enemy " + QByteArray::number(chosen["instance"].toInt()))["stacks"]["enemy"],
            chosen["stack"]);
    }

    void instancesGoByTheirLabels() {
        Example game("demo-game");
        Debugger debugger(game);
        VERIFY_CONTAINS(debugger.ask("break enter Hostile/* for Slime_2")["warning"].toString(), "yet");
        const QJsonValue stopped = debugger.ask("wait")["stopped_by"];
        QCOMPARE(stopped["label"], "Slime_2");
        QCOMPARE(pathOf(stopped["stack"]), "Hostile/Chase");
        QCOMPARE(pathOf(debugger.ask("select Slime_2")["stacks"]["enemy"]), "Hostile/Chase");

        const QJsonValue enemy = entryWith(debugger.ask("stack")["machines"], "name", "enemy");
        QCOMPARE(enemy["label"], "Slime_2");
        QCOMPARE(enemy["shape"], "nested");
        QCOMPARE(enemy["parent"]["state"], "Gameplay");
        const QJsonArray byTime = debugger.ask("instances enemy time")["instances"].toArray();
        QCOMPARE(byTime.last()["label"], "Slime_2");
        QVERIFY(byTime.first()["time_in_state_ns"].toDouble() > byTime.last()["time_in_state_ns"].toDouble());

        QCOMPARE(pathOf(debugger.ask("force Calm/Wander")["stacks"]["enemy"]), "Calm/Wander");
        QVERIFY(entryWith(debugger.ask("recipes")["recipes"], "text", "enemy:Hostile/Attack").isObject());
        VERIFY_CONTAINS(debugger.stackAfter("select enemy Slime_999"), "no instance Slime_999");
    }

    void restartRelaunchesIntoTheCursorsStack() {
        Example game("demo-game");
        Debugger debugger(game);
        debugger.ask("break enter Options over Pause");
        debugger.ask("wait");
        debugger.ask("select screens");
        QCOMPARE(debugger.stackAfter("back"), "Gameplay/Pause");
        const QJsonValue restarted = debugger.ask("restart");
        QCOMPARE(restarted["error"].toString(), "");
        QCOMPARE(pathOf(restarted["stacks"]["screens"]), "Gameplay/Pause");
        QCOMPARE(restarted["paused"], true);
        VERIFY_CONTAINS(restarted["warning"].toString(), "not the game's data");
        QVERIFY(game.finish() >= 0);
        QVERIFY(restarted["pid"].toInt() != static_cast<int>(game.pid()));
        QCOMPARE(debugger.ask("force Gameplay/Pause/Options")["ok"], true);
        QCOMPARE(debugger.ask("breakpoints")["breakpoints"][0]["hits"], 1);
    }

    void restartSaysWhenItCannot() {
        PuppetGame game;
        Debugger debugger(game);
        VERIFY_CONTAINS(debugger.stackAfter("restart"), "error: cannot restart here: no recipe");
        QVERIFY(game.perform("push Unharmed") > 0);
    }

    void restartSparesAGameThatItCouldNotStartAgain() {
        const QString path = m_sandbox->path("game");
        QVERIFY(QFile::copy(program("plain-c-game"), path));
        Example game(path);
        Debugger debugger(game);
        QCOMPARE(debugger.stackAfter("force Play"), "Play");
        const QFile::Permissions permissions = QFile::permissions(path);
        QVERIFY(QFile::setPermissions(path, QFile::ReadOwner));
        VERIFY_CONTAINS(debugger.stackAfter("restart"), "is not executable");
        QCOMPARE(debugger.stackAfter("step"), "Play");

        // Only trying shows that this one cannot be started. The old run is kept for another try.
        QVERIFY(QFile::rename(path, path + ".good"));
        QVERIFY(QFile::setPermissions(m_sandbox->write("game", "#!/no/such/interpreter\n"), permissions));
        const QString refusal = debugger.stackAfter("restart");
        VERIFY_CONTAINS(refusal, "error: ");
        const QJsonValue after = debugger.ask("stack");
        QCOMPARE(pathOf(after["stacks"]["screens"]), "Play");
        QVERIFY(after["end"].isString());

        QVERIFY(QFile::remove(path) && QFile::rename(path + ".good", path));
        QVERIFY(QFile::setPermissions(path, permissions));
        QCOMPARE(debugger.stackAfter("restart"), "Play");
    }

    void aQuotedRecipeIsOneNameAlsoBeforeTheFirstFrame() {
        Process game(program("puppet-game"),
                     {"push Menu; recipe a 1;switch,Short; recipe screens:a 1;switch,Whole"},
                     {"STATESCOPE_WAIT=600"});
        Debugger debugger(game);
        QCOMPARE(debugger.stackAfter("force \"screens:a\""), "Whole");
        QCOMPARE(debugger.stackAfter("force screens:a"), "Short");
        VERIFY_CONTAINS(debugger.stackAfter("force " + QByteArray(1'000'000, 'x')), "too long");
    }

    void deletingABreakpointOfAFrozenGameSaysThatItHasNotArrived() {
        PuppetGame game;
        Debugger debugger(game, {"--timeout", "2"});
        QCOMPARE(debugger.ask("break enter Pause")["number"], 1);
        game.signal(SIGSTOP);
        QVERIFY(eventually([&] { return isStopped(game.pid()); }));
        VERIFY_CONTAINS(debugger.stackAfter("delete 1"), "the game is frozen");
    }

    void aRefusedBreakpointIsNotListed() {
        PuppetGame game;
        Debugger debugger(game);
        QCOMPARE(debugger.ask("break enter " + QByteArray(17'000, 'x'))["ok"], false);
        QCOMPARE(debugger.ask("break enter Pause")["number"], 1);
        QCOMPARE(debugger.ask("breakpoints")["breakpoints"].toArray().size(), 1);
    }

    void mistakesNameTheNearestAndLeaveTheGameAlone() {
        Example game("demo-game");
        Debugger debugger(game);
        const QJsonValue before = debugger.ask("step 5");
        const std::pair<QByteArray, const char*> mistakes[] = {
            {"stpe", "unknown command \"stpe\"; did you mean \"step\"?"},
            {"step -1", "not \"-1\""},
            {"step 1 2", "usage: step [FRAMES]"},
            {"next screen", "did you mean \"screens\"?"},
            {"break enter Pasue in screens", "unknown state \"Pasue\"; did you mean \"Pause\"?"},
            {"break enter Shop in screens", "unknown state \"Shop\""},
            {"break entre Pause", "did you mean \"enter\"?"},
            {"break finding hicth", "did you mean \"hitch\"?"},
            {"force Gamplay", "Gameplay\"?"},
            {"force level=0", "refused"},
            {"delete 4", "no breakpoint 4"},
            {"goto 99999", "not \"99999\""},
            {"select enemys", "unknown machine"},
            {"save /no/such/folder/file", "its folder does not exist"},
            {"\xff\x1b\"", "unknown command"},
            {QByteArray(2 << 20, 'x'), "the line is longer"},
        };
        for (const auto& [command, message] : mistakes) {
            const QJsonValue answer = debugger.ask(command);
            QCOMPARE(answer["ok"], false);
            VERIFY_CONTAINS(answer["error"].toString(), message);
        }
        const QJsonValue after = debugger.ask("stack");
        for (const char* key : {"paused", "frame", "stacks"})
            QCOMPARE(after[key], before[key]);
    }

    void awkwardNamesAreJsonStrings() {
        PuppetGame game;
        Debugger debugger(game);
        QCOMPARE(debugger.ask("break enter \"Level 1: the end\"")["ok"], true);
        QCOMPARE(debugger.stackAfter("force \"level\"=\"1: the\\u0020end\""), "Level 1: the end");
        QCOMPARE(debugger.ask("wait")["breakpoint"], 1);
    }

    void aForceThatTimesOutLeavesAPausedGamePaused() {
        PuppetGame game;
        QVERIFY(game.perform("recipe endless 2") > 0);
        Debugger patient(game);
        QCOMPARE(patient.ask("pause")["paused"], true);
        Debugger impatient(game, {"--timeout", "1"});
        VERIFY_CONTAINS(impatient.stackAfter("force endless"), "error: timed out");
        QTRY_COMPARE_WITH_TIMEOUT(patient.ask("stack")["paused"], true, kPatienceMs);
    }

    void waitingEndsWithTheTimeOrTheGame() {
        PuppetGame game;
        Debugger impatient(game, {"--timeout", "1"});
        VERIFY_CONTAINS(impatient.stackAfter("wait"), "error: timed out");
        VERIFY_CONTAINS(impatient.stackAfter("next"), "error: timed out");
        // The `next` that was given up on must not stop the game now.
        QVERIFY(game.perform("push Pause") > 0 && game.perform("push Options") > 0);

        Debugger patient(game);
        patient.ask("stack");
        patient.write("wait");
        game.write("exit 0");
        VERIFY_CONTAINS(jsonOf(patient.nextLine())["error"].toString(), "the game has ended");
        QCOMPARE(patient.stackAfter("stack"), "Menu/Pause/Options");
        const QString path = m_sandbox->path("after the end.statescope");
        QCOMPARE(patient.ask("save " + path.toUtf8())["ok"], true);
        QCOMPARE(jsonOf(statescope({"show", "--json", path}).out)["end"], "exited");
        QCOMPARE(patient.ask("quit")["ok"], true);
        QCOMPARE(patient.finish(), 0);
    }

    void aCommandThatIsTooLongFailsAndTheNextOneWorks() {
        PuppetGame game;
        Debugger debugger(game);
        const QByteArray name(17'000, 'x');
        VERIFY_CONTAINS(debugger.stackAfter("force Play=" + name), "error: The command is too long");
        VERIFY_CONTAINS(debugger.stackAfter("break enter " + name), "at most 16 KiB");
        // The condition fits, but its record does not.
        VERIFY_CONTAINS(debugger.stackAfter("break enter " + name.left(16'375)), "The command is too long");
        QCOMPARE(debugger.stackAfter("force Play"), "Play");
    }

    void aClientThatLeavesOrIsKilledResumesTheGame() {
        PuppetGame game;
        for (const bool killed : {false, true}) {
            Debugger debugger(game);
            debugger.ask("break any hold");
            const QJsonValue paused = debugger.ask("pause");
            QCOMPARE(paused["paused"], true);
            killed ? debugger.signal(SIGKILL) : debugger.closeInput();
            QVERIFY(game.perform("push Free") > paused["frame"].toInt());
        }
    }

    void aGameIsReachedOverTcpWithItsToken() {
        PuppetGame game("push Menu", {"STATESCOPE_LISTEN=0", "STATESCOPE_TOKEN=open sesame"});
        QVERIFY(eventually([&] { return game.err().contains('\n'); }));
        const QString address = QString(game.err()).section("Listening on ", 1).trimmed();
        QVERIFY2(address.startsWith("127.0.0.1:"), game.err());
        const auto errorOf = [](const QString& where, const QString& token) {
            const Finished finished = statescope({"show", "--connect", where, "--token", token});
            return finished.exitCode == 2 ? finished.err : "it did not fail";
        };
        VERIFY_CONTAINS(errorOf(address, "wrong"), "refused the token");
        VERIFY_CONTAINS(errorOf("127.0.0.1", "open sesame"), "write HOST:PORT");
        QCOMPARE(
            jsonOf(statescope({"show", "--json", "--connect", address, "--token", "open sesame"}).out)["end"],
            "running");

        Process debugger(program("statescope"), {"debug", "--json", "--connect", address},
                         {"STATESCOPE_TOKEN=open sesame"});
        debugger.write("pause\nstep 3\nforce Play\nrestart");
        const int frame = jsonOf(debugger.nextLine())["frame"].toInt();
        QCOMPARE(jsonOf(debugger.nextLine())["frame"], frame + 3);
        QCOMPARE(pathOf(jsonOf(debugger.nextLine())["stacks"]["screens"]), "Play");
        VERIFY_CONTAINS(debugger.nextLine(), "cannot restart a game that is reached over TCP");

        const QString path = m_sandbox->path("remote.statescope");
        Process recorder(program("statescope"),
                         {"record", "--connect", address, "--token", "open sesame", "-o", path});
        QVERIFY(eventually([&] { return recorder.err().contains("Ctrl-C"); }));
        game.signal(SIGKILL);
        QCOMPARE(recorder.finish(), 0);
        VERIFY_CONTAINS(recorder.err(), "connection to the game was lost");
        QCOMPARE(jsonOf(statescope({"show", "--json", path}).out)["end"], "unknown");
    }

    void aRefusedConnectionIsExplained() {
        // Bound but not listening: the port is ours, and refuses.
        QTcpSocket holder;
        QVERIFY(holder.bind(QHostAddress(QHostAddress::LocalHost)));
        const Finished finished = statescope(
            {"debug", "--token", "t", "--connect", "127.0.0.1:" + QString::number(holder.localPort())});
        QCOMPARE(finished.exitCode, 2);
        VERIFY_CONTAINS(finished.err, "Connection refused; start the game with STATESCOPE_LISTEN");
    }

    void itStopsAtAFinding() {
        PuppetGame game;
        Debugger debugger(game);
        debugger.ask("break finding pop-empty");
        game.write("pop; pop");
        QCOMPARE(debugger.ask("wait")["paused"], true);
        QCOMPARE(entryWith(debugger.ask("findings")["findings"], "rule", "pop-empty")["severity"], "error");
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestDebug)
#include "test_debug.moc"
