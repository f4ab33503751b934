// A heading over a short list, as in the side panels and on the start page.
#pragma once

#include <QBoxLayout>
#include <QIcon>
#include <QLabel>

#include <optional>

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
    /// The detail has the colour of a warning.
    bool warns = false;
    /// The tooltip's lines, if they are not the text and the detail.
    QStringList tip;
};

class ListPanel : public QWidget {
    Q_OBJECT
public:
    enum class Shape : uint8_t {
        OneLine,
        /// The text wraps, and so does the detail under it, between its " · " parts.
        Paragraph,
    };
    /// `name` is the list's object name. The panel is as high as its rows, up to `mostLines` lines of text.
    ListPanel(const QString& name, const QString& title, Shape shape, int mostLines);

    QListWidget* list() const { return m_list; }
    void setTitle(const QString& title) { m_title->setText(title.toUpper()); }
    /// Shown in place of an empty list.
    void setPlaceholder(const QString& text) { m_placeholder->setText(text); }
    void addToHeading(QWidget* widget) { m_heading->addWidget(widget); }
    void addBelow(QWidget* widget) { m_below->addWidget(widget); }
    /// Keeps the selection and the scroll position.
    void setRows(const std::vector<ListRow>& rows);

signals:
    /// By a click, or by Enter.
    void rowChosen(int row);
    void rowChecked(int row, bool checked);
    void menuRequested(int row, const QPoint& globalPosition);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLabel* m_title;
    QBoxLayout* m_heading;
    QBoxLayout* m_below;
    QLabel* m_placeholder;
    QListWidget* m_list;
};

} // namespace inspector
