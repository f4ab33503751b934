// `lifecycle`: the callbacks that a game reports do not add up to what its stack did.
//
// Callbacks may come before or after their change, so each state's account is settled when the frame ends.
#include "analysis/rules/rule.h"

#include <map>
#include <unordered_map>

namespace inspector {
namespace {

class Lifecycle : public Rule {
public:
    using Rule::Rule;

    void onTransition(Index transition, const Transition& made, const StackChange& change) override {
        Ledger& ledger = touch(made.instance);
        ledger.excused |= made.forced;
        for (const Index visit : change.entered)
            ++ledger.frame[m_review.history().visit(visit).state].entered;
        for (const Index visit : change.left) {
            Tally& tally = ledger.frame[m_review.history().visit(visit).state];
            ++tally.left;
            tally.leaving = transition;
        }
    }

    void onEvent(const Event& event) override {
        const History& history = m_review.history();
        if (event.type == Event::Type::Callback) {
            onCallback(history.callback(event.item));
        } else if (event.type == Event::Type::Gap) {
            // Half of a change may be on the other side, both of the frame before the gap and the one after.
            m_gapFrame = event.frame;
            for (const Index instance : m_touched)
                m_ledgers[instance].excused = true;
        } else if (event.type == Event::Type::Open) {
            for (const Index visit : visitsOf(history, m_review.top(event.item)))
                ++m_ledgers[event.item].accounts[history.visit(visit).state].onStack;
        } else if (event.type == Event::Type::Close) {
            if (m_review.frame() != kUnknown)
                settle(event.item, m_ledgers[event.item], true);
            m_ledgers.erase(event.item);
        }
    }

    void onEnd() const override {
        if (m_review.history().ending != Ending::Exited)
            return;
        for (const Index instance : m_touched) {
            if (const auto found = m_ledgers.find(instance); found != m_ledgers.end()) {
                Ledger copy = found->second;
                settle(instance, copy, true);
            }
        }
    }

private:
    /// Of one state, in this frame.
    struct Tally {
        int64_t entered = 0;
        int64_t left = 0;
        int64_t actives = 0;
        int64_t inactives = 0;
        Index leaving = kNone;
        std::optional<When> repeatedActive;
        std::optional<When> repeatedInactive;
    };
    struct Account {
        int64_t onStack = 0;
        /// Of those, the visits not yet told that they are active, and those already told that they are not.
        int64_t unannounced = 0;
        int64_t dismissed = 0;
        std::optional<CallbackKind> last;
    };
    struct Ledger {
        std::map<Index, Account> accounts;
        std::map<Index, Tally> frame;
        bool reports = false;
        bool excused = false;
    };

    void onCallback(const Callback& callback) {
        if (callback.kind != CallbackKind::Active && callback.kind != CallbackKind::Inactive)
            return;
        const bool active = callback.kind == CallbackKind::Active;
        Ledger& ledger = touch(callback.instance);
        ledger.reports = true;
        Tally& tally = ledger.frame[callback.state];
        ++(active ? tally.actives : tally.inactives);
        std::optional<CallbackKind>& last = ledger.accounts[callback.state].last;
        if (last == callback.kind)
            (active ? tally.repeatedActive : tally.repeatedInactive) = callback.at;
        last = callback.kind;
    }

    Ledger& touch(Index instance) {
        if (m_touched.empty()) {
            m_review.atFrame(std::max<int64_t>(m_review.frame(), 0) + 1, [this] {
                for (const Index touched : m_touched) {
                    if (const auto found = m_ledgers.find(touched); found != m_ledgers.end())
                        settle(touched, found->second, false);
                }
                m_touched.clear();
            });
        }
        Ledger& ledger = m_ledgers[instance];
        if (ledger.frame.empty())
            m_touched.push_back(instance);
        ledger.excused |= m_gapFrame && m_review.frame() <= *m_gapFrame;
        return ledger;
    }

    void settle(Index instance, Ledger& ledger, bool atEnd) const {
        const bool judged = ledger.reports && !ledger.excused;
        // A game may drop all its states without ceremony on its way out.
        const bool shuttingDown = atEnd && m_review.top(instance) == kNone;
        for (const auto& [state, tally] : ledger.frame) {
            Account& account = ledger.accounts[state];
            account.onStack += tally.entered - tally.left;
            account.unannounced += tally.entered - tally.actives;
            account.dismissed += tally.inactives - tally.left;
            // Inactive and then active again, while it stays on the stack, is no repeat.
            const int64_t revived = std::max<int64_t>(0, std::min(-account.unannounced, account.dismissed));
            account.unannounced += revived;
            account.dismissed -= revived;

            if (judged && account.dismissed < 0 && !shuttingDown) {
                const std::string message =
                    m_review.name(state) + " left the stack without being told that it is inactive.";
                m_review.reportAt(tally.leaving, {.states = {state}, .message = message, .detail = "gone"});
            }
            if (judged && account.dismissed > account.onStack && tally.repeatedInactive)
                reportRepeat(*tally.repeatedInactive, instance, state, "inactive");
            if (judged && account.unannounced < 0 && tally.repeatedActive)
                reportRepeat(*tally.repeatedActive, instance, state, "active");
            account.unannounced = std::clamp<int64_t>(account.unannounced, 0, account.onStack);
            account.dismissed = std::clamp<int64_t>(account.dismissed, 0, account.onStack);
        }
        ledger.frame.clear();
        ledger.excused = false;
    }

    void reportRepeat(When at, Index instance, Index state, const std::string& callback) const {
        const std::string message = m_review.name(state) + " was told twice that it is " + callback + '.';
        m_review.report(
            {.at = at, .instance = instance, .states = {state}, .message = message, .detail = callback});
    }

    std::unordered_map<Index, Ledger> m_ledgers;
    /// The instances with something to settle in this frame.
    std::vector<Index> m_touched;
    std::optional<int64_t> m_gapFrame;
};

} // namespace

std::unique_ptr<Rule> makeLifecycle(Review& review) {
    return std::make_unique<Lifecycle>(review);
}

} // namespace inspector
