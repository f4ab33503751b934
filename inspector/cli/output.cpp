#include "cli/output.h"

#include "cli/command.h"
#include "sources/saving/safe_file.h"
#include "words/labels.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace inspector::cli {
namespace {

/// In a terminal's cells: East Asian characters and emoji take two, and combining marks none.
size_t widthOf(const std::string& text) {
    constexpr std::pair<uint, uint> kWide[] = {{0x1100, 0x115F},   {0x2E80, 0xA4CF},  {0xAC00, 0xD7A3},
                                               {0xF900, 0xFAFF},   {0xFF00, 0xFF60},  {0xFFE0, 0xFFE6},
                                               {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
    size_t width = 0;
    for (const uint c : QString::fromStdString(text).toUcs4()) {
        const auto holds = [c](const auto& range) { return c >= range.first && c <= range.second; };
        const QChar::Category category = QChar::category(c);
        if (category != QChar::Mark_NonSpacing && category != QChar::Other_Format)
            width += std::any_of(std::begin(kWide), std::end(kWide), holds) ? 2 : 1;
    }
    return width;
}

bool streamToStandardOutput(const std::function<void(const Write&)>& produce) {
    int error = 0;
    produce([&error](std::string_view bytes) {
        if (error == 0 && std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
            error = errno;
        return error == 0;
    });
    if (error == 0 && std::fflush(stdout) != 0)
        error = errno;
    // A reader that has seen enough, such as `head`, needs no message.
    if (error != 0 && error != EPIPE)
        tell("cannot write to the standard output: " + qt_error_string(error));
    return error == 0;
}

} // namespace

void tell(const std::string& message) {
    std::fputs(("statescope: " + printable(message) + '\n').c_str(), stderr);
}

void tell(const QString& message) {
    tell(message.toStdString());
}

bool writeOutput(const QString& path, std::string_view bytes) {
    return streamOutput(path, [bytes](const Write& write) { write(bytes); });
}

bool streamOutput(const QString& path, const std::function<void(const Write&)>& produce) {
    if (path.isEmpty() || path == "-")
        return streamToStandardOutput(produce);
    SafeFile file(path);
    produce([&file](std::string_view bytes) { return file.write(bytes); });
    if (!file.commit())
        tell(file.error());
    return file.error().isEmpty();
}

int print(std::string_view text, int status) {
    return writeOutput({}, text) ? status : kFailed;
}

std::string formatTable(const Table& table, std::string_view alignments, std::string_view indent) {
    // One very long name should not push every other row off the screen.
    constexpr size_t kWidestColumn = 48;
    std::vector<size_t> widths(alignments.size());
    for (const auto& row : table) {
        for (size_t i = 0; i < row.size(); ++i)
            widths.at(i) = std::max(widths.at(i), std::min(widthOf(printable(row[i])), kWidestColumn));
    }
    std::string text;
    for (const auto& row : table) {
        std::string line(indent);
        for (size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            const std::string padding(widths[i] - std::min(widthOf(cell), widths[i]), ' ');
            if (widths[i] > 0)
                line += (alignments[i] == 'r' ? padding + cell : cell + padding) + "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + '\n';
    }
    return text;
}

} // namespace inspector::cli
