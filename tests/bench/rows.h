// The rows of the benchmark's table.
#pragma once

#include <string>
#include <vector>

namespace bench {

/// What a row is given: where things are, the unit, and the table to print into.
struct Run {
    /// The folder of the built programs, and a temporary one. Both end in a slash.
    std::string programs;
    std::string folder;
    double floorNs = 0;
    int misses = 0;

    void print(const std::string& what, const std::string& target, const std::string& figure, bool met);
};

struct Row {
    const char* name;
    const char* summary;
    void (*measure)(Run& run);
};

const std::vector<Row>& allRows();

std::string fixed(double value, int decimals);

} // namespace bench
