// The details, and under them the history of the watched value that was chosen there.
#pragma once

#include <QSplitter>

namespace inspector {

class DetailsView;
class ValueView;

class DetailsPanel : public QSplitter {
public:
    /// Both become its children.
    DetailsPanel(DetailsView* details, ValueView* value);
};

} // namespace inspector
