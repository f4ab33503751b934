// What the C API's calls become in the decoded history.
#include "history/queries.h"
#include "support/clients.h"

#include <QRandomGenerator>
#include <QTest>

using namespace testing;
using inspector::Index;

namespace {

/// A stack as a plain vector, and the command that makes the same random change through the C API.
struct Model {
    QList<QPair<QByteArray, int>> stack;

    QByteArray change(QRandomGenerator& random, const QByteArray& machine) {
        const int id = random.bounded(5);
        const QByteArray name = "S" + QByteArray::number(id);
        const auto setTop = [&] {
            stack.isEmpty() ? stack.append({name, 0}) : stack.replace(stack.size() - 1, {name, 0});
        };
        switch (random.bounded(12)) {
        case 0:
        case 1:
        case 2:
            stack.append({name, 0});
            return "push " + machine + ' ' + name;
        case 3:
        case 4:
            stack.resize(qMax<qsizetype>(0, stack.size() - 1));
            return "pop " + machine;
        case 5:
            setTop();
            return "replace " + machine + ' ' + name;
        case 6:
            stack = {{name, 0}};
            return "switch " + machine + ' ' + name;
        case 7:
            if (stack.isEmpty() || stack.last().first != name)
                setTop();
            return QString("declare %1 %2 %3 | returned %1 %2").arg(machine).arg(id).arg(name).toUtf8();
        case 8:
            return "tick 1 | dispatch " + machine + " 0 1 0.5 | callback " + machine + ' ' + name + " 0";
        default:
            return shuffle(random, machine, name);
        }
    }

    QByteArray shuffle(QRandomGenerator& random, const QByteArray& machine, const QByteArray& name) {
        for (int edits = random.bounded(4); edits > 0; --edits) {
            const auto size = static_cast<int>(stack.size());
            const int edit = random.bounded(3);
            if (size == 0 || edit == 0)
                stack.insert(random.bounded(size + 1), {name, random.bounded(3)});
            else if (edit == 1)
                stack.removeAt(random.bounded(size));
            else
                stack.move(random.bounded(size), random.bounded(size));
        }
        QByteArray command = "sync " + machine;
        for (const auto& [state, token] : stack)
            command += ' ' + state + ' ' + QByteArray::number(token);
        return command;
    }

    QString text() const {
        QStringList names;
        for (const auto& layer : stack)
            names << layer.first;
        return names.join('/');
    }
};

/// "FRAME [partial]: layer; layer", each layer as its input and simulation amounts and its draw order.
QStringList dispatchesOf(const History& history) {
    QStringList lines;
    for (const inspector::Dispatch& dispatch : history.dispatches()) {
        QStringList layers;
        for (Index i = 0; i < dispatch.count; ++i) {
            const format::DispatchLayer& layer = history.dispatchLayer(dispatch.first + i);
            const auto amount = [&](int phase) {
                return layer.reached & (1 << phase) ? QString::number(layer.amount[phase]) : "-";
            };
            layers << QString("%1 %2 %3").arg(amount(0), amount(1)).arg(layer.drawOrder);
        }
        lines << QString("%1%2: %3")
                     .arg(dispatch.at.frame)
                     .arg(dispatch.partial ? " partial" : "", layers.join("; "));
    }
    return lines;
}

QStringList samplesOf(const History& history) {
    QStringList lines;
    for (const inspector::WatchSeries& series : history.instance(0).watches) {
        for (const auto& sample : series.samples)
            lines << QString::fromStdString(series.name + '=' + sample.value);
    }
    return lines;
}

} // namespace

class TestHookRecords : public QObject {
    Q_OBJECT

private slots:
    void randomOperationsMatchAPlainVector_data() {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }

    void randomOperationsMatchAPlainVector() {
        QFETCH(int, seed);
        const Sandbox sandbox;
        Puppet game;
        game.ask("open a | open b | open a");
        Follower follower(game.journal(), static_cast<size_t>(seed) * 40);
        Client client(game.journal());
        QRandomGenerator random(static_cast<quint32>(seed));
        Model models[3];
        for (int step = 0; step < 1500; ++step) {
            const int machine = random.bounded(3);
            game.ask(models[machine].change(random, QByteArray::number(machine)));
            const History& history = follower.history();
            for (Index instance = 0; instance < 3; ++instance)
                QCOMPARE(stackOf(history, instance), models[instance].text());
        }
        QCOMPARE(transitionsOf(client.catchUp()), transitionsOf(follower.history()));
    }

    void syncFindsTheKind() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | sync 0 | sync 0 A 1 B 1 | sync 0 A 1 B 1 | sync 0 A 1 B 2 | sync 0 B 2 A 1 | sync "
                 "0 A 1 | "
                 "sync 0 C 1 | sync 0 D 1 E 1 | sync 0 D 1 F 1 G 1 | sync 0 D 1 | sync 0");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(transitionsOf(history),
                 QStringList({"push A/B", "replace A/B", "rearrange B/A", "rearrange A", "replace C",
                              "switch_base D/E", "rearrange D/F/G", "pop D", "pop"}));
        QCOMPARE(history.state(inspector::findState(history, 0, "A")).visits, 1U);
    }

    void returnedIdsAndMisuse() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | pop 0 | declare 0 1 Logo | declare 0 2 Menu | declare 0 0 ~ | state 0 Never | "
                 "returned 0 1 | "
                 "returned 0 1 | returned 0 0 | returned 0 9 | returned 0 9 | returned 0 2 | replace 0 Logo "
                 "| returned 0 2");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(transitionsOf(history),
                 QStringList({"returned Logo", "returned Menu", "replace Logo", "returned Menu"}));
        QCOMPARE(history.misuses().size(), 2U);
        QCOMPARE(history.misuse(0).what, format::MisuseKind::PopEmpty);
        QCOMPARE(history.misuse(1).returnedId, 9);
        QCOMPARE(history.instance(0).returned[0].id, 0);
        QVERIFY(history.state(inspector::findState(history, 0, "Never")).declared);
    }

    void requestsCallbacksAndOrigins() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | push 0 Game | tick 1 | request 0 0 Pause game.c 12 escape | dispatch 0 0 0 1");
        game.ask("refuse 0 " + game.ask("request 0 0 Pause") + " twice | tick 3");
        game.ask("change 0 0 Pause 0 stack.c 40 ~ | callback 0 Pause 0 | tick 1");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(history.requests().size(), 2U);
        const inspector::Request& applied = history.request(0);
        QCOMPARE(applied.outcome, inspector::Request::Outcome::Applied);
        QCOMPARE(applied.settled.frame - applied.at.frame, 3);
        QCOMPARE(history.context(applied.context).reason, "escape");
        QCOMPARE(history.context(applied.context).line, 12U);
        QVERIFY(!applied.afterInput && history.request(1).afterInput);
        QCOMPARE(history.request(1).refusal, "twice");
        QCOMPARE(history.context(history.transition(1).context).file, "stack.c");
        QCOMPARE(history.callback(0).transition, 1U);
        QVERIFY(history.callback(0).durationNs >= 0);
        QCOMPARE(history.frameEnds().size(), 3U);
        QCOMPARE(history.frameEnd(1).at.frame, 1);
        QCOMPARE(history.frameEnd(2).at.frame, 4);
    }

    void onlyNewDispatchPatternsAreWritten() {
        const Sandbox sandbox;
        Puppet game;
        game.ask(
            "open m | push 0 Game | every dispatch,0,0,0,0 dispatch,0,0,1,0.5 dispatch,0,0,3,0 | tick 50");
        game.ask("every dispatch,0,0,0,0 dispatch,0,0,1,0.25 dispatch,0,0,3,0 | tick 50 | push 0 Pause");
        game.ask("every dispatch,0,1,0,2 dispatch,0,0,1,0 dispatch,0,0,3,0 dispatch,0,1,3,0 dispatch,0,7,3,0 "
                 "| tick 50");
        game.ask("every | tick 50");
        QCOMPARE(
            dispatchesOf(Follower(game.journal()).history()),
            QStringList({"1: 0 0.5 1", "100 partial: 0 0.25 1", "101: - 0 1; 2 - 2", "151: - - 0; - - 0"}));
    }

    void pausesSampleAmountsAndWatches() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | number 0 ~ lives 5 | number 0 ~ lives 3 | push 0 Game | text 0 Game level Cave | "
                 "push 0 Map | "
                 "number 0 ~ lives 3 | pop 0 | always dispatch,0,0,3,0 | every dispatch,0,0,1,0.5 | run");
        Client client(game.journal());
        client.run(format::RunAction::Step, 3);
        game.ask("every dispatch,0,0,1,0.25 | number 0 ~ lives 2");
        const int64_t frame = client.run(format::RunAction::Step, 1).status.at.frame;
        const QByteArray idle = game.ask("idle");
        QVERIFY(eventually([&] { return game.ask("idle").toInt() > idle.toInt() + 3; }));
        // Drawing while paused has changed nothing.
        QCOMPARE(dispatchesOf(client.catchUp()).last(), QString("%1: - 0.25 1").arg(frame));
        QCOMPARE(samplesOf(client.history()), QStringList({"lives=5", "lives=3", "lives=2", "level=Cave"}));
    }

    void clientsGetSamplesOfARunningGame() {
        const Sandbox sandbox;
        Puppet game;
        game.ask(
            "open m | push 0 Game | every dispatch,0,0,1,0.5 | tick 3 | every dispatch,0,0,1,0.25 | run");
        Client client(game.journal());
        QVERIFY(client.readUntil(
            [&] { return dispatchesOf(client.history()).join(',').endsWith(": - 0.25 0"); }));
    }

    void phaseTimesComeOnRequest() {
        const Sandbox sandbox;
        Puppet game;
        game.ask(
            "open m | push 0 Game | every dispatch,0,0,1,1 sleep,2 dispatch-end,0 dispatch,0,0,3,0 | run");
        Client client(game.journal());
        client.run(format::RunAction::Step, 2);
        QCOMPARE(client.history().state(0).phases[1].count, 0);
        client.await(client.send(format::Capture{0, format::Capture::kPhaseTimes}));
        client.run(format::RunAction::Step, 5);
        const auto& phases = client.history().state(0).phases;
        QCOMPARE(phases[1].count, 5);
        QCOMPARE(phases[3].count, 5);
        QCOMPARE(phases[0].count, 0);
        QVERIFY(phases[1].totalNs >= 10'000'000);
    }

    void callStacksComeOnRequest() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | push 0 Plain");
        Client client(game.journal());
        client.await(client.send(format::Capture{0, format::Capture::kCallStacks}));
        game.ask("sync 0 Traced 0");
        const History& history = client.catchUp();
        QCOMPARE(history.transition(0).context, inspector::kNone);
        const auto& calls = history.context(history.transition(1).context).calls;
        QVERIFY(calls.size() > 3);
        const Finished named = run("addr2line", {"-fiCe", QString::fromStdString(calls[0].module),
                                                 QString::number(calls[0].address - 1, 16)});
        QVERIFY2(named.out.contains("puppet::") && named.out.contains("syncStack"), named.out + named.err);
    }

    void picturesAreScaledWhateverTheirLayout_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QSize>("size");
        QTest::newRow("RGBA") << QByteArray("1280 720 0 0") << QSize(240, 135);
        QTest::newRow("BGRA, padded") << QByteArray("640 480 2600 1") << QSize(207, 155);
        QTest::newRow("bottom up, tall") << QByteArray("360 640 0 2") << QSize(135, 240);
        QTest::newRow("small") << QByteArray("3 2 16 3") << QSize(3, 2);
    }

    void picturesAreScaledWhateverTheirLayout() {
        QFETCH(QByteArray, source);
        QFETCH(QSize, size);
        const Sandbox sandbox;
        Puppet game;
        QCOMPARE(game.ask("open m | tick 50 | wants 0"), "0");
        QCOMPARE(game.ask("push 0 Game | wants 0"), "0");
        QCOMPARE(game.ask("tick 45 | wants 0"), "1");
        QCOMPARE(game.ask("picture 0 " + source + " | wants 0"), "0");
        QCOMPARE(game.ask("replace 0 Game | tick 45 | wants 0"), "0");
        const auto picture = Follower(game.journal()).history().state(0).picture;
        QVERIFY(picture);
        QCOMPARE(QSize(picture->width, picture->height), size);
        QCOMPARE(QByteArray::fromStdString(picture->rgb).first(3).toHex(), "ff0000");
        QCOMPARE(QByteArray::fromStdString(picture->rgb).last(3).toHex(), "0000ff");
    }

    void detailsAndPicturesEvictNoTransition() {
        const Sandbox sandbox;
        Puppet game({"STATESCOPE_MEMORY=2"});
        game.ask("open m | push 0 First | picture 0 240 135 0 0 | replace 0 Game | fidget 0 100000");
        for (int i = 0; i < 12; ++i)
            game.ask("picture 0 240 135 0 0");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(transitionsOf(history), QStringList({"push First", "replace Game"}));
        QCOMPARE(history.lost, 0U);
        QCOMPARE(history.now.frame, 100'000);
        QVERIFY(history.dispatches().size() > 500 && history.dispatches().size() < 10'000);
        QVERIFY(!history.state(0).picture && history.state(1).picture);
        QCOMPARE(game.ask("replace 0 First | tick 45 | wants 0"), "1");
    }

    void nullArgumentsAreHarmless() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("push ~ A | pop ~ | replace ~ A | switch ~ A | sync ~ A 0 | declare ~ 1 A | state ~ A | "
                 "returned ~ 1 | "
                 "request ~ 0 A | refuse ~ 1 | callback ~ A 0 | dispatch ~ 0 0 1 | dispatch-end ~ | number ~ "
                 "~ n 1 | "
                 "text ~ ~ n t | wants ~ | picture ~ 2 2 0 0 | recipe ~ R 1 | stack-recipe ~ | start ~ | "
                 "poll ~ | close ~");
        QVERIFY(journalsIn(sandbox.path("run")).isEmpty());
        game.ask(
            "open ~ | push 0 ~ | sync 0 ~ 0 ~ 0 | sync 0 ~ 0 ~ 0 | state 0 ~ | request 0 0 ~ | refuse 0 0 | "
            "callback 0 ~ 0 | number 0 ~ ~ 1 | text 0 ~ n ~ | recipe 0 ~ 1 | change 0 7 A 0 | picture 0 0 0 "
            "0 0 | "
            "dispatch 0 0 1 nan | dispatch 0 1 1 inf | tick 2");
        Follower follower(game.journal());
        QCOMPARE(transitionsOf(follower.history()),
                 QStringList({"push (unnamed)", "push (unnamed)/(unnamed)"}));
        QVERIFY(notesText(follower.history()).contains("A picture was dropped"));
        QCOMPARE(game.quit(), 0);
    }

    void awkwardNamesAreKeptOrCut() {
        const Sandbox sandbox;
        Puppet game;
        const QByteArray huge = word("x" + QByteArray("é").repeated(100'000));
        game.ask("open m | push 0 A | push 0  | push 0 %FF%FE | push 0 " + huge);
        game.ask("sync 0 A 0  0 %FF%FE 0 " + huge + " 0");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(history.transitions().size(), 4U);
        QCOMPARE(stackOf(history), "A//\uFFFD\uFFFD/x" + QString("é").repeated(511));
        QVERIFY(notesText(history).contains("longer than 1024 bytes"));
    }

    void endlessNamesDegrade() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | push 0 Known | push 0 Top | unique 0 40000 | push 0 Known");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(history.transitions().size(), 40'003U);
        QCOMPARE(stackOf(history), "Known/(too many names)/Known");
        QVERIFY(history.states().size() > 16'000);
        QCOMPARE(notesText(history).count("too many different names"), 1);
        QCOMPARE(game.quit(), 0);
        QCOMPARE(game.err().count('\n'), 1);
    }

    void aStackPastTheDepthLimitComesBackRight() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m | push 0 Base" + QByteArray(" | push 0 Deep").repeated(1100) +
                 " | replace 0 Unseen");
        Follower follower(game.journal());
        QCOMPARE(stackOf(follower.history()).count("Deep"), 1023);
        game.ask(QByteArray("pop 0 | ").repeated(1099) + "push 0 Top");
        QCOMPARE(stackOf(follower.history()), "Base/Deep/Top");
        QVERIFY(notesText(follower.history()).contains("deeper than 1024"));
    }
};

QTEST_GUILESS_MAIN(TestHookRecords)
#include "test_hook_records.moc"
