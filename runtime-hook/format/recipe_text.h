// The text that forces a game into a state: `[MACHINE:]RECIPE[=ARGUMENT]`, where RECIPE is the name of a
// recipe or a stack of states, as in `Game/Pause`. The hook and the inspector both read it with this header.
//
// Names may hold any character, so a text is read against the names that the game has. A backslash before one
// of `\ : = /` makes that character part of a name.
//
// The templates take an `Offer`, which says what one machine offers. It is any type with these members:
//
//     machine        the machine's name
//     recipes        the names of its recipes, in the order registered
//     states         the names of its declared states, in the order declared
//     forcesStacks   true if it has a recipe for any stack of those states
//
// A name converts to std::string_view, and a list of names has size() and operator[].
#pragma once

#include "base/text.h"
#include "format/edit_distance.h"

#include <cstdint>
#include <initializer_list>

namespace statescope::format {

constexpr size_t kMaxRecipeTextSize = 1024;
constexpr size_t kMaxForcedDepth = 64;

// ---- Without the game's names ----

inline bool needsRecipeEscape(char letter) {
    return std::string_view("\\:=/").find(letter) != std::string_view::npos;
}

/// Whether `text[at]` is a backslash that escapes the next character.
inline bool isRecipeEscape(std::string_view text, size_t at) {
    return text[at] == '\\' && at + 1 < text.size() && needsRecipeEscape(text[at + 1]);
}

/// A name as it is written in a recipe's text. `String` is std::string or the like.
template <class String>
String escapeRecipeName(std::string_view name) {
    String text;
    for (const char letter : name) {
        if (needsRecipeEscape(letter))
            text += '\\';
        text += letter;
    }
    return text;
}

/// Views into a text, with their escapes.
struct RecipeParts {
    /// `[MACHINE:]RECIPE`
    std::string_view withoutArgument;
    /// `RECIPE[=ARGUMENT]`
    std::string_view withoutMachine;
    std::string_view argument;
};

/// For showing and editing a text where the game's names are not at hand. It is exact if the names in the
/// text are escaped. Otherwise it is a guess, in which `::` belongs to a name.
inline RecipeParts splitRecipeText(std::string_view text) {
    size_t recipeStart = 0;
    size_t at = 0;
    for (; at < text.size() && text[at] != '='; ++at) {
        if (isRecipeEscape(text, at) || base::firstBytes(base::bytesFrom(text, at), 2) == "::")
            ++at;
        else if (text[at] == ':' && recipeStart == 0)
            recipeStart = at + 1;
    }
    return {base::firstBytes(text, at), base::bytesFrom(text, recipeStart), base::bytesFrom(text, at + 1)};
}

/// Why no game accepts the text, or null.
inline const char* recipeTextFault(std::string_view text) {
    const bool valid = text.size() <= kMaxRecipeTextSize && text.find('\0') == std::string_view::npos;
    return valid ? nullptr : "A recipe with its argument must be text of at most 1024 bytes.";
}

// ---- Against the game's names ----

/// What a text means to one machine.
struct RecipeMatch {
    /// From the weakest to the strongest. The strongest match wins, and among equals the first machine's.
    enum class Form { None, Stack, StackWithMachine, Recipe, RecipeWithMachine };

    Form form = Form::None;
    /// An index into the offer's `recipes`, unless the text is a stack.
    size_t recipe = 0;
    /// For a stack: indices into the offer's `states`, bottom first.
    uint32_t states[kMaxForcedDepth] = {};
    size_t stateCount = 0;
    /// Where the argument begins in the text.
    size_t argumentStart = 0;

    bool isStack() const { return stateCount > 0; }
};

namespace detail {

constexpr size_t kNoMatch = std::string_view::npos;

inline bool endsAt(std::string_view text, size_t at, std::string_view separators) {
    return at == text.size() || separators.find(text[at]) != kNoMatch;
}

/// Where `name` ends if `text` has it at `start`, escaped or as it is, before a separator or the end.
inline size_t matchName(std::string_view text, size_t start, std::string_view name,
                        std::string_view separators) {
    size_t at = start;
    size_t matched = 0;
    for (; matched < name.size() && at < text.size(); ++matched, ++at) {
        at += isRecipeEscape(text, at);
        if (text[at] != name[matched])
            break;
    }
    if (matched == name.size() && endsAt(text, at, separators))
        return at;
    const bool plain = base::firstBytes(base::bytesFrom(text, start), name.size()) == name;
    return plain && endsAt(text, start + name.size(), separators) ? start + name.size() : kNoMatch;
}

/// Where the recipe begins if the text names this machine, else 0.
inline size_t skipMachineName(std::string_view text, std::string_view machine) {
    const size_t end = matchName(text, 0, machine, ":");
    return end < text.size() ? end + 1 : 0;
}

/// Where the longest of the names that `text` has at `start` ends. Sets `index` to that name's.
template <class Names>
size_t matchLongest(std::string_view text, size_t start, const Names& names, std::string_view separators,
                    size_t& index) {
    size_t longest = kNoMatch;
    for (size_t i = 0; i < names.size(); ++i) {
        const size_t end = matchName(text, start, names[i], separators);
        if (end != kNoMatch && (longest == kNoMatch || end > longest)) {
            longest = end;
            index = i;
        }
    }
    return longest;
}

/// Where the stack ends. If there is none, `start` is left at the first part that is no state.
template <class Offer>
size_t matchStack(std::string_view text, size_t& start, const Offer& offer, RecipeMatch& match) {
    while (offer.forcesStacks && match.stateCount < kMaxForcedDepth) {
        size_t state = 0;
        const size_t end = matchLongest(text, start, offer.states, "/=", state);
        if (end == kNoMatch)
            break;
        match.states[match.stateCount++] = static_cast<uint32_t>(state);
        if (endsAt(text, end, "="))
            return end;
        start = end + 1;
    }
    return kNoMatch;
}

} // namespace detail

template <class Offer>
RecipeMatch matchRecipe(std::string_view text, const Offer& offer) {
    using Form = RecipeMatch::Form;
    const size_t afterMachine = detail::skipMachineName(text, offer.machine);
    for (const Form form : {Form::RecipeWithMachine, Form::Recipe, Form::StackWithMachine, Form::Stack}) {
        const bool withMachine = form == Form::RecipeWithMachine || form == Form::StackWithMachine;
        if (withMachine && afterMachine == 0)
            continue;
        RecipeMatch match;
        size_t start = withMachine ? afterMachine : 0;
        const size_t end = form >= Form::Recipe
                               ? detail::matchLongest(text, start, offer.recipes, "=", match.recipe)
                               : detail::matchStack(text, start, offer, match);
        if (end != detail::kNoMatch) {
            match.form = form;
            match.argumentStart = end < text.size() ? end + 1 : end;
            return match;
        }
    }
    return {};
}

/// Explains a text that matches no offer: the nearest name, and the known ones. It keeps views of the text
/// and of the offers' names.
class UnknownRecipe {
public:
    explicit UnknownRecipe(std::string_view text) : m_text(text) {}

    template <class Offer>
    void addOffer(const Offer& offer) {
        size_t start = detail::skipMachineName(m_text, offer.machine);
        RecipeMatch partial;
        detail::matchStack(m_text, start, offer, partial);
        for (size_t i = 0; i < offer.recipes.size(); ++i)
            addName({offer.machine, offer.recipes[i]}, start);
        for (size_t i = 0; offer.forcesStacks && i < offer.states.size(); ++i)
            addName({offer.machine, offer.states[i]}, start);
        m_anyStack |= offer.forcesStacks;
    }

    base::Message message() const {
        base::Message message("Unknown recipe \"");
        message.add(base::clipped(m_text, 200)).add("\". ");
        if (m_count == 0)
            return message.add("The game has no recipes; it can register them with statescope_recipe().");
        appendName(message.add("Did you mean \""), m_nearest);
        message.add("\"? Known recipes: ");
        for (size_t i = 0; i < m_count; ++i)
            appendName(message.add(i > 0 ? ", " : ""), m_listed[i]);
        return message.add(m_more ? ", and more" : "")
            .add(m_anyStack ? ", or a stack of states as in A/B." : ".");
    }

private:
    struct KnownName {
        std::string_view machine;
        std::string_view name;
    };

    static constexpr size_t kMaxListed = 40;

    /// `start` is how much of the text the name's machine has understood. The name is compared with what
    /// follows.
    void addName(const KnownName& known, size_t start) {
        for (size_t i = 0; i < m_count; ++i) {
            if (m_listed[i].machine == known.machine && m_listed[i].name == known.name)
                return;
        }
        m_severalMachines |= m_count > 0 && m_listed[0].machine != known.machine;
        if (m_count < kMaxListed)
            m_listed[m_count++] = known;
        else
            m_more = true;
        const std::string_view rest = base::bytesFrom(m_text, start);
        const size_t distance = editDistance(base::firstBytes(rest, rest.find_first_of("=/")), known.name);
        if (start > m_nearestStart || (start == m_nearestStart && distance < m_nearestDistance)) {
            m_nearest = known;
            m_nearestDistance = distance;
            m_nearestStart = start;
        }
    }

    void appendName(base::Message& message, const KnownName& known) const {
        if (m_severalMachines)
            message.add(base::clipped(known.machine, 80)).add(":");
        message.add(base::clipped(known.name, 80));
    }

    std::string_view m_text;
    KnownName m_listed[kMaxListed];
    size_t m_count = 0;
    bool m_more = false;
    bool m_anyStack = false;
    bool m_severalMachines = false;
    KnownName m_nearest;
    size_t m_nearestDistance = SIZE_MAX;
    size_t m_nearestStart = 0;
};

/// The message with which a game that has these offers refuses the text. Empty if it knows the text.
template <class Offers>
base::Message checkRecipeText(std::string_view text, const Offers& offers) {
    if (const char* fault = recipeTextFault(text))
        return base::Message(fault);
    UnknownRecipe unknown(text);
    for (const auto& offer : offers) {
        if (matchRecipe(text, offer).form != RecipeMatch::Form::None)
            return {};
        unknown.addOffer(offer);
    }
    return unknown.message();
}

} // namespace statescope::format
