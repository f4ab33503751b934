// Keeps the selected machine's graph laid out: by Graphviz off the UI thread, and as the user places it.
#pragma once

#include "gui/panels/graph/graph_memory.h"

#include <QFutureWatcher>
#include <QThreadPool>
#include <QTimer>
#include <QVariantAnimation>

namespace inspector {

class GraphArranger : public QObject {
    Q_OBJECT
public:
    explicit GraphArranger(const ViewModel& model);
    ~GraphArranger() override { cancelLayout(); }

    /// These three always fit each other. For a moment after its shape has changed, they lag the model.
    const Graph& graph() const { return m_shown.graph; }
    const Scene& scene() const { return m_shown.scene; }
    const Layout& layout() const { return m_layout; }
    /// Where the layout is moving to, and how far it has come, from 0 to 1.
    const Layout& target() const { return m_target; }
    double progress() const;
    /// Nothing is waiting, being laid out or moving. Tests and the benchmark wait for this.
    bool isSettled() const;
    /// Why Graphviz gave no layout, or empty.
    const QString& problem() const { return m_problem; }

    void setShowsPictures(bool shown);
    void place(const std::string& state, QPointF centre);
    PlacedPositions positionsForExport() const;
    void tidy();

    const GraphMemory& memory() const { return m_memory; }
    void setMemory(GraphMemory memory);

signals:
    /// Anything that is painted.
    void changed();
    /// Only the words inside this node of the scene.
    void nodeChanged(inspector::Index node);
    /// graph() and scene() differ in more than their durations.
    void sceneChanged();
    /// target() has changed, other than by dragging. Another machine's layout is shown without a move.
    void moveStarted(bool otherMachine);
    /// By playing or tidying.
    void memoryChanged();

private:
    struct Drawing {
        Graph graph;
        Scene scene;
    };

    void refresh();
    Drawing currentDrawing();
    void startLayout(const Scene& scene);
    void cancelLayout();
    void takeLayout();
    Layout provisionalLayout(const Scene& scene) const;
    void show(Drawing drawing, Layout base);
    void retarget();
    void step();

    const ViewModel& m_model;
    GraphMemory m_memory;
    bool m_pictures = false;
    Drawing m_shown;
    /// Of another shape than the one shown, and held back until its layout has come.
    std::optional<Drawing> m_waiting;
    /// Before the user's placing; after it; where the move began; and the move's present step.
    Layout m_base;
    Layout m_target;
    Layout m_start;
    Layout m_layout;
    /// Graphviz's latest answers, so that going back to a machine costs nothing.
    std::vector<Layout> m_answers;
    /// The shape that m_job lays out, or 0.
    uint64_t m_wanted = 0;
    QFutureWatcher<Result<Layout>> m_job;
    QString m_problem;
    QTimer m_refreshTimer;
    QTimer m_patience;
    QVariantAnimation m_move;
    /// Its own, so that a layout never waits for an export.
    QThreadPool m_worker;
};

} // namespace inspector
