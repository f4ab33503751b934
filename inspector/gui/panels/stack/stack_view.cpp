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

} // namespace

void StackView::showHeading() {
    const size_t machines = m_model.machineNames().size();
    const Shape shape =
        m_model.machine() == kNone ? Shape::Stack : m_model.history()->machine(m_model.machine()).shape;
    const QString name = elidedName(m_machine->fontMetrics(), m_model.machineName(), 160);
    m_machine->setText(displayText(nameOf(shape)).toUpper() + (machines > 0 ? " · " + name : QString()) +
                       (machines > 1 ? " ▾" : ""));
    m_machine->setEnabled(machines > 1);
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

StackView::StackView(ViewModel& model) : m_model(model) {
    m_heading->setObjectName("stackHeading");
    m_machine->setFont(headingFont(font()));
    m_machine->setAccessibleName(tr("Machine"));
    m_machine->setFocusPolicy(Qt::TabFocus);
    m_machine->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(m_heading);
    row->setContentsMargins(0, 0, 6, 0);
    row->setSpacing(0);
    row->addWidget(m_machine, 1);
    QVBoxLayout* column = newTightColumn(this);
    column->addWidget(m_heading);
    column->addWidget(m_picker);
    column->addWidget(m_cards, 1);

    connect(m_machine, &QPushButton::clicked, this, &StackView::offerMachines);
    connect(m_picker, &InstancePicker::tableRequested, this, &StackView::instanceTableRequested);
    connect(m_cards, &CardList::stateMenuRequested, this, &StackView::stateMenuRequested);
    for (const auto signal :
         {&ViewModel::machineChanged, &ViewModel::historyExtended, &ViewModel::graphChanged})
        connect(&m_model, signal, this, &StackView::showHeading);
    connect(&m_model, &ViewModel::themeChanged, this, &StackView::applyTheme);
    applyTheme();
    showHeading();
}

} // namespace inspector
