// Reads a recording, a journal or JSON Lines, from a file or a pipe.
#include "formats/stream_decoder.h"
#include "journal/journal_reader.h"
#include "sources/feed.h"
#include "sources/saving/spool.h"

#include <QFileInfo>
#include <QSocketNotifier>
#include <QTimer>

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace inspector {
namespace {

using statescope::journal::JournalReader;

constexpr size_t kPiece = size_t{256} * 1024;
constexpr size_t kMagicSize = sizeof statescope::journal::kMagic;

class FileFeed : public Feed {
public:
    explicit FileFeed(const QString& path)
        : Feed(path == "-" ? Source::Type::Pipe : Source::Type::File, path),
          m_decoder(path == "-" ? std::string() : QFileInfo(path).completeBaseName().toStdString()) {}

    ~FileFeed() override {
        delete m_notifier;
        if (m_descriptor > STDIN_FILENO)
            ::close(m_descriptor);
    }

    void stop() override {
        if (!isOver() && !history().machines().empty()) {
            addNote("Reading was stopped before the end.");
            addEnd(format::EndKind::Unknown);
        }
        finish();
    }

private:
    void begin() override {
        // Without blocking, or a named pipe that nobody writes yet could not be cancelled.
        m_descriptor = state().path == "-" ? STDIN_FILENO
                                           : ::open(QFile::encodeName(state().path).constData(),
                                                    O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        struct stat info {};
        if (m_descriptor < 0 || ::fstat(m_descriptor, &info) != 0)
            return cannotRead(errno == ENOENT ? "there is no such file; check the path"
                                              : qt_error_string(errno));
        if (S_ISDIR(info.st_mode))
            return cannotRead("it is a folder; name a recording, a crash journal or a JSON Lines file");
        if (S_ISREG(info.st_mode)) {
            state().type = Source::Type::File;
            m_size = info.st_size;
            return readFile();
        }
        state().type = Source::Type::Pipe;
        m_notifier = new QSocketNotifier(m_descriptor, QSocketNotifier::Read, this);
        connect(m_notifier, &QSocketNotifier::activated, this,
                [this] { m_notifier->setEnabled(readPiece()); });
        follow();
    }

    void cannotRead(const QString& cause) { fail("cannot read " + subject() + ": " + cause); }

    /// A piece at a time, so that the thread can be told to stop in between.
    void readFile() {
        if (!isOver() && readPiece())
            QTimer::singleShot(0, this, &FileFeed::readFile);
    }

    /// Returns whether there may be more. A pipe is drained even once the feed is over, or its writer would
    /// block.
    bool readPiece() {
        m_piece.resize(kPiece);
        const ssize_t count = ::read(m_descriptor, m_piece.data(), m_piece.size());
        if (count < 0) {
            if (errno == EINTR || errno == EAGAIN)
                return true;
            cannotRead(qt_error_string(errno));
            return false;
        }
        if (isOver())
            return count > 0;
        m_done += count;
        if (m_size > 0) {
            state().progress = std::min(1.0, static_cast<double>(m_done) / static_cast<double>(m_size));
            publishSoon();
        }
        take({m_piece.data(), static_cast<size_t>(count)}, count == 0);
        return count > 0 && !m_journal;
    }

    void take(std::string_view bytes, bool last) {
        if (!m_recognised) {
            m_start += bytes;
            if (m_start.size() < kMagicSize && !last)
                return;
            m_recognised = true;
            bytes = m_start;
            if (JournalReader::isJournal(bytes)) {
                if (state().type == Source::Type::File && m_descriptor != STDIN_FILENO)
                    return openJournal(state().path);
                m_journalCopy = std::make_unique<QTemporaryFile>();
            }
        }
        if (m_journalCopy)
            copyJournal(bytes, last);
        else
            decode(bytes, last);
    }

    void decode(std::string_view bytes, bool last) {
        m_records.clear();
        m_decoder.feed(bytes, m_records);
        const std::optional<Error> error = last ? m_decoder.finish(m_records) : std::nullopt;
        state().damaged = m_decoder.damaged();
        commit(m_records);
        if (error)
            cannotRead(QString::fromStdString(error->message));
        else if (last)
            finish();
    }

    /// A journal is not read in order, so one that comes through a pipe must be put down first.
    void copyJournal(std::string_view bytes, bool last) {
        if (m_done > statescope::journal::kMaxJournalSize)
            cannotRead("it is too large to be a journal");
        else if ((!m_journalCopy->isOpen() && !m_journalCopy->open()) ||
                 writeAll(m_journalCopy->handle(), bytes) != bytes.size())
            cannotRead("the journal does not fit into a temporary file; give its path instead");
        else if (last)
            openJournal(m_journalCopy->fileName());
    }

    void openJournal(const QString& path) {
        state().type = Source::Type::Journal;
        state().progress = -1;
        m_journal = std::make_unique<JournalReader>();
        if (m_journal->open(QFile::encodeName(path).constData()))
            readJournal();
        else
            cannotRead(m_journal->error());
    }

    void readJournal() {
        const statescope::journal::Batch batch = m_journal->read(m_cursor);
        if (!commit(batch.records))
            return;
        if (batch.failed)
            return journalFailed(m_journal->error());
        if (batch.more)
            QTimer::singleShot(0, this, &FileFeed::readJournal);
        else
            finish();
    }

    int m_descriptor = -1;
    QSocketNotifier* m_notifier = nullptr;
    uint64_t m_size = 0;
    uint64_t m_done = 0;
    std::string m_piece;
    /// The first bytes, held until they tell whether this is a journal.
    std::string m_start;
    bool m_recognised = false;

    StreamDecoder m_decoder;
    std::string m_records;

    std::unique_ptr<QTemporaryFile> m_journalCopy;
    std::unique_ptr<JournalReader> m_journal;
    format::JournalCursor m_cursor{};
};

} // namespace

std::unique_ptr<Feed> makeFileFeed(const QString& path) {
    return std::make_unique<FileFeed>(path);
}

} // namespace inspector
