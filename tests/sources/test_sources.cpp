// Files, pipes, journals and running games as sources, and saving them.
#include "sources/game/discovery.h"
#include "support/watching.h"

#include <QDir>
#include <QFuture>
#include <QSignalSpy>
#include <QTest>

#include <csignal>
#include <sys/resource.h>
#include <sys/stat.h>

using namespace inspector;
using namespace testing;
using Stage = Source::Stage;

namespace {

QByteArray manyLines(int count) {
    return QByteArray("{\"stack\": [\"A\"]}\n{\"stack\": [\"A\", \"B\"]}\n").repeated(count / 2);
}

std::unique_ptr<Source> loaded(const QString& path) {
    std::unique_ptr<Source> source = Source::open(path);
    if (!ends(*source))
        qFatal("the source never ended");
    return source;
}

/// "saved", "cancelled" or the error.
QString outcomeOf(const QFuture<SaveResult>& saving) {
    const SaveResult result = saving.result();
    return result.saved ? "saved" : result.error.isEmpty() ? "cancelled" : result.error;
}

/// Calls `appeared` for each living game that the watcher has not listed before.
void onNewGame(GameWatcher& watcher, const std::function<void(const FoundGame&)>& appeared) {
    QObject::connect(&watcher, &GameWatcher::changed, [&watcher, appeared, seen = QStringList()]() mutable {
        for (auto game = watcher.games().rbegin(); game != watcher.games().rend(); ++game) {
            if (game->alive() && !seen.contains(game->journal)) {
                seen += game->journal;
                appeared(*game);
            }
        }
    });
}

/// While it lives, the disk is full for any file of more than this size.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t size) {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &m_before);
        const rlimit limit{size, m_before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &m_before); }

private:
    rlimit m_before{};
};

} // namespace

class TestSources : public QObject {
    Q_OBJECT

private slots:
    void init() { m_sandbox = std::make_unique<Sandbox>(); }

    void aFileLoadsWithProgress() {
        const auto source = Source::open(m_sandbox->write("long.jsonl", manyLines(20'000)));
        QSignalSpy progress(source.get(), &Source::progressChanged);
        QVERIFY(ends(*source));
        QCOMPARE(source->stage(), Stage::Finished);
        QCOMPARE(source->history()->transitions().size(), 20'000U);
        QVERIFY(!progress.isEmpty());
        QCOMPARE(source->progress(), 1.0);
        QCOMPARE(source->title(), "long.jsonl");
    }

    void badFilesFailWithTheirNameAndCause() {
        VERIFY_CONTAINS(loaded(m_sandbox->path("missing"))->error(), "missing\": there is no such file");
        VERIFY_CONTAINS(loaded(m_sandbox->path(""))->error(), "it is a folder");
        VERIFY_CONTAINS(loaded(m_sandbox->write("nothing", ""))->error(), "nothing\": it is empty");
        const auto prose = loaded(m_sandbox->write("prose", "Dear diary\n"));
        QCOMPARE(prose->stage(), Stage::Failed);
        VERIFY_CONTAINS(prose->error(), "prose\"");
    }

    void aPipeIsFollowedLiveAndCanBeStopped() {
        const QString path = m_sandbox->path("pipe");
        QCOMPARE(mkfifo(QFile::encodeName(path), 0600), 0);
        const auto source = Source::open(path);
        QVERIFY(eventually([&] { return source->stage() == Stage::Following; }));
        QFile pipe(path);
        QVERIFY(pipe.open(QIODevice::WriteOnly | QIODevice::Unbuffered));
        pipe.write(
            "{\"machine\": \"screens\", \"stack\": [\"Menu\"]}\nlog line\n{\"machine\": \"screens\", \"sta");
        QVERIFY(reaches(*source, "Menu"));
        pipe.write("ck\": [\"Menu\", \"Pause\"]}\n");
        QVERIFY(reaches(*source, "Menu/Pause"));
        QCOMPARE(source->type(), Source::Type::Pipe);
        QCOMPARE(source->stage(), Stage::Following);

        source->stop();
        QVERIFY(ends(*source));
        // Far more than a pipe holds: the game that writes it must not block.
        pipe.write(manyLines(20'000));
        QCOMPARE(stackOf(*source), "Menu/Pause");
        QCOMPARE(source->history()->ending, Ending::Unknown);
    }

    void aSourceMayBeDestroyedFromItsOwnSignal() {
        auto source = Source::open(m_sandbox->write("long.jsonl", manyLines(20'000)));
        connect(source.get(), &Source::historyChanged, this, [&source] { source.reset(); });
        QVERIFY(eventually([&] { return !source; }));
    }

    void gamesAreFoundAsTheyComeAndGo() {
        GameWatcher watcher;
        QVERIFY(watcher.games().empty());
        std::vector<uint32_t> appeared;
        onNewGame(watcher, [&](const FoundGame& game) { appeared.push_back(game.pid); });
        PuppetGame first;
        PuppetGame second;
        QVERIFY(eventually([&] { return appeared == std::vector{first.pid(), second.pid()}; }));
        QCOMPARE(watcher.games()[0].name, "puppet-game");

        const auto source = attachTo(first);
        source->pause();
        second.write("exit 0");
        const auto isAlone = [&](FoundGame::Status status) {
            return watcher.games().size() == 1 && watcher.games()[0].status == status;
        };
        QVERIFY(eventually([&] { return isAlone(FoundGame::Status::Paused); }));
        first.signal(SIGKILL);
        QVERIFY(eventually([&] { return isAlone(FoundGame::Status::Crashed); }));
        QCOMPARE(appeared.size(), 2U);
    }

    void aLateAttachHasTheExactStackAndAllBeforeIt() {
        PuppetGame game;
        game.perform("replace Play; push Pause; bounce 1000; push Options");
        const auto source = attachTo(game);
        QCOMPARE(stackOf(*source), "Play/Pause/Options");
        QCOMPARE(source->history()->transitions().size(), 2004U);
        QCOMPARE(source->title(), "puppet-game · pid " + game.pidText());
        game.write("pop; exit 0");
        QVERIFY(ends(*source));
        QCOMPARE(stackOf(*source), "Play/Pause");
        QCOMPARE(source->history()->ending, Ending::Exited);
    }

    void anAttachAfterTheRingWrappedCountsWhatWasLost() {
        PuppetGame game("push Menu; push Deep; bounce 50000; push Last", {"STATESCOPE_MEMORY=2"});
        const auto source = attachTo(game);
        QCOMPARE(stackOf(*source), "Menu/Deep/Last");
        QVERIFY(source->history()->lost > 0);
        QCOMPARE(source->history()->lost + source->history()->transitions().size(), uint64_t{100'003});
    }

    void aPausedGameCausesNoSignals() {
        PuppetGame game;
        const auto source = attachTo(game);
        Pending pending;
        source->pause(pending);
        QCOMPARE(pending.wait(), "ok");
        source->capture(false, false, pending);
        QCOMPARE(pending.wait(), "ok");
        QSignalSpy changes(source.get(), &Source::historyChanged);
        for (int roundTrip = 0; roundTrip < 20; ++roundTrip) {
            source->capture(false, false, pending);
            QCOMPARE(pending.wait(), "ok");
        }
        QCOMPARE(changes.count(), 0);
    }

    void aFrozenGameShowsItsTrueStackAndGoesOnWithoutRepeats() {
        PuppetGame game;
        const auto source = attachTo(game);
        QString stack = "Menu";
        for (Index round = 1; round <= 3; ++round) {
            game.write("bounce 5000; push Frozen; raise " + QByteArray::number(SIGSTOP) + "; replace Thawed");
            QVERIFY(
                eventually([&] { return source->status().frozen && stackOf(*source) == stack + "/Frozen"; }));
            Pending pending;
            source->capture(false, false, pending);
            QVERIFY(eventually([&] { return isStopped(game.pid()); }));
            game.signal(SIGCONT);
            QCOMPARE(pending.wait(), "ok");
            QVERIFY(reaches(*source, stack += "/Thawed"));
            QCOMPARE(source->history()->transitions().size(), 1 + round * 10'002);
        }
        QVERIFY(eventually([&] { return !source->status().frozen; }));
        QVERIFY(source->history()->notes.empty());
    }

    void attachingToAFrozenGameWorks() {
        PuppetGame game;
        game.write("push Frozen; raise " + QByteArray::number(SIGSTOP) + "; push Thawed");
        QVERIFY(eventually([&] { return isStopped(game.pid()); }));
        const auto source = attachTo(game);
        QVERIFY(source->status().frozen);
        QCOMPARE(stackOf(*source), "Menu/Frozen");
        game.signal(SIGCONT);
        QVERIFY(reaches(*source, "Menu/Frozen/Thawed"));
        QCOMPARE(source->history()->transitions().size(), 3U);
    }

    void aCrashWhileAttachedLosesNothing() {
        PuppetGame game;
        const auto source = attachTo(game);
        game.write("bounce 5000; push Last; raise 9");
        QVERIFY(ends(*source));
        QCOMPARE(source->history()->ending, Ending::Crashed);
        QCOMPARE(source->history()->transitions().size(), 10'002U);
        QVERIFY(!source->status().connected);
        Pending pending;
        source->pause(pending);
        QCOMPARE(pending.wait(), "the game has ended");
    }

    void aGameWithADeadSocketIsFollowedThroughItsJournal() {
        PuppetGame game;
        const QDir folder(gamesFolder());
        QVERIFY(QFile::remove(folder.filePath(folder.entryList({"*.socket"}, QDir::System).value(0))));
        const auto source = attachTo(game);
        game.perform("push Pause");
        QVERIFY(reaches(*source, "Menu/Pause"));
        Pending pending;
        source->pause(pending);
        VERIFY_CONTAINS(pending.wait(), "its socket cannot be reached");
    }

    void twentyRestartsAreFollowedPastStaleSocketsAndJournals() {
        GameWatcher watcher;
        std::unique_ptr<GameSource> source;
        onNewGame(watcher, [&](const FoundGame& game) { source = GameSource::attach(game.pid); });
        for (int round = 0; round < 22; ++round) {
            const QString state = "Run" + QString::number(round);
            PuppetGame game("push " + state);
            QVERIFY(eventually([&] { return source && stackOf(*source) == state; }));
            game.signal(SIGKILL);
            QVERIFY(ends(*source));
            QCOMPARE(source->history()->ending, Ending::Crashed);
        }
        QCOMPARE(findGames().size(), 20U);
    }

    void severalClientsSeeTheSameGame() {
        PuppetGame game;
        auto first = attachTo(game);
        const auto second = attachTo(game);
        const auto onlooker = attachTo(game);
        Pending pending;
        first->pause();
        second->step(3, pending);
        QCOMPARE(pending.wait(), "ok");
        first.reset();
        second->force("Play", 0, pending);
        QCOMPARE(pending.wait(), "ok");
        QVERIFY(reaches(*onlooker, "Play"));
        QVERIFY(eventually([&] { return onlooker->status().stopped(); }));
        second->stop();
        QVERIFY(eventually([&] { return !onlooker->status().stopped(); }));
    }

    void aReusedProcessIdMeansTheLivingGame() {
        // A copy of a game's journal, which nobody has locked, is the crash journal of a process with its ID.
        PuppetGame game("push Old");
        const QString copy = QDir(gamesFolder()).filePath(game.pidText() + "-ffffffffffffffff.journal");
        QVERIFY(QFile::copy(findGames().at(0).journal, copy));
        game.perform("replace New");
        QCOMPARE(findGames().size(), 2U);
        QCOMPARE(stackOf(*attachTo(game)), "New");
        QCOMPARE(stackOf(*loaded(copy)), "Old");
    }

    void aVeryLongFolderWorks() {
        qputenv("STATESCOPE_DIR", QFile::encodeName(m_sandbox->path(QString("long/").repeated(60))));
        PuppetGame game;
        Pending pending;
        const auto source = attachTo(game);
        source->pause(pending);
        QCOMPARE(pending.wait(), "ok");
    }

    void aSavedGameHasAllThatTheLiveViewHad() {
        PuppetGame game;
        game.perform("bounce 100; request push Pause menu.cpp 57 clicked");
        auto source = attachTo(game);
        const HistoryPtr live = source->history();
        const QString path = m_sandbox->write("saved.statescope", "old");
        const QFuture<SaveResult> saving = source->save(path);
        source.reset();
        QCOMPARE(outcomeOf(saving), "saved");
        const auto again = loaded(path);
        QCOMPARE(again->history()->transitions().size(), live->transitions().size());
        QCOMPARE(again->history()->requests().size(), 1U);
        QCOMPARE(again->history()->machine(0).recipes, live->machine(0).recipes);
        QCOMPARE(again->history()->game.arguments, live->game.arguments);
        QVERIFY(again->history()->notes.empty());
    }

    void notesAreKeptThroughShapesAndSaving() {
        // As a set, the third line is no transition.
        const auto source = loaded(m_sandbox->write("run.jsonl", linesOf("1:A 2:A/B 3:B/A 4:B 5:C")));
        const auto shows = [&](const QStringList& notes) {
            return eventually([&] { return logText(*source->history()) == notes; });
        };
        const auto noteAt = [](int position, int frame, const char* text) {
            return QString("note|%1|%2|%3|0|%4").arg(position).arg(frame).arg(frame * kFrameNs).arg(text);
        };
        QVERIFY(!source->hasUnsavedRemarks());
        source->setRemark(whenOf(*source->history(), 3), "first try");
        source->setRemark(whenOf(*source->history(), 3), "A goes");
        source->setRemark(whenOf(*source->history(), 0), "start");
        QVERIFY(shows({noteAt(1, 1, "start"), noteAt(4, 4, "A goes")}));
        source->setShapes({{"screens", Shape::Set}});
        QVERIFY(shows({noteAt(1, 1, "start"), noteAt(3, 4, "A goes")}));

        source->setRemark(whenOf(*source->history(), 0), "");
        source->setRemark(whenOf(*source->history(), 3), "C comes");
        const QString path = m_sandbox->path("saved.statescope");
        QCOMPARE(outcomeOf(source->savePart(path, 5 * kFrameNs, kMaxNs)), "saved");
        QCOMPARE(logText(*loaded(path)->history()), QStringList(noteAt(1, 5, "C comes")));
        QCOMPARE(outcomeOf(source->saveCopy(path)), "saved");
        QVERIFY(source->hasUnsavedRemarks());
        QCOMPARE(outcomeOf(source->save(path)), "saved");
        QVERIFY(!source->hasUnsavedRemarks());
        QCOMPARE(logText(*loaded(path)->history()),
                 QStringList({noteAt(4, 4, "A goes"), noteAt(5, 5, "C comes")}));
    }

    void aRunningGameTakesNotes() {
        PuppetGame game;
        const auto source = attachTo(game);
        source->setRemark(whenOf(*source->history(), 0), "in the menu");
        game.perform("push Pause");
        QVERIFY(reaches(*source, "Menu/Pause"));
        QCOMPARE(source->history()->remarks.size(), 1U);
        QCOMPARE(source->history()->remarks[0].at.position, 1U);
    }

    void aFailedOrCancelledSaveLeavesTheOldFile() {
        const auto source = loaded(m_sandbox->write("long.jsonl", manyLines(10'000)));
        const QString path = m_sandbox->write("precious.statescope", "precious");
        QCOMPARE(outcomeOf(source->save(path, std::make_shared<std::atomic<bool>>(true))), "cancelled");
        const QString error = [&] {
            const FileSizeLimit limit(100'000);
            return outcomeOf(source->save(path));
        }();
        VERIFY_CONTAINS(error, "precious.statescope\": it would pass the limit");
        QCOMPARE(readFile(path), "precious");
        QCOMPARE(QDir(m_sandbox->path("")).entryList({"precious*"}).size(), 1);
        VERIFY_CONTAINS(outcomeOf(source->save(m_sandbox->path("no/folder.statescope"))),
                        "its folder does not exist");
    }

    void aFullTemporaryFolderCostsNoRecords() {
        const QString input = m_sandbox->write("long.jsonl", manyLines(20'000));
        const auto source = [&] {
            const FileSizeLimit limit(100'001);
            return loaded(input);
        }();
        const QString path = m_sandbox->path("saved.statescope");
        QCOMPARE(outcomeOf(source->save(path)), "saved");
        QCOMPARE(loaded(path)->history()->transitions().size(), 20'000U);
    }

private:
    std::unique_ptr<Sandbox> m_sandbox;
};

QTEST_GUILESS_MAIN(TestSources)
#include "test_sources.moc"
