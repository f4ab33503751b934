// A heading over a short list, as in the side panels and on the start page.
#pragma once

#include <QIcon>
#include <QWidget>

#include <functional>
#include <optional>

class QBoxLayout;
class QLabel;
class QListWidget;

namespace inspector {

/// All of its text is plain.
struct ListRow {
    QString text;
    /// Dimmed, after or under the text.
    QString detail;
    QIcon icon;
    /// With a value, the row has a check box.
    std::optional<bool> checked;
};

class ListPanel : public QWidget {
public:
    enum class Shape : uint8_t {
        OneLine,
        /// The text wraps, and the detail is under it.
        Paragraph,
    };
    /// `name` is the list's object name. The panel is as high as its rows, up to `mostLines` lines of text.
    ListPanel(const QString& name, const QString& title, Shape shape, int mostLines);

    QListWidget* list() const { return m_list; }
    void setTitle(const QString& title);
    /// Shown in place of an empty list.
    void setPlaceholder(const QString& text);
    void addToHeading(QWidget* widget);
    void addBelow(QWidget* widget);
    /// Keeps the selection and the scroll position.
    void setRows(const std::vector<ListRow>& rows);

    /// A click, or Enter.
    std::function<void(int row)> onChosen;
    std::function<void(int row, bool checked)> onChecked;
    std::function<void(int row, const QPoint& globalPosition)> onMenu;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLabel* m_title;
    QBoxLayout* m_heading;
    QBoxLayout* m_below;
    QLabel* m_placeholder;
    QListWidget* m_list;
    bool m_filling = false;
};

} // namespace inspector
