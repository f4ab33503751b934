// The Help menu: the keys, and the version.
#pragma once

class QMenu;
class QWidget;

namespace inspector {

/// The keys of the window's menus and of `graphMenu` are read from their actions.
QMenu* newHelpMenu(QWidget* window, const QMenu* graphMenu);

} // namespace inspector
