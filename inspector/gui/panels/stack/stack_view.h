// The stack at the cursor, a card for each layer, under a heading that chooses the machine and instance.
#pragma once

#include "gui/panels/stack/card_list.h"
#include "gui/panels/stack/instance_picker.h"

#include <QPushButton>

namespace inspector {

class StackView : public QWidget {
    Q_OBJECT
public:
    explicit StackView(ViewModel& model);

signals:
    /// The state belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition, inspector::Index visit);
    void instanceTableRequested();

private:
    void showHeading();
    void applyTheme();
    void offerMachines();

    ViewModel& m_model;
    QWidget* m_heading = new QWidget(this);
    QPushButton* m_machine = new QPushButton(m_heading);
    InstancePicker* m_picker = new InstancePicker(m_model, this);
    CardList* m_cards = new CardList(m_model, this);
};

} // namespace inspector
