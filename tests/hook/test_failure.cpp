// A game that says it is dying of an error, or whose signal is captured, as each source and command sees it.
#include "cli/answers.h"
#include "journal/shrink.h"
#include "support/clients.h"

#include <QTest>

#include <csignal>

using namespace testing;
using inspector::Ending;

namespace {

/// "crashed: MESSAGE", as `show` has it.
QString endOf(const QString& source, const QByteArray& input = {}) {
    const QJsonValue shown = jsonOf(testing::statescope({"show", "--json", source}, input).out);
    return shown["end"].toString() + ": " + shown["failure"].toString("none");
}

const QStringList kCapture{"STATESCOPE_CAPTURE=crash"};

/// The index of the first call that is in that line of the puppet's crashes, or -1.
int depthOfLine(const History& history, const QByteArray& line) {
    for (size_t depth = 0; depth < history.failureCalls.size(); ++depth) {
        const inspector::CallFrame& call = history.failureCalls[depth];
        const QString address = QString::number(call.address - 1, 16);
        if (call.module == puppetProgram().toStdString() &&
            run("addr2line", {"-i", "-e", puppetProgram(), address}).out.contains("crashes.cpp:" + line))
            return static_cast<int>(depth);
    }
    return -1;
}

} // namespace

class TestFailure : public QObject {
    Q_OBJECT

private slots:
    void anExitAfterItIsACrashOnTheSocketAndInTheJournal() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open screens | push 0 Menu | failed " + word("no such level") + " | failed later");
        const QString journal = game.journal();
        Client client(journal);
        QCOMPARE(client.catchUp().ending, Ending::Running);
        QCOMPARE(client.history().failure.value_or(""), "no such level");
        VERIFY_CONTAINS(testing::statescope({"debug", "--pid", game.pidText()}, "stack\n").out,
                        "the game failed: no such level");
        game.tell("exit 0");
        QCOMPARE(game.finish(), 0);
        QVERIFY(client.readUntil([&] { return client.history().ending != Ending::Running; }));
        QCOMPARE(client.history().ending, Ending::Crashed);

        QCOMPARE(endOf(journal), "crashed: no such level");
        VERIFY_CONTAINS(testing::statescope({"list"}).out, "crashed");
        VERIFY_CONTAINS(testing::statescope({"show", journal}).out, "The game failed: no such level\n");
        const Finished checked = testing::statescope({"check", journal});
        QCOMPARE(checked.exitCode, 1);
        VERIFY_CONTAINS(checked.out, "The game failed: no such level. Its last transition");
    }

    void theMessageOutlivesAWrapAndAKill() {
        const Sandbox sandbox;
        Puppet game({"STATESCOPE_MEMORY=2"});
        game.ask("open screens | failed " + QByteArray(4095, 'x') + "é | flood 0 60000");
        const QString journal = game.journal();
        game.kill();
        Follower follower(journal);
        QVERIFY(follower.history().lost > 0);
        QCOMPARE(follower.history().failure.value_or(""), std::string(4095, 'x'));
    }

    void itNeedsNeitherAMessageNorAMachine() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("failed ~");
        const QString journal = game.journal();
        QCOMPARE(game.quit(), 0);
        const Finished checked = testing::statescope({"check", journal});
        QCOMPARE(checked.exitCode, 1);
        VERIFY_CONTAINS(checked.out, "The game failed without a message.");
    }

    void aRecordingKeepsItWithTheExitCodeAlsoWhenCutOrExported() {
        const Sandbox sandbox;
        const QString recording = sandbox.path("run.statescope");
        const Finished game = testing::statescope({"run", "-o", recording, "--", puppetProgram()},
                                                  "open screens\npush 0 Menu\nfailed a%0A%1Bb%FF\nexit 3\n");
        QCOMPARE(game.exitCode, 3);
        VERIFY_CONTAINS(game.err, "the game failed: a");
        const QString expected = QString("crashed: a\n\033b") + QChar(QChar::ReplacementCharacter);
        QCOMPARE(endOf(recording), expected);
        const QByteArray text = testing::statescope({"show", recording}).out;
        VERIFY_CONTAINS(text, "crashed with code 3");
        QVERIFY(!(text + game.err + testing::statescope({"check", recording}).out).contains('\033'));

        QCOMPARE(endOf(sandbox.write("cut.statescope", readFile(recording).chopped(60))), expected);
        QCOMPARE(endOf("-", testing::statescope({"export", recording, "--format", "jsonl", "-o", "-"}).out),
                 expected);
    }

    void aCapturedCrashHasItsSignalAndItsLine_data() {
        QTest::addColumn<QByteArray>("commands");
        QTest::addColumn<int>("status");
        QTest::addColumn<int>("signal");
        QTest::addColumn<bool>("lineIsFirst");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* handler, const char* how, int status, int signal, bool lineIsFirst,
                            const char* message = "none") {
            const QByteArray install = *handler ? "handler " + QByteArray(handler) : QByteArray();
            QTest::addRow("%s %s", handler, how)
                << install + " | open screens | push 0 Level | tick | crash " + how << status << signal
                << lineIsFirst << message;
        };
        for (const char* how : {"write", "call", "thread"})
            row("", how, 128 + SIGSEGV, 11, true);
        row("", "in-hook", 128 + SIGSEGV, 11, false);
        row("", "assert", 128 + SIGABRT, 6, false, "lives >= 0");
        row("", "throw", 128 + SIGABRT, 6, false, "no level 7");
        row("", "chained", 128 + SIGFPE, 8, false);
        row("", "failed", 1, 0, true, "no such level");
        row("default", "write", 128 + SIGSEGV, 11, true);
        row("exit", "write", 3, 11, true);
        row("exit", "call", 3, 11, true);
        row("abort", "write", 128 + SIGABRT, 11, true);
    }

    void aCapturedCrashHasItsSignalAndItsLine() {
        QFETCH(QByteArray, commands);
        QFETCH(int, status);
        QFETCH(int, signal);
        QFETCH(bool, lineIsFirst);
        QFETCH(QString, message);
        const Sandbox sandbox;
        Puppet game(kCapture);
        game.tell(commands);
        QCOMPARE(game.finish(), status);
        QCOMPARE(game.err().count("handled"), commands.startsWith("handler") ? 1 : 0);
        const QString journal = journalsIn(sandbox.path("run")).value(0);
        QVERIFY(statescope::journal::shrinkJournal(QFile::encodeName(journal), true) > 0);
        Follower follower(journal);
        const History& history = follower.history();
        QCOMPARE(history.ending, Ending::Crashed);
        QCOMPARE(history.signal, signal);
        VERIFY_CONTAINS(history.failure.value_or("none").c_str(), message);
        const int depth = depthOfLine(history, game.nextLine("line "));
        QVERIFY2(lineIsFirst ? depth == 0 : depth > 0, qPrintable(QString::number(depth)));
        QVERIFY(history.failureCalls.size() > 2);
    }

    void aHandlerThatExitsWithZeroHidesNoCrashFromItsLauncher() {
        const Sandbox sandbox;
        const QString recording = sandbox.path("run.statescope");
        const Finished game = run(program("statescope"), {"run", "-o", recording, "--", puppetProgram()},
                                  "handler exit-0\nopen screens\ncrash write\n", kCapture);
        QCOMPARE(game.exitCode, 0);
        const inspector::HistoryPtr history = historyOf(readFile(recording));
        QCOMPARE(history->ending, Ending::Crashed);
        QCOMPARE(history->signal, 11);
        QVERIFY(!history->failureCalls.empty());
    }

    void aStackOverflowIsCaptured() {
        for (const QByteArray how : {"overflow", "thread-overflow"}) {
            const Sandbox sandbox;
            Puppet game(kCapture);
            game.ask("open screens");
            Follower follower(game.journal());
            game.tell("crash " + how);
            QCOMPARE(game.finish(), 128 + SIGSEGV);
            QCOMPARE(follower.history().signal, 11);
            QCOMPARE(follower.history().failureCalls.size(), 32U);
        }
    }

    void aSignalFromOutsideStillEndsTheGame() {
        const Sandbox sandbox;
        Puppet game(kCapture);
        game.ask("open screens | crash nothing");
        Follower follower(game.journal());
        game.signal(SIGBUS);
        QCOMPARE(game.finish(), 128 + SIGBUS);
        QCOMPARE(follower.history().signal, 7);
    }

    void aSignalThatTheGameSurvivesIsNoCrash() {
        for (const QByteArray kind : {"jump", "unlock"}) {
            const QByteArray survive = "handler " + kind + " | open screens | tick | crash and-" + kind;
            const Sandbox sandbox;
            Puppet exiting(kCapture);
            exiting.ask(survive);
            Follower exited(exiting.journal());
            QCOMPARE(exiting.quit(), 0);
            QCOMPARE(exited.history().ending, Ending::Exited);
            QVERIFY(exited.history().failureCalls.empty() && journalsIn(sandbox.path("run")).empty());

            Puppet killed(kCapture);
            killed.ask(survive + (kind == "jump" ? " | tick" : ""));
            Follower afterKill(killed.journal());
            killed.kill();
            QCOMPARE(afterKill.history().signal, 0);

            Puppet crashing(kCapture);
            crashing.ask(survive);
            Follower crashed(crashing.journal());
            crashing.tell("crash assert");
            QCOMPARE(crashing.finish(), 128 + SIGABRT);
            QCOMPARE(crashed.history().signal, 6);
            QVERIFY(depthOfLine(crashed.history(), crashing.nextLine("line ")) > 0);
        }
    }

    void onlyCrashInstallsHandlers() {
        const Sandbox sandbox;
        Puppet game({"STATESCOPE_CAPTURE=calls,times"});
        game.ask("open screens");
        Follower follower(game.journal());
        game.tell("crash write");
        QCOMPARE(game.finish(), 128 + SIGSEGV);
        QCOMPARE(follower.history().signal, 0);
    }

    void aLineOfTextSaysItToo() {
        const Sandbox sandbox;
        const QByteArray menu = "{\"stack\": [\"Menu\"]}\n";
        const QByteArray failed = "{\"type\": \"failed\", \"message\": \"index out of range\"}\n";
        QCOMPARE(endOf("-", menu + failed + "{\"stack\": []}\n"), "crashed: index out of range");
        QCOMPARE(testing::statescope({"check", "-"}, menu + failed).exitCode, 1);
        QCOMPARE(endOf("-", menu + "{\"type\": \"failed\", \"job\": 7}\n"), "unknown: none");
    }
};

QTEST_GUILESS_MAIN(TestFailure)
#include "test_failure.moc"
