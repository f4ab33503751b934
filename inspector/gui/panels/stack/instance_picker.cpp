#include "gui/panels/stack/instance_picker.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"
#include "words/machine_text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QCompleter>
#include <QKeyEvent>

namespace inspector {

constexpr int kInstanceRole = Qt::UserRole;

/// A machine's instances as of one snapshot, so that the list stands still while the user types.
class InstancePicker::Names : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void show(HistoryPtr history, Index machine) {
        beginResetModel();
        m_instances = machine == kNone ? SharedVector<Index>() : history->machine(machine).instances;
        m_history = machine == kNone ? nullptr : std::move(history);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_instances.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (index.isValid() && (role == Qt::DisplayRole || role == Qt::EditRole))
            return displayText(instanceName(*m_history, m_instances[index.row()]));
        return index.isValid() && role == kInstanceRole ? m_instances[index.row()] : QVariant();
    }

private:
    HistoryPtr m_history;
    SharedVector<Index> m_instances;
};

void InstancePicker::prepareButton(QToolButton* button, const QString& text, const QString& name) {
    button->setText(text);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setProperty("flat", true);
    button->setAutoRaise(true);
    if (button != m_all)
        button->setFixedWidth(fontMetrics().height() + 4);
    button->setAutoRepeat(button != m_all);
    // The field has the Up and Down keys.
    button->setFocusPolicy(button == m_all ? Qt::TabFocus : Qt::NoFocus);
}

Index InstancePicker::place() const {
    return m_model.history()->machine(m_model.machine()).instances.countWhile([this](Index instance) {
        return instance < m_model.instance();
    });
}

void InstancePicker::refresh() {
    const History& history = *m_model.history();
    const Index instance = m_model.instance();
    setVisible(instance != kNone && !instanceSuffix(history, instance).empty());
    if (isHidden())
        return;
    const Index count = history.machine(m_model.machine()).instances.size();
    for (QToolButton* button : {m_previous, m_next, m_all})
        button->setVisible(count > 1);
    m_name->setReadOnly(count <= 1);
    m_previous->setEnabled(place() > 0);
    m_next->setEnabled(place() + 1 < count);
    const size_t open = openInstancesAt(history, m_model.machine(), m_model.cursor()).size();
    m_all->setText(displayText(formatCount(open) + " open"));
    m_all->setToolTip(displayText(countOf(open, "instance") + " open at the cursor. Click for their table"));
    if (!m_name->hasFocus())
        showName();
}

void InstancePicker::showName() {
    const Index instance = m_model.instance();
    const QString name =
        instance == kNone ? QString() : displayText(instanceName(*m_model.history(), instance));
    if (m_name->text() == name)
        return;
    m_name->setText(name);
    m_name->setCursorPosition(0);
    if (m_name->hasFocus())
        m_name->selectAll();
}

void InstancePicker::choose(Index instance) {
    m_model.selectInstance(instance);
    showName();
}

void InstancePicker::step(int by) {
    if (m_model.instance() == kNone)
        return;
    const SharedVector<Index>& instances = m_model.history()->machine(m_model.machine()).instances;
    if (const Index next = place() + by; next < instances.size())
        choose(instances[next]);
}

/// The instance of that name, else the first whose name holds the text, else the one of that number.
void InstancePicker::chooseTyped() {
    if (m_model.instance() == kNone || !m_name->isModified())
        return;
    const History& history = *m_model.history();
    const QString typed = m_name->text().trimmed();
    std::pair<int, Index> best{3, m_model.instance()};
    for (const Index instance : history.machine(m_model.machine()).instances) {
        const QString name = displayText(instanceName(history, instance));
        const QString number = '#' + QString::number(history.instance(instance).ordinal);
        if (name.compare(typed, Qt::CaseInsensitive) == 0 || name == '#' + typed)
            best = std::min(best, {0, instance});
        else if (!typed.isEmpty() && name.contains(typed, Qt::CaseInsensitive))
            best = std::min(best, {1, instance});
        else if (number == typed)
            best = std::min(best, {2, instance});
    }
    m_name->setModified(false);
    choose(best.second);
}

bool InstancePicker::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if ((key == Qt::Key_Up || key == Qt::Key_Down) && !m_completer->popup()->isVisible()) {
        step(key == Qt::Key_Up ? 1 : -1);
        return true;
    }
    if (event->type() == QEvent::MouseButtonRelease && !m_name->isModified() && !m_name->isReadOnly()) {
        m_name->selectAll();
        m_names->show(m_model.history(), m_model.machine());
        m_completer->setCompletionPrefix({});
        m_completer->complete();
    }
    if (event->type() == QEvent::FocusOut && !m_completer->popup()->isVisible())
        showName();
    return QWidget::eventFilter(watched, event);
}

InstancePicker::InstancePicker(ViewModel& model, QWidget* parent)
    : QWidget(parent), m_model(model), m_names(new Names(this)), m_completer(new QCompleter(m_names, this)) {
    m_name->setAccessibleName(tr("Instance"));
    m_name->setToolTip(tr("The instance that is shown. Type to find another"));
    m_name->installEventFilter(this);
    m_completer->setWidget(m_name);
    m_completer->setFilterMode(Qt::MatchContains);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_completer->setMaxVisibleItems(12);
    m_completer->popup()->setObjectName("matches");
    prepareButton(m_previous, "‹", tr("Previous instance"));
    prepareButton(m_next, "›", tr("Next instance"));
    prepareButton(m_all, {}, tr("Show the table of instances"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(9, 6, 6, 0);
    row->setSpacing(0);
    row->addWidget(m_name, 1);
    for (QToolButton* button : {m_previous, m_next, m_all})
        row->addWidget(button);

    connect(m_previous, &QToolButton::clicked, this, [this] { step(-1); });
    connect(m_next, &QToolButton::clicked, this, [this] { step(1); });
    connect(m_all, &QToolButton::clicked, this, &InstancePicker::tableRequested);
    connect(m_name, &QLineEdit::returnPressed, this, &InstancePicker::chooseTyped);
    connect(m_name, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_names->show(m_model.history(), m_model.machine());
        m_completer->setCompletionPrefix(text);
        m_completer->complete();
    });
    connect(m_completer, qOverload<const QModelIndex&>(&QCompleter::activated), this,
            [this](const QModelIndex& index) { choose(index.data(kInstanceRole).toUInt()); });
    const auto refreshSoon = throttled(this, 100, [this] { refresh(); });
    for (const auto signal : {&ViewModel::historyExtended, &ViewModel::cursorMoved})
        connect(&model, signal, this, refreshSoon);
    connect(&model, &ViewModel::historyReplaced, this, [this] { m_names->show({}, kNone); });
    connect(&model, &ViewModel::machineChanged, this, [this] {
        refresh();
        if (!m_name->isModified())
            showName();
    });
    refresh();
}

InstancePicker::~InstancePicker() {
    // It loses the focus as it goes, and by then this object would be gone.
    m_name->removeEventFilter(this);
}

} // namespace inspector
