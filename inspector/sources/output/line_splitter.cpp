#include "sources/output/line_splitter.h"

#include "formats/text_limits.h"

#include <algorithm>
#include <utility>

namespace inspector {

void LineSplitter::feed(std::string_view bytes, const Take& take) {
    while (!bytes.empty()) {
        const size_t end =
            std::ranges::find_if(bytes, [](char c) { return c == '\n' || c == '\r'; }) - bytes.begin();
        if (end > 0 && std::exchange(m_afterReturn, false))
            m_line.clear();
        m_line += bytes.substr(0, std::min(end, kMaxLogLineSize + 1 - m_line.size()));
        if (end == bytes.size())
            return;
        if (bytes[end] == '\n')
            endLine(take);
        else
            m_afterReturn = true;
        bytes.remove_prefix(end + 1);
    }
}

void LineSplitter::flush(const Take& take) {
    if (!m_line.empty())
        endLine(take);
}

void LineSplitter::endLine(const Take& take) {
    m_hasCut = m_hasCut || m_line.size() > kMaxLogLineSize;
    take(cutTo(m_line, kMaxLogLineSize));
    m_line.clear();
    m_afterReturn = false;
}

} // namespace inspector
