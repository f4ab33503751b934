// Everything known about the transition at the cursor, under headings of its own.
#pragma once

#include "core/history.h"

#include <QWidget>

#include <functional>

namespace inspector {

class ViewModel;

/// One line of a call stack. Any part may be empty.
struct CallLine {
    QString function;
    QString file;
    int line = 0;
};
/// Turns addresses into lines, innermost first. It is called on a worker thread and may block, so it must
/// own whatever it uses.
using Symbolize = std::function<std::vector<CallLine>(const std::vector<CallFrame>& calls)>;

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

private:
    struct Private;
    std::unique_ptr<Private> d;
};

} // namespace inspector
