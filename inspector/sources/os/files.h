// What QFile cannot do with files and pipes.
#pragma once

#include <QFile>

namespace inspector {

/// Opens a file for reading, or the standard input for "-". Unlike QFile::open(), it does not wait for a
/// named pipe's writer. If it returns false, `errno` says why.
bool openInput(QFile& file, const QString& path);

struct InputPiece {
    /// Empty if nothing has come yet.
    QByteArray bytes;
    bool last = false;
    /// The `errno` that made it the last, or 0.
    int error = 0;
};
/// Returns what has come so far, where QFile::read() would wait until a pipe has given all that it asks for.
InputPiece readAvailable(const QFile& file);

/// The descriptor of ours that a path such as /dev/stdout or /dev/fd/3 stands for, else -1.
int descriptorNamedBy(const QString& path);
/// Through symbolic and hard links too. "-" as `other` is the standard input.
bool isSameFile(const QString& path, const QString& other);
/// Where an open file is now, given where it was. Empty if it has been deleted.
QString currentPath(const QFile& file, const QString& earlier);
/// Tells other processes that the file is being written, until it is closed.
void claim(const QFile& file);
bool isClaimed(const QFile& file);

bool standardInputIsTerminal();
/// Waits until what was written is on the disk. If it returns false, `errno` says why.
bool syncToDisk(const QFile& file);
/// Neither end blocks, and a program that we start inherits neither.
bool makePipe(int (&ends)[2]);

} // namespace inspector
