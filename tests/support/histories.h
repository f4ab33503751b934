// Ways for tests to come by a history.
#pragma once

#include "history/graph.h"

#include <QByteArray>
#include <QStringList>

namespace testing {

/// Fails the whole test program if the bytes cannot be read.
inspector::HistoryPtr historyOf(const QByteArray& bytes);
/// JSON Lines for stacks written as "FRAME:Bottom/Top", separated by spaces. The frame may be left out.
QByteArray linesOf(const QString& stacks);
/// The recording of script-game, with its arguments separated by spaces.
QByteArray recordScript(const QString& script, const QStringList& environment = {});
/// The records that a recording or text holds.
std::string recordsOf(const QByteArray& bytes);

/// "Bottom/Top"
QString stackText(const inspector::History& history, inspector::Index top);
/// "From>To:kind*count" for each edge, separated by spaces, with nothing for the empty stack.
QString edgesText(const inspector::Graph& graph);
/// All that there is to say of each transition, a line each.
QStringList transitionsText(const inspector::History& history);
QString notesText(const inspector::History& history);

} // namespace testing
