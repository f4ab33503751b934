// Everything known about the transition at the cursor, under headings of its own.
#pragma once

#include "debugger/symbolizer.h"
#include "gui/panels/details/details_page.h"

#include <QTextBrowser>
#include <QTimer>

namespace inspector {

class DetailsView : public QTextBrowser {
    Q_OBJECT
public:
    explicit DetailsView(ViewModel& model);

    /// The answer to callStackRequested(). Until it comes, the page shows modules and addresses.
    void showCallStack(const CallStack& stack);

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);
    /// Not emitted again until it is answered, so that scrubbing does not queue up a request for each
    /// transition.
    void callStackRequested(const std::vector<inspector::CallFrame>& calls);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void applyTheme();
    const DetailsPage::Location* locationOf(const QUrl& link) const;

    ViewModel& m_model;
    DetailsPage m_page;
    /// The calls last asked for, and their answer.
    std::vector<CallFrame> m_asked;
    std::optional<CallStack> m_answer;
    bool m_waiting = false;
    /// Gathers the model's signals into one refresh.
    QTimer m_refreshTimer;
};

} // namespace inspector
