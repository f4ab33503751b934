// Lists what was found in a game's memory, for the user to choose or drop.
#pragma once

class QWidget;

namespace inspector {

class Session;

/// It follows the game, and closes with the session.
void showCandidates(QWidget* parent, Session& session);

} // namespace inspector
