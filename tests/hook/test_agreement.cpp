// The hook and the inspector each work out edges and what was forced. They must come to the same results.
#include "analysis/findings.h"
#include "debugger/conditions.h"
#include "history/queries.h"
#include "support/clients.h"

#include <QRandomGenerator>
#include <QTest>

using namespace testing;
using format::RunAction;
using format::RunState;
using format::Test;
using inspector::Index;
using inspector::kNone;
using inspector::Request;
using inspector::Shape;

namespace {

/// A game that ticks only when it is told to, and a client of it.
struct SteppedGame {
    explicit SteppedGame(const QByteArray& setUp) : client((game.ask(setUp), game.journal())) {}

    /// The recipe runs at the next tick. `script` is a puppet's recipe.
    void queueRecipe(size_t machine, const QByteArray& script) {
        game.ask("recipe " + QByteArray::number(machine) + " R " + script);
        client.send(format::Force{0, static_cast<uint32_t>(machine + 1), 1, 0}, "R");
        client.catchUp();
    }

    /// The game stops at its next tick.
    void requestPause() {
        client.sendRun(RunAction::Pause);
        client.catchUp();
    }

    const History& play(const QByteArray& commands) {
        game.ask(commands);
        return client.catchUp();
    }

    Sandbox sandbox;
    Puppet game;
    Client client;
};

/// An end that is not given stands for any. The empty name is the empty stack.
struct EdgePattern {
    std::string machine;
    std::optional<std::string> from;
    std::optional<std::string> to;

    std::vector<Clause> clauses() const {
        std::vector<Clause> all;
        if (from)
            all.push_back({Test::From, *from});
        if (to)
            all.push_back({Test::To, *to});
        return all;
    }

    /// The graph has an edge for each kind of transition, and a breakpoint is for all of them.
    uint32_t countIn(const History& history) const {
        const auto is = [&](Index state, const std::optional<std::string>& name) {
            return !name || *name == (state == kNone ? "" : history.state(state).name);
        };
        uint32_t count = 0;
        for (const inspector::EdgeTally& edge : history.machine(findMachine(history, machine)).edges)
            count += is(edge.key.from, from) && is(edge.key.to, to) ? edge.count : 0;
        return count;
    }

    std::string text() const {
        return machine + ": '" + from.value_or("any") + "' -> '" + to.value_or("any") + "'";
    }
};

/// Sets a breakpoint that counts but never stops for every pattern. Pattern n has the number n + 1.
std::vector<EdgePattern> countAllEdges(Client& client, const std::vector<std::string>& machines,
                                       const std::vector<std::string>& states) {
    std::vector<std::optional<std::string>> ends{std::nullopt, ""};
    ends.insert(ends.end(), states.begin(), states.end());
    std::vector<EdgePattern> patterns;
    for (const std::string& machine : machines) {
        for (const auto& from : ends) {
            for (const auto& to : ends) {
                if (from || to)
                    patterns.push_back({.machine = machine, .from = from, .to = to});
            }
        }
    }
    for (uint32_t i = 0; i < patterns.size(); ++i)
        client.breakOn(i + 1, patterns[i].clauses(), 0, UINT32_MAX, patterns[i].machine);
    return patterns;
}

QStringList miscountedEdges(Client& client, const std::vector<EdgePattern>& patterns) {
    QStringList wrong;
    for (uint32_t i = 0; i < patterns.size(); ++i) {
        const uint32_t count = patterns[i].countIn(client.history());
        if (client.hits(i + 1) != count) {
            wrong << QString("%1 counts %2 but hit %3")
                         .arg(QString::fromStdString(patterns[i].text()))
                         .arg(count)
                         .arg(client.hits(i + 1));
        }
    }
    return wrong;
}

/// The hook's own mark on each transition, before the inspector has had a say.
std::vector<bool> forcedMarksIn(const QString& journal) {
    statescope::journal::JournalReader reader;
    std::vector<bool> marks;
    format::JournalCursor cursor{};
    for (bool more = reader.open(QFile::encodeName(journal).constData()); more;) {
        const statescope::journal::Batch batch = reader.read(cursor);
        format::Record record;
        for (std::string_view rest = batch.records;
             format::frontRecord(rest, record) == format::Framing::Whole;
             rest.remove_prefix(record.bytes.size())) {
            if (record.kind == format::Transition::kKind)
                marks.push_back(format::Fields(record).take<format::Transition>().flags &
                                format::Transition::kForced);
        }
        more = batch.more;
    }
    return marks;
}

inspector::HistoryPtr historyIn(const QString& journal, const inspector::ShapeChoices& shapes) {
    statescope::journal::JournalReader reader;
    inspector::HistoryBuilder builder(shapes);
    format::JournalCursor cursor{};
    for (bool more = reader.open(QFile::encodeName(journal).constData()); more;) {
        const statescope::journal::Batch batch = reader.read(cursor);
        more = !builder.add(batch.records) && batch.more;
    }
    return builder.snapshot();
}

/// Whether a recipe asked the transition's instance for a change in the 600 frames before it.
bool followsForcedRequest(const History& history, Index index) {
    const inspector::Transition& transition = history.transition(index);
    for (const Request& request : history.requests()) {
        if (request.forced && request.instance == transition.instance && request.at.position <= index &&
            request.at.frame + 600 >= transition.frame)
            return true;
    }
    return false;
}

QStringList rulesFiring(const History& history) {
    QStringList rules;
    for (const inspector::Finding& finding : inspector::findingsOf(history))
        rules << QString::fromStdString(finding.rule);
    return rules;
}

/// Plays three instances of two machines, in rounds that each end with a tick.
class RandomPlayer {
public:
    /// The game gives both machines the shape.
    explicit RandomPlayer(quint32 seed, Shape shape = Shape::Stack) : m_random(seed), m_stepped("open one") {
        declareIds(0);
        open("one");
        open("two");
        m_stepped.game.ask(QString("shape 0 %1 | shape 2 %1").arg(static_cast<int>(shape)).toUtf8());
    }

    SteppedGame& stepped() { return m_stepped; }

    /// A recipe takes two calls at most, and then a frame in which the game may apply its requests.
    bool mayRunRecipeIn(int64_t frame) const {
        return std::ranges::any_of(m_recipeFrames,
                                   [frame](int64_t first) { return frame >= first && frame <= first + 2; });
    }

    const History& playRound() {
        refuseNowAndThen();
        QByteArrayList commands;
        for (int count = below(8); count > 0; --count)
            commands << (below(5) == 0 ? QByteArray("tick 1") : action(anyInstance()).replace(',', ' '));
        const int event = below(20);
        if (event < 7) {
            queueRecipe();
        } else if (event == 7) {
            // The tick pauses the game. The recipe then runs in the frame that has just ended.
            m_stepped.requestPause();
            commands << "tick 1";
            m_stepped.play(std::exchange(commands, {}).join(" | "));
            queueRecipe();
            m_stepped.play("tick 1");
            m_stepped.client.run(RunAction::Continue);
        } else if (event == 8) {
            commands << "tick " + QByteArray::number(595 + below(10));
        } else if (event == 9) {
            const size_t place = static_cast<size_t>(below(3));
            commands << "close " + QByteArray::number(m_open[place]);
            m_stepped.game.ask(std::exchange(commands, {}).join(" | "));
            m_open.erase(m_open.begin() + static_cast<ptrdiff_t>(place));
            open(below(2) == 0 ? "one" : "two");
        }
        commands << "tick 1";
        return m_stepped.play(commands.join(" | "));
    }

private:
    int below(int limit) { return m_random.bounded(limit); }
    size_t anyInstance() { return m_open[static_cast<size_t>(below(3))]; }
    QByteArray anyState() { return {1, static_cast<char>('A' + below(3))}; }

    void queueRecipe() {
        const size_t instance = anyInstance();
        m_stepped.queueRecipe(instance, recipe(instance));
        m_recipeFrames.push_back(m_stepped.game.ask("frames").toLongLong());
    }

    void open(const QByteArray& machine) {
        m_stepped.game.ask("open " + machine);
        declareIds(m_opened);
    }

    void declareIds(size_t instance) {
        m_stepped.game.ask(QString("declare %1 0 ~ | declare %1 1 A | declare %1 2 B | declare %1 3 C")
                               .arg(instance)
                               .toUtf8());
        m_stepped.game.ask(QString("label %1 Bat_%2").arg(instance).arg(instance % 3).toUtf8());
        m_open.push_back(instance);
        ++m_opened;
    }

    QByteArray request(size_t instance) {
        const int op = below(5);
        const bool named =
            op != static_cast<int>(format::Op::Pop) && op != static_cast<int>(format::Op::Clear);
        return "request," + QByteArray::number(instance) + ',' + QByteArray::number(op) +
               (named ? ',' + anyState() : QByteArray());
    }

    /// With commas for spaces. Pops are frequent, so that stacks are often emptied.
    QByteArray action(size_t instance) {
        const QByteArray machine = QByteArray::number(instance);
        switch (below(12)) {
        case 0:
        case 1:
        case 2:
            return "push," + machine + ',' + anyState();
        case 3:
        case 4:
        case 5:
            return "pop," + machine;
        case 6:
            return "change," + machine + ',' + QByteArray::number(static_cast<int>(format::Op::Clear));
        case 7:
            return (below(2) == 0 ? "replace," : "switch,") + machine + ',' + anyState();
        case 8:
            return "returned," + machine + ',' + QByteArray::number(below(4));
        case 9:
            return request(instance);
        default:
            QByteArray sync = "sync," + machine;
            for (int depth = below(4); depth > 0; --depth)
                sync += ',' + anyState() + ",0";
            return sync;
        }
    }

    /// It changes the stack, asks for changes, or both, in one frame or two.
    QByteArray recipe(size_t instance) {
        QByteArrayList calls;
        for (int callsLeft = 1 + below(2); callsLeft > 0; --callsLeft) {
            QByteArray call = callsLeft > 1 ? "2" : "1";
            for (int count = 1 + below(3); count > 0; --count)
                call += ';' + (below(3) == 0 ? action(instance) : request(instance));
            calls << call;
        }
        return calls.join(' ');
    }

    /// The latest request, if it is pending. The hook numbers requests from 1.
    void refuseNowAndThen() {
        const History& history = m_stepped.client.history();
        const Index count = history.requests().size();
        if (count == 0 || below(4) != 0 || history.request(count - 1).outcome != Request::Outcome::Pending)
            return;
        const uint32_t instance = history.instance(history.request(count - 1).instance).id - 1;
        m_stepped.game.ask("refuse " + QByteArray::number(instance) + ' ' + QByteArray::number(count));
    }

    QRandomGenerator m_random;
    SteppedGame m_stepped;
    /// The puppet's numbers for the open instances.
    std::vector<size_t> m_open;
    size_t m_opened = 0;
    /// The frames at whose end a recipe was to begin.
    std::vector<int64_t> m_recipeFrames;
};

/// Every condition on these states that a transition's visits or edges decide.
std::vector<inspector::Breakpoint> conditionsOn(const QStringList& states) {
    std::vector<inspector::Breakpoint> conditions;
    const auto add = [&](const QString& text) {
        conditions.push_back(*inspector::parseBreakpoint(text.toStdString() + " hit 4000000000"));
    };
    for (const QString& state : states) {
        for (const char* form : {"enter %1", "leave %1", "from %1", "to %1", "(empty) -> %1", "%1 -> (empty)",
                                 "enter %1 for Bat_1", "leave %1 in one for #2", "to %1 for Bat_?"})
            add(QString(form).arg(state));
        for (const QString& other : states)
            add(state + " -> " + other + " in one");
    }
    add("any");
    add("to (empty)");
    return conditions;
}

/// How often it should have hit, going by the history alone.
uint32_t expectedHits(const inspector::Breakpoint& breakpoint, const History& history) {
    uint32_t hits = 0;
    for (Index index = 0; index < history.transitions().size(); ++index) {
        const inspector::Transition& made = history.transition(index);
        const inspector::Machine& machine = history.machineOfInstance(made.instance);
        if (!breakpoint.covers(machine.name) || !breakpoint.covers(history.instance(made.instance)))
            continue;
        const auto isMeant = [&](const inspector::Breakpoint::Clause& clause, Index state) {
            return state == kNone
                       ? !clause.namesState()
                       : clause.namesState() && clause.means(history.state(state).name, machine.shape);
        };
        if (breakpoint.clauses.empty()) {
            ++hits;
        } else if (const auto& first = breakpoint.clauses[0]; !first.isEdgeEnd()) {
            const inspector::StackChange change = changeOf(history, index);
            hits +=
                std::ranges::any_of(first.test == Test::Enter ? change.entered : change.left,
                                    [&](Index visit) { return isMeant(first, history.visit(visit).state); });
        } else if (!made.emptiesBriefly) {
            for (const inspector::EdgeKey& edge : edgesOf(history, index)) {
                hits += std::ranges::all_of(breakpoint.clauses, [&](const auto& clause) {
                    return isMeant(clause, clause.test == Test::From ? edge.from : edge.to);
                });
            }
        }
    }
    return hits;
}

/// How often the graph counts the edges on which it is marked.
uint64_t markedCount(const inspector::Breakpoint& breakpoint, const inspector::HistoryPtr& history) {
    uint64_t count = 0;
    for (const char* machine : {"one", "two"}) {
        const inspector::Graph graph = inspector::buildGraph({history}, machine);
        for (const Index edge : targetsOf(breakpoint, graph).edges)
            count += graph.edges[edge].count;
    }
    return count;
}

constexpr int kRounds = 150;

void addSeeds() {
    QTest::addColumn<quint32>("seed");
    for (quint32 seed = 1; seed <= 8; ++seed)
        QTest::addRow("seed %u", seed) << seed;
}

} // namespace

class AgreementTest : public QObject {
    Q_OBJECT

private slots:
    void eachEdgesBreakpointHitsAsOftenAsTheEdgeCounts_data() { addSeeds(); }

    void eachEdgesBreakpointHitsAsOftenAsTheEdgeCounts() {
        QFETCH(quint32, seed);
        RandomPlayer player(seed);
        Client& client = player.stepped().client;
        const std::vector<EdgePattern> patterns = countAllEdges(client, {"one", "two"}, {"A", "B", "C"});
        for (int round = 0; round < kRounds; ++round) {
            player.playRound();
            QCOMPARE(miscountedEdges(client, patterns).join("; "), "");
        }
        int refills = 0;
        for (const inspector::Transition& transition : client.history().transitions())
            refills += transition.refills;
        QVERIFY(refills >= 5);
        QVERIFY((EdgePattern{.machine = "one", .from = {}, .to = ""}.countIn(client.history()) >= 5));
    }

    void pathsSetsAndInstancesHitAsTheHistorySays_data() {
        QTest::addColumn<quint32>("seed");
        QTest::addColumn<int>("given");
        QTest::addColumn<int>("chosen");
        quint32 seed = 0;
        for (int given = 0; given < 3; ++given) {
            for (int chosen = 0; chosen < 3; ++chosen)
                QTest::addRow("shape %d read as %d", given, chosen) << ++seed << given << chosen;
        }
    }

    void pathsSetsAndInstancesHitAsTheHistorySays() {
        QFETCH(quint32, seed);
        QFETCH(int, given);
        QFETCH(int, chosen);
        RandomPlayer player(seed, static_cast<Shape>(given));
        Client& client = player.stepped().client;
        inspector::ShapeChoices shapes;
        if (chosen != given)
            shapes = {{"one", static_cast<Shape>(chosen)}, {"two", static_cast<Shape>(chosen)}};
        client.sendBytes(inspector::encodeShapes(1000, shapes));
        const auto conditions = conditionsOn({"A", "/B", "A/B", "/C/A", "B/*", "/*/C", "?", "\"C\""});
        for (uint32_t i = 0; i < conditions.size(); ++i) {
            client.sendBytes(inspector::encodeBreakpoint(1001 + i, i + 1, conditions[i]));
            QVERIFY(client.await(1001 + i).ok);
        }
        for (int round = 0; round < kRounds; ++round)
            player.playRound();

        const auto history = historyIn(player.stepped().game.journal(), shapes);
        QCOMPARE(history->machine(0).shape, static_cast<Shape>(chosen));
        int hitting = 0;
        for (uint32_t i = 0; i < conditions.size(); ++i) {
            const std::string text = textOf(conditions[i]) + " hit " + std::to_string(client.hits(i + 1));
            QVERIFY2(client.hits(i + 1) == expectedHits(conditions[i], *history), text.c_str());
            if (!conditions[i].clauses.empty() && conditions[i].clauses[0].isEdgeEnd() &&
                !conditions[i].isForInstance())
                QVERIFY2(client.hits(i + 1) == markedCount(conditions[i], history), text.c_str());
            hitting += client.hits(i + 1) > 0;
        }
        QVERIFY(hitting >= (static_cast<Shape>(chosen) == Shape::Nested ? 70 : 20));
    }

    void bothSidesAgreeOnWhatWasForced_data() { addSeeds(); }

    void bothSidesAgreeOnWhatWasForced() {
        QFETCH(quint32, seed);
        RandomPlayer player(seed);
        for (int round = 0; round < kRounds; ++round)
            player.playRound();
        const History& history = player.stepped().client.history();
        const std::vector<bool> marks = forcedMarksIn(player.stepped().game.journal());
        QCOMPARE(marks.size(), history.transitions().size());

        int forcedByRequest = 0;
        for (Index index = 0; index < marks.size(); ++index) {
            const inspector::Transition& transition = history.transition(index);
            const QByteArray which = "transition " + QByteArray::number(index);
            QVERIFY2(bool{transition.forced} == marks[index], which);
            if (marks[index] && !player.mayRunRecipeIn(transition.frame)) {
                QVERIFY2(followsForcedRequest(history, index), which);
                ++forcedByRequest;
            }
        }
        QVERIFY(forcedByRequest > 0);
    }

    void quittingToTheMenuInOneFrameIsTwoEdges() {
        SteppedGame stepped("open screens | push 0 Game | push 0 Pause | tick 1");
        Client& client = stepped.client;
        client.breakOn(1, {{Test::From, "Pause"}, {Test::To, "Menu"}});
        client.breakOn(2, {{Test::From, "Game"}, {Test::To, ""}});
        client.breakOn(3, {{Test::From, ""}, {Test::To, "Menu"}});
        client.breakOn(4, {{Test::From, "Game"}, {Test::To, "Menu"}});
        client.breakOn(5, {{Test::From, "Pause"}, {Test::To, "Game"}}, 0, UINT32_MAX);
        stepped.play("pop 0 | pop 0 | push 0 Menu | tick 1");
        QCOMPARE((QList{client.hits(1), client.hits(2), client.hits(3), client.hits(4), client.hits(5)}),
                 (QList<uint32_t>{0, 0, 0, 1, 1}));
        QCOMPARE(client.status().state, RunState::Paused);
        QCOMPARE(client.status().breakpoint, 4U);
    }

    void aHoldOnLeavingAStateIsInsideThePopAndOnlyThere() {
        SteppedGame stepped("open screens | push 0 Game | tick 1");
        Client& client = stepped.client;
        client.breakOn(1, {{Test::From, "Game"}}, format::SetBreakpoint::kHold);
        stepped.game.tell("pop 0 | push 0 Menu | tick 1");
        QVERIFY(client.readUntilStopped());
        QCOMPARE(stackOf(client.history()), "");
        client.run(RunAction::Continue);
        QCOMPARE(stepped.game.ask("frames"), "2");
        QCOMPARE(stackOf(client.catchUp()), "Menu");
        QCOMPARE(client.hits(1), 1U);
    }

    void theEdgeToTheEmptyStackHitsWhereTheFrameOrTheInstanceEnds() {
        SteppedGame stepped("open screens | push 0 Game | tick 1");
        Client& client = stepped.client;
        client.breakOn(1, {{Test::To, ""}}, 0, UINT32_MAX);
        uint32_t hits = 0;
        for (const char* ending : {"tick 1", "close 0"}) {
            stepped.play("switch 0 Game | pop 0");
            QCOMPARE(client.hits(1), hits);
            stepped.play(ending);
            QCOMPARE(client.hits(1), ++hits);
        }
    }

    void aHoldOnTheEdgeToTheEmptyStackIsInsideThePopAndARefillTakesItsHitBack() {
        SteppedGame stepped("open screens | push 0 Game | tick 1");
        Client& client = stepped.client;
        client.breakOn(1, {{Test::To, ""}}, format::SetBreakpoint::kHold);
        for (const char* commands :
             {"pop 0 | tick 1 | push 0 Game | tick 1", "pop 0 | push 0 Menu | tick 1"}) {
            const auto frame = stepped.game.ask("frames").toLongLong();
            stepped.game.tell(commands);
            QVERIFY(client.readUntilStopped());
            QCOMPARE(client.status().state, RunState::Held);
            QCOMPARE(client.history().now.frame, frame);
            QCOMPARE(stackOf(client.history()), "");
            client.run(RunAction::Continue);
            stepped.play("frames");
            QCOMPARE(client.hits(1), 1U);
        }
    }

    void anEdgeToTheEmptyStackIsCountedAtExit() {
        SteppedGame stepped("open screens | push 0 Game");
        stepped.client.breakOn(1, {{Test::To, ""}});
        stepped.play("pop 0");
        QCOMPARE(stepped.game.quit(), 0);
        QVERIFY(stepped.client.readUntil([&] { return stepped.client.hits(1) == 1; }));
    }

    void aRecipesRequestLapses_data() {
        QTest::addColumn<int>("frames");
        QTest::addColumn<QByteArray>("commands");
        QTest::addColumn<QString>("last");
        QTest::newRow("applied just in time") << 600 << QByteArray("push 0 Shop") << "!push Town/Shop";
        QTest::newRow("too late") << 601 << QByteArray("push 0 Shop") << "push Town/Shop";
        QTest::newRow("the game's own request, soon")
            << 5 << QByteArray("request 0 0 Shop | push 0 Shop") << "push Town/Shop";
        QTest::newRow("another request of the game's")
            << 5 << QByteArray("request 0 0 Map | push 0 Map | push 0 Shop") << "!push Town/Map/Shop";
        QTest::newRow("the game's own request")
            << 5000 << QByteArray("request 0 0 Shop | push 0 Shop") << "push Town/Shop";
    }

    void aRecipesRequestLapses() {
        QFETCH(int, frames);
        QFETCH(QByteArray, commands);
        SteppedGame stepped("open screens | push 0 Town");
        stepped.queueRecipe(0, "1;request,0,0,Shop");
        const History& history =
            stepped.play("tick " + QByteArray::number(frames) + " | " + commands + " | tick 1000");
        QTEST(transitionsOf(history).last(), "last");
        QVERIFY(history.request(0).outcome != Request::Outcome::Pending);
        QCOMPARE(rulesFiring(history), QStringList());
    }

    void aLapsedPopDoesNotMakeTheGamesOwnPopAMistake() {
        SteppedGame stepped("open screens | push 0 Town");
        stepped.queueRecipe(0, "1;request,0,1");
        const History& history = stepped.play("tick 700 | request 0 1 | pop 0 | push 0 Menu | tick 1000");
        QCOMPARE(transitionsOf(history), QStringList({"push Town", "pop", "push Menu"}));
        QCOMPARE(rulesFiring(history), QStringList());
    }

    void requestsOfARecipeThatChangeNoNameLeaveTheGamesOwnAlone() {
        SteppedGame stepped("open screens | push 0 Town");
        stepped.queueRecipe(0, "1;request,0,4;request,0,0,Town");
        const History& history = stepped.play("tick 5 | request 0 0 Shop | push 0 Shop | tick 1000");
        QCOMPARE(transitionsOf(history), QStringList({"push Town", "push Town/Shop"}));
        for (const Request& request : history.requests())
            QCOMPARE(request.outcome, Request::Outcome::Applied);
    }

    void aRequestThatTheGameLostDoesNotTakeARecipesChange() {
        SteppedGame stepped("open screens | push 0 Town | request 0 0 Shop | tick 10");
        stepped.queueRecipe(0, "1;request,0,0,Shop");
        const History& history = stepped.play("tick 5 | push 0 Shop | tick 5 | pop 0 | push 0 Shop");
        QCOMPARE(transitionsOf(history),
                 QStringList({"push Town", "!push Town/Shop", "pop Town", "push Town/Shop"}));
    }
};

QTEST_GUILESS_MAIN(AgreementTest)
#include "test_agreement.moc"
