// Programs written against 0.1.0 build against today's installed hook, and print and report what they did.
#include "compatibility/release.h"
#include "format/codec.h"
#include "support/histories.h"

#include <QDebug>
#include <QFileInfo>
#include <QStandardPaths>
#include <QTest>

using namespace inspector;
using namespace testing;

namespace {

template <class... Parts>
QString lineOf(const Parts&... parts) {
    QString line;
    ((QDebug(&line) << parts), ...);
    return line;
}

/// Leaves out what depends on where the program was built, and the lines of the hook's own headers.
QString originOf(const Context& context) {
    const QString file = QFileInfo(QString::fromStdString(context.file)).fileName();
    return lineOf(file, file.endsWith(".hpp") ? 0 : context.line, context.reason.c_str());
}

const char* stateName(const History& history, Index state) {
    return state == kNone ? "" : history.state(state).name.c_str();
}

/// Sorted, because the order in which they arrive depends on when the game was read.
QStringList declarationsOf(const History& history) {
    QStringList facts;
    for (const Machine& machine : history.machines()) {
        facts += lineOf("machine", machine.name.c_str(), machine.instancesOpened, machine.forcesStacks);
        for (const std::string& recipe : machine.recipes)
            facts += lineOf("recipe", recipe.c_str());
        for (const DeclaredId& declared : machine.ids)
            facts += lineOf("id", declared.id, stateName(history, declared.state));
    }
    for (const State& state : history.states()) {
        facts += lineOf("state", state.name.c_str(), state.declared, state.visits);
        if (state.picture)
            facts += lineOf("picture", state.picture->width,
                            QByteArray::fromStdString(state.picture->rgb).toHex());
    }
    facts.sort();
    return facts;
}

QStringList evidenceOf(const History& history) {
    QStringList facts;
    for (const Request& request : history.requests()) {
        facts += lineOf("request", request.at.frame, static_cast<int>(request.op), request.state.c_str(),
                        static_cast<int>(request.outcome), request.refusal.c_str(),
                        originOf(history.context(request.context)));
    }
    for (const Callback& callback : history.callbacks()) {
        facts += lineOf("callback", stateName(history, callback.state), static_cast<int>(callback.kind),
                        callback.transition, callback.durationNs != kUnknown);
    }
    for (const Dispatch& dispatch : history.dispatches()) {
        for (Index layer = 0; layer < dispatch.count; ++layer) {
            const std::string_view bytes = format::bytesOf(&history.dispatchLayer(dispatch.first + layer));
            facts +=
                lineOf("dispatch", dispatch.at.frame, layer, QByteArrayView(bytes).toByteArray().toHex());
        }
    }
    for (const Instance& instance : history.instances()) {
        facts += lineOf("instance", history.machine(instance.machine).name.c_str(), instance.open,
                        instance.returned.size());
        for (const WatchSeries& watch : instance.watches) {
            for (const WatchSeries::Sample& sample : watch.samples)
                facts += lineOf("watch", stateName(history, watch.state), watch.name.c_str(),
                                sample.value.c_str());
        }
    }
    for (const Misuse& misuse : history.misuses())
        facts += lineOf("misuse", static_cast<int>(misuse.what), misuse.returnedId);
    return facts;
}

/// What a recording holds, but for its times.
QStringList factsOf(const QString& recording) {
    const HistoryPtr history = historyOf(readFile(recording));
    QStringList facts = transitionsOf(*history);
    for (const Transition& made : history->transitions())
        facts += lineOf("transition", int64_t{made.frame}, made.instance,
                        originOf(history->context(made.context)));
    facts += declarationsOf(*history) + evidenceOf(*history);
    return facts << lineOf("end", static_cast<int>(history->ending), history->now.frame)
                 << notesText(*history);
}

} // namespace

class TestReleasePrograms : public QObject {
    Q_OBJECT

    ReleaseSandbox m_sandbox;

    QString installed(const QString& name) const { return m_sandbox.path("prefix/" + name); }

    void compareRun(const QString& name, const QStringList& command, const QStringList& environment = {}) {
        const Finished finished =
            run(installed("bin/statescope"),
                QStringList{"run", "--start", "go=Forced", "-o", "today.statescope", "--"} + command, {},
                environment);
        QVERIFY2(finished.exitCode == 0, finished.err);
        QCOMPARE(finished.out.split('\n'), readFile("expected/" + name + ".txt").split('\n'));
        QCOMPARE(factsOf("today.statescope"), factsOf(name + ".statescope"));
    }

    static void addProgramRows() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"c_api", "cpp_layer", "managers"})
            QTest::newRow(name) << name;
    }

private slots:
    void initTestCase() {
        QCOMPARE(runTool(CMAKE_PROGRAM, {"--install", BUILD_FOLDER, "--prefix", installed("")}), "");
        QCOMPARE(runTool(CMAKE_PROGRAM, {"-S", releaseFile("programs"), "-B", "programs",
                                         "-DCMAKE_PREFIX_PATH=" + installed(""),
                                         "-DOLD_HEADERS=" + QString(OLD_HOOK "/include")}),
                 "");
        QCOMPARE(runTool(CMAKE_PROGRAM, {"--build", "programs", "--parallel", "2"}), "");
    }

    void filesAreInstalledWhereTheyWere() {
        for (QString name : QString(readFile("installed.txt")).trimmed().split('\n')) {
            if (name.startsWith("lib/"))
                name.replace(0, 3, LIBRARY_FOLDER);
            QVERIFY2(QFileInfo(installed(name)).isFile(), qPrintable(name));
        }
    }

    void withTodaysHeaders_data() { addProgramRows(); }
    void withTodaysHeaders() {
        QFETCH(QString, name);
        compareRun(name, {"programs/" + name});
    }

    void withTheOldHeadersAndTodaysLibrary_data() { addProgramRows(); }
    void withTheOldHeadersAndTodaysLibrary() {
        QFETCH(QString, name);
        compareRun(name, {"programs/" + name + "-old-headers"});
    }

    void compiledOut_data() { addProgramRows(); }
    void compiledOut() {
        QFETCH(QString, name);
        const Finished finished = run("programs/" + name + "-disabled", {});
        QCOMPARE(finished.exitCode, 0);
        QCOMPARE(finished.out.split('\n'), readFile("expected/" + name + "-disabled.txt").split('\n'));
    }

    void switchedOff() {
        const Finished finished = run("programs/managers", {}, {},
                                      {"STATESCOPE_OFF=1", "STATESCOPE_START=go", "STATESCOPE_DIR=unused"});
        QCOMPARE(finished.out, readFile("expected/managers-disabled.txt"));
        QVERIFY(!QFileInfo::exists("unused"));
    }

    void lua_data() {
        QTest::addColumn<QString>("modules");
        QTest::newRow("today's modules") << installed("share/lua/5.1");
        QTest::newRow("the old modules") << OLD_HOOK "/lua";
    }
    void lua() {
        QFETCH(QString, modules);
        if (QStandardPaths::findExecutable("luajit").isEmpty())
            QSKIP("LuaJIT is not installed");
        compareRun("lua_api", {"luajit", releaseFile("programs/lua_api.lua")},
                   {"LUA_PATH=" + modules + "/?.lua",
                    "STATESCOPE_LIBRARY=" + installed(LIBRARY_FOLDER "/libstatescope.so.0")});
    }
};

QTEST_GUILESS_MAIN(TestReleasePrograms)
#include "test_release_programs.moc"
