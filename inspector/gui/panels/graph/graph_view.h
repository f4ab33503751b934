// The graph panel: the selected machine's diagram with its bar, legend, minimap and list of ways.
#pragma once

#include "gui/panels/graph/graph_canvas.h"

class QActionGroup;
class QBoxLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace inspector {

class LegendStrip;
class Minimap;
class StatePicker;
class WaysList;
struct ExportOptions;

class GraphView : public GraphCanvas {
    Q_OBJECT
public:
    explicit GraphView(ViewModel& model);

    /// Puts the keyboard in the Find field.
    void startFinding();
    /// Forgets what the user placed and folded, and the states of earlier runs, and lays the graph out
    /// afresh.
    void tidy();
    void zoomIn() { zoomBy(kZoomStep); }
    void zoomOut() { zoomBy(1 / kZoomStep); }
    /// From the map to the full graph, or back.
    void switchView();

    bool showsPictures() const { return arranger().contents().pictures; }
    void setShowsPictures(bool shown);

    /// The panel's commands and choices.
    QMenu* optionsMenu() const { return m_options; }
    /// For the menu of a state of the selected machine: focusing and folding.
    void addStateCommands(QMenu* menu, const std::string& state);

    /// What to keep for a game between runs: each machine's graph, and what the user placed and chose.
    QByteArray memory() const { return writeMemory(arranger().contents().memory); }
    /// Call it when the game changes; with empty or unreadable bytes nothing is remembered.
    void setMemory(const QByteArray& memory) { arranger().setMemory(readMemory(memory)); }
    /// The centres of the selected machine's states that the user has placed, for exports.
    PlacedPositions placedPositions() const { return arranger().positionsForExport(); }
    /// Sets the view, labels, direction, pictures, focus and positions to those that are shown now.
    void describeTo(ExportOptions& options) const;

    QSize minimumSizeHint() const override;

signals:
    void showsPicturesChanged(bool shown);

protected:
    QRect coveredPart() const override;
    void openMenu(const std::optional<std::string>& inner, const QPoint& globalPosition) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    static constexpr double kZoomStep = 1.25;

    // graph_view_commands.cpp
    QAction* addOption(const char* name, const QString& text, const QKeySequence& key,
                       const std::function<void()>& run);
    void addChoices();
    void addCommands();
    void enableCommands();
    template <class Value, class Given>
    void choose(Value GraphChoices::*choice, Given value);
    void focusOn(const std::string& state);
    void toggleFocus();
    void widenFocus(int steps);
    void goHome();
    void addShowing(QMenu* menu, const std::string& machine);

    QToolButton* addButton(QBoxLayout* row, const QString& name, const std::function<void()>& run);
    void buildBar();
    void buildFinding();
    void buildPlaceBar();
    void showBar();
    void showPlaceBar();
    void showMatches();
    void layOutParts();
    void showWays();
    void placeWays();
    void showPointer();

    QWidget* m_bar;
    /// Under the bar, while the machine lives in a state or there is a focus.
    QWidget* m_placeBar;
    StatePicker* m_find;
    QLabel* m_found;
    QMenu* m_options;
    LegendStrip* m_legend;
    Minimap* m_minimap;
    WaysList* m_ways;
    bool m_showsWays = true;
    /// A state that has just been focused on: the diagram shows its ways, and the list would cover them.
    std::optional<std::string> m_withoutWays;
    Qt::Corner m_waysCorner = Qt::TopRightCorner;
    /// Says where the current state is while it is out of view.
    QToolButton* m_pointer;
    struct {
        QToolButton* map;
        QToolButton* graph;
        QToolButton* pictures;
        QToolButton* home;
        QToolButton* unfocus;
        QToolButton* wider;
        QToolButton* narrower;
    } m_buttons{};
    struct {
        QAction* map;
        QAction* leftToRight;
        QActionGroup* labels;
        QAction* pictures;
        QAction* ways;
        QAction* focus;
        QAction* home;
    } m_actions{};
};

} // namespace inspector
