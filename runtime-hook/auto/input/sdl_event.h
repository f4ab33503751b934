// An SDL_Event of either version, and what it says in the recording's terms.
#pragma once

#include "format/auto_records.h"

#include <optional>
#include <string>
#include <vector>

namespace statescope::preload {

using format::PlayerEvent;

struct SdlEvent {
    /// SDL 1.2 uses the first 24.
    alignas(8) unsigned char bytes[56] = {};

    static size_t size();
    static SdlEvent from(const void* event);
    void copyTo(void* event) const;
    uint32_t type() const;
    /// As SDL_PeepEvents() chooses them.
    bool isAmong(uint32_t first, uint32_t last) const;
};

/// Nothing for one that holds pointers, or that the player did not cause.
std::optional<PlayerEvent> playerEventOf(const SdlEvent& event);
SdlEvent sdlEventOf(const PlayerEvent& event, uint32_t ticks);
/// "Escape", "Click"; empty for what would not label an arrow.
std::string labelOf(const PlayerEvent& event);
/// Where the key is in SDL's array of keys.
size_t keyIndexOf(const PlayerEvent& key);
/// A KeyDown; its code is 0 if SDL has no such key.
PlayerEvent keyNamed(const char* name);
/// Makes the world fit an event that is replayed: the window's size, or a gamepad that is not there.
void stageEvent(const PlayerEvent& event);

/// Empties SDL's own queue.
std::vector<SdlEvent> takeSdlEvents();
void addToSdlQueue(SdlEvent event);

} // namespace statescope::preload
