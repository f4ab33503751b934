// Restart here: the choice of recipe and argument, and the way back to a crash that no inspector saw.
#include "cli/answers.h"
#include "debugger/recipes.h"
#include "debugger/restart_plan.h"
#include "history/queries.h"
#include "support/clients.h"

#include <QRegularExpression>
#include <QTest>

#include <csignal>

using namespace testing;

namespace {

/// "RECIPE", then what it skips, the other way, and the remark; or the error.
QString planText(const inspector::History& history, const char* machine) {
    using namespace inspector;
    const Result<RestartPlan> plan =
        planRestart(history, mainInstance(history, findMachine(history, machine)), history.now);
    if (!plan)
        return "error: " + QString::fromStdString(plan.error());
    QStringList parts{plan->nearest.recipe.c_str(), skippedText(plan->nearest).c_str(),
                      plan->lower.value_or(RestartWay{}).recipe.c_str(), plan->machineRemark.c_str()};
    parts.removeAll("");
    return parts.join(" | ");
}

QJsonArray listedGames() {
    return jsonOf(testing::statescope({"list", "--json"}).out).toArray();
}

/// The answers of `statescope debug --json`.
QList<QJsonValue> debug(const QStringList& source, const QByteArray& commands) {
    QList<QJsonValue> answers;
    for (const QByteArray& line :
         testing::statescope(QStringList{"debug", "--json"} + source, commands).out.split('\n'))
        answers << jsonOf(line);
    return answers;
}

QList<QByteArray> environmentOf(const QJsonValue& restarted) {
    return readFile(QString("/proc/%1/environ").arg(restarted["pid"].toInt())).split('\0');
}

} // namespace

class TestRestart : public QObject {
    Q_OBJECT

    std::optional<Sandbox> m_sandbox;

private slots:
    void initTestCase() { qputenv("SDL_VIDEODRIVER", "dummy"); }
    void init() { m_sandbox.emplace(); }
    void cleanup() {
        for (const QJsonValue game : listedGames()) {
            if (game["status"] != "crashed")
                ::kill(game["pid"].toInt(INT32_MAX), SIGKILL);
        }
    }

    void choosesTheRecipeAndItsArgument_data() {
        QTest::addColumn<QString>("start");
        QTest::addColumn<QByteArray>("played");
        QTest::addColumn<QString>("plan");
        const auto row = [](const char* name, const char* start, const QByteArray& played, const char* plan) {
            QTest::newRow(name) << start << played << plan;
        };
        const QByteArray level = "recipe Level 1;switch,Level | start | tick 2 | ";
        const QByteArray xmas = level + "switch Level | detail xmas06 | ";
        const QByteArray anyStack = "state Level | state Pause | stack-recipe | ";
        row("detail", "", xmas + "tick", "Level=xmas06");
        row("separators", "", level + "push Level | detail a=b:c/d\\=", "Level=a=b:c/d\\=");
        row("argument", "Level=7", level + "tick", "Level=7");
        row("argument before a title", "Level=7", level + "detail Snow%20Day", "Level=7");
        row("a later detail before the argument", "Level=7", level + "detail 7 | tick 2 | detail 8",
            "Level=8");
        row("a later visit", "Level=7", level + "switch Menu | switch Level", "Level");
        row("a later visit's detail", "Level=7", xmas + "tick", "Level=xmas06");
        row("a requested change", "Level=7",
            "recipe Level 1;request,switch,Level | start | tick 9 | switch Level | tick", "Level=7");
        row("a queued change", "Level=7", "recipe Level 1;later,switch,Level | start | tick 9", "Level=7");
        row("over frames", "boss=2", "recipe boss 2;switch,Level 2 1;push,Talk | start | tick 9", "boss=2");
        row("not its last visit", "boss=2", "recipe boss 1;switch,Level;push,Talk | " + level + "pop",
            "Level");
        row("another name", "stage=7", "recipe stage 1;switch,Level | " + xmas + "tick", "Level=xmas06");
        row("seen to reach", "stage=7",
            "recipe stage 1;switch,Level | start | tick 2 | switch Level | detail 9", "stage=9");
        row("start only", "", "start-recipe Level 1 | push Level | detail 3", "Level=3");
        row("lower state", "", xmas + "push Pause | push Options",
            "Level=xmas06 | Pause / Options have no recipe.");
        row("lower argument", "Level=7", level + "push Pause", "Level=7 | Pause has no recipe.");
        row("any stack", "", anyStack + "push Level | detail xmas06 | push Pause", "Level/Pause=xmas06");
        row("two details", "", anyStack + "push Level | detail xmas06 | push Pause | detail map",
            "Level/Pause=map | Level=xmas06");
        row("the top's own recipe", "", xmas + "recipe Pause 1 | push Pause", "Pause | Level=xmas06");
        row("a name that swallows the argument", "", xmas + "recipe Level=xmas06 1",
            R"(error: the recipe "Level" cannot be given "xmas06" as its argument)");
        row("a set has no lower state", "", "shape set | " + xmas + "push Map",
            R"(error: no recipe of "screens" is known to reach "Level/Map"; declare its states and offer )"
            "statescope_stack_recipe()");
    }
    void choosesTheRecipeAndItsArgument() {
        QFETCH(QString, start);
        QFETCH(QByteArray, played);
        Puppet game({"STATESCOPE_START=" + start});
        QVERIFY(game.ask("use screens | " + played) != "no answer");
        QTEST(planText(Follower(game.journal()).history(), "screens"), "plan");
    }

    void choosesAMachineThatCanBeStarted_data() {
        QTest::addColumn<QByteArray>("played");
        QTest::addColumn<QString>("plan");
        const QByteArray screens = "use screens | recipe Level 1 | push Level | ";
        const QByteArray boss = "use boss | recipe Rage 1 | push Rage";
        QTest::newRow("open from the start") << screens + boss << "boss:Rage";
        QTest::newRow("no recipes") << screens + "use boss | push Rage"
                                    << R"(Level | That is a recipe of "screens", since "boss" has none.)";
        QTest::newRow("opened later")
            << screens + "tick 500 | push Talk | pop | " + boss
            << R"(screens:Level | That is a recipe of "screens", since "boss" is not open when the game starts.)";
        QTest::newRow("one of many")
            << screens + boss + " | open boss"
            << R"(screens:Level | That is a recipe of "screens", since "boss" is only a part of the game.)";
        QTest::newRow("nothing can be started")
            << "use screens | push Menu | tick 500 | switch Level | " + boss
            << R"(error: "boss" is not open when the game starts, so a forced start would not reach it; force )"
               "its recipe in the running game";
    }
    void choosesAMachineThatCanBeStarted() {
        QFETCH(QByteArray, played);
        Puppet game;
        QVERIFY(game.ask(played) != "no answer");
        QTEST(planText(Follower(game.journal()).history(), "boss"), "plan");
    }

    void keepsTheArgumentAndTheGamesOwnEnvironment() {
        qputenv("ONLY_THE_INSPECTORS", "1");
        Process game("env", {"-u", "ONLY_THE_INSPECTORS", "SECRET=a b=c", "STATESCOPE_START=level=7",
                             program("demo-game")});
        QVERIFY(eventually([] { return !listedGames().empty(); }));
        Debugger debugger(game);
        debugger.ask("step 2");
        const QString recording = m_sandbox->path("run.statescope");
        QCOMPARE(debugger.ask("save " + recording.toUtf8())["ok"], true);
        QVERIFY(!readFile(recording).contains("SECRET"));

        VERIFY_CONTAINS(debugger.stackAfter("restart levle=2"), "Did you mean");
        QVERIFY(!game.hasEnded());
        debugger.ask("select enemy");
        for (int time = 0; time < 2; ++time) {
            const QJsonValue restarted = debugger.ask("restart");
            QCOMPARE(restarted["recipe"], "level=7");
            QCOMPARE(pathOf(restarted["stacks"]["screens"]), "Gameplay");
            QVERIFY(environmentOf(restarted).contains("SECRET=a b=c"));
            QVERIFY(!environmentOf(restarted).contains("ONLY_THE_INSPECTORS=1"));
            QVERIFY(!restarted["remark"].toString().contains("environment"));
        }
        qunsetenv("ONLY_THE_INSPECTORS");

        VERIFY_CONTAINS(debugger.stackAfter("force seed=5"), "works only as the game starts");
        QCOMPARE(entryWith(debugger.ask("recipes")["recipes"], "name", "seed")["start_only"], true);
        QCOMPARE(debugger.stackAfter("restart seed=5"), "Gameplay");
        QCOMPARE(debugger.stackAfter("restart level=0").count("the levels are 1 to 99"), 1);
    }

    void goesToTheNearestLowerState() {
        Process game(program("plain-c-game"), {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=600"});
        QVERIFY(eventually([] { return !listedGames().empty(); }));
        const QList<QJsonValue> answers =
            debug({"--pid", game.pidText()}, "break enter Pause\nwait\nrestart");
        QCOMPARE(pathOf(answers.value(1)["stacks"]["screens"]), "Play/Pause");
        QCOMPARE(pathOf(answers.value(2)["stacks"]["screens"]), "Play");
        QCOMPARE(pathOf(answers.value(2)["skipped"]), "Pause");
        VERIFY_CONTAINS(answers.value(2)["remark"].toString(), "Pause has no recipe.");
    }

    void returnsToACrashThatNoInspectorSaw() {
        Process game(program("demo-game"), {"--autoplay", "1", "--fast", "--bug", "crash-level2"},
                     {"STATESCOPE_CAPTURE=crash"});
        QCOMPARE(game.finish(), 128 + SIGSEGV);
        const QString journal = listedGames().at(0)["journal"].toString();

        const QString report = testing::statescope({"show", journal}).out;
        const QByteArray source = readFile(sourceFile("examples/demo-game/world.cpp"));
        const qsizetype line = source.first(source.indexOf("m_loot->x =")).count('\n') + 1;
        for (const char* part : {"SIGSEGV", "Gameplay (level2)", "Space", "entered level2", "beat Slime_"})
            VERIFY_CONTAINS(report, part);
        VERIFY_CONTAINS(report, QRegularExpression("\\blevel\\W+2\\b"));
        VERIFY_CONTAINS(report, "world.cpp:" + QString::number(line));

        const QString recording = m_sandbox->path("crash.statescope");
        QCOMPARE(testing::statescope({"export", journal, "-o", recording}).exitCode, 0);
        QList<QJsonValue> answers = debug({recording}, "restart\nrestart --trust");
        VERIFY_CONTAINS(answers.value(0)["error"].toString(), R"("--bug" "crash-level2")");
        QCOMPARE(answers.value(1)["recipe"], "screens:Gameplay=level2");
        cleanup();

        answers = debug({journal}, "restart\nvalues\ncontinue\nwait");
        QCOMPARE(answers.value(0)["recipe"], "screens:Gameplay=level2");
        QCOMPARE(pathOf(answers.value(0)["stacks"]["screens"]), "Gameplay");
        VERIFY_CONTAINS(answers.value(0)["remark"].toString(), "environment");
        QCOMPARE(entryWith(answers.value(1)["values"], "name", "level")["value"].toVariant().toString(), "2");
        // It crashes again, and that is captured too.
        const QString again = entryWith(listedGames(), "pid", answers.value(0)["pid"])["journal"].toString();
        VERIFY_CONTAINS(testing::statescope({"show", again}).out, "world.cpp:" + QString::number(line));
    }
};

QTEST_GUILESS_MAIN(TestRestart)
#include "test_restart.moc"
