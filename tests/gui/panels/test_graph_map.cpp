// The graph panel with more than fits it: the map, folds, following, the focus, and other shapes of machine.
#include "graph_bench.h"

#include "debugger/conditions.h"
#include "diagram/folds.h"
#include "export/export.h"
#include "gui/panels/graph/minimap.h"
#include "support/histories.h"

#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>

using namespace inspector;
using namespace testing;

namespace {

std::string areaName(int area) {
    return "world::Area" + std::to_string(area);
}

std::string roomName(int area, int room) {
    return "world::Room" + std::to_string(area) + '_' + std::to_string(room);
}

/// A menu that leads to areas, and those to rooms. It ends in the menu.
struct World : Bench {
    explicit World(int areas = 8, int rooms = 8) {
        game.push("Menu");
        for (int area = 0; area < areas; ++area) {
            game.wait(1).push(areaName(area));
            for (int room = 0; room < rooms; ++room)
                game.wait(1).push(roomName(area, room)).wait(1).pop();
            game.wait(1).pop();
        }
        show();
    }

    void enter(int area, int room) {
        while (game.stack().size() > 1)
            game.pop();
        game.wait(1).push(areaName(area)).wait(1).push(roomName(area, room));
        update();
    }
};

const SceneNode& drawn(const Bench& bench, const std::string& state) {
    return bench.arranger.scene().nodes.at(bench.node(state));
}

bool canBeRead(const Bench& bench, const std::string& state) {
    return !drawn(bench, state).isHidden() && bench.view.transform().m11() > kLegibleZoom * 0.85 &&
           bench.view.seen().contains(bench.arranger.layout().nodes[bench.node(state)].box);
}

void type(const Bench& bench, Qt::Key key) {
    QTest::keyClick(bench.canvas, key);
    bench.settle();
}

void showLines(Bench& bench, const QByteArray& lines) {
    bench.model.setHistory(historyOf(lines));
    present(bench.view, 800, 700);
    bench.view.setFocus();
    bench.settle();
}

Names litNames(Bench& bench, const std::vector<Index>& nodes) {
    Names names;
    for (const Index node : nodes)
        names.push_back(bench.arranger.scene().nodes.at(node).name);
    return names;
}

constexpr const char* kMachinesInPlay = R"(
{"type": "machine", "machine": "menus", "shape": "set", "parent": {"machine": "screens", "state": "Play"}}
{"type": "machine", "machine": "hero", "shape": "nested", "parent": {"machine": "screens", "state": "Play"}}
{"machine": "screens", "stack": ["Title"]}
{"machine": "screens", "stack": ["Play"]}
{"machine": "menus", "stack": ["Bag"]}
{"machine": "menus", "stack": ["Bag", "Chat"]}
{"machine": "menus", "stack": ["Bag", "Chat", "Map"]}
{"machine": "menus", "stack": ["Bag", "Map"]}
{"machine": "hero", "instance": "Ann", "stack": ["Ground", "Idle"]}
{"machine": "hero", "instance": "Bob", "stack": ["Ground", "Idle"]}
{"machine": "hero", "instance": "Ann", "stack": ["Air", "Jump"], "reason": "Space"}
{"machine": "hero", "instance": "Ann", "stack": ["Air", "Fall"]}
{"machine": "hero", "instance": "Bob", "stack": ["Air", "Jump"], "reason": "Space"}
)";

} // namespace

class TestGraphMap : public QObject {
    Q_OBJECT

private slots:
    void theMapIsChosenBySizeAndTheChoiceIsKept() {
        World world(4, 4);
        QCOMPARE(world.arranger.scene().form, Scene::Form::Map);
        type(world, Qt::Key_M);
        QCOMPARE(world.arranger.scene().form, Scene::Form::Graph);
        QVERIFY(world.showsAll());
        type(world, Qt::Key_L);
        world.choose("graphNoLabels");

        World later(4, 4);
        later.view.setMemory(world.view.memory());
        later.settle();
        QVERIFY(later.at("Menu").x() < later.at(areaName(0)).x());
        ExportOptions options;
        later.view.describeTo(options);
        QVERIFY(options.view == DiagramView::Graph && options.labels == EdgeLabels::None &&
                options.leftToRight);
        later.press("Map");
        QCOMPARE(later.arranger.scene().form, Scene::Form::Map);
    }

    void aSmallGraphGivesWayWhereItCannotBeRead() {
        Bench bench;
        bench.showMenus();
        QVERIFY(bench.arranger.scene().form == Scene::Form::Graph && !bench.arranger.scene().leftToRight);
        bench.view.resize(1000, 200);
        bench.settle();
        QVERIFY(bench.arranger.scene().leftToRight && canBeRead(bench, "Options"));
        bench.view.resize(420, 200);
        bench.settle();
        QVERIFY(bench.arranger.scene().form == Scene::Form::Map && canBeRead(bench, "Game"));
        bench.view.resize(800, 700);
        bench.settle();
        QVERIFY(bench.arranger.scene().form == Scene::Form::Graph && !bench.arranger.scene().leftToRight);
    }

    void fitFoldsWhatIsFarAndFollowsTheGame() {
        World world;
        QVERIFY(world.showsAll() && canBeRead(world, "Menu"));
        QVERIFY(drawn(world, roomName(7, 3)).isHidden());
        world.enter(7, 3);
        QVERIFY(world.showsAll() && canBeRead(world, roomName(7, 3)));

        const QSignalSpy moves(&world.arranger, &GraphArranger::moveStarted);
        for (int room = 0; room < 8; ++room)
            world.enter(7, room);
        QCOMPARE(moves.size(), 0);
    }

    void aThousandStatesFitAndTheCurrentOneCanBeRead() {
        World world(10, 100);
        world.enter(5, 90);
        QVERIFY(canBeRead(world, roomName(5, 90)));
        QVERIFY(drawn(world, roomName(2, 1)).isHidden());
    }

    void branchesFoldByMouseAndKey() {
        World world;
        const std::string area = areaName(7);
        const QPoint before = world.at(area);
        const auto handle = [&] {
            return world.view.transform()
                .map(world.arranger.layout().nodes[world.node(area)].handle.center())
                .toPoint();
        };
        QCOMPARE(toolTipAt(world.canvas, handle()), "Unfold 8 states (Space)");
        world.click(handle());
        world.settle();
        QVERIFY(canBeRead(world, roomName(7, 0)) && world.model.isFollowing());
        QCOMPARE(world.at(area).x(), before.x());

        world.model.selectState(roomName(7, 0));
        type(world, Qt::Key_Space);
        QVERIFY(drawn(world, area).folded);
        QCOMPARE(world.model.selectedState(), area);
        type(world, Qt::Key_Right);
        type(world, Qt::Key_Right);
        QCOMPARE(world.model.selectedState(), roomName(7, 0));
        type(world, Qt::Key_A);
        QVERIFY(world.showsAll() && std::ranges::none_of(world.arranger.scene().nodes, &SceneNode::isHidden));
    }

    void followingDoesNotFightThePanningUser() {
        World world;
        world.view.zoomBy(2);
        const double zoom = world.view.transform().m11();
        world.enter(7, 7);
        QVERIFY(canBeRead(world, roomName(7, 7)));
        QCOMPARE(world.view.transform().m11(), zoom);

        QWidget* pointer = childNamed(world.view, "Back to the current state");
        QVERIFY(!pointer->isVisible());
        dragMouse(world.canvas, {3, 100}, {3, 3000});
        const QTransform panned = world.view.transform();
        world.enter(6, 1);
        QCOMPARE(world.view.transform(), panned);
        QVERIFY(pointer->isVisible() && pointer->property("text").toString().contains("Room6_1"));
        world.press("Back to the current state");
        QVERIFY(canBeRead(world, roomName(6, 1)) && !pointer->isVisible());

        dragMouse(world.canvas, {3, 100}, {3, 3000});
        world.model.goToTransition(2);
        world.settle();
        QVERIFY(canBeRead(world, roomName(0, 0)));
    }

    void theMinimapMovesTheView() {
        World world;
        auto* minimap = static_cast<Minimap*>(childNamed(world.view, "Minimap"));
        QVERIFY(!minimap->isVisible());
        world.view.zoomBy(4);
        QVERIFY(minimap->isVisible());
        const auto inMinimap = [&](const std::string& state) {
            return minimap->transform()
                .map(world.arranger.layout().nodes[world.node(state)].box.center())
                .toPoint();
        };
        QVERIFY(!canBeRead(world, areaName(7)));
        QTest::mouseClick(minimap, Qt::LeftButton, {}, inMinimap(areaName(7)));
        QVERIFY(canBeRead(world, areaName(7)));
        dragMouse(minimap, inMinimap(areaName(7)), inMinimap(areaName(0)));
        QVERIFY(canBeRead(world, areaName(0)));
    }

    void findRevealsFoldedMatchesForAsLongAsItLasts() {
        World world;
        auto* field = world.view.findChild<QLineEdit*>();
        field->setText("room7_3");
        world.settle();
        QVERIFY(canBeRead(world, roomName(7, 3)));
        field->setText("world::room6_");
        world.settle();
        QCOMPARE(world.view.highlights().matches.value_or(std::vector<Index>()).size(), 8U);
        QVERIFY(canBeRead(world, roomName(6, 0)) && drawn(world, roomName(7, 3)).isHidden());
        field->setText("Menu");
        world.settle();
        QVERIFY(world.showsAll());
        field->clear();
        world.settle();
        QVERIFY(world.showsAll() && drawn(world, roomName(6, 0)).isHidden());

        field->setText("room7_3");
        QTest::keyClick(field, Qt::Key_Return);
        field->clear();
        world.settle();
        QVERIFY(canBeRead(world, roomName(7, 3)));
    }

    void theWaysOfTheSelectedStateLeadOn() {
        World world;
        auto* list = world.view.findChild<QListWidget*>("ways");
        QVERIFY(!list->isVisible());
        world.model.selectState(areaName(7));
        world.settle();
        QVERIFY(list->isVisible() && !list->parentWidget()->geometry().contains(world.at(areaName(7))));
        QCOMPARE(list->item(0)->text(), "9 ways in");
        QCOMPARE(list->item(1)->text(), "Menu · push ×1");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(2)).center());
        world.settle();
        QCOMPARE(world.model.selectedState(), roomName(7, 0));
        QVERIFY(canBeRead(world, roomName(7, 0)));
        QCOMPARE(list->count(), 4);
        type(world, Qt::Key_W);
        QVERIFY(!list->isVisible());
    }

    void aFocusShowsTheNeighboursAndHasAWayOut() {
        World world;
        world.view.zoomBy(1.5);
        world.settle();
        const QTransform before = world.view.transform();
        world.model.selectState(roomName(3, 3));
        type(world, Qt::Key_N);
        QCOMPARE(world.arranger.graph().nodes.size(), 2U);
        world.press("Wider");
        QCOMPARE(world.arranger.graph().nodes.size(), 10U);
        ExportOptions options;
        world.view.describeTo(options);
        QVERIFY(options.filter.around == roomName(3, 3) && options.filter.radius == 2);
        QVERIFY(childNamed(world.view, "Leave the focus")->isVisible());
        world.press("Leave the focus");
        QCOMPARE(world.arranger.graph().nodes.size(), 73U);
        QCOMPARE(world.view.transform(), before);
    }

    void anotherRunKeepsTheZoom() {
        Bench bench;
        bench.showMenus();
        bench.view.zoomBy(0.8);
        const QTransform before = bench.view.transform();
        PlayedGame next;
        bench.model.setHistory(next.snapshot());
        bench.settle();
        bench.model.setHistory(nullptr);
        bench.settle();
        bench.model.setHistory(next.push("Menu").snapshot());
        bench.settle();
        QCOMPARE(bench.view.transform(), before);
    }

    void aRememberedGraphKeepsItsEntries() {
        const Graph first = buildGraph({historyOf(linesOf("Logo Menu World/Level"))}, "screens");
        const Graph second = buildGraph({historyOf(linesOf("Menu World/Level"))}, "screens");
        MachineMemory memory;
        rememberGraph(memory, first);
        const Graph graph = withRemembered(second, memory);
        QCOMPARE(graph.entries.size(), second.entries.size());
        const MapNode world = makeStateMap(graph).nodes[graph.findNode("World")];
        QCOMPARE(world.parent, graph.findNode("Menu"));
        QCOMPARE(graph.edges.at(world.way.edge).to, graph.findNode("Level"));
    }

    void breakpointsAreMarkedAndTheLegendCoversNothing() {
        Bench bench;
        bench.showMenus();
        bench.view.setBreakpoints({{1, *parseBreakpoint("enter Opt*")},
                                   {2, *parseBreakpoint("Menu -> Game")},
                                   {3, *parseBreakpoint("enter Menu"), false}});
        QCOMPARE(bench.view.highlights().breakNodes, std::vector{bench.node("Options")});
        QCOMPARE(bench.view.highlights().breakEdges, std::vector{bench.edge("Menu", "Game")});
        QVERIFY(readAs(toolTipAt(bench.canvas, bench.at("Options"))).contains("Breakpoint: enter Opt*"));
        QVERIFY(!bench.view.room().intersects(childNamed(bench.view, "Legend")->geometry()));
    }

    void aClickEntersAnInnerMachineAndAButtonLeavesIt() {
        Bench bench;
        showLines(bench, kMachinesInPlay);
        Names lit = litNames(bench, bench.view.highlights().innerStates);
        std::ranges::sort(lit);
        QCOMPARE(lit, (Names{"Air/Fall", "Bag", "Map"}));
        const std::vector<SceneNode>& nodes = bench.arranger.scene().nodes;
        const auto chip = std::ranges::find(nodes, "Chat", &SceneNode::name) - nodes.begin();
        const QPoint point =
            bench.view.transform().map(bench.arranger.layout().nodes.at(chip).box.center()).toPoint();
        QVERIFY(readAs(toolTipAt(bench.canvas, point)).startsWith("menus: Chat"));
        bench.click(point);
        bench.settle();
        QCOMPARE(bench.arranger.scene().form, Scene::Form::Set);
        QCOMPARE(litNames(bench, bench.view.highlights().stack), (Names{"Bag", "Map"}));
        QTRY_COMPARE_WITH_TIMEOUT(childNamed(bench.view, "Outer machine")->property("text").toString(),
                                  "↑ Inside Play of screens", kPatienceMs);
        bench.press("Outer machine");
        QCOMPARE(bench.model.machineName(), "screens");
    }

    void nestedParentsAreActiveAndFold() {
        Bench bench;
        bench.model.selectMachine("hero");
        showLines(bench, kMachinesInPlay);
        QCOMPARE(litNames(bench, bench.view.highlights().stack), (Names{"Air", "Air/Fall"}));
        const QPoint heading =
            bench.view.transform()
                .map(bench.arranger.layout().nodes[bench.node("Air")].box.topLeft() + QPointF(14, 12))
                .toPoint();
        const QString tip = readAs(toolTipAt(bench.canvas, heading));
        QVERIFY2(tip.contains("active in 2 instances"), qPrintable(tip));

        std::optional<NamedEdge> edge;
        connect(&bench.view, &GraphView::edgeMenuRequested, this,
                [&](const NamedEdge& named) { edge = named; });
        QVERIFY(readAs(toolTipAt(bench.canvas, bench.at("Ground", "Air")))
                    .contains("Ground/Idle → Air/Jump · Space"));
        openContextMenu(bench.canvas, bench.at("Ground", "Air"));
        QVERIFY(edge && edge->from == "Ground" && edge->to == "Air");

        bench.view.toggleFold("Air");
        bench.settle();
        QVERIFY(drawn(bench, "Air/Fall").isHidden());
    }
};

QTEST_MAIN(TestGraphMap)
#include "test_graph_map.moc"
