#include "diagram/layout/layers.h"

#include "diagram/layout/route.h"
#include "diagram/scene.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace inspector {
namespace {

constexpr double kBoxGap = 14;
constexpr double kLineGap = 10;
/// Between a layer of boxes and the layer of labels and passing lines after it.
constexpr double kLayerGap = 14;
constexpr int kRounds = 8;

/// The places nearest to the wanted ones that keep their order, with `gaps[i]` or more between i - 1 and i.
/// A heavier one gives way less.
std::vector<double> spreadOut(const std::vector<double>& wanted, const std::vector<double>& gaps,
                              const std::vector<double>& weights) {
    struct Run {
        double sum;
        double weight;
        size_t count;
        double mean() const { return sum / weight; }
    };
    std::vector<double> places(wanted.size());
    std::partial_sum(gaps.begin(), gaps.end(), places.begin());
    std::vector<Run> runs;
    for (size_t i = 0; i < wanted.size(); ++i) {
        Run run{(wanted[i] - places[i]) * weights[i], weights[i], 1};
        for (; !runs.empty() && runs.back().mean() > run.mean(); runs.pop_back())
            run = {run.sum + runs.back().sum, run.weight + runs.back().weight, run.count + runs.back().count};
        runs.push_back(run);
    }
    auto place = places.begin();
    for (const Run& run : runs) {
        for (size_t i = 0; i < run.count; ++i)
            *place++ += run.mean();
    }
    return places;
}

/// Counts how many of the places added so far come after a given one: a Fenwick tree.
class PlaceCounts {
public:
    explicit PlaceCounts(size_t places) : m_sums(places) {}

    void add(size_t place) {
        for (; place > 0; place &= place - 1)
            ++m_sums[place];
    }

    size_t after(size_t place) const {
        size_t count = 0;
        for (++place; place < m_sums.size(); place += place & (~place + 1))
            count += m_sums[place];
        return count;
    }

private:
    std::vector<size_t> m_sums;
};

/// Downwards. Boxes are in the even layers. A link has a cell of its own in each layer that it passes, and
/// one of those is as large as its label.
class Layerer {
public:
    Layerer(const std::vector<QSizeF>& sizes, const std::vector<LayerLink>& links)
        : m_boxes(sizes.size()), m_links(links) {
        for (const QSizeF size : sizes)
            m_cells.push_back({size});
    }

    Layers make() {
        assignLayers();
        addChains();
        orderLayers();
        placeAcross();
        placeDown();
        Layers result;
        for (Index i = 0; i < m_boxes; ++i)
            result.boxes.push_back(boxOf(i));
        const std::vector<double> ports = placePorts();
        for (Index i = 0; i < m_links.size(); ++i) {
            const QPolygonF route = routeOf(m_chains[i], ports);
            result.routes.push_back(m_chains[i].front() == m_links[i].from ? route : reversed(route));
            result.labels.push_back(m_links[i].label.isEmpty() ? QRectF() : boxOf(labelCell(m_chains[i])));
        }
        return result;
    }

private:
    struct Cell {
        QSizeF size;
        Index layer = kNone;
        double x = 0;
        /// Its neighbours in the layer above, and in the one below.
        std::vector<Index> near[2];
    };

    static Index labelCell(const std::vector<Index>& chain) { return chain[(chain.size() / 2 - 1) | 1]; }
    QRectF boxOf(Index cell) const {
        return boxAround({m_cells[cell].x, m_bands[m_cells[cell].layer].center().y()}, m_cells[cell].size);
    }

    /// Each box goes below all of its neighbours that are nearer to the first box.
    void assignLayers() {
        std::vector<std::pair<Index, Index>> pairs;
        std::vector<std::vector<Index>> neighbours(m_boxes);
        for (const LayerLink& link : m_links) {
            pairs.emplace_back(link.from, link.to);
            neighbours[link.from].push_back(link.to);
            neighbours[link.to].push_back(link.from);
        }
        const std::vector<Index> distances = distancesFromFirst(m_boxes, pairs);
        std::vector<Index> order(m_boxes);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](Index box) { return distances[box]; });
        for (const Index box : order) {
            Index layer = 0;
            for (const Index other : neighbours[box])
                layer = m_cells[other].layer == kNone ? layer : std::max(layer, m_cells[other].layer + 2);
            m_cells[box].layer = layer;
        }
    }

    void addChains() {
        for (const LayerLink& link : m_links) {
            const bool isDown = m_cells[link.from].layer < m_cells[link.to].layer;
            const Index last = isDown ? link.to : link.from;
            std::vector<Index>& chain = m_chains.emplace_back(1, isDown ? link.from : link.to);
            for (Index layer = m_cells[chain[0]].layer + 1; layer < m_cells[last].layer; ++layer) {
                chain.push_back(m_cells.size());
                m_cells.push_back({{0, 0}, layer});
            }
            chain.push_back(last);
            m_cells[labelCell(chain)].size = link.label;
            for (size_t i = 1; i < chain.size(); ++i) {
                m_cells[chain[i]].near[0].push_back(chain[i - 1]);
                m_cells[chain[i - 1]].near[1].push_back(chain[i]);
            }
        }
        for (Index i = 0; i < m_cells.size(); ++i) {
            m_layers.resize(std::max<size_t>(m_layers.size(), m_cells[i].layer + 1));
            m_cells[i].x = static_cast<double>(m_layers[m_cells[i].layer].size());
            m_layers[m_cells[i].layer].push_back(i);
        }
    }

    /// While the layers are being ordered, a cell's `x` is its place in its layer.
    size_t crossings() const {
        size_t count = 0;
        for (size_t i = 0; i + 1 < m_layers.size(); ++i) {
            PlaceCounts ends(m_layers[i + 1].size());
            for (const Index cell : m_layers[i]) {
                for (const Index below : m_cells[cell].near[1])
                    count += ends.after(static_cast<size_t>(m_cells[below].x));
                for (const Index below : m_cells[cell].near[1])
                    ends.add(static_cast<size_t>(m_cells[below].x));
            }
        }
        return count;
    }

    /// Sorts by the mean place of the neighbours, down and up in turn, and keeps the order with fewest
    /// crossings.
    void orderLayers() {
        std::vector<std::vector<Index>> best = m_layers;
        size_t fewest = SIZE_MAX;
        std::vector<double> means(m_cells.size());
        for (int round = 0; round < kRounds && fewest > 0; ++round) {
            for (size_t i = 0; i < m_layers.size(); ++i) {
                std::vector<Index>& layer = m_layers[round % 2 == 0 ? i : m_layers.size() - 1 - i];
                for (const Index cell : layer) {
                    const std::vector<Index>& near = m_cells[cell].near[round % 2];
                    means[cell] = near.empty() ? m_cells[cell].x : 0;
                    for (const Index other : near)
                        means[cell] += m_cells[other].x / static_cast<double>(near.size());
                }
                std::ranges::stable_sort(layer, {}, [&](Index cell) { return means[cell]; });
                for (size_t place = 0; place < layer.size(); ++place)
                    m_cells[layer[place]].x = static_cast<double>(place);
            }
            if (const size_t count = crossings(); count < fewest) {
                fewest = count;
                best = m_layers;
            }
        }
        m_layers = std::move(best);
    }

    /// How far from its middle a line may meet it.
    double reachOf(Index cell) const {
        return cell < m_boxes
                   ? std::max(m_cells[cell].size.width() / 2 - cornerRadius({{}, m_cells[cell].size}), 0.0)
                   : 0;
    }

    /// Where its lines would be straightest. A line may meet a wide box anywhere along its side.
    double wantedPlace(Index index) const {
        const Cell& cell = m_cells[index];
        double sum = 0;
        for (const std::vector<Index>& near : cell.near) {
            for (const Index other : near) {
                const double slack = reachOf(std::min(index, other)) * 0.8;
                const double away = m_cells[other].x - cell.x;
                sum += away - 0.7 * std::clamp(away, -slack, slack);
            }
        }
        return cell.x + sum / linesOf(index);
    }

    double linesOf(Index cell) const {
        return static_cast<double>(m_cells[cell].near[0].size() + m_cells[cell].near[1].size());
    }

    void placeAcross() {
        std::vector<double> wanted;
        std::vector<double> gaps;
        std::vector<double> weights;
        for (int round = 0; round < 5 * kRounds; ++round) {
            for (size_t i = 0; i < m_layers.size(); ++i) {
                const std::vector<Index>& layer = m_layers[round % 2 == 0 ? i : m_layers.size() - 1 - i];
                wanted.clear();
                gaps.clear();
                weights.clear();
                Index before = layer[0];
                for (const Index cell : layer) {
                    // A pull to the middle keeps the whole from leaning, which would waste its corners. The
                    // last rounds, without it, straighten the lines.
                    wanted.push_back(round == 0 ? 0 : wantedPlace(cell) * (round < 3 * kRounds ? 0.9 : 1));
                    gaps.push_back((m_cells[before].size.width() + m_cells[cell].size.width()) / 2 +
                                   (before < m_boxes && cell < m_boxes ? kBoxGap : kLineGap));
                    weights.push_back(linesOf(cell));
                    before = cell;
                }
                const std::vector<double> places = spreadOut(wanted, gaps, weights);
                for (size_t place = 0; place < layer.size(); ++place)
                    m_cells[layer[place]].x = places[place];
            }
        }
    }

    /// Lines that go far sideways get more room to do it in.
    void placeDown() {
        double top = 0;
        for (const std::vector<Index>& layer : m_layers) {
            double height = 0;
            double sideways = 0;
            for (const Index cell : layer) {
                height = std::max(height, m_cells[cell].size.height());
                for (const Index below : m_cells[cell].near[1])
                    sideways = std::max(sideways, std::abs(m_cells[below].x - m_cells[cell].x) -
                                                      reachOf(cell) - reachOf(below));
            }
            m_bands.emplace_back(0, top, 1, height);
            top += height + kLayerGap + std::min(sideways / 5, 30.0);
        }
    }

    /// By cell next to a box: where its line meets the box above it, and at twice the index plus 1 the box
    /// below.
    std::vector<double> placePorts() const {
        std::vector<double> ports(2 * m_cells.size());
        for (Index box = 0; box < m_boxes; ++box) {
            for (const int side : {0, 1}) {
                std::vector<Index> near = m_cells[box].near[side];
                if (near.empty())
                    continue;
                std::ranges::sort(near, {}, [&](Index cell) { return m_cells[cell].x; });
                const double reach = reachOf(box);
                const auto others = static_cast<double>(near.size() - 1);
                const double gap = std::min(kLineGap + 2, 2 * reach / std::max(others, 1.0));
                std::vector<double> wanted;
                wanted.reserve(near.size());
                for (const Index cell : near)
                    wanted.push_back(std::clamp(m_cells[cell].x - m_cells[box].x, -reach, reach));
                const std::vector<double> places =
                    spreadOut(wanted, std::vector(near.size(), gap), std::vector(near.size(), 1.0));
                for (size_t i = 0; i < near.size(); ++i) {
                    const double least = -reach + gap * static_cast<double>(i);
                    const double most = reach - gap * (others - static_cast<double>(i));
                    ports[2 * near[i] + 1 - side] =
                        m_cells[box].x + std::min(std::max(places[i], least), most);
                }
            }
        }
        return ports;
    }

    QPolygonF routeOf(const std::vector<Index>& chain, const std::vector<double>& ports) const {
        const auto bandOf = [&](Index cell) { return m_bands[m_cells[cell].layer]; };
        const double startX = ports[2 * chain[1]];
        const double endX = ports[2 * chain[chain.size() - 2] + 1];
        QPolygonF route({{startX, boxOf(chain[0]).bottom()}});
        if (bandOf(chain[0]).bottom() > route[0].y() + 0.01)
            lineTo(route, {startX, bandOf(chain[0]).bottom()});
        for (size_t i = 1; i + 1 < chain.size(); ++i) {
            // Between layers without labels, one long curve is smoother than two short ones.
            const QRectF band = bandOf(chain[i]);
            if (band.height() == 0)
                continue;
            swerveTo(route, {m_cells[chain[i]].x, band.top()}, {0, 1});
            lineTo(route, {m_cells[chain[i]].x, band.bottom()});
        }
        swerveTo(route, {endX, bandOf(chain.back()).top()}, {0, 1});
        lineTo(route, {endX, boxOf(chain.back()).top()});
        return route;
    }

    /// The first cells are the boxes.
    Index m_boxes;
    const std::vector<LayerLink>& m_links;
    std::vector<Cell> m_cells;
    /// By link: its cells, from the top.
    std::vector<std::vector<Index>> m_chains;
    /// By layer: its cells from the left, and the heights that it takes.
    std::vector<std::vector<Index>> m_layers;
    std::vector<QRectF> m_bands;
};

QRectF extentOf(const Layers& layers) {
    QRectF all;
    for (const QRectF& box : layers.boxes)
        all |= box;
    for (size_t i = 0; i < layers.routes.size(); ++i)
        all |= grown(layers.routes[i].boundingRect(), 0.5) | layers.labels[i];
    return all;
}

/// Adds the boxes that are still null, in rows below the others.
void addGrid(Layers& layers, const std::vector<QSizeF>& sizes) {
    const QRectF above = extentOf(layers);
    double area = 0;
    for (size_t i = 0; i < sizes.size(); ++i)
        area += layers.boxes[i].isNull() ? (sizes[i].width() + kBoxGap) * (sizes[i].height() + kBoxGap) : 0;
    const double right = above.left() + std::max(above.width(), std::sqrt(area * 2.5));
    QPointF next(above.left(), above.bottom() + kBoxGap);
    double bottom = next.y();
    for (size_t i = 0; i < sizes.size(); ++i) {
        if (!layers.boxes[i].isNull())
            continue;
        if (next.x() > above.left() && next.x() + sizes[i].width() / 2 > right)
            next = {above.left(), bottom + kBoxGap};
        layers.boxes[i] = {next, sizes[i]};
        next.rx() += sizes[i].width() + kBoxGap;
        bottom = std::max(bottom, layers.boxes[i].bottom());
    }
}

} // namespace

Layers layOutLayers(const std::vector<QSizeF>& sizes, std::vector<LayerLink> links, bool leftToRight) {
    std::vector<Index> placeOf(sizes.size(), kNone);
    for (const LayerLink& link : links)
        placeOf[link.from] = placeOf[link.to] = 0;
    std::vector<QSizeF> linked;
    for (size_t i = 0; i < sizes.size(); ++i) {
        if (placeOf[i] != kNone) {
            placeOf[i] = linked.size();
            linked.push_back(leftToRight ? sizes[i].transposed() : sizes[i]);
        }
    }
    for (LayerLink& link : links)
        link = {placeOf[link.from], placeOf[link.to], leftToRight ? link.label.transposed() : link.label};
    Layers layers = Layerer(linked, links).make();

    const auto turned = [&](const QRectF& box) { return leftToRight ? transposed(box) : box; };
    const std::vector<QRectF> boxes = std::exchange(layers.boxes, {});
    for (const Index place : placeOf)
        layers.boxes.push_back(place == kNone ? QRectF() : turned(boxes[place]));
    for (size_t i = 0; i < links.size(); ++i) {
        layers.labels[i] = turned(layers.labels[i]);
        for (QPointF& point : layers.routes[i])
            point = leftToRight ? point.transposed() : point;
    }
    addGrid(layers, sizes);

    const QRectF extent = extentOf(layers);
    layers.size = extent.size();
    for (QRectF& box : layers.boxes)
        box.translate(-extent.topLeft());
    for (size_t i = 0; i < links.size(); ++i) {
        layers.routes[i].translate(-extent.topLeft());
        layers.labels[i].translate(-extent.topLeft());
    }
    return layers;
}

} // namespace inspector
