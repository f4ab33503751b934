// Decides whether an output may take the place of a file that is already there.
#pragma once

#include <QStringList>

#include <string>
#include <vector>

namespace inspector {

/// The kinds of file that only their own kind may replace, and all the others.
enum class FileKind : uint8_t { Other, Recording, JsonLines, Flow, Journal, Program };

/// A file that is about to be written.
struct Output {
    QString path;
    FileKind kind = FileKind::Other;
    /// The files that it is made from; "-" is the standard input.
    QStringList inputs;
    /// What a game's command line names, which the game may read.
    QStringList gameFiles;

    /// Relative paths are taken from `folder`, which may be empty.
    void addGame(const std::string& folder, const std::string& program,
                 const std::vector<std::string>& arguments);
};

/// For the export format with this name.
FileKind kindOfExport(std::string_view format);

/// The message that refuses the output; empty if it may be written. Files go by their content and their
/// identity, never by their names.
QString whyNotReplaceable(const Output& output);

} // namespace inspector
