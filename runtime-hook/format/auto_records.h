// The records of a game that runs with the preloaded library, and the command that goes with them. They
// belong to format 1.1, and their kinds go on from those in records.h.
#pragma once

#include "records.h"

namespace statescope::format {

/// The game is watched through the preloaded library. Followed by `textSize` bytes of NUL-terminated strings:
/// the build's ID, a sentence on what is searched, then each `--base` after a 'b' and each `--watch` after a
/// 'w'.
struct Search {
    static constexpr Kind kKind = Kind{34};
    uint32_t textSize;
    uint32_t reserved;
};

/// A place in the game's memory that may hold its states. It is a machine, which stays hidden until a Showing
/// or a Choice says otherwise. Followed by the key that stands for it in every run of this build, then by
/// what it is, for the user.
struct Candidate {
    static constexpr Kind kKind = Kind{35};
    NameId machine;
    uint32_t keySize;
    uint32_t descriptionSize;
    uint32_t reserved;
};

/// The library's judgement of a candidate. It holds for all of the history, also for what came before it.
/// Followed by the NUL-terminated names of the states that the machine could have, as far as they are known.
struct Showing {
    static constexpr Kind kKind = Kind{36};
    NameId machine;
    /// What the machine is called; kNoName hides it.
    NameId name;
    uint32_t statesSize;
    uint32_t reserved;
};

enum class Verdict : uint32_t { None, Chosen, Dropped };

/// The user's judgement, which goes before the library's.
struct Choice {
    static constexpr Kind kKind = Kind{37};
    NameId machine;
    Verdict verdict;
};

constexpr bool isShown(bool shownByLibrary, Verdict verdict) {
    return verdict == Verdict::None ? shownByLibrary : verdict == Verdict::Chosen;
}

/// The run can be replayed: it has a repeatable clock, and its input and its profile are in the recording.
/// Followed by its forced start, if it had one.
struct Replayable {
    static constexpr Kind kKind = Kind{38};
    /// What the game was told the date was as it started.
    int64_t unixNs;
    uint64_t seed;
    uint32_t startSize;
    uint32_t reserved;
};

/// One thing that the player did, as SDL reported it.
struct PlayerEvent {
    static constexpr Kind kKind = Kind{39};
    enum class Type : uint16_t {
        /// `values` are the key's code, its scan code, the modifiers, whether it repeats, and its character.
        KeyDown,
        KeyUp,
        /// `values` hold UTF-8, ended by a NUL.
        Text,
        /// `values` are x, y, their changes, and the buttons that are down.
        MouseMotion,
        /// `values` are x, y, the button, and the number of clicks.
        MouseDown,
        MouseUp,
        Quit,
        /// Any other event that has no pointers. `device` is SDL's type, and `values` its own fields.
        Other,
        /// The answer that the game gets from now on when it asks for a button, axis or hat. `values` are the
        /// function, the index and the answer.
        PadState,
        // Only scripts have these, which the game gets as events of the types above.
        /// `values` hold the key's name, ended by a NUL.
        NamedKeyDown,
        NamedKeyUp,
        /// `values` are x and y, in thousandths of the window.
        PointAt,
        ButtonDown,
        ButtonUp,
        /// `values` are the number of frames for which pictures are welcome.
        TakePictures,
    };
    int64_t frame;
    /// How often the game had asked for new events within the frame.
    uint16_t poll;
    Type type;
    /// The window, or the gamepad.
    uint32_t device;
    int32_t values[8];
};

/// A piece of a file that the game's home folder began with. Followed by its path from that folder, then by
/// the piece. The pieces of a file follow each other.
struct ProfileFile {
    static constexpr Kind kKind = Kind{40};
    static constexpr uint32_t kFolder = 1;
    static constexpr uint32_t kExecutable = 2;
    int64_t modifiedUnixMs;
    uint32_t pathSize;
    uint32_t pieceSize;
    uint32_t flags;
    uint32_t reserved;
};

constexpr bool isAutoRecord(Kind kind) {
    return kind >= Search::kKind && kind <= ProfileFile::kKind;
}

/// A client's command. The hook records it as a Choice, and its breakpoints go by it.
struct ChooseCandidate {
    static constexpr Kind kKind = Kind{168};
    uint32_t command;
    uint32_t reserved;
    Choice choice;
};

} // namespace statescope::format
