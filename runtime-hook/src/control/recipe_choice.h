// Finds the instance and the recipe that a text asks for. format/recipe_text.h has the syntax.
#pragma once

#include "src/control/job.h"

namespace statescope::hook {

/// Among the open instances, oldest first, or only `instance` if that is not 0.
bool chooseRecipe(const Hook& hook, std::string_view request, uint32_t instance, RecipeChoice& choice);
/// For a request that chooseRecipe() turned down: the nearest name, and the known ones.
base::Message explainUnknownRecipe(const Hook& hook, std::string_view request, uint32_t instance);

const OfferedRecipe* findRecipe(const Machine& machine, format::NameId name);

} // namespace statescope::hook
