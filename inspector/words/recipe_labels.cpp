#include "words/recipe_labels.h"

#include "format/recipe_text.h"
#include "history/state_names.h"

namespace inspector {

using statescope::format::isRecipeEscape;
using statescope::format::splitRecipeText;

std::string plainRecipe(std::string_view text) {
    const size_t names = splitRecipeText(text).withoutArgument.size();
    std::string plain;
    for (size_t at = 0; at < names;) {
        const bool isScope = text.substr(at).starts_with("\\:\\:");
        const size_t length = isScope ? 4 : isRecipeEscape(text, at) ? 2 : 1;
        plain += isScope ? "::" : text.substr(at, length);
        at += length;
    }
    return plain.append(text.substr(names));
}

std::string shortRecipe(std::string_view text) {
    const std::string_view recipe = splitRecipeText(text).withoutMachine;
    std::string shown;
    std::string name;
    size_t at = 0;
    for (; at < recipe.size() && recipe[at] != '='; ++at) {
        if (recipe[at] == '/') {
            shown.append(unqualified(name)) += '/';
            name.clear();
        } else {
            at += isRecipeEscape(recipe, at);
            name += recipe[at];
        }
    }
    return shown.append(unqualified(name)).append(recipe.substr(at));
}

size_t lastStateOfRecipe(std::string_view text) {
    size_t start = 0;
    for (size_t at = 0; at < text.size() && text[at] != '='; ++at) {
        if (isRecipeEscape(text, at))
            ++at;
        else if (text[at] == '/')
            start = at + 1;
    }
    return start;
}

} // namespace inspector
