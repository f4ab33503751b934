// The field in which a breakpoint is typed. It completes the word at the caret.
#pragma once

#include "gui/widgets/state_picker.h"
#include "history/history.h"

namespace inspector {

class ConditionField : public StatePicker {
public:
    /// `history` gives the run whose states, machines and labels are offered; it may give null.
    explicit ConditionField(std::function<HistoryPtr()> history);

protected:
    QString typedName() const override;
    void putName(const QString& name) override;

private:
    enum class Expected : uint8_t { Nothing, Anything, State, Machine, Instance, Value, Detail, Rule };

    /// Where the word at the caret begins, with its quote if it has one.
    int wordStart() const;
    Expected expected() const;
    /// Fills m_names.
    QStringList offers();
    QString spelt(const QString& offer) const;

    std::function<HistoryPtr()> m_history;
    /// The game's names, by what is listed for them.
    std::map<QString, std::string> m_names;
};

} // namespace inspector
