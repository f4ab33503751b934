// A game written against 0.1.0 is found and steered as it was, with that release's hook and with today's.
#include "cli/answers.h"
#include "compatibility/release.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTest>

#include <csignal>

using namespace testing;

namespace {

QJsonArray listedGames() {
    return jsonOf(statescope({"list", "--json"}).out).toArray();
}

} // namespace

class TestReleaseSteering : public QObject {
    Q_OBJECT

    std::unique_ptr<ReleaseSandbox> m_sandbox;

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("the hook of 0.1.0") << "game-0.1.0";
        QTest::newRow("today's hook") << "game-today";
    }
    void init() { m_sandbox = std::make_unique<ReleaseSandbox>(); }
    void cleanup() {
        // The game that `restart` launched.
        for (const QJsonValue game : listedGames()) {
            if (game["status"] != "crashed")
                ::kill(game["pid"].toInt(INT32_MAX), SIGKILL);
        }
        m_sandbox.reset();
    }

    void everyDebugCommandAnswersAsItDid() {
        QFETCH_GLOBAL(QString, name);
        const Process game(program(name), {}, {"STATESCOPE_WAIT=600"});
        QVERIFY(eventually([] { return !listedGames().isEmpty(); }));
        const QJsonObject listed{
            {"pid", qint64{game.pid()}}, {"name", name}, {"status", "*"}, {"journal", "*"}};
        QCOMPARE(difference(QJsonArray{listed}, listedGames()), "");

        Debugger debugger(game, {"--flow", "no-hitches.json", "--timeout", "50"});
        QByteArrayList expected = readFile("expected/debug.jsonl").trimmed().split('\n');
        const QStringList commands = releaseLines("debug-commands.txt");
        QCOMPARE(expected.size(), commands.size());
        QStringList used;
        for (const QString& command : commands) {
            QCOMPARE(difference(jsonOf(expected.takeFirst()), debugger.ask(command.toUtf8()), command + ": "),
                     "");
            used += command.section(' ', 0, 0);
        }
        QCOMPARE(debugger.finish(), 0);
        QCOMPARE(
            pathOf(jsonOf(statescope({"show", "--json", "saved.statescope"}).out)["machines"][0]["stack"]),
            "Game/Pause");

        const QString help =
            QString(readFile("help/debug.txt")).section("Commands:\n", 1).section("\n\n", 0, 0);
        for (const QString& line : help.split('\n'))
            QVERIFY2(used.contains(line.trimmed().section(' ', 0, 0)), qPrintable(line));
    }

    void onlyTodaysHookTakesTheNewConditions() {
        QFETCH_GLOBAL(QString, name);
        const Process game(program(name), {}, {"STATESCOPE_WAIT=600"});
        QVERIFY(eventually([] { return !listedGames().isEmpty(); }));
        Debugger debugger(game);
        QCOMPARE(debugger.stackAfter("pause"), "Menu");
        for (const char* condition : {"break enter Opt*", "break enter Pause for #1", "break enter Pause (a)",
                                      "break value lives < 2"}) {
            const QJsonValue answer = debugger.ask(condition);
            QCOMPARE(answer["ok"], name == "game-today");
            QCOMPARE(answer["error"].toString().contains("older than the inspector"), name != "game-today");
        }
    }

    void theVariablesMeanWhatTheyDid() {
        QFETCH_GLOBAL(QString, name);
        Process game(program(name), {},
                     {"STATESCOPE_NAME=Renamed", "STATESCOPE_START=Game/Pause", "STATESCOPE_WAIT=600",
                      "STATESCOPE_MEMORY=2", "STATESCOPE_LISTEN=0", "STATESCOPE_TOKEN=sesame"});
        const QRegularExpression address(R"((127\.0\.0\.1:\d+)\n)");
        QVERIFY(
            eventually([&] { return QString(game.err()).contains(address) && !listedGames().isEmpty(); }));
        const QJsonValue listed = listedGames().first();
        QCOMPARE(listed["name"], "Renamed");
        const QFileInfo journal(listed["journal"].toString());
        QCOMPARE(journal.path(), m_sandbox->path("run"));
        QVERIFY(journal.size() <= 2 << 20);

        const QJsonValue answer =
            jsonOf(run(program("statescope"),
                       {"debug", "--json", "--connect", address.match(game.err()).captured(1)}, "step 3\n",
                       {"STATESCOPE_TOKEN=sesame"})
                       .out);
        QCOMPARE(answer["frame"], 3);
        QCOMPARE(pathOf(answer["stacks"]["screens"]), "Game/Pause");
    }

    void itIsLaunchedBehindAScriptAndRecordedToItsCrash() {
        QFETCH_GLOBAL(QString, name);
        Process runner(program("statescope"), {"run", "--start", "level=2", "-o", "ran.statescope", "--",
                                               "sh", "-c", "\"$0\"; exit 7", program(name)});
        const auto machine = [] {
            return jsonOf(statescope({"show", "--json", "ran.statescope"}).out)["machines"][0];
        };
        QVERIFY(eventually([&] { return machine()["transitions"] == 6; }));
        ::kill(listedGames().at(0)["pid"].toInt(INT32_MAX), SIGKILL);
        QCOMPARE(runner.finish(), 7);
        QCOMPARE(pathOf(machine()["stack"]), "Game/Pause/Options");
        QCOMPARE(machine()["edges"][0]["forced"], true);
        QCOMPARE(jsonOf(statescope({"show", "--json", "ran.statescope"}).out)["end"], "crashed");
    }
};

QTEST_GUILESS_MAIN(TestReleaseSteering)
#include "test_release_steering.moc"
