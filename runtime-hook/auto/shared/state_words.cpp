#include "auto/shared/state_words.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace statescope::preload {
namespace {

bool isUpper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool isLower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/// In lower case: "IGameState_2" gives "i", "game" and "state".
std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words;
    for (size_t i = 0; i < name.size(); ++i) {
        const char letter = name[i];
        if (!isUpper(letter) && !isLower(letter))
            continue;
        const char before = i > 0 ? name[i - 1] : ' ';
        const bool goesOn = isLower(letter)
                                ? isLower(before) || isUpper(before)
                                : isUpper(before) && (i + 1 == name.size() || !isLower(name[i + 1]));
        if (!goesOn)
            words.emplace_back();
        words.back() += isUpper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return words;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

std::string_view withoutArguments(std::string_view name) {
    if (!name.ends_with('>'))
        return name;
    int depth = 0;
    for (size_t i = name.size(); i-- > 0;) {
        depth += name[i] == '>' ? 1 : name[i] == '<' ? -1 : 0;
        if (depth == 0)
            return name.substr(0, i);
    }
    return name;
}

} // namespace

std::string_view unqualified(std::string_view name) {
    name = withoutArguments(name);
    const size_t colons = name.rfind("::");
    return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

std::string tidyClassName(std::string name) {
    for (const std::string_view noise : {"(anonymous namespace)::", "[abi:cxx11]"}) {
        for (size_t at = 0; (at = name.find(noise)) != std::string::npos;)
            name.erase(at, noise.size());
    }
    return name;
}

bool isNamedLikeState(std::string_view name) {
    std::vector<std::string> words = wordsOf(unqualified(name));
    while (!words.empty() && isOneOf(words.back(), {"t", "e", "s", "id", "type", "kind", "enum", "base",
                                                    "impl", "interface", "ptr", "stack", "fn", "func"}))
        words.pop_back();
    if (words.empty())
        return false;
    std::string_view last = words.back();
    if (last.ends_with('s'))
        last.remove_suffix(1);
    // By its end, for the sake of "gamestate".
    for (const std::string_view word : {"state", "screen", "scene", "panel", "menu", "dialog", "mode"}) {
        if (last.ends_with(word))
            return last != "fullscreen" && last != "offscreen";
    }
    return isOneOf(last, {"phase", "stage", "page", "activity", "overlay", "popup"});
}

bool isNamedLikeOverlay(std::string_view name) {
    return std::ranges::any_of(wordsOf(unqualified(name)), [](const std::string& word) {
        return isOneOf(word, {"menu", "dialog", "overlay", "popup"});
    });
}

bool isLibraryName(std::string_view name) {
    for (const std::string_view prefix :
         {"std::", "__", "boost::", "fmt::", "sf::", "SDL_", "ImGui", "google::"}) {
        if (name.starts_with(prefix))
            return true;
    }
    return false;
}

bool isNamedLikeOtherTime(std::string_view name) {
    return std::ranges::any_of(wordsOf(name), [](const std::string& word) {
        return isOneOf(word,
                       {"prev", "previous", "last", "old", "next", "new", "pending", "queued", "requested",
                        "target", "return", "back", "saved", "default", "initial", "from", "to"});
    });
}

bool isMeantBy(std::string_view name, std::string_view given) {
    for (const std::string_view form : {name, withoutArguments(name)}) {
        if (form.ends_with(given) &&
            (form.size() == given.size() || form.substr(0, form.size() - given.size()).ends_with("::")))
            return true;
    }
    return false;
}

} // namespace statescope::preload
