// Everything known about the transition at the cursor, under headings of its own.
#pragma once

#include "history/history.h"

#include <QWidget>

#include <functional>

namespace inspector {

class ViewModel;
struct CallStack;

/// Turns addresses into functions and lines. It calls `done` on the UI thread, at once or later.
using Symbolize =
    std::function<void(const std::vector<CallFrame>& calls, std::function<void(const CallStack&)> done)>;

class DetailsView : public QWidget {
    Q_OBJECT
public:
    explicit DetailsView(ViewModel& model, QWidget* parent = nullptr);
    ~DetailsView() override;

    /// Without one, call stacks show modules and addresses.
    void setSymbolize(Symbolize symbolize);

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
