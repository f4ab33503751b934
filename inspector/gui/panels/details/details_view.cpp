#include "gui/panels/details/details_view.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/styled_text.h"

#include <QScrollBar>

namespace inspector {
namespace {

/// Time alone seldom changes the page: only a newly sampled dispatch or watched value does.
constexpr int kSteadyRefreshMs = 300;

bool sameCalls(const std::vector<CallFrame>& a, const std::vector<CallFrame>& b) {
    return std::ranges::equal(a, b, [](const CallFrame& x, const CallFrame& y) {
        return x.address == y.address && x.module == y.module;
    });
}

} // namespace

DetailsView::DetailsView(ViewModel& model) : m_model(model) {
    setAccessibleName(tr("Details of the transition"));
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(0);
    setViewportMargins(0, 6, 0, 0);

    m_refreshTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &DetailsView::refresh);
    for (const auto signal : {&ViewModel::cursorTransitionChanged, &ViewModel::machineChanged,
                              &ViewModel::historyExtended, &ViewModel::findingsChanged})
        connect(&model, signal, this, [this] { m_refreshTimer.start(0); });
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (!m_model.isFollowing())
            m_refreshTimer.start(0);
        else if (!m_refreshTimer.isActive())
            m_refreshTimer.start(kSteadyRefreshMs);
    });
    connect(&model, &ViewModel::followingChanged, this, [this] { m_refreshTimer.start(0); });
    // The same addresses may mean other lines in another run. A refresh follows from machineChanged().
    connect(&model, &ViewModel::historyReplaced, this, [this] { m_asked.clear(); });
    connect(&model, &ViewModel::themeChanged, this, &DetailsView::applyTheme);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (const DetailsPage::Location* location = locationOf(link))
            emit sourceRequested(QString(location->file), location->line);
    });
    connect(this, &QTextBrowser::highlighted, this, [this](const QUrl& link) {
        const DetailsPage::Location* location = locationOf(link);
        const QString hint = tr("Click to open it in your editor");
        setToolTip(location ? htmlOf(ToolTip{.lines = {location->file}, .hint = hint}) : QString());
    });
    applyTheme();
}

void DetailsView::showCallStack(const CallStack& stack) {
    m_answer = stack;
    m_waiting = false;
    m_refreshTimer.start(0);
}

void DetailsView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

void DetailsView::refresh() {
    if (!isVisible())
        return;
    const Context* context = contextWithCalls(m_model);
    if (context && !m_waiting && !sameCalls(context->calls, m_asked)) {
        m_asked = context->calls;
        m_answer.reset();
        m_waiting = true;
        emit callStackRequested(context->calls);
    }
    const bool answered = context && m_answer && sameCalls(context->calls, m_asked);
    const DetailsPage old = std::exchange(m_page, detailsPage(m_model, answered ? &*m_answer : nullptr));
    setWindowTitle(m_page.title);
    if (m_page.html == old.html)
        return;
    const int scrolled = verticalScrollBar()->value();
    setHtml(m_page.html);
    verticalScrollBar()->setValue(scrolled);
}

void DetailsView::applyTheme() {
    setStyleSheet("QTextBrowser { border: none; padding: 0; background: " + m_model.theme().window.name() +
                  " }");
    m_refreshTimer.start(0);
}

const DetailsPage::Location* DetailsView::locationOf(const QUrl& link) const {
    bool isNumber = false;
    const uint index = link.toString().toUInt(&isNumber);
    return isNumber && index < m_page.links.size() ? &m_page.links[index] : nullptr;
}

} // namespace inspector
