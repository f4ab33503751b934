// The hook under native tools: the sanitizers, gdb and strace.
#include "support/clients.h"

#include <QDir>
#include <QTest>

using namespace testing;
using format::RunAction;

class TestHookTools : public QObject {
    Q_OBJECT

private slots:
    void theHooksTestsPassUnderSanitizers_data() {
        QTest::addColumn<QString>("sanitizers");
        QTest::newRow("address") << "address,undefined";
        QTest::newRow("thread") << "thread";
    }

    /// Builds the hook and the puppet again, and has the other tests drive that one.
    void theHooksTestsPassUnderSanitizers() {
        QFETCH(QString, sanitizers);
        const Sandbox sandbox;
        const QString build = program(QString("../sanitized-hook/") + QTest::currentDataTag());
        QCOMPARE(runTool("cmake",
                         {"-G", "Ninja", "-S", sourceFile("tests/support/puppet"), "-B", build,
                          "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++",
                          "-DCMAKE_CXX_FLAGS=-gdwarf-4 -fno-sanitize-recover=all -fsanitize=" + sanitizers}),
                 "");
        QCOMPARE(runTool("cmake", {"--build", build, "--parallel", "2"}), "");

        const QDir reports(sandbox.path("reports"));
        QVERIFY(reports.mkpath("."));
        const QString options = "log_path=" + reports.filePath("report");
        // The puppet leaves its machines open, and one test takes away the rights that the leak check needs.
        const QStringList environment{"HOOK_PUPPET=" + build + "/hook-puppet",
                                      "ASAN_OPTIONS=detect_leaks=0:" + options, "UBSAN_OPTIONS=" + options,
                                      "TSAN_OPTIONS=atexit_sleep_ms=0:" + options};
        for (const char* test : {"test_hook_records", "test_hook_control", "test_hook_faults"}) {
            const QByteArray failure = runTool(program(test), {"-silent"}, environment);
            for (const QString& report : reports.entryList(QDir::Files))
                QFAIL(readFile(reports.filePath(report)));
            QVERIFY2(failure.isEmpty(), failure);
        }
    }

    void aBreakpointTrapsIntoGdb() {
        const Sandbox sandbox;
        Puppet gdb({"STATESCOPE_WAIT=120"}, {"gdb", "-nx", "-batch", "-ex", "run", "-ex", "backtrace", "-ex",
                                             "echo stopped\\n", "-ex", "shell read line", "-ex", "continue"});
        gdb.tell("open m | push 0 Trapped");
        QVERIFY(eventually([&] { return !journalsIn(sandbox.path("run")).isEmpty(); }));
        const QString journal = journalsIn(sandbox.path("run")).first();
        Client client(journal);
        client.breakOn(1, {{format::Test::Enter, "Trapped"}}, format::SetBreakpoint::kTrap);
        client.sendRun(RunAction::Go);
        QByteArray said;
        while (!said.contains("stopped\n") && gdb.process().waitForReadyRead(kPatienceMs))
            said += gdb.process().readAll();
        QVERIFY2(said.contains("SIGTRAP") && said.contains("statescope_push"), said + gdb.err());
        Follower follower(journal);
        QCOMPARE(stackOf(follower.history()), "Trapped");
        QCOMPARE(gdb.quit(), 0);
        QCOMPARE(follower.history().ending, inspector::Ending::Exited);
    }

    void straceIsNoDebuggerAndSeesNoCallInASteadyFrame() {
        const Sandbox sandbox;
        const QString trace = sandbox.path("trace");
        Puppet game({}, {"strace", "-o", trace});
        game.ask("open m");
        Client client(journalsIn(sandbox.path("run")).value(0));
        client.breakOn(1, {{format::Test::Enter, "Game"}}, format::SetBreakpoint::kTrap);
        QCOMPARE(game.ask("push 0 Game | frames"), "0");
        QCOMPARE(client.catchUp().transitions().size(), 1U);
        client.disconnect();
        QVERIFY(eventually([&] { return game.ask("tick 1 | frames") != "0"; }));
        game.ask("fidget 0 10");
        game.ask("fidget 0 20000");
        QCOMPARE(game.quit(), 0);
        const QStringList calls =
            QString(readFile(trace)).section("fidget 0 20000", 1).section("write(1,", 0, 0).split('\n');
        QVERIFY(readFile(trace).contains("fidget 0 20000"));
        // Where the kernel has no fast path for the clock, reading it is a system call.
        QCOMPARE(calls.size() - calls.filter("clock_gettime").size(), 2);
    }
};

QTEST_GUILESS_MAIN(TestHookTools)
#include "test_hook_tools.moc"
