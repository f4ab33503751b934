// A launched game's stdout and stderr as log lines: `run --log`, and the relay behind it.
#include "history/build/history_builder.h"
#include "sources/output/line_queue.h"
#include "support/watching.h"

#include <QFile>
#include <QTest>

#include <csignal>

using namespace inspector;
using namespace testing;

namespace {

QStringList textsOf(const History& history, LogLine::Source source) {
    QStringList lines;
    for (const LogLine& line : history.log()) {
        if (line.source == source)
            lines += QString::fromStdString(line.text);
    }
    return lines;
}

QStringList outOf(const History& history) {
    return textsOf(history, LogLine::Source::StandardOutput);
}

QStringList errOf(const History& history) {
    return textsOf(history, LogLine::Source::StandardError);
}

/// A game that uses the hook and prints nothing.
const char* const kQuietGame = "printf 'open screens\\npush 0 Menu\\n' | \"$0\" > /dev/null";

} // namespace

class TestGameOutput : public QObject {
    Q_OBJECT

    QString recording() const { return m_sandbox->path("run.statescope"); }
    HistoryPtr recorded() const { return historyOf(readFile(recording())); }

    /// In the script, "$0" is the puppet and "$1" a file of the test's.
    QStringList runWords(const QString& script) const {
        return {"run",
                "--log",
                "-o",
                recording(),
                "--",
                "sh",
                "-c",
                script,
                program("hook-puppet"),
                m_sandbox->path("file")};
    }

    /// `pipeline` has "$@" for the whole command.
    Finished runIn(const QString& pipeline, const QString& script) const {
        return run("sh", QStringList{"-c", pipeline, "sh", program("statescope")} + runWords(script));
    }

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }

    void bytesArePassedOnUnchangedAndKeptAsLines() {
        const QByteArray bytes =
            "plain\nwindows\r\n\n10%\r55%\r100%\r\n\x1B[1;31mred\x1B[0m \x1B]0;title\aend\n" +
            QByteArray("junk \0\xFF\x03\x04\x13\n", 11) + QByteArray(1 << 20, 'x') + "\nno newline";
        m_sandbox->write("file", bytes);
        const Finished finished =
            run(program("statescope"),
                runWords(QString("echo early >&2; %1; cat \"$1\"; exit 3").arg(kQuietGame)));
        QCOMPARE(finished.exitCode, 3);
        QVERIFY(finished.out == bytes);
        QVERIFY(finished.err.startsWith("early\nstatescope: "));
        const HistoryPtr history = recorded();
        QCOMPARE(outOf(*history), QStringList({"plain", "windows", "", "100%", "red end",
                                               QString::fromUtf8("junk \0\xEF\xBF\xBD\x03\x04\x13", 12),
                                               QString(4096, 'x'), "no newline"}));
        QCOMPARE(errOf(*history), QStringList("early"));
        QCOMPARE(notesText(*history), "Long lines of the game's output were cut to 4,096 bytes.\n");
        QCOMPARE(history->droppedLines, 0U);
    }

    void linesLieAmongTheTransitionsWithTheirFrames() {
        Process inspector(program("statescope"), runWords("exec \"$0\""));
        // A line has been stamped by the time that it is passed on.
        for (const char* commands :
             {"use screens\npush Menu\ntick 5\nsay one", "push Level\ntick 7\nsay two"}) {
            inspector.write(commands);
            QVERIFY(!inspector.nextLine(QByteArray(commands).right(3).left(2)).isNull());
        }
        inspector.write("pop\nsay last\nraise 6");
        QCOMPARE(inspector.finish(), 128 + SIGABRT);
        const HistoryPtr history = recorded();
        QStringList places;
        for (const LogLine& line : history->log()) {
            if (!line.text.empty())
                places += QString("%1 after %2 in %3")
                              .arg(line.text.c_str())
                              .arg(line.at.position)
                              .arg(line.at.frame);
        }
        QCOMPARE(places, QStringList({"one after 1 in 5", "two after 2 in 12", "last after 3 in 12"}));
        QCOMPARE(history->signal, SIGABRT);
        QVERIFY(history->reportedTimes().empty());
    }

    void linesComeWhileTheGameRuns() {
        // `sed` holds its output back unless that is a terminal.
        const std::string script = "{ echo buffered; \"$0\" 'push Menu' > /dev/null; } | sed s/b/B/";
        const auto source =
            GameSource::launch({.program = "sh",
                                .arguments = {"-c", script, program("puppet-game").toStdString()},
                                .apart = true,
                                .keepsOutput = true});
        QVERIFY(eventually([&] { return outOf(*source->history()) == QStringList("Buffered"); }));
        QVERIFY(eventually([&] { return source->status().connected; }));
        QVERIFY(!source->endGame());
        QVERIFY(ends(*source));
    }

    void theGameNeedsNoInspector_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("killed") << SIGKILL;
        QTest::newRow("stopped") << SIGSTOP;
    }
    void theGameNeedsNoInspector() {
        QFETCH(int, signal);
        const QString out = m_sandbox->path("out");
        const QString script = QString("%1; echo ready; until [ -e \"$1\" ]; do sleep 0.01; done; "
                                       "seq 400000 && seq 400000 >&2 && echo survived")
                                   .arg(kQuietGame);
        Process inspector("sh",
                          QStringList{"-c", "exec \"$@\" > \"$0\" 2> /dev/null", out, program("statescope")} +
                              runWords(script));
        QVERIFY(eventually([&] { return QFile::exists(out) && readFile(out) == "ready\n"; }));
        inspector.signal(signal);
        QVERIFY(eventually([&] { return inspector.hasEnded() || isStopped(inspector.pid()); }));
        m_sandbox->write("file", "");
        QVERIFY(eventually([&] { return readFile(out).endsWith("\n400000\nsurvived\n"); }));
        QCOMPARE(readFile(out).count('\n'), 400'002);
        if (signal == SIGKILL)
            return;
        inspector.signal(SIGCONT);
        QCOMPARE(inspector.finish(), 0);
        const HistoryPtr history = recorded();
        QVERIFY(history->droppedLines > 0);
        QCOMPARE(history->log().size() + history->droppedLines, 800'002U);
        QCOMPARE(outOf(*history).last(), "survived");
        QCOMPARE(errOf(*history).last(), "400000");
    }

    void aReaderThatLeavesCostsNoLine() {
        const Finished finished =
            runIn("\"$@\" | head -n 1", QString("%1; seq 50000 && echo survived").arg(kQuietGame));
        QCOMPARE(finished.out, "1\n");
        VERIFY_CONTAINS(finished.err, "1 transition and 50,001 log lines");
        QCOMPARE(outOf(*recorded()).last(), "survived");
    }

    void aChildThatKeepsTheStreamsHoldsNothingUp() {
        const QString script = QString("%1; { while [ ! -e \"$1\" ] && [ -d \"${1%/*}\" ]; do sleep 0.01; "
                                       "done; echo late; } & printf bye")
                                   .arg(kQuietGame);
        const QString out = m_sandbox->path("out");
        QCOMPARE(runIn("\"$@\" > '" + out + "' 2> /dev/null", script).exitCode, 0);
        QCOMPARE(outOf(*recorded()), QStringList("bye"));
        m_sandbox->write("file", "");
        QVERIFY(eventually([&] { return readFile(out) == "byelate\n"; }));
    }

    void whatIsPrintedAfterCtrlCIsKept() {
        const QString script =
            QString("trap 'echo saving; exit 7' INT; %1; echo ready; while :; do sleep 0.01; done")
                .arg(kQuietGame);
        Process inspector("setsid", QStringList(program("statescope")) + runWords(script));
        QVERIFY(!inspector.nextLine("ready").isNull());
        ::kill(-static_cast<pid_t>(inspector.pid()), SIGINT);
        QCOMPARE(inspector.finish(), 7);
        VERIFY_CONTAINS(inspector.out(), "saving");
        QVERIFY(outOf(*recorded()).contains("saving"));
    }

    void theGamesEndSplitsNoLineOfItsScript() {
        const std::string script =
            std::string("printf 'status: '; ") + kQuietGame +
            "; until [ -e \"$1\" ] || [ ! -d \"${1%/*}\" ]; do sleep 0.01; done; echo done";
        const auto source =
            GameSource::launch({.program = "sh",
                                .arguments = {"-c", script, program("hook-puppet").toStdString(),
                                              m_sandbox->path("file").toStdString()},
                                .apart = true,
                                .keepsOutput = true});
        QVERIFY(eventually([&] { return source->history()->ending == Ending::Exited; }));
        m_sandbox->write("file", "");
        QVERIFY(ends(*source));
        QCOMPARE(outOf(*source->history()), QStringList("status: done"));
    }

    void aProgramWithoutTheHookStillPrints() {
        const Finished finished = run(program("statescope"), runWords("echo usage; exit 2"));
        QCOMPARE(finished.out, "usage\n");
        QCOMPARE(finished.exitCode, 2);
    }

    void aFloodKeepsItsNewestLinesAtAFixedRate() {
        using format::LogStream;
        LineQueue queue;
        LineQueue::Time now = LineQueue::Time() + std::chrono::hours(1);
        std::string records;
        constexpr int kSeconds = 10;
        for (int step = 0; step < kSeconds * 100; ++step, now += std::chrono::milliseconds(10)) {
            for (int line = 0; line < 100; ++line)
                queue.add(LogStream::StandardOutput, {0, 0}, std::string(1000, 'x'));
            queue.add(LogStream::StandardError, {0, 0}, "rare");
            queue.take(now, records);
        }
        const std::string allowed = records;
        queue.takeAll(records);
        HistoryBuilder builder;
        QVERIFY(!builder.add(records));
        const History& history = builder.history();
        QVERIFY(std::ssize(allowed) > LineQueue::kBurst);
        QVERIFY(std::ssize(allowed) < LineQueue::kBurst + (kSeconds + 1) * LineQueue::kBytesPerSecond);
        QCOMPARE(errOf(history).size(), 1000);
        QCOMPARE(history.log().back().text, "rare");
        QCOMPARE(history.log().size() + history.droppedLines, 101'000U);
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestGameOutput)
#include "test_game_output.moc"
