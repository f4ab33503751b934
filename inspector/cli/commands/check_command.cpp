// `statescope check`
#include "analysis/coverage.h"
#include "analysis/rules/rule.h"
#include "cli/commands/junit.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/summary.h"
#include "words/labels.h"

#include <QFileInfo>

#include <nlohmann/json.hpp>

namespace inspector::cli {
namespace {

/// State or edge coverage over all machines.
struct Share {
    const char* noun;
    double minimum = 0;
    size_t covered = 0;
    size_t total = 0;

    double percent() const {
        return total == 0 ? 100 : 100.0 * static_cast<double>(covered) / static_cast<double>(total);
    }
    bool fallsShort() const { return percent() < minimum; }
    /// Rounded down, so that 100 % means all.
    std::string text() const {
        return formatCount(covered) + " of " + countOf(total, noun) + " (" +
               std::to_string(static_cast<int>(percent())) + " %)";
    }
    std::string shortfall() const {
        return "The runs cover " + text() + ", less than the minimum of " +
               QString::number(minimum).toStdString() + " %.";
    }
};

struct Verdict {
    Loaded loaded;
    bool strict = false;
    bool showsCoverage = false;
    /// By history.
    std::vector<std::vector<Finding>> findings;
    std::vector<Coverage> coverage;
    std::array<Share, 2> shares{{{"state"}, {"edge"}}};

    bool fails(const Finding& finding) const { return strict || finding.severity == Severity::Error; }
    bool passes() const {
        for (const std::vector<Finding>& run : findings) {
            if (std::any_of(run.begin(), run.end(), [&](const Finding& finding) { return fails(finding); }))
                return false;
        }
        return !shares[0].fallsShort() && !shares[1].fallsShort();
    }
};

std::string placeText(const History& history, const Finding& finding) {
    std::vector<std::string> parts;
    if (finding.instance != kNone) {
        const Instance& instance = history.instance(finding.instance);
        const bool isOneOfMany = history.machine(instance.machine).instancesOpened > 1;
        parts.push_back(finding.machine + (isOneOfMany ? ' ' + std::to_string(instance.ordinal) : ""));
    }
    if (finding.at.frame != kUnknown)
        parts.push_back("frame " + formatCount(finding.at.frame));
    else if (finding.transition != kNone)
        parts.push_back("transition " + formatCount(finding.transition + 1));
    if (!history.context(finding.context).file.empty())
        parts.push_back(history.context(finding.context).file + ':' +
                        std::to_string(history.context(finding.context).line));
    if (finding.occurrences.size() > 1)
        parts.push_back(countOf(finding.occurrences.size(), "time"));
    return joined(parts, ", ");
}

std::string coverageText(const Verdict& verdict) {
    std::string text = "Coverage: " + verdict.shares[0].text() +
                       (verdict.shares[1].total > 0 ? ", " + verdict.shares[1].text() : "") + '\n';
    Table table;
    for (const Coverage& machine : verdict.coverage) {
        for (const std::string& state : machine.missedStates)
            table.push_back({machine.machine, "never reached", state});
        for (const FlowEdge& edge : machine.missedEdges)
            table.push_back({machine.machine, "never taken", edgeText(edge.from, edge.to)});
        for (const std::string& state : machine.deadEnds)
            table.push_back({machine.machine, "no way out of", state});
    }
    text += formatTable(table, "lll", "  ");
    for (const Share& share : verdict.shares)
        text += share.fallsShort() ? share.shortfall() + '\n' : "";
    return text;
}

std::string asText(const Verdict& verdict) {
    std::string text;
    size_t errors = 0;
    size_t warnings = 0;
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        for (const Finding& finding : verdict.findings[run]) {
            ++(finding.severity == Severity::Error ? errors : warnings);
            text += printable(verdict.loaded.names[run] + ": " + std::string(nameOf(finding.severity)) +
                              ": " + finding.message + " [" + finding.rule + ']') +
                    "\n    " + printable(placeText(*verdict.loaded.histories[run], finding)) + '\n';
        }
    }
    text += errors + warnings == 0 ? "No findings"
                                   : countOf(errors, "error") + " and " + countOf(warnings, "warning");
    text += " in " + countOf(verdict.findings.size(), "run") + ".\n";
    return verdict.showsCoverage ? text + coverageText(verdict) : text;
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
    for (const Share& share : verdict.shares)
        json[share.noun + std::string("s")] = {
            {"covered", share.covered}, {"total", share.total}, {"enough", !share.fallsShort()}};
    Json& machines = json["machines"] = Json::array();
    for (const Coverage& machine : verdict.coverage) {
        Json edges = Json::array();
        for (const FlowEdge& edge : machine.missedEdges)
            edges.push_back(
                {{"from", edge.from ? Json(*edge.from) : Json()}, {"to", edge.to ? Json(*edge.to) : Json()}});
        machines.push_back({{"name", machine.machine},
                            {"states", machine.states},
                            {"edges", machine.edges},
                            {"missed_states", machine.missedStates},
                            {"missed_edges", std::move(edges)},
                            {"dead_ends", machine.deadEnds}});
    }
    return json;
}

std::string asJson(const Verdict& verdict) {
    Json json{{"findings", Json::array()}};
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        for (const Finding& finding : verdict.findings[run])
            json["findings"].push_back(
                findingJson(*verdict.loaded.histories[run], finding, verdict.loaded.names[run]));
    }
    if (verdict.showsCoverage)
        json["coverage"] = coverageJson(verdict);
    return lineOf(json) + '\n';
}

std::string asJunit(const Verdict& verdict) {
    std::vector<TestSuite> suites;
    for (size_t run = 0; run < verdict.findings.size(); ++run) {
        TestSuite& suite = suites.emplace_back(TestSuite{verdict.loaded.names[run]});
        for (const RuleInfo& rule : allRules()) {
            TestCase& test = suite.cases.emplace_back(TestCase{std::string(rule.name)});
            for (const Finding& finding : verdict.findings[run]) {
                if (finding.rule == rule.name)
                    (verdict.fails(finding) ? test.failures : test.remarks)
                        .push_back(finding.message + " (" +
                                   placeText(*verdict.loaded.histories[run], finding) + ')');
            }
        }
    }
    if (verdict.showsCoverage) {
        TestSuite& suite = suites.emplace_back(TestSuite{"coverage"});
        for (const Share& share : verdict.shares) {
            TestCase& test =
                suite.cases.emplace_back(TestCase{share.noun + std::string("s"), {}, {share.text()}});
            if (share.fallsShort())
                test.failures.push_back(share.shortfall());
        }
    }
    if (verdict.loaded.damaged)
        suites.push_back(
            {"sources", {{"readable", {"Part of a source could not be read, and was not checked."}}}});
    return junitXml(suites);
}

/// Whether writing `path` would destroy one of the inputs.
bool isInput(const Arguments& arguments, const QString& path) {
    QStringList inputs = arguments.values("flow");
    for (const SourceName& source : arguments.sources())
        inputs.append(source.path);
    const auto isSame = [&](const QString& input) { return QFileInfo(input) == QFileInfo(path); };
    return QFileInfo::exists(path) && std::any_of(inputs.begin(), inputs.end(), isSame);
}

int check(const Arguments& arguments) {
    Verdict verdict;
    const Result<double> both = arguments.number("min-coverage", 0, 100, 0);
    if (!both)
        return arguments.wrongUse(both.error());
    for (Share& share : verdict.shares) {
        const std::string option = std::string("min-") + share.noun + "-coverage";
        const Result<double> minimum = arguments.number(option.c_str(), 0, 100, *both);
        if (!minimum)
            return arguments.wrongUse(minimum.error());
        share.minimum = *minimum;
        verdict.showsCoverage |= share.minimum > 0;
    }
    if (arguments.has("junit") && isInput(arguments, arguments.value("junit")))
        return arguments.wrongUse("--junit names one of the inputs, which it would overwrite");
    const Result<std::shared_ptr<const Flow>> flow = loadFlow(arguments);
    if (!flow) {
        tell(flow.error());
        return kFailed;
    }
    std::optional<Loaded> loaded = loadSources(arguments);
    if (!loaded)
        return kFailed;

    verdict.loaded = std::move(*loaded);
    verdict.strict = arguments.has("strict");
    verdict.showsCoverage |= *flow || arguments.has("coverage");
    const std::vector<HistoryPtr>& histories = verdict.loaded.histories;
    for (const HistoryPtr& history : histories)
        verdict.findings.push_back(findingsOf(*history, *flow));
    const Flow expected = *flow ? **flow : Flow();
    for (const std::string& remark : suspectNames(histories, expected))
        tell(arguments.value("flow").toStdString() + ": " + remark);
    verdict.coverage = coverageOf(histories, expected);
    for (const Coverage& machine : verdict.coverage) {
        verdict.shares[0].total += machine.states;
        verdict.shares[0].covered += machine.states - machine.missedStates.size();
        verdict.shares[1].total += machine.edges;
        verdict.shares[1].covered += machine.edges - machine.missedEdges.size();
    }
    if (verdict.shares[1].minimum > 0 && verdict.shares[1].total == 0)
        return arguments.wrongUse("a minimum for edge coverage needs a --flow file that lists transitions; "
                                  "--min-state-coverage does without");

    const bool reported = !arguments.has("junit") || writeOutput(arguments.value("junit"), asJunit(verdict));
    const int status = verdict.loaded.status(verdict.passes() ? kFine : kFound);
    return print(arguments.has("json") ? asJson(verdict) : asText(verdict), reported ? status : kFailed);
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
