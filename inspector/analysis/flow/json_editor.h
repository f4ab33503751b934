// Adds to and removes from JSON that people edit, and leaves every other byte as it is.
#pragma once

#include "analysis/flow/edited_json.h"

#include <QStringConverter>

#include <string>
#include <vector>

namespace inspector {

/// An item is a value, or a key with its value. Within it a line feed ends a line and a tab indents one; the
/// file's own line end and indentation take their place. This puts each of `items` on a line of its own.
std::string jsonBlock(const std::vector<std::string>& items, std::string_view brackets = "{}");
/// `lineBreak` includes the indentation of the item's first line.
std::string laidOut(std::string_view item, std::string_view lineBreak, std::string_view indentUnit);

/// Changes are gathered, and root() does not show them. One list or object may be changed once.
class JsonEditor {
public:
    /// Takes what parseEditedJson() accepts.
    static Result<JsonEditor> open(std::string_view bytes);

    const EditedJson& root() const { return m_root; }

    /// After the last item, and laid out like it. In an empty container, `ownLines` decides.
    void append(const EditedJson& container, const std::vector<std::string>& items, bool ownLines);
    void remove(const EditedJson& container, const EditedJson& child);
    bool hasComments(const EditedJson& container) const;

    /// The file with the changes, in its own encoding.
    std::string bytes() const;

private:
    struct Change {
        size_t begin;
        size_t end;
        std::string text;
    };

    JsonEditor() = default;
    void learnLayout();
    size_t lineStart(size_t at) const;
    std::string indentAt(size_t at) const;
    /// The offset of the comma after a child, or npos.
    size_t commaAfter(const EditedJson& child) const;
    /// Past the comments that follow `at` on its line.
    size_t pastRemarks(size_t at) const;
    std::string onLines(const std::vector<std::string>& items, const std::string& indent) const;
    void fill(const EditedJson& container, const std::vector<std::string>& items, bool ownLines);
    std::string encoded(std::string_view text) const;

    QStringConverter::Encoding m_encoding = QStringConverter::Utf8;
    /// The byte order mark, if any.
    std::string m_mark;
    /// UTF-8, but for what its comments may hold.
    std::string m_text;
    EditedJson m_root;
    std::vector<size_t> m_lineStarts;
    std::string m_lineEnd = "\n";
    std::string m_indentUnit = "  ";
    std::vector<Change> m_changes;
};

} // namespace inspector
