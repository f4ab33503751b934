// Widens a table's columns to what they hold.
#pragma once

#include <QObject>

#include <functional>
#include <vector>

namespace inspector {

class RowView;

/// It looks at the rows around those in view. Columns only grow, so that they stand still as rows come and
/// go, and one that the user has resized is left alone.
class ColumnFitter : public QObject {
public:
    /// It becomes the view's child. `mostDigits` bounds a column, in the widths of a digit.
    ColumnFitter(RowView* view, int mostDigits);

    void fit();
    /// For other contents, which may need less room.
    void refit();

private:
    int neededWidth(int column) const;

    RowView* m_view;
    int m_mostDigits;
    /// What each column was last given, or -1.
    std::vector<int> m_given;
    bool m_mayShrink = true;
};

} // namespace inspector
