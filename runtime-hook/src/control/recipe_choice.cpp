// Reads a recipe's text against what the open instances offer.
#include "src/control/recipe_choice.h"

namespace statescope::hook {
namespace {

/// An instance's recipes without its stack recipe, which has no name.
struct RecipeNames {
    const Names& names;
    const Machine& machine;
    /// Null if there is none.
    const OfferedRecipe* stackRecipe;

    size_t size() const { return machine.recipes.size() - (stackRecipe ? 1 : 0); }
    std::string_view operator[](size_t index) const { return names.text(idAt(index)); }

    format::NameId idAt(size_t index) const {
        const bool afterStackRecipe = stackRecipe && &machine.recipes[index] >= stackRecipe;
        return machine.recipes[afterStackRecipe ? index + 1 : index].name;
    }
};

struct StateNames {
    const Names& names;
    const Machine& machine;

    size_t size() const { return machine.states.size(); }
    std::string_view operator[](size_t index) const { return names.text(machine.states[index]); }
};

/// An instance as format/recipe_text.h wants it.
struct Offer {
    Offer(const Names& names, const Machine& instance)
        : machine(names.text(instance.name)), recipes{names, instance, findRecipe(instance, format::kNoName)},
          states{names, instance}, forcesStacks(recipes.stackRecipe != nullptr) {}

    std::string_view machine;
    RecipeNames recipes;
    StateNames states;
    bool forcesStacks;
};

} // namespace

const OfferedRecipe* findRecipe(const Machine& machine, format::NameId name) {
    return machine.recipes.find(name);
}

bool chooseRecipe(const Hook& hook, std::string_view request, uint32_t instance, RecipeChoice& choice) {
    auto best = format::RecipeMatch::Form::None;
    for (Machine& machine : hook.machines) {
        if (machine.recipes.empty() || (instance != 0 && machine.instance != instance))
            continue;
        const Offer offer(hook.recorder.names, machine);
        const format::RecipeMatch match = format::matchRecipe(request, offer);
        if (match.form <= best)
            continue;
        best = match.form;
        choice.machine = &machine;
        choice.recipe = match.isStack() ? format::kNoName : offer.recipes.idAt(match.recipe);
        choice.stateCount = match.stateCount;
        for (size_t i = 0; i < match.stateCount; ++i)
            choice.states[i] = machine.states[match.states[i]];
        choice.argumentStart = match.argumentStart;
    }
    return best != format::RecipeMatch::Form::None;
}

base::Message explainUnknownRecipe(const Hook& hook, std::string_view request, uint32_t instance) {
    format::UnknownRecipe unknown(request);
    bool open = instance == 0;
    // One instance speaks for a run of instances of the same machine.
    format::NameId lastAdded = format::kNoName;
    for (const Machine& machine : hook.machines) {
        if (instance != 0 ? machine.instance != instance : machine.name == lastAdded)
            continue;
        open = true;
        unknown.addOffer(Offer(hook.recorder.names, machine));
        lastAdded = machine.recipes.empty() ? lastAdded : machine.name;
    }
    return open ? unknown.message() : base::Message("That instance has been closed.");
}

} // namespace statescope::hook
