// Details, the log, notes, values and crashes, as `debug` and `show` tell them; and breakpoints on them.
#include "cli/answers.h"

#include <QTest>

using namespace testing;

namespace {

const char* const kPlayed = "{\"frame\": 1, \"stack\": [\"Menu\"]}\n"
                            "{\"type\": \"log\", \"frame\": 2, \"text\": \"Save file not found\"}\n"
                            "{\"type\": \"input\", \"frame\": 3, \"text\": \"Return\"}\n"
                            "{\"frame\": 4, \"stack\": [\"Menu\", \"Level\"], \"detail\": \"xmas06\"}\n"
                            "{\"type\": \"log\", \"frame\": 5, \"text\": \"autosave \\u001b[31m\"}\n"
                            "{\"frame\": 9, \"stack\": [\"Menu\", \"Level\", \"Pause\"]}\n"
                            "{\"type\": \"failed\", \"message\": \"index out of range\"}\n";

/// One key of each object.
QString eachOf(const QJsonValue& array, const char* key) {
    QStringList values;
    for (const QJsonValue entry : array.toArray())
        values += entry[key].toVariant().toString();
    return values.join('|');
}

QJsonValue lastAnswer(const QString& file, const QByteArray& commands) {
    return jsonOf(statescope({"debug", "--json", file}, commands).out.trimmed().split('\n').last());
}

} // namespace

class TestDebugEvidence : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandbox> m_sandbox;

    QString played() const { return m_sandbox->write("played.jsonl", kPlayed); }

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }

    void aFileCanBeLookedAtButNotSteered() {
        const QString file = played();
        for (const char* looking : {"stack", "history", "who", "times", "values", "stats", "findings",
                                    "machines", "instances", "select main", "goto 1", "back", "live",
                                    "recipes", "breakpoints", "delete", "log", "note", "crash"})
            QVERIFY2(lastAnswer(file, looking)["ok"].toBool(), looking);
        for (const char* steering :
             {"pause", "continue", "step", "next", "wait", "break any", "force Menu", "capture calls"})
            VERIFY_CONTAINS(lastAnswer(file, steering)["error"].toString(), "needs a running game");
        QCOMPARE(lastAnswer(file, "restart")["ok"], false);

        const QJsonValue earlier = lastAnswer(file, "goto 2\nstack");
        QCOMPARE(pathOf(earlier["stacks"]["main"]), "Menu/Level");
        QCOMPARE(pathOf(earlier["machines"][0]["details"]), "/xmas06");
        VERIFY_CONTAINS(statescope({"debug", file}, "history").out, "Level (xmas06) → Pause");
        QCOMPARE(statescope({"debug", m_sandbox->path("missing")}).exitCode, 2);
        VERIFY_CONTAINS(statescope({"debug", "-"}).err, "holds the commands");
    }

    void theLogStandsAmongTheTransitions() {
        const QString file = played();
        QCOMPARE(eachOf(lastAnswer(file, "log")["log"], "type"),
                 "transition|log|input|transition|log|transition");
        QCOMPARE(eachOf(lastAnswer(file, "log SAVE")["log"], "frame"), "2|5");
        QCOMPARE(eachOf(lastAnswer(file, "log 1 save")["log"], "frame"), "5");
        QCOMPARE(eachOf(lastAnswer(file, "goto 2\nlog 1 save")["log"], "frame"), "2");
        QCOMPARE(eachOf(lastAnswer(file, "log \"31\"")["log"], "frame"), "5");
        QCOMPARE(lastAnswer(file, "log 0")["ok"], false);
        const QString text = statescope({"debug", file}, "goto 2\nlog").out;
        QVERIFY(!text.contains('\x1b'));
        VERIFY_CONTAINS(text.section("(the cursor is here)", 1), "autosave");
        QVERIFY(!text.section("(the cursor is here)", 1).contains("Return"));
    }

    void aNoteIsKeptBySavingAndNotLostInSilence() {
        const QString file = played();
        const QString saved = m_sandbox->path("noted.statescope");
        const Finished noted = statescope({"debug", file}, "goto 2\nnote wrong level\nnote again\nsave " +
                                                               saved.toUtf8() + "\nquit");
        QVERIFY2(!noted.out.contains("error") && !noted.err.contains("notes"), noted.out + noted.err);
        QCOMPARE(eachOf(lastAnswer(saved, "note")["notes"], "text"), "wrong level; again");
        QCOMPARE(eachOf(lastAnswer(saved, "log")["log"], "type"),
                 "transition|log|input|transition|note|log|transition");
        QCOMPARE(jsonOf(statescope({"show", "--json", saved}).out)["notes"][0]["frame"], 4);
        QCOMPARE(lastAnswer(saved, "goto 2\nnote \"\"\nnote")["notes"], QJsonArray());

        VERIFY_CONTAINS(lastAnswer(file, "note x\nquit")["error"].toString(), "have not been saved");
        QCOMPARE(lastAnswer(file, "note x\nquit\nquit")["ok"], true);
        VERIFY_CONTAINS(statescope({"debug", file}, "note x").err, "notes were not saved");
    }

    void aValueHasAHistory() {
        Puppet game;
        game.ask("use screens | push Level");
        Debugger debugger(game);
        for (const char* lives : {"3", "2", "0"})
            game.ask(QByteArray("number Level lives ") + lives + " | push Pause | pop | tick");
        QCOMPARE(eachOf(debugger.ask("values lives")["changes"], "value"), "3|2|0");
        QCOMPARE(eachOf(debugger.ask("values lives 1")["changes"], "value"), "0");
        debugger.ask("goto 4");
        QCOMPARE(eachOf(debugger.ask("values lives")["changes"], "value"), "3|2");
        VERIFY_CONTAINS(debugger.ask("values livse")["error"].toString(), "did you mean \"lives\"");
    }

    void aFailureIsReportedAsItStoodThen() {
        Puppet game;
        game.ask("use screens | push Level | detail xmas06 | input Space | tick | failed lost | input Escape "
                 "| pop");
        const QString journal = game.journal();
        game.kill();
        const QJsonValue crash = jsonOf(statescope({"show", "--json", journal}).out)["crash"];
        QCOMPARE(crash["message"], "lost");
        QCOMPARE(pathOf(crash["machines"][0]["details"]), "xmas06");
        QCOMPARE(crash["last_input"]["text"], "Space");
        VERIFY_CONTAINS(statescope({"check", journal}).out, "failed: lost. It was in Level (xmas06).");
    }

    void aJournalNamesWhoAskedAndWhatCrashed_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("signal");
        QTest::newRow("a bad pointer") << QStringList() << "SIGSEGV";
        QTest::newRow("abort") << QStringList{"abort"} << "SIGABRT";
    }
    void aJournalNamesWhoAskedAndWhatCrashed() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, signal);
        Process game(program("own-manager-game"), arguments, {"STATESCOPE_CAPTURE=calls,crash"});
        QVERIFY(game.finish() > 128);
        const QByteArrayList lines = game.out().split('\n');
        const QString journal = jsonOf(statescope({"list", "--json"}).out)[0]["journal"].toString();

        const QJsonValue direct = lastAnswer(journal, "who 1")["transition"]["asked_by"];
        QCOMPARE(direct["function"], "greet");
        QCOMPARE(direct["line"], lines[0].toInt());
        VERIFY_CONTAINS(statescope({"debug", journal}, "history").out, "game.c:" + lines[0]);
        QCOMPARE(lastAnswer(journal, "who 2")["transition"]["asked_by"]["line"], lines[1].toInt());

        const QJsonValue crash = jsonOf(statescope({"show", "--json", journal}).out)["crash"];
        QCOMPARE(crash["signal"], signal);
        QCOMPARE(crash["fault"]["function"], "fall");
        QCOMPARE(crash["fault"]["line"], lines[2].toInt());
        QVERIFY(crash["warning"].isUndefined());
        const QString text = QString(statescope({"show", journal}).out).simplified();
        for (const QString& part : QStringList{
                 "The game died of " + signal, "game.c:" + lines[2] + ", in fall", "Menu / Level (xmas06)",
                 "Last input Return", "tile 9 is missing", "lives = 3", "asked by game.c:" + lines[1]})
            VERIFY_CONTAINS(text, part);
        VERIFY_CONTAINS(statescope({"check", journal}).out,
                        "died of " + signal + ". It was in Menu / Level (xmas06).");
    }

    void breakpointsHit_data() {
        QTest::addColumn<QByteArray>("condition");
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<int>("hits");
        const auto row = [](const char* condition, const char* script, int hits) {
            QTest::addRow("%s: %s", condition, script) << QByteArray(condition) << QByteArray(script) << hits;
        };
        row("enter Level (xmas06)", "push Level | detail xmas05 | pop | push Shop | detail xmas06", 0);
        row("enter Level (xmas*)", "push Level | detail xmas06 | detail xmas06 | detail xmas07", 1);
        row("enter Level (xmas06)",
            "push Level | detail xmas05 | detail xmas06 | push Pause | pop | detail xmas06", 1);
        row("enter Level (xmas06)",
            "push Level | detail xmas06 | replace Level | detail xmas06 | replace Level", 2);
        row("enter Level (World ?)", "push Level | detail World%201", 1);
        row("enter Level (\"a*\")", "push Level | detail ab | detail a*", 1);
        row("enter Level (*)", "push Level | detail ~", 0);
        row("enter Menu (b)", "detail a | detail b", 1);
        row("enter Level (a) over Shop", "push Level | detail a | replace Shop | push Level | detail a", 1);
        row("Menu -> Level (a)", "push Level | detail a | replace Shop | push Level | detail a", 1);
        row("Menu -> Level (a)", "push Level | push Level | detail a", 0);
        row("to Level (a)", "push Level | detail a | push Pause | pop", 2);
        row("leave Level (a)", "push Level | detail a | pop | push Level | pop | push Level | detail b | pop",
            1);
        row("Level (a) -> Pause", "push Level | push Pause | pop | detail a | push Pause", 1);
        row("Menu (a) -> Level", "detail a | pop | push Level", 1);
        row("enter Pause over Level (a)",
            "push Level | detail a | push Shop | push Pause | switch Level | push Pause", 1);
        row("leave Level (a)", "stack Menu Level | detail a | stack Level Menu | stack Menu", 1);
        row("enter \"Level (a)\"", "push Level | detail a | push Level%20(a)", 1);

        row("value lives changes",
            "number ~ lives 3 | number ~ lives 3 | number ~ lives 2 | text ~ lives none", 2);
        row("value lives < 2",
            "number ~ lives 3 | number ~ lives 1 | number ~ lives 0 | number ~ lives 5 | number ~ lives 1",
            2);
        row("value lives = 0", "number ~ lives 0", 1);
        row("value lives != 0", "number ~ lives 0 | number ~ gold 1 | push Level", 0);
        row("value lives of Level <= 0", "number Shop lives 0 | number ~ lives 0 | number Level lives 0", 1);
        row("value speed = 0.1", "number ~ speed 0.10000000149011612", 1);
        row("value x > 0", "number ~ x nan | text ~ x 5", 0);
        row("value weapon = b*", "text ~ weapon axe | text ~ weapon bow | text ~ weapon bomb", 1);
        row("value room = 7", "text ~ room 7", 1);
        row("value x > 1 value y > 1", "number ~ x 2 | number ~ y 2 | number ~ x 3", 1);
        row("value x > 1 value x < 5", "number ~ x 9 | number ~ x 3 | number ~ x 4", 1);
        row("value x changes depth > 1", "number ~ x 1 | number ~ x 2 | push Level | number ~ x 3", 1);
        row("value x = 1 for Guard", "number ~ x 1 | use enemy | label Guard | number ~ x 1", 1);
        row("value x = 1 in enemy", "number ~ x 1 | use enemy | number ~ x 1", 1);
        row("enter Shop value gold > 10",
            "push Shop | number ~ gold 11 | replace Shop | number ~ gold 1 | replace Shop", 1);
    }
    void breakpointsHit() {
        QFETCH(QByteArray, condition);
        QFETCH(QByteArray, script);
        QFETCH(int, hits);
        Puppet game;
        game.ask("use screens | push Menu");
        Debugger debugger(game);
        QCOMPARE(debugger.ask("break " + condition)["number"], 1);
        game.ask(script + " | tick");
        const QJsonValue listed = debugger.ask("breakpoints");
        QCOMPARE(listed["breakpoints"][0]["hits"], hits);
        QCOMPARE(listed["paused"], hits > 0);
    }

    void aValueStopsInItsFrameAndIsOnRecord() {
        Puppet game;
        game.ask("use screens | push Level | number ~ lives 3 | tick 5");
        Debugger debugger(game);
        debugger.ask("break value lives = 0");
        game.ask("tick 2 | number ~ lives 0 | number ~ lives 3 | tick 9");
        QCOMPARE(debugger.ask("wait")["frame"], 7);
        VERIFY_CONTAINS(eachOf(debugger.ask("values lives")["changes"], "value"), "0|3");
    }

    void aHoldBlocksTheCallThatGivesTheValueOrDetail() {
        Puppet game;
        game.ask("use screens | push Level");
        Debugger debugger(game);
        debugger.ask("break value lives = 0 hold");
        debugger.ask("break enter Level (a) hold");
        game.tell("number ~ lives 0 | detail a | push Pause");
        QCOMPARE(debugger.ask("wait")["held"], true);
        QCOMPARE(debugger.ask("values")["values"][0]["value"], "0");
        debugger.ask("continue");
        QCOMPARE(debugger.ask("wait")["breakpoint"], 2);
        QCOMPARE(pathOf(debugger.ask("stack")["machines"][0]["details"]), "a");
    }
};

QTEST_GUILESS_MAIN(TestDebugEvidence)
#include "test_debug_evidence.moc"
