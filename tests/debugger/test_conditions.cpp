// Breakpoint conditions and recipes, as text.
#include "debugger/conditions.h"
#include "debugger/recipes.h"
#include "debugger/restart.h"
#include "history/queries.h"
#include "support/processes.h"
#include "support/read_history.h"

#include <QRandomGenerator>
#include <QTest>

using namespace inspector;

namespace {

QString text(const std::string& bytes) {
    return QString::fromStdString(bytes);
}

QString shown(const Result<std::string>& result) {
    return result ? text(*result) : "error: " + text(result.error());
}

QString reprinted(const QString& condition) {
    const Result<Breakpoint> parsed = parseBreakpoint(condition.toStdString());
    return parsed ? text(textOf(*parsed)) : "error: " + text(parsed.error());
}

/// The machine "screens" has been at Menu, Gameplay and Gameplay/Pause.
History played() {
    return **readHistory(R"({"machine": "screens", "stack": ["Menu"]}
{"machine": "screens", "stack": ["Gameplay"]}
{"machine": "screens", "stack": ["Gameplay", "Pause"]}
{"machine": "screens", "stack": ["Gameplay", "a/b:c=d\\e"]}
{"machine": "screens", "stack": []}
)");
}

History declared() {
    History history = played();
    for (Index state = 0; state < history.states().size(); ++state)
        history.tables().states.edit(state).declared = true;
    history.tables().machines.edit(0).forcesStacks = true;
    return history;
}

QString checked(const char* condition, const History& history) {
    return shown(checkNames(*parseBreakpoint(condition), history));
}

QString recipeAfter(const History& history, Index transitions) {
    return shown(recipeForStack(history, 0, namesOf(history, history.transition(transitions - 1).after)));
}

} // namespace

class TestConditions : public QObject {
    Q_OBJECT

private slots:
    void parsesAndPrints_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("printed");
        const std::pair<const char*, const char*> rows[] = {
            {"enter Options over Pause", "enter Options over Pause"},
            {"  leave\t\"Main Menu\" ", "leave \"Main Menu\""},
            {"enter game::Menu", "enter game::Menu"},
            {"leave *Menu over Alive/Air/*", "leave *Menu over Alive/Air/*"},
            {"enter \"a*\"", "enter \"a*\""},
            {"for Guard_137 enter Fall in guard", "enter Fall in guard for Guard_137"},
            {"for 3", "any for #3"},
            {"any for \"3\"", "any for \"3\""},
            {"enter \"a\\nb\\u001b\"", "enter \"a\\nb\\u001b\""},
            {"enter hold", "enter hold"},
            {"Menu->Game", "Menu -> Game"},
            {"from Menu to Game", "Menu -> Game"},
            {"(empty) → enter", "(empty) -> enter"},
            {"to \"(empty)\"", "to \"(empty)\""},
            {"depth>4", "depth > 4"},
            {"depth >= 4 and depth <= 6", "depth > 3 depth < 7"},
            {"depth == 0", "depth = 0"},
            {"depth >= 0", "any"},
            {"returned -1", "returned -1"},
            {"trap hold hit 3 in enemy enter Flee", "enter Flee in enemy hit 3 hold trap"},
            {"any in music", "any in music"},
            {"enter Level ( World  1 ) over Map (*)", "enter Level (World 1) over Map (*)"},
            {"Level (a (b))->Level (\"c = d\")", "Level (a (b)) -> Level (\"c = d\")"},
            {"enter Level(a)", "enter Level(a)"},
            {"enter \"Level (a)\"", "enter \"Level (a)\""},
            {"(empty) -> B enter A", "(empty) -> B enter A"},
            {"enter A (empty) -> B hold", "enter A (empty) -> B hold"},
            {"hold (empty) -> B", "(empty) -> B hold"},
            {"from hold (a) to B", "from hold (a) to B"},
            {"value lives", "value lives changes"},
            {"value lives of Level>=-1.5", "value lives of Level >= -1.5"},
            {"value weapon!=\"long bow\" enter Shop", "enter Shop value weapon != \"long bow\""},
            {"value x == 1 for #2", "value x = 1 for #2"},
        };
        for (const auto& [typed, printed] : rows)
            QTest::newRow(typed) << typed << printed;
    }
    void parsesAndPrints() {
        QFETCH(QString, typed);
        QFETCH(QString, printed);
        QCOMPARE(reprinted(typed), printed);
        QCOMPARE(reprinted(printed), printed);
    }

    void namesTheFault_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("message");
        const std::pair<const char*, const char*> rows[] = {
            {"", "say when to stop"},
            {"hold", "say when to stop"},
            {"entr Menu", "unknown condition \"entr\"; did you mean \"enter\"?"},
            {"Gameplay", "did you mean `enter Gameplay`?"},
            {"enter Main Menu", "in double quotes"},
            {"enter", "`enter` needs the name of a state"},
            {"Menu ->", "`->` needs the name of a state"},
            {"enter \"Menu", "lacks its closing quote"},
            {"enter \"C:\\games\"", "is not a JSON string"},
            {"depth 4", "one of > >= < <= ="},
            {"depth > many", "not \"many\""},
            {"depth > 99999999999", "needs a number"},
            {"enter A hit 0", "a number from 1"},
            {"from A from B", "given twice"},
            {"enter A for", "label or number"},
            {"enter A for #0", "a number from 1"},
            {"Level (a)", "did you mean `enter Level (a)`?"},
            {"enter Level (a", "a detail follows a state"},
            {"enter Level ()", "are empty"},
            {"to (empty) (a)", "has no detail"},
            {"lives < 2", "write `value lives"},
            {"value", "the name of a watched value"},
            {"value lives <", "needs a number or a text"},
            {"value lives < few", "needs a number, not \"few\""},
            {"enter A value lives", "compare it"},
        };
        for (const auto& [typed, message] : rows)
            QTest::addRow("[%s]", typed) << typed << message;
    }
    void namesTheFault() {
        QFETCH(QString, typed);
        QFETCH(QString, message);
        QVERIFY(reprinted(typed).startsWith("error: "));
        VERIFY_CONTAINS(reprinted(typed), message);
    }

    void whateverParsesPrintsBackToItself() {
        const char* words[] = {"enter", "leave", "over",  "from",  "to",      "->",      "depth",    ">",
                               "<=",    "=",     "3",     "-1",    "in",      "hit",     "returned", "hold",
                               "any",   "and",   "A",     "\"\"",  "\"b c\"", "(empty)", "\"",       "\\",
                               "\xff",  "é",     "for",   "#",     "*",       "/",       "\x01",     "(",
                               ")",     "(a)",   "A (a)", "value", "of",      "changes", "!="};
        QRandomGenerator random(7);
        int parsedCount = 0;
        for (int round = 0; round < 60'000; ++round) {
            std::string typed;
            for (int count = random.bounded(1, 6); count > 0; --count)
                typed += words[random.bounded(static_cast<int>(std::size(words)))] +
                         std::string(random.bounded(8) ? " " : "");
            const Result<Breakpoint> parsed = parseBreakpoint(typed);
            if (!parsed)
                continue;
            ++parsedCount;
            const Result<Breakpoint> again = parseBreakpoint(textOf(*parsed));
            QVERIFY2(again && *again == *parsed, typed.c_str());
        }
        QVERIFY(parsedCount > 500);
    }

    void aGameThatDeclaresNothingMayHaveMoreStates() {
        const History history = played();
        QCOMPARE(checked("enter Pause over Gameplay in screens", history), "");
        QCOMPARE(checked("(empty) -> Menu", history), "");
        QCOMPARE(checked("enter Shop", history), "the game has not shown a state \"Shop\" yet");
        QCOMPARE(checked("enter Pasue", history),
                 "the game has not shown a state \"Pasue\" yet (did you mean \"Pause\"?)");
        QCOMPARE(checked("enter StartScreen", **readHistory("{\"stack\": [\"StoryScreen\"]}\n"))
                     .section(" (", 0, 0),
                 "the game has not shown a state \"StartScreen\" yet");
        QCOMPARE(checked("enter \"Pasue\"", history), "the game has not shown a state \"Pasue\" yet");
        QCOMPARE(checked("any in screen", history),
                 "the game has not opened a machine \"screen\" yet (did you mean \"screens\"?)");
        QCOMPARE(checked("any in music", history), "the game has not opened a machine \"music\" yet");
    }

    void aGameThatDeclaresItsStatesHasNoOthers() {
        VERIFY_CONTAINS(checked("enter Shop", declared()), "error: unknown state \"Shop\"; did you mean");
        VERIFY_CONTAINS(checked("enter \"Pasue\"", declared()), "error: unknown state");
    }

    void anyStackOfDeclaredStatesHasARecipe() {
        History history = declared();
        QCOMPARE(recipeAfter(history, 1), "Menu");
        QCOMPARE(recipeAfter(history, 3), "Gameplay/Pause");
        QCOMPARE(recipeAfter(history, 4), R"(Gameplay/a\/b\:c\=d\\e)");
        QVERIFY(!checkRecipe(history, recipeAfter(history, 4).toStdString() + "=x/y"));
        VERIFY_CONTAINS(recipeAfter(history, 5), "error: the stack of \"screens\" is empty");
        VERIFY_CONTAINS(text(checkRecipe(history, "Gameplay/Pasue").value_or(Error{}).message),
                        "Did you mean \"Pause\"?");

        Machine other;
        other.name = "music";
        other.recipes = {"battle"};
        history.tables().machines.append(other);
        history.tables().machinesByName.addLast(history.machines());
        QCOMPARE(recipeAfter(history, 3), "screens:Gameplay/Pause");
        QCOMPARE(text(recipeChoices(history).back().text), "music:battle");
        VERIFY_CONTAINS(text(checkRecipe(history, "musik:battle").value_or(Error{}).message), "music:battle");
    }

    void aNestedMachineIsForcedByItsPathAndASetByItsMembers() {
        History history = **readHistory(R"({"type": "machine", "machine": "hero", "shape": "nested"}
{"type": "machine", "machine": "windows", "shape": "set"}
{"type": "declare", "machine": "hero", "state": "Ground/Idle"}
{"type": "declare", "machine": "hero", "state": "Water"}
{"machine": "hero", "stack": ["Water", "Idle"]}
{"machine": "windows", "stack": ["Map", "Chat"]}
)");
        history.tables().machines.edit(0).forcesStacks = true;
        QCOMPARE(recipeAfter(history, 1), "Water/Idle");
        QVERIFY(!checkRecipe(history, "Water/Idle"));
        QCOMPARE(recipeChoices(history).size(), 2U);
        QCOMPARE(text(recipeChoices(history)[0].text), "Ground/Idle");

        history.tables().machines.edit(1).recipes = {"Chat"};
        QCOMPARE(shown(recipeForStack(history, 1, {"Chat"})), "windows:Chat");
        VERIFY_CONTAINS(text(recipeForStack(history, 1, {"Map", "Chat"}).error()), "statescope_stack_recipe");
    }

    void otherwiseARecipeMustMatch() {
        History history = played();
        VERIFY_CONTAINS(recipeAfter(history, 1), "error: the game has no recipes");
        history.tables().machines.edit(0).recipes = {"gameplay", "Pause"};
        QCOMPARE(recipeAfter(history, 2), "gameplay");
        QCOMPARE(recipeAfter(history, 3), "Pause");
        VERIFY_CONTAINS(recipeAfter(history, 1), "register one named \"Menu\"");
    }

    void aRestartNeedsTheProgram() {
        History history = declared();
        VERIFY_CONTAINS(text(launchOf(history).error()), "does not say which program");
        history.game.program = "/no/such/game";
        VERIFY_CONTAINS(text(launchOf(history).error()), "is no longer there");
        history.game = {"game", "/", QCoreApplication::applicationFilePath().toStdString(), {"--fast"}};
        QVERIFY((*launchOf(history) == Launch{history.game.program, {"--fast"}, "/"}));
        QCOMPARE(*findProgram(*launchOf(history)), history.game.program);
        VERIFY_CONTAINS(text(findProgram({history.game.program, {}, "/no/such"}).error()), "no folder");
        VERIFY_CONTAINS(text(findProgram({"no-such-game"}).error()), "no program");
    }
};

QTEST_GUILESS_MAIN(TestConditions)
#include "test_conditions.moc"
