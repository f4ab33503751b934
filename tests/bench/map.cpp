// `bench-map FILE`: times and weighs the way from a recording's history to the laid-out map.
#include "diagram/layout/layout.h"
#include "measure.h"
#include "support/read_history.h"

#include <QFile>
#include <QGuiApplication>

#include <malloc.h>

namespace {

double heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

} // namespace

int main(int argc, char** argv) {
    using namespace inspector;
    const QGuiApplication application(argc, argv);
    QFile file(QGuiApplication::arguments().value(1));
    if (!file.open(QIODevice::ReadOnly))
        return std::fputs("Usage: bench-map RECORDING\n", stderr), 2;
    const Result<HistoryPtr> history = readHistory(file.readAll().toStdString());
    if (!history)
        return std::fprintf(stderr, "bench-map: %s\n", history.error().c_str()), 2;

    std::vector<double> times;
    std::vector<double> sizes;
    for (int attempt = 0; attempt < 9; ++attempt) {
        const double startBytes = heapBytes();
        const int64_t startNs = bench::nowNs();
        const Graph graph = buildGraph({*history}, (*history)->machine(0).name);
        const Scene scene = makeScene(graph, {.view = DiagramView::Map});
        const Layout layout = layOut(scene);
        times.push_back(static_cast<double>(bench::nowNs() - startNs) / 1e6);
        sizes.push_back(heapBytes() - startBytes);
        if (attempt == 0)
            bench::report("states", static_cast<double>(graph.nodes.size()));
    }
    bench::report("milliseconds", bench::percentile(times, 50));
    bench::report("bytes", bench::percentile(sizes, 50));
    return 0;
}
