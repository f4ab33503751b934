#include "gui/menus/menu_keys.h"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QMenuBar>

#include <algorithm>
#include <array>

namespace inspector {
namespace {

bool hasKey(const QList<QAction*>& actions, const QKeySequence& key) {
    return std::ranges::any_of(actions, [&key](const QAction* action) {
        return action->isEnabled() && (action->shortcuts().contains(key) ||
                                       (action->menu() && hasKey(action->menu()->actions(), key)));
    });
}

bool isForText(const QKeyEvent& event) {
    const auto matches = [&event](QKeySequence::StandardKey key) { return event.matches(key); };
    return !(event.modifiers() & (Qt::ControlModifier | Qt::AltModifier)) ||
           std::ranges::any_of(std::array{QKeySequence::Copy, QKeySequence::Cut, QKeySequence::Paste,
                                          QKeySequence::Undo, QKeySequence::Redo, QKeySequence::SelectAll},
                               matches);
}

class MenuKeyFilter : public QObject {
public:
    explicit MenuKeyFilter(QMenuBar* bar) : QObject(bar), m_bar(bar) {}

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const auto& pressed = *static_cast<QKeyEvent*>(event);
        return !isForText(pressed) && hasKey(m_bar->actions(), pressed.keyCombination());
    }

private:
    QMenuBar* m_bar;
};

} // namespace

void preferMenuKeys(QMenuBar* bar) {
    auto* filter = new MenuKeyFilter(bar);
    QObject::connect(qApp, &QApplication::focusChanged, filter, [filter](QWidget* /*old*/, QWidget* now) {
        // In a dialog the menus' keys do nothing.
        if (now && !qobject_cast<QDialog*>(now->window()))
            now->installEventFilter(filter);
    });
}

} // namespace inspector
