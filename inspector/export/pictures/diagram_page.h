// The page that the picture formats show: a title, each machine's diagram, and one legend.
#pragma once

#include "analysis/findings.h"
#include "diagram/paint/drawing.h"
#include "export/export_context.h"

namespace inspector {

struct MachinePanel {
    Graph graph;
    Scene scene;
    Layout layout;
    /// What the scene was made with.
    SceneOptions options;
    /// "31 transitions · 8 of 9 states visited"; empty without figures.
    QString summary;
    /// Of the heading and the diagram, on the page.
    QRectF frame;
};

struct DiagramPage {
    QString title;
    /// What the picture is of: the machine, the runs, and each choice that left something out.
    QString subtitle;
    std::vector<MachinePanel> panels;
    /// By history; empty if the rules were not run.
    std::vector<std::vector<Finding>> findings;
    /// Each item's top left corner.
    std::vector<std::pair<LegendItem, QPointF>> legend;
    QSize size;
};

/// Does the first 80 % of the export. With `needsFindings` the rules run even if their findings are not to be
/// marked.
Result<DiagramPage> makePage(const ExportContext& context, bool needsFindings = false);
/// What laying out one panel leaves for the next.
struct LayoutMemory {
    std::set<std::string> notesGiven;
    /// By Scene::shape, so that machines which look alike start Graphviz once.
    std::map<uint64_t, Layout> layouts;
};
/// Makes the panel's scene and layout from its graph and options. `done` is what to report meanwhile.
std::optional<Error> layOutPanel(MachinePanel& panel, const ExportContext& context, double done,
                                 LayoutMemory& memory);
void drawPage(Surface& surface, const DiagramPage& page, const Theme& theme);

inline const Theme& themeOf(const ExportContext& context) {
    return context.options.dark ? Theme::dark() : Theme::light();
}

} // namespace inspector
