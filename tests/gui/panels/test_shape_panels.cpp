// Nested machines, sets, machines inside states and named instances, in the panels of text.
#include "played_game.h"

#include "gui/panels/instances/instance_view.h"
#include "gui/panels/stack/stack_view.h"
#include "gui/panels/statistics_view.h"
#include "gui/panels/transitions/transition_list.h"
#include "support/histories.h"
#include "support/sandbox.h"
#include "words/machine_text.h"
#include "words/transition_text.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QGridLayout>
#include <QScrollBar>
#include <QTest>

using namespace inspector;
using namespace testing;

#define AWAIT_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, kPatienceMs)

namespace {

constexpr const char* kMixed =
    R"({"type": "machine", "machine": "menus", "shape": "set", "parent": {"machine": "screens", "state": "game::Play"}}
{"type": "machine", "machine": "guard", "shape": "nested", "parent": {"machine": "screens", "state": "game::Play"}}
{"machine": "screens", "frame": 1, "stack": ["game::Play"]}
{"machine": "guard", "instance": "Bob", "frame": 2, "stack": ["Ground", "Idle"]}
{"machine": "guard", "instance": "Eve", "frame": 3, "stack": ["Air", "Fall"]}
{"machine": "menus", "frame": 4, "stack": ["Map"]}
{"machine": "menus", "frame": 5, "stack": ["Map", "Bag"]}
{"machine": "menus", "frame": 6, "stack": ["Bag"]}
{"machine": "menus", "frame": 7, "stack": ["Chat"]}
{"machine": "guard", "instance": "Bob", "frame": 8, "stack": ["Air", "Jump"], "reason": "saw a ledge"}
{"machine": "guard", "instance": "Bob", "frame": 9, "stack": ["Ground", "Run"]}
{"machine": "guard", "instance": "Bob", "frame": 10, "stack": ["Ground", "Idle"]}
{"type": "input", "frame": 19, "text": "Escape"}
{"machine": "screens", "frame": 20, "stack": ["game::Play", "ui::menus::Pause"]}
)";

QString columnOf(const RowView* view, auto column, int most = 100) {
    QStringList cells;
    for (int row = 0; row < std::min(view->model()->rowCount(), most); ++row)
        cells << view->model()->index(row, static_cast<int>(column)).data().toString();
    return cells.join('|');
}

void clickRow(RowView* view, int row) {
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, 2)).center());
}

void sortBy(RowView* view, InstanceColumn column) {
    QTest::mouseClick(view->header()->viewport(), Qt::LeftButton, {},
                      {view->header()->sectionViewportPosition(static_cast<int>(column)) + 20, 8});
}

struct Bench {
    ViewModel model;
    QWidget window;
    StackView* stack = new StackView(model);
    TransitionList* list = new TransitionList(model);
    StatisticsView* statistics = new StatisticsView(model);
    InstanceView* instances = new InstanceView(model);
    CardList* cards = stack->findChild<CardList*>();
    RowView* rows = list->findChild<RowView*>();
    RowView* table = instances->findChild<RowView*>();
    RowView* states = qobject_cast<RowView*>(childNamed(*statistics, "Statistics of states"));
    RowView* edges = qobject_cast<RowView*>(childNamed(*statistics, "Statistics of edges"));

    explicit Bench(const HistoryPtr& history) {
        auto* grid = new QGridLayout(&window);
        grid->addWidget(stack, 0, 0);
        grid->addWidget(instances, 0, 1);
        grid->addWidget(list, 1, 0, 1, 2);
        grid->addWidget(statistics, 2, 0, 1, 2);
        grid->setColumnStretch(1, 1);
        model.setHistory(history);
        present(window, 1300, 1000);
    }

    QString shownCards() const {
        QStringList shown;
        for (const Card& card : cards->cards())
            shown << displayText(card.title + ',' + card.role + ',' + plainText(card.returns)).simplified();
        return shown.join('|');
    }
    void clickCard(size_t card) const {
        QTest::mouseClick(cards->viewport(), Qt::LeftButton, {}, cards->cardRect(card).center());
    }
    QString listed() const { return columnOf(rows, TransitionColumn::Number); }
    void filter(const QString& text) const { list->findChild<QLineEdit*>()->setText(text); }
    void choose(const QString& box, const QString& item) const {
        qobject_cast<QComboBox*>(childNamed(*list, box))->setCurrentText(item);
    }
    std::string selected() const { return instanceName(*model.history(), model.instance()); }
};

/// Each of 200 changes state in turn, but for Guard_137 once it falls.
HistoryPtr guards() {
    QByteArray lines = R"({"type": "machine", "machine": "guard", "shape": "nested"})"
                       "\n";
    for (int turn = 0; turn < 1000; ++turn) {
        const int guard = turn % 200 + 1;
        const char* path = guard == 137 && turn > 200 ? R"("Air", "Fall")"
                           : turn / 200 % 2           ? R"("Ground", "Run")"
                                                      : R"("Ground", "Idle")";
        if (guard != 137 || turn < 400)
            lines += QString(R"({"machine": "guard", "instance": "Guard_%1", "frame": %2, "stack": [%3]})")
                         .arg(guard)
                         .arg(turn)
                         .arg(path)
                         .toUtf8() +
                     '\n';
    }
    return historyOf(lines);
}

} // namespace

class TestShapePanels : public QObject {
    Q_OBJECT

private slots:
    void machinesLieUnderTheirStatesCard() {
        const Bench bench(historyOf(kMixed));
        QCOMPARE(bench.shownCards(),
                 "Pause,topmost,|Play,obscured · base,|guard,2 instances,Idle ×1 Fall ×1|menus,1 open,Chat");
        QCOMPARE(bench.cards->cards()[0].qualifier, "ui::menus");
        QVERIFY(readAs(toolTipAt(bench.cards->viewport(), bench.cards->cardRect(0).center()))
                    .startsWith("ui::menus::Pause\n"));
        bench.clickCard(2);
        QCOMPARE(bench.shownCards(), "Idle,active · innermost,|Ground,active,|inside Play,screens,");
        bench.clickCard(2);
        bench.clickCard(3);
        QCOMPARE(bench.shownCards(), "Chat,open,|inside Play,screens,");
    }

    void aSetsRowsOpenAndClose() {
        Bench bench(historyOf(kMixed));
        bench.model.selectMachine("menus");
        QCOMPARE(columnOf(bench.rows, TransitionColumn::Change),
                 "open Map|open Bag|close Map|close Bag, open Chat|Escape");
        QCOMPARE(transitionText(*bench.model.history(), 6), "close Bag, open Chat");
        QCOMPARE(kindAndTransitionText(*bench.model.history(), 5), "close Map");
        bench.choose("Kind listed", "close");
        QCOMPARE(bench.listed(), "6|7");
        bench.choose("Kind listed", "Any kind");
        bench.filter("map");
        QCOMPARE(bench.listed(), "4|6");
        bench.filter("");
        qobject_cast<QCheckBox*>(childNamed(*bench.list, "Only the selected state or edge"))
            ->setChecked(true);
        bench.model.selectState("Bag");
        QCOMPARE(bench.listed(), "5|7");
        bench.model.selectEdge({std::nullopt, "Chat", TransitionKind::Open});
        QCOMPARE(bench.listed(), "7");
    }

    void theFilterKnowsParentsLabelsAndTriggers() {
        Bench bench(historyOf(kMixed));
        QCOMPARE(columnOf(bench.rows, TransitionColumn::Change), "(empty) → Play|Escape|Play → Pause");
        qobject_cast<QCheckBox*>(childNamed(*bench.list, "List input"))->setChecked(false);
        QCOMPARE(columnOf(bench.rows, TransitionColumn::Trigger), "|Escape");
        bench.filter("escape");
        QCOMPARE(bench.listed(), "11");
        bench.model.selectMachine("guard");
        bench.filter("bob air");
        QCOMPARE(columnOf(bench.rows, TransitionColumn::Change),
                 "Ground/Idle → Air/Jump|Air/Jump → Ground/Run");
        QCOMPARE(columnOf(bench.rows, TransitionColumn::Machine), "guard Bob|guard Bob");
        bench.filter("");
        qobject_cast<QCheckBox*>(childNamed(*bench.list, "Only the selected state or edge"))
            ->setChecked(true);
        bench.model.selectState("Ground");
        QCOMPARE(bench.listed(), "2|8|9|10");
    }

    void statisticsFollowTheShape() {
        Bench bench(historyOf(kMixed));
        QCOMPARE(columnOf(bench.states, 0), "Play|Pause");
        QCOMPARE(readAs(bench.states->model()->index(1, 0).data(Qt::ToolTipRole).toString()),
                 "ui::menus::Pause");
        QCOMPARE(columnOf(bench.edges, 6), "|Escape");
        bench.model.selectMachine("guard");
        QCOMPARE(columnOf(bench.states, 0), "Ground|Ground/Idle|Ground/Run|Air|Air/Fall|Air/Jump");
        clickRow(bench.states, 2);
        QCOMPARE(bench.model.selectedState(), "Ground/Run");
        QCOMPARE(bench.states->markedRow(), 2);
        bench.model.selectMachine("menus");
        QCOMPARE(bench.states->model()->headerData(1, Qt::Horizontal).toString(), "Openings");
        QCOMPARE(columnOf(bench.states, 2), "2 frames|2 frames|13 frames");
        QCOMPARE(columnOf(bench.edges, 1), "Map|Bag|Map|Bag|Chat");
    }

    void theStuckInstanceComesFirst() {
        Bench bench(guards());
        const QAbstractItemModelTester tester(bench.table->model());
        QCOMPARE(columnOf(bench.table, InstanceColumn::State, 1), "Air/Fall");
        QCOMPARE(columnOf(bench.table, InstanceColumn::Stay, 2), "663 frames|199 frames");
        clickRow(bench.table, 0);
        QCOMPARE(bench.selected(), "Guard_137");
        QCOMPARE(bench.shownCards(), "Fall,active · innermost,|Air,active,");

        sortBy(bench.table, InstanceColumn::Name);
        QVERIFY(columnOf(bench.table, InstanceColumn::Name, 11).endsWith("Guard_9|Guard_10|Guard_11"));
        QCOMPARE(bench.table->markedRow(), 136);
        bench.instances->findChild<QLineEdit*>()->setText("air");
        QCOMPARE(columnOf(bench.table, InstanceColumn::Name), "Guard_137");
        bench.instances->findChild<QLineEdit*>()->clear();
        bench.model.goToTransition(2);
        AWAIT_EQUAL(columnOf(bench.table, InstanceColumn::Name), "Guard_1|Guard_2|Guard_3");
    }

    void thePickerFindsByName() {
        const Bench bench(guards());
        auto* field = qobject_cast<QLineEdit*>(childNamed(*bench.stack, "Instance"));
        QCOMPARE(field->text(), "Guard_1");
        QTest::mouseClick(field, Qt::LeftButton);
        QTest::keyClicks(field, "d_13");
        auto* popup = qobject_cast<QAbstractItemView*>(QApplication::activePopupWidget());
        QVERIFY(popup);
        QCOMPARE(popup->model()->rowCount(), 11);
        QTest::mouseClick(popup->viewport(), Qt::LeftButton, {},
                          popup->visualRect(popup->model()->index(8, 0)).center());
        QCOMPARE(bench.selected(), "Guard_137");
        QTest::mouseClick(childNamed(*bench.stack, "Next instance"), Qt::LeftButton);
        QCOMPARE(field->text(), "Guard_138");
        field->selectAll();
        QTest::keyClicks(field, "guard_2");
        QTest::keyClick(popup, Qt::Key_Return);
        QCOMPARE(bench.selected(), "Guard_2");
    }

    void aLiveTableKeepsItsSelectionAndPlace() {
        PlayedGame game;
        for (int i = 0; i < 200; ++i) {
            game.open("enemy");
            game.push("Idle").wait(1);
        }
        Bench bench(game.snapshot());
        bench.table->verticalScrollBar()->setValue(50);
        clickRow(bench.table, 52);
        const Index chosen = bench.model.instance();
        bench.model.extendHistory(game.use(1).close().use(chosen).push("Idle").wait(1).snapshot());
        bench.model.setFindings(findingsOf(*bench.model.history()));
        AWAIT_EQUAL(bench.table->model()->rowCount(), 200);
        QCOMPARE(bench.table->verticalScrollBar()->value(), 50);
        QCOMPARE(bench.model.instance(), chosen);
        const QModelIndex marked =
            bench.table->model()->index(bench.table->markedRow(), static_cast<int>(InstanceColumn::Findings));
        QVERIFY(marked.data().toString().endsWith(" 1"));
        bench.instances->findChild<QCheckBox*>()->setChecked(true);
        QCOMPARE(bench.table->model()->rowCount(), 201);
    }

    void afterTheExitTheTableShowsHowInstancesEnded() {
        PlayedGame game;
        game.push("Game").wait(100).open("enemy");
        game.push("Fall").wait(100).use(0).replace("Menu").wait(50).close().use(1).close().wait(50).exit();
        const Bench bench(game.snapshot());
        QCOMPARE(columnOf(bench.table, InstanceColumn::State), "Fall · closed|Menu · closed");
        QCOMPARE(columnOf(bench.table, InstanceColumn::Stay), "3.0 s|1.0 s");
    }

    void instancesAreCountedAtTheCursor() {
        PlayedGame game;
        for (int i = 0; i < 7; ++i) {
            game.open("enemy");
            game.push("Idle").wait(10);
        }
        const HistoryPtr history = game.use(1).close().use(2).close().wait(1).snapshot();
        const Index enemy = findMachine(*history, "enemy");
        QCOMPARE(machineStateText(*history, enemy, 3, whenOf(*history, 2)), "3 instances");
        QCOMPARE(machineStateText(*history, enemy, 3, history->now), "5 instances");
    }
};

QTEST_MAIN(TestShapePanels)
#include "test_shape_panels.moc"
