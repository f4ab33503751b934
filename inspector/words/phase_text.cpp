#include "words/phase_text.h"

#include "history/queries.h"
#include "words/state_text.h"

#include <QString>

namespace inspector {
namespace {

const PhaseView& viewOf(const LayerView& layer, Phase phase) {
    return layer.phases[static_cast<int>(phase)];
}

std::string shortName(Phase phase) {
    constexpr const char* kNames[] = {"input", "sim", "anim", "draw"};
    return kNames[static_cast<int>(phase)];
}

/// Input counts events, rendering gives the draw order, and the other phases are in milliseconds.
std::string amountText(const LayerView& layer, Phase phase) {
    const float amount = viewOf(layer, phase).amount;
    if (!viewOf(layer, phase).reached)
        return "none";
    if (phase == Phase::Render)
        return std::to_string(layer.drawOrder);
    if (phase == Phase::Input)
        return QString::number(amount, 'g', 4).toStdString();
    return QString::number(amount * 1000, 'g', amount < 1 ? 3 : 6).toStdString();
}

std::string cellText(const LayerView& layer, Phase phase) {
    const PhaseView& view = viewOf(layer, phase);
    if (!view.reached)
        return "-";
    if (phase == Phase::Render)
        return "draw " + amountText(layer, phase);
    if (phase == Phase::Input)
        return QString::number(view.amount).toStdString() + (view.stops ? ", consumed" : "");
    return QString::number(view.amount * 1000, 'f', 1).toStdString() + (view.stops ? " ms, set to 0" : " ms");
}

/// Exact amounts differ in every frame; what matters is whether a phase came at all, and with anything.
bool differs(const LayerView& before, const LayerView& after, Phase phase) {
    const PhaseView& a = viewOf(before, phase);
    const PhaseView& b = viewOf(after, phase);
    if (phase == Phase::Render)
        return before.drawOrder != after.drawOrder;
    return a.reached != b.reached || (a.amount == 0) != (b.amount == 0);
}

} // namespace

Chip phaseChip(const LayerView& layer, Phase phase) {
    const PhaseView& view = viewOf(layer, phase);
    const std::string name = shortName(phase);
    if (!view.reached)
        return {name + " –", Chip::Look::Absent};
    if (view.amount == 0 && phase != Phase::Render)
        return {name + " 0", Chip::Look::Zero};
    // The animation step nearly always repeats the simulation step, and the row is short of room.
    const std::string text = phase == Phase::Animate ? name : name + ' ' + amountText(layer, phase);
    return view.stops ? Chip{text + "→0", Chip::Look::Stops} : Chip{text, Chip::Look::Flows};
}

std::string phaseSentence(const LayerView& layer, Phase phase) {
    const PhaseView& view = viewOf(layer, phase);
    const std::string name(nameOf(phase));
    if (!view.reached)
        return name + ": not called";
    if (phase == Phase::Render)
        return name + ": number " + amountText(layer, phase) + " in the draw order";
    const char* unit = phase != Phase::Input ? " ms" : view.amount == 1 ? " event" : " events";
    return name + ": received " + amountText(layer, phase) + unit +
           (view.stops ? ", and passed nothing down" : "");
}

std::string stoppedPhasesText(const LayerView& layer) {
    const bool simulation = viewOf(layer, Phase::Simulate).stops;
    if (viewOf(layer, Phase::Input).stops)
        return simulation ? " · stops input and sim" : " · consumes input";
    if (simulation)
        return " · sets sim time to 0";
    return viewOf(layer, Phase::Animate).stops ? " · stops animation" : "";
}

TextTable phaseTable(const History& history, Index dispatch) {
    TextTable table{.columns = {{.title = "Top first"}}};
    for (const char* title : kPhaseTitles)
        table.columns.push_back({.title = title});
    const std::vector<LayerView> layers = layersOf(history, dispatch);
    const std::vector<std::string> names = namesOf(history, history.dispatch(dispatch).top);
    for (size_t depth = layers.size(); depth-- > 0;) {
        Row& row = table.rows.emplace_back(Row{textCell(names[depth])});
        for (const Phase phase : kPhases)
            row.push_back(textCell(cellText(layers[depth], phase)));
    }
    return table;
}

std::vector<StyledText> phaseChanges(const History& history, Index transition, const When& moment) {
    const Transition& made = history.transition(transition);
    const Index before = wholeDispatchAt(history, made.instance, {{transition, made.timeNs}});
    const Index after = wholeDispatchAt(history, made.instance, moment);
    if (before == kNone || after == kNone)
        return {};
    const std::vector<Index> oldVisits = visitsOf(history, history.dispatch(before).top);
    const std::vector<Index> newVisits = visitsOf(history, history.dispatch(after).top);
    const std::vector<LayerView> oldLayers = layersOf(history, before);
    const std::vector<LayerView> newLayers = layersOf(history, after);
    std::vector<StyledText> lines;
    for (size_t depth = newVisits.size(); depth-- > 0;) {
        const size_t was = std::ranges::find(oldVisits, newVisits[depth]) - oldVisits.begin();
        StyledText line{layerSpan(history, history.visit(newVisits[depth]).state)};
        for (const Phase phase : kPhases) {
            if (was == oldVisits.size() || !differs(oldLayers[was], newLayers[depth], phase))
                continue;
            line.push_back({" · " + shortName(phase) + "\u00a0", Tone::Dim});
            line.push_back(
                {amountText(oldLayers[was], phase) + "\u00a0→\u00a0" + amountText(newLayers[depth], phase)});
        }
        if (line.size() > 1)
            lines.push_back(std::move(line));
    }
    return lines;
}

} // namespace inspector
