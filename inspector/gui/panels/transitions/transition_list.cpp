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

/// Of the visits that a transition began, uncovered or ended, the first that has a detail; or kNone.
Index detailedVisitOf(const History& history, Index transition) {
    const StackChange change = changeOf(history, transition);
    std::vector<Index> visits(change.entered.rbegin(), change.entered.rend());
    const Transition& made = history.transition(transition);
    for (const Index top : {made.after, made.before}) {
        if (top != kNone && history.machineOfInstance(made.instance).shape != Shape::Set)
            visits.push_back(history.layer(top).visit);
    }
    visits.insert(visits.end(), change.left.begin(), change.left.end());
    const auto found =
        std::ranges::find_if(visits, [&](Index visit) { return history.visit(visit).detail != kNone; });
    return found == visits.end() ? kNone : *found;
}

} // namespace

void TransitionList::buildBar() {
    m_text->setPlaceholderText(tr("Filter…"));
    m_text->setAccessibleName(tr("Filter transitions"));
    m_text->setToolTip(tr("Words to find in the states, details, kind, machine, label, trigger or source, "
                          "and in log lines, input and notes"));
    m_text->setClearButtonEnabled(true);
    m_text->setMaximumWidth(240);
    m_scope->addItems({tr("This machine"), tr("This instance"), tr("All machines")});
    m_scope->setAccessibleName(tr("Machines listed"));
    m_kind->addItem(tr("Any kind"));
    for (int item = 1; item < kForcedItem; ++item)
        m_kind->addItem(displayText(kindText(static_cast<TransitionKind>(item - 1))));
    m_kind->addItem(kForced);
    m_kind->setAccessibleName(tr("Kind listed"));
    m_log->setAccessibleName(tr("List log lines"));
    m_log->setToolTip(tr("List what the game logged or printed"));
    m_input->setAccessibleName(tr("List input"));
    m_input->setToolTip(tr("List what the player did"));
    m_log->setChecked(true);
    m_input->setChecked(true);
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
    bar->addWidget(m_log);
    bar->addWidget(m_input);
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
    filter.hidesLog = !m_log->isChecked();
    filter.hidesInput = !m_input->isChecked();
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
    m_log->setVisible(history.log().size() > history.inputs().size());
    m_input->setVisible(!history.inputs().empty());
}

void TransitionList::showSelection() {
    const QString name = fontMetrics().elidedText(selectionText(m_model), Qt::ElideMiddle, 320);
    m_onlySelected->setText(tr("Only %1").arg(QString(name).replace('&', "&&")));
}

void TransitionList::showCount() {
    const History& history = m_table->history();
    const size_t total = history.remarks.size() + history.transitions().size() + history.log().size();
    const Index shown = m_table->itemCount();
    m_count->setText(shown == total ? QString()
                                    : displayText(formatCount(shown) + " of " + formatCount(total)));
    m_rows->setPlaceholder(total == 0              ? tr("No transitions yet")
                           : m_table->isScanning() ? tr("Filtering…")
                           : history.log().empty() ? tr("No transition passes the filter")
                                                   : tr("Nothing passes the filter"));
}

void TransitionList::takeSnapshot() {
    m_table->extend(m_model.history());
    refilter(false);
}

int TransitionList::rowAtCursor() const {
    const History& history = m_table->history();
    const Moment cursor = m_model.cursor();
    const Index transition = m_model.cursorTransition();
    const int own = transition == kNone ? -1 : m_table->rowOfTransition(transition);
    if (m_model.isFollowing())
        return own;
    const auto isOther = [&](int row) {
        return row >= 0 && m_table->rowAt(row).type != HistoryRow::Type::Transition;
    };
    const auto isAtCursor = [&](int row) {
        return row >= 0 && Moment(whenOf(history, m_table->rowAt(row))) == cursor;
    };
    // Several rows can share a moment, and then the one that the user chose stays.
    if (const int marked = m_rows->markedRow(); isOther(marked) && isAtCursor(marked))
        return marked;
    const int last = m_table->rowsBy(cursor) - 1;
    if (isAtCursor(own) || !isOther(last))
        return own;
    return isAtCursor(last) ? last : -1;
}

void TransitionList::markCursor(bool reveal) {
    const int row = rowAtCursor();
    const int before = m_table->rowsBy(m_model.cursor());
    m_rows->markRow(row);
    m_rows->setLineAbove(row >= 0 || m_model.isFollowing() ? -1 : before);
    if (m_model.isFollowing() && m_atEnd)
        m_rows->verticalScrollBar()->setValue(INT_MAX);
    else if (reveal && !m_model.isFollowing())
        m_rows->scrollTo(m_table->index(row >= 0 ? row : std::max(before - 1, 0), 0));
}

void TransitionList::goToRow(int row) {
    if (const HistoryRow listed = m_table->rowAt(row); listed.type == HistoryRow::Type::Transition)
        m_model.goToTransition(listed.item);
    else
        m_model.goTo(whenOf(m_table->history(), listed));
}

void TransitionList::openRow(int row) {
    if (m_table->rowAt(row).type == HistoryRow::Type::Note) {
        goToRow(row);
        emit noteRequested();
    } else if (const Context asker = m_table->askerAt(row); !asker.file.empty()) {
        emit sourceRequested(QString::fromStdString(asker.file), static_cast<int>(asker.line));
    }
}

QString TransitionList::rowText(int row) const {
    QStringList cells;
    for (int column = 0; column < kTransitionColumns; ++column) {
        const auto text = m_table->index(row, column).data(kStyledTextRole).value<StyledText>();
        cells.append(QString::fromStdString(printable(plainText(text))));
    }
    return cells.join('\t');
}

void TransitionList::showMenu(int row, const QPoint& position) {
    const History& history = m_table->history();
    const HistoryRow listed = m_table->rowAt(row);
    QMenu* menu = newPopup(this);
    connect(m_table, &QAbstractItemModel::modelReset, menu, &QMenu::close);
    const auto addCopying = [&](const QString& label, const QString& text) {
        menu->addAction(label, this, [text] { QGuiApplication::clipboard()->setText(text); });
    };
    menu->addAction(tr("Restart here"), this, &TransitionList::restartRequested)->setEnabled(m_restartable);
    Index visit = kNone;
    if (listed.type == HistoryRow::Type::Transition) {
        menu->addAction(tr("Open source"), this, [this, row] { openRow(row); })
            ->setEnabled(!m_table->askerAt(row).file.empty());
        visit = detailedVisitOf(history, listed.item);
    } else {
        addCopying(tr("Copy text"),
                   QString::fromStdString(plainText(historyCell(history, listed, TransitionColumn::Change))));
    }
    addCopying(tr("Copy row"), rowText(row));
    emit menuOpening(menu, visit);
    menu->popup(position);
}

void TransitionList::connectRows() {
    QScrollBar* bar = m_rows->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_atEnd = m_model.isFollowing() && bar->sliderPosition() == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int maximum) {
        if (m_atEnd && m_model.isFollowing())
            bar->setValue(maximum);
    });
    connect(m_rows, &RowView::rowChosen, this, &TransitionList::goToRow);
    connect(m_rows, &RowView::rowOpened, this, &TransitionList::openRow);
    connect(m_rows, &RowView::menuRequested, this, &TransitionList::showMenu);
    connect(&m_callStacks, &CallStackCache::changed, m_rows->viewport(), qOverload<>(&QWidget::update));
    bindKey(m_rows, QKeySequence::Copy, [this] {
        if (m_rows->markedRow() >= 0)
            QGuiApplication::clipboard()->setText(rowText(m_rows->markedRow()));
    });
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
    for (const QCheckBox* box : {m_log, m_input}) {
        connect(box, &QCheckBox::toggled, this, takeFilter);
        connect(box, &QCheckBox::clicked, this,
                [this] { emit listedChanged(m_log->isChecked(), m_input->isChecked()); });
    }
    connect(&m_model, &ViewModel::machineChanged, this, takeFilter);
    connect(&m_model, &ViewModel::historyReplaced, this, [this] { refilter(true); });
    connect(&m_model, &ViewModel::historyExtended, this, &TransitionList::takeSnapshot);
    connect(&m_model, &ViewModel::logChanged, this, &TransitionList::takeSnapshot);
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
    connectRows();
    showSelection();
    refilter(true);
}

TransitionList::~TransitionList() {
    // Their signals call this object, and as children they would outlive it.
    delete m_rows;
    delete m_table;
}

void TransitionList::setListed(bool log, bool input) {
    m_log->setChecked(log);
    m_input->setChecked(input);
}

void TransitionList::startFiltering() {
    m_text->setFocus();
    m_text->selectAll();
}

} // namespace inspector
