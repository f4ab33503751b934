#include "words/stack_text.h"

#include "history/evidence.h"
#include "words/machine_text.h"
#include "words/state_text.h"

#include <map>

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

std::string visitText(const History& history, Index visit) {
    const bool isSet = history.machine(history.stateOfVisit(visit).machine).shape == Shape::Set;
    return (isSet ? "opening " : "visit ") + formatCount(history.visit(visit).number);
}

std::string qualifierOf(const std::string& name, const std::string& title) {
    const std::string lead = name.ends_with(title) ? name.substr(0, name.size() - title.size()) : "";
    return lead.substr(0, lead.find_last_not_of(":.") + 1);
}

const char* roleOf(Shape shape, size_t depth, bool isLast, bool returnsIds) {
    if (shape == Shape::Set)
        return "open";
    if (shape == Shape::Nested)
        return isLast && depth > 0 ? "active · innermost" : "active";
    if (isLast)
        return returnsIds ? "active" : "topmost";
    return depth == 0 ? "obscured · base" : "obscured";
}

std::vector<Card> layerCards(const History& history, Index instance, const When& moment) {
    const Machine& machine = history.machineOfInstance(instance);
    const std::vector<Index> visits = visitsOf(history, topAt(history, instance, moment));
    const std::vector<LayerView> layers = layersOf(history, dispatchAt(history, instance, moment));
    const std::optional<int32_t> returned = returnedIdAt(history, instance, moment);
    std::vector<Card> cards;
    for (size_t depth = visits.size(); depth-- > 0;) {
        const Index state = history.visit(visits[depth]).state;
        const bool isLast = depth + 1 == visits.size();
        Card card{.item = visits[depth], .state = state, .colour = history.state(state).colour};
        card.topmost = isLast || machine.shape == Shape::Set;
        card.visitDetail = detailAt(history, visits[depth], moment);
        card.title = withDetail(layerName(history, state), card.visitDetail);
        card.qualifier = qualifierOf(history.state(state).ownName, layerName(history, state));
        card.role = roleOf(machine.shape, depth, isLast, returned.has_value());
        card.detail = visitText(history, visits[depth]) + " · " + stayText(history, visits[depth], moment);
        if (returned && isLast)
            card.returns = returnsText(history, machine, *returned, state);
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
    return cards;
}

Card innerCard(const History& history, Index machine, const std::vector<Index>& instances,
               const When& moment) {
    Card card{.type = Card::Type::Inner, .item = machine, .title = history.machine(machine).name};
    if (instances.size() == 1) {
        card.instance = instances.front();
        card.title = instanceText(history, card.instance);
        if (history.machine(machine).shape == Shape::Set)
            card.role =
                formatCount(visitsOf(history, topAt(history, card.instance, moment)).size()) + " open";
        card.returns = currentStateText(history, card.instance, topAt(history, card.instance, moment),
                                        Medium::Graphical, moment);
    } else {
        card.role = countOf(instances.size(), "instance");
        card.returns = crowdText(history, instances, moment);
    }
    return card;
}

/// Puts each machine that lives in one of the instance's states after the uppermost card of that state.
void addInnerCards(std::vector<Card>& cards, const History& history, Index instance, const When& moment) {
    const Index outer = history.instance(instance).machine;
    const auto placeOf = [&](const Home& home) -> size_t {
        const auto isHome = [&](const Card& card) {
            return card.state != kNone && home.machine == outer &&
                   isHomeState(home.state, history.state(card.state).name, history.machine(outer).shape);
        };
        return std::ranges::find_if(cards, isHome) - cards.begin();
    };
    std::multimap<size_t, Card> inner;
    for (const ListedMachine& listed : listedMachines(history)) {
        if (listed.depth == 0)
            continue;
        std::map<size_t, std::vector<Index>> byPlace;
        for (const Index open : openInstancesAt(history, listed.machine, moment)) {
            const Index parent = history.instance(open).parent;
            if (parent == instance || parent == kNone)
                byPlace[placeOf(homeOf(history, open))].push_back(open);
        }
        byPlace.erase(cards.size());
        for (const auto& [place, instances] : byPlace)
            inner.emplace(place, innerCard(history, listed.machine, instances, moment));
    }
    for (auto last = inner.rbegin(); last != inner.rend(); ++last)
        cards.insert(cards.begin() + static_cast<ptrdiff_t>(last->first) + 1, last->second);
}

Card outerCard(const History& history, Index instance) {
    const Home& home = homeOf(history, instance);
    const Index parent = history.instance(instance).parent;
    return {.type = Card::Type::Outer,
            .item = home.machine,
            .instance = parent,
            .title = "inside " + std::string(unqualified(home.state)),
            .role = parent == kNone ? history.machine(home.machine).name : instanceText(history, parent)};
}

} // namespace

std::vector<Card> stackCards(const History& history, Index instance, const When& moment) {
    if (instance == kNone)
        return {noteCard(history.machines().empty() ? "No machine yet" : "This run has no instance of it")};
    constexpr const char* kEmptyNotes[] = {"The stack is empty", "No state is active", "Nothing is open"};
    const Shape shape = history.machineOfInstance(instance).shape;
    std::vector<Card> cards = layerCards(history, instance, moment);
    const bool open = isOpenAt(history, instance, moment);
    if (cards.empty())
        cards.push_back(noteCard(open ? kEmptyNotes[static_cast<int>(shape)] : "Not open at this moment"));
    else if (!open)
        cards.push_back(noteCard(shape == Shape::Stack ? "Closed: this was its last stack"
                                                       : "Closed: this is how it ended"));
    else
        addInnerCards(cards, history, instance, moment);
    for (const Index request : pendingRequestsAt(history, instance, moment))
        cards.push_back(requestCard(history, request, moment));
    if (homeOf(history, instance).machine != kNone)
        cards.push_back(outerCard(history, instance));
    return cards;
}

std::string cardName(const History& history, const Card& card) {
    return card.state == kNone ? card.title : withDetail(history.state(card.state).name, card.visitDetail);
}

std::vector<std::string> cardDetails(const History& history, Index instance, const When& moment,
                                     const Card& card) {
    if (card.type == Card::Type::Request)
        return {card.detail, history.context(history.request(card.item).context).reason};
    if (card.type != Card::Type::Layer)
        return {card.role, plainText(card.returns)};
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
    return {visitText(history, visit) + " · " + stay + (lasts ? " so far" : ""),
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

std::string occupancyText(const Occupancy& occupancy, Shape shape) {
    if (shape != Shape::Stack)
        return (shape == Shape::Set ? "open in " : "active in ") + countOf(occupancy.present, "instance");
    const Index obscured = occupancy.present - occupancy.topmost;
    return "on top in " + countOf(occupancy.topmost, "instance") +
           (obscured > 0 ? ", obscured in " + formatCount(obscured) : "");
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
