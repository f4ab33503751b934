// The exports that need no Qt.
#pragma once

#include "history/graph.h"

#include <functional>

namespace inspector {

/// Graphs as text for other renderers, with one line for each edge. They hold no times, so the same
/// transitions give the same bytes. `title` may be empty.
std::string dotOf(const std::vector<Graph>& graphs, std::string_view title);
std::string mermaidOf(const std::vector<Graph>& graphs, std::string_view title);
std::string plantUmlOf(const std::vector<Graph>& graphs, std::string_view title);

/// What to write of some runs, and where to.
struct DataExport {
    std::vector<HistoryPtr> histories;
    /// Without one, every machine.
    std::optional<std::string> machine;
    /// Only the time range counts.
    GraphFilter filter;
    /// Takes the next piece, and how much of the work is done, from 0 to 1. False stops the writer.
    std::function<bool(std::string_view, double)> write;

    bool wants(const History& history, Index machineIndex) const {
        return !machine || history.machine(machineIndex).name == *machine;
    }
    /// Hands `text` on and empties it, once it is a piece's worth. `part` of run `run` is done.
    bool flush(std::string& text, size_t run, double part) const {
        if (text.size() < 1 << 16)
            return true;
        const bool goOn =
            write(text, (static_cast<double>(run) + part) / static_cast<double>(histories.size()));
        text.clear();
        return goOn;
    }
};

/// A row for each transition.
void writeCsv(const DataExport& data);
/// A slice for each visit, in the Trace Event format: a process for each run, and a thread for each instance.
void writePerfetto(const DataExport& data);
/// writeJsonLines() for each run in turn, with the instances numbered on so that the runs stay apart.
void writeJoinedJsonLines(const DataExport& data);

} // namespace inspector
