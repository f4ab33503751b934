// The dialogs that start a game, connect to one, or force a recipe in one.
#pragma once

#include "sources/game/launch.h"

#include <QString>

#include <functional>

class QWidget;

namespace inspector {

class Workspace;

/// `note` is shown above the fields. `launch` gets what the user confirmed, with absolute paths.
void askForLaunch(QWidget* parent, Workspace& workspace, const Launch& suggestion, const QString& note,
                  const std::function<void(const Launch&)>& launch);

/// Connects to the game that the user names. The address is remembered, and the token is not.
void askForAddress(QWidget* parent, Workspace& workspace);

/// Offers `recipes`, and takes any other too. `chosen` gets `[MACHINE:]RECIPE[=ARGUMENT]`, and returns why
/// that will not do, or nothing.
void askForRecipe(QWidget* parent, const QString& title, const QString& okText, const QStringList& recipes,
                  const std::function<QString(const std::string&)>& chosen);

} // namespace inspector
