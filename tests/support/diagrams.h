// Histories to draw and export, and the means to compare what a consumer found with what was played.
#pragma once

#include "export/export.h"
#include "support/histories.h"

#include <QRgb>

namespace testing {

/// From tests/fixtures/histories: "pingus", "sfml-book".
inspector::HistoryPtr fixtureHistory(const QString& name);
/// One JSON line. `more` holds further members, each with a comma before it.
QByteArray lineOf(const QString& machine, int second, const QStringList& stack, const QByteArray& more = {});
/// The lines for stacks such as "Menu|Game|Game Pause", one a second at 60 frames a second.
QByteArray play(const QString& stacks, const QString& machine = "screens");
/// Every kind of edge, two loops on one state, a forced transition, a declared state, and a `duplicate`.
QByteArray variedPlay();

/// Those of tests/fixtures/awkward-names.json.
QStringList awkwardNames();
/// Each name in turn replaces the one before.
inspector::HistoryPtr tourOf(const QStringList& names, const QString& machine = "screens");
/// Names with characters that cannot be shown or of great length, each with the text that stands for it.
QList<std::pair<QString, QString>> unshowableNames();

constexpr QRgb kPictureColour = 0xFFFF00FF;
/// Gives each visited state a picture of 64 by 36 pixels in kPictureColour.
inspector::HistoryPtr withPictures(const inspector::HistoryPtr& history);

inspector::Result<QByteArray> exportBytes(const inspector::ExportFormat& format,
                                          const std::vector<inspector::HistoryPtr>& histories,
                                          const inspector::ExportOptions& options = {},
                                          const inspector::ExportObserver& observer = {});
/// The tests end at once if the export fails.
QByteArray exported(const char* format, const std::vector<inspector::HistoryPtr>& histories,
                    const inspector::ExportOptions& options = {});

/// "Menu -> Game: push ×2", with "*" for the empty stack.
QString edgeText(const QString& from, const QString& to, const QString& label);
/// The edges of every machine, sorted.
QStringList playedEdges(const std::vector<inspector::HistoryPtr>& histories);
QStringList sorted(QStringList texts);

/// What a renderer drew.
struct Drawn {
    /// The lines of one name are joined by newlines.
    QStringList names;
    /// Of each name; it grows downwards.
    QList<double> heights;
    /// From edgeText(), sorted.
    QStringList edges;

    /// Each of these names is drawn lower than the one before.
    bool descends(const QStringList& path) const;
};
Drawn drawnByGraphviz(const QByteArray& dot);

/// The ways through the two fixture histories, which must read downwards.
QStringList mainPathOf(const QString& fixture);

} // namespace testing
