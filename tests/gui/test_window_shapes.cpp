// Reading a machine in another shape, and keeping the user's place through that and between runs.
#include "inspector_driver.h"

#include "gui/session/game_profile.h"

#include <QAction>

using namespace inspector;
using namespace testing;

namespace {

/// A menu, and three guards that go from leaf to leaf without saying that they are nested.
QByteArray guards(int rounds = 10) {
    const char* const leaves[] = {R"("Ground", "Idle")", R"("Air", "Jump")", R"("Water", "Idle")"};
    QByteArray lines = "{\"machine\": \"screens\", \"stack\": [\"Menu\"], \"frame\": 0}\n";
    for (int step = 0; step < 9 * rounds; ++step) {
        lines +=
            QString(R"({"machine": "guard", "instance": "Guard_%1", "stack": ["Alive", %2], "frame": %3})"
                    "\n")
                .arg(step % 3)
                .arg(leaves[step / 3 % 3])
                .arg(step * 10)
                .toUtf8();
    }
    return lines;
}

void open(Inspector& app, const QStringList& paths) {
    app.drop(paths);
    AWAIT_EQUAL(app.status(), "Showing a recording");
}

Shape guardShape(const History& history) {
    return history.machine(findMachine(history, "guard")).shape;
}

Index guardNamed(const History& history, std::string_view label) {
    for (Index instance = 0; instance < history.instances().size(); ++instance) {
        if (history.instance(instance).label == label)
            return instance;
    }
    return kNone;
}

} // namespace

class TestWindowShapes : public QObject {
    Q_OBJECT

private slots:
    void theSwitchIsOfferedTakenAndRemembered() {
        const Sandbox sandbox;
        const QString path = sandbox.write("guards.jsonl", guards());
        {
            Inspector app;
            open(app, {path});
            QCOMPARE(app.banners().count("behaves like nested states"), 1);
            app.model.selectInstance(guardNamed(*app.model.history(), "Guard_2"));
            app.model.goToTime(300 * kFrameNs);
            const Moment moment = app.model.cursor();
            app.clickOffer("Read as nested");
            QCOMPARE(app.banners(), "");
            AWAIT(guardShape(*app.model.history()) == Shape::Nested);
            QCOMPARE(app.model.history()->instance(app.model.instance()).label, "Guard_2");
            QVERIFY(!app.model.isFollowing() && Moment(app.model.cursor()) == moment);
            QVERIFY(app.model.graph().findNode("Alive/Water/Idle") != kNone);
        }
        Inspector app;
        open(app, {path});
        AWAIT(guardShape(*app.model.history()) == Shape::Nested);
        QCOMPARE(app.banners(), "");
    }

    void aClosedOfferIsNotMadeAgain() {
        const Sandbox sandbox;
        const QString path = sandbox.write("guards.jsonl", guards());
        {
            Inspector app;
            open(app, {path});
            app.click("bannerClose");
        }
        Inspector app;
        open(app, {path});
        QCOMPARE(app.banners(), "");
        QVERIFY(guardShape(*app.model.history()) == Shape::Stack);
    }

    void theMenuChoosesAnyShapeAndGivesItBack() {
        const Sandbox sandbox;
        Inspector app;
        open(app, {sandbox.write("guards.jsonl", guards())});
        app.model.selectMachine("guard");
        app.model.goToTime(800 * kFrameNs);
        for (const auto& [entry, shape] :
             {std::pair("shapeSet", Shape::Set), std::pair("shapeNested", Shape::Nested),
              std::pair("shapeOfGame", Shape::Stack)}) {
            app.choose("shapeMenu", entry);
            const Shape wanted = shape;
            AWAIT(guardShape(*app.model.history()) == wanted);
            QCOMPARE(app.model.machineName(), "guard");
            QCOMPARE(app.model.cursor().timeNs, 800 * kFrameNs);
            QCOMPARE(app.banners(), "");
        }
    }

    void mergedRunsAreReadTheSameWay() {
        const Sandbox sandbox;
        Inspector app;
        open(app, {sandbox.write("a.jsonl", guards()), sandbox.write("b.jsonl", guards(5))});
        AWAIT_EQUAL(app.model.histories().size(), 2U);
        app.clickOffer("Read as nested");
        AWAIT(app.model.histories().size() == 2 && guardShape(*app.model.histories()[0]) == Shape::Nested);
        QVERIFY(guardShape(*app.model.histories()[1]) == Shape::Nested);
    }

    void aComparedRunIsReadTheSameWay_data() {
        QTest::addColumn<bool>("isOpen");
        QTest::addColumn<bool>("switchesFirst");
        QTest::newRow("file, then switch") << false << false;
        QTest::newRow("switch, then file") << false << true;
        QTest::newRow("run, then switch") << true << false;
        QTest::newRow("switch, then run") << true << true;
    }

    void aComparedRunIsReadTheSameWay() {
        QFETCH(bool, isOpen);
        QFETCH(bool, switchesFirst);
        const Sandbox sandbox;
        Inspector app;
        const QString first = sandbox.write("a.jsonl", guards());
        if (isOpen)
            open(app, {first});
        open(app, {sandbox.write("b.jsonl", guards())});
        app.model.selectMachine("guard");
        if (switchesFirst)
            app.clickOffer("Read as nested");
        app.choose("compareMenu", isOpen ? "compareWithRun" : "compareWithFile");
        if (!isOpen)
            app.answerFileDialog(first);
        if (!switchesFirst) {
            AWAIT(app.banners().contains("no difference"));
            app.clickOffer("Read as nested");
        }
        AWAIT(guardShape(*app.model.history()) == Shape::Nested && !app.model.comparison().empty());
        QVERIFY(guardShape(*app.workspace.current()->otherRuns().baseline()) == Shape::Nested);
        QCOMPARE(app.banners(), "From a.jsonl (first) to this run (second): no difference.");
    }

    void aClosedNoteStaysClosedThroughTheSwitch() {
        const Sandbox sandbox;
        Inspector app;
        open(app, {sandbox.write("a.jsonl", guards() + "{\"machine\": \"guard\", \"sta")});
        QCOMPARE(app.banners().count('\n'), 1);
        for (const QWidget* banner : app.window.findChildren<QWidget*>("banner")) {
            if (banner->accessibleName().startsWith("Warning"))
                QTest::mouseClick(banner->findChild<QWidget*>("bannerClose"), Qt::LeftButton);
        }
        app.clickOffer("Read as nested");
        AWAIT(guardShape(*app.model.history()) == Shape::Nested);
        QCOMPARE(app.banners(), "");
    }

    void eachRunKeepsItsMachineAndInstance() {
        const Sandbox sandbox;
        Inspector app;
        open(app, {sandbox.write("a.jsonl", guards())});
        const Index guard = guardNamed(*app.model.history(), "Guard_1");
        app.model.selectInstance(guard);
        open(app, {sandbox.write("b.jsonl", guards())});
        app.model.selectMachine("screens");
        app.trigger("previousRun");
        QCOMPARE(app.model.instance(), guard);
        QVERIFY(app.model.isFollowing());
        app.trigger("nextRun");
        QCOMPARE(app.model.machineName(), "screens");
    }
};

QTEST_MAIN(TestWindowShapes)
#include "test_window_shapes.moc"
