// Exports against their outside consumers: Mermaid, PlantUML, a CSV parser, Poppler and Chromium.
#include "analysis/flow/flow.h"
#include "base/strings.h"
#include "support/diagrams.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>
#include <QXmlStreamReader>

using namespace inspector;
using namespace testing;

namespace {

QByteArray outputOf(const QString& program, const QStringList& arguments, const QByteArray& input = {},
                    const QStringList& environment = {}) {
    const Finished finished = run(program, arguments, input, environment);
    if (finished.exitCode != 0)
        qFatal("%s failed; `scripts/test --full` installs it.\n%s", qPrintable(program),
               finished.err.constData());
    return finished.out;
}

QStringList textsOf(const QJsonValue& array) {
    return array.toVariant().toStringList();
}

QStringList columnOf(const QJsonValue& rows, int column) {
    QStringList cells;
    for (const auto& row : rows.toArray())
        cells += row.toArray()[column].toString();
    return cells;
}

struct Rendered : Drawn {
    QStringList texts;
};

/// PlantUML's SVG is flat: a state is a rectangle and then its text, and an edge a path and then its label.
Rendered drawnByPlantUml(const QByteArray& source) {
    struct Line {
        QPointF from;
        QPointF to;
        QString label;
    };
    QXmlStreamReader xml(outputOf("plantuml", {"-tsvg", "-pipe", "-charset", "UTF-8"}, source));
    Rendered drawn;
    QList<std::pair<QRectF, QStringList>> shapes;
    QList<Line> lines;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        const auto number = [&](const char* name) { return attributes.value(name).toDouble(); };
        if (xml.name() == u"rect" && number("rx") > 0) {
            shapes.append({{number("x"), number("y"), number("width"), number("height")}, {}});
        } else if (xml.name() == u"ellipse") {
            shapes.append({{number("cx") - 10, number("cy") - 10, 20, 20}, {"*"}});
        } else if (xml.name() == u"path" && attributes.hasAttribute("id")) {
            const QStringList points =
                attributes.value("d").toString().remove('M').split(' ', Qt::SkipEmptyParts);
            const auto pointOf = [](const QString& text) {
                return QPointF(text.section(',', 0, 0).toDouble(), text.section(',', 1).toDouble());
            };
            lines.append({pointOf(points.first()), pointOf(points.last())});
            if (attributes.value("id").contains(u"<-"))
                std::swap(lines.last().from, lines.last().to);
        } else if (xml.name() == u"text") {
            drawn.texts += xml.readElementText();
            if (!lines.isEmpty() && number("font-size") == 13)
                lines.last().label += drawn.texts.last();
            else if (!shapes.isEmpty() && number("font-size") == 14 &&
                     shapes.last().first.contains(number("x"), number("y")))
                shapes.last().second += drawn.texts.last();
        }
    }
    // A machine's frame is a rectangle too.
    const auto all = shapes;
    shapes.removeIf([&](const auto& shape) {
        return shape.second != QStringList("*") &&
               std::any_of(all.begin(), all.end(), [&](const auto& other) {
                   return shape.first != other.first && shape.first.contains(other.first);
               });
    });
    for (const auto& [box, name] : shapes) {
        if (name != QStringList("*")) {
            drawn.names += name.join('\n');
            drawn.heights += box.y();
        }
    }
    const auto nameAt = [&](QPointF point) {
        const auto gap = [&](const auto& shape) {
            const QRectF& box = shape.first;
            return std::max({box.left() - point.x(), point.x() - box.right(), box.top() - point.y(),
                             point.y() - box.bottom()});
        };
        const auto isNearer = [&](const auto& a, const auto& b) { return gap(a) < gap(b); };
        return std::min_element(shapes.begin(), shapes.end(), isNearer)->second.join('\n');
    };
    for (const Line& line : lines)
        drawn.edges += edgeText(nameAt(line.from), nameAt(line.to), line.label);
    drawn.edges.sort();
    return drawn;
}

} // namespace

class TestExportRenderers : public QObject {
    Q_OBJECT

    QJsonObject consume(const QString& consumer, const QString& name, const QByteArray& bytes) const {
        const QStringList arguments{sourceFile("tests/export/renderers/consume.js"), consumer,
                                    m_sandbox.write(name, bytes)};
        return QJsonDocument::fromJson(
                   outputOf("node", arguments, {}, {"NODE_PATH=" RENDERERS_DIR "/node_modules"}))
            .object();
    }

    Rendered drawnByMermaid(const QByteArray& source) const {
        const QJsonObject result = consume("mermaid", "flow.mmd", source);
        Rendered drawn;
        drawn.texts = textsOf(result["text"]);
        QStringList ends;
        for (const auto& node : result["nodes"].toArray()) {
            QStringList lines = textsOf(node.toObject()["lines"]);
            if (lines.isEmpty()) {
                ends += "*";
                continue;
            }
            lines.removeAll("never visited");
            // A blank stands for the empty name, and a long one is wrapped.
            ends += lines.join('\n').trimmed().replace("…\n", "…");
            drawn.names += ends.last();
            drawn.heights += node.toObject()["y"].toDouble();
        }
        for (const auto& value : result["edges"].toArray()) {
            const QJsonObject edge = value.toObject();
            for (const QString& label : edge["label"].toString().split(", "))
                drawn.edges += edgeText(ends[edge["from"].toInt()], ends[edge["to"].toInt()], label);
        }
        drawn.edges.sort();
        return drawn;
    }

    Rendered render(const std::vector<HistoryPtr>& histories, const ExportOptions& options = {}) const {
        const QByteArray format = QTest::currentDataTag();
        const QByteArray source = exported(format.constData(), histories, options);
        return format == "mermaid" ? drawnByMermaid(source) : drawnByPlantUml(source);
    }

    static void addRenderers() {
        QTest::addColumn<int>("unused");
        QTest::newRow("mermaid") << 0;
        QTest::newRow("plantuml") << 0;
    }

    Sandbox m_sandbox;

private slots:
    void namesStayText_data() { addRenderers(); }
    void namesStayText() {
        QStringList names = awkwardNames();
        QStringList shown = names;
        for (const auto& [name, text] : unshowableNames()) {
            names += name;
            shown += text;
        }
        const Rendered drawn = render({tourOf(names)}, {.title = "a: \"b\" <b>%date() %%{init:{}}%% &amp;"});
        QCOMPARE(drawn.names, shown);
        QStringList edges;
        for (int i = 0; i < shown.size(); ++i)
            edges += i == 0 ? edgeText("*", shown[0], "push") : edgeText(shown[i - 1], shown[i], "replace");
        QCOMPARE(drawn.edges, sorted(edges));
        QVERIFY(drawn.texts.contains("a: \"b\" <b>%date() %%{init:{}}%% &amp;"));
    }

    void realHistoriesReadInPlayOrder_data() { addRenderers(); }
    void realHistoriesReadInPlayOrder() {
        const std::vector histories{fixtureHistory("pingus"), fixtureHistory("sfml-book")};
        const Rendered drawn = render(histories);
        QCOMPARE(drawn.edges, playedEdges(histories));
        QVERIFY(drawn.descends(mainPathOf("pingus")));
        QVERIFY(drawn.descends(mainPathOf("sfml-book")));
    }

    void everyKindOfEdgeIsDrawn_data() { addRenderers(); }
    void everyKindOfEdgeIsDrawn() {
        const QString machine = "} \"direction LR\" <b>";
        const HistoryPtr history = historyOf(variedPlay() + play("Menu|Game", machine));
        const auto flow = std::make_shared<Flow>(learnFlow({history}));
        FlowEdges listed;
        for (const FlowEdge& edge : flow->machines["screens"].transitions.value_or(FlowEdges())) {
            if (edge != FlowEdge{"Pause", "Menu"})
                listed.add(edge);
        }
        listed.add({"Menu", "Credits"});
        flow->machines["screens"].transitions = listed;
        QStringList edges = playedEdges({history}) << "Menu -> Credits: expected";
        edges.replaceInStrings("Pause -> Menu: switch base", "Pause -> Menu: switch base (not allowed)");

        const Rendered drawn = render({history}, {.flow = flow});
        QCOMPARE(drawn.edges, sorted(edges));
        QVERIFY(drawn.texts.contains(machine) && drawn.texts.contains("never visited"));
    }

    void triggersStayTextAndNestingIsDrawn_data() { addRenderers(); }
    void triggersStayTextAndNestingIsDrawn() {
        const QStringList reasons{"direction LR", "a: <b>b</b>; #35;", "%date() **x**", "} --> [*]"};
        QByteArray lines =
            shapeLine("nested") + play("Bag|Bag Map", "windows") +
            R"({"type": "machine", "machine": "windows", "parent": {"machine": "screens", "state": "Alive"}})"
            "\n";
        for (int i = 0; i < reasons.size(); ++i) {
            lines +=
                lineOf("screens", 3 + i, {"Alive", "Air", "Leaf" + QString::number(i)},
                       ", \"reason\": " + QByteArray::fromStdString(jsonString(reasons[i].toStdString())));
        }
        const Rendered drawn = render({historyOf(lines)}, {.labels = EdgeLabels::Trigger});
        for (const QString& text : reasons + QStringList{"Alive", "Air", "Leaf3", "windows", "Map"})
            QVERIFY2(drawn.texts.contains(text), qPrintable(text + " is not among " + drawn.texts.join('|')));
    }

    void aCsvParserFindsEveryName() {
        const QStringList names = awkwardNames()
                                  << "+1"
                                  << "@a" << unshowableNames()[2].first << unshowableNames()[0].first;
        const QJsonArray rows =
            consume("csv", "flow.csv", exported("csv", {tourOf(names)}))["rows"].toArray();
        QCOMPARE(rows.size(), names.size());
        QString before;
        for (int i = 0; i < names.size(); ++i) {
            const QJsonObject row = rows[i].toObject();
            QCOMPARE(textsOf(QJsonDocument::fromJson(row["stack"].toString().toUtf8()).array()),
                     QStringList(names[i]));
            const bool isFormula = QStringList{"- x", "= h", "+1", "@a"}.contains(names[i]);
            const QString cell = i + 1 == names.size() ? unshowableNames()[0].second : names[i];
            QCOMPARE(row["to"].toString(), isFormula ? '\'' + cell : cell);
            QCOMPARE(row["from"].toString(), std::exchange(before, row["to"].toString()));
        }
    }

    void thePdfHasRealTextAndThePictures() {
        const QString names =
            m_sandbox.write("names.pdf", exported("pdf", {tourOf(awkwardNames())}, {.title = "Names"}));
        const QString text =
            QString::fromUtf8(outputOf("pdftotext", {"-raw", "-enc", "UTF-8", names, "-"})).remove(' ');
        // The emoji is an image, and whether the Chinese name has a font depends on the machine.
        // Pictures have short names.
        for (QString name :
             awkwardNames().replaceInStrings("ns::", "") + QStringList{"Names", "from an empty stack"})
            QVERIFY2(name == "菜单" || text.contains(name.remove("🎮").remove(' ')), qPrintable(name));
        QCOMPARE(outputOf("pdfimages", {"-list", names}).count(" smask "), 1);

        const ExportOptions options{.dark = true, .scale = 1, .pictures = true};
        const HistoryPtr history = withPictures(historyOf(variedPlay()));
        const QString path = m_sandbox.write("board.pdf", exported("pdf", {history}, options));
        const QImage page = QImage::fromData(outputOf("pdftoppm", {"-r", "96", "-png", path}));
        const QImage png = QImage::fromData(exported("png", {history}, options));
        QVERIFY(std::abs(page.width() - png.width()) <= 2 && std::abs(page.height() - png.height()) <= 2);
        int pictured = 0;
        int same = 0;
        for (int y = 0; y + 2 < png.height(); ++y) {
            for (int x = 0; x + 2 < png.width(); ++x) {
                pictured += png.pixel(x, y) == kPictureColour;
                same += png.pixel(x, y) == kPictureColour && page.pixel(x, y) == kPictureColour;
            }
        }
        QVERIFY(same > pictured * 0.97);
        QCOMPARE(page.pixel(1, 1), png.pixel(1, 1));
    }

    void thePageWorksInChromium() {
        const HistoryPtr history = withPictures(historyOf(variedPlay() + lineOf("music", 15, {"Calm"})));
        const QJsonObject seen =
            consume("page", "flow.html", exported("html", {history}, {.pictures = true}));
        QCOMPARE(textsOf(seen["errors"]), QStringList());
        QCOMPARE(seen["requests"].toArray().size(), 1);
        QCOMPARE(textsOf(seen["names"]).join(' '), "Splash Menu Options Game Pause Credits");
        QCOMPARE(textsOf(seen["secondNames"]), QStringList("Calm"));
        QCOMPARE(seen["pictures"].toInt(), 6);

        const auto node = [&](const char* when, const char* side) {
            return seen["node"][when][side].toDouble();
        };
        QCOMPARE(qRound(node("dragged", "x") - node("first", "x")), 80);
        QCOMPARE(qRound(node("dragged", "y") - node("first", "y")), 30);
        QCOMPARE(qRound(100 * node("zoomed", "width") / node("first", "width")), 125);
        QVERIFY(node("wheeled", "width") > node("zoomed", "width"));
        QCOMPARE(seen["node"]["fitted"], seen["node"]["first"]);

        QCOMPARE(seen["tips"]["start"]["name"].toString(), "Splash");
        QCOMPARE(seen["tips"]["start"]["pictureWidth"].toInt(), 64);
        QCOMPARE(seen["tips"]["zoomedStart"]["name"].toString(), "Menu");
        QCOMPARE(seen["tips"]["finding"]["name"].toString(), "Game");
        QCOMPARE(columnOf(seen["findings"], 1), QStringList("duplicate"));
        QCOMPARE(textsOf(seen["states"][2]).first(5),
                 QStringList({"Options", "2", "2.0 s", "1.0 s", "1.0 s"}));
        QCOMPARE(columnOf(seen["sortedStates"], 1).first(6).join(' '), "4 3 2 2 1 0");
        QCOMPARE(textsOf(seen["colours"][0]), QStringList({"rgb(244, 245, 248)", "rgb(27, 31, 39)"}));
        QCOMPARE(textsOf(seen["colours"][1]), QStringList({"rgb(28, 31, 38)", "rgb(230, 233, 239)"}));
    }

    void theMapCanBeSearchedOnThePage() {
        QByteArray lines = R"({"type": "machine", "machine": "hero", "shape": "nested", )"
                           R"("parent": {"machine": "screens", "state": "ui::Shop2"}})"
                           "\n";
        for (int i = 0; i < 20; ++i) {
            const QString shop = "ui::Shop" + QString::number(i);
            lines += lineOf("screens", 2 * i, {"ui::Town", shop}) +
                     lineOf("screens", 2 * i + 1, {"ui::Town", shop, "Pause"});
            lines +=
                lineOf("screens", 2 * i + 1, {"ui::Town", shop}) + lineOf("screens", 2 * i + 1, {"ui::Town"});
        }
        lines += lineOf("hero", 41, {"Air", "Fall"}, R"(, "instance": "Ayla")");
        for (const bool figures : {true, false}) {
            const QJsonObject seen =
                consume("map", "map.html", exported("html", {historyOf(lines)}, {.figures = figures}));
            QCOMPARE(textsOf(seen["errors"]), QStringList());
            QCOMPARE(textsOf(seen["views"]), QStringList({"map", "graph"}));
            QCOMPARE(seen["quietAtFirst"].toInt(), 0);
            QCOMPARE(seen["quietOfHub"].toInt(), 20);
            QCOMPARE(seen["found"].toString(), "11 states");
            QCOMPARE(seen["second"].toString(), "Shop10");
            QCOMPARE(seen["stateRows"].toInt(), figures ? 11 : 0);
            QCOMPARE(seen["hasTimeline"].toBool(), figures);
            QCOMPARE(seen["machineFound"].toString(), "hero");
            QCOMPARE(seen["machineOpened"].toString(), "hero");
        }
    }

    void namesStayTextOnThePage() {
        const QString script = "</script><img src=x>{{data}}<!--";
        QStringList names = QStringList(script) + awkwardNames();
        const HistoryPtr history = tourOf(names, script);
        const QJsonObject seen = consume(
            "page", "names.html", exported("html", {history}, {.dark = true, .title = script.toStdString()}));
        QCOMPARE(textsOf(seen["errors"]), QStringList());
        QCOMPARE(seen["requests"].toArray().size(), 1);
        QCOMPARE(seen["title"].toString(), script);
        QCOMPARE(seen["tips"]["start"]["name"].toString(), script);
        QCOMPARE(seen["colours"][0][0].toString(), "rgb(28, 31, 38)");
        QCOMPARE(columnOf(seen["states"], 0), names);
        QCOMPARE(columnOf(seen["edges"], 1), names);
        QCOMPARE(columnOf(seen["edges"], 0).mid(1), names.first(names.size() - 1));
        names[names.indexOf("")] = "(no name)";
        names.replaceInStrings("ns::", "");
        QCOMPARE(textsOf(seen["names"]).mid(1), names.mid(1));
    }
};

QTEST_MAIN(TestExportRenderers)
#include "test_export_renderers.moc"
