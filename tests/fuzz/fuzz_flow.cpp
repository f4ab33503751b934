// Flow files. One that is accepted must be written back to one that says the same, and must take edits.
#include "analysis/flow/flow_edits.h"
#include "exercise.h"

#include <cctype>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const auto flow = inspector::parseFlow(testing::viewOf(data, size));
    if (!flow) {
        if (!std::isdigit(static_cast<unsigned char>(flow.error()[0])))
            std::abort();
        return 0;
    }
    const std::string text = inspector::writeFlow(*flow);
    if (const auto again = inspector::parseFlow(text); !again || inspector::writeFlow(*again) != text)
        std::abort();

    // An edit that breaks the file is caught, and says so.
    const auto expectWhole = [](const inspector::Result<std::string>& edited) {
        if (!edited && edited.error().find("not valid JSON") != std::string::npos)
            std::abort();
    };
    for (const inspector::Ignoring& ignoring : inspector::ignoringsOf(*flow))
        expectWhole(inspector::withoutIgnoring(testing::viewOf(data, size), ignoring));
    for (const std::vector<std::string>& states : {std::vector<std::string>{"A"}, {"A", "B"}})
        expectWhole(inspector::withIgnoring(
            testing::viewOf(data, size), {.machine = "m", .finding = {.rule = "orphan", .states = states}}));
    return 0;
}
