// The hook's Windows back end under Wine, seen from the Linux command line.
#include "formats/recording.h"
#include "hook/windows/wine.h"
#include "support/read_history.h"
#include "support/sandbox.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <memory>

using namespace testing;

namespace {

/// Of game_windows.c, up to and with its state Last.
constexpr int kTransitions = 10'004;

QJsonObject objectOf(const QByteArray& text) {
    return QJsonDocument::fromJson(text).object();
}

QString joined(const QJsonValue& stack) {
    return stack.toVariant().toStringList().join('/');
}

QString screensIn(const QJsonObject& answer) {
    return joined(answer["stacks"]["screens"]);
}

/// "END STACK TRANSITIONS" of the first machine.
QString summaryOf(const QStringList& source) {
    const Finished shown = run(program("statescope"), QStringList{"show", "--json"} + source);
    const QJsonObject summary = objectOf(shown.out);
    const QJsonValue machine = summary["machines"][0];
    return shown.exitCode != 0 ? QString(shown.err)
                               : summary["end"].toString() + ' ' + joined(machine["stack"]) + ' ' +
                                     QString::number(machine["transitions"].toInt());
}

QStringList journalsUnder(const QString& folder) {
    QStringList found;
    for (QDirIterator entry(folder, QDir::Files, QDirIterator::Subdirectories); entry.hasNext();)
        found << entry.next();
    return found;
}

/// `statescope debug`, one command at a time.
class Debugger {
public:
    explicit Debugger(const QString& address) {
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(program("statescope"), {"debug", "--json", "--connect", address});
    }
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;
    ~Debugger() {
        m_process.closeWriteChannel();
        m_process.waitForFinished(kPatienceMs);
    }

    QJsonObject ask(const QString& command) {
        m_process.write(command.toUtf8() + '\n');
        while (!m_process.canReadLine() && m_process.waitForReadyRead(kPatienceMs)) {
        }
        return objectOf(m_process.readLine());
    }

private:
    QProcess m_process;
};

} // namespace

class TestWindows : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandbox> m_sandbox;

    QStringList journals() const { return journalsUnder(m_sandbox->path("run")); }

private slots:
    void initTestCase() {
        const Sandbox sandbox;
        const QString problem = prepareWine();
        QVERIFY2(problem.isEmpty(), qPrintable(problem));
        qputenv("STATESCOPE_TOKEN", WindowsProgram::kToken);
    }

    void init() { m_sandbox = std::make_unique<Sandbox>(); }
    void cleanupTestCase() { endWine(); }

    void theLibraryExportsTheApiAndNeedsOnlyTheSystem() {
        QStringList declared;
        for (const QByteArray& line :
             readFile(sourceFile("runtime-hook/include/statescope/statescope.h")).split('\n')) {
            if (line.startsWith("STATESCOPE_API "))
                declared << QString(line).section('(', 0, 0).section(' ', -1);
        }
        declared.sort();
        QVERIFY(declared.contains("statescope_tick"));

        for (const QString name : {"statescope.dll", "game-static.exe"}) {
            QStringList exported;
            QStringList needed;
            for (const QByteArray& bytes :
                 run("x86_64-w64-mingw32-objdump", {"-p", windowsFile(name)}).out.split('\n')) {
                const QString line = bytes.trimmed();
                if (line.startsWith("DLL Name: "))
                    needed << line.section(' ', -1).toLower();
                else if (line.startsWith('[') && line.section("] ", -1).startsWith("statescope"))
                    exported << line.section("] ", -1);
            }
            needed.sort();
            QCOMPARE(needed, QStringList({"advapi32.dll", "kernel32.dll", "msvcrt.dll"}));
            QCOMPARE(exported, name.endsWith(".dll") ? declared : QStringList());
        }
    }

    void theExampleIsFollowedExactly() {
        const QStringList play{"--autoplay", "7", "--fast", "--trace", "--frames", "2000"};
        WindowsProgram game("plain-c-game.exe", play, {"STATESCOPE_WAIT=60"});
        const QString recording = m_sandbox->path("windows.statescope");
        QCOMPARE(
            run(program("statescope"), {"record", "--connect", game.address(), "-o", recording}).exitCode, 0);
        QCOMPARE(game.finish(), 0);

        QByteArray seen;
        for (const QByteArray& line :
             run(program("statescope"), {"export", recording, "--format", "jsonl"}).out.split('\n')) {
            if (const QJsonObject entry = objectOf(line); entry["type"] == "transition")
                seen += QByteArray::number(entry["frame"].toInt()) + " screens 1 " +
                        joined(entry["stack"]).toUtf8() + '\n';
        }
        QVERIFY(seen.count('\n') > 5);
        QCOMPARE(seen, game.out.replace("\r", ""));
        QCOMPARE(seen, run(program("plain-c-game"), play).out);
    }

    void theExampleIsSteppedAndForced() {
        WindowsProgram game("plain-c-game.exe", {"--trace"});
        Debugger debugger(game.address());
        QVERIFY(game.prints("Title"));
        const QJsonObject paused = debugger.ask("pause");
        QCOMPARE(screensIn(paused), "Title");
        const QJsonObject stepped = debugger.ask("step 3");
        QVERIFY(stepped["paused"].toBool());
        QCOMPARE(stepped["frame"].toInt(), paused["frame"].toInt() + 3);
        QCOMPARE(screensIn(debugger.ask("force Play")), "Play");
        QVERIFY(game.prints("screens 1 Play"));
    }

    void aWrongTokenIsRefused() {
        WindowsProgram game("game-static.exe");
        const Finished shown =
            run(program("statescope"), {"show", "--connect", game.address()}, {}, {"STATESCOPE_TOKEN=other"});
        QCOMPARE(shown.exitCode, 2);
        QVERIFY2(shown.err.contains("refused the token"), shown.err);
        QVERIFY(game.prints("ready"));
        QCOMPARE(summaryOf({"--connect", game.address()}),
                 QString("running Level/Pause %1").arg(kTransitions - 1));
    }

    void aPortIsOneGamesUntilItEnds() {
        WindowsProgram first("game-static.exe");
        const QString address = first.address();
        const QString samePort = "STATESCOPE_LISTEN=" + address.section(':', 1);
        Debugger debugger(address);
        QVERIFY(debugger.ask("stack")["ok"].toBool());

        WindowsProgram second("game-static.exe", {}, {samePort});
        QCOMPARE(second.finish("return"), 0);
        QVERIFY2(second.err.contains("Cannot listen on " + address.toUtf8()), second.err);

        QCOMPARE(first.finish("return"), 0);
        WindowsProgram third("game-static.exe", {}, {samePort});
        QVERIFY(third.prints("ready"));
        QCOMPARE(summaryOf({"--connect", address}), QString("running Level/Pause %1").arg(kTransitions - 1));
    }

    void thePipeAdmitsTheUserAloneAndCarriesTheHistory() {
        const QStringList arguments{"plain", "two words", "", R"(a "quote")", R"(C:\a folder\)", "世界"};
        WindowsProgram game("game-static.exe", arguments, {"STATESCOPE_LISTEN="});
        QVERIFY(game.prints("ready"));
        WindowsProgram client("pipe-client.exe");
        QVERIFY2(client.prints("Pause"), client.err);
        QCOMPARE(game.finish("return"), 0);
        QCOMPARE(game.err, "");
        QCOMPARE(client.finish(), 0);
        QCOMPARE(client.err, "allows this user\n");

        std::string recording(inspector::recordingMagic());
        inspector::appendToRecording(client.out.toStdString(), recording);
        recording += inspector::recordingSeal();
        QCOMPARE(summaryOf({m_sandbox->write("pipe.statescope", QByteArray::fromStdString(recording))}),
                 QString("exited Level/Pause/Goodbye %1").arg(kTransitions + 1));
        const auto history = inspector::readHistory(recording);
        QVERIFY(history);
        QStringList recorded;
        for (const std::string& argument : (*history)->game.arguments)
            recorded << QString::fromStdString(argument);
        QCOMPARE(recorded, arguments);
    }

    void aCrashLeavesTheJournal_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("ending");
        for (const char* name : {"game-static.exe", "game-shared.exe", "game-host.exe"}) {
            for (const char* ending : {"fault", "abort", "TerminateProcess"})
                QTest::addRow("%s %s", name, ending) << name << QByteArray(ending);
        }
    }

    void aCrashLeavesTheJournal() {
        QFETCH(QString, name);
        QFETCH(QByteArray, ending);
        WindowsProgram game(name);
        QVERIFY(game.finish(ending) != 0);
        QCOMPARE(journals().size(), 1);
        // A module's own exit handlers run even in abort(), as the system unloads it.
        const bool tidies = name == "game-host.exe" && ending == "abort";
        QTRY_COMPARE_WITH_TIMEOUT(
            summaryOf(journals()),
            QString("crashed Level/Pause/%1 %2").arg(tidies ? "Goodbye" : "Last").arg(kTransitions + tidies),
            kPatienceMs);
    }

    void aCleanExitReachesTheClientAndRemovesTheJournal_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"game-static.exe", "game-shared.exe", "game-host.exe", "game-dropped-in.exe"})
            QTest::newRow(name) << name;
    }

    void aCleanExitReachesTheClientAndRemovesTheJournal() {
        QFETCH(QString, name);
        WindowsProgram game(name, {}, {"STATESCOPE_START=visit=Größe 世界"});
        QVERIFY(game.prints("ready"));
        Debugger debugger(game.address());
        QVERIFY(debugger.ask("stack")["ok"].toBool());
        QCOMPARE(journals().size(), 1);
        QCOMPARE(game.finish("return"), 0);
        QVERIFY(name != "game-host.exe" || game.out.contains("unloaded"));

        QVERIFY(!debugger.ask("wait")["ok"].toBool());
        const QString recording = m_sandbox->path("saved.statescope");
        QVERIFY(debugger.ask("save " + recording)["ok"].toBool());
        QCOMPARE(summaryOf({recording}), QString("exited Level/Pause/Goodbye %1").arg(kTransitions + 1));
        QCOMPARE(screensIn(debugger.ask("goto 1")), "Größe 世界");
        QTRY_COMPARE_WITH_TIMEOUT(journals(), QStringList(), kPatienceMs);
    }

    void killedThreadsDoNotHoldUpTheExit_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("ending");
        for (const char* name : {"game-static.exe", "game-shared.exe", "game-host.exe"}) {
            for (const char* ending : {"ExitProcess", "busy"})
                QTest::addRow("%s %s", name, ending) << name << QByteArray(ending);
        }
    }

    void killedThreadsDoNotHoldUpTheExit() {
        QFETCH(QString, name);
        QFETCH(QByteArray, ending);
        WindowsProgram game(name);
        QVERIFY(game.prints("ready"));
        Debugger debugger(game.address());
        QCOMPARE(screensIn(debugger.ask("stack")), "Level/Pause");
        QCOMPARE(game.finish(ending), 0);
        QTRY_COMPARE_WITH_TIMEOUT(journals(), QStringList(), kPatienceMs);
    }

    void aModuleCanBeUnloadedAtOnce() {
        const QTemporaryDir parent;
        const QString folder = parent.filePath("run");
        WindowsProgram host("game-host.exe", {"at-once"}, {"STATESCOPE_DIR=" + windowsPath(folder)});
        QCOMPARE(host.finish(), 0);
        QCOMPARE(host.out.trimmed(), "unloaded");
        // The hook had started, although its thread may not have got as far as the port.
        QVERIFY(QFile::exists(folder));
        QTRY_VERIFY_WITH_TIMEOUT(QDir(folder).isEmpty(), kPatienceMs);
    }

    void anUnloadedPluginsRecipeIsNotCalled() {
        WindowsProgram game("game-shared.exe");
        QVERIFY(game.prints("ready"));
        Debugger debugger(game.address());
        QCOMPARE(joined(debugger.ask("force borrow")["stacks"].toObject().value("plugin")), "Loaded");
        const QString error = debugger.ask("force cheat")["error"].toString();
        QVERIFY2(error.contains("unloaded its code"), qPrintable(error));
        QCOMPARE(game.finish("return"), 0);
    }

    void callStacksBeginInTheGame() {
        WindowsProgram game("game-shared.exe");
        QVERIFY(game.prints("ready"));
        Debugger debugger(game.address());
        QVERIFY(debugger.ask("capture calls")["ok"].toBool());
        QCOMPARE(screensIn(debugger.ask("force visit=Shop")), "Level/Pause/Shop");
        const QJsonArray calls = debugger.ask("who").value("transition")["calls"].toArray();
        QVERIFY(calls.size() > 2);
        QVERIFY(calls.last()["module"].toString().endsWith("ntdll.dll"));
        QCOMPARE(calls[0]["module"].toString(), windowsPath(windowsFile("game-shared.exe")));
        QCOMPARE(calls[1]["module"].toString(), windowsPath(windowsFile("statescope.dll")));

        constexpr qint64 kImageBase = 0x140000000;
        const QString address = QString::number(kImageBase + calls[0]["address"].toInteger(), 16);
        const Finished found =
            run("x86_64-w64-mingw32-addr2line", {"-f", "-e", windowsFile("game-shared.exe"), address});
        QCOMPARE(found.out.split('\n').first(), "visit");
    }

    void aBreakpointTrapsOnlyUnderADebugger_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("lastLine");
        QTest::newRow("alone") << "game-static.exe" << QByteArray("ready");
        QTest::newRow("debugged") << "debugger.exe" << QByteArray("traps 1");
    }

    void aBreakpointTrapsOnlyUnderADebugger() {
        QFETCH(QString, name);
        QFETCH(QByteArray, lastLine);
        WindowsProgram game(name);
        QVERIFY(game.prints("ready"));
        {
            Debugger debugger(game.address());
            QVERIFY(debugger.ask("break enter Shop trap")["ok"].toBool());
            QCOMPARE(screensIn(debugger.ask("force visit=Shop")), "Level/Pause/Shop");
        }
        QCOMPARE(game.finish("return"), 0);
        QCOMPARE(game.out.trimmed().split('\n').last(), lastLine);
    }

    void theFolderMayBeLongAndInAnyScript() {
        const QString folder = m_sandbox->path("Größe 世界/" + QString(150, 'a') + '/' + QString(150, 'b'));
        WindowsProgram game("game-static.exe", {}, {"STATESCOPE_DIR=" + windowsPath(folder)});
        QVERIFY(game.prints("ready"));
        QCOMPARE(journalsUnder(folder).size(), 1);
        QCOMPARE(game.finish("return"), 0);
        QTRY_COMPARE_WITH_TIMEOUT(journalsUnder(folder), QStringList(), kPatienceMs);
    }

    void theDefaultFolderIsInTheUsersProfile() {
        const QString profiles = QStringLiteral(WORK_FOLDER "/prefix/drive_c/users");
        const auto found = [&] {
            return journalsUnder(profiles).filter("/AppData/Local/StateScope/journals/");
        };
        const qsizetype before = found().size();
        WindowsProgram game("game-static.exe", {}, {"STATESCOPE_DIR="});
        QVERIFY(game.prints("ready"));
        QCOMPARE(found().size(), before + 1);
        QCOMPARE(game.finish("return"), 0);
        QTRY_COMPARE_WITH_TIMEOUT(found().size(), before, kPatienceMs);
    }

    void anUnusableFolderCostsOneLine() {
        const QString folder = windowsPath(m_sandbox->write("file", "") + "/run");
        WindowsProgram game("game-static.exe", {}, {"STATESCOPE_DIR=" + folder});
        QCOMPARE(game.finish("return"), 0);
        QVERIFY2(game.err.startsWith("statescope: Cannot keep a journal in " + folder.toUtf8()), game.err);
        QCOMPARE(game.err.count('\n'), 1);
    }

    void aLivingGameIsNotListedAsCrashed() {
        const auto status = [] {
            const Finished listed = run(program("statescope"), {"list", "--json"});
            return QJsonDocument::fromJson(listed.out)[0]["status"].toString();
        };
        WindowsProgram game("game-static.exe");
        QVERIFY(game.prints("ready"));
        QCOMPARE(status(), "running");
        QCOMPARE(game.finish("TerminateProcess"), 9);
        QTRY_COMPARE_WITH_TIMEOUT(status(), QString("crashed"), kPatienceMs);
    }
};

QTEST_GUILESS_MAIN(TestWindows)
#include "test_windows.moc"
