// The colours of the window and of exported pictures, light and dark.
#pragma once

#include <QColor>

#include <cstdint>

namespace inspector {

struct Theme {
    static const Theme& light();
    static const Theme& dark();

    bool isDark = false;

    /// Behind panels; behind the graph; a panel's heading; a card or node.
    QColor window;
    QColor canvas;
    QColor header;
    QColor card;
    /// Buttons, fields and neutral chips.
    QColor control;
    QColor controlHover;
    /// The lines between panels.
    QColor border;
    /// Behind a selected row.
    QColor selection;

    QColor text;
    QColor mutedText;
    /// For what is disabled, absent or never visited.
    QColor faintText;
    /// Links and the keyboard focus.
    QColor link;
    /// Text on a fill of stateColour().
    QColor textOnState;

    QColor edge;
    /// The cursor, and the edge that it is on.
    QColor emphasis;

    /// For text and marks on the backgrounds above.
    QColor good;
    QColor warning;
    QColor error;
    /// For chips and banners, under `text`.
    QColor goodFill;
    QColor warningFill;
    QColor errorFill;
    /// The main button, under white text.
    QColor primary;

    /// From State::colour or GraphNode::colour. See colourOf().
    QColor stateColour(uint32_t colour) const;
    /// `card` tinted with the state's colour, for a state that is on the stack or on top of it.
    QColor stateFill(uint32_t colour, bool topmost) const;

    bool operator==(const Theme& other) const { return isDark == other.isDark; }
};

/// `from` at 0, `to` at 1.
QColor mixed(const QColor& from, const QColor& to, double amount);

} // namespace inspector
