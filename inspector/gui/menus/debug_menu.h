// The Debug menu: run control, moving through history, notes, breakpoints and captures.
#pragma once

#include "gui/menus/window_menu.h"

namespace inspector {

class NoteCommands;
class PanelArea;

class DebugMenu : public WindowMenu {
public:
    DebugMenu(QWidget* window, Workspace& workspace, ViewModel& model, PanelArea& panels);

    /// Add the entries that set or clear a breakpoint, for a state or edge of the selected machine.
    void addBreaking(QMenu* menu, const std::string& state);
    void addBreaking(QMenu* menu, const NamedEdge& edge);
    /// The same for one of its instances.
    void addBreakingFor(QMenu* menu, Index instance);
    /// For a visit with the detail that it has at the cursor; nothing if it has none, or for kNone.
    void addBreakingOnDetail(QMenu* menu, Index visit);
    /// For one of an instance's watches, and one of its samples or kNone.
    void addBreakingOnValue(QMenu* menu, Index instance, Index series, Index sample);

    QAction* resume = nullptr;
    QAction* pause = nullptr;
    QAction* step = nullptr;
    QAction* next = nullptr;
    QAction* backToLive = nullptr;
    QMenu* pauseOnFindings = nullptr;
    NoteCommands* notes = nullptr;

private:
    void addRunControl();
    void addTimeTravel();
    void addBreakpoints();
    void addEvidence();
    void addToggle(QMenu* menu, const char* name, const QString& text, const Breakpoint& breakpoint);
    void askForFrames();
    /// Empty where the game has only one, which keeps conditions short.
    std::string machineForBreakpoint() const;
    std::optional<Breakpoint> breakpointOfSelection() const;
    void toggle(const Breakpoint& breakpoint);
    void enableActions();

    PanelArea& m_panels;
    QList<QAction*> m_needFindings;
    QAction* m_back = nullptr;
    QAction* m_forward = nullptr;
    QAction* m_toggle = nullptr;
    QAction* m_callStacks = nullptr;
    QAction* m_phaseTimes = nullptr;
};

} // namespace inspector
