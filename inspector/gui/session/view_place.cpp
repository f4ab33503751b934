#include "gui/session/view_place.h"

namespace inspector {
namespace {

/// Another shape may make other transitions of the same changes, and then only the time still holds.
bool isMomentOf(const History& history, const When& when) {
    const Index count = history.transitions().size();
    return when.position <= count &&
           (when.position == 0 || history.transition(when.position - 1).timeNs <= when.timeNs) &&
           (when.position == count || history.transition(when.position).timeNs >= when.timeNs);
}

} // namespace

ViewPlace placeOf(const ViewModel& model) {
    const History& history = *model.history();
    ViewPlace place{.machine = model.machineName(), .range = model.range()};
    for (Index machine = 0; machine < history.machines().size(); ++machine) {
        if (const Index instance = model.instanceOf(machine); instance != mainInstance(history, machine))
            place.instances[history.machine(machine).name] = history.instance(instance).ordinal;
    }
    if (!model.isFollowing())
        place.moment = model.cursor();
    return place;
}

void returnTo(ViewModel& model, const ViewPlace& place) {
    const HistoryPtr history = model.history();
    if (place.moment && isMomentOf(*history, *place.moment))
        model.goTo(*place.moment);
    else if (place.moment)
        model.goToTime(place.moment->timeNs);
    for (const auto& [name, ordinal] : place.instances) {
        const Index machine = findMachine(*history, name);
        if (machine == kNone)
            continue;
        for (const Index instance : history->machine(machine).instances) {
            if (history->instance(instance).ordinal == ordinal)
                model.selectInstance(instance);
        }
    }
    if (!place.machine.empty() && place.machine != model.machineName())
        model.selectMachine(place.machine);
    if (place.range)
        model.setRange(place.range);
}

} // namespace inspector
