// Recording details.
#include "src/record/details.h"

#include "src/hook.h"

namespace statescope::hook {

void setDetail(Hook& hook, Machine& machine, const char* text) {
    if (machine.layers.empty() || machine.excessDepth > 0)
        return;
    const std::string_view kept = hook.recorder.cut(text, kMaxDetailSize, Limit::DetailSize);
    hook.recorder.writeToSideRing(journal::DetailRing,
                                  format::Detail{0, hook.recorder.stamp(), machine.instance,
                                                 static_cast<uint16_t>(machine.layers.size() - 1),
                                                 static_cast<uint16_t>(kept.size())},
                                  {kept});
}

} // namespace statescope::hook
