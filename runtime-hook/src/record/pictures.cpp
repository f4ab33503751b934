// When to ask for a picture, and scaling it down.
#include "src/record/pictures.h"

#include "src/hook.h"

namespace statescope::hook {
namespace {

/// Either is enough for a screen to have finished sliding or fading in.
constexpr int64_t kSettleFrames = 45;
constexpr int64_t kSettleNs = 500'000'000;
/// Along each side of the area behind one pixel, which bounds the time that scaling takes.
constexpr int kMaxSamples = 4;

struct PictureSize {
    int width;
    int height;
};

bool isUsable(const Pixels& pixels) {
    return pixels.width > 0 && pixels.height > 0 && pixels.width <= kMaxSourceSide &&
           pixels.height <= kMaxSourceSide &&
           (pixels.pitch == 0 || pixels.pitch >= pixels.width * 4 || pixels.pitch <= pixels.width * -4);
}

PictureSize scaledSize(const Pixels& pixels) {
    const int longer = pixels.width > pixels.height ? pixels.width : pixels.height;
    for (int side = longer < kPictureSide ? longer : kPictureSide;; --side) {
        const auto scale = [&](int length) {
            const int scaled = (length * side + longer / 2) / longer;
            return scaled > 0 ? scaled : 1;
        };
        const PictureSize size{scale(pixels.width), scale(pixels.height)};
        if (size.width * size.height <= kPicturePixels)
            return size;
    }
}

/// The source positions that stand for position `index` of `scaled`.
struct Samples {
    Samples(int index, int scaled, int source) {
        const int first = index * source / scaled;
        const int span = (index + 1) * source / scaled - first;
        count = span < 1 ? 1 : span < kMaxSamples ? span : kMaxSamples;
        for (int i = 0; i < count; ++i)
            at[i] = first + (2 * i + 1) * span / (2 * count);
    }

    int count;
    int at[kMaxSamples] = {};
};

void scaleDown(const Pixels& pixels, PictureSize size, char* out) {
    const ptrdiff_t pitch = pixels.pitch != 0 ? pixels.pitch : pixels.width * 4;
    const bool bottomUp = (pixels.layout & STATESCOPE_BOTTOM_UP) != 0;
    const int red = (pixels.layout & STATESCOPE_BGRA) != 0 ? 2 : 0;
    for (int y = 0; y < size.height; ++y) {
        const Samples rows(y, size.height, pixels.height);
        for (int x = 0; x < size.width; ++x) {
            const Samples columns(x, size.width, pixels.width);
            int sums[3] = {};
            for (int r = 0; r < rows.count; ++r) {
                const auto* row = static_cast<const unsigned char*>(pixels.first) +
                                  (bottomUp ? pixels.height - 1 - rows.at[r] : rows.at[r]) * pitch;
                for (int c = 0; c < columns.count; ++c) {
                    const unsigned char* pixel = row + columns.at[c] * 4;
                    sums[0] += pixel[red];
                    sums[1] += pixel[1];
                    sums[2] += pixel[2 - red];
                }
            }
            for (const int sum : sums)
                *out++ = static_cast<char>(sum / (rows.count * columns.count));
        }
    }
}

} // namespace

ScaledPicture::ScaledPicture(const Pixels& pixels) {
    if (!isUsable(pixels))
        return;
    const PictureSize size = scaledSize(pixels);
    m_width = size.width;
    m_height = size.height;
    if (m_bytes.resize(static_cast<size_t>(size.width) * static_cast<size_t>(size.height) * 3))
        scaleDown(pixels, size, m_bytes.data());
}

void ScaledPicture::record(Hook& hook, Machine& machine) const {
    machine.pictureChecked = true;
    if (m_bytes.empty())
        return hook.recorder.note(m_width > 0 ? Limit::Memory : Limit::Picture);
    hook.recorder.writeToSideRing(journal::PictureRing,
                                  format::Picture{0, hook.recorder.stamp(), machine.name, machine.top(),
                                                  static_cast<uint16_t>(m_width),
                                                  static_cast<uint16_t>(m_height), 0},
                                  {base::view(m_bytes)});
    if (uint64_t* position = hook.pictures.add({machine.name, machine.top(), 0}))
        *position = hook.recorder.journal.ring(journal::PictureRing).blockStart();
}

bool hasPicture(Hook& hook, const Machine& machine) {
    const uint64_t* position = hook.pictures.find({machine.name, machine.top(), 0});
    return position && hook.recorder.journal.ring(journal::PictureRing).stillHolds(*position);
}

bool hasSettled(Hook& hook, const Machine& machine) {
    const int64_t frames = hook.recorder.frame() - machine.changedAt.frame;
    // A frame that took long may have been spent loading, and have nothing of the new state to show.
    const bool timeCounts = frames > 2 || hook.recorder.frame() == 0;
    return frames >= kSettleFrames ||
           (timeCounts && hook.recorder.clock.now() - machine.changedAt.timeNs >= kSettleNs);
}

bool wantsPicture(Hook& hook, Machine& machine) {
    hook.guest.hasOwnPictures = true;
    // What a failed game draws is its error screen.
    machine.pictureChecked =
        machine.layers.empty() || hook.recorder.journal.counters().failed != 0 || hasPicture(hook, machine);
    return !machine.pictureChecked && hasSettled(hook, machine);
}

void recordPicture(Hook& hook, Machine& machine, const Pixels& pixels) {
    if (!pixels.first || machine.layers.empty())
        return;
    const ScaledPicture scaled(pixels);
    if (const Locked locked(hook.lock); locked) {
        hook.guest.hasOwnPictures = true;
        scaled.record(hook, machine);
    }
}

} // namespace statescope::hook
