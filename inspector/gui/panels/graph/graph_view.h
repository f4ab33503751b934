// The graph panel: the selected machine's diagram, with its bar for finding, fitting and tidying.
#pragma once

#include "gui/panels/graph/graph_canvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QWidget>

namespace inspector {

class GraphView : public QWidget {
    Q_OBJECT
public:
    explicit GraphView(ViewModel& model, QWidget* parent = nullptr);

    /// Puts the keyboard in the Find field.
    void startFinding();
    void fit() { m_canvas->fit(); }
    /// Forgets what the user placed and the states of earlier runs, and lays the graph out afresh.
    void tidy();
    void zoomIn();
    void zoomOut();

    bool showsPictures() const { return m_pictures->isChecked(); }
    void setShowsPictures(bool shown) { m_pictures->setChecked(shown); }

    /// What to keep for a game between runs: each machine's graph, and what the user placed.
    QByteArray memory() const { return writeMemory(m_canvas->arranger().memory()); }
    /// Call it when the game changes; with empty or unreadable bytes nothing is remembered.
    void setMemory(const QByteArray& memory) { m_canvas->arranger().setMemory(readMemory(memory)); }
    /// The centres of the selected machine's states that the user has placed, for exports.
    std::map<std::string, QPointF> placedPositions() const {
        return m_canvas->arranger().positionsForExport();
    }

signals:
    /// The state or edge belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);
    void showsPicturesChanged(bool shown);
    void memoryChanged();

private:
    QToolButton* addButton(const QString& text, const QString& hint);
    void showMatches();
    void showPicturesHint();

    GraphCanvas* m_canvas;
    QHBoxLayout* m_bar = new QHBoxLayout;
    QLineEdit* m_find = new QLineEdit(m_canvas);
    QLabel* m_found = new QLabel(m_canvas);
    QToolButton* m_pictures = nullptr;
};

} // namespace inspector
