// A game that says it is dying of an error, as each source and command sees it.
#include "cli/answers.h"
#include "support/clients.h"

#include <QTest>

using namespace testing;
using inspector::Ending;

namespace {

/// "crashed: MESSAGE", as `show` has it.
QString endOf(const QString& source, const QByteArray& input = {}) {
    const QJsonValue shown = jsonOf(testing::statescope({"show", "--json", source}, input).out);
    return shown["end"].toString() + ": " + shown["failure"].toString("none");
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
