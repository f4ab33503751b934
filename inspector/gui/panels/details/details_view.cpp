#include "gui/panels/details/details_view.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/styled_text.h"

#include <QScrollBar>

#include <utility>

namespace inspector {
namespace {

/// Time alone seldom changes the page: only a newly sampled dispatch or watched value does.
constexpr int kSteadyRefreshMs = 300;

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
    connect(&model, &ViewModel::logChanged, this, [this] {
        if (!m_refreshTimer.isActive())
            m_refreshTimer.start(kSteadyRefreshMs);
    });
    connect(&m_callStacks, &CallStackCache::requested, this, &DetailsView::callStackRequested);
    connect(&m_callStacks, &CallStackCache::changed, this, [this] { m_refreshTimer.start(0); });
    connect(&model, &ViewModel::themeChanged, this, &DetailsView::applyTheme);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& address) {
        const DetailsPage::Link* link = linkAt(address);
        if (link && link->series == kNone)
            emit sourceRequested(QString(link->file), link->line);
        else if (link && link->instance == m_model.instance())
            emit valueChosen(link->series);
    });
    connect(this, &QTextBrowser::highlighted, this, [this](const QUrl& address) {
        const DetailsPage::Link* link = linkAt(address);
        const QString hint = link && link->series == kNone
                                 ? tr("Click to open it in your editor")
                                 : tr("Click for its history, or to set a breakpoint on it");
        setToolTip(link ? htmlOf(ToolTip{.lines = {link->file}, .hint = hint}) : QString());
    });
    applyTheme();
}

void DetailsView::setReportsCrash(bool reports) {
    if (std::exchange(m_reportsCrash, reports) != reports)
        m_refreshTimer.start(0);
}

void DetailsView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

void DetailsView::refresh() {
    if (!isVisible())
        return;
    const DetailsPage old = std::exchange(m_page, detailsPage(m_model, m_callStacks, m_reportsCrash));
    setWindowTitle(m_page.title);
    if (m_page.html == old.html)
        return;
    const int scrolled = m_page.hasCrash && !old.hasCrash ? 0 : verticalScrollBar()->value();
    setHtml(m_page.html);
    verticalScrollBar()->setValue(scrolled);
}

void DetailsView::applyTheme() {
    setStyleSheet("QTextBrowser { border: none; padding: 0; background: " + m_model.theme().window.name() +
                  " }");
    m_refreshTimer.start(0);
}

const DetailsPage::Link* DetailsView::linkAt(const QUrl& address) const {
    bool isNumber = false;
    const uint index = address.toString().toUInt(&isNumber);
    return isNumber && index < m_page.links.size() ? &m_page.links[index] : nullptr;
}

} // namespace inspector
