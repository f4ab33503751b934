// Details, log lines, input and watched values: what is kept of them, whatever floods the journal.
#include "history/evidence.h"
#include "history/queries.h"
#include "journal/shrink.h"
#include "support/clients.h"

#include <QRandomGenerator>
#include <QTest>

using namespace testing;
using inspector::Index;
using inspector::LogLine;
using inspector::WatchSeries;

namespace {

const QStringList kSmall{"STATESCOPE_MEMORY=2"};

Index instanceOf(const History& history, const char* machine) {
    return inspector::mainInstance(history, inspector::findMachine(history, machine));
}

/// "Menu/Level:xmas06"
QString detailedStack(const History& history, const char* machine = "screens") {
    QStringList layers;
    for (const Index visit :
         inspector::visitsOf(history, history.instance(instanceOf(history, machine)).top)) {
        const std::string detail(inspector::detailOf(history, visit));
        layers << QString::fromStdString(history.stateOfVisit(visit).name +
                                         (detail.empty() ? "" : ':' + detail));
    }
    return layers.join('/');
}

/// "POSITION@FRAME TEXT" for each line.
QStringList linesOf(const History& history) {
    QStringList lines;
    for (const LogLine& line : history.log())
        lines << QString("%1@%2 %3").arg(line.at.position).arg(line.at.frame).arg(line.text.c_str());
    return lines;
}

const WatchSeries& seriesOf(const History& history, Index instance, const char* name) {
    static const WatchSeries none;
    for (const WatchSeries& series : history.instance(instance).watches) {
        if (series.name == name)
            return series;
    }
    return none;
}

/// "VALUE@FRAME" for each sample.
QString samplesOf(const History& history, const char* name) {
    QStringList samples;
    for (const WatchSeries::Sample& sample : seriesOf(history, instanceOf(history, "screens"), name).samples)
        samples << QString("%1@%2").arg(sample.value.c_str()).arg(sample.at.frame);
    return samples.join(' ');
}

int beesAt(const History& history, const char* x) {
    int count = 0;
    for (const Index bee : history.machine(inspector::findMachine(history, "bee")).instances) {
        const WatchSeries& series = seriesOf(history, bee, "x");
        count += !series.samples.empty() && series.samples.back().value == x ? 1 : 0;
    }
    return count;
}

} // namespace

class TestHookEvidence : public QObject {
    Q_OBJECT

private slots:
    void theGameHasANameAndTheHookAVersion() {
        const Sandbox sandbox;
        Puppet game;
        QCOMPARE(game.ask("version"), PROJECT_VERSION);
        game.ask("name ~ | name First | name Pingus | open m | name Pingus");
        Follower follower(game.journal());
        QCOMPARE(notesText(follower.history()), "");
        game.ask("name Late");
        QCOMPARE(follower.history().game.name, "Pingus");
        VERIFY_CONTAINS(notesText(follower.history()), "statescope_set_name came after");

        Puppet renamed({"STATESCOPE_NAME=Chosen"});
        renamed.ask("name Pingus | open m");
        QCOMPARE(Follower(renamed.journal()).history().game.name, "Chosen");
    }

    void linesKeepTheirOrderAndTheirTimes() {
        const Sandbox sandbox;
        Puppet game;
        game.ask(
            "log early%0D%0A | log ~ | log %0A | open screens | push 0 Menu | tick | input Enter | log one | "
            "sleep 2 | input Escape | log two | push 0 Level | log three | fidget 0 5 | log four");
        Follower follower(game.journal(), 40);
        const History& history = follower.history();
        QCOMPARE(linesOf(history), QStringList({"0@0 early", "1@1 Enter", "1@1 one", "1@1 Escape", "1@1 two",
                                                "2@1 three", "2@6 four"}));
        QVERIFY(history.logLine(3).at.timeNs - history.logLine(2).at.timeNs >= 2'000'000);
        QCOMPARE(history.droppedLines, 0U);
        QCOMPARE(linesOf(Client(game.journal()).catchUp()), linesOf(history));
    }

    void anyThreadMayLog() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("chatter 4 2000");
        Follower follower(game.journal());
        int next[4] = {};
        for (const LogLine& line : follower.history().log())
            QCOMPARE(std::stoi(line.text.substr(2)), next[line.text[0] - '0']++);
        QCOMPARE(follower.history().log().size(), 8000U);
    }

    void overLongTextsAreCutAndNotedOnce() {
        const Sandbox sandbox;
        Puppet game;
        const QByteArray line = QByteArray(1023, 'x') + "é";
        const QByteArray detail = QByteArray(255, 'd') + "é";
        game.ask("open screens | detail 0 nowhere | detail ~ x | push 0 A | log " + line + " | log " + line +
                 " | detail 0 " + detail + " | detail 0 " + detail);
        Follower follower(game.journal());
        QCOMPARE(follower.history().log().back().text, std::string(1023, 'x'));
        QCOMPARE(detailedStack(follower.history()), "A:" + QString(255, 'd'));
        QCOMPARE(follower.history().notes.size(), 2U);
    }

    void aFloodOfLinesEvictsOnlyLines() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask(
            "open screens | push 0 Menu | detail 0 main | number 0 ~ hp 3 | replace 0 Level | detail 0 one | "
            "number 0 ~ hp 2 | input Escape | chatter 1 100000 | fidget 0 20000");
        const QString journal = game.journal();
        game.kill();
        Follower follower(journal);
        const History& history = follower.history();
        QCOMPARE(history.lost, 0U);
        QCOMPARE(inspector::detailOf(history, 0), "main");
        QCOMPARE(detailedStack(history), "Level:one");
        QCOMPARE(samplesOf(history, "hp"), "3@0 2@0");
        QCOMPARE(history.logLine(0).text, "Escape");
        QCOMPARE(history.log().back().text, "0 99999");
        QVERIFY(history.droppedLines > 90'000);
        QCOMPARE(history.droppedLines + history.log().size() - 1, 100'000U);
    }

    void aClientIsServedDuringAnEndlessFlood() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open screens | chatter 1 | push 0 Menu | push 0 Level");
        Client client(game.journal());
        QCOMPARE(stackOf(client.catchUp()), "Menu/Level");
        game.ask("pop 0");
        QCOMPARE(stackOf(client.catchUp()), "Menu");
    }

    void aRepeatedDetailRecordsNothing() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open screens | push 0 Level | detail 0 one | every detail,0,one");
        statescope::journal::JournalReader reader;
        QVERIFY(reader.open(QFile::encodeName(game.journal())));
        const uint64_t sequence = reader.counters().sequence;
        game.ask("tick 100");
        QCOMPARE(reader.counters().sequence, sequence);
        game.ask("replace 0 Level | tick");
        QCOMPARE(detailedStack(Follower(game.journal()).history()), "Level:one");
    }

    void evidenceSurvivesEveryWrapAndShrinking() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask("open screens | open idle | open noise | push 1 Shop | detail 1 potions | push 0 World | "
                 "detail 0 north | push 0 Level | detail 0 xmas06 | text 0 Level boss Yeti | tick 3 | input "
                 "Jump | "
                 "log saved");
        Client early(game.journal());
        early.catchUp();
        game.ask(
            "push 2 A | redetail 2 5000 | swarm 20 2000 | flood 2 60000 | push 0 Pause | detail 0 video");
        const auto check = [](const History& history) {
            QCOMPARE(detailedStack(history), "World:north/Level:xmas06/Pause:video");
            QCOMPARE(detailedStack(history, "idle"), "Shop:potions");
            QCOMPARE(samplesOf(history, "boss"), "Yeti@0");
            QCOMPARE(beesAt(history, "2000"), 20);
            QCOMPARE(history.log().size(), 2U);
            QCOMPARE(history.logLine(0).at.frame, 3);
        };
        const QString journal = game.journal();
        check(early.catchUp());
        check(Client(journal).catchUp());
        game.kill();
        Follower crashed(journal, 200);
        QVERIFY(crashed.history().lost > 0);
        QVERIFY(crashed.history().logLine(0).at.timeNs < crashed.history().startNs);
        check(crashed.history());
        QVERIFY(statescope::journal::shrinkJournal(QFile::encodeName(journal), true) > 0);
        check(Follower(journal).history());
    }

    void aVisitThatEndsAfterAGapKeepsItsOwnDetail() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask("open screens | open noise | push 0 Level | detail 0 one | replace 0 Level | detail 0 two | "
                 "push 0 Shop | detail 0 potions | replace 0 Pause | flood 1 60000 | switch 0 GameOver");
        Follower follower(game.journal());
        const History& history = follower.history();
        const std::vector<Index> left = inspector::visitsOf(history, history.transitions().back().before);
        QCOMPARE(inspector::detailAt(history, left.at(0), {}), "two");
        QCOMPARE(inspector::detailOf(history, left.at(1)), "");
        QCOMPARE(detailedStack(history), "GameOver");
    }

    void detailsFollowTheirVisitsAtRandom() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask("open screens | open noise | push 1 A");
        Follower follower(game.journal(), 300);
        QRandomGenerator random(1);
        QStringList stack;
        QMap<QString, QString> details;
        for (int step = 0; step < 600; ++step) {
            if (const int choice = random.bounded(4); choice == 0 && !stack.empty()) {
                details[stack.back()] =
                    random.bounded(5) == 0 ? "" : QString::number(step).repeated(random.bounded(1, 80));
                game.ask("detail 0 " +
                         (details[stack.back()].isEmpty() ? "~" : details[stack.back()].toUtf8()));
            } else if (choice == 1 && stack.size() > 1) {
                details.remove(stack.takeLast());
                game.ask("pop 0");
            } else if (choice == 2 && stack.size() > 1) {
                details.remove(stack.takeAt(random.bounded(stack.size())));
                stack.move(0, random.bounded(stack.size()));
                game.ask("stack 0 " + stack.join(' ').toUtf8());
            } else {
                stack << "S" + QString::number(step);
                game.ask("push 0 " + stack.back().toUtf8());
            }
            if (step % 60 == 30)
                game.ask(step % 120 == 30 ? "flood 1 20000" : "redetail 1 1000 | flood 1 20000");
            QStringList expected;
            for (const QString& state : std::as_const(stack))
                expected << state + (details.value(state).isEmpty() ? "" : ':' + details[state]);
            QCOMPARE(detailedStack(follower.history()), expected.join('/'));
            if (step % 100 == 99)
                QCOMPARE(detailedStack(Follower(game.journal()).history()), expected.join('/'));
        }
    }

    void valuesAreCurrentLiveAndAfterACrash() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open screens | push 0 Level | text 0 Level name one | tick 50 | replace 0 Level | "
                 "text 0 Level name two | number 0 ~ lives 0 | tick 500");
        Client client(game.journal());
        QCOMPARE(samplesOf(client.catchUp(), "name"), "one@0 two@50");
        game.ask("swarm 300 200");
        QVERIFY(client.readUntil([&] {
            return client.history().instances().size() == 301 && beesAt(client.history(), "200") == 300;
        }));
        const QString journal = game.journal();
        game.tell("number 0 ~ lives 5 | raise 11");
        game.finish();
        Follower follower(journal);
        QCOMPARE(samplesOf(follower.history(), "name"), "one@0 two@50");
        QCOMPARE(samplesOf(follower.history(), "lives"), "0@50 5@750");
        QCOMPARE(beesAt(follower.history(), "200"), 300);
    }

    void busyValuesEvictNeitherTransitionsNorRareValues() {
        const Sandbox sandbox;
        Puppet game;
        game.ask("open screens | push 0 Level | at 100 number,0,~,hp,9 | tick 200 | number 0 ~ hp 8 | "
                 "swarm 500 5000 | number 0 ~ hp 7");
        Follower follower(game.journal());
        const History& history = follower.history();
        QCOMPARE(history.lost, 0U);
        QCOMPARE(samplesOf(history, "hp"), "9@100 8@200 7@5200");
        QCOMPARE(beesAt(history, "5000"), 500);
        QVERIFY(seriesOf(history, 1, "x").samples.size() < 100);
    }

    void aValueNeverGoesBackWhileItIsReadOrWhenTheGameIsKilled() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask("open screens");
        const QString journal = game.journal();
        Client client(journal);
        Follower follower(journal);
        game.tell("swarm 30 1000000000");
        QVERIFY(eventually([&] { return follower.history().now.frame > 50'000; }));
        client.catchUp();
        game.kill();
        for (const History* history : {&client.history(), &follower.history()}) {
            for (Index bee = 1; bee <= 30; ++bee) {
                double last = 0;
                for (const WatchSeries::Sample& sample : seriesOf(*history, bee, "x").samples) {
                    QVERIFY(sample.number.value_or(0) > last);
                    last = sample.number.value_or(0);
                }
                QVERIFY(last > 0);
                QVERIFY(history == &client.history() || last + 1 >= static_cast<double>(history->now.frame));
            }
        }
    }

    void whereABusyValueCameToRestIsKept() {
        const Sandbox sandbox;
        Puppet game;
        QByteArray drain = "open screens | push 0 Level";
        for (int hp = 1000; hp >= 37; --hp)
            drain += " | number 0 ~ hp " + QByteArray::number(hp);
        game.ask(drain + " | tick 100 | number 0 ~ hp 1000");
        const QString samples = samplesOf(Follower(game.journal()).history(), "hp");
        QVERIFY2(samples.endsWith(" 37@0 1000@100"), qPrintable(samples));
    }

    void tooManyValuesAreNotedAndLeaveRoomForDetails() {
        const Sandbox sandbox;
        Puppet game(kSmall);
        game.ask("open screens | open noise | swarm 700 1 | push 0 Level | detail 0 one | push 1 A | "
                 "redetail 1 1000");
        Follower follower(game.journal());
        VERIFY_CONTAINS(notesText(follower.history()), "too many watched values");
        QCOMPARE(detailedStack(follower.history()), "Level:one");
    }

    void aLongSeriesIsThinnedButKeepsItsPeaksAndItsTransitions() {
        const Sandbox sandbox;
        std::string records = recordsOf(recordScript("push:Level number:~:x:0"));
        inspector::HistoryBuilder builder;
        QVERIFY(!builder.add(records));
        const History& history = builder.history();
        records.clear();
        format::append(records, format::Name{100, 1}, {"y"});
        const int64_t startNs = history.now.timeNs;
        for (int n = 1; n <= 200'000; ++n) {
            const format::Stamp at{startNs + n * inspector::kFrameNs, n};
            const double y = n == 777 ? 1e6 : n % 1000;
            format::append(records, format::Watch{at, 1, format::kNoName, 100, 0, 0, y});
            if (n == 1234)
                format::append(records,
                               format::Transition{at, 1, 0, format::TransitionKind::Pop, 0, 0, 0, 0});
        }
        QVERIFY(!builder.add(records));
        const WatchSeries& series = seriesOf(history, 0, "y");
        QVERIFY(series.samples.size() <= 2100);
        QCOMPARE(series.samples.back().at.frame, 200'000);
        int kept = 0;
        for (const WatchSeries::Sample& sample : series.samples)
            kept += sample.at.frame == 777 || sample.at.frame == 1234 ? 1 : 0;
        QCOMPARE(kept, 2);
    }

    void callsAndTimesAreGatheredWithNoClient() {
        const Sandbox sandbox;
        Puppet game({"STATESCOPE_CAPTURE=calls, stacks,times,,all"});
        game.ask("open screens | push 0 Menu");
        Client(game.journal()).catchUp();
        game.ask("push 0 Level | fidget 0 1000");
        const QString journal = game.journal();
        game.kill();
        VERIFY_CONTAINS(game.err(), "Ignored: \"stacks\", \"all\".");
        Follower follower(journal);
        const History& history = follower.history();
        for (const Index transition : {0, 1})
            QVERIFY(!history.context(history.transition(transition).context).calls.empty());
        QVERIFY(history.state(0).phases[1].count > 0);
    }
};

QTEST_GUILESS_MAIN(TestHookEvidence)
#include "test_hook_evidence.moc"
