// The man pages and the shells' completion know every command and option that --help lists.
#include "support/sandbox.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTest>

using namespace testing;

namespace {

QStringList matchesOf(const QString& pattern, const QString& text) {
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        found += match.captured(1);
    found.sort();
    found.removeDuplicates();
    return found;
}

/// `call` is a program's name, and perhaps a command.
QString helpOf(const QString& call) {
    const QStringList words = call.split(' ');
    return run(program(words.first()), words.mid(1) << "--help").out;
}

QStringList commands() {
    return matchesOf(R"(^  ([a-z]+)  )", helpOf("statescope"));
}

QStringList calls() {
    return commands().replaceInStrings(QRegularExpression("^"), "statescope ") << "statescope-inspector";
}

QStringList optionsOf(const QString& call) {
    return matchesOf(R"(^ +(?:-., )?(--[a-z-]+))", helpOf(call).section("\nOptions:\n", 1));
}

} // namespace

class TestShellHelp : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void initTestCase() {
        qputenv("PATH", program("").toUtf8() + ':' + qgetenv("PATH"));
        QVERIFY(commands().size() >= 9);
        QVERIFY(optionsOf("statescope export").contains("--format"));
    }

    void theManPagesHoldAllOfTheHelp() {
        for (const QString& call : calls() + QStringList{"statescope"}) {
            const QString page = program("../man/" + call.section(' ', 0, 0) + ".1");
            const Finished shown = run("groff", {"-man", "-ww", "-Tascii", "-P-cbou", "-rLL=2000n", page});
            QVERIFY2(shown.exitCode == 0 && shown.err.isEmpty(), shown.err);
            const QString text = QString(shown.out).simplified();
            for (QString line : helpOf(call).split('\n')) {
                line = line.remove("Usage:").remove('`').replace("…", "...").simplified();
                const bool isHeading = line.endsWith(':') && !line.contains(' ');
                QVERIFY2(isHeading || text.contains(line), qPrintable(call + ": " + line));
            }
        }
    }

    void completes_data() {
        QTest::addColumn<QString>("shell");
        QTest::newRow("bash") << "bash";
        QTest::newRow("zsh") << "zsh";
    }
    void completes() {
        QFETCH(QString, shell);
        QProcess game;
        game.setStandardOutputFile(QProcess::nullDevice());
        game.start(program("plain-c-game"), {});
        const QString pid = QString::number(game.processId());
        QTRY_VERIFY_WITH_TIMEOUT(run(program("statescope"), {"list"}).out.contains(pid.toUtf8()),
                                 kPatienceMs);

        QMap<QString, QStringList> expected{
            {"statescope help ", commands()},
            {"statescope re", {"record", "replay"}},
            {"statescope --v", {"--version"}},
            {"statescope export --format p", {"pdf", "perfetto", "plantuml", "png"}},
            {"statescope export --theme ", {"dark", "light"}},
            {"statescope show --sort ", {"cost", "longest", "mean", "name", "play", "total", "visits"}},
            {"statescope debug --pid ", {pid}},
            {"statescope-inspector --pid ", {pid}},
            {"statescope run -- plain-c-gam", {"plain-c-game"}},
        };
        for (const QString& call : calls())
            expected[call + " --"] = optionsOf(call);

        QStringList arguments{sourceFile("tests/packaging/complete." + shell),
                              sourceFile("resources/completion")};
        if (shell == "zsh")
            arguments.prepend("-f");
        const Finished answers = run(shell, arguments, expected.keys().join('\n').toUtf8() + '\n');
        game.kill();
        game.waitForFinished(kPatienceMs);
        QVERIFY2(answers.exitCode == 0 && answers.err.isEmpty(), answers.err);
        QByteArrayList lines = answers.out.split('\n');
        QCOMPARE(lines.size(), expected.size() + 1);
        for (const auto& [typed, words] : expected.asKeyValueRange()) {
            QStringList offered = matchesOf(R"((\S+))", lines.takeFirst());
            offered.removeAll("plain-c-game-unhooked");
            QCOMPARE(typed + ": " + offered.join(' '), typed + ": " + words.join(' '));
        }
    }
};

QTEST_GUILESS_MAIN(TestShellHelp)
#include "test_shell_help.moc"
