#include "gui/widgets/controls.h"

#include "base/cutting.h"
#include "gui/session/settings.h"
#include "gui/widgets/styled_text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHelpEvent>
#include <QMenu>
#include <QPushButton>
#include <QStylePainter>
#include <QTimer>
#include <QToolButton>
#include <QToolTip>

namespace inspector {

ElidedLabel::ElidedLabel(const char* name, const char* tone, Qt::TextElideMode where) : m_where(where) {
    setObjectName(name);
    setProperty("tone", QString(tone));
    setTextFormat(Qt::PlainText);
    setIndent(0);
}

QSize ElidedLabel::minimumSizeHint() const {
    const QSize whole = QLabel::minimumSizeHint();
    return {std::min(whole.width(), 8 * fontMetrics().averageCharWidth()), whole.height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || width() >= sizeHint().width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), htmlOf(ToolTip{.lines = {text()}}),
                       this);
    return true;
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    drawFrame(&painter);
    const QRect area = contentsRect();
    const bool fits = width() >= sizeHint().width();
    painter.drawItemText(area, static_cast<int>(alignment()), palette(), isEnabled(),
                         fits ? text() : fontMetrics().elidedText(text(), m_where, area.width()),
                         foregroundRole());
}

QLabel* newLabel(const QString& text, const char* tone) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    label->setProperty("tone", QString(tone));
    return label;
}

QVBoxLayout* newTightColumn(QWidget* parent) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return layout;
}

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
    if (widget->property(name) == value)
        return;
    widget->setProperty(name, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

QString menuText(const std::string& text, int longest) {
    QString line = displayText(text);
    if (line.size() > longest)
        line = abridged(line, longest / 2, longest / 2 - 1);
    return line.replace('&', "&&");
}

QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                    const std::function<void()>& run) {
    QAction* action = menu->addAction(text);
    action->setObjectName(name);
    action->setShortcuts(keys);
    if (!keys.isEmpty())
        action->setToolTip(action->toolTip() + " (" + keys.first().toString(QKeySequence::NativeText) + ')');
    QObject::connect(action, &QAction::triggered, action, run);
    return action;
}

void makeCheckable(QAction* action, bool checked) {
    action->setCheckable(true);
    action->setChecked(checked);
}

std::function<void()> throttled(QObject* owner, int delayMs, const std::function<void()>& run) {
    auto* timer = new QTimer(owner);
    timer->setSingleShot(true);
    QObject::connect(timer, &QTimer::timeout, owner, run);
    return [timer, delayMs] {
        if (!timer->isActive())
            timer->start(delayMs);
    };
}

void bindKey(QWidget* widget, const QKeySequence& key, const std::function<void()>& run) {
    widget->addAction(QString(), key, widget, run)->setShortcutContext(Qt::WidgetShortcut);
}

void addCaption(QMenu* menu, const QString& text) {
    menu->addAction(text)->setEnabled(false);
}

void fillOnOpening(QMenu* menu, const std::function<void()>& fill) {
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        fill();
    });
}

QMenu* newPopup(QWidget* parent) {
    auto* menu = new QMenu(parent);
    QObject::connect(menu, &QMenu::aboutToHide, menu, &QObject::deleteLater);
    return menu;
}

QToolButton* newButton(QAction* action) {
    auto* button = new QToolButton;
    button->setObjectName(action->objectName() + "Button");
    button->setDefaultAction(action);
    button->setToolButtonStyle(action->icon().isNull() ? Qt::ToolButtonTextOnly
                                                       : Qt::ToolButtonTextBesideIcon);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QToolButton* newMenuButton(const char* name, const QString& purpose, QMenu* menu) {
    auto* button = named<QToolButton>(name, purpose);
    button->setToolTip(purpose);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::TabFocus);
    button->setMenu(menu);
    // The button gets no leave event while its menu is open, and would stay lit.
    QObject::connect(menu, &QMenu::aboutToHide, button, [button] {
        button->setAttribute(Qt::WA_UnderMouse, false);
        button->update();
    });
    return button;
}

QComboBox* newEditableChoice(const char* name, const char* accessibleName) {
    auto* choice = named<QComboBox>(name, accessibleName);
    choice->setEditable(true);
    choice->setCompleter(nullptr);
    choice->setInsertPolicy(QComboBox::NoInsert);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return choice;
}

void openDialog(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QFormLayout* makeForm(QDialog* dialog, const QString& title, const QString& okText,
                      const std::function<QString()>& accept, QWidget* beside) {
    dialog->setWindowTitle(title);
    auto* form = new QFormLayout;
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->setSpacing(8);
    QLabel* problem = newLabel({}, "error");
    problem->setObjectName("problem");
    auto* buttons = new QDialogButtonBox;
    QPushButton* ok = buttons->addButton(okText, QDialogButtonBox::AcceptRole);
    ok->setObjectName("ok");
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(16, 16, 16, 14);
    auto* column = new QVBoxLayout;
    column->addLayout(form);
    column->addWidget(problem, 1);
    auto* row = new QHBoxLayout;
    row->addLayout(column);
    if (beside) {
        row->addSpacing(10);
        row->addWidget(beside, 1);
    }
    layout->addLayout(row, 1);
    layout->addWidget(buttons);
    ok->setDefault(true);
    dialog->setMinimumWidth(96 * dialog->fontMetrics().averageCharWidth());
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [dialog, problem, accept] {
        problem->setText(accept());
        if (problem->text().isEmpty())
            dialog->accept();
        else
            dialog->resize(dialog->width(),
                           std::max(dialog->height(), dialog->heightForWidth(dialog->width())));
    });
    return form;
}

void askForFiles(QWidget* parent, Settings& settings, const FileQuestion& question,
                 const std::function<void(const QStringList&)>& chosen) {
    using Kind = FileQuestion::Kind;
    auto* dialog = new QFileDialog(parent, question.title, settings.value(setting::kLastFolder).toString(),
                                   question.filters);
    if (question.kind == Kind::NewFile) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setOption(QFileDialog::DontConfirmOverwrite, question.addsToFile);
        dialog->setDefaultSuffix(QFileInfo(question.suggestion).suffix());
    } else {
        dialog->setFileMode(question.kind == Kind::Folder  ? QFileDialog::Directory
                            : question.kind == Kind::Files ? QFileDialog::ExistingFiles
                                                           : QFileDialog::ExistingFile);
    }
    if (!question.suggestion.isEmpty())
        dialog->selectFile(question.suggestion);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, &settings, chosen] {
        const QStringList paths = dialog->selectedFiles();
        if (paths.isEmpty())
            return;
        settings.setValue(setting::kLastFolder, QFileInfo(paths.first()).absolutePath());
        chosen(paths);
    });
    openDialog(dialog);
}

} // namespace inspector
