// What a game sees of StateMachine. Built twice: with the hook, and with it compiled out.
#include "hook/managers/scripted_machine.h"
#include "support/sandbox.h"

#include <QTest>

using namespace testing;

class TestStateMachine : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void updatesAndRendersAndThenChanges() {
        ScriptedMachine s;
        QVERIFY(s.machine.start(Id::A));
        QCOMPARE(s.calls(), "A initialise, A active");
        QVERIFY(s.machine.frame(2));
        QCOMPARE(s.calls(), "A update 2, A render");
        s.a.next = [] { return Id::B; };
        QVERIFY(s.machine.frame(2));
        QCOMPARE(s.calls(), "A update 2, A render, A inactive, B initialise, B active");
        QCOMPARE(s.machine.active(), &s.b);
    }

    void initialisesOnce() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.machine.switchTo(Id::B);
        s.calls();
        s.b.next = [&] { return s.b.go(Id::A, "back"); };
        s.machine.frame(1);
        QCOMPARE(s.calls(), "B update 1, B render, B inactive, A active");
    }

    void startsInAnyState() {
        ScriptedMachine s;
        s.machine.frame(1);
        s.machine.render();
        QVERIFY(!s.machine.start(Id::Unregistered));
        QVERIFY(s.machine.start(Id::C));
        QCOMPARE(s.calls(), "C initialise, C active");
    }

    void quitsWhenAsked() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.calls();
        s.a.next = [&] { return s.a.quit(); };
        QVERIFY(!s.machine.frame(1));
        QVERIFY(!s.machine.running());
        QVERIFY(!s.machine.frame(1));
        QCOMPARE(s.calls(), "A update 1, A render");
    }

    void refusesAnUnregisteredId() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.calls();
        s.a.next = [] { return Id::Unregistered; };
        QVERIFY(s.machine.frame(1));
        QCOMPARE(s.calls(), "A update 1, A render");
        QVERIFY(s.machine.refusedId() == Id::Unregistered);
        s.machine.frame(1);
        QVERIFY(!s.machine.refusedId());
    }

    void onlyRendersWhilePaused() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.calls();
        s.machine.render();
        QCOMPARE(s.calls(), "A render");
    }

    void holdsASwitchUntilTheCallbackEnds() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.calls();
        s.a.next = [&] {
            s.machine.switchTo(Id::C);
            return Id::B;
        };
        s.c.whenActive = [&] {
            s.machine.switchTo(Id::A);
            s.log << "C goes on";
        };
        s.machine.frame(1);
        QCOMPARE(s.calls(),
                 "A update 1, A render, A inactive, C initialise, C active, C goes on, C inactive, A active");
    }

    void survivesAnEndlessChain() {
        ScriptedMachine s;
        s.a.whenActive = [&] { s.machine.switchTo(Id::B); };
        s.b.whenActive = [&] { s.machine.switchTo(Id::A); };
        s.machine.start(Id::A);
        QCOMPARE(s.log.filter(" active").size(), 1000);
    }

    void forcesAState() {
        ScriptedMachine s;
        s.machine.start(Id::A);
        s.calls();
        QVERIFY(s.machine.force(Id::A, "again"));
        QCOMPARE(s.calls(), "A forced again, A inactive, A active");
        s.b.forcible = false;
        QVERIFY(!s.machine.force(Id::B, "7"));
        QCOMPARE(s.calls(), "B forced 7");
    }

    void takesIntegerIds() {
        struct Counting : statescope::MachineState<> {
            int update(double) override { return id() - 5; }
        };
        statescope::StateMachine<> machine("integers");
        machine.add<Counting>(2, "two");
        machine.add(-3, "minus three", std::make_unique<Counting>());
        machine.start(2);
        machine.frame(1);
        QCOMPARE(machine.active()->name(), "minus three");
    }
};

QTEST_GUILESS_MAIN(TestStateMachine)
#include "test_state_machine.moc"
