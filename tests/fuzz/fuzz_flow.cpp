// Flow files. One that is accepted must be written back to one that says the same.
#include "analysis/flow/flow.h"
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
    return 0;
}
