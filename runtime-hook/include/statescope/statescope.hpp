// The hook for C++17 games that have their own state manager. docs/guide/hooking.md leads to an example of
// each shape of manager.
//
//     statescope::Machine machine{"screens"};
//     ...
//     m_stack.push_back(std::move(state));
//     machine.sync(m_stack);                  // after each change, or simply once a frame
//     ...
//     if (statescope::tick())
//         update();
//
// Wherever a state is asked for, give any of: text; an enum; an integer; an object; a raw or smart pointer
// to one. Its name is that of `stateName(state)` if the game defines one beside the type, else of
// `state.stateName()`, else the enumerator or the object's dynamic class.
//
// Needs neither exceptions nor, unless classes name themselves, RTTI. With STATESCOPE_DISABLE it does
// nothing.
#pragma once

#include "standard.hpp"

#ifdef STATESCOPE_HAS_CPP17

#include "state_names.hpp"
#include "statescope.h"

#include <cstdio>
#include <functional>
#include <iterator>
#include <vector>

// Keeps the two builds of these classes apart in a program that has both.
#ifdef STATESCOPE_DISABLE
#define STATESCOPE_BUILD unhooked
#else
#define STATESCOPE_BUILD hooked
#endif

// Even an unoptimised build must hold no symbol that mentions the C API once it is compiled out.
#if defined(STATESCOPE_DISABLE) && defined(__GNUC__)
#define STATESCOPE_THIN __attribute__((always_inline))
#else
#define STATESCOPE_THIN
#endif

/// The default for an Origin parameter: the line that calls the function.
#define STATESCOPE_CALLER ::statescope::Origin(nullptr, __builtin_FILE(), __builtin_LINE())

namespace statescope {
inline namespace STATESCOPE_BUILD {

/// Who asked, and why. Where one is expected, pass a reason or nothing: the file and line fill themselves in.
/// It points to the reason and does not copy it.
struct Origin {
    constexpr Origin(const char* why = nullptr, const char* inFile = __builtin_FILE(),
                     int atLine = __builtin_LINE())
        : reason(why), file(inFile), line(atLine) {}
    Origin(const std::string& why, const char* inFile = __builtin_FILE(), int atLine = __builtin_LINE())
        : Origin(why.c_str(), inFile, atLine) {}

    const char* reason;
    const char* file;
    int line;
};

/// The name under which the game is listed. Call it before the first machine is made.
STATESCOPE_THIN inline void setName(const char* game) {
    statescope_set_name(game);
}
STATESCOPE_THIN inline void setName(const std::string& game) {
    setName(game.c_str());
}

/// Of the hook's library.
STATESCOPE_THIN inline const char* version() {
    return statescope_version();
}

/// Once a frame. False: paused, so skip input and update but keep the window alive.
STATESCOPE_THIN inline bool tick() {
    return statescope_tick() != 0;
}

/// A line on the timeline, from any thread.
STATESCOPE_THIN inline void log(const char* text) {
    statescope_log(text);
}
STATESCOPE_THIN inline void log(const std::string& text) {
    log(text.c_str());
}

/// What the player just did, as in "Escape". It labels the arrow of a change that follows with no reason.
STATESCOPE_THIN inline void input(const char* text) {
    statescope_input(text);
}
STATESCOPE_THIN inline void input(const std::string& text) {
    input(text.c_str());
}

/// The game is dying of an error: its end is a crash with this message, even through exit().
STATESCOPE_THIN inline void failed(const char* message) {
    statescope_failed(message);
}
STATESCOPE_THIN inline void failed(const std::string& message) {
    failed(message.c_str());
}

/// In a recipe or an onForced(): `return statescope::refuseRecipe("no such level")` is `return false`, and
/// tells the user why.
STATESCOPE_THIN inline bool refuseRecipe(const char* reason) {
    return statescope_refuse_recipe(reason) != 0;
}
STATESCOPE_THIN inline bool refuseRecipe(const std::string& reason) {
    return refuseRecipe(reason.c_str());
}

#ifdef STATESCOPE_HAS_RTTI
/// What objects of a class are called unless they name themselves: to declare a state, or name its recipe,
/// where a factory is registered and no object exists yet.
template <class Class>
std::string className() {
    return detail::Namer::nameOfClass<Class>();
}
#endif

/// Times a callback or a phase, until the end of its scope.
class [[nodiscard]] Timed {
public:
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;
    ~Timed() {
        if (m_isPhase)
            statescope_dispatch_end(m_handle);
        else
            statescope_lifecycle_end(m_handle);
    }

private:
    friend class Machine;
    STATESCOPE_THIN Timed(statescope_machine* handle, bool isPhase) : m_handle(handle), m_isPhase(isPhase) {}

    statescope_machine* m_handle;
    bool m_isPhase;
};

/// One instance of a named machine, open while the object lives. The members follow statescope.h.
class Machine {
public:
    STATESCOPE_THIN explicit Machine(const char* name) : m_handle(statescope_open(name)) {}
    explicit Machine(const std::string& name) : Machine(name.c_str()) {}
    Machine(Machine&& other) noexcept { swap(other); }
    Machine& operator=(Machine&& other) noexcept {
        Machine(std::move(other)).swap(*this);
        return *this;
    }
    ~Machine() { statescope_close(m_handle); }

    /// For calls to the C API.
    statescope_machine* handle() const { return m_handle; }

    /// Before the machine's first change.
    STATESCOPE_THIN void setShape(statescope_shape shape) { statescope_set_shape(m_handle, shape); }
    void setLabel(const char* label) { statescope_set_label(m_handle, label); }
    void setLabel(const std::string& label) { setLabel(label.c_str()); }
    /// This instance lives inside that state of `parent`.
    template <class State>
    void setParent(const Machine& parent, const State& state) {
        statescope_set_parent(m_handle, parent.m_handle, nameFor(state));
    }

    // ---- Changes: call right after the change, before the states' own callbacks run ----

    /// Reports the whole stack: a container, bottom first, or a std::stack. A null entry is named "(null)".
    /// A lone state is a stack of one, and a lone null pointer an empty one. An unchanged stack allocates
    /// nothing.
    template <class States>
    void sync(const States& states, Origin origin = STATESCOPE_CALLER) {
        sync(
            states, [](const auto& state) -> const auto& { return state; }, origin);
    }

    /// The same, named by what `nameOf(entry)` returns: anything that can stand for a state.
    template <class States, class NameOf,
              class = std::enable_if_t<!std::is_convertible_v<const NameOf&, Origin>>>
    void sync([[maybe_unused]] const States& states, [[maybe_unused]] const NameOf& nameOf,
              [[maybe_unused]] Origin origin = STATESCOPE_CALLER) {
#ifndef STATESCOPE_DISABLE
        m_entries.clear();
        collect(states, nameOf);
        const statescope_origin from = toC(origin);
        statescope_sync_at(m_handle, m_entries.data(), m_entries.size(), &from);
#endif
    }

    template <class State>
    void push(const State& state, Origin origin = STATESCOPE_CALLER) {
        change(STATESCOPE_PUSH, state, detail::tokenOf(state), origin);
    }
    void pop(Origin origin = STATESCOPE_CALLER) {
        change(STATESCOPE_POP, nullptr, nullptr, origin);
    }
    template <class State>
    void replace(const State& state, Origin origin = STATESCOPE_CALLER) {
        change(STATESCOPE_REPLACE, state, detail::tokenOf(state), origin);
    }
    template <class State>
    void switchBase(const State& state, Origin origin = STATESCOPE_CALLER) {
        change(STATESCOPE_SWITCH_BASE, state, detail::tokenOf(state), origin);
    }
    void clear(Origin origin = STATESCOPE_CALLER) {
        change(STATESCOPE_CLEAR, nullptr, nullptr, origin);
    }

    /// Any of the five operations, with a token of the caller's choice.
    template <class State>
    STATESCOPE_THIN void change(statescope_op op, const State& state, const void* token,
                                Origin origin = STATESCOPE_CALLER) {
        const statescope_origin from = toC(origin);
        statescope_change_at(m_handle, op, nameFor(state), token, &from);
    }

    /// Shows a state on the graph before its first visit. An enumerator is also declared as its own ID.
    template <class State>
    void declare(const State& state) {
        if constexpr (std::is_enum_v<State>)
            declare(state, state);
        else
            statescope_declare_state(m_handle, nameFor(state));
    }
    /// Says which state an ID stands for; nullptr for an ID such as "stay" or "quit".
    template <class Id, class State>
    void declare(Id id, const State& state) {
        statescope_declare(m_handle, static_cast<int>(id), nameFor(state));
    }
    /// Hands the ID back, so that it can wrap a call: `next = machine.returned(state->update())`.
    template <class Id>
    Id returned(Id id, Origin origin = STATESCOPE_CALLER) {
        const statescope_origin from = toC(origin);
        statescope_returned_at(m_handle, static_cast<int>(id), &from);
        return id;
    }

    // ---- Optional evidence ----

    /// Says which level or which shop the top visit is: text, an integer or an enumerator.
    template <class Value>
    void detail(const Value& value) {
        statescope_detail(m_handle, nameFor(value, m_valueText));
    }

    /// `state` is nullptr for a pop or a clear. Returns the number to give to refused().
    template <class State>
    STATESCOPE_THIN unsigned request(statescope_op op, const State& state,
                                     Origin origin = STATESCOPE_CALLER) {
        const statescope_origin from = toC(origin);
        return statescope_request_at(m_handle, op, nameFor(state), &from);
    }
    void refused(unsigned request, const char* reason = nullptr) {
        statescope_refused_because(m_handle, request, reason);
    }

    /// Keep the result in scope while the callback runs.
    template <class State>
    STATESCOPE_THIN Timed lifecycle(const State& state, statescope_callback callback) {
        return lifecycle(state, detail::tokenOf(state), callback);
    }
    template <class State>
    STATESCOPE_THIN Timed lifecycle(const State& state, const void* token, statescope_callback callback) {
        statescope_lifecycle(m_handle, nameFor(state), token, callback);
        return {m_handle, false};
    }
    /// Keep the result in scope while the phase runs.
    STATESCOPE_THIN Timed dispatch(size_t layer, statescope_phase phase, double amount = 1) {
        statescope_dispatch(m_handle, layer, phase, amount);
        return {m_handle, true};
    }

    /// Sets a value of the machine: a number, text or an enumerator.
    template <class Value>
    void watch(const char* name, const Value& value) {
        watch(nullptr, name, value);
    }
    /// Sets a value of one state.
    template <class State, class Value>
    void watch(const State& state, const char* name, const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>)
            statescope_watch_number(m_handle, nameFor(state), name, static_cast<double>(value));
        else
            statescope_watch_text(m_handle, nameFor(state), name, nameFor(value, m_valueText));
    }

    bool wantsPicture() const {
        return statescope_wants_picture(m_handle) != 0;
    }
    void picture(const void* pixels, int width, int height, int pitch = 0, int layout = STATESCOPE_RGBA) {
        statescope_picture(m_handle, pixels, width, height, pitch, layout);
    }

    // ---- Forcing a state ----

    /// `run` takes nothing, or the argument as text. It returns nothing (done), a bool (false refuses), or
    /// one of STATESCOPE_REFUSE, _DONE and _AGAIN. An exception that escapes it is a refusal, with its
    /// message as the reason.
    template <class Run>
    void recipe([[maybe_unused]] const char* name, [[maybe_unused]] Run&& run) {
#ifndef STATESCOPE_DISABLE
        if (name)
            statescope_recipe(m_handle, name, &Recipe::runNamed, keepNamed(name, std::forward<Run>(run)));
#endif
    }
    template <class Run>
    void recipe(const std::string& name, Run&& run) {
        recipe(name.c_str(), std::forward<Run>(run));
    }
    /// The same for one that works only as the game starts.
    template <class Run>
    void startOnlyRecipe([[maybe_unused]] const char* name, [[maybe_unused]] Run&& run) {
#ifndef STATESCOPE_DISABLE
        if (name)
            statescope_start_only_recipe(m_handle, name, &Recipe::runNamed,
                                         keepNamed(name, std::forward<Run>(run)));
#endif
    }
    template <class Run>
    void startOnlyRecipe(const std::string& name, Run&& run) {
        startOnlyRecipe(name.c_str(), std::forward<Run>(run));
    }
    void removeRecipe(const std::string& name) {
        removeRecipe(name.c_str());
    }
    void removeRecipe([[maybe_unused]] const char* name) {
#ifndef STATESCOPE_DISABLE
        if (!name)
            return;
        statescope_recipe(m_handle, name, nullptr, nullptr);
        forget(name, false);
#endif
    }

    /// A way to reach any stack of declared states. `run` takes their names, bottom first, as a
    /// std::vector<std::string>, then the argument, and returns as a recipe does.
    template <class Run>
    void stackRecipe([[maybe_unused]] Run&& run) {
#ifndef STATESCOPE_DISABLE
        Recipe* added = keep(
            "", true, [call = std::forward<Run>(run)](const Names& states, const char* argument) mutable {
                return outcome(call, states, argument);
            });
        statescope_stack_recipe(m_handle, &Recipe::runStack, added);
#endif
    }

    /// Where the game would enter its first state: runs the forced start. False: none ran, so start as usual.
    bool start() {
        return statescope_start(m_handle) != 0;
    }
    /// Runs recipes, for a machine that was not opened on the thread that calls tick().
    void poll() {
        statescope_poll(m_handle);
    }

    /// Whether one of this machine's recipes is running.
    bool inRecipe() const {
#ifndef STATESCOPE_DISABLE
        for (const auto& known : m_recipes) {
            if (known->running)
                return true;
        }
#endif
        return false;
    }

private:
    STATESCOPE_THIN static statescope_origin toC(const Origin& origin) {
        return {origin.file, origin.line, origin.reason};
    }

    template <class State>
    const char* nameFor(const State& state) {
        return nameFor(state, m_stateText);
    }
    template <class State>
    const char* nameFor([[maybe_unused]] const State& state, [[maybe_unused]] std::string& buffer) {
#ifndef STATESCOPE_DISABLE
        if constexpr (std::is_convertible_v<const State&, const char*>)
            return state;
        else
            return m_namer.name(state, buffer);
#else
        return nullptr;
#endif
    }

    void swap(Machine& other) noexcept {
        std::swap(m_handle, other.m_handle);
#ifndef STATESCOPE_DISABLE
        m_recipes.swap(other.m_recipes);
#endif
    }

#ifndef STATESCOPE_DISABLE
    using Names = std::vector<std::string>;

    struct Recipe : std::enable_shared_from_this<Recipe> {
        static int runNamed(void* user, const char* argument) { return runStack(user, nullptr, 0, argument); }
        static int runStack(void* user, const char* const* states, size_t count, const char* argument) {
            // A recipe may remove or replace itself.
            const auto self = static_cast<Recipe*>(user)->shared_from_this();
            self->running = true;
            int result = STATESCOPE_REFUSE;
#ifdef __cpp_exceptions
            try {
                result = self->run(Names(states, states + count), argument);
            } catch (const std::exception& error) {
                refuseRecipe(error.what());
            } catch (const std::string& message) {
                refuseRecipe(message);
            } catch (const char* message) {
                refuseRecipe(message);
            } catch (...) {
                refuseRecipe("it threw an exception");
            }
#else
            result = self->run(Names(states, states + count), argument);
#endif
            self->running = false;
            return result;
        }

        std::string name;
        bool anyStack = false;
        bool running = false;
        std::function<int(const Names&, const char*)> run;
    };

    template <class Run, class... Arguments>
    static int outcome(Run& run, const Arguments&... arguments) {
        if constexpr (std::is_void_v<std::invoke_result_t<Run&, const Arguments&...>>) {
            run(arguments...);
            return STATESCOPE_DONE;
        } else {
            return static_cast<int>(run(arguments...));
        }
    }

    Recipe* keep(const char* name, bool anyStack, std::function<int(const Names&, const char*)> run) {
        auto added = std::make_shared<Recipe>();
        added->name = name;
        added->anyStack = anyStack;
        added->run = std::move(run);
        forget(name, anyStack);
        return m_recipes.emplace_back(std::move(added)).get();
    }

    template <class Run>
    Recipe* keepNamed(const char* name, Run&& run) {
        return keep(name, false, [call = std::forward<Run>(run)](const Names&, const char* argument) mutable {
            if constexpr (std::is_invocable_v<Run&, const char*>)
                return outcome(call, argument);
            else
                return outcome(call);
        });
    }

    void forget(const char* name, bool anyStack) {
        for (auto known = m_recipes.begin(); known != m_recipes.end(); ++known) {
            if ((*known)->anyStack == anyStack && (*known)->name == name) {
                m_recipes.erase(known);
                return;
            }
        }
    }

    template <class T>
    using Range = decltype(std::begin(std::declval<const T&>()));
    template <class T>
    using Adaptor = typename T::container_type;

    template <class States, class NameOf>
    void collect(const States& states, const NameOf& nameOf) {
        if constexpr (!detail::kIsText<States> && detail::kCompiles<Range, States>) {
            for (const auto& state : states)
                addEntry(state, nameOf);
        } else if constexpr (detail::kCompiles<Adaptor, States>) {
            // The standard gives an adaptor's container to derived classes, as `c`.
            struct Inside : States {
                static const auto& of(const States& adaptor) { return adaptor.*&Inside::c; }
            };
            collect(Inside::of(states), nameOf);
        } else if (!isNull(states)) {
            addEntry(states, nameOf);
        }
    }

    template <class State>
    static bool isNull([[maybe_unused]] const State& state) {
        if constexpr (detail::kIsPointer<State> || std::is_pointer_v<State>)
            return !state;
        else
            return false;
    }

    template <class State, class NameOf>
    void addEntry(const State& state, const NameOf& nameOf) {
        if (isNull(state)) {
            m_entries.push_back({detail::kNullName, nullptr});
            return;
        }
        while (m_entryTexts.size() <= m_entries.size())
            m_entryTexts.push_back(std::make_unique<std::string>());
        std::string& text = *m_entryTexts[m_entries.size()];
        const auto& named = nameOf(state);
        const char* name = m_namer.name(named, text);
        // What a naming function returned by value is gone before the hook reads it.
        if (!std::is_reference_v<decltype(nameOf(state))> && name != text.c_str())
            name = text.assign(name).c_str();
        const void* token = detail::kIsPointer<State> ? detail::tokenOf(state) : detail::tokenOf(named);
        m_entries.push_back({name, token});
    }

    detail::Namer m_namer;
    std::vector<statescope_entry> m_entries;
    std::vector<std::unique_ptr<std::string>> m_entryTexts;
    std::vector<std::shared_ptr<Recipe>> m_recipes;
#endif

    statescope_machine* m_handle = nullptr;
    std::string m_stateText;
    std::string m_valueText;
};

} // namespace STATESCOPE_BUILD
} // namespace statescope

#endif
