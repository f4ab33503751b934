// Recordings: cut, damaged, from the future, and from each released version.
#include "analysis/findings.h"
#include "format/codec.h"
#include "formats/recording.h"
#include "formats/recording_part.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "support/histories.h"
#include "support/read_history.h"
#include "support/sandbox.h"
#include "words/labels.h"
#include "words/visit_text.h"

#include <QTest>

#include <set>

using namespace inspector;
using namespace testing;

namespace {

QByteArray recordingOf(std::string_view records) {
    std::string recording(recordingMagic());
    appendToRecording(records, recording);
    return QByteArray::fromStdString(recording + recordingSeal());
}

Result<HistoryPtr> partOf(const QByteArray& bytes, int64_t fromNs, int64_t toNs) {
    RecordingPart cutter(fromNs, toNs, {});
    std::string records;
    cutter.add(recordsOf(bytes), records);
    if (const std::optional<Error> error = cutter.finish(records))
        return *error;
    return readHistory(recordingOf(records).toStdString());
}

/// All that the window shows of the open instances at a time.
QString sceneAt(const History& history, int64_t timeNs) {
    const When at = momentAt(history, timeNs);
    std::vector<std::string> parts;
    for (Index instance = 0; instance < history.instances().size(); ++instance) {
        if (!isOpenAt(history, instance, at))
            continue;
        const Index top = topAt(history, instance, at);
        parts.push_back(instanceText(history, instance) + ": " + stackTextAt(history, top, at));
        std::set<Index> states{kNone};
        for (const Index visit : visitsOf(history, top)) {
            states.insert(history.visit(visit).state);
            parts.push_back("since " + std::to_string(beginOf(history, visit).timeNs));
        }
        std::set<std::string> values;
        for (const WatchView& watch : watchesAt(history, instance, at)) {
            if (states.contains(watch.state))
                values.insert(watch.name + '=' + watch.value);
        }
        parts.insert(parts.end(), values.begin(), values.end());
        for (const Index request : pendingRequestsAt(history, instance, at))
            parts.push_back(requestText(history, request));
    }
    return QString::fromStdString(joined(parts, "; "));
}

std::set<std::string> rulesOf(const History& history) {
    std::set<std::string> rules;
    for (const Finding& finding : findingsOf(history))
        rules.insert(finding.rule);
    return rules;
}

} // namespace

class TestRecording : public QObject {
    Q_OBJECT

    QByteArray m_bytes;
    QStringList m_transitions;
    /// For each record: where it ends, and how many transitions there are by then.
    std::vector<std::pair<qsizetype, qsizetype>> m_records;

    /// The last of those that ends at or before `offset`.
    std::pair<qsizetype, qsizetype> wholeBefore(qsizetype offset) const {
        auto whole = m_records.front();
        for (const auto& record : m_records)
            whole = record.first <= offset ? record : whole;
        return whole;
    }

private slots:
    void initTestCase() {
        m_bytes = recordScript("push:Menu tick request:push:Game:menu.cpp:3 number:~:level:1 push:Game "
                               "lifecycle:Game:active lifecycle-end "
                               "tick dispatch:1:input:1 tick pop open:music replace:Theme close");
        m_transitions = transitionsText(*historyOf(m_bytes));
        QCOMPARE(m_transitions.size(), 4);
        m_records.emplace_back(recordingMagic().size(), 0);
        const std::string bytes = m_bytes.toStdString();
        for (format::Record record;
             format::frontRecord(bytes.substr(m_records.back().first), record) == format::Framing::Whole;) {
            m_records.emplace_back(m_records.back().first + record.bytes.size(),
                                   m_records.back().second + (record.kind == format::Kind::Transition));
        }
        QCOMPARE(m_records.back().first, m_bytes.size());
    }

    void aWholeOneHasNothingToSay() {
        const HistoryPtr history = historyOf(m_bytes);
        QCOMPARE(notesText(*history), "");
        QCOMPARE(history->ending, Ending::Exited);
        QCOMPARE(history->game.name, "hook-puppet");
    }

    void cutAtEveryByte() {
        for (qsizetype size = 1; size < m_bytes.size(); ++size) {
            const HistoryPtr history = historyOf(m_bytes.left(size));
            QCOMPARE(transitionsText(*history), m_transitions.mid(0, wholeBefore(size).second));
            QVERIFY2(notesText(*history).contains("cut short"), qPrintable(QString::number(size)));
            QCOMPARE(history->ending, Ending::Unknown);
        }
        QCOMPARE(readHistory("").error(), "it is empty");
    }

    void damageAtEveryByte() {
        for (qsizetype at = 0; at < m_bytes.size(); ++at) {
            for (const int flip : {0x01, 0x80, 0xFF}) {
                QByteArray bytes = m_bytes;
                bytes[at] = static_cast<char>(bytes[at] ^ flip);
                const Result<HistoryPtr> history = readHistory(bytes.toStdString());
                if (at < m_records.front().first) {
                    QVERIFY(!history);
                    QVERIFY2(history.error().find("damaged at byte offset " + std::to_string(at)) !=
                                 std::string::npos,
                             history.error().c_str());
                    continue;
                }
                const auto [offset, transitions] = wholeBefore(at);
                QVERIFY(history);
                QVERIFY2(notesText(**history).contains(QString("damaged at byte offset %1.").arg(offset)),
                         qPrintable(QString::number(at) + ": " + notesText(**history)));
                QCOMPARE(transitionsText(**history), m_transitions.mid(0, transitions));
            }
        }
    }

    void bytesAfterTheSealAreReported() {
        const HistoryPtr history = historyOf(m_bytes + m_bytes);
        QCOMPARE(transitionsText(*history), m_transitions);
        QVERIFY(notesText(*history).contains(QString("offset %1.").arg(m_bytes.size())));
    }

    void itMayArriveAByteAtATime() {
        StreamDecoder decoder("");
        std::string records;
        for (const char byte : m_bytes)
            decoder.feed({&byte, 1}, records);
        QVERIFY(!decoder.finish(records));
        QVERIFY(records == recordsOf(m_bytes));
    }

    void unknownKindsAndNewerMinorVersionsAreRead() {
        std::string records = recordsOf(m_bytes);
        records[sizeof(format::Header) + offsetof(format::Session, minor)] = 9;
        const format::Header unknown[] = {format::makeHeader(format::Kind{90}, 16), {}};
        records.insert(m_records[1].first - m_records[0].first, format::bytesOf(unknown, 2));
        QCOMPARE(transitionsText(*historyOf(recordingOf(records))), m_transitions);
    }

    void aNewerMajorVersionNamesBoth() {
        std::string records = recordsOf(m_bytes);
        records[sizeof(format::Header)] = 7;
        QCOMPARE(
            readHistory(recordingOf(records).toStdString()).error(),
            "it has format version 7.1, and this StateScope reads up to version 1; use a newer StateScope");
    }

    /// demo-game, self-play 1, forced to start in MainMenu.
    void aRecordingOfVersion1Opens() {
        const HistoryPtr history =
            historyOf(readFile(sourceFile("tests/fixtures/recordings/version-1.0.statescope")));
        QCOMPARE(notesText(*history), "");
        QCOMPARE(history->ending, Ending::Exited);
        QCOMPARE(history->now.frame, 420);
        QCOMPARE(history->transitions().size(), 15);
        const Graph graph = buildGraph({history}, "screens");
        QCOMPARE(edgesText(graph),
                 ">MainMenu:forced-switch_base*1 MainMenu>Options:push*1 Options>MainMenu:pop*1 "
                 "MainMenu>Loading:switch_base*1 Loading>Gameplay:switch_base*1 Gameplay>Inventory:push*1");
        QVERIFY(graph.nodes[0].picture && graph.nodes[0].picture->width == 240);
        QCOMPARE(graph.nodes[graph.findNode("Credits")].visits, 0);

        const Index screens = mainInstance(*history, findMachine(*history, "screens"));
        const Index last = history->instance(screens).transitions.back();
        QCOMPARE(askerOf(*history, last)->line, 104);
        QVERIFY(!callbacksOf(*history, last).at(0).derived);
        QVERIFY(!watchesAt(*history, screens, history->now).empty());
        QVERIFY(layersOf(*history, dispatchAt(*history, screens, history->now)).at(1).phases[1].stops);
    }

    /// demo-game, self-play 1, with `--bug crash`. The file is what qCompress() makes of the journal.
    void aJournalOfVersion1Opens() {
        const Sandbox sandbox;
        const QString journal = sandbox.write(
            "old.journal",
            qUncompress(readFile(sourceFile("tests/fixtures/recordings/version-1.0.journal.qz"))));
        const Finished shown = run(program("statescope"), {"show", journal});
        QCOMPARE(shown.exitCode, 0);
        for (const char* text : {"demo-game, crashed, 549 frames", "16 transitions", "Gameplay / Inventory",
                                 "pop, asked in frame 549 by play_screens.cpp:195 (bag closed)"})
            QVERIFY2(shown.out.contains(text), shown.out);
    }

    void aTransitionThatDoesNotFitIsRefused() {
        std::string records = recordsOf(linesOf("A"));
        format::append(records, format::Transition{{}, 1, 0, TransitionKind::Pop, 0, 5, 0, 0});
        QVERIFY(readHistory(recordingOf(records).toStdString()).error().find("makes no sense") !=
                std::string::npos);
    }

    void everyPartShowsWhatTheWholeDoes_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("a game") << recordScript(
            "push:Menu lifecycle:Menu:active lifecycle-end number:~:lives:3 number:Menu:row:2 log:one tick "
            "request:push:Level:menu.cpp:3:start tick lifecycle:Menu:inactive lifecycle-end replace:Level "
            "detail:cave "
            "lifecycle:Level:active lifecycle-end number:Level:coins:5 tick log:two input:Escape "
            "request:push:Pause:a.cpp:1 push:Pause "
            "lifecycle:Pause:active lifecycle-end tick open:guard shape:nested label:Guard_137 "
            "stack:Alive:Idle tick "
            "use:screens lifecycle:Pause:inactive lifecycle-end pop detail:boss tick use:guard "
            "stack:Alive:Run close "
            "use:screens lifecycle:Level:inactive lifecycle-end replace:Menu lifecycle:Menu:active "
            "lifecycle-end log:three tick");
        QTest::newRow("a cross-fade")
            << recordScript("stack:Old tick:5 stack:Old:New tick:5 log:a tick:5 stack:New tick");
        QTest::newRow("a swap under a fade") << recordScript(
            "stack:Menu:Old tick stack:Menu:Old:Fade tick stack:Menu:Fade tick stack:Menu:New:Fade tick "
            "stack:Menu:New:Next:Fade tick stack:Menu:Next:Fade tick stack:Menu:Next tick");
        QTest::newRow("times since 1970") << readFile(sourceFile("tests/fuzz/cases/json_lines/texts.jsonl"));
        QTest::newRow("times of days") << QByteArray(R"({"time_ns": 5, "stack": ["A"]}
            {"time_ns": 200000000000000, "stack": ["A", "B"]}
            {"time_ns": 300000000000000, "stack": ["C"]})");
        QTest::newRow("frames") << linesOf("5:A 9:A/B 9:A/B/C 20:A/C 30:A");
    }
    void everyPartShowsWhatTheWholeDoes() {
        QFETCH(QByteArray, bytes);
        const HistoryPtr whole = historyOf(bytes);
        std::set<int64_t> times{whole->now.timeNs};
        for (const Transition& made : whole->transitions())
            times.insert(made.timeNs);
        for (const Callback& callback : whole->callbacks())
            times.insert(callback.at.timeNs);
        for (const LogLine& line : whole->log())
            times.insert(line.at.timeNs);
        for (auto from = times.begin(); from != times.end(); ++from) {
            for (auto to = from; to != times.end(); ++to) {
                const Result<HistoryPtr> read = partOf(bytes, *from, *to);
                QVERIFY2(read, read.error().c_str());
                const History& part = **read;
                const Index first = momentAt(*whole, *from - 1).position;
                QCOMPARE(transitionsText(part),
                         transitionsText(*whole).mid(first, momentAt(*whole, *to).position - first));
                for (auto time = from; time != std::next(to); ++time)
                    QCOMPARE(sceneAt(part, *time), sceneAt(*whole, *time));
                QCOMPARE(part.startNs, *from);
                QCOMPARE(part.now.timeNs, *to);
                QCOMPARE(part.ending, *to == whole->now.timeNs ? whole->ending
                                      : whole->game.pid != 0   ? Ending::Running
                                                               : Ending::Unknown);
                QVERIFY(part.lost <= whole->lost && part.droppedLines <= whole->droppedLines);
                QVERIFY(std::ranges::includes(rulesOf(*whole), rulesOf(part)));
            }
        }
    }

    void aPartHasOnlyItsOwnStatesWithTheirPictures() {
        const QByteArray bytes =
            recordScript("recipe:cave:push,Level push:Splash tick:40 picture:8:8:0:0 replace:Menu tick:40 "
                         "picture:8:8:0:0 replace:Level tick:40 picture:8:8:0:0 log:before tick push:Pause "
                         "log:within tick switch:Menu tick");
        const HistoryPtr whole = historyOf(bytes);
        const HistoryPtr part = *partOf(bytes, whole->transition(3).timeNs, kMaxNs);
        QStringList states;
        for (const State& state : part->states())
            states += QString::fromStdString(state.name) + (state.picture ? " pictured" : "");
        QCOMPARE(states, QStringList({"Level pictured", "Pause", "Menu pictured"}));
        QCOMPARE(part->machine(0).recipes, std::vector<std::string>{"cave"});
        QCOMPARE(part->game.program, whole->game.program);
        QCOMPARE(part->log().size(), 1U);
        QCOMPARE(part->logLine(0).text, "within");
        QCOMPARE(part->lost + part->droppedLines, 0U);
        VERIFY_CONTAINS(notesText(*part), "This is a part of a longer history");
    }

    void aPartOfTextWithoutTimesGoesByTransitions() {
        const QByteArray bytes = linesOf("A A/B A/B/C A/B A");
        QCOMPARE(transitionsOf(**partOf(bytes, 2 * kStepNs, 3 * kStepNs)),
                 QStringList({"push A/B/C", "pop A/B"}));
        VERIFY_CONTAINS(QString::fromStdString(partOf(bytes, 9 * kStepNs, kMaxNs).error()),
                        "outside the history");
    }
};

QTEST_GUILESS_MAIN(TestRecording)
#include "test_recording.moc"
