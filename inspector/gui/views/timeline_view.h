// The timeline: a lane for each machine, each visit a bar at its depth, and the cursor.
#pragma once

#include <QWidget>

#include <memory>

namespace inspector {

class ViewModel;

class TimelineView : public QWidget {
    Q_OBJECT
public:
    explicit TimelineView(ViewModel& model, QWidget* parent = nullptr);
    ~TimelineView() override;

    /// Shows the whole history, also as it grows.
    void fit();
    void zoomIn();
    void zoomOut();

signals:
    /// The cursor is already at the moment meant.
    void restartRequested();

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
