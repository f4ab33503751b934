// Keeps the selected machine's graph laid out and folded: off the UI thread, and as the user places it.
#pragma once

#include "gui/panels/graph/graph_contents.h"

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

    /// These always fit each other. For a moment after its shape has changed, they lag the model.
    const Subject& subject() const { return m_shown.subject; }
    const Graph& graph() const { return m_shown.graph; }
    const SceneOptions& options() const { return m_shown.options; }
    const Scene& scene() const { return m_shown.scene; }
    const Layout& layout() const { return m_layout; }
    /// Where the layout is moving from and to.
    const Layout& origin() const { return m_start; }
    const Layout& target() const { return m_target; }
    /// Of target().
    const QRectF& bounds() const { return m_bounds; }
    bool isMoving() const { return m_move.state() == QAbstractAnimation::Running; }
    /// Nothing is waiting, being laid out or moving. Tests and the benchmark wait for this.
    bool isSettled() const;
    /// Why Graphviz gave no layout, or empty.
    QString problem() const { return m_shown.scene.form == Scene::Form::Graph ? m_problem : QString(); }

    // ---- What is drawn ----

    const GraphContents& contents() const { return m_contents; }
    /// For the selected machine.
    void setChoices(const GraphChoices& choices);
    void setShowsPictures(bool shown);
    /// See GraphContents::isPlayed.
    void setPlayed(bool played);
    /// It ends when another machine is selected.
    void setFocus(std::optional<GraphFocus> focus);
    void setMemory(GraphMemory memory);

    void place(const std::string& state, QPointF centre);
    PlacedPositions positionsForExport() const;
    void tidy();
    /// Until the memory is replaced, as by another game's.
    bool canUndoTidy() const { return !m_beforeTidying.empty(); }
    void undoTidy();

    // ---- Folds ----

    /// While it is fitted, what is far from the current state is folded until the rest fits the room.
    bool isFitted() const { return isFitted(subject()); }
    void setFitted(bool fitted);
    void setRoom(QSizeF room);
    /// Chooses those folds anew.
    void refold();
    /// These three end the fitting, and change the scene before they return. Fitting keeps what setFolded()
    /// has folded.
    void setFolded(const std::string& state, bool folded);
    void unfoldTowards(const std::string& state);
    void unfoldAll();
    /// Keeps these states in sight, whatever is folded, until the next call.
    void holdInSight(const std::vector<std::string>& states);

signals:
    /// Anything that is painted.
    void changed();
    /// Only the words inside this node of the scene.
    void nodeChanged(inspector::Index node);
    /// graph() and scene() differ in more than their durations.
    void sceneChanged();
    /// target() has changed, other than by dragging. `before` is the subject that was shown until now.
    void moveStarted(const inspector::Subject& before);
    /// By playing, choosing or tidying.
    void memoryChanged();

private:
    using Names = std::set<std::string>;
    struct Folds {
        bool fitted = true;
        Names all;
        Names byHand;
    };

    struct Untidy {
        std::string machine;
        MachineMemory memory;
        Subject subject;
        Folds folds;
    };

    void arrangeAnew();
    void refresh();
    bool isLegible(const Subject& subject, size_t states) const;
    void arrange(Drawing drawing);
    void updateInPlace(Drawing drawing);
    void startLayout(const Scene& scene);
    void cancelLayout();
    void takeLayout();
    Layout provisionalLayout(const Scene& scene) const;
    void show(Drawing drawing, Layout base);
    void retarget();
    void step();

    bool isFitted(const Subject& subject) const;
    /// False if the drawing must wait for its first folds.
    bool applyFolds(Drawing& drawing);
    void startFolding(const Drawing& drawing);
    void takeFolds();
    Names ancestorsOf(const std::string& state) const;

    const ViewModel& m_model;
    GraphContents m_contents;
    std::string m_focusedMachine;
    Drawing m_shown;
    /// Of another shape than the one shown, and held back until its layout has come.
    std::optional<Drawing> m_waiting;
    /// Before the user's placing; after it; where the move began; and the move's present step.
    Layout m_base;
    Layout m_target;
    Layout m_start;
    Layout m_layout;
    QRectF m_bounds;
    /// Graphviz's latest answers, so that going back to a machine costs nothing.
    std::vector<Layout> m_answers;
    /// The shape that m_job lays out, or 0.
    uint64_t m_wanted = 0;
    QFutureWatcher<Result<Layout>> m_job;
    QString m_problem;
    /// How large each full graph was when it was last laid out, and how many states it had.
    std::map<Subject, std::pair<QSizeF, size_t>> m_sizes;

    std::map<Subject, Folds> m_folds;
    std::vector<Untidy> m_beforeTidying;
    Names m_heldOpen;
    QSizeF m_room;
    bool m_foldsAreStale = true;
    /// What m_foldJob works on, while it does; and what it last gave folds for.
    std::optional<Subject> m_folding;
    std::optional<Subject> m_folded;
    /// The scene is being made from folds that have just come.
    bool m_foldsAreFresh = false;
    size_t m_foldedStates = 0;
    QFutureWatcher<Names> m_foldJob;

    QTimer m_refreshTimer;
    QTimer m_patience;
    QVariantAnimation m_move;
    /// Its own, so that a layout never waits for an export.
    QThreadPool m_worker;
};

} // namespace inspector
