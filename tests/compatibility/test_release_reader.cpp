// The journal reader of 0.1.0 reads the journals of today's hook.
#include "history/build/history_builder.h"
#include "support/histories.h"
#include "support/sandbox.h"

#include <QTest>

using namespace testing;

class TestReleaseReader : public QObject {
    Q_OBJECT

private slots:
    void aWrappedJournalWithLabelsKeepsItsStacks() {
        const Sandbox sandbox;
        Puppet game({"STATESCOPE_MEMORY=2"});
        game.ask("open screens | open guard | shape 1 nested | label 1 Guard_137 | parent 1 0 Cave");
        game.ask("push 0 Cave | stack 1 Alive Air Fall | input Escape | spawn 0 10000");
        game.ask("detail 0 north | chatter 1 10000 | swarm 10 1000");

        const Finished reader = run(program("reader-0.1.0"), {game.journal()});
        QCOMPARE(reader.err, "");
        inspector::HistoryBuilder builder;
        QVERIFY(!builder.add(reader.out.toStdString()));
        QVERIFY(builder.history().lost > 0);
        QCOMPARE(stackOfMachine(builder.history(), "screens"), "Cave");
        QCOMPARE(stackOfMachine(builder.history(), "guard"), "Alive/Air/Fall");
    }
};

QTEST_GUILESS_MAIN(TestReleaseReader)
#include "test_release_reader.moc"
