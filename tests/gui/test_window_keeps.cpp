// The window loses no closed run, and writes over nothing that it should keep.
#include "gui/session/exporting.h"
#include "inspector_driver.h"
#include "support/puppets.h"

#include <QAction>
#include <QDir>

using namespace inspector;
using namespace testing;

class TestWindowKeeps : public QObject {
    Q_OBJECT

private slots:
    void closedRunsComeBackLastFirst() {
        const Sandbox sandbox;
        {
            Inspector app;
            QVERIFY(!app.find<QAction>("reopen")->isEnabled());
            const PuppetGame first("push Menu; push Options");
            AWAIT_EQUAL(app.stack(), "Menu/Options");
            app.trigger("close");
            QVERIFY(!app.workspace.current());
            app.press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier);
            AWAIT_EQUAL(app.stack(), "Menu/Options");
            QVERIFY(!app.find<QAction>("reopen")->isEnabled());

            // This one is closed with the window.
            const PuppetGame second("push Play");
            app.workspace.attach(second.pid());
            AWAIT_EQUAL(app.stack(), "Play");
        }
        Inspector app;
        QCOMPARE(app.workspace.closedRuns().size(), 2);
        app.trigger("reopen");
        AWAIT_EQUAL(app.stack(), "Play");
        app.trigger("reopen");
        AWAIT_EQUAL(app.stack(), "Menu/Options");
    }

    void onlyTheOldestClosedRunsAreRemoved() {
        const Sandbox sandbox;
        const QDir folder(sandbox.path("data/statescope/closed"));
        QVERIFY(folder.mkpath("."));
        sandbox.write("data/statescope/closed/mine.statescope", "mine");
        for (int run = 0; run < ClosedRuns::kMostKept; ++run)
            sandbox.write(
                QString("data/statescope/closed/z-closed-20000101-000000-%1.statescope").arg(100 + run),
                "old");
        const PuppetGame game;
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Menu");
        app.trigger("close");
        AWAIT(!folder.exists("z-closed-20000101-000000-100.statescope"));
        QCOMPARE(app.workspace.closedRuns().size(), ClosedRuns::kMostKept);
        QVERIFY(folder.exists("mine.statescope"));
    }

    void savingAndExportingKeepInputsAndOtherKinds() {
        const Sandbox sandbox;
        const QByteArray line = "{\"machine\": \"screens\", \"stack\": [\"Menu\"]}\n";
        const QByteArray recording = recordScript("push:Play");
        const QString log = sandbox.write("log.jsonl", line);
        const QString merged = sandbox.write("merged.statescope", recording);
        const QString unrelated = sandbox.write("unrelated.svg", recording);
        Inspector app;
        app.drop({log, merged});
        AWAIT_EQUAL(app.model.histories().size(), 2U);

        startSaving(app.workspace, *app.workspace.current(), merged);
        AWAIT(app.banners().contains("merged.statescope\" is a source"));
        startExport(app.workspace, {findExportFormat("jsonl"), app.model.histories(), {}, log});
        AWAIT(app.banners().contains("log.jsonl\" is a source"));
        startExport(app.workspace, {findExportFormat("svg"), app.model.histories(), {}, unrelated});
        AWAIT(app.banners().contains("unrelated.svg\" is a recording"));
        QCOMPARE(readFile(log), line);
        QCOMPARE(readFile(merged), recording);
        QCOMPARE(readFile(unrelated), recording);
    }
};

QTEST_MAIN(TestWindowKeeps)
#include "test_window_keeps.moc"
