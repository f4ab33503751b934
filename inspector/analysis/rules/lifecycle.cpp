// `lifecycle`: the callbacks that a game reports do not fit what its stack did. CallbackLedger finds the
// mistakes; this file ends its frames, and words those that concern a kind of callback which the game
// reports.
#include "analysis/rules/callback_ledger.h"
#include "analysis/rules/rule.h"

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace inspector {
namespace {

using Kind = LifecycleMistake::Kind;

struct Wording {
    /// A game that never reports this callback cannot make the mistake.
    CallbackKind needs;
    const char* text;
};

Wording wordingOf(Kind kind) {
    switch (kind) {
    case Kind::ActiveTwice:
        return {CallbackKind::Active, " was told twice that it is active."};
    case Kind::InactiveTwice:
        return {CallbackKind::Inactive, " was told twice that it is inactive."};
    case Kind::LeftUntold:
        return {CallbackKind::Inactive, " left the stack without being told that it is inactive."};
    case Kind::NeverEntered:
        return {CallbackKind::Active, " came onto the stack, and was never told that it is active."};
    case Kind::LeftUnentered:
        return {CallbackKind::Active, " was told that it is inactive, but never that it is active."};
    case Kind::UpdatedEarly:
        return {CallbackKind::Active, " was updated without having been told that it is active."};
    case Kind::UpdatedLate:
        return {CallbackKind::Inactive, " was updated after it had been told that it is inactive."};
    case Kind::ResumedTwice:
        return {CallbackKind::Topmost, " was told twice that it is topmost."};
    case Kind::NotResumed:
        break;
    }
    return {CallbackKind::Topmost, " was uncovered, and not told that it is topmost."};
}

class Lifecycle : public Rule {
    struct InstanceRecord {
        CallbackLedger ledger;
        /// Mistakes that count only if the game turns out to report their kind of callback.
        LifecycleMistakes held;
        /// A frame that a timer will have checked.
        int64_t deadline = kUnknown;
        bool changed = false;
        bool skipFrame = false;
    };

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        m_closingForGap = false;
        InstanceRecord& record = markChanged(made.instance);
        record.skipFrame |= made.forced;
        for (const Index visit : change.left)
            record.ledger.leave(visit, transition);
        for (const Index visit : change.entered)
            record.ledger.enter(history(), visit, keyOf(history().visit(visit).state));
        record.ledger.changeTop(history(), transition);
    }

    void onEvent(const Event& event) override {
        m_closingForGap =
            event.type == Event::Type::Gap || (m_closingForGap && event.type == Event::Type::Close);
        if (event.type == Event::Type::Callback) {
            const Callback& callback = history().callback(event.item);
            markChanged(callback.instance).ledger.addCallback(event.item, keyOf(callback.state));
            m_reported.emplace(history().instance(callback.instance).machine, callback.kind);
            m_withCallbacks.insert(callback.instance);
        } else if (event.type == Event::Type::Dispatch) {
            markChanged(history().dispatch(event.item).instance).ledger.addDispatch(history(), event.item);
        } else if (event.type == Event::Type::Gap) {
            // The gap may hide half of a change, so the frames on both sides of it are not checked.
            m_gapFrame = event.frame;
        } else if (event.type == Event::Type::Open) {
            for (const Index visit : visitsOf(history(), context().top(event.item)))
                m_records[event.item].ledger.restore(history(), visit, keyOf(history().visit(visit).state));
        } else if (event.type == Event::Type::Close) {
            if (m_withCallbacks.erase(event.item) > 0 && !m_closingForGap && context().frame() != kUnknown)
                checkLastFrame(event.item, m_records[event.item]);
            m_records.erase(event.item);
        }
    }

    void onEnd() const override {
        for (const Index instance : m_withCallbacks) {
            InstanceRecord copy = m_records.at(instance);
            copy.skipFrame |= history().ending != Ending::Exited;
            checkLastFrame(instance, copy);
        }
    }

    void onUnknownEnd() const override {
        if (context().frame() != kUnknown)
            onEnd();
    }

    /// A callback names a state but not its parents, so namesakes go together, under the first.
    Index keyOf(Index state) {
        while (m_keys.size() <= state) {
            const State& known = history().state(m_keys.size());
            m_keys.push_back(
                m_firstOfName.try_emplace({known.machine, known.ownName}, m_keys.size()).first->second);
        }
        return m_keys[state];
    }

    InstanceRecord& markChanged(Index instance) {
        if (m_changed.empty()) {
            const int64_t frame = std::max<int64_t>(context().frame(), 0);
            context().atFrame(frame + 1, [this, frame] { endFrame(frame); });
        }
        InstanceRecord& record = m_records[instance];
        if (!std::exchange(record.changed, true))
            m_changed.push_back(instance);
        record.skipFrame |= m_gapFrame && context().frame() <= *m_gapFrame;
        return record;
    }

    void endFrame(int64_t frame) {
        for (const Index instance : std::exchange(m_changed, {})) {
            const auto found = m_records.find(instance);
            if (found == m_records.end() || !found->second.changed)
                continue;
            InstanceRecord& record = found->second;
            checkFrame(instance, record, frame, false);
            const std::optional<int64_t> next = record.ledger.nextDeadline(frame);
            if (!next || (record.deadline > frame && record.deadline <= *next))
                continue;
            record.deadline = *next;
            context().atFrame(*next, [this, instance] {
                if (m_records.contains(instance))
                    markChanged(instance);
            });
        }
    }

    bool isReported(Index instance, CallbackKind kind) const {
        return m_reported.contains({history().instance(instance).machine, kind});
    }

    void checkFrame(Index instance, InstanceRecord& record, int64_t frame, bool last) const {
        LifecycleMistakes found;
        record.ledger.endFrame(history(),
                               {.number = frame,
                                .top = context().top(instance),
                                .shape = context().shape(instance),
                                .judged = !record.skipFrame,
                                .last = last,
                                .reportsActive = isReported(instance, CallbackKind::Active)},
                               found);
        if (last)
            record.ledger.finish(frame, found);
        record.changed = record.skipFrame = false;
        reportOrHold(instance, record, found);
    }

    void checkLastFrame(Index instance, InstanceRecord& record) const {
        checkFrame(instance, record, std::max<int64_t>(context().frame(), 0), true);
    }

    void reportOrHold(Index instance, InstanceRecord& record, const LifecycleMistakes& found) const {
        constexpr std::ptrdiff_t kMostHeldOfKind = 8;
        const auto tryReporting = [&](const LifecycleMistake& mistake) {
            if (!record.ledger.hasCallbacks() || !isReported(instance, wordingOf(mistake.kind).needs))
                return false;
            report(instance, mistake);
            return true;
        };
        std::erase_if(record.held, tryReporting);
        for (const LifecycleMistake& mistake : found) {
            if (!tryReporting(mistake) &&
                std::ranges::count(record.held, mistake.kind, &LifecycleMistake::kind) < kMostHeldOfKind)
                record.held.push_back(mistake);
        }
    }

    void report(Index instance, const LifecycleMistake& mistake) const {
        Index state = mistake.state;
        if (mistake.kind == Kind::ActiveTwice || mistake.kind == Kind::InactiveTwice) {
            for (const Index visit : visitsOf(history(), context().top(instance))) {
                if (areNamesakes(history(), history().visit(visit).state, state))
                    state = history().visit(visit).state;
            }
        }
        const char* const text = wordingOf(mistake.kind).text;
        Report found{.at = mistake.at,
                     .instance = instance,
                     .states = {state},
                     .message = context().name(state) + text,
                     .detail = text,
                     .newCase = !mistake.counted};
        if (mistake.transition == kNone)
            context().report(std::move(found));
        else
            context().reportAt(mistake.transition, std::move(found));
    }

    std::vector<Index> m_keys;
    std::map<std::pair<Index, std::string>, Index> m_firstOfName;
    std::unordered_map<Index, InstanceRecord> m_records;
    /// The kinds of callback that each machine has reported so far, and the open instances that have had any.
    std::set<std::pair<Index, CallbackKind>> m_reported;
    std::set<Index> m_withCallbacks;
    /// The instances with something to check in this frame.
    std::vector<Index> m_changed;
    std::optional<int64_t> m_gapFrame;
    bool m_closingForGap = false;
};

} // namespace

const RuleFactory makeLifecycle = makeRule<Lifecycle>;

} // namespace inspector
