// Turns a text file's bytes into UTF-8.
#pragma once

#include <QStringDecoder>
#include <QStringEncoder>

#include <string>
#include <string_view>

namespace inspector {

/// What stands in the text for bytes that are not valid.
constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

/// Qt tells the encoding from a byte order mark, or from the `{` that JSON begins with. The default is UTF-8.
class TextDecoder {
public:
    /// Takes the next bytes, cut anywhere. A few may be kept until the next call, unless these are the last.
    std::string decode(std::string_view bytes, bool last);
    bool sawInvalidBytes() const { return m_decoder.hasError(); }

private:
    QByteArray m_pending;
    QStringDecoder m_decoder;
    QStringEncoder m_encoder{QStringEncoder::Utf8};
};

} // namespace inspector
