#include "export/pictures/diagram_page.h"

#include "words/diagram_labels.h"
#include "words/statistics.h"

#include <cmath>

namespace inspector {
namespace {

using Anchor = Surface::Anchor;

constexpr double kMargin = 28;
constexpr double kTitleHeight = 64;
constexpr double kPanelGap = 16;
constexpr double kPanelPadding = 14;
constexpr double kPanelHeadingHeight = 40;
constexpr double kLegendGap = 20;
constexpr double kWidestText = 1000;
constexpr const char* kSeparator = " · ";

std::string titleOf(const ExportJob& job) {
    if (!job.options.title.empty())
        return job.options.title;
    const std::string& name = job.histories.front()->game.name;
    const auto isSame = [&](const HistoryPtr& history) { return history->game.name == name; };
    return !name.empty() && std::all_of(job.histories.begin(), job.histories.end(), isSame) ? name
                                                                                            : "State flow";
}

std::string subtitleOf(const ExportJob& job, const std::vector<Panel>& panels) {
    std::vector<std::string> parts;
    if (panels.size() == 1)
        parts = {shownName(panels[0].graph.machine), graphSummary(panels[0].graph)};
    else
        parts = {countOf(panels.size(), "machine")};
    if (job.histories.size() > 1)
        parts.push_back(countOf(job.histories.size(), "run"));
    Clock clock = Clock::Time;
    uint64_t lost = 0;
    for (const HistoryPtr& history : job.histories) {
        clock = std::min(clock, history->clock);
        lost += history->lost;
    }
    if (lost > 0)
        parts.push_back(countOf(lost, "transition") + " lost");
    const GraphFilter filter = job.options.graphs.empty() ? job.options.filter : GraphFilter();
    if (filter.fromNs)
        parts.push_back("from " + formatTime(*filter.fromNs, clock));
    if (filter.toNs)
        parts.push_back("until " + formatTime(*filter.toNs, clock));
    if (filter.around)
        parts.push_back("within " + countOf(filter.radius, "edge") + " of " + shownName(*filter.around));
    if (filter.minCount > 1)
        parts.push_back("edges taken at least " + formatCount(filter.minCount) + " times");
    return joined(parts, kSeparator);
}

QString headingOf(const Panel& panel, const Lettering& lettering) {
    return lettering.elided(Type::Name, QString::fromStdString(shownName(panel.graph.machine)), 320);
}

/// Panels go side by side, in further rows where the sheet would become a ribbon. Returns their extent.
QSizeF placePanels(std::vector<Panel>& panels, const Lettering& lettering) {
    double area = 0;
    for (Panel& panel : panels) {
        QSizeF size = panel.layout.bounds().size();
        if (panels.size() > 1) {
            const double width =
                std::max({size.width(), lettering.width(Type::Name, headingOf(panel, lettering)),
                          lettering.width(Type::Caption, panel.summary)});
            size = {width + 2 * kPanelPadding, size.height() + kPanelHeadingHeight + 2 * kPanelPadding};
        }
        panel.frame = QRectF({}, size);
        area += size.width() * size.height();
    }
    const double widest = std::max(1800.0, std::sqrt(area * 2.5));
    QRectF all;
    QPointF next;
    for (Panel& panel : panels) {
        if (next.x() > 0 && next.x() + panel.frame.width() > widest)
            next = {0, all.bottom() + kPanelGap};
        panel.frame.moveTopLeft(next);
        next.rx() += panel.frame.width() + kPanelGap;
        all |= panel.frame;
    }
    return all.size();
}

void arrange(Sheet& sheet) {
    const Lettering lettering;
    const QSizeF body = placePanels(sheet.panels, lettering);
    const double text =
        std::max(lettering.width(Type::Title, sheet.title), lettering.width(Type::Label, sheet.subtitle));
    const double width = std::max({body.width(), std::min(text + 2, kWidestText), 320.0});
    std::set<LegendItem> items;
    for (Panel& panel : sheet.panels) {
        panel.frame.translate(kMargin + (width - body.width()) / 2, kMargin + kTitleHeight);
        items.merge(legendOf(panel.scene));
    }
    QPointF next(0, kMargin + kTitleHeight + body.height() + kPanelGap);
    for (const LegendItem item : items) {
        const double itemWidth = legendItemWidth(lettering, item);
        if (next.x() + itemWidth > width)
            next = {0, next.y() + kLegendRowHeight};
        sheet.legend.emplace_back(item, next + QPointF(kMargin, 0));
        next.rx() += itemWidth + kLegendGap;
    }
    sheet.size = QSizeF(width + 2 * kMargin, next.y() + kLegendRowHeight + kMargin - 6).toSize();
}

} // namespace

Result<Sheet> makeSheet(const ExportJob& job, bool needsFindings) {
    const ExportOptions& options = job.options;
    Sheet sheet;
    const auto share = [](size_t done, size_t all) {
        return 0.4 * static_cast<double>(done) / static_cast<double>(all);
    };
    for (size_t i = 0; i < job.histories.size() && (options.findings || needsFindings); ++i) {
        sheet.findings.push_back(findingsOf(*job.histories[i], options.flow));
        if (std::optional<Error> cancelled = job.report(share(i + 1, job.histories.size())))
            return *cancelled;
    }

    std::vector<Graph> graphs = job.graphs();
    std::set<std::string> troubles;
    for (Graph& graph : graphs) {
        for (size_t i = 0; i < job.histories.size() && options.findings; ++i)
            markFindings(graph, *job.histories[i], sheet.findings[i]);
        const double done = 0.4 + share(sheet.panels.size(), graphs.size());
        Panel& panel = sheet.panels.emplace_back(Panel{std::move(graph)});
        panel.summary = QString::fromStdString(graphSummary(panel.graph));
        panel.scene = makeScene(panel.graph, {.pictures = options.pictures});

        std::optional<Error> cancelled;
        Result<Layout> layout = layOutWithGraphviz(panel.scene, {.cancelled = [&] {
                                                       cancelled = job.report(done);
                                                       return cancelled.has_value();
                                                   }});
        if (cancelled)
            return *cancelled;
        if (!layout && troubles.insert(layout.error()).second)
            job.note(layout.error() + " The states are laid out in rows instead.");
        panel.layout = layout ? std::move(*layout) : layOutInRows(panel.scene);
        if (const auto placed = options.placed.find(panel.graph.machine); placed != options.placed.end())
            panel.layout = withPlaced(panel.scene, std::move(panel.layout), placed->second);
    }
    const auto hasPicture = [](const Panel& panel) {
        return std::any_of(panel.graph.nodes.begin(), panel.graph.nodes.end(),
                           [](const GraphNode& node) { return node.picture != nullptr; });
    };
    if (options.pictures && std::none_of(sheet.panels.begin(), sheet.panels.end(), hasPicture))
        job.note("None of these states has a picture: the game has to hand them to the hook.");

    sheet.title = QString::fromStdString(shownName(titleOf(job)));
    sheet.subtitle = QString::fromStdString(subtitleOf(job, sheet.panels));
    arrange(sheet);
    if (std::optional<Error> cancelled = job.report(0.8))
        return *cancelled;
    return sheet;
}

void drawSheet(Surface& surface, const Sheet& sheet, const Theme& theme) {
    const Lettering& lettering = surface.lettering();
    const double room = sheet.size.width() - 2 * kMargin;
    surface.box(QRectF({}, sheet.size), 0, theme.canvas);
    surface.begin({"title"});
    surface.text({kMargin, kMargin + 10}, Anchor::Left, Type::Title, theme.text,
                 lettering.elided(Type::Title, sheet.title, room));
    surface.text({kMargin, kMargin + 35}, Anchor::Left, Type::Label, theme.mutedText,
                 lettering.elided(Type::Label, sheet.subtitle, room));
    surface.end();
    for (const Panel& panel : sheet.panels) {
        const QRectF bounds = panel.layout.bounds();
        QPointF corner(panel.frame.center().x() - bounds.width() / 2, panel.frame.top());
        if (sheet.panels.size() > 1) {
            const QPointF heading = panel.frame.topLeft() + QPointF(kPanelPadding, kPanelPadding + 7);
            surface.box(panel.frame, 10, {}, {mixed(theme.canvas, theme.edge, 0.35)});
            surface.text(heading, Anchor::Left, Type::Name, theme.text, headingOf(panel, lettering));
            surface.text(heading + QPointF(0, 17), Anchor::Left, Type::Caption, theme.mutedText,
                         panel.summary);
            corner.ry() += kPanelPadding + kPanelHeadingHeight;
        }
        surface.begin({"machine", 1, corner - bounds.topLeft()});
        drawDiagram(surface, panel.scene, panel.layout, theme);
        surface.end();
    }
    surface.begin({"legend"});
    for (const auto& [item, topLeft] : sheet.legend)
        drawLegendItem(surface, item, theme, topLeft);
    surface.end();
}

} // namespace inspector
