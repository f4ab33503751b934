// How a StateStack queues and applies its operations, and runs its loads. Part of state_stack.hpp.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "background_job.hpp"
#include "stack_state.hpp"

#include <algorithm>
#include <deque>
#include <list>

namespace statescope::detail {
inline namespace STATESCOPE_BUILD {

/// Any callback may close it, which destroys the states.
template <class Input>
class StackCore : public ManagerCore {
public:
    using State = StackState<Input>;
    /// As statescope_op, which may not appear in a symbol once the hook is compiled out.
    enum class Op { Push, Pop, Replace, SwitchBase, Clear };

    using ManagerCore::ManagerCore;

    std::vector<std::unique_ptr<State>> states;
    std::vector<State*> stack;
    std::vector<State*> outgoing;

    void close() {
        closed = true;
        stack.clear();
        outgoing.clear();
        m_queue.clear();
        std::list<Load>().swap(m_loads);
        while (!states.empty()) {
            // Its destructor may look at the others.
            const std::unique_ptr<State> newest = std::move(states.back());
            states.pop_back();
        }
    }

    State* find(std::string_view name) const {
        for (const auto& state : states) {
            if (state->m_name == name)
                return state.get();
        }
        return nullptr;
    }

    // ---- Operations ----

    bool ask(Op op, std::string_view name, const Origin& origin) {
        const Operation operation = describe(op, name, origin);
        return asking(operation, [&] {
            if (op == Op::Clear || (op == Op::SwitchBase && operation.state))
                cancelLoads();
            return admit(operation) && loadOrEnqueue(operation);
        });
    }

    bool force(const std::vector<std::string>& bottomFirst, const char* argument, const Origin& origin) {
        std::vector<Operation> operations;
        for (const std::string& name : bottomFirst) {
            const Operation next = describe(operations.empty() ? Op::SwitchBase : Op::Push, name, origin);
            if (!next.state)
                return refuse(next, kUnknown);
            if (std::count(bottomFirst.begin(), bottomFirst.end(), name) > 1)
                return refuse(next, "a state can be on the stack only once");
            operations.push_back(next);
        }
        return !operations.empty() &&
               asking(operations.front(), [&] { return prepareAndEnqueue(operations, argument); });
    }

    // ---- The frame ----

    template <class Visit>
    void topDown(const Visit& visit) {
        pass([&] {
            for (size_t layer = stack.size(); layer-- > 0 && !closed;)
                visit(*stack[layer], layer);
        });
    }

    void render() {
        pass([&] {
            for (size_t layer = 0; layer < stack.size(); ++layer) {
                State& state = *stack[layer];
                const Timed timed = machine.dispatch(layer, STATESCOPE_RENDER);
                if (!state.m_entering)
                    state.render();
                else if (state.renderIn(state.m_sinceChange) && !closed)
                    state.m_entering = false;
            }
            for (size_t index = 0; index < outgoing.size();) {
                State* state = outgoing[index];
                if (state->renderOut(state->m_sinceChange))
                    erase(outgoing, state);
                else
                    ++index;
            }
        });
    }

    // ---- Loads ----

    bool loading() const {
        return std::any_of(m_loads.begin(), m_loads.end(), [](const Load& load) { return !load.cancelled; });
    }

    void cancelLoads() {
        for (Load& load : m_loads) {
            if (!std::exchange(load.cancelled, true))
                refuseRequest(load.operation, "its background load was cancelled");
        }
    }

    void waitForLoads() {
        for (Load& load : m_loads) {
            if (!load.cancelled)
                load.job.start();
            load.job.wait();
        }
    }

    /// A load that a callback asks for meanwhile is left for the next frame.
    void collectLoads() {
        if (m_loads.empty() || m_passes > 0)
            return;
        pass([&] {
            auto next = m_loads.begin();
            for (size_t left = m_loads.size(); left > 0 && !closed; --left)
                collect(next++);
        });
    }

private:
    static constexpr const char* kUnknown = "no state of this name was added";
    static constexpr const char* kEndless = "callbacks keep asking for operations, without end";
    /// Far fewer than in a chain, since each may wait for a load.
    static constexpr int kMaxAskedWithin = 64;

    struct Operation {
        bool enters() const { return op != Op::Pop && op != Op::Clear; }
        const char* stateName() const { return enters() ? name.c_str() : nullptr; }
        Origin origin() const { return {reason.empty() ? nullptr : reason.c_str(), file.c_str(), line}; }

        Op op;
        State* state;
        std::string name;
        std::string reason;
        std::string file;
        int line;
    };

    struct Load {
        Load(const ManagerCore* core, Operation waiting, std::function<bool()> work)
            : operation(std::move(waiting)), job(core, std::move(work)) {}

        Operation operation;
        BackgroundJob job;
        bool cancelled = false;
    };

    static void erase(std::vector<State*>& list, const State* state) {
        list.erase(std::remove(list.begin(), list.end(), state), list.end());
    }
    /// How many of the bottom layers outlast an operation.
    static size_t keptBy(Op op, size_t depth) {
        if (op == Op::Push)
            return depth;
        return (op == Op::Pop || op == Op::Replace) && depth > 0 ? depth - 1 : 0;
    }

    Operation describe(Op op, std::string_view name, const Origin& origin) const {
        Operation operation{op,
                            nullptr,
                            std::string(name),
                            origin.reason ? origin.reason : "",
                            origin.file ? origin.file : "",
                            origin.line};
        if (operation.enters())
            operation.state = find(name);
        return operation;
    }

    /// The operations that `work` leads to are applied after it.
    template <class Work>
    void pass(const Work& work) {
        if (!mayCall())
            return;
        {
            const Nested nested(m_passes);
            work();
        }
        settle();
    }

    /// A pass that may call onForced(), backgroundLoad() and onLoadFailed(), which may ask in turn.
    template <class Work>
    bool asking(const Operation& operation, const Work& work) {
        m_askedWithin = m_asking > 0 ? m_askedWithin + 1 : 0;
        if (!mayCall() || m_askedWithin > kMaxAskedWithin)
            return refuse(operation, kEndless);
        bool accepted = false;
        pass([&] {
            const Nested nested(m_asking);
            accepted = work();
        });
        return accepted;
    }

    bool prepareAndEnqueue(const std::vector<Operation>& operations, const char* argument) {
        if (m_chain >= kMaxChain)
            return refuse(operations.front(), kEndless);
        for (const Operation& operation : operations) {
            // The state may have given its own reason for refusing the recipe.
            if (!operation.state->onForced(argument) || closed)
                return refuseRequest(operation, "the state refused to be forced");
        }
        cancelLoads();
        for (const Operation& operation : operations) {
            if (!loadNow(operation, operation.state->backgroundLoad()))
                return false;
        }
        for (const Operation& operation : operations)
            enqueue(operation);
        return true;
    }

    bool admit(const Operation& operation) {
        if (closed || m_chain >= kMaxChain)
            return refuse(operation, kEndless);
        if (!operation.enters())
            return !m_planned.empty() || refuse(operation, "the stack is empty");
        if (!operation.state)
            return refuse(operation, kUnknown);
        const auto kept = m_planned.begin() + static_cast<ptrdiff_t>(keptBy(operation.op, m_planned.size()));
        if (std::find(m_planned.begin(), kept, operation.state) != kept)
            return refuse(operation, "the state is already on the stack");
        for (const Load& load : m_loads) {
            if (!load.cancelled && load.operation.state == operation.state)
                return refuse(operation, "the state is already loading");
        }
        return true;
    }

    unsigned report(const Operation& operation) {
        return machine.request(static_cast<statescope_op>(operation.op), operation.stateName(),
                               operation.origin());
    }

    bool refuseRequest(const Operation& operation, const char* why) {
        if (!closed)
            machine.refused(report(operation), why);
        return false;
    }

    /// Also tells why to a recipe that refuses in turn.
    bool refuse(const Operation& operation, const char* why) {
        if (!closed && machine.inRecipe())
            refuseRecipe(operation.enters() ? operation.name + ": " + why : std::string(why));
        return refuseRequest(operation, why);
    }

    // A load's request is reported only when the load ends: however long that takes, it is not lost.
    bool loadOrEnqueue(const Operation& operation) {
        std::function<bool()> job = operation.state ? operation.state->backgroundLoad() : nullptr;
        // The callback may have asked for operations of its own.
        if (!admit(operation))
            return false;
        // A recipe's transitions must happen inside it, to be marked as forced. A retry is the game's own.
        if (job && (!machine.inRecipe() || m_failing > 0)) {
            m_loads.emplace_back(this, operation, std::move(job));
            return true;
        }
        if (!loadNow(operation, std::move(job)))
            return false;
        enqueue(operation);
        return true;
    }

    bool loadNow(const Operation& operation, std::function<bool()> work) {
        if (closed || !work)
            return !closed;
        for (Load& earlier : m_loads) {
            if (earlier.operation.state == operation.state)
                earlier.job.wait();
        }
        BackgroundJob job(static_cast<ManagerCore*>(this), std::move(work));
        job.start();
        job.wait();
        return job.succeeded() || failLoad(operation);
    }

    bool failLoad(const Operation& operation) {
        refuse(operation, "its background load failed");
        const Nested failing(m_failing);
        operation.state->onLoadFailed();
        return false;
    }

    /// A state's jobs never overlap: a new one waits for a cancelled one.
    void startLoads() {
        for (Load& load : m_loads) {
            const auto busyWithIt = [&](const Load& other) {
                return other.operation.state == load.operation.state && other.job.running();
            };
            if (!load.cancelled && std::none_of(m_loads.begin(), m_loads.end(), busyWithIt))
                load.job.start();
        }
    }

    void collect(typename std::list<Load>::iterator load) {
        const bool over = load->cancelled ? !load->job.running()
                                          : load->job.finished() && (!load->job.succeeded() ||
                                                                     load->operation.state->readyToEnter());
        if (!over || closed)
            return;
        std::list<Load> taken;
        taken.splice(taken.end(), m_loads, load);
        if (load->cancelled)
            return;
        if (!load->job.succeeded())
            failLoad(load->operation);
        else if (admit(load->operation))
            enqueue(load->operation);
    }

    void enqueue(const Operation& operation) {
        report(operation);
        m_planned.resize(keptBy(operation.op, m_planned.size()));
        if (operation.state)
            m_planned.push_back(operation.state);
        m_queue.push_back(operation);
        ++m_chain;
    }

    /// Applies what is queued, unless a pass is still under way.
    void settle() {
        if (m_passes > 0)
            return;
        const Nested nested(m_passes);
        while (!m_queue.empty()) {
            const Operation next = std::move(m_queue.front());
            m_queue.pop_front();
            apply(next);
        }
        m_chain = 0;
        startLoads();
    }

    void apply(const Operation& operation) {
        const size_t kept = keptBy(operation.op, stack.size());
        const std::vector<State*> leaving(stack.begin() + static_cast<ptrdiff_t>(kept), stack.end());
        stack.resize(kept);
        State* const below = stack.empty() ? nullptr : stack.back();
        State* const entering = operation.state;
        for (State* state : leaving) {
            state->m_sinceChange = 0;
            if (state != entering)
                state->m_waitingDetail.reset();
            outgoing.push_back(state);
        }
        if (entering) {
            erase(outgoing, entering);
            entering->m_entering = true;
            entering->m_sinceChange = 0;
            stack.push_back(entering);
        }
        const Op done = operation.op == Op::Replace && leaving.empty() ? Op::Push : operation.op;
        machine.change(static_cast<statescope_op>(done), operation.stateName(), entering, operation.origin());
        if (!stack.empty())
            stack.back()->reportDetail();

        for (auto state = leaving.rbegin(); state != leaving.rend() && !closed; ++state) {
            const Timed timed = machine.lifecycle((*state)->m_name.c_str(), *state, STATESCOPE_INACTIVE);
            (*state)->onInactive();
        }
        if (below && done == Op::Push) {
            const Timed timed = machine.lifecycle(below->m_name.c_str(), below, STATESCOPE_OBSCURED);
            below->onObscured();
        }
        if (entering && !closed) {
            const Timed timed = machine.lifecycle(entering->m_name.c_str(), entering, STATESCOPE_ACTIVE);
            entering->onActive(below);
        }
        if (!stack.empty()) {
            State* const top = stack.back();
            const Timed timed = machine.lifecycle(top->m_name.c_str(), top, STATESCOPE_TOPMOST);
            top->onTopmost();
        }
    }

    /// The stack as it will be once the queue has been applied.
    std::vector<State*> m_planned;
    std::deque<Operation> m_queue;
    std::list<Load> m_loads;
    /// Operations accepted since the queue was last empty.
    int m_chain = 0;
    /// How many calls of asking(), and of onLoadFailed(), are under way.
    int m_asking = 0;
    int m_failing = 0;
    /// Operations asked for since the outermost asking() began.
    int m_askedWithin = 0;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope::detail

#endif
