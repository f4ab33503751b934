// The cursor: the view model that holds it, and the timeline that moves it.
#include "played_game.h"

#include "diagram/theme.h"
#include "gui/panels/timeline/timeline_view.h"
#include "history/queries.h"
#include "support/sandbox.h"
#include "words/labels.h"

#include <QRandomGenerator>
#include <QSignalSpy>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

constexpr int64_t kSecond = 1'000'000'000;

QStringList labelsOf(const TimeScale& scale, Clock clock) {
    QStringList labels;
    for (const Tick& tick : ticksOf(scale, clock, 100))
        labels << QString::fromStdString(tick.label);
    return labels;
}

struct Bench {
    PlayedGame game;
    ViewModel model;
    mutable TimelineView timeline{model};

    void show() {
        model.setHistory(game.snapshot());
        present(timeline, 900, 200);
    }
    /// In the first row of a machine's lane.
    QPoint at(double seconds, Index machine = 0) const {
        const QRect lane = laneRect(machine);
        return {lane.left() + qRound(pixelOf(timeline.scale(), static_cast<int64_t>(seconds * kSecond))),
                lane.top() + 2};
    }
    /// Empty while the machine's lane is out of view.
    QRect laneRect(Index machine) const {
        const std::vector<Lane>& lanes = timeline.currentLanes().lanes;
        const auto lane = std::ranges::find(lanes, machine, &Lane::machine);
        return lane == lanes.end() ? QRect() : lane->box;
    }
    QPoint markAt(double seconds) const { return {at(seconds).x(), laneRect(0).bottom() - 7}; }
    Names stack() const { return namesOf(*model.history(), model.cursorTop()); }
};

} // namespace

class TestTimeline : public QObject {
    Q_OBJECT

private slots:
    void timesAndPixelsAgree() {
        const TimeScale scale{10 * kSecond, 20 * kSecond, 1000};
        QCOMPARE(pixelOf(scale, 15 * kSecond), 250.0);
        QCOMPARE(timeOf(scale, 250), 15 * kSecond);
        QCOMPARE(nsPerPixel(scale), kSecond / 50);
        QCOMPARE(panned(scale, -100).fromNs, 8 * kSecond);
        QCOMPARE(scrolledTo(scale, 30 * kSecond, 0.5), scale);
        QCOMPARE(scrolledTo(scale, 100 * kSecond, 0.25).fromNs, 95 * kSecond);
        QCOMPARE(clampedTo({-kSecond, 5 * kSecond, 1}, scale), (TimeScale{10 * kSecond, 5 * kSecond, 1000}));
        QCOMPARE(clampedTo({20 * kSecond, 50 * kSecond, 1}, scale), scale);
    }

    void zoomingKeepsTheTimeUnderThePointer() {
        QRandomGenerator random(7);
        TimeScale scale{0, kSecond * 86'400 * 30, 1200};
        while (scale.spanNs > kShortestSpanNs) {
            const double pixel = random.bounded(1200);
            const TimeScale closer = zoomed(scale, 1.1 + random.bounded(3.0), pixel);
            QVERIFY(closer.spanNs < scale.spanNs);
            QVERIFY(std::abs(timeOf(closer, pixel) - timeOf(scale, pixel)) <= 1);
            scale = closer;
        }
        QCOMPARE(scale.spanNs, kShortestSpanNs);
    }

    void theRulerHasRoundLabels() {
        QCOMPARE(formatTime(61'234'567'890, Clock::Time, 1'000'000), "1:01.234");
        QCOMPARE(labelsOf({0, 100 * kSecond, 400}, Clock::Time),
                 (QStringList{"0:00", "0:30", "1:00", "1:30"}));
        QCOMPARE(labelsOf({61 * kSecond + 1, kSecond / 10, 200}, Clock::Time),
                 (QStringList{"1:01.05", "1:01.10"}));
        QCOMPARE(labelsOf({kSecond, 7200 * kSecond, 200}, Clock::Time), (QStringList{"1:00:00", "2:00:00"}));
        QCOMPARE(labelsOf({1, 1000 * kFrameNs, 200}, Clock::Frames),
                 (QStringList{"frame 500", "frame 1,000"}));
    }

    void steppingVisitsTheSelectedInstancesTransitions() {
        PlayedGame game;
        game.push("A").wait(1);
        game.open("music");
        game.push("Calm").wait(1).use(0).push("B").wait(1).use(1).replace("Loud").wait(1).use(0).pop().wait(
            1);
        ViewModel model;
        model.setHistory(game.snapshot());
        QVERIFY(model.isFollowing() && !model.canStepForward());
        QCOMPARE(model.cursorTransition(), 4U);
        model.stepBack();
        QCOMPARE(model.cursorTransition(), 2U);
        model.stepBack();
        QCOMPARE(model.cursorTransition(), 0U);
        QVERIFY(!model.canStepBack());
        model.stepForward();
        model.stepForward();
        QVERIFY(model.cursorTransition() == 4 && !model.isFollowing());
        model.stepForward();
        QVERIFY(model.isFollowing());

        model.goToTransition(3);
        QCOMPARE(model.machineName(), "music");
        QCOMPARE(model.graph().machine, "music");
    }

    void theCursorStaysWhileTheGameRunsOn() {
        PlayedGame game;
        playMenus(game);
        ViewModel model;
        model.setHistory(game.snapshot());
        model.goToTransition(2);
        const QSignalSpy moved(&model, &ViewModel::cursorMoved);
        model.extendHistory(game.switchBase("Over").wait(5).snapshot());
        QCOMPARE(moved.size(), 0);
        QCOMPARE(namesOf(*model.history(), model.cursorTop()), (Names{"Game", "Pause"}));
        QVERIFY(model.graph().findNode("Over") != kNone);
        model.followNewest();
        QCOMPARE(namesOf(*model.history(), model.cursorTop()), Names{"Over"});
    }

    void aSteadyGameOnlyAdvancesTime() {
        PlayedGame game;
        playMenus(game);
        ViewModel model;
        model.setHistory(game.dispatch({{0, 0.02F}}).snapshot());
        const QSignalSpy advanced(&model, &ViewModel::timeAdvanced);
        const QSignalSpy extended(&model, &ViewModel::historyExtended);
        const QSignalSpy graph(&model, &ViewModel::graphChanged);
        for (int i = 0; i < 20; ++i)
            model.extendHistory(game.wait(10).dispatch({{0, 0.021F}}).snapshot());
        QCOMPARE(advanced.size(), 20);
        QCOMPARE(extended.size() + graph.size(), 0);
        QTRY_COMPARE_WITH_TIMEOUT(model.graph().nodes[1].totalNs, 11 * kSecond, kPatienceMs);
    }

    void theChosenMachineOutlivesARestart() {
        PlayedGame first;
        first.push("A").open("music");
        ViewModel model;
        model.setHistory(first.push("Calm").snapshot());
        model.selectMachine("music");
        PlayedGame second;
        model.setHistory(second.push("A").snapshot());
        QCOMPARE(model.machineName(), "screens");
        second.open("music");
        model.extendHistory(second.snapshot());
        QCOMPARE(model.machineName(), "music");
        model.setHistory(nullptr);
        QVERIFY(model.machine() == kNone && model.cursorTop() == kNone && model.graph().nodes.empty());
    }

    void eachVisitIsABarAtItsDepth() {
        Bench bench;
        playMenus(bench.game);
        bench.show();
        const QImage image = bench.timeline.grab().toImage();
        const Theme& theme = bench.model.theme();
        const QPoint row(0, bench.laneRect(0).height() / 3);
        QCOMPARE(image.pixelColor(bench.at(0.8)), theme.stateColour(colourOf("Menu", Shape::Stack)));
        QCOMPARE(image.pixelColor(bench.at(3.8)), theme.stateColour(colourOf("Game", Shape::Stack)));
        QCOMPARE(image.pixelColor(bench.at(3.8) + row), theme.stateColour(colourOf("Pause", Shape::Stack)));
        QCOMPARE(image.pixelColor(bench.at(3.8) + 2 * row),
                 theme.stateColour(colourOf("Options", Shape::Stack)));
        QCOMPARE(image.pixelColor(bench.at(5.5) + row), theme.window);
    }

    void clickingDraggingAndKeysMoveTheCursor() {
        Bench bench;
        playMenus(bench.game);
        bench.show();
        QTest::mouseClick(&bench.timeline, Qt::LeftButton, {}, bench.at(3.5));
        QCOMPARE(bench.stack(), (Names{"Game", "Pause", "Options"}));
        QVERIFY(std::abs(bench.model.cursor().timeNs - 7 * kSecond / 2) <=
                nsPerPixel(bench.timeline.scale()));
        dragMouse(&bench.timeline, bench.at(3.5), bench.at(0.5));
        QCOMPARE(bench.stack(), Names{"Menu"});
        dragMouse(&bench.timeline, {bench.at(6.5).x(), 5}, {bench.at(1.5).x(), 5});
        QVERIFY(bench.stack() == Names{"Game"} && !bench.model.range());
        QTest::mouseClick(&bench.timeline, Qt::LeftButton, {}, bench.at(2) - QPoint(2, 0));
        QCOMPARE(bench.model.cursor().timeNs, 2 * kSecond);
        QTest::keyClick(&bench.timeline, Qt::Key_Right);
        QCOMPARE(bench.model.cursorTransition(), 3U);
        QTest::keyClick(&bench.timeline, Qt::Key_Home);
        QCOMPARE(bench.model.cursorTransition(), 0U);
        QTest::mouseClick(&bench.timeline, Qt::LeftButton, {}, bench.at(9));
        QVERIFY(bench.model.isFollowing());
    }

    void eachMachineHasALane() {
        Bench bench;
        playMenus(bench.game);
        bench.game.open("music");
        bench.game.push("Calm").wait(50);
        bench.show();
        QTest::mouseClick(&bench.timeline, Qt::LeftButton, {}, bench.at(8.5, 1));
        QCOMPARE(bench.stack(), Names{"Calm"});
        QTest::keyClick(&bench.timeline, Qt::Key_Up);
        QCOMPARE(bench.stack(), Names{"Game"});
    }

    void crowdedLanesFoldToTheirTopmostStates() {
        Bench bench;
        bench.game.push("Game").push("Map").push("Help");
        for (const char* machine : {"a", "b", "c", "d"}) {
            bench.game.open(machine);
            bench.game.push("Low").wait(25).push("High").push("Higher").wait(25).pop().wait(25).pop().wait(
                25);
        }
        bench.show();
        QVERIFY(bench.laneRect(1).height() < bench.laneRect(0).height() / 2);
        QVERIFY(bench.timeline.rect().contains(bench.laneRect(4)));
        for (const auto& [seconds, state] :
             {std::pair(0.25, "Low"), {0.75, "Higher"}, {1.25, "High"}, {1.75, "Low"}})
            QCOMPARE(readAs(toolTipAt(&bench.timeline, bench.at(seconds, 1))).section('\n', 0, 0), state);

        bench.timeline.resize(900, bench.timeline.minimumSizeHint().height() + 10);
        bench.model.selectMachine("d");
        QVERIFY(bench.laneRect(4).height() > 30);
        QVERIFY(bench.timeline.rect().contains(bench.laneRect(4).center()));
    }

    void aGrowingBarLooksAsIfPaintedAfresh() {
        Bench bench;
        bench.game.push("Game").wait(100).push("A rather long name");
        bench.show();
        for (int i = 0; i < 60; ++i) {
            bench.model.extendHistory(bench.game.wait(9).snapshot());
            QCoreApplication::processEvents();
        }
        const QImage grown = bench.timeline.grab().toImage();
        bench.model.setTheme(bench.model.theme());
        QCOMPARE(bench.timeline.grab().toImage(), grown);
    }

    void zoomedInItFollowsALiveGameUntilTheUserLooksElsewhere() {
        Bench bench;
        playMenus(bench.game);
        bench.show();
        const TimeScale whole = bench.timeline.scale();
        turnWheel(&bench.timeline, bench.at(7.9), 4);
        const int64_t span = bench.timeline.scale().spanNs;
        QVERIFY(span < whole.spanNs / 4);
        for (int i = 0; i < 10; ++i) {
            bench.model.extendHistory(bench.game.wait(40).snapshot());
            const TimeScale scale = bench.timeline.scale();
            QVERIFY(scale.spanNs == span && scale.fromNs <= bench.game.timeNs() &&
                    bench.game.timeNs() <= scale.toNs());
        }
        bench.model.goToTransition(1);
        const TimeScale there = bench.timeline.scale();
        QVERIFY(there.fromNs <= kSecond && kSecond <= there.toNs());
        bench.model.extendHistory(bench.game.wait(500).snapshot());
        QCOMPARE(bench.timeline.scale(), there);
        QTest::keyClick(&bench.timeline, Qt::Key_0);
        QVERIFY(bench.timeline.scale().fromNs == 0 && bench.timeline.scale().toNs() >= bench.game.timeNs());
    }

    void lessThanAPixelOfTimePaintsNothing() {
        Bench bench;
        bench.game.push("A").wait(500'000);
        bench.show();
        bench.timeline.setFocus();
        QTRY_VERIFY_WITH_TIMEOUT(bench.timeline.hasFocus(), kPatienceMs);
        QCoreApplication::processEvents();
        const PaintCounter paints(&bench.timeline);
        bench.model.extendHistory(bench.game.wait(10).snapshot());
        QCoreApplication::processEvents();
        QCOMPARE(paints.count, 0);
        bench.model.extendHistory(bench.game.wait(5000).snapshot());
        QTRY_VERIFY_WITH_TIMEOUT(paints.count > 0, kPatienceMs);
    }

    void marksAndGapsExplainThemselves() {
        Bench bench;
        bench.game.push("<b>A</b>").picture("<b>A</b>", 200, 0, 0).wait(50).push("<b>A</b>").wait(50);
        bench.game.switchBase("B", true).wait(50).lose(1234, 100).wait(50).replace("C").wait(50);
        bench.show();
        bench.model.setFindings(findingsOf(*bench.model.history()));

        const QString bar = toolTipAt(&bench.timeline, bench.at(0.5));
        QVERIFY(readAs(bar).contains("<b>A</b>\nvisit 1 · 2.0 s") && bar.contains("<img"));
        QVERIFY(
            readAs(toolTipAt(&bench.timeline, bench.markAt(1))).contains("warning · duplicate · frame 50"));
        QVERIFY(readAs(toolTipAt(&bench.timeline, bench.markAt(2))).contains("Forced <b>A</b> → B"));
        QVERIFY(readAs(toolTipAt(&bench.timeline, bench.at(4))).contains("1,234 transitions overwritten"));
        QTest::mouseClick(&bench.timeline, Qt::LeftButton, {}, bench.markAt(1) + QPoint(5, 0));
        QCOMPARE(bench.model.cursorTransition(), 1U);
    }

    void restartHereMeansTheMomentPointedAt() {
        Bench bench;
        playMenus(bench.game);
        bench.show();
        const QSignalSpy restart(&bench.timeline, &TimelineView::restartRequested);
        openContextMenu(&bench.timeline, bench.at(2.5));
        QVERIFY(chooseFromMenu("Restart here"));
        QCOMPARE(restart.size(), 1);
        QCOMPARE(bench.stack(), (Names{"Game", "Pause"}));
    }
};

QTEST_MAIN(TestTimeline)
#include "test_timeline.moc"
