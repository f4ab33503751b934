#include "debugger/recipes.h"

#include "base/spelling.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QFileInfo>

namespace inspector {
namespace {

bool offersRecipes(const Machine& machine) {
    return machine.forcesStacks || !machine.recipes.empty();
}

std::string prefixFor(const History& history, Index machine) {
    for (Index other = 0; other < history.machines().size(); ++other) {
        if (other != machine && offersRecipes(history.machine(other)))
            return escapedForRecipe(history.machine(machine).name) + ':';
    }
    return {};
}

bool isDeclared(const History& history, Index machine, const std::string& name) {
    const Index state = findState(history, machine, name);
    return state != kNone && history.state(state).declared;
}

/// The machine's recipe of that name, else one that differs only in case.
std::optional<std::string> recipeNamed(const Machine& machine, const std::string& name) {
    std::optional<std::string> found;
    const QString wanted = QString::fromStdString(name);
    for (const std::string& recipe : machine.recipes) {
        if (recipe == name)
            return recipe;
        if (QString::fromStdString(recipe).compare(wanted, Qt::CaseInsensitive) == 0)
            found = recipe;
    }
    return found;
}

/// A recipe that, forced in this history, was seen to end on the stack.
std::optional<std::string> recipeSeenToReach(const History& history, Index machine,
                                             const std::vector<std::string>& stack) {
    for (Index i = history.forcings().size(); i-- > 0;) {
        const Forcing& forcing = history.forcing(i);
        if (forcing.outcome != format::ForceOutcome::Done || forcing.instance == kNone ||
            history.instance(forcing.instance).machine != machine)
            continue;
        const Index top = topAt(history, forcing.instance, forcing.at);
        // A recipe that only asks for its changes ends before they happen, on the stack that it found.
        const bool built = top != kNone && [&] {
            const Index entered = history.visit(history.layer(top).visit).entered;
            return (entered & Visit::kBoundary) == 0 && history.transition(entered).forced &&
                   history.transition(entered).frame == forcing.at.frame;
        }();
        if (built && namesOf(history, top) == stack)
            return forcing.recipe;
    }
    return std::nullopt;
}

struct ParsedRecipe {
    std::optional<std::string> machine;
    /// Split at each unescaped slash.
    std::vector<std::string> parts{{}};
};

ParsedRecipe parseRecipe(std::string_view text) {
    ParsedRecipe parsed;
    for (size_t i = 0; i < text.size() && text[i] != '='; ++i) {
        if (text[i] == '\\' && i + 1 < text.size()) {
            parsed.parts.back() += text[++i];
        } else if (text.substr(i, 2) == "::") {
            parsed.parts.back() += text.substr(i++, 2);
        } else if (text[i] == ':' && !parsed.machine) {
            parsed.machine = joined(parsed.parts, "/");
            parsed.parts = {{}};
        } else if (text[i] == '/') {
            parsed.parts.emplace_back();
        } else {
            parsed.parts.back() += text[i];
        }
    }
    return parsed;
}

} // namespace

std::string escapedForRecipe(std::string_view name) {
    std::string text;
    for (const char c : name) {
        if (c == '\\' || c == ':' || c == '=' || c == '/')
            text += '\\';
        text += c;
    }
    return text;
}

std::vector<RecipeChoice> recipeChoices(const History& history) {
    std::vector<RecipeChoice> choices;
    for (Index index = 0; index < history.machines().size(); ++index) {
        const Machine& machine = history.machine(index);
        if (!offersRecipes(machine))
            continue;
        const std::string prefix = prefixFor(history, index);
        std::vector<std::string> names = machine.recipes;
        for (const Index stateIndex : machine.states) {
            const State& state = history.state(stateIndex);
            if (machine.forcesStacks && state.declared &&
                std::find(machine.recipes.begin(), machine.recipes.end(), state.name) ==
                    machine.recipes.end())
                names.push_back(state.name);
        }
        for (const std::string& name : names)
            choices.push_back({machine.name, name, prefix + escapedForRecipe(name)});
    }
    return choices;
}

Result<std::string> recipeForStack(const History& history, Index machine,
                                   const std::vector<std::string>& stack) {
    const Machine& owner = history.machine(machine);
    if (stack.empty())
        return Error{"the stack of " + jsonString(owner.name) +
                     " is empty there; choose a moment with a state"};
    const std::string prefix = prefixFor(history, machine);
    const auto declared = [&](const std::string& name) { return isDeclared(history, machine, name); };
    if (owner.forcesStacks && std::all_of(stack.begin(), stack.end(), declared)) {
        std::vector<std::string> parts(stack.size());
        std::transform(stack.begin(), stack.end(), parts.begin(), escapedForRecipe);
        return prefix + joined(parts, "/");
    }
    const std::string path = joined(stack, "/");
    if (const auto recipe = recipeNamed(owner, path))
        return prefix + escapedForRecipe(*recipe);
    if (const auto recipe = recipeNamed(owner, stack.back()))
        return prefix + escapedForRecipe(*recipe);
    if (const auto text = recipeSeenToReach(history, machine, stack))
        return *text;
    const std::string advice =
        "; register one named " + jsonString(stack.back()) + " with statescope_recipe()";
    if (!offersRecipes(owner))
        return Error{"the game has no recipes for " + jsonString(owner.name) + advice};
    return Error{"no recipe of " + jsonString(owner.name) + " is known to reach " + jsonString(path) +
                 advice};
}

Result<std::string> recipeAt(const History& history, Index instance, Moment moment) {
    if (instance == kNone)
        return Error{"the game has not opened a machine"};
    return recipeForStack(history, history.instance(instance).machine,
                          namesOf(history, topAt(history, instance, moment)));
}

std::optional<Error> checkRecipe(const History& history, std::string_view text) {
    const ParsedRecipe parsed = parseRecipe(text);
    const std::string name = joined(parsed.parts, "/");
    std::vector<std::string> machines;
    std::vector<std::string> known;
    std::vector<std::string> states;
    for (const RecipeChoice& choice : recipeChoices(history)) {
        machines.push_back(choice.machine);
        if (parsed.machine && choice.machine != *parsed.machine)
            continue;
        known.push_back(choice.name);
        const Index machine = findMachine(history, choice.machine);
        if (history.machine(machine).forcesStacks && isDeclared(history, machine, choice.name))
            states.push_back(choice.name);
    }
    if (std::find(known.begin(), known.end(), name) != known.end())
        return std::nullopt;
    if (parsed.machine && !machines.empty() && findMachine(history, *parsed.machine) == kNone)
        return Error{unknownName("machine", *parsed.machine, machines)};
    if (known.empty())
        return Error{"unknown recipe " + jsonString(name) + "; " +
                     (parsed.machine ? jsonString(*parsed.machine) : "the game") +
                     " has none: register one with statescope_recipe()"};
    if (parsed.parts.size() == 1 || states.empty())
        return Error{unknownName("recipe", name, known)};
    for (const std::string& part : parsed.parts) {
        if (std::find(states.begin(), states.end(), part) == states.end())
            return Error{unknownName("state", part, states)};
    }
    return std::nullopt;
}

Result<Launch> launchOf(const History& history) {
    const GameInfo& game = history.game;
    if (game.program.empty())
        return Error{"this history does not say which program made it; launch the game yourself"};
    if (game.program.starts_with('/') && !QFileInfo(QFile::decodeName(game.program.c_str())).isFile())
        return Error{"the game's program " + jsonString(game.program) +
                     " is no longer there; build it again, or launch it from where it is now"};
    return Launch{game.program, game.arguments, game.folder, {}};
}

Result<Launch> restartAt(const History& history, Index instance, Moment moment) {
    Result<Launch> launch = launchOf(history);
    if (!launch)
        return launch;
    const Result<std::string> recipe = recipeAt(history, instance, moment);
    if (!recipe)
        return Error{recipe.error()};
    launch->start = *recipe;
    return launch;
}

} // namespace inspector
