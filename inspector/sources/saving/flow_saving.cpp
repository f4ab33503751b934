#include "sources/saving/flow_saving.h"

#include <QFileInfo>

#include <algorithm>
#include <mutex>

namespace inspector {

Result<std::string> readFlowFile(const QString& path) {
    const auto cannotRead = [&path](const QString& cause) {
        return Error{("cannot read the flow file " + quotedPath(path) + ": " + cause).toStdString()};
    };
    const QFileInfo info(path);
    if (info.exists() && !info.isFile())
        return cannotRead("it is not a regular file");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return cannotRead(file.errorString());
    return file.read(std::min<qint64>(file.size(), kMaxFlowFileSize + 1)).toStdString();
}

SaveResult editFlowFile(const Output& output, IfMissing ifMissing, const FlowEdit& edit) {
    // Or the second of two quick edits would undo the first.
    static std::mutex editing;
    const std::scoped_lock lock(editing);

    if (const QString refusal = whyNotReplaceable(output); !refusal.isEmpty())
        return {.error = refusal};
    const bool creates =
        ifMissing == IfMissing::Create && !isSpecialFile(output.path) && QFileInfo(output.path).size() == 0;
    const Result<std::string> before = creates ? Result<std::string>("{}\n") : readFlowFile(output.path);
    if (!before)
        return SaveResult::of(Error{before.error()});
    const Result<std::string> after = edit(*before);
    if (!after)
        return SaveResult::of(
            Error{"the flow file was left as it is: " + output.path.toStdString() + ':' + after.error()});
    return *after == *before ? SaveResult{.saved = true} : saveFile(output, contentOf(*after));
}

SaveResult updateFlowFile(const Output& output, const std::vector<HistoryPtr>& histories,
                          FlowUpdate& update) {
    return editFlowFile(output, IfMissing::Fail, [&](std::string_view bytes) -> Result<std::string> {
        Result<FlowUpdate> made = updateFlow(bytes, histories);
        if (!made)
            return Error{made.error()};
        update = std::move(*made);
        return update.bytes;
    });
}

} // namespace inspector
