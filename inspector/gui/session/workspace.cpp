#include "gui/session/workspace.h"

#include "debugger/recipes.h"
#include "gui/session/session.h"
#include "words/labels.h"

#include <QFileInfo>

namespace inspector {
namespace {

constexpr const char* kOpenKey = "open";

QString offerKey(const Session* session) {
    return QString("session %1").arg(reinterpret_cast<quintptr>(session));
}

/// A client and a server may be one program, which only their arguments tell apart.
bool isSameCommand(const Session& one, const Session& other) {
    return &one.profile() == &other.profile() &&
           one.history()->game.arguments == other.history()->game.arguments;
}

} // namespace

Workspace::Workspace() {
    connect(&m_watcher, &GameWatcher::changed, this, &Workspace::attachToNewGames);
    connect(&m_notices, &Notices::changed, this, &Workspace::noticesChanged);
    if (const QString problem = m_settings.problem(); !problem.isEmpty())
        m_notices.post({"settings", Notice::Level::Warning, problem});
}

Workspace::~Workspace() {
    for (const auto& session : m_sessions) {
        rememberRecipes(*session);
        m_closed.keep(session->source());
    }
}

void Workspace::show(Session* session) {
    if (session == m_current)
        return;
    m_previous = std::exchange(m_current, session);
    emit currentChanged();
    emit historyChanged();
    emit statusChanged();
    emit breakpointsChanged();
    m_notices.withdraw(offerKey(session));
    emit noticesChanged();
}

void Workspace::close(Session* session) {
    const bool kept = session && m_closed.keep(session->source());
    discard(session);
    if (kept)
        emit reported("Closed. File → Reopen closed run brings it back");
}

QStringList Workspace::closedRuns() const {
    QStringList paths = m_closed.paths();
    for (const auto& session : m_sessions)
        paths.removeAll(session->source().path());
    return paths;
}

void Workspace::reopen(const QString& closedRun) {
    m_closed.waitUntilWritten();
    open({closedRun});
}

void Workspace::discard(Session* session) {
    const auto place = std::ranges::find(m_sessions, session, [](const auto& open) { return open.get(); });
    if (place == m_sessions.end())
        return;
    const std::unique_ptr<Session> closing = std::move(*place);
    m_sessions.erase(place);
    rememberRecipes(*session);
    if (session == m_current) {
        Session* const newest = m_sessions.empty() ? nullptr : m_sessions.back().get();
        show(m_previous ? m_previous.data() : newest);
    }
    m_notices.withdraw(offerKey(session));
    emit sessionsChanged();
}

Session* Workspace::attachedTo(uint32_t pid) const {
    for (const auto& session : m_sessions) {
        if (session->isLive() && session->game()->pid() == pid)
            return session.get();
    }
    return nullptr;
}

void Workspace::attachAutomatically() {
    m_automatic = true;
    attachToNewGames();
}

Session& Workspace::attach(uint32_t pid) {
    m_notices.withdraw(kOpenKey);
    m_watcher.refresh();
    Session* session = attachedTo(pid);
    if (!session)
        session = &addAttached(pid);
    show(session);
    return *session;
}

Session& Workspace::connectTo(const QString& address, const QString& token) {
    m_notices.withdraw(kOpenKey);
    if (m_settings.value(setting::kAddress).toString() != address)
        m_settings.remove(setting::kRemoteGame);
    m_settings.setValue(setting::kAddress, address);
    Session& session = add(std::make_unique<Session>(GameSource::connectTo(address, token), m_profiles,
                                                     m_settings.value(setting::kRemoteGame).toString()));
    connect(&session, &Session::profileChanged, this,
            [this, &session] { m_settings.setValue(setting::kRemoteGame, session.profile().name()); });
    // Nothing tells when a game behind a port has started again.
    connect(&session, &Session::ended, this, [this, &session, address, token] {
        session.notices().post({"reconnect",
                                Notice::Level::Info,
                                "The connection to " + address + " has ended.",
                                {{"Connect again", [this, address, token] { connectTo(address, token); }}}});
    });
    show(&session);
    return session;
}

Session& Workspace::open(const QStringList& paths) {
    m_notices.withdraw(kOpenKey);
    Session& session = add(std::make_unique<Session>(Source::open(paths.first()), m_profiles));
    show(&session);
    session.otherRuns().merge(paths.mid(1));
    return session;
}

Session& Workspace::launch(const Launch& launch) {
    m_notices.withdraw(kOpenKey);
    const QString game = gameOf(launch);
    m_settings.rememberLaunch({launch, game});
    // A game that shared a piped standard input would eat the lines meant for the window.
    Launch actual = launch;
    actual.apart = std::ranges::any_of(m_sessions, [](const auto& open) {
        return open->source().type() == Source::Type::Pipe && !open->source().isOver();
    });
    actual.keepsOutput = true;
    if (const std::string chosen = m_profiles.of(game).launchCapture(); !chosen.empty())
        actual.capture += (actual.capture.empty() ? "" : ",") + chosen;
    Session& session = add(std::make_unique<Session>(GameSource::launch(actual), m_profiles, game, launch));
    connect(&session, &Session::profileChanged, this, [this, &session, launch, game] {
        // Until a program has run, its choices are kept under the name of its file.
        const GameSettings& asked = m_profiles.of(game).remembered();
        const GameSettings& own = session.profile().remembered();
        session.profile().setLaunchCapture(own.callStacks || asked.callStacks,
                                           own.crashCallStack || asked.crashCallStack);
        m_settings.rememberLaunch({launch, session.profile().name()});
    });
    show(&session);
    return session;
}

QString Workspace::gameOf(const Launch& launch) const {
    for (const RememberedLaunch& remembered : m_settings.launches()) {
        if (remembered.launch.program == launch.program && !remembered.game.isEmpty())
            return remembered.game;
    }
    return QFileInfo(QString::fromStdString(launch.program)).fileName();
}

void Workspace::restart(Session& session, const Launch& launch, const QString& caveat) {
    Session* old = &session;
    for (const auto& open : m_sessions) {
        if (!session.isLive() && open->isLive() && open->isLocalGame() && isSameCommand(*open, session))
            old = open.get();
    }
    if (old->isLive() && old->wasAskedToEnd())
        return;
    const auto start = [this, launch, caveat] {
        Session& started = this->launch(launch);
        if (!caveat.isEmpty())
            started.notices().post({kRestartKey, Notice::Level::Info, caveat});
    };
    if (const std::optional<Error> error = old->endForRestart(launch))
        m_notices.postError(kOpenKey, error->message);
    else if (old->isLive())
        connect(old, &Session::ended, this, start);
    else
        start();
}

void Workspace::endWriting(bool written) {
    --m_writing;
    emit writingEnded(written);
}

Severity Workspace::pauseOn() const {
    const std::string name = m_settings.value(setting::kPauseOn).toString().toStdString();
    const auto is = [&name](Severity severity) { return name == nameOf(severity); };
    return is(Severity::Error) ? Severity::Error : is(Severity::Warning) ? Severity::Warning : Severity::Off;
}

void Workspace::setPauseOn(Severity severity) {
    m_settings.setValue(setting::kPauseOn, QString::fromStdString(std::string(nameOf(severity))));
    for (const auto& session : m_sessions)
        session->setPauseOn(severity);
}

Session& Workspace::add(std::unique_ptr<Session> added) {
    Session* const session = m_sessions.emplace_back(std::move(added)).get();
    session->setPauseOn(pauseOn());
    const auto ifCurrent = [this, session](void (Workspace::*signal)()) {
        return [this, session, signal] {
            if (session == m_current)
                (this->*signal)();
        };
    };
    connect(session, &Session::historyChanged, this, ifCurrent(&Workspace::historyChanged));
    connect(session, &Session::statusChanged, this, ifCurrent(&Workspace::statusChanged));
    connect(session, &Session::breakpointsChanged, this, ifCurrent(&Workspace::breakpointsChanged));
    connect(&session->notices(), &Notices::changed, this, ifCurrent(&Workspace::noticesChanged));
    connect(session, &Session::statusChanged, this, &Workspace::attachToNewGames, Qt::QueuedConnection);
    connect(session, &Session::stopped, this, [this, session] {
        rememberRecipes(*session);
        if (session == m_current)
            emit stopped();
        else if (session->breakpointHit() || session->pausedFor())
            offerToShow(*session, session->title() + " has stopped, and waits for you.");
    });
    // Queued, since it may close the session.
    const auto end = [this, alive = QPointer(session)] {
        if (alive)
            onEnded(*alive);
    };
    connect(session, &Session::ended, this, end, Qt::QueuedConnection);
    emit sessionsChanged();
    return *session;
}

Session& Workspace::addAttached(uint32_t pid) {
    QString name;
    for (const FoundGame& game : m_watcher.games()) {
        if (game.pid == pid && game.alive()) {
            name = game.name;
            m_seenJournals.insert(game.journal);
        }
    }
    return add(std::make_unique<Session>(GameSource::attach(pid), m_profiles, name));
}

void Workspace::attachToNewGames() {
    const std::vector<FoundGame> games = m_watcher.games();
    const auto alive = std::ranges::count_if(games, std::mem_fn(&FoundGame::alive));
    bool launching = false;
    for (const auto& session : m_sessions) {
        launching = launching || (session->ownLaunch() && session->isLive() && session->game()->pid() == 0);
        if (session->game())
            m_seenJournals.insert(session->source().path());
    }
    for (const FoundGame& game : games) {
        // A launch that has not found its game yet may be about to claim this one.
        if (!game.alive() || m_seenJournals.contains(game.journal) || attachedTo(game.pid) ||
            (launching && game.launchId != 0))
            continue;
        if (!(m_automatic && alive == 1) && !isFollowed(game))
            continue;
        Session& session = addAttached(game.pid);
        const bool replaces = m_current && m_current->source().isOver() &&
                              (m_current->game() || m_current->source().type() == Source::Type::Journal);
        if (!m_current || replaces)
            show(&session);
        else
            offerToShow(session, QString("Also attached to %1 · pid %2.").arg(game.name).arg(game.pid));
    }
}

bool Workspace::isFollowed(const FoundGame& game) const {
    const auto newest = std::find_if(m_sessions.rbegin(), m_sessions.rend(), [&](const auto& session) {
        return session->isLocalGame() && session->profile().name() == game.name;
    });
    return newest != m_sessions.rend() && !(*newest)->wasDetached() &&
           std::ranges::any_of(m_sessions, [&](const auto& session) {
               return &session->profile() == &(*newest)->profile() && session->game() &&
                      session->openedUnixNs() <= game.startedUnixNs;
           });
}

void Workspace::offerToShow(Session& session, const QString& text) {
    m_notices.post(
        {offerKey(&session), Notice::Level::Info, text, {{"Show", [this, &session] { show(&session); }}}});
}

void Workspace::onEnded(Session& session) {
    const Source& source = session.source();
    m_notices.withdraw(offerKey(&session));
    if (source.stage() == Source::Stage::Failed && session.history()->machines().empty()) {
        const Notice failure{kOpenKey, Notice::Level::Error, sentence(source.error())};
        const bool expected = session.wasAskedToEnd();
        const QStringList others = session.otherRuns().mergedPaths();
        discard(&session);
        // One bad file among many does not keep the others from being merged.
        if (!others.isEmpty())
            open(others).notices().post(failure);
        else if (!expected)
            m_notices.post(failure);
        return;
    }
    if (source.type() == Source::Type::File)
        m_settings.addRecentFile(source.path());
    if (!session.game())
        return;
    rememberRecipes(session);

    std::vector<Session*> ended;
    for (const auto& other : m_sessions) {
        if (!other->game() || &other->profile() != &session.profile())
            continue;
        // The game was started again before this run had ended.
        if (&session == m_current && !session.wasDetached() && other->isLive() &&
            other->openedUnixNs() >= session.openedUnixNs() &&
            (isSameCommand(*other, session) || other->source().stage() == Source::Stage::Loading))
            show(other.get());
        if (!other->isLive() && !other->source().hasUnsavedRemarks())
            ended.push_back(other.get());
    }
    if (&session != m_current && session.history()->ending == Ending::Crashed && !session.wasAskedToEnd())
        offerToShow(session, session.title() + " crashed.");
    if (ended.size() > kMostEndedRuns)
        discard(ended[ended[0] == m_current ? 1 : 0]);
}

void Workspace::rememberRecipes(const Session& session) {
    QStringList recipes;
    for (const RecipeChoice& choice : recipeChoices(*session.history(), RecipeUse::Start))
        recipes.append(QString::fromStdString(choice.text));
    if (session.game() && !recipes.isEmpty())
        session.profile().setRecipes(recipes);
}

} // namespace inspector
