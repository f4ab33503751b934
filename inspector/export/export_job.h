// What a format's writer gets, and the writers that need Qt. The table of all formats is in export.cpp.
#pragma once

#include "export/export.h"

namespace inspector {

/// Its choices have been checked.
struct ExportJob {
    const std::vector<HistoryPtr>& histories;
    const ExportOptions& options;
    const ExportObserver& observer;
    const std::function<bool(std::string_view)>& sink;

    /// One for each chosen machine, filtered, with the flow applied.
    std::vector<Graph> graphs() const;
    /// Tells how much is done; the error says that the export was cancelled.
    [[nodiscard]] std::optional<Error> report(double done) const;
    void note(const std::string& message) const;
    [[nodiscard]] std::optional<Error> write(std::string_view bytes) const;
    [[nodiscard]] std::optional<Error> write(const QByteArray& bytes) const;
};

std::optional<Error> writeSvg(const ExportJob& job);
std::optional<Error> writePng(const ExportJob& job);
std::optional<Error> writePdf(const ExportJob& job);
std::optional<Error> writeHtml(const ExportJob& job);

} // namespace inspector
