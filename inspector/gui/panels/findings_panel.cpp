#include "gui/panels/findings_panel.h"

#include "gui/panels/view_model.h"
#include "gui/session/flow_editing.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/look.h"
#include "gui/widgets/styled_text.h"
#include "words/finding_text.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace inspector {

/// Each row is wrapped anew when the list changes, so their number is bounded. The title tells the rest.
constexpr size_t kMostRows = 200;

FindingsPanel::FindingsPanel(Workspace& workspace, ViewModel& model)
    : ListPanel("findings", "Findings", Shape::Paragraph, 9), m_workspace(workspace), m_model(model),
      m_flow(new ElidedLabel("flowName", "muted")) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    setPlaceholder("Nothing found.");
    m_flow->setContentsMargins(2, 0, 0, 0);
    auto* ignored = new QMenu(this);
    ignored->setObjectName("ignoredMenu");
    fillOnOpening(ignored, [this, ignored] { fillIgnored(ignored); });
    m_ignored = newMenuButton("ignored", "The findings that the flow file ignores", ignored);
    auto* flowLine = new QWidget;
    auto* line = new QHBoxLayout(flowLine);
    line->setContentsMargins(0, 0, 0, 0);
    line->addWidget(m_flow, 1);
    line->addWidget(m_ignored);
    addBelow(flowLine);
    connect(this, &ListPanel::rowChosen, this, &FindingsPanel::choose);
    connect(this, &ListPanel::menuRequested, this, &FindingsPanel::showMenu);

    const auto takeTheme = [this] {
        m_warning = severityIcon(Severity::Warning, m_model.theme());
        m_error = severityIcon(Severity::Error, m_model.theme());
        refresh();
    };
    connect(&model, &ViewModel::themeChanged, this, takeTheme);
    connect(&model, &ViewModel::historyReplaced, this, [this] { m_row = -1; });
    connect(&model, &ViewModel::findingsChanged, this, &FindingsPanel::refresh);
    connect(&model, &ViewModel::flowChanged, this, &FindingsPanel::refreshFlow);
    connect(&workspace, &Workspace::stopped, this, &FindingsPanel::selectCauseOfStop);
    takeTheme();
    refreshFlow();
}

void FindingsPanel::goToNeighbour(int direction) {
    const int count = list()->count();
    if (count == 0)
        return;
    const int from = m_row >= 0 ? m_row : direction > 0 ? -1 : count;
    goToOccurrence((from + direction + count) % count, 0);
}

void FindingsPanel::refresh() {
    const std::vector<Finding>& findings = m_model.findings();
    std::vector<ListRow> rows;
    for (size_t i = 0; i < std::min(findings.size(), kMostRows); ++i) {
        const Finding& finding = findings[i];
        const Index shown = static_cast<int>(i) == m_row ? m_occurrence : kNone;
        const QString detail = displayText(findingDetail(*m_model.history(), finding, shown));
        const Finding told =
            shown < finding.occurrences.size() ? finding.asOf(finding.occurrences[shown]) : finding;
        rows.push_back({.text = displayText(shortMessage(*m_model.history(), told)),
                        .detail = detail,
                        .icon = finding.severity == Severity::Error ? m_error : m_warning,
                        .tip = {displayText(finding.message), detail}});
    }
    setRows(rows);
    const QString count = QString::fromStdString(formatCount(findings.size()));
    setTitle(findings.empty()              ? "Findings"
             : findings.size() > kMostRows ? QString("Findings · first %1 of %2").arg(kMostRows).arg(count)
                                           : "Findings · " + count);
}

void FindingsPanel::refreshFlow() {
    const Session* session = m_workspace.current();
    const bool inUse = session && m_model.flow();
    if (inUse)
        m_flow->setText("Flow: " + QFileInfo(session->profile().flowFile().path()).fileName());
    m_flow->parentWidget()->setVisible(inUse);
    const size_t ignored = inUse ? ignoringsOf(*m_model.flow()).size() : 0;
    m_ignored->setText(QString::fromStdString(formatCount(ignored)) + " ignored");
    m_ignored->setVisible(ignored > 0);
    // The rows are about to be those of another flow.
    m_row = -1;
}

void FindingsPanel::selectCauseOfStop() {
    const Finding* cause = m_workspace.current()->pausedFor();
    for (int row = 0; cause && row < list()->count(); ++row) {
        const Finding& finding = m_model.findings()[row];
        if (finding.rule == cause->rule && finding.message == cause->message &&
            Moment(finding.at) == Moment(cause->at)) {
            m_row = row;
            m_occurrence = cause->occurrences.size() - 1;
            refresh();
            list()->setCurrentRow(row);
        }
    }
}

void FindingsPanel::choose(int row) {
    const SharedVector<Occurrence>& times = m_model.findings()[row].occurrences;
    const bool stillThere = row == m_row && m_occurrence < times.size() &&
                            Moment(m_model.cursor()) == Moment(times[m_occurrence]);
    goToOccurrence(row, stillThere ? (m_occurrence + 1) % times.size() : 0);
}

void FindingsPanel::goToOccurrence(int row, Index occurrence) {
    // A menu may outlast the findings that it was opened for.
    if (static_cast<size_t>(row) >= m_model.findings().size())
        return;
    Finding finding = m_model.findings()[row];
    if (occurrence < finding.occurrences.size())
        finding = finding.asOf(finding.occurrences[occurrence]);
    m_row = row;
    m_occurrence = occurrence;
    m_model.goToFinding(finding);
    list()->setCurrentRow(row);
    refresh();
}

void FindingsPanel::showMenu(int row, const QPoint& globalPosition) {
    const Finding& finding = m_model.findings()[row];
    const History& history = *m_model.history();
    const Index count = finding.occurrences.size();
    QMenu* menu = newPopup(this);
    addCommand(menu, "firstTime", count > 1 ? "Go to the &first time" : "&Go there", {},
               [this, row] { goToOccurrence(row, 0); });
    if (count > 1)
        addCommand(menu, "lastTime", "Go to the &last time", {},
                   [this, row, count] { goToOccurrence(row, count - 1); });
    if (!history.context(finding.context).file.empty()) {
        const Context& context = history.context(finding.context);
        addCommand(menu, "openSource", "&Open " + menuText(shortLocation(context)), {},
                   [this, file = QString::fromStdString(context.file),
                    line = static_cast<int>(context.line)] { emit sourceRequested(file, line); });
    }
    const QString text =
        displayText(finding.message) + " (" + displayText(findingDetail(history, finding, kNone)) + ')';
    addCommand(menu, "copyFinding", "&Copy", {}, [text] { QGuiApplication::clipboard()->setText(text); });
    menu->addSeparator();
    const bool hasFile = !m_workspace.current()->profile().flowFile().path().isEmpty();
    addCommand(menu, "ignoreFinding", hasFile ? "&Ignore this" : "&Ignore this…", {},
               [this, ignorings = ignoringsOf(history, finding), session = QPointer(m_workspace.current())] {
                   if (session && session == m_workspace.current())
                       ignore(ignorings);
               })
        ->setEnabled(finding.instance != kNone);
    menu->popup(globalPosition);
}

void FindingsPanel::ignore(const std::vector<Ignoring>& ignorings) {
    const auto write = [this, ignorings,
                        session = QPointer(m_workspace.current())](const QStringList& paths) {
        if (session)
            startIgnoring(m_workspace, *session, paths.first(), ignorings);
    };
    if (const QString path = m_workspace.current()->profile().flowFile().path(); !path.isEmpty()) {
        write({path});
        return;
    }
    askForFiles(window(), m_workspace.settings(),
                {.kind = FileQuestion::Kind::NewFile,
                 .title = "Keep it in a new flow file, or in one that you have",
                 .filters = kFlowFilters,
                 .suggestion = "flow.json",
                 .addsToFile = true},
                write);
}

void FindingsPanel::fillIgnored(QMenu* menu) {
    constexpr size_t kEntriesInMenu = 25;
    if (!m_model.flow())
        return;
    addCaption(menu, "Stop ignoring");
    size_t count = 0;
    for (const Ignoring& ignoring : ignoringsOf(*m_model.flow())) {
        if (count == kMostRows) {
            addCaption(menu, "The rest are in the flow file");
            break;
        }
        if (count > 0 && count % kEntriesInMenu == 0)
            menu = menu->addMenu("&More");
        ++count;
        addCommand(menu, "stopIgnoring", menuText(ignoringText(ignoring), 100), {},
                   [this, ignoring, session = QPointer(m_workspace.current())] {
                       if (session)
                           stopIgnoring(m_workspace, *session, ignoring);
                   });
    }
}

} // namespace inspector
