// Ways for tests to come by a history, and to word one for comparison.
#pragma once

#include "history/graph.h"
#include "support/puppets.h"

#include <QByteArray>
#include <QStringList>

namespace testing {

/// Fails the whole test program if the bytes cannot be read.
inspector::HistoryPtr historyOf(const QByteArray& bytes);
/// JSON Lines for stacks written as "FRAME:Bottom/Top", separated by spaces. The frame may be left out.
QByteArray linesOf(const QString& stacks);
/// The line that gives the machine of linesOf() a shape.
QByteArray shapeLine(const char* shape);
/// The records that a recording or text holds.
std::string recordsOf(const QByteArray& bytes);

/// "Bottom/Top"
QString pathOf(const inspector::History& history, inspector::Index top);
/// For an instance counted from 0 in the order that the history met them.
QString stackOf(const inspector::History& history, inspector::Index instance = 0);
/// For the machine's oldest open instance, else its last closed.
QString stackOfMachine(const inspector::History& history, std::string_view machine);
/// Each transition as "push Game/Pause", with a "!" before a forced one.
QStringList transitionsOf(const inspector::History& history);
/// "From>To:kind*count" for each edge, separated by spaces, with nothing for the empty stack.
QString edgesText(const inspector::Graph& graph);
/// All that there is to say of each transition, a line each.
QStringList transitionsText(const inspector::History& history);
/// Each log line, input and user's note as "SOURCE|POSITION|FRAME|TIME|DROPPED|TEXT"; the notes come last.
QStringList logText(const inspector::History& history);
QString notesText(const inspector::History& history);

} // namespace testing
