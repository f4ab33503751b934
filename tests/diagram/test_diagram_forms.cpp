// The map, nested states, sets and machines inside states: their scenes, layouts, folds and pictures.
#include "analysis/comparison.h"
#include "diagram/folds.h"
#include "diagram/layout/route.h"
#include "diagram/paint/painter.h"
#include "support/diagrams.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTest>

#include <random>

using namespace inspector;
using namespace testing;

namespace {

const SceneOptions kMap{.view = DiagramView::Map};

QByteArray declared(const QByteArray& machine, const QByteArray& shape, const QByteArray& more = {}) {
    return "{\"type\": \"machine\", \"machine\": \"" + machine + "\", \"shape\": \"" + shape + '"' + more +
           "}\n";
}

Graph graphOf(const QByteArray& lines, const char* machine = "screens") {
    return buildGraph({historyOf(lines)}, machine);
}

/// A walk through a tree of menus with a few shortcuts, and Pause from anywhere.
QByteArray menuPlay(unsigned seed, unsigned states, int steps) {
    std::mt19937 random(seed);
    std::vector<unsigned> path{0};
    QByteArray lines;
    for (int i = 0; i < steps; ++i) {
        const unsigned next = random() % 12 == 0 ? random() % states : path.back() * 3 + 1 + random() % 3;
        if (i > 0 && next < states && random() % 5 < 3 && std::ranges::count(path, next) == 0)
            path.push_back(next);
        else if (path.size() > 1)
            path.pop_back();
        QStringList stack;
        for (const unsigned state : path)
            stack += "game::Menu" + QString(state * 7 % 11, 'm') + QString::number(state);
        const QByteArray reason = ", \"reason\": \"" + QByteArray(1 + path.back() % 9, 'k') + '"';
        lines += lineOf("screens", i, stack, path.back() % 2 == 0 ? reason : "");
        if (random() % 6 == 0)
            lines += lineOf("screens", i, stack + QStringList("Pause")) + lineOf("screens", i, stack);
    }
    return lines;
}

QByteArray nestedPlay(unsigned seed, unsigned siblings, int steps) {
    std::mt19937 random(seed);
    QByteArray lines = declared("screens", "nested");
    QStringList path;
    for (int i = 0; i < steps; ++i) {
        path = path.mid(0, static_cast<qsizetype>(random() % 3));
        for (unsigned more = 1 + random() % 2; more > 0; --more)
            path += "State" + QString::number(random() % siblings);
        lines += lineOf("screens", i, path, random() % 4 == 0 ? R"(, "reason": "hit")" : "");
    }
    return lines;
}

bool isInside(const Scene& scene, Index inner, Index outer) {
    for (; inner != kNone && (scene.form != Scene::Form::Map || scene.nodes[inner].isInner());) {
        if ((inner = scene.nodes[inner].parent) == outer)
            return true;
    }
    return false;
}

/// Empty if each line joins its nodes and crosses no other, and nothing lies on anything but its parents.
std::string flawOf(const Scene& scene, const Layout& layout) {
    const auto boxOf = [&](Index node) { return layout.nodes[node].box; };
    for (const Index a : scene.order) {
        for (const Index b : scene.order) {
            const bool nests = isInside(scene, a, b);
            if (nests ? !boxOf(b).contains(boxOf(a))
                      : a != b && !isInside(scene, b, a) &&
                            (boxOf(a) | layout.nodes[a].handle).intersects(boxOf(b)))
                return scene.nodes[a].key + " lies wrongly on " + scene.nodes[b].key;
        }
    }
    for (Index i = 0; i < scene.edges.size(); ++i) {
        const SceneEdge& edge = scene.edges[i];
        const EdgePlace& place = layout.edges[i];
        if (place.route.size() % 3 != 1 || !grown(boxOf(edge.from), 1).contains(place.route.first()) ||
            !grown(boxOf(edge.to), 1).contains(place.route.last()))
            return edge.key + " does not join its nodes";
        const QPolygonF lines = flattened(place.route);
        for (const Index node : edge.quiet ? std::vector<Index>() : scene.order) {
            const bool isEnd = node == edge.from || node == edge.to;
            if (!isInside(scene, edge.from, node) &&
                (place.label.intersects(boxOf(node)) || (!isEnd && linesCross(lines, boxOf(node)))))
                return edge.key + " runs over " + scene.nodes[node].key;
        }
        for (Index other = 0; other < i; ++other) {
            if (place.label.intersects(layout.edges[other].label))
                return "the label of " + edge.key + " lies on another";
        }
    }
    return {};
}

QImage painted(const Scene& scene, const Layout& layout, const Highlights& highlights = {}, double zoom = 1) {
    const QRectF bounds = grown(layout.bounds(), 40 / zoom);
    QImage image((bounds.size() * zoom).toSize(), QImage::Format_RGB32);
    image.fill(Theme::dark().canvas);
    QPainter painter(&image);
    painter.scale(zoom, zoom);
    painter.translate(-bounds.topLeft());
    paintDiagram(painter, scene, layout, Theme::dark(), highlights, bounds);
    return image;
}

int pixelsThatDiffer(const QImage& a, const QImage& b) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x)
            count += a.pixel(x, y) != b.pixel(x, y);
    }
    return count;
}

Index edgeBetween(const Scene& scene, const char* from, const char* to) {
    for (Index i = 0; i < scene.edges.size(); ++i) {
        if (scene.edges[i].from == scene.findState(from) && scene.edges[i].to == scene.findState(to))
            return i;
    }
    return kNone;
}

/// A set and a nested machine inside Play.
QByteArray mixedPlay() {
    const QByteArray inPlay = R"(, "parent": {"machine": "screens", "state": "Play"})";
    return declared("hero", "nested", inPlay) + declared("menus", "set", inPlay) + play("Title|Play") +
           lineOf("hero", 2, {"Ground", "Idle"}) + lineOf("menus", 2, {"Map"}) +
           lineOf("hero", 3, {"Water", "Idle"}) + lineOf("menus", 3, {"Map", "Chat"}) +
           lineOf("menus", 4, {"Chat"}) + lineOf("menus", 5, {"Chat", "Map"}) +
           lineOf("screens", 6, {"Play", "Pause"});
}

} // namespace

class TestDiagramForms : public QObject {
    Q_OBJECT

private slots:
    void nothingOverlapsInTheMap() {
        for (unsigned seed = 1; seed <= 8; ++seed) {
            const HistoryPtr history = withPictures(historyOf(menuPlay(seed, 10 * seed, 500)));
            const Graph graph = buildGraph({history}, "screens");
            SceneOptions options{.view = DiagramView::Map, .pictures = seed % 4 == 0};
            for (Index i = 3; i < graph.nodes.size() && seed % 2 == 1; i += 5)
                options.folded.insert(graph.nodes[i].name);
            const Scene scene = makeScene(graph, options);
            QCOMPARE(flawOf(scene, layOut(scene)), "");
        }
    }

    void nothingOverlapsAmongNestedStates() {
        for (unsigned seed = 1; seed <= 8; ++seed) {
            const Scene scene = makeScene(graphOf(nestedPlay(seed, seed == 8 ? 14 : 3, seed == 8 ? 300 : 30)),
                                          {.view = seed % 2 == 0 ? DiagramView::Map : DiagramView::Graph,
                                           .leftToRight = seed % 3 == 0});
            QCOMPARE(flawOf(scene, layOut(scene)), "");
        }
    }

    void theMapNeedsNoGraphvizAndSiblingsKeepTheirOrder() {
        const Scene scene = makeScene(graphOf(play("Menu|Menu C|Menu|Menu A|Menu|Menu A|Menu|Menu B")), kMap);
        const Result<Layout> layout = layOutWithGraphviz(scene, {.program = "/no/such/program"});
        QVERIFY(layout);
        const auto boxOf = [&](const char* name) { return layout->nodes[scene.findState(name)].box; };
        QVERIFY(boxOf("C").bottom() < boxOf("A").top() && boxOf("A").bottom() < boxOf("B").top());
        QVERIFY(boxOf("Menu").right() < boxOf("A").left());
    }

    void aDeepChainIsLaidOut() {
        Graph graph;
        for (Index i = 0; i < 10'000; ++i) {
            graph.nodes.push_back({.name = std::to_string(i), .shortName = "State"});
            graph.edges.push_back({.from = i == 0 ? kNone : i - 1, .to = i, .count = 1});
        }
        const Layout layout = layOut(makeScene(graph, kMap));
        QVERIFY(layout.nodes[9'999].box.left() > layout.nodes[9'998].box.right());
    }

    void otherWaysInAreDrawnOnlyOnDemand() {
        const Scene scene = makeScene(graphOf(play("Menu|A|Shop|Menu|A|Shop|Menu|B|C|D|Shop")), kMap);
        const Layout layout = layOut(scene);
        const Index quiet = edgeBetween(scene, "D", "Shop");
        const Index shop = scene.findState("Shop");
        QVERIFY(scene.edges[quiet].quiet && !scene.edges[edgeBetween(scene, "A", "Shop")].quiet);
        QCOMPARE(scene.nodes[shop].waysIn, "+1");
        const QPointF middle = pointAt(layout.edges[quiet].route, 0.5);
        QVERIFY(!hitTest(scene, layout, middle, 1));
        QCOMPARE(hitTest(scene, layout, middle, 1, {.node = shop}).edge, quiet);

        const QRect spot = boxAround(middle - grown(layout.bounds(), 40).topLeft(), {4, 4}).toRect();
        const QImage plain = painted(scene, layout).copy(spot);
        for (const Highlights& highlights :
             {Highlights{.currentEdge = quiet}, Highlights{.selected = {shop}}, Highlights{.hovered = {shop}},
              Highlights{.breakEdges = {quiet}}})
            QVERIFY(painted(scene, layout, highlights).copy(spot) != plain);
        QCOMPARE(painted(scene, layout, {.selected = {scene.findState("B")}}).copy(spot), plain);
    }

    void whatAComparisonFoundIsNotQuiet() {
        const Scene scene = makeScene(
            compareRuns(historyOf(play("Menu|A|B|Menu|Old")), historyOf(play("Menu|A|B|A")))[0].graph, kMap);
        QVERIFY(scene.edges[edgeBetween(scene, "B", "A")].notable);
        QCOMPARE(scene.nodes[scene.findState("A")].waysInStatus, GraphStatus::Gained);
        QCOMPARE(scene.nodes[scene.findState("Old")].parent, scene.findState("Menu"));
    }

    void aFoldedStateStandsForItsBranch() {
        Graph graph = graphOf(play("Menu|Menu Options|Menu Options Video|Menu Options Video Hdr|Game"));
        graph.nodes[graph.findNode("Hdr")].finding = Severity::Error;
        const Scene scene =
            makeScene(graph, {.view = DiagramView::Map, .folded = {"Options", "Game", "Gone"}});
        const Layout layout = layOut(scene);
        const Index options = scene.findState("Options");
        QCOMPARE(scene.standIn(scene.findState("Game")), options);
        QCOMPARE(scene.nodes[options].descendants, 3u);
        QCOMPARE(scene.nodes[options].finding, Severity::Error);
        QCOMPARE(hitTest(scene, layout, layout.nodes[options].box.center()), (Hit{.node = options}));
        QCOMPARE(hitTest(scene, layout, layout.nodes[options].handle.center()),
                 (Hit{.node = options, .handle = true}));
        QCOMPARE(painted(scene, layout, {.stack = {scene.findState("Hdr")}}),
                 painted(scene, layout, {.stack = {options}}));
        QVERIFY(painted(scene, layout, {.breakNodes = {scene.findState("Hdr")}}) != painted(scene, layout));
    }

    void foldsMakeItFitAndKeepTheCurrentStateInSight() {
        const QSizeF room(1000, 420);
        for (const Graph& graph : {graphOf(menuPlay(3, 120, 3000)), graphOf(nestedPlay(1, 4, 120))}) {
            QVERIFY(foldsToFit(graph, kMap, {1e5, 1e5}).empty());
            const std::string current = graph.nodes[graph.nodes.size() / 8].name;
            SceneOptions options = kMap;
            options.folded = foldsToFit(graph, kMap, {1, 1}, {current});
            const QSizeF least = layOut(makeScene(graph, options)).bounds().size();
            options.folded = foldsToFit(graph, kMap, room, {current});
            const Scene scene = makeScene(graph, options);
            const QSizeF size = layOut(scene).bounds().size();
            QCOMPARE(size.boundedTo((room / kLegibleZoom).expandedTo(least)), size);
            QVERIFY(!options.folded.empty());
            QVERIFY(!scene.nodes[scene.findState(current)].isHidden() && !options.folded.contains(current));
        }
    }

    void theCurrentStateStandsOutFromAfar() {
        const Scene scene = makeScene(graphOf(menuPlay(1, 60, 500)), kMap);
        const Layout layout = layOut(scene);
        const QImage plain = painted(scene, layout, {}, 0.1);
        QVERIFY(pixelsThatDiffer(painted(scene, layout, {.stack = {4}}, 0.1), plain) > 1000);
        QVERIFY(pixelsThatDiffer(painted(scene, layout, {.stack = {4}, .tagsCurrent = false}, 0.1), plain) <
                200);
    }

    void theFullGraphKeepsOneWayIntoAHubAndCanRunAcross() {
        const Graph graph = graphOf(menuPlay(1, 13, 400));
        const Scene scene = makeScene(graph, {.leftToRight = true});
        const Index pause = scene.findState("Pause");
        QVERIFY(scene.nodes[pause].waysIn.startsWith("from "));
        QCOMPARE(std::ranges::count_if(scene.edges,
                                       [&](const SceneEdge& edge) {
                                           return !edge.quiet && (edge.from == pause || edge.to == pause);
                                       }),
                 1);
        QCOMPARE(scene.nodes[0].title, QStringList("Menu0"));

        const Scene chain = makeScene(graphOf(play("A|B|Covered C")), {.leftToRight = true});
        QVERIFY(edgeBetween(chain, "B", "Covered") != kNone);
        for (const Layout& layout : {layOut(chain), *layOutWithGraphviz(chain)})
            QVERIFY(layout.nodes[0].box.right() < layout.nodes[1].box.left());
    }

    void anEdgeJoinsTheSiblingsAtWhichThePathsPart() {
        const Graph graph =
            graphOf(declared("screens", "nested") +
                    play("Alive Ground Idle|Alive Water Idle|Alive Ground Run|Alive Water Idle|Dead"));
        const Scene scene = makeScene(graph, kMap);
        const Layout layout = layOut(scene);
        const Index there = edgeBetween(scene, "Alive/Ground", "Alive/Water");
        const Index back = edgeBetween(scene, "Alive/Water", "Alive/Ground");
        QCOMPARE(scene.edges[there].merged.size(), 1u);
        QCOMPARE(scene.edges[there].count, 2u);
        QVERIFY(edgeBetween(scene, "Alive", "Dead") != kNone);
        QCOMPARE(scene.nodes[scene.findState("Alive/Water/Idle")].title, QStringList("Idle"));
        for (const Index edge : {there, back})
            QCOMPARE(hitTest(scene, layout, alongLines(flattened(layout.edges[edge].route), 0.7).first).edge,
                     edge);
        const Index ground = scene.findState("Alive/Ground");
        QCOMPARE(hitTest(scene, layout, layout.nodes[ground].box.topLeft() + QPointF(20, 10)).node, ground);
    }

    void aSetIsItsMembers() {
        const Scene scene = makeScene(graphOf(mixedPlay(), "menus"), kMap);
        QCOMPARE(scene.nodes.size(), 2u);
        QVERIFY(scene.edges.empty());
        QCOMPARE(scene.nodes[scene.findState("Map")].caption, "2 openings · 3.0 s");
        QCOMPARE(flawOf(scene, layOut(scene)), "");
    }

    void machinesLieInsideTheirState() {
        for (const DiagramView view : {DiagramView::Graph, DiagramView::Map}) {
            const Scene scene = makeScene(
                graphOf(mixedPlay()),
                {.view = view, .inner = {graphOf(mixedPlay(), "hero"), graphOf(mixedPlay(), "menus")}});
            const Layout layout = withPlaced(scene, *layOutWithGraphviz(scene), {{"Play", {600, 90}}});
            QStringList hit;
            for (Index i = 0; i < scene.nodes.size(); ++i) {
                if (!scene.nodes[i].isInner())
                    continue;
                QVERIFY(layout.nodes[scene.findState("Play")].box.contains(layout.nodes[i].box));
                const SceneNode& node =
                    scene.nodes[hitTest(scene, layout, layout.nodes[i].box.topLeft() + QPointF(8, 8)).node];
                hit += QString::fromStdString(node.machine + ':' + node.name);
            }
            QCOMPARE(hit.join(' '), "hero: hero:Ground/Idle hero:Water/Idle menus: menus:Map menus:Chat");
        }
    }

    void picturesChooseTheViewBySizeAndObeyTheOptions() {
        const HistoryPtr large = historyOf(menuPlay(1, 40, 500));
        const HistoryPtr small =
            historyOf(play("Menu|Game|Menu") + lineOf("screens", 3, {"Game"}, R"(, "reason": "Start")"));
        QVERIFY(exported("svg", {large}) == exported("svg", {large}, {.view = DiagramView::Map}));
        QVERIFY(exported("svg", {large}) != exported("svg", {large}, {.view = DiagramView::Graph}));
        QVERIFY(exported("svg", {large}).contains("<title>game::Menu0\n"));
        QVERIFY(exported("svg", {small}) == exported("svg", {small}, {.view = DiagramView::Graph}));
        QVERIFY(exported("svg", {small}).contains(">Start ×2</text>"));
        QVERIFY(exported("svg", {small}, {.labels = EdgeLabels::Kind}).contains(">replace ×2</text>"));
        QVERIFY(!exported("svg", {small}, {.labels = EdgeLabels::None}).contains("class=\"label\""));
        const QImage across = QImage::fromData(exported("png", {small}, {.leftToRight = true}));
        QVERIFY(across.width() > QImage::fromData(exported("png", {small})).width());

        const QRegularExpression figure("×|\\d (visit|opening|transition|run)|\\d\\.\\d s");
        for (const HistoryPtr& history : {small, large, historyOf(mixedPlay())}) {
            for (const char* format : {"svg", "html"}) {
                QVERIFY(QString(exported(format, {history})).contains(figure));
                QVERIFY(!QString(exported(format, {history, history}, {.figures = false})).contains(figure));
            }
        }
    }
};

QTEST_MAIN(TestDiagramForms)
#include "test_diagram_forms.moc"
