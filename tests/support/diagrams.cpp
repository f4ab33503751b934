#include "support/diagrams.h"

#include "words/labels.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace inspector;

namespace testing {

HistoryPtr fixtureHistory(const QString& name) {
    return historyOf(readFile(sourceFile("tests/fixtures/histories/" + name + ".jsonl")));
}

QByteArray lineOf(const QString& machine, int second, const QStringList& stack, const QByteArray& more) {
    const QJsonObject line{{"machine", machine},
                           {"frame", second * 60},
                           {"time_ns", second * qint64{1'000'000'000}},
                           {"stack", QJsonArray::fromStringList(stack)}};
    return QJsonDocument(line).toJson(QJsonDocument::Compact).chopped(1) + more + "}\n";
}

QByteArray play(const QString& stacks, const QString& machine) {
    QByteArray lines;
    int second = 0;
    for (const QString& stack : stacks.split('|'))
        lines += lineOf(machine, second++, stack.split(' ', Qt::SkipEmptyParts));
    return lines;
}

QByteArray variedPlay() {
    return R"({"type": "declare", "machine": "screens", "state": "Credits"})"
           "\n" +
           play("Splash|Menu|Menu Options|Menu|Game|Game Pause|Game|Game Pause|Game Pause Options|Game Pause|"
                "Game Pause Pause|Menu") +
           lineOf("screens", 12, {"Game"}, R"(, "kind": "replace", "forced": true)") +
           lineOf("screens", 13, {"Game"}, R"(, "kind": "replace")") +
           lineOf("screens", 14, {"Game"}, R"(, "kind": "switch_base")") + lineOf("screens", 15, {});
}

QStringList awkwardNames() {
    QStringList names;
    for (const auto& name :
         QJsonDocument::fromJson(readFile(sourceFile("tests/fixtures/awkward-names.json"))).array())
        names += name.toString();
    if (names.size() < 30)
        qFatal("awkward-names.json could not be read");
    return names;
}

HistoryPtr tourOf(const QStringList& names, const QString& machine) {
    QByteArray lines;
    for (int i = 0; i < names.size(); ++i)
        lines += lineOf(machine, i, {names[i]});
    return historyOf(lines);
}

QList<std::pair<QString, QString>> unshowableNames() {
    return {{QString("a\x1B[31m") + QChar(0) + "\t\rb", R"(a\u001b[31m\u0000\t\u000db)"},
            {QString("c") + QChar(0x9B) + QChar(0x2028) + QChar(0xFFFF), R"(c\u009b\u2028\uffff)"},
            {QString(20'000, 'i') + '1', QString(200, 'i') + "…" + QString(55, 'i') + '1'},
            {QString(20'000, 'i') + '2', QString(200, 'i') + "…" + QString(55, 'i') + '2'}};
}

HistoryPtr withPictures(const HistoryPtr& history) {
    const auto picture = std::make_shared<Picture>(Picture{64, 36});
    for (int i = 0; i < 64 * 36; ++i)
        picture->rgb.append("\xFF\x00\xFF", 3);
    const auto copy = std::make_shared<History>(*history);
    for (Index i = 0; i < copy->states().size(); ++i) {
        if (copy->state(i).visits > 0)
            copy->tables().states.edit(i).picture = picture;
    }
    return copy;
}

Result<QByteArray> exportBytes(const ExportFormat& format, const std::vector<HistoryPtr>& histories,
                               const ExportOptions& options, const ExportObserver& observer) {
    std::string all;
    const auto append = [&](std::string_view bytes) {
        all += bytes;
        return true;
    };
    if (std::optional<Error> error = exportTo(append, format, histories, options, observer))
        return *error;
    return QByteArray::fromStdString(all);
}

QByteArray exported(const char* format, const std::vector<HistoryPtr>& histories,
                    const ExportOptions& options) {
    const Result<QByteArray> bytes = exportBytes(*findExportFormat(format), histories, options);
    if (!bytes)
        qFatal("%s", bytes.error().c_str());
    return *bytes;
}

QString edgeText(const QString& from, const QString& to, const QString& label) {
    return from + " -> " + to + ": " + label;
}

QStringList playedEdges(const std::vector<HistoryPtr>& histories) {
    QStringList edges;
    for (const std::string& machine : machineNames(histories)) {
        const Graph graph = buildGraph(histories, machine);
        const auto name = [&](Index node) {
            return node == kNone ? "*" : QString::fromStdString(graph.nodes[node].name);
        };
        for (const GraphEdge& edge : graph.edges) {
            const QString kind = QString::fromStdString(kindText(edge.kind));
            edges += edgeText(name(edge.from), name(edge.to),
                              (edge.forced ? "forced " : "") + kind +
                                  (edge.count > 1 ? " ×" + QString::number(edge.count) : QString()));
        }
    }
    return sorted(edges);
}

QStringList sorted(QStringList texts) {
    texts.sort();
    return texts;
}

bool Drawn::descends(const QStringList& path) const {
    double above = -qInf();
    for (const QString& name : path) {
        if (!names.contains(name) || heights[names.indexOf(name)] <= above)
            return false;
        above = heights[names.indexOf(name)];
    }
    return true;
}

Drawn drawnByGraphviz(const QByteArray& dot) {
    const Finished finished = run("dot", {"-Tjson"}, dot);
    if (finished.exitCode != 0 || !finished.err.isEmpty())
        qFatal("dot failed: %s", finished.err.constData());
    const auto textOf = [](const QJsonObject& object) {
        QStringList lines;
        for (const auto& command : object["_ldraw_"].toArray()) {
            if (command.toObject()["op"] == "T")
                lines += command.toObject()["text"].toString();
        }
        return lines.join('\n');
    };
    const QJsonObject graph = QJsonDocument::fromJson(finished.out).object();
    Drawn drawn;
    QStringList ends;
    for (const auto& value : graph["objects"].toArray()) {
        const QJsonObject object = value.toObject();
        const bool isState = object["shape"] == "box";
        ends += isState ? textOf(object) : "*";
        if (isState) {
            drawn.names += ends.last();
            drawn.heights += -object["pos"].toString().section(',', 1).toDouble();
        }
    }
    for (const auto& value : graph["edges"].toArray()) {
        const QJsonObject edge = value.toObject();
        // The arrow points at whichever end has a head drawn.
        const bool atTail = edge.contains("_tdraw_");
        drawn.edges += edgeText(ends[edge[atTail ? "head" : "tail"].toInt()],
                                ends[edge[atTail ? "tail" : "head"].toInt()], textOf(edge));
    }
    drawn.edges.sort();
    return drawn;
}

QStringList mainPathOf(const QString& fixture) {
    if (fixture == "pingus")
        return {"PingusMenu", "LevelMenu", "StartScreen", "GameSession", "ResultScreen"};
    return {"TitleState", "MenuState", "GameState", "PauseState"};
}

} // namespace testing
