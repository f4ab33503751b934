#include "gui/panels/stack/stack_view.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QMenu>

namespace inspector {
namespace {

QString elidedName(const QFontMetrics& metrics, const std::string& name, int width) {
    return metrics.elidedText(displayName(name), Qt::ElideRight, width).replace('&', "&&");
}

/// The instance with that number. Lost history leaves holes among the numbers, and then it is the nearest one
/// in the given direction, or else in the other.
Index instanceNumbered(const History& history, Index machine, int64_t ordinal, bool upwards) {
    Index best = kNone;
    std::pair<bool, int64_t> bestMiss{true, INT64_MAX};
    for (const Index instance : history.machine(machine).instances) {
        const int64_t off = int64_t{history.instance(instance).ordinal} - ordinal;
        const std::pair miss{upwards ? off < 0 : off > 0, std::abs(off)};
        if (miss < bestMiss) {
            bestMiss = miss;
            best = instance;
        }
    }
    return best;
}

} // namespace

void StackView::prepareStep(QToolButton* button, const QString& sign, const QString& name, int step) {
    button->setText(sign);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setProperty("flat", true);
    button->setAutoRaise(true);
    button->setAutoRepeat(true);
    // The field has the Up and Down keys.
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this,
            [this, step] { chooseInstance(m_instance->value() + step); });
}

void StackView::showHeading() {
    const History& history = *m_model.history();
    const size_t machines = m_model.machineNames().size();
    const Index opened = m_model.instance() == kNone ? 0 : history.machine(m_model.machine()).instancesOpened;
    const QString name = elidedName(m_machine->fontMetrics(), m_model.machineName(), opened > 1 ? 80 : 160);
    m_machine->setText(tr("STACK") + (machines > 0 ? " · " + name : QString()) + (machines > 1 ? " ▾" : ""));
    m_machine->setEnabled(machines > 1);
    for (QWidget* control : std::initializer_list<QWidget*>{m_previous, m_instance, m_next})
        control->setVisible(opened > 1);
    if (opened <= 1)
        return;
    const QSignalBlocker quiet(m_instance);
    // Setting any of these rewrites the field, and with it what the user is typing.
    if (m_instance->maximum() != static_cast<int>(opened) && !m_instance->hasFocus()) {
        m_instance->setMaximum(static_cast<int>(opened));
        m_instance->setSuffix(tr(" of %1").arg(displayText(formatCount(opened))));
    }
    const auto ordinal = static_cast<int>(history.instance(m_model.instance()).ordinal);
    if (m_instance->value() != ordinal) {
        m_instance->setMaximum(std::max(ordinal, m_instance->maximum()));
        m_instance->setValue(ordinal);
    }
    m_previous->setEnabled(ordinal > 1);
    m_next->setEnabled(ordinal < static_cast<int>(opened));
}

void StackView::applyTheme() {
    const Theme& theme = m_model.theme();
    m_heading->setStyleSheet(
        QStringLiteral("#stackHeading { background: %1 }"
                       "QPushButton { background: none; border: none; border-radius: 0; color: %2;"
                       "  padding: 7px 0 7px 12px; text-align: left; outline: none }"
                       "QPushButton:hover:enabled { color: %3 }"
                       "QPushButton:focus { color: %4; text-decoration: underline }")
            .arg(theme.header.name(), theme.mutedText.name(), theme.text.name(), theme.link.name()));
}

void StackView::offerMachines() {
    QMenu* menu = newPopup(this);
    for (const std::string& name : m_model.machineNames()) {
        QAction* action = menu->addAction(elidedName(menu->fontMetrics(), name, 400), this,
                                          [this, name] { m_model.selectMachine(name); });
        makeCheckable(action, name == m_model.machineName());
    }
    menu->popup(m_machine->mapToGlobal(m_machine->rect().bottomLeft()));
}

void StackView::chooseInstance(int ordinal) {
    if (m_model.instance() == kNone)
        return;
    const History& history = *m_model.history();
    const bool upwards = ordinal > static_cast<int>(history.instance(m_model.instance()).ordinal);
    m_model.selectInstance(instanceNumbered(history, m_model.machine(), ordinal, upwards));
    showHeading();
}

StackView::StackView(ViewModel& model) : m_model(model) {
    m_heading->setObjectName("stackHeading");
    m_machine->setFont(headingFont(font()));
    m_machine->setAccessibleName(tr("Machine"));
    m_machine->setFocusPolicy(Qt::TabFocus);
    m_machine->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_instance->setAccessibleName(tr("Instance"));
    m_instance->setToolTip(tr("The instance whose stack is shown"));
    m_instance->setPrefix("#");
    m_instance->setRange(1, 1);
    m_instance->setKeyboardTracking(false);
    m_instance->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_instance->setAlignment(Qt::AlignCenter);
    prepareStep(m_previous, "‹", tr("Previous instance"), -1);
    prepareStep(m_next, "›", tr("Next instance"), 1);
    auto* row = new QHBoxLayout(m_heading);
    row->setContentsMargins(0, 0, 6, 0);
    row->setSpacing(0);
    row->addWidget(m_machine, 1);
    row->addWidget(m_previous);
    row->addWidget(m_instance);
    row->addWidget(m_next);
    QVBoxLayout* column = newTightColumn(this);
    column->addWidget(m_heading);
    column->addWidget(m_cards, 1);

    connect(m_machine, &QPushButton::clicked, this, &StackView::offerMachines);
    connect(m_instance, &QSpinBox::valueChanged, this, &StackView::chooseInstance);
    connect(m_cards, &CardList::stateMenuRequested, this, &StackView::stateMenuRequested);
    for (const auto signal :
         {&ViewModel::machineChanged, &ViewModel::historyExtended, &ViewModel::graphChanged})
        connect(&m_model, signal, this, &StackView::showHeading);
    connect(&m_model, &ViewModel::themeChanged, this, &StackView::applyTheme);
    applyTheme();
    showHeading();
}

StackView::~StackView() {
    // It commits its text as it loses the focus, and by then this object would be gone.
    m_instance->disconnect(this);
}

} // namespace inspector
