// Flow files as people edit them, and what is learned, covered and compared.
#include "analysis/comparison.h"
#include "analysis/coverage.h"
#include "analysis/findings.h"
#include "analysis/verdict.h"
#include "support/histories.h"
#include "support/sandbox.h"
#include "words/finding_text.h"
#include "words/labels.h"

#include <QStringEncoder>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

const char* const kFlow =
    "{\"machines\": {\"screens\": {\n"
    "  \"transitions\": [{\"from\": \"Menu\", \"to\": \"Game\"}, {\"from\": \"Game\", \"to\": \"Pause\"}, "
    "{\"from\": \"Menu\", \"to\": \"a//x\"}],\n"
    "  \"states\": {\"Pause\": {\"modal\": true, \"pauses\": true, \"rules\": {\"growth\": {\"threshold\": "
    "6}}}},\n"
    "  \"rules\": {\"duplicate\": \"off\", \"hitch\": {\"severity\": \"error\", \"threshold\": 33.5}}}}}\n";

Graph only(GraphStatus status, Graph graph) {
    std::erase_if(graph.edges, [&](const GraphEdge& edge) { return edge.status != status; });
    return graph;
}

} // namespace

class TestFlow : public QObject {
    Q_OBJECT

private slots:
    void editedForms_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto with = [](const char* before, const char* after) {
            return QByteArray(kFlow).replace(before, after);
        };
        QTest::newRow("clean") << QByteArray(kFlow);
        QTest::newRow("BOM and CRLF") << "\xEF\xBB\xBF" + with("\n", "\r\n");
        QTest::newRow("UTF-16") << "\xFF\xFE" +
                                       QByteArray(
                                           QStringEncoder(QStringConverter::Utf16LE).encode(QString(kFlow)));
        QTest::newRow("comments") << "// \"ours\"\n" + with("\n", " /* a,\n ] */ // }\n");
        QTest::newRow("trailing commas") << with("}]", "}, /* last */ ]").replace("33.5", "33.5,");
    }
    void editedForms() {
        QFETCH(QByteArray, bytes);
        const Result<Flow> flow = parseFlow(bytes.toStdString());
        QVERIFY2(flow, flow.error().c_str());
        const FlowMachine& machine = flow->machines.at("screens");
        QCOMPARE(machine.transitions.value().begin()[2].to, "a//x");
        QVERIFY(machine.states.at("Pause").modal && machine.states.at("Pause").pauses);
        QCOMPARE(machine.rules.at("duplicate").severity, Severity::Off);
        QCOMPARE(machine.rules.at("hitch").threshold, 33.5);
        QCOMPARE(machine.rules.at("hitch").severity, Severity::Error);
        QCOMPARE(machine.states.at("Pause").rules.at("growth").threshold, 6.0);
        QCOMPARE(writeFlow(*parseFlow(writeFlow(*flow))), writeFlow(*parseFlow(kFlow)));
    }

    void mistakes_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("error");
        const auto row = [](const char* before, const char* after, const char* error) {
            QTest::newRow(after) << QByteArray(kFlow).replace(before, after) << QString(error);
        };
        row("machines", "machine", R"(1:2: unknown key "machine"; did you mean "machines"?)");
        row("modal", "modle", R"(3:24: unknown key "modle"; did you mean "modal"?)");
        row("duplicate", "duplicates", R"(4:13: unknown rule "duplicates"; did you mean "duplicate"?)");
        row("\"off\"", "\"of\"", R"(4:26: unknown severity "of"; did you mean "off"?)");
        row("\"off\"", "false",
            R"(4:26: "duplicate" must be "off", "warning" or "error", not true or false)");
        row("\"modal\": true", R"(/* é */ "modal": "yes")",
            R"(3:41: "modal" must be true or false, not a string)");
        row("\"pauses\"", "\"modal\"", R"(3:39: "modal" is given twice)");
        row(", \"to\": \"Game\"", " ", R"(2:19: a transition needs both "from" and "to")");
        row("growth", "orphan", R"(3:76: the rule "orphan" has no threshold)");
        row("33.5", "-1", R"(4:77: "threshold" must be a number from 1 to 1,000,000,000)");
        row("true, \"pauses\"", "true \"pauses\"",
            "3:38: not valid JSON: unexpected string literal; expected '}'");
        QTest::newRow("Windows-1252") << QByteArray("// \xE9\n{\"\xE9\": 1}")
                                      << "2:3: these bytes are not valid text; save the file as UTF-8";
        QTest::newRow("a list") << QByteArray("[]")
                                << "1:1: a flow file must be an object, in { }, not a list";
        QTest::newRow("deep") << QByteArray(100'000, '[') << "1:64: nested too deeply";
    }
    void mistakes() {
        QFETCH(QByteArray, bytes);
        QTEST(QString::fromStdString(parseFlow(bytes.toStdString()).error()), "error");
    }

    void runsSatisfyWhatWasLearnedFromThem() {
        std::vector<HistoryPtr> runs{historyOf(linesOf("1:A 2: 9:B 10:B/C 11:B"))};
        for (const char* name : {"pingus", "sfml-book"})
            runs.push_back(
                historyOf(readFile(sourceFile(QString("tests/fixtures/histories/%1.jsonl").arg(name)))));
        const auto flow = std::make_shared<const Flow>(*parseFlow(writeFlow(learnFlow(runs))));
        for (const HistoryPtr& run : runs) {
            QVERIFY(findingsOf(*run).empty());
            QVERIFY(findingsOf(*run, flow).empty());
        }
        for (const Coverage& machine : coverageOf(runs, *flow))
            QVERIFY(machine.edges > 0 && machine.missedEdges.empty() && machine.missedStates.empty());
        QCOMPARE(findingsOf(*historyOf(linesOf("1:A 2: 9:C")), flow).at(0).rule, "unexpected-transition");
    }

    void theGraphShowsWhatWasMissedAndNotAllowed() {
        const std::vector runs{historyOf(linesOf("1:Menu 2:Game 3:Game/Cheat 4:Game 5:Over"))};
        const Flow flow = *parseFlow(kFlow);
        Graph graph = buildGraph(runs, "screens");
        applyFlow(graph, flow, runs);
        QCOMPARE(edgesText(only(GraphStatus::Unexpected, graph)), "Game>Cheat:push*1 Game>Over:replace*1");
        QCOMPARE(edgesText(only(GraphStatus::Expected, graph)), "Game>Pause:push*0 Menu>a//x:push*0");
        markFindings(graph, *runs[0], findingsOf(*runs[0], std::make_shared<const Flow>(flow)));
        QCOMPARE(graph.edges[1].finding, Severity::Off);
        QCOMPARE(graph.edges[2].finding, Severity::Error);

        const Coverage coverage = coverageOf(runs, flow).at(0);
        QCOMPARE(coverage.states, 6);
        QCOMPARE(joined(coverage.missedStates, " "), "Pause a//x");
        QCOMPARE(coverage.missedEdges.size(), 2);
        QCOMPARE(joined(coverage.deadEnds, " "), "Over");

        Graph filtered = buildGraph(runs, "screens", {.around = "Over"});
        applyFlow(filtered, flow, runs);
        QCOMPARE(edgesText(only(GraphStatus::Expected, filtered)), "Game>Pause:push*0");
    }

    void misspeltNamesArePointedOut() {
        const std::vector runs{historyOf(linesOf("Menu Game Game/Pause"))};
        const auto remarks = [&](const char* before, const char* after) {
            return joined(
                suspectNames(runs, *parseFlow(QByteArray(kFlow).replace(before, after).toStdString())), "|");
        };
        QCOMPARE(remarks("x", "y"), "");
        QCOMPARE(remarks("screens", "screen"),
                 R"(No run has it: unknown machine "screen"; did you mean "screens"?)");
        QCOMPARE(remarks("Pause", "Puase"),
                 R"(No run of "screens" has it: unknown state "Puase"; did you mean "Pause"?)");
    }

    void runsPartAtTheFirstDifference() {
        const HistoryPtr first = historyOf(linesOf("1:A 2:B 3:B/C 4:B"));
        QVERIFY(!compareRuns(first, historyOf(linesOf("7:A 9: 9:B 30:B/C 44:B"))).at(0).differs());

        const HistoryPtr second = historyOf(linesOf("1:A 2:B 3:B/D 4:B"));
        const MachineComparison machine = compareRuns(first, second).at(0);
        QCOMPARE(edgesText(only(GraphStatus::Gained, machine.graph)), "B>D:push*1 D>B:pop*1");
        QCOMPARE(edgesText(only(GraphStatus::Lost, machine.graph)), "B>C:push*1 C>B:pop*1");
        QCOMPARE(machine.graph.nodes[machine.graph.findNode("C")].status, GraphStatus::Lost);
        QCOMPARE(divergenceText(machine.divergence.value_or(Divergence{}), *first, *second),
                 "After 2 shared transitions, the first run has push B → C and the second has push B → D.");

        const MachineComparison longer =
            compareRuns(first, historyOf(linesOf("1:A 2:B 3:B/C 4:B 5:B/C"))).at(0);
        QVERIFY(longer.differs());
        QCOMPARE(longer.divergence.value_or(Divergence{}).second, 4);
        QCOMPARE(edgesText(only(GraphStatus::Gained, longer.graph)), "");
    }

    void theVerdictWeighsFindingsAndCoverage() {
        const HistoryPtr warned = historyOf(linesOf("A A/A"));
        QVERIFY(checkRuns({warned}, {}).passes());
        QVERIFY(!checkRuns({warned}, {.strict = true}).passes());
        QVERIFY(checkRuns({warned}, {.minEdgePercent = 1}).lacksEdgeList());

        const auto flow = std::make_shared<const Flow>(learnFlow({historyOf(linesOf("A B C D"))}));
        const HistoryPtr half = historyOf(linesOf("A B"));
        QVERIFY(checkRuns({half}, {.flow = flow, .minStatePercent = 50, .minEdgePercent = 33}).passes());
        QVERIFY(!checkRuns({half}, {.flow = flow, .minStatePercent = 51}).passes());
        QVERIFY(!checkRuns({half}, {.flow = flow, .minEdgePercent = 34}).passes());
        QVERIFY(!checkRuns({half, historyOf(linesOf("A C"))}, {.flow = flow}).passes());
    }
};

QTEST_GUILESS_MAIN(TestFlow)
#include "test_flow.moc"
