#include "cli/sources.h"

#include "cli/output.h"
#include "words/labels.h"

#include <QCoreApplication>
#include <QFile>
#include <QTimer>

namespace inspector::cli {

bool waitUntil(const std::function<bool()>& condition, QDeadlineTimer deadline) {
    QTimer alarm;
    alarm.setTimerType(Qt::PreciseTimer);
    while (!condition()) {
        if (deadline.hasExpired())
            return false;
        if (!deadline.isForever())
            alarm.start(static_cast<int>(std::min<qint64>(deadline.remainingTime() + 1, 60'000)));
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    return true;
}

std::unique_ptr<GameSource> openGame(const Arguments& arguments, const SourceName& game,
                                     const SourceOptions& options) {
    return game.pid != 0 ? GameSource::attach(game.pid, options)
                         : GameSource::connectTo(game.address, arguments.value("token"), options);
}

std::optional<Loaded> loadSources(const Arguments& arguments) {
    const SourceOptions options{.savable = false, .saysGo = false};
    Loaded loaded;
    for (const SourceName& given : arguments.sources()) {
        const std::unique_ptr<Source> source = given.pid != 0 || !given.address.isEmpty()
                                                   ? openGame(arguments, given, options)
                                                   : Source::open(given.path, options);
        waitUntil([&] {
            return source->isOver() ||
                   (source->type() != Source::Type::Pipe && source->stage() == Source::Stage::Following);
        });
        if (source->stage() == Source::Stage::Failed) {
            printMessage(source->error());
            return std::nullopt;
        }
        const std::string name = given.pid != 0      ? "pid " + std::to_string(given.pid)
                                 : given.path == "-" ? "standard input"
                                                     : (given.path + given.address).toStdString();
        const HistoryPtr history = source->history();
        const std::string lead = name + ": ";
        for (const std::string& note : history->notes)
            printMessage(lead + note);
        if (history->lost > 0)
            printMessage(lead + countOf(history->lost, "transition") +
                         " had been overwritten before anyone read them");
        loaded.histories.push_back(history);
        loaded.names.push_back(name);
        loaded.damaged = loaded.damaged || source->damaged();
    }
    return loaded;
}

std::optional<std::shared_ptr<const Flow>> loadFlow(const Arguments& arguments) {
    if (!arguments.has("flow"))
        return nullptr;
    QFile file(arguments.value("flow"));
    if (!file.open(QIODevice::ReadOnly)) {
        printMessage("cannot read the flow file " + quotedPath(file.fileName()) + ": " + file.errorString() +
                     "; `statescope learn` writes one");
        return std::nullopt;
    }
    Result<Flow> flow = parseFlow(file.read(kMaxFlowFileSize + 1).toStdString());
    if (flow)
        return std::make_shared<const Flow>(std::move(*flow));
    printMessage(file.fileName().toStdString() + ':' + flow.error());
    return std::nullopt;
}

} // namespace inspector::cli
