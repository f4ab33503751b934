// Attaches to games, and words their histories for comparison.
#include "support/observing.h"

#include "analysis/findings.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QCoreApplication>
#include <QTest>

namespace testing {

using namespace inspector;

OwnInspector::OwnInspector()
    : m_source(GameSource::attach(static_cast<uint32_t>(QCoreApplication::applicationPid()))) {}

HistoryPtr OwnInspector::history() {
    m_marks.switchBase(++m_lastMark);
    const auto caughtUp = [this] {
        const History& seen = *m_source->history();
        const Index marks = findMachine(seen, "marks");
        return marks != kNone && findState(seen, marks, std::to_string(m_lastMark)) != kNone;
    };
    if (!QTest::qWaitFor([&] { return caughtUp() || m_source->isOver(); }, kPatienceMs) || !caughtUp())
        qFatal("this process's history did not arrive: %s", qPrintable(m_source->error()));
    return m_source->history();
}

Answer OwnInspector::force(const std::string& recipe) {
    return tickUntilAnswered([&](GameSource::Done done) { m_source->force(recipe, 0, std::move(done)); });
}

Answer OwnInspector::pause() {
    return tickUntilAnswered([&](GameSource::Done done) { m_source->pause(std::move(done)); });
}

Answer OwnInspector::resume() {
    return tickUntilAnswered([&](GameSource::Done done) { m_source->resume(std::move(done)); });
}

Answer OwnInspector::tickUntilAnswered(const std::function<void(GameSource::Done)>& send) {
    std::optional<Answer> answer;
    send([&answer](const Answer& given) { answer = given; });
    const auto answered = [&answer] {
        statescope::tick();
        return answer.has_value();
    };
    if (!QTest::qWaitFor(answered, kPatienceMs))
        qFatal("the hook did not answer");
    return *answer;
}

HistoryPtr recordRun(const QString& path, const QStringList& arguments, const QString& start) {
    Launch launch;
    launch.program = path.toStdString();
    launch.start = start.toStdString();
    for (const QString& argument : arguments)
        launch.arguments.push_back(argument.toStdString());
    const auto source = GameSource::launch(launch);
    if (!QTest::qWaitFor([&] { return source->isOver(); }, kPatienceMs) || !source->error().isEmpty())
        qFatal("%s did not run to its end: %s", qPrintable(path), qPrintable(source->error()));
    return source->history();
}

std::vector<Index> transitionsOf(const History& history, const std::string& machine) {
    std::vector<Index> found;
    for (Index index = 0; index < history.transitions().size(); ++index) {
        if (history.machine(machineOf(history, index)).name == machine)
            found.push_back(index);
    }
    return found;
}

QString storyOf(const History& history, const std::string& machine) {
    QStringList steps;
    for (const Index index : transitionsOf(history, machine)) {
        const Transition& made = history.transition(index);
        const std::string kind = (made.forced ? "forced " : "") + std::string(nameOf(made.kind));
        steps << (QString::fromStdString(kind) + ' ' + pathOf(history, made.after)).trimmed();
    }
    return steps.join(", ");
}

QStringList rulesFiring(const History& history, const std::string& machine) {
    QStringList rules;
    for (const Finding& finding : findingsOf(history)) {
        if (finding.machine == machine && finding.rule != "hitch")
            rules << QString::fromStdString(finding.rule);
    }
    rules.removeDuplicates();
    return rules;
}

} // namespace testing
