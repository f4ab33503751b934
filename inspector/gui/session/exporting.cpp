// Writes an export to a file that appears only when whole, or to the clipboard.
#include "gui/session/exporting.h"

#include "gui/session/workspace.h"
#include "sources/saving/safe_file.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QImage>
#include <QMimeData>
#include <QTimer>

namespace inspector {
namespace {

constexpr const char* kOutcomeKey = "export";
constexpr int kProgressMs = 100;

} // namespace

struct Exporting::Outcome {
    bool cancelled = false;
    QString error;
    QStringList notes;
    /// For the clipboard.
    QByteArray bytes;
    QImage image;
};

Exporting::~Exporting() {
    for (const Running& running : m_running)
        running.progress->cancelled = true;
}

void Exporting::start(const ExportRequest& request) {
    const auto running = m_running.emplace(m_running.end());
    const std::shared_ptr<Progress> progress = running->progress;
    const QString key = QString("export %1").arg(reinterpret_cast<quintptr>(progress.get()));
    const QString text =
        "Exporting " + (request.path.isEmpty() ? "to the clipboard" : QFileInfo(request.path).fileName());
    const auto showProgress = [this, key, text, progress] {
        m_workspace.notices().post(
            progressNotice(key, text, progress->fraction, [progress] { progress->cancelled = true; }));
    };
    m_workspace.notices().withdraw(kOutcomeKey);
    m_workspace.beginWriting();
    showProgress();
    auto* timer = new QTimer(&running->job);
    connect(timer, &QTimer::timeout, timer, showProgress);
    timer->start(kProgressMs);

    running->job.start([this, request, progress, key, running]() -> BackgroundJob::Finish {
        return [this, request, key, running, outcome = write(request, *progress)] {
            m_running.erase(running);
            m_workspace.notices().withdraw(key);
            tell(request, outcome);
            m_workspace.endWriting(outcome.error.isEmpty() && !outcome.cancelled);
        };
    });
}

Exporting::Outcome Exporting::write(const ExportRequest& request, Progress& progress) {
    Outcome outcome;
    const ExportObserver observer{[&](double fraction) {
                                      progress.fraction = fraction;
                                      return !progress.cancelled;
                                  },
                                  [&](const std::string& note) { outcome.notes.append(sentence(note)); }};
    std::optional<SafeFile> file;
    if (!request.path.isEmpty())
        file.emplace(request.path);
    const auto take = [&](std::string_view bytes) {
        if (!file)
            outcome.bytes.append(bytes.data(), static_cast<qsizetype>(bytes.size()));
        return !file || file->write(bytes);
    };
    const std::optional<Error> error =
        exportTo(take, *request.format, request.histories, request.options, observer);
    outcome.cancelled = progress.cancelled;
    if (file && !error && !outcome.cancelled)
        file->commit();
    if (file && !file->error().isEmpty())
        outcome.error = sentence(file->error());
    else if (error)
        outcome.error = sentence(error->message);
    else if (!file && std::string_view(request.format->name) == "png")
        outcome.image = QImage::fromData(outcome.bytes, "PNG");
    return outcome;
}

void Exporting::tell(const ExportRequest& request, const Outcome& outcome) {
    if (outcome.cancelled) {
        emit m_workspace.reported("The export was cancelled");
        return;
    }
    if (!outcome.error.isEmpty()) {
        m_workspace.notices().post({kOutcomeKey, Notice::Level::Error, outcome.error});
        return;
    }
    if (!outcome.notes.isEmpty())
        m_workspace.notices().post({kOutcomeKey, Notice::Level::Warning, outcome.notes.join(' ')});
    if (!request.path.isEmpty()) {
        emit m_workspace.reported("Exported " + request.path);
        return;
    }
    auto* data = new QMimeData;
    data->setData(request.format->mimeType, outcome.bytes);
    if (request.format->isText)
        data->setText(QString::fromUtf8(outcome.bytes));
    if (!outcome.image.isNull())
        data->setImageData(outcome.image);
    QGuiApplication::clipboard()->setMimeData(data);
    emit m_workspace.reported(QString("Copied to the clipboard: ") + request.format->description);
}

} // namespace inspector
