// The hook's whole state, as the parts that its rooms own. A function that takes the Hook or one of its parts
// expects the lock to be held, unless it says otherwise.
//
//     record/    turns the game's calls into records in the journal
//     control/   stops, steps and forces the game for its clients
//     server/    the thread that speaks to the clients; its own state needs no lock and is not here
#pragma once

#include "src/control/breakpoints.h"
#include "src/control/clients.h"
#include "src/control/recipes.h"
#include "src/control/run_control.h"
#include "src/record/dispatch.h"
#include "src/record/machines.h"
#include "src/record/pictures.h"
#include "src/record/recorder.h"
#include "src/record/transitions.h"
#include "src/spin_lock.h"

namespace statescope::hook {

struct Hook {
    SpinLock lock;

    Recorder recorder;
    MachineList machines;
    DispatchState dispatch;
    PicturePositions pictures;

    FrameState frame;
    Clients clients;
    BreakpointState breakpoints;
    RunControl control;
    RecipeState recipes;

    /// Last, because it is large and the parts above are used together.
    TransitionScratch scratch;
};

} // namespace statescope::hook
