// Runs `statescope`, and reads the JSON that it prints.
#pragma once

#include "support/puppets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace testing {

inline Finished statescope(const QStringList& arguments, const QByteArray& input = {}) {
    return run(program("statescope"), arguments, input, {"SDL_VIDEODRIVER=dummy"});
}

inline QJsonValue jsonOf(const QByteArray& text) {
    const QJsonDocument document = QJsonDocument::fromJson(text);
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

/// "Menu/Pause"
inline QString pathOf(const QJsonValue& stack) {
    return stack.toVariant().toStringList().join('/');
}

/// The first object of an array that has this value under this key.
inline QJsonValue entryWith(const QJsonValue& array, const QString& key, const QJsonValue& value) {
    for (QJsonValue entry : array.toArray()) {
        if (entry[key] == value)
            return entry;
    }
    return QJsonValue::Undefined;
}

/// `statescope debug --json`, a command at a time.
class Debugger : public Process {
public:
    explicit Debugger(const Process& game, const QStringList& more = {})
        : Process(program("statescope"), QStringList{"debug", "--json", "--pid", game.pidText()} + more) {}

    QJsonValue ask(const QByteArray& command) {
        write(command);
        return jsonOf(nextLine());
    }
    /// The stack of "screens" that the command answers with, or its error.
    QString stackAfter(const QByteArray& command) {
        const QJsonValue answer = ask(command);
        return answer["ok"].toBool() ? pathOf(answer["stacks"]["screens"])
                                     : "error: " + answer["error"].toString();
    }
};

} // namespace testing
