#include "debugger/manager_frames.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace inspector {
namespace {

/// In small letters: "push", "state" for `pushState` and `push_state`.
QStringList wordsOf(const QString& name) {
    static const QRegularExpression boundary("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
    QStringList words = name.split(boundary, Qt::SkipEmptyParts);
    for (QString& word : words)
        word = word.toLower();
    return words;
}

bool isStackVerb(const QString& word) {
    static const QStringList verbs{"push", "pop", "replace", "switch", "change", "goto", "transition"};
    return verbs.contains(word);
}

bool isStateNoun(const QString& word) {
    static const QStringList nouns{"state", "states", "gamestate", "screen", "screens",
                                   "scene", "scenes", "mode",      "stack"};
    return nouns.contains(word);
}

/// A frame's function, in the parts that are compared. A lambda counts as the function that holds it.
struct Code {
    /// Its class or namespace, and the last name of that.
    QString scope;
    QString owner;
    QString name;
    QStringList words;
    /// Without the folder and the ending, which a header and its source differ in.
    QString file;

    explicit Code(const SourceFrame& frame) {
        static const QRegularExpression inner(
            "::(\\{lambda|'lambda|\\$_\\d).*| \\[clone.*|\\.(part|isra|constprop|cold)\\b.*");
        static const QRegularExpression decoration("<…>|\\[abi:\\w+\\]");
        const std::string outer = QString::fromStdString(frame.function).remove(inner).toStdString();
        const QString whole = QString::fromStdString(briefFunction(outer)).remove(decoration);
        scope = whole.section("::", 0, -2);
        owner = scope.section("::", -1);
        name = whole.section("::", -1);
        words = wordsOf(name);
        file = QString::fromStdString(frame.file).replace('\\', '/').section('/', -1).section('.', 0, 0);
    }

    bool isMain() const { return scope.isEmpty() && (name == "main" || name == "SDL_main"); }
    /// A demangled name does not say whether its scope is a class.
    bool isMethod() const { return !owner.isEmpty() && owner[0].isUpper(); }
    bool hasStackVerb() const { return std::ranges::any_of(words, isStackVerb); }

    /// Its name says that it changes the state, and not to which: `requestStackPush`, `set_screen`.
    bool isWrapper() const {
        static const QStringList verbs{"set", "go", "request", "queue", "enter", "show", "open"};
        static const QStringList fillers{"to", "top", "next", "new", "current", "all", "do", "impl"};
        const auto isVerb = [](const QString& word) { return verbs.contains(word); };
        const auto isPlain = [&](const QString& word) {
            return isStackVerb(word) || isStateNoun(word) || isVerb(word) || fillers.contains(word);
        };
        return std::ranges::all_of(words, isPlain) &&
               (hasStackVerb() ||
                (std::ranges::any_of(words, isVerb) && std::ranges::any_of(words, isStateNoun)));
    }
};

/// "pausemenu" for `PauseMenuState` and `ui::pause_menu`.
QString keyOf(const QString& name) {
    QStringList words = wordsOf(name.section("::", -1));
    words.removeIf(isStateNoun);
    return words.join(QString());
}

class ManagerFinder {
public:
    ManagerFinder(const CallStack& calls, const std::vector<std::string>& states) : m_calls(calls) {
        for (const SourceFrame& frame : calls.frames)
            m_code.emplace_back(frame);
        for (const std::string& state : states)
            m_states += keyOf(QString::fromStdString(state));
        m_states.removeAll(QString());
    }

    size_t count() const {
        if (m_code.empty() || !beginsInManager())
            return 0;
        size_t end = 1;
        while (end < m_code.size() && continuesManager(end))
            ++end;
        return end;
    }

private:
    /// A method of a state's class, or a function such as `menu_update` or `open_pause`.
    bool isStateCode(const Code& code) const {
        if (code.isMethod())
            return m_states.contains(keyOf(code.owner));
        for (qsizetype cut = 1; cut <= code.words.size(); ++cut) {
            if (m_states.contains(keyOf(code.words.first(cut).join('_'))) ||
                m_states.contains(keyOf(code.words.last(cut).join('_'))))
                return true;
        }
        return false;
    }

    bool beginsInManager() const {
        const Code& first = m_code[0];
        if (first.isWrapper())
            return true;
        // A manager may share its name with a state: `game_push`, where there is a state Game.
        return !m_calls.throughOurManager && !first.isMain() && (first.hasStackVerb() || !isStateCode(first));
    }

    /// A file that has main(), or the outermost of the game's frames, is the game rather than its manager.
    bool isWholeGame(const QString& file) const {
        for (size_t i = m_code.size(); i-- > 0;) {
            if (!isSystemCode(m_calls.frames[i]))
                return m_code[i].file == file;
        }
        return false;
    }

    /// A wrapper's class or file has other business, unless it is also the first frame's.
    bool continuesManager(size_t index) const {
        const Code& code = m_code[index];
        if (code.isMain() || isSystemCode(m_calls.frames[index]))
            return false;
        if (code.isWrapper())
            return true;
        if (m_calls.throughOurManager)
            return false;
        const Code& first = m_code[0];
        const bool isSameFile = !first.file.isEmpty() && code.file == first.file;
        const bool isOwnFile = isSameFile && !isWholeGame(first.file);
        if (isStateCode(code) && !code.hasStackVerb())
            return false;
        if (isOwnFile)
            return true;
        if (!first.scope.isEmpty())
            return code.scope == first.scope && (first.isMethod() || isSameFile);
        // What C has for a class: `sm_apply` and `sm_push`.
        return code.scope.isEmpty() && first.words.size() > 1 && code.words.size() > 1 &&
               code.words[0] == first.words[0];
    }

    const CallStack& m_calls;
    std::vector<Code> m_code;
    QStringList m_states;
};

} // namespace

size_t countManagerFrames(const CallStack& calls, const std::vector<std::string>& states) {
    return ManagerFinder(calls, states).count();
}

} // namespace inspector
