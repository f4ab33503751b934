// Which process gets a signal, what a game inherits, and how a command ends in odd surroundings.
#include "answers.h"

#include <QTest>

#include <csignal>

using namespace testing;

namespace {

/// "$0" is `statescope`, "$1" the scripted game and "$2" a place for a recording.
QStringList shellWords(const Sandbox& sandbox, const QString& script) {
    return {"-c", script, program("statescope"), program("puppet-game"), sandbox.path("run.statescope")};
}

QStringList inOwnNamespace(const QStringList& command) {
    return QStringList{"--user", "--map-current-user", "--pid", "--fork", "--kill-child"} + command;
}

bool hasNamespaces() {
    return run("unshare", inOwnNamespace({"true"})).exitCode == 0;
}

} // namespace

class TestProcesses : public QObject {
    Q_OBJECT

    Finished shell(const QString& script) const { return run("sh", shellWords(*m_sandbox, script)); }

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }

    // All of it happens in a namespace of the test's own, so a stray signal can reach nothing else. The
    // bystander is process 2 there, as the game is in the namespace within.
    void restartEndsTheGameAndNotItsNamesake() {
        if (!hasNamespaces())
            QSKIP("This system allows no PID namespaces");
        const QString script =
            "sleep 600 &\n"
            "unshare --pid --fork sh -c '\"$0\" \"push Play\" > /dev/null; echo \"game $?\"' \"$1\" &\n"
            "inner=$!\n"
            "until \"$0\" list 2> /dev/null | grep -q running; do sleep 0.02; done\n"
            "printf 'pause\\nrestart\\n' | \"$0\" debug --pid 2\n"
            "kill -USR1 2; wait 2; echo \"bystander $?\"; wait $inner";
        const Finished finished = run("unshare", QStringList{"--map-root-user", "--pid", "--fork",
                                                             "--kill-child", "--mount-proc", "sh"} +
                                                     shellWords(*m_sandbox, script));
        VERIFY_CONTAINS(finished.out, "restarted as pid");
        VERIFY_CONTAINS(finished.out, QString("game %1").arg(128 + SIGTERM));
        VERIFY_CONTAINS(finished.out, QString("bystander %1").arg(128 + SIGUSR1));
    }

    void aGameOutsideOurNamespaceIsNotSignalled() {
        if (!hasNamespaces())
            QSKIP("This system allows no PID namespaces");
        PuppetGame game("push Play");
        const Finished finished =
            run("unshare", inOwnNamespace({program("statescope"), "debug", "--pid", game.pidText()}),
                "restart\n");
        VERIFY_CONTAINS(finished.out, "no telling which process");
        QVERIFY(game.perform("push Pause") >= 0);
    }

    // As with a game under Wine, whose journal is all that can be reached.
    void aGameWithoutASocketIsNotSignalled() {
        PuppetGame game("push Play");
        QCOMPARE(shell("rm \"$STATESCOPE_DIR\"/*.socket").exitCode, 0);
        VERIFY_CONTAINS(statescope({"debug", "--pid", game.pidText()}, "restart\n").out,
                        "no telling which process");
        QVERIFY(game.perform("push Pause") >= 0);
    }

    void runPassesOnASignalFromOutsideItsNamespace() {
        if (!hasNamespaces())
            QSKIP("This system allows no PID namespaces");
        Process outer("unshare",
                      inOwnNamespace(QStringList("sh") +
                                     shellWords(*m_sandbox, R"(exec "$0" run -o "$2" -- "$1" 'push Menu')")));
        QVERIFY(!outer.nextLine("done").isNull());
        const int inner = readFile(QString("/proc/%1/task/%1/children").arg(outer.pid())).trimmed().toInt();
        QVERIFY(inner > 0);
        ::kill(inner, SIGTERM);
        QCOMPARE(outer.finish(), 128 + SIGTERM);
    }

    void theGameInheritsWhatRunDid_data() {
        QTest::addColumn<QString>("surroundings");
        QTest::newRow("plain") << "env";
        QTest::newRow("children ignored") << "env --ignore-signal=CHLD";
        QTest::newRow("others ignored") << "env --ignore-signal=INT,PIPE,XFSZ,HUP,TERM";
        QTest::newRow("blocked") << "env --block-signal=CHLD,TERM,USR1";
    }
    void theGameInheritsWhatRunDid() {
        QFETCH(QString, surroundings);
        const QString underRun = surroundings + R"( "$0" run -o "$2" -- )";
        const QString probe = " grep -E '^Sig(Ign|Blk)' /proc/self/status";
        const QByteArray alone = shell(surroundings + probe).out;
        VERIFY_CONTAINS(alone, "SigIgn");
        QCOMPARE(shell(underRun + probe).out, alone);
        QCOMPARE(shell(underRun + R"("$1" 'push Menu; exit 7')").exitCode, 7);
    }

    void closedStreamsStayClosed() {
        const QString probe = "sh -c 'for n in 0 1 2; do [ -e /proc/$$/fd/$n ] && exit 1; done; exit 7'";
        QCOMPARE(shell(R"("$0" run -o "$2" -- )" + probe + " <&- >&- 2>&-").exitCode, 7);
        QCOMPARE(shell(R"("$0" run -o "$2" -- "$1" 'push Menu; exit 7' <&- >&- 2>&-)").exitCode, 7);
        QCOMPARE(shell(R"("$0" show "$2")").exitCode, 0);
        QCOMPARE(shell(R"("$0" show "$2" >&-)").exitCode, 2);

        const Finished showing = shell(R"("$0" show - <&-)");
        QCOMPARE(showing.exitCode, 2);
        VERIFY_CONTAINS(showing.err, "the standard input: it is closed");
        PuppetGame game;
        QCOMPARE(shell(R"("$0" debug <&- --pid )" + game.pidText()).exitCode, 0);
    }

    void ctrlCEndsThePipeAndNotTheCommand() {
        Process showing(program("statescope"), {"show", "--json", "-"});
        showing.write(R"({"stack": ["Menu"]})");
        const auto catchesIt = [&] {
            const QByteArray status = readFile("/proc/" + showing.pidText() + "/status");
            return (status.mid(status.indexOf("SigCgt:") + 8, 16).toULongLong(nullptr, 16) >> (SIGINT - 1) &
                    1) != 0;
        };
        QVERIFY(eventually(catchesIt));
        showing.signal(SIGINT);
        QCOMPARE(showing.finish(), 0);
        QCOMPARE(pathOf(jsonOf(showing.out())["machines"][0]["stack"]), "Menu");
        VERIFY_CONTAINS(showing.err(), "stopped before the end");
    }

    void aLackOfMemoryIsAnError() {
        const Finished finished =
            shell("awk 'BEGIN { for (n = 0; ; ++n) printf \"{\\\"stack\\\": [\\\"%0200d\\\"]}\\n\", n }' | "
                  "(ulimit -d 40000; exec \"$0\" show -)");
        QCOMPARE(finished.exitCode, 2);
        VERIFY_CONTAINS(finished.err, "out of memory");
    }

    void anExitWithoutHandlersIsNoCrash() {
        const Finished finished = shell(R"("$0" run -o "$2" -- "$1" 'push Menu; exec /bin/true')");
        QCOMPARE(finished.exitCode, 0);
        VERIFY_CONTAINS(finished.err, "daemon()");
        QCOMPARE(jsonOf(shell(R"("$0" show --json "$2")").out)["end"], "exited");
        QCOMPARE(statescope({"list", "--json"}).out, "[]\n");

        shell(R"("$0" run -o "$2" -- "$1" 'push Menu; exec /bin/false')");
        QCOMPARE(jsonOf(shell(R"("$0" show --json "$2")").out)["end"], "crashed");
    }

    void aGameWithAFolderOfItsOwnGetsAdvice() {
        const Finished finished =
            shell(R"("$0" run -o "$2" -- env STATESCOPE_DIR="$2.private" "$1" 'push Menu; exit 7')");
        QCOMPARE(finished.exitCode, 7);
        VERIFY_CONTAINS(finished.err,
                        "private temporary folder, as in Flatpak or Snap, needs STATESCOPE_DIR");
        QVERIFY(!finished.err.contains("still waiting"));
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestProcesses)
#include "test_processes.moc"
