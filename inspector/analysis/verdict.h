// Whether some runs pass `statescope check`: no failing finding, and enough coverage.
#pragma once

#include "analysis/coverage.h"
#include "analysis/findings.h"

namespace inspector {

/// The coverage of states or of edges, over all machines.
struct CoverageShare {
    /// "state" or "edge"
    std::string noun;
    double minimumPercent = 0;
    size_t covered = 0;
    size_t total = 0;

    double percent() const {
        return total == 0 ? 100 : 100.0 * static_cast<double>(covered) / static_cast<double>(total);
    }
    bool fallsShort() const { return percent() < minimumPercent; }
};

struct CheckOptions {
    /// May be null.
    std::shared_ptr<const Flow> flow;
    /// Warnings fail too.
    bool strict = false;
    double minStatePercent = 0;
    double minEdgePercent = 0;
};

struct Verdict {
    bool strict = false;
    /// By history.
    std::vector<std::vector<Finding>> findings;
    std::vector<Coverage> coverage;
    CoverageShare states;
    CoverageShare edges;

    bool fails(const Finding& finding) const { return strict || finding.severity == Severity::Error; }
    bool passes() const;
    /// A minimum for edges was asked for, but the flow lists none, so it would pass without meaning anything.
    bool lacksEdgeList() const { return edges.minimumPercent > 0 && edges.total == 0; }
};

Verdict checkRuns(const std::vector<HistoryPtr>& histories, const CheckOptions& options);

} // namespace inspector
