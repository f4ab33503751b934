// Lets the menus' keys work while a text field has the keyboard.
#pragma once

#include <QObject>

class QMenuBar;

namespace inspector {

/// A text field claims keys such as Ctrl+E and Alt+Left for editing. It keeps those for the clipboard, for
/// undoing and for typing, and gives up any other that is a menu's.
void preferMenuKeys(QMenuBar* bar);

} // namespace inspector
