// Shows the details page, and keeps it and its call stack up to date.
#include "gui/panels/details/details_view.h"

#include "debugger/symbolizer.h"
#include "diagram/theme.h"
#include "gui/panels/details/details_page.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/text_runs.h"

#include <QBoxLayout>
#include <QPointer>
#include <QScrollBar>
#include <QTextBrowser>
#include <QTimer>

namespace inspector {
namespace {

/// Time alone seldom changes the page: only a newly sampled dispatch or watched value does.
constexpr int kSteadyRefreshMs = 300;

bool sameCalls(const std::vector<CallFrame>& a, const std::vector<CallFrame>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const CallFrame& x, const CallFrame& y) {
        return x.address == y.address && x.module == y.module;
    });
}

} // namespace

struct DetailsView::Private {
    DetailsView& q;
    ViewModel& model;
    QTextBrowser* browser = new QTextBrowser(&q);
    Symbolize symbolize;
    DetailsPage page;
    /// The call stack last handed to `symbolize`, and its answer.
    std::vector<CallFrame> asked;
    std::optional<CallStack> answer;
    /// One question at a time, so that scrubbing does not queue up a run of the tool for each transition.
    bool waiting = false;
    int question = 0;
    /// Gathers the model's signals into one refresh.
    QTimer refreshTimer{&q};

    void refresh();
    void ask(const std::vector<CallFrame>& calls);
    void forgetCalls();
    void applyTheme();
    const DetailsPage::Location* locationOf(const QUrl& link) const;
};

void DetailsView::Private::refresh() {
    if (!q.isVisible())
        return;
    const Context* context = contextWithCalls(model);
    if (context && symbolize && !waiting && !sameCalls(context->calls, asked))
        ask(context->calls);
    const bool answered = context && answer && sameCalls(context->calls, asked);
    const DetailsPage old = std::exchange(page, detailsPage(model, answered ? &*answer : nullptr));
    if (page.html == old.html)
        return;
    const int scrolled = browser->verticalScrollBar()->value();
    browser->setHtml(page.html);
    browser->verticalScrollBar()->setValue(scrolled);
}

void DetailsView::Private::ask(const std::vector<CallFrame>& calls) {
    asked = calls;
    answer.reset();
    waiting = true;
    symbolize(calls, [this, alive = QPointer(&q), number = ++question](const CallStack& stack) {
        if (!alive || number != question)
            return;
        answer = stack;
        waiting = false;
        refreshTimer.start(0);
    });
}

void DetailsView::Private::forgetCalls() {
    ++question;
    asked.clear();
    waiting = false;
    refreshTimer.start(0);
}

void DetailsView::Private::applyTheme() {
    browser->setStyleSheet(
        "QTextBrowser { border: none; padding: 0; background: " + model.theme().window.name() + " }");
    refreshTimer.start(0);
}

const DetailsPage::Location* DetailsView::Private::locationOf(const QUrl& link) const {
    bool isNumber = false;
    const uint index = link.toString().toUInt(&isNumber);
    return isNumber && index < page.links.size() ? &page.links[index] : nullptr;
}

DetailsView::DetailsView(ViewModel& model, QWidget* parent) : QWidget(parent), d(new Private{*this, model}) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(d->browser);
    setFocusProxy(d->browser);
    d->browser->setAccessibleName(tr("Details of the transition"));
    d->browser->setFrameShape(QFrame::NoFrame);
    d->browser->setOpenLinks(false);
    d->browser->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    d->browser->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    d->browser->document()->setDocumentMargin(0);

    d->refreshTimer.setSingleShot(true);
    connect(&d->refreshTimer, &QTimer::timeout, this, [this] { d->refresh(); });
    for (const auto signal : {&ViewModel::cursorTransitionChanged, &ViewModel::machineChanged,
                              &ViewModel::historyExtended, &ViewModel::findingsChanged})
        connect(&model, signal, this, [this] { d->refreshTimer.start(0); });
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (!d->model.isFollowing())
            d->refreshTimer.start(0);
        else if (!d->refreshTimer.isActive())
            d->refreshTimer.start(kSteadyRefreshMs);
    });
    connect(&model, &ViewModel::followingChanged, this, [this] { d->refreshTimer.start(0); });
    connect(&model, &ViewModel::historyReplaced, this, [this] { d->forgetCalls(); });
    connect(&model, &ViewModel::themeChanged, this, [this] { d->applyTheme(); });
    connect(d->browser, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (const DetailsPage::Location* location = d->locationOf(link))
            emit sourceRequested(QString(location->file), location->line);
    });
    connect(d->browser, &QTextBrowser::highlighted, this, [this](const QUrl& link) {
        const DetailsPage::Location* location = d->locationOf(link);
        d->browser->setToolTip(location ? htmlOf(ToolTip{.lines = {location->file},
                                                         .hint = tr("Click to open it in your editor")})
                                        : QString());
    });
    d->applyTheme();
}

DetailsView::~DetailsView() {
    // It refers to `d`, which goes before the children would.
    delete d->browser;
}

void DetailsView::setSymbolize(Symbolize symbolize) {
    d->symbolize = std::move(symbolize);
    d->forgetCalls();
}

void DetailsView::showEvent(QShowEvent*) {
    d->refresh();
}

} // namespace inspector
