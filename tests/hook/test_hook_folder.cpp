// Where journals live, and what becomes of those that crashed games leave.
#include "journal/folder.h"
#include "support/clients.h"

#include <QDir>
#include <QTest>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace testing;
namespace journal = statescope::journal;

namespace {

QByteArray recordsOf(const QString& path) {
    journal::JournalReader reader;
    QByteArray records;
    format::JournalCursor cursor{};
    for (bool more = reader.open(QFile::encodeName(path)); more;) {
        const journal::Batch batch = reader.read(cursor);
        records.append(batch.records.data(), static_cast<qsizetype>(batch.records.size()));
        more = batch.more;
    }
    return records;
}

QString crash(const QByteArray& commands) {
    Puppet game({"STATESCOPE_MEMORY=2"});
    game.ask(commands);
    return game.journal();
}

void playAndExit() {
    Puppet game({"STATESCOPE_MEMORY=2"});
    game.ask("open m");
    QCOMPARE(game.quit(), 0);
}

QStringList filesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::System | QDir::Files);
}

bool canMount() {
    return run("unshare", {"-Urm", "mount", "-t", "tmpfs", "tmpfs", "/dev/shm"}).exitCode == 0;
}

/// Runs a script that has the sandbox for /tmp and 64 MiB of its own for /dev/shm, and no STATESCOPE_DIR.
/// In it, `crash` and `play` run a game, and `during COMMAND` runs a command while a game does.
QByteArray runApart(const Sandbox& sandbox, const QString& script) {
    for (const char* name : {"habits-game", "statescope"})
        QFile::copy(program(name), sandbox.path(name));
    const QString start =
        R"(mount --bind "$1" /tmp && mount -t tmpfs -o size=64m tmpfs /dev/shm && cd /tmp || exit
        unset STATESCOPE_DIR
        crash() { ./habits-game suspend >/dev/null; }
        play() { ./habits-game </dev/null >/dev/null; }
        during() { rm -f in; mkfifo in; ./habits-game <in | { exec 3>in; read -r line; eval "$1"; }; }
        )";
    const Finished ran = run("unshare", {"-Urm", "sh", "-c", start + script, "sh", sandbox.path("")});
    return ran.out + ran.err;
}

} // namespace

class TestHookFolder : public QObject {
    Q_OBJECT

private slots:
    void aCrashJournalShrinksAndKeepsItsRecords_data() {
        QTest::addColumn<QByteArray>("commands");
        QTest::addColumn<int>("mostKib");
        QTest::newRow("no change") << QByteArray("tick 1") << 16;
        QTest::newRow("two changes") << QByteArray("open m | push 0 A | push 0 B") << 16;
        QTest::newRow("some blocks")
            << QByteArray("open m | push 0 A | flood 0 4000 | picture 0 9 9 0 0 | fidget 0 20") << 512;
        QTest::newRow("overwritten") << QByteArray("open a | push 0 Still | open m | flood 1 50000") << 1024;
    }

    void aCrashJournalShrinksAndKeepsItsRecords() {
        QFETCH(QByteArray, commands);
        QFETCH(int, mostKib);
        const Sandbox sandbox;
        const QString path = crash(commands);
        const QByteArray before = recordsOf(path);
        QVERIFY(!before.isEmpty());
        playAndExit();
        QVERIFY2(QFileInfo(path).size() <= mostKib * 1024, QByteArray::number(QFileInfo(path).size()));
        QCOMPARE(recordsOf(path), before);
        QCOMPARE(filesIn(sandbox.path("run")).size(), 1);
    }

    void aJournalThatWasCutIsSwept() {
        const Sandbox sandbox;
        for (const int size : {0, 3, 20, 5000}) {
            QFile file(crash("open m"));
            QVERIFY(!file.permissions().testFlag(QFile::WriteOwner));
            QVERIFY(file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) && file.resize(size));
            playAndExit();
            QCOMPARE(filesIn(sandbox.path("run")), QStringList());
        }
    }

    void cleanersCannotLockTheFolderWhileAGameRuns() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open m");
        const int folder = open(QFile::encodeName(sandbox.path("run")), O_RDONLY | O_CLOEXEC);
        QCOMPARE(flock(folder, LOCK_EX | LOCK_NB), -1);
        QCOMPARE(game.quit(), 0);
        QCOMPARE(flock(folder, LOCK_EX | LOCK_NB), 0);
        close(folder);
    }

    void theOldestMakeRoomButNeverInVain() {
        if (!canMount())
            QSKIP("this system allows no mount namespace");
        const Sandbox sandbox;
        // The journal needs about 1750 KiB; each stand-in for a full one has 400.
        const QByteArray said = runApart(sandbox, R"(export STATESCOPE_DIR=/tmp/small STATESCOPE_MEMORY=2
            mkdir small; mount -t tmpfs -o size=2700k tmpfs small
            for n in 1 2 3 4; do head -c 400k /dev/zero >small/1-000000000000000$n.journal; done
            play; ls small
            head -c 1200k /dev/zero >small/other; play 2>&1 | grep -c 'No space'; ls small | wc -l)");
        QCOMPARE(said, "1-0000000000000003.journal\n1-0000000000000004.journal\n1\n3\n");
    }

    void byDefaultALiveJournalIsInMemoryAndACrashMovesToTheFolder() {
        const Sandbox sandbox;
        if (!canMount() || statescope::platform::spaceOf(QFile::encodeName(sandbox.path(""))).inMemory)
            QSKIP("this needs a mount namespace, and temporary files on a disk");
        const QByteArray said = runApart(sandbox, R"(
            kinds() { echo $(find statescope-0 /dev/shm -name '*.journal' -printf '%y\n'); }
            during 'kinds; ./statescope list | grep -c running'; kinds
            ./statescope run -o out -- ./habits-game suspend >/dev/null 2>&1; kinds
            crash; kinds; ./statescope list | grep -c crashed; kinds
            crash; rm /dev/shm/*/*; play; kinds
            head -c 20m /dev/zero >/dev/shm/other; during kinds)");
        // Live; exited; launched, and ended by _exit(0); crashed, and moved; lost to a reboot; with too
        // little shared memory.
        QCOMPARE(said, "l f\n1\n\n\nl f\n1\nf\nf\nf f\n");
    }
};

QTEST_GUILESS_MAIN(TestHookFolder)
#include "test_hook_folder.moc"
