// `statescope list`, `run`, `record` and `show`, with real games and real failures.
#include "cli/answers.h"

#include <QDir>
#include <QTest>

#include <csignal>
#include <unistd.h>

using namespace testing;

namespace {

QJsonValue summaryOf(const QStringList& sources) {
    return jsonOf(statescope(QStringList{"show", "--details"} + sources).out);
}

QString stackIn(const QStringList& sources) {
    return pathOf(summaryOf(sources)["machines"][0]["stack"]);
}

/// The shell script gets `statescope` as $0, the puppet game as $1, and the rest from $2 on.
Finished inShell(const QString& script, const QStringList& more = {}) {
    return run("sh", QStringList{"-c", script, program("statescope"), program("puppet-game")} + more);
}

const QString kBook = "tests/fixtures/histories/sfml-book.jsonl";

} // namespace

class TestCommands : public QObject {
    Q_OBJECT

    QString recording() const { return m_sandbox->path("run.statescope"); }
    Finished runPuppet(const QStringList& lines, const QStringList& options = {}) const {
        return statescope(QStringList{"run", "-o", recording()} + options +
                          QStringList{"--", program("puppet-game")} + lines);
    }
    QStringList filesLike(const QString& pattern) const {
        return QDir(m_sandbox->path("")).entryList({pattern});
    }

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }

    void everyCommandHasHelp() {
        const QByteArray overview = statescope({"--help"}).out;
        for (const char* command : {"list", "run", "record", "show", "debug"}) {
            VERIFY_CONTAINS(overview, QString("\n  ") + command);
            const Finished help = statescope({command, "--help"});
            QCOMPARE(help.exitCode, 0);
            QVERIFY(help.out.startsWith(QByteArray("Usage: statescope ") + command));
            for (const QString& line : QString(help.out).split('\n'))
                QVERIFY2(line.size() <= 80, qPrintable(line));
        }
        QVERIFY(statescope({"--version"}).out.startsWith("statescope "));
    }

    void wrongUseIsExplained_data() {
        QTest::addColumn<QString>("words");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const std::tuple<const char*, int, const char*> rows[] = {
            {"shwo", 2, "unknown command \"shwo\"; did you mean \"show\"?"},
            {"list --jsno", 2, "unknown option \"--jsno\"; did you mean \"--json\"?"},
            {"list extra", 2, "unexpected argument \"extra\""},
            {"show", 2, "name a source"},
            {"show - -", 2, "only once"},
            {"show --pid", 2, "missing value"},
            {"show --pid abc", 2, "not \"abc\""},
            {"show --pid 2147483647", 2, "there is no process 2147483647"},
            {"show /no/such.statescope", 2, "\"/no/such.statescope\": there is no such file"},
            {"show - --sort totl", 2, "did you mean \"total\"?"},
            {"record -o x", 2, "--pid N"},
            {"record --pid 1", 2, "-o FILE"},
            {"debug", 2, "--pid N"},
            {"debug --pid 1 --timeout soon", 2, "not \"soon\""},
            {"run", 125, "name the game"},
            {"run --strat Menu -- game", 125, "did you mean \"--start\"?"},
        };
        for (const auto& [words, status, message] : rows)
            QTest::newRow(words) << words << status << message;
    }
    void wrongUseIsExplained() {
        QFETCH(QString, words);
        QFETCH(int, status);
        QFETCH(QString, message);
        const Finished finished = statescope(words.split(' '));
        VERIFY_CONTAINS(finished.err, message);
        QCOMPARE(finished.exitCode, status);
        QCOMPARE(finished.out, "");
    }

    void showHasExactlyTheDocumentedKeys() {
        QCOMPARE(runPuppet({"push Game", "push Pause", "exit 0"}).exitCode, 0);
        QCOMPARE(
            statescope({"show", "--json", recording()}).out,
            R"({"end": "exited", "frames": 2, "lost": 0, "machines": [{"name": "screens", "shape": "stack", )"
            R"("instances": 1, "stack": ["Game", "Pause"], "transitions": 2, "edges": [)"
            R"({"from": null, "to": "Game", "kind": "push", "forced": false, "count": 1}, )"
            R"({"from": "Game", "to": "Pause", "kind": "push", "forced": false, "count": 1}]}]})"
            "\n");
    }

    void severalSourcesAddUpInTheirOrder() {
        runPuppet({"push Menu", "push Pause", "exit 0"});
        const PuppetGame game;
        const QJsonValue both = summaryOf({recording(), "--pid", game.pidText()});
        QCOMPARE(both["end"], "running");
        QCOMPARE(pathOf(both["machines"][0]["stack"]), "Menu");
        QCOMPARE(both["machines"][0]["transitions"], 3);
        QCOMPARE(both["machines"][0]["edges"][0]["count"], 2);
        QCOMPARE(stackIn({"--pid", game.pidText(), recording()}), "Menu/Pause");
    }

    void showPrintsSortableStatistics() {
        const QString text =
            QString(statescope({"show", sourceFile(kBook), "--sort", "total"}).out).simplified();
        VERIFY_CONTAINS(text, "Longest MenuState 2 410 frames 205 frames 311 frames GameState 1");
        VERIFY_CONTAINS(text, "Count GameState PauseState push 2");
    }

    void namesCannotControlTheTerminal() {
        const Finished showing =
            statescope({"show", "-"}, R"({"machine": "m\u001b[2J", "stack": ["\u001b]0;x\u0007\u009b"]})");
        QCOMPARE(showing.exitCode, 0);
        VERIFY_CONTAINS(showing.out, R"(\u001b]0;x\u0007\u009b)");
        QVERIFY(!showing.out.contains('\x1b'));
    }

    void aCutOrNoisySourceIsANoteAndADamagedOneAFailure() {
        const Finished noisy = statescope({"show", "-"}, "loading...\n{\"stack\": [\"Menu\"]}\n");
        QCOMPARE(noisy.exitCode, 0);
        VERIFY_CONTAINS(noisy.err, "standard input: ");

        runPuppet({"push Menu; bounce 100", "exit 0"});
        QByteArray bytes = readFile(recording());
        const Finished cut = statescope({"show", "--json", "-"}, bytes.left(bytes.size() / 2));
        QCOMPARE(cut.exitCode, 0);
        VERIFY_CONTAINS(cut.err, "cut");
        QCOMPARE(jsonOf(cut.out)["end"], "unknown");

        bytes[bytes.size() / 2] ^= 0x40;
        const Finished damaged = statescope({"show", "--json", m_sandbox->write("bad.statescope", bytes)});
        QCOMPARE(damaged.exitCode, 2);
        VERIFY_CONTAINS(damaged.err, "bad.statescope: ");
        VERIFY_CONTAINS(damaged.err, "damaged at byte");
        QVERIFY(jsonOf(damaged.out)["machines"][0]["transitions"].toInt() > 0);
    }

    void aCrashLeavesAJournalWithEverything_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("segfault") << SIGSEGV;
        QTest::newRow("abort") << SIGABRT;
        QTest::newRow("kill -9") << SIGKILL;
    }
    void aCrashLeavesAJournalWithEverything() {
        QFETCH(int, number);
        QCOMPARE(statescope({"list", "--json"}).out, "[]\n");
        PuppetGame game;
        QCOMPARE(jsonOf(statescope({"list", "--json"}).out)[0]["status"], "running");
        game.write("bounce 50; push Shop; request push Pause menu.cpp 57 clicked; raise " +
                   QByteArray::number(number));
        QCOMPARE(game.finish(), 128 + number);

        const QJsonValue listed = jsonOf(statescope({"list", "--json"}).out)[0];
        QCOMPARE(listed["pid"], static_cast<int>(game.pid()));
        QCOMPARE(listed["name"], "puppet-game");
        QCOMPARE(listed["status"], "crashed");
        const QString journal = listed["journal"].toString();
        VERIFY_CONTAINS(statescope({"list"}).out, journal);
        const QJsonValue summary = summaryOf({journal});
        QCOMPARE(summary["end"], "crashed");
        QCOMPARE(summary["machines"][0]["transitions"], 102);
        QCOMPARE(summary["machines"][0]["pending"][0]["state"], "Pause");
        QCOMPARE(summaryOf({"--pid", game.pidText()}), summary);
        QCOMPARE(jsonOf(statescope({"show", "--details", "-"}, readFile(journal)).out), summary);

        const QString text = QString(statescope({"show", journal}).out).simplified();
        VERIFY_CONTAINS(text, "Final stack Menu / Shop");
        VERIFY_CONTAINS(text, "Pending request push Pause");
        VERIFY_CONTAINS(text, "by menu.cpp:57 (clicked)");
    }

    void aFrozenGameShowsItsTrueStack() {
        PuppetGame game;
        game.write("push Frozen; raise " + QByteArray::number(SIGSTOP));
        QVERIFY(eventually([&] { return isStopped(game.pid()); }));
        QCOMPARE(stackIn({"--pid", game.pidText()}), "Menu/Frozen");
    }

    void aProcessWithoutTheHookIsToldAsSuch() {
        const Process other("cat", {});
        const Finished showing = statescope({"show", "--pid", other.pidText()});
        QCOMPARE(showing.exitCode, 2);
        VERIFY_CONTAINS(showing.err, "does not use the StateScope hook");
        const Finished ran = statescope({"run", "-o", recording(), "--", "sh", "-c", "exit 7"});
        QCOMPARE(ran.exitCode, 7);
        VERIFY_CONTAINS(ran.err, "without using the StateScope hook");
        QCOMPARE(filesLike("run.*"), QStringList());
    }

    void runSaysWhenTheGameCouldNotKeepAJournal() {
        const QString underAFile = m_sandbox->write("file", "") + "/folder";
        const Finished ran = run(program("statescope"), {"run", "-o", recording(), "--", "true"}, {},
                                 {"STATESCOPE_DIR=" + underAFile});
        QCOMPARE(ran.exitCode, 125);
        VERIFY_CONTAINS(ran.err, "cannot be made or written to; set STATESCOPE_DIR");
    }

    void runRecordsAllOfAProgramThatEndsAtOnce() {
        for (int round = 0; round < 10; ++round) {
            QCOMPARE(runPuppet({"push Menu; bounce 500; push Last; exit 3"}).exitCode, 3);
            const QJsonValue summary = summaryOf({recording()});
            QCOMPARE(summary["machines"][0]["transitions"], 1002);
            QCOMPARE(summary["end"], "exited");
            QCOMPARE(summary["exit_code"], 3);
        }
        QCOMPARE(filesLike("run.*"), QStringList{"run.statescope"});
        QCOMPARE(statescope({"list", "--json"}).out, "[]\n");
    }

    void runExitsAndRecordsAsTheGameDied() {
        QCOMPARE(runPuppet({"push Menu; raise " + QString::number(SIGSEGV)}).exitCode, 128 + SIGSEGV);
        QCOMPARE(summaryOf({recording()})["signal"], "SIGSEGV");
        QCOMPARE(stackIn({recording()}), "Menu");
    }

    void runLeavesTheGameItsStreamsAndArguments() {
        const Finished finished = inShell(
            R"sh(cd "$2" && echo 'say heard; exit 0' | "$0" run "$1" "say $(printf '\377')%20--help")sh",
            {m_sandbox->path("")});
        QCOMPARE(finished.exitCode, 0);
        QCOMPARE(finished.out, "\xff --help\ndone 0\nheard\n");
        QCOMPARE(filesLike("puppet-game-*.statescope").size(), 1);
    }

    void theStartIsForcedByTheOptionOrTheVariable() {
        runPuppet({"push Menu", "exit 0"}, {"--start", "level=2"});
        QCOMPARE(stackIn({recording()}), "Level 2");
        QCOMPARE(summaryOf({recording()})["machines"][0]["edges"][0]["forced"], true);

        const Finished unknown = runPuppet({"push Menu", "exit 0"}, {"--start", "Paly"});
        VERIFY_CONTAINS(unknown.err, "Play");
        QCOMPARE(stackIn({recording()}), "Menu");

        PuppetGame game("push Menu", {"STATESCOPE_START=Play"});
        QCOMPARE(stackIn({"--pid", game.pidText()}), "Play");

        statescope({"run", "--start", "Gameplay/Pause", "-o", recording(), "--", program("demo-game"),
                    "--frames", "2", "--fast"});
        QCOMPARE(pathOf(entryWith(summaryOf({recording()})["machines"], "name", "screens")["stack"]),
                 "Gameplay/Pause");
    }

    void aFailedStartKeepsTheOldFile() {
        m_sandbox->write("run.statescope", "precious");
        QCOMPARE(statescope({"run", "-o", recording(), "--", "/no/such/game"}).exitCode, 127);
        QCOMPARE(statescope({"run", "-o", recording(), "--", m_sandbox->write("data", "")}).exitCode, 126);
        QCOMPARE(statescope({"run", "-o", recording(), "--", "true"}).exitCode, 0);
        QCOMPARE(statescope({"record", "-o", recording(), "--pid", "2147483647"}).exitCode, 2);
        QCOMPARE(readFile(recording()), "precious");
        QCOMPARE(filesLike("run.*"), QStringList{"run.statescope"});

        const Finished nowhere =
            statescope({"run", "-o", m_sandbox->path("no/run.statescope"), "--", "echo", "ran"});
        QCOMPARE(nowhere.exitCode, 125);
        QCOMPARE(nowhere.out, "");
        VERIFY_CONTAINS(nowhere.err, "its folder does not exist");
    }

    void aRecordingKeepsTheOldFilesLinkAndPermissions() {
        const QString target = m_sandbox->write("target.statescope", "old");
        // Root may write a file whose mode does not say so, and that must not end up in the mode.
        const QFile::Permissions mode =
            ::geteuid() == 0 ? QFile::ReadOwner : QFile::ReadOwner | QFile::WriteOwner;
        QVERIFY(QFile::setPermissions(target, mode));
        const QFile::Permissions permissions = QFile::permissions(target);
        QVERIFY(QFile::link(target, recording()));
        QCOMPARE(runPuppet({"push Menu; exit 0"}).exitCode, 0);
        QCOMPARE(QFile::symLinkTarget(recording()), target);
        QCOMPARE(QFile::permissions(target), permissions);
        QCOMPARE(stackIn({target}), "Menu");
        QCOMPARE(filesLike("target.*"), QStringList{"target.statescope"});
    }

    void anEmptyEntryOfThePathIsTheCurrentFolder() {
        QVERIFY(QFile::link(program("puppet-game"), m_sandbox->path("game-here")));
        const Finished finished =
            inShell(R"(cd "$2" && PATH="$PATH:" "$0" run -o "$3" -- game-here 'push Menu; exit 7')",
                    {m_sandbox->path("."), recording()});
        QCOMPARE(finished.exitCode, 7);
    }

    void aFullDiskIsReportedAndKeepsTheOldFile() {
        // The limit is on `record` alone, and is reached only after the new recording has taken the old one's
        // place.
        m_sandbox->write("run.statescope", "precious");
        PuppetGame game;
        Process recorder("sh", {"-c", R"(ulimit -f 64 && exec "$0" record --pid "$1" -o "$2")",
                                program("statescope"), game.pidText(), recording()});
        QVERIFY(eventually([&] { return recorder.err().contains("Ctrl-C"); }));
        game.perform("bounce 5000");
        QCOMPARE(recorder.finish(), 2);
        VERIFY_CONTAINS(recorder.err(), "run.statescope\": it would pass the limit");
        QCOMPARE(readFile(recording()), "precious");
        QCOMPARE(summaryOf({m_sandbox->path(filesLike("*.partial-*").value(0))})["end"], "unknown");
        QVERIFY(game.perform("push Unharmed") > 0);

        const Finished showing = inShell(R"(ulimit -f 0 && "$0" show "$2" > "$3")",
                                         {sourceFile(kBook), m_sandbox->path("out.txt")});
        QCOMPARE(showing.exitCode, 2);
        VERIFY_CONTAINS(showing.err, "cannot write to the standard output");
    }

    void recordEndsWithTheGameOrCtrlC() {
        PuppetGame game;
        const QString early = m_sandbox->path("early.statescope");
        Process whole(program("statescope"), {"record", "--pid", game.pidText(), "-o", recording()});
        Process interrupted(program("statescope"), {"record", "--pid", game.pidText(), "-o", early});
        QVERIFY(eventually(
            [&] { return whole.err().contains("Ctrl-C") && interrupted.err().contains("Ctrl-C"); }));
        game.perform("push Pause");
        interrupted.signal(SIGINT);
        QCOMPARE(interrupted.finish(), 0);
        game.write("push Options; exit 0");
        QCOMPARE(whole.finish(), 0);
        QCOMPARE(stackIn({early}), "Menu/Pause");
        QCOMPARE(statescope({"show", early}).err, "");
        QCOMPARE(stackIn({recording()}), "Menu/Pause/Options");
        QCOMPARE(summaryOf({recording()})["end"], "exited");
    }

    void recordWritesIntoAPipeRatherThanReplacingIt() {
        PuppetGame game;
        game.write("push Last; raise " + QByteArray::number(SIGKILL));
        game.finish();
        const QStringList more{game.pidText(), m_sandbox->path("pipe")};
        for (const char* script :
             {R"("$0" record --pid "$2" -o - | "$0" show --json -)",
              R"(mkfifo "$3"; "$0" record --pid "$2" -o "$3" & "$0" show --json "$3" && test -p "$3")"}) {
            const Finished finished = inShell(script, more);
            QCOMPARE(finished.exitCode, 0);
            QCOMPARE(pathOf(jsonOf(finished.out)["machines"][0]["stack"]), "Menu/Last");
        }
    }

    void aKilledRunLeavesAUsableRecordingAndALivingGame() {
        Process runner(program("statescope"),
                       {"run", "-o", recording(), "--", program("puppet-game"), "push Menu", "push Pause"});
        QVERIFY(eventually([&] { return stackIn({recording()}) == "Menu/Pause"; }));
        runner.signal(SIGKILL);
        runner.finish();
        const QJsonValue game = jsonOf(statescope({"list", "--json"}).out)[0];
        QCOMPARE(game["status"], "running");
        ::kill(game["pid"].toInt(INT32_MAX), SIGKILL);
        QCOMPARE(summaryOf({recording()})["end"], "unknown");
        QCOMPARE(stackIn({recording()}), "Menu/Pause");
    }

    void runPassesSignalsOn() {
        Process runner(program("statescope"),
                       {"run", "-o", recording(), "--", program("puppet-game"), "push Menu"});
        runner.nextLine("done ");
        runner.signal(SIGTERM);
        QCOMPARE(runner.finish(), 128 + SIGTERM);
        QCOMPARE(summaryOf({recording()})["signal"], "SIGTERM");
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestCommands)
#include "test_commands.moc"
