// `statescope check`
#include "analysis/flow/hints.h"
#include "analysis/rules/rule.h"
#include "analysis/verdict.h"
#include "cli/commands/junit.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/summary.h"
#include "words/finding_text.h"

#include <nlohmann/json.hpp>

namespace inspector::cli {
namespace {

std::string coverageText(const Verdict& verdict) {
    std::string text = "Coverage: " + shareText(verdict.states) +
                       (verdict.edges.total > 0 ? ", " + shareText(verdict.edges) : "") + '\n' +
                       formatTable(coverageTable(verdict.coverage), "  ");
    for (const CoverageShare& share : {verdict.states, verdict.edges})
        text += share.fallsShort() ? shortfallText(share) + '\n' : "";
    return text;
}

std::string asText(const Loaded& loaded, const Verdict& verdict, bool showsCoverage) {
    std::string text;
    size_t errors = 0;
    size_t warnings = 0;
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        for (const Finding& finding : verdict.findings[run]) {
            ++(finding.severity == Severity::Error ? errors : warnings);
            text += printable(loaded.names[run] + ": " + std::string(nameOf(finding.severity)) + ": " +
                              finding.message + " [" + finding.rule + ']') +
                    "\n    " + printable(findingPlace(*loaded.histories[run], finding)) + '\n';
        }
    }
    text += errors + warnings == 0 ? "No findings"
                                   : countOf(errors, "error") + " and " + countOf(warnings, "warning");
    text += " in " + countOf(verdict.findings.size(), "run") + ".\n";
    return showsCoverage ? text + coverageText(verdict) : text;
}

Json findingJson(const History& history, const Finding& finding, const std::string& source) {
    Json json{{"rule", finding.rule},
              {"severity", nameOf(finding.severity)},
              {"machine", finding.machine},
              {"frame", finding.at.frame == kUnknown ? Json() : Json(finding.at.frame)},
              {"message", finding.message},
              {"count", finding.occurrences.size()},
              {"source", source},
              {"states", Json::array()}};
    for (const Index state : finding.states)
        json["states"].push_back(history.state(state).name);
    if (finding.instance != kNone)
        json["instance"] = history.instance(finding.instance).ordinal;
    if (finding.instance != kNone && !history.instance(finding.instance).label.empty())
        json["label"] = history.instance(finding.instance).label;
    if (finding.transition != kNone)
        json["transition"] = finding.transition + 1;
    if (!history.context(finding.context).file.empty()) {
        json["file"] = history.context(finding.context).file;
        json["line"] = history.context(finding.context).line;
    }
    return json;
}

Json coverageJson(const Verdict& verdict) {
    Json json;
    for (const CoverageShare& share : {verdict.states, verdict.edges})
        json[share.noun + 's'] = {
            {"covered", share.covered}, {"total", share.total}, {"enough", !share.fallsShort()}};
    Json& machines = json["machines"] = Json::array();
    for (const Coverage& machine : verdict.coverage) {
        Json edges = Json::array();
        for (const FlowEdge& edge : machine.missedEdges)
            edges.push_back({{"from", orNull(edge.from)}, {"to", orNull(edge.to)}});
        machines.push_back({{"name", machine.machine},
                            {"states", machine.states},
                            {"edges", machine.edges},
                            {"missed_states", machine.missedStates},
                            {"missed_edges", std::move(edges)},
                            {"dead_ends", machine.deadEnds}});
    }
    return json;
}

std::string asJson(const Loaded& loaded, const Verdict& verdict, bool showsCoverage) {
    Json json{{"findings", Json::array()}};
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        for (const Finding& finding : verdict.findings[run])
            json["findings"].push_back(findingJson(*loaded.histories[run], finding, loaded.names[run]));
    }
    if (showsCoverage)
        json["coverage"] = coverageJson(verdict);
    return jsonLine(json) + '\n';
}

std::string asJunit(const Loaded& loaded, const Verdict& verdict, bool showsCoverage) {
    std::vector<TestSuite> suites;
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        TestSuite& suite = suites.emplace_back(TestSuite{loaded.names[run]});
        for (const RuleInfo& rule : allRules()) {
            TestCase& test = suite.cases.emplace_back(TestCase{std::string(rule.name)});
            for (const Finding& finding : verdict.findings[run]) {
                if (finding.rule == rule.name)
                    (verdict.fails(finding) ? test.failures : test.warnings)
                        .push_back(finding.message + " (" + findingPlace(*loaded.histories[run], finding) +
                                   ')');
            }
        }
    }
    if (showsCoverage) {
        TestSuite& suite = suites.emplace_back(TestSuite{"coverage"});
        for (const CoverageShare& share : {verdict.states, verdict.edges}) {
            TestCase& test = suite.cases.emplace_back(TestCase{share.noun + 's', {}, {shareText(share)}});
            if (share.fallsShort())
                test.failures.push_back(shortfallText(share));
        }
    }
    if (loaded.damaged)
        suites.push_back(
            {"sources", {{"readable", {"Part of a source could not be read, and was not checked."}}}});
    return junitXml(suites);
}

int check(const Arguments& arguments) {
    const Result<double> both = arguments.number("min-coverage", 0, 100, 0);
    if (!both)
        return arguments.wrongUse(both.error());
    const Result<double> minStates = arguments.number("min-state-coverage", 0, 100, *both);
    const Result<double> minEdges = arguments.number("min-edge-coverage", 0, 100, *both);
    if (!minStates || !minEdges)
        return arguments.wrongUse(minStates ? minEdges.error() : minStates.error());
    const Output junit = arguments.output("junit", FileKind::Other);
    if (!mayWrite(junit))
        return kFailed;
    const auto flow = loadFlow(arguments);
    if (!flow)
        return kFailed;
    const std::optional<Loaded> loaded = loadSources(arguments, flow->get());
    if (!loaded)
        return kFailed;

    for (const FlowHint& hint : flowHints(loaded->histories, *flow ? **flow : Flow()))
        printMessage(arguments.value("flow").toStdString() + ':' + (hint.place.empty() ? " " : hint.place) +
                     hint.text);
    const Verdict verdict = checkRuns(loaded->histories, {.flow = *flow,
                                                          .strict = arguments.has("strict"),
                                                          .minStatePercent = *minStates,
                                                          .minEdgePercent = *minEdges});
    if (verdict.lacksEdgeList())
        return arguments.wrongUse("a minimum for edge coverage needs a --flow file that lists transitions; "
                                  "--min-state-coverage does without");

    const bool showsCoverage = *flow || arguments.has("coverage") || *minStates > 0 || *minEdges > 0;
    const bool reported =
        !arguments.has("junit") || writeOutput(junit, asJunit(*loaded, verdict, showsCoverage));
    const int status = loaded->status(verdict.passes() ? kFine : kFound);
    const auto present = arguments.has("json") ? asJson : asText;
    return print(present(*loaded, verdict, showsCoverage), reported ? status : kFailed);
}

} // namespace

Command checkCommand() {
    return {"check",
            "Find state bugs, and guard the flow in CI",
            "SOURCE… [--flow FILE] [--strict] [--json] [--junit FILE]",
            "Runs the rules over each source and prints the findings. Errors fail the check\n"
            "(exit status 1), as does too little coverage. With a flow file it also reports\n"
            "what the runs together never reached, and states with no way out.",
            Command::Operands::Sources,
            {{"flow", "FILE", "The expected flow, and the rules' settings"},
             {"strict", nullptr, "Warnings fail too"},
             {"json", nullptr, "Print JSON"},
             {"junit", "FILE", "Also write JUnit XML"},
             {"coverage", nullptr, "Report coverage without a flow file too"},
             {"min-coverage", "PERCENT", "Require this share of states and of edges"},
             {"min-state-coverage", "PERCENT", "Require this share of states"},
             {"min-edge-coverage", "PERCENT", "Require this share of the listed edges"}},
            check};
}

} // namespace inspector::cli
