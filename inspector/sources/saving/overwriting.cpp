#include "sources/saving/overwriting.h"

#include "base/text_decoder.h"
#include "formats/stream_decoder.h"
#include "journal/journal_reader.h"
#include "sources/os/files.h"
#include "sources/saving/safe_file.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace inspector {
namespace {

/// A game's log may have much of its own before the first line of ours.
constexpr qint64 kBytesExamined = 1 << 20;

bool startsWithAny(std::string_view bytes, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [bytes](std::string_view start) { return bytes.starts_with(start); });
}

/// A script, or code for Linux, macOS or Windows.
bool isProgram(std::string_view start) {
    return startsWithAny(start, {"#!", "\177ELF", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE"}) ||
           (start.starts_with("MZ") && start.find('\0') != std::string_view::npos);
}

/// By its first key, so that one with a mistake further on counts too.
bool isFlowFile(std::string_view start) {
    const QString gap = R"((?:\s++|//[^\r\n]*+|/\*.*?\*/)*+)";
    const QRegularExpression opening(QString(R"re(\A\x{FEFF}?%1\{%1"(?:machines|rules)"%1:%1\{)re").arg(gap),
                                     QRegularExpression::DotMatchesEverythingOption);
    return opening.match(QString::fromStdString(TextDecoder().decode(start, true))).hasMatch();
}

bool hasJsonLines(std::string_view start) {
    // An export of ours may quote something that looks like such a line.
    if (startsWithAny(start, {"<?xml", "<!DOCTYPE html", "{\"displayTimeUnit\"", "digraph", "@startuml",
                              "stateDiagram", "---\ntitle: ", "run,transition,"}))
        return false;
    StreamDecoder decoder({});
    std::string records;
    decoder.feed(start, records);
    return !decoder.finish(records);
}

FileKind kindOf(std::string_view start) {
    // The rest of the magic number changes when a recording is copied as text.
    if (start.starts_with(recordingMagic().substr(0, 11)))
        return FileKind::Recording;
    if (statescope::journal::JournalReader::isJournal(start))
        return FileKind::Journal;
    if (isProgram(start))
        return FileKind::Program;
    if (isFlowFile(start))
        return FileKind::Flow;
    return hasJsonLines(start) ? FileKind::JsonLines : FileKind::Other;
}

QString nameOf(FileKind kind) {
    constexpr const char* kNames[] = {"a file",      "a recording",      "a history in JSON Lines",
                                      "a flow file", "a game's journal", "a program"};
    return kNames[static_cast<int>(kind)];
}

bool isAmong(const QString& path, const QStringList& files) {
    return std::ranges::any_of(files, [&path](const QString& file) { return isSameFile(path, file); });
}

} // namespace

void Output::addGame(const std::string& folder, const std::string& program,
                     const std::vector<std::string>& arguments) {
    const QDir base(QString::fromStdString(folder));
    gameFiles += base.filePath(QString::fromStdString(program));
    for (const std::string& argument : arguments) {
        const QString word = QString::fromStdString(argument);
        gameFiles += base.filePath(word);
        if (word.contains('='))
            gameFiles += base.filePath(word.section('=', 1));
    }
}

FileKind kindOfExport(std::string_view format) {
    return format == "jsonl" ? FileKind::JsonLines : FileKind::Other;
}

QString whyNotReplaceable(const Output& output) {
    if (isSpecialFile(output.path) || !QFileInfo(output.path).isFile())
        return {};
    const QString name = quotedPath(output.path);
    if (isAmong(output.path, output.inputs))
        return name + " is a source or another input, which the output would overwrite; choose another name";
    QFile file(output.path);
    const std::string start = file.open(QIODevice::ReadOnly) ? file.read(kBytesExamined).toStdString() : "";
    if (start.empty())
        return {};
    const FileKind kind = kindOf(start);
    if (kind == FileKind::Recording && isClaimed(file))
        return name + " is being recorded to by another command; choose another name";
    if (kind != FileKind::Other && kind != output.kind)
        return name + " is " + nameOf(kind) +
               ", which the output would overwrite; choose another name, or delete that file first";
    if (kind == FileKind::Other && isAmong(output.path, output.gameFiles))
        return name +
               " is on the game's command line, and the output would overwrite it; choose another name";
    return {};
}

} // namespace inspector
