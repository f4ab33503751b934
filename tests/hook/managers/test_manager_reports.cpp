// What an inspector sees of StateStack and StateMachine, and what it can make them do.
#include "history/evidence.h"
#include "history/queries.h"
#include "hook/managers/scripted_machine.h"
#include "hook/managers/scripted_stack.h"
#include "support/observing.h"
#include "words/labels.h"

#include <QTest>

#include <random>

using namespace testing;
using inspector::History;
using inspector::Index;
using inspector::Request;

namespace {

Index instanceOf(const History& history, const char* machine) {
    return inspector::mainInstance(history, inspector::findMachine(history, machine));
}

/// "applied", "pending", or the reason for a refusal.
QStringList outcomesOf(const History& history, const char* machine) {
    QStringList outcomes;
    for (const Index index : history.instance(instanceOf(history, machine)).requests) {
        const Request& request = history.request(index);
        outcomes << (request.outcome == Request::Outcome::Applied   ? "applied"
                     : request.outcome == Request::Outcome::Refused ? request.refusal.c_str()
                                                                    : "pending");
    }
    return outcomes;
}

/// Only those that the game reported and timed.
QString timedCallbacksOf(const History& history, Index transition) {
    QStringList callbacks;
    for (const inspector::CallbackView& callback : inspector::callbacksOf(history, transition)) {
        if (!callback.derived && callback.durationNs >= 0)
            callbacks << QString::fromStdString(history.state(callback.state).name + ' ' +
                                                std::string(inspector::nameOf(callback.kind)));
    }
    return callbacks.join(", ");
}

void runFrames(Stack& stack, int frames, const Keys& keys = {}) {
    for (; frames > 0; --frames) {
        if (statescope::tick())
            stack.update(Keys(keys), 0.5);
        stack.render();
    }
}

/// Asks for one operation, unless that would be the game's own mistake.
void askAtRandom(ScriptedStack& s, std::mt19937& random, bool mayPop) {
    const char* state = std::array{"A", "B", "C"}[random() % 3];
    const auto choice = random() % 8;
    if (choice < 3)
        s.stack.push(state);
    else if (choice < 5 && mayPop)
        s.stack.pop();
    else if (choice == 5)
        s.stack.replace(state);
    else if (choice == 6)
        s.stack.switchBase(state);
    else if (choice == 7)
        s.stack.clear();
}

} // namespace

class TestManagerReports : public QObject {
    Q_OBJECT

    OwnInspector m_inspector;

private slots:
    void stackReportsATransitionWhole() {
        ScriptedStack s("whole");
        s.stack.start("A");
        const uint32_t line = __LINE__ + 1;
        s.a.once["input"] = [&] { s.stack.push("B", std::string("Escape ") + "pressed"); };
        runFrames(s.stack, 2);

        const auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "whole"), "push A, push A/B");
        const Index push = transitionsOf(*history, "whole").back();
        QCOMPARE(timedCallbacksOf(*history, push), "A obscured, B active, B topmost");
        QCOMPARE(inspector::requestsOf(*history, push).size(), 1U);
        const inspector::Context* asker = inspector::askerOf(*history, push);
        QVERIFY(asker);
        QCOMPARE(asker->file, __FILE__);
        QCOMPARE(asker->line, line);
        QCOMPARE(asker->reason, "Escape pressed");

        const Index machine = inspector::findMachine(*history, "whole");
        const Index unvisited = inspector::findState(*history, machine, "C");
        QVERIFY(unvisited != inspector::kNone && history->state(unvisited).declared);
        QVERIFY(history->machine(machine).forcesStacks);
    }

    void statesGiveTheirDetails() {
        ScriptedStack s("detailed");
        s.a.once["forced"] = [&] { s.a.detail("forced"); };
        s.b.once["active"] = [&] { s.b.detail("shop"); };
        QVERIFY(m_inspector.force("detailed:A/B").ok);
        s.a.detail("while covered");
        s.stack.pop();
        s.stack.push("B");
        ScriptedMachine m("detailed too");
        m.b.detail("ahead");
        m.a.whenActive = [&] { m.a.detail("at once"); };
        m.machine.switchTo(Id::A);
        m.machine.switchTo(Id::B);

        const auto history = m_inspector.history();
        QStringList details;
        for (const char* machine : {"detailed", "detailed too"}) {
            for (const Index made : transitionsOf(*history, machine)) {
                const Index visit = history->layer(history->transition(made).after).visit;
                details << std::string(
                               inspector::detailAt(*history, visit, inspector::whenOf(*history, made)))
                               .c_str();
            }
        }
        QCOMPARE(details.join(','), "forced,shop,forced,,at once,ahead");
        const Index bottom = history->transition(transitionsOf(*history, "detailed")[0]).after;
        QCOMPARE(inspector::detailOf(*history, history->layer(bottom).visit), "while covered");
    }

    void stackReportsWhatReachedEachLayer() {
        ScriptedStack s("layers");
        s.pushQuietly({"A", "B"});
        s.b.keysPassed = 0;
        s.b.simulationRate = 0;
        runFrames(s.stack, 3, {1, 2});

        const auto history = m_inspector.history();
        const auto layers = inspector::layersOf(
            *history, inspector::dispatchAt(*history, instanceOf(*history, "layers"), history->now));
        QStringList amounts;
        for (const inspector::LayerView& layer : layers) {
            amounts << QString("%1 %2 %3 #%4")
                           .arg(layer.phases[STATESCOPE_INPUT].amount)
                           .arg(layer.phases[STATESCOPE_SIMULATE].amount)
                           .arg(layer.phases[STATESCOPE_ANIMATE].amount)
                           .arg(layer.drawOrder);
        }
        QCOMPARE(amounts, (QStringList{"0 0 0.5 #1", "2 0.5 0.5 #2"}));
    }

    void stackSaysWhyItRefuses() {
        ScriptedStack s("refusals");
        s.c.load = [] { return false; };
        s.pushQuietly({"A", "A", "Nowhere", "C", "C"});
        s.stack.waitForLoads();
        runFrames(s.stack, 2);
        s.stack.push("C");
        s.stack.clear();
        runFrames(s.stack, 700);
        QCOMPARE(rulesFiring(*m_inspector.history(), "refusals"), QStringList());

        s.stack.pop();
        const auto history = m_inspector.history();
        QCOMPARE(
            outcomesOf(*history, "refusals"),
            (QStringList{"applied", "the state is already on the stack", "no state of this name was added",
                         "the state is already loading", "its background load failed",
                         "its background load was cancelled", "applied", "the stack is empty"}));
        QCOMPARE(rulesFiring(*history, "refusals"), QStringList{"pop-empty"});
    }

    void aLongLoadIsNeitherLostNorARace() {
        ScriptedStack s("long-load");
        Gate gate;
        s.b.load = gate.job();
        s.pushQuietly({"A"});
        s.stack.switchBase("B", "level chosen");
        runFrames(s.stack, 2000, {1});
        s.a.once["input"] = [&] { s.stack.push("C"); };
        runFrames(s.stack, 1, {1});
        gate.open();
        s.stack.waitForLoads();
        runFrames(s.stack, 2);

        const auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "long-load"), "push A, push A/C, switch_base B");
        QCOMPARE(inspector::askerOf(*history, transitionsOf(*history, "long-load").back())->reason,
                 "level chosen");
        QCOMPARE(rulesFiring(*history, "long-load"), QStringList());
    }

    void randomPlayIsReportedExactlyAndYieldsNoFinding() {
        ScriptedStack s("random");
        std::mt19937 random(2024);
        QStringList stacks;
        for (ScriptedState* state : {&s.a, &s.b, &s.c}) {
            state->keysPassed = 0;
            state->always["topmost"] = [&] { stacks << s.names(); };
        }
        s.c.load = [] { return true; };
        for (int round = 0; round < 400; ++round) {
            const auto burst = [&] {
                askAtRandom(s, random, !s.stack.empty());
                askAtRandom(s, random, false);
            };
            if (auto* top = static_cast<ScriptedState*>(s.stack.top()))
                top->once[std::array{"input", "simulate", "render"}[random() % 3]] = burst;
            else
                burst();
            s.stack.waitForLoads();
            runFrames(s.stack, 3, {1});
        }
        runFrames(s.stack, 700);

        const auto history = m_inspector.history();
        QStringList reported;
        for (const Index index : transitionsOf(*history, "random")) {
            QCOMPARE(inspector::requestsOf(*history, index).size(), 1U);
            reported << pathOf(*history, history->transition(index).after);
        }
        reported.removeAll("");
        QVERIFY(stacks.size() > 200);
        QCOMPARE(reported, stacks);
        QVERIFY(!outcomesOf(*history, "random").contains("pending"));
        QCOMPARE(rulesFiring(*history, "random"), QStringList());
    }

    void stackCanBeForcedEvenWhilePaused() {
        ScriptedStack s("forced");
        s.b.load = [] { return true; };
        s.pushQuietly({"A"});
        QVERIFY(m_inspector.force("forced:C").ok);
        QVERIFY(m_inspector.pause().ok);
        s.calls();
        const bool forced = m_inspector.force("forced:B/A=7").ok;
        runFrames(s.stack, 1);
        QVERIFY(m_inspector.resume().ok);
        QVERIFY(forced);
        QCOMPARE(s.calls(), "B forced 7, A forced 7, C inactive, B active none, B topmost, B obscured, "
                            "A active B, A topmost, B render, A render");

        s.c.forcible = false;
        QVERIFY(!m_inspector.force("forced:C").ok);
        QVERIFY(!m_inspector.force("forced:A/A").ok);
        const auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "forced"),
                 "push A, forced switch_base C, forced switch_base B, forced push B/A");
        QCOMPARE(rulesFiring(*history, "forced"), QStringList());
    }

    void aRecipesLoadCountsAsForced() {
        ScriptedStack s("recipe");
        s.b.load = [] { return true; };
        s.stack.machine().recipe("jump", [&] { return s.stack.switchBase("B"); });
        QVERIFY(m_inspector.force("recipe:jump").ok);
        QCOMPARE(storyOf(*m_inspector.history(), "recipe"), "forced switch_base B");
    }

    void machineReportsATransitionWhole() {
        ScriptedMachine s("returning");
        s.machine.start(Id::A);
        const uint32_t line = __LINE__ + 1;
        s.a.next = [&] { return s.a.go(Id::B, "done"); };
        statescope::tick();
        s.machine.frame(1);
        statescope::tick();

        auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "returning"), "returned A, returned B");
        const Index change = transitionsOf(*history, "returning").back();
        QCOMPARE(timedCallbacksOf(*history, change), "A inactive, B active");
        const inspector::Context* asker = inspector::askerOf(*history, change);
        QVERIFY(asker);
        QCOMPARE(asker->line, line);
        QCOMPARE(asker->reason, "done");
        QCOMPARE(asker->returnedId, static_cast<int>(Id::B));
        QCOMPARE(rulesFiring(*history, "returning"), QStringList());

        s.b.next = [] { return Id::Unregistered; };
        s.machine.frame(1);
        QCOMPARE(rulesFiring(*m_inspector.history(), "returning"), QStringList{"unknown-id"});
    }

    void nestedMachineGoesFromPathToPath() {
        QStringList log;
        statescope::StateMachine<Id> machine("paths");
        machine.add<ReturningState>(Id::A, "Ground/Idle", log);
        machine.setShape(STATESCOPE_NESTED);
        machine.setLabel("Ada");
        machine.add<ReturningState>(Id::B, "Ground/Run", log);
        machine.add<ReturningState>(Id::C, "Dead", log);
        for (const Id id : {Id::A, Id::B, Id::B, Id::C, Id::A}) {
            machine.switchTo(id);
            machine.frame(1);
            statescope::tick();
        }
        QVERIFY(m_inspector.force("paths:Ground/Run").ok);
        QVERIFY(!m_inspector.force("paths:Run").ok);
        statescope::tick();

        const auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "paths"),
                 "returned Ground/Idle, returned Ground/Run, replace Ground/Run, returned Dead, "
                 "returned Ground/Idle, forced returned Ground/Run");
        const Index paths = inspector::findMachine(*history, "paths");
        QCOMPARE(history->machine(paths).states.size(), 4U);
        QCOMPARE(history->state(inspector::findState(*history, paths, "Ground")).visits, 2U);
        QCOMPARE(history->instance(instanceOf(*history, "paths")).label, "Ada");
        QCOMPARE(rulesFiring(*history, "paths"), QStringList());
    }

    void machineCanBeForcedAndRestarted() {
        ScriptedMachine s("single");
        s.machine.start(Id::A);
        s.calls();
        QVERIFY(m_inspector.force("single:C=7").ok);
        QCOMPARE(s.calls(), "C forced 7, A inactive, C initialise, C active");
        QVERIFY(!m_inspector.force("single:A/B").ok);
        s.machine.switchTo(Id::C);
        statescope::tick();

        const auto history = m_inspector.history();
        QCOMPARE(storyOf(*history, "single"), "returned A, forced returned C, replace C");
        QCOMPARE(rulesFiring(*history, "single"), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestManagerReports)
#include "test_manager_reports.moc"
