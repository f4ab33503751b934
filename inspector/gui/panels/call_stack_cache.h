// The call stacks that a panel shows, in functions and lines, as they become known.
#pragma once

#include "debugger/blame.h"

#include <QObject>

#include <map>
#include <optional>

namespace inspector {

class ViewModel;

/// It asks for one at a time, so that scrubbing or scrolling does not queue up a request for each transition.
class CallStackCache : public QObject {
    Q_OBJECT
public:
    /// It forgets all when the model shows another run, where the same addresses may mean other lines.
    explicit CallStackCache(const ViewModel& model);

    /// Null while it is not known. Ask again after changed().
    const CallStack* find(const std::vector<CallFrame>& calls);
    /// That of a transition; null also if it has none.
    const CallStack* find(const History& history, Index transition);
    /// askedBy(), which is too slow to ask for each row. Nothing also while the call stack is not known.
    std::optional<Blame> askerOf(const History& history, Index transition);
    /// The answer to requested().
    void answer(const CallStack& stack);

signals:
    void requested(const std::vector<inspector::CallFrame>& calls);
    void changed();

private:
    using Key = std::vector<std::pair<uint64_t, std::string>>;

    std::map<Key, CallStack> m_known;
    /// By askerKey().
    std::map<std::vector<Index>, std::optional<Blame>> m_askers;
    /// While an answer is awaited. Empty if it was asked for in another run.
    std::optional<Key> m_asked;
};

} // namespace inspector
