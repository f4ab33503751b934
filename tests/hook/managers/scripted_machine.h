// A StateMachine whose states log their callbacks and return what a test tells them to.
#pragma once

#include <statescope/state_machine.hpp>

#include <QStringList>

namespace testing {

enum class Id { A = 10, B = 20, C = 30, Unregistered = 99 };

class ReturningState : public statescope::MachineState<Id> {
public:
    explicit ReturningState(QStringList& log) : m_log(log) {}

    void initialise() override { note("initialise"); }
    void onActive() override {
        note("active");
        if (whenActive)
            whenActive();
    }
    void onInactive() override { note("inactive"); }
    Id update(double seconds) override {
        note("update " + QString::number(seconds));
        return next ? std::exchange(next, {})() : id();
    }
    void render() override { note("render"); }
    bool onForced(const char* argument) override {
        note(QString("forced ") + argument);
        return forcible;
    }

    /// Runs as the next update.
    std::function<Id()> next;
    std::function<void()> whenActive;
    bool forcible = true;

private:
    void note(const QString& what) { m_log << QString::fromStdString(name()) + ' ' + what; }

    QStringList& m_log;
};

struct ScriptedMachine {
    explicit ScriptedMachine(const char* name = "scripted") : machine(name) {}

    /// The callbacks since the last call, joined by commas.
    QString calls() { return std::exchange(log, {}).join(", "); }

    QStringList log;
    statescope::StateMachine<Id> machine;
    ReturningState& a = machine.add<ReturningState>(Id::A, "A", log);
    ReturningState& b = machine.add<ReturningState>(Id::B, "B", log);
    ReturningState& c = machine.add<ReturningState>(Id::C, "C", log);
};

} // namespace testing
