// Turns captured call stacks into functions and lines, with llvm-symbolizer or addr2line.
#pragma once

#include "history/history.h"

#include <QThreadPool>

#include <atomic>
#include <functional>
#include <map>

namespace inspector {

struct SourceFrame {
    /// Demangled. Empty if it is not known; so is `file`.
    std::string function;
    std::string file;
    uint32_t line = 0;
    CallFrame call;
};

/// "PauseMenu::choose at pause_menu.cpp:57", or "libgame.so+0x1a2b" where nothing more is known.
std::string describe(const SourceFrame& frame);

/// "Stack<…>::push", for a demangled "void Stack<std::string, 4>::push(int)".
std::string briefFunction(const std::string& function);

/// It is in the C or C++ runtime, a sanitizer, or a library or header of the system.
bool isSystemCode(const SourceFrame& frame);

struct CallStack {
    /// Innermost first, with inlined calls, and without the hook's and the state managers' own frames.
    std::vector<SourceFrame> frames;
    /// Why some are bare addresses, and what to do: no tool installed, no debug information, a missing or
    /// rebuilt file. Empty if all is well.
    std::string problem;
    /// The first frame called one of the ready-made managers, rather than the hook.
    bool throughOurManager = false;
};

/// Runs the tool in the background, and remembers its answers for as long as a module's file is unchanged.
class Symbolizer : public QObject {
public:
    explicit Symbolizer(QObject* parent = nullptr);
    ~Symbolizer() override { m_closing = true; }

    /// `done` is called once, from the event loop, unless `receiver` or the symbolizer is destroyed first.
    /// A module that is newer than the game's start was rebuilt, and is left as addresses.
    void resolve(const std::vector<CallFrame>& calls, const GameInfo& game, QObject* receiver,
                 std::function<void(const CallStack&)> done);

private:
    /// By address: a frame for each inlined call.
    using Symbols = std::map<uint64_t, std::vector<SourceFrame>>;
    struct Module {
        int64_t modifiedUnixNs = -1;
        Symbols symbols;
    };
    /// These two run on the worker.
    CallStack stackOf(const std::vector<CallFrame>& calls, int64_t startedUnixNs);
    /// Adds the symbols of the calls that are in the module at `path`. Returns what went wrong, if anything.
    std::string lookUp(const std::string& path, const std::vector<CallFrame>& calls, int64_t startedUnixNs);

    std::map<std::string, Module> m_modules;
    std::atomic<bool> m_closing = false;
    /// One thread, which alone uses m_modules. It is last, since its destructor waits for that thread.
    QThreadPool m_worker;
};

} // namespace inspector
