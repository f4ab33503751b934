#include "debugger/recipes.h"

#include "base/strings.h"
#include "debugger/forcings.h"
#include "debugger/tokens.h"
#include "format/protocol.h"
#include "format/recipe_text.h"
#include "history/queries.h"

#include <QString>

#include <algorithm>
#include <set>

namespace inspector {
namespace {

std::string escaped(std::string_view name) {
    return format::escapeRecipeName<std::string>(name);
}

bool isStartOnly(const Machine& machine, const std::string& recipe) {
    return std::ranges::find(machine.startOnlyRecipes, recipe) != machine.startOnlyRecipes.end();
}

std::string prefixFor(const History& history, Index machine) {
    for (Index other = 0; other < history.machines().size(); ++other) {
        if (other != machine && offersRecipes(history.machine(other)))
            return escaped(history.machine(machine).name) + ':';
    }
    return {};
}

/// As the game spells them in a stack: a nested machine's by their own names.
std::vector<std::string> declaredNames(const History& history, const Machine& machine) {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Index index : machine.states) {
        if (const State& state = history.state(index); state.declared && seen.insert(state.ownName).second)
            names.push_back(state.ownName);
    }
    return names;
}

/// The text for a stack recipe, if all of the stack is among `declared`.
std::optional<std::string> stackRecipeText(const std::vector<std::string>& stack,
                                           const std::vector<std::string>& declared) {
    std::vector<std::string> parts;
    for (const std::string& name : stack) {
        if (std::ranges::find(declared, name) == declared.end())
            return std::nullopt;
        parts.push_back(escaped(name));
    }
    return joined(parts, "/");
}

/// The states to offer by themselves: in a nested machine, the whole paths that nothing is known to lie in.
std::vector<const State*> forcibleStates(const History& history, const Machine& machine) {
    std::set<Index> parents;
    for (const Index state : machine.states)
        parents.insert(history.state(state).parent);
    std::vector<const State*> states;
    for (const Index state : machine.states) {
        if (machine.forcesStacks && !parents.contains(state))
            states.push_back(&history.state(state));
    }
    return states;
}

bool isSameStack(const std::vector<std::string>& first, const std::vector<std::string>& second, Shape shape) {
    return shape == Shape::Set ? std::ranges::is_permutation(first, second) : first == second;
}

/// The machine's recipe of that name, else one that differs only in case.
std::optional<std::string> recipeNamed(const Machine& machine, const std::string& name) {
    std::optional<std::string> found;
    for (const std::string& recipe : machine.recipes) {
        if (recipe == name)
            return recipe;
        if (isNamedLike(recipe, name))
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
        if (top == kNone || !isSameStack(namesOf(history, top), stack, history.machine(machine).shape))
            continue;
        // A recipe that only asks for its changes ends before they happen, on the stack that it found.
        const Index entered = history.visit(history.layer(top).visit).entered;
        if ((entered & Visit::kBoundary) == 0 && history.transition(entered).forced &&
            history.transition(entered).frame == forcing.at.frame)
            return forcing.recipe;
    }
    return std::nullopt;
}

/// What a machine offers, in the form that format/recipe_text.h reads.
struct Offer {
    std::string_view machine;
    std::vector<std::string> recipes;
    std::vector<std::string> states;
    bool forcesStacks = false;
};

Offer offerOf(const History& history, const Machine& machine) {
    Offer offer{.machine = machine.name, .recipes = machine.recipes, .forcesStacks = machine.forcesStacks};
    if (machine.forcesStacks)
        offer.states = declaredNames(history, machine);
    return offer;
}

bool isOfferedName(const History& history, const std::string& name) {
    for (const Machine& machine : history.machines()) {
        const Offer offer = offerOf(history, machine);
        if (offersRecipes(machine) && (machine.name == name || std::ranges::count(offer.recipes, name) > 0 ||
                                       std::ranges::count(offer.states, name) > 0))
            return true;
    }
    return false;
}

} // namespace

bool offersRecipes(const Machine& machine) {
    return machine.forcesStacks || !machine.recipes.empty();
}

std::vector<RecipeChoice> recipeChoices(const History& history, RecipeUse use) {
    std::vector<RecipeChoice> choices;
    for (Index index = 0; index < history.machines().size(); ++index) {
        const Machine& machine = history.machine(index);
        if (!offersRecipes(machine) || (use == RecipeUse::Start && !isOpenAtStart(history, index)))
            continue;
        const Offer offer = offerOf(history, machine);
        const std::string prefix = prefixFor(history, index);
        for (const std::string& name : offer.recipes) {
            choices.push_back({.machine = machine.name,
                               .name = name,
                               .text = prefix + escaped(name),
                               .startOnly = isStartOnly(machine, name)});
        }
        for (const State* state : forcibleStates(history, machine)) {
            const auto text = stackRecipeText(machine.shape == Shape::Nested ? splitPath(state->name)
                                                                             : std::vector{state->name},
                                              offer.states);
            if (text && std::ranges::find(offer.recipes, state->name) == offer.recipes.end())
                choices.push_back({.machine = machine.name, .name = state->name, .text = prefix + *text});
        }
    }
    if (use == RecipeUse::Force)
        std::erase_if(choices, [](const RecipeChoice& choice) { return choice.startOnly; });
    return choices;
}

Result<std::string> recipeForStack(const History& history, Index machine,
                                   const std::vector<std::string>& stack) {
    const Machine& owner = history.machine(machine);
    if (stack.empty() && owner.shape == Shape::Set)
        return Error{"nothing of " + jsonString(owner.name) + " is open there; choose a moment with a state"};
    if (stack.empty())
        return Error{"the stack of " + jsonString(owner.name) +
                     " is empty there; choose a moment with a state"};
    const std::string prefix = prefixFor(history, machine);
    if (const auto text = stackRecipeText(stack, offerOf(history, owner).states))
        return prefix + *text;
    const std::string path = joined(stack, "/");
    if (const auto recipe = recipeNamed(owner, path))
        return prefix + escaped(*recipe);
    // One member's recipe would not open the others.
    const bool topStandsForAll = owner.shape != Shape::Set || stack.size() == 1;
    if (const auto recipe = topStandsForAll ? recipeNamed(owner, stack.back()) : std::nullopt)
        return prefix + escaped(*recipe);
    if (const auto text = recipeSeenToReach(history, machine, stack))
        return *text;
    const std::string advice =
        topStandsForAll ? "; register one named " + jsonString(stack.back()) + " with statescope_recipe()"
                        : "; declare its states and offer statescope_stack_recipe()";
    if (!offersRecipes(owner))
        return Error{"the game has no recipes for " + jsonString(owner.name) + advice};
    return Error{"no recipe of " + jsonString(owner.name) + " is known to reach " + jsonString(path) +
                 advice};
}

bool isNamedLike(const std::string& recipe, const std::string& state) {
    return QString::fromStdString(recipe).compare(QString::fromStdString(state), Qt::CaseInsensitive) == 0;
}

std::optional<KnownRecipe> findRecipe(const History& history, std::string_view text) {
    std::optional<KnownRecipe> found;
    auto best = format::RecipeMatch::Form::None;
    for (Index index = 0; index < history.machines().size(); ++index) {
        const Machine& machine = history.machine(index);
        if (!offersRecipes(machine))
            continue;
        const Offer offer = offerOf(history, machine);
        const format::RecipeMatch match = format::matchRecipe(text, offer);
        if (match.form <= best)
            continue;
        best = match.form;
        KnownRecipe recipe{.machine = index, .argument = std::string(text.substr(match.argumentStart))};
        recipe.text = text.substr(0, match.argumentStart - (recipe.argument.empty() ? 0 : 1));
        // With an empty argument, a last `=` is the separator unless it ends the name.
        const std::string& last =
            match.isStack() ? offer.states[match.states[match.stateCount - 1]] : offer.recipes[match.recipe];
        if (recipe.argument.empty() && recipe.text.ends_with('=') && !last.ends_with('='))
            recipe.text.pop_back();
        if (!match.isStack()) {
            recipe.name = last;
            recipe.startOnly = isStartOnly(machine, last);
        }
        found = std::move(recipe);
    }
    return found;
}

std::optional<Error> checkRecipe(const History& history, std::string_view text) {
    std::vector<Offer> offers;
    for (const Machine& machine : history.machines())
        offers.push_back(offerOf(history, machine));
    const auto refusal = format::checkRecipeText(text, offers);
    return refusal.empty() ? std::nullopt : std::optional(Error{refusal.c_str()});
}

Result<std::string> unquoteRecipe(const History& history, std::string_view typed) {
    std::string text;
    if (typed.size() > format::kMaxCommandSize)
        return Error{format::kCommandTooLong};
    while (!typed.empty()) {
        const bool isQuote = typed[0] == '"';
        const bool inArgument = isQuote && format::splitRecipeText(text).withoutArgument.size() < text.size();
        if (!isQuote || (inArgument && text.back() != '=')) {
            text += typed[0];
            typed.remove_prefix(1);
            continue;
        }
        const Result<std::string> name = takeJsonString(typed);
        if (!name)
            return Error{name.error()};
        // A name that the game knows is one name. Any other string is a piece of the recipe's text.
        text += !inArgument && isOfferedName(history, *name) ? escaped(*name) : *name;
    }
    return text;
}

} // namespace inspector
