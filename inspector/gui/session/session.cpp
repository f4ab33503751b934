#include "gui/session/session.h"

#include "analysis/nesting.h"
#include "debugger/replay.h"
#include "gui/session/game_profile.h"
#include "sources/auto/auto_launch.h"
#include "sources/auto/playback.h"
#include "words/auto_text.h"
#include "words/finding_text.h"

#include <QDateTime>

namespace inspector {
namespace {

constexpr const char* kForceKey = "force";
constexpr const char* kFlowKey = "flow";
constexpr const char* kLoadingKey = "loading";
constexpr const char* kLostKey = "lost";
constexpr const char* kOverdueKey = "overdue";
constexpr const char* kCommandKey = "command";
constexpr const char* kStopKey = "stop";
constexpr const char* kSearchKey = "search";
constexpr const char* kReplayKey = "replay";
/// A game that is still loading may well have no states yet.
constexpr int64_t kFramesUntilNothingFound = 120;

QString noteKey(const std::string& note) {
    return "note " + QString::fromStdString(note);
}

QString nestingKey(const std::string& machine) {
    return "nesting " + QString::fromStdString(machine);
}

} // namespace

Session::Session(std::unique_ptr<Source> source, GameProfiles& profiles, const QString& expectedGame,
                 std::optional<Launch> launch)
    : Debugger(std::move(source), std::move(launch)), m_profiles(profiles),
      m_openedUnixNs(QDateTime::currentMSecsSinceEpoch() * 1'000'000) {
    connect(this, &Debugger::historyChanged, this, &Session::onHistory);
    connect(this, &Debugger::historyRebuilt, this, &Session::onRebuilt);
    connect(this, &Debugger::replayEnded, this, &Session::tellOfReplay);
    connect(this, &Debugger::stopped, this, &Session::explainStop);
    connect(this, &Debugger::statusChanged, this, [this] {
        if (!pausedFor())
            m_notices.withdraw(kStopKey);
    });
    connect(this, &Debugger::commandFailed, this,
            [this](const QString& message) { m_notices.postError(kCommandKey, message); });
    connect(&this->source(), &Source::stageChanged, this, &Session::onStage);
    connect(&this->source(), &Source::progressChanged, this, &Session::showProgress);
    connect(&m_otherRuns, &OtherRuns::mergedChanged, this, &Session::statusChanged);
    if (game()) {
        connect(game(), &GameSource::hookOverdue, this, [this] {
            if (ownLaunch().value_or(Launch()).automatic) {
                return m_notices.post({kOverdueKey, Notice::Level::Warning,
                                       "The program is running, but has shown no frame yet: " +
                                           QString(kNoFramesAdvice) + '.'});
            }
            m_notices.post({kOverdueKey, Notice::Level::Warning,
                            "The program is running, but has not used the StateScope hook yet. Check that it "
                            "links the hook, was built without STATESCOPE_DISABLE, and that STATESCOPE_OFF "
                            "is not set; or launch it to find the states with no hook calls. " +
                                sentence(QString(kPrivateFolderAdvice))});
        });
    }
    useProfile(profiles.of(expectedGame));
    showReplayProgress();
    showProgress();
}

QString Session::title() const {
    const size_t merged = m_otherRuns.merged().size();
    return source().title() + (merged > 0 ? QString(" + %1 more").arg(merged) : QString());
}

QStringList Session::inputs() const {
    return m_otherRuns.mergedPaths() + QStringList{source().path(), m_otherRuns.baselinePath()};
}

void Session::forceWithNotice(const std::string& recipe, Index instance) {
    m_notices.withdraw(kForceKey);
    force(recipe, instance, [this](const Answer& answer) {
        // A refusal that is in the history has its notice already.
        if (!answer.ok && !m_notices.has(kForceKey))
            m_notices.postError(kForceKey, answer.message);
    });
}

void Session::onHistory() {
    const HistoryPtr snapshot = history();
    const QString name = QString::fromStdString(snapshot->game.name);
    if (!name.isEmpty() && name != m_profile->name())
        useProfile(m_profiles.of(name));
    m_otherRuns.setOwnHistory(snapshot);
    postHistoryNotices();
    tellOfSearch();
    showReplayProgress();
    if (snapshot->transitions().size() >= m_judgeNestingAt)
        offerNesting();
}

void Session::onRebuilt() {
    const HistoryPtr snapshot = history();
    m_otherRuns.restartOwnHistory(snapshot);
    m_seenNotes = 0;
    m_judgeNestingAt = 0;
    m_postedForcings = std::min(m_postedForcings, snapshot->forcings().size());
    std::set<std::string> gone = m_postedNotes;
    for (const std::string& note : snapshot->notes)
        gone.erase(note);
    for (const std::string& note : gone) {
        m_postedNotes.erase(note);
        m_notices.withdraw(noteKey(note));
    }
}

void Session::offerNesting() {
    // The beginning of a file may look otherwise than the whole.
    if (source().stage() == Source::Stage::Loading)
        return;
    const HistoryPtr snapshot = history();
    const ShapeChoices chosen = shapes();
    m_judgeNestingAt = snapshot->transitions().size() * size_t{9} / 8 + 1;
    for (Index machine = 0; machine < snapshot->machines().size(); ++machine) {
        const std::string name = snapshot->machine(machine).name;
        if (chosen.contains(name) ||
            m_profile->remembered().askedAboutNesting.contains(QString::fromStdString(name))) {
            m_notices.withdraw(nestingKey(name));
        } else if (!m_notices.has(nestingKey(name)) && looksNested(*snapshot, machine)) {
            const auto keep = [this, name] { m_profile->setShape(name, std::nullopt); };
            m_notices.post(
                {.key = nestingKey(name),
                 .level = Notice::Level::Info,
                 .text = QString::fromStdString(looksNestedText(*snapshot, machine)),
                 .offers = {{"Read as nested", [this, name] { m_profile->setShape(name, Shape::Nested); }},
                            {"Keep as a stack", keep}},
                 .closed = keep});
        }
    }
}

void Session::explainStop() {
    if (const Finding* finding = pausedFor()) {
        m_notices.post({kStopKey,
                        finding->severity == Severity::Error ? Notice::Level::Error : Notice::Level::Warning,
                        QString::fromStdString(printable(pausedOnText(*history(), *finding)))});
    }
}

void Session::onStage() {
    tellOfSearch();
    offerNesting();
    showProgress();
    m_notices.withdraw(kOverdueKey);
    if (source().stage() == Source::Stage::Failed && !wasAskedToEnd())
        m_notices.postError("source", source().error());
}

void Session::useProfile(GameProfile& profile) {
    if (m_profile) {
        m_profile->disconnect(this);
        m_profile->flowFile().disconnect(this);
    }
    m_profile = &profile;
    connect(m_profile, &GameProfile::captureChanged, this, &Session::useCapture);
    connect(m_profile, &GameProfile::shapesChanged, this, &Session::useShapes);
    connect(&m_profile->flowFile(), &FlowFile::changed, this, &Session::useFlow);
    emit profileChanged();
    setBreakpoints(profile.breakpoints());
    useCapture();
    useFlow();
    emit statusChanged();
}

void Session::useCapture() {
    setCapture(
        {.callStacks = m_profile->remembered().callStacks, .phaseTimes = m_profile->remembered().phaseTimes});
}

void Session::useFlow() {
    const FlowFile& file = m_profile->flowFile();
    if (file.error().isEmpty()) {
        m_notices.withdraw(kFlowKey);
    } else {
        m_notices.post({kFlowKey,
                        Notice::Level::Error,
                        sentence(file.error()) + (file.flow() ? " Its last good version stays in use." : ""),
                        {{"Unload", [this] { m_profile->setFlowFile({}); }}}});
    }
    setFlow(file.flow());
    useShapes();
    emit flowChanged();
}

void Session::useShapes() {
    setShapes(m_profile->remembered().shapes);
    m_otherRuns.setShapes(shapes());
    offerNesting();
}

void Session::postHistoryNotices() {
    const HistoryPtr snapshot = history();
    for (; m_seenNotes < snapshot->notes.size(); ++m_seenNotes) {
        const std::string& note = snapshot->notes[m_seenNotes];
        if (m_postedNotes.insert(note).second)
            m_notices.post({noteKey(note), source().damaged() ? Notice::Level::Error : Notice::Level::Warning,
                            sentence(note)});
    }
    // Once the user has closed it, the status bar alone keeps count.
    if (snapshot->lost != m_postedLost && (m_postedLost == 0 || m_notices.has(kLostKey))) {
        m_notices.post({kLostKey, Notice::Level::Warning,
                        "The game's journal wrapped before it was read, so the history lacks " +
                            QString::fromStdString(countOf(snapshot->lost, "transition")) +
                            ". The stacks shown are still exact."});
    }
    m_postedLost = snapshot->lost;
    if (game() &&
        std::exchange(m_postedForcings, snapshot->forcings().size()) < snapshot->forcings().size()) {
        const Forcing& forcing = snapshot->forcings().back();
        if (forcing.outcome != format::ForceOutcome::Done) {
            m_notices.withdraw(kRestartKey);
            m_notices.postError(kForceKey, printable(forcing.message));
        }
    }
}

void Session::tellOfSearch() {
    const AutoRunPtr run = source().autoRun();
    if (!run || run->searched.empty() || source().stage() == Source::Stage::Loading)
        return;
    const bool found = !hasFoundNothing(*run);
    if (!found && isLive() && history()->now.frame < kFramesUntilNothingFound)
        return;
    const bool isNews = std::exchange(m_toldOfFinding, found) != found;
    // What was found is news only as the user first launches the game.
    if (found && (!ownLaunch() || ownLaunch().value_or(Launch()).playback))
        return m_notices.withdraw(kSearchKey);
    const QString text = found ? sentence(printable(foundText(*run)))
                               : QString::fromStdString(printable(nothingFoundText(*run)));
    const auto shown = std::ranges::find(m_notices.all(), kSearchKey, &Notice::key);
    if (isNews || (shown != m_notices.all().end() && shown->text != text)) {
        m_notices.post({kSearchKey,
                        found ? Notice::Level::Info : Notice::Level::Warning,
                        text,
                        {{"Choose…", [this] { emit candidatesWanted(); }}}});
    }
}

void Session::showReplayProgress() {
    const std::shared_ptr<const Playback> playback =
        isReplaying() ? ownLaunch().value_or(Launch()).playback : nullptr;
    if (!playback)
        return;
    const double done =
        static_cast<double>(history()->now.frame) / static_cast<double>(playback->lastFrame + 1);
    m_notices.post(progressNotice(
        kReplayKey, QString::fromStdString("Replaying to frame " + formatCount(playback->lastFrame)),
        history()->now.frame > 0 ? done : -1, [this] { endGame(); }));
}

void Session::tellOfReplay() {
    emit statusChanged();
    m_notices.withdraw(kReplayKey);
    const std::shared_ptr<const Playback> playback = ownLaunch().value_or(Launch()).playback;
    if (wasAskedToEnd() || wasDetached() || source().stage() == Source::Stage::Failed)
        return;
    const ReplayResult result = resultOf(*playback, source());
    m_notices.post(
        {kRestartKey, result.isSame ? Notice::Level::Info : Notice::Level::Warning,
         QString::fromStdString(result.text + (result.isSame ? "" : ' ' + std::string(kReplayLimits)))});
}

void Session::showProgress() {
    if (game() || source().type() == Source::Type::Pipe || source().stage() != Source::Stage::Loading) {
        m_notices.withdraw(kLoadingKey);
        return;
    }
    m_notices.post(progressNotice(kLoadingKey, "Reading " + source().title(), source().progress(), [this] {
        m_notices.post({"cancelled", Notice::Level::Warning,
                        "Reading was cancelled, so this is only the beginning of the file."});
        detach();
    }));
}

} // namespace inspector
