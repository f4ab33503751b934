#include "support/histories.h"

#include "history/queries.h"
#include "support/read_history.h"
#include "words/labels.h"

namespace testing {

using namespace inspector;

HistoryPtr historyOf(const QByteArray& bytes) {
    const Result<HistoryPtr> history = readHistory(bytes.toStdString(), "Test Game");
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

QByteArray shapeLine(const char* shape) {
    return R"({"type": "machine", "machine": "screens", "shape": ")" + QByteArray(shape) + "\"}\n";
}

std::string recordsOf(const QByteArray& bytes) {
    StreamDecoder decoder("");
    std::string records;
    decoder.feed(bytes.toStdString(), records);
    decoder.finish(records);
    return records;
}

QString pathOf(const History& history, Index top) {
    return QString::fromStdString(joined(namesOf(history, top), "/"));
}

QString stackOf(const History& history, Index instance) {
    return instance < history.instances().size() ? pathOf(history, history.instance(instance).top)
                                                 : "no instance";
}

QString stackOfMachine(const History& history, std::string_view machine) {
    const Index found = findMachine(history, machine);
    return found == kNone ? "no machine" : stackOf(history, mainInstance(history, found));
}

QStringList transitionsOf(const History& history) {
    QStringList lines;
    for (const Transition& made : history.transitions()) {
        const std::string kind = (made.forced ? "!" : "") + std::string(nameOf(made.kind));
        lines << (QString::fromStdString(kind) + ' ' + pathOf(history, made.after)).trimmed();
    }
    return lines;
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

QStringList logText(const History& history) {
    QStringList lines;
    const auto add = [&](std::string_view source, const When& at, uint64_t dropped, const std::string& text) {
        lines += QString::fromStdString(
            joined({std::string(source), std::to_string(at.position), std::to_string(at.frame),
                    std::to_string(at.timeNs), std::to_string(dropped), text},
                   "|"));
    };
    for (const LogLine& line : history.log())
        add(nameOf(line.source), line.at, line.droppedBefore, line.text);
    for (const Remark& note : history.remarks)
        add("note", note.at, 0, note.text);
    return lines;
}

QString notesText(const History& history) {
    QString text;
    for (const std::string& note : history.notes)
        text += QString::fromStdString(note) + '\n';
    return text;
}

} // namespace testing
