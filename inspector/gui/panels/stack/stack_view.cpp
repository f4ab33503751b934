// The stack panel: the cards, under a heading that chooses the machine and instance.
#include "gui/panels/stack/stack_view.h"

#include "diagram/theme.h"
#include "gui/panels/stack/card_list.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "words/labels.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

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

struct StackView::Private {
    StackView& q;
    ViewModel& model;
    QWidget* heading = new QWidget(&q);
    QPushButton* machine = new QPushButton(heading);
    QToolButton* previous = new QToolButton(heading);
    QSpinBox* instance = new QSpinBox(heading);
    QToolButton* next = new QToolButton(heading);
    CardList* cards = new CardList(model, &q);

    void prepareStep(QToolButton* button, const QString& sign, const QString& name, int step);
    void showHeading();
    void applyTheme();
    void offerMachines();
    void chooseInstance(int ordinal);
};

void StackView::Private::prepareStep(QToolButton* button, const QString& sign, const QString& name,
                                     int step) {
    button->setText(sign);
    button->setToolTip(name);
    button->setAccessibleName(name);
    button->setProperty("flat", true);
    button->setAutoRaise(true);
    button->setAutoRepeat(true);
    // The field has the Up and Down keys.
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, &q, [this, step] { chooseInstance(instance->value() + step); });
}

void StackView::Private::showHeading() {
    const History& history = *model.history();
    const size_t machines = model.machineNames().size();
    const Index opened = model.instance() == kNone ? 0 : history.machine(model.machine()).instancesOpened;
    const QString name = elidedName(machine->fontMetrics(), model.machineName(), opened > 1 ? 80 : 160);
    machine->setText(tr("STACK") + (machines > 0 ? " · " + name : QString()) + (machines > 1 ? " ▾" : ""));
    machine->setEnabled(machines > 1);
    for (QWidget* control : std::initializer_list<QWidget*>{previous, instance, next})
        control->setVisible(opened > 1);
    if (opened <= 1)
        return;
    const QSignalBlocker quiet(instance);
    // Setting any of these rewrites the field, and with it what the user is typing.
    if (instance->maximum() != static_cast<int>(opened) && !instance->hasFocus()) {
        instance->setMaximum(static_cast<int>(opened));
        instance->setSuffix(tr(" of %1").arg(displayText(formatCount(opened))));
    }
    const auto ordinal = static_cast<int>(history.instance(model.instance()).ordinal);
    if (instance->value() != ordinal) {
        instance->setMaximum(std::max(ordinal, instance->maximum()));
        instance->setValue(ordinal);
    }
    previous->setEnabled(ordinal > 1);
    next->setEnabled(ordinal < static_cast<int>(opened));
}

void StackView::Private::applyTheme() {
    const Theme& theme = model.theme();
    heading->setStyleSheet(
        QStringLiteral("#stackHeading { background: %1 }"
                       "QPushButton { background: none; border: none; border-radius: 0; color: %2;"
                       "  padding: 7px 0 7px 12px; text-align: left; outline: none }"
                       "QPushButton:hover:enabled { color: %3 }"
                       "QPushButton:focus { color: %4; text-decoration: underline }")
            .arg(theme.header.name(), theme.mutedText.name(), theme.text.name(), theme.link.name()));
}

void StackView::Private::offerMachines() {
    QMenu* menu = newPopup(&q);
    for (const std::string& name : model.machineNames()) {
        QAction* action = menu->addAction(elidedName(menu->fontMetrics(), name, 400), &q,
                                          [this, name] { model.selectMachine(name); });
        action->setCheckable(true);
        action->setChecked(name == model.machineName());
    }
    menu->popup(machine->mapToGlobal(machine->rect().bottomLeft()));
}

void StackView::Private::chooseInstance(int ordinal) {
    if (model.instance() == kNone)
        return;
    const History& history = *model.history();
    const bool upwards = ordinal > static_cast<int>(history.instance(model.instance()).ordinal);
    model.selectInstance(instanceNumbered(history, model.machine(), ordinal, upwards));
    showHeading();
}

StackView::StackView(ViewModel& model, QWidget* parent) : QWidget(parent), d(new Private{*this, model}) {
    d->heading->setObjectName("stackHeading");
    d->machine->setFont(headingFont(font()));
    d->machine->setAccessibleName(tr("Machine"));
    d->machine->setFocusPolicy(Qt::TabFocus);
    d->machine->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    d->instance->setAccessibleName(tr("Instance"));
    d->instance->setToolTip(tr("The instance whose stack is shown"));
    d->instance->setPrefix("#");
    d->instance->setRange(1, 1);
    d->instance->setKeyboardTracking(false);
    d->instance->setButtonSymbols(QAbstractSpinBox::NoButtons);
    d->instance->setAlignment(Qt::AlignCenter);
    d->prepareStep(d->previous, "‹", tr("Previous instance"), -1);
    d->prepareStep(d->next, "›", tr("Next instance"), 1);
    auto* row = new QHBoxLayout(d->heading);
    row->setContentsMargins(0, 0, 6, 0);
    row->setSpacing(0);
    row->addWidget(d->machine, 1);
    row->addWidget(d->previous);
    row->addWidget(d->instance);
    row->addWidget(d->next);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(d->heading);
    column->addWidget(d->cards, 1);

    connect(d->machine, &QPushButton::clicked, this, [this] { d->offerMachines(); });
    connect(d->instance, &QSpinBox::valueChanged, this, [this](int ordinal) { d->chooseInstance(ordinal); });
    connect(d->cards, &CardList::stateMenuRequested, this, &StackView::stateMenuRequested);
    for (const auto signal :
         {&ViewModel::machineChanged, &ViewModel::historyExtended, &ViewModel::graphChanged})
        connect(&model, signal, this, [this] { d->showHeading(); });
    connect(&model, &ViewModel::themeChanged, this, [this] { d->applyTheme(); });
    d->applyTheme();
    d->showHeading();
}

StackView::~StackView() {
    // It commits its text as it loses the focus, and by then `d` would be gone.
    d->instance->disconnect(this);
}

} // namespace inspector
