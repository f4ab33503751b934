#include "gui/panels/breakpoints_panel.h"

#include "debugger/conditions.h"
#include "gui/panels/condition_field.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "words/labels.h"

#include <QLineEdit>
#include <QListWidget>
#include <QMenu>

namespace inspector {

namespace {

constexpr int kJudgeDelayMs = 500;
constexpr const char* kExamples =
    "<p style='white-space:pre'><b>A condition, then Enter.</b> Parts combine, and Down lists the names.<br>"
    "enter Options over Pause<br>leave \"Main Menu\"<br>enter *Menu <i>(* is any text)</i><br>"
    "enter Level (xmas06) <i>(a detail)</i><br>value lives changes<br>value lives of Level &lt; 2<br>"
    "Gameplay -&gt; Pause<br>depth &gt; 4<br>returned 3<br>finding hitch<br>"
    "… in MACHINE<br>… for Guard_137 <i>(one instance; also Guard_* or #3)</i><br>"
    "… hit 2 <i>(only the second time)</i><br>… hold <i>(inside the transition)</i><br>"
    "… trap <i>(into the native debugger)</i></p>";

/// Empty if it can.
QString whyItCannotFire(const Breakpoint& breakpoint, const History& history) {
    const std::optional<std::string> reason = whyNeverFires(breakpoint, history);
    return reason ? sentence("It cannot fire: " + *reason) : QString();
}

} // namespace

BreakpointsPanel::BreakpointsPanel(Workspace& workspace)
    : ListPanel("breakpoints", "Breakpoints", Shape::OneLine, 5), m_workspace(workspace),
      m_field(new ConditionField(
          [&workspace] { return workspace.current() ? workspace.current()->history() : nullptr; })),
      m_message(newLabel()) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    m_field->setPlaceholderText("Add: enter Pause, leave *Menu");
    m_field->setToolTip(kExamples);
    m_message->setObjectName("breakpointMessage");
    m_message->setMinimumWidth(1);
    addBelow(m_field);
    addBelow(m_message);
    m_message->hide();

    connect(this, &ListPanel::rowChecked, this, [this](int row, bool checked) {
        if (const ListedBreakpoint* listed = breakpointAt(row))
            m_workspace.current()->profile().breakpoints().change(
                {listed->number, listed->breakpoint, checked});
    });
    connect(this, &ListPanel::rowChosen, this, [this](int row) {
        if (const ListedBreakpoint* listed = breakpointAt(row); listed && m_editing == 0)
            explain(listed->breakpoint);
    });
    connect(this, &ListPanel::menuRequested, this, &BreakpointsPanel::showMenu);
    connect(list(), &QListWidget::doubleClicked, this,
            [this](const QModelIndex& index) { startEditing(index.row()); });
    bindKey(list(), Qt::Key_F2, [this] { startEditing(list()->currentRow()); });
    bindKey(list(), Qt::Key_Delete, [this] {
        if (const ListedBreakpoint* listed = breakpointAt(list()->currentRow()))
            m_workspace.current()->profile().breakpoints().remove(listed->number);
    });
    bindKey(m_field, Qt::Key_Escape, [this] { endEditing(); });
    connect(m_field, &QLineEdit::returnPressed, this, &BreakpointsPanel::addTyped);
    connect(m_field, &QLineEdit::textEdited, m_message, &QWidget::hide);
    connect(&workspace, &Workspace::breakpointsChanged, this, &BreakpointsPanel::refresh);
    connect(&workspace, &Workspace::historyChanged, this,
            throttled(this, kJudgeDelayMs, [this] { refresh(); }));
    connect(&workspace, &Workspace::currentChanged, this, [this] {
        if (m_editing != 0)
            endEditing();
        m_message->hide();
    });
    refresh();
}

void BreakpointsPanel::startTyping(const QString& text) {
    m_field->setFocus(Qt::ShortcutFocusReason);
    m_field->selectAll();
    if (!text.isEmpty()) {
        endEditing();
        m_field->setText(text);
    }
}

const ListedBreakpoint* BreakpointsPanel::breakpointAt(int row) const {
    const Session* session = m_workspace.current();
    if (!session || row < 0 || static_cast<size_t>(row) >= session->profile().breakpoints().all().size())
        return nullptr;
    return &session->profile().breakpoints().all()[row];
}

void BreakpointsPanel::refresh() {
    std::vector<ListRow> rows;
    if (const Session* session = m_workspace.current()) {
        for (const ListedBreakpoint& listed : session->profile().breakpoints().all()) {
            const uint32_t hits = session->hits(listed);
            ListRow& row = rows.emplace_back(ListRow{
                .text = QString::fromStdString(textOf(listed.breakpoint)), .checked = listed.enabled});
            if (hits > 0) {
                row.detail = QString::fromStdString(countOf(hits, "hit"));
            } else if (const QString why = whyItCannotFire(listed.breakpoint, *session->history());
                       !why.isEmpty()) {
                row.detail = "cannot fire";
                row.warns = true;
                row.tip = {row.text, why};
            }
        }
    }
    setRows(rows);
}

void BreakpointsPanel::addTyped() {
    const Session* session = m_workspace.current();
    if (!session || m_field->text().trimmed().isEmpty())
        return;
    const Result<Breakpoint> typed = parseBreakpoint(m_field->text().toStdString());
    const Result<std::string> warning =
        typed ? checkNames(*typed, *session->history()) : Error{typed.error()};
    if (!warning) {
        showMessage(sentence(warning.error()), "error");
        return;
    }
    BreakpointList& breakpoints = session->profile().breakpoints();
    if (breakpoints.find(m_editing))
        breakpoints.change({m_editing, *typed, true});
    else
        breakpoints.enable(*typed);
    endEditing();
    if (!explain(*typed))
        showMessage(sentence(*warning), "warning");
}

bool BreakpointsPanel::explain(const Breakpoint& breakpoint) {
    const QString why = whyItCannotFire(breakpoint, *m_workspace.current()->history());
    showMessage(why, "warning");
    return !why.isEmpty();
}

void BreakpointsPanel::startEditing(int row) {
    const ListedBreakpoint* listed = breakpointAt(row);
    if (!listed)
        return;
    m_editing = listed->number;
    m_field->setText(QString::fromStdString(textOf(listed->breakpoint)));
    m_field->setFocus(Qt::OtherFocusReason);
    showMessage("Enter changes it, Esc leaves it.", "muted");
}

void BreakpointsPanel::endEditing() {
    m_editing = 0;
    m_field->clear();
    m_message->hide();
}

void BreakpointsPanel::showMenu(int row, const QPoint& globalPosition) {
    if (!breakpointAt(row))
        return;
    const ListedBreakpoint listed = *breakpointAt(row);
    BreakpointList* const breakpoints = &m_workspace.current()->profile().breakpoints();
    QMenu* menu = newPopup(this);
    const auto addOption = [&](const char* name, const char* text, bool Breakpoint::*option) {
        QAction* action = addCommand(menu, name, text, {}, [breakpoints, listed, option] {
            ListedBreakpoint changed = listed;
            changed.breakpoint.*option = !(listed.breakpoint.*option);
            breakpoints->change(changed);
        });
        makeCheckable(action, listed.breakpoint.*option);
        action->setEnabled(!listed.breakpoint.findingRule);
    };
    addOption("hold", "&Hold inside the transition, before the callbacks", &Breakpoint::hold);
    addOption("trap", "&Trap into the native debugger, if one is attached", &Breakpoint::trap);
    menu->addSeparator();
    addCommand(menu, "editBreakpoint", "&Edit\tF2", {}, [this, row] { startEditing(row); });
    addCommand(menu, "removeBreakpoint", "&Remove\tDel", {},
               [breakpoints, number = listed.number] { breakpoints->remove(number); });
    menu->popup(globalPosition);
}

void BreakpointsPanel::showMessage(const QString& text, const char* tone) {
    m_message->setText(text);
    setStyleProperty(m_message, "tone", QString(tone));
    m_message->setVisible(!text.isEmpty());
}

} // namespace inspector
