// Reads text in the encodings that people's tools save it in.
#pragma once

#include <string>
#include <string_view>

namespace inspector {

/// Turns UTF-16 of either byte order, with or without a byte order mark, into UTF-8. Anything else passes
/// as it is. Marks are kept: see withoutBom().
class Utf8Transcoder {
public:
    /// Takes the next bytes, cut anywhere. The result lasts until the next call, and as long as `bytes`.
    std::string_view feed(std::string_view bytes);
    std::string_view finish();

private:
    enum class Encoding : char { Undecided, Utf8, Utf16Le, Utf16Be };
    Encoding m_encoding = Encoding::Undecided;
    std::string m_pending;
    std::string m_text;
};

std::string_view withoutBom(std::string_view text);

} // namespace inspector
