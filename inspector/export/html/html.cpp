// One web page that needs nothing else. Its frame, style and script are the page.* files beside this one.
#include "export/pictures/sheet.h"
#include "export/pictures/svg.h"
#include "history/queries.h"
#include "page_files.h"
#include "words/diagram_labels.h"
#include "words/labels.h"

namespace inspector {
namespace {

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

/// A cell that shows `text` and sorts by `value`.
std::string numberCell(int64_t value, const std::string& text) {
    return element("td", R"(class="number" data-value=")" + std::to_string(value) + '"', text);
}

std::string countCell(uint64_t count) {
    return numberCell(static_cast<int64_t>(count), formatCount(count));
}

/// A heading that begins with # is over numbers.
std::string table(const char* name, const std::vector<std::string>& headings, const std::string& rows) {
    std::string cells;
    for (const std::string& heading : headings) {
        const bool isNumber = heading.starts_with('#');
        cells += element("th", isNumber ? R"(class="number")" : "",
                         element("button", "", heading.substr(isNumber)));
    }
    return element(
        "div", R"(class="scroll")",
        element("table", std::string("class=\"") + name + '"',
                element("thead", "", element("tr", "", cells)) + element("tbody", "", '\n' + rows)));
}

class Page {
public:
    Page(const ExportJob& job, const Sheet& sheet) : m_job(job), m_sheet(sheet) {}

    std::string html() {
        std::string tabs;
        std::string diagrams;
        std::string statistics;
        for (size_t i = 0; i < m_sheet.panels.size(); ++i) {
            const Panel& panel = m_sheet.panels[i];
            const std::string which = "data-machine=\"" + std::to_string(i) + '"';
            const std::string name = escaped(shownName(panel.graph.machine));
            tabs += element("button", which, name);
            diagrams += element("figure", which, diagramOf(panel)) + '\n';
            statistics += element(
                "div", which,
                element("h3", "", name + ' ' + element("small", "", panel.summary.toStdString())) +
                    element("div", R"(class="tables")", statesOf(panel.graph) + edgesOf(panel.graph)));
        }
        std::string notes;
        for (const HistoryPtr& history : m_job.histories) {
            for (const std::string& note : history->notes)
                notes += element("p", R"(class="note")", escaped(note));
        }
        std::map<std::string, std::string, std::less<>> parts{
            {"theme", m_job.options.dark ? "dark" : "light"},
            {"title", escaped(m_sheet.title.toStdString())},
            {"subtitle", escaped(m_sheet.subtitle.toStdString())},
            {"notes", notes},
            {"tabs", m_sheet.panels.size() > 1 ? tabs : ""},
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
            text.append(rest.substr(0, open)) +=
                parts.at(std::string(rest.substr(open + 2, close - open - 2)));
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
        const auto drawn = [&](const Theme& theme, const std::function<QString(const QColor&)>& paintOf) {
            QByteArray bytes;
            QXmlStreamWriter xml(&bytes);
            SvgSurface surface(xml, paintOf);
            xml.writeStartElement("svg");
            xml.writeAttribute("class", role);
            xml.writeAttribute("width", QString::number(qRound(box.width())));
            xml.writeAttribute("height", QString::number(qRound(box.height())));
            surface.writeRootAttributes(box);
            draw(surface, theme);
            xml.writeEndElement();
            return bytes.toStdString();
        };
        std::vector<QColor> dark;
        drawn(Theme::dark(), [&](const QColor& colour) { return dark.emplace_back(colour).name(); });
        size_t next = 0;
        return drawn(Theme::light(), [&](const QColor& light) {
            return QString::fromStdString("var(" + variableOf(light, dark.at(next++)) + ')');
        });
    }

    std::string diagramOf(const Panel& panel) {
        const auto draw = [&](Surface& surface, const Theme& theme) {
            drawDiagram(surface, panel.scene, panel.layout, theme);
        };
        std::string legend;
        const Lettering lettering;
        for (const LegendItem item : legendOf(panel.scene)) {
            legend += svgOf(
                "legend", QRectF(0, 0, legendItemWidth(lettering, item) + 4, kLegendRowHeight),
                [&](Surface& surface, const Theme& theme) { drawLegendItem(surface, item, theme, {}); });
        }
        return svgOf("diagram", panel.layout.bounds().adjusted(-12, -12, 12, 12), draw) +
               element("figcaption", "", legend);
    }

    std::string nameCell(const Graph& graph, Index node) {
        if (node == kNone)
            return element("td", R"(class="muted")", "(empty)");
        const std::string swatch =
            element("i", "style=\"background: var(" + variableOf(graph.nodes[node].colour) + ")\"", "");
        return element("td", R"(class="name")",
                       swatch + escaped(joined(shownLines(graph.nodes[node].name), "\n")));
    }

    std::string statesOf(const Graph& graph) {
        const auto any = [&](auto test) { return std::any_of(graph.nodes.begin(), graph.nodes.end(), test); };
        const bool hasCosts = any([](const GraphNode& node) { return node.enterCostNs != kUnknown; });
        const bool hasEndings = any([](const GraphNode& node) { return node.endedHere > 0; });
        std::vector<std::string> headings{"State", "#Visits", "#Total", "#Mean", "#Longest"};
        if (hasCosts)
            headings.emplace_back("#Entering");
        if (hasEndings)
            headings.emplace_back("#Runs ended");
        std::string rows;
        for (Index i = 0; i < graph.nodes.size(); ++i) {
            const GraphNode& node = graph.nodes[i];
            const auto duration = [&](int64_t ns, Clock clock) {
                return node.visits == 0 || ns == kUnknown ? numberCell(-1, "–")
                                                          : numberCell(ns, formatDuration(ns, clock));
            };
            const int64_t meanNs = node.totalNs / std::max<int64_t>(static_cast<int64_t>(node.visits), 1);
            rows +=
                element("tr", "",
                        nameCell(graph, i) + countCell(node.visits) + duration(node.totalNs, graph.clock) +
                            duration(meanNs, graph.clock) + duration(node.longestNs, graph.clock) +
                            (hasCosts ? duration(node.enterCostNs, Clock::Time) : "") +
                            (hasEndings ? countCell(node.endedHere) : "")) +
                '\n';
        }
        return table("states", headings, rows);
    }

    std::string edgesOf(const Graph& graph) {
        std::string rows;
        for (const GraphEdge& edge : graph.edges) {
            std::vector<std::string> words;
            if (edge.status != GraphStatus::Expected)
                words.push_back(kindText(edge.kind, edge.forced));
            if (edge.status != GraphStatus::Plain)
                words.emplace_back(wordsFor(edge.status));
            rows += element("tr", "",
                            nameCell(graph, edge.from) + nameCell(graph, edge.to) +
                                element("td", "", joined(words, ", ")) + countCell(edge.count)) +
                    '\n';
        }
        return table("edges", {"From", "To", "Kind", "#Count"}, rows);
    }

    int64_t fromNs(const History& history) const {
        return std::max(history.startNs, m_job.options.filter.fromNs.value_or(0));
    }
    int64_t toNs(const History& history) const {
        return std::min(history.now.timeNs, m_job.options.filter.toNs.value_or(INT64_MAX));
    }

    /// Those in the chosen time; none for a machine that was not chosen.
    std::vector<When> occurrencesOf(const Finding& finding) const {
        const ExportOptions& options = m_job.options;
        std::vector<When> chosen;
        if (options.machine && !finding.machine.empty() && finding.machine != *options.machine)
            return chosen;
        for (const When& at : finding.occurrences) {
            if (at.timeNs >= options.filter.fromNs.value_or(0) &&
                at.timeNs <= options.filter.toNs.value_or(INT64_MAX))
                chosen.push_back(at);
        }
        return chosen;
    }

    std::string findings() const {
        const bool hasRuns = m_job.histories.size() > 1;
        std::string rows;
        for (size_t run = 0; run < m_job.histories.size(); ++run) {
            const History& history = *m_job.histories[run];
            for (const Finding& finding : m_sheet.findings[run]) {
                const std::vector<When> times = occurrencesOf(finding);
                if (times.empty())
                    continue;
                const When at = times.front();
                const std::string severity(nameOf(finding.severity));
                std::string when = formatTime(at.timeNs, history.clock);
                if (history.clock == Clock::Time && at.frame != kUnknown)
                    when += " · frame " + formatCount(at.frame);
                const std::string link = element("a",
                                                 R"(href="#timeline" data-run=")" + std::to_string(run) +
                                                     "\" data-ns=\"" + std::to_string(at.timeNs) + '"',
                                                 when);
                const std::string source =
                    finding.context == kNone ? "" : shortLocation(history.context(finding.context));
                rows += element("tr", "",
                                element("td", "class=\"" + severity + '"', severity) +
                                    element("td", "", finding.rule) +
                                    element("td", R"(class="name")", escaped(shownName(finding.machine))) +
                                    element("td", R"(class="message")", escaped(finding.message)) +
                                    element("td", "", escaped(source)) + (hasRuns ? countCell(run + 1) : "") +
                                    numberCell(at.timeNs, link) + countCell(times.size())) +
                        '\n';
            }
        }
        std::vector<std::string> headings{"Severity", "Rule",   "Machine", "What happened",
                                          "Source",   "#First", "#Times"};
        if (hasRuns)
            headings.insert(headings.end() - 2, "#Run");
        return rows.empty() ? element("p", R"(class="muted")", "No findings.")
                            : table("findings", headings, rows);
    }

    /// The index in the page's table of states, which the runs share.
    size_t entryOf(const History& history, Index index) {
        const State& state = history.state(index);
        const std::string& machine = history.machine(state.machine).name;
        const auto [found, isNew] = m_entries.try_emplace({machine, state.name}, m_states.size());
        if (!isNew)
            return found->second;
        GraphNode node{.colour = state.colour, .picture = state.picture};
        for (const Panel& panel : m_sheet.panels) {
            if (const Index at = panel.graph.machine == machine ? panel.graph.findNode(state.name) : kNone;
                at != kNone)
                node = panel.graph.nodes[at];
        }
        const QImage picture = imageOf(node.picture);
        m_states.push_back("{\"name\":" + jsonString(shownName(state.name)) + ",\"colour\":\"" +
                           variableOf(node.colour) + "\",\"picture\":\"" +
                           (picture.isNull() ? "" : dataUrlOf(picture).toStdString()) + "\"}");
        return found->second;
    }

    /// Its bars are a flat list: state, depth, visit number, begin and end for each.
    std::string laneOf(const History& history, Index index, int64_t resolutionNs) {
        const std::string name =
            shownName(history.machineOfInstance(index).name) + instanceSuffix(history, index);
        std::vector<std::string> numbers;
        for (const Bar& bar : barsBetween(history, index, fromNs(history), toNs(history), resolutionNs)) {
            const Visit& visit = history.visit(bar.visit);
            for (const int64_t number : {static_cast<int64_t>(entryOf(history, visit.state)),
                                         int64_t{bar.depth}, int64_t{visit.number}, bar.beginNs, bar.endNs})
                numbers.push_back(std::to_string(number));
        }
        return "{\"name\":" + jsonString(name) + ",\"bars\":[" + joined(numbers, ",") + "]}";
    }

    std::string runOf(size_t run) {
        const History& history = *m_job.histories[run];
        std::vector<Index> instances;
        for (Index i = 0; i < history.instances().size(); ++i) {
            const std::string& machine = history.machineOfInstance(i).name;
            if (!m_job.options.machine || machine == *m_job.options.machine)
                instances.push_back(i);
        }
        // Every machine's first instance comes before any machine's second.
        std::stable_sort(instances.begin(), instances.end(), [&](Index a, Index b) {
            return history.instance(a).ordinal < history.instance(b).ordinal;
        });
        const size_t all = instances.size();
        instances.resize(std::min(all, kMostLanes));

        const auto allowed =
            std::max<int64_t>(kMostTransitions / static_cast<int64_t>(m_job.histories.size()), 2000);
        const int64_t held =
            int64_t{momentAt(history, toNs(history)).position} - momentAt(history, fromNs(history)).position;
        const int64_t samples = std::max<int64_t>(allowed / std::max<int64_t>(std::ssize(instances), 1), 1);
        const int64_t resolutionNs = held <= allowed ? 0 : (toNs(history) - fromNs(history)) / samples + 1;
        std::vector<std::string> lanes;
        lanes.reserve(instances.size());
        for (const Index instance : instances)
            lanes.push_back(laneOf(history, instance, resolutionNs));

        std::vector<std::string> remarks;
        if (resolutionNs > 0)
            remarks.push_back("Visits shorter than " + formatDuration(resolutionNs, history.clock) +
                              " may be missing; a shorter time range keeps them all.");
        if (instances.size() < all)
            remarks.push_back("The first " + formatCount(kMostLanes) + " of " + countOf(all, "instance") +
                              " are shown.");
        std::vector<std::string> marks;
        for (const Finding& finding : m_sheet.findings[run]) {
            const std::vector<When> times = occurrencesOf(finding);
            for (size_t i = 0; i < times.size() && (i == 0 || marks.size() < kMostMarks); ++i) {
                marks.push_back("{\"ns\":" + std::to_string(times[i].timeNs) +
                                ",\"severity\":" + jsonString(nameOf(finding.severity)) +
                                ",\"rule\":" + jsonString(finding.rule) +
                                ",\"message\":" + jsonString(shownName(finding.message)) + '}');
            }
        }
        constexpr const char* kClocks[] = {"order", "frames", "time"};
        return "{\"name\":" + jsonString(shownName(history.game.name)) +
               ",\"ending\":" + jsonString(nameOf(history.ending)) + ",\"clock\":\"" +
               kClocks[static_cast<int>(history.clock)] + "\",\"from\":" + std::to_string(fromNs(history)) +
               ",\"to\":" + std::to_string(toNs(history)) +
               ",\"remark\":" + jsonString(joined(remarks, " ")) + ",\"marks\":[" + joined(marks, ",") +
               "],\"lanes\":[\n" + joined(lanes, ",\n") + "]}";
    }

    std::string data() {
        std::vector<std::string> runs;
        for (size_t run = 0; run < m_job.histories.size(); ++run)
            runs.push_back(runOf(run));
        const std::string json =
            "{\"runs\":[" + joined(runs, ",\n") + "],\n\"states\":[" + joined(m_states, ",\n") + "]}";
        // Inside a script element, "</script" and "<!--" count even within a string.
        return QByteArray::fromStdString(json).replace('<', "\\u003c").toStdString();
    }

    const ExportJob& m_job;
    const Sheet& m_sheet;
    std::map<std::pair<QRgb, QRgb>, size_t> m_variables;
    std::map<std::pair<std::string, std::string>, size_t> m_entries;
    std::vector<std::string> m_states;
};

} // namespace

std::optional<Error> writeHtml(const ExportJob& job) {
    const Result<Sheet> sheet = makeSheet(job, true);
    if (!sheet)
        return Error{sheet.error()};
    return job.write(Page(job, *sheet).html());
}

} // namespace inspector
