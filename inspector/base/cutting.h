// Cuts over-long text, never inside a character.
#pragma once

#include <QString>

#include <string_view>

namespace inspector {

/// At most `size` bytes of UTF-8.
std::string_view cutTo(std::string_view text, size_t size);
/// Its first `head` and last `tail` code units with "…" between, or all of it if it has no more.
QString abridged(const QString& text, qsizetype head, qsizetype tail = 0);

} // namespace inspector
