#include "words/finding_text.h"

#include "history/queries.h"

#include <QString>

namespace inspector {
namespace {

std::string stepText(const History& history, Index transition) {
    if (transition == kNone)
        return "no more";
    if (history.machine(machineOf(history, transition)).shape == Shape::Set)
        return transitionText(history, transition);
    const EdgeKey edge = edgeOf(history, transition);
    return kindText(edge.kind, edge.forced) + ' ' +
           edgeText(nameOfState(history, edge.from), nameOfState(history, edge.to));
}

} // namespace

Span severityMark(Severity severity) {
    return severity == Severity::Error ? Span{"✖ ", Tone::Error} : Span{"▲ ", Tone::Warning};
}

std::string findingLine(const Finding& finding) {
    const Index count = finding.occurrences.size();
    return std::string(nameOf(finding.severity)) + " in " + frameText(finding.at.frame) + ": " +
           finding.message + " [" + finding.rule + (count > 1 ? ", " + countOf(count, "time") : "") + ']';
}

std::string findingPlace(const History& history, const Finding& finding) {
    std::vector<std::string> parts;
    // Scripts read this line, so the instance's number keeps its form without a "#".
    if (finding.instance != kNone) {
        std::string number = instanceSuffix(history, finding.instance);
        std::erase(number, '#');
        parts.push_back(finding.machine + number);
    }
    if (finding.at.frame != kUnknown)
        parts.push_back(frameText(finding.at.frame));
    else if (finding.transition != kNone)
        parts.push_back("transition " + formatCount(finding.transition + 1));
    if (!history.context(finding.context).file.empty())
        parts.push_back(fullLocation(history.context(finding.context)));
    if (finding.occurrences.size() > 1)
        parts.push_back(countOf(finding.occurrences.size(), "time"));
    return joined(parts, ", ");
}

std::string shortMessage(const History& history, const Finding& finding) {
    const std::string_view message = finding.message;
    const Index machine = findMachine(history, finding.machine);
    std::string shortened;
    for (size_t at = 0; at < message.size();) {
        const size_t end = std::min(message.find_first_of(" ,;\"", at), message.size());
        std::string_view word = message.substr(at, end - at);
        if (word.ends_with('.') || word.ends_with(':'))
            word.remove_suffix(1);
        const Index state =
            word.find_first_of(":./") == std::string_view::npos ? kNone : findState(history, machine, word);
        shortened += state == kNone ? word : std::string_view(history.state(state).shortName);
        shortened += message.substr(at + word.size(), end + 1 - at - word.size());
        at = end + 1;
    }
    return shortened;
}

std::string pausedOnText(const History& history, const Finding& finding) {
    return "Paused on this: " + shortMessage(history, finding.asOf(finding.occurrences.back())) + " (" +
           findingDetail(history, finding, finding.occurrences.size() - 1) + ')';
}

std::string findingDetail(const History& history, const Finding& finding, Index occurrence) {
    std::vector<std::string> parts{finding.rule};
    const Index count = finding.occurrences.size();
    if (count > 1)
        parts.push_back((occurrence < count ? formatCount(occurrence + 1) + " of " : "×") +
                        formatCount(count));
    const When& at = occurrence < count ? finding.occurrences[occurrence] : finding.at;
    parts.push_back(at.frame == kUnknown ? whenText(history, at) : frameText(at.frame));
    const Context& context = history.context(
        occurrence < count ? finding.asOf(finding.occurrences[occurrence]).context : finding.context);
    if (!context.file.empty())
        parts.push_back(shortLocation(context));
    const Index instance = occurrence < count ? finding.occurrences[occurrence].instance : finding.instance;
    const bool isNamed = instance != kNone && !instanceSuffix(history, instance).empty();
    if (history.machines().size() > 1 && !finding.machine.empty())
        parts.push_back(isNamed ? instanceText(history, instance) : finding.machine);
    else if (isNamed)
        parts.push_back(instanceName(history, instance));
    return joined(parts, " · ");
}

std::string occurrenceText(const History& history, const Finding& finding, const When& at) {
    const Index count = finding.occurrences.size();
    return finding.rule + " · " + whenText(history, at, Medium::Graphical) +
           (count > 1 ? " · " + countOf(count, "time") + " in all" : "");
}

std::vector<Column> findingColumns(bool severalRuns) {
    return {{.title = "Severity"},
            {.title = "Rule"},
            {.title = "Machine"},
            {.title = "What happened", .wraps = true},
            {.title = "Source"},
            {.title = "Run", .numeric = true, .shown = severalRuns},
            {.title = "First", .numeric = true},
            {.title = "Times", .numeric = true}};
}

Row findingRow(const History& history, size_t run, const Finding& finding, const std::vector<When>& times) {
    const Span severity{std::string(nameOf(finding.severity)), severityMark(finding.severity).tone};
    const Cell first{.text = {{whenText(history, times.front(), Medium::Graphical), Tone::Link}},
                     .value = static_cast<double>(times.front().timeNs)};
    return {{{severity}},
            textCell(finding.rule),
            {{nameSpan(finding.machine)}},
            textCell(finding.message),
            textCell(shortLocation(history.context(finding.context))),
            countCell(run + 1),
            first,
            countCell(times.size())};
}

std::string shareText(const CoverageShare& share) {
    return formatCount(share.covered) + " of " + countOf(share.total, share.noun) + " (" +
           std::to_string(static_cast<int>(share.percent())) + " %)";
}

std::string shortfallText(const CoverageShare& share) {
    return "The runs cover " + shareText(share) + ", less than the minimum of " +
           QString::number(share.minimumPercent).toStdString() + " %.";
}

TextTable coverageTable(const std::vector<Coverage>& coverage) {
    TextTable table{.columns = std::vector<Column>(3)};
    for (const Coverage& machine : coverage) {
        const auto add = [&](const char* what, const std::string& subject) {
            table.rows.push_back({textCell(machine.machine), textCell(what), textCell(subject)});
        };
        for (const std::string& state : machine.missedStates)
            add("never reached", state);
        for (const FlowEdge& edge : machine.missedEdges)
            add("never taken", edgeText(edge.from, edge.to));
        for (const std::string& state : machine.deadEnds)
            add("no way out of", state);
    }
    return table;
}

std::string divergenceText(const Divergence& divergence, const History& first, const History& second) {
    std::string steps[] = {stepText(first, divergence.first), stepText(second, divergence.second)};
    if (steps[0] == steps[1]) {
        steps[0] += " giving " + stackText(first, first.transition(divergence.first).after);
        steps[1] += " giving " + stackText(second, second.transition(divergence.second).after);
    }
    const uint32_t ordinal = divergence.instanceOrdinal;
    return "After " + countOf(divergence.shared, "shared transition") +
           (!divergence.label.empty() ? " of " + divergence.label
            : ordinal == 1            ? ""
                                      : " of instance " + std::to_string(ordinal)) +
           ", the first run has " + steps[0] + " and the second has " + steps[1] + '.';
}

TextTable changedEdgeTable(const Graph& graph) {
    TextTable table{.columns = {{}, {}, {}, {.numeric = true}}};
    for (const GraphEdge& edge : graph.edges) {
        if (edge.status != GraphStatus::Plain) {
            table.rows.push_back(
                {textCell(edge.status == GraphStatus::Gained ? "+ gained" : "- lost"),
                 textCell(edgeText(nameOfNode(graph, edge.from), nameOfNode(graph, edge.to))),
                 textCell(kindText(edge.kind, edge.forced)), textCell("×" + formatCount(edge.count))});
        }
    }
    return table;
}

} // namespace inspector
