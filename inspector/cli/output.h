// Results go to stdout or a file, and messages to stderr.
#pragma once

#include "sources/saving/safe_file.h"

#include <string>
#include <string_view>
#include <vector>

namespace inspector::cli {

/// Prints "statescope: MESSAGE" on stderr, as one line that is safe for a terminal.
void printMessage(const std::string& message);
void printMessage(const QString& message);

inline bool isStandardOutput(const QString& path) {
    return path.isEmpty() || path == "-";
}
/// For a refusal before any work is done. If it returns false, it has told why.
[[nodiscard]] bool mayWrite(const Output& output);
/// Writes a result to a file, or to stdout. An existing file is replaced only by a
/// whole new one. On failure it tells why, and returns false.
[[nodiscard]] bool writeOutput(const Output& output, std::string_view bytes);
[[nodiscard]] bool streamOutput(const Output& output, const Produce& produce);
/// Writes to stdout, and returns the exit status: `status`, or kFailed if the text could not be written.
[[nodiscard]] int print(std::string_view text, int status = 0);

using Table = std::vector<std::vector<std::string>>;
/// Lines up the cells, made printable(). `alignments` has an 'l' or an 'r' for each column.
std::string formatTable(const Table& table, std::string_view alignments, std::string_view indent = {});

} // namespace inspector::cli
