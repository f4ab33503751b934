#include "base/cutting.h"

namespace inspector {

std::string_view cutTo(std::string_view text, size_t size) {
    for (int back = 0; back < 3 && size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80; ++back)
        --size;
    return text.substr(0, size);
}

QString abridged(const QString& text, qsizetype head, qsizetype tail) {
    if (text.size() <= head + tail)
        return text;
    const bool splitsHead = head > 0 && text[head].isLowSurrogate();
    const bool splitsTail = tail > 0 && text[text.size() - tail].isLowSurrogate();
    return text.left(splitsHead ? head - 1 : head) + "…" + text.right(splitsTail ? tail - 1 : tail);
}

} // namespace inspector
