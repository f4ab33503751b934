// The page that the picture formats show: a title, each machine's diagram, and one legend.
#pragma once

#include "analysis/findings.h"
#include "diagram/paint/drawing.h"
#include "export/export_context.h"

namespace inspector {

struct Panel {
    Graph graph;
    Scene scene;
    Layout layout;
    /// "31 transitions · 8 of 9 states visited"
    QString summary;
    /// Of the heading and the diagram, on the sheet.
    QRectF frame;
};

struct Sheet {
    QString title;
    /// What the picture is of: the machine, the runs, and each choice that left something out.
    QString subtitle;
    std::vector<Panel> panels;
    /// By history; empty if the rules were not run.
    std::vector<std::vector<Finding>> findings;
    /// Each item's top left corner.
    std::vector<std::pair<LegendItem, QPointF>> legend;
    QSize size;
};

/// Does the first 80 % of the job. With `needsFindings` the rules run even if their findings are not to be
/// marked.
Result<Sheet> makeSheet(const ExportJob& job, bool needsFindings = false);
void drawSheet(Surface& surface, const Sheet& sheet, const Theme& theme);

inline const Theme& themeOf(const ExportJob& job) {
    return job.options.dark ? Theme::dark() : Theme::light();
}

} // namespace inspector
