#include "gui/dialogs/candidates_dialog.h"

#include "base/strings.h"
#include "gui/session/session.h"
#include "gui/widgets/controls.h"
#include "words/auto_text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace inspector {
namespace {

using format::Verdict;

enum CandidateColumn { MachineColumn, ChangesColumn, StatesColumn, PlaceColumn };

class CandidatesDialog : public QDialog {
public:
    CandidatesDialog(QWidget* parent, Session& session) : QDialog(parent), m_session(session) {
        constexpr int kRefreshMs = 250;
        setObjectName("candidatesDialog");
        setWindowTitle("States found in the game's memory");
        m_list->setHeaderLabels({"Machine", "Changes", "States seen", "Place"});
        m_list->setRootIsDecorated(false);
        m_list->setUniformRowHeights(true);
        m_list->header()->setSectionResizeMode(MachineColumn, QHeaderView::ResizeToContents);
        m_list->header()->setSectionResizeMode(ChangesColumn, QHeaderView::ResizeToContents);
        m_list->setColumnWidth(StatesColumn, fontMetrics().averageCharWidth() * 44);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        m_reset = buttons->addButton("&Forget my choices", QDialogButtonBox::ResetRole);
        m_reset->setObjectName("forgetChoices");
        m_reset->setAutoDefault(false);
        auto* column = new QVBoxLayout(this);
        column->setSpacing(10);
        column->addWidget(
            newLabel("Tick the places that hold the game's states. Each comes with its history, and the "
                     "choice is remembered for this build."));
        column->addWidget(m_list, 1);
        column->addWidget(m_searched);
        column->addWidget(buttons);
        resize(fontMetrics().averageCharWidth() * 130, fontMetrics().height() * 26);

        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(m_reset, &QPushButton::clicked, this, [this] { forgetChoices(); });
        connect(m_list, &QTreeWidget::itemChanged, this,
                [this](const QTreeWidgetItem* row) { takeTick(*row); });
        connect(&session, &Session::historyChanged, this, throttled(this, kRefreshMs, [this] { refresh(); }));
        connect(&session, &QObject::destroyed, this, [this] { delete this; });
        refresh();
    }

private:
    /// Rows keep their places, so that none moves from under the mouse.
    void refresh() {
        const AutoRunPtr run = m_session.source().autoRun();
        if (!run || std::exchange(m_run, run) == run)
            return;
        std::vector<size_t> added;
        for (size_t i = m_rows.size(); i < run->candidates.size(); ++i)
            added.push_back(i);
        m_rows.resize(run->candidates.size());
        std::ranges::stable_sort(added, std::ranges::greater(), [&run](size_t i) {
            return std::pair(run->candidates[i].isShown(), run->candidates[i].seen.size());
        });
        const QSignalBlocker blocker(m_list);
        for (const size_t i : added) {
            if (!run->candidates[i].isStandIn())
                m_rows[i] = new QTreeWidgetItem(m_list);
        }
        for (size_t i = 0; i < m_rows.size(); ++i) {
            if (m_rows[i])
                fill(*m_rows[i], run->candidates[i]);
        }
        m_searched->setText(QString::fromStdString(
            printable(hasFoundNothing(*run) ? nothingFoundText(*run) : run->searched)));
        m_reset->setEnabled(std::ranges::any_of(
            run->candidates, [](const FoundCandidate& one) { return one.verdict != Verdict::None; }));
    }

    static void fill(QTreeWidgetItem& row, const FoundCandidate& candidate) {
        const auto set = [&row](int column, const std::string& text) {
            row.setText(column, QString::fromStdString(printable(text)));
            row.setToolTip(column, "<p>" + row.text(column).toHtmlEscaped() + "</p>");
        };
        set(MachineColumn, candidate.name);
        set(ChangesColumn, formatCount(candidate.transitions));
        set(StatesColumn, someOf(candidate.seen, 40));
        set(PlaceColumn, candidate.description);
        row.setTextAlignment(ChangesColumn, Qt::AlignRight | Qt::AlignVCenter);
        row.setCheckState(MachineColumn, candidate.isShown() ? Qt::Checked : Qt::Unchecked);
    }

    void takeTick(const QTreeWidgetItem& row) {
        const FoundCandidate& candidate = m_run->candidates[std::ranges::find(m_rows, &row) - m_rows.begin()];
        choose(candidate, row.checkState(MachineColumn) == Qt::Checked ? Verdict::Chosen : Verdict::Dropped);
    }

    void forgetChoices() {
        for (const FoundCandidate& candidate : m_run->candidates) {
            if (candidate.verdict != Verdict::None)
                choose(candidate, Verdict::None);
        }
    }

    void choose(const FoundCandidate& candidate, Verdict verdict) {
        if (const std::optional<Error> error = m_session.choose(candidate, verdict))
            m_session.notices().postError("choice", error->message);
    }

    Session& m_session;
    AutoRunPtr m_run;
    /// By candidate; null for the stand-in.
    std::vector<QTreeWidgetItem*> m_rows;
    QTreeWidget* m_list = named<QTreeWidget>("candidates", "Candidates");
    QLabel* m_searched = newLabel({}, "muted");
    QPushButton* m_reset = nullptr;
};

} // namespace

void showCandidates(QWidget* parent, Session& session) {
    openDialog(new CandidatesDialog(parent, session));
}

} // namespace inspector
