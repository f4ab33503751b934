// Gives a stream's names their places in a history: its machines, states and contexts.
#pragma once

#include "base/index_map.h"
#include "history/history.h"

#include <unordered_map>

namespace inspector {

class Catalogue {
public:
    explicit Catalogue(History& history) : m_history(history) {}

    void define(format::NameId id, std::string_view bytes);
    /// Empty for kNoName, and for an ID that was never defined.
    const std::string& text(format::NameId id) const;
    bool knows(format::NameId id) const { return id == format::kNoName || m_names.contains(id); }

    /// These add what is not there yet.
    Index machine(format::NameId name);
    Index state(Index machine, format::NameId name);
    Index context(Context context);
    /// The same as state(), but kNone for an ID that was never defined.
    Index knownState(Index machine, format::NameId name) {
        const Index found = m_statesById.find(keyOf(machine, name));
        return found != kNone ? found : knows(name) ? state(machine, name) : kNone;
    }

private:
    static uint64_t keyOf(Index machine, format::NameId name) { return uint64_t{machine} << 32 | name; }

    History& m_history;
    std::unordered_map<format::NameId, std::string> m_names;
    std::unordered_map<std::string, Index> m_machines;
    /// By machine and NameId for speed; then by machine and text, as two IDs may spell the same.
    IndexMap<uint64_t> m_statesById;
    std::unordered_map<std::string, Index> m_statesByText;
    std::unordered_map<std::string, Index> m_contexts;
};

} // namespace inspector
