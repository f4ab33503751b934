// Queues and applies the music's changes, and reports both.
#include "music.h"

namespace demo {
namespace {

constexpr double kFadeSeconds = 0.3;
constexpr const char* kTitles[] = {"Title", "Dungeon", "Battle", "Lament"};

} // namespace

Music::Music(const Session& session) : m_session(session) {}

void Music::play(Track track, statescope::Origin origin) {
    if (m_plannedBase == track && m_plannedBattles == 0)
        return;
    m_plannedBase = track;
    m_plannedBattles = 0;
    ask({STATESCOPE_SWITCH_BASE, track}, origin);
}

void Music::beginBattle(statescope::Origin origin) {
    if (m_session.bug == Bug::LostRequest) {
        m_machine.request(STATESCOPE_PUSH, Track::Battle, origin);
        return;
    }
    for (int times = m_session.bug == Bug::Duplicate ? 2 : 1; times > 0; --times) {
        ++m_plannedBattles;
        ask({STATESCOPE_PUSH, Track::Battle}, origin);
    }
}

void Music::endBattle(statescope::Origin origin) {
    for (; m_plannedBattles > 0; --m_plannedBattles)
        ask({STATESCOPE_POP, Track::Battle}, origin);
}

void Music::ask(Change change, const statescope::Origin& origin) {
    if (change.op == STATESCOPE_POP)
        m_machine.request(change.op, nullptr, origin);
    else
        m_machine.request(change.op, change.track, origin);
    m_changes.push_back(change);
}

void Music::update(double seconds) {
    if (m_changes.empty() || (m_fade += seconds) < kFadeSeconds)
        return;
    m_fade = 0;
    for (const Change change : std::exchange(m_changes, {}))
        apply(change);
}

void Music::apply(Change change) {
    if (change.op == STATESCOPE_POP) {
        if (m_session.bug == Bug::Orphan && m_tracks.size() == 2) {
            stopVoice(m_tracks.front());
            m_tracks.erase(m_tracks.begin());
        } else {
            if (m_session.bug != Bug::Lifecycle)
                stopVoice(m_tracks.back());
            m_tracks.pop_back();
        }
        m_machine.sync(m_tracks);
    } else if (change.op == STATESCOPE_PUSH) {
        m_tracks.push_back(change.track);
        m_machine.sync(m_tracks);
        startVoice(change.track);
    } else {
        // Not sync(), to which a fresh start of the base track would look like a pop.
        m_machine.switchBase(change.track);
        for (; !m_tracks.empty(); m_tracks.pop_back())
            stopVoice(m_tracks.back());
        m_tracks.push_back(change.track);
        startVoice(change.track);
    }
    trace();
}

// A game with sound would do its work inside these two scopes, and the inspector would time it.
void Music::startVoice(Track track) {
    const statescope::Timed timed = m_machine.lifecycle(track, STATESCOPE_ACTIVE);
}

void Music::stopVoice(Track track) {
    const statescope::Timed timed = m_machine.lifecycle(track, STATESCOPE_INACTIVE);
}

const char* Music::title() const {
    return m_tracks.empty() ? "" : kTitles[static_cast<int>(m_tracks.back())];
}

void Music::trace() const {
    std::string stack;
    for (const Track track : m_tracks)
        stack.append(stack.empty() ? "" : "/").append(kTitles[static_cast<int>(track)]);
    m_session.trace("music", 1, stack);
}

} // namespace demo
