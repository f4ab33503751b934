// Gives a stream's names their places in a history: its machines, states and contexts.
#pragma once

#include "base/index_map.h"
#include "history/history.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace inspector {

class Catalogue {
public:
    Catalogue(History& history, ShapeChoices shapes) : m_history(history), m_shapes(std::move(shapes)) {}

    void define(format::NameId id, std::string_view bytes);
    /// Empty for kNoName, and for an ID that was never defined.
    const std::string& text(format::NameId id) const;
    bool knows(format::NameId id) const { return id == format::kNoName || m_names.contains(id); }

    /// These add what is not there yet. `parent` is for a nested machine: the state around this one.
    Index machine(format::NameId name);
    Index state(Index machine, format::NameId name, Index parent = kNone);
    Index context(Context context);
    /// The same as state(), but kNone for an ID that was never defined.
    Index knownState(Index machine, format::NameId name, Index parent = kNone) {
        const Index found = m_statesById.find({parent == kNone ? ~machine : parent, name});
        return found != kNone ? found : knows(name) ? state(machine, name, parent) : kNone;
    }
    /// For evidence that names a state but not its parents: the state of that name that was entered last.
    Index latestNamesake(Index machine, format::NameId name);
    /// Of a nested machine's states of that name, the one that an instance is in or has just left.
    Index stateCalled(Index index, format::NameId name);

    /// In a nested machine a name with slashes declares a path, and any other a state at whatever depth.
    Index declare(Index machine, format::NameId name);
    /// An ID that an update may return. `state` is kNone if it leads to none.
    void declareId(Index machine, Index state, int32_t id);
    /// Offers it, or takes it back.
    void setRecipe(const format::Recipe& recipe);
    /// The shape that the game gave. One that comes too late gets a note.
    void setShape(Index machine, Shape shape);
    /// False, with a note, if the machine would be inside itself.
    bool setHome(Index machine, const Home& home);

private:
    /// The parent state, or the machine's complement; and the name.
    using StateKey = std::pair<Index, format::NameId>;
    struct StateHash {
        size_t operator()(const StateKey& key) const { return uint64_t{key.first} << 32 | key.second; }
    };
    struct PerMachine {
        ShortNames shortNames;
        std::unordered_map<std::string, Index> byName;
        /// Of a nested machine.
        std::unordered_multimap<std::string, Index> byOwnName;
        /// The one that was entered last, among the visits that latestNamesake() has looked at.
        std::unordered_map<std::string, Index> latestByOwnName;
        /// The state and the ID of each of Machine::ids.
        std::set<std::pair<Index, int32_t>> ids;
    };

    Index stateByText(Index machine, const std::string& ownName, Index parent);
    void enrol(Index state);
    /// For a state that was declared as a path before its machine was known to be nested.
    void placeAlongPath(Index state);
    Index declareText(Index machine, const std::string& name);
    void noteOnce(const std::string& text);

    History& m_history;
    ShapeChoices m_shapes;
    std::unordered_map<format::NameId, std::string> m_names;
    std::vector<PerMachine> m_machines;
    /// By NameId for speed; PerMachine has them by text, as two IDs may spell the same.
    IndexMap<StateKey, StateHash> m_statesById;
    std::unordered_map<std::string, Index> m_contexts;
    std::unordered_set<std::string> m_notes;
    Index m_visitsSeen = 0;
};

} // namespace inspector
