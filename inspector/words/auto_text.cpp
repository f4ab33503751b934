#include "words/auto_text.h"

#include "base/strings.h"

#include <algorithm>

namespace inspector {
namespace {

std::vector<std::string> namesOf(const AutoRun& run, bool shown) {
    std::vector<std::string> names;
    for (const FoundCandidate& candidate : run.candidates) {
        if (!candidate.isStandIn() && candidate.isShown() == shown)
            names.push_back(candidate.name);
    }
    return names;
}

} // namespace

bool hasFoundNothing(const AutoRun& run) {
    return !run.searched.empty() && namesOf(run, true).empty();
}

std::string nothingFoundText(const AutoRun& run) {
    const size_t hidden = namesOf(run, false).size();
    return "No states were found in the game's memory. " + run.searched +
           (hidden == 0 ? ""
                        : ' ' + countOf(hidden, "candidate") +
                              " did not behave like states, or had not changed yet.") +
           " It helps to build the game with -g, to name the states' base class with --base or their "
           "variable with "
           "--watch, or to add the hook.";
}

std::string foundText(const AutoRun& run) {
    const std::vector<std::string> shown = namesOf(run, true);
    const size_t hidden = namesOf(run, false).size();
    if (shown.empty())
        return {};
    return "found " + someOf(shown, 6) + " in the game's memory" +
           (hidden == 0
                ? ""
                : "; " + countOf(hidden, "other candidate") + (hidden == 1 ? " is hidden" : " are hidden"));
}

std::string leftOutText(const std::vector<std::string>& paths) {
    return "The profile leaves out what is neither a file nor a folder: " + someOf(paths, 5) + '.';
}

std::string someOf(const std::vector<std::string>& names, size_t most) {
    std::vector<std::string> listed(names.begin(),
                                    names.begin() + static_cast<ptrdiff_t>(std::min(names.size(), most)));
    if (listed.size() < names.size())
        listed.push_back(formatCount(names.size() - listed.size()) + " more");
    if (listed.size() < 2)
        return joined(listed, "");
    return joined({listed.begin(), listed.end() - 1}, ", ") + " and " + listed.back();
}

} // namespace inspector
