#include "export/export.h"

#include "analysis/flow/flow.h"
#include "base/spelling.h"
#include "export/export_context.h"
#include "formats/json_lines_writer.h"

namespace inspector {
namespace {

std::optional<Error> writeLines(const ExportContext& context) {
    std::optional<Error> error;
    writeJsonLines(context.histories, context.options.machine, context.options.filter,
                   [&](std::string_view text, double done) {
                       error = context.write(text, done);
                       return !error;
                   });
    return error;
}

/// A flow appends the states that it expects, however far they are from a chosen neighbourhood.
void keepFirstNodes(Graph& graph, size_t count) {
    const auto isGone = [&](Index node) { return node != kNone && node >= count; };
    graph.nodes.resize(count);
    std::erase_if(graph.edges, [&](const GraphEdge& edge) { return isGone(edge.from) || isGone(edge.to); });
}

std::optional<Error> checkChoices(const ExportContext& context, const ExportFormat& format) {
    const ExportOptions& options = context.options;
    if (context.histories.empty())
        return Error{"there is no history to export"};
    if (!(options.scale > 0 && qIsFinite(options.scale)))
        return Error{"the scale must be a number above 0"};
    if (options.filter.fromNs && options.filter.toNs && *options.filter.fromNs > *options.filter.toNs)
        return Error{"the time range ends before it begins"};

    std::vector<std::string> machines = machineNames(context.histories);
    for (const Graph& graph : options.graphs)
        machines.push_back(graph.machine);
    if (options.machine && std::ranges::count(machines, *options.machine) == 0)
        return Error{unknownName("machine", *options.machine, machines)};

    if (!options.filter.around || format.kind == ExportFormat::Kind::Data || !options.graphs.empty())
        return std::nullopt;
    std::vector<std::string> states;
    for (const HistoryPtr& history : context.histories) {
        for (const State& state : history->states()) {
            if (context.includes(history->machine(state.machine).name))
                states.push_back(state.name);
        }
    }
    if (std::ranges::count(states, *options.filter.around) == 0)
        return Error{unknownName("state", *options.filter.around, states)};
    return std::nullopt;
}

} // namespace

const std::vector<ExportFormat>& exportFormats() {
    using enum ExportFormat::Kind;
    static const std::vector<ExportFormat> formats = {
        {"svg", "svg", "SVG picture", "image/svg+xml", Picture, true, writeSvg},
        {"png", "png", "PNG image", "image/png", Picture, false, writePng},
        {"pdf", "pdf", "PDF document", "application/pdf", Picture, false, writePdf},
        {"html", "html", "Self-contained web page", "text/html", Picture, true, writeHtml},
        {"dot", "dot", "Graphviz graph", "text/vnd.graphviz", Graph, true, writeDot},
        {"mermaid", "mmd", "Mermaid state diagram", "text/vnd.mermaid", Graph, true, writeMermaid},
        {"plantuml", "puml", "PlantUML state diagram", "text/plain", Graph, true, writePlantUml},
        {"jsonl", "jsonl", "JSON Lines", "application/jsonl", Data, true, writeLines},
        {"csv", "csv", "CSV of the transitions", "text/csv", Data, true, writeCsv},
        {"perfetto", "json", "Perfetto trace", "application/json", Data, true, writePerfetto},
    };
    return formats;
}

const ExportFormat* findExportFormat(std::string_view name) {
    const auto found = std::ranges::find(exportFormats(), name, &ExportFormat::name);
    return found == exportFormats().end() ? nullptr : &*found;
}

const ExportFormat* exportFormatOfFile(const QString& path) {
    constexpr std::pair<std::string_view, std::string_view> kOthers[] = {
        {"gv", "dot"}, {"htm", "html"}, {"pu", "plantuml"}, {"ndjson", "jsonl"}};
    const qsizetype dot = path.lastIndexOf('.');
    const std::string extension = dot < 0 ? "" : path.mid(dot + 1).toLower().toStdString();
    for (const ExportFormat& format : exportFormats()) {
        if (extension == format.extension || extension == format.name)
            return &format;
    }
    for (const auto& [other, name] : kOthers) {
        if (extension == other)
            return findExportFormat(name);
    }
    return nullptr;
}

std::vector<Graph> ExportContext::graphs() const {
    std::vector<Graph> chosen;
    for (const Graph& graph : options.graphs) {
        if (includes(graph.machine))
            chosen.push_back(graph);
    }
    for (const std::string& name :
         options.graphs.empty() ? machineNames(histories) : std::vector<std::string>()) {
        if (!includes(name))
            continue;
        Graph& graph = chosen.emplace_back(buildGraph(histories, name, options.filter));
        const size_t neighbours = graph.nodes.size();
        if (options.flow)
            applyFlow(graph, *options.flow, histories);
        if (options.filter.around)
            keepFirstNodes(graph, neighbours);
    }
    if (chosen.size() > 1)
        std::erase_if(chosen, [](const Graph& graph) { return graph.nodes.empty(); });
    return chosen;
}

std::optional<Error> ExportContext::report(double done) const {
    return observer.progress(done) ? std::nullopt : std::optional(Error{"the export was cancelled"});
}

std::optional<Error> ExportContext::write(std::string_view bytes) const {
    return sink(bytes) ? std::nullopt : std::optional(Error{"the export could not be written"});
}

std::optional<Error> ExportContext::write(std::string_view bytes, double done) const {
    const std::optional<Error> cancelled = report(done);
    return cancelled ? cancelled : write(bytes);
}

std::optional<Error> ExportContext::flush(std::string& text, size_t run, double part) const {
    if (text.size() < 1 << 16)
        return std::nullopt;
    return write(std::exchange(text, {}),
                 (static_cast<double>(run) + part) / static_cast<double>(histories.size()));
}

std::optional<Error> exportTo(const std::function<bool(std::string_view)>& write, const ExportFormat& format,
                              const std::vector<HistoryPtr>& histories, const ExportOptions& options,
                              const ExportObserver& observer) {
    const ExportContext context{histories, options, observer, write};
    std::optional<Error> error = checkChoices(context, format);
    if (!error)
        error = context.report(0);
    if (!error)
        error = format.write(context);
    return error ? error : context.report(1);
}

} // namespace inspector
