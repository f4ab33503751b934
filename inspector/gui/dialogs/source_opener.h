// Opens a file and line of the game's source in the user's editor.
#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace inspector {

class Workspace;

/// `file` is as the current game's compiler named it. The first time, this asks which editor to use: a
/// recording can name any file, so none is ever handed to whatever program the desktop would choose.
void openSource(QWidget* window, Workspace& workspace, const QString& file, int line);
/// `then` runs once an editor is chosen.
void askForEditor(QWidget* window, Workspace& workspace, const std::function<void()>& then = {});

} // namespace inspector
