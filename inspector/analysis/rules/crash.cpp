// `crash`: the game did not exit normally.
#include "analysis/rules/rule.h"
#include "history/evidence.h"
#include "words/labels.h"
#include "words/transition_text.h"

namespace inspector {
namespace {

bool isFault(int signal) {
    const std::string name = signalName(signal);
    return name == "SIGSEGV" || name == "SIGABRT" || name == "SIGBUS" || name == "SIGFPE" ||
           name == "SIGILL" || name == "SIGSYS" || name == "SIGTRAP";
}

class Crash : public Rule {
    void onEnd() const override {
        if (history().ending != Ending::Crashed)
            return;
        Report found{history().now};
        found.doubtful = !history().failure && !isFault(history().signal);
        found.message = "The game " + cause();
        if (!found.message.ends_with('.'))
            found.message += '.';
        if (history().transitions().empty()) {
            found.instance = mainInstance(history(), mainMachine(history()));
            found.message += " It had made no transition.";
        } else {
            found.transition = history().transitions().size() - 1;
            const Transition& last = history().transitions().back();
            found.instance = last.instance;
            found.states = {stateOf(history(), last.after)};
            found.context = askingContext(history(), found.transition);
            found.message += " Its last transition was " +
                             kindAndTransitionText(history(), found.transition) + ", in " +
                             frameText(last.frame) + '.';
        }
        found.message += pendingRequests();
        context().report(std::move(found));
    }

    std::string cause() const {
        const int signal = history().signal;
        if (history().failure)
            return failureText(history()) + (isFault(signal) ? " (" + signalName(signal) + ')' : "");
        if (signal == 0)
            return "ended without a normal exit; it crashed or was killed";
        return (isFault(signal) ? "died of " : "was stopped by ") + signalName(signal);
    }

    std::string pendingRequests() const {
        constexpr size_t kNamed = 5;
        std::vector<std::string> named;
        size_t count = 0;
        for (Index instance = 0; instance < history().instances().size(); ++instance) {
            for (const Index request : context().queue(instance)) {
                if (++count <= kNamed)
                    named.push_back(requestText(history().request(request)));
            }
        }
        if (count > kNamed)
            named.push_back("and " + formatCount(count - kNamed) + " more");
        return count == 0 ? "" : " Still pending: " + joined(named, ", ") + '.';
    }
};

} // namespace

const RuleFactory makeCrash = makeRule<Crash>;

} // namespace inspector
