#include "gui/panels/graph/graph_view.h"

#include "gui/widgets/controls.h"

namespace inspector {

constexpr int kBarMargin = 8;

QToolButton* GraphView::addButton(const QString& text, const QString& hint) {
    auto* button = new QToolButton(this);
    button->setText(text);
    button->setAccessibleName(text);
    button->setToolTip(hint);
    button->setCursor(Qt::ArrowCursor);
    m_bar->addWidget(button);
    return button;
}

void GraphView::showMatches() {
    const int count = find(m_find->text());
    m_found->setText(count == 0   ? tr("No such state")
                     : count == 1 ? tr("1 state")
                                  : tr("%1 states").arg(count));
    m_found->setVisible(!m_find->text().isEmpty());
}

void GraphView::showPicturesHint() {
    const bool any = std::ranges::any_of(arranger().graph().nodes,
                                         [](const GraphNode& node) { return node.picture != nullptr; });
    m_pictures->setEnabled(any);
    m_pictures->setToolTip(any ? tr("Show each state as its screen")
                               : tr("The game has handed over no pictures of these states"));
}

GraphView::GraphView(ViewModel& model) : GraphCanvas(model) {
    m_find->setPlaceholderText(tr("Find state…"));
    m_find->setAccessibleName(tr("Find state"));
    m_find->setToolTip(tr("Enter selects the next match, Shift+Enter the one before"));
    m_find->setClearButtonEnabled(true);
    m_find->setFixedWidth(fontMetrics().horizontalAdvance('0') * 17);
    m_found->setForegroundRole(QPalette::PlaceholderText);
    m_bar->setSpacing(6);
    m_bar->addWidget(m_find);
    connect(addButton(tr("Fit"), tr("Show the whole graph")), &QToolButton::clicked, this, &GraphView::fit);
    connect(addButton(tr("Tidy"), tr("Lay the graph out afresh, forgetting dragged states and earlier runs")),
            &QToolButton::clicked, this, &GraphView::tidy);
    m_pictures = addButton(tr("Pictures"), {});
    m_pictures->setCheckable(true);
    m_bar->addWidget(m_found);
    m_bar->addStretch();
    auto* overlay = new QVBoxLayout(this);
    overlay->setContentsMargins(kBarMargin, kBarMargin, kBarMargin, kBarMargin);
    overlay->addLayout(m_bar);
    overlay->addStretch();
    setTopRoom(m_bar->sizeHint().height() + kBarMargin + 4);

    connect(m_pictures, &QToolButton::toggled, this, [this](bool shown) {
        arranger().setShowsPictures(shown);
        emit showsPicturesChanged(shown);
    });
    connect(m_find, &QLineEdit::textChanged, this, &GraphView::showMatches);
    connect(m_find, &QLineEdit::returnPressed, this, [this] { selectMatch(false); });
    bindKey(m_find, Qt::SHIFT | Qt::Key_Return, [this] { selectMatch(true); });
    bindKey(m_find, Qt::Key_Escape, [this] {
        m_find->clear();
        setFocus();
    });
    connect(&arranger(), &GraphArranger::sceneChanged, this, &GraphView::showMatches);
    connect(&arranger(), &GraphArranger::sceneChanged, this, &GraphView::showPicturesHint);
    showMatches();
    showPicturesHint();
}

void GraphView::startFinding() {
    m_find->setFocus();
    m_find->selectAll();
}

void GraphView::tidy() {
    fit();
    arranger().tidy();
}

} // namespace inspector
