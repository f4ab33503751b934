#include "gui/widgets/list_panel.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"

#include <QKeyEvent>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace inspector {
namespace {

constexpr int kDetailRole = Qt::UserRole;
constexpr int kWarnsRole = Qt::UserRole + 1;
constexpr int kMargin = 12;
constexpr int kPadding = 4;
constexpr int kIconWidth = 22;
constexpr int kMostWrappedLines = 5;

/// Breaks only at `separator`. A part too long for a line loses its middle, and so does the last line.
QStringList wrapped(const QFontMetrics& metrics, const QString& text, const QString& separator, int width) {
    QStringList lines;
    for (const QString& part : text.split(separator)) {
        if (lines.size() == kMostWrappedLines ||
            (!lines.isEmpty() && metrics.horizontalAdvance(lines.last() + separator + part) <= width))
            lines.last() += separator + part;
        else
            lines.append(part);
    }
    for (QString& line : lines)
        line = metrics.elidedText(line, Qt::ElideMiddle, width + 1);
    return lines;
}

class RowDelegate : public QStyledItemDelegate {
public:
    explicit RowDelegate(QListWidget* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        const int line = m_list->fontMetrics().height();
        if (!m_list->wordWrap())
            return {0, line + 2 * kPadding};
        const auto lines = linesOf(index, Qt::DisplayRole).size() + linesOf(index, kDetailRole).size();
        return {0, static_cast<int>(lines) * line + 2 * kPadding + 2};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyleOptionViewItem bare = option;
        initStyleOption(&bare, index);
        const QString text = std::exchange(bare.text, {});
        const QIcon icon = std::exchange(bare.icon, {});
        bare.features &= ~QStyleOptionViewItem::HasDecoration;
        bare.state &= ~QStyle::State_HasFocus;
        m_list->style()->drawControl(QStyle::CE_ItemViewItem, &bare, painter, m_list);

        const QFontMetrics metrics = m_list->fontMetrics();
        QRect area = option.rect.adjusted(kMargin, kPadding, -kMargin, -kPadding);
        icon.paint(painter, QRect(area.left(), area.top(), 16, metrics.height()));
        if (!icon.isNull() || bare.features.testFlag(QStyleOptionViewItem::HasCheckIndicator))
            area.setLeft(area.left() + kIconWidth);

        const QPalette palette = m_list->window()->palette();
        painter->save();
        const QColor detailColour =
            palette.color(index.data(kWarnsRole).toBool() ? QPalette::BrightText : QPalette::PlaceholderText);
        const auto draw = [&](const QString& line, const QColor& colour) {
            painter->setPen(colour);
            painter->drawText(area, Qt::TextSingleLine | Qt::TextDontClip, line);
        };
        if (m_list->wordWrap()) {
            for (const int role : {int{Qt::DisplayRole}, kDetailRole}) {
                for (const QString& line : linesOf(index, role)) {
                    draw(line, role == kDetailRole ? detailColour : palette.color(QPalette::Text));
                    area.translate(0, metrics.height());
                }
                area.translate(0, 2);
            }
        } else {
            QString detail = index.data(kDetailRole).toString();
            detail = detail.isEmpty() ? detail : " · " + detail;
            const int kept = std::min(metrics.horizontalAdvance(detail), area.width() / 2);
            const QString shown = metrics.elidedText(text, Qt::ElideMiddle, area.width() - kept);
            draw(shown, palette.color(QPalette::Text));
            area.setLeft(area.left() + metrics.horizontalAdvance(shown));
            draw(metrics.elidedText(detail, Qt::ElideMiddle, area.width() + 1), detailColour);
        }
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(palette.color(QPalette::Link));
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        painter->restore();
    }

private:
    QStringList linesOf(const QModelIndex& index, int role) const {
        return wrapped(m_list->fontMetrics(), index.data(role).toString(), role == kDetailRole ? " · " : " ",
                       m_list->viewport()->width() - 2 * kMargin - kIconWidth);
    }

    QListWidget* m_list;
};

class FittedList : public QListWidget {
public:
    explicit FittedList(int mostLines) : m_mostLines(mostLines) {}

    QSize sizeHint() const override {
        const int most = m_mostLines * (fontMetrics().height() + 2 * kPadding);
        int height = 0;
        for (int row = 0; row < count() && height < most; ++row)
            height += sizeHintForRow(row);
        return {200, std::min(height, most)};
    }

    QSize minimumSizeHint() const override { return {80, fontMetrics().height() + 2 * kPadding}; }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QListWidget::resizeEvent(event);
        if (event->size().width() != event->oldSize().width())
            updateGeometry();
    }

private:
    int m_mostLines;
};

} // namespace

ListPanel::ListPanel(const QString& name, const QString& title, Shape shape, int mostLines)
    : m_title(new ElidedLabel("", "muted")), m_below(new QVBoxLayout), m_placeholder(newLabel({}, "muted")),
      m_list(new FittedList(mostLines)) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* heading = new QFrame;
    heading->setObjectName("heading");
    heading->setFixedHeight(fontMetrics().height() + 13);
    m_heading = new QHBoxLayout(heading);
    m_heading->setContentsMargins(kMargin, 0, 6, 0);
    m_heading->addWidget(m_title, 1);
    m_title->setFont(headingFont(font()));
    setTitle(title);

    m_placeholder->setContentsMargins(kMargin, kPadding, kMargin, kPadding);
    m_placeholder->setMinimumWidth(1);
    m_placeholder->hide();
    m_list->setObjectName(name);
    m_list->setAccessibleName(title);
    m_list->setItemDelegate(new RowDelegate(m_list));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setWordWrap(shape == Shape::Paragraph);
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_list->installEventFilter(this);
    m_below->setContentsMargins(kMargin - 2, kPadding, kMargin - 2, kPadding);
    m_below->setSpacing(kPadding);

    QVBoxLayout* layout = newTightColumn(this);
    layout->addWidget(heading);
    layout->addSpacing(kPadding);
    layout->addWidget(m_placeholder);
    layout->addWidget(m_list, 1);
    layout->addStretch();
    layout->addLayout(m_below);

    connect(m_list, &QListWidget::clicked, this,
            [this](const QModelIndex& index) { emit rowChosen(index.row()); });
    connect(m_list, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        emit rowChecked(m_list->row(item), item->checkState() == Qt::Checked);
    });
    connect(m_list, &QWidget::customContextMenuRequested, this, [this](const QPoint& point) {
        if (m_list->currentItem())
            emit menuRequested(m_list->currentRow(), m_list->viewport()->mapToGlobal(point));
    });
}

void ListPanel::setRows(const std::vector<ListRow>& rows) {
    const QSignalBlocker quiet(this);
    const int count = static_cast<int>(rows.size());
    const bool resized = count != m_list->count();
    while (m_list->count() > count)
        delete m_list->takeItem(m_list->count() - 1);
    for (int i = 0; i < count; ++i) {
        QListWidgetItem* item = i < m_list->count() ? m_list->item(i) : new QListWidgetItem(m_list);
        const ListRow& row = rows[i];
        item->setText(row.text);
        item->setData(kDetailRole, row.detail);
        item->setData(Qt::AccessibleTextRole, row.text + ", " + row.detail);
        item->setData(kWarnsRole, row.warns);
        item->setToolTip(
            htmlOf(ToolTip{.lines = row.tip.isEmpty() ? QStringList{row.text, row.detail} : row.tip}));
        if (row.icon.cacheKey() != item->icon().cacheKey())
            item->setIcon(row.icon);
        if (row.checked)
            item->setCheckState(*row.checked ? Qt::Checked : Qt::Unchecked);
    }
    m_list->setVisible(count > 0);
    m_placeholder->setVisible(count == 0 && !m_placeholder->text().isEmpty());
    if (resized || m_list->wordWrap())
        m_list->updateGeometry();
}

bool ListPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && m_list->currentItem()) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            emit rowChosen(m_list->currentRow());
            return true;
        }
    }
    return QWidget::eventFilter(watched, event);
}

} // namespace inspector
