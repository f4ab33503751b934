// The pieces that several commands print, as text and as JSON.
#pragma once

#include "history/evidence.h"
#include "words/rows.h"

#include <nlohmann/json_fwd.hpp>

namespace inspector::cli {

using Json = nlohmann::ordered_json;

/// One line, with spaces after colons and commas, that is safe for a terminal.
std::string jsonLine(const Json& value);
Json orNull(const std::optional<std::string>& text);
/// Adds "file", "line" and "reason", as far as they are known.
void addOrigin(Json& json, const Context& context);
/// Null for kUnknown.
Json frameJson(int64_t frame);
/// Adds "details", with a text or null for each layer from the bottom, if any of them has one.
void addDetails(Json& json, const History& history, Index top, Moment moment);
Json transitionJson(const History& history, Index transition);
Json requestJson(const History& history, Index request);
Json logJson(const LogLine& line);
Json remarkJson(const Remark& remark);
Json valuesJson(const History& history, const std::vector<WatchView>& watches);

std::string formatTable(const TextTable& table, std::string_view indent = {});
/// A table of the states and one of the edges. `sortBy` is one of kStatisticsOrders.
std::string statisticsText(Graph graph, std::string_view sortBy);
Json statesJson(const Graph& graph, std::string_view sortBy);
Json edgesJson(Graph graph, std::string_view sortBy = "play", bool triggers = false);
/// The first is the order of play.
inline const std::vector<std::string> kStatisticsOrders{"play", "name",    "visits", "total",
                                                        "mean", "longest", "cost"};

} // namespace inspector::cli
