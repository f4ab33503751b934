// The stack at the cursor, a card for each layer, under a heading that chooses the machine and instance.
#pragma once

#include "gui/panels/stack/card_list.h"

#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>

namespace inspector {

class StackView : public QWidget {
    Q_OBJECT
public:
    explicit StackView(ViewModel& model);
    ~StackView() override;

signals:
    /// The state belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);

private:
    void prepareStep(QToolButton* button, const QString& sign, const QString& name, int step);
    void showHeading();
    void applyTheme();
    void offerMachines();
    void chooseInstance(int ordinal);

    ViewModel& m_model;
    QWidget* m_heading = new QWidget(this);
    QPushButton* m_machine = new QPushButton(m_heading);
    QToolButton* m_previous = new QToolButton(m_heading);
    QSpinBox* m_instance = new QSpinBox(m_heading);
    QToolButton* m_next = new QToolButton(m_heading);
    CardList* m_cards = new CardList(m_model, this);
};

} // namespace inspector
