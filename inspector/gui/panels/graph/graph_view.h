// The graph panel: the selected machine's diagram, with its bar for finding, fitting and tidying.
#pragma once

#include "gui/panels/view_model.h"

#include <QWidget>

#include <map>

namespace inspector {

class GraphView : public QWidget {
    Q_OBJECT
public:
    explicit GraphView(ViewModel& model, QWidget* parent = nullptr);
    ~GraphView() override;

    /// Puts the keyboard in the Find field.
    void startFinding();
    void fit();
    /// Forgets what the user placed and the states of earlier runs, and lays the graph out afresh.
    void tidy();
    void zoomIn();
    void zoomOut();

    bool showsPictures() const;
    void setShowsPictures(bool shown);

    /// What to keep for a game between runs: each machine's graph, and what the user placed.
    QByteArray memory() const;
    /// Call it when the game changes; with empty or unreadable bytes nothing is remembered.
    void setMemory(const QByteArray& memory);
    /// The centres of the selected machine's states that the user has placed, for exports.
    std::map<std::string, QPointF> placedPositions() const;

signals:
    /// The state or edge belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);
    void showsPicturesChanged(bool shown);
    void memoryChanged();

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
