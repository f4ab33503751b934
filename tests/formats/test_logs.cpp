// Our JSON in logs as engines and loggers write them, and other programs' lines that resemble it.
#include "analysis/findings.h"
#include "history/queries.h"
#include "support/histories.h"
#include "support/read_history.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

const QByteArrayList kLines{R"({"type": "machine", "machine": "hero", "shape": "nested"})",
                            R"({"frame": 1, "stack": ["Menu"]})",
                            "{\"type\": \"input\", \"frame\": 19, \"text\": \"}{ \\\"Esc\\\"\"}",
                            R"({"frame": 20, "stack": ["Menu", "Élan {1}"]})",
                            R"({"machine": "hero", "label": "Ayla", "frame": 25, "stack": ["Air", "Fall"]})",
                            R"({ "frame": 30, "stack": [] })"};

QByteArray inQuotes(const QByteArray& text) {
    return QJsonDocument(QJsonArray{QString::fromUtf8(text)})
        .toJson(QJsonDocument::Compact)
        .mid(1)
        .chopped(1);
}

/// In `form`, $J stands for each line, $Q for it as a JSON string and $C for it as a CSV cell.
QByteArray logOf(const QByteArray& form) {
    QByteArray log;
    for (const QByteArray& line : kLines) {
        const QByteArray cell = '"' + QByteArray(line).replace('"', "\"\"") + '"';
        log += QByteArray(form).replace("$J", line).replace("$Q", inQuotes(line + '\n')).replace("$C", cell) +
               '\n';
    }
    return log;
}

QString edgesOfMain(const HistoryPtr& history) {
    return edgesText(buildGraph({history}, "main"));
}

bool isDamaged(const QByteArray& bytes) {
    StreamDecoder decoder("");
    std::string records;
    decoder.feed(bytes.toStdString(), records);
    return decoder.finish(records) || decoder.damaged();
}

QByteArray between(const QByteArray& line) {
    return "{\"stack\": [\"Menu\"]}\n" + line + "\n{\"stack\": [\"End\"]}\n";
}

QString errorOf(const QByteArray& bytes) {
    return QString::fromStdString(readHistory(bytes.toStdString()).error());
}

} // namespace

class TestLogs : public QObject {
    Q_OBJECT

private slots:
    void aLogReadsAsTheCleanFile_data();
    void aLogReadsAsTheCleanFile() {
        QFETCH(QByteArray, log);
        QCOMPARE(historyOf(log)->transitions().size(), 4);
        QCOMPARE(notesText(*historyOf(log)), "");
        QVERIFY(recordsOf(log) == recordsOf(logOf("$J")));
    }

    void otherProgramsLinesMakeNoEdge_data();
    void otherProgramsLinesMakeNoEdge() {
        QFETCH(QByteArray, line);
        QFETCH(bool, isInDoubt);
        const HistoryPtr history = historyOf(between(line));
        QCOMPARE(edgesOfMain(history), ">Menu:push*1 Menu>End:replace*1");
        QCOMPARE(history->machines().size(), 1);
        QCOMPARE(history->notes.size(), 1);
        QVERIFY2(notesText(*history).startsWith(isInDoubt ? "Skipped line 2: " : "Skipped 1 line of other"),
                 qPrintable(notesText(*history)));
        QVERIFY(!isDamaged(between(line)));
    }

    void ourLinesMayHaveALoggersKeys() {
        for (const char* keys :
             {R"("level": "cave")", R"("level": 50)", R"("level": "warning", "msg": "state")",
              R"("level": "error", "type": "transition")", R"("level": "error", "machine": "main")"}) {
            const HistoryPtr history = historyOf(between("").replace("{", '{' + QByteArray(keys) + ", "));
            QCOMPARE(edgesOfMain(history), ">Menu:push*1 Menu>End:replace*1");
            QCOMPARE(notesText(*history), "");
        }
        const HistoryPtr familiar = historyOf(between(R"({"level": "error", "stack": ["Menu", "Oops"]})"));
        QCOMPARE(familiar->transitions().size(), 3);
        QCOMPARE(notesText(*familiar), "");
    }

    void aLineUnlikeTheOthersIsReadWithANote() {
        for (const char* line : {R"(Loading...{"stack": ["Game"]})", R"({"stack": ["Game"], "fps": 60})"}) {
            const HistoryPtr history = historyOf(between(line));
            QCOMPARE(history->transitions().size(), 3);
            QVERIFY(notesText(*history).contains("line 2") && notesText(*history).contains("unlike line 1"));
        }
        const HistoryPtr reset = historyOf(between("\x1B[0m{\"stack\": [\"Game\"]}"));
        QCOMPARE(reset->transitions().size(), 3);
        QCOMPARE(notesText(*reset), "");
    }

    void aBrokenLineOfOursIsReported_data();
    void aBrokenLineOfOursIsReported() {
        QFETCH(QByteArray, line);
        const HistoryPtr history = historyOf(between(line));
        QCOMPARE(history->transitions().size(), 2);
        QVERIFY2(notesText(*history).startsWith("Could not read line 2: "), qPrintable(notesText(*history)));
        QVERIFY(isDamaged(between(line)));
    }

    void twoRunsInOneFileAreKeptApart() {
        const HistoryPtr history = historyOf(R"({"stack":["Menu"],"time_ns":0}
            {"stack":["Credits"],"time_ns":9000000000}
            {"stack":["Menu"],"time_ns":0}
            {"stack":["Game"],"time_ns":2000000000}
            {"stack":["Menu"],"time_ns":8000000000})");
        QCOMPARE(edgesOfMain(history),
                 ">Menu:push*2 Menu>Credits:replace*1 Menu>Game:replace*1 Game>Menu:replace*1");
        QCOMPARE(history->state(findState(*history, 0, "Game")).totalNs, 6'000'000'000);
        QVERIFY(notesText(*history).startsWith("The time goes back in line 3, so another run"));
    }

    void aRunMayShowInItsFramesAlone() {
        const HistoryPtr history = historyOf(linesOf("1:A 500:B 2:C 10: 11:A"));
        QCOMPARE(edgesText(buildGraph({history}, "screens")), ">A:push*2 A>B:replace*1 >C:push*1 C>:pop*1");
        QVERIFY(findingsOf(*history).empty());
        const HistoryPtr byWallClock = historyOf(R"({"stack":["A"],"frame":0,"time_ns":1798000000000000000}
            {"stack":["B"],"frame":60,"time_ns":1798000001000000000}
            {"stack":["A"],"frame":0,"time_ns":1798000090000000000})");
        QCOMPARE(edgesOfMain(byWallClock), ">A:push*2 A>B:replace*1");
        QVERIFY(notesText(*byWallClock).startsWith("The frame number goes back in line 3, so another run"));
    }

    void aSmallStepBackIsTheSameRun() {
        const HistoryPtr history = historyOf(linesOf("1:A 500:B 499:C"));
        QCOMPARE(edgesText(buildGraph({history}, "screens")), ">A:push*1 A>B:replace*1 B>C:replace*1");
        QVERIFY(notesText(*history).startsWith(
            "The frame number goes back in line 3. It is read as the same run"));
    }

    void aLaterInstanceWithAnEarlierTimeGetsANote() {
        const HistoryPtr history = historyOf(R"({"instance":"0x55a0","stack":["A"],"time_ns":9000000000}
            {"instance":"0x55b0","stack":["A"],"time_ns":8999999000}
            {"instance":"0x61c0","stack":["A"],"time_ns":0})");
        QVERIFY(notesText(*history).startsWith("The time goes back in line 3. It is read as the same run"));
    }

    void namesInALegacyEncodingDoNotMergeInSilence() {
        const QString notes = notesText(*historyOf("{\"stack\":[\"Men\xFC\"]}\n{\"stack\":[\"Men\xF6\"]}\n"));
        QVERIFY(notes.contains("first in line 1"));
        QVERIFY(notes.contains("up to line 2. Names that differ only in them count as one"));
    }

    void namesThatLookAlikeGetANote() {
        const HistoryPtr history = historyOf(between(R"({"stack": ["Menu ", "\u00e9", "e\u0301"]})"));
        QCOMPARE(history->states().size(), 5);
        QCOMPARE(history->notes.size(), 2);
        QVERIFY(notesText(*history).startsWith("The state \"Menu \" in line 2 looks like \"Menu\""));
        QVERIFY(notesText(*historyOf(between(R"({"machine": " main", "stack": ["A"]})")))
                    .startsWith("The machine \" main\" in line 2"));
        QCOMPARE(notesText(*historyOf(between(R"({"machine": "other", "stack": ["Menu "]})"))), "");
    }

    void aParentsNameCountsAsItsFirstSpelling() {
        const HistoryPtr history =
            historyOf(R"({"type": "machine", "machine": "hero", "parent": {"state": "Play"}}
            {"stack": ["Play "]})");
        QVERIFY(notesText(*history).startsWith("The state \"Play \" in line 2 looks like \"Play\""));
    }

    void whatCannotBeReadHasItsCauseNamed() {
        QVERIFY(
            errorOf(QByteArray::fromHex("1f8b0800000000000003ab562a2e")).contains("compressed with gzip"));
        QVERIFY(errorOf("{\n  \"stack\": [\n    \"Menu\"\n  ]\n}\n")
                    .contains("line 2: its stack is not in a JSON object on that line. Pretty-printed"));
        QVERIFY(errorOf("{\"stack\": [\n\"Menu\"]}\n").contains("Pretty-printed"));
    }

    void linesWithoutAMachineBelongToMain() {
        const HistoryPtr history = historyOf(R"({"type":"declare","state":"Credits"}
            {"frame":0,"stack":["Menu"]}
            {"type":"lifecycle","frame":0,"state":"Menu","callback":"active"}
            {"type":"lifecycle","frame":0,"state":"Menu","callback":"active"}
            {"type":"now","frame":50})");
        QCOMPARE(notesText(*history), "");
        QVERIFY(history->state(findState(*history, findMachine(*history, "main"), "Credits")).declared);
        const std::vector<Finding> findings = findingsOf(*history);
        QCOMPARE(findings.size(), 1);
        QCOMPARE(findings[0].rule, "lifecycle");
        QCOMPARE(findings[0].severity, Severity::Error);
    }
};

// These stand after the class because moc cannot read past raw strings of broken JSON.

void TestLogs::aLogReadsAsTheCleanFile_data() {
    QTest::addColumn<QByteArray>("log");
    const auto row = [](const char* name, const QByteArray& form) { QTest::newRow(name) << logOf(form); };
    row("Unreal", "[2026.01.01-10.00.00:000][  1]LogTemp: Display: $J");
    row("logcat", "01-01 10:00:00.000  1234  1250 I Unity   : $J");
    row("Unity's rich text", "<color=green>$J</color>");
    row("journald", "Jan 01 10:00:00 deck game[812]: $J");
    row("spdlog", "[2026-01-01 10:00:00.000] [\x1B[32minfo\x1B[m] [main.cpp:42] $J");
    row("Python", "INFO:root:$J");
    row("CI", "2026-01-01T10:00:00.0000000Z $J");
    row("Compose", "\x1B[36mgame-1  |\x1B[0m $J");
    row("Firefox", "$J game.js:42:13");
    row("Chromium", R"log([1:1:INFO:CONSOLE(42)] "$J", source: game.js (42))log");
    row("colours", "\x1B[1;38;5;208m$J\x1B(B\x1B[m");
    row("braces around", "{main} {0} [ui] $J {took 3 ms");
    row("JSON around", R"({"thread": 1} $J {"fps": 60})");
    row("an apostrophe and a quote", "it's 5\" wide: $J");
    row("a prefix in a legacy encoding", "1. M\xE4r 10:00 $J");
    row("logfmt", "level=info msg=$Q pid=7");
    row("CSV", "10:00:00,info,$C,7");
    row("Docker", R"({"log":$Q,"stream":"stdout","time":"2026-01-01T10:00:00Z"})");
    row("journalctl's JSON", R"({"_PID":"812","MESSAGE":$Q})");
    row("an object as the message", R"({"level":"info","message":$J})");
    QTest::newRow("colours within") << logOf("$J").replace("\"stack\"", "\x1B[34;1m\"stack\"\x1B[0m");
    QTest::newRow("an array on one line") << '[' + kLines.join(", ") + ']';
    QTest::newRow("an array on several") << "[\n" + kLines.join(",\n") + "\n]\n";
    QTest::newRow("no newlines") << kLines.join("");
}

void TestLogs::otherProgramsLinesMakeNoEdge_data() {
    QTest::addColumn<QByteArray>("line");
    QTest::addColumn<bool>("isInDoubt");
    const auto row = [](const char* name, const QByteArray& line, bool isInDoubt) {
        QTest::newRow(name) << line << isInDoubt;
    };
    row("an error", R"({"level":"error","message":"no texture","stack":["load","main"]})", true);
    row("an error with no stack", R"({"level":"error","stack":{}})", true);
    row("an error by number", R"({"level":50,"pid":1,"hostname":"h","stack":["load"]})", true);
    row("an error by name", R"({"name":"TypeError","stack":["load"]})", true);
    row("a stray entry", R"({"severity":"INFO","stack":["react","node"]})", true);
    row("calls", R"x({"stack":["at load (a.js:1)"]})x", true);
    row("calls on a machine", R"({"machine":"ci-7","msg":"x","stack":["main.lua:12: in load"]})", true);
    row("calls as objects", R"({"msg":"x","stack":[{"line":3}]})", true);
    row("with a prefix", R"(E/web: {"level":"error","stack":["load"]})", true);
    row("inside other JSON", R"({"id":1,"error":{"stack":["load"]}})", true);
    row("inside pretty JSON", R"(  "error": {"stack":["load"]},)", true);
    row("in pretty JSON", R"(  "stack": [)", true);
    row("two with words between", R"(expected {"stack":["A"]} but got {"stack":["B"]})", true);
    row("Node's error", "{ code: 5, stack: 'Error: x' }", false);
    row("an inventory", R"({"id":7,"stack":3})", false);
    row("a host", R"(uname: {"machine":"x86_64"})", false);
    row("a cut error", R"({"level":"error","stack":"Error: bo)", false);
    row("a trace", "UnityEngine.Debug:Log (object) stack {0}", false);
}

void TestLogs::aBrokenLineOfOursIsReported_data() {
    QTest::addColumn<QByteArray>("line");
    const auto row = [](const char* name, const QByteArray& line) { QTest::newRow(name) << line; };
    row("with another key", R"({"machine":"main","stack":["A",null],"level":"cave"})");
    row("cut by the logger", R"(I/Unity: {"stack":["A","B)");
    row("cut before its stack", R"(I/Unity: {"machine":"main","sta)");
    row("cut inside quotes", R"({"log":"{\"stack\":[\"A"})");
    row("two threads at once", R"({"stack":["A{"stack":["B"]})");
    row("closed too early", R"({"stack":["A"]}, "frame": 3})");
    row("a dictionary of Python's", "INFO:root:{'stack': ['A']}");
    row("a misspelt type", R"({"type":"Transition","stack":["A"]})");
}

QTEST_GUILESS_MAIN(TestLogs)
#include "test_logs.moc"
