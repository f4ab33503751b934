#include "gui/panels/column_fitter.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/styled_text.h"

#include <QScrollBar>

namespace inspector {

ColumnFitter::ColumnFitter(RowView* view, int mostDigits)
    : QObject(view), m_view(view), m_mostDigits(mostDigits) {
    const auto fitSoon = throttled(this, 300, [this] { fit(); });
    connect(view->model(), &QAbstractItemModel::rowsInserted, this, fitSoon);
    connect(view->model(), &QAbstractItemModel::modelReset, this, fitSoon);
    connect(view->model(), &QAbstractItemModel::dataChanged, this, fitSoon);
    connect(view->verticalScrollBar(), &QScrollBar::valueChanged, this, fitSoon);
}

int ColumnFitter::neededWidth(int column) const {
    constexpr int kRowsAround = 25;
    constexpr int kMargins = 18;
    const QAbstractItemModel& table = *m_view->model();
    const QFontMetrics metrics = m_view->fontMetrics();
    const QString mark = m_view->header()->isSortIndicatorShown() ? " ▾" : "";
    int widest = metrics.horizontalAdvance(table.headerData(column, Qt::Horizontal).toString() + mark) - 4;
    const QScrollBar& bar = *m_view->verticalScrollBar();
    const int end = std::min(table.rowCount(), bar.value() + bar.pageStep() + kRowsAround);
    for (int row = std::max(bar.value() - kRowsAround, 0); row < end; ++row) {
        if (table.index(row, column).data(kSpansRole).toBool())
            continue;
        const auto text = table.index(row, column).data(kStyledTextRole).value<StyledText>();
        const auto swatches =
            std::ranges::count_if(text, [](const Span& span) { return span.swatch != kNone; });
        widest = std::max(widest, metrics.horizontalAdvance(displayText(text)) +
                                      static_cast<int>(swatches) * metrics.height());
    }
    return std::min(widest, m_mostDigits * metrics.horizontalAdvance('0')) + kMargins;
}

void ColumnFitter::fit() {
    QHeaderView* header = m_view->header();
    m_given.resize(header->count(), -1);
    int last = header->count() - 1;
    while (last > 0 && header->isSectionHidden(last))
        --last;
    // The last column stretches, so its size says nothing of the user.
    m_given[last] = -1;
    for (int column = 0; column < last; ++column) {
        int& given = m_given[column];
        if (header->isSectionHidden(column) || (given >= 0 && given != header->sectionSize(column)))
            continue;
        header->resizeSection(column, std::max(neededWidth(column), m_mayShrink ? 0 : given));
        given = header->sectionSize(column);
    }
    m_mayShrink = false;
}

void ColumnFitter::refit() {
    m_mayShrink = true;
    fit();
}

} // namespace inspector
