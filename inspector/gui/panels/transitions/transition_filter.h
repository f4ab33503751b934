// Chooses transitions: for the list's rows, and for moving the cursor through a state or an edge.
#pragma once

#include "gui/panels/view_model.h"

#include <QStringList>
#include <QTimer>

#include <functional>

namespace inspector {

/// How long a scan of the transitions may hold the UI thread before it lets events in.
constexpr int kScanSliceMs = 6;

/// Every part that is set must hold.
struct TransitionFilter {
    /// Each must occur, in any case, in the states, details, kind, machine, instance, source or trigger, or
    /// in the kind and text of a log line or note.
    QStringList words;
    Index machine = kNone;
    Index instance = kNone;
    std::optional<TransitionKind> kind;
    bool forcedOnly = false;
    /// These two belong to `machine`. A state matches where it enters or leaves the stack or its top,
    /// and a nested one also where a state inside it does.
    std::optional<std::string> state;
    std::optional<NamedEdge> edge;
    /// Log lines, input and notes belong to no machine, and are left out by a kind, a state or an edge.
    bool hidesLog = false;
    bool hidesInput = false;
    bool operator==(const TransitionFilter&) const = default;
};

/// Applies a filter to one run, remembering which names hold which words.
class TransitionMatcher {
public:
    explicit TransitionMatcher(TransitionFilter filter = {});

    const TransitionFilter& filter() const { return m_filter; }
    /// Call it with each snapshot before asking about its transitions.
    void prepare(const History& history);
    bool matches(const History& history, Index transition);
    /// True where that is known without looking at each.
    bool matchesAll(const History& history) const;

    /// Whether any line can match, or any of that source.
    bool listsLines() const { return lists(LogLine::Source::Game) || lists(LogLine::Source::Input); }
    bool lists(LogLine::Source source) const;
    bool matches(const LogLine& line) const;
    bool matches(const Remark& note) const;

private:
    using Words = uint32_t;
    Words wordsIn(std::string_view text) const;
    Words allWords() const;
    bool isOnlyForTransitions() const;
    Words wordsOfDetails(const History& history, Index transition) const;
    Words wordsOfChange(const History& history, Index transition) const;
    Words wordsOfInstance(const History& history, Index instance);
    bool hasWords(const History& history, Index transition);

    TransitionFilter m_filter;
    Index m_state = kNone;
    std::optional<EdgeKey> m_edge;
    std::vector<Words> m_stateWords;
    std::vector<Words> m_machineWords;
    /// With the name that they were found in, since an instance can get its label late.
    std::vector<std::pair<std::string, Words>> m_instanceWords;
    std::vector<Words> m_kindWords;
    std::vector<std::optional<Words>> m_contextWords;
    std::vector<Words> m_sourceWords;
    Words m_forcedWords = 0;
};

/// Moves the cursor to the next transition of an edge, or the next visit of a state, going round at the ends.
/// From the newest moment it goes to the latest. A long search runs in slices, until the cursor is moved.
class CursorSearch : public QObject {
public:
    explicit CursorSearch(ViewModel& model);

    void findVisit(const std::string& state, bool backwards);
    void findEdge(const NamedEdge& edge, bool backwards);

private:
    void start(bool backwards, std::function<bool(const History&, Index)> test);
    void scan();

    ViewModel& m_model;
    QTimer m_timer;
    std::function<bool(const History&, Index)> m_test;
    bool m_backwards = false;
    Index m_count = 0;
    /// The transition looked at last, and how many are still to be looked at.
    Index m_at = 0;
    Index m_left = 0;
};

} // namespace inspector
