// The list of transitions with its filter bar. Its selected row is the cursor.
#pragma once

#include <QWidget>

#include <memory>

namespace inspector {

class ViewModel;

class TransitionList : public QWidget {
    Q_OBJECT
public:
    explicit TransitionList(ViewModel& model, QWidget* parent = nullptr);
    ~TransitionList() override;

    /// Puts the keyboard in the filter field.
    void startFiltering();

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);
    /// The cursor is already at the moment meant.
    void restartRequested();

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
