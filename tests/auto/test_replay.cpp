// Recording a game's input, and playing it again.
#include "auto/auto_runs.h"
#include "debugger/debugger.h"
#include "explore/moves.h"
#include "format/codec.h"
#include "formats/recording.h"
#include "sources/auto/playback.h"
#include "sources/auto/profile.h"

#include <QDir>
#include <QFuture>
#include <QTest>

#include <set>

using namespace inspector;
using namespace testing;

namespace {

/// Options, Video, back, Sound, Mixer, and the key that crashes it.
const QStringList kToTheCrash{"Down",   "Return", "Return", "Escape", "Down",
                              "Return", "Down",   "Down",   "Return", "F5"};

} // namespace

class TestReplay : public QObject {
    Q_OBJECT

    /// The keys come ten frames apart, from frame 11 on.
    QString record(const QStringList& keys, uint32_t frames) const {
        Moves moves;
        for (const QString& key : keys)
            moves.push_back({.kind = Move::Kind::Key, .key = key.toStdString(), .pauseFrames = 8});
        AutoRun made{.input = RecordedInput()};
        for (const format::PlayerEvent& event : scriptOf(moves, 10))
            made.input->events.append(event);
        Launch launch = autoLaunch(program("menu-game"), {"frames=" + QString::number(frames)});
        launch.replayable = true;
        launch.playback =
            std::make_shared<Playback>(Playback{std::make_shared<AutoRun>(made), nullptr, frames, true});
        const std::unique_ptr<GameSource> game = GameSource::launch(launch);
        QString path = m_sandbox.path("keys.statescope");
        return ends(*game) && game->save(path).result().saved ? path : QString();
    }

    static Finished replay(const QString& recording, const QStringList& options,
                           const QStringList& arguments = {}) {
        return run(program("statescope"), QStringList{"replay", recording} + options +
                                              QStringList{"--", program("menu-game")} + arguments);
    }

    /// A recording whose profile has one more file.
    QString withProfileFile(const QString& recording, const std::string& path, size_t megabytes = 0) const {
        std::string records = recordsOf(readFile(recording));
        const std::string piece(megabytes > 0 ? 512 * 1024 : 1, 'x');
        for (size_t i = 0; i < std::max<size_t>(2 * megabytes, 1); ++i)
            format::append(records, format::ProfileFile{0, uint32_t(path.size()), uint32_t(piece.size())},
                           {path, piece});
        std::string bytes(recordingMagic());
        appendToRecording(records, bytes);
        return m_sandbox.write("made.statescope", QByteArray::fromStdString(bytes + recordingSeal()));
    }

    const Sandbox m_sandbox;

private slots:
    void theSameGameMakesTheSameTransitions() {
        const QString recording = record(kToTheCrash.mid(0, 9), 200);
        const QString again = m_sandbox.path("again.statescope");
        const Finished same = replay(recording, {"--fast", "-o", again}, {"frames=200"});
        QCOMPARE(same.out, "The replay made the same 6 transitions in the same frames, through frame 201. "
                           "The game's data was not compared.\n");
        QCOMPARE(same.exitCode, 0);
        QCOMPARE(framesOf(*recordingAt(again).history, "Screen"),
                 "0:Title 21:Title/Options 31:Title/Options/Video 41:Title/Options 61:Title/Options/Sound "
                 "91:Title/Options/Sound/Mixer");
        QCOMPARE(replay(again, {"--fast"}).exitCode, 0);
    }

    void aChangedGamePartsAtTheRightFrame() {
        const Finished parted = replay(record(kToTheCrash.mid(0, 9), 200), {"--fast"}, {"changed"});
        VERIFY_CONTAINS(parted.out, "The runs part in frame 31: Screen was Title / Options / Video in the "
                                    "recording, and is Title / Options / Sound in the replay.");
        QCOMPARE(parted.exitCode, 1);
    }

    void aGameThatEndsSoonerParts() {
        const Finished parted = replay(record({"Return"}, 200), {"--fast"}, {"frames=100"});
        VERIFY_CONTAINS(parted.out, "part in frame 101: there the replay exited");
        QCOMPARE(parted.exitCode, 1);
    }

    void aCrashComesAgainUntilItIsMended() {
        const QString recording = record(kToTheCrash, 200);
        const Finished crashes = replay(recording, {"--fast"});
        VERIFY_CONTAINS(crashes.out, QRegularExpression("through frame 101.*SIGABRT., as in the recording"));
        const Finished mended = replay(recording, {"--fast"}, {"mended"});
        VERIFY_CONTAINS(mended.out, "did not crash there");
        QCOMPARE(crashes.exitCode + mended.exitCode, 0);
    }

    void anotherEndingIsNoRepetition() {
        const Finished faults = replay(record(kToTheCrash, 200), {"--fast"}, {"faults"});
        VERIFY_CONTAINS(faults.out, QRegularExpression("part in frame 101.*SIGSEGV.*SIGABRT"));
        QCOMPARE(faults.exitCode, 1);
    }

    void aCrashIsNotMendedByAGameWithoutItsStates() {
        const Finished other = run(program("statescope"), {"replay", record(kToTheCrash, 200), "--fast", "--",
                                                           program("enum-game")});
        VERIFY_CONTAINS(other.out, "The runs part");
        QCOMPARE(other.exitCode, 1);
    }

    void waitsEndAsTheyWouldOnTheRealClock() {
        VERIFY_CONTAINS(watch(m_sandbox, {"--replayable"}, {program("menu-game"), "waits", "frames=3"}).out,
                        "locked 1");
    }

    void aCutRecordingPlaysAsFarAsItGoes() {
        const QByteArray whole = readFile(record(kToTheCrash.mid(0, 9), 200));
        std::set<int64_t> lastFrames;
        for (const int percent : {60, 70, 80, 90, 99}) {
            const QString cut = m_sandbox.write("cut.statescope", whole.left(whole.size() * percent / 100));
            const Finished played = replay(cut, {"--fast"});
            QVERIFY2(played.exitCode == 0, played.out + played.err);
            lastFrames.insert(recordingAt(cut).history->now.frame);
        }
        QVERIFY(lastFrames.size() > 1);
    }

    void afterToThePlayerTakesOver() {
        const QString taken = m_sandbox.path("taken.statescope");
        const Finished played =
            replay(record(kToTheCrash, 200), {"--fast", "--to", "31", "-o", taken}, {"frames=60", "trace"});
        QCOMPARE(played.exitCode, 0);
        QCOMPARE(framesOf(*recordingAt(taken).history, "Screen"),
                 "0:Title 21:Title/Options 31:Title/Options/Video");
        // The key that was down is let go.
        VERIFY_CONTAINS(played.out,
                        QRegularExpression("(?s)frame 31 \\d+ \\d+ 1 .*frame 32 \\d+ \\d+ 0 .*frame 60 "));
    }

    void clocksChanceThreadsAndTheProfileRepeat() {
        QVERIFY(QDir().mkpath(m_sandbox.path("profile/.config")) && QDir().mkpath(m_sandbox.path("config")));
        const QString saved = m_sandbox.write("profile/.config/save", "level 3");
        const QString real = m_sandbox.write("config/save", "the player's own");
        QVERIFY(QFile::link(real, m_sandbox.path("profile/link")));
        const QStringList arguments{"chance", "trace", "frames=40"};
        const Watched recorded = watch(m_sandbox, {"--replayable", "--profile", m_sandbox.path("profile")},
                                       QStringList{program("menu-game")} + arguments);
        VERIFY_CONTAINS(recorded.out, QRegularExpression(R"((?s)\[level 3\].*loaded 12\n)"));
        VERIFY_CONTAINS(recorded.err, "leaves out what is neither a file nor a folder: link");
        QCOMPARE(readFile(saved), "level 3");
        QCOMPARE(readFile(real), "the player's own");
        QVERIFY(QDir(m_sandbox.path("profile")).removeRecursively());

        const Finished replayed = replay(m_sandbox.path("run.statescope"), {"--fast"}, arguments);
        QCOMPARE(replayed.out.left(recorded.out.size()), recorded.out);
        const Watched other =
            watch(m_sandbox, {"--replayable"}, QStringList{program("menu-game")} + arguments);
        VERIFY_CONTAINS(other.out, "[]");
        QVERIFY(other.out.split(' ')[2] != recorded.out.split(' ')[2]);
    }

    void aGamepadIsReplayedWithNobodyPressing() {
        const Watched recorded =
            watch(m_sandbox, {"--replayable"}, {program("menu-game"), "pad", "presses", "frames=40"});
        QCOMPARE(framesOf(*recorded.history, "Screen"), "0:Title 30:Title/Options");
        QCOMPARE(triggerOf(*recorded.history, "Options"), "Button 1");
        const Finished replayed = replay(m_sandbox.path("run.statescope"), {"--fast"}, {"pad", "frames=40"});
        VERIFY_CONTAINS(replayed.out, "the same 2 transitions");
    }

    void aRecordingFromAnyoneDoesNoHarm() {
        const QString recording = record({}, 10);
        const Finished unnamed = run(program("statescope"), {"replay", recording});
        QCOMPARE(unnamed.exitCode, 2);
        VERIFY_CONTAINS(unnamed.err, QRegularExpression("never run.*menu-game"));

        const std::string outside = m_sandbox.path("outside").toStdString();
        for (const std::string& path :
             {outside, "../../.." + outside, "a/../../../.." + outside, std::string()}) {
            const Finished refused = replay(withProfileFile(recording, path), {"--fast"});
            QCOMPARE(refused.exitCode, 2);
            VERIFY_CONTAINS(refused.err, "leaves the private home folder");
        }
        QVERIFY(!QFile::exists(m_sandbox.path("outside")));
        VERIFY_CONTAINS(
            replay(withProfileFile(recording, "large", (kMostProfileBytes >> 20) + 1), {"--fast"}).err,
            "more than 64 MiB");
        QCOMPARE(replay(withProfileFile(recording, "small"), {"--fast"}).exitCode, 0);
    }

    void refusesWhatCannotBeReplayed() {
        QVERIFY(QDir().mkpath(m_sandbox.path("large")));
        QVERIFY(QFile(m_sandbox.write("large/file", "")).resize(kMostProfileBytes + 1));
        VERIFY_CONTAINS(
            watch(m_sandbox, {"--replayable", "--profile", m_sandbox.path("large")}, {program("menu-game")})
                .err,
            "more than 64 MiB");
        VERIFY_CONTAINS(
            watch(m_sandbox, {"--replayable", "--profile", m_sandbox.path("none")}, {program("menu-game")})
                .err,
            "cannot read the profile");
        watch(m_sandbox, {"--auto"}, {program("menu-game"), "frames=5"});
        const Finished refused = replay(m_sandbox.path("run.statescope"), {});
        QCOMPARE(refused.exitCode, 2);
        VERIFY_CONTAINS(refused.err, "--replayable");
    }

    void theDebuggerRestartsAtTheCursorAndStepsBack() {
        const Finished session = run(program("statescope"), {"debug", record(kToTheCrash.mid(0, 9), 200)},
                                     "back\nrestart\nrestart --trust\nstepback\nstep 200\n");
        VERIFY_CONTAINS(session.out + session.err, "this file would run");
        VERIFY_CONTAINS(
            session.out,
            QRegularExpression("(?s)same 5 transitions.*paused at frame 61.*Title / Options / Sound\n"
                               ".*same 4 transitions.*paused at frame 60.*Title / Options\n"));
    }
};

QTEST_GUILESS_MAIN(TestReplay)
#include "test_replay.moc"
