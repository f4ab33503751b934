#include "debugger/recipes.h"

#include "base/strings.h"
#include "debugger/tokens.h"
#include "format/protocol.h"
#include "format/recipe_text.h"
#include "history/queries.h"

#include <QString>

namespace inspector {
namespace {

std::string escaped(std::string_view name) {
    return format::escapeRecipeName<std::string>(name);
}

bool offersRecipes(const Machine& machine) {
    return machine.forcesStacks || !machine.recipes.empty();
}

std::string prefixFor(const History& history, Index machine) {
    for (Index other = 0; other < history.machines().size(); ++other) {
        if (other != machine && offersRecipes(history.machine(other)))
            return escaped(history.machine(machine).name) + ':';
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
        if (top == kNone || namesOf(history, top) != stack)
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
    for (const Index state : machine.states) {
        if (machine.forcesStacks && history.state(state).declared)
            offer.states.push_back(history.state(state).name);
    }
    return offer;
}

} // namespace

std::vector<RecipeChoice> recipeChoices(const History& history) {
    std::vector<RecipeChoice> choices;
    for (Index index = 0; index < history.machines().size(); ++index) {
        const Machine& machine = history.machine(index);
        if (!offersRecipes(machine))
            continue;
        const Offer offer = offerOf(history, machine);
        std::vector<std::string> names = offer.recipes;
        for (const std::string& state : offer.states) {
            if (std::ranges::find(offer.recipes, state) == offer.recipes.end())
                names.push_back(state);
        }
        const std::string prefix = prefixFor(history, index);
        for (const std::string& name : names)
            choices.push_back({.machine = machine.name, .name = name, .text = prefix + escaped(name)});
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
    if (owner.forcesStacks && std::ranges::all_of(stack, declared)) {
        std::vector<std::string> parts(stack.size());
        std::transform(stack.begin(), stack.end(), parts.begin(), escaped);
        return prefix + joined(parts, "/");
    }
    const std::string path = joined(stack, "/");
    if (const auto recipe = recipeNamed(owner, path))
        return prefix + escaped(*recipe);
    if (const auto recipe = recipeNamed(owner, stack.back()))
        return prefix + escaped(*recipe);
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
    std::vector<Offer> offers;
    for (const Machine& machine : history.machines())
        offers.push_back(offerOf(history, machine));
    const auto refusal = format::checkRecipeText(text, offers);
    return refusal.empty() ? std::nullopt : std::optional(Error{refusal.c_str()});
}

Result<std::string> unquoteRecipe(const History& history, std::string_view typed) {
    const std::vector<RecipeChoice> choices = recipeChoices(history);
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
        const auto hasName = [&](const RecipeChoice& choice) {
            return choice.name == *name || choice.machine == *name;
        };
        text += !inArgument && std::ranges::any_of(choices, hasName) ? escaped(*name) : *name;
    }
    return text;
}

} // namespace inspector
