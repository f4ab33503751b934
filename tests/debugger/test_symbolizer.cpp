// Naming call stacks, and the frame in them that asked or crashed.
#include "debugger/blame.h"
#include "debugger/manager_frames.h"
#include "support/processes.h"
#include "support/read_history.h"

#include <QStandardPaths>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

/// "FUNCTION@FILE" for each frame, innermost first, separated by "; ". The nth is at line 100 n.
CallStack stackOf(const QString& frames) {
    CallStack stack;
    for (const QString& frame : frames.split("; ")) {
        stack.frames.push_back({frame.section('@', 0, 0).toStdString(), frame.section('@', 1).toStdString(),
                                static_cast<uint32_t>(100 * (stack.frames.size() + 1))});
    }
    return stack;
}

} // namespace

class TestSymbolizer : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void findsTheEndOfAManager_data() {
        QTest::addColumn<QString>("frames");
        QTest::addColumn<int>("count");
        const auto row = [](const char* name, int count, const char* frames) {
            QTest::newRow(name) << frames << count;
        };
        row("a class with files of its own", 3,
            "tell()@src/director.cpp; Director::commit()@src/director.cpp; void "
            "Director::cue<A>()@inc/director.h; "
            "Door::touch()@door.cpp; Director::update()@src/director.cpp; main@main.cpp");
        row("a class in a game of one file", 2,
            "Director::commit()@game.cpp; Director::cue(int)@game.cpp; Door::touch()@game.cpp; "
            "main@game.cpp");
        row("a lambda in it", 2,
            "ui::Flow<int>::cue(int)::{lambda()#1}::operator()() const@a.cpp; "
            "ui::Flow<int>::cue(int)@a.cpp; ui::Door::touch()@a.cpp; main@a.cpp");
        row("a class without lines", 2, "Director::commit(); Director::cue(); Door::touch(); main");
        row("a prefix in a game of one file", 2,
            "fsm_note@game.c; fsm_begin@game.c; on_key@game.c; main@game.c");
        row("wrappers in a game of one file", 2,
            "push_state@game.c; set_screen@game.c; on_key@game.c; main@game.c");
        row("a wrapper in a base class", 2,
            "StateStack::pushState()@stack.cpp; State::requestStackPush()@state.cpp; Door::touch()@door.cpp; "
            "main@main.cpp");
        row("a state in the manager's file", 1,
            "Director::cue()@screens.cpp; MenuState::update()@screens.cpp; Director::update()@screens.cpp; "
            "main@main.cpp");
        row("a namespace", 1, "game::cue()@flow.cpp; game::touch()@door.cpp; main@main.cpp");
        row("a manager named as a state is", 1,
            "Game::pushLayer()@game.cpp; Door::touch()@door.cpp; main@main.cpp");
        row("a state that calls the hook", 0,
            "MenuState::update()@menu.cpp; App::run()@app.cpp; main@main.cpp");
        row("the same in C", 0, "open_pause@game.c; main@game.c");
        row("main calls the hook", 0, "main@game.c");
    }
    void findsTheEndOfAManager() {
        QFETCH(QString, frames);
        QFETCH(int, count);
        QCOMPARE(countManagerFrames(stackOf(frames), {"Menu", "Pause", "Game"}), static_cast<size_t>(count));
    }

    void whatCallsAReadyMadeManagerIsNoManager() {
        CallStack stack = stackOf("Door::touch()@door.cpp; Door::update()@door.cpp; main@main.cpp");
        stack.throughOurManager = true;
        QCOMPARE(countManagerFrames(stack, {}), size_t{0});
        stack.frames[0].function = "App::pushScreen()";
        QCOMPARE(countManagerFrames(stack, {}), size_t{1});
    }

    void aPlaceThatTheGameGaveGivesWayOnlyInsideItsManager() {
        const CallStack stack =
            stackOf("Director::cue()@director.cpp; Door::touch()@door.cpp; main@main.cpp");
        const auto askerGiven = [&](const char* file, uint32_t line) {
            History history = **readHistory("{\"stack\": [\"Menu\"]}\n");
            history.tables().transitions.edit(0).context =
                history.tables().contexts.append({.file = file, .line = line, .calls = {CallFrame{}}});
            return askedBy(history, 0, stack).value_or(Blame{}).function;
        };
        QCOMPARE(askerGiven("src/director.cpp", 100), "Door::touch");
        QCOMPARE(askerGiven("scripts/door.lua", 7), "");
    }

    void theFaultIsInTheGamesOwnCode() {
        CallStack stack = stackOf("; abort; __assert_fail; Level::update()@level.cpp; main@main.cpp");
        stack.frames[0].call.module = "/lib/x86_64-linux-gnu/libc.so.6";
        QCOMPARE(faultingFrame(stack).value_or(Blame{}).function, "Level::update");
    }

    void asksNoServerAboutAStrippedModule() {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        int asked = 0;
        connect(&server, &QTcpServer::newConnection, [&] {
            ++asked;
            server.nextPendingConnection()->close();
        });
        qputenv("DEBUGINFOD_URLS", "http://127.0.0.1:" + QByteArray::number(server.serverPort()));
        qputenv("DEBUGINFOD_CACHE_PATH", m_sandbox.path("cache").toUtf8());
        qputenv("no_proxy", "127.0.0.1");

        Symbolizer symbolizer;
        std::optional<CallStack> stack;
        symbolizer.resolve({{QStandardPaths::findExecutable("ls").toStdString(), 0x5000}}, {}, nullptr,
                           [&stack](const CallStack& found) { stack = found; });
        QVERIFY(eventually([&] { return stack.has_value(); }));
        QCOMPARE(asked, 0);
        VERIFY_CONTAINS(QString::fromStdString(stack->problem), "has no debug information");
    }
};

QTEST_GUILESS_MAIN(TestSymbolizer)
#include "test_symbolizer.moc"
