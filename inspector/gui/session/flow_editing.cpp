#include "gui/session/flow_editing.h"

#include "analysis/flow/learning.h"
#include "base/strings.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "sources/saving/flow_saving.h"

#include <QFileInfo>
#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace inspector {
namespace {

constexpr const char* kNoticeKey = "flowWriting";

struct Written {
    SaveResult result;
    /// For the status bar; the file's name follows it.
    std::string report;
    /// For a banner; may be empty.
    QString warning;
};

void startWriting(Workspace& workspace, const Session& session, const QString& path,
                  const std::function<Written(const Output&)>& write) {
    auto* job = new QFutureWatcher<Written>(&workspace);
    QObject::connect(
        job, &QFutureWatcherBase::finished, job, [&workspace, job, path, profile = &session.profile()] {
            job->deleteLater();
            const Written written = job->result();
            if (written.result.saved) {
                profile->setFlowFile(path);
                emit workspace.reported(QString::fromStdString(printable(written.report)) +
                                        QFileInfo(path).fileName());
                if (!written.warning.isEmpty())
                    workspace.notices().post(
                        {.key = kNoticeKey, .level = Notice::Level::Warning, .text = written.warning});
            } else {
                workspace.notices().postError(kNoticeKey, written.result.error);
            }
            workspace.endWriting(written.result.saved);
        });
    workspace.notices().withdraw(kNoticeKey);
    workspace.beginWriting();
    job->setFuture(
        QtConcurrent::run(write, Output{.path = path, .kind = FileKind::Flow, .inputs = session.inputs()}));
}

QString partialBarriersText(const std::vector<HistoryPtr>& histories) {
    const std::vector<PartialBarrier> partial = partialBarriers(histories);
    if (partial.empty())
        return {};
    const std::string more = " `statescope learn` tells of " + formatCount(partial.size() - 1) + " more.";
    return QString::fromStdString(printable(partial[0].text) + '.' + (partial.size() > 1 ? more : ""));
}

} // namespace

void startLearning(Workspace& workspace, const Session& session, const QString& path,
                   const std::vector<HistoryPtr>& histories) {
    startWriting(workspace, session, path, [histories](const Output& output) {
        return Written{.result = saveFile(output, contentOf(writeFlow(learnFlow(histories)))),
                       .report = "Wrote ",
                       .warning = partialBarriersText(histories)};
    });
}

void startUpdating(Workspace& workspace, const Session& session, const std::vector<HistoryPtr>& histories) {
    startWriting(workspace, session, session.profile().flowFile().path(), [histories](const Output& output) {
        FlowUpdate update;
        const SaveResult result = updateFlowFile(output, histories, update);
        QStringList warnings{partialBarriersText(histories)};
        if (!update.notes.empty())
            warnings.append(sentence(update.notes[0]));
        return Written{.result = result,
                       .report = update.added.empty()
                                     ? "Nothing to add to "
                                     : "Made " + countOf(update.added.size(), "addition") + " to ",
                       .warning = warnings.join(' ').trimmed()};
    });
}

void startIgnoring(Workspace& workspace, const Session& session, const QString& path,
                   const std::vector<Ignoring>& ignorings) {
    // A file that has gone missing must not come back with nothing else in it.
    const IfMissing ifMissing =
        path == session.profile().flowFile().path() ? IfMissing::Fail : IfMissing::Create;
    startWriting(workspace, session, path, [ignorings, ifMissing](const Output& output) {
        const auto ignore = [&ignorings](std::string_view bytes) {
            Result<std::string> edited = std::string(bytes);
            for (size_t i = 0; edited && i < ignorings.size(); ++i)
                edited = withIgnoring(*edited, ignorings[i]);
            return edited;
        };
        const std::string more =
            ignorings.size() > 1 ? " and " + formatCount(ignorings.size() - 1) + " more" : "";
        return Written{.result = editFlowFile(output, ifMissing, ignore),
                       .report = "Ignoring " + ignoringText(ignorings.front()) + more + " in "};
    });
}

void stopIgnoring(Workspace& workspace, const Session& session, const Ignoring& ignoring) {
    startWriting(workspace, session, session.profile().flowFile().path(), [ignoring](const Output& output) {
        const auto show = [&ignoring](std::string_view bytes) { return withoutIgnoring(bytes, ignoring); };
        return Written{.result = editFlowFile(output, IfMissing::Fail, show),
                       .report = "No longer ignoring " + ignoringText(ignoring) + " in "};
    });
}

} // namespace inspector
