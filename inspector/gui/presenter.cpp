#include "gui/presenter.h"

#include "gui/panels/view_model.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "words/finding_text.h"

namespace inspector {
namespace {

constexpr const char* kComparisonKey = "comparison";

std::string differencesOf(const MachineComparison& compared, const History& first, const History& second) {
    const auto count = [&](GraphStatus status) {
        return std::ranges::count_if(compared.graph.edges,
                                     [&](const GraphEdge& edge) { return edge.status == status; });
    };
    if (!compared.differs())
        return "no difference.";
    std::string text = countOf(count(GraphStatus::Gained), "edge") + " gained, " +
                       formatCount(count(GraphStatus::Lost)) + " lost.";
    if (compared.divergence)
        text += ' ' + printable(divergenceText(*compared.divergence, first, second));
    return text;
}

} // namespace

Presenter::Presenter(Workspace& workspace, ViewModel& model) : m_workspace(workspace), m_model(model) {
    connect(&workspace, &Workspace::currentChanged, this, &Presenter::switchSession);
    connect(&workspace, &Workspace::stopped, this, &Presenter::showStop);
    connect(&model, &ViewModel::machineChanged, this, &Presenter::describeComparison);
    switchSession();
}

void Presenter::switchSession() {
    if (m_session)
        m_session->lastViewed = placeOf(m_model);
    m_session = m_workspace.current();
    m_connections = std::make_unique<QObject>();
    Session* const session = m_session;
    m_model.setMergedHistories(session ? session->otherRuns().merged() : std::vector<HistoryPtr>());
    m_model.setHistory(session ? session->history() : nullptr);
    showFlow();
    if (!session)
        return;
    m_model.setFindings(session->findingWatcher().findings());
    showComparison();
    if (session->lastViewed)
        returnTo(m_model, *session->lastViewed);

    const auto on = [this](auto* sender, auto signal, auto slot) {
        connect(sender, signal, m_connections.get(), slot);
    };
    OtherRuns* const others = &session->otherRuns();
    const FindingWatcher* const watcher = &session->findingWatcher();
    on(session, &Session::historyRebuilt, [this] {
        const ViewPlace place = placeOf(m_model);
        m_model.setHistory(m_session->history());
        returnTo(m_model, place);
        describeComparison();
    });
    on(session, &Session::historyChanged, [this] { m_model.extendHistory(m_session->history()); });
    on(session, &Session::steered, [this] { m_model.followNewest(); });
    on(session, &Session::flowChanged, [this] { showFlow(); });
    on(watcher, &FindingWatcher::changed, [this, watcher] { m_model.setFindings(watcher->findings()); });
    on(others, &OtherRuns::comparisonChanged, [this] { showComparison(); });
    on(others, &OtherRuns::mergedChanged, [this, others] { m_model.setMergedHistories(others->merged()); });
}

void Presenter::showStop() {
    // The game runs a few frames more before the pause reaches it, so the cursor goes back to the finding.
    if (const Finding* finding = m_session->pausedFor()) {
        const Finding latest = finding->asOf(finding->occurrences.back());
        m_model.goToFinding(latest);
        if (latest.at.position == m_model.history()->now.position)
            m_model.followNewest();
        return;
    }
    if (const Index instance = m_session->stoppedInstance(); instance != kNone) {
        m_model.followNewest();
        if (instance != m_model.instance())
            m_model.selectInstance(instance);
    }
}

void Presenter::showFlow() {
    const std::shared_ptr<const Flow> flow = m_session ? m_session->profile().flowFile().flow() : nullptr;
    if (flow != m_model.flow())
        m_model.setFlow(flow);
}

void Presenter::showComparison() {
    m_model.setComparison(m_session->otherRuns().comparison());
    describeComparison();
}

void Presenter::describeComparison() {
    if (!m_session)
        return;
    OtherRuns& runs = m_session->otherRuns();
    if (runs.comparison().empty()) {
        m_session->notices().withdraw(kComparisonKey);
        return;
    }
    Notice notice{kComparisonKey, Notice::Level::Info};
    notice.closable = false;
    std::string text;
    std::vector<std::string> others;
    for (const MachineComparison& compared : runs.comparison()) {
        if (compared.graph.machine != m_model.machineName()) {
            if (compared.differs())
                others.push_back(printable(compared.graph.machine));
            continue;
        }
        text = differencesOf(compared, *runs.baseline(), *m_session->history());
        if (compared.divergence) {
            notice.offers.push_back({"Go there", [this, transition = compared.divergence->second] {
                                         if (transition == kNone)
                                             m_model.followNewest();
                                         else
                                             m_model.goToTransition(transition);
                                     }});
        }
    }
    if (!others.empty())
        text += " Other machines that differ: " + joined(others, ", ") + '.';
    notice.text =
        "From " + runs.baselineTitle() + " (first) to this run (second): " + QString::fromStdString(text);
    notice.offers.push_back({"Stop comparing", [&runs] { runs.stopComparing(); }});
    m_session->notices().post(std::move(notice));
}

} // namespace inspector
