// One web page that needs nothing else. Its frame, style and script are the page.* files beside this one.
#include "export/pictures/diagram_page.h"
#include "export/pictures/svg.h"
#include "history/queries.h"
#include "page_files.h"
#include "words/diagram_labels.h"
#include "words/finding_text.h"
#include "words/statistics.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace inspector {
namespace {

using Json = nlohmann::ordered_json;

/// Past these the timeline is sampled or cut short, and says so: the page must stay small enough to send.
constexpr Index kMostTransitions = 60'000;
constexpr size_t kMostLanes = 200;
constexpr size_t kMostMarks = 500;

std::string escaped(std::string_view text) {
    return QString::fromStdString(joined(visibleLines(text), "\n")).toHtmlEscaped().toStdString();
}

std::string element(const std::string& tag, const std::string& attributes, const std::string& html) {
    return '<' + tag + (attributes.empty() ? "" : " ") + attributes + '>' + html + "</" + tag + '>';
}

std::string classOf(const Column& column, const Span& first) {
    constexpr const char* kTones[] = {"", "muted", "", "warning", "error"};
    return column.numeric ? "number"
           : column.wraps ? "message"
           : first.isName ? "name"
                          : kTones[static_cast<int>(first.tone)];
}

std::string tableOf(const char* name, const std::vector<Column>& columns, const std::string& rows) {
    std::string cells;
    for (const Column& column : columns) {
        if (column.shown)
            cells +=
                element("th", column.numeric ? R"(class="number")" : "", element("button", "", column.title));
    }
    return element(
        "div", R"(class="scroll")",
        element("table", std::string("class=\"") + name + '"',
                element("thead", "", element("tr", "", cells)) + element("tbody", "", '\n' + rows)));
}

class HtmlPage {
public:
    HtmlPage(const ExportContext& context, const DiagramPage& page) : m_context(context), m_diagrams(page) {}

    std::string html() {
        std::string tabs;
        std::string diagrams;
        std::string statistics;
        for (size_t i = 0; i < m_diagrams.panels.size(); ++i) {
            const MachinePanel& panel = m_diagrams.panels[i];
            const std::string which = "data-machine=\"" + std::to_string(i) + '"';
            const std::string name = escaped(shownName(panel.graph.machine));
            tabs += element("button", which, name);
            diagrams += element("figure", which, diagramOf(panel)) + '\n';
            statistics +=
                element("div", which,
                        element("h3", "", name + ' ' + element("small", "", panel.summary.toStdString())) +
                            element("div", R"(class="tables")", tablesOf(panel.graph)));
        }
        std::string notes;
        for (const HistoryPtr& history : m_context.histories) {
            for (const std::string& note : history->notes)
                notes += element("p", R"(class="note")", escaped(note));
        }
        std::map<std::string_view, std::string> parts{
            {"theme", m_context.options.dark ? "dark" : "light"},
            {"title", escaped(m_diagrams.title.toStdString())},
            {"subtitle", escaped(m_diagrams.subtitle.toStdString())},
            {"notes", notes},
            {"tabs", m_diagrams.panels.size() > 1 ? tabs : ""},
            {"diagrams", diagrams},
            {"statistics", statistics},
            {"findings", findings()},
            {"data", data()},
            {"script", kPageScript}};
        parts["style"] = colours() + kPageStyle;

        std::string text;
        std::string_view rest = kPageFrame;
        for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
            const size_t close = rest.find("}}", open);
            text.append(rest.substr(0, open)) += parts.at(rest.substr(open + 2, close - open - 2));
            rest.remove_prefix(close + 2);
        }
        return text.append(rest);
    }

private:
    /// The CSS variable that is one colour in the light theme and the other in the dark.
    std::string variableOf(const QColor& light, const QColor& dark) {
        const auto found = m_variables.try_emplace({light.rgb(), dark.rgb()}, m_variables.size()).first;
        return "--c" + std::to_string(found->second);
    }

    std::string variableOf(Index colour) {
        return variableOf(Theme::light().stateColour(colour), Theme::dark().stateColour(colour));
    }

    std::string colours() const {
        constexpr std::pair<const char*, QColor Theme::*> kNamed[] = {
            {"window", &Theme::window},   {"canvas", &Theme::canvas},       {"header", &Theme::header},
            {"card", &Theme::card},       {"control", &Theme::control},     {"hover", &Theme::controlHover},
            {"border", &Theme::border},   {"selection", &Theme::selection}, {"text", &Theme::text},
            {"muted", &Theme::mutedText}, {"link", &Theme::link},           {"on-state", &Theme::textOnState},
            {"warning", &Theme::warning}, {"error", &Theme::error},         {"note", &Theme::warningFill}};
        std::string css;
        for (const Theme* theme : {&Theme::light(), &Theme::dark()}) {
            css += theme->isDark ? "[data-theme=dark] { color-scheme: dark;" : ":root { color-scheme: light;";
            for (const auto& [name, member] : kNamed)
                css += std::string(" --") + name + ": " + (theme->*member).name().toStdString() + ';';
            for (const auto& [pair, number] : m_variables) {
                css += " --c" + std::to_string(number) + ": " +
                       QColor(theme->isDark ? pair.second : pair.first).name().toStdString() + ';';
            }
            css += " }\n";
        }
        return css;
    }

    /// Draws once in each theme. Both use their colours in the same order, so one SVG can serve for both.
    std::string svgOf(const char* role, const QRectF& box,
                      const std::function<void(Surface&, const Theme&)>& draw) {
        std::vector<QColor> dark;
        const auto remember = [&](const QColor& colour) { return dark.emplace_back(colour).name(); };
        svgElement(role, box, remember, [&](Surface& surface) { draw(surface, Theme::dark()); });
        size_t next = 0;
        const auto variable = [&](const QColor& light) {
            return QString::fromStdString("var(" + variableOf(light, dark.at(next++)) + ')');
        };
        return svgElement(role, box, variable, [&](Surface& surface) { draw(surface, Theme::light()); });
    }

    std::string diagramOf(const MachinePanel& panel) {
        const auto draw = [&](Surface& surface, const Theme& theme) {
            drawDiagram(surface, panel.graph, panel.scene, panel.layout, theme);
        };
        std::string legend;
        const DiagramFonts fonts;
        for (const LegendItem item : legendOf(panel.scene)) {
            legend += svgOf(
                "legend", QRectF(0, 0, legendItemWidth(fonts, item) + 4, kLegendRowHeight),
                [&](Surface& surface, const Theme& theme) { drawLegendItem(surface, item, theme, {}); });
        }
        return svgOf("diagram", panel.layout.bounds().adjusted(-12, -12, 12, 12), draw) +
               element("figcaption", "", legend);
    }

    /// A number with Tone::Link is a time of run `run`, and leads there on the timeline.
    std::string cellOf(const Column& column, const Cell& cell, size_t run) {
        const Span& first = cell.text.front();
        std::string html =
            escaped(first.isName ? joined(shownLines(first.text), "\n") : plainText(cell.text));
        if (first.swatch != kNone)
            html.insert(0, element("i", "style=\"background: var(" + variableOf(first.swatch) + ")\"", ""));
        const std::string style = classOf(column, first);
        const std::string attributes = style.empty() ? "" : "class=\"" + style + '"';
        if (!column.numeric)
            return element("td", attributes, html);
        const std::string value = '"' + std::to_string(std::llround(cell.value)) + '"';
        if (first.tone == Tone::Link)
            html = element(
                "a", R"(href="#timeline" data-run=")" + std::to_string(run) + "\" data-ns=" + value, html);
        return element("td", attributes + " data-value=" + value, html);
    }

    std::string rowOf(const std::vector<Column>& columns, const Row& row, size_t run = 0) {
        std::string cells;
        for (size_t i = 0; i < columns.size(); ++i)
            cells += columns[i].shown ? cellOf(columns[i], row[i], run) : "";
        return element("tr", "", cells) + '\n';
    }

    std::string tablesOf(const Graph& graph) {
        const auto htmlOf = [&](const char* name, const TextTable& table) {
            std::string rows;
            for (const Row& row : table.rows)
                rows += rowOf(table.columns, row);
            return tableOf(name, table.columns, rows);
        };
        TextTable states = stateTable(graph, Medium::Graphical);
        // The page has no stack panel, so this column tells where even a single run ended.
        states.columns[kEndedHereColumn].shown =
            std::ranges::any_of(graph.nodes, [](const GraphNode& node) { return node.endedHere > 0; });
        const std::string html = htmlOf("states", states);
        return html + htmlOf("edges", edgeTable(graph, Medium::Graphical));
    }

    int64_t fromNs(const History& history) const {
        return std::max(history.startNs, m_context.options.filter.fromNs.value_or(0));
    }
    int64_t toNs(const History& history) const {
        return std::min(history.now.timeNs, m_context.options.filter.toNs.value_or(INT64_MAX));
    }

    /// Those in the chosen time; none for a machine that was not chosen.
    std::vector<When> occurrencesOf(const Finding& finding) const {
        if (!finding.machine.empty() && !m_context.includes(finding.machine))
            return {};
        const GraphFilter& filter = m_context.options.filter;
        std::vector<When> chosen;
        for (const When& at : finding.occurrences) {
            if (at.timeNs >= filter.fromNs.value_or(0) && at.timeNs <= filter.toNs.value_or(INT64_MAX))
                chosen.push_back(at);
        }
        return chosen;
    }

    std::string findings() {
        const std::vector<Column> columns = findingColumns(m_context.histories.size() > 1);
        std::string rows;
        for (size_t run = 0; run < m_context.histories.size(); ++run) {
            for (const Finding& finding : m_diagrams.findings[run]) {
                if (const std::vector<When> times = occurrencesOf(finding); !times.empty())
                    rows += rowOf(columns, findingRow(*m_context.histories[run], run, finding, times), run);
            }
        }
        return rows.empty() ? element("p", R"(class="muted")", "No findings.")
                            : tableOf("findings", columns, rows);
    }

    /// The index in the page's table of states, which the runs share.
    Index entryOf(const History& history, Index index) {
        const State& state = history.state(index);
        const std::string& machine = history.machine(state.machine).name;
        const auto [found, isNew] = m_entries.try_emplace({machine, state.name}, m_states.size());
        if (!isNew)
            return found->second;
        GraphNode node{.colour = state.colour, .picture = state.picture};
        for (const MachinePanel& panel : m_diagrams.panels) {
            if (const Index at = panel.graph.machine == machine ? panel.graph.findNode(state.name) : kNone;
                at != kNone)
                node = panel.graph.nodes[at];
        }
        const QImage picture = imageOf(node.picture);
        m_states.push_back({{"name", shownName(state.name)},
                            {"colour", variableOf(node.colour)},
                            {"picture", picture.isNull() ? "" : dataUrlOf(picture).toStdString()}});
        return found->second;
    }

    /// Its bars are a flat list: state, depth, visit number, begin and end for each.
    Json laneOf(const History& history, Index index, int64_t resolutionNs) {
        std::vector<int64_t> bars;
        for (const Bar& bar : barsBetween(history, index, fromNs(history), toNs(history), resolutionNs)) {
            const Visit& visit = history.visit(bar.visit);
            bars.insert(bars.end(),
                        {entryOf(history, visit.state), bar.depth, visit.number, bar.beginNs, bar.endNs});
        }
        return {{"name", shownName(history.machineOfInstance(index).name) + instanceSuffix(history, index)},
                {"bars", bars}};
    }

    Json runOf(size_t run) {
        const History& history = *m_context.histories[run];
        std::vector<Index> instances;
        for (Index i = 0; i < history.instances().size(); ++i) {
            if (m_context.includes(history.machineOfInstance(i).name))
                instances.push_back(i);
        }
        // Every machine's first instance comes before any machine's second.
        std::ranges::stable_sort(instances, {}, [&](Index i) { return history.instance(i).ordinal; });
        const size_t all = instances.size();
        instances.resize(std::min(all, kMostLanes));

        const auto allowed =
            std::max<int64_t>(kMostTransitions / static_cast<int64_t>(m_context.histories.size()), 2000);
        const int64_t held =
            int64_t{momentAt(history, toNs(history)).position} - momentAt(history, fromNs(history)).position;
        const int64_t samples = std::max<int64_t>(allowed / std::max<int64_t>(std::ssize(instances), 1), 1);
        const int64_t resolutionNs = held <= allowed ? 0 : (toNs(history) - fromNs(history)) / samples + 1;
        Json lanes = Json::array();
        for (const Index instance : instances)
            lanes.push_back(laneOf(history, instance, resolutionNs));

        std::vector<std::string> remarks;
        if (resolutionNs > 0)
            remarks.push_back("Visits shorter than " + formatDuration(resolutionNs, history.clock) +
                              " may be missing; a shorter time range keeps them all.");
        if (instances.size() < all)
            remarks.push_back("The first " + formatCount(kMostLanes) + " of " + countOf(all, "instance") +
                              " are shown.");
        Json marks = Json::array();
        for (const Finding& finding : m_diagrams.findings[run]) {
            const std::vector<When> times = occurrencesOf(finding);
            for (size_t i = 0; i < times.size() && (i == 0 || marks.size() < kMostMarks); ++i) {
                marks.push_back({{"ns", times[i].timeNs},
                                 {"severity", nameOf(finding.severity)},
                                 {"rule", finding.rule},
                                 {"message", shownName(finding.message)}});
            }
        }
        constexpr const char* kClocks[] = {"order", "frames", "time"};
        return {{"name", shownName(history.game.name)},
                {"ending", nameOf(history.ending)},
                {"clock", kClocks[static_cast<int>(history.clock)]},
                {"from", fromNs(history)},
                {"to", toNs(history)},
                {"remark", joined(remarks, " ")},
                {"marks", std::move(marks)},
                {"lanes", std::move(lanes)}};
    }

    std::string data() {
        Json runs = Json::array();
        for (size_t run = 0; run < m_context.histories.size(); ++run)
            runs.push_back(runOf(run));
        const std::string json = Json{{"runs", std::move(runs)}, {"states", m_states}}.dump();
        // Inside a script element, "</script" and "<!--" count even within a string.
        return QByteArray::fromStdString(json).replace('<', "\\u003c").toStdString();
    }

    const ExportContext& m_context;
    const DiagramPage& m_diagrams;
    std::map<std::pair<QRgb, QRgb>, size_t> m_variables;
    std::map<std::pair<std::string, std::string>, Index> m_entries;
    Json m_states = Json::array();
};

} // namespace

std::optional<Error> writeHtml(const ExportContext& context) {
    const Result<DiagramPage> page = makePage(context, true);
    if (!page)
        return Error{page.error()};
    return context.write(HtmlPage(context, *page).html());
}

} // namespace inspector
