// The graph panel: the selected machine's diagram, with its bar for finding, fitting and tidying.
#pragma once

#include "gui/panels/graph/graph_canvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace inspector {

class GraphView : public GraphCanvas {
    Q_OBJECT
public:
    explicit GraphView(ViewModel& model);

    /// Puts the keyboard in the Find field.
    void startFinding();
    /// Forgets what the user placed and the states of earlier runs, and lays the graph out afresh.
    void tidy();
    void zoomIn() { zoomBy(kZoomStep); }
    void zoomOut() { zoomBy(1 / kZoomStep); }

    bool showsPictures() const { return m_pictures->isChecked(); }
    void setShowsPictures(bool shown) { m_pictures->setChecked(shown); }

    /// What to keep for a game between runs: each machine's graph, and what the user placed.
    QByteArray memory() const { return writeMemory(arranger().memory()); }
    /// Call it when the game changes; with empty or unreadable bytes nothing is remembered.
    void setMemory(const QByteArray& memory) { arranger().setMemory(readMemory(memory)); }
    /// The centres of the selected machine's states that the user has placed, for exports.
    PlacedPositions placedPositions() const { return arranger().positionsForExport(); }

signals:
    void showsPicturesChanged(bool shown);

private:
    static constexpr double kZoomStep = 1.25;

    QToolButton* addButton(const QString& text, const QString& hint);
    void showMatches();
    void showPicturesHint();

    QHBoxLayout* m_bar = new QHBoxLayout;
    QLineEdit* m_find = new QLineEdit(this);
    QLabel* m_found = new QLabel(this);
    QToolButton* m_pictures = nullptr;
};

} // namespace inspector
