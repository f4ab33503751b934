// A field in which a state is chosen from many, by typing any part of its name in any case.
#pragma once

#include <QLineEdit>

#include <functional>

class QCompleter;
class QStringListModel;

namespace inspector {

/// The matches are listed under the field as the user types, and Down lists them too. The text may stay one
/// that is none of them.
class StatePicker : public QLineEdit {
    Q_OBJECT
public:
    /// `name` is its object name.
    StatePicker(const char* name, const QString& accessibleName);

    /// `names` is asked each time that the list opens, so they may change with the game.
    void setNames(std::function<QStringList()> names) { m_names = std::move(names); }
    /// Adds an arrow to the field, which lists every name.
    void addArrow();
    /// Lists every name, whatever has been typed.
    void listAll() { list({}); }

signals:
    /// From the list. The field has the name by now.
    void picked(const QString& name);

protected:
    /// What the names are matched against: the whole text, unless the field holds more than a name.
    virtual QString typedName() const { return text(); }
    /// Puts a picked name in the place of typedName().
    virtual void putName(const QString& name) { setText(name); }

    bool event(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void list(const QString& part);
    bool isListing() const;

    std::function<QStringList()> m_names;
    QStringListModel* m_model;
    QCompleter* m_completer;
};

} // namespace inspector
