// Nested machines, sets, machines inside a state, labels, entries, triggers and short names, read from text.
#include "formats/json_lines_writer.h"
#include "history/build/history_builder.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "support/histories.h"
#include "words/labels.h"

#include <QRandomGenerator>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

Graph graphOf(const QByteArray& lines, const GraphFilter& filter = {}) {
    return buildGraph({historyOf(lines)}, "screens", filter);
}

QString nodesText(const Graph& graph, std::string GraphNode::*part = &GraphNode::name) {
    QStringList names;
    for (const GraphNode& node : graph.nodes)
        names += QString::fromStdString(node.*part);
    return names.join(' ');
}

QString entriesText(const Graph& graph) {
    QStringList entries;
    for (const GraphEntry& entry : graph.entries) {
        entries += QString::fromStdString(nameOfNode(graph, entry.from).value_or("") + '>' +
                                          graph.nodes[entry.to].name + '*' + std::to_string(entry.count));
    }
    entries.sort();
    return entries.join(' ');
}

QString triggersText(const Graph& graph) {
    QStringList triggers;
    for (const GraphEdge& edge : graph.edges)
        triggers += QString::fromStdString(triggerText(edge.trigger, edge.kind));
    return triggers.join('|');
}

QByteArray written(const HistoryPtr& history) {
    QByteArray text;
    writeJsonLines({history}, {}, {}, [&](std::string_view piece, double) {
        text.append(piece.data(), static_cast<qsizetype>(piece.size()));
        return true;
    });
    return text;
}

/// Up to three of four names, with none twice, in each of 200 frames.
QByteArray randomPlay(quint32 seed) {
    QRandomGenerator random(seed);
    QStringList stacks;
    for (int frame = 1; frame <= 200; ++frame) {
        QStringList names{"A", "B", "C", "D"};
        std::shuffle(names.begin(), names.end(), random);
        stacks += QString::number(frame) + ':' + names.mid(0, random.bounded(4)).join('/');
    }
    return linesOf(stacks.join(' '));
}

} // namespace

class TestShapes : public QObject {
    Q_OBJECT

private slots:
    void aNestedStateIsItsPath() {
        const HistoryPtr history =
            historyOf(shapeLine("nested") + linesOf("1:Ground/Idle 2:Water/Idle 3:Water/Dive 4:Dead"));
        const Graph graph = buildGraph({history}, "screens");
        QCOMPARE(nodesText(graph), "Ground Ground/Idle Water Water/Idle Water/Dive Dead");
        QCOMPARE(nodesText(graph, &GraphNode::shortName), "Ground Ground/Idle Water Water/Idle Dive Dead");
        QCOMPARE(edgesText(graph), ">Ground/Idle:push*1 Ground/Idle>Water/Idle:replace*1 "
                                   "Water/Idle>Water/Dive:replace*1 Water/Dive>Dead:replace*1");
        QCOMPARE(graph.nodes[4].parent, 2);
        QCOMPARE(pathOf(*history, history->transition(1).after), "Water/Idle");
        QStringList callbacks;
        for (const CallbackView& callback : derivedCallbacks(*history, 1))
            callbacks += QString::fromStdString(std::string(nameOf(callback.kind)) + ' ' +
                                                history->state(callback.state).name);
        QCOMPARE(callbacks.join(", "),
                 "inactive Ground/Idle, inactive Ground, active Water, active Water/Idle");
    }

    void aSlashInANameIsNoNesting() {
        const Graph graph = graphOf(shapeLine("nested") +
                                    R"({"machine": "screens", "stack": ["A/B"]})"
                                    "\n" +
                                    linesOf("A/B"));
        QCOMPARE(nodesText(graph), "A\\/B A A/B");
        QCOMPARE(graph.nodes[0].parent, kNone);
        QCOMPARE(splitPath(childPath("A", "x\\/y")), (std::vector<std::string>{"A", "x\\/y"}));
    }

    void declaredStatesFindTheirPlace() {
        const QByteArray declared = R"({"type": "declare", "machine": "screens", "state": "Idle"})"
                                    "\n"
                                    R"({"type": "declare", "machine": "screens", "state": "Air/Fall"})"
                                    "\n";
        const QByteArray play = linesOf("Ground/Idle");
        for (const QByteArray& lines :
             {declared + shapeLine("nested") + play, shapeLine("nested") + declared + play,
              shapeLine("nested") + play + declared})
            QCOMPARE(nodesText(graphOf(lines)), "Ground Ground/Idle Air Air/Fall");
    }

    void aNeighbourhoodKeepsItsParents() {
        const QByteArray lines = shapeLine("nested") + linesOf("A/x B/y B/z C/w D/v");
        QCOMPARE(nodesText(graphOf(lines, {.around = "A/x"})), "A A/x B B/y");
        QCOMPARE(nodesText(graphOf(lines, {.around = "B"})), "A A/x B B/y B/z C C/w");
    }

    void aSetOpensAndClosesInNoOrder() {
        const HistoryPtr history =
            historyOf(shapeLine("set") + linesOf("1:Bag 2:Bag/Map 3:Map/Bag 4:Bag 5:Chat/Map 6: 6:Bag"));
        QCOMPARE(transitionsOf(*history), QStringList({"open Bag", "open Bag/Map", "close Bag",
                                                       "replace Chat/Map", "close", "open Bag"}));
        const Graph graph = buildGraph({history}, "screens");
        QCOMPARE(edgesText(graph),
                 ">Bag:open*2 >Map:open*2 Map>:close*2 Bag>:close*1 >Chat:open*1 Chat>:close*1");
        QCOMPARE(graph.nodes[0].totalNs, 4 * kFrameNs);
    }

    void aChosenShapeGoesBeforeTheGames() {
        HistoryBuilder builder({{"screens", Shape::Set}});
        QVERIFY(!builder.add(recordsOf(shapeLine("nested") + linesOf("A A/B B/A"))));
        QCOMPARE(edgesText(buildGraph({builder.snapshot()}, "screens")), ">A:open*1 >B:open*1");
        QCOMPARE(notesText(builder.history()), "");
    }

    void aLateOrWrongShapeIsNamedAndNothingIsLost() {
        const HistoryPtr late =
            historyOf(linesOf("A") + shapeLine("nested") + shapeLine("nested") + linesOf("A/B"));
        QCOMPARE(late->machine(0).shape, Shape::Stack);
        QCOMPARE(late->transitions().size(), 2);
        QCOMPARE(late->notes.size(), 1);
        VERIFY_CONTAINS(notesText(*late), R"(The shape "nested" of the machine "screens" came after)");

        const HistoryPtr wrong = historyOf(shapeLine("nestd") + linesOf("A A/B"));
        QCOMPARE(wrong->transitions().size(), 2);
        VERIFY_CONTAINS(notesText(*wrong), "line 1: unknown shape \"nestd\"; did you mean \"nested\"?");
    }

    void aParentCycleIsNamedAndIgnored() {
        const HistoryPtr history = historyOf(
            R"({"type": "machine", "machine": "hero", "parent": {"machine": "screens", "state": "Play"}})"
            "\n"
            R"({"type": "machine", "machine": "screens", "parent": {"machine": "hero", "state": "Idle"}})"
            "\n" +
            linesOf("Play"));
        QCOMPARE(buildGraph({history}, "hero").homeMachine, "screens");
        QCOMPARE(buildGraph({history}, "hero").homeState, "Play");
        QVERIFY(!buildGraph({history}, "screens").homeMachine);
        QCOMPARE(history->transitions().size(), 1);
        VERIFY_CONTAINS(notesText(*history), "\"screens\" inside \"hero\" inside \"screens\"");
    }

    void labelsAndParentsSurviveAnExport() {
        const HistoryPtr read = historyOf(
            R"({"machine": "room", "instance": "Cave", "stack": ["Lit"]})"
            "\n"
            R"({"machine": "room", "instance": 7, "stack": ["Lit"]})"
            "\n"
            R"({"type": "machine", "instance": "Bat", "parent": {"machine": "room", "instance": 7, "state": "Lit"}})"
            "\n"
            R"({"instance": "Bat", "stack": ["Fly"]})"
            "\n"
            R"({"instance": 5, "label": "Rat 2", "stack": ["Fly"]})"
            "\n");
        for (const HistoryPtr& history : {read, historyOf(written(read))}) {
            QCOMPARE(instanceText(*history, 0), "room Cave");
            QCOMPARE(instanceText(*history, 1), "room #7");
            QCOMPARE(instanceText(*history, 2), "main Bat");
            QCOMPARE(instanceText(*history, 3), "main Rat 2");
            QCOMPARE(history->instance(2).parent, 1);
            QCOMPARE(homeOf(*history, 3).state, "Lit");
            // Each instance counts its own visits.
            QCOMPARE(history->visit(history->layer(history->instance(3).top).visit).number, 1);
        }
        QVERIFY(written(read).contains("\"instance\": 1, \"label\": \"Cave\""));
    }

    void aStateThatIsNeverOnTopHasAnEntry() {
        const QByteArray lines = linesOf(
            "1:Title/Menu 2:Title/Levels/Game 3:Title/Levels/Game/Pause 4:Title/Levels/Game 5: 5:Title/Menu");
        QCOMPARE(entriesText(graphOf(lines)),
                 ">Title*1 Game>Pause*1 Game>Title*1 Levels>Game*1 Menu>Levels*1 Title>Menu*1 Title>Menu*1");
        QCOMPARE(nodesText(graphOf(lines, {.around = "Levels"})), "Menu Levels Game");
    }

    void theMostTellingTriggerLabelsAnEdge() {
        const auto line = [](int frame, const char* state, const char* more = "") {
            return QString(R"({"machine": "screens", "frame": %1, "stack": ["%2"]%3})")
                       .arg(frame)
                       .arg(state, more)
                       .toUtf8() +
                   '\n';
        };
        const auto input = [](int frame, const char* text) {
            return QString(R"({"type": "input", "frame": %1, "text": "%2"})").arg(frame).arg(text).toUtf8() +
                   '\n';
        };
        const QByteArray lines = line(1, "A") + line(2, "B", ", \"reason\": \"rare\"") + input(20, "Escape") +
                                 line(21, "A") + line(22, "C", R"(, "kind": "returned", "id": 3)") +
                                 input(30, "too early") + line(90, "A") +
                                 line(91, "B", ", \"reason\": \"common\"") + line(92, "A") +
                                 line(93, "B", ", \"reason\": \"common\"");
        for (const QByteArray& text : {lines, written(historyOf(lines))})
            QCOMPARE(triggersText(graphOf(text)), "push|common|Escape|returned 3|replace");
        QCOMPARE(triggersText(graphOf(lines, {.toNs = 10 * kFrameNs})), "push|rare");
    }

    void namesAreAsShortAsTellsThemApart() {
        const HistoryPtr history =
            historyOf(linesOf("ui;;shop;;List ui;;camp;;List a.b.Menu Box<ui;;Item> v1.2 List ui;;Pause")
                          .replace(';', ':'));
        const Graph graph = buildGraph({history}, "screens");
        QCOMPARE(nodesText(graph, &GraphNode::shortName),
                 "shop::List camp::List Menu Box<ui::Item> v1.2 List Pause");
        for (Index state = 0; state < graph.nodes.size(); ++state)
            QCOMPARE(history->state(state).shortName, graph.nodes[state].shortName);
    }

    void coloursDoNotDependOnTheOrderOfPlay() {
        const Graph first = graphOf(linesOf("A B C"));
        const Graph second = graphOf(linesOf("C A"));
        QCOMPARE(first.nodes[2].colour, second.nodes[0].colour);
        QCOMPARE(colourOf("ui::Bag", Shape::Stack) % kStateHues,
                 colourOf("ui::Map", Shape::Stack) % kStateHues);
    }

    void randomPlayReadsBackAndCountsAlike_data() {
        QTest::addColumn<QByteArray>("shape");
        for (const char* shape : {"stack", "nested", "set"})
            QTest::newRow(shape) << shapeLine(shape);
    }
    void randomPlayReadsBackAndCountsAlike() {
        QFETCH(QByteArray, shape);
        for (quint32 seed = 1; seed <= 5; ++seed) {
            const HistoryPtr history = historyOf(shape + randomPlay(seed));
            const Graph whole = buildGraph({history}, "screens");
            const HistoryPtr again = historyOf(written(history));
            QCOMPARE(transitionsOf(*again), transitionsOf(*history));
            // The builder's running totals against counting each transition.
            for (const Graph& graph :
                 {buildGraph({history}, "screens", {.fromNs = 0}), buildGraph({again}, "screens")}) {
                QCOMPARE(edgesText(graph), edgesText(whole));
                QCOMPARE(entriesText(graph), entriesText(whole));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestShapes)
#include "test_shapes.moc"
