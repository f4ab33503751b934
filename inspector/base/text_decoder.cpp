#include "base/text_decoder.h"

namespace inspector {

std::string TextDecoder::decode(std::string_view bytes, bool last) {
    constexpr qsizetype kLongestCharacter = 4;
    m_pending.append(bytes.data(), std::ssize(bytes));
    if (!m_decoder.isValid()) {
        if (m_pending.size() < kLongestCharacter && !last)
            return {};
        m_decoder = QStringDecoder(
            QStringConverter::encodingForData(m_pending, u'{').value_or(QStringConverter::Utf8));
    }
    // Qt 6.4 drops the byte after an invalid sequence that ends a piece, so a piece ends on ASCII if it can.
    qsizetype size = m_pending.size();
    while (!last && size > 0 && m_pending.size() - size < kLongestCharacter &&
           (m_pending[size - 1] & 0x80) != 0)
        --size;
    const QString text = m_decoder(QByteArrayView(m_pending).first(size));
    m_pending.remove(0, size);
    return QByteArray(m_encoder(text)).toStdString();
}

} // namespace inspector
