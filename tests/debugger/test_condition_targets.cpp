// What a breakpoint's names mean: its marks on a graph, why it cannot fire, and those made by menus.
#include "debugger/conditions.h"
#include "history/queries.h"
#include "support/processes.h"
#include "support/read_history.h"
#include "words/labels.h"

#include <QTest>

using namespace inspector;

namespace {

constexpr const char* kPlayed = R"({"type": "machine", "machine": "hero", "shape": "nested"}
{"type": "machine", "machine": "windows", "shape": "set"}
{"machine": "screens", "stack": ["Title"]}
{"machine": "screens", "stack": ["Title", "ui::system::PauseMenu"]}
{"machine": "screens", "stack": ["Title", "ui::MainMenu"]}
{"machine": "screens", "stack": ["Title", "ui::Title"]}
{"machine": "screens", "stack": ["Title", "a*"]}
{"machine": "screens", "stack": ["Title", "List<ui::Row>"]}
{"machine": "screens", "stack": ["Title", "com.game.Café"]}
{"machine": "hero", "instance": "Guard_1", "stack": ["Idle"]}
{"machine": "hero", "instance": "Guard_1", "stack": ["Alive", "Ground", "Idle"]}
{"machine": "hero", "instance": "Guard_1", "stack": ["Alive", "Water", "Idle"]}
{"machine": "hero", "instance": "Guard_1", "stack": ["Alive", "Combat", "Attack", "Wind up"]}
{"machine": "hero", "instance": "Guard_1", "stack": ["Alive", "Combat", "in/out"]}
{"machine": "hero", "instance": 2, "stack": ["Dead"]}
{"type": "close", "machine": "hero", "instance": 2}
{"machine": "windows", "stack": ["Map"]}
{"machine": "windows", "stack": ["Map", "Bag"]}
{"machine": "windows", "stack": ["Bag"]}
)";

QString text(const std::string& bytes) {
    return QString::fromStdString(bytes);
}

} // namespace

class TestConditionTargets : public QObject {
    Q_OBJECT

    HistoryPtr m_history = *readHistory(kPlayed);

    QString marks(const Breakpoint& breakpoint, const std::string& machine) const {
        const Graph graph = buildGraph({m_history}, machine);
        const BreakpointTargets targets = targetsOf(breakpoint, graph);
        QStringList marked;
        for (const Index node : targets.nodes)
            marked += text(graph.nodes[node].name);
        for (const Index edge : targets.edges)
            marked += text(
                edgeText(nameOfNode(graph, graph.edges[edge].from), nameOfNode(graph, graph.edges[edge].to)));
        marked.sort();
        return marked.join(", ");
    }

    QString whyNot(const char* condition) const {
        return text(whyNeverFires(*parseBreakpoint(condition), *m_history).value_or(""));
    }

private slots:
    void namesMeanStates_data() {
        QTest::addColumn<QString>("machine");
        QTest::addColumn<QString>("condition");
        QTest::addColumn<QString>("marked");
        const std::array<const char*, 3> rows[] = {
            {"screens", "enter PauseMenu", "ui::system::PauseMenu"},
            {"screens", "enter system::PauseMenu", "ui::system::PauseMenu"},
            {"screens", "enter Menu", ""},
            {"screens", "enter \"PauseMenu\"", ""},
            {"screens", "leave *Menu", "ui::MainMenu, ui::system::PauseMenu"},
            {"screens", "enter Pause*", "ui::system::PauseMenu"},
            {"screens", "enter Caf?", "com.game.Café"},
            {"screens", "enter Row*", ""},
            {"screens", "enter \"a*\"", "a*"},
            {"screens", "enter \"*\"", ""},
            {"screens", "enter MainMenu over Title", "ui::MainMenu"},
            {"screens", "enter MainMenu in hero", ""},
            {"screens", "* -> \"Title\"", ""},
            {"screens", "to \"Title\"", "(empty) → Title"},
            {"hero", "enter Idle", "Alive/Ground/Idle, Alive/Water/Idle, Idle"},
            {"hero", "enter /Idle", "Idle"},
            {"hero", "enter Water/Idle", "Alive/Water/Idle"},
            {"hero", "enter Alive/Idle", ""},
            {"hero", "enter Alive/*/Idle", "Alive/Ground/Idle, Alive/Water/Idle"},
            {"hero", "enter Att*", "Alive/Combat/Attack"},
            {"hero", "enter Alive/Combat/*",
             "Alive/Combat/Attack, Alive/Combat/Attack/Wind up, Alive/Combat/in\\/out"},
            {"hero", "enter \"Attack/Wind up\"", "Alive/Combat/Attack/Wind up"},
            {"hero", "enter in/out", "Alive/Combat/in\\/out"},
            {"hero", "enter Combat/in\\/out", "Alive/Combat/in\\/out"},
            {"hero", "Ground/* -> Idle", "Alive/Ground/Idle → Alive/Water/Idle"},
            {"windows", "from (empty)", "(empty) → Bag, (empty) → Map"},
            {"windows", "Map -> (empty)", "Map → (empty)"},
        };
        for (const auto& [machine, condition, marked] : rows)
            QTest::newRow(condition) << machine << condition << marked;
    }
    void namesMeanStates() {
        QFETCH(QString, machine);
        QFETCH(QString, condition);
        QFETCH(QString, marked);
        QCOMPARE(marks(*parseBreakpoint(condition.toStdString()), machine.toStdString()), marked);
    }

    void aMenusBreakpointMeansItsStateAlone() {
        for (const State& state : m_history->states()) {
            const std::string& machine = m_history->machine(state.machine).name;
            const Breakpoint made = breakOnState(machine, format::Test::Enter, state.name, *m_history);
            QCOMPARE(marks(made, machine), text(state.name));
            QVERIFY(*parseBreakpoint(textOf(made)) == made);
        }
        QCOMPARE(text(textOf(breakOnEdge("hero", "Idle", "Alive/Ground/Idle", *m_history))),
                 "/Idle -> Alive/Ground/Idle in hero");
        QCOMPARE(text(textOf(breakOnEdge("", "Alive/Ground", "Alive/Water", *m_history))),
                 "leave Alive/Ground enter Alive/Water");
    }

    void anInstanceGoesByItsLabelOrNumber() {
        const Machine& hero = m_history->machine(findMachine(*m_history, "hero"));
        QCOMPARE(text(textOf(forInstance(*parseBreakpoint("enter Idle"), *m_history, hero.instances[0]))),
                 "enter Idle in hero for Guard_1");
        QCOMPARE(text(textOf(forInstance({}, *m_history, hero.instances[1]))), "any in hero for #2");
        QCOMPARE(text(*checkNames(*parseBreakpoint("for Guard_*"), *m_history)), "");
        QCOMPARE(text(*checkNames(*parseBreakpoint("for Guard_2"), *m_history)),
                 "the game has not shown an instance Guard_2 yet");
    }

    void detailsAndValuesAreSpeltAndChecked() {
        History history = **readHistory("{\"stack\": [\"Level\"], \"detail\": \"World 1\"}\n");
        WatchSeries room{0, "room"};
        room.samples.append({.value = "7"});
        history.tables().instances.edit(0).watches.append(room);
        QCOMPARE(text(textOf(breakOnDetail(history, 0))), "enter Level (\"World 1\") in main");
        QCOMPARE(text(textOf(breakOnValue(history, 0, room))), "value room of Level changes in main");
        QCOMPARE(text(textOf(breakOnValue(history, 0, room, 0))), "value room of Level = \"7\" in main");
        const auto warning = [&](const char* condition) {
            return text(*checkNames(*parseBreakpoint(condition), history));
        };
        QCOMPARE(warning("enter Level (World ?) value room of Level = 8"), "");
        QCOMPARE(warning("enter Level (Cave)"), "the game has not shown Level (Cave) yet");
        QCOMPARE(warning("value room of Shop"), "the game has not shown a value room of Shop yet");
        VERIFY_CONTAINS(warning("value Room"), "did you mean \"room\"?");
        VERIFY_CONTAINS(warning("value room > 1"), "is a text");
    }

    void saysWhyABreakpointCannotFire() {
        for (const char* healthy : {"enter Shop", "enter Water/Attack", "enter Z*", "for Wolf_9", "finding",
                                    "Alive/* -> Dead", "Map -> (empty)", "depth > 1 depth < 3",
                                    "enter PuaseMenu", "enter Title (a)", "value x >= 5 value x <= 5"})
            QCOMPARE(whyNot(healthy), "");
        VERIFY_CONTAINS(whyNot("value x > 5 value x <= 5"), "no number meets");
        VERIFY_CONTAINS(whyNot("Alive -> Dead"), "write `leave Alive`");
        VERIFY_CONTAINS(whyNot("Map -> Bag"), "only open and close");
        VERIFY_CONTAINS(whyNot("(empty) -> (empty)"), "no edge leads");
        VERIFY_CONTAINS(whyNot("depth > 2 depth < 3"), "no depth");
        QCOMPARE(whyNot("in hero for #2"), "hero #2 has been closed");
    }
};

QTEST_GUILESS_MAIN(TestConditionTargets)
#include "test_condition_targets.moc"
