// Lays out what is known of the transition at the cursor, as rich text in which the game's own text is
// escaped.
#pragma once

#include "history/history.h"

#include <QString>

namespace inspector {

class ViewModel;
struct CallStack;

struct DetailsPage {
    struct Location {
        QString file;
        int line = 0;
    };
    /// Of the first section, which has no heading in the text.
    QString title;
    QString html;
    /// A link's address is an index into these.
    std::vector<Location> links;
};

/// The context whose call stack the page shows, or null.
const Context* contextWithCalls(const ViewModel& model);
/// `calls` is that call stack in functions and lines; while it is null the page shows addresses.
DetailsPage detailsPage(const ViewModel& model, const CallStack* calls);

} // namespace inspector
