// Which way in each state hangs under.
#include "history/state_map.h"
#include "support/diagrams.h"

#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

Graph graphOf(const QByteArray& lines) {
    return buildGraph({historyOf(lines)}, "screens");
}

/// "Menu>Game", or the name alone for a root.
QString treeOf(const Graph& graph) {
    const StateMap map = makeStateMap(graph);
    QStringList parts;
    for (Index i = 0; i < graph.nodes.size(); ++i) {
        const Index parent = map.nodes[i].parent;
        parts += QString::fromStdString((parent == kNone ? "" : graph.nodes[parent].name + '>') +
                                        graph.nodes[i].name);
    }
    return parts.join(' ');
}

} // namespace

class TestStateMap : public QObject {
    Q_OBJECT

private slots:
    void theShortestWayGoesBeforeTheMostUsed() {
        QCOMPARE(treeOf(graphOf(play("Title|Editor|Menu|Editor|Menu|Editor|Menu|Title|Menu"))),
                 "Title Title>Editor Title>Menu");
    }

    void theMostUsedWinsAmongEquals() {
        const Graph graph = graphOf(play("Menu|A|Shop|Menu|B|Shop|Menu|B|Shop"));
        QCOMPARE(treeOf(graph), "Menu Menu>A B>Shop Menu>B");
        const MapNode shop = makeStateMap(graph).nodes[graph.findNode("Shop")];
        QCOMPARE(shop.otherWays, 1u);
        QCOMPARE(graph.edges[shop.way.edge].count, 2u);
    }

    void aStateThatIsNeverOnTopHasAPlaceAndPopsLeadNowhere() {
        const Graph graph = graphOf(play("Menu|World Level|World Level Pause|World Level"));
        QCOMPARE(treeOf(graph), "Menu Menu>World World>Level Level>Pause");
        QCOMPARE(makeStateMap(graph).nodes[graph.findNode("Level")].otherWays, 0u);
    }

    void aForcedShortcutCountsOnlyWhereNothingElseLeads() {
        Graph graph = graphOf(play("Menu|Game|Boss|Menu|Boss|Menu|Cheats"));
        for (GraphEdge& edge : graph.edges)
            edge.forced = edge.from == 0 && edge.to != 1;
        QCOMPARE(treeOf(graph), "Menu Menu>Game Game>Boss Menu>Cheats");
    }

    void aHubStandsApartWithItsBranchUnlessTheGameStartsThere() {
        QString stacks = "Menu";
        for (Index i = 1; i <= kHubSources; ++i) {
            stacks += QString("|L%1|L%1 Pause|L%1 Pause Photo|Menu").arg(i);
            const Graph graph = graphOf(play(stacks));
            const StateMap map = makeStateMap(graph);
            const MapNode& pause = map.nodes[graph.findNode("Pause")];
            QCOMPARE(pause.sources, i);
            QCOMPARE(pause.parent == kNone, i == kHubSources);
            QCOMPARE(map.hubs.size(), i / kHubSources);
            QCOMPARE(pause.children, std::vector{graph.findNode("Photo")});
        }
        const StateMap map =
            makeStateMap(graphOf(play("Menu|A|Menu|B|Menu|C|Menu|D|Menu|E|Menu|F|Menu|G|Menu|H|Menu")));
        QCOMPARE(map.nodes[0].sources, kHubSources);
        QCOMPARE(map.starts, std::vector<Index>{0});
    }

    void whatIsOnlyExpectedHangsByItsEdgeAndTheRestIsUnreached() {
        Graph graph = graphOf(play("Menu|Game"));
        for (const char* name : {"Help", "Credits", "Ending"})
            graph.nodes.push_back({name});
        graph.edges.push_back({.from = 0, .to = 2, .status = GraphStatus::Expected});
        graph.edges.push_back({.from = 4, .to = 3, .status = GraphStatus::Expected});
        QCOMPARE(treeOf(graph), "Menu Menu>Game Menu>Help Ending>Credits Ending");
        QCOMPARE(makeStateMap(graph).unreached, std::vector<Index>{4});
    }

    void aLongRingWithNoStartIsOneTree() {
        constexpr Index kStates = 100'000;
        Graph graph;
        graph.nodes.resize(kStates);
        for (Index i = 0; i < kStates; ++i)
            graph.edges.push_back({.from = i, .to = (i + 1) % kStates, .count = 1});
        const StateMap map = makeStateMap(graph);
        QCOMPARE(map.unreached, std::vector<Index>{0});
        QCOMPARE(map.order.size(), kStates);
        QCOMPARE(map.nodes[0].descendants, kStates - 1);
    }
};

QTEST_MAIN(TestStateMap)
#include "test_state_map.moc"
