#include "sources/saving/recorder.h"

#include "formats/recording.h"
#include "sources/saving/safe_file.h"
#include "sources/saving/spool.h"

#include <QFileInfo>
#include <QRandomGenerator>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace inspector {

Recorder::Recorder(const QString& path) : m_path(path) {
    const QFileInfo info(path);
    m_target = QFile::encodeName(info.isFile() ? info.canonicalFilePath() : path);
    if (isSpecialFile(path)) {
        m_descriptor = ::open(m_target.constData(), O_WRONLY | O_CLOEXEC);
        if (m_descriptor < 0)
            fail(errno);
    } else if (info.isDir()) {
        fail(EISDIR);
    } else if (info.exists() && !info.isWritable()) {
        fail(EACCES);
    } else if (const QByteArray probe = reserveName(".new-"); probe.isEmpty()) {
        fail(errno);
    } else {
        ::unlink(probe.constData());
    }
}

Recorder::~Recorder() {
    seal();
}

QByteArray Recorder::reserveName(const char* suffix) const {
    while (true) {
        QByteArray name = m_target + suffix +
                          QByteArray::number(QRandomGenerator::global()->bounded(0x100000, 0x1000000), 16);
        const int descriptor = ::open(name.constData(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            ::close(descriptor);
            return name;
        }
        if (errno != EEXIST)
            return {};
    }
}

void Recorder::append(std::string_view bytes) {
    if (!m_error.isEmpty())
        return;
    if (std::exchange(m_begun, true)) {
        write(bytes);
        return;
    }
    if (m_descriptor < 0) {
        m_draft = reserveName(".new-");
        if (!m_draft.isEmpty())
            m_descriptor = ::open(m_draft.constData(), O_WRONLY | O_CLOEXEC);
        if (m_descriptor < 0)
            return fail(errno);
    }
    if (write(recordingMagic()) && write(bytes) && !m_draft.isEmpty() && !takePlace())
        fail(errno);
}

bool Recorder::write(std::string_view bytes) {
    if (writeAll(m_descriptor, bytes) != bytes.size())
        fail(errno);
    return m_error.isEmpty();
}

bool Recorder::takePlace() {
    if (struct stat old{}; ::stat(m_target.constData(), &old) == 0) {
        ::fchmod(m_descriptor, old.st_mode & 0777);
        const QByteArray aside = reserveName(".previous-");
        if (aside.isEmpty())
            return false;
        if (std::rename(m_target.constData(), aside.constData()) != 0) {
            const int error = errno;
            ::unlink(aside.constData());
            errno = error;
            return false;
        }
        m_previous = aside;
    }
    m_inPlace = std::rename(m_draft.constData(), m_target.constData()) == 0;
    return m_inPlace;
}

void Recorder::seal() {
    if (m_descriptor < 0 || (m_begun && !write(recordingSeal())))
        return;
    // The old file goes only once the new one is safely on the disk.
    if (!m_previous.isEmpty() && ::fsync(m_descriptor) != 0)
        return fail(errno);
    if (::close(std::exchange(m_descriptor, -1)) != 0 && errno != EINTR)
        return fail(errno);
    if (!m_previous.isEmpty())
        ::unlink(m_previous.constData());
}

void Recorder::fail(int error) {
    m_error = cannotWrite(m_path, error);
    if (m_descriptor >= 0)
        ::close(std::exchange(m_descriptor, -1));
    if (!m_inPlace && !m_draft.isEmpty())
        ::unlink(m_draft.constData());
    if (m_previous.isEmpty()) {
        if (m_inPlace)
            m_error += ". The file holds what was recorded until then";
        return;
    }
    const QByteArray partial = m_target + ".partial-" + m_previous.right(6);
    const bool kept = m_inPlace && std::rename(m_target.constData(), partial.constData()) == 0;
    if (std::rename(m_previous.constData(), m_target.constData()) == 0)
        m_error += ". The file that was there is unchanged";
    else
        m_error += ". The file that was there is now " + quotedPath(QFile::decodeName(m_previous));
    if (kept)
        m_error += ", and " + quotedPath(QFile::decodeName(partial)) + " holds what was recorded until then";
}

} // namespace inspector
