#include "gui/panels/instances/instance_view.h"

#include "gui/panels/column_fitter.h"
#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"

#include <QBoxLayout>
#include <QScrollBar>

#include <utility>

namespace inspector {

void InstanceView::buildBar() {
    m_text->setPlaceholderText(tr("Find…"));
    m_text->setAccessibleName(tr("Find instances"));
    m_text->setToolTip(tr("Words to find in the machine, label or state"));
    m_text->setClearButtonEnabled(true);
    m_text->setMaximumWidth(240);
    m_closedToo->setText(tr("Closed ones too"));
    m_count->setAccessibleName(tr("Instances listed"));
    m_count->setForegroundRole(QPalette::PlaceholderText);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(10, 5, 10, 5);
    bar->setSpacing(8);
    bar->addWidget(m_text, 2);
    bar->addWidget(m_closedToo);
    bar->addStretch(1);
    bar->addWidget(m_count);
    QVBoxLayout* column = newTightColumn(this);
    column->addLayout(bar);
    column->addWidget(m_rows);
    QWidget::setTabOrder(m_text, m_closedToo);
    QWidget::setTabOrder(m_closedToo, m_rows);

    connect(m_text, &QLineEdit::textChanged, this, &InstanceView::startAtTop);
    connect(m_closedToo, &QCheckBox::toggled, this, [this] { refresh(); });
    connect(m_text, &QLineEdit::returnPressed, this, [this] {
        if (m_table->rowCount() > 0)
            m_model.selectInstance(m_table->statusAt(0).instance);
        m_rows->setFocus();
    });
}

void InstanceView::refresh(bool keepsOrder) {
    if (!isVisible())
        return;
    const History& history = *m_model.history();
    std::vector<InstanceStatus> statuses =
        instancesAt(history, kNone, m_model.cursor(), m_model.findings(), m_closedToo->isChecked());
    // A game closes them all as it exits, and that is where its recording opens.
    if (statuses.empty())
        statuses = instancesAt(history, kNone, m_model.cursor(), m_model.findings(), true);
    const size_t all = statuses.size();
    QHeaderView* header = m_rows->header();
    m_table->show(m_model.history(), std::move(statuses),
                  {m_text->text().split(' ', Qt::SkipEmptyParts),
                   static_cast<InstanceColumn>(header->sortIndicatorSection()), header->sortIndicatorOrder(),
                   keepsOrder});
    header->setSectionHidden(static_cast<int>(InstanceColumn::Machine), history.machines().size() <= 1);
    const auto listed = static_cast<size_t>(m_table->rowCount());
    m_count->setText(
        displayText((listed == all ? "" : formatCount(listed) + " of ") + countOf(all, "instance")));
    m_rows->setPlaceholder(all > 0 ? tr("No instance has these words") : tr("No instance yet"));
    m_rows->markRow(m_table->rowOf(m_model.instance()));
}

void InstanceView::startAtTop() {
    refresh();
    m_rows->verticalScrollBar()->setValue(0);
}

void InstanceView::markInstance() {
    const int row = m_table->rowOf(m_model.instance());
    m_rows->markRow(row);
    const Index before = std::exchange(m_selected, m_model.instance());
    // A selection that moves on by itself, as instances close, must not move the rows.
    const bool wasChosen =
        before != kNone && (!m_model.isFollowing() || m_model.history()->instance(before).open);
    if (row >= 0 && before != m_selected && wasChosen && isVisible())
        m_rows->scrollTo(m_table->index(row, 0));
}

void InstanceView::connectRows() {
    QHeaderView* header = m_rows->header();
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicator(static_cast<int>(InstanceColumn::Stay), Qt::DescendingOrder);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &InstanceView::startAtTop);
    connect(m_rows, &RowView::rowChosen, this,
            [this](int row) { m_model.selectInstance(m_table->statusAt(row).instance); });
    connect(m_rows, &RowView::rowOpened, this,
            [this] { m_model.goToTransition(m_model.cursorTransition()); });
    connect(m_rows, &RowView::menuRequested, this, [this](int row, const QPoint& at) {
        emit instanceMenuRequested(m_table->statusAt(row).instance, at);
    });
}

InstanceView::InstanceView(ViewModel& model) : m_model(model), m_fitter(new ColumnFitter(m_rows, 48)) {
    buildBar();
    connectRows();
    setFocusProxy(m_rows);
    m_rows->setAccessibleName(tr("Instances"));

    // Rows that a running game moved under the pointer could not be clicked.
    const auto refreshSoon = throttled(this, 200, [this] {
        refresh(m_model.isFollowing() && m_model.history()->ending == Ending::Running &&
                m_rows->viewport()->underMouse());
    });
    for (const auto signal :
         {&ViewModel::cursorMoved, &ViewModel::historyExtended, &ViewModel::findingsChanged})
        connect(&model, signal, this, refreshSoon);
    connect(&model, &ViewModel::machineChanged, this, &InstanceView::markInstance);
    connect(&model, &ViewModel::historyReplaced, this, [this] {
        m_selected = kNone;
        m_table->show(m_model.history(), {}, {});
        startAtTop();
        m_fitter->refit();
    });
}

InstanceView::~InstanceView() {
    // Its signals call this object, and as a child it would outlive it.
    delete m_rows;
}

void InstanceView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
    m_fitter->fit();
}

} // namespace inspector
