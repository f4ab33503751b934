// The hook's short cuts change no record: release 0.1.0, which has none, writes the same history. That it
// does so for a game built with today's header shows that the header's inline code leaves its machines alone.
#include "history/queries.h"
#include "support/observing.h"

#include <QTest>

using namespace testing;
using inspector::History;
using inspector::Index;

namespace {

/// With the number of each visit, which tells which of two namesakes was kept.
QStringList transitionsIn(const History& history) {
    QStringList lines = storyOf(history, "actor").split(", ");
    for (Index index = 0; index < history.transitions().size(); ++index) {
        const inspector::Transition& made = history.transition(index);
        lines[index] += QString(" in %1 of %2:").arg(made.frame).arg(made.instance);
        for (Index layer = made.after; layer != inspector::kNone; layer = history.layer(layer).below)
            lines[index] += ' ' + QString::number(history.layer(layer).visit);
    }
    return lines;
}

/// Sorted, since instances have no order within a frame.
QStringList dispatchesIn(const History& history) {
    QStringList lines;
    for (const inspector::Dispatch& dispatch : history.dispatches()) {
        QString line =
            QString("%1 %2 %3:").arg(dispatch.at.frame).arg(dispatch.instance).arg(dispatch.partial);
        for (Index i = 0; i < dispatch.count; ++i) {
            const auto& layer = history.dispatchLayer(dispatch.first + i);
            line += QString(" [%1 %2]").arg(int{layer.reached}).arg(layer.drawOrder);
            for (const float amount : layer.amount)
                line += ' ' + QString::number(amount);
        }
        lines << line;
    }
    lines.sort();
    return lines;
}

QString inputsIn(const History& history) {
    QString marks;
    for (const inspector::Request& request : history.requests())
        marks += request.afterInput ? 'x' : '-';
    return marks;
}

} // namespace

class TestHookShortcuts : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

private slots:
    void recordsWhatTheReleaseDoes() {
        for (const char* seed : {"1", "2", "3"}) {
            const auto today = recordRun(program("dice-game"), {seed});
            const auto release = recordRun(program("dice-game-0.1.0"), {seed});
            QVERIFY(release->transitions().size() > 1000 && release->dispatches().size() > 1000);
            QVERIFY(inputsIn(*release).contains("x-"));
            QCOMPARE(transitionsIn(*today), transitionsIn(*release));
            QCOMPARE(dispatchesIn(*today), dispatchesIn(*release));
            QCOMPARE(inputsIn(*today), inputsIn(*release));
            QCOMPARE(today->misuses().size(), release->misuses().size());
        }
    }

    void inlineDispatchIsHarmlessWhenTheHookIsOff() {
        for (const char* game : {"dice-game", "dice-game-0.1.0"})
            QCOMPARE(run(program(game), {}, {}, {"STATESCOPE_OFF=1"}).exitCode, 0);
    }
};

QTEST_GUILESS_MAIN(TestHookShortcuts)
#include "test_hook_shortcuts.moc"
