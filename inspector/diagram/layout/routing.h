// The steps that every way of laying out shares: routing edges, placing labels, and the final arrangement.
#pragma once

#include "diagram/layout/layout.h"

namespace inspector {

/// Keys and sizes, with every node centred on the origin.
Layout blankLayout(const Scene& scene);
/// By node: whether any edge touches it.
std::vector<bool> connectedNodes(const Scene& scene);
/// By node: its distance from the first one, with End after all others.
std::vector<Index> rowsOf(const Scene& scene);

/// Gives these edges new routes that go around other nodes where they can, and keep apart from each other.
/// The ends of any others may slide a little.
void routeEdges(const Scene& scene, Layout& layout, const std::vector<Index>& edges);
/// Puts these edges' labels beside their routes, clear of nodes, labels and lines. A label that already has a
/// place may keep it.
void placeLabels(const Scene& scene, Layout& layout, const std::vector<Index>& edges);
/// Routes the edges that have no route yet, places every label, puts the nodes that no edge touches in a grid
/// below the rest, and sets the origin.
void finishLayout(const Scene& scene, Layout& layout);

} // namespace inspector
