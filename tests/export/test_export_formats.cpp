// Each format against the consumers that are always at hand: Graphviz, and Qt's XML, JSON and image readers.
#include "analysis/comparison.h"
#include "analysis/flow/flow.h"
#include "diagram/theme.h"
#include "history/queries.h"
#include "support/diagrams.h"
#include "words/labels.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QSvgRenderer>
#include <QTest>
#include <QXmlStreamReader>

using namespace inspector;
using namespace testing;

namespace {

constexpr int64_t kSecond = 1'000'000'000;

struct Svg : Drawn {
    QString error;
    QList<double> lefts;
    QStringList texts;
    QStringList tooltips;
};

/// For an SVG of one machine.
Svg readSvg(const QByteArray& bytes) {
    Svg svg;
    QXmlStreamReader xml(bytes);
    QXmlStreamAttributes group;
    QMap<QString, QStringList> titles;
    QList<QStringList> labels;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        if (xml.name() == u"g") {
            group = attributes;
        } else if (xml.name() == u"title") {
            svg.tooltips += xml.readElementText();
        } else if (xml.name() == u"text") {
            svg.texts += xml.readElementText();
            if (group.value("class") == u"label")
                labels += {group.value("data-from").toString(), group.value("data-to").toString(),
                           svg.texts.last()};
            if (group.value("class") != u"node" || attributes.value("font-size") != u"14")
                continue;
            QStringList& lines = titles[group.value("data-node").toString()];
            if (lines.isEmpty()) {
                svg.names += QString();
                svg.lefts += attributes.value("x").toDouble();
                svg.heights += attributes.value("y").toDouble();
            }
            lines += svg.texts.last() == "(no name)" ? QString() : svg.texts.last();
            svg.names.last() = lines.join('\n');
        }
    }
    const auto name = [&](const QString& node) { return titles.value(node, {"*"}).join('\n'); };
    for (const QStringList& label : labels)
        svg.edges += edgeText(name(label[0]), name(label[1]), label[2]);
    svg.edges.sort();
    svg.error = xml.hasError() ? xml.errorString() : QString();
    return svg;
}

/// "name thread begin+length", in seconds.
QStringList slicesOf(const QByteArray& trace) {
    QStringList slices;
    QMap<int, QString> threads;
    for (const auto& value : QJsonDocument::fromJson(trace)["traceEvents"].toArray()) {
        const QJsonObject event = value.toObject();
        if (event["name"] == "thread_name" && event["ph"] == "M")
            threads[event["tid"].toInt()] = event["args"]["name"].toString();
        if (event["ph"] == "X") {
            slices += event["name"].toString() + ' ' + threads[event["tid"].toInt()] + ' ' +
                      QString::number(event["ts"].toDouble() / 1e6) + '+' +
                      QString::number(event["dur"].toDouble() / 1e6);
        }
    }
    return slices;
}

/// As if its process had started at that second.
HistoryPtr startedAt(int64_t second, const QByteArray& lines) {
    History history = *historyOf(lines);
    history.game.startedUnixNs = (1'798'000'000 + second) * kSecond;
    return std::make_shared<const History>(history);
}

QJsonDocument pageData(const QByteArray& html) {
    const qsizetype start = html.indexOf('>', html.indexOf("<script id=")) + 1;
    return QJsonDocument::fromJson(html.mid(start, html.indexOf("</script>", start) - start));
}

int pixelsOf(const QImage& image, QRgb colour) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            count += image.pixel(x, y) == colour;
    }
    return count;
}

} // namespace

class TestExportFormats : public QObject {
    Q_OBJECT
private slots:
    void formatsAreFoundByNameAndExtension() {
        QStringList names;
        for (const ExportFormat& format : exportFormats()) {
            names += format.name;
            QCOMPARE(findExportFormat(format.name), &format);
            QCOMPARE(exportFormatOfFile("a.b/flow." + QString(format.extension).toUpper()), &format);
        }
        QCOMPARE(names.join(' '), "svg png pdf html dot mermaid plantuml jsonl csv perfetto");
        QCOMPARE(exportFormatOfFile("flow.gv"), findExportFormat("dot"));
        QVERIFY(!exportFormatOfFile("svg") && !exportFormatOfFile("a.svg/flow") && !findExportFormat("gif"));
    }

    void graphvizFindsWhatWasPlayed() {
        QCOMPARE(drawnByGraphviz(exported("dot", {fixtureHistory("sfml-book")})).edges,
                 sorted({"* -> TitleState: push", "TitleState -> MenuState: replace",
                         "MenuState -> SettingsState: push", "SettingsState -> MenuState: pop",
                         "MenuState -> GameState: replace", "GameState -> PauseState: push ×2",
                         "PauseState -> GameState: pop", "PauseState -> MenuState: switch base",
                         "MenuState -> *: pop"}));
        for (const char* name : {"pingus", "sfml-book"})
            QVERIFY(drawnByGraphviz(exported("dot", {fixtureHistory(name)})).descends(mainPathOf(name)));
        // Two machines whose states share names.
        const HistoryPtr both = historyOf(variedPlay() + play("Menu|Game|Menu", "music"));
        const Drawn drawn = drawnByGraphviz(exported("dot", {both}));
        QCOMPARE(drawn.edges, playedEdges({both}));
        QCOMPARE(drawn.names.join(' '), "Splash Menu Options Game Pause Credits Menu Game");
    }

    void namesStayTextInDotAndSvg() {
        const HistoryPtr tour = tourOf(awkwardNames(), "<&\"\\\x01");
        const Drawn dot = drawnByGraphviz(exported("dot", {tour}, {.title = "\"\\N &amp;"}));
        const Svg svg = readSvg(exported("svg", {tour}, {.view = DiagramView::Graph, .title = "]]> <&\x02"}));
        QCOMPARE(svg.error, "");
        QCOMPARE(svg.texts[0], "]]> <&\\u0002");
        QCOMPARE(dot.names, awkwardNames());
        QCOMPARE(dot.edges, playedEdges({tour}));
        const QStringList shortNames = awkwardNames().replaceInStrings("ns::", "");
        QCOMPARE(svg.names, shortNames);
        QCOMPARE(svg.edges, sorted(playedEdges({tour}).replaceInStrings("ns::", "")));
        QVERIFY(svg.tooltips.contains("ns::Menu<int>"));
        QCOMPARE(readSvg(exported("svg", {tour}, {.view = DiagramView::Map})).names, shortNames);
    }

    void controlCharactersAndHugeNamesAreMadeShowable() {
        for (const auto& [name, shown] : unshowableNames()) {
            const HistoryPtr history = tourOf({name}, name);
            QCOMPARE(drawnByGraphviz(exported("dot", {history})).names, QStringList(shown));
            const Svg svg = readSvg(exported("svg", {history}));
            QCOMPARE(svg.error, "");
            QCOMPARE(QString(svg.names[0]).remove('\n'), shown);
            for (const ExportFormat& format : exportFormats()) {
                const QByteArray bytes = exported(format.name, {history});
                QVERIFY2(!format.isText ||
                             !(bytes.contains('\x1B') || bytes.contains('\0') || bytes.contains("\xC2\x9B")),
                         format.name);
            }
        }
        const Svg cut = readSvg(exported("svg", {tourOf({QString(250, 'W')})}));
        QCOMPARE(cut.names[0].count('\n'), 3);
        QVERIFY(cut.tooltips.contains(QString(250, 'W')));
    }

    void graphTextsDependOnTransitionsAlone() {
        QByteArray slower;
        int second = 7;
        for (const char* stack : {"Menu", "Game", "Menu"})
            slower += lineOf("screens", second *= 3, {stack});
        for (const char* format : {"dot", "mermaid", "plantuml"}) {
            const QByteArray text = exported(format, {historyOf(play("Menu|Game|Menu"))});
            QCOMPARE(exported(format, {historyOf(slower)}), text);
            // A state that turns up later adds lines, and changes none.
            const QByteArrayList longer =
                exported(format, {historyOf(play("Menu|Game|Menu|Shop"))}).split('\n');
            for (const QByteArray& line : text.split('\n'))
                QVERIFY2(longer.contains(line), line.constData());
        }
    }

    void choicesNarrowTheGraph() {
        const HistoryPtr history =
            historyOf(play("Splash|Menu|Game|Game Pause|Game|Game Pause|Game|End") + play("Calm", "music"));
        const auto namesWith = [&](const ExportOptions& options) {
            const QString dot = drawnByGraphviz(exported("dot", {history}, options)).names.join(' ');
            return dot == readSvg(exported("svg", {history}, options)).names.join(' ') ? dot
                                                                                       : "DOT and SVG differ";
        };
        QCOMPARE(namesWith({.machine = "music"}), "Calm");
        QCOMPARE(namesWith({.machine = "screens", .filter = {.toNs = kSecond}}), "Splash Menu");
        QCOMPARE(namesWith({.filter = {.around = "Pause"}}), "Game Pause");
        QCOMPARE(namesWith({.filter = {.around = "Pause", .radius = 2}}), "Menu Game Pause End");
        QCOMPARE(namesWith({.filter = {.minCount = 2}}), "Game Pause");
        QVERIFY(readSvg(exported("svg", {history}, {.filter = {.minCount = 2}}))
                    .texts[1]
                    .endsWith("edges taken at least 2 times"));

        const auto flow =
            std::make_shared<Flow>(*parseFlow(R"({"machines": {"screens": {"states": {"Shop": {}}}}})"));
        QCOMPARE(namesWith({.machine = "screens", .flow = flow}), "Splash Menu Game Pause End Shop");
        QCOMPARE(namesWith({.filter = {.around = "Pause"}, .flow = flow}), "Game Pause");
        const Graph comparison = compareRuns(historyOf(play("Splash|Old")), history)[0].graph;
        QVERIFY(readSvg(exported("svg", {history}, {.graphs = {comparison}}))
                    .edges.contains("Splash -> Old: − lost"));
    }

    void mergedRunsSumTheirCountsAndShowWhereTheyEnded() {
        const std::vector runs{historyOf(play("Menu|Game")), historyOf(play("Menu|Game|Boss")),
                               historyOf(play("Menu|Game|Boss|"))};
        const Svg svg = readSvg(exported("svg", runs));
        QVERIFY(svg.edges.contains("Menu -> Game: replace ×3"));
        QCOMPARE(svg.texts[svg.texts.indexOf("Boss") + 2], "2 of 3 runs ended here");
        QCOMPARE(drawnByGraphviz(exported("dot", runs)).names,
                 QStringList({"Menu", "Game\n(1 of 3 runs ended here)", "Boss\n(2 of 3 runs ended here)"}));
    }

    void picturesHaveATitleALegendAndTheUsersPositions() {
        const HistoryPtr history = historyOf(variedPlay());
        const Svg svg =
            readSvg(exported("svg", {history}, {.placed = {{"screens", {{"Pause", {700, 40}}}}}}));
        QCOMPARE(svg.texts.first(2),
                 QStringList({"Test Game", "screens · 16 transitions · 5 of 6 states visited"}));
        for (const char* words : {"push and its pop", "forced", "warning"})
            QVERIFY2(svg.texts.contains(words), words);
        QCOMPARE(svg.lefts[svg.names.indexOf("Pause")], 700.0);
        QVERIFY(!readSvg(exported("svg", {history}, {.findings = false})).texts.contains("warning"));
    }

    void svgAndPngShowTheSamePicture() {
        const HistoryPtr history = withPictures(historyOf(variedPlay()));
        for (const bool dark : {false, true}) {
            const ExportOptions options{.dark = dark, .scale = 1, .pictures = true};
            const QImage png = QImage::fromData(exported("png", {history}, options), "PNG");
            QCOMPARE(png.pixelColor(2, 2), (dark ? Theme::dark() : Theme::light()).canvas);
            QSvgRenderer renderer(exported("svg", {history}, options));
            QCOMPARE(renderer.defaultSize(), png.size());
            QImage svg(png.size(), QImage::Format_RGB32);
            QPainter painter(&svg);
            renderer.render(&painter);
            painter.end();

            // Five screens of 192 by 108 pixels.
            QVERIFY(std::abs(pixelsOf(png, kPictureColour) - 5 * 192 * 108) < 3000);
            int different = 0;
            for (int y = 0; y < png.height(); ++y) {
                for (int x = 0; x < png.width(); ++x)
                    different += std::abs(qGray(png.pixel(x, y)) - qGray(svg.pixel(x, y))) > 64;
            }
            QVERIFY2(different < png.width() * png.height() / 80, qPrintable(QString::number(different)));
        }
        const QImage small = QImage::fromData(exported("png", {history}, {.scale = 1}));
        QCOMPARE(pixelsOf(small, kPictureColour), 0);
        QCOMPARE(QImage::fromData(exported("png", {history}, {.scale = 3})).size(), small.size() * 3);
    }

    void anOversizedPngIsScaledDownAndSaysSo() {
        std::string note;
        const Result<QByteArray> png = exportBytes(*findExportFormat("png"), {historyOf(play("A|B"))},
                                                   {.placed = {{"screens", {{"B", {900'000, 0}}}}}},
                                                   {.note = [&](const std::string& text) { note = text; }});
        QVERIFY(png);
        QCOMPARE(QImage::fromData(*png).width(), 32'000);
        QVERIFY(note.starts_with("The image would be too large"));
    }

    void theTraceHasANestedSliceForEachVisit() {
        const HistoryPtr history =
            historyOf(play("Menu|Game|Game Pause|Game Pause Options|Game Options|Game|"));
        // Options drops a layer when Pause is removed from under it.
        QCOMPARE(slicesOf(exported("perfetto", {history})),
                 QStringList({"Menu screens 0+1", "Game screens 1+5", "Pause screens 2+2",
                              "Options screens 3+1", "Options screens 4+1"}));
        QCOMPARE(slicesOf(exported("perfetto", {history}, {.filter = {kSecond * 3 / 2, kSecond * 5 / 2}})),
                 QStringList({"Game screens 1.5+1", "Pause screens 2+0.5"}));
        const HistoryPtr enemies = historyOf(lineOf("enemy", 0, {"Idle"}, R"(, "instance": 1)") +
                                             lineOf("enemy", 2, {"Hunt"}, R"(, "instance": 2)"));
        QCOMPARE(slicesOf(exported("perfetto", {history, enemies}, {.machine = "enemy"})),
                 QStringList({"Idle enemy #1 0+2", "Hunt enemy #2 2+0"}));

        const QStringList names = awkwardNames() << unshowableNames()[0].first << unshowableNames()[2].first;
        const QStringList slices = slicesOf(exported("perfetto", {tourOf(names)}));
        QCOMPARE(slices.size(), names.size());
        for (int i = 0; i < names.size(); ++i)
            QCOMPARE(slices[i].section(" screens ", 0, 0), names[i]);
    }

    void csvQuotesItsCellsAndDisarmsFormulas() {
        const HistoryPtr history = historyOf(
            lineOf("m", 0, {"=1+1"}) +
            lineOf("m", 2, {"=1+1", "a,\"b\""}, R"(, "file": "menu.cpp", "line": 57, "reason": " @x")"));
        const QByteArray heading = "run,transition,machine,instance,frame,time_ns,kind,forced,from,to,depth,"
                                   "stack,file,line,reason\r\n";
        const QByteArray first = "1,1,m,1,0,0,push,false,,'=1+1,1,\"[\"\"=1+1\"\"]\",,,\r\n";
        const QByteArray second = "1,2,m,1,120,2000000000,push,false,'=1+1,\"a,\"\"b\"\"\",2,\"[\"\"=1+1\"\","
                                  " \"\"a,\\\"\"b\\\"\"\"\"]\",menu.cpp,57,' @x\r\n";
        QCOMPARE(exported("csv", {history}), heading + first + second);
        QCOMPARE(exported("csv", {history}, {.filter = {.fromNs = kSecond}}), heading + second);
        QCOMPARE(exported("csv", {history}, {.filter = {.toNs = kSecond}}), heading + first);
    }

    void jsonLinesOfSeveralRunsReadBackToTheSameSum() {
        const QString machine = "a, \"instance\": 7, \"machine\": \"b";
        const std::vector runs{historyOf(variedPlay()), tourOf(awkwardNames(), machine),
                               fixtureHistory("pingus"), historyOf(variedPlay()),
                               tourOf({"Plain", "x"}, machine)};
        const QByteArray lines = exported("jsonl", runs);
        for (const QByteArray& line : lines.chopped(1).split('\n'))
            QVERIFY2(QJsonDocument::fromJson(line).isObject(), line.constData());
        const HistoryPtr joined = historyOf(lines);
        QCOMPARE(playedEdges({joined}), playedEdges(runs));
        QCOMPARE(joined->instances().size(), 5u);
        QCOMPARE(joined->notes.size(), 0u);
    }

    void aLongRunStillMakesASmallPage() {
        const QByteArray twoSteps = "{\"stack\": [\"Game\"]}\n{\"stack\": [\"Menu\"]}\n";
        // The runs share the timeline's room, so forty of them reach its limit sooner than one.
        const std::vector runs(40, historyOf(twoSteps.repeated(5000)));
        const QByteArray page = exported("html", runs);
        QCOMPARE(page.count("may be missing"), 40);
        QVERIFY(page.size() < 4'000'000);
        QVERIFY(!exported("html", {runs[0]}).contains("may be missing"));
    }

    void aHistoryWithNothingInItExports() {
        for (const ExportFormat& format : exportFormats())
            QVERIFY2(exportBytes(format, {std::make_shared<History>()}), format.name);
        QCOMPARE(drawnByGraphviz(exported("dot", {std::make_shared<History>()})).names, QStringList());
        QCOMPARE(readSvg(exported("svg", {std::make_shared<History>()})).error, "");
    }

    void wrongChoicesAreNamedAndNothingIsWritten() {
        const auto errorOf = [](const ExportOptions& options) {
            bool wrote = false;
            const auto write = [&](std::string_view) { return wrote = true; };
            const std::optional<Error> error =
                exportTo(write, *findExportFormat("dot"), {historyOf(variedPlay())}, options);
            return error && !wrote ? error->message : "";
        };
        QCOMPARE(errorOf({.machine = "screen"}), R"(unknown machine "screen"; did you mean "screens"?)");
        QCOMPARE(errorOf({.filter = {.around = "Pasue"}}), R"(unknown state "Pasue"; did you mean "Pause"?)");
        QCOMPARE(errorOf({.filter = {5, 4}}), "the time range ends before it begins");
        QCOMPARE(errorOf({.scale = 0}), "the scale must be a number above 0");
    }

    void runsThatOverlappedShareAClock() {
        const auto linesIn = [](const char* machine) {
            return lineOf(machine, 1, {"A"}) + lineOf(machine, 4, {"B"}) + lineOf(machine, 6, {});
        };
        const std::vector runs{startedAt(2, linesIn("client")), startedAt(0, linesIn("server")),
                               startedAt(9, linesIn("later"))};
        QCOMPARE(slicesOf(exported("perfetto", runs)),
                 QStringList({"A client 3+3", "B client 6+2", "A server 1+3", "B server 4+2", "A later 1+3",
                              "B later 4+2"}));
        QCOMPARE(exported("csv", runs).split('\n')[1].split(',')[5], "3000000000");

        const HistoryPtr merged = historyOf(exported("jsonl", {runs[0], runs[1]}));
        QStringList order;
        for (const Transition& made : merged->transitions())
            order += QString::fromStdString(merged->machineOfInstance(made.instance).name + ' ' +
                                            std::to_string(made.timeNs / kSecond));
        QCOMPARE(order,
                 QStringList({"server 1", "client 3", "server 4", "client 6", "server 6", "client 8"}));

        const QJsonDocument page = pageData(exported("html", runs));
        QCOMPARE(page["runs"][0]["lanes"][0]["bars"][3].toInteger(), 3 * kSecond);
        QCOMPARE(page["runs"][1]["group"].toInt(), 0);
        QCOMPARE(page["runs"][2]["group"].toInt(), 2);
    }

    void detailsAndTextsAreExported() {
        const HistoryPtr history = historyOf(
            lineOf("screens", 1, {"Menu"}) + lineOf("screens", 2, {"Level"}, ", \"detail\": \"=cave\"") +
            "{\"type\": \"input\", \"frame\": 130, \"text\": \"Escape\"}\n"
            "{\"type\": \"log\", \"stream\": \"stderr\", \"dropped\": 3, \"text\": \"</script><b>\"}\n"
            "{\"type\": \"note\", \"text\": \"look\"}\n" +
            lineOf("screens", 4, {}));
        const QByteArray trace = exported("perfetto", {history});
        QCOMPARE(slicesOf(trace), QStringList({"Menu screens 1+1", "Level (=cave) screens 2+2"}));
        QStringList instants;
        for (const QJsonValue event : QJsonDocument::fromJson(trace)["traceEvents"].toArray()) {
            if (event["ph"] == "i")
                instants += event["cat"].toString() + ' ' + event["name"].toString();
        }
        QCOMPARE(instants, QStringList({"note look", "input Escape", "stderr </script><b>"}));

        const QList<QByteArray> rows = exported("csv", {history}).split('\n');
        QVERIFY(rows[0].endsWith(",reason,detail\r") && rows[1].endsWith(",\r") &&
                rows[2].endsWith(",'=cave\r"));

        const QJsonDocument page = pageData(exported("html", {history}));
        const QJsonValue shown = page["runs"][0];
        QCOMPARE(page["details"][shown["lanes"][0]["details"][1].toInt()]["label"].toString(),
                 "Level (=cave)");
        QCOMPARE(shown["log"]["states"][0].toString(), "Level (=cave)");
        QCOMPARE(shown["log"]["lines"].toVariant().toStringList().mid(8).join('|'),
                 "stderr|0|3 lines dropped|</script><b>|2000000000|-1|note|0||look");
        QVERIFY(!exported("html", {history}, {.figures = false}).contains("Escape"));
    }

    void everyFormatReportsProgressAndStopsWhenToldTo() {
        const HistoryPtr history = historyOf(play(QString("Game|Game Pause|").repeated(600)));
        for (const ExportFormat& format : exportFormats()) {
            std::vector<double> steps;
            const auto record = [&](double done) { return steps.emplace_back(done) <= 1; };
            QVERIFY(exportBytes(format, {history}, {}, {record}));
            QVERIFY2(std::is_sorted(steps.begin(), steps.end()) && steps.back() == 1, format.name);
            QVERIFY2(format.kind == ExportFormat::Kind::Graph || (steps[1] > 0 && steps[1] < 1), format.name);

            int calls = 0;
            const auto cancel = [&](double) { return ++calls < 2; };
            QCOMPARE(exportBytes(format, {history}, {}, {cancel}).error(), "the export was cancelled");
            QCOMPARE(calls, 2);
            calls = 0;
            QVERIFY(exportTo([&](std::string_view) { return ++calls < 0; }, format, {history}));
            QCOMPARE(calls, 1);
        }
    }
};

QTEST_MAIN(TestExportFormats)
#include "test_export_formats.moc"
