#include "debugger/restart_plan.h"

#include "base/strings.h"
#include "debugger/forcings.h"
#include "debugger/recipes.h"
#include "format/recipe_text.h"
#include "history/evidence.h"
#include "history/queries.h"
#include "words/labels.h"

#include <algorithm>
#include <span>

namespace inspector {
namespace {

/// A visit at the cursor, and what tells it from others of its state.
struct Place {
    Index visit = kNone;
    std::string name;
    std::string detail;
    /// What made it, if that was a recipe that is still offered and was given an argument.
    const Forcing* forcing = nullptr;
    KnownRecipe madeBy;
    /// The game has gone on to another level within the visit.
    bool detailChanged = false;

    /// An argument is known to suit its recipe, while a detail may be a title. So the argument goes first.
    std::string argumentFor(const KnownRecipe& recipe) const {
        const bool isSameRecipe = forcing && madeBy.machine == recipe.machine && madeBy.name == recipe.name;
        return isSameRecipe && !detailChanged ? madeBy.argument : detail;
    }
};

Place placeOf(const History& history, Index visit, Moment moment) {
    Place place{.visit = visit,
                .name = history.state(history.visit(visit).state).ownName,
                .detail = std::string(detailAt(history, visit, moment))};
    place.detailChanged =
        !place.detail.empty() && place.detail != detailAt(history, visit, beginOf(history, visit));
    const Forcing* forcing = forcingOfVisit(history, visit);
    const auto recipe = forcing ? findRecipe(history, forcing->recipe) : std::nullopt;
    if (recipe && !recipe->argument.empty() && recipe->machine == history.stateOfVisit(visit).machine) {
        place.forcing = forcing;
        place.madeBy = *recipe;
    }
    return place;
}

struct Way {
    KnownRecipe recipe;
    /// The place that its argument comes from, or null.
    const Place* source = nullptr;
};

/// To a stack of places, bottom first.
Result<Way> wayTo(const History& history, Index machine, std::span<const Place> places) {
    const Place& top = places.back();
    if (top.forcing && top.madeBy.name && history.machine(machine).shape != Shape::Set &&
        isLastOfItsForcing(history, top.visit)) {
        Way way{top.madeBy, &top};
        way.recipe.argument = top.argumentFor(top.madeBy);
        return way;
    }
    std::vector<std::string> names;
    for (const Place& place : places)
        names.push_back(place.name);
    const Result<std::string> text = recipeForStack(history, machine, names);
    if (!text)
        return Error{text.error()};
    const std::optional<KnownRecipe> recipe = findRecipe(history, *text);
    if (!recipe)
        return Error{"the game no longer offers the recipe " + jsonString(*text)};
    Way way{*recipe};
    // A recipe that is named after the top state is about that state alone.
    const size_t lowest = recipe->name && isNamedLike(*recipe->name, top.name) ? places.size() - 1 : 0;
    for (size_t depth = places.size(); depth-- > lowest && !way.source;) {
        if (std::string argument = places[depth].argumentFor(*recipe); !argument.empty()) {
            way.recipe.argument = std::move(argument);
            way.source = &places[depth];
        }
    }
    return way;
}

bool isLostBy(const Way& way, const Place& place) {
    if (way.source && (way.source == &place || (place.forcing && place.forcing == way.source->forcing)))
        return false;
    return place.detail.empty() ? place.forcing && place.madeBy.argument != way.recipe.argument
                                : place.detail != way.recipe.argument;
}

Result<RestartWay> describe(const History& history, const Way& way, std::span<const Place> places,
                            size_t depth) {
    const Place& top = places[depth - 1];
    const std::string& argument = way.recipe.argument;
    RestartWay described{
        .recipe = way.recipe.text + (argument.empty() ? "" : '=' + argument),
        .place = withDetail(top.name, top.detail.empty() && way.source == &top ? argument : top.detail)};
    for (const Place& skipped : places.subspan(depth))
        described.skipped.push_back(skipped.name);
    const std::optional<KnownRecipe> read = findRecipe(history, described.recipe);
    if (format::recipeTextFault(described.recipe) || !read || read->argument != argument) {
        return Error{"the recipe " + jsonString(way.recipe.text) + " cannot be given " +
                     jsonString(argument) + " as its argument"};
    }
    return described;
}

Result<RestartPlan> planFor(const History& history, Index instance, Moment moment) {
    const Index machine = history.instance(instance).machine;
    std::vector<Place> stack;
    for (const Index visit : visitsOf(history, topAt(history, instance, moment)))
        stack.push_back(placeOf(history, visit, moment));
    if (stack.empty())
        return Error{recipeForStack(history, machine, {}).error()};
    const std::span<const Place> places(stack);
    const Shape shape = history.machine(machine).shape;

    size_t depth = places.size();
    Result<Way> way = wayTo(history, machine, places);
    const Error noWayToTop{way.error()};
    while (!way && depth > 1 && shape != Shape::Set)
        way = wayTo(history, machine, places.first(--depth));
    if (!way)
        return noWayToTop;
    const Result<RestartWay> nearest = describe(history, *way, places, depth);
    if (!nearest)
        return Error{nearest.error()};

    RestartPlan plan{.nearest = *nearest};
    while (shape == Shape::Stack && !plan.lower && --depth > 0) {
        const Place& place = places[depth - 1];
        const Result<Way> lower =
            isLostBy(*way, place) ? wayTo(history, machine, places.first(depth)) : Error{};
        if (!lower || lower->source != &place)
            continue;
        if (const Result<RestartWay> described = describe(history, *lower, places, depth))
            plan.lower = *described;
    }
    return plan;
}

/// The selected machine, else one that it lives in, else the main one, else any. kNone if none can be
/// started.
Index machineToStart(const History& history, Index selected) {
    std::vector<Index> machines;
    for (Index machine = selected; machine != kNone; machine = history.machine(machine).home.machine)
        machines.push_back(machine);
    machines.push_back(mainMachine(history));
    for (Index machine = 0; machine < history.machines().size(); ++machine)
        machines.push_back(machine);
    std::erase_if(machines, [&history](Index machine) {
        return !offersRecipes(history.machine(machine)) || !isOpenAtStart(history, machine);
    });
    // An enemy's recipe would leave the screens at their start.
    const auto leading = std::ranges::find_if(
        machines, [&history](Index machine) { return !isSubordinate(history, machine); });
    return leading != machines.end() ? *leading : machines.empty() ? kNone : machines.front();
}

Index instanceAt(const History& history, Index machine, Moment moment) {
    for (const Index instance : history.machine(machine).instances) {
        if (isOpenAt(history, instance, moment))
            return instance;
    }
    return mainInstance(history, machine);
}

} // namespace

Result<RestartPlan> planRestart(const History& history, Index instance, Moment moment) {
    if (instance == kNone)
        return Error{"the game has not opened a machine"};
    const Index selected = history.instance(instance).machine;
    const Index machine = machineToStart(history, selected);
    const bool offers = offersRecipes(history.machine(selected));
    const std::optional<Error> tooLate = offers ? checkStartable(history, selected) : std::nullopt;
    if (machine == kNone && tooLate)
        return *tooLate;
    if (machine == kNone || machine == selected)
        return planFor(history, instance, moment);
    Result<RestartPlan> plan = planFor(history, instanceAt(history, machine, moment), moment);
    if (plan) {
        plan->machineRemark = "That is a recipe of " + jsonString(history.machine(machine).name) +
                              ", since " + jsonString(history.machine(selected).name) +
                              (!offers   ? " has none."
                               : tooLate ? " is not open when the game starts."
                                         : " is only a part of the game.");
    }
    return plan;
}

std::optional<Error> checkStartable(const History& history, Index machine) {
    if (isOpenAtStart(history, machine))
        return std::nullopt;
    return Error{
        jsonString(history.machine(machine).name) +
        " is not open when the game starts, so a forced start would not reach it; force its recipe in "
        "the running game"};
}

std::string skippedText(const RestartWay& way) {
    if (way.skipped.empty())
        return {};
    return printable(joined(way.skipped, " / ")) + (way.skipped.size() == 1 ? " has" : " have") +
           " no recipe.";
}

std::string untoldText(const RestartPlan& plan) {
    return printable("The recipe for " + plan.nearest.place + " is not told of " +
                     plan.lower.value_or(RestartWay{}).place + '.');
}

} // namespace inspector
