// Keeps a game's breakpoints in step with its profile, checks each snapshot, and tells what went wrong.
#include "gui/session/session.h"

#include "debugger/recipes.h"
#include "gui/session/game_profile.h"
#include "words/labels.h"

#include <QDateTime>

namespace inspector {
namespace {

constexpr const char* kForceKey = "force";
constexpr const char* kFlowKey = "flow";
constexpr const char* kLoadingKey = "loading";
constexpr const char* kLostKey = "lost";
constexpr const char* kOverdueKey = "overdue";
constexpr const char* kCommandKey = "command";

QString refusalText(const Forcing& forcing) {
    const QString recipe = "“" + QString::fromStdString(printable(forcing.recipe)) + "”";
    const QString what = forcing.outcome == format::ForceOutcome::Refused
                             ? "The game refused the recipe " + recipe + '.'
                             : "The game has no recipe " + recipe + '.';
    return (what + ' ' + sentence(printable(forcing.message))).trimmed();
}

} // namespace

Session::Session(std::unique_ptr<Source> source, GameProfiles& profiles, const QString& expectedGame,
                 std::optional<Launch> launch)
    : m_source(std::move(source)), m_game(qobject_cast<GameSource*>(m_source.get())), m_profiles(profiles),
      m_launch(std::move(launch)), m_openedUnixNs(QDateTime::currentMSecsSinceEpoch() * 1'000'000) {
    connect(m_source.get(), &Source::historyChanged, this, &Session::takeHistory);
    connect(m_source.get(), &Source::stageChanged, this, &Session::takeStage);
    connect(m_source.get(), &Source::progressChanged, this, &Session::showProgress);
    connect(&m_otherRuns, &OtherRuns::mergedChanged, this, &Session::statusChanged);
    if (m_game) {
        connect(m_game, &GameSource::statusChanged, this, &Session::takeGameStatus);
        connect(m_game, &GameSource::hitsChanged, this, &Session::breakpointsChanged);
        connect(m_game, &GameSource::commandFailed, this, [this](const QString& message) {
            if (!m_detached && !m_askedToEnd)
                m_notices.post({kCommandKey, Notice::Level::Error, sentence(message)});
        });
        connect(m_game, &GameSource::hookOverdue, this, [this] {
            m_notices.post({kOverdueKey, Notice::Level::Warning,
                            "The program is running, but has not used the StateScope hook yet. Check that it "
                            "links the hook, was built without STATESCOPE_DISABLE, and that STATESCOPE_OFF "
                            "is not set."});
        });
    }
    useProfile(profiles.of(expectedGame));
    showProgress();
}

Session::~Session() = default;

QString Session::title() const {
    const size_t merged = m_otherRuns.merged().size();
    return m_source->title() + (merged > 0 ? QString(" + %1 more").arg(merged) : QString());
}

Result<Launch> Session::relaunch() const {
    if (m_launch)
        return *m_launch;
    if (m_game && m_game->isRemote())
        return Error{"a game that is reached through a port cannot be restarted from here"};
    return launchOf(*history());
}

const Finding* Session::pausedFor() const {
    const bool current = m_findingStop && m_game->status().stopped() &&
                         m_game->status().stops == m_findingStop->stop &&
                         m_game->status().reason == StopReason::Pause;
    return current ? &m_findingStop->finding : nullptr;
}

void Session::force(const std::string& recipe, uint32_t instanceId) {
    m_notices.withdraw(kForceKey);
    if (const std::optional<Error> unknown = checkRecipe(*history(), recipe)) {
        m_notices.post({kForceKey, Notice::Level::Error, sentence(unknown->message)});
    } else if (isLive()) {
        m_game->force(recipe, instanceId, [this](const Answer& answer) {
            // A refusal that is on record has been told already.
            if (!answer.ok && !m_notices.has(kForceKey))
                m_notices.post({kForceKey, Notice::Level::Error, sentence(answer.message)});
        });
    }
}

void Session::detach() {
    m_detached = true;
    m_source->stop();
}

void Session::endGame() {
    if (!isLive() || !isLocalGame())
        return;
    m_askedToEnd = true;
    m_game->endGame();
    emit statusChanged();
}

void Session::takeHistory() {
    const HistoryPtr snapshot = history();
    const QString name = QString::fromStdString(snapshot->game.name);
    if (!name.isEmpty() && name != m_profile->name())
        useProfile(m_profiles.of(name));
    m_otherRuns.setOwnHistory(snapshot);
    emit historyChanged();
    tellNews();
    check();
}

void Session::takeStage() {
    showProgress();
    m_notices.withdraw(kOverdueKey);
    if (m_source->stage() == Source::Stage::Failed && !m_askedToEnd)
        m_notices.post({"source", Notice::Level::Error, sentence(m_source->error())});
    check();
    emit statusChanged();
    if (m_source->isOver())
        emit ended();
}

void Session::takeGameStatus() {
    const GameStatus& status = m_game->status();
    const bool newStop = status.stopped() && status.stops != m_stops;
    if (newStop)
        m_stops = status.stops;
    emit statusChanged();
    if (newStop)
        emit stopped();
}

void Session::useProfile(GameProfile& profile) {
    if (m_profile) {
        m_profile->disconnect(this);
        m_profile->flowFile().disconnect(this);
    }
    m_profile = &profile;
    connect(m_profile, &GameProfile::breakpointsChanged, this, &Session::sendBreakpoints);
    connect(m_profile, &GameProfile::captureChanged, this, &Session::sendCapture);
    connect(&m_profile->flowFile(), &FlowFile::changed, this, &Session::takeFlow);
    emit profileChanged();
    sendBreakpoints();
    sendCapture();
    takeFlow();
    emit statusChanged();
}

void Session::sendBreakpoints() {
    if (isLive()) {
        std::map<uint32_t, Breakpoint> wanted;
        for (const ListedBreakpoint& listed : m_profile->breakpoints()) {
            if (listed.enabled)
                wanted[listed.number] = listed.breakpoint;
        }
        // A game that has just ended needs no breakpoints, so only a living game's objection is news.
        const auto report = [this](const Answer& answer) {
            if (!answer.ok && m_game->status().connected)
                m_notices.post({kCommandKey, Notice::Level::Error, sentence(answer.message)});
        };
        for (const auto& sent : m_sentBreakpoints) {
            if (!wanted.contains(sent.first))
                m_game->clearBreakpoint(sent.first, report);
        }
        for (const auto& [number, breakpoint] : wanted) {
            const auto sent = m_sentBreakpoints.find(number);
            if (sent == m_sentBreakpoints.end() || sent->second != breakpoint)
                m_game->setBreakpoint(number, breakpoint, report);
        }
        m_sentBreakpoints = std::move(wanted);
    }
    emit breakpointsChanged();
}

void Session::sendCapture() {
    if (isLive())
        m_game->capture(m_profile->remembered().callStacks, m_profile->remembered().phaseTimes,
                        [](const Answer&) {});
}

void Session::takeFlow() {
    const FlowFile& file = m_profile->flowFile();
    if (file.error().isEmpty()) {
        m_notices.withdraw(kFlowKey);
    } else {
        m_notices.post({kFlowKey,
                        Notice::Level::Error,
                        sentence(file.error()) + (file.flow() ? " Its last good version stays in use." : ""),
                        {{"Unload", [this] { m_profile->setFlowFile({}); }}}});
    }
    if (!m_checker || file.flow() != m_flow) {
        m_flow = file.flow();
        m_findingsAreNews = m_launch && history()->transitions().empty();
        m_checking.discard();
        m_checker = std::make_shared<Checker>(m_flow);
        check();
    }
    emit flowChanged();
}

void Session::check() {
    const bool caughtUp = m_source->stage() != Source::Stage::Loading;
    m_checking.start([this, checker = m_checker, snapshot = history(), caughtUp]() -> BackgroundJob::Finish {
        checker->update(*snapshot);
        return [this, findings = checker->findings(), caughtUp] { takeFindings(findings, caughtUp); };
    });
}

void Session::takeFindings(const std::vector<Finding>& findings, bool caughtUp) {
    // A checker's first result replaces that of another, which may have judged by another flow.
    bool changed = !m_findingsAreNews || findings.size() != m_findings.size();
    const Finding* reason = nullptr;
    for (size_t i = 0; i < findings.size(); ++i) {
        // The message changes when the launcher learns which signal ended the game.
        if (i < m_findings.size() && findings[i].occurrences.size() == m_findings[i].occurrences.size() &&
            findings[i].message == m_findings[i].message)
            continue;
        changed = true;
        if (!reason && m_pauseOn != Severity::Off && findings[i].severity >= m_pauseOn)
            reason = &findings[i];
    }
    if (reason && m_findingsAreNews && isLive() && !m_game->status().stopped()) {
        m_findingStop = {*reason, m_game->status().stops + 1};
        m_game->pause([](const Answer&) {});
    }
    m_findingsAreNews = m_findingsAreNews || caughtUp;
    if (changed) {
        m_findings = findings;
        emit findingsChanged();
    }
}

void Session::tellNews() {
    const HistoryPtr snapshot = history();
    for (; m_toldNotes < snapshot->notes.size(); ++m_toldNotes) {
        m_notices.post({QString("note %1").arg(m_toldNotes),
                        m_source->damaged() ? Notice::Level::Error : Notice::Level::Warning,
                        sentence(snapshot->notes[m_toldNotes])});
    }
    // Once the user has closed it, the status bar alone keeps count.
    if (snapshot->lost != m_toldLost && (m_toldLost == 0 || m_notices.has(kLostKey))) {
        m_notices.post({kLostKey, Notice::Level::Warning,
                        "The game's journal wrapped before it was read, so the history lacks " +
                            QString::fromStdString(countOf(snapshot->lost, "transition")) +
                            ". The stacks shown are still exact."});
    }
    m_toldLost = snapshot->lost;
    if (m_game && std::exchange(m_toldForcings, snapshot->forcings().size()) < snapshot->forcings().size()) {
        const Forcing& forcing = snapshot->forcings().back();
        if (forcing.outcome != format::ForceOutcome::Done)
            m_notices.post({kForceKey, Notice::Level::Error, refusalText(forcing)});
    }
}

void Session::showProgress() {
    if (m_game || m_source->type() == Source::Type::Pipe || m_source->stage() != Source::Stage::Loading) {
        m_notices.withdraw(kLoadingKey);
        return;
    }
    m_notices.post(progressNotice(kLoadingKey, "Reading " + m_source->title(), m_source->progress(), [this] {
        m_notices.post({"cancelled", Notice::Level::Warning,
                        "Reading was cancelled, so this is only the beginning of the file."});
        detach();
    }));
}

} // namespace inspector
