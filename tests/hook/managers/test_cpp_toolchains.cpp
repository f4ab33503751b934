// The C++ headers under gcc and clang, strictly, without exceptions or RTTI, and compiled out.
#include "history/evidence.h"
#include "history/queries.h"
#include "support/observing.h"

#include <QDir>
#include <QTest>

using namespace testing;

namespace {

Finished compileProbe(const QString& compiler, const QString& output, const QStringList& more) {
    return run(compiler, QStringList{"-std=c++17", "-fno-exceptions", "-fno-rtti", "-pedantic", "-Wall",
                                     "-Wextra", "-Wshadow", "-Wconversion", "-Werror", "-pthread", "-o",
                                     output, "-I" + sourceFile("runtime-hook/include"),
                                     sourceFile("tests/hook/managers/toolchain_probe.cpp")} +
                             more);
}

} // namespace

class TestCppToolchains : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("compiler");
        QTest::newRow("gcc") << "g++";
        QTest::newRow("clang") << "clang++";
    }

    void reportsNamesAndLines() {
        QFETCH_GLOBAL(QString, compiler);
        const QString probe = m_sandbox.path("hooked");
        const Finished built = compileProbe(compiler, probe, {HOOK_LIBRARY, "-ldl"});
        QVERIFY2(built.exitCode == 0, built.err);

        const auto history = recordRun(probe);
        QCOMPARE(storyOf(*history, "names"), "push Title/Play/9, switch_base kTwo, replace Named");
        QCOMPARE(storyOf(*history, "stack"), "push Loaded");
        QCOMPARE(storyOf(*history, "machine"), "returned Title, returned Play");
        const std::vector<inspector::Index> transitions = transitionsOf(*history, "lines");
        QCOMPARE(transitions.size(), 4U);
        for (const inspector::Index index : transitions) {
            const inspector::Context* asker = inspector::askerOf(*history, index);
            QVERIFY(asker);
            QVERIFY(asker->file.ends_with("toolchain_probe.cpp"));
            QCOMPARE(std::to_string(asker->line),
                     inspector::namesOf(*history, history->transition(index).after).back());
        }
    }

    void compilesAfterTheSystemsMacros() {
        QFETCH_GLOBAL(QString, compiler);
        const Finished x11 =
            compileProbe(compiler, "/dev/null", {"-fsyntax-only", "-include", "X11/Xutil.h"});
        QVERIFY2(x11.exitCode == 0, x11.err);
        if (compiler != "g++")
            return;
        const Finished windows = compileProbe("x86_64-w64-mingw32-g++-posix", "/dev/null",
                                              {"-fsyntax-only", "-include", "windows.h"});
        QVERIFY2(windows.exitCode == 0, windows.err);
    }

    void anOlderStandardGetsOneError() {
        QFETCH_GLOBAL(QString, compiler);
        QByteArray all;
        for (const QString& header : QDir(sourceFile("runtime-hook/include/statescope")).entryList({"*.hpp"}))
            all += "#include <statescope/" + header.toUtf8() + ">\n";
        for (const char* standard : {"-std=c++11", "-std=c++14"}) {
            const QByteArray said =
                run(compiler,
                    {standard, "-fsyntax-only", "-I" + sourceFile("runtime-hook/include"), "-xc++", "-"}, all)
                    .err;
            QVERIFY2(said.count("error:") == 1 && said.contains("C API: <statescope/statescope.h>"), said);
        }
    }

    void compilesOut() {
        QFETCH_GLOBAL(QString, compiler);
        const QString probe = m_sandbox.path("unhooked");
        const Finished built = compileProbe(compiler, probe, {"-DSTATESCOPE_DISABLE"});
        QVERIFY2(built.exitCode == 0, built.err);
        QCOMPARE(run(probe, {}).out, "Loaded\nTitle\nPlay\n");

        const QByteArray symbols = run("nm", {probe}).out;
        QVERIFY(symbols.contains("main"));
        QVERIFY(!symbols.contains("statescope_"));
    }
};

QTEST_GUILESS_MAIN(TestCppToolchains)
#include "test_cpp_toolchains.moc"
