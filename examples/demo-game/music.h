// Chooses the music: a stack of tracks, whose changes wait for a fade. It is the kind of small manager that
// games write for themselves, and shows how one reports to the hook. The example makes no sound: the track's
// title is all that comes of it.
#pragma once

#include "session.h"

#include <statescope/statescope.hpp>

#include <deque>

namespace demo {

enum class Track { Title, Dungeon, Battle, Lament };

class Music {
public:
    explicit Music(const Session& session);

    /// Fades to this track alone.
    void play(Track track, statescope::Origin origin = STATESCOPE_CALLER);
    /// Lays the battle track over the one that plays, until endBattle() or play().
    void beginBattle(statescope::Origin origin = STATESCOPE_CALLER);
    void endBattle(statescope::Origin origin = STATESCOPE_CALLER);

    void update(double seconds);
    const char* title() const;

private:
    struct Change {
        statescope_op op;
        Track track;
    };

    void ask(Change change, const statescope::Origin& origin);
    void apply(Change change);
    void startVoice(Track track);
    void stopVoice(Track track);
    void trace() const;

    const Session& m_session;
    statescope::Machine m_machine{"music"};
    std::vector<Track> m_tracks;
    std::deque<Change> m_changes;
    /// The base track and the battles over it, once every change has been applied.
    std::optional<Track> m_plannedBase;
    int m_plannedBattles = 0;
    double m_fade = 0;
};

} // namespace demo
