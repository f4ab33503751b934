// JUnit XML, which CI servers show as a list of tests.
#pragma once

#include <string>
#include <vector>

namespace inspector::cli {

struct TestCase {
    std::string name;
    /// One line each. The case passes if there are no failures.
    std::vector<std::string> failures;
    std::vector<std::string> remarks;
    /// Unlike remarks, these must catch the eye, though they fail nothing.
    std::vector<std::string> warnings = {};
};

struct TestSuite {
    std::string name;
    std::vector<TestCase> cases;
};

std::string junitXml(const std::vector<TestSuite>& suites);

} // namespace inspector::cli
