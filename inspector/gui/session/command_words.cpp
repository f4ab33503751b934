#include "gui/session/command_words.h"

#include <QDir>
#include <QFileInfo>

#include <QDir>

namespace inspector {
namespace {

bool isSpecial(QChar letter) {
    return letter.isSpace() || letter == '\'' || letter == '"' || letter == '\\';
}

} // namespace

Result<QStringList> splitWords(const QString& text) {
    QStringList words;
    std::optional<QString> word;
    QChar quote;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar letter = text[i];
        if (quote.isNull() && letter.isSpace()) {
            if (word)
                words.append(*word);
            word.reset();
            continue;
        }
        if (!word)
            word.emplace();
        if (letter == '\\' && quote != '\'' && i + 1 < text.size() && isSpecial(text[i + 1]))
            *word += text[++i];
        else if (!quote.isNull() && letter == quote)
            quote = QChar();
        else if (quote.isNull() && (letter == '\'' || letter == '"'))
            quote = letter;
        else
            *word += letter;
    }
    if (!quote.isNull())
        return Error{"a quote (" + QString(quote).toStdString() + ") is opened and never closed"};
    if (word)
        words.append(*word);
    return words;
}

QString joinWords(const QStringList& words) {
    QStringList quoted;
    for (QString word : words) {
        if (word.isEmpty() || std::ranges::any_of(word, isSpecial))
            word = '"' + word.replace('\\', "\\\\").replace('"', "\\\"") + '"';
        quoted.append(word);
    }
    return quoted.join(' ');
}

Result<QStringList> editorCommand(const QString& pattern, const QString& file, int line) {
    Result<QStringList> words = splitWords(pattern);
    if (!words)
        return words;
    if (words->isEmpty() || words->first().contains("{file}"))
        return Error{"the command must begin with the editor's program"};
    if (!pattern.contains("{file}"))
        words->append("{file}");
    // The file goes in last, and after the split, so that nothing in its name is taken for anything else.
    for (QString& word : *words)
        word.replace("{line}", QString::number(std::max(line, 1))).replace("{file}", file);
    return words;
}

QString findSourceFile(const QString& file, const QStringList& folders) {
    if (const QFileInfo direct(file); direct.isAbsolute() && direct.isFile())
        return direct.absoluteFilePath();
    // The longest end of the path that exists is the likeliest to be the same file.
    const QStringList parts = QString(file).replace('\\', '/').split('/', Qt::SkipEmptyParts);
    for (qsizetype first = 0; first < parts.size(); ++first) {
        for (const QString& start : folders) {
            if (start.isEmpty())
                continue;
            QDir folder(QFileInfo(start).absoluteFilePath());
            do {
                if (const QFileInfo found(folder.filePath(parts.mid(first).join('/'))); found.isFile())
                    return QDir::cleanPath(found.absoluteFilePath());
            } while (!folder.isRoot() && folder.cdUp());
        }
    }
    return {};
}

QString withHome(const QString& path) {
    return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

} // namespace inspector
