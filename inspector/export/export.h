// Every export, for the window and the command line alike.
#pragma once

#include "base/result.h"
#include "diagram/layout/layout.h"
#include "words/diagram_labels.h"
#include "words/rows.h"

namespace inspector {

struct Flow;
struct ExportContext;

/// More for the web page, after its diagrams.
struct PageSection {
    std::string title;
    std::string text;
    /// Left out if it has no rows.
    TextTable table;
};

struct ExportOptions {
    /// Without one, every machine is exported.
    std::optional<std::string> machine;
    GraphFilter filter;
    /// Without one, pictures choose by the graph's size, and graph texts have every edge.
    std::optional<DiagramView> view;
    /// Without one, pictures show triggers and graph texts kinds.
    std::optional<EdgeLabels> labels;
    /// Counts and times, which a design document does without.
    bool figures = true;
    /// For the full graph; the map always is.
    bool leftToRight = false;
    bool dark = false;
    /// Image pixels for each pixel of the diagram, for PNG.
    double scale = 2;
    /// Show each state that has a picture as that picture: the storyboard.
    bool pictures = false;
    /// Empty: the game's name.
    std::string title;
    /// By machine.
    std::map<std::string, PlacedPositions> placed;
    /// May be null. Adds what was expected and what is not allowed, and grades the findings.
    std::shared_ptr<const Flow> flow;
    /// Run the rules, and mark their findings on the diagram. The HTML page lists them either way.
    bool findings = true;
    /// If there are any, diagrams show these graphs as they are, rather than those of the histories: a
    /// comparison, say.
    std::vector<Graph> graphs;
    std::vector<PageSection> sections;
};

struct ExportFormat {
    enum class Kind : uint8_t {
        /// The window's picture. It needs a QGuiApplication, and follows every option.
        Picture,
        /// The graph as text for another renderer. Theme, scale, pictures and positions mean nothing to it.
        Graph,
        /// Transitions or visits. It follows the machine and the time range only.
        Data,
    };
    /// As `--format` takes it: "mermaid".
    const char* name;
    /// Without the dot: "mmd".
    const char* extension;
    /// For a menu or a file dialog: "Mermaid state diagram".
    const char* description;
    const char* mimeType;
    Kind kind;
    /// The bytes are UTF-8 text.
    bool isText;
    /// For exportTo().
    std::optional<Error> (*write)(const ExportContext&);
};

const std::vector<ExportFormat>& exportFormats();
/// Null if there is none.
const ExportFormat* findExportFormat(std::string_view name);
/// By the extension, in upper or lower case, including synonyms such as ".gv". Null if there is none.
const ExportFormat* exportFormatOfFile(const QString& path);

/// Both are called on the exporting thread.
struct ExportObserver {
    /// Gets how much is done, from 0 to 1, often. Returning false cancels the export, which then fails.
    std::function<bool(double)> progress = [](double) { return true; };
    /// Gets what the user should know about an export that still succeeds: Graphviz is missing, say.
    std::function<void(const std::string&)> note = [](const std::string&) {};
};

/// Hands the bytes to `write` in pieces; if that returns false the export fails. Several histories are
/// merged. It blocks, so call it off the UI thread. Nothing is written if a choice is wrong, such as an
/// unknown state.
std::optional<Error> exportTo(const std::function<bool(std::string_view)>& write, const ExportFormat& format,
                              const std::vector<HistoryPtr>& histories, const ExportOptions& options = {},
                              const ExportObserver& observer = {});

} // namespace inspector
