// The pieces that `show` and `debug` both print, as text and as JSON.
#pragma once

#include "history/graph.h"

#include <nlohmann/json_fwd.hpp>

namespace inspector::cli {

using Json = nlohmann::ordered_json;

/// One line, with spaces after colons and commas, that is safe for a terminal.
std::string lineOf(const Json& value);

/// "Gameplay / Pause", bottom first, or "(empty)". Not yet printable().
std::string stackText(const History& history, Index top);
/// "frame 120, 0:02.0", with as much of that as is known.
std::string whenText(const History& history, const When& when);
/// "running", "exited with code 0", "crashed (SIGSEGV)"
std::string endingText(const History& history);
/// "push Pause, asked in frame 120 by game.cpp:57 (escape key)". Not yet printable().
std::string requestText(const History& history, Index request);
Json requestJson(const History& history, Index request);

/// A table of the states and one of the edges. `sortBy` is one of statisticsOrders().
std::string statisticsText(Graph graph, std::string_view sortBy);
Json statesJson(const Graph& graph, std::string_view sortBy);
Json edgesJson(Graph graph, std::string_view sortBy);
/// The first is the order of play.
std::vector<std::string> statisticsOrders();

} // namespace inspector::cli
