#include "gui/panels/transitions/transition_list.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"
#include "words/transition_text.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QScrollBar>

namespace inspector {
namespace {

enum Scope { ThisMachine, ThisInstance, AllMachines };
/// The kind box holds "any", each TransitionKind, then "forced".
constexpr int kForcedItem = static_cast<int>(TransitionKind::Close) + 2;

QString selectionText(const ViewModel& model) {
    const auto shortName = [&](const std::optional<std::string>& name) {
        const Index node = name ? model.wholeGraph().findNode(*name) : kNone;
        return displayName(node == kNone ? stateText(name) : model.wholeGraph().nodes[node].shortName);
    };
    if (model.selectedState())
        return shortName(model.selectedState());
    const std::optional<NamedEdge>& edge = model.selectedEdge();
    if (edge && model.wholeGraph().shape == Shape::Set)
        return displayText(kindText(edge->kind)) + ' ' + shortName(edge->to ? edge->to : edge->from);
    if (edge)
        return shortName(edge->from) + (edge->kind == TransitionKind::Push ? " ⇄ " : " → ") +
               shortName(edge->to);
    return TransitionList::tr("the selected state or edge");
}

} // namespace

void TransitionList::buildBar() {
    m_text->setPlaceholderText(tr("Filter…"));
    m_text->setAccessibleName(tr("Filter transitions"));
    m_text->setToolTip(tr("Words to find in the states, kind, machine, label, trigger or source"));
    m_text->setClearButtonEnabled(true);
    m_text->setMaximumWidth(240);
    m_scope->addItems({tr("This machine"), tr("This instance"), tr("All machines")});
    m_scope->setAccessibleName(tr("Machines listed"));
    m_kind->addItem(tr("Any kind"));
    for (int item = 1; item < kForcedItem; ++item)
        m_kind->addItem(displayText(kindText(static_cast<TransitionKind>(item - 1))));
    m_kind->addItem(kForced);
    m_kind->setAccessibleName(tr("Kind listed"));
    m_onlySelected->setAccessibleName(tr("Only the selected state or edge"));
    m_onlySelected->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_count->setTextFormat(Qt::PlainText);
    m_count->setForegroundRole(QPalette::PlaceholderText);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(10, 5, 10, 5);
    bar->setSpacing(8);
    bar->addWidget(m_text, 1);
    bar->addWidget(m_scope);
    bar->addWidget(m_kind);
    bar->addWidget(m_onlySelected, 2);
    bar->addWidget(m_count);
    QVBoxLayout* column = newTightColumn(this);
    column->addLayout(bar);
    column->addWidget(m_rows);
    QWidget::setTabOrder(m_onlySelected, m_rows);
}

TransitionFilter TransitionList::wantedFilter() const {
    TransitionFilter filter;
    filter.words = m_text->text().split(' ', Qt::SkipEmptyParts);
    if (m_kind->currentIndex() == kForcedItem)
        filter.forcedOnly = true;
    else if (m_kind->currentIndex() > 0)
        filter.kind = static_cast<TransitionKind>(m_kind->currentIndex() - 1);
    if (m_onlySelected->isChecked()) {
        filter.state = m_model.selectedState();
        filter.edge = m_model.selectedEdge();
    }
    if (m_scope->currentIndex() != AllMachines || filter.state || filter.edge)
        filter.machine = m_model.machine();
    if (m_scope->currentIndex() == ThisInstance)
        filter.instance = m_model.instance();
    return filter;
}

void TransitionList::refilter(bool always) {
    TransitionFilter filter = wantedFilter();
    if (always || filter != m_table->filter()) {
        m_atEnd = true;
        m_table->show(m_model.history(), std::move(filter));
    }
    showColumns();
    if (always)
        m_fitter->refit();
}

void TransitionList::showColumns() {
    const History& history = *m_model.history();
    const TransitionFilter& filter = m_table->filter();
    const bool several = filter.machine == kNone ? history.instances().size() > 1
                                                 : filter.instance == kNone &&
                                                       history.machine(filter.machine).instancesOpened > 1;
    QHeaderView* header = m_rows->header();
    header->setSectionHidden(static_cast<int>(TransitionColumn::Machine), !several);
    header->setSectionHidden(static_cast<int>(TransitionColumn::Time), history.clock != Clock::Time);
    header->setSectionHidden(static_cast<int>(TransitionColumn::Frame), history.now.frame == kUnknown);
    header->setSectionHidden(static_cast<int>(TransitionColumn::Trigger),
                             history.contexts().empty() && history.inputs().empty());
    header->setSectionHidden(static_cast<int>(TransitionColumn::Source), history.contexts().empty());
}

void TransitionList::showSelection() {
    const QString name = fontMetrics().elidedText(selectionText(m_model), Qt::ElideMiddle, 320);
    m_onlySelected->setText(tr("Only %1").arg(QString(name).replace('&', "&&")));
}

void TransitionList::showCount() {
    const Index total = m_model.history()->transitions().size();
    const auto shown = static_cast<Index>(m_table->rowCount());
    m_count->setText(shown == total ? QString()
                                    : displayText(formatCount(shown) + " of " + formatCount(total)));
    m_rows->setPlaceholder(total == 0              ? tr("No transitions yet")
                           : m_table->isScanning() ? tr("Filtering…")
                                                   : tr("No transition passes the filter"));
}

void TransitionList::markCursor(bool reveal) {
    const Index transition = m_model.cursorTransition();
    const int row = transition == kNone ? -1 : m_table->rowsBefore(transition);
    const bool listed = row >= 0 && row < m_table->rowCount() && m_table->transitionAt(row) == transition;
    const int before = m_table->rowsBefore(m_model.cursor().position);
    m_rows->markRow(listed ? row : -1);
    m_rows->setLineAbove(listed || m_model.isFollowing() ? -1 : before);
    if (m_model.isFollowing() && m_atEnd)
        m_rows->verticalScrollBar()->setValue(INT_MAX);
    else if (reveal && !m_model.isFollowing())
        m_rows->scrollTo(m_table->index(listed ? row : std::max(before - 1, 0), 0));
}

void TransitionList::openSource(int row) {
    const Context* asker = askerOf(*m_model.history(), m_table->transitionAt(row));
    if (asker && !asker->file.empty())
        emit sourceRequested(QString::fromStdString(asker->file), static_cast<int>(asker->line));
}

void TransitionList::showMenu(int row, const QPoint& position) {
    const Context* asker = askerOf(*m_model.history(), m_table->transitionAt(row));
    QStringList cells;
    for (int column = 0; column < kTransitionColumns; ++column)
        cells.append(m_table->index(row, column).data().toString());
    QMenu* menu = newPopup(this);
    connect(m_table, &QAbstractItemModel::modelReset, menu, &QMenu::close);
    menu->addAction(tr("Restart here"), this, &TransitionList::restartRequested)->setEnabled(m_restartable);
    menu->addAction(tr("Open source"), this, [this, row] { openSource(row); })
        ->setEnabled(asker && !asker->file.empty());
    menu->addAction(tr("Copy row"), this,
                    [cells] { QGuiApplication::clipboard()->setText(cells.join('\t')); });
    menu->popup(position);
}

TransitionList::TransitionList(ViewModel& model) : m_model(model) {
    buildBar();
    setFocusProxy(m_rows);
    m_rows->setAccessibleName(tr("Transitions"));

    const auto takeFilter = [this] { refilter(false); };
    connect(m_text, &QLineEdit::textChanged, this, takeFilter);
    connect(m_text, &QLineEdit::returnPressed, m_rows, qOverload<>(&QWidget::setFocus));
    connect(m_scope, &QComboBox::currentIndexChanged, this, takeFilter);
    connect(m_kind, &QComboBox::currentIndexChanged, this, takeFilter);
    connect(m_onlySelected, &QCheckBox::toggled, this, takeFilter);
    connect(&m_model, &ViewModel::machineChanged, this, takeFilter);
    connect(&m_model, &ViewModel::historyReplaced, this, [this] { refilter(true); });
    connect(&m_model, &ViewModel::historyExtended, this, [this] {
        m_table->extend(m_model.history());
        refilter(false);
    });
    connect(&m_model, &ViewModel::selectionChanged, this, [this] {
        showSelection();
        refilter(false);
    });
    connect(&m_model, &ViewModel::cursorMoved, this, [this] { markCursor(true); });
    connect(&m_model, &ViewModel::cursorTransitionChanged, this, [this] { markCursor(true); });
    connect(&m_model, &ViewModel::followingChanged, this, [this] {
        m_atEnd = true;
        markCursor(true);
    });
    connect(m_table, &TransitionTable::scanned, this, [this] {
        showCount();
        markCursor(m_rows->markedRow() < 0 && m_atEnd);
    });

    QScrollBar* bar = m_rows->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_atEnd = m_model.isFollowing() && bar->sliderPosition() == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int maximum) {
        if (m_atEnd && m_model.isFollowing())
            bar->setValue(maximum);
    });
    connect(m_rows, &RowView::rowChosen, this,
            [this](int row) { m_model.goToTransition(m_table->transitionAt(row)); });
    connect(m_rows, &RowView::rowOpened, this, &TransitionList::openSource);
    connect(m_rows, &RowView::menuRequested, this, &TransitionList::showMenu);
    showSelection();
    refilter(true);
}

TransitionList::~TransitionList() {
    // Their signals call this object, and as children they would outlive it.
    delete m_rows;
    delete m_table;
}

void TransitionList::startFiltering() {
    m_text->setFocus();
    m_text->selectAll();
}

} // namespace inspector
