// The card that lists a state's ways in and out.
#pragma once

#include "gui/panels/view_model.h"

#include <QFrame>

class QLabel;
class QListWidget;
class QToolButton;

namespace inspector {

class WaysList : public QFrame {
    Q_OBJECT
public:
    WaysList(const ViewModel& model, QWidget* parent);

    /// Of a node of the model's graph. The scroll position is kept while the state is the same.
    void setState(Index node);
    void setFocused(bool focused);
    /// What shows every row whole.
    QSize sizeHint() const override;
    QListWidget* list() const { return m_list; }

signals:
    /// The state at the other end of a way.
    void stateChosen(const std::string& state);
    void edgeMenuRequested(const inspector::NamedEdge& edge, const QPoint& globalPosition);
    void focusToggled();
    void closed();

private:
    /// What a row stands for. A heading has neither.
    struct Target {
        std::optional<std::string> state;
        std::optional<NamedEdge> edge;
    };

    void choose(int row);
    void requestMenu(const QPoint& point);

    const ViewModel& m_model;
    QLabel* m_title;
    QToolButton* m_focus;
    QListWidget* m_list;
    std::optional<std::string> m_state;
    std::vector<Target> m_targets;
    int m_rowWidth = 0;
};

} // namespace inspector
