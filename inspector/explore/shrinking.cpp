#include "explore/shrinking.h"

#include <algorithm>

namespace inspector {
namespace {

/// Long enough for a fade, so that leaving out a move does not take away time that the next one needs.
constexpr int kCalmFrames = 45;
/// A menu that wraps around is the same after as many moves as it has entries.
constexpr size_t kLongestDetour = 8;

void append(Moves& moves, const Moves& more) {
    moves.insert(moves.end(), more.begin(), more.end());
}

/// The actions that led on from each situation for the last time, and `tail` of the last ones as they were.
Moves shortcut(const std::vector<PlayedAction>& played, size_t tail) {
    const size_t firstKept = played.size() - std::min(tail, played.size());
    std::vector<const PlayedAction*> way;
    for (size_t i = 0; i <= firstKept; ++i) {
        const auto loop = std::ranges::find(way, played[i].from, &PlayedAction::from);
        way.erase(loop, way.end());
        way.push_back(&played[i]);
    }
    Moves moves;
    for (const PlayedAction* step : way) {
        append(moves, allActions()[step->action].movesFrom(0));
        moves.back().pauseFrames = std::max(step->moves.back().pauseFrames, kCalmFrames);
    }
    for (size_t i = firstKept + 1; i < played.size(); ++i)
        append(moves, played[i].moves);
    return moves;
}

class Shrinker {
public:
    explicit Shrinker(const Trial& trial) : m_trial(trial) {}

    Shrunk run(const std::vector<PlayedAction>& played) {
        m_best.moves = movesOf(played);
        for (size_t tail = 1; tail < played.size() && !m_best.repeats; tail *= 3)
            tryMoves(shortcut(played, tail));
        if (!m_best.repeats && !tryMoves(Moves(m_best.moves)))
            return m_best;
        for (size_t size = m_best.moves.size() / 2; size > kLongestDetour; size /= 2)
            leaveOut(size, size);
        for (bool shrank = true; shrank && !m_isOver;) {
            shrank = leaveOut(4, 4);
            for (size_t size = 1; size <= kLongestDetour && !shrank; ++size)
                shrank = leaveOut(size, 1);
            shrank = shrank || waitInstead();
        }
        m_best.isLeast = !m_isOver;
        return m_best;
    }

private:
    bool tryMoves(const Moves& moves) {
        if (m_isOver || std::ranges::find(m_passed, moves) != m_passed.end())
            return false;
        const std::optional<bool> fails = m_trial(moves);
        m_isOver = !fails;
        if (fails != true) {
            m_passed.push_back(moves);
            return false;
        }
        m_best = {moves, true};
        return true;
    }

    /// Tries without each run of `size` moves. Returns whether any could go.
    bool leaveOut(size_t size, size_t stride) {
        bool shrank = false;
        for (size_t first = 0; first + size <= m_best.moves.size();) {
            Moves fewer = m_best.moves;
            const auto begin = fewer.begin() + static_cast<ptrdiff_t>(first);
            fewer.erase(begin, begin + static_cast<ptrdiff_t>(size));
            if (tryMoves(fewer))
                shrank = true;
            else
                first += stride;
        }
        return shrank;
    }

    /// A move may be needed only for the time that it takes.
    bool waitInstead() {
        bool shrank = false;
        for (size_t i = 0; i < m_best.moves.size(); ++i) {
            Moves calmer = m_best.moves;
            calmer[i] = {.pauseFrames = calmer[i].frames()};
            shrank = (m_best.moves[i].kind != Move::Kind::Wait && tryMoves(calmer)) || shrank;
        }
        return shrank;
    }

    const Trial& m_trial;
    Shrunk m_best;
    std::vector<Moves> m_passed;
    bool m_isOver = false;
};

} // namespace

Moves movesOf(const std::vector<PlayedAction>& played) {
    Moves moves;
    for (const PlayedAction& one : played)
        append(moves, one.moves);
    return moves;
}

Shrunk shrink(const std::vector<PlayedAction>& played, const Trial& trial) {
    return Shrinker(trial).run(played);
}

} // namespace inspector
