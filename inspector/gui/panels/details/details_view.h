// Everything known about the transition at the cursor, and a crash there, under headings of its own.
#pragma once

#include "gui/panels/call_stack_cache.h"
#include "gui/panels/details/details_page.h"

#include <QTextBrowser>
#include <QTimer>

namespace inspector {

class DetailsView : public QTextBrowser {
    Q_OBJECT
public:
    explicit DetailsView(ViewModel& model);

    /// The answer to callStackRequested(). Until it comes, the page shows modules and addresses.
    void showCallStack(const CallStack& stack) { m_callStacks.answer(stack); }
    /// False for a game that the user ended.
    void setReportsCrash(bool reports);
    /// Scrolls to a watched value of the selected instance.
    void revealValue(Index series) { scrollToAnchor(anchorOfValue(series)); }

signals:
    /// The file is as the game's compiler named it.
    void sourceRequested(const QString& file, int line);
    /// Not emitted again until it is answered, so that scrubbing does not queue up a request for each
    /// transition.
    void callStackRequested(const std::vector<inspector::CallFrame>& calls);
    /// One of the watches of the selected instance.
    void valueChosen(inspector::Index series);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void applyTheme();
    const DetailsPage::Link* linkAt(const QUrl& address) const;

    ViewModel& m_model;
    DetailsPage m_page;
    CallStackCache m_callStacks{m_model};
    bool m_reportsCrash = true;
    /// Gathers the model's signals into one refresh.
    QTimer m_refreshTimer;
};

} // namespace inspector
