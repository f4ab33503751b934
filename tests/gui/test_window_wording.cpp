// What the window says is whole and true: names, findings, breakpoints, call stacks, keys and buttons.
#include "inspector_driver.h"

#include "debugger/symbolizer.h"
#include "gui/panels/details/details_view.h"
#include "gui/panels/timeline/timeline_view.h"
#include "support/puppets.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>

using namespace inspector;
using namespace testing;

namespace {

/// The second of two guards pushes a state twice, at that place in the source.
void openGuards(Inspector& app, const Sandbox& sandbox, int line = 7) {
    const QString lines = QString(R"({"instance": "Guard_1", "stack": ["ai::moves::Idle"], "frame": 1}
{"instance": "Guard_2", "stack": ["ai::moves::Idle"], "frame": 2}
{"instance": "Guard_2", "stack": ["ai::moves::Idle", "ai::moves::Idle"], "frame": 30000, "file": "src/a_long_name_for_the_file_with_the_guards_moves.cpp", "line": %1}
)")
                              .arg(line);
    app.drop({sandbox.write("guards.jsonl", lines.toUtf8())});
    AWAIT_EQUAL(app.status(), "Showing a recording");
    AWAIT_EQUAL(app.rows("findings").size(), 1);
}

QList<QAction*> actionsWithKeys(const QList<QAction*>& actions) {
    QList<QAction*> found;
    for (QAction* action : actions) {
        if (action->menu())
            found += actionsWithKeys(action->menu()->actions());
        else if (!action->shortcut().isEmpty())
            found += action;
    }
    return found;
}

} // namespace

class TestWindowWording : public QObject {
    Q_OBJECT

private slots:
    void findingsDetailsAndMenusUseShortNamesAndLabels() {
        const Sandbox sandbox;
        Inspector app;
        openGuards(app, sandbox);
        const QString row = app.rows("findings").first();
        QVERIFY2(row.startsWith("Idle was pushed") && row.endsWith("Guard_2"), qPrintable(row));
        app.clickRow("findings", 0);
        const auto* details = app.find<DetailsView>();
        AWAIT(details->toPlainText().contains("Instance Guard_2"));
        QVERIFY2(!details->toPlainText().contains("ai::"), qPrintable(details->toPlainText()));
        app.rightClickState("ai::moves::Idle");
        QCOMPARE(app.find<QAction>("breakOnEnterOfInstance")->text(), "Break &when Guard_2 enters Idle");
        app.chooseInPopup("breakOnEnterOfInstance");
        QVERIFY2(app.rows("breakpoints").value(0).contains("for Guard_2"),
                 qPrintable(app.rows("breakpoints").value(0)));
    }

    void aFindingsLineNumberIsDrawn() {
        const auto drawn = [](int line) {
            const Sandbox sandbox;
            Inspector app;
            openGuards(app, sandbox, line);
            auto* list = app.find<QListWidget>("findings");
            const auto isWhole = [list] {
                return list->viewport()->rect().contains(list->visualItemRect(list->item(0)));
            };
            return QTest::qWaitFor(isWhole, kPatienceMs) ? list->viewport()->grab().toImage() : QImage();
        };
        const QImage first = drawn(1231);
        QVERIFY(!first.isNull());
        QCOMPARE(drawn(1231), first);
        QVERIFY(drawn(1238) != first);
    }

    void textCannotBeRestarted() {
        const Sandbox sandbox;
        Inspector app;
        openGuards(app, sandbox);
        for (const char* button : {"restartHereButton", "startIn"})
            QVERIFY2(!app.find<QWidget>(button)->isEnabled(), button);
        app.rightClickState("ai::moves::Idle");
        QVERIFY(!app.find<QAction>("restartInState")->isEnabled());
        QApplication::activePopupWidget()->close();

        auto* timeline = app.find<TimelineView>();
        QContextMenuEvent asked(QContextMenuEvent::Keyboard, timeline->rect().center(), {});
        QApplication::sendEvent(timeline, &asked);
        QVERIFY(QApplication::activePopupWidget());
        const QAction* restart = QApplication::activePopupWidget()->actions().first();
        QCOMPARE(restart->text(), "Restart here");
        QVERIFY(!restart->isEnabled());
    }

    void aBreakpointThatCannotFireSaysWhy() {
        const Sandbox sandbox;
        GameSettings saved;
        saved.breakpoints = {{"enter Shop in screens"}, {"enter Pause"}};
        Settings().setGame("demo-game", saved);
        const Game game("demo-game");
        Inspector app;
        AWAIT_EQUAL(app.rows("breakpoints"),
                    (QStringList{"enter Shop in screens, cannot fire", "enter Pause, "}));
        app.clickRow("breakpoints", 0);
        const auto* message = app.find<QLabel>("breakpointMessage");
        QVERIFY2(message->isVisible() && message->text().contains("Shop"), qPrintable(message->text()));
    }

    void pausingOnAFindingSaysWhich() {
        const Sandbox sandbox;
        PuppetGame game;
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Menu");
        game.write("push Menu");
        AWAIT_EQUAL(app.rows("findings").size(), 1);
        app.trigger("pauseOnErrors");
        game.write("pop; pop; pop");
        AWAIT(app.banners().startsWith("Paused on this") && app.banners().contains("pop-empty"));
        QVERIFY(app.rows("findings")
                    .value(app.find<QListWidget>("findings")->currentRow())
                    .contains("pop-empty"));
        app.press(Qt::Key_F5);
        AWAIT_EQUAL(app.banners(), "");
    }

    void theCallStackComesBeforeTheCallbacks() {
        const Sandbox sandbox;
        GameSettings saved;
        saved.breakpoints = {{"enter MainMenu"}};
        saved.callStacks = true;
        Settings().setGame("demo-game", saved);
        const Game game("demo-game", {"--autoplay", "1", "--fast"}, {"STATESCOPE_WAIT=60"});
        Inspector app;
        const auto* details = app.find<DetailsView>();
        AWAIT(app.status().startsWith("Game paused") && details->toPlainText().contains("CALL STACK"));
        QVERIFY(details->toPlainText().indexOf("CALL STACK") < details->toPlainText().indexOf("CALLBACKS"));
    }

    void functionsLoseTheirSignatures() {
        QCOMPARE(briefFunction("void game::Stack<std::map<int, char>, 4>::push<Menu>(Menu&&, int) const"),
                 "game::Stack<…>::push<…>");
        QCOMPARE(
            briefFunction(
                "(anonymous namespace)::Menu::run(int) const::{lambda(float)#1}::operator()(float) const"),
            "Menu::run::{lambda#1}::operator()");
        QCOMPARE(briefFunction("Log<char>::operator<<(int)"), "Log<…>::operator<<");
        QCOMPARE(briefFunction("operator new(unsigned long)"), "operator new");
        QCOMPARE(briefFunction("main"), "main");
    }

    void noTextFieldSwallowsAMenusKey() {
        const Sandbox sandbox;
        Inspector app;
        openGuards(app, sandbox);
        app.press(Qt::Key_B, Qt::ControlModifier);
        int fields = 0;
        for (QLineEdit* field : app.window.findChildren<QLineEdit*>()) {
            fields += field->isVisible();
            field->setFocus();
            for (QAction* action :
                 field->isVisible() ? actionsWithKeys(app.window.menuBar()->actions()) : QList<QAction*>()) {
                const QKeyCombination key = action->shortcut()[0];
                // A bare letter is the user's text.
                if (key.key() < Qt::Key_Escape && !(key.keyboardModifiers() & ~Qt::ShiftModifier))
                    continue;
                // In a field it undoes the typing.
                if (action->shortcut() == QKeySequence(QKeySequence::Undo))
                    continue;
                action->setEnabled(true);
                QKeyEvent asked(QEvent::ShortcutOverride, key.key(), key.keyboardModifiers());
                asked.ignore();
                QApplication::sendEvent(QApplication::focusWidget(), &asked);
                QVERIFY2(!asked.isAccepted(), qPrintable(field->accessibleName() + ": " + action->text()));
            }
        }
        QVERIFY(fields >= 3);
        app.press(Qt::Key_B, Qt::ControlModifier);
        app.press(Qt::Key_E, Qt::ControlModifier);
        QVERIFY(app.dialog() && app.dialog()->objectName() == "exportDialog");
    }

    void theListOfKeysHasThoseOfMenusAndPanels() {
        const Sandbox sandbox;
        Inspector app;
        openGuards(app, sandbox);
        app.press(Qt::Key_F1);
        QString listed;
        for (const QLabel* page : app.dialog()->findChildren<QLabel*>())
            listed += page->text();
        for (const QAction* action : actionsWithKeys(app.window.menuBar()->actions()))
            QVERIFY2(listed.contains('>' + action->shortcut().toString(QKeySequence::NativeText) + '<'),
                     qPrintable(action->text()));
        for (const char* told : {"Focus on the neighbourhood", "Fold or unfold", "Another lane", ">F2<"})
            QVERIFY2(listed.contains(told), told);
    }

    void buttonsThatDoNotFitAreInAMenu() {
        const Sandbox sandbox;
        Inspector app;
        openGuards(app, sandbox);
        QVERIFY(!app.find<QWidget>("more")->isVisible());
        // What a screen 1920 pixels wide leaves at 200 %.
        app.window.resize(950, 540);
        AWAIT(app.find<QWidget>("more")->isVisible() && !app.find<QWidget>("exportButton")->isVisible());
        app.choose("moreMenu", "export");
        QVERIFY(app.dialog());
    }
};

QTEST_MAIN(TestWindowWording)
#include "test_window_wording.moc"
