// The diagram itself: panning, zooming, following, folding, dragging, and choosing by mouse or key.
#pragma once

#include "debugger/breakpoint_list.h"
#include "gui/panels/graph/graph_arranger.h"
#include "gui/panels/graph/graph_camera.h"
#include "gui/panels/graph/graph_highlights.h"
#include "gui/panels/transitions/transition_filter.h"

#include <QWidget>

namespace inspector {

class GraphCanvas : public QWidget {
    Q_OBJECT
public:
    explicit GraphCanvas(ViewModel& model);

    GraphArranger& arranger() { return m_arranger; }
    const GraphArranger& arranger() const { return m_arranger; }
    const Highlights& highlights();
    /// The enabled ones are marked.
    void setBreakpoints(const std::vector<ListedBreakpoint>& listed);
    /// Neither the arranger nor the view has anything left to do.
    bool isSettled() const;

    // ---- The view ----

    /// The part of the widget that shows the diagram: all but its contents margins.
    QRectF room() const { return contentsRect(); }
    /// From the layout's coordinates to the widget's.
    QTransform transform() const { return m_camera.now().transform(room()); }
    QTransform transformAtRest() const { return m_camera.target().transform(room()); }
    /// The part of the layout that is in view, and that which will be once the view has come to rest.
    QRectF seen() const { return m_camera.now().sees(room().size()); }
    QRectF seenAtRest() const { return m_camera.target().sees(room().size()); }
    /// Shows as much as can be read, and goes on doing so until the user pans, zooms, folds or drags.
    void fit();
    /// Unfolds everything and shows it, however small.
    void showAll();
    void zoomBy(double factor, std::optional<QPointF> anchor = {});
    /// To a point of the layout.
    void panTo(QPointF centre);

    /// Into the scene: the top of the stack at the cursor, which may be hidden; or kNone.
    Index currentNode();
    /// It is followed until the user leaves it out of view, and again once they move the cursor.
    bool followsCurrent() const { return m_follows; }
    void showCurrent();

    // ---- States ----

    /// Rings the states whose names hold the text, unfolds towards them, and brings the first into view.
    void find(const QString& text);
    /// Selects the match after the selected state, or the one before it.
    void selectMatch(bool backwards);
    /// Unfolds towards it too.
    void selectAndReveal(const std::string& state);
    /// Does nothing for a state that has nothing to fold.
    void toggleFold(const std::string& state);

signals:
    /// The state or edge belongs to the selected machine.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);
    /// By playing, choosing or tidying, or because the user has put a state down.
    void memoryChanged();
    /// What is in view, or what is lit.
    void viewChanged();

protected:
    /// The part of the widget that lies over the diagram, and which a state should not be left under.
    virtual QRect coveredPart() const { return {}; }
    /// For a right click that is on no state or edge of this machine. `inner` is a machine that it is on.
    virtual void openMenu(const std::optional<std::string>& inner, const QPoint& globalPosition) = 0;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent*) override { hover({}); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    ViewModel& m_model;

private:
    struct Press {
        QPointF at;
        /// The state that is held, and where its centre is from the pointer.
        std::optional<std::string> state;
        QPointF offset;
        bool dragging = false;
    };

    void markStale();
    void countInstances();
    void markBreakpoints();
    std::vector<Index> matches() const;
    bool showsSelectedMachine() const { return m_arranger.subject().machine == m_model.machineName(); }

    QSizeF fittingRoom() const;
    Camera fittingCamera(bool afresh);
    Camera including(const Camera& camera, const QRectF& box) const;
    QPointF shiftOfPivot() const;
    void followLayout(const Subject& before);
    void follow();
    void moveByHand(const Camera& camera, bool gliding = false);
    void judgeFollowing();
    void panBy(QPointF pixels);
    void reveal(const QRectF& box, bool legibly);

    Hit hitAt(QPointF point);
    void hover(Hit hit);
    void select(Hit hit);
    void click(Hit hit, bool shifted);
    void visitSelection(bool backwards);
    void pressArrow(QPointF direction, Qt::KeyboardModifiers modifiers);
    void selectNextEdge(bool backwards);
    void foldSelection();

    GraphArranger m_arranger;
    CursorSearch m_search;
    GraphCamera m_camera;
    /// Of what is not shown now.
    std::map<Subject, Camera> m_cameras;
    bool m_follows = true;
    QTimer m_followTimer;
    /// The state that is being folded or unfolded, which stays where it is on the screen.
    std::optional<std::string> m_pivot;
    QString m_findText;
    bool m_wasFittedBeforeFinding = false;
    std::optional<Press> m_press;
    Highlights m_highlights;
    bool m_highlightsStale = true;
    std::vector<Breakpoint> m_breakpoints;
    BreakpointMarks m_marks;
    /// How many edges the graph had then. A new one may join a line that is there, and move nothing.
    size_t m_markedEdges = 0;
    /// Counting thousands of instances is slow, so it comes after the rest of a cursor move, and takes
    /// breaks.
    QTimer m_countTimer;
    /// The state whose edges the keyboard goes through.
    std::string m_edgesOf;
};

} // namespace inspector
