#include "gui/session/exporting.h"

#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "sources/saving/safe_file.h"
#include "sources/source.h"

#include <QClipboard>
#include <QFileInfo>
#include <QFutureWatcher>
#include <QGuiApplication>
#include <QMimeData>
#include <QtConcurrentRun>

namespace inspector {
namespace {

constexpr const char* kExportKey = "export";
constexpr const char* kSaveKey = "save";

/// Shows the job's progress, with a way to cancel it, and keeps the window open until it has ended. `report`
/// tells the user its result, and returns whether all was written.
template <class T, class Report>
void watchWriting(Workspace& workspace, const QFuture<T>& job, const CancelFlag& cancelled,
                  const QString& text, Report report) {
    auto* watcher = new QFutureWatcher<T>(&workspace);
    const QString key = QString("writing %1").arg(reinterpret_cast<quintptr>(watcher));
    const auto cancel = [cancelled] { *cancelled = true; };
    const auto showProgress = [&workspace, key, text, cancel](int percent) {
        workspace.notices().post(progressNotice(key, text, percent > 0 ? percent / 100.0 : -1, cancel));
    };
    QObject::connect(watcher, &QObject::destroyed, cancel);
    QObject::connect(watcher, &QFutureWatcherBase::progressValueChanged, watcher, showProgress);
    QObject::connect(watcher, &QFutureWatcherBase::finished, watcher, [&workspace, watcher, key, report] {
        watcher->deleteLater();
        workspace.notices().withdraw(key);
        workspace.endWriting(report(watcher->result()));
    });
    workspace.beginWriting();
    showProgress(0);
    watcher->setFuture(job);
}

void watchSaving(Workspace& workspace, const QFuture<SaveResult>& job, const CancelFlag& cancelled,
                 const QString& path, const std::function<void()>& saved) {
    const auto report = [&workspace, path, saved](const SaveResult& result) {
        if (result.saved)
            workspace.settings().addRecentFile(path);
        if (result.error.isEmpty())
            emit workspace.reported(result.saved ? "Saved " + path : "Saving was cancelled");
        else
            workspace.notices().postError(kSaveKey, result.error);
        // Once the workspace knows that the writing has ended.
        if (result.saved && saved)
            QMetaObject::invokeMethod(&workspace, saved, Qt::QueuedConnection);
        return result.saved;
    };
    workspace.notices().withdraw(kSaveKey);
    watchWriting(workspace, job, cancelled, "Saving " + QFileInfo(path).fileName(), report);
}

struct Outcome {
    SaveResult result;
    QStringList notes;
    /// For the clipboard.
    QByteArray bytes;
    QImage image;
};

QStringList inputsOf(const Session* session) {
    return session ? session->inputs() << session->profile().flowFile().path() : QStringList();
}

void writeExport(QPromise<Outcome>& promise, const ExportRequest& request, const QStringList& inputs,
                 const CancelFlag& cancelled) {
    Outcome outcome;
    promise.setProgressRange(0, 100);
    const ExportObserver observer{[&](double fraction) {
                                      promise.setProgressValue(static_cast<int>(100 * fraction));
                                      return !*cancelled;
                                  },
                                  [&](const std::string& note) { outcome.notes.append(sentence(note)); }};
    const auto produce = [&](const Write& write) -> std::optional<Error> {
        const std::optional<Error> error =
            exportTo(write, *request.format, request.histories, request.options, observer);
        return *cancelled ? Error{} : error;
    };
    if (request.path.isEmpty()) {
        const std::optional<Error> error = produce([&outcome](std::string_view bytes) {
            outcome.bytes.append(bytes.data(), std::ssize(bytes));
            return true;
        });
        outcome.result = SaveResult::of(error);
        if (std::string_view(request.format->name) == "png")
            outcome.image = QImage::fromData(outcome.bytes, "PNG");
    } else {
        outcome.result = saveFile({request.path, kindOfExport(request.format->name), inputs}, produce);
    }
    promise.addResult(outcome);
}

void copyToClipboard(const ExportFormat& format, const Outcome& outcome) {
    auto* data = new QMimeData;
    data->setData(format.mimeType, outcome.bytes);
    if (format.isText)
        data->setText(QString::fromUtf8(outcome.bytes));
    if (!outcome.image.isNull())
        data->setImageData(outcome.image);
    QGuiApplication::clipboard()->setMimeData(data);
}

bool reportExport(Workspace& workspace, const ExportRequest& request, const Outcome& outcome) {
    if (!outcome.result.saved) {
        if (outcome.result.error.isEmpty())
            emit workspace.reported("The export was cancelled");
        else
            workspace.notices().postError(kExportKey, outcome.result.error);
        return false;
    }
    if (!outcome.notes.isEmpty())
        workspace.notices().post({kExportKey, Notice::Level::Warning, outcome.notes.join(' ')});
    if (request.path.isEmpty()) {
        copyToClipboard(*request.format, outcome);
        emit workspace.reported(QString("Copied to the clipboard: ") + request.format->description);
    } else {
        emit workspace.reported("Exported " + request.path);
    }
    return true;
}

} // namespace

QString fileStemOf(const History& history) {
    QString stem = QFileInfo(QString::fromStdString(history.game.name)).completeBaseName().left(80);
    for (QChar& letter : stem) {
        if (!letter.isLetterOrNumber() && letter != '_')
            letter = '-';
    }
    return stem.isEmpty() ? "game" : stem;
}

void startExport(Workspace& workspace, const ExportRequest& request) {
    const auto cancelled = std::make_shared<std::atomic<bool>>(false);
    const QString target = request.path.isEmpty() ? "to the clipboard" : QFileInfo(request.path).fileName();
    const auto report = [&workspace, request](const Outcome& outcome) {
        return reportExport(workspace, request, outcome);
    };
    workspace.notices().withdraw(kExportKey);
    watchWriting(workspace, QtConcurrent::run(writeExport, request, inputsOf(workspace.current()), cancelled),
                 cancelled, "Exporting " + target, report);
}

void startSaving(Workspace& workspace, const Session& session, const QString& path,
                 const std::function<void()>& saved) {
    const auto cancelled = std::make_shared<std::atomic<bool>>(false);
    watchSaving(workspace, session.source().save(path, cancelled, inputsOf(&session)), cancelled, path,
                saved);
}

void startSavingRange(Workspace& workspace, const Session& session, const QString& path, int64_t fromNs,
                      int64_t toNs) {
    const auto cancelled = std::make_shared<std::atomic<bool>>(false);
    watchSaving(workspace, session.source().savePart(path, fromNs, toNs, cancelled, inputsOf(&session)),
                cancelled, path, {});
}

} // namespace inspector
