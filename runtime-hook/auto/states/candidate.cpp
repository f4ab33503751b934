#include "auto/states/candidate.h"

#include <algorithm>

namespace statescope::preload {
namespace {

constexpr size_t kMostObjects = 64;
/// Another thread may be changing it, so one bad reading does not empty it.
constexpr int64_t kFramesOfDoubt = 2;

bool isFilled(const std::optional<Layers>& layers) {
    return layers && !layers->empty();
}

} // namespace

void Candidate::enterFunction(uintptr_t root, uintptr_t returnAddress) {
    at.root = root;
    m_returnSlot = returnAddress;
    readSafely(m_returnSlot, &m_returnAddress, sizeof m_returnAddress);
}

std::optional<Layers> Candidate::readLayers(StateReader& reader) {
    if (at.place.isInFunction() && m_trace.get(m_returnSlot) != m_returnAddress)
        return Layers();
    const auto readAt = [&](uintptr_t holder) {
        std::optional<Layers> layers = holder == 0 ? Layers() : reader.read(m_trace, at.place, known, holder);
        const bool isForeign = !known && classes && isFilled(layers) && layers->front().family != classes;
        return isForeign ? std::nullopt : layers;
    };
    // The way by which the search came may have been a passing one, such as a pointer on the stack. So only a
    // way from a global is gone again, and even then a container that still makes sense is not left for
    // nothing.
    if (!known && at.holder != 0 && at.place.root != Place::Root::Global)
        return readAt(at.holder);
    const std::optional<uintptr_t> holder = StateReader::follow(m_trace, at.place, at.root);
    std::optional<Layers> layers = holder ? readAt(*holder) : std::nullopt;

    if (!known && at.holder != 0 && holder != at.holder && isContainer() && !isFilled(layers)) {
        if (std::optional<Layers> old = readAt(at.holder))
            return old;
    }
    if (layers)
        at.holder = holder.value_or(0);
    return layers;
}

Candidate::News Candidate::read(StateReader& reader, int64_t frame) {
    m_trace.clear();
    std::optional<Layers> next = readLayers(reader);
    const bool wasUnreadable = m_isUnreadable;
    behaviour.badReadings += !next && !wasUnreadable;
    if (!next && wasUnreadable && frame - m_sinceFrame + 1 < kFramesOfDoubt)
        return {};
    behaviour.filledFrames = filledFrames(frame);
    behaviour.unreadableFrames = unreadableFrames(frame);
    m_sinceFrame = frame;
    m_isUnreadable = !next;
    if (!next && !wasUnreadable)
        return {};
    if (!next)
        next.emplace();

    const auto [shorter, longer] =
        std::minmax(m_layers, *next, [](const Layers& a, const Layers& b) { return a.size() < b.size(); });
    if (!m_isReversed && m_layers.size() == 1 && longer.size() > 1)
        m_isReversed = shorter[0] == longer.back() && shorter[0] != longer.front();
    if (m_isReversed.value_or(false))
        std::ranges::reverse(*next);
    if (next->size() > 1 && !m_isReversed)
        m_isReversed = false;
    if (*next == m_layers)
        return {};
    const bool telling = learn(*next, frame);
    m_layers = std::move(*next);
    return {true, telling};
}

bool Candidate::learn(const Layers& next, int64_t frame) {
    // After this many, one more change says little.
    constexpr int64_t kTellingChanges = 16;
    if (behaviour.tops.empty()) {
        behaviour.firstFrame = frame;
        behaviour.firstDepth = next.size();
        behaviour.unreadableFrames = behaviour.badReadings = 0;
        classes = next.front().family;
        family = classes ? classes->name : known ? known->family : "states";
    } else {
        ++behaviour.changes;
    }
    behaviour.hasLost = behaviour.hasLost || std::ranges::any_of(m_layers, [&next](const Layer& layer) {
                            return std::ranges::find(next, layer) == next.end();
                        });
    const size_t before = behaviour.tops.size() + behaviour.objects.size();
    if (!next.empty()) {
        behaviour.tops.insert(next.back().name);
        behaviour.leastDepth = std::min(behaviour.leastDepth, next.size());
    }
    for (const Layer& layer : next) {
        if (behaviour.objects.size() < kMostObjects)
            behaviour.objects.emplace(layer.token, layer.name);
    }
    return behaviour.changes < kTellingChanges || behaviour.tops.size() + behaviour.objects.size() > before;
}

int64_t Candidate::filledFrames(int64_t frame) const {
    return behaviour.filledFrames + (m_layers.empty() || m_isUnreadable ? 0 : frame - m_sinceFrame);
}

int64_t Candidate::unreadableFrames(int64_t frame) const {
    return behaviour.unreadableFrames + (m_isUnreadable ? frame - m_sinceFrame : 0);
}

} // namespace statescope::preload
