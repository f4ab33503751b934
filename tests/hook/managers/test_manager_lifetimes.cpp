// The managers under ASan, while their callbacks re-enter them, throw, destroy them or exit.
#include "support/processes.h"

#include <QTest>

using namespace testing;

class TestManagerLifetimes : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase() {
        QCOMPARE(runTool("g++", {"-std=c++17", "-fsanitize=address", "-pthread", "-o",
                                 m_sandbox.path("probe"), "-I" + sourceFile("runtime-hook/include"),
                                 sourceFile("tests/hook/managers/lifetime_probe.cpp"), HOOK_LIBRARY}),
                 "");
    }

    void endsAsTheGameMeantTo_data() {
        QTest::addColumn<QString>("scene");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("printed");
        QTest::addColumn<int>("exitCode");
        const auto row = [](const QString& scene, const QString& start, const QString& printed, int code) {
            QTest::newRow(qPrintable(scene + ' ' + start)) << scene << start << printed << code;
        };
        for (const char* scene : {"destroy", "throw", "play", "reenter"})
            row(scene, "", "survived", 0);
        row("destroy", "stack:A/Loads", "survived", 0);
        row("destructors", "", "1111", 0);
        row("exit-in-job", "", "", 3);
        row("exit-in-callback", "", "", 3);
        row("retry", "Game", "Menu Menu Menu Menu Game", 0);
    }
    void endsAsTheGameMeantTo() {
        QFETCH(QString, scene);
        QFETCH(QString, start);
        const Finished probe = run(m_sandbox.path("probe"), {scene}, {}, {"STATESCOPE_START=" + start});
        QVERIFY2(!probe.err.contains("Sanitizer"), probe.err);
        QTEST(QString(probe.out.trimmed()), "printed");
        QTEST(probe.exitCode, "exitCode");
    }
};

QTEST_GUILESS_MAIN(TestManagerLifetimes)
#include "test_manager_lifetimes.moc"
