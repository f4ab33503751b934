// `lifecycle`: the callbacks that a game reports do not add up to what its stack did.
//
// Callbacks may come before or after their change, so both are counted, and compared when the frame ends.
#include "analysis/rules/rule.h"

#include <map>
#include <unordered_map>

namespace inspector {
namespace {

class Lifecycle : public Rule {
    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        InstanceRecord& record = markChanged(made.instance);
        record.skipFrame |= made.forced;
        for (const Index visit : change.entered)
            ++record.frame[keyOf(history().visit(visit).state)].entered;
        for (const Index visit : change.left) {
            FrameCounts& counts = record.frame[keyOf(history().visit(visit).state)];
            ++counts.left;
            counts.leaving = transition;
            counts.leftState = history().visit(visit).state;
        }
    }

    void onEvent(const Event& event) override {
        if (event.type == Event::Type::Callback) {
            onCallback(history().callback(event.item));
        } else if (event.type == Event::Type::Gap) {
            // The gap may hide half of a change, so the frames on both sides of it are not checked.
            m_gapFrame = event.frame;
            for (; m_changedBeforeGap < m_changed.size(); ++m_changedBeforeGap)
                m_records[m_changed[m_changedBeforeGap]].skipFrame = true;
        } else if (event.type == Event::Type::Open) {
            for (const Index visit : visitsOf(history(), context().top(event.item)))
                ++m_records[event.item].balances[keyOf(history().visit(visit).state)].onStack;
        } else if (event.type == Event::Type::Close) {
            if (context().frame() != kUnknown)
                checkFrame(event.item, m_records[event.item], true);
            m_records.erase(event.item);
        }
    }

    void onEnd() const override {
        if (history().ending != Ending::Exited)
            return;
        for (const Index instance : m_changed) {
            if (const auto found = m_records.find(instance); found != m_records.end()) {
                InstanceRecord copy = found->second;
                checkFrame(instance, copy, true);
            }
        }
    }

    /// Of one state, in this frame.
    struct FrameCounts {
        int64_t entered = 0;
        int64_t left = 0;
        int64_t actives = 0;
        int64_t inactives = 0;
        Index leaving = kNone;
        Index leftState = kNone;
        std::optional<When> repeatedActive;
        std::optional<When> repeatedInactive;
    };
    struct Balance {
        int64_t onStack = 0;
        /// Of those, the visits not yet told that they are active, and those already told that they are not.
        int64_t awaitingActive = 0;
        int64_t toldInactive = 0;
        std::optional<CallbackKind> last;
    };
    struct InstanceRecord {
        std::map<Index, Balance> balances;
        std::map<Index, FrameCounts> frame;
        bool hasCallbacks = false;
        bool skipFrame = false;
    };

    /// A callback names a state but not its parents, so namesakes are counted together, under the first.
    Index keyOf(Index state) {
        while (m_keys.size() <= state) {
            const State& known = history().state(m_keys.size());
            m_keys.push_back(
                m_firstOfName.try_emplace({known.machine, known.ownName}, m_keys.size()).first->second);
        }
        return m_keys[state];
    }

    void onCallback(const Callback& callback) {
        if (callback.kind != CallbackKind::Active && callback.kind != CallbackKind::Inactive)
            return;
        const bool active = callback.kind == CallbackKind::Active;
        InstanceRecord& record = markChanged(callback.instance);
        record.hasCallbacks = true;
        FrameCounts& counts = record.frame[keyOf(callback.state)];
        ++(active ? counts.actives : counts.inactives);
        std::optional<CallbackKind>& last = record.balances[keyOf(callback.state)].last;
        if (last == callback.kind)
            (active ? counts.repeatedActive : counts.repeatedInactive) = callback.at;
        last = callback.kind;
    }

    InstanceRecord& markChanged(Index instance) {
        if (m_changed.empty()) {
            context().atFrame(std::max<int64_t>(context().frame(), 0) + 1, [this] {
                for (const Index changed : m_changed) {
                    if (const auto found = m_records.find(changed); found != m_records.end())
                        checkFrame(changed, found->second, false);
                }
                m_changed.clear();
                m_changedBeforeGap = 0;
            });
        }
        InstanceRecord& record = m_records[instance];
        if (record.frame.empty())
            m_changed.push_back(instance);
        record.skipFrame |= m_gapFrame && context().frame() <= *m_gapFrame;
        return record;
    }

    void checkFrame(Index instance, InstanceRecord& record, bool atEnd) const {
        const bool checked = record.hasCallbacks && !record.skipFrame;
        // A game may drop all its states without callbacks as it shuts down.
        const bool shuttingDown = atEnd && context().top(instance) == kNone;
        for (const auto& [state, counts] : record.frame) {
            Balance& balance = record.balances[state];
            balance.onStack += counts.entered - counts.left;
            balance.awaitingActive += counts.entered - counts.actives;
            balance.toldInactive += counts.inactives - counts.left;
            // Inactive and then active again, while it stays on the stack, is no repeat.
            const int64_t revived =
                std::max<int64_t>(0, std::min(-balance.awaitingActive, balance.toldInactive));
            balance.awaitingActive += revived;
            balance.toldInactive -= revived;

            if (checked && balance.toldInactive < 0 && !shuttingDown) {
                const std::string message = context().name(counts.leftState) +
                                            " left the stack without being told that it is inactive.";
                context().reportAt(counts.leaving,
                                   {.states = {counts.leftState}, .message = message, .detail = "gone"});
            }
            if (checked && balance.toldInactive > balance.onStack && counts.repeatedInactive)
                reportRepeat(*counts.repeatedInactive, instance, state, "inactive");
            if (checked && balance.awaitingActive < 0 && counts.repeatedActive)
                reportRepeat(*counts.repeatedActive, instance, state, "active");
            balance.awaitingActive = std::clamp<int64_t>(balance.awaitingActive, 0, balance.onStack);
            balance.toldInactive = std::clamp<int64_t>(balance.toldInactive, 0, balance.onStack);
        }
        record.frame.clear();
        record.skipFrame = false;
    }

    void reportRepeat(When at, Index instance, Index key, const std::string& callback) const {
        Index state = key;
        for (const Index visit : visitsOf(history(), context().top(instance))) {
            if (areNamesakes(history(), history().visit(visit).state, key))
                state = history().visit(visit).state;
        }
        const std::string message = context().name(state) + " was told twice that it is " + callback + '.';
        context().report(
            {.at = at, .instance = instance, .states = {state}, .message = message, .detail = callback});
    }

    std::vector<Index> m_keys;
    std::map<std::pair<Index, std::string>, Index> m_firstOfName;
    std::unordered_map<Index, InstanceRecord> m_records;
    /// The instances with something to check in this frame.
    std::vector<Index> m_changed;
    size_t m_changedBeforeGap = 0;
    std::optional<int64_t> m_gapFrame;
};

} // namespace

const RuleFactory makeLifecycle = makeRule<Lifecycle>;

} // namespace inspector
