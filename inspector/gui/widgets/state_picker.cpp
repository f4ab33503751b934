#include "gui/widgets/state_picker.h"

#include "gui/widgets/look.h"

#include <QAbstractItemView>
#include <QAction>
#include <QCompleter>
#include <QKeyEvent>
#include <QStringListModel>
#include <QStyledItemDelegate>

namespace inspector {
namespace {

constexpr int kMostRows = 12;
constexpr int kMostLetters = 80;
/// A list of thousands is as wide as its first names.
constexpr int kMeasuredRows = 200;

} // namespace

StatePicker::StatePicker(const char* name, const QString& accessibleName)
    : m_model(new QStringListModel(this)), m_completer(new QCompleter(m_model, this)) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    m_completer->setWidget(this);
    m_completer->setFilterMode(Qt::MatchContains);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_completer->setMaxVisibleItems(kMostRows);
    QAbstractItemView* popup = m_completer->popup();
    popup->setObjectName("matches");
    popup->setAccessibleName("Matching names");
    popup->setTextElideMode(Qt::ElideLeft);
    // The completer's own delegate does not follow the style sheet.
    popup->setItemDelegate(new QStyledItemDelegate(popup));

    connect(this, &QLineEdit::textEdited, this, [this] {
        if (typedName().isEmpty())
            m_completer->popup()->hide();
        else
            list(typedName());
    });
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this,
            [this](const QString& chosen) {
                putName(chosen);
                emit picked(chosen);
            });
}

void StatePicker::addArrow() {
    QAction* arrow = addAction(arrowIcon(), QLineEdit::TrailingPosition);
    arrow->setText("List them all");
    connect(arrow, &QAction::triggered, this, &StatePicker::listAll);
}

bool StatePicker::isListing() const {
    return m_completer->popup()->isVisible();
}

void StatePicker::list(const QString& part) {
    if (m_names && !isListing())
        m_model->setStringList(m_names());
    m_completer->setCompletionPrefix(part);
    const QAbstractItemModel* matches = m_completer->completionModel();
    // A name that is typed in full needs no list.
    if (matches->rowCount() == 1 && matches->index(0, 0).data().toString() == part) {
        m_completer->popup()->hide();
        return;
    }
    const int letter = fontMetrics().averageCharWidth();
    int widest = 0;
    for (int row = 0; row < std::min(matches->rowCount(), kMeasuredRows); ++row)
        widest = std::max(widest, fontMetrics().horizontalAdvance(matches->index(row, 0).data().toString()));
    m_completer->complete(
        {0, 0, std::max(width(), std::min(widest + 6 * letter, kMostLetters * letter)), height()});
}

bool StatePicker::event(QEvent* event) {
    // Escape closes the list first, whatever else it is bound to.
    if (event->type() == QEvent::ShortcutOverride && isListing() &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QLineEdit::event(event);
}

void StatePicker::hideEvent(QHideEvent* event) {
    m_completer->popup()->hide();
    QLineEdit::hideEvent(event);
}

void StatePicker::keyPressEvent(QKeyEvent* event) {
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool tab = event->key() == Qt::Key_Tab;
    if (isListing() && (enter || tab) && m_completer->popup()->currentIndex().isValid())
        event->ignore(); // The completer then picks the row.
    else if (!isListing() && event->key() == Qt::Key_Down)
        list(m_names && m_names().contains(typedName()) ? QString() : typedName());
    else
        QLineEdit::keyPressEvent(event);
}

} // namespace inspector
