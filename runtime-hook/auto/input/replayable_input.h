// The input of a replayable run. The game gets its events from here and not from SDL, whether they come from
// the player or from a script, so both look the same to it. Each is written to the launcher's file.
#pragma once

#include "auto/input/sdl_event.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

namespace statescope::preload {

class ReplayableInput {
public:
    enum class Action { Add, Peek, Get };

    /// Null if another process of the launch has the launcher's files.
    static ReplayableInput* open(int64_t lastScriptedFrame);

    void beginFrame(int64_t frame);
    /// Takes in what is new.
    void pump();
    /// As SDL_PeepEvents(). With null `events` it only counts, or removes.
    int peep(void* events, int count, Action action, uint32_t first, uint32_t last);
    /// The script has asked for them.
    bool wantsPictures() const { return m_frame <= m_lastPictureFrame; }
    /// The events could not all be written.
    bool hasFailed() const { return m_failed; }

    // What the events so far add up to.
    uint8_t keys[512] = {};
    int modifiers = 0;
    struct Mouse {
        int x = 0;
        int y = 0;
        int movedX = 0;
        int movedY = 0;
        uint32_t buttons = 0;
    } mouse;

    /// Gamepads may have their events switched off, so the game's answers are recorded instead.
    int padAnswer(int function, void* pad, int index, int realAnswer);

private:
    ReplayableInput(int events, int64_t lastScriptedFrame);

    bool isScripted() const { return m_frame <= m_lastScriptedFrame; }
    void playScript();
    void play(const PlayerEvent& scripted);
    void playKey(const PlayerEvent& named);
    void playPointer(const PlayerEvent& scripted);
    void releaseAll();
    void admit(PlayerEvent event);
    void track(const PlayerEvent& event);

    std::recursive_mutex m_mutex;
    int m_eventsFile;
    int m_scriptFile;
    std::atomic<bool> m_failed{false};
    int64_t m_lastScriptedFrame;
    bool m_hasHandedOver = false;
    std::atomic<int64_t> m_frame{0};
    std::atomic<int64_t> m_lastPictureFrame{-1};
    uint16_t m_polls = 0;
    std::deque<SdlEvent> m_queue;
    /// Read from the script, and how much of it has been played.
    std::string m_script;
    size_t m_played = 0;
    /// By index.
    std::map<size_t, PlayerEvent> m_keysDown;
    /// In the order in which the game first asked about them.
    std::vector<void*> m_pads;
    std::map<std::tuple<uint32_t, int, int>, int> m_padAnswers;
};

} // namespace statescope::preload
