// The table of instances in the real window, beside the demo.
#include "inspector_driver.h"

#include "gui/panels/instances/instance_view.h"
#include "support/sandbox.h"

#include <QApplication>
#include <QContextMenuEvent>

using namespace inspector;
using namespace testing;

class TestWindowInstances : public QObject {
    Q_OBJECT

private slots:
    void aRowsMenuBreaksForThatInstance() {
        const Sandbox sandbox;
        const Game game("demo-game", {}, {"STATESCOPE_START=Gameplay"});
        Inspector app;
        AWAIT_EQUAL(app.stack(), "Gameplay");
        app.trigger("showInstances");
        auto* rows = app.find<InstanceView>()->findChild<RowView*>();
        app.find<InstanceView>()->findChild<QLineEdit*>()->setText("enemy");
        AWAIT(rows->model()->rowCount() > 1);

        const QPoint second = rows->visualRect(rows->model()->index(1, 1)).center();
        QContextMenuEvent click(QContextMenuEvent::Mouse, second, rows->viewport()->mapToGlobal(second));
        QApplication::sendEvent(rows->viewport(), &click);
        const Index chosen = app.model.instance();
        const QString label = QString::fromStdString(app.model.history()->instance(chosen).label);
        QCOMPARE(rows->model()->index(1, 1).data().toString(), label);
        app.chooseInPopup("breakOnInstance");
        AWAIT(app.status().startsWith("Game paused at breakpoint") && app.status().contains("for " + label));
        const History& history = *app.model.history();
        QCOMPARE(int64_t{history.transition(history.instance(chosen).transitions.back()).frame}, app.frame());
    }
};

QTEST_MAIN(TestWindowInstances)
#include "test_window_instances.moc"
