#include "gui/widgets/row_view.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/styled_text.h"

#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>

#include <utility>

namespace inspector {
namespace {

constexpr int kCellMargin = 10;

class Header : public QHeaderView {
public:
    Header(const ViewModel& viewModel, QWidget* parent)
        : QHeaderView(Qt::Horizontal, parent), m_viewModel(viewModel) {}

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        const Theme& theme = m_viewModel.theme();
        painter->fillRect(rect, theme.header);
        if (rect.right() < width() - 1)
            painter->fillRect(rect.right(), rect.top() + 6, 1, rect.height() - 12, theme.controlHover);
        const bool sorted = isSortIndicatorShown() && sortIndicatorSection() == section;
        StyledText title{{model()->headerData(section, Qt::Horizontal).toString().toStdString(),
                          sorted ? Tone::Plain : Tone::Dim}};
        if (sorted)
            title.push_back({sortIndicatorOrder() == Qt::AscendingOrder ? " ▴" : " ▾"});
        painter->setFont(font());
        paintText(*painter, rect.adjusted(kCellMargin, 0, -2, 0), title, theme);
    }

    void paintEvent(QPaintEvent* event) override {
        QHeaderView::paintEvent(event);
        QPainter(viewport()).fillRect(length() - offset(), 0, width(), height(), m_viewModel.theme().header);
    }

private:
    const ViewModel& m_viewModel;
};

} // namespace

RowView::RowView(const ViewModel& viewModel, QAbstractItemModel* table, QWidget* parent)
    : QAbstractItemView(parent), m_viewModel(viewModel), m_header(new Header(viewModel, this)) {
    setFrameShape(NoFrame);
    setAutoScroll(false);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    QAbstractItemView::setModel(table);
    m_header->setModel(table);
    m_header->setStretchLastSection(true);
    const auto refresh = [this] {
        updateGeometries();
        viewport()->update();
    };
    connect(table, &QAbstractItemModel::rowsInserted, this, refresh);
    connect(table, &QAbstractItemModel::rowsRemoved, this, refresh);
    connect(table, &QAbstractItemModel::modelReset, this, refresh);
    connect(m_header, &QHeaderView::sectionResized, this, refresh);
    connect(&viewModel, &ViewModel::themeChanged, this, [this] {
        m_header->viewport()->update();
        viewport()->update();
    });
}

void RowView::setColumnWidths(std::initializer_list<int> widths) {
    int column = 0;
    for (const int digits : widths)
        m_header->resizeSection(column++, digits * fontMetrics().horizontalAdvance('0'));
}

void RowView::setPlaceholder(const QString& text) {
    if (std::exchange(m_placeholder, text) != text)
        viewport()->update();
}

void RowView::markRow(int row) {
    if (row == markedRow())
        return;
    if (row < 0)
        selectionModel()->clear();
    else
        selectionModel()->setCurrentIndex(model()->index(row, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowView::setLineAbove(int row) {
    if (std::exchange(m_lineAbove, row) != row)
        viewport()->update();
}

int RowView::rowTop(int row) const {
    // Rows far out of view are all put just outside it, so that no pixel count overflows.
    return std::clamp(row - verticalScrollBar()->value(), -2, rowsInView() + 2) * rowHeight();
}

QRect RowView::visualRect(const QModelIndex& index) const {
    if (!index.isValid())
        return {};
    return {m_header->sectionViewportPosition(index.column()), rowTop(index.row()),
            m_header->sectionSize(index.column()), rowHeight()};
}

void RowView::scrollTo(const QModelIndex& index, ScrollHint) {
    if (index.isValid())
        verticalScrollBar()->setValue(
            std::clamp(verticalScrollBar()->value(), index.row() - rowsInView() + 1, index.row()));
}

QModelIndex RowView::indexAt(const QPoint& point) const {
    if (point.y() < 0)
        return {};
    return model()->index(verticalScrollBar()->value() + point.y() / rowHeight(),
                          std::max(0, m_header->logicalIndexAt(point.x())));
}

QModelIndex RowView::moveCursor(CursorAction action, Qt::KeyboardModifiers) {
    const int last = model()->rowCount() - 1;
    const int marked = markedRow();
    const int above = marked >= 0 ? marked - 1 : m_lineAbove - 1;
    const int below = marked >= 0 ? marked + 1 : m_lineAbove;
    const int row = action == MoveUp         ? above
                    : action == MoveDown     ? below
                    : action == MovePageUp   ? above - rowsInView() + 1
                    : action == MovePageDown ? below + rowsInView() - 1
                    : action == MoveHome     ? 0
                    : action == MoveEnd      ? last
                                             : marked;
    return last < 0 ? QModelIndex() : model()->index(std::clamp(row, 0, last), 0);
}

QRegion RowView::visualRegionForSelection(const QItemSelection& selection) const {
    QRegion region;
    for (const QItemSelectionRange& range : selection)
        region += QRect(0, rowTop(range.top()), viewport()->width(), range.height() * rowHeight());
    return region;
}

void RowView::updateGeometries() {
    const int headerHeight = rowHeight() + 2;
    if (viewportMargins().top() != headerHeight)
        setViewportMargins(0, headerHeight, 0, 0);
    m_header->setGeometry(viewport()->x(), viewport()->y() - headerHeight, viewport()->width(), headerHeight);
    verticalScrollBar()->setRange(0, std::max(0, model()->rowCount() - rowsInView()));
    verticalScrollBar()->setPageStep(rowsInView());
    horizontalScrollBar()->setRange(0, std::max(0, m_header->length() - viewport()->width()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    horizontalScrollBar()->setSingleStep(rowHeight());
}

void RowView::scrollContentsBy(int, int) {
    m_header->setOffset(horizontalScrollBar()->value());
    viewport()->update();
}

void RowView::paintEvent(QPaintEvent* event) {
    const Theme& theme = m_viewModel.theme();
    QPainter painter(viewport());
    painter.fillRect(event->rect(), theme.window);
    painter.setFont(font());
    const int first = verticalScrollBar()->value();
    const int end = std::min(model()->rowCount(), first + event->rect().bottom() / rowHeight() + 1);
    for (int row = first + event->rect().top() / rowHeight(); row < end; ++row)
        paintRow(painter, row);
    if (model()->rowCount() == 0) {
        painter.setPen(theme.mutedText);
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
    } else if (m_lineAbove >= 0) {
        const int y = std::min(rowTop(m_lineAbove),
                               m_lineAbove - first <= rowsInView() ? viewport()->height() - 1 : INT_MAX);
        painter.fillRect(0, y - 1, viewport()->width(), 2, theme.link);
    }
}

void RowView::paintRow(QPainter& painter, int row) {
    const Theme& theme = m_viewModel.theme();
    if (row == markedRow()) {
        painter.fillRect(0, rowTop(row), viewport()->width(), rowHeight(), theme.selection);
        painter.fillRect(0, rowTop(row), hasFocus() ? 4 : 2, rowHeight(), theme.link);
    }
    for (int column = 0; column < m_header->count(); ++column) {
        if (m_header->isSectionHidden(column))
            continue;
        const QModelIndex index = model()->index(row, column);
        const bool spans = index.data(kSpansRole).toBool();
        QRect cell = visualRect(index);
        if (spans)
            cell.setRight(std::max(cell.right(), viewport()->width() - 1));
        paintText(painter, cell.adjusted(kCellMargin, 0, -2, 0),
                  index.data(kStyledTextRole).value<StyledText>(), theme);
        if (spans)
            break;
    }
}

void RowView::choose(const QModelIndex& index) {
    if (!index.isValid())
        return;
    markRow(index.row());
    scrollTo(index);
    QStringList cells;
    for (int column = 0; column < m_header->count(); ++column) {
        if (!m_header->isSectionHidden(column))
            cells.append(index.siblingAtColumn(column).data().toString());
    }
    setAccessibleDescription(cells.join(", "));
    emit rowChosen(index.row());
}

void RowView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        choose(indexAt(event->pos()));
}

void RowView::mouseMoveEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (event->buttons() == Qt::LeftButton && index.row() != markedRow())
        choose(index);
}

void RowView::mouseDoubleClickEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    if (event->button() == Qt::LeftButton && index.isValid())
        emit rowOpened(index.row());
}

void RowView::keyPressEvent(QKeyEvent* event) {
    static const std::pair<int, CursorAction> kMoves[] = {
        {Qt::Key_Up, MoveUp},     {Qt::Key_Down, MoveDown}, {Qt::Key_PageUp, MovePageUp},
        {Qt::Key_Home, MoveHome}, {Qt::Key_End, MoveEnd},   {Qt::Key_PageDown, MovePageDown}};
    for (const auto& [key, action] : kMoves) {
        if (event->key() == key) {
            choose(moveCursor(action, event->modifiers()));
            return;
        }
    }
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && markedRow() >= 0)
        emit rowOpened(markedRow());
    else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        QAbstractScrollArea::keyPressEvent(event); // NOLINT(bugprone-parent-virtual-call): only to scroll
    else
        event->ignore();
}

void RowView::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const QModelIndex index = byMouse ? indexAt(event->pos()) : model()->index(markedRow(), 0);
    if (!index.isValid())
        return;
    choose(index);
    if (markedRow() >= 0)
        emit menuRequested(markedRow(), byMouse ? event->globalPos()
                                                : viewport()->mapToGlobal(visualRect(index).bottomRight()));
}

} // namespace inspector
