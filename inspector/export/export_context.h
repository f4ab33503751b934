// What a format's writer gets, and the writers. The table of all formats is in export.cpp.
#pragma once

#include "export/export.h"

namespace inspector {

/// Its choices have been checked.
struct ExportContext {
    const std::vector<HistoryPtr>& histories;
    const ExportOptions& options;
    const ExportObserver& observer;
    const std::function<bool(std::string_view)>& sink;

    bool includes(const std::string& machine) const {
        return !options.machine || machine == *options.machine;
    }
    /// One for each chosen machine, filtered, with the flow applied.
    std::vector<Graph> graphs() const;
    /// Tells how much is done; the error says that the export was cancelled.
    [[nodiscard]] std::optional<Error> report(double done) const;
    [[nodiscard]] std::optional<Error> write(std::string_view bytes) const;
    /// report(), then write().
    [[nodiscard]] std::optional<Error> write(std::string_view bytes, double done) const;
    /// Writes and empties `text` once it is long enough. `part` of history `run` is done.
    [[nodiscard]] std::optional<Error> flush(std::string& text, size_t run, double part) const;
};

std::optional<Error> writeSvg(const ExportContext& context);
std::optional<Error> writePng(const ExportContext& context);
std::optional<Error> writePdf(const ExportContext& context);
std::optional<Error> writeHtml(const ExportContext& context);
/// A row for each transition.
std::optional<Error> writeCsv(const ExportContext& context);
/// A slice for each visit, in the Trace Event format: a process for each run, and a thread for each instance.
std::optional<Error> writePerfetto(const ExportContext& context);
/// Graphs as text for other renderers, with one line for each edge. They hold no times, so the same
/// transitions give the same bytes.
std::optional<Error> writeDot(const ExportContext& context);
std::optional<Error> writeMermaid(const ExportContext& context);
std::optional<Error> writePlantUml(const ExportContext& context);

} // namespace inspector
