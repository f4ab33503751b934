#include "analysis/flow/json_editor.h"

#include "base/strings.h"

#include <QStringDecoder>
#include <QStringEncoder>

#include <algorithm>
#include <utility>

namespace inspector {
namespace {

constexpr size_t kNowhere = std::string::npos;

bool isLineEnd(char c) {
    return c == '\r' || c == '\n';
}

std::string onOneLine(const std::vector<std::string>& items) {
    std::string line;
    for (const char c : joined(items, ", ")) {
        if (c == '\n' && line.ends_with(','))
            line += ' ';
        else if (c != '\n' && c != '\t')
            line += c;
    }
    return line;
}

} // namespace

std::string jsonBlock(const std::vector<std::string>& items, std::string_view brackets) {
    if (items.empty())
        return std::string(brackets);
    return brackets[0] + laidOut('\n' + joined(items, ",\n"), "\n\t", "\t") + '\n' + brackets[1];
}

std::string laidOut(std::string_view item, std::string_view lineBreak, std::string_view indentUnit) {
    std::string text;
    for (const char c : item) {
        if (c == '\n' || c == '\t')
            text += c == '\n' ? lineBreak : indentUnit;
        else
            text += c;
    }
    return text;
}

Result<JsonEditor> JsonEditor::open(std::string_view bytes) {
    JsonEditor editor;
    const QByteArrayView view(bytes.data(), std::ssize(bytes));
    editor.m_encoding = QStringConverter::encodingForData(view, u'{').value_or(QStringConverter::Utf8);
    std::string text(bytes);
    if (editor.m_encoding != QStringConverter::Utf8) {
        QStringDecoder decoder(editor.m_encoding, QStringConverter::Flag::ConvertInitialBom);
        text = QString(decoder(view)).toStdString();
    }
    editor.m_text = withoutBom(text);
    editor.m_mark = text.substr(0, text.size() - editor.m_text.size());
    if (editor.bytes() != bytes)
        return Error{"1:1: some bytes are not valid text, and would be lost; save the file as UTF-8"};
    Result<EditedJson> root = parseEditedText(editor.m_text);
    if (!root)
        return Error{root.error()};
    editor.m_root = std::move(*root);
    editor.learnLayout();
    return editor;
}

void JsonEditor::learnLayout() {
    m_lineStarts = {0};
    for (size_t at = 0; at < m_text.size(); ++at) {
        if (isLineEnd(m_text[at]) && m_text.compare(at, 2, "\r\n") != 0)
            m_lineStarts.push_back(at + 1);
    }
    if (const size_t first = m_text.find_first_of("\r\n"); first != kNowhere)
        m_lineEnd = m_text.substr(first, m_lineStarts[1] - first);
    for (const EditedJson* outer = &m_root; !outer->children.empty(); outer = outer->children.data()) {
        const std::string around = indentAt(outer->begin);
        if (const std::string inner = indentAt(outer->children[0].begin); inner.size() > around.size()) {
            m_indentUnit = inner.substr(around.size());
            break;
        }
    }
}

size_t JsonEditor::lineStart(size_t at) const {
    return *(std::ranges::upper_bound(m_lineStarts, at) - 1);
}

std::string JsonEditor::indentAt(size_t at) const {
    const size_t start = lineStart(at);
    return m_text.substr(start, m_text.find_first_not_of(" \t", start) - start);
}

size_t JsonEditor::commaAfter(const EditedJson& child) const {
    const size_t next = skipBlanks(m_text, child.end);
    return m_text[next] == ',' ? next : kNowhere;
}

size_t JsonEditor::pastRemarks(size_t at) const {
    for (;;) {
        const size_t next = m_text.find_first_not_of(" \t", at);
        const size_t past = skipComment(m_text, next);
        if (past == next)
            return isLineEnd(m_text[next]) ? next : at;
        at = past;
    }
}

std::string JsonEditor::onLines(const std::vector<std::string>& items, const std::string& indent) const {
    return laidOut('\n' + joined(items, ",\n"), m_lineEnd + indent, m_indentUnit);
}

void JsonEditor::append(const EditedJson& container, const std::vector<std::string>& items, bool ownLines) {
    if (items.empty())
        return;
    if (container.children.empty()) {
        fill(container, items, ownLines);
        return;
    }
    const EditedJson& last = container.children.back();
    const size_t comma = commaAfter(last);
    const size_t after = comma == kNowhere ? last.end : comma + 1;
    const size_t at = pastRemarks(after);
    const bool beginsWithContainer = lineStart(last.begin) == lineStart(container.valueBegin);
    // A comment must stay beside the item that it is about.
    if (beginsWithContainer && m_text.find_first_not_of(" \t", after) >= at) {
        m_changes.push_back({last.end, last.end, ", " + onOneLine(items)});
        return;
    }
    if (comma == kNowhere)
        m_changes.push_back({last.end, last.end, ","});
    const std::string indent = indentAt(last.begin) + (beginsWithContainer ? m_indentUnit : "");
    m_changes.push_back({at, at, onLines(items, indent) + (comma == kNowhere ? "" : ",")});
}

void JsonEditor::fill(const EditedJson& container, const std::vector<std::string>& items, bool ownLines) {
    const size_t close = container.end - 1;
    const size_t at = m_text.find_last_not_of(" \t\r\n", close - 1) + 1;
    const bool spansLines = lineStart(close) != lineStart(container.valueBegin);
    const bool fileIsOneLine = &container != &m_root && lineStart(m_root.end) == lineStart(m_root.begin);
    if (!spansLines && (!ownLines || fileIsOneLine)) {
        m_changes.push_back({at, at, onOneLine(items)});
        return;
    }
    const std::string indent = indentAt(container.valueBegin);
    std::string text = onLines(items, indent + m_indentUnit);
    if (lineStart(close) == lineStart(at))
        text += m_lineEnd + indent;
    m_changes.push_back({at, at, std::move(text)});
}

void JsonEditor::remove(const EditedJson& container, const EditedJson& child) {
    const bool isFirst = &child == container.children.data();
    size_t begin = child.begin;
    size_t end = child.end;
    if (const size_t comma = commaAfter(child); comma == end) {
        ++end;
    } else if (comma != kNowhere || !isFirst) {
        const size_t removed = comma != kNowhere ? comma : commaAfter(*(&child - 1));
        m_changes.push_back({removed, removed + 1, {}});
    }
    const size_t before = m_text.find_last_not_of(" \t", begin - 1) + 1;
    const size_t after = m_text.find_first_not_of(" \t", end);
    const bool beginsLine = before == lineStart(begin);
    if (beginsLine && isLineEnd(m_text[after])) {
        begin = before;
        end = after + (m_text.compare(after, 2, "\r\n") == 0 ? 2 : 1);
    } else if (beginsLine && after == container.end - 1 && !hasComments(container)) {
        begin = m_text.find_last_not_of(" \t\r\n", begin - 1) + 1;
    } else if (beginsLine || isFirst) {
        end = after;
    } else {
        begin = before;
    }
    m_changes.push_back({begin, end, {}});
}

bool JsonEditor::hasComments(const EditedJson& container) const {
    const auto hasSlash = [this](size_t from, size_t to) {
        return std::string_view(m_text).substr(from, to - from).find('/') != kNowhere;
    };
    size_t at = container.valueBegin;
    for (const EditedJson& child : container.children) {
        if (hasSlash(std::exchange(at, child.end), child.begin))
            return true;
    }
    return hasSlash(at, container.end);
}

std::string JsonEditor::bytes() const {
    std::vector<Change> changes = m_changes;
    std::ranges::stable_sort(changes, {}, &Change::begin);
    std::string text = m_mark;
    size_t at = 0;
    for (const Change& change : changes) {
        text.append(m_text, at, change.begin - at).append(change.text);
        at = change.end;
    }
    return encoded(text.append(m_text, at));
}

std::string JsonEditor::encoded(std::string_view text) const {
    if (m_encoding == QStringConverter::Utf8)
        return std::string(text);
    QStringDecoder decoder(QStringConverter::Utf8, QStringConverter::Flag::ConvertInitialBom);
    const QString decoded = decoder(QByteArrayView(text.data(), std::ssize(text)));
    QStringEncoder encoder(m_encoding);
    return QByteArray(encoder(decoded)).toStdString();
}

} // namespace inspector
