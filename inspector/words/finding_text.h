// What analysis/ has found, in words: findings, coverage, and how two runs differ.
#pragma once

#include "analysis/comparison.h"
#include "analysis/verdict.h"
#include "words/rows.h"

namespace inspector {

/// A triangle for a warning, a cross for an error, and a space.
Span severityMark(Severity severity);
/// "error in frame 50: MESSAGE [loop, 2 times]"
std::string findingLine(const Finding& finding);
/// "enemy 3, frame 50, src/enemy.cpp:57, 2 times"
std::string findingPlace(const History& history, const Finding& finding);
/// Its message, with the short names of the states.
std::string shortMessage(const History& history, const Finding& finding);
/// "Paused on this: MESSAGE (loop · frame 50 · enemy.cpp:57)", of its latest time.
std::string pausedOnText(const History& history, const Finding& finding);
/// "loop · 2 of 3 · frame 50 · enemy.cpp:57 · enemy Guard_137". `occurrence` is the repeat to tell of, or
/// kNone for them all.
std::string findingDetail(const History& history, const Finding& finding, Index occurrence);
/// "loop · frame 50 · 0:01.0 · 3 times in all"
std::string occurrenceText(const History& history, const Finding& finding, const When& at);

std::vector<Column> findingColumns(bool severalRuns);
/// `run` counts from 0, and `times` are the occurrences that are to be told of: at least one.
Row findingRow(const History& history, size_t run, const Finding& finding, const std::vector<When>& times);

/// "7 of 9 states (77 %)", rounded down so that 100 % means all.
std::string shareText(const CoverageShare& share);
std::string shortfallText(const CoverageShare& share);
/// What was never reached or taken, and the dead ends.
TextTable coverageTable(const std::vector<Coverage>& coverage);

/// "After 12 shared transitions, the first run has push Menu → Game and the second has no more."
std::string divergenceText(const Divergence& divergence, const History& first, const History& second);
/// The edges that were gained or lost.
TextTable changedEdgeTable(const Graph& graph);

} // namespace inspector
