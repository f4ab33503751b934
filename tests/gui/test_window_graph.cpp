// The graph panel as a part of the window.
#include "inspector_driver.h"

#include "gui/panels/graph/graph_view.h"
#include "support/sandbox.h"

#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

constexpr const char* kRun = R"({"stack": ["Menu"]}
{"stack": ["Game"]}
{"stack": ["Game", "Pause"]}
)";

} // namespace

class TestWindowGraph : public QObject {
    Q_OBJECT

private slots:
    void aFileLeavesItsViewButNotItsEdges() {
        const Sandbox sandbox;
        {
            Inspector app;
            app.drop({sandbox.write("run.jsonl", kRun)});
            app.placeOfState("Pause");
            app.trigger("graphKinds");
        }
        Inspector app;
        app.drop({sandbox.write("run.jsonl", "{\"stack\": [\"Menu\"]}\n")});
        app.placeOfState("Menu");
        const auto* graph = app.find<GraphView>();
        QCOMPARE(graph->arranger().graph().nodes.size(), 1U);
        QCOMPARE(graph->arranger().options().labels, EdgeLabels::Kind);
        for (const auto& [name, machine] : readMemory(graph->memory()))
            QVERIFY(machine.states.empty() && machine.edges.empty());
    }

    void aStatesMenuMarksItAndFocusesOnIt() {
        const Sandbox sandbox;
        Inspector app;
        app.drop({sandbox.write("run.jsonl", kRun)});
        auto* graph = app.find<GraphView>();
        app.rightClickState("Pause");
        app.chooseInPopup("breakOnEnter");
        AWAIT_EQUAL(graph->highlights().breakNodes,
                    std::vector{graph->arranger().scene().findState("Pause")});
        app.rightClickState("Pause");
        app.chooseInPopup("focusOnState");
        AWAIT_EQUAL(graph->arranger().graph().nodes.size(), 2U);
    }
};

QTEST_MAIN(TestWindowGraph)
#include "test_window_graph.moc"
