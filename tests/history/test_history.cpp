// The history's stacks, visits and graph, against plain models of them.
#include "base/cutting.h"
#include "base/spelling.h"
#include "history/build/history_builder.h"
#include "history/queries.h"
#include "support/histories.h"
#include "support/sandbox.h"
#include "words/labels.h"

#include <QRandomGenerator>
#include <QTest>

#include <map>

using namespace inspector;
using namespace testing;

namespace {

/// One stack a frame, each unlike the one before.
QStringList randomStacks(quint32 seed, int count) {
    QRandomGenerator random(seed);
    QStringList stacks;
    QStringList stack;
    while (stacks.size() < count) {
        const QString name(QChar('A' + random.bounded(6)));
        const int choice = random.bounded(10);
        if (choice < 4 && stack.size() < 6)
            stack.append(name);
        else if (choice < 7 && !stack.isEmpty())
            stack.removeLast();
        else if (choice == 7 && !stack.isEmpty())
            stack.removeAt(random.bounded(static_cast<int>(stack.size())));
        else if (choice == 8 && !stack.isEmpty())
            stack.move(0, stack.size() - 1);
        else
            stack = {name};
        if (stacks.isEmpty() || stack.join('/') != stacks.last())
            stacks.append(stack.join('/'));
    }
    return stacks;
}

QByteArray framedLines(const QStringList& stacks, qsizetype count) {
    QStringList words;
    for (qsizetype i = 0; i < count; ++i)
        words.append(QString::number(i + 1) + ':' + stacks[i]);
    return linesOf(words.join(' '));
}

QString nodesText(const Graph& graph) {
    QStringList nodes;
    for (const GraphNode& node : graph.nodes)
        nodes += QString::fromStdString(node.name) + '*' + QString::number(node.visits);
    return nodes.join(' ');
}

} // namespace

class TestHistory : public QObject {
    Q_OBJECT

private slots:
    void snapshotsOfAVectorNeverChange() {
        QRandomGenerator random(1);
        SharedVector<std::string> vector;
        std::vector<std::string> model;
        std::vector<std::pair<SharedVector<std::string>, std::vector<std::string>>> snapshots;
        for (int step = 0; step < 2000; ++step) {
            const int choice = random.bounded(20);
            if (choice == 0) {
                snapshots.emplace_back(vector, model);
            } else if (choice < 10 || model.empty()) {
                model.push_back(std::to_string(step));
                QCOMPARE(vector.append(model.back()), model.size() - 1);
            } else {
                const Index at = random.bounded(vector.size());
                vector.edit(at) = model[at] = std::to_string(-step);
            }
        }
        for (const auto& [snapshot, expected] : snapshots) {
            std::vector<std::string> seen;
            for (const std::string& item : snapshot)
                seen.push_back(item);
            QCOMPARE(seen, expected);
        }
    }

    void aSnapshotKeepsItsOwnPast() {
        HistoryBuilder builder;
        const std::string first = recordsOf(linesOf("1:A 2:A/B"));
        const std::string all = recordsOf(linesOf("1:A 2:A/B 5:A 6:C"));
        QVERIFY(!builder.add(first));
        const HistoryPtr early = builder.snapshot();
        QVERIFY(!builder.add(std::string_view(all).substr(first.size())));
        QCOMPARE(pathOf(*early, early->instance(0).top), "A/B");
        QVERIFY(!endOf(*early, 1));
        QCOMPARE(edgesText(buildGraph({early}, "screens")), ">A:push*1 A>B:push*1");
        QCOMPARE(endOf(builder.history(), 1).value_or(When{}).frame, 5);
    }

    void stacksAndBarsEqualAReplay() {
        for (quint32 seed = 1; seed <= 5; ++seed) {
            const QStringList stacks = randomStacks(seed, 300);
            const HistoryPtr history = historyOf(framedLines(stacks, stacks.size()));
            const std::vector<Bar> bars = barsBetween(*history, 0, 0, kMaxNs, 0);
            for (Index t = 0; t + 1 < stacks.size(); ++t) {
                const int64_t timeNs = whenOf(*history, t).timeNs + kFrameNs / 2;
                QCOMPARE(pathOf(*history, topAt(*history, 0, momentAt(*history, timeNs))), stacks[t]);
                std::map<Index, QString> drawn;
                for (const Bar& bar : bars) {
                    if (bar.beginNs <= timeNs && timeNs < bar.endNs)
                        drawn[bar.depth] += history->stateOfVisit(bar.visit).name.c_str();
                }
                QStringList names;
                for (const auto& [depth, name] : drawn)
                    names += name;
                QCOMPARE(names.join('/'), stacks[t]);
            }
        }
    }

    void coarseBarsAreFewAndKeepLongVisits() {
        QStringList stacks;
        for (int i = 0; i < 2000; ++i)
            stacks += i % 2 == 0 ? "Game" : "Game/Flash";
        const HistoryPtr history = historyOf(framedLines(stacks, stacks.size()) + linesOf("2001:Over 4000:"));
        const std::vector<Bar> bars = barsBetween(*history, 0, 0, kMaxNs, 101 * kFrameNs);
        QVERIFY(bars.size() <= 24);
        QCOMPARE(bars.front().beginNs, kFrameNs);
        QCOMPARE(bars.front().endNs, 2001 * kFrameNs);
        QCOMPARE(history->stateOfVisit(bars.back().visit).name, "Over");
        QCOMPARE(bars.back().endNs, 4000 * kFrameNs);
    }

    void aRangeOfAllTimeGivesTheWholeGraph() {
        const QStringList stacks = randomStacks(7, 400);
        QStringList words;
        for (qsizetype i = 0; i < stacks.size(); ++i)
            words.append(QString::number(i / 3) + ':' + stacks[i]);
        const HistoryPtr history = historyOf(linesOf(words.join(' ')));
        const Graph whole = buildGraph({history}, "screens");
        const Graph ranged = buildGraph({history}, "screens", {.fromNs = 0});
        QCOMPARE(edgesText(ranged), edgesText(whole));
        QCOMPARE(nodesText(ranged), nodesText(whole));
        for (size_t node = 0; node < whole.nodes.size(); ++node) {
            QCOMPARE(ranged.nodes[node].totalNs, whole.nodes[node].totalNs);
            QCOMPARE(ranged.nodes[node].longestNs, whole.nodes[node].longestNs);
        }
    }

    void edges_data() {
        QTest::addColumn<QString>("stacks");
        QTest::addColumn<QString>("edges");
        QTest::newRow("refilled from depth 1") << "1:A 2: 2:B"
                                               << ">A:push*1 A>B:replace*1";
        QTest::newRow("refilled from deeper") << "1:A/B 2: 2:C"
                                              << ">B:push*1 B>C:switch_base*1";
        QTest::newRow("refilled later") << "1:A 2: 3:B"
                                        << ">A:push*1 A>:pop*1 >B:push*1";
        QTest::newRow("frames unknown") << "A  B"
                                        << ">A:push*1 A>:pop*1 >B:push*1";
        QTest::newRow("kinds of a sync")
            << "A A/B A/C D/E E/D E"
            << ">A:push*1 A>B:push*1 B>C:replace*1 C>E:switch_base*1 E>D:rearrange*1 D>E:pop*1";
    }
    void edges() {
        QFETCH(QString, stacks);
        QTEST(edgesText(buildGraph({historyOf(linesOf(stacks))}, "screens")), "edges");
    }

    void realGamesComeOutInPlayOrder() {
        const HistoryPtr book = historyOf(readFile(sourceFile("tests/fixtures/histories/sfml-book.jsonl")));
        const Graph graph = buildGraph({book}, "states");
        QCOMPARE(graph.transitions, 13);
        QCOMPARE(nodesText(graph), "TitleState*1 MenuState*2 SettingsState*1 GameState*1 PauseState*2");
        uint64_t counts = 0;
        for (const GraphEdge& edge : graph.edges)
            counts += edge.count;
        QCOMPARE(counts, 10);
        QCOMPARE(graph.nodes[4].totalNs, (70 + 116) * kFrameNs);
        QCOMPARE(graph.nodes[4].longestNs, 116 * kFrameNs);
        QCOMPARE(graph.nodes[1].endedHere, 1);
    }

    void runsAddUpAndFiltersChoose() {
        const std::vector runs{historyOf(linesOf("1:A 2:B 3:C 4:D")), historyOf(linesOf("1:A 2:B 3:E"))};
        const Graph all = buildGraph(runs, "screens");
        QCOMPARE(edgesText(all), ">A:push*2 A>B:replace*2 B>C:replace*1 C>D:replace*1 B>E:replace*1");
        QCOMPARE(all.nodes[all.findNode("D")].endedHere, 1);
        QCOMPARE(all.nodes[all.findNode("E")].colour, colourOf("E", Shape::Stack));
        QCOMPARE(nodesText(buildGraph(runs, "screens", {.minCount = 2})), "A*2 B*2");
        QCOMPARE(nodesText(buildGraph(runs, "screens", {.around = "D"})), "C*1 D*1");
        QCOMPARE(nodesText(buildGraph(runs, "screens", {.around = "D", .radius = 2})), "B*2 C*1 D*1");
        const Graph late = buildGraph({runs[0]}, "screens", {.fromNs = 4 * kFrameNs});
        QCOMPARE(edgesText(late), "C>D:replace*1");
    }

    void instancesAreCountedAtAnyMoment() {
        const HistoryPtr history =
            historyOf(R"({"machine": "enemy", "instance": 1, "frame": 1, "stack": ["Idle"]}
            {"machine": "enemy", "instance": 2, "frame": 2, "stack": ["Idle"]}
            {"machine": "enemy", "instance": 2, "frame": 3, "stack": ["Idle", "Chase"]}
            {"type": "close", "machine": "enemy", "instance": 1, "frame": 4})");
        const auto counts = [&](int64_t frame) {
            QStringList text;
            for (const Occupancy& state : occupancyAt(*history, 0, momentAt(*history, frame * kFrameNs)))
                text += QString("%1/%2").arg(state.topmost).arg(state.present);
            return text.join(' ');
        };
        QCOMPARE(counts(1), "1/1 0/0");
        QCOMPARE(counts(3), "1/2 1/1");
        QCOMPARE(counts(4), "0/1 1/1");
        QCOMPARE(mainInstance(*history, 0), 1);
        QVERIFY(!isOpenAt(*history, 0, history->now));
        QCOMPARE(pathOf(*history, topAt(*history, 0, history->now)), "Idle");
    }

    void machinesComeInTheOrderOpened() {
        const HistoryPtr history = historyOf(R"({"type": "declare", "machine": "enemy", "state": "Idle"})"
                                             "\n" +
                                             linesOf("Menu"));
        QCOMPARE(joined(machineNames({history}), " "), "screens enemy");
    }

    void wording() {
        QCOMPARE(formatDuration(3'200), "3 µs");
        QCOMPARE(formatDuration(1'940'000), "1.9 ms");
        QCOMPARE(formatDuration(999'800'000), "1.0 s");
        QCOMPARE(formatDuration(68 * kStepNs), "1:08");
        QCOMPARE(formatDuration(12 * kFrameNs, Clock::Frames), "12 frames");
        QCOMPARE(formatTime(3'773'050'000'000), "1:02:53.0");
        QCOMPARE(formatCount(1'234'567), "1,234,567");
        QCOMPARE(validUtf8("a\xC3(\xED\xA0\x80é"), "a\uFFFD(\uFFFD\uFFFD\uFFFDé");
        QCOMPARE(printable("\x1B[2J\xC2\x9B\n"), "\\u001b[2J\\u009b\\n");
        QCOMPARE(quotedName("a \"b\""), "\"a \\\"b\\\"\"");
        QCOMPARE(nearestName("Pasue", {"Menu", "Pause", "Play"}), "Pause");
        QVERIFY(isNearMiss("Mneu", "Menu"));
        QVERIFY(!isNearMiss("Level2", "Level1"));
    }

    void textIsCutBetweenCharacters() {
        QCOMPARE(std::string(cutTo("a😀b", 4)), "a");
        QCOMPARE(std::string(cutTo("a😀b", 5)), "a😀");
        QCOMPARE(abridged("a😀b", 4), "a😀b");
        QCOMPARE(abridged("a😀b", 3), "a😀…");
        QCOMPARE(abridged("a😀b", 2), "a…");
        QCOMPARE(abridged("ab😀c", 1, 2), "a…c");
    }
};

QTEST_GUILESS_MAIN(TestHistory)
#include "test_history.moc"
