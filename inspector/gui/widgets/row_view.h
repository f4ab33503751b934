// A table view for any number of rows. Qt's own keep data for each row, which stalls at millions.
#pragma once

#include <QHeaderView>

namespace inspector {

class ViewModel;

/// A cell's StyledText, which is what is painted.
constexpr int kStyledTextRole = Qt::UserRole + 1;
/// True for a cell that takes the rest of its row.
constexpr int kSpansRole = Qt::UserRole + 2;

class RowView : public QAbstractItemView {
    Q_OBJECT
public:
    /// The view model gives the theme.
    RowView(const ViewModel& viewModel, QAbstractItemModel* table, QWidget* parent = nullptr);

    QHeaderView* header() const { return m_header; }
    /// In the widths of a digit, from the first column on.
    void setColumnWidths(std::initializer_list<int> widths);
    /// Shown when there are no rows.
    void setPlaceholder(const QString& text);
    /// Selects a row, or with -1 none, without emitting rowChosen().
    void markRow(int row);
    /// -1 if none is selected.
    int markedRow() const { return selectionModel()->hasSelection() ? currentIndex().row() : -1; }
    /// Draws a line above a row, where the cursor is when no row is at it; -1 for none.
    void setLineAbove(int row);

    QRect visualRect(const QModelIndex& index) const override;
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;
    QModelIndex indexAt(const QPoint& point) const override;

signals:
    /// By mouse or key.
    void rowChosen(int row);
    /// By a double click, or by Enter.
    void rowOpened(int row);
    void menuRequested(int row, const QPoint& globalPosition);

protected:
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    int horizontalOffset() const override { return m_header->offset(); }
    int verticalOffset() const override { return 0; }
    bool isIndexHidden(const QModelIndex& index) const override {
        return m_header->isSectionHidden(index.column());
    }
    void setSelection(const QRect&, QItemSelectionModel::SelectionFlags) override {}
    QRegion visualRegionForSelection(const QItemSelection& selection) const override;
    void updateGeometries() override;
    void scrollContentsBy(int dx, int dy) override;
    void keyboardSearch(const QString&) override {}

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    int rowHeight() const { return fontMetrics().height() + 7; }
    int rowsInView() const { return std::max(1, viewport()->height() / rowHeight()); }
    int rowTop(int row) const;
    void choose(const QModelIndex& index);
    void paintRow(QPainter& painter, int row);

    const ViewModel& m_viewModel;
    QHeaderView* m_header;
    QString m_placeholder;
    int m_lineAbove = -1;
};

} // namespace inspector
