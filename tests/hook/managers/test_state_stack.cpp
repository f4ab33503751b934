// What a game sees of StateStack. Built twice: with the hook, and with it compiled out.
#include "hook/managers/scripted_stack.h"
#include "support/sandbox.h"

#include <QTest>

#include <stdexcept>

using namespace testing;

class TestStateStack : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void callsBackInOrder() {
        ScriptedStack s;
        QVERIFY(s.stack.start("A"));
        QCOMPARE(s.calls(), "A active none, A topmost");
        QVERIFY(s.stack.push(s.b));
        QCOMPARE(s.calls(), "A obscured, B active A, B topmost");
        QVERIFY(s.stack.replace(std::string("C")));
        QCOMPARE(s.calls(), "B inactive, C active A, C topmost");
        QVERIFY(s.stack.pop());
        QCOMPARE(s.calls(), "C inactive, A topmost");

        s.pushQuietly({"B"});
        QVERIFY(s.stack.switchBase("C"));
        QCOMPARE(s.calls(), "B inactive, A inactive, C active none, C topmost");
        s.pushQuietly({"A"});
        QVERIFY(s.stack.clear());
        QCOMPARE(s.calls(), "A inactive, C inactive");
        QVERIFY(s.stack.empty());
    }

    void beginsANewVisitOfTheSameState() {
        ScriptedStack s;
        QVERIFY(s.stack.replace("A"));
        s.calls();
        QVERIFY(s.stack.replace("A"));
        QCOMPARE(s.calls(), "A inactive, A active none, A topmost");
        s.pushQuietly({"B"});
        QVERIFY(s.stack.switchBase("A"));
        QCOMPARE(s.calls(), "B inactive, A inactive, A active none, A topmost");
    }

    void passesEachPhaseThroughTheLayers() {
        ScriptedStack s;
        s.pushQuietly({"A", "B", "C"});
        s.c.keysPassed = 1;
        s.b.keysPassed = 0;
        s.b.simulationRate = 0;
        s.c.animationRate = 0.5;
        s.stack.update({1, 2, 3}, 4);
        s.stack.render();
        QCOMPARE(s.calls(), "C input 3, B input 1, A input 0, C simulate 4, B simulate 4, A simulate 0, "
                            "C animate 4, B animate 2, A animate 2, A render, B render, C render");
    }

    void refusesWhatCannotBeDone() {
        ScriptedStack s;
        QVERIFY(!s.stack.pop());
        QVERIFY(!s.stack.clear());
        s.pushQuietly({"A", "B"});
        QVERIFY(!s.stack.push("A"));
        QVERIFY(!s.stack.push("B"));
        QVERIFY(!s.stack.replace("A"));
        QVERIFY(!s.stack.switchBase("Nowhere"));
        QVERIFY(!s.stack.push(static_cast<const char*>(nullptr)));
        QCOMPARE(s.calls(), "");
        QCOMPARE(s.names(), "A/B");
    }

    void queuesUntilThePassEnds_data() {
        QTest::addColumn<QString>("phase");
        for (const char* phase : {"input", "simulate", "animate", "render"})
            QTest::newRow(phase) << phase;
    }
    void queuesUntilThePassEnds() {
        QFETCH(QString, phase);
        ScriptedStack s;
        s.pushQuietly({"A", "B"});
        ScriptedState& first = phase == "render" ? s.a : s.b;
        ScriptedState& last = phase == "render" ? s.b : s.a;
        QString seenByLast;
        first.once[phase.toStdString()] = [&] {
            s.stack.pop();
            s.stack.push("C");
        };
        last.once[phase.toStdString()] = [&] {
            seenByLast = s.names();
            s.log.clear();
        };
        s.stack.update({}, 1);
        s.stack.render();
        QCOMPARE(seenByLast, "A/B");
        QCOMPARE(s.log.mid(0, 5).join(", "), "B inactive, A topmost, A obscured, C active A, C topmost");
    }

    void queuesInsideLifeCycleCallbacks() {
        ScriptedStack s;
        s.pushQuietly({"A"});
        s.a.once["obscured"] = [&] { s.stack.push("C"); };
        s.b.once["active"] = [&] { s.stack.pop(); };
        s.stack.push("B");
        QCOMPARE(s.calls(), "A obscured, B active A, B topmost, B obscured, C active B, C topmost, "
                            "C inactive, B topmost");
    }

    void judgesByTheStackThatTheQueueWillLeave() {
        ScriptedStack s;
        s.pushQuietly({"A"});
        std::vector<bool> accepted;
        s.a.once["input"] = [&] {
            accepted = {s.stack.push("B"), s.stack.push("B"), s.stack.pop(),
                        s.stack.pop(),     s.stack.pop(),     s.stack.push("A")};
        };
        s.stack.update({}, 1);
        QCOMPARE(accepted, (std::vector{true, false, true, true, false, true}));
        QCOMPARE(s.names(), "A");
    }

    void cutsAnEndlessChainShort() {
        ScriptedStack s;
        s.a.always["topmost"] = [&] { s.stack.push("B"); };
        s.b.always["active"] = [&] { s.stack.pop(); };
        s.stack.push("A");
        QCOMPARE(s.log.filter("topmost").size(), 1000);
        s.a.always.clear();
        QVERIFY(s.stack.switchBase("C"));
    }

    void goesOnAfterACallbackThrows() {
        ScriptedStack s;
        s.pushQuietly({"A"});
        s.a.once["simulate"] = [&] {
            s.stack.push("B");
            throw std::runtime_error("the game's own");
        };
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, s.stack.simulate(1));
        QVERIFY(s.stack.push("C"));
        QCOMPARE(s.names(), "A/B/C");
    }

    void animatesInAndOut() {
        ScriptedStack s;
        s.b.slideSeconds = 2;
        s.b.animationRate = 0;
        s.pushQuietly({"A", "B"});
        const auto draw = [&](double seconds) {
            s.stack.animate(seconds);
            s.log.clear();
            s.stack.render();
            return s.calls();
        };
        QCOMPARE(draw(1), "A render, B in 1");
        QVERIFY(s.stack.animating());
        QCOMPARE(draw(1), "A render, B in 2");
        QCOMPARE(draw(1), "A render, B render");
        QVERIFY(!s.stack.animating());

        s.stack.pop();
        QCOMPARE(draw(1), "A render, B out 1");
        // A paused game only renders, and the slide stands still.
        s.stack.render();
        QCOMPARE(s.calls(), "A render, B out 1");
        s.stack.update({}, 0);
        QCOMPARE(s.calls(), "A input 0, A simulate 0, A animate 0");
        QCOMPARE(draw(1), "A render, B out 2");
        QCOMPARE(draw(1), "A render");
    }

    void keepsSeveralOutgoingStatesUntilTheyReturn() {
        ScriptedStack s;
        s.a.slideSeconds = s.b.slideSeconds = 5;
        s.pushQuietly({"A", "B"});
        s.stack.switchBase("C");
        s.calls();
        s.stack.render();
        QCOMPARE(s.calls(), "C render, A out 0, B out 0");
        s.pushQuietly({"A"});
        s.stack.render();
        QCOMPARE(s.calls(), "C render, A in 0, B out 0");
    }

    void loadsWhileTheFramesGoOn() {
        ScriptedStack s;
        Gate gate;
        std::thread::id loader;
        s.b.load = [&loader, wait = gate.job()] {
            loader = std::this_thread::get_id();
            return wait();
        };
        s.pushQuietly({"A"});
        QVERIFY(s.stack.push("B"));
        QVERIFY(!s.stack.push("B"));
        QVERIFY(s.stack.push("C"));
        s.calls();
        s.stack.simulate(1);
        QCOMPARE(s.calls(), "C simulate 1, A simulate 1");
        QVERIFY(s.stack.loading());

        gate.open();
        QVERIFY(QTest::qWaitFor(
            [&] {
                s.stack.simulate(1);
                return !s.stack.loading();
            },
            kPatienceMs));
        QCOMPARE(s.names(), "A/C/B");
        QVERIFY(loader != std::thread::id() && loader != std::this_thread::get_id());
    }

    void entersOnlyWhenReady() {
        ScriptedStack s;
        s.b.load = [] { return true; };
        s.b.ready = false;
        s.pushQuietly({"A"});
        s.stack.switchBase("B");
        s.stack.waitForLoads();
        s.stack.simulate(1);
        QCOMPARE(s.calls(), "A simulate 1");
        s.b.ready = true;
        s.stack.simulate(1);
        QCOMPARE(s.calls(), "A inactive, B active none, B topmost, B simulate 1");
    }

    void leavesTheStackAfterAFailedLoad() {
        ScriptedStack s;
        s.b.load = [] { return false; };
        s.c.load = []() -> bool { throw std::runtime_error("no such file"); };
        s.pushQuietly({"A"});
        s.stack.switchBase("B");
        s.stack.push("C");
        s.stack.waitForLoads();
        s.stack.simulate(1);
        QCOMPARE(s.calls(), "B failed, C failed, A simulate 1");
        QVERIFY(!s.stack.loading());
    }

    void cancelsLoadsOnANewBase() {
        ScriptedStack s;
        Gate gate;
        s.b.load = gate.job();
        s.pushQuietly({"A", "B"});
        s.stack.switchBase("C");
        QVERIFY(!s.stack.loading());
        gate.open();
        s.stack.waitForLoads();
        s.stack.simulate(1);
        QCOMPARE(s.names(), "C");
    }

    void neverOverlapsAStatesJobs() {
        std::atomic<int> ended = 0;
        std::atomic<int> endedBeforeSecond = -1;
        ScriptedStack s;
        Gate gate;
        s.b.load = [&ended, wait = gate.job()] { return wait() && ++ended; };
        s.stack.push("B");
        s.stack.cancelLoads();
        s.b.load = [&] { return (endedBeforeSecond = ended.load()) >= 0; };
        QVERIFY(s.stack.push("B"));
        s.stack.simulate(1);
        gate.open();
        s.stack.waitForLoads();
        s.stack.simulate(1);
        QCOMPARE(endedBeforeSecond.load(), 1);
        QCOMPARE(s.calls(), "B active none, B topmost, B simulate 1");
    }

    void forcesAStackWithItsLoads() {
        ScriptedStack s;
        bool loaded = false;
        s.b.load = [&] { return loaded = true; };
        s.b.ready = false;
        s.pushQuietly({"A"});
        QVERIFY(s.stack.force({"B", "C"}, "3"));
        QVERIFY(loaded);
        QCOMPARE(s.calls(), "B forced 3, C forced 3, A inactive, B active none, B topmost, B obscured, "
                            "C active B, C topmost");
    }

    void leavesTheStackIfForcingFails() {
        ScriptedStack s;
        s.pushQuietly({"A"});
        QVERIFY(!s.stack.force({}));
        QVERIFY(!s.stack.force({"B", "Nowhere"}));
        QVERIFY(!s.stack.force({"B", "C", "B"}));
        QCOMPARE(s.calls(), "");
        s.c.forcible = false;
        QVERIFY(!s.stack.force({"B", "C"}));
        s.c.forcible = true;
        s.c.load = [] { return false; };
        QVERIFY(!s.stack.force({"B", "C"}));
        QCOMPARE(s.calls(), "B forced, C forced, B forced, C forced, C failed");
        QCOMPARE(s.names(), "A");
    }
};

QTEST_GUILESS_MAIN(TestStateStack)
#include "test_state_stack.moc"
