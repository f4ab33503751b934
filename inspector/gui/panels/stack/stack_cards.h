// Paints one card of the stack panel.
#pragma once

#include "gui/widgets/styled_text.h"
#include "words/stack_text.h"

class QRectF;

namespace inspector {

/// A machine inside a state is set in under its card.
int indentOf(const Card& card);
int heightOf(const Card& card, const QFont& font);
void paintCard(QPainter& painter, const Card& card, const QRectF& box, const QFont& font, const Theme& theme);

} // namespace inspector
