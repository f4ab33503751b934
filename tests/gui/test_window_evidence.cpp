// Details, log lines, input, notes, watched values and crashes in the window.
#include "gui/panels/details/details_view.h"
#include "gui/panels/details/value_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "inspector_driver.h"
#include "panels/played_game.h"
#include "support/puppets.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QMenu>
#include <QRandomGenerator>
#include <QSignalSpy>

#include <cmath>

using namespace inspector;
using namespace testing;
using format::LogStream;

namespace {

constexpr int kText = static_cast<int>(TransitionColumn::Change);

RowView* rowsOf(const QWidget& parent, const char* name = "Transitions") {
    return qobject_cast<RowView*>(childNamed(parent, name));
}

QString columnOf(const RowView* view, int column) {
    QStringList cells;
    for (int row = 0; row < view->model()->rowCount(); ++row)
        cells << view->model()->index(row, column).data().toString();
    return cells.join('|');
}

QString listed(const QWidget& parent) {
    return columnOf(rowsOf(parent), kText);
}

QPoint centreOf(RowView* view, int row, int column = kText) {
    view->scrollTo(view->model()->index(row, column));
    return view->visualRect(view->model()->index(row, column)).center();
}

void clickRow(RowView* view, int row) {
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, {5, centreOf(view, row, 0).y()});
}

void clickText(QTextBrowser* page, const QString& text) {
    QTextCursor cursor = page->document()->find(text);
    cursor.setPosition(cursor.selectionStart() + 2);
    page->setTextCursor(cursor);
    QTest::mouseClick(page->viewport(), Qt::LeftButton, {}, page->cursorRect(cursor).center());
}

void playLoggedGame(PlayedGame& game) {
    game.push("Menu").wait(50).input("Enter").log("loading").replace("Level").detail("xmas06").log("loaded");
    game.wait(50).log("no <b>sound</b>", LogStream::StandardError, 1204).wait(50).note("stuck here").wait(50);
    game.push("Pause").wait(50);
}

void openLines(Inspector& app, const Sandbox& sandbox) {
    const QByteArray lines = "{\"stack\": [\"Menu\"], \"frame\": 0}\n"
                             "{\"type\": \"log\", \"frame\": 50, \"text\": \"early\"}\n"
                             "{\"stack\": [\"Level\"], \"frame\": 100, \"detail\": \"xmas06\"}\n"
                             "{\"type\": \"log\", \"frame\": 150, \"text\": \"late\"}\n"
                             "{\"stack\": [\"End\"], \"frame\": 200}\n";
    app.drop({sandbox.write("run.jsonl", lines)});
    AWAIT(app.workspace.current()->source().isOver());
}

void writeNote(Inspector& app, const QString& text) {
    app.press(Qt::Key_N, Qt::ControlModifier);
    app.type("noteText", text);
    app.click("ok");
}

} // namespace

class TestWindowEvidence : public QObject {
    Q_OBJECT

private slots:
    void linesStandAmongTheTransitionsAndAreFiltered() {
        PlayedGame game;
        ViewModel model;
        TransitionList list(model);
        const QAbstractItemModelTester tester(rowsOf(list)->model());
        playLoggedGame(game);
        model.setHistory(game.snapshot());
        present(list, 1200, 400);
        QTRY_COMPARE(listed(list),
                     "(empty) → Menu|Enter|loading|Menu → Level (xmas06)|loaded|1,204 lines dropped|"
                     "no <b>sound</b>|stuck here|Level (xmas06) → Pause");
        QCOMPARE(columnOf(rowsOf(list), static_cast<int>(TransitionColumn::Kind)),
                 "push|input|log|replace|log|stderr|stderr|note|push");
        auto* filter = qobject_cast<QLineEdit*>(childNamed(list, "Filter transitions"));
        filter->setText("XMAS pause");
        QTRY_COMPARE(listed(list), "1,204 lines dropped|Level (xmas06) → Pause");
        filter->setText("stderr sound");
        QTRY_COMPARE(listed(list), "1,204 lines dropped|no <b>sound</b>");
        filter->clear();
        QTest::keyClick(childNamed(list, "List log lines"), Qt::Key_Space);
        QTRY_COMPARE(listed(list),
                     "(empty) → Menu|Enter|Menu → Level (xmas06)|stuck here|Level (xmas06) → Pause");
        filter->setText("note stuck");
        QTRY_COMPARE(listed(list), "stuck here");
    }

    void eachRowCanBeReachedAndCopied() {
        PlayedGame game;
        ViewModel model;
        TransitionList list(model);
        playLoggedGame(game);
        model.setHistory(game.snapshot());
        present(list, 1200, 400);
        RowView* rows = rowsOf(list);
        QTRY_COMPARE(rows->model()->rowCount(), 9);
        clickRow(rows, 0);
        for (int row = 1; row < 9; ++row) {
            QTest::keyClick(rows, Qt::Key_Down);
            QCOMPARE(rows->markedRow(), row);
        }
        clickRow(rows, 2);
        QCOMPARE(Moment(model.cursor()), (Moment{1, 50 * PlayedGame::kFrameNs}));
        openContextMenu(rows->viewport(), centreOf(rows, 6));
        QVERIFY(chooseFromMenu("Copy text"));
        QCOMPARE(QGuiApplication::clipboard()->text(), "no <b>sound</b>");
        present(list, 1200, 400);
        rows->setFocus();
        QTest::keyClick(rows, Qt::Key_C, Qt::ControlModifier);
        QVERIFY(QGuiApplication::clipboard()->text().contains("100\t\tstderr\tno <b>sound</b>"));
    }

    void aGrowingListKeepsTheOrderOfTheGame() {
        PlayedGame game;
        ViewModel model;
        TransitionList list(model);
        model.setHistory(game.push("S").snapshot());
        QStringList expected{"(empty) → S"};
        QRandomGenerator random(13);
        for (int step = 0; step < 20'000; ++step) {
            const int dice = random.bounded(100);
            const QString text = dice < 40 ? "S → S" : QString::number(step);
            game.wait(1);
            if (dice < 40)
                game.replace("S");
            else if (dice < 99)
                game.log(text.toStdString());
            else
                game.input("key").note(text.toStdString());
            if (dice == 99)
                expected << "key";
            expected << text;
            if (random.bounded(step < 500 ? 3 : 5000) == 0)
                model.extendHistory(game.snapshot());
        }
        model.extendHistory(game.snapshot());
        AWAIT(!qobject_cast<TransitionTable*>(rowsOf(list)->model())->isScanning());
        QCOMPARE(listed(list).split('|'), expected);
    }

    void aSilentGameSeesNothingOfThis() {
        PlayedGame game;
        ViewModel model;
        TransitionList list(model);
        TimelineView timeline(model);
        playMenus(game);
        model.setHistory(game.snapshot());
        present(list, 1200, 400);
        QVERIFY(childNamed(list, "List log lines")->isHidden() && childNamed(list, "List input")->isHidden());
        QCOMPARE(LogLane::heightFor(*model.history(), timeline.font(), 500), 0);
        model.extendHistory(game.log("first").wait(1).snapshot());
        QVERIFY(childNamed(list, "List log lines")->isVisible() &&
                childNamed(list, "List input")->isHidden());
        QCOMPARE(timeline.currentLog().marks().size(), 1U);
    }

    void theTimelineMarksLinesAndTellsOfThem() {
        PlayedGame game;
        ViewModel model;
        TimelineView timeline(model);
        playLoggedGame(game);
        model.setHistory(game.exit().snapshot());
        present(timeline, 1000, 300);
        QStringList labels;
        const std::vector<LogMark> marks = timeline.currentLog().marks();
        for (const LogMark& mark : marks)
            labels << mark.label;
        QCOMPARE(labels.join('|'), "loading · loaded|no <b>sound</b>|Enter|stuck here");
        const QString tip = readAs(toolTipAt(&timeline, marks[1].box.center()));
        QVERIFY2(tip.contains("stderr: no <b>sound</b>") && tip.contains("dropped"), qPrintable(tip));
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, marks[3].labelBox.center());
        QCOMPARE(Moment(model.cursor()), Moment(model.history()->remarks[0].at));
        const QPoint level = timeline.currentLanes().lanes[0].bars[1].box.center().toPoint();
        QVERIFY(readAs(toolTipAt(&timeline, level)).contains("Level (xmas06)"));
    }

    void aFloodMakesFewMarksThatCountItAll() {
        PlayedGame game;
        ViewModel model;
        TimelineView timeline(model);
        game.push("Play");
        for (int line = 0; line < 50'000; ++line)
            game.log("x", line == 31'234 ? LogStream::StandardError : LogStream::Game).wait(1);
        model.setHistory(game.exit().snapshot());
        present(timeline, 600, 300);
        Index lines = 0;
        Index errors = 0;
        for (const LogMark& mark : timeline.currentLog().marks()) {
            lines += mark.count;
            errors += mark.errors;
        }
        QVERIFY(timeline.currentLog().marks().size() <= 200);
        QCOMPARE(lines, 50'000U);
        QCOMPARE(errors, 1U);
    }

    void aPlotMissesNoSpikeAndSurvivesOddNumbers() {
        PlayedGame game;
        ViewModel model;
        ValueView view(model);
        game.push("Play").watch("name", "Tux").watch("once", 7.0);
        const std::map<int, double> odd{{777, 1e308}, {20'001, -1e308}, {30'000, NAN}, {150'000, INFINITY}};
        for (int i = 0; i < 200'000; ++i)
            game.watch("speed", odd.contains(i) ? odd.at(i) : i % 2).replace("Play").wait(1);
        model.setHistory(game.exit().snapshot());
        present(view, 400, 400);
        view.showValue(2);
        auto* plot = view.findChild<ValuePlot*>();
        AWAIT(plot->isVisible() && !plot->columns().empty());
        Extremes all;
        for (const Extremes& column : plot->columns())
            all.add(column);
        QVERIFY(all.high == 1e308 && all.low == -1e308 && all.hasNan && all.hasPlusInfinity &&
                !all.hasMinusInfinity);
        QVERIFY(!plot->grab().isNull());
        QTest::mouseClick(plot, Qt::LeftButton, {}, plot->area().center());
        QVERIFY(std::abs(model.cursor().timeNs / PlayedGame::kFrameNs - 100'000) < 1000);
        QCOMPARE(rowsOf(view, "Changes of the value")->markedRow(),
                 model.cursor().timeNs / PlayedGame::kFrameNs);

        view.showValue(0);
        QVERIFY(plot->isHidden());
        QCOMPARE(columnOf(rowsOf(view, "Changes of the value"), 2), "Tux");
        view.showValue(1);
        QVERIFY(plot->isVisible() && plot->columns().front().low == 7 && plot->columns().back().high == 7);
    }

    void aValuesHistoryFollowsItsThinning() {
        PlayedGame game;
        ViewModel model;
        ValueView view(model);
        game.push("Play");
        const auto play = [&](int from, int to) {
            for (int i = from; i < to; ++i)
                game.watch("x", i == 100 ? std::nan("") : i).wait(1);
        };
        play(0, 2000);
        model.setHistory(game.snapshot());
        present(view, 400, 400);
        view.showValue(0);
        const RowView* rows = rowsOf(view, "Changes of the value");
        const QAbstractItemModelTester tester(rows->model());
        const QSignalSpy resets(rows->model(), &QAbstractItemModel::modelReset);
        play(2000, 2100);
        model.extendHistory(game.snapshot());
        AWAIT(resets.size() == 1);
        QVERIFY(rows->model()->rowCount() < 2000);
        QCOMPARE(rows->model()->index(rows->markedRow(), 2).data().toString(), "2099");
        auto* plot = view.findChild<ValuePlot*>();
        QVERIFY(std::ranges::any_of(plot->columns(), &Extremes::hasNan));
        QCOMPARE(plot->columns().back().high, 2099.0);
    }

    void aValueOpensItsHistoryAndStopsTheGame() {
        const Sandbox sandbox;
        PuppetGame game("number ~ lives 3; push Play");
        Inspector app;
        auto* details = app.find<DetailsView>();
        AWAIT(details->toPlainText().contains("lives 3"));
        clickText(details, "lives");
        game.perform("number ~ lives 2; push Hurt");
        AWAIT_EQUAL(columnOf(rowsOf(app.window, "Changes of the value"), 2), "3|2");
        app.choose("valueMenu", "breakOnValueLess");
        QVERIFY2(app.rows("breakpoints").value(0).contains("value lives < 2"),
                 qPrintable(app.rows("breakpoints").value(0)));
        bool sent = false;
        app.workspace.current()->catchUp([&sent](const Answer&) { sent = true; });
        AWAIT(sent);
        game.perform("number ~ lives 1");
        AWAIT(app.status().contains("value lives < 2"));
    }

    void aRowOffersABreakpointOnItsDetail() {
        const Sandbox sandbox;
        Inspector app;
        openLines(app, sandbox);
        RowView* rows = rowsOf(app.window);
        AWAIT_EQUAL(rows->model()->rowCount(), 5);
        openContextMenu(rows->viewport(), centreOf(rows, 2));
        app.chooseInPopup("breakOnEnterDetail");
        QVERIFY2(app.rows("breakpoints").value(0).contains("enter Level (xmas06)"),
                 qPrintable(app.rows("breakpoints").value(0)));
    }

    void notesAreEditedAndNotLostInSilence() {
        const Sandbox sandbox;
        Inspector app;
        openLines(app, sandbox);
        app.model.goToTransition(0);
        writeNote(app, "first");
        app.model.goToTransition(1);
        writeNote(app, "secnod");
        AWAIT(listed(app.window).contains("Menu|first|early|Menu → Level (xmas06)|secnod|late"));
        writeNote(app, "second");
        AWAIT(listed(app.window).contains("(xmas06)|second|late"));
        app.model.goToTransition(0);
        app.trigger("removeNote");
        AWAIT(listed(app.window).contains("Menu|early"));

        QVERIFY(!app.window.close());
        app.dialog()->reject();
        app.trigger("close");
        QVERIFY(app.workspace.current());
        app.click("ok");
        app.answerFileDialog(sandbox.path("noted.statescope"));
        AWAIT(!app.workspace.current());
        app.drop({sandbox.path("noted.statescope")});
        AWAIT(listed(app.window).contains("Menu|early|Menu → Level (xmas06)|second|late"));

        writeNote(app, "not wanted");
        QVERIFY(!app.window.close());
        app.click("discardNotes");
        QVERIFY(!app.window.isVisible());
    }

    void aRangeIsSavedAsARecording() {
        const Sandbox sandbox;
        Inspector app;
        openLines(app, sandbox);
        QVERIFY(!app.find<QAction>("saveRange")->isEnabled());
        app.model.setRange(TimeRange{90 * kFrameNs, 160 * kFrameNs});
        auto* timeline = app.find<TimelineView>();
        openContextMenu(timeline, timeline->rect().center());
        QVERIFY(chooseFromMenu("Save the range as a recording…"));
        app.answerFileDialog(sandbox.path("part.statescope"));
        AWAIT(!app.workspace.isWriting());
        app.drop({sandbox.path("part.statescope")});
        AWAIT_EQUAL(listed(app.window), "Menu → Level (xmas06)|late");
    }

    void aLaunchedGamesCrashOpensOnItsReport() {
        const Sandbox sandbox;
        Inspector app;
        app.press(Qt::Key_L, Qt::ControlModifier);
        app.type("program", program("puppet-game"));
        app.type("arguments",
                 "'push Level; detail xmas06; number ~ lives 2' 'input Escape; log falling; crash write'");
        QTest::keyClick(app.find<QCheckBox>("launchCrashCallStack"), Qt::Key_Space);
        app.click("ok");
        auto* details = app.find<DetailsView>();
        for (const char* text : {"died of SIGSEGV", "Level (xmas06)", "Last input Escape", " falling",
                                 "lives = 2", "At crashes.cpp:"})
            QTRY_VERIFY2_WITH_TIMEOUT(details->toPlainText().contains(text),
                                      qPrintable(details->toPlainText()), kPatienceMs);
        const QSignalSpy opened(details, &DetailsView::sourceRequested);
        details->disconnect(&app.window);
        clickText(details, "crashes.cpp");
        QVERIFY(opened.value(0).value(0).toString().endsWith("puppet/crashes.cpp"));
        app.model.goTo({});
        AWAIT(details->windowTitle() != "CRASH");

        app.press(Qt::Key_L, Qt::ControlModifier);
        QVERIFY(app.find<QCheckBox>("launchCrashCallStack")->isChecked());
        QVERIFY(!app.find<QCheckBox>("launchCallStacks")->isChecked());
    }

    void aLaunchedGamesOutputIsListed() {
        const Sandbox sandbox;
        Inspector app;
        app.launch("/bin/sh", "-c 'echo from the script >&2; exec \"$0\" \"push Menu\"' '" +
                                  program("puppet-game") + "'");
        AWAIT(listed(app.window).contains("from the script"));
        QVERIFY(columnOf(rowsOf(app.window), static_cast<int>(TransitionColumn::Kind)).contains("stderr"));
    }

    void askedByLooksPastTheGamesOwnManager() {
        PlayedGame game;
        ViewModel model;
        TransitionList list(model);
        DetailsView details(model);
        model.setHistory(game.from("/src/screen_manager.cpp", 40, {}, {0xAA, 0xBB}).push("Pause").snapshot());
        present(list, 1200, 300);
        present(details, 400, 400);
        const auto source = [&] {
            return columnOf(rowsOf(list), static_cast<int>(TransitionColumn::Source));
        };
        QCOMPARE(source(), "screen_manager.cpp:40");
        const CallStack calls{.frames = {{"ScreenManager::push(Screen*)", "/src/screen_manager.cpp", 40, {}},
                                         {"Hud::onKey(int)", "/src/hud.cpp", 57, {}}}};
        list.callStacks().answer(calls);
        details.showCallStack(calls);
        QCOMPARE(source(), "hud.cpp:57");
        AWAIT(details.toPlainText().contains(
            "Asked by hud.cpp:57, in Hud::onKey\nThrough screen_manager.cpp:40"));
    }
};

QTEST_MAIN(TestWindowEvidence)
#include "test_window_evidence.moc"
