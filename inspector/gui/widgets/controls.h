// The small widgets and actions that the window's parts share. Any text given to them stays plain text.
#pragma once

#include <QKeySequence>
#include <QLabel>

#include <functional>

class QComboBox;
class QDialog;
class QFormLayout;
class QMenu;
class QToolButton;
class QVBoxLayout;

namespace inspector {

class Settings;

/// One line that is elided where there is too little room, and then has its whole text as a tooltip. `name`
/// is its object name, and `tone` is as for newLabel().
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* name = "", const char* tone = nullptr,
                         Qt::TextElideMode where = Qt::ElideRight);

    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode m_where;
};

/// `name` is its object name.
template <class Widget>
Widget* named(const char* name, const QString& accessibleName) {
    auto* widget = new Widget;
    widget->setObjectName(name);
    widget->setAccessibleName(accessibleName);
    return widget;
}
/// It wraps. `tone` is "muted", "warning", "error" or null.
QLabel* newLabel(const QString& text = {}, const char* tone = nullptr);
/// With no margins and no spacing.
QVBoxLayout* newTightColumn(QWidget* parent);
/// Sets a property that the style sheet looks at.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);

/// Users' text for a menu or button: on one line, of bounded length, and with no mnemonic.
QString menuText(const std::string& text, int longest = 60);
inline QString menuText(const QString& text, int longest = 60) {
    return menuText(text.toStdString(), longest);
}
/// `name` is the action's object name. The tooltip gives the first key.
QAction* addCommand(QMenu* menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                    const std::function<void()>& run);
void makeCheckable(QAction* action, bool checked);
/// Returns a function that runs `run` after `delayMs`, once however often it is called in that time.
std::function<void()> throttled(QObject* owner, int delayMs, const std::function<void()>& run);
/// The key works while the widget has the focus.
void bindKey(QWidget* widget, const QKeySequence& key, const std::function<void()>& run);
/// A line that names the entries below it.
void addCaption(QMenu* menu, const QString& text);
/// Fills a menu anew each time that it opens.
void fillOnOpening(QMenu* menu, const std::function<void()>& fill);
/// A context menu, which deletes itself when it closes.
QMenu* newPopup(QWidget* parent);
/// It follows the action, and is named after it with "Button" added.
QToolButton* newButton(QAction* action);
/// `purpose` is its tooltip and accessible name.
QToolButton* newMenuButton(const char* name, const QString& purpose, QMenu* menu);
QComboBox* newEditableChoice(const char* name, const char* accessibleName);

/// Shows a dialog without blocking, and deletes it when it closes.
void openDialog(QDialog* dialog);
/// Gives a dialog a form, a line for errors (named "problem") and OK and Cancel buttons. `accept` returns why
/// the dialog must stay open, or nothing. `beside` goes to the right of the form, and takes the spare room.
QFormLayout* makeForm(QDialog* dialog, const QString& title, const QString& okText,
                      const std::function<QString()>& accept, QWidget* beside = nullptr);

struct FileQuestion {
    enum class Kind : uint8_t { File, Files, NewFile, Folder };
    Kind kind = Kind::File;
    QString title;
    /// As QFileDialog takes them.
    QString filters;
    /// A name to suggest. A NewFile that is given no extension gets this one's.
    QString suggestion;
    /// A NewFile that exists is added to, so nobody is asked whether to replace it.
    bool addsToFile = false;
};
/// Starts in the folder where the last such question ended. `chosen` gets at least one path.
void askForFiles(QWidget* parent, Settings& settings, const FileQuestion& question,
                 const std::function<void(const QStringList&)>& chosen);

constexpr const char* kSourceFilters = "Recordings, journals and JSON Lines (*.statescope *.journal *.jsonl "
                                       "*.ndjson *.log *.txt);;All files (*)";

} // namespace inspector
