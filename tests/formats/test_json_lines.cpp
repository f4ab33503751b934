// JSON Lines as engines print them and people save them, and as we write them.
#include "formats/json_lines_writer.h"
#include "history/queries.h"
#include "support/histories.h"
#include "support/read_history.h"
#include "support/sandbox.h"
#include "words/visit_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringEncoder>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

const char* const kClean = R"({"machine": "screens", "frame": 1, "time_ns": 1000, "stack": ["Menu"]}
{"machine": "screens", "frame": 20, "time_ns": 2000, "stack": ["Menu", "🎮 Élan"]}
{"machine": "screens", "frame": 30, "time_ns": 3000, "stack": []}
)";

QByteArray encoded(QStringConverter::Encoding encoding, const QString& text) {
    return QStringEncoder(encoding).encode(text);
}

/// In pieces of every size, as a pipe may deliver it.
bool readsAlikeHoweverCut(const QByteArray& bytes) {
    const std::string whole = bytes.toStdString();
    const std::string expected = recordsOf(bytes);
    for (size_t size = 1; size < whole.size(); ++size) {
        StreamDecoder decoder("");
        std::string records;
        for (size_t at = 0; at < whole.size(); at += size)
            decoder.feed(whole.substr(at, size), records);
        if (decoder.finish(records) || records != expected)
            return false;
    }
    return true;
}

QByteArray written(const HistoryPtr& history, const GraphFilter& filter = {}) {
    QByteArray text;
    writeJsonLines({history}, std::nullopt, filter, [&](std::string_view piece, double) {
        text.append(piece.data(), static_cast<qsizetype>(piece.size()));
        return true;
    });
    return text;
}

/// The first instance's stack with its details, at each of these frames.
QStringList stacksIn(const History& history, std::initializer_list<int64_t> frames) {
    QStringList stacks;
    for (const int64_t frame : frames) {
        const When at = momentAt(history, frame * kFrameNs);
        stacks += QString::fromStdString(stackTextAt(history, topAt(history, 0, at), at));
    }
    return stacks;
}

} // namespace

class TestJsonLines : public QObject {
    Q_OBJECT

private slots:
    void savedForms_data() {
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray clean = kClean;
        const auto with = [&](const char* before, const char* after) {
            return QByteArray(clean).replace(before, after);
        };
        const QString windows = QString::fromUtf8(with("\n", "\r\n"));
        QTest::newRow("BOM") << "\xEF\xBB\xBF" + clean;
        QTest::newRow("joined files, each with a BOM") << with("{", "\xEF\xBB\xBF{");
        QTest::newRow("PowerShell") << "\xFF\xFE" + encoded(QStringConverter::Utf16LE, windows);
        QTest::newRow("UTF-16 big-endian") << "\xFE\xFF" + encoded(QStringConverter::Utf16BE, windows);
        QTest::newRow("UTF-16 without a mark") << encoded(QStringConverter::Utf16LE, windows);
        QTest::newRow("CRLF") << with("\n", "\r\n");
        QTest::newRow("CR") << with("\n", "\r");
        QTest::newRow("blank lines") << with("\n", "\n \t\n\n");
        QTest::newRow("no final newline") << clean.trimmed();
        QTest::newRow("numbers as strings") << with("20,", "\"20\",").replace("3000", "\" 3000\"");
        QTest::newRow("numbers as floats") << with("20,", "20.0,").replace("3000", "3e3");
        QTest::newRow("Lua's empty table") << with("[]", "{}");
        QTest::newRow("nulls and other keys") << with("\"stack\"", R"("kind": null, "fps": 60, "stack")");
        QTest::newRow("the same stack again")
            << clean + R"({"machine": "screens", "frame": 31, "stack": []})";
    }
    void savedForms() {
        QFETCH(QByteArray, bytes);
        const HistoryPtr history = historyOf(bytes);
        QCOMPARE(transitionsText(*history),
                 QStringList({"screens|1|1|1000|push||Menu||", "screens|1|20|2000|push|Menu|Menu/🎮 Élan||",
                              "screens|1|30|3000|pop|Menu/🎮 Élan|||"}));
        QCOMPARE(notesText(*history), "");
        QCOMPARE(history->ending, Ending::Unknown);
        QVERIFY(readsAlikeHoweverCut(bytes));
    }

    void aZeroByteDoesNotMakeTextUtf16() {
        const HistoryPtr history = historyOf(QByteArray("a\0\n", 3) + "{\"stack\":[\"A\"]}\n");
        QCOMPARE(history->transitions().size(), 1);
        QCOMPARE(notesText(*history), "Skipped 1 line of other output.\n");
    }

    void invalidBytesGetANote() {
        const QByteArray bytes = linesOf("A") + "{\"stack\": [\"Caf\xE9\"]}\n" + linesOf("B");
        const HistoryPtr history = historyOf(bytes);
        QCOMPARE(history->transitions().size(), 3);
        QVERIFY(transitionsText(*history).join('\n').contains("Caf\xEF\xBF\xBD"));
        QCOMPARE(notesText(*history), "Bytes that are not valid text were read as U+FFFD, first in line 2; "
                                      "write the text as UTF-8.\n");
        QVERIFY(readsAlikeHoweverCut(bytes));
        QCOMPARE(notesText(*historyOf("{\"stack\": [\"Caf\xEF\xBF\xBD\"]}\n")), "");
    }

    void otherOutputIsSkippedAndCounted() {
        const HistoryPtr history = historyOf(QByteArray("Godot Engine v4\n{not json}\n[1, 2]\n\xFF\xFE\n") +
                                             R"({"level": "error", "msg": "boom", "stack": "Error: boom"})" +
                                             '\n' + R"({"machine": "build-7", "cpu": 3})" + '\n' +
                                             R"({"type": "log", "stack": ["main"]})" + '\n' + kClean);
        QCOMPARE(history->transitions().size(), 3);
        QCOMPARE(notesText(*history), "Skipped line 7: it has a stack, but its \"type\" is not "
                                      "\"transition\".\nSkipped 6 lines of other output.\n");
    }

    void brokenLines_data() {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QString>("problem");
        const auto row = [](const char* name, const QByteArray& line, const char* problem) {
            QTest::newRow(name) << line << QString(problem);
        };
        row("unfinished", "{\"machine\": \"screens\", \"sta", "it ends in the middle of its JSON.");
        row("Python's quotes", "{'stack': ['A']}", "it is not valid JSON at column 2.");
        row("not a list", R"({"stack": "A"})",
            "\"stack\" must be a list of names, each of at most 65,535 bytes.");
        row("misspelt", R"({"machine": "m", "stak": ["A"]})", "\"stack\" is missing.");
        row("frame", R"({"frame": "soon", "stack": ["A"]})",
            "\"frame\" must be a number from 0 to 140,737,488,355,327.");
        row("kind", R"({"kind": "psuh", "stack": ["A"]})", R"(unknown kind "psuh"; did you mean "push"?)");
        row("nesting", "{\"stack\": " + QByteArray(100'000, '['), "it nests deeper than 64 levels.");
        row("depth", "{\"stack\": [" + QByteArray("1,").repeated(1024) + "1]}",
            "\"stack\" is deeper than 1,024.");
        row("length", "{\"stack\": [" + QByteArray(4 << 20, ' ') + "]}", "it is longer than 4 MiB.");
    }
    void brokenLines() {
        QFETCH(QByteArray, line);
        QFETCH(QString, problem);
        const QByteArray bytes = linesOf("A") + "\r\n" + line + '\n' + linesOf("B");
        const HistoryPtr history = historyOf(bytes);
        QCOMPARE(notesText(*history), "Could not read line 3: " + problem + '\n');
        QCOMPARE(history->transitions().size(), 2);
    }

    void aCutLastLineIsNoDamage() {
        StreamDecoder decoder("");
        std::string records;
        const QByteArray bytes = linesOf("A B").chopped(4);
        decoder.feed(bytes.toStdString(), records);
        QVERIFY(!decoder.finish(records));
        QVERIFY(!decoder.damaged());
        QVERIFY(notesText(*historyOf(bytes)).startsWith("The text was cut short in line 2"));
    }

    void textWithNoLineOfOursSaysWhy() {
        QVERIFY(readHistory("hello\n").error().starts_with("it is not a recording"));
    }

    void whatIsWrittenReadsBack_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("a real game") << readFile(sourceFile("tests/fixtures/histories/pingus.jsonl"));
        QTest::newRow("no frames") << linesOf("A A/B B/A  C");
        QByteArray awkward;
        for (const auto name :
             QJsonDocument::fromJson(readFile(sourceFile("tests/fixtures/awkward-names.json"))).array()) {
            const QJsonObject line{{"machine", name}, {"stack", QJsonArray{"Base", name}}};
            awkward += QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
        }
        QTest::newRow("awkward names") << awkward;
        QTest::newRow("everything") << QByteArray(
            R"({"time_ns": 1798000000000000000, "stack": ["A"], "forced": true}
            {"time_ns": 1798000000000000009, "kind": "replace", "stack": ["A"]}
            {"time_ns": 1798000000000000005, "instance": 7, "kind": "returned", "id": -3, "stack": ["B"]}
            {"type": "gap", "lost": 12}
            {"type": "open", "machine": "main", "stack": ["X", "Y"]}
            {"kind": "pop", "stack": ["X"]})");
    }
    void whatIsWrittenReadsBack() {
        QFETCH(QByteArray, bytes);
        const HistoryPtr history = historyOf(bytes);
        const HistoryPtr again = historyOf(written(history));
        QVERIFY(history->transitions().size() >= 4);
        QCOMPARE(transitionsText(*again), transitionsText(*history));
        QCOMPARE(again->lost, history->lost);
        QCOMPARE(notesText(*again), "");
        QCOMPARE(written(again), written(history));
    }

    void detailsChangeAndReadBack() {
        const HistoryPtr history = historyOf(R"({"frame": 1, "stack": ["Menu", "Level"], "detail": "xmas06"}
            {"type": "detail", "layer": 0, "detail": "main"}
            {"frame": 2, "stack": ["Menu", "Level"]}
            {"frame": 3, "stack": ["Menu", "Level"], "detail": 7}
            {"frame": 4, "stack": ["Menu", "Level", "Pause"], "detail": {"no": "text"}}
            {"frame": 5, "stack": ["Menu", "Level"], "detail": ""}
            {"frame": 6, "kind": "replace", "stack": ["Menu", "Level"], "detail": "cave"})");
        const QStringList expected{"Menu (main) / Level (xmas06)", "Menu (main) / Level (7)",
                                   "Menu (main) / Level (7) / Pause", "Menu (main) / Level",
                                   "Menu (main) / Level (cave)"};
        QCOMPARE(history->transitions().size(), 4);
        QCOMPARE(stacksIn(*history, {2, 3, 4, 5, 6}), expected);
        const HistoryPtr again = historyOf(written(history));
        QCOMPARE(stacksIn(*again, {2, 3, 4, 5, 6}), expected);
        QCOMPARE(notesText(*again), "");
        QCOMPARE(stacksIn(*historyOf(written(history, {.fromNs = 4 * kFrameNs})), {4, 5, 6}),
                 expected.mid(2));
    }

    void aDetailAloneRaisesNoDoubt() {
        const HistoryPtr history = historyOf(R"({"stack": ["Menu"]}
            {"stack": ["Level"], "detail": "cave"}
            {"detail": "Not found", "stack": "Error: not found"})");
        QCOMPARE(notesText(*history), "Skipped 1 line of other output.\n");
    }

    void textsReadBack() {
        const HistoryPtr history =
            historyOf(R"({"type": "log", "time_ns": 1798000000000000000, "text": "starting"}
            {"frame": 1, "time_ns": 1798000000000000100, "stack": ["Menu"]}
            {"type": "input", "frame": 2, "time_ns": 1798000000000000200, "text": "Escape"}
            {"type": "note", "frame": 2, "time_ns": 1798000000000000250, "text": "here"}
            {"type": "note", "text": "and here"}
            {"frame": 3, "time_ns": 1798000000000000300, "stack": []}
            {"type": "log", "frame": 4, "stream": "stderr", "dropped": 12, "text": 404}
            {"type": "log", "stream": "audio", "text": ""}
            {"type": "failed", "message": "no level", "signal": "SIGABRT"})");
        const QStringList expected{"log|0|-1|0|0|starting", "input|1|2|200|0|Escape", "stderr|2|4|300|12|404",
                                   "log|2|-1|300|0|", "note|1|2|250|0|here\nand here"};
        for (const HistoryPtr& read : {history, historyOf(written(history))}) {
            QCOMPARE(logText(*read), expected);
            QCOMPARE(read->startNs, 0);
            QCOMPARE(read->ending, Ending::Crashed);
            QCOMPARE(read->signal, 6);
            QVERIFY(read->failure == "no level");
            QCOMPARE(notesText(*read), "");
        }
    }

    void aCrashWithoutAMessageReadsBack() {
        const HistoryPtr again = historyOf(written(historyOf(recordScript("push:Menu raise:11"))));
        QCOMPARE(again->ending, Ending::Crashed);
        QCOMPARE(again->signal, 11);
        QVERIFY(!again->failure);
    }

    void aLogLineThatQuotesAStackIsOnlyALogLine() {
        const HistoryPtr history =
            historyOf(linesOf("A") + "{\"type\": \"log\", \"text\": \"{\\\"stack\\\": [\\\"B\\\"]}\"}");
        QCOMPARE(history->transitions().size(), 1);
        QCOMPARE(history->logLine(0).text, "{\"stack\": [\"B\"]}");
    }

    void badTextsAreNotedAndDoNoDamage() {
        const QByteArray euros = QByteArray("\xE2\x82\xAC").repeated(30'000);
        const QByteArray bytes = "{\"stack\": [\"A\"], \"detail\": \"" + euros +
                                 "\"}\n{\"type\": \"log\", \"text\": \"" + euros +
                                 "\"}\n{\"type\": \"log\", \"text\": \"say \"hi\"\"}\n{\"type\": \"note\", "
                                 "\"frame\": -1, \"text\": \"x\"}\n";
        const HistoryPtr history = historyOf(bytes);
        QCOMPARE(history->detail(0).text, euros.left(1023).toStdString());
        QCOMPARE(history->logLine(0).text, euros.left(4095).toStdString());
        QCOMPARE(notesText(*history),
                 "The detail in line 1 was cut to 1,024 bytes.\n"
                 "Skipped line 3: it is not valid JSON at column 31.\n"
                 "Skipped line 4: \"frame\" must be a number from 0 to 140,737,488,355,327.\n"
                 "In all, 2 over-long texts were cut.\n");
        StreamDecoder decoder("");
        std::string records;
        decoder.feed(bytes.toStdString(), records);
        QVERIFY(!decoder.damaged());
        QCOMPARE(notesText(*historyOf(linesOf("A") + "{\"type\": \"failed\", \"message\": \"x\",}\n")),
                 "Skipped line 2: it is not valid JSON at column 35.\n");
    }

    void callbacksFollowTheirTransition() {
        const QList<QByteArray> lines = written(historyOf(linesOf("1:Game 599:Game/Pause"))).split('\n');
        QCOMPARE(
            lines[3],
            R"({"type": "transition", "machine": "screens", "instance": 1, "frame": 599, "kind": "push", "stack": ["Game", "Pause"]})");
        QCOMPARE(
            lines[4],
            R"({"type": "lifecycle", "machine": "screens", "instance": 1, "frame": 599, "state": "Game", "callback": "obscured", "derived": true})");
    }

    void aCallbackInALaterFrameIsWrittenToo() {
        const QByteArray lazy =
            R"({"type": "lifecycle", "machine": "screens", "instance": 1, "frame": 40, "state": "Game", "callback": "active", "derived": false})";
        const QByteArray text = written(historyOf(linesOf("1:Game") + lazy + '\n' + linesOf("599:Menu")));
        QCOMPARE(text.count(lazy), 1);
        QCOMPARE(written(historyOf(text)), text);
    }

    void aRangeStartsFromTheStackThatWasThere() {
        const HistoryPtr history = historyOf(linesOf("1:A 2:A/B 3:A/B/C 4:A/B 5:A"));
        const HistoryPtr part = historyOf(written(history, {.fromNs = 3 * kFrameNs, .toNs = 4 * kFrameNs}));
        QCOMPARE(transitionsText(*part), transitionsText(*history).mid(2, 2));
    }
};

QTEST_GUILESS_MAIN(TestJsonLines)
#include "test_json_lines.moc"
