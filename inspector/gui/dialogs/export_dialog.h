// The dialog that chooses what to export, and in which format.
#pragma once

#include "gui/session/exporting.h"

class QWidget;

namespace inspector {

class GraphView;
class ViewModel;

/// What the window shows now: its runs, machine, range, view, theme, flow, comparison and the user's
/// positions.
ExportRequest exportOfView(const ViewModel& model, const GraphView& graph, const ExportFormat& format);

/// The dialog exports the history as it was when it opened.
void askForExport(QWidget* parent, Workspace& workspace, const ViewModel& model, const GraphView& graph);

} // namespace inspector
