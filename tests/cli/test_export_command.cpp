// `statescope export`, as a real process with no display.
#include "diagram/theme.h"
#include "support/diagrams.h"

#include <QDir>
#include <QTest>

using namespace inspector;
using namespace testing;

class TestExportCommand : public QObject {
    Q_OBJECT

    static Finished exportWith(const QStringList& arguments, const QByteArray& input = {},
                               QStringList environment = {}) {
        environment += {"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_RUNTIME_DIR=", "QT_QPA_PLATFORM=xcb"};
        return run(program("statescope"), QStringList("export") + arguments, input, environment);
    }

    Sandbox m_sandbox;
    const QString m_source = m_sandbox.write("quest.jsonl", variedPlay() + play("Calm", "music"));

private slots:
    void theExtensionOrTheOptionChoosesTheFormat_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("extension");
        QTest::addColumn<QByteArray>("start");
        const auto row = [](const char* format, const char* extension, const char* start) {
            QTest::newRow(format) << format << extension << QByteArray(start);
        };
        row("svg", "svg", "<?xml");
        row("png", "png", "\x89PNG");
        row("pdf", "pdf", "%PDF-");
        row("html", "html", "<!DOCTYPE html>");
        row("dot", "dot", "digraph");
        row("mermaid", "mmd", "stateDiagram-v2");
        row("plantuml", "puml", "@startuml");
        row("jsonl", "jsonl", R"({"type": )");
        row("csv", "csv", "run,transition,");
        row("perfetto", "json", R"({"displayTimeUnit")");
        row("statescope", "statescope", "\x89StateScope");
    }
    void theExtensionOrTheOptionChoosesTheFormat() {
        QFETCH(QString, format);
        QFETCH(QString, extension);
        QFETCH(QByteArray, start);
        const QString path = m_sandbox.path("out." + extension);
        const Finished toFile = exportWith({m_source, "-o", path});
        QCOMPARE(toFile.err + toFile.out, "");
        QCOMPARE(toFile.exitCode, 0);
        QVERIFY(readFile(path).startsWith(start));

        const Finished printed = exportWith({m_source, "--format", format});
        QCOMPARE(printed.exitCode, 0);
        // A PDF holds the time at which it was made.
        QVERIFY(format == "pdf" ? printed.out.startsWith(start) : printed.out == readFile(path));
    }

    void theOptionOutranksTheExtension() {
        QCOMPARE(exportWith({m_source, "--format", "mermaid", "-o", m_sandbox.path("a.svg")}).exitCode, 0);
        QVERIFY(readFile(m_sandbox.path("a.svg")).startsWith("stateDiagram-v2"));
    }

    void aRangeIsSavedAsARecording() {
        const QString path = m_sandbox.path("part.statescope");
        const QByteArray lines = play("Menu|Game|Game Pause|Game|Credits");
        const HistoryPtr whole = historyOf(lines);
        const QString from = QString::number(static_cast<double>(whole->transition(2).timeNs) / 1e9);
        QCOMPARE(exportWith({"-", "--from", from, "-o", path}, lines).exitCode, 0);
        const QByteArray saved = readFile(path);
        QCOMPARE(transitionsText(*historyOf(saved)), transitionsText(*whole).mid(2));

        VERIFY_CONTAINS(exportWith({path, "--from", from, "-o", path}).err, "is a source");
        VERIFY_CONTAINS(exportWith({m_source, m_source, "-o", path}).err, "give one source");
        VERIFY_CONTAINS(exportWith({m_source, "--from", "9:00", "-o", path}).err, "outside the history");
        QCOMPARE(readFile(path), saved);
    }

    void aRangeOfFramesIncludesItsEnds() {
        QByteArray lines;
        for (const int frame : {0, 59, 60, 120, 121})
            lines += QString("{\"frame\": %1, \"stack\": [\"S%1\"]}\n").arg(frame).toUtf8();
        const QStringList range{m_sandbox.write("frames.jsonl", lines), "--from", "1", "--to", "2"};
        const QByteArray graph = exportWith(range + QStringList{"--format", "dot"}).out;
        QCOMPARE(drawnByGraphviz(graph).names.join(' '), "S59 S60 S120");
        const QByteArray part = exportWith(range + QStringList{"--format", "statescope"}).out;
        QCOMPARE(historyOf(part)->transitions().size(), 2);
        QCOMPARE(historyOf(part)->transition(1).frame, 120);
    }

    void sourcesMergeAndMayComeFromAPipe() {
        const Finished merged =
            exportWith({m_source, "-", "--machine", "music", "--format", "dot"}, play("Calm", "music"));
        QCOMPARE(drawnByGraphviz(merged.out).edges,
                 QStringList("* -> Calm\n(2 of 2 runs ended here): push ×2"));
    }

    void eachChoiceTakesEffect() {
        const auto namesWith = [&](const QStringList& options) {
            const QStringList usual{m_source, "--format", "dot", "--machine", "screens"};
            return drawnByGraphviz(exportWith(usual + options).out).names.join(' ');
        };
        QCOMPARE(namesWith({"--from", "4.5", "--to", "0:06.5"}), "Game Pause Credits");
        QCOMPARE(namesWith({"--around", "Splash"}), "Splash Menu");
        QCOMPARE(namesWith({"--around", "Splash", "--radius", "0"}), "Splash");
        QCOMPARE(namesWith({"--min-count", "2"}), "Game Pause");
        const QString flow =
            m_sandbox.write("flow.json", R"({"machines": {"screens": {"states": {"Shop": {}}}}})");
        QVERIFY(namesWith({"--flow", flow}).endsWith("Shop"));

        const QImage usual = QImage::fromData(exportWith({m_source, "--format", "png"}).out);
        const QImage dark = QImage::fromData(
            exportWith({m_source, "--format", "png", "--scale", "1", "--theme", "dark"}).out);
        QCOMPARE(usual.size(), dark.size() * 2);
        QCOMPARE(usual.pixelColor(0, 0), Theme::light().canvas);
        QCOMPARE(dark.pixelColor(0, 0), Theme::dark().canvas);
        const Finished svg =
            exportWith({m_source, "--format", "svg", "--title", "Act 1", "--no-findings", "--pictures"});
        QVERIFY(svg.out.contains(">Act 1</text>") && !svg.out.contains(">warning</text>"));
        QVERIFY(svg.err.contains("None of these states has a picture"));
        QVERIFY(exportWith({m_source, "--format", "csv", "--around", "Game"})
                    .err.contains("--around has no effect on csv"));
    }

    void playingTheExampleGameMakesAStoryboard() {
        const QString recording = m_sandbox.path("game.statescope");
        const QStringList game{program("demo-game"), "--autoplay", "1", "--fast", "--frames", "400"};
        QCOMPARE(run(program("statescope"), QStringList{"run", "-o", recording, "--"} + game, {},
                     {"SDL_VIDEODRIVER=dummy"})
                     .exitCode,
                 0);
        const QStringList screens{recording, "--machine", "screens", "--format"};
        const Drawn drawn = drawnByGraphviz(exportWith(screens + QStringList("dot")).out);
        QVERIFY(drawn.descends({"Splash", "MainMenu", "Loading", "Gameplay"}));
        const QByteArray svg = exportWith(screens + QStringList{"svg", "--pictures"}).out;
        QVERIFY(svg.count("data:image/png") >= 4);
        QVERIFY(!exportWith(screens + QStringList("svg")).out.contains("data:image/png"));
    }

    void itWorksWithoutGraphviz() {
        const Finished finished =
            exportWith({m_source, "--format", "svg"}, {}, {"PATH=" + m_sandbox.path("empty")});
        QCOMPARE(finished.exitCode, 0);
        QVERIFY(finished.out.contains(">Options</text>") && finished.out.contains(">Calm</text>"));
        QCOMPARE(finished.err.count("install Graphviz"), 1);
    }

    void aMistakeIsNamedAndLeavesTheOldFile_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const char* options, const char* message) {
            QTest::newRow(options) << QString(options).split(' ') << QByteArray(message);
        };
        row("--format mermiad", R"(did you mean "mermaid"?)");
        row("--machine musik", R"(did you mean "music"?)");
        row("--around Pasue", R"(did you mean "Pause"?)");
        row("--around Calm --machine screens", R"(unknown state "Calm")");
        row("--theme drak", R"(did you mean "dark"?)");
        row("--from soon", "--from takes a time");
        row("--to nan", "--to takes a time");
        row("--from 9 --to 3", "ends before it begins");
        row("--scale 0", "--scale takes a number");
        row("--radius 2", "--radius needs --around");
        row("--flow nowhere.json", "nowhere.json");
        row("nowhere.jsonl", "nowhere.jsonl");
    }
    void aMistakeIsNamedAndLeavesTheOldFile() {
        QFETCH(QStringList, options);
        QFETCH(QByteArray, message);
        const QString path = m_sandbox.write("kept.svg", "old");
        const Finished finished = exportWith(QStringList{m_source, "-o", path} + options);
        QCOMPARE(finished.exitCode, 2);
        QVERIFY2(finished.err.contains(message), finished.err.constData());
        QCOMPARE(readFile(path), "old");
        QCOMPARE(QDir(m_sandbox.path(".")).entryList({"kept*"}), QStringList("kept.svg"));
    }

    void anOutputThatCannotBeUsedIsReported() {
        const auto failsWith = [&](const QStringList& options, const char* message) {
            const Finished finished = exportWith(QStringList(m_source) + options);
            return finished.exitCode == 2 && finished.err.contains(message);
        };
        QVERIFY(failsWith({}, "choose a --format"));
        QVERIFY(failsWith({"-o", m_sandbox.path("flow.gif")}, "names no format"));
        QVERIFY(failsWith({"-o", m_sandbox.path("no/such/flow.svg")}, "no/such/flow.svg"));
        QVERIFY(failsWith({"-o", m_source}, "is a source"));
        if (QFile::exists("/dev/full"))
            QVERIFY(failsWith({"-o", "/dev/full", "--format", "csv"}, "/dev/full"));
    }
};

QTEST_GUILESS_MAIN(TestExportCommand)
#include "test_export_command.moc"
