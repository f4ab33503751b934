// States by their short names, for the window's lists.
#pragma once

#include "words/rows.h"

namespace inspector {

/// The short name with its colour. A nested state has the path to it in front, dimmed. kNone is the empty
/// stack.
StyledText shortStateText(const History& history, Index state);
StyledText shortNodeText(const Graph& graph, Index node);
/// For where a nested state's parents are in sight: its own name, unqualified. Otherwise the short name.
std::string layerName(const History& history, Index state);
Span layerSpan(const History& history, Index state);

/// What an instance with this top Layer is in: its topmost state, or each member of a set. The terminal has
/// whole names. With a moment, each has the detail that its visit had then.
StyledText currentStateText(const History& history, Index instance, Index top, Medium medium,
                            std::optional<Moment> moment = {});

} // namespace inspector
