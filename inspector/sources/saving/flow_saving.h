// Reads a flow file's bytes, and changes them in place.
#pragma once

#include "analysis/flow/flow_edits.h"
#include "sources/saving/safe_file.h"

namespace inspector {

/// The error is a whole message. Of a file that is too large, enough is read for parseFlow() to say so.
Result<std::string> readFlowFile(const QString& path);

/// One of the changes of analysis/flow/flow_edits.h.
using FlowEdit = std::function<Result<std::string>(std::string_view bytes)>;
enum class IfMissing : uint8_t { Fail, Create };
/// A file that has a mistake, or that the edit does not change, is not written. Any thread may call it.
SaveResult editFlowFile(const Output& output, IfMissing ifMissing, const FlowEdit& edit);
/// That, with updateFlow().
SaveResult updateFlowFile(const Output& output, const std::vector<HistoryPtr>& histories, FlowUpdate& update);

} // namespace inspector
