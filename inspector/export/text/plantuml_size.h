// How large PlantUML is likely to draw a diagram.
#pragma once

#include "export/text/text_diagram.h"

namespace inspector {

/// PlantUML cuts a PNG off at this many pixels a side, unless PLANTUML_LIMIT_SIZE says otherwise.
constexpr int kPlantUmlLongestSide = 4096;

/// An estimate that leans toward yes: only PlantUML's own layout can tell.
bool mayBeCutOffByPlantUml(const std::vector<TextDiagram>& diagrams, bool leftToRight);

} // namespace inspector
