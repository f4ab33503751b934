// The list of transitions with its filter bar.
#include "gui/panels/transitions/transition_list.h"

#include "gui/panels/transitions/transition_table.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/row_view.h"
#include "gui/widgets/text_runs.h"
#include "words/transition_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>

namespace inspector {
namespace {

enum Scope { ThisMachine, ThisInstance, AllMachines };
/// The kind box holds "any", each TransitionKind, then "forced".
constexpr int kForcedItem = static_cast<int>(TransitionKind::Rearrange) + 2;

QString selectionText(const ViewModel& model) {
    if (const auto& state = model.selectedState())
        return displayName(*state);
    if (const auto& edge = model.selectedEdge())
        return displayName(stateText(edge->from)) + (edge->kind == TransitionKind::Push ? " ⇄ " : " → ") +
               displayName(stateText(edge->to));
    return TransitionList::tr("the selected state or edge");
}

} // namespace

struct TransitionList::Private {
    TransitionList& q;
    ViewModel& model;
    TransitionTable* table = new TransitionTable(&q);
    RowView* rows = new RowView(model, table, &q);
    QLineEdit* text = new QLineEdit(&q);
    QComboBox* scope = new QComboBox(&q);
    QComboBox* kind = new QComboBox(&q);
    QCheckBox* onlySelected = new QCheckBox(&q);
    QLabel* count = new QLabel(&q);
    /// The user has not scrolled up, so new rows are scrolled to while following.
    bool atEnd = true;

    void buildBar();
    TransitionFilter wantedFilter() const;
    void refilter(bool always);
    void showColumns();
    void showSelection();
    void showCount();
    void markCursor(bool reveal);
    void openSource(int row);
    void showMenu(int row, const QPoint& position);
};

void TransitionList::Private::buildBar() {
    text->setPlaceholderText(tr("Filter…"));
    text->setAccessibleName(tr("Filter transitions"));
    text->setToolTip(tr("Words to find in the states, kind, machine, source or reason"));
    text->setClearButtonEnabled(true);
    text->setMaximumWidth(240);
    scope->addItems({tr("This machine"), tr("This instance"), tr("All machines")});
    scope->setAccessibleName(tr("Machines listed"));
    kind->addItem(tr("Any kind"));
    for (int item = 1; item < kForcedItem; ++item)
        kind->addItem(displayText(kindText(static_cast<TransitionKind>(item - 1))));
    kind->addItem(tr("forced"));
    kind->setAccessibleName(tr("Kind listed"));
    onlySelected->setAccessibleName(tr("Only the selected state or edge"));
    onlySelected->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    count->setTextFormat(Qt::PlainText);
    count->setForegroundRole(QPalette::PlaceholderText);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(10, 5, 10, 5);
    bar->setSpacing(8);
    bar->addWidget(text, 1);
    bar->addWidget(scope);
    bar->addWidget(kind);
    bar->addWidget(onlySelected, 2);
    bar->addWidget(count);
    auto* column = new QVBoxLayout(&q);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(bar);
    column->addWidget(rows);
    QWidget::setTabOrder(onlySelected, rows);
}

TransitionFilter TransitionList::Private::wantedFilter() const {
    TransitionFilter filter;
    filter.words = text->text().split(' ', Qt::SkipEmptyParts);
    if (kind->currentIndex() == kForcedItem)
        filter.forcedOnly = true;
    else if (kind->currentIndex() > 0)
        filter.kind = static_cast<TransitionKind>(kind->currentIndex() - 1);
    if (onlySelected->isChecked()) {
        filter.state = model.selectedState();
        filter.edge = model.selectedEdge();
    }
    if (scope->currentIndex() != AllMachines || filter.state || filter.edge)
        filter.machine = model.machine();
    if (scope->currentIndex() == ThisInstance)
        filter.instance = model.instance();
    return filter;
}

void TransitionList::Private::refilter(bool always) {
    TransitionFilter filter = wantedFilter();
    if (always || filter != table->filter()) {
        atEnd = true;
        table->show(model.history(), std::move(filter));
    }
    showColumns();
}

void TransitionList::Private::showColumns() {
    const History& history = *model.history();
    const TransitionFilter& filter = table->filter();
    const bool several = filter.machine == kNone ? history.instances().size() > 1
                                                 : filter.instance == kNone &&
                                                       history.machine(filter.machine).instancesOpened > 1;
    rows->header()->setSectionHidden(static_cast<int>(TransitionColumn::Machine), !several);
    rows->header()->setSectionHidden(static_cast<int>(TransitionColumn::Time), history.clock != Clock::Time);
    rows->header()->setSectionHidden(static_cast<int>(TransitionColumn::Frame),
                                     history.now.frame == kUnknown);
}

void TransitionList::Private::showSelection() {
    const QString name = q.fontMetrics().elidedText(selectionText(model), Qt::ElideMiddle, 320);
    onlySelected->setText(tr("Only %1").arg(QString(name).replace('&', "&&")));
}

void TransitionList::Private::showCount() {
    const Index total = model.history()->transitions().size();
    const auto shown = static_cast<Index>(table->rowCount());
    count->setText(
        shown == total
            ? QString()
            : tr("%1 of %2").arg(displayText(formatCount(shown)), displayText(formatCount(total))));
    rows->setPlaceholder(total == 0            ? tr("No transitions yet")
                         : table->isScanning() ? tr("Filtering…")
                                               : tr("No transition passes the filter"));
}

void TransitionList::Private::markCursor(bool reveal) {
    const Index transition = model.cursorTransition();
    const int row = transition == kNone ? -1 : table->rowsBefore(transition);
    const bool listed = row >= 0 && row < table->rowCount() && table->transitionAt(row) == transition;
    const int before = table->rowsBefore(model.cursor().position);
    rows->markRow(listed ? row : -1);
    rows->setLineAbove(listed || model.isFollowing() ? -1 : before);
    if (model.isFollowing() && atEnd)
        rows->verticalScrollBar()->setValue(INT_MAX);
    else if (reveal && !model.isFollowing())
        rows->scrollTo(table->index(listed ? row : std::max(before - 1, 0), 0));
}

void TransitionList::Private::openSource(int row) {
    const Context* asker = askerOf(*model.history(), table->transitionAt(row));
    if (asker && !asker->file.empty())
        emit q.sourceRequested(QString::fromStdString(asker->file), static_cast<int>(asker->line));
}

void TransitionList::Private::showMenu(int row, const QPoint& position) {
    const Context* asker = askerOf(*model.history(), table->transitionAt(row));
    QStringList cells;
    for (int column = 0; column < kTransitionColumns; ++column)
        cells.append(table->index(row, column).data().toString());
    QMenu* menu = newPopup(&q);
    connect(table, &QAbstractItemModel::modelReset, menu, &QMenu::close);
    menu->addAction(tr("Restart here"), &q, &TransitionList::restartRequested);
    menu->addAction(tr("Open source"), &q, [this, row] { openSource(row); })
        ->setEnabled(asker && !asker->file.empty());
    menu->addAction(tr("Copy row"), &q, [cells] { QGuiApplication::clipboard()->setText(cells.join('\t')); });
    menu->popup(position);
}

TransitionList::TransitionList(ViewModel& model, QWidget* parent)
    : QWidget(parent), d(new Private{*this, model}) {
    d->buildBar();
    setFocusProxy(d->rows);
    d->rows->setAccessibleName(tr("Transitions"));
    const int digit = fontMetrics().horizontalAdvance('0');
    int column = 0;
    for (const int digits : {12, 13, 12, 16, 21, 52})
        d->rows->header()->resizeSection(column++, digits * digit);

    const auto refilter = [this] { d->refilter(false); };
    connect(d->text, &QLineEdit::textChanged, this, refilter);
    connect(d->text, &QLineEdit::returnPressed, d->rows, qOverload<>(&QWidget::setFocus));
    connect(d->scope, &QComboBox::currentIndexChanged, this, refilter);
    connect(d->kind, &QComboBox::currentIndexChanged, this, refilter);
    connect(d->onlySelected, &QCheckBox::toggled, this, refilter);
    connect(&model, &ViewModel::machineChanged, this, refilter);
    connect(&model, &ViewModel::historyReplaced, this, [this] { d->refilter(true); });
    connect(&model, &ViewModel::historyExtended, this, [this] {
        d->table->extend(d->model.history());
        d->refilter(false);
    });
    connect(&model, &ViewModel::selectionChanged, this, [this] {
        d->showSelection();
        d->refilter(false);
    });
    connect(&model, &ViewModel::cursorMoved, this, [this] { d->markCursor(true); });
    connect(&model, &ViewModel::cursorTransitionChanged, this, [this] { d->markCursor(true); });
    connect(&model, &ViewModel::followingChanged, this, [this] {
        d->atEnd = true;
        d->markCursor(true);
    });
    connect(d->table, &TransitionTable::scanned, this, [this] {
        d->showCount();
        d->markCursor(d->rows->markedRow() < 0 && d->atEnd);
    });

    QScrollBar* bar = d->rows->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { d->atEnd = d->model.isFollowing() && bar->sliderPosition() == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int maximum) {
        if (d->atEnd && d->model.isFollowing())
            bar->setValue(maximum);
    });
    connect(d->rows, &RowView::rowChosen, this,
            [this](int row) { d->model.goToTransition(d->table->transitionAt(row)); });
    connect(d->rows, &RowView::cellOpened, this, [this](int row) { d->openSource(row); });
    connect(d->rows, &RowView::menuRequested, this,
            [this](int row, const QPoint& position) { d->showMenu(row, position); });
    d->showSelection();
    d->refilter(true);
}

TransitionList::~TransitionList() {
    // They refer to `d`, which goes before the children would.
    delete d->rows;
    delete d->table;
}

void TransitionList::startFiltering() {
    d->text->setFocus();
    d->text->selectAll();
}

} // namespace inspector
