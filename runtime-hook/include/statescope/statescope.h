/* StateScope's hook: reports a game's state changes to the inspector.
 *
 *     statescope_machine* screens = statescope_open("screens");
 *     statescope_push(screens, "Menu");
 *     while (running) {
 *         if (statescope_tick())
 *             update();
 *         draw();
 *     }
 *
 * The hook starts on first use. Strings are UTF-8 and are copied. A machine is used by one thread at a
 * time; different machines may be on different threads. Null arguments are harmless.
 *
 * Define STATESCOPE_DISABLE to compile every call out, with no library to link. Arguments are still
 * evaluated. */
#ifndef STATESCOPE_STATESCOPE_H
#define STATESCOPE_STATESCOPE_H

#include <stddef.h>

#ifndef STATESCOPE_API
#if defined(__GNUC__) && !defined(_WIN32)
#define STATESCOPE_API __attribute__((visibility("default")))
#else
#define STATESCOPE_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct statescope_machine statescope_machine;

/* One layer of a stack. The token tells two visits of one state apart and is never dereferenced. */
typedef struct statescope_entry {
    const char* name;
    const void* token;
} statescope_entry;

/* Who asked, and why. Any member may be zero. */
typedef struct statescope_origin {
    const char* file;
    int line;
    const char* reason;
} statescope_origin;

typedef enum statescope_op {
    STATESCOPE_PUSH,
    STATESCOPE_POP,
    STATESCOPE_REPLACE,
    STATESCOPE_SWITCH_BASE,
    STATESCOPE_CLEAR
} statescope_op;

typedef enum statescope_callback {
    STATESCOPE_ACTIVE,
    STATESCOPE_TOPMOST,
    STATESCOPE_OBSCURED,
    STATESCOPE_INACTIVE
} statescope_callback;

typedef enum statescope_phase {
    STATESCOPE_INPUT,
    STATESCOPE_SIMULATE,
    STATESCOPE_ANIMATE,
    STATESCOPE_RENDER
} statescope_phase;

/* What a recipe returns. AGAIN asks to be called next frame too. */
enum { STATESCOPE_REFUSE = 0, STATESCOPE_DONE = 1, STATESCOPE_AGAIN = 2 };

/* The layout of a picture's pixels, four bytes each: a byte order, optionally or-ed with BOTTOM_UP. */
enum { STATESCOPE_RGBA = 0, STATESCOPE_BGRA = 1, STATESCOPE_BOTTOM_UP = 2 };

#ifndef STATESCOPE_DISABLE

/* ---- Machines ---- */

/* Each call makes an instance; instances that share a name are drawn as one graph. Closing one, or
 * exiting, is no transition: its last stack stays on record. */
STATESCOPE_API statescope_machine* statescope_open(const char* name);
STATESCOPE_API void statescope_close(statescope_machine* m);

/* Once a frame. 1: run the frame. 0: paused, so skip input and update but keep the window alive. */
STATESCOPE_API int statescope_tick(void);

/* ---- Changes: call right after the change, before the states' own callbacks run ---- */

STATESCOPE_API void statescope_push(statescope_machine* m, const char* state);
STATESCOPE_API void statescope_pop(statescope_machine* m);
/* Replaces the top only. */
STATESCOPE_API void statescope_replace(statescope_machine* m, const char* state);
/* Replaces the whole stack. */
STATESCOPE_API void statescope_switch_base(statescope_machine* m, const char* state);
/* Reports the whole stack, and the hook finds the difference. Cheap enough to call every frame. */
STATESCOPE_API void statescope_sync(statescope_machine* m, const statescope_entry* bottom_first,
                                    size_t count);

/* For updates that return the next state's ID. An ID whose state is not the current top is a transition;
 * report the first state's ID when activating it. An ID declared with a null state ("stay", "quit")
 * changes nothing. */
STATESCOPE_API void statescope_declare(statescope_machine* m, int id, const char* state);
STATESCOPE_API void statescope_returned(statescope_machine* m, int id);
/* Declares a state that has no ID, so that the graph shows it before its first visit. */
STATESCOPE_API void statescope_declare_state(statescope_machine* m, const char* state);

/* The same changes with an origin, which may be null. `statescope_change_at` makes any of the five
 * operations, and gives the new entry a token. */
STATESCOPE_API void statescope_change_at(statescope_machine* m, statescope_op op, const char* state,
                                         const void* token, const statescope_origin* origin);
STATESCOPE_API void statescope_sync_at(statescope_machine* m, const statescope_entry* bottom_first,
                                       size_t count, const statescope_origin* origin);
STATESCOPE_API void statescope_returned_at(statescope_machine* m, int id, const statescope_origin* origin);

/* ---- Optional evidence ---- */

/* A change was asked for. It is matched to a later change by its effect, not its kind, unless it was
 * refused. Returns the number to give to `statescope_refused`. */
STATESCOPE_API unsigned statescope_request(statescope_machine* m, statescope_op op, const char* state);
STATESCOPE_API unsigned statescope_request_at(statescope_machine* m, statescope_op op, const char* state,
                                              const statescope_origin* origin);
STATESCOPE_API void statescope_refused(statescope_machine* m, unsigned request);
STATESCOPE_API void statescope_refused_because(statescope_machine* m, unsigned request, const char* reason);

/* The game is calling a state's life-cycle callback. Report it before or after the change that it belongs
 * to, within the frame. Calling `statescope_lifecycle_end` when the callback returns times it. */
STATESCOPE_API void statescope_lifecycle(statescope_machine* m, const char* state, const void* token,
                                         statescope_callback callback);
STATESCOPE_API void statescope_lifecycle_end(statescope_machine* m);

/* A phase is about to reach a layer, counted from the bottom. `amount` is what that layer receives: the
 * player's input events (not network messages, which rightly pass a menu), or seconds. When a client asks
 * for times, a dispatch lasts until `statescope_dispatch_end`, else until the next dispatch or tick. */
STATESCOPE_API void statescope_dispatch(statescope_machine* m, size_t layer, statescope_phase phase,
                                        double amount);
STATESCOPE_API void statescope_dispatch_end(statescope_machine* m);

/* Sets a named value of a state, or of the machine when `state` is null. Call it as often as you like:
 * values are recorded at transitions and pauses, when they have changed. */
STATESCOPE_API void statescope_watch_number(statescope_machine* m, const char* state, const char* name,
                                            double value);
STATESCOPE_API void statescope_watch_text(statescope_machine* m, const char* state, const char* name,
                                          const char* value);

/* Ask after drawing a frame. 1: the top state has settled and has no picture yet, so hand one over. The
 * hook keeps a scaled-down copy. `pitch` is the bytes from one row to the next, or 0 for packed rows. */
STATESCOPE_API int statescope_wants_picture(statescope_machine* m);
STATESCOPE_API void statescope_picture(statescope_machine* m, const void* pixels, int width, int height,
                                       int pitch, int layout);

/* ---- Forcing a state ---- */

/* A named way to reach a state; a null `run` removes it. `argument` is "" if none was given. */
STATESCOPE_API void statescope_recipe(statescope_machine* m, const char* name,
                                      int (*run)(void* user, const char* argument), void* user);
/* A way to reach any stack of declared states, forced as "Gameplay/Pause"; a null `run` removes it. A
 * named recipe of the same spelling goes first. */
STATESCOPE_API void statescope_stack_recipe(statescope_machine* m,
                                            int (*run)(void* user, const char* const* bottom_first,
                                                       size_t count, const char* argument),
                                            void* user);
/* Where the game would enter its first state: runs the forced start. 0: none ran, so start as usual. */
STATESCOPE_API int statescope_start(statescope_machine* m);
/* `statescope_tick` runs the recipes of machines opened on its own thread. For any other machine its owner
 * calls this, once for each of its own frames. */
STATESCOPE_API void statescope_poll(statescope_machine* m);

#endif /* STATESCOPE_DISABLE */

#ifdef __cplusplus
}
#endif

#endif
