#include "gui/panels/transitions/transition_filter.h"

#include "history/evidence.h"
#include "history/triggers.h"
#include "words/log_text.h"

#include <QElapsedTimer>

namespace inspector {
namespace {

constexpr int kMaxWords = 31;

bool isOfSet(const History& history, Index transition) {
    return history.machine(machineOf(history, transition)).shape == Shape::Set;
}

/// It is the state, or nested in it.
bool isWithin(const History& history, Index inner, Index state) {
    while (inner != kNone && inner != state)
        inner = history.state(inner).parent;
    return inner != kNone;
}

/// One transition of a set can both close and open.
bool hasKind(const History& history, Index transition, TransitionKind kind) {
    const TransitionKind own = history.transition(transition).kind;
    if (own == TransitionKind::Replace && isOfSet(history, transition))
        return kind == TransitionKind::Open || kind == TransitionKind::Close;
    return own == kind;
}

/// Whether a stack holds a visit of the state whose `end`, its entering or its leaving, is the transition.
bool hasVisit(const History& history, Index top, Index state, Index Visit::*end, Index transition) {
    const bool anywhere =
        history.transition(transition).kind == TransitionKind::Rearrange || isOfSet(history, transition);
    for (Index layer = top; layer != kNone; layer = history.layer(layer).below) {
        const Visit& visit = history.visit(history.layer(layer).visit);
        if (visit.*end == transition && visit.state == state)
            return true;
        if (visit.*end != transition && !anywhere)
            break;
    }
    return false;
}

bool involves(const History& history, Index transition, Index state) {
    const Transition& change = history.transition(transition);
    const bool atTop = isWithin(history, stateOf(history, change.before), state) ||
                       isWithin(history, stateOf(history, change.after), state);
    return (atTop && !isOfSet(history, transition)) ||
           hasVisit(history, change.after, state, &Visit::entered, transition) ||
           hasVisit(history, change.before, state, &Visit::left, transition);
}

/// A push stands for its pop too, as the diagram draws them as one.
bool isDrawnAs(const EdgeKey& key, const EdgeKey& edge) {
    return key == edge || (edge.kind == TransitionKind::Push &&
                           key == EdgeKey{edge.to, edge.from, TransitionKind::Pop, edge.forced});
}

bool takes(const History& history, Index transition, const EdgeKey& edge) {
    if (!isOfSet(history, transition))
        return isDrawnAs(edgeOf(history, transition), edge);
    const std::vector<EdgeKey> edges = edgesOf(history, transition);
    return std::ranges::find(edges, edge) != edges.end();
}

} // namespace

TransitionMatcher::TransitionMatcher(TransitionFilter filter) : m_filter(std::move(filter)) {
    for (int kind = 0; kind <= static_cast<int>(TransitionKind::Close); ++kind)
        m_kindWords.push_back(wordsIn(kindText(static_cast<TransitionKind>(kind))));
    for (int source = 0; source <= static_cast<int>(LogLine::Source::Input); ++source)
        m_sourceWords.push_back(wordsIn(nameOf(static_cast<LogLine::Source>(source))));
    m_forcedWords = wordsIn(kForced);
}

TransitionMatcher::Words TransitionMatcher::allWords() const {
    return (Words{1} << std::min<qsizetype>(m_filter.words.size(), kMaxWords)) - 1;
}

bool TransitionMatcher::isOnlyForTransitions() const {
    return m_filter.kind || m_filter.forcedOnly || m_filter.state || m_filter.edge;
}

bool TransitionMatcher::lists(LogLine::Source source) const {
    return !isOnlyForTransitions() &&
           !(source == LogLine::Source::Input ? m_filter.hidesInput : m_filter.hidesLog);
}

bool TransitionMatcher::matches(const LogLine& line) const {
    return lists(line.source) && (m_filter.words.empty() || (m_sourceWords[static_cast<size_t>(line.source)] |
                                                             wordsIn(line.text)) == allWords());
}

bool TransitionMatcher::matches(const Remark& note) const {
    return !isOnlyForTransitions() && (wordsIn(kNote) | wordsIn(note.text)) == allWords();
}

TransitionMatcher::Words TransitionMatcher::wordsIn(std::string_view text) const {
    const QString haystack = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
    Words found = 0;
    for (int i = 0; i < m_filter.words.size() && i < kMaxWords; ++i)
        found |= Words{haystack.contains(m_filter.words[i], Qt::CaseInsensitive)} << i;
    return found;
}

void TransitionMatcher::prepare(const History& history) {
    if (m_filter.machine != kNone && m_filter.state)
        m_state = findState(history, m_filter.machine, *m_filter.state);
    if (m_filter.edge)
        m_edge = keyOf(history, m_filter.machine, *m_filter.edge);
    if (m_filter.words.empty())
        return;
    while (m_stateWords.size() < history.states().size())
        m_stateWords.push_back(wordsIn(history.state(m_stateWords.size()).name));
    while (m_machineWords.size() < history.machines().size())
        m_machineWords.push_back(wordsIn(history.machine(m_machineWords.size()).name));
    m_instanceWords.resize(history.instances().size());
    m_contextWords.resize(history.contexts().size());
}

bool TransitionMatcher::matchesAll(const History& history) const {
    const bool everyMachine = m_filter.machine == kNone ||
                              history.machine(m_filter.machine).transitions == history.transitions().size();
    return everyMachine && m_filter.instance == kNone && m_filter.words.empty() && !isOnlyForTransitions();
}

bool TransitionMatcher::matches(const History& history, Index transition) {
    const Transition& change = history.transition(transition);
    if ((m_filter.instance != kNone && change.instance != m_filter.instance) ||
        (m_filter.machine != kNone && machineOf(history, transition) != m_filter.machine) ||
        (m_filter.kind && !hasKind(history, transition, *m_filter.kind)) ||
        (m_filter.forcedOnly && !change.forced))
        return false;
    if (m_filter.state && (m_state == kNone || !involves(history, transition, m_state)))
        return false;
    if (m_filter.edge && (!m_edge || !takes(history, transition, *m_edge)))
        return false;
    return m_filter.words.empty() || hasWords(history, transition);
}

TransitionMatcher::Words TransitionMatcher::wordsOfChange(const History& history, Index transition) const {
    const auto wordsOf = [this](const EdgeKey& edge) {
        return m_kindWords[static_cast<size_t>(edge.kind)] |
               (edge.from == kNone ? 0 : m_stateWords[edge.from]) |
               (edge.to == kNone ? 0 : m_stateWords[edge.to]);
    };
    const Transition& change = history.transition(transition);
    if (!isOfSet(history, transition))
        return wordsOf({stateOf(history, change.before), stateOf(history, change.after), change.kind});
    Words found = 0;
    for (const EdgeKey& edge : edgesOf(history, transition))
        found |= wordsOf(edge);
    return found;
}

TransitionMatcher::Words TransitionMatcher::wordsOfDetails(const History& history, Index transition) const {
    const Transition& change = history.transition(transition);
    Words found = 0;
    const auto add = [&](Index visit) {
        if (history.visit(visit).detail != kNone)
            found |= wordsIn(withDetail({}, detailAt(history, visit, whenOf(history, transition))));
    };
    if (isOfSet(history, transition)) {
        const StackChange members = changeOf(history, transition);
        std::ranges::for_each(members.left, add);
        std::ranges::for_each(members.entered, add);
        return found;
    }
    for (const Index top : {change.before, change.after}) {
        if (top != kNone)
            add(history.layer(top).visit);
    }
    return found;
}

TransitionMatcher::Words TransitionMatcher::wordsOfInstance(const History& history, Index instance) {
    auto& [name, words] = m_instanceWords[instance];
    const std::string& label = history.instance(instance).label;
    if (label.empty() ? name.empty() : name != label) {
        name = instanceName(history, instance);
        words = wordsIn(name);
    }
    return words;
}

bool TransitionMatcher::hasWords(const History& history, Index transition) {
    const Transition& change = history.transition(transition);
    const Words all = allWords();
    Words found = wordsOfChange(history, transition) | (change.forced ? m_forcedWords : 0) |
                  m_machineWords[machineOf(history, transition)] | wordsOfInstance(history, change.instance);
    const auto wordsOfContext = [&](Index index) {
        if (index == kNone)
            return Words{0};
        std::optional<Words>& words = m_contextWords[index];
        if (!words)
            words = wordsIn(shortLocation(history.context(index))) | wordsIn(history.context(index).reason);
        return *words;
    };
    found |= wordsOfContext(change.context);
    for (const Index request : requestsOf(history, transition))
        found |= wordsOfContext(history.request(request).context);
    if (found != all && !history.details().empty())
        found |= wordsOfDetails(history, transition);
    if (found != all && !history.inputs().empty())
        found |= wordsIn(triggerOf(history, transition).text);
    return found == all;
}

CursorSearch::CursorSearch(ViewModel& model) : m_model(model) {
    connect(&m_timer, &QTimer::timeout, this, &CursorSearch::scan);
    connect(&model, &ViewModel::historyReplaced, &m_timer, &QTimer::stop);
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (!m_model.isFollowing())
            m_timer.stop();
    });
}

void CursorSearch::findVisit(const std::string& name, bool backwards) {
    m_timer.stop();
    const History& shown = *m_model.history();
    const Index state = m_model.machine() == kNone ? kNone : findState(shown, m_model.machine(), name);
    if (state == kNone || shown.state(state).visits == 0)
        return;
    start(backwards, [state](const History& history, Index transition) {
        return hasVisit(history, history.transition(transition).after, state, &Visit::entered, transition);
    });
}

void CursorSearch::findEdge(const NamedEdge& edge, bool backwards) {
    m_timer.stop();
    const std::optional<EdgeKey> key = keyOf(*m_model.history(), m_model.machine(), edge);
    if (!key)
        return;
    start(backwards, [key = *key](const History& history, Index transition) {
        return !history.transition(transition).emptiesBriefly && takes(history, transition, key);
    });
}

void CursorSearch::start(bool backwards, std::function<bool(const History&, Index)> test) {
    m_count = m_left = m_model.history()->transitions().size();
    if (m_count == 0)
        return;
    m_test = std::move(test);
    m_backwards = backwards || m_model.isFollowing();
    const Index position = m_model.isFollowing() ? 1 : m_model.cursor().position;
    m_at = position > 0 ? position - 1 : m_backwards ? 0 : m_count - 1;
    m_timer.start(0);
    scan();
}

void CursorSearch::scan() {
    const HistoryPtr history = m_model.history();
    QElapsedTimer slice;
    slice.start();
    while (m_left > 0) {
        --m_left;
        m_at = (m_backwards ? m_at + m_count - 1 : m_at + 1) % m_count;
        if (m_test(*history, m_at)) {
            m_timer.stop();
            m_model.goToTransition(m_at);
            return;
        }
        if (m_left % 1024 == 0 && slice.hasExpired(kScanSliceMs))
            return;
    }
    m_timer.stop();
}

} // namespace inspector
