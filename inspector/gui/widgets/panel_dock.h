// Holds one panel, so that it can be resized, moved, tabbed, floated and closed.
#pragma once

#include <QDockWidget>

namespace inspector {

/// Its title bar is the panel's own heading, which is a widget in it whose object name is "heading" or ends
/// in "Heading". Without one it shows the panel's window title, or else `title`.
class PanelDock : public QDockWidget {
    Q_OBJECT
public:
    /// A panel that is wide and low has its title bar `atSide`, where it costs no height.
    PanelDock(QWidget* panel, const QString& name, const QString& title, bool atSide, QWidget* parent);
    ~PanelDock() override;

    QWidget* panel() const { return m_panel; }
    /// Open, and not behind another tab.
    bool isInFront() const { return !isHidden() && !m_panel->isHidden(); }
    /// What the panel asks for, with the title bar.
    int wantedHeight() const;

signals:
    /// It was moved, resized, shown or hidden.
    void changed();
    /// wantedHeight() may be another.
    void contentChanged();

protected:
    bool event(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QWidget* m_panel;
};

} // namespace inspector
