#include "words/visit_text.h"

#include "history/evidence.h"
#include "history/queries.h"
#include "words/state_text.h"

namespace inspector {

std::string visitName(const History& history, Index visit, Moment moment) {
    return visit == kNone ? std::string(kEmptyStack)
                          : withDetail(history.stateOfVisit(visit).name, detailAt(history, visit, moment));
}

StyledText shortVisitText(const History& history, Index visit, Moment moment) {
    StyledText text = shortStateText(history, visit == kNone ? kNone : history.visit(visit).state);
    addDetail(text, history, visit, moment);
    return text;
}

void addDetail(StyledText& text, const History& history, Index visit, Moment moment) {
    if (const std::string_view detail =
            visit == kNone ? std::string_view() : detailAt(history, visit, moment);
        !detail.empty())
        text.push_back(nameSpan(withDetail({}, detail)));
}

std::vector<std::string> layerNamesAt(const History& history, Index top, Moment moment) {
    const std::vector<Index> visits = visitsOf(history, top);
    std::vector<std::string> names;
    names.reserve(visits.size());
    for (const Index visit : visits)
        names.push_back(withDetail(history.stateOfVisit(visit).ownName, detailAt(history, visit, moment)));
    return names;
}

std::string stackTextAt(const History& history, Index top, Moment moment) {
    return top == kNone ? std::string(kEmptyStack) : joined(layerNamesAt(history, top, moment), " / ");
}

} // namespace inspector
