// The graph panel: the canvas, and the bar that lies over it.
#include "gui/panels/graph/graph_view.h"

#include "gui/panels/graph/graph_canvas.h"
#include "gui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace inspector {
namespace {

constexpr double kZoomStep = 1.25;
constexpr int kBarMargin = 8;

} // namespace

struct GraphView::Private {
    GraphView& q;
    GraphCanvas* canvas;
    QHBoxLayout* bar = new QHBoxLayout;
    QLineEdit* find = new QLineEdit(canvas);
    QLabel* found = new QLabel(canvas);
    QToolButton* pictures = nullptr;

    QToolButton* addButton(const QString& text, const QString& hint);
    void showMatches();
    void showPicturesHint();
};

QToolButton* GraphView::Private::addButton(const QString& text, const QString& hint) {
    auto* button = new QToolButton(canvas);
    button->setText(text);
    button->setAccessibleName(text);
    button->setToolTip(hint);
    button->setCursor(Qt::ArrowCursor);
    bar->addWidget(button);
    return button;
}

void GraphView::Private::showMatches() {
    const int count = canvas->find(find->text());
    found->setText(count == 0   ? tr("No such state")
                   : count == 1 ? tr("1 state")
                                : tr("%1 states").arg(count));
    found->setVisible(!find->text().isEmpty());
}

void GraphView::Private::showPicturesHint() {
    const std::vector<GraphNode>& nodes = canvas->arranger().graph().nodes;
    const bool any = std::any_of(nodes.begin(), nodes.end(),
                                 [](const GraphNode& node) { return node.picture != nullptr; });
    pictures->setEnabled(any);
    pictures->setToolTip(any ? tr("Show each state as its screen")
                             : tr("The game has handed over no pictures of these states"));
}

GraphView::GraphView(ViewModel& model, QWidget* parent)
    : QWidget(parent), d(new Private{*this, new GraphCanvas(model, this)}) {
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->addWidget(d->canvas);
    setFocusProxy(d->canvas);

    d->find->setPlaceholderText(tr("Find state…"));
    d->find->setAccessibleName(tr("Find state"));
    d->find->setToolTip(tr("Enter selects the next match, Shift+Enter the one before"));
    d->find->setClearButtonEnabled(true);
    d->find->setFixedWidth(fontMetrics().horizontalAdvance('0') * 17);
    d->found->setForegroundRole(QPalette::PlaceholderText);
    d->bar->setSpacing(6);
    d->bar->addWidget(d->find);
    connect(d->addButton(tr("Fit"), tr("Show the whole graph")), &QToolButton::clicked, this,
            &GraphView::fit);
    connect(
        d->addButton(tr("Tidy"), tr("Lay the graph out afresh, forgetting dragged states and earlier runs")),
        &QToolButton::clicked, this, &GraphView::tidy);
    d->pictures = d->addButton(tr("Pictures"), {});
    d->pictures->setCheckable(true);
    d->bar->addWidget(d->found);
    d->bar->addStretch();
    auto* overlay = new QVBoxLayout(d->canvas);
    overlay->setContentsMargins(kBarMargin, kBarMargin, kBarMargin, kBarMargin);
    overlay->addLayout(d->bar);
    overlay->addStretch();
    d->canvas->setTopRoom(d->bar->sizeHint().height() + kBarMargin + 4);

    GraphArranger* arranger = &d->canvas->arranger();
    connect(d->pictures, &QToolButton::toggled, this, [this, arranger](bool shown) {
        arranger->setShowsPictures(shown);
        emit showsPicturesChanged(shown);
    });
    connect(d->find, &QLineEdit::textChanged, this, [this] { d->showMatches(); });
    connect(d->find, &QLineEdit::returnPressed, this, [this] { d->canvas->selectMatch(false); });
    bindKey(d->find, Qt::SHIFT | Qt::Key_Return, [this] { d->canvas->selectMatch(true); });
    bindKey(d->find, Qt::Key_Escape, [this] {
        d->find->clear();
        d->canvas->setFocus();
    });
    connect(arranger, &GraphArranger::sceneChanged, this, [this] {
        d->showMatches();
        d->showPicturesHint();
    });
    connect(arranger, &GraphArranger::memoryChanged, this, &GraphView::memoryChanged);
    connect(d->canvas, &GraphCanvas::statePlaced, this, &GraphView::memoryChanged);
    connect(d->canvas, &GraphCanvas::stateMenuRequested, this, &GraphView::stateMenuRequested);
    connect(d->canvas, &GraphCanvas::edgeMenuRequested, this, &GraphView::edgeMenuRequested);
    d->showMatches();
    d->showPicturesHint();
}

GraphView::~GraphView() = default;

void GraphView::startFinding() {
    d->find->setFocus();
    d->find->selectAll();
}

void GraphView::fit() {
    d->canvas->fit();
}

void GraphView::tidy() {
    d->canvas->fit();
    d->canvas->arranger().tidy();
}

void GraphView::zoomIn() {
    d->canvas->zoomBy(kZoomStep);
}

void GraphView::zoomOut() {
    d->canvas->zoomBy(1 / kZoomStep);
}

bool GraphView::showsPictures() const {
    return d->pictures->isChecked();
}

void GraphView::setShowsPictures(bool shown) {
    d->pictures->setChecked(shown);
}

QByteArray GraphView::memory() const {
    return writeMemory(d->canvas->arranger().memory());
}

void GraphView::setMemory(const QByteArray& memory) {
    d->canvas->arranger().setMemory(readMemory(memory));
}

std::map<std::string, QPointF> GraphView::placedPositions() const {
    return d->canvas->arranger().positionsForExport();
}

} // namespace inspector
