// Panels are resized, moved, tabbed, floated and closed, and are found again as they were left.
#include "inspector_driver.h"

#include "gui/panel_area.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/widgets/panel_dock.h"

#include <QAction>
#include <QToolButton>

using namespace inspector;
using namespace testing;

namespace {

void openSample(Inspector& app) {
    app.click("openSampleButton");
    AWAIT_EQUAL(app.status(), "Showing a recording");
}

void dragSeparator(PanelArea* area, const QPoint& from, const QPoint& by) {
    QTest::mousePress(area, Qt::LeftButton, {}, from);
    QTest::mouseMove(area, from + by);
    // Qt moves the separator from a timer.
    QCoreApplication::processEvents();
    QTest::mouseRelease(area, Qt::LeftButton, {}, from + by);
}

} // namespace

class TestWindowDocks : public QObject {
    Q_OBJECT

private slots:
    void theGraphHasMostOfTheRoom_data() {
        QTest::addColumn<QSize>("window");
        QTest::addColumn<QSize>("least");
        QTest::newRow("small") << QSize(1280, 720) << QSize(700, 370);
        QTest::newRow("large") << QSize(1920, 1080) << QSize(1200, 600);
    }

    void theGraphHasMostOfTheRoom() {
        QFETCH(QSize, window);
        QFETCH(QSize, least);
        const Sandbox sandbox;
        Inspector app;
        app.window.resize(window);
        openSample(app);
        const QSize graph = app.find<GraphView>()->size();
        QCOMPARE(graph.boundedTo(least), least);
        QVERIFY(app.find<TimelineView>()->isVisible() && app.find<TransitionList>()->isVisible());
    }

    void aPanelBehindATabIsHiddenUntilItIsAskedFor() {
        const Sandbox sandbox;
        Inspector app;
        openSample(app);
        QVERIFY(!app.find<StatisticsView>()->isVisible());
        QVERIFY(!app.find<QAction>("showStatistics")->isChecked());
        app.press(Qt::Key_5, Qt::ControlModifier);
        AWAIT(app.find<StatisticsView>()->isVisible() && !app.find<TransitionList>()->isVisible());
        QVERIFY(app.find<QAction>("showStatistics")->isChecked());
        app.press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(app.find<TransitionList>()->isAncestorOf(app.window.focusWidget()));
    }

    void aClosedPanelComesBackFromTheMenu() {
        const Sandbox sandbox;
        Inspector app;
        openSample(app);
        auto* findings = app.find<PanelDock>("findingsDock");
        QTest::mouseClick(findings->findChild<QToolButton*>("closePanel"), Qt::LeftButton);
        QVERIFY(!findings->isVisible() && !app.find<QAction>("showFindings")->isChecked());
        app.trigger("showFindings");
        QVERIFY(findings->isVisible());
        app.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(!findings->isVisible() && !app.find<PanelDock>("detailsDock")->isVisible());
    }

    void aListGrowsWithItsRows() {
        const Sandbox sandbox;
        Inspector app;
        openSample(app);
        const auto* dock = app.find<PanelDock>("breakpointsDock");
        const int empty = dock->height();
        const int bottom = app.find<GraphView>()->geometry().bottom();
        AWAIT_EQUAL(dock->geometry().bottom(), bottom);
        app.addBreakpoint("depth > 4");
        app.addBreakpoint("depth > 5");
        AWAIT(dock->height() > empty + 2 * dock->fontMetrics().height());
        QCOMPARE(dock->geometry().bottom(), bottom);

        dragSeparator(app.find<PanelArea>(), {50, dock->y() - 1}, {0, -40});
        const int dragged = dock->height();
        app.trigger("removeBreakpoints");
        for (int round = 0; round < 5; ++round)
            QCoreApplication::processEvents();
        QCOMPARE(dock->height(), dragged);
    }

    void keysWorkInAFloatingPanel() {
        const Sandbox sandbox;
        Inspector app;
        openSample(app);
        auto* dock = app.find<PanelDock>("transitionsDock");
        QTest::mouseDClick(dock->titleBarWidget(), Qt::LeftButton);
        AWAIT(dock->isFloating());
        dock->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(dock, kPatienceMs));
        QTest::keyClick(dock->windowHandle(), Qt::Key_Home, Qt::AltModifier);
        QVERIFY(!app.model.isFollowing());

        Session* const run = app.workspace.current();
        app.workspace.show(nullptr);
        QVERIFY(!dock->isVisible());
        app.workspace.show(run);
        QVERIFY(dock->isVisible() && dock->isFloating());
    }

    void theArrangementIsRememberedAndCanBeReset() {
        const Sandbox sandbox;
        int usual = 0;
        {
            Inspector app;
            openSample(app);
            auto* area = app.find<PanelArea>();
            const auto* stack = app.find<PanelDock>("stackDock");
            usual = stack->width();
            dragSeparator(area, {usual, 50}, {80, 0});
            AWAIT_EQUAL(stack->width(), usual + 80);
            app.press(Qt::Key_3, Qt::ControlModifier);
            app.find<PanelDock>("detailsDock")->setFloating(true);
            area->addDockWidget(Qt::TopDockWidgetArea, app.find<PanelDock>("statisticsDock"));
            app.window.close();
        }
        Inspector app;
        const auto* details = app.find<PanelDock>("detailsDock");
        QVERIFY(!details->isVisible());
        openSample(app);
        auto* area = app.find<PanelArea>();
        QCOMPARE(app.find<PanelDock>("stackDock")->width(), usual + 80);
        QVERIFY(!app.find<TimelineView>()->isVisible());
        QVERIFY(details->isFloating() && details->isVisible());
        QCOMPARE(area->dockWidgetArea(app.find<PanelDock>("statisticsDock")), Qt::TopDockWidgetArea);

        app.trigger("resetArrangement");
        AWAIT_EQUAL(app.find<PanelDock>("stackDock")->width(), usual);
        QVERIFY(app.find<TimelineView>()->isVisible() && app.find<TransitionList>()->isVisible());
        QVERIFY(!details->isFloating());
        AWAIT(!app.find<StatisticsView>()->isVisible());
    }

    void aDamagedArrangementGivesTheUsualOne() {
        const Sandbox sandbox;
        for (const char* name : {"docks", "columns", "rows"})
            Settings().setValue(QString(setting::kArrangement) + name, QByteArray("not an arrangement"));
        Inspector app;
        openSample(app);
        QVERIFY(app.find<TransitionList>()->isVisible());
        QVERIFY(app.find<GraphView>()->width() > 700);
    }
};

QTEST_MAIN(TestWindowDocks)
#include "test_window_docks.moc"
