// Finding the recipe that was asked for, or saying which ones there are.
#include "src/recipe_choice.h"

namespace statescope::hook {
namespace {

constexpr size_t kNoMatch = std::string_view::npos;
constexpr size_t kMaxListed = 40;
constexpr size_t kMaxCompared = 64;

bool isEscape(std::string_view text, size_t at) {
    return text[at] == '\\' && at + 1 < text.size() &&
           std::string_view("\\:=/").find(text[at + 1]) != kNoMatch;
}

bool endsAt(std::string_view text, size_t at, std::string_view separators) {
    return at == text.size() || separators.find(text[at]) != kNoMatch;
}

/// Where `name` ends if `text` has it at `start`, escaped or as it is, before a separator or the end.
size_t matchName(std::string_view text, size_t start, std::string_view name, std::string_view separators) {
    size_t at = start;
    size_t matched = 0;
    for (; matched < name.size() && at < text.size(); ++matched, ++at) {
        at += isEscape(text, at);
        if (text[at] != name[matched])
            break;
    }
    if (matched == name.size() && endsAt(text, at, separators))
        return at;
    const bool plain = base::firstBytes(base::bytesFrom(text, start), name.size()) == name;
    return plain && endsAt(text, start + name.size(), separators) ? start + name.size() : kNoMatch;
}

/// Where the recipe begins if the request names this machine.
size_t afterMachineName(const Hook& hook, const Machine& machine, std::string_view request) {
    const size_t end = matchName(request, 0, hook.names.text(machine.name), ":");
    return end < request.size() ? end + 1 : kNoMatch;
}

/// Keeps the longest of the names that match at one place.
struct Longest {
    format::NameId name = format::kNoName;
    size_t end = 0;

    void consider(format::NameId candidate, size_t candidateEnd) {
        if (candidateEnd != kNoMatch && (name == format::kNoName || candidateEnd > end))
            *this = {candidate, candidateEnd};
    }
};

/// These two return where the recipe ends in the request.
size_t matchNamed(const Hook& hook, const Machine& machine, std::string_view request, size_t start,
                  RecipeChoice& choice) {
    Longest longest;
    for (const OfferedRecipe& recipe : machine.recipes) {
        if (recipe.name != format::kNoName)
            longest.consider(recipe.name, matchName(request, start, hook.names.text(recipe.name), "="));
    }
    choice.recipe = longest.name;
    return longest.name != format::kNoName ? longest.end : kNoMatch;
}

/// Leaves `start` at the first part that is no state.
size_t matchStack(const Hook& hook, const Machine& machine, std::string_view request, size_t& start,
                  RecipeChoice& choice) {
    choice.recipe = format::kNoName;
    choice.stateCount = 0;
    while (findRecipe(machine, format::kNoName) && choice.stateCount < kMaxForcedDepth) {
        Longest longest;
        for (const format::NameId state : machine.states)
            longest.consider(state, matchName(request, start, hook.names.text(state), "/="));
        if (longest.name == format::kNoName)
            break;
        choice.states[choice.stateCount++] = longest.name;
        if (endsAt(request, longest.end, "="))
            return longest.end;
        start = longest.end + 1;
    }
    return kNoMatch;
}

size_t editDistance(std::string_view from, std::string_view to) {
    from = base::firstBytes(from, kMaxCompared);
    to = base::firstBytes(to, kMaxCompared);
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    size_t row[kMaxCompared + 1] = {};
    for (size_t j = 0; j <= to.size(); ++j)
        row[j] = j;
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= to.size(); ++j) {
            const size_t changed = diagonal + (lower(letter) != lower(to[j - 1]));
            const size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = changed < shifted ? changed : shifted;
        }
    }
    return row[to.size()];
}

/// The names that could have been asked for, each once, and the one nearest to what was.
struct KnownNames {
    struct Entry {
        format::NameId machine;
        format::NameId name;
    };

    Entry listed[kMaxListed] = {};
    size_t count = 0;
    bool more = false;
    bool anyStack = false;
    bool severalMachines = false;
    Entry nearest{};
    size_t distance = SIZE_MAX;
    /// How far into the request the word begins that `nearest` is near to.
    size_t reach = 0;

    void add(const Hook& hook, Entry entry, std::string_view request, size_t start) {
        for (size_t i = 0; i < count; ++i) {
            if (listed[i].machine == entry.machine && listed[i].name == entry.name)
                return;
        }
        severalMachines |= count > 0 && listed[0].machine != entry.machine;
        if (count < kMaxListed)
            listed[count++] = entry;
        else
            more = true;
        std::string_view word = base::bytesFrom(request, start);
        word = base::firstBytes(word, word.find_first_of("=/"));
        const size_t apart = editDistance(word, hook.names.text(entry.name));
        if (start > reach || (start == reach && apart < distance)) {
            nearest = entry;
            distance = apart;
            reach = start;
        }
    }

    void gather(const Hook& hook, const Machine& machine, std::string_view request) {
        size_t start = afterMachineName(hook, machine, request);
        start = start == kNoMatch ? 0 : start;
        RecipeChoice unused;
        matchStack(hook, machine, request, start, unused);
        for (const OfferedRecipe& recipe : machine.recipes) {
            if (recipe.name != format::kNoName)
                add(hook, {machine.name, recipe.name}, request, start);
        }
        if (!findRecipe(machine, format::kNoName))
            return;
        anyStack = true;
        for (const format::NameId state : machine.states)
            add(hook, {machine.name, state}, request, start);
    }

    void spell(const Hook& hook, Entry entry, base::Message& message) const {
        if (severalMachines)
            message.add(base::clipped(hook.names.text(entry.machine), 80)).add(":");
        message.add(base::clipped(hook.names.text(entry.name), 80));
    }
};

} // namespace

const OfferedRecipe* findRecipe(const Machine& machine, format::NameId name) {
    for (const OfferedRecipe& recipe : machine.recipes) {
        if (recipe.name == name)
            return &recipe;
    }
    return nullptr;
}

bool chooseRecipe(const Hook& hook, std::string_view request, uint32_t instance, RecipeChoice& choice) {
    for (const bool named : {true, false}) {
        for (const bool withMachine : {true, false}) {
            for (Machine* machine = hook.oldest; machine; machine = machine->newer) {
                size_t start = withMachine ? afterMachineName(hook, *machine, request) : 0;
                if ((instance != 0 && machine->instance != instance) || start == kNoMatch)
                    continue;
                const size_t end = named ? matchNamed(hook, *machine, request, start, choice)
                                         : matchStack(hook, *machine, request, start, choice);
                if (end == kNoMatch)
                    continue;
                choice.machine = machine;
                choice.argumentStart = end < request.size() ? end + 1 : end;
                return true;
            }
        }
    }
    return false;
}

base::Message explainUnknownRecipe(const Hook& hook, std::string_view request, uint32_t instance) {
    KnownNames known;
    bool open = instance == 0;
    format::NameId lastGathered = format::kNoName;
    for (const Machine* machine = hook.oldest; machine; machine = machine->newer) {
        if (instance != 0 ? machine->instance != instance : machine->name == lastGathered)
            continue;
        open = true;
        known.gather(hook, *machine, request);
        lastGathered = machine->recipes.empty() ? lastGathered : machine->name;
    }
    if (!open)
        return base::Message("That instance has been closed.");

    base::Message message("Unknown recipe \"");
    message.add(base::clipped(request, 200)).add("\". ");
    if (known.count == 0)
        return message.add("The game has no recipes; it can register them with statescope_recipe().");
    known.spell(hook, known.nearest, message.add("Did you mean \""));
    message.add("\"? Known recipes: ");
    for (size_t i = 0; i < known.count; ++i)
        known.spell(hook, known.listed[i], message.add(i > 0 ? ", " : ""));
    return message.add(known.more ? ", and more" : "")
        .add(known.anyStack ? ", or a stack of states as in A/B." : ".");
}

} // namespace statescope::hook
