// Each rule, provoked and narrowly missed by a real process through the C API.
#include "analysis/flow/flow.h"
#include "analysis/rules/rule.h"
#include "format/codec.h"
#include "history/build/history_builder.h"
#include "support/histories.h"
#include "words/labels.h"

#include <QSet>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

/// `screens` is what the flow file says of that machine. A busy computer must not add hitches.
std::shared_ptr<const Flow> flowOf(const QString& screens) {
    const Result<Flow> flow =
        parseFlow(R"({"rules": {"hitch": "off"}, "machines": {"screens": {)" + screens.toStdString() + "}}}");
    if (!flow)
        qFatal("%s", flow.error().c_str());
    return std::make_shared<const Flow>(*flow);
}

/// "rule:severity@frame*count" for each.
QString summaryOf(const std::vector<Finding>& findings) {
    QStringList words;
    for (const Finding& finding : findings) {
        words += QString::fromStdString(finding.rule + ':' + std::string(nameOf(finding.severity))) +
                 QString("@%1*%2").arg(finding.at.frame).arg(finding.occurrences.size());
    }
    return words.join(' ');
}

/// As the window gets them: from a snapshot after every record.
std::vector<Finding> liveFindings(std::string_view records, const std::shared_ptr<const Flow>& flow) {
    HistoryBuilder builder;
    Checker checker(flow);
    for (format::Record record; format::frontRecord(records, record) == format::Framing::Whole;) {
        records.remove_prefix(record.bytes.size());
        builder.add(record.bytes);
        checker.update(*builder.snapshot());
    }
    return checker.findings();
}

const char* const kPauseStops = R"("states": {"Pause": {"modal": true, "pauses": true}})";
const char* const kOneEdge = R"("transitions": [{"from": "A", "to": "B"}])";
const char* const kBlocksHud = R"("states": {"W": {"blocks": ["hud"]}})";
const char* const kEmptyIsOn = R"("rules": {"empty": "warning"})";
const char* const kHitchIsOn = R"("rules": {"hitch": "warning"})";

} // namespace

class TestRules : public QObject {
    Q_OBJECT

    QSet<QString> m_fired;

    static void row(const char* name, const char* script, const char* findings, const char* flow = "") {
        QTest::newRow(name) << QString(script) << QString(flow) << QString(findings);
    }

    static void errorRows() {
        row("pop-empty", "push:A tick pop pop", "pop-empty:error@1*1");
        row("pop-empty, queued", "push:A tick request:pop request:pop tick pop pop", "pop-empty:error@1*1");
        row("pop-empty, refused", "tick request:pop refuse:1", "pop-empty:error@1*1");
        row("pop-empty missed", "push:A tick request:push:B request:pop request:pop push:B pop pop", "");
        row("unknown-id", "declare:1:A returned:1 tick returned:7", "unknown-id:error@1*1");
        row("unknown-id missed", "declare:1:A declare:7 returned:1 tick returned:7", "");
        row("loop", "push:A tick 9*( push:B pop )", "loop:error@1*1");
        row("loop before the first tick", "push:A 20*( push:B pop ) tick", "loop:error@0*1");
        row("loop missed", "push:A tick 8*( push:B pop ) tick 8*( push:C pop )", "");
        row("inactive twice", "push:A tick pop lifecycle:A:inactive lifecycle:A:inactive tick",
            "lifecycle:error@1*1");
        row("inactive again later", "push:A tick pop lifecycle:A:inactive tick lifecycle:A:inactive",
            "lifecycle:error@2*1");
        row("active twice", "push:A lifecycle:A:active tick lifecycle:A:active tick", "lifecycle:error@1*1");
        row("gone untold", "push:A lifecycle:A:active tick replace:B lifecycle:B:active",
            "lifecycle:error@1*1");
        row("lifecycle missed",
            "lifecycle:A:active push:A tick lifecycle:A:inactive replace:A lifecycle:A:active tick "
            "lifecycle:A:inactive",
            "");
        row("inactive alone is reported",
            "push:A tick replace:B lifecycle:A:inactive tick pop lifecycle:B:inactive tick", "");
        row("crash", "push:A tick raise:11", "crash:error@1*1");
        row("abort", "push:A raise:6", "crash:error@0*1");
        row("merely killed", "push:A tick raise:9", "crash:warning@1*1");
        row("input-leak", "stack:Game:Pause 3*( tick dispatch:1:input:1 dispatch:0:input:1 ) tick",
            "input-leak:error@1*1", kPauseStops);
        row("not-paused", "stack:Game:Hud:Pause tick dispatch:2:simulate:1 dispatch:0:simulate:1 tick",
            "not-paused:error@1*1", kPauseStops);
        row("a lower layer called with 0",
            "stack:Game:Pause tick dispatch:1:input:1 dispatch:0:input:0 dispatch:1:simulate:1 "
            "dispatch:0:simulate:0 tick",
            "", kPauseStops);
        row("input just before the push",
            "push:Game tick dispatch:0:input:1 dispatch:0:simulate:1 push:Pause tick", "", kPauseStops);
        row("unexpected-transition", "push:A tick push:B pop 2*( push:C pop )",
            "unexpected-transition:error@1*2", kOneEdge);
        row("unlisted after an empty frame", "push:A tick pop tick push:B", "unexpected-transition:error@2*1",
            kOneEdge);
        row("stuck", "push:A tick sleep:30 tick", "stuck:error@0*1", R"("states": {"A": {"max_seconds": 0.01}})");
        row("stuck missed", "push:A tick tick", "", R"("states": {"A": {"max_seconds": 600}})");
        row("blocked", "push:W tick open:hud push:A tick", "blocked:error@1*1", kBlocksHud);
        row("blocked, then a crash", "push:W tick open:hud push:A raise:6", "crash:error@1*1 blocked:error@1*1", kBlocksHud);
        row("blocked with no ticks", "push:W open:hud push:A", "blocked:error@0*1", kBlocksHud);
        row("blocked missed: closed", "push:W tick close tick open:hud push:A tick", "", kBlocksHud);
        row("blocked missed: quitting", "open:hud push:A use:screens push:W tick use:hud pop", "", kBlocksHud);
        row("back from a forced state", "recipe:forced:1;stack,C,D start tick tick pop tick", "",
            R"("pops": "listed", "transitions": [])");
        row("a listed edge as pop and push", "push:A tick pop push:B tick pop", "", kOneEdge);
    }

    static void warningRows() {
        row("duplicate", "push:A tick push:B push:B", "duplicate:warning@1*1");
        row("duplicate missed", "push:A tick push:B pop push:B request:push:B refuse:1", "");
        row("growth", "4*( tick push:A push:B pop )", "growth:warning@4*1",
            R"("rules": {"duplicate": "off"})");
        row("growth missed", "3*( tick push:A )", "", R"("rules": {"duplicate": "off"})");
        row("flicker", "push:A 5*( tick replace:B tick replace:A )", "flicker:warning@10*1");
        row("flicker as pop and push", "push:A 9*( tick pop push:B tick pop push:A )",
            "flicker:warning@10*1");
        row("flicker missed", "push:A 3*( 4*( tick replace:B tick replace:A ) tick )", "");
        row("orphan", "push:A push:B push:C tick stack:A:C", "orphan:warning@1*1");
        row("orphan missed", "push:A push:B push:C tick stack:A:C:B stack:A", "");
        row("request-race", "push:A tick request:push:B tick dispatch:0:input:1 request:push:C tick",
            "request-race:warning@2*1");
        row("race missed: no input",
            "push:A tick dispatch:0:input:1 request:push:B tick dispatch:0:input:0 request:push:C tick", "");
        row("race missed: applied",
            "push:A tick request:push:B push:B tick dispatch:1:input:1 request:push:C tick", "");
        row("race missed: refused",
            "push:A tick request:push:B tick dispatch:0:input:1 request:push:C refuse:2 tick", "");
        row("lost-request", "push:A tick request:push:B 601*( tick )", "lost-request:warning@1*1");
        row("lost-request missed", "push:A tick request:push:B 600*( tick ) push:B 9*( tick )", "");
        row("hitch", "tick push:A sleep:110 tick", "hitch:warning@1*1", kHitchIsOn);
        row("a slow frame with no transition", "push:A tick sleep:110 tick", "", kHitchIsOn);
        row("hitch missed", "tick push:A sleep:110 tick", "",
            R"("rules": {"hitch": {"severity": "error", "threshold": 60000}})");
        row("empty", "push:A tick pop 60*( tick )", "empty:warning@1*1", kEmptyIsOn);
        row("empty missed", "push:A tick pop 59*( tick ) push:A 70*( tick )", "", kEmptyIsOn);
        row("empty is off", "push:A tick pop 99*( tick )", "");
    }

    static void healthyRows() {
        row("empty within a frame and at exit", "push:A tick pop push:B 70*( tick ) pop", "", kEmptyIsOn);
        row("pop then push queued together",
            "push:A tick dispatch:0:input:1 request:pop request:push:B tick pop push:B 700*( tick )", "");
        row("two pushes and two pops", "push:A tick push:B push:C tick request:pop request:pop pop pop tick",
            "");
        row("a fade", "push:A tick request:replace:B 120*( tick dispatch:0:input:1 ) replace:B 700*( tick )",
            "");
        row("a refusal", "push:A tick request:push:B refuse:1 700*( tick )", "");
        row("a level renewed",
            "push:L lifecycle:L:active 12*( tick lifecycle:L:inactive replace:L lifecycle:L:active )", "");
        row("renewed unseen by name",
            "push:L tick request:pop request:push:L stack:L 700*( tick ) dispatch:0:input:1 request:push:P "
            "push:P tick",
            "");
        row("states left at exit",
            "push:A lifecycle:A:active push:B lifecycle:B:active tick lifecycle:B:inactive", "");
        row("forced", "recipe:forced:1;stack,C,C,C,C,D;stack,C,D;bounce,10 start tick tick", "", kOneEdge);
        row("never ticks", "push:A 50*( push:B pop ) request:push:C", "", kEmptyIsOn);
        row("closed with a request waiting", "push:A tick request:push:B close 700*( tick )", "");
    }

private slots:
    void findings_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("flow");
        QTest::addColumn<QString>("findings");
        errorRows();
        warningRows();
        healthyRows();
        row("graded by state", "tick push:A push:A push:B push:B push:C push:C",
            "duplicate:error@1*1 duplicate:warning@1*1",
            R"("rules": {"duplicate": "error"}, "states": {"A": {"rules": {"duplicate": "off"}}, "C": {"rules": {"duplicate": "warning"}}})");
        row("a state's threshold", "push:A tick 3*( push:B pop )", "loop:error@1*1",
            R"("states": {"A": {"rules": {"loop": {"threshold": 2}}}})");
        row("graded for another machine", "open:dialogs push:A push:A", "duplicate:warning@0*1",
            R"("rules": {"duplicate": "off"})");
    }
    void findings() {
        QFETCH(QString, script);
        QFETCH(QString, flow);
        const QByteArray recording = recordScript(script);
        const std::vector<Finding> found = findingsOf(*historyOf(recording), flowOf(flow));
        QTEST(summaryOf(found), "findings");
        QCOMPARE(summaryOf(liveFindings(recordsOf(recording), flowOf(flow))), summaryOf(found));
        for (const Finding& finding : found)
            m_fired += QString::fromStdString(finding.rule);
    }

    void everyRuleHasFired() {
        for (const RuleInfo& rule : allRules())
            QVERIFY2(m_fired.contains(QString::fromUtf8(rule.name)), std::string(rule.name).c_str());
    }

    void aFindingSaysWhatAndWhere() {
        const HistoryPtr history = historyOf(recordScript(
            "push:Game tick request:push:Pause:script.cpp:3 request:push:Pause:script.cpp:4 "
            "change:push:Pause:0:script.cpp:5 change:push:Pause:0:script.cpp:6 request:pop raise:11"));
        const std::vector<Finding> found = findingsOf(*history, flowOf(""));
        QCOMPARE(found.size(), 2);
        QCOMPARE(found[0].message, "Pause was pushed while it was already on the stack.");
        QCOMPARE(shortLocation(history->context(found[0].context)), "script.cpp:4");
        QCOMPARE(pathOf(*history, topAt(*history, 0, found[0].at)), "Game/Pause/Pause");
        QCOMPARE(found[1].message, "The game died of SIGSEGV. Its last transition was push Pause → Pause, in "
                                   "frame 1. Still pending: pop.");
    }

    void aRaceIsKnownOnceItsSecondRequestIsApplied() {
        // Without its seal, the recording is that of a game still in that frame.
        const QByteArray recording =
            recordScript("push:A tick request:pop dispatch:0:input:1 request:push:B pop push:B");
        QCOMPARE(summaryOf(findingsOf(*historyOf(recording.chopped(1)))), "request-race:warning@1*1");
    }

    void eachRepeatKnowsItsInstance() {
        const std::vector<Finding> found = findingsOf(*historyOf(recordScript("tick pop open:screens pop")));
        QCOMPARE(summaryOf(found), "pop-empty:error@1*2");
        QCOMPARE(found[0].asOf(found[0].occurrences[0]).instance, 0);
        QCOMPARE(found[0].asOf(found[0].occurrences[1]).instance, 1);
    }

    void theEdgeOfLostHistoryIsSilent() {
        // Any stretch of a healthy run is replaced by a gap and the checkpoint that would follow it.
        const std::string records = recordsOf(recordScript(
            "push:A lifecycle:A:active 3*( tick request:push:B tick push:B lifecycle:B:active tick "
            "lifecycle:B:inactive pop ) 700*( tick )"));
        std::vector<std::string> parts;
        for (format::Record record;
             format::frontRecord(std::string_view(records).substr(joined(parts, "").size()), record) ==
             format::Framing::Whole;)
            parts.emplace_back(record.bytes);
        int gaps = 0;
        for (size_t end = 1; end < parts.size(); ++end) {
            HistoryBuilder whole;
            whole.add(joined({parts.begin(), parts.begin() + end}, ""));
            const History& upTo = whole.history();
            for (size_t begin = 0; begin < end && upTo.states().size() == 2; ++begin, ++gaps) {
                std::string stream;
                for (size_t i = 0; i < end; ++i) {
                    const auto kind = static_cast<format::Kind>(parts[i][0]);
                    stream += i < begin || kind == format::Kind::Session || kind == format::Kind::Name
                                  ? parts[i]
                                  : "";
                }
                format::append(stream,
                               format::Gap{{upTo.now.timeNs, upTo.now.frame}, upTo.transitions().size()});
                std::vector<format::StackLayer> layers;
                for (const std::string& name : namesOf(upTo, upTo.instance(0).top)) {
                    format::append(
                        stream,
                        format::Name{layers.emplace_back(format::StackLayer{1000U + name[0]}).state, 1},
                        {name});
                }
                format::append(stream, format::Name{999, 7}, {"screens"});
                format::append(
                    stream,
                    format::Stack{
                        {}, 0, upTo.instance(0).id, 999, 1, 1, 0, static_cast<uint16_t>(layers.size()), 0},
                    {format::bytesOf(layers.data(), layers.size())});
                HistoryBuilder builder;
                QVERIFY(!builder.add(stream + joined({parts.begin() + end, parts.end()}, "")));
                QCOMPARE(builder.history().lost + builder.history().transitions().size(), 7);
                QCOMPARE(summaryOf(findingsOf(builder.history(), flowOf(kOneEdge))), "");
            }
        }
        QVERIFY(gaps > 100);
    }

    void textWithoutFramesCountsNone() {
        const HistoryPtr history = historyOf(linesOf(QString("A B ").repeated(30)));
        QCOMPARE(summaryOf(findingsOf(*history, flowOf(kEmptyIsOn))), "");
    }
};

QTEST_GUILESS_MAIN(TestRules)
#include "test_rules.moc"
