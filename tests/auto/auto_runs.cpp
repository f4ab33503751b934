#include "auto/auto_runs.h"

#include <QFile>

using namespace inspector;

namespace testing {

Watched recordingAt(const QString& path, const Finished& finished) {
    const std::unique_ptr<Source> source = Source::open(path);
    if (!ends(*source))
        qFatal("the recording was never read");
    return {finished, source->history(), source->autoRun()};
}

Watched watch(const Sandbox& sandbox, const QStringList& options, const QStringList& command,
              const QStringList& environment) {
    const QString path = sandbox.path("run.statescope");
    QFile::remove(path);
    return recordingAt(path, run(program("statescope"),
                                 QStringList{"run", "-o", path} + options + QStringList{"--"} + command, {},
                                 environment));
}

QString framesOf(const History& history, std::string_view machine) {
    std::map<int64_t, QString> stacks;
    for (Index i = 0; i < history.transitions().size(); ++i) {
        if (history.machine(machineOf(history, i)).name == machine)
            stacks[history.transition(i).frame] = pathOf(history, history.transition(i).after);
    }
    QStringList changes;
    QString last;
    for (const auto& [frame, stack] : stacks) {
        if (std::exchange(last, stack) != stack)
            changes += QString::number(frame) + ':' + stack;
    }
    return changes.join(' ');
}

QStringList framesOf(const History& history) {
    QStringList machines;
    for (const Machine& machine : history.machines())
        machines += framesOf(history, machine.name);
    machines.sort();
    return machines;
}

QString colourOf(const History& history, std::string_view state, double down) {
    for (const State& known : history.states()) {
        if (const Picture* picture = known.picture.get(); known.name == state && picture) {
            const size_t pixel =
                static_cast<int>(down * picture->height) * picture->width + picture->width / 2;
            return QByteArray::fromStdString(picture->rgb.substr(3 * pixel, 3)).toHex();
        }
    }
    return {};
}

QString triggerOf(const History& history, std::string_view state) {
    for (const Machine& machine : history.machines()) {
        for (const EdgeTally& edge : machine.edges) {
            if (edge.key.to != kNone && history.state(edge.key.to).name == state)
                return QString::fromStdString(edge.trigger.text);
        }
    }
    return {};
}

Launch autoLaunch(const QString& path, const QStringList& arguments) {
    Launch launch{.program = path.toStdString(), .automatic = AutoOptions()};
    for (const QString& argument : arguments)
        launch.arguments.push_back(argument.toStdString());
    return launch;
}

} // namespace testing
