#include "base/strings.h"

#include <QStringDecoder>

#include <algorithm>
#include <cctype>

namespace inspector {
namespace {

std::string unicodeEscape(unsigned char c) {
    return QString::asprintf("\\u%04x", c).toStdString();
}

std::string escaped(std::string_view bytes, bool json) {
    const std::string text = validUtf8(bytes);
    std::string out;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto c = static_cast<unsigned char>(text[i]);
        if (c == '\n')
            out += "\\n";
        else if (c == '\t')
            out += "\\t";
        else if (c < 0x20 || c == 0x7F)
            out += unicodeEscape(c);
        else if (c == 0xC2 && static_cast<unsigned char>(text[i + 1]) < 0xA0)
            out += unicodeEscape(static_cast<unsigned char>(text[++i]));
        else if (json && (c == '"' || c == '\\'))
            out += {'\\', text[i]};
        else
            out += text[i];
    }
    return out;
}

} // namespace

std::string validUtf8(std::string_view bytes) {
    QStringDecoder decode(QStringDecoder::Utf8,
                          QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    return QString(decode(QByteArrayView(bytes.data(), std::ssize(bytes)))).toStdString();
}

std::string_view withoutBom(std::string_view text) {
    while (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    return text;
}

std::string jsonString(std::string_view text) {
    return '"' + escaped(text, true) + '"';
}

std::string quotedName(std::string_view name) {
    const auto isWordCharacter = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); };
    const bool plain = !name.empty() && std::ranges::all_of(name, isWordCharacter);
    return plain ? std::string(name) : jsonString(name);
}

std::string printable(std::string_view text) {
    return escaped(text, false);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0)
            text += separator;
        text += parts[i];
    }
    return text;
}

std::string formatCount(uint64_t count) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

std::string countOf(uint64_t count, std::string_view noun) {
    return formatCount(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

} // namespace inspector
