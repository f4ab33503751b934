// A game under gdb: a breakpoint traps into it, and the stack can be read while it holds the game.
#include "cli/answers.h"

#include <QStandardPaths>
#include <QTest>

using namespace testing;

class TestGdb : public QObject {
    Q_OBJECT

private slots:
    void aTrapStopsInsideTheCallThatMadeTheTransition() {
        const Sandbox sandbox;
        QVERIFY2(!QStandardPaths::findExecutable("gdb").isEmpty(), "gdb is not installed");
        Process gdb("gdb",
                    {"-nx", "-q", "-ex", "run", "-ex", "backtrace", "--args", program("puppet-game"),
                     "push Menu", "program Pause; pop", "exit 0"},
                    {"STATESCOPE_WAIT=600", "DEBUGINFOD_URLS="});
        QJsonValue listed;
        QVERIFY2(eventually([&] {
                     return (listed = jsonOf(statescope({"list", "--json"}).out)[0]).isObject();
                 }),
                 gdb.err());
        const QString pid = QString::number(listed["pid"].toInt());

        Process debugger(program("statescope"), {"debug", "--pid", pid});
        debugger.write("break enter Pause trap\nwait");
        QVERIFY(eventually([&] { return gdb.out().contains(" in main ("); }));
        VERIFY_CONTAINS(gdb.out(), "SIGTRAP");
        VERIFY_CONTAINS(gdb.out(), "pushFromProgram");
        QCOMPARE(pathOf(jsonOf(statescope({"show", "--json", "--pid", pid}).out)["machines"][0]["stack"]),
                 "Menu/Pause");

        gdb.write("continue");
        debugger.closeInput();
        QCOMPARE(debugger.finish(), 0);
        QVERIFY(eventually([&] { return gdb.out().contains("exited normally"); }));
    }
};

QTEST_GUILESS_MAIN(TestGdb)
#include "test_gdb.moc"
