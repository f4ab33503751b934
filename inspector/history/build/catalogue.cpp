#include "history/build/catalogue.h"

#include "base/strings.h"
#include "format/codec.h"
#include "history/queries.h"
#include "words/labels.h"

#include <map>
#include <utility>

namespace inspector {

void Catalogue::define(format::NameId id, std::string_view bytes) {
    if (id != format::kNoName)
        m_names.try_emplace(id, validUtf8(bytes));
}

const std::string& Catalogue::text(format::NameId id) const {
    static const std::string none;
    const auto found = m_names.find(id);
    return found == m_names.end() ? none : found->second;
}

Index Catalogue::machine(format::NameId name) {
    if (const Index found = findMachine(m_history, text(name)); found != kNone)
        return found;
    const auto chosen = m_shapes.find(text(name));
    const Shape shape = chosen == m_shapes.end() ? Shape::Stack : chosen->second;
    const Index index = m_history.tables().machines.append({text(name), shape});
    m_history.tables().machinesByName.addLast(m_history.machines());
    m_machines.push_back({ShortNames(shape)});
    return index;
}

Index Catalogue::state(Index machine, format::NameId name, Index parent) {
    const StateKey key{parent == kNone ? ~machine : parent, name};
    if (const Index found = m_statesById.find(key); found != kNone)
        return found;
    const Index state = stateByText(machine, text(name), parent);
    if (knows(name))
        m_statesById.add(key, state);
    return state;
}

Index Catalogue::stateByText(Index machine, const std::string& ownName, Index parent) {
    const bool nested = m_history.machine(machine).shape == Shape::Nested;
    const std::string name = nested ? childPath(nameOfState(m_history, parent), ownName) : ownName;
    PerMachine& own = m_machines[machine];
    if (const auto found = own.byName.find(name); found != own.byName.end())
        return found->second;

    const Index index = m_history.states().size();
    m_history.tables().states.append(
        {.name = name,
         .ownName = ownName,
         .machine = machine,
         .parent = parent,
         .number = m_history.tables().machines.edit(machine).states.append(index)});
    enrol(index);
    // A bare name was declared, and has now found its place.
    const auto bare = parent == kNone ? own.byName.end() : own.byName.find(childPath({}, ownName));
    if (bare != own.byName.end() && m_history.state(bare->second).declared) {
        m_history.tables().states.edit(bare->second).declared = false;
        m_history.tables().states.edit(index).declared = true;
    }
    return index;
}

void Catalogue::enrol(Index index) {
    SharedVector<State>& states = m_history.tables().states;
    const Shape shape = m_history.machine(states[index].machine).shape;
    PerMachine& own = m_machines[states[index].machine];
    own.byName.emplace(states[index].name, index);
    if (shape == Shape::Nested)
        own.byOwnName.emplace(states[index].ownName, index);
    states.edit(index).colour = colourOf(states[index].name, shape);
    for (const Index changed : {index, own.shortNames.add(states[index].name, index)}) {
        if (changed != kNone)
            states.edit(changed).shortName = std::string(own.shortNames.of(states[changed].name));
    }
}

Index Catalogue::latestNamesake(Index machine, format::NameId name) {
    if (m_history.machine(machine).shape != Shape::Nested)
        return state(machine, name);
    for (; m_visitsSeen < m_history.visits().size(); ++m_visitsSeen) {
        const Index visited = m_history.visit(m_visitsSeen).state;
        const State& known = m_history.state(visited);
        if (m_history.machine(known.machine).shape == Shape::Nested)
            m_machines[known.machine].latestByOwnName[known.ownName] = visited;
    }
    const PerMachine& own = m_machines[machine];
    if (const auto found = own.latestByOwnName.find(text(name)); found != own.latestByOwnName.end())
        return found->second;
    Index newest = kNone;
    for (auto [found, end] = own.byOwnName.equal_range(text(name)); found != end; ++found)
        newest = newest == kNone ? found->second : std::max(newest, found->second);
    return newest != kNone ? newest : state(machine, name);
}

Index Catalogue::stateCalled(Index index, format::NameId name) {
    const Instance& instance = m_history.instance(index);
    if (m_history.machine(instance.machine).shape != Shape::Nested)
        return state(instance.machine, name);
    const Index earlier =
        instance.transitions.empty() ? kNone : m_history.transition(instance.transitions.back()).before;
    for (const Index top : {instance.top, earlier}) {
        for (Index found = stateOf(m_history, top); found != kNone; found = m_history.state(found).parent) {
            if (m_history.state(found).ownName == text(name))
                return found;
        }
    }
    return latestNamesake(instance.machine, name);
}

void Catalogue::setRecipe(const format::Recipe& recipe) {
    Machine& owner = m_history.tables().machines.edit(machine(recipe.machine));
    const bool offered = (recipe.flags & format::Recipe::kRemoved) == 0;
    const std::string& name = text(recipe.name);
    if (recipe.flags & format::Recipe::kAnyStack) {
        owner.forcesStacks = offered;
        return;
    }
    std::erase(owner.startOnlyRecipes, name);
    if (offered && recipe.flags & format::Recipe::kStartOnly)
        owner.startOnlyRecipes.push_back(name);
    if (!offered)
        std::erase(owner.recipes, name);
    else if (std::ranges::find(owner.recipes, name) == owner.recipes.end())
        owner.recipes.push_back(name);
}

void Catalogue::declareId(Index machine, Index state, int32_t id) {
    if (m_machines[machine].ids.emplace(state, id).second)
        m_history.tables().machines.edit(machine).ids.append({id, state});
}

Index Catalogue::declare(Index machine, format::NameId name) {
    return declareText(machine, text(name));
}

Index Catalogue::declareText(Index machine, const std::string& name) {
    const bool nested = m_history.machine(machine).shape == Shape::Nested;
    const std::vector<std::string> path = nested ? splitPath(name) : std::vector{name};
    const auto [first, end] = m_machines[machine].byOwnName.equal_range(path[0]);
    Index state = kNone;
    for (auto found = first; found != end && path.size() == 1; ++found) {
        if (state == kNone || m_history.state(state).parent == kNone)
            state = found->second;
    }
    if (state != kNone) {
        m_history.tables().states.edit(state).declared = true;
        return state;
    }
    for (const std::string& step : path) {
        state = stateByText(machine, step, state);
        m_history.tables().states.edit(state).declared = true;
    }
    return state;
}

void Catalogue::setShape(Index index, Shape shape) {
    const Machine was = m_history.machine(index);
    if (was.shape == shape || m_shapes.contains(was.name))
        return;
    bool isUsed = was.transitions > 0;
    for (const Index state : was.states)
        isUsed |= m_history.state(state).visits > 0 || m_history.state(state).parent != kNone;
    if (isUsed) {
        return noteOnce("The shape " + jsonString(nameOf(shape)) + " of the machine " + jsonString(was.name) +
                        " came after its first change, so its shape stays " + jsonString(nameOf(was.shape)) +
                        ". Give the shape first, or in a flow file.");
    }
    m_history.tables().machines.edit(index).shape = shape;
    m_machines[index] = {ShortNames(shape)};
    std::vector<std::string> declared;
    // By depth, so that a declared parent is in place before what it holds.
    std::multimap<size_t, Index> paths;
    for (const Index known : was.states) {
        State& state = m_history.tables().states.edit(known);
        state.name = shape == Shape::Nested ? childPath({}, state.ownName) : state.ownName;
        const size_t depth = state.declared && shape == Shape::Nested ? splitPath(state.ownName).size() : 1;
        if (std::exchange(state.declared, false))
            declared.push_back(state.ownName);
        if (depth > 1)
            paths.emplace(depth, known);
        else
            enrol(known);
    }
    for (const auto& [depth, known] : paths)
        placeAlongPath(known);
    for (const std::string& name : declared)
        declareText(index, name);
}

void Catalogue::placeAlongPath(Index index) {
    const Index machine = m_history.state(index).machine;
    const std::vector<std::string> path = splitPath(m_history.state(index).ownName);
    Index parent = kNone;
    for (size_t step = 0; step + 1 < path.size(); ++step)
        parent = stateByText(machine, path[step], parent);
    const std::string name = childPath(nameOfState(m_history, parent), path.back());
    if (!m_machines[machine].byName.contains(name)) {
        State& state = m_history.tables().states.edit(index);
        state.name = name;
        state.ownName = path.back();
        state.parent = parent;
    }
    enrol(index);
}

bool Catalogue::setHome(Index machine, const Home& home) {
    // Each checkpoint of each instance says it again.
    if (m_history.machine(machine).home.machine == home.machine)
        return true;
    std::vector<std::string> chain{jsonString(m_history.machine(machine).name)};
    for (Index outer = home.machine; outer != kNone; outer = m_history.machine(outer).home.machine) {
        chain.push_back(jsonString(m_history.machine(outer).name));
        if (outer == machine) {
            noteOnce("A machine cannot be inside itself: " + joined(chain, " inside ") + ". That parent of " +
                     chain[0] + " is ignored.");
            return false;
        }
    }
    if (m_history.machine(machine).home.machine == kNone)
        m_history.tables().machines.edit(machine).home = home;
    return true;
}

void Catalogue::noteOnce(const std::string& text) {
    if (m_notes.insert(text).second)
        m_history.notes.append(text);
}

Index Catalogue::context(Context context) {
    std::string key;
    const auto add = [&](const std::string& text, uint64_t number) {
        const uint64_t numbers[] = {text.size(), number};
        key.append(format::bytesOf(numbers, 2)).append(text);
    };
    add(context.file, context.line);
    add(context.reason,
        context.hasReturnedId ? uint64_t{1} << 32 | static_cast<uint32_t>(context.returnedId) : 0);
    for (const CallFrame& call : context.calls)
        add(call.module, call.address);
    const auto [found, isNew] = m_contexts.try_emplace(std::move(key), m_history.contexts().size());
    if (isNew)
        m_history.tables().contexts.append(std::move(context));
    return found->second;
}

} // namespace inspector
