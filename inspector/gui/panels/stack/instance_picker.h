// Chooses an instance of the selected machine: by typing part of its name, or by stepping.
#pragma once

#include "history/history.h"

#include <QLineEdit>
#include <QToolButton>

class QCompleter;

namespace inspector {

class ViewModel;

/// It hides itself while there is no choice and no label.
class InstancePicker : public QWidget {
    Q_OBJECT
public:
    InstancePicker(ViewModel& model, QWidget* parent);
    ~InstancePicker() override;

signals:
    void tableRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Names;
    void prepareButton(QToolButton* button, const QString& text, const QString& name);
    void refresh();
    void showName();
    void step(int by);
    void chooseTyped();
    void choose(Index instance);
    /// The selected instance's, in Machine::instances.
    Index place() const;

    ViewModel& m_model;
    QToolButton* m_previous = new QToolButton(this);
    QLineEdit* m_name = new QLineEdit(this);
    QToolButton* m_next = new QToolButton(this);
    QToolButton* m_all = new QToolButton(this);
    Names* m_names;
    QCompleter* m_completer;
};

} // namespace inspector
