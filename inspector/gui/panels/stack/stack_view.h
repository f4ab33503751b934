// The stack at the cursor, a card for each layer, under a heading that chooses the machine and instance.
#pragma once

#include <QWidget>

#include <memory>
#include <string>

namespace inspector {

class ViewModel;

class StackView : public QWidget {
    Q_OBJECT
public:
    explicit StackView(ViewModel& model, QWidget* parent = nullptr);
    ~StackView() override;

signals:
    /// The state belongs to the selected machine, and is already selected.
    void stateMenuRequested(const std::string& state, const QPoint& globalPosition);

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
