// Lays out what is known of the transition at the cursor, and of a crash there, as rich text in which the
// game's own text is escaped.
#pragma once

#include "history/history.h"

#include <QString>

namespace inspector {

class ViewModel;
class CallStackCache;

struct DetailsPage {
    /// To a place in the source, or else to a watched value.
    struct Link {
        QString file;
        int line = 0;
        Index instance = kNone;
        Index series = kNone;
    };
    /// Of the first section, which has no heading in the text.
    QString title;
    QString html;
    /// A link's address is an index into these.
    std::vector<Link> links;
    bool hasCrash = false;
};

/// Until `callStacks` knows one in functions and lines, the page shows its addresses.
DetailsPage detailsPage(const ViewModel& model, CallStackCache& callStacks, bool reportsCrash);
/// The name of the anchor at a watched value of the selected instance.
QString anchorOfValue(Index series);

} // namespace inspector
