// Shapes, labels, parents and input, from the C API to the decoded history.
#include "history/queries.h"
#include "support/clients.h"

#include <QTest>

using namespace testing;
using format::RunAction;
using format::Test;
using inspector::Index;
using inspector::Shape;

namespace {

/// "LABEL in STATE of PARENT'S LABEL" for the instance that the puppet opened as this one.
QString identityOf(const History& history, uint32_t opened) {
    for (const inspector::Instance& instance : history.instances()) {
        if (instance.id != opened + 1)
            continue;
        const bool hasParent = instance.parent != inspector::kNone;
        return QString::fromStdString(
            instance.label +
            (hasParent ? " in " + instance.home.state + " of " + history.instance(instance.parent).label
                       : ""));
    }
    return "unknown";
}

} // namespace

class TestHookIdentity : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void labelsAndParentsOutliveAWrapInFixedMemory() {
        Puppet game({"STATESCOPE_MEMORY=2"});
        game.ask("open guard | open screens | open guard | label 1 Main | push 1 Cave | shape 0 nested");
        game.ask("label 0 First | parent 0 1 Cave | stack 0 A B C D E F G H I | label 0 Silent");
        game.ask("parent 2 1 Cave | label 2 Busy | push 2 Idle");
        game.ask("spawn 1 60000 | flood 2 20000 | flood 1 10");

        Follower late(game.journal());
        Client attached(game.journal());
        for (const History* history : {&late.history(), &attached.catchUp()}) {
            QVERIFY(history->lost > 60000);
            QCOMPARE(notesText(*history), "");
            QCOMPARE(identityOf(*history, 0), "Silent in Cave of Main");
            QCOMPARE(identityOf(*history, 2), "Busy in Cave of Main");
            QCOMPARE(identityOf(*history, 60002), "Bat_59999 in Cave of Main");
            QCOMPARE(history->machine(findMachine(*history, "guard")).shape, Shape::Nested);
            QVERIFY(findState(*history, findMachine(*history, "guard"), "A/B/C/D/E/F/G/H/I") !=
                    inspector::kNone);
        }
    }

    void theDeepestStackKeepsItsLabel() {
        Puppet game({"STATESCOPE_MEMORY=4"});
        game.ask("open deep | open busy | label 0 " + QByteArray(255, 'x') + "é");
        game.ask("stack 0" + QByteArray(" S").repeated(1024) + " | flood 1 100000");
        Follower late(game.journal());
        QCOMPARE(identityOf(late.history(), 0), QString(255, 'x'));
        QCOMPARE(stackOfMachine(late.history(), "deep").count('S'), 1024);
    }

    void nullAndClosedArgumentsDoNothing() {
        Puppet game;
        game.ask("open a | open b | open c | label 0 Kept | label 1 Removed | label 1 ~ | close 2");
        game.ask("shape ~ set | label ~ X | parent ~ 0 S | parent 0 ~ S | parent 0 1 ~ | input ~");
        game.ask("shape 2 set | label 2 X | parent 2 0 S | parent 0 2 S");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE((QStringList{identityOf(history, 0), identityOf(history, 1), identityOf(history, 2)}),
                 (QStringList{"Kept", "", ""}));
        QCOMPARE(history.machine(2).shape, Shape::Stack);
        QVERIFY(history.inputs().empty() && history.notes.empty());
    }

    void aLateOrWrongShapeIsNotedOnceAndLosesNothing() {
        Puppet game;
        game.ask(
            "open hero | push 0 A | close 0 | open hero | shape 1 nested | shape 1 nested | shape 1 stack");
        game.ask("open menus | shape 2 7 | shape 2 7 | shape 2 set | push 2 Map | push 1 B | push 1 C");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(history.notes.size(), 2U);
        VERIFY_CONTAINS(notesText(history),
                        R"(The shape "nested" of the machine "hero" came after its first)");
        VERIFY_CONTAINS(notesText(history), R"(The shape 7 of the machine "menus" is not)");
        QCOMPARE(history.machine(0).shape, Shape::Stack);
        QCOMPARE(transitionsOf(history), QStringList({"push A", "open Map", "push B", "push B/C"}));
    }

    void aParentCycleIsNoted() {
        Puppet game;
        game.ask("open a | open b | parent 0 1 X | parent 1 0 Y | push 0 Y | push 1 X");
        Follower follower(game.journal());
        VERIFY_CONTAINS(notesText(follower.history()), R"("b" inside "a" inside "b")");
        QCOMPARE(follower.history().transitions().size(), 2U);
    }

    void inputLabelsAnArrowAndEvictsNoTransition() {
        Puppet game({"STATESCOPE_MEMORY=2"});
        game.ask("open screens | push 0 Game | tick 1 | mash 0 200000 | input Escape | push 0 Pause");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(transitionsOf(history), QStringList({"push Game", "push Game/Pause"}));
        QCOMPARE(history.machine(0).edges[1].trigger.text, "Escape");
    }

    void reorderingASetStopsNothing() {
        Puppet game;
        game.ask("open windows | shape 0 set | stack 0 Map Chat | tick 1");
        Client client(game.journal());
        client.breakOn(1, {}, 0, UINT32_MAX);
        const uint32_t next = client.sendRun(RunAction::Next);
        client.catchUp();
        QCOMPARE(game.ask("stack 0 Chat Map | tick 2 | stack 0 Map | tick 2 | frames"), "3");
        QVERIFY(client.await(next).ok);
        QCOMPARE(client.hits(1), 1U);
    }

    void aClientOfVersionOneSeesStacks() {
        Puppet game;
        game.ask("open windows | shape 0 set | push 0 Map");
        Client old(game.journal(), 1, 0);
        old.breakOn(1, {{Test::From, "Map"}, {Test::To, "ui::Chat"}}, 0, UINT32_MAX);
        old.breakOn(2, {{Test::Enter, "Chat"}});
        old.breakOn(3, {{Test::Enter, "*"}});
        game.ask("push 0 ui::Chat");
        old.catchUp();
        QCOMPARE((QList{old.hits(1), old.hits(2), old.hits(3)}), (QList<uint32_t>{1, 0, 0}));
    }

    void aDeclaredPathIsForcedStepByStep() {
        Puppet game;
        game.ask(
            "open hero | state 0 Air/Jump | shape 0 nested | state 0 Air/up\\/down | stack-recipe 0 | run");
        Client client(game.journal());
        QVERIFY(client.force("Air/Jump").ok);
        QVERIFY(client.force("Air/up\\/down").ok);
        const History& history = client.catchUp();
        QCOMPARE(namesOf(history, history.transition(0).after), (std::vector<std::string>{"Air", "Jump"}));
        QCOMPARE(namesOf(history, history.transition(1).after), (std::vector<std::string>{"Air", "up/down"}));
    }
};

QTEST_GUILESS_MAIN(TestHookIdentity)
#include "test_hook_identity.moc"
