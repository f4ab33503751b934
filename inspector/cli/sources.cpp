#include "cli/sources.h"

#include "analysis/flow/flow.h"
#include "cli/output.h"
#include "cli/waiting.h"
#include "sources/game/game_source.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <QFile>

namespace inspector::cli {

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
            tell(source->error());
            return std::nullopt;
        }
        const std::string name = given.pid != 0      ? "pid " + std::to_string(given.pid)
                                 : given.path == "-" ? "standard input"
                                                     : (given.path + given.address).toStdString();
        const HistoryPtr history = source->history();
        const std::string lead = name + ": ";
        for (const std::string& note : history->notes)
            tell(lead + note);
        if (history->lost > 0)
            tell(lead + countOf(history->lost, "transition") +
                 " had been overwritten before anyone read them");
        loaded.histories.push_back(history);
        loaded.names.push_back(name);
        loaded.damaged = loaded.damaged || source->damaged();
    }
    return loaded;
}

Result<std::shared_ptr<const Flow>> loadFlow(const Arguments& arguments) {
    if (!arguments.has("flow"))
        return std::shared_ptr<const Flow>();
    QFile file(arguments.value("flow"));
    if (!file.open(QIODevice::ReadOnly)) {
        return Error{"cannot read the flow file " + quotedPath(file.fileName()).toStdString() + ": " +
                     file.errorString().toStdString() + "; `statescope learn` writes one"};
    }
    Result<Flow> flow = parseFlow(file.read(kMaxFlowFileSize + 1).toStdString());
    if (!flow)
        return Error{file.fileName().toStdString() + ':' + flow.error()};
    return std::make_shared<const Flow>(std::move(*flow));
}

} // namespace inspector::cli
