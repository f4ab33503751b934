// What an output may replace, and what it may not.
#include "answers.h"

#include <QDateTime>
#include <QDir>
#include <QTest>

#include <csignal>

using namespace testing;

class TestOutputs : public QObject {
    Q_OBJECT

    /// In the sandbox, where `statescope` and `puppet-game` are in PATH.
    Finished shell(const QString& script) const { return run("sh", {"-c", inSandbox(script)}); }
    QString inSandbox(const QString& script) const {
        return QString("cd '%1' && PATH=\"$PWD/bin:%2:$PATH\" && ")
                   .arg(m_sandbox->path(""), QFileInfo(program("statescope")).path()) +
               script;
    }
    QByteArray contentOf(const QString& name) const { return readFile(m_sandbox->path(name)); }
    int transitionsIn(const QString& name) const {
        return jsonOf(statescope({"show", "--json", m_sandbox->path(name)}).out)["machines"][0]["transitions"]
            .toInt();
    }
    bool hasBegun(const QString& name) const {
        return eventually([&] { return transitionsIn(name) > 0; });
    }

private slots:
    void init() {
        m_sandbox = std::make_unique<Sandbox>();
        m_sandbox->write("log", "Loading\n{\"stack\": [\"Menu\"]}\n{\"stack\": [\"Play\"]}\n");
        m_sandbox->write("notes", "some words\n");
        QCOMPARE(shell("statescope run -o good -- puppet-game 'push Menu; exit 0'").exitCode, 0);
    }

    void aFileOfAnotherKindIsKept_data() {
        QTest::addColumn<QString>("making");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("ownCommand");
        QTest::newRow("recording") << "cp good kept"
                                   << "a recording"
                                   << "run";
        QTest::newRow("recording copied as text") << "tr -d '\\r' < good > kept"
                                                  << "a recording"
                                                  << "run";
        QTest::newRow("link to a recording") << "cp good other && ln -s other kept"
                                             << "a recording"
                                             << "run";
        QTest::newRow("journal")
            << "puppet-game 'push Menu; raise 9'; head -c 8192 \"$STATESCOPE_DIR\"/*.journal > kept"
            << "a game's journal"
            << "none";
        QTest::newRow("log") << "cp log kept"
                             << "JSON Lines"
                             << "jsonl";
        QTest::newRow("flow") << "statescope learn good -o kept"
                              << "a flow file"
                              << "learn";
        QTest::newRow("flow in UTF-16") << "statescope learn good | iconv -t UTF-16 > kept"
                                        << "a flow file"
                                        << "learn";
        QTest::newRow("flow being edited") << "printf '// Ours\\n{ /* x */ \"rules\": {\"hitch\": ' > kept"
                                           << "a flow file"
                                           << "learn";
        QTest::newRow("program") << "cp /bin/true kept"
                                 << "a program"
                                 << "none";
        QTest::newRow("script") << "echo '#!/bin/sh' > kept"
                                << "a program"
                                << "none";
    }
    void aFileOfAnotherKindIsKept() {
        QFETCH(QString, making);
        QFETCH(QString, kind);
        QFETCH(QString, ownCommand);
        shell(making);
        const QByteArray before = contentOf("kept");
        for (const QString command :
             {"check good --junit kept", "learn good -o kept", "export good --format dot -o kept",
              "export good --format jsonl -o kept", "run -o kept -- puppet-game 'push Menu; exit 0'"}) {
            if (command.contains(ownCommand))
                continue;
            const Finished finished = shell("statescope " + command);
            QCOMPARE(finished.exitCode, command.startsWith("run") ? 125 : 2);
            VERIFY_CONTAINS(finished.err, kind);
            QCOMPARE(finished.out, "");
            QCOMPARE(contentOf("kept"), before);
        }
    }

    void anInputIsKept_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("input");
        QTest::newRow("symbolic link") << "ln -s log out && statescope export log --format jsonl -o out"
                                       << "log";
        QTest::newRow("hard link") << "ln log out && statescope export out --format jsonl -o log"
                                   << "log";
        QTest::newRow("standard input") << "statescope export - --format jsonl -o log < log"
                                        << "log";
        QTest::newRow("flow")
            << "echo '{}' > notes && statescope export good --flow notes --format dot -o ./notes"
            << "";
        QTest::newRow("script of a shell") << "statescope run -o notes -- sh notes"
                                           << "notes";
        QTest::newRow("option of the game") << "statescope run -o notes -- true --config=notes"
                                            << "notes";
        QTest::newRow("input of the game") << "statescope run -o notes -- true < notes"
                                           << "notes";
        QTest::newRow("game in PATH")
            << "mkdir bin && chmod +x notes && ln notes bin/game && statescope run -o notes -- game"
            << "notes";
    }
    void anInputIsKept() {
        QFETCH(QString, script);
        QFETCH(QString, input);
        const QByteArray before = input.isEmpty() ? "{}\n" : contentOf(input);
        const Finished finished = shell(script);
        QVERIFY(finished.exitCode == 2 || finished.exitCode == 125);
        VERIFY_CONTAINS(finished.err, "would overwrite");
        QCOMPARE(contentOf(input.isEmpty() ? "notes" : input), before);
    }

    void everyOutputReplacesAnEarlierOneOfItsKind() {
        m_sandbox->write("odd", "{\"stack\": [\"{\\\"stack\\\": [\\\"A\\\"]}\"], \"machine\": \"machines\"}");
        QStringList commands{"check odd --junit", "learn odd -o"};
        for (const QString format :
             {"svg", "png", "pdf", "html", "dot", "mermaid", "plantuml", "jsonl", "csv", "perfetto"})
            commands += "export odd --format " + format + " -o";
        for (const QString& command : commands) {
            const Finished finished =
                shell(QString("echo old > out && statescope %1 out && statescope %1 out").arg(command));
            QVERIFY2(finished.exitCode == 0, qPrintable(command + ": " + finished.err));
        }
        // The game's argument only happens to be the recording's name.
        QCOMPARE(shell("statescope run -o good -- puppet-game 'push A; push B; exit 0' good").exitCode, 0);
        QCOMPARE(transitionsIn("good"), 2);
    }

    void recordAndSaveKeepOtherFiles() {
        PuppetGame game;
        shell("statescope learn good -o flow");
        const QByteArray flow = contentOf("flow");
        const Finished recording = shell("statescope record -o flow --pid " + game.pidText());
        QCOMPARE(recording.exitCode, 2);
        VERIFY_CONTAINS(recording.err, "a flow file");

        const QByteArray commands = "save flow\nsave commands\nsave good\n";
        m_sandbox->write("commands", commands);
        const QByteArrayList answers =
            shell("statescope debug < commands --pid " + game.pidText()).out.split('\n');
        VERIFY_CONTAINS(answers.value(0), "a flow file");
        VERIFY_CONTAINS(answers.value(1), "would overwrite");
        QCOMPARE(answers.value(2), "saved \"good\"");
        QCOMPARE(contentOf("flow"), flow);
        QCOMPARE(contentOf("commands"), commands);
    }

    void aStreamThatIsOpenForAppendingIsAppendedTo() {
        shell("statescope export log --format csv -o /dev/stdout >> notes");
        shell("statescope learn log -o /dev/fd/3 3>> notes");
        PuppetGame game;
        Process recorder("sh",
                         {"-c", inSandbox("exec statescope record -o - >> notes --pid " + game.pidText())});
        QVERIFY(eventually([&] { return recorder.err().contains("until it ends"); }));
        recorder.signal(SIGTERM);
        QCOMPARE(recorder.finish(), 0);
        const QByteArray all = contentOf("notes");
        QVERIFY(all.startsWith("some words\n" +
                               shell("statescope export log --format csv; statescope learn log").out +
                               "\x89StateScope"));
    }

    void runsThatChooseOneNameGetTwoFiles() {
        // The first has chosen its name, but makes its file only after that name and the next have been
        // taken.
        Process late("sh",
                     {"-c", inSandbox("exec statescope run -- sh -c 'echo ready; read go; exec puppet-game "
                                      "\"push A; push B; exit 0\"'")});
        const QDateTime earliest = QDateTime::currentDateTime().addSecs(-2);
        QCOMPARE(late.nextLine(), "ready");
        QStringList taken;
        for (QDateTime time = earliest; time <= QDateTime::currentDateTime().addSecs(1);
             time = time.addSecs(1)) {
            for (const char* ending : {".statescope", "-2.statescope"})
                taken += m_sandbox->write(time.toString("'sh'-yyyyMMdd-HHmmss") + ending, contentOf("good"));
        }
        late.write("go");
        QCOMPARE(late.finish(), 0);
        const QString name = QDir(m_sandbox->path("")).entryList({"sh-*-3.statescope"}).value(0);
        QCOMPARE(transitionsIn(name), 2);
        VERIFY_CONTAINS(late.err(), name);
        for (const QString& path : taken)
            QCOMPARE(readFile(path), contentOf("good"));
    }

    void aRecordingInProgressIsKeptAndFollowed() {
        Process first("sh", {"-c", inSandbox("exec statescope run -o live -- puppet-game 'push Menu'")});
        QVERIFY(hasBegun("live"));
        const Finished second = shell("statescope run -o live -- puppet-game 'push Other; exit 0'");
        QCOMPARE(second.exitCode, 125);
        VERIFY_CONTAINS(second.err, "is being recorded");
        shell("mv live moved");
        first.write("push Play; exit 0");
        QCOMPARE(first.finish(), 0);
        VERIFY_CONTAINS(first.err(), "moved\"");
        QCOMPARE(transitionsIn("moved"), 2);
    }

    void aDeletedRecordingIsNotCalledRecorded() {
        Process running("sh", {"-c", inSandbox("exec statescope run -o notes -- puppet-game 'push Menu'")});
        QVERIFY(hasBegun("notes"));
        shell("rm notes");
        running.write("exit 0");
        QCOMPARE(running.finish(), 125);
        VERIFY_CONTAINS(running.err(), "was deleted");
        QCOMPARE(contentOf("notes"), "some words\n");
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestOutputs)
#include "test_outputs.moc"
