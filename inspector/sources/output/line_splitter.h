// Divides what a program prints into the lines that a terminal would be left showing.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace inspector {

/// LF ends a line. Text after a CR takes the place of what came before it, as a progress bar means it to.
/// A line is cut to kMaxLogLineSize.
class LineSplitter {
public:
    using Take = std::function<void(std::string_view line)>;

    void feed(std::string_view bytes, const Take& take);
    /// Takes a line that has no newline yet.
    void flush(const Take& take);
    bool hasCut() const { return m_hasCut; }

private:
    void endLine(const Take& take);

    std::string m_line;
    bool m_afterReturn = false;
    bool m_hasCut = false;
};

} // namespace inspector
