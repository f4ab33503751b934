// Flow files as people edit them, and what is learned, covered and compared.
#include "analysis/comparison.h"
#include "analysis/coverage.h"
#include "analysis/findings.h"
#include "analysis/flow/hints.h"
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

/// `screens` is what the file says of that machine.
Flow flowOf(const QByteArray& screens) {
    const Result<Flow> flow = parseFlow(R"({"machines": {"screens": {)" + screens.toStdString() + "}}}");
    if (!flow)
        qFatal("%s", flow.error().c_str());
    return *flow;
}

/// "frame*count" for each finding of the rule, which must be the same when the lines come one by one.
QString found(const char* rule, const QByteArray& lines, const Flow& flow) {
    const auto summaryOf = [rule](const std::vector<Finding>& findings) {
        QStringList words;
        for (const Finding& finding : findings) {
            if (finding.rule == rule)
                words += QString("%1*%2").arg(finding.at.frame).arg(finding.occurrences.size());
        }
        return words.join(' ');
    };
    const auto shared = std::make_shared<const Flow>(flow);
    Checker live(shared);
    for (qsizetype end = lines.indexOf('\n'); end >= 0; end = lines.indexOf('\n', end + 1))
        live.update(*historyOf(lines.left(end + 1)));
    const QString whole = summaryOf(findingsOf(*historyOf(lines), shared));
    return summaryOf(live.findings()) == whole ? whole : "live: " + summaryOf(live.findings());
}

QByteArray nowLine(int frame) {
    return R"({"type": "now", "frame": )" + QByteArray::number(frame) + "}\n";
}

/// As linesOf(), where a stack that begins with "+" is one of the machine "dialogs".
QByteArray twoMachines(const QString& stacks) {
    QByteArray lines;
    for (QString stack : stacks.split(' '))
        lines += stack.startsWith('+') ? linesOf(stack.remove(0, 1)).replace("screens", "dialogs")
                                       : linesOf(stack);
    return lines;
}

QString hintsOf(const std::vector<HistoryPtr>& runs, const Flow& flow) {
    QStringList hints;
    for (const FlowHint& hint : flowHints(runs, flow))
        hints += QString::fromStdString(hint.place + hint.text);
    return hints.join('|');
}

const char* const kUnexpected = "unexpected-transition";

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
        row("\"modal\": true", R"("max_seconds": "30")",
            R"(3:39: "max_seconds" must be a number, not a string)");
        row("\"modal\": true", R"("max_seconds": 0)",
            R"(3:39: "max_seconds" must be more than 0, and at most 100,000,000)");
        row("\"modal\": true", R"("blocks": "hud")",
            R"(3:34: "blocks" must be a list, such as ["screens"], not a string)");
        row("\"modal\": true", R"("blocks": [1])",
            R"(3:35: an entry of "blocks" must be a machine's name, not a number)");
        row("\"states\"", R"("pops": "list", "states")",
            R"(3:11: "pops" must be "listed" or "any", not "list")");
        row("\"states\"", R"("ignore": [{"rule": "lop"}], "states")",
            R"(3:23: unknown rule "lop"; did you mean "loop"?)");
        row("\"states\"", R"("ignore": [{"rule": "loop", "to": "A"}], "states")",
            R"(3:14: an ignored finding needs "rule", and either "states" or both "from" and "to")");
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
            return hintsOf(runs, *parseFlow(QByteArray(kFlow).replace(before, after).toStdString()));
        };
        QCOMPARE(remarks("x", "y"), "");
        QCOMPARE(remarks("screens", "screen"),
                 R"(No run has it: unknown machine "screen"; did you mean "screens"?)");
        QCOMPARE(remarks("Pause", "Puase"),
                 R"(No run of "screens" has the state "Puase". If that is a slip, did you mean "Pause"?)");
        QVERIFY(remarks("\"Pause\"}", "\"Puase\"}").contains("Puase"));
        QCOMPARE(
            remarks("\"modal\": true", R"("blocks": ["screen"])"),
            R"(3:35: No run has what "Pause" blocks: unknown machine "screen"; did you mean "screens"?)");
        QVERIFY(remarks("\"modal\": true", R"("max_seconds": 1)").contains("neither times nor frames"));
        QVERIFY(remarks("\"Pause\": {", "\"*\": {").contains("that is a name"));
    }

    void aNestedStateWithoutItsPathIsPointedOut() {
        const HistoryPtr run = historyOf(QByteArray(R"({"type": "machine", "shape": "nested"})") + '\n' +
                                         R"({"frame": 0, "stack": ["Online", "Loading"]})" + '\n');
        const Flow flow =
            *parseFlow(R"({"machines": {"main": {"states": {"Loading": {"max_seconds": 9}}}}})");
        VERIFY_CONTAINS(hintsOf({run}, flow), "Online/Loading");
    }

    void learnedNamesAreNoMisspellings() {
        const Flow flow = learnFlow({historyOf(twoMachines("StoryScreen StartScreen +A"))});
        QCOMPARE(hintsOf({historyOf(linesOf("StoryScreen"))}, flow), R"(No run has the machine "dialogs".)");
    }

    void listedPopsGoBackAlongAnEdge() {
        const QByteArray healthy = linesOf("1:A 2:A/B 3:A/B/C 4:A/B 5:A");
        const QByteArray skipping = linesOf("1:A 2:A/B 3:A/B/C 4:A");
        Flow flow = *parseFlow(writeFlow(learnFlow({historyOf(healthy)})));
        QCOMPARE(flow.machines["screens"].transitions.value().size(), 2);
        QCOMPARE(found(kUnexpected, healthy, flow), "");
        QCOMPARE(found(kUnexpected, skipping, flow), "4*1");
        QCOMPARE(found(kUnexpected, skipping, learnFlow({historyOf(skipping)})), "");
        QCOMPARE(found(kUnexpected, linesOf("1:A 2:A/X 3:A"), flow), "2*1");

        const std::vector runs{historyOf(skipping + linesOf("5:A/X 6:A"))};
        Graph graph = buildGraph(runs, "screens");
        applyFlow(graph, flow, runs);
        QCOMPARE(edgesText(only(GraphStatus::Unexpected, graph)), "C>A:pop*1 A>X:push*1");

        flow.machines["screens"].listsPops = false;
        QCOMPARE(found(kUnexpected, skipping, flow), "");
    }

    void listedPopsOfANestedMachine() {
        const Flow flow = flowOf(R"("pops": "listed", "transitions": [{"from": "Air", "to": "Air/Jump"}])");
        QCOMPARE(found(kUnexpected, shapeLine("nested") + linesOf("1:Air 2:Air/Jump/High 3:Air"), flow), "");
        QCOMPARE(found(kUnexpected, shapeLine("nested") + linesOf("1:Air/Fall 3:Air"), flow), "3*1");
        QCOMPARE(found(kUnexpected, shapeLine("set") + linesOf("1:A/B 3:A"), flow), "");
    }

    void aWildcardStandsForAnyState() {
        const Flow flow = flowOf(R"("pops": "listed", "transitions": [{"from": "A", "to": "B"},
            {"from": "*", "to": "Options", "label": "F5"}, {"from": "Options", "to": "Keys"},
            {"from": "Cheats", "to": "*"}])");
        const QByteArray lines =
            linesOf("1:A 2:B 3:B/Options 4:B/Options/Keys 5:B/Options 6:B 7: 9:Options 10:C");
        QCOMPARE(found(kUnexpected, lines, flow), "10*1");

        const std::vector runs{historyOf(lines)};
        Graph graph = buildGraph(runs, "screens");
        applyFlow(graph, flow, runs);
        QCOMPARE(graph.findNode("*"), kNone);
        QCOMPARE(edgesText(only(GraphStatus::Expected, graph)), "");
        std::erase_if(graph.edges, [](const GraphEdge& edge) { return edge.trigger.text != "F5"; });
        QCOMPARE(edgesText(graph), "B>Options:push*1 >Options:push*1");

        const Coverage coverage = coverageOf(runs, flow).at(0);
        QCOMPARE(coverage.edges, 4);
        QCOMPARE(joined(coverage.missedStates, " "), "Cheats");
        QVERIFY((coverage.missedEdges == std::vector<FlowEdge>{{"Cheats", "*"}}));
        QVERIFY(coverage.deadEnds.empty());
    }

    void aStateMayBeNamedLikeTheWildcard() {
        const QByteArray lines = linesOf("1:A 2:* 3:B");
        const Flow flow = *parseFlow(writeFlow(learnFlow({historyOf(lines)})));
        QCOMPARE(found(kUnexpected, lines, flow), "");
        QCOMPARE(found(kUnexpected, linesOf("1:A 2:B"), flow), "2*1");
    }

    void stuck() {
        const Flow flow = flowOf(R"("states": {"Load": {"max_seconds": 30}, "Pause": {"pauses": true}})");
        const auto stuckIn = [&](const char* stacks, int now) {
            return found("stuck", linesOf(stacks) + nowLine(now), flow);
        };
        QCOMPARE(stuckIn("1:A 100:Load", 1900), "");
        QCOMPARE(stuckIn("1:A 100:Load", 1901), "100*1");
        QCOMPARE(stuckIn("100:Load 1900:A 2000:Load 3000:A", 90'000), "");
        QCOMPARE(stuckIn("100:Load 2000:A 3000:Load 5000:A", 90'000), "100*2");
        QCOMPARE(stuckIn("100:Load 200:Load/Spinner", 2000), "100*1");
        QCOMPARE(stuckIn("100:Load 200:Load/Pause 300:Load/Pause/Keys 9000:Load", 10'700), "");
        QCOMPARE(stuckIn("100:Load 200:Load/Pause 9000:Load", 10'701), "100*1");
        QCOMPARE(found("stuck", shapeLine("nested") + linesOf("1:Load/A 1000:Load/B 2000:C"), flow), "1*1");
        QCOMPARE(found("stuck", shapeLine("set") + linesOf("1:Load 2:Load/Pause 2000:Pause"), flow), "1*1");
        QCOMPARE(found("stuck", linesOf("Load " + QString("Load/A Load ").repeated(20) + "B"), flow), "");
    }

    void blocked() {
        const Flow flow =
            *parseFlow(R"({"machines": {"dialogs": {"states": {"W": {"blocks": ["screens"]}}}}})");
        const auto blockedIn = [&](const char* stacks) {
            return found("blocked", twoMachines(stacks), flow);
        };
        QCOMPARE(blockedIn("1:A +5:W 9:A/B"), "9*1");
        QCOMPARE(blockedIn("1:A/B +5:W +6:W/More 9:A +20:"), "9*1");
        QCOMPARE(blockedIn("1:A +5:W 9: 9:B 12:C"), "9*1 12*1");
        QCOMPARE(blockedIn("A +W B"), "-1*1");
        QCOMPARE(blockedIn("1:A +5:W +8: 9:B +10:Other 11:C"), "");
        QCOMPARE(blockedIn("1:A +5:W 9:B +9: 20:C"), "");
        QCOMPARE(blockedIn("1:A +5:W 5:B +9:"), "");
        QCOMPARE(blockedIn("1:A +5:W 9:"), "");
        QCOMPARE(findingsOf(*historyOf(twoMachines("1:A +5:W 9:B")), std::make_shared<const Flow>(flow))
                     .at(0)
                     .message,
                 "The machine screens went from A to B while W, which blocks it, was present.");

        const Flow own = flowOf(R"("states": {"W": {"blocks": ["screens"]}})");
        QCOMPARE(found("blocked", linesOf("1:A 2:A/W 5:A 6:B"), own), "");
        QCOMPARE(found("blocked", linesOf("1:A 2:A/W 5:A/W/B"), own), "5*1");
        QCOMPARE(
            found("blocked", linesOf("1:W") + linesOf("2:A 3:B").replace("{", R"({"instance": 2, )"), own),
            "");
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
