// Exports that are too large for the programs which draw them, and look-ups among very many names.
#include "analysis/flow/hints.h"
#include "history/queries.h"
#include "support/diagrams.h"

#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

/// `stacks` for each number up to `count`, with # standing for that number and + for the next.
HistoryPtr repeated(const QString& stacks, int count) {
    QStringList all;
    for (int i = 0; i < count; ++i)
        all += QString(stacks).replace('#', QString::number(i)).replace('+', QString::number(i + 1));
    return historyOf(linesOf(all.join(' ')));
}

QString notesOf(const char* format, const HistoryPtr& history, const ExportOptions& options = {}) {
    std::string notes;
    const ExportObserver observer{.note = [&](const std::string& note) { notes += note; }};
    const Result<QByteArray> bytes = exportBytes(*findExportFormat(format), {history}, options, observer);
    return QString::fromStdString(bytes ? notes : bytes.error());
}

} // namespace

class TestLargeExports : public QObject {
    Q_OBJECT

private slots:
    void mermaidsLimitsGetANote() {
        QCOMPARE(notesOf("mermaid", repeated("L#", 500)), "");
        QVERIFY(notesOf("mermaid", repeated("L#", 501)).contains("maxEdges"));
        QVERIFY(notesOf("mermaid", repeated(QString(200, 'L') + '#', 200)).contains("maxTextSize"));
    }

    /// PlantUML draws these 2,379, 4,719, 6,820 and over 5,000 pixels long.
    void plantUmlsLimitGetsANote() {
        QCOMPARE(notesOf("plantuml", repeated("Level#", 20)), "");
        QVERIFY(notesOf("plantuml", repeated("Level#", 40)).contains("4,096 pixels"));
        QVERIFY(
            notesOf("plantuml", repeated("Level#", 40), {.view = DiagramView::Map}).contains("4,096 pixels"));
        QVERIFY(notesOf("plantuml", repeated("Menu Menu/Level#", 40)).contains("4,096 pixels"));
    }

    void graphvizIsSparedAGraphOfLongEdges() {
        const ExportOptions graph{.view = DiagramView::Graph};
        QCOMPARE(notesOf("svg", repeated("L# L#/Pause L#", 100), graph), "");
        QVERIFY(notesOf("svg", repeated("Menu L# L+", 100), graph).contains("too large for Graphviz"));
    }

    void eachOfManyMachinesIsFound() {
        QByteArray lines;
        for (int i = 0; i < 3000; ++i)
            lines += lineOf(QString::number(i), i, {"A"});
        const HistoryPtr history = historyOf(lines);
        for (Index i = 0; i < 3000; ++i)
            QCOMPARE(findMachine(*history, std::to_string(i)), i);
        QCOMPARE(findMachine(*history, "3000"), kNone);
        QCOMPARE(buildGraph({history}, "7", {.fromNs = 7 * kStepNs}).transitions, 1);
        QCOMPARE(buildGraph({history}, "7", {.fromNs = 8 * kStepNs}).transitions, 0);
        QCOMPARE(buildGraph({history}, "7", {.toNs = 6 * kStepNs}).transitions, 0);
    }

    void eachInstanceCountsItsOwnVisitsOfManyStates() {
        QByteArray lines;
        for (int i = 0; i < 400; ++i)
            lines += lineOf("m", i, {QString::number(i / 2 % 100)},
                            ", \"instance\": " + QByteArray::number(i % 2));
        const HistoryPtr history = historyOf(lines);
        for (Index visit = 0; visit < 400; ++visit)
            QCOMPARE(history->visit(visit).number, visit / 200 + 1);
    }

    void aMisspeltStateIsFoundAmongMany() {
        Flow flow;
        for (int i = 0; i < 2000; ++i)
            flow.machines["screens"].states[(i == 777 ? "Levle" : "Bonus") + std::to_string(i)];
        const std::vector<FlowHint> remarks = flowHints({repeated("Level#", 2000)}, flow);
        QCOMPARE(remarks.size(), 1);
        QVERIFY(remarks[0].text.ends_with("did you mean \"Level777\"?"));
    }
};

QTEST_MAIN(TestLargeExports)
#include "test_large_exports.moc"
