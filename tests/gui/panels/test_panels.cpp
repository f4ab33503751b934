// The panels of text: stack cards, the transition list, the details and the statistics.
#include "played_game.h"

#include "debugger/symbolizer.h"
#include "gui/panels/details/details_view.h"
#include "gui/panels/stack/card_list.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "gui/panels/transitions/transition_table.h"
#include "gui/widgets/row_view.h"
#include "support/sandbox.h"
#include "words/transition_text.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTest>
#include <QTextBrowser>

using namespace inspector;
using namespace testing;

#define TRY_SAYS(bench, text)                                                                                \
    QTRY_VERIFY2_WITH_TIMEOUT((bench).page->toPlainText().contains(text),                                    \
                              qPrintable((bench).page->toPlainText()), kPatienceMs)

namespace {

struct Bench {
    PlayedGame game;
    ViewModel model;
    QWidget window;
    StackView* stack = new StackView(model);
    TransitionList* list = new TransitionList(model);
    DetailsView* details = new DetailsView(model);
    StatisticsView* statistics = new StatisticsView(model);
    CardList* cards = stack->findChild<CardList*>();
    RowView* rows = list->findChild<RowView*>();
    QTextBrowser* page = details;
    RowView* states = qobject_cast<RowView*>(childNamed(*statistics, "Statistics of states"));
    RowView* edges = qobject_cast<RowView*>(childNamed(*statistics, "Statistics of edges"));

    void show() {
        auto* grid = new QGridLayout(&window);
        grid->addWidget(stack, 0, 0);
        grid->addWidget(details, 0, 1);
        grid->addWidget(list, 1, 0, 1, 2);
        grid->addWidget(statistics, 2, 0, 1, 2);
        for (const int row : {0, 1, 2})
            grid->setRowStretch(row, 1);
        model.setHistory(game.snapshot());
        present(window, 1300, 1100);
    }

    Names shownStack() const {
        Names names;
        for (const Card& card : cards->cards()) {
            if (card.type == Card::Type::Layer)
                names.insert(names.begin(), card.title);
        }
        return names;
    }

    /// The numbers of the transitions listed, once the filter has seen them all.
    QString listed() const {
        const auto* table = qobject_cast<TransitionTable*>(rows->model());
        if (!QTest::qWaitFor([&] { return !table->isScanning(); }, kPatienceMs))
            return "still scanning";
        return columnOf(rows, static_cast<int>(TransitionColumn::Number));
    }

    static QString columnOf(const RowView* view, int column) {
        QStringList cells;
        for (int row = 0; row < view->model()->rowCount(); ++row)
            cells << view->model()->index(row, column).data().toString();
        return cells.join('|');
    }

    void choose(const QString& box, const QString& item) const {
        qobject_cast<QComboBox*>(childNamed(*list, box))->setCurrentText(item);
    }
};

QPoint cellOf(const RowView* view, int row, int column) {
    return view->visualRect(view->model()->index(row, column)).center();
}

QString wordsOf(const Card& card) {
    QStringList words = displayLines({card.title, card.role, card.detail});
    if (!card.returns.empty())
        words << displayText(card.returns);
    for (const Chip& chip : card.chips)
        words << displayText(chip.text);
    return words.join('|');
}

void clickText(QTextBrowser* page, const QString& text) {
    QTextCursor cursor = page->document()->find(text);
    cursor.setPosition(cursor.selectionStart() + 2);
    QTest::mouseClick(page->viewport(), Qt::LeftButton, {}, page->cursorRect(cursor).center());
}

} // namespace

class TestPanels : public QObject {
    Q_OBJECT

private slots:
    void theStackAtAnyCursorEqualsAReplay() {
        Bench bench;
        QRandomGenerator random(2024);
        bench.game.open("dialogs");
        struct Step {
            int64_t timeNs;
            Index instance;
            std::array<Names, 2> stacks;
        };
        std::vector<Step> replay;
        std::array<Names, 2> stacks;
        for (int i = 0; i < 600; ++i) {
            const Index instance = random.bounded(2);
            Names& stack = stacks[instance];
            const std::string state(1, static_cast<char>('A' + random.bounded(6)));
            bench.game.use(instance).wait(random.bounded(3));
            const int dice = stack.empty() ? 0 : random.bounded(10);
            if (dice < 4) {
                bench.game.push(state);
                stack.push_back(state);
            } else if (dice < 7) {
                bench.game.pop();
                stack.pop_back();
            } else if (dice < 9) {
                bench.game.replace(state);
                stack.back() = state;
            } else {
                bench.game.switchBase(state);
                stack = {state};
            }
            replay.push_back({bench.game.timeNs(), instance, stacks});
        }
        bench.show();
        bench.choose("Machines listed", "All machines");
        for (int i = 0; i < 150; ++i) {
            const int row = random.bounded(600);
            bench.rows->scrollTo(bench.rows->model()->index(row, 0));
            QTest::mouseClick(bench.rows->viewport(), Qt::LeftButton, {}, cellOf(bench.rows, row, 0));
            const Index instance = replay[row].instance;
            QCOMPARE(bench.shownStack(), replay[row].stacks[instance]);

            const qint64 time = random.bounded(qint64{replay.front().timeNs}, qint64{replay.back().timeNs});
            bench.model.goToTime(time);
            const auto last = std::find_if(replay.rbegin(), replay.rend(),
                                           [&](const Step& step) { return step.timeNs <= time; });
            QCOMPARE(bench.shownStack(), last->stacks[instance]);
        }
    }

    void cardsSayWhoStopsInputAndTime() {
        Bench bench;
        bench.game.push("Game").wait(100).push("Pause").wait(50).push("Options").wait(1);
        bench.game.dispatch({{0, 0}, {0, 0.02F}, {2, 0.02F}})
            .wait(9)
            .from("menu.cpp", 7)
            .requestPush("Help")
            .wait(40);
        bench.show();
        const std::vector<Card>& cards = bench.cards->cards();
        QCOMPARE(cards.size(), 4U);
        QCOMPARE(wordsOf(cards[0]),
                 "Options|topmost|visit 1 · 1.0 s · consumes input|input 2→0|sim 20|anim|draw 3");
        QCOMPARE(wordsOf(cards[1]),
                 "Pause|obscured|visit 1 · 2.0 s · sets sim time to 0|input 0|sim 20→0|anim|draw 2");
        QCOMPARE(wordsOf(cards[2]), "Game|obscured · base|visit 1 · 4.0 s|input 0|sim 0|anim|draw 1");
        QCOMPARE(wordsOf(cards[3]), "push Help|pending|asked 40 frames ago · menu.cpp:7");

        QTest::mouseDClick(bench.cards->viewport(), Qt::LeftButton, {}, bench.cards->cardRect(1).center());
        QCOMPARE(bench.shownStack(), (Names{"Game", "Pause"}));
        QCOMPARE(cards.size(), 2U);
    }

    void aReturnedIdMachineShowsItsId() {
        Bench bench;
        bench.game.declare("Logo", 1).declare("Menu", 2).returns(1, "Logo").wait(5).returns(2, "Menu").wait(
            50);
        bench.show();
        QCOMPARE(wordsOf(bench.cards->cards().front()), "Menu|active|visit 1 · 1.0 s|returns 2 · its own ID");
        TRY_SAYS(bench, "Kind returned 2");
    }

    void aDeepStackScrollsByKey() {
        Bench bench;
        for (int i = 0; i < 40; ++i)
            bench.game.push("Level");
        bench.show();
        for (int i = 0; i < 40; ++i)
            QTest::keyClick(bench.cards, Qt::Key_Down);
        QVERIFY(bench.cards->verticalScrollBar()->value() > 0);
        QVERIFY(bench.cards->viewport()->rect().contains(bench.cards->cardRect(39)));
    }

    void theHeadingChoosesMachineAndInstance() {
        Bench bench;
        bench.game.push("Game");
        for (const char* state : {"Idle", "Chase", "Flee"}) {
            bench.game.open("a&b");
            bench.game.push(state);
        }
        bench.show();
        QWidget* instance = childNamed(*bench.stack, "Instance");
        QVERIFY(!instance->isVisible());
        QTest::mouseClick(childNamed(*bench.stack, "Machine"), Qt::LeftButton);
        QVERIFY(chooseFromMenu("a&&b"));
        QCOMPARE(bench.shownStack(), Names{"Idle"});
        QTest::keyClick(instance, Qt::Key_Up);
        QCOMPARE(bench.shownStack(), Names{"Chase"});
        QCOMPARE(bench.listed(), "2|3|4");
        bench.choose("Machines listed", "This instance");
        QCOMPARE(bench.listed(), "3");
        QTest::mouseClick(childNamed(*bench.stack, "Next instance"), Qt::LeftButton);
        QCOMPARE(bench.shownStack(), Names{"Flee"});
    }

    void theListFilters() {
        Bench bench;
        const QAbstractItemModelTester tester(bench.rows->model());
        playMenus(bench.game);
        bench.game.from("src/cheats.cpp", 3, "Skip ahead").switchBase("Boss", true);
        bench.show();
        auto* text = bench.list->findChild<QLineEdit*>();
        QTest::keyClicks(text, "pause POP");
        QCOMPARE(bench.listed(), "5|6|8");
        bench.model.extendHistory(bench.game.wait(1).push("Pause").wait(1).pop().snapshot());
        QCOMPARE(bench.listed(), "5|6|8|11");
        text->setText("cheats ahead");
        QCOMPARE(bench.listed(), "9");
        text->clear();
        bench.choose("Kind listed", "forced");
        QCOMPARE(Bench::columnOf(bench.rows, static_cast<int>(TransitionColumn::Kind)),
                 "switch base · forced");
        bench.choose("Kind listed", "push");
        QCOMPARE(bench.listed(), "1|3|4|7|10");
        bench.choose("Kind listed", "Any kind");

        QTest::keyClick(childNamed(*bench.list, "Only the selected state or edge"), Qt::Key_Space);
        bench.model.selectState("Options");
        QCOMPARE(bench.listed(), "4|5");
        bench.model.selectEdge({"Game", "Pause", TransitionKind::Push});
        QCOMPARE(bench.listed(), "3|6|7|8");
        bench.model.setHistory(nullptr);
        QCOMPARE(bench.listed(), "");
    }

    void theSelectedRowIsTheCursor() {
        Bench bench;
        bench.game.push("Game");
        for (int i = 0; i < 50'000; ++i)
            bench.game.wait(1).push(i == 49'000 ? "Rare" : "Pause").wait(1).pop();
        bench.show();
        const auto isInView = [&](int row) {
            return bench.rows->viewport()->rect().contains(cellOf(bench.rows, row, 0));
        };
        QVERIFY(bench.rows->markedRow() == 100'000 && isInView(100'000));
        bench.model.extendHistory(bench.game.wait(1).from("/src/game.cpp", 88).push("Map").snapshot());
        QVERIFY(bench.rows->markedRow() == 100'001 && isInView(100'001));

        const QSignalSpy opened(bench.list, &TransitionList::sourceRequested);
        QTest::keyClick(bench.rows, Qt::Key_Return);
        QCOMPARE(opened.value(0), (QVariantList{"/src/game.cpp", 88}));
        QTest::keyClick(bench.rows, Qt::Key_Up);
        QVERIFY(bench.model.cursorTransition() == 100'000 && !bench.model.isFollowing());
        bench.model.goToTransition(77);
        QVERIFY(bench.rows->markedRow() == 77 && isInView(77));

        bench.list->findChild<QLineEdit*>()->setText("rare");
        QCOMPARE(bench.listed(), "98,002|98,003");
        QCOMPARE(bench.rows->markedRow(), -1);
        QTest::keyClick(bench.rows, Qt::Key_Down);
        QCOMPARE(bench.shownStack(), (Names{"Game", "Rare"}));
    }

    void detailsSayWhoAskedAndWhatFollowed() {
        Bench bench;
        bench.game.watch("health", "65")
            .watch("level", "2")
            .push("Game")
            .wait(1)
            .dispatch({{0, 0.02F}})
            .wait(49);
        bench.game.from("/src/hud.cpp", 57, "Esc pressed").requestPush("Pause").wait(12);
        bench.game.watch("health", "40")
            .from("/src/stack.cpp", 9, "Esc pressed")
            .push("Pause")
            .callback("Game", CallbackKind::Obscured, 3000);
        bench.game.callback("Pause", CallbackKind::Active, 1'900'000)
            .wait(1)
            .dispatch({{0, 0}, {0, 0.02F}})
            .wait(5);
        bench.show();
        QTRY_COMPARE(bench.details->windowTitle(), "TRANSITION 2");
        for (const char* text : {"When frame 62 · 0:01.2", "Request push Pause · 12 frames earlier",
                                 "Asked by hud.cpp:57", "Reason Esc pressed\nMade by stack.cpp:9\n",
                                 "1 Game obscured · 3 µs\n2 Pause active · 1.9 ms\n3 Pause topmost · derived",
                                 "health 40 (was 65)\nlevel 2\n", "Game · sim 20 → 0"})
            TRY_SAYS(bench, text);

        QCOMPARE(bench.page->toPlainText().count("Esc pressed"), 1);

        const QSignalSpy opened(bench.details, &DetailsView::sourceRequested);
        clickText(bench.page, "hud.cpp");
        QCOMPARE(opened.value(0), (QVariantList{"/src/hud.cpp", 57}));
    }

    void detailsShowOnlyTheFindingsThere() {
        Bench bench;
        bench.game.push("Game").wait(5).push("Pause").wait(5).push("Pause").wait(5).pop().wait(5);
        bench.show();
        bench.model.setFindings(findingsOf(*bench.model.history()));
        QTRY_COMPARE(bench.details->windowTitle(), "TRANSITION 4");
        QVERIFY(!bench.page->toPlainText().contains("duplicate"));
        bench.model.goToFinding(bench.model.findings().front());
        TRY_SAYS(bench, "duplicate · frame 10");
    }

    void aRepeatedFindingShowsInEachInstanceThatHadIt() {
        Bench bench;
        for (int i = 0; i < 3; ++i) {
            bench.game.open("enemy");
            bench.game.push("Idle").wait(5).push("Hit").wait(5);
        }
        bench.game.use(1).push("Hit").wait(5).use(3).push("Hit").wait(5);
        bench.show();
        bench.model.setFindings(findingsOf(*bench.model.history()));
        bench.model.selectInstance(3);
        TRY_SAYS(bench, "duplicate · frame 35");
        bench.model.selectInstance(2);
        QTRY_COMPARE(bench.details->windowTitle(), "TRANSITION 4");
        QVERIFY(!bench.page->toPlainText().contains("duplicate"));
    }

    void aLateCallStackIsNotShownForAnotherTransition() {
        Bench bench;
        bench.game.from("a.cpp", 1, {}, {0xAA}).push("A").wait(1).from("b.cpp", 2, {}, {0xBB}).push("B");
        const QSignalSpy questions(bench.details, &DetailsView::callStackRequested);
        bench.show();
        TRY_SAYS(bench, "game+0xbb");
        bench.model.stepBack();
        TRY_SAYS(bench, "game+0xaa");
        QCOMPARE(questions.size(), 1);
        bench.details->showCallStack({{{"openB()", "/src/b.cpp", 2, {}}}, {}});
        QTRY_COMPARE_WITH_TIMEOUT(questions.size(), 2, kPatienceMs);
        QVERIFY(!bench.page->toPlainText().contains("openB"));
        bench.details->showCallStack({{{"Stack<A>::open()", "/src/stack.h", 9, {}}}, {}});
        TRY_SAYS(bench, "Stack<…>::open stack.h:9");
    }

    void statisticsSort() {
        Bench bench;
        const QAbstractItemModelTester stateTester(bench.states->model());
        const QAbstractItemModelTester edgeTester(bench.edges->model());
        playMenus(bench.game);
        bench.game.declare("Credits");
        bench.show();
        QCOMPARE(Bench::columnOf(bench.states, 0), "Menu|Game|Pause|Options|Credits");
        QCOMPARE(Bench::columnOf(bench.states, 1), "1|1|2|1|0");
        QCOMPARE(Bench::columnOf(bench.states, 3), "1.0 s|7.0 s|2.0 s|1.0 s|–");
        QCOMPARE(Bench::columnOf(bench.states, 4), "1.0 s|7.0 s|3.0 s|1.0 s|–");
        QHeaderView* header = bench.states->header();
        for (int click = 0; click < 2; ++click)
            QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                              {header->sectionViewportPosition(2) + 20, 8});
        QCOMPARE(Bench::columnOf(bench.states, 2), "7.0 s|4.0 s|1.0 s|1.0 s|–");
        QTest::mouseClick(bench.states->viewport(), Qt::LeftButton, {}, cellOf(bench.states, 1, 0));
        QCOMPARE(bench.model.selectedState(), "Pause");

        QCOMPARE(Bench::columnOf(bench.edges, 3), "1|1|2|1|1|2");
        QCOMPARE(Bench::columnOf(bench.edges, 4), "100 %|100 %|100 %|33 %|100 %|67 %");
        QTest::mouseDClick(bench.edges->viewport(), Qt::LeftButton, {}, cellOf(bench.edges, 1, 0));
        QCOMPARE(bench.model.cursorTransition(), 1U);

        QVERIFY(header->isSectionHidden(8));
        bench.model.extendHistory(bench.game.wait(1).cost("Game", 2'000'000).snapshot());
        QTRY_COMPARE_WITH_TIMEOUT(Bench::columnOf(bench.states, 8), "2.0 ms|–|–|–|–", kPatienceMs);
        QVERIFY(!header->isSectionHidden(8));
    }

    void awkwardNamesStayText() {
        Bench bench;
        const Names names = awkwardNames();
        QVERIFY(names.size() > 30);
        for (const std::string& name : names)
            bench.game.watch(name, name).from(name + ".cpp", 1, name).switchBase(name).wait(1);
        bench.show();
        for (Index i = 0; i < names.size(); ++i) {
            const QString shown =
                names[i].empty() ? "\"\"" : QString::fromStdString(names[i]).replace('\n', "\\n");
            bench.model.goToTransition(i);
            const QString brief = displayName(bench.model.history()->state(i).shortName);
            QVERIFY(!brief.isEmpty() && shown.endsWith(brief));
            QCOMPARE(displayName(bench.cards->cards().front().title), brief);
            QVERIFY(readAs(toolTipAt(bench.cards->viewport(), bench.cards->cardRect(0).center()))
                        .startsWith(shown + '\n'));
            const QModelIndex cell =
                bench.rows->model()->index(static_cast<int>(i), static_cast<int>(TransitionColumn::Change));
            QVERIFY(cell.data().toString().endsWith("→ " + brief));
            QVERIFY(readAs(cell.data(Qt::ToolTipRole).toString()).endsWith(": " + shown));
            QCOMPARE(
                readAs(bench.states->model()->index(static_cast<int>(i), 0).data(Qt::ToolTipRole).toString()),
                shown);
            TRY_SAYS(bench, "→ ■ " + brief + '\n');
            TRY_SAYS(bench, '\n' + shown + ' ' + shown);
            TRY_SAYS(bench, names[i].empty() ? "Asked by .cpp:1" : "Reason " + shown + '\n');
        }
    }
};

QTEST_MAIN(TestPanels)
#include "test_panels.moc"
