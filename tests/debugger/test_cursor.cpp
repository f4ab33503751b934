// The cursor that the window and `statescope debug` share.
#include "debugger/cursor.h"
#include "support/histories.h"

#include <QTest>

using namespace inspector;
using namespace testing;
using Scope = Cursor::Scope;
using Indexes = std::vector<Index>;

namespace {

constexpr Index kScreens = 0;
constexpr Index kEnemy = 1;
constexpr Index kFirstEnemy = 1;
constexpr Index kSecondEnemy = 2;

/// Six transitions, one in every tenth frame. The first enemy is closed before the last.
HistoryPtr played() {
    return historyOf(R"({"machine": "screens", "frame": 0, "stack": ["Menu"]}
{"machine": "enemy", "instance": 1, "frame": 10, "stack": ["Idle"]}
{"machine": "enemy", "instance": 2, "frame": 20, "stack": ["Idle"]}
{"machine": "screens", "frame": 30, "stack": ["Game"]}
{"machine": "enemy", "instance": 1, "frame": 40, "stack": ["Chase"]}
{"type": "close", "machine": "enemy", "instance": 1, "frame": 45}
{"machine": "enemy", "instance": 2, "frame": 50, "stack": ["Chase"]}
)");
}

Cursor cursorAtEnd() {
    Cursor cursor;
    cursor.setHistory(played());
    return cursor;
}

} // namespace

class TestCursor : public QObject {
    Q_OBJECT

private slots:
    void steppingKeepsToItsScope() {
        Cursor cursor = cursorAtEnd();
        cursor.goToFrame(35);
        QCOMPARE(cursor.selectedScope(), Scope::All);
        QCOMPARE(cursor.earlierTransitions(Scope::All, 3), (Indexes{3, 2, 1}));
        QCOMPARE(cursor.laterTransitions(Scope::All, 9), (Indexes{4, 5}));
        QCOMPARE(cursor.earlierTransitions(Scope::Instance, 9), (Indexes{3, 0}));

        cursor.selectMachine("enemy");
        QCOMPARE(cursor.selectedScope(), Scope::Machine);
        QCOMPARE(cursor.earlierTransitions(Scope::Machine, 9), (Indexes{2, 1}));
        cursor.selectInstance(kFirstEnemy);
        QCOMPARE(cursor.selectedScope(), Scope::Instance);
        QCOMPARE(cursor.earlierTransitions(Scope::Instance, 9), Indexes{1});
        QCOMPARE(cursor.laterTransitions(Scope::Instance, 9), Indexes{4});
    }

    void withoutAHistoryThereIsNowhereToStep() {
        const Cursor cursor;
        QCOMPARE(cursor.instance(), kNone);
        for (const Scope scope : {Scope::All, Scope::Machine, Scope::Instance}) {
            QCOMPARE(cursor.earlierTransitions(scope, 1), Indexes());
            QCOMPARE(cursor.laterTransitions(scope, 1), Indexes());
        }
    }

    void aClosedInstanceGivesWayUnlessItWasSelected() {
        Cursor cursor = cursorAtEnd();
        cursor.goToTransition(4);
        QCOMPARE(cursor.instance(), kFirstEnemy);
        cursor.followNewest();
        QCOMPARE(cursor.instance(), kSecondEnemy);
        cursor.selectInstance(kFirstEnemy);
        cursor.goToTransition(4);
        cursor.followNewest();
        QCOMPARE(cursor.instance(), kFirstEnemy);
    }

    void onlyTheOpenInstanceChangesWithTheMoment() {
        Cursor cursor = cursorAtEnd();
        QCOMPARE(cursor.openInstanceOf(kEnemy), kSecondEnemy);
        cursor.goToFrame(25);
        QCOMPARE(cursor.openInstanceOf(kEnemy), kFirstEnemy);
        QCOMPARE(cursor.instanceOf(kEnemy), kSecondEnemy);
    }

    void theMachineStaysSelectedInAnotherRun() {
        Cursor cursor = cursorAtEnd();
        cursor.goToTransition(1);
        cursor.setHistory(historyOf(linesOf("Menu")));
        QVERIFY(cursor.isFollowing());
        QCOMPARE(cursor.machine(), kScreens);
        cursor.setHistory(played());
        QCOMPARE(cursor.machine(), kEnemy);
        QCOMPARE(cursor.selectedInstance(), kNone);
    }
};

QTEST_GUILESS_MAIN(TestCursor)
#include "test_cursor.moc"
