#include "base/text_encoding.h"

#include <utility>

namespace inspector {
namespace {

void appendUtf8(char32_t c, std::string& text) {
    const int trailing = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    constexpr unsigned kLead[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(kLead[trailing] | c >> 6 * trailing);
    for (int i = trailing; i-- > 0;)
        text += static_cast<char>(0x80 | (c >> 6 * i & 0x3F));
}

} // namespace

std::string_view Utf8Transcoder::feed(std::string_view bytes) {
    if (m_encoding == Encoding::Utf8)
        return bytes;
    m_pending += bytes;
    if (m_encoding == Encoding::Undecided) {
        if (m_pending.size() < 2)
            return {};
        if (m_pending.starts_with("\xFF\xFE") || (m_pending[0] != 0 && m_pending[1] == 0)) {
            m_encoding = Encoding::Utf16Le;
        } else if (m_pending.starts_with("\xFE\xFF") || (m_pending[0] == 0 && m_pending[1] != 0)) {
            m_encoding = Encoding::Utf16Be;
        } else {
            m_encoding = Encoding::Utf8;
            return m_text = std::exchange(m_pending, {});
        }
    }

    const size_t high = m_encoding == Encoding::Utf16Le ? 1 : 0;
    const auto unit = [&](size_t at) -> char32_t {
        return static_cast<unsigned char>(m_pending[at + high]) << 8 |
               static_cast<unsigned char>(m_pending[at + 1 - high]);
    };
    m_text.clear();
    size_t at = 0;
    for (; at + 2 <= m_pending.size(); at += 2) {
        char32_t c = unit(at);
        if (c >> 10 == 0xD800 >> 10) {
            if (at + 4 > m_pending.size())
                break;
            if (unit(at + 2) >> 10 == 0xDC00 >> 10) {
                at += 2;
                c = 0x10000 + ((c & 0x3FF) << 10 | (unit(at) & 0x3FF));
            }
        }
        appendUtf8(c >= 0xD800 && c <= 0xDFFF ? 0xFFFD : c, m_text);
    }
    m_pending.erase(0, at);
    return m_text;
}

std::string_view Utf8Transcoder::finish() {
    return m_encoding == Encoding::Undecided ? std::string_view(m_pending) : std::string_view();
}

std::string_view withoutBom(std::string_view text) {
    while (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    return text;
}

} // namespace inspector
