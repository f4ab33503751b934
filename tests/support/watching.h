// Short ways for tests to wait on sources and to look at them.
#pragma once

#include "history/queries.h"
#include "sources/game/game_source.h"
#include "support/histories.h"
#include "words/labels.h"

namespace testing {

/// "Menu/Pause": the present stack of a machine's main instance.
inline QString stackOf(const inspector::Source& source, std::string_view name = "screens") {
    return stackOfMachine(*source.history(), name);
}

[[nodiscard]] inline bool reaches(const inspector::Source& source, const QString& stack) {
    return eventually([&] { return stackOf(source) == stack; });
}

[[nodiscard]] inline bool ends(const inspector::Source& source) {
    return eventually([&] { return source.isOver(); });
}

/// A source that has caught up with the game.
inline std::unique_ptr<inspector::GameSource> attachTo(const Process& game) {
    auto source = inspector::GameSource::attach(game.pid());
    if (!eventually([&] { return source->stage() != inspector::Source::Stage::Loading; }))
        qFatal("the source never caught up");
    return source;
}

/// Pass it as a command's `done`, then wait() for the answer.
class Pending {
public:
    operator inspector::GameSource::Done() const {
        return [answer = m_answer](const inspector::Answer& given) { *answer = given; };
    }
    bool answered() const { return m_answer->has_value(); }
    /// "ok", or the error. It is then ready for the next command.
    QString wait() {
        if (!eventually([this] { return answered(); }))
            return "no answer";
        const inspector::Answer answer = std::exchange(*m_answer, std::nullopt).value_or(inspector::Answer{});
        return answer.ok ? "ok" : answer.message;
    }

private:
    std::shared_ptr<std::optional<inspector::Answer>> m_answer =
        std::make_shared<std::optional<inspector::Answer>>();
};

} // namespace testing
