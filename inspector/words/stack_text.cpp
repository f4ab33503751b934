#include "words/stack_text.h"

namespace inspector {
namespace {

std::string stayText(const History& history, Index visit, const When& moment) {
    const When begin = beginOf(history, visit);
    if (moment.frame != kUnknown && moment.frame == begin.frame &&
        (moment.frame > 0 || moment.timeNs == begin.timeNs))
        return "entered this frame";
    const int64_t stay =
        std::min(moment.timeNs, endOf(history, visit).value_or(moment).timeNs) - begin.timeNs;
    return stay <= 0 ? "just entered" : formatDuration(stay, history.clock);
}

StyledText returnsText(const History& history, const Machine& machine, int32_t id, Index activeState) {
    StyledText text{{"returns ", Tone::Dim}, Span{std::to_string(id)}};
    for (const DeclaredId& declared : machine.ids) {
        if (declared.id != id)
            continue;
        const std::string meaning = nameOfState(history, declared.state).value_or("no change");
        text.push_back({" · " + (declared.state == activeState ? "its own ID" : meaning), Tone::Dim});
        return text;
    }
    if (!machine.ids.empty())
        text.push_back({" · never declared", Tone::Error});
    return text;
}

Card requestCard(const History& history, Index index, const When& moment) {
    const Request& request = history.request(index);
    const int64_t frames = moment.frame - request.at.frame;
    std::string detail = request.at.frame == kUnknown ? "asked at " + whenText(history, request.at)
                         : frames <= 0                ? "asked this frame"
                                                      : "asked " + countOf(frames, "frame") + " ago";
    if (!history.context(request.context).file.empty())
        detail += " · " + shortLocation(history.context(request.context));
    return {.type = Card::Type::Request,
            .item = index,
            .title = requestText(request),
            .role = "pending",
            .detail = std::move(detail)};
}

Card noteCard(const char* text) {
    return {.type = Card::Type::Note, .title = text};
}

} // namespace

std::vector<Card> stackCards(const History& history, Index instance, const When& moment) {
    if (instance == kNone)
        return {noteCard(history.machines().empty() ? "No machine yet" : "This run has no instance of it")};
    const std::vector<Index> visits = visitsOf(history, topAt(history, instance, moment));
    const std::vector<LayerView> layers = layersOf(history, dispatchAt(history, instance, moment));
    const std::optional<int32_t> returned = returnedIdAt(history, instance, moment);
    const bool open = isOpenAt(history, instance, moment);

    std::vector<Card> cards;
    for (size_t depth = visits.size(); depth-- > 0;) {
        const Visit& visit = history.visit(visits[depth]);
        Card card{.item = visits[depth], .state = visit.state, .colour = history.state(visit.state).colour};
        card.topmost = depth + 1 == visits.size();
        card.title = history.state(visit.state).name;
        card.role = card.topmost ? (returned ? "active" : "topmost")
                    : depth == 0 ? "obscured · base"
                                 : "obscured";
        card.detail = "visit " + formatCount(visit.number) + " · " + stayText(history, visits[depth], moment);
        if (returned && card.topmost)
            card.returns = returnsText(history, history.machineOfInstance(instance), *returned, visit.state);
        if (depth < layers.size()) {
            card.detail += stoppedPhasesText(layers[depth]);
            for (const Phase phase : kPhases)
                card.chips.push_back(phaseChip(layers[depth], phase));
        } else if (!history.instance(instance).dispatches.empty()) {
            // Keeps the card's height between a transition and the frame after it.
            card.chips = {{"no phases on record", Chip::Look::Absent}};
        }
        cards.push_back(std::move(card));
    }
    if (visits.empty())
        cards.push_back(noteCard(open ? "The stack is empty" : "Not open at this moment"));
    else if (!open)
        cards.push_back(noteCard("Closed: this was its last stack"));
    for (const Index request : pendingRequestsAt(history, instance, moment))
        cards.push_back(requestCard(history, request, moment));
    return cards;
}

std::vector<std::string> cardDetails(const History& history, Index instance, const When& moment,
                                     const Card& card) {
    if (card.type == Card::Type::Request)
        return {card.detail, history.context(history.request(card.item).context).reason};
    std::vector<std::string> lines{
        card.detail, "Entered at " + whenText(history, beginOf(history, card.item), Medium::Graphical)};
    const std::vector<Index> visits = visitsOf(history, topAt(history, instance, moment));
    const size_t depth = std::ranges::find(visits, card.item) - visits.begin();
    const std::vector<LayerView> layers = layersOf(history, dispatchAt(history, instance, moment));
    for (size_t i = 0; i < std::size(kPhases) && depth < layers.size(); ++i)
        lines.push_back(phaseSentence(layers[depth], kPhases[i]));
    return lines;
}

std::vector<std::string> visitDetails(const History& history, Index visit) {
    const When begin = beginOf(history, visit);
    const std::optional<When> end = endOf(history, visit);
    const std::string stay = formatDuration(end.value_or(history.now).timeNs - begin.timeNs, history.clock);
    const bool lasts = !end && history.ending == Ending::Running;
    return {"visit " + formatCount(history.visit(visit).number) + " · " + stay + (lasts ? " so far" : ""),
            "from " + whenText(history, begin, Medium::Graphical),
            end ? "to " + whenText(history, *end, Medium::Graphical) : ""};
}

TextTable watchTable(const History& history, const std::vector<WatchView>& watches) {
    TextTable table{.columns = std::vector<Column>(4)};
    for (const WatchView& watch : watches) {
        Row& row = table.rows.emplace_back(
            Row{{}, {{nameSpan(watch.name, Tone::Dim)}}, {{nameSpan(watch.value)}}, {}});
        if (watch.state != kNone)
            row.front().text = {nameSpan(history.state(watch.state).name, Tone::Dim)};
        if (watch.was)
            row.back().text = {
                {"(was ", Tone::Warning}, nameSpan(*watch.was, Tone::Warning), {")", Tone::Warning}};
    }
    return table;
}

std::string occupancyText(const Occupancy& occupancy) {
    const Index obscured = occupancy.present - occupancy.topmost;
    return "on top in " + countOf(occupancy.topmost, "instance") +
           (obscured > 0 ? ", obscured in " + formatCount(obscured) : "");
}

std::string machineStateText(const History& history, Index machine, Index instance, Moment moment) {
    if (const Index opened = history.machine(machine).instancesOpened; opened > 1)
        return countOf(opened, "instance");
    return stateSpan(history, instance == kNone ? kNone : stateOf(history, topAt(history, instance, moment)))
        .text;
}

TextTable machineTable(const History& history, Moment moment, Index selected) {
    TextTable table{.columns = {{},
                                {.title = "Machine"},
                                {.title = "Instances", .numeric = true},
                                {.title = "Transitions", .numeric = true},
                                {.title = "On top"}}};
    for (Index index = 0; index < history.machines().size(); ++index) {
        const Machine& machine = history.machine(index);
        const std::vector<Occupancy> occupancy = occupancyAt(history, index, moment);
        std::vector<std::string> onTop;
        for (const Index state : machine.states) {
            if (const Index count = occupancy[history.state(state).number].topmost; count > 0)
                onTop.push_back(history.state(state).name + (count > 1 ? " ×" + formatCount(count) : ""));
        }
        table.rows.push_back({textCell(index == selected ? "*" : ""), textCell(machine.name),
                              countCell(machine.instancesOpened), countCell(machine.transitions),
                              textCell(joined(onTop, ", "))});
    }
    return table;
}

} // namespace inspector
