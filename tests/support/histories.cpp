#include "support/histories.h"

#include "formats/stream_decoder.h"
#include "history/queries.h"
#include "support/sandbox.h"
#include "words/labels.h"

namespace testing {

using namespace inspector;

HistoryPtr historyOf(const QByteArray& bytes) {
    const Result<HistoryPtr> history = readHistory(bytes.toStdString());
    if (!history)
        qFatal("unreadable: %s", history.error().c_str());
    return *history;
}

QByteArray linesOf(const QString& stacks) {
    QByteArray lines;
    for (const QString& word : stacks.split(' ')) {
        std::vector<std::string> names;
        for (const QString& name : word.section(':', -1).split('/', Qt::SkipEmptyParts))
            names.push_back(jsonString(name.toStdString()));
        lines += R"({"machine": "screens", )";
        if (word.contains(':'))
            lines += "\"frame\": " + word.section(':', 0, 0).toUtf8() + ", ";
        lines += "\"stack\": [" + QByteArray::fromStdString(joined(names, ", ")) + "]}\n";
    }
    return lines;
}

QByteArray recordScript(const QString& script, const QStringList& environment) {
    const Sandbox sandbox;
    QStringList arguments{"run", "-o", sandbox.path("run.statescope")};
    if (script.contains("force("))
        arguments += QStringList{"--start", "forced"};
    arguments += QStringList{"--", program("script-game")};
    const Finished finished = run(program("statescope"), arguments + script.split(' '), {}, environment);
    if (finished.exitCode != 0 && !script.contains("raise"))
        qFatal("the script ended with %d: %s", finished.exitCode, finished.err.constData());
    return readFile(sandbox.path("run.statescope"));
}

std::string recordsOf(const QByteArray& bytes) {
    StreamDecoder decoder("");
    std::string records;
    decoder.feed(bytes.toStdString(), records);
    decoder.finish(records);
    return records;
}

QString stackText(const History& history, Index top) {
    return QString::fromStdString(joined(namesOf(history, top), "/"));
}

QString edgesText(const Graph& graph) {
    const auto name = [&](Index node) { return node == kNone ? "" : graph.nodes[node].name; };
    std::vector<std::string> edges;
    edges.reserve(graph.edges.size());
    for (const GraphEdge& edge : graph.edges) {
        edges.push_back(name(edge.from) + '>' + name(edge.to) + (edge.forced ? ":forced-" : ":") +
                        std::string(nameOf(edge.kind)) + '*' + std::to_string(edge.count));
    }
    return QString::fromStdString(joined(edges, " "));
}

QStringList transitionsText(const History& history) {
    QStringList lines;
    for (Index index = 0; index < history.transitions().size(); ++index) {
        const Transition& made = history.transition(index);
        const bool hasId = history.context(made.context).hasReturnedId;
        lines += QString::fromStdString(
            joined({history.machine(machineOf(history, index)).name,
                    std::to_string(history.instance(made.instance).ordinal), std::to_string(made.frame),
                    std::to_string(reportedTime(history, index).value_or(kUnknown)),
                    std::string(nameOf(made.kind)), joined(namesOf(history, made.before), "/"),
                    joined(namesOf(history, made.after), "/"), made.forced ? "forced" : "",
                    hasId ? std::to_string(history.context(made.context).returnedId) : ""},
                   "|"));
    }
    return lines;
}

QString notesText(const History& history) {
    QString text;
    for (const std::string& note : history.notes)
        text += QString::fromStdString(note) + '\n';
    return text;
}

} // namespace testing
