// What the web page's timeline is painted from.
#pragma once

#include "export/pictures/diagram_page.h"

#include <nlohmann/json.hpp>

namespace inspector {

/// An object with the `runs`, and the `states` and `details` that their bars refer to. `colourName` gives the
/// CSS variable for a state's colour.
nlohmann::ordered_json timelineData(const ExportContext& context, const DiagramPage& page,
                                    const std::function<std::string(Index)>& colourName);

/// Those in the chosen time; none for a machine that was not chosen.
std::vector<When> occurrencesOf(const Finding& finding, const ExportContext& context);

} // namespace inspector
