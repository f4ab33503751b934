// The steps that every way of laying out shares: routing edges, placing labels, and the final arrangement.
#pragma once

#include "diagram/layout/layout.h"

namespace inspector {

/// Keys and sizes, with every node centred on the origin.
Layout blankLayout(const Scene& scene);
/// By node: whether any edge that is not quiet touches it.
std::vector<bool> connectedNodes(const Scene& scene);
/// By node: its distance from the first one, with End after all others.
std::vector<Index> rowsOf(const Scene& scene);

/// Gives these edges new routes that go around other nodes where they can, and keep apart from each other.
/// The ends of any others may slide a little.
void routeEdges(const Scene& scene, Layout& layout, const std::vector<Index>& edges);
/// Puts these edges' labels beside their routes, clear of nodes, labels and lines. A label that already has a
/// place may keep it.
void placeLabels(const Scene& scene, Layout& layout, const std::vector<Index>& edges);
/// Places what follows from the states' places: hidden states, regions, fold handles and quiet edges.
void placeFollowers(const Scene& scene, Layout& layout);
/// Moves everything so that the origin is where Layout says, and places the followers.
void settle(const Scene& scene, Layout& layout);
/// A loop on a node's right. `inner` is the width that the `nesting` loops inside this one take.
QPolygonF loopAt(const QRectF& box, int nesting = 0, double inner = 0);

/// The layouts of Scene::Form::Map, and of Nested and Set.
Layout layOutMap(const Scene& scene);
Layout layOutBoxes(const Scene& scene);

/// Routes the edges that have no route yet, places every label, puts the nodes that no edge touches in a grid
/// below the rest, and settles.
void finishLayout(const Scene& scene, Layout& layout);

} // namespace inspector
