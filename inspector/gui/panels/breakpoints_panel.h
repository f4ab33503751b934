// The current game's breakpoints, and the field in which one is typed.
#pragma once

#include "gui/widgets/list_panel.h"

class QLineEdit;

namespace inspector {

class Workspace;
struct Breakpoint;
struct ListedBreakpoint;

class BreakpointsPanel : public ListPanel {
public:
    explicit BreakpointsPanel(Workspace& workspace);

    /// Puts the keyboard in the field, and any `text` too.
    void startTyping(const QString& text = {});

private:
    const ListedBreakpoint* breakpointAt(int row) const;
    void refresh();
    void addTyped();
    /// Says under the field why the breakpoint cannot fire, if so. Returns whether it did.
    bool explain(const Breakpoint& breakpoint);
    void startEditing(int row);
    void endEditing();
    void showMenu(int row, const QPoint& globalPosition);
    void showMessage(const QString& text, const char* tone);

    Workspace& m_workspace;
    QLineEdit* m_field;
    QLabel* m_message;
    /// The number of the breakpoint that the field is to replace, or 0.
    uint32_t m_editing = 0;
};

} // namespace inspector
