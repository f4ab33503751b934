// Requests, callbacks, dispatches and watched values, as a real game reports them.
#include "history/evidence.h"
#include "history/queries.h"
#include "support/histories.h"
#include "words/labels.h"

#include <QTest>

using namespace inspector;
using namespace testing;

class TestEvidence : public QObject {
    Q_OBJECT

private slots:
    void requests_data() {
        QTest::addColumn<QString>("script");
        // For each request: the transition that applied it, or "pending" or "refused".
        QTest::addColumn<QString>("outcomes");
        QTest::newRow("after a fade") << "push:A request:push:B 90*( tick ) push:B"
                                      << "1";
        QTest::newRow("replace as pop and push") << "push:A request:replace:B pop push:B"
                                                 << "2";
        QTest::newRow("a whole queue in one sync")
            << "push:A request:pop request:push:B request:push:C stack:B:C"
            << "1 1 1";
        QTest::newRow("clear and the same base") << "stack:A:B request:clear request:push:A stack:A"
                                                 << "1 1";
        QTest::newRow("reordered") << "push:A request:push:B request:push:C push:C push:B"
                                   << "2 1";
        QTest::newRow("another state") << "push:A request:push:B push:C"
                                       << "pending";
        QTest::newRow("refused") << "push:A request:push:B refuse:1 push:B"
                                 << "refused";
        QTest::newRow("its twin refused late") << "push:A request:push:B request:push:B push:B refuse:1"
                                               << "refused 1";
    }
    void requests() {
        QFETCH(QString, script);
        const HistoryPtr history = historyOf(recordScript(script));
        QStringList outcomes;
        for (Index index = 0; index < history->requests().size(); ++index) {
            const Request& request = history->request(index);
            outcomes += request.outcome == Request::Outcome::Pending   ? "pending"
                        : request.outcome == Request::Outcome::Refused ? "refused"
                                                                       : QString::number(request.transition);
            if (request.outcome == Request::Outcome::Applied) {
                const std::vector<Index> applied = requestsOf(*history, request.transition);
                QCOMPARE(std::count(applied.begin(), applied.end(), index), 1);
            }
        }
        QTEST(outcomes.join(' '), "outcomes");
    }

    void theRequestIsWhoAsked() {
        const HistoryPtr history =
            historyOf(recordScript("change:push:A:0:script.cpp:1 request:push:B:script.cpp:2 tick tick "
                                   "change:push:B:0:script.cpp:5"));
        QCOMPARE(shortLocation(*askerOf(*history, 0)), "script.cpp:1");
        QCOMPARE(shortLocation(*askerOf(*history, 1)), "script.cpp:2");
        QCOMPARE(pendingRequestsAt(*history, 0, history->request(0).at), std::vector<Index>{0});
        QVERIFY(pendingRequestsAt(*history, 0, whenOf(*history, 1)).empty());
    }

    void callbacks_data() {
        QTest::addColumn<QString>("script");
        // By transition, separated by bars. A star marks a derived one.
        QTest::addColumn<QString>("callbacks");
        QTest::newRow("derived")
            << "push:A push:B pop push:C switch:D"
            << "A.active* A.topmost*|A.obscured* B.active* B.topmost*|B.inactive* A.topmost*|"
               "A.obscured* C.active* C.topmost*|C.inactive* A.inactive* D.active* D.topmost*";
        QTest::newRow("before and after the change")
            << "push:A lifecycle:A:active lifecycle:A:inactive replace:B lifecycle:B:active"
            << "A.active A.topmost*|A.inactive B.active B.topmost*";
        QTest::newRow("in the game's own order")
            << "push:A tick replace:B lifecycle:B:active lifecycle:A:inactive"
            << "A.active* A.topmost*|B.active A.inactive B.topmost*";
        QTest::newRow("a pop inside an enter callback")
            << "push:A tick push:B lifecycle:B:active pop lifecycle:B:inactive lifecycle:A:topmost "
               "lifecycle:B:topmost"
            << "A.active* A.topmost*|A.obscured* B.active B.topmost|B.inactive A.topmost";
    }
    void callbacks() {
        QFETCH(QString, script);
        const HistoryPtr history = historyOf(recordScript(script));
        std::vector<std::string> transitions;
        for (Index t = 0; t < history->transitions().size(); ++t) {
            std::vector<std::string> words;
            for (const CallbackView& callback : callbacksOf(*history, t)) {
                words.push_back(history->state(callback.state).name + '.' +
                                std::string(nameOf(callback.kind)) + (callback.derived ? "*" : ""));
            }
            transitions.push_back(joined(words, " "));
        }
        QTEST(QString::fromStdString(joined(transitions, "|")), "callbacks");
    }

    void aTimedCallbackIsTheCostOfEntering() {
        const HistoryPtr history =
            historyOf(recordScript("push:A lifecycle:A:active sleep:5 lifecycle-end tick"));
        QVERIFY(callbacksOf(*history, 0)[0].durationNs >= 5'000'000);
        QCOMPARE(buildGraph({history}, "screens").nodes[0].enterCostNs,
                 callbacksOf(*history, 0)[0].durationNs);
    }

    void dispatchesTellWhoStoppedAPhase() {
        const HistoryPtr history = historyOf(recordScript("push:Game tick dispatch:0:simulate:2 push:Pause "
                                                          "3*( tick dispatch:1:input:1 dispatch:1:simulate:2 "
                                                          "dispatch:0:simulate:0 ) tick pop tick"));
        const std::vector<LayerView> paused =
            layersOf(*history, dispatchAt(*history, 0, whenOf(*history, 1)));
        QCOMPARE(paused.size(), 2);
        QVERIFY(paused[1].phases[0].stops && paused[1].phases[1].stops);
        QVERIFY(!paused[0].phases[0].reached);
        QVERIFY(paused[0].phases[1].reached);
        const std::vector<LayerView> playing =
            layersOf(*history, dispatchAt(*history, 0, whenOf(*history, 0)));
        QCOMPARE(playing.size(), 1);
        QCOMPARE(playing[0].phases[1].amount, 2);
    }

    void aRequestSeesTheInputOfItsOwnFrame() {
        const HistoryPtr history = historyOf(recordScript(
            "push:Game 3*( tick dispatch:0:input:0 ) tick dispatch:0:input:2 request:pop pop tick"));
        QCOMPARE(layersOf(*history, dispatchAt(*history, 0, history->request(0).at)).at(0).phases[0].amount,
                 2);
    }

    void watchesShowWhatChanged() {
        const HistoryPtr history =
            historyOf(recordScript("number:~:level:2 number:Game:health:65 push:Game number:Game:health:40.5 "
                                   "push:Pause switch:Menu push:Help"));
        const auto at = [&](Index t) {
            std::vector<std::string> words;
            for (const WatchView& watch : watchesAt(*history, 0, whenOf(*history, t)))
                words.push_back(watch.name + '=' + watch.value + (watch.was ? " was " + *watch.was : ""));
            std::sort(words.begin(), words.end());
            return joined(words, ", ");
        };
        QCOMPARE(at(0), "health=65, level=2");
        QCOMPARE(at(1), "health=40.5 was 65, level=2");
        QCOMPARE(at(2), "health=40.5, level=2");
        QCOMPARE(at(3), "level=2");
    }

    void whatAValueWasIsFromATransition() {
        const HistoryPtr history =
            historyOf(recordScript("number:~:hp:9 push:Game number:~:hp:8 number:~:hp:7 push:Pause tick "
                                   "number:~:hp:6 number:~:hp:5"));
        QCOMPARE(watchesAt(*history, 0, whenOf(*history, 1)).at(0).was.value_or(""), "9");
        QCOMPARE(watchesAt(*history, 0, history->now).at(0).value, "5");
        QCOMPARE(watchesAt(*history, 0, history->now).at(0).was.value_or(""), "7");
    }

    void returnedIdsFollowTheCursor() {
        const HistoryPtr history = historyOf(recordScript("declare:1:A declare:2:B declare:0 returned:1 tick "
                                                          "returned:0 tick returned:2 tick returned:0 tick"));
        QCOMPARE(returnedIdAt(*history, 0, whenOf(*history, 0)), 1);
        QCOMPARE(returnedIdAt(*history, 0, whenOf(*history, 1)), 2);
        QCOMPARE(returnedIdAt(*history, 0, history->now), 0);
    }
};

QTEST_GUILESS_MAIN(TestEvidence)
#include "test_evidence.moc"
