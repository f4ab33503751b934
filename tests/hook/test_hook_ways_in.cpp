// Each usual way of adding the hook to a game, tried on a project from outside.
#include "support/clients.h"

#include <QDir>
#include <QTest>

using namespace testing;

namespace {

const char* const kStack = "Secret Game/Secret Pause";

QString outside(const QString& name) {
    return sourceFile("tests/hook/outside/" + name);
}

QStringList strictly(const QString& flags) {
    return ("-pedantic -Wall -Wextra -Werror " + flags).split(' ');
}

QStringList includeFlag() {
    return {"-I", sourceFile("runtime-hook/include")};
}

/// Runs until it is destroyed, with a client attached once the game has printed its first line.
struct Attached {
    Attached(const Sandbox& sandbox, const QString& path, const QStringList& arguments = {}) {
        game.start(path, arguments);
        game.waitForReadyRead(kPatienceMs);
        journals = journalsIn(sandbox.path("run"));
        client.emplace(journals.value(0));
    }

    ~Attached() {
        game.closeWriteChannel();
        game.waitForFinished(kPatienceMs);
    }

    QString stack() { return stackOf(client->catchUp()); }

    QProcess game;
    QStringList journals;
    std::optional<Client> client;
};

} // namespace

class TestHookWaysIn : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    QString path(const QString& name) const { return m_sandbox.path(name); }

    void configureAndBuild(const QString& source, const QString& build, const QStringList& options) {
        QCOMPARE(runTool("cmake",
                         QStringList{"-G", "Ninja", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=None"} +
                             options),
                 "");
        QCOMPARE(runTool("cmake", {"--build", build, "--parallel", "2"}), "");
    }

private slots:
    void initTestCase() {
        configureAndBuild(sourceFile(""), path("hook"),
                          {"-DSTATESCOPE_HOOK_ONLY=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON",
                           "-DCMAKE_INSTALL_LIBDIR=lib"});
        QCOMPARE(runTool("cmake", {"--install", path("hook"), "--prefix", path("installed")}), "");
        QVERIFY(QDir(path("hook")).removeRecursively());
        QVERIFY(QDir().rename(path("installed"), path("moved")));
        configureAndBuild(outside(""), path("found"),
                          {"-DWAY=find_package", "-DCMAKE_PREFIX_PATH=" + path("moved")});
    }

    void findPackage() { QCOMPARE(Attached(m_sandbox, path("found/game")).stack(), kStack); }

    void pkgConfig() {
        const Finished flags = run("pkg-config", {"--cflags", "--libs", "statescope"}, {},
                                   {"PKG_CONFIG_PATH=" + path("moved/lib/pkgconfig")});
        QCOMPARE(runTool("cc", QStringList{outside("game.c"), "-o", path("game")} +
                                   QProcess::splitCommand(QString(flags.out))),
                 "");
        QCOMPARE(Attached(m_sandbox, path("game")).stack(), kStack);
    }

    void theSharedLibraryExportsTheApiAndNeedsOnlyC() {
        const QString library = path("moved/lib/libstatescope.so");
        const QByteArray symbols = run("nm", {"-D", "--defined-only", library}).out;
        QCOMPARE(symbols.count(" T statescope_"),
                 readFile(path("moved/include/statescope/statescope.h")).count("\nSTATESCOPE_API "));
        QVERIFY(!symbols.contains("_ZN10statescope"));
        const QByteArray needs = run("readelf", {"-d", library}).out;
        QVERIFY2(needs.contains("libc.so") && !needs.contains("libstdc++"), needs);
    }

    void pulledIntoAHostBuild_data() {
        QTest::addColumn<QString>("way");
        QTest::newRow("add_subdirectory") << "add_subdirectory";
        QTest::newRow("FetchContent") << "FetchContent";
    }

    void pulledIntoAHostBuild() {
        QFETCH(QString, way);
        QString from = sourceFile("");
        if (way == "FetchContent") {
            const QString repository = path("repository");
            QCOMPARE(runTool("git", {"init", "-q", "-b", "main", repository}), "");
            QCOMPARE(
                runTool("cp", {"-r", sourceFile("CMakeLists.txt"), sourceFile("runtime-hook"), repository}),
                "");
            QCOMPARE(runTool("git", {"-C", repository, "add", "."}), "");
            QCOMPARE(runTool("git", {"-C", repository, "-c", "user.name=test", "-c",
                                     "user.email=test@invalid", "commit", "-qm", "Copy"}),
                     "");
            from = "file://" + repository;
        }
        const QString build = path(way);
        configureAndBuild(outside(""), build,
                          {"-DWAY=" + way, "-DFROM=" + from, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
        QCOMPARE(Attached(m_sandbox, build + "/game").stack(), kStack);

        const QByteArray cache = readFile(build + "/CMakeCache.txt");
        QVERIFY(!cache.contains("\nSTATESCOPE_") && !cache.contains("Qt6") &&
                !cache.contains("\nCMAKE_INSTALL_LIBDIR"));
        QVERIFY(run("ctest", {"--test-dir", build, "-N"}).out.contains("Total Tests: 0"));
        QCOMPARE(runTool("cmake", {"--install", build, "--prefix", path("nothing")}), "");
        QVERIFY(!QFile::exists(path("nothing")));
        const QStringList commands = QString(readFile(build + "/compile_commands.json"))
                                         .split('\n')
                                         .filter("\"command\"")
                                         .filter("game.c");
        QCOMPARE(commands.size(), 1);
        QVERIFY2(!commands[0].contains(" -W") && !commands[0].contains(" -f") &&
                     !commands[0].contains(" -std") && !commands[0].contains(" -D"),
                 qPrintable(commands[0]));
    }

    void modulesShareOneHookAndLeaveNothingDangling_data() {
        QTest::addColumn<QString>("hook");
        QTest::newRow("static") << "hook";
        QTest::newRow("shared") << "hook_shared";
    }

    void modulesShareOneHookAndLeaveNothingDangling() {
        QFETCH(QString, hook);
        Attached host(m_sandbox, path("found/host-" + hook),
                      {path("found/libOld-" + hook + ".so"), path("found/libNew-" + hook + ".so")});
        QCOMPARE(host.journals.size(), 1);
        QCOMPARE(host.stack(), "Old/New");
        Client& client = *host.client;
        QCOMPARE(stackOfMachine(client.history(), "Old"), "Loaded");
        QVERIFY(client.force("Old").message.contains("unloaded"));
        QCOMPARE(client.history().machine(0).recipes, std::vector<std::string>{"New"});

        client.await(client.send(format::Capture{0, format::Capture::kCallStacks}));
        QVERIFY(client.force("New=Forced").ok);
        QCOMPARE(host.stack(), "Old/New/Forced");
        const inspector::CallFrame& call =
            client.history().context(client.history().transition(4).context).calls[0];
        const Finished named = run(
            "addr2line", {"-fe", QString::fromStdString(call.module), QString::number(call.address - 1, 16)});
        QVERIFY2(named.out.startsWith("force\n"), named.out + named.err);
    }

    void twoFilesAndTheCxxLayer_data() {
        QTest::addColumn<QString>("c");
        QTest::addColumn<QString>("cxx");
        QTest::newRow("gcc") << "gcc"
                             << "g++";
        QTest::newRow("clang") << "clang"
                               << "clang++";
    }

    void twoFilesAndTheCxxLayer() {
        QFETCH(QString, c);
        QFETCH(QString, cxx);
        QCOMPARE(runTool("cmake",
                         {"-DOUT=" + path("two"), "-P", sourceFile("runtime-hook/package/amalgamate.cmake")}),
                 "");
        QCOMPARE(QDir(path("two")).entryList(QDir::Files), QStringList({"statescope.cpp", "statescope.h"}));
        const QStringList bare = strictly("-std=c++17 -fno-exceptions -fno-rtti -pthread");
        QCOMPARE(
            runTool(cxx, bare + QStringList{"-O2", "-c", path("two/statescope.cpp"), "-o", path("hook.o")}),
            "");
        QCOMPARE(runTool(cxx, strictly("-std=c++20 -fsyntax-only") << path("two/statescope.cpp")), "");
        for (const char* language : {"-x c -std=c99", "-x c++ -std=c++98"}) {
            QCOMPARE(runTool(c, strictly(language) +
                                    QStringList{"-DTWO_FILES", "-I", path("two"), outside("game.c"), "-x",
                                                "none", path("hook.o"), "-pthread", "-o", path("game")}),
                     "");
            QCOMPARE(Attached(m_sandbox, path("game")).stack(), kStack);
        }
        QCOMPARE(runTool(cxx, bare + includeFlag() +
                                  QStringList{outside("layer.cpp"), path("hook.o"), "-o", path("game")}),
                 "");
        QCOMPARE(Attached(m_sandbox, path("game")).stack(), "Game/Pause");
    }

    void disabledLeavesNoTrace() {
        for (const char* compiler : {"gcc", "clang"}) {
            for (const char* flags : {"-x c -std=c99 -O0", "-x c++ -std=c++98 -O0", "-x c++ -std=c++17 -O0",
                                      "-x c -std=c11 -O2"}) {
                QCOMPARE(runTool(compiler, strictly(flags) + includeFlag() +
                                               QStringList{"-DSTATESCOPE_DISABLE", outside("game.c"), "-o",
                                                           path("game")}),
                         "");
                const QByteArray binary = readFile(path("game"));
                QVERIFY2(!binary.contains("statescope_") && !binary.contains("Secret"), flags);
                QCOMPARE(run(path("game"), {}).out, "tick 1, updates 1\n");
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestHookWaysIn)
#include "test_hook_ways_in.moc"
