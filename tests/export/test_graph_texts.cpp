// The map, nesting and triggers in graph texts, as Graphviz draws them.
#include "analysis/flow/flow.h"
#include "support/diagrams.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

Drawn drawn(const QByteArray& lines, const ExportOptions& options = {}) {
    return drawnByGraphviz(exported("dot", {historyOf(lines)}, options));
}

/// Each cluster as "name: the names of the nodes in it".
QStringList clustersOf(const QByteArray& lines) {
    const QJsonArray objects =
        QJsonDocument::fromJson(run("dot", {"-Tjson"}, exported("dot", {historyOf(lines)})).out)["objects"]
            .toArray();
    QStringList clusters;
    for (const auto& value : objects) {
        QStringList names;
        for (const auto& node : value.toObject()["nodes"].toArray())
            names += objects[node.toInt()].toObject()["label"].toString();
        names.removeAll("");
        if (!names.isEmpty())
            clusters += value.toObject()["name"].toString() + ": " + sorted(names).join(' ');
    }
    return sorted(clusters);
}

} // namespace

class TestGraphTexts : public QObject {
    Q_OBJECT

private slots:
    void theMapHasMainWaysAndShortNames() {
        const QByteArray lines = play("ui::Title ui::Menu|ui::Title ui::Menu ui::Options|ui::Title Levels "
                                      "Game|ui::Title Levels Game ui::Options");
        const Drawn map = drawn(lines, {.view = DiagramView::Map, .labels = EdgeLabels::None});
        QCOMPARE(map.edges,
                 sorted({edgeText("*", "Title", ""), edgeText("Title", "Menu", ""),
                         edgeText("Menu", "Options\n(+1)", ""), edgeText("Options\n(+1)", "Levels", ""),
                         edgeText("Levels", "Game", "")}));
        QCOMPARE(drawn(lines).edges, playedEdges({historyOf(lines)}));
    }

    void arrowsSayWhyWhenAsked() {
        const QByteArray lines = lineOf("screens", 1, {"Game"}) +
                                 lineOf("screens", 2, {"Game", "Pause"}, R"(, "reason": "Escape")") +
                                 lineOf("screens", 3, {"Game"}) + lineOf("screens", 4, {"Game", "Pause"});
        QCOMPARE(drawn(lines).edges[1], "Game -> Pause: push ×2");
        QCOMPARE(drawn(lines, {.labels = EdgeLabels::Trigger}).edges[1], "Game -> Pause: Escape ×2");
        QCOMPARE(drawn(lines, {.labels = EdgeLabels::Trigger, .figures = false}).edges[1],
                 "Game -> Pause: Escape");

        const Result<Flow> flow = parseFlow(R"({"machines": {"screens": {"transitions": [
            {"from": "Game", "to": "Pause", "label": "Esc"}, {"from": "Game", "to": "Pause", "label": "Start"},
            {"from": "Game", "to": "Map", "label": "M"}]}}})");
        QVERIFY2(flow, flow.error().c_str());
        QCOMPARE(drawn(lines, {.labels = EdgeLabels::Trigger, .flow = std::make_shared<Flow>(*flow)})
                     .edges.mid(1, 2),
                 QStringList({"Game -> Map: M (expected)", "Game -> Pause: Esc, Start ×2"}));
    }

    void nestedStatesAreClustersJoinedWherePathsPart() {
        const QByteArray lines =
            shapeLine("nested") +
            linesOf("Alive/Ground/Idle Alive/Water/Idle Alive/Ground/Run Alive/Water/Idle Alive Dead");
        QCOMPARE(clustersOf(lines),
                 QStringList({"cluster_s_Alive: Idle Idle Run", "cluster_s_AliveGround: Idle Run",
                              "cluster_s_AliveWater: Idle"}));
        const QByteArray mermaid = exported("mermaid", {historyOf(lines)});
        VERIFY_CONTAINS(mermaid, "\n        s_AliveGround --> s_AliveWater : replace ×2\n");
        VERIFY_CONTAINS(mermaid, "\n        s_AliveWater --> [*] : pop\n");
        VERIFY_CONTAINS(mermaid, "\n    s_Alive --> s_Dead : replace\n");
    }

    void aMachineIsDrawnInsideItsState() {
        const QByteArray lines =
            R"({"type": "machine", "machine": "hero", "parent": {"machine": "screens", "state": "Play"}})"
            "\n" +
            play("Title|Play") + play("Idle|Run", "hero");
        QCOMPARE(clustersOf(lines),
                 QStringList({"cluster_m_hero: Idle Run", "cluster_s_Play: Idle Play Run"}));
        QCOMPARE(drawn(lines, {.machine = "hero"}).names, QStringList({"Idle", "Run"}));
    }
};

QTEST_MAIN(TestGraphTexts)
#include "test_graph_texts.moc"
