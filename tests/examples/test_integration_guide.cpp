// The examples of docs/guide/hooking.md are real programs, and report what the guide says.
#include "support/observing.h"
#include "support/read_history.h"

#include <QDir>
#include <QTest>

using namespace testing;

class TestIntegrationGuide : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void printsOrLinksEachExample() {
        const QByteArray guide = readFile(sourceFile("docs/guide/hooking.md"));
        const QFileInfoList sources = QDir(sourceFile("examples/integration")).entryInfoList(QDir::Files);
        QVERIFY(!sources.empty());
        for (const QFileInfo& source : sources) {
            const QByteArray link = "/examples/integration/" + source.fileName().toUtf8() + ')';
            QVERIFY2(guide.contains(readFile(source.filePath())) || guide.contains(link),
                     qPrintable(source.fileName()));
        }
    }

    void reportsItsTransitions_data() {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("machine");
        QTest::addColumn<QString>("story");
        const auto row = [](const char* shape, const char* start, const char* machine, const char* story) {
            QTest::addRow("%s %s %s", shape, start, machine) << shape << start << machine << story;
        };
        row("vector_of_pointers", "", "screens", "push World, push World/PauseMenu, pop World");
        row("queued_requests", "", "screens", "push Title, pop, push Game");
        row("enum_and_switch", "", "screens",
            "switch_base Logo, switch_base Title, switch_base Level, switch_base Ending");
        row("enum_and_switch", "Level", "screens", "forced switch_base Level, switch_base Ending");
        row("returned_ids", "", "screens", "returned Menu, returned Match");
        row("open_windows", "", "windows", "open Map, open Inventory/Map, close Inventory");
        row("several_stacks", "", "dialogs", "push Halt!");
        row("several_stacks", "", "guard", "push Patrol, push Patrol, push Patrol, replace Alert");
    }
    void reportsItsTransitions() {
        QFETCH(QString, shape);
        QFETCH(QString, start);
        QFETCH(QString, machine);
        const auto history = recordRun(program("shape_" + shape), {}, start);
        QTEST(storyOf(*history, machine.toStdString()), "story");
        QCOMPARE(rulesFiring(*history, machine.toStdString()), QStringList());
    }

    void theVectorListingReportsAPopOfNothing() {
        QVERIFY(rulesFiring(*recordRun(program("popped_when_empty")), "screens").contains("pop-empty"));
    }

    void printingIsEnough() {
        const auto history = inspector::readHistory(run(program("shape_print_only"), {}).out.toStdString());
        QVERIFY2(history, history.error().c_str());
        QCOMPARE(storyOf(**history, "screens"), "push Game, push Game/Pause, pop Game");
    }
};

QTEST_GUILESS_MAIN(TestIntegrationGuide)
#include "test_integration_guide.moc"
