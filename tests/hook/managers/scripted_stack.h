// A StateStack whose states log their callbacks and do what a test tells them to.
#pragma once

#include <statescope/state_stack.hpp>

#include <QStringList>

#include <map>

namespace testing {

using Keys = std::vector<int>;
using Stack = statescope::StateStack<Keys>;

class ScriptedState : public Stack::State {
public:
    explicit ScriptedState(QStringList& log) : m_log(log) {}

    void onActive(Stack::State* parent) override { note("active", parent ? parent->name().c_str() : "none"); }
    void onTopmost() override { note("topmost"); }
    void onObscured() override { note("obscured"); }
    void onInactive() override { note("inactive"); }

    void input(Keys& keys) override {
        note("input", QString::number(keys.size()));
        keys.resize(std::min(keys.size(), keysPassed));
    }
    void simulate(double& seconds) override {
        note("simulate", QString::number(seconds));
        seconds *= simulationRate;
    }
    void animate(double& seconds) override {
        note("animate", QString::number(seconds));
        seconds *= animationRate;
    }
    void render() override { note("render"); }
    bool renderIn(double elapsed) override {
        if (slideSeconds == 0)
            return Stack::State::renderIn(elapsed);
        note("in", QString::number(elapsed));
        return elapsed >= slideSeconds;
    }
    bool renderOut(double elapsed) override {
        if (slideSeconds > 0)
            note("out", QString::number(elapsed));
        return elapsed >= slideSeconds;
    }

    std::function<bool()> backgroundLoad() override { return load; }
    bool readyToEnter() override { return ready; }
    void onLoadFailed() override { note("failed"); }
    bool onForced(const char* argument) override {
        note("forced", argument);
        return forcible;
    }

    /// By callback: what to do the next time that it runs, and every time.
    std::map<std::string, std::function<void()>> once, always;
    size_t keysPassed = 99;
    double simulationRate = 1;
    double animationRate = 1;
    double slideSeconds = 0;
    std::function<bool()> load;
    bool ready = true;
    bool forcible = true;

private:
    void note(const char* callback, const QString& detail = {}) {
        m_log << (QString::fromStdString(name()) + ' ' + callback + ' ' + detail).trimmed();
        if (const auto action = once.extract(callback))
            action.mapped()();
        if (const auto action = always.find(callback); action != always.end())
            action->second();
    }

    QStringList& m_log;
};

struct ScriptedStack {
    explicit ScriptedStack(const char* name = "scripted") : stack(name) {}

    /// The callbacks since the last call, joined by commas.
    QString calls() { return std::exchange(log, {}).join(", "); }
    QString names() const {
        QStringList bottomFirst;
        for (const Stack::State* state : stack.states())
            bottomFirst << QString::fromStdString(state->name());
        return bottomFirst.join('/');
    }
    void pushQuietly(std::initializer_list<const char*> states) {
        for (const char* state : states)
            stack.push(state);
        log.clear();
    }

    QStringList log;
    Stack stack;
    ScriptedState& a = stack.add<ScriptedState>("A", log);
    ScriptedState& b = stack.add<ScriptedState>("B", log);
    ScriptedState& c = stack.add<ScriptedState>("C", log);
};

/// Holds a load until the test lets it go. Declare it after the stack, whose destructor waits for loads.
class Gate {
public:
    Gate() = default;
    Gate(const Gate&) = delete;
    ~Gate() { open(); }

    std::function<bool()> job(bool succeeds = true) const {
        return [isOpen = m_open, succeeds] {
            isOpen->wait(false);
            return succeeds;
        };
    }
    void open() {
        *m_open = true;
        m_open->notify_all();
    }

private:
    std::shared_ptr<std::atomic<bool>> m_open = std::make_shared<std::atomic<bool>>(false);
};

} // namespace testing
