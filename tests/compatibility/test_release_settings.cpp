// The settings that 0.1.0's window wrote mean the same to today's.
#include "compatibility/release.h"
#include "debugger/conditions.h"
#include "diagram/theme.h"
#include "gui/inspector_driver.h"
#include "gui/panels/graph/graph_memory.h"
#include "gui/panels/timeline/timeline_view.h"

#include <QDir>

using namespace inspector;
using namespace testing;

class TestReleaseSettings : public QObject {
    Q_OBJECT

    ReleaseSandbox m_sandbox;

private slots:
    void initTestCase() {
        QVERIFY(QDir().mkpath("config/statescope"));
        QVERIFY(QFile::copy("inspector.ini", "config/statescope/inspector.ini"));
    }

    void filesAndLaunchesAreRemembered() {
        const Settings settings;
        QCOMPARE(settings.problem(), "");
        QCOMPARE(settings.recentFiles(), QStringList{"/tmp/release/one.statescope"});
        QCOMPARE(settings.launches().size(), 1U);
        const RememberedLaunch remembered = settings.launches().front();
        QCOMPARE(remembered.game, "game");
        QCOMPARE(remembered.launch.program, "/tmp/release/game");
        QCOMPARE(remembered.launch.arguments, (std::vector<std::string>{"--level", "a b"}));
        QCOMPARE(remembered.launch.folder, "/tmp/release");
        QCOMPARE(remembered.launch.start, "Game/Pause");
    }

    void aGameKeepsItsBreakpointsAndItsGraph() {
        const GameSettings game = Settings().game("game");
        QStringList conditions;
        for (const GameSettings::SavedBreakpoint& saved : game.breakpoints) {
            const Result<Breakpoint> breakpoint = parseBreakpoint(saved.condition.toStdString());
            QVERIFY2(breakpoint && saved.enabled, qPrintable(saved.condition));
            conditions += QString::fromStdString(textOf(*breakpoint));
        }
        QCOMPARE(conditions, (QStringList{"enter Options over Pause", "Game -> Pause hit 2 hold"}));
        QCOMPARE(game.recipes, (QStringList{"level", "Menu", "Game", "Pause", "Options"}));
        QCOMPARE(game.flowFile, "/tmp/release/flow.json");
        QCOMPARE(game.sourceFolder, "/tmp/release");
        QVERIFY(game.callStacks && !game.phaseTimes);

        const MachineMemory screens = readMemory(game.graph)["screens"];
        QCOMPARE(screens.states.size(), 3U);
        QCOMPARE(screens.states[2].name, "Options");
        QCOMPARE(screens.states[2].colour, 3U);
        QCOMPARE(screens.edges.size(), 5U);
        QCOMPARE(screens.placed.size(), 1U);
        QCOMPARE(screens.placed.at("Pause").toPoint(), QPoint(308, 220));
    }

    void theWindowKeepsItsThemeAndArrangement() {
        Inspector app;
        app.drop({m_sandbox.path("one.statescope")});
        AWAIT_EQUAL(app.status(), "Showing a recording");
        QCOMPARE(app.window.palette().window().color(), Theme::light().window);
        QVERIFY(!app.find<TimelineView>()->isVisible());
        // The left column was dragged wider than the right, which began as wide.
        QVERIFY(app.find<QWidget>("stackDock")->width() > app.find<QWidget>("detailsDock")->width() + 40);
    }
};

QTEST_MAIN(TestReleaseSettings)
#include "test_release_settings.moc"
