// `check`, `learn` and `diff`, as a CI job would run them.
#include "analysis/rules/rule.h"
#include "support/histories.h"
#include "support/sandbox.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>
#include <QXmlStreamReader>

using namespace testing;

namespace {

Finished cli(const QStringList& arguments) {
    return run(program("statescope"), arguments);
}

QJsonObject jsonOf(const Finished& finished) {
    return QJsonDocument::fromJson(finished.out).object();
}

} // namespace

class TestChecking : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    QString runOf(const QString& stacks) {
        return m_sandbox.write(QString::number(qHash(stacks)) + ".jsonl", linesOf(stacks));
    }

private slots:
    void errorsFailAndWarningsOnlyWhenStrict() {
        const QString doubled = runOf("1:Game 5:Game/Pause 6:Game/Pause/Pause");
        const Finished lenient = cli({"check", doubled, "--json"});
        QCOMPARE(lenient.exitCode, 0);
        const QJsonObject finding = jsonOf(lenient)["findings"].toArray().first().toObject();
        QCOMPARE(finding["rule"], "duplicate");
        QCOMPARE(finding["severity"], "warning");
        QCOMPARE(finding["machine"], "screens");
        QCOMPARE(finding["frame"], 6);
        QCOMPARE(finding["message"], "Pause was pushed while it was already on the stack.");
        QCOMPARE(cli({"check", doubled, "--strict"}).exitCode, 1);

        const Finished failed = cli(
            {"check", m_sandbox.write("bad.statescope", recordScript("tick change:pop:~:0:script.cpp:2"))});
        QCOMPARE(failed.exitCode, 1);
        QVERIFY2(failed.out.contains("[pop-empty]\n    screens, frame 1, script.cpp:2\n"), failed.out);
        QCOMPARE(cli({"check", runOf("1:A"), "--strict", "--json"}).out, "{\"findings\": []}\n");
    }

    void aLearnedFlowGuardsLaterRuns() {
        const QString flow = m_sandbox.path("flow.json");
        const QString first = runOf("Menu Game");
        const QString second = runOf("Menu Menu/Options Menu");
        QCOMPARE(cli({"learn", first, second, "-o", flow}).exitCode, 0);
        QCOMPARE(cli({"check", first, second, "--flow", flow, "--min-coverage", "100"}).exitCode, 0);

        const Finished half = cli({"check", first, "--flow", flow, "--min-edge-coverage", "51"});
        QCOMPARE(half.exitCode, 1);
        for (const char* text : {"2 of 3 states (66 %), 1 of 2 edges (50 %)", "never taken    Menu → Options",
                                 "no way out of  Game"})
            QVERIFY2(half.out.contains(text), half.out);
        const Finished enough = cli({"check", first, "--flow", flow, "--min-coverage", "50", "--json"});
        QCOMPARE(enough.exitCode, 0);
        QCOMPARE(jsonOf(enough).value("coverage")["machines"][0]["missed_states"][0], "Options");

        const Finished strayed = cli({"check", runOf("Menu Game Cheat"), "--flow", flow});
        QCOMPARE(strayed.exitCode, 1);
        QVERIFY(strayed.out.contains("from Game to Cheat"));
    }

    void learningFindsWhatAStateStops() {
        const QString recording = m_sandbox.write(
            "stops.statescope", recordScript("stack:Game:Chat tick tick dispatch:1:input:1 "
                                             "dispatch:1:simulate:1 dispatch:0:simulate:1 tick"));
        const QJsonValue chat =
            jsonOf(cli({"learn", recording})).value("machines")["screens"]["states"]["Chat"];
        QCOMPARE(chat, QJsonObject({{"modal", true}}));
    }

    void learningTellsOfAStateThatPausesOnlySometimes() {
        const QString recording = m_sandbox.write(
            "sometimes.statescope",
            recordScript("stack:Game:Menu tick tick dispatch:1:simulate:1 tick stack:Game:Menu:Keys tick "
                         "dispatch:2:simulate:1 dispatch:0:simulate:1 tick"));
        const Finished learned = cli({"learn", recording});
        QCOMPARE(jsonOf(learned).value("machines")["screens"]["states"]["Menu"], QJsonObject());
        QVERIFY2(learned.err.contains("Menu pauses only sometimes") &&
                     learned.err.contains("reached Game in Game / Menu / Keys (screens, frame 4"),
                 learned.err);
        QCOMPARE(learned.err.count("only sometimes"), 1);
    }

    void updatingAddsToAFlowFileAndNeverDamagesIt() {
        const QString flow = m_sandbox.path("updated.json");
        QCOMPARE(cli({"learn", runOf("A B"), "-o", flow}).exitCode, 0);
        const QByteArray edited = "// Ours\n" + readFile(flow);
        m_sandbox.write("updated.json", edited);
        QVERIFY(cli({"learn", runOf("A B"), "--update", flow}).err.contains("nothing to add"));
        QCOMPARE(readFile(flow), edited);

        const Finished updated = cli({"learn", runOf("A B C"), "--update", flow});
        QCOMPARE(updated.exitCode, 0);
        QVERIFY2(updated.err.contains("added screens: B → C"), updated.err);
        QVERIFY(readFile(flow).startsWith("// Ours"));
        QCOMPARE(cli({"check", runOf("A B C"), "--flow", flow, "--min-coverage", "100"}).exitCode, 0);

        const QByteArray broken = edited.chopped(3);
        m_sandbox.write("updated.json", broken);
        const std::pair<QString, const char*> refusals[] = {{flow, "not valid JSON"},
                                                            {runOf("A B"), "would overwrite"},
                                                            {m_sandbox.path("absent.json"), "cannot read"}};
        for (const auto& [file, message] : refusals) {
            const Finished refused = cli({"learn", runOf("A B C"), "--update", file});
            QCOMPARE(refused.exitCode, 2);
            QVERIFY2(refused.err.contains(message), refused.err);
        }
        QCOMPARE(readFile(flow), broken);
    }

    void junitIsWellFormedWhateverTheNames() {
        const QString source =
            m_sandbox.write("names.jsonl", R"({"stack": ["<b>&\u0001\uffff", "<b>&\u0001\uffff"]})");
        const QString report = m_sandbox.path("junit.xml");
        QCOMPARE(cli({"check", source, "--strict", "--junit", report}).exitCode, 1);
        QXmlStreamReader xml(readFile(report));
        QStringList failures;
        int cases = 0;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement)
                continue;
            cases += xml.name() == u"testcase";
            if (xml.name() == u"testsuites")
                QCOMPARE(xml.attributes().value("failures"), u"1");
            if (xml.name() == u"failure")
                failures += xml.attributes().value("message").toString().section(' ', 0, 0);
        }
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QCOMPARE(cases, inspector::allRules().size());
        QCOMPARE(failures, QStringList{"<b>&\\u0001\\uffff"});
    }

    void wrongUseSaysWhy() {
        const QString source = runOf("A B");
        const QString flow = m_sandbox.write("typo.json", "{\n \"rules\": {\"hich\": \"off\"}}");
        const std::pair<QStringList, const char*> cases[] = {
            {{"check", source, "--flow", flow},
             R"(typo.json:2:12: unknown rule "hich"; did you mean "hitch"?)"},
            {{"check", source, "--flow", m_sandbox.path("none.json")}, "none.json"},
            {{"check", source, "--min-coverage", "90"}, "needs a --flow file"},
            {{"check", source, "--junit", source}, "would overwrite"},
            {{"diff", source}, "exactly two"}};
        for (const auto& [arguments, message] : cases) {
            const Finished finished = cli(arguments);
            QCOMPARE(finished.exitCode, 2);
            QVERIFY2(finished.err.contains(message), finished.err);
        }
        QCOMPARE(readFile(source), linesOf("A B"));
    }

    void diffIgnoresTimesAndShowsTheRest() {
        const QString first = runOf("1:A 2:A/B 3:A");
        QCOMPARE(cli({"diff", first, runOf("5:A 70:A/B 90:A")}).exitCode, 0);
        const Finished differs = cli({"diff", first, runOf("1:A 2:A/B 9:A/C"), "--json"});
        QCOMPARE(differs.exitCode, 1);
        const QJsonValue machine = jsonOf(differs).value("machines")[0];
        QCOMPARE(machine["gained"][0]["to"], "C");
        QCOMPARE(machine["lost"][0]["kind"], "pop");
        QCOMPARE(machine["parting"]["shared"], 2);
        QCOMPARE(machine["parting"]["b"]["frame"], 9);
    }
};

QTEST_GUILESS_MAIN(TestChecking)
#include "test_checking.moc"
