#include "gui/menus/help_menu.h"

#include "gui/widgets/controls.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QScreen>
#include <QScrollArea>
#include <QTabWidget>

namespace inspector {
namespace {

struct KeyRow {
    QString what;
    QString keys;
};
using KeyRows = QList<KeyRow>;

/// Those of submenus too, except `skipped`.
KeyRows shortcutsOf(const QMenu* menu, const QMenu* skipped) {
    KeyRows rows;
    for (const QAction* action : menu->actions()) {
        if (action->menu() && action->menu() != skipped)
            rows += shortcutsOf(action->menu(), skipped);
        else if (!action->shortcut().isEmpty())
            rows.append({action->text().remove('&'), action->shortcut().toString(QKeySequence::NativeText)});
    }
    return rows;
}

/// Keys that work only in a panel are written after a tab in its menu's entries.
KeyRows keysToldIn(const QMenu* menu) {
    KeyRows rows;
    for (const QAction* action : menu->actions()) {
        if (const QStringList parts = action->text().split('\t'); parts.size() == 2)
            rows.append({QString(parts[0]).remove('&'), parts[1]});
    }
    return rows;
}

QString section(const QString& title, const KeyRows& rows) {
    QString html = "<tr><td colspan=2 style='padding-top:8px'><big><b>" + title + "</b></big></td></tr>";
    for (const KeyRow& row : rows)
        html += "<tr><td>" + row.what.toHtmlEscaped() + "</td><td><b>" + row.keys.toHtmlEscaped() +
                "</b></td></tr>";
    return html;
}

QStringList menuColumns(const QMenuBar& bar, const QMenu* graphMenu) {
    QStringList sections;
    for (const QAction* menu : bar.actions())
        sections.append(section(menu->text().remove('&'), shortcutsOf(menu->menu(), graphMenu)));
    // File and Game share a column, and so do View and Help.
    return {sections[0] + sections[1], sections[2], sections[3] + sections[4]};
}

/// The keys that the panels take as key presses, and so have no action to tell of them, are listed here.
QStringList panelColumns(const QMenu* graphMenu) {
    const KeyRows graph = {{"Select a state", "Arrows"},
                           {"Pan", "Shift+Arrows"},
                           {"Move the state", "Ctrl+Arrows"},
                           {"Next or previous edge", "E, Shift+E"},
                           {"Next or previous visit", "Enter, Shift+Enter"},
                           {"Fold or unfold", "Space"},
                           {"End the focus or selection", "Esc"},
                           {"Zoom in, out, to fit", "+, -, 0"}};
    const KeyRows timeline = {{"Previous, next transition", "Left, Right"},
                              {"First, newest moment", "Home, End"},
                              {"Another lane", "Up, Down"},
                              {"Pan", "Shift+Left, Right"},
                              {"Zoom in, out, to fit", "+, -, 0"},
                              {"Frames or time", "F"},
                              {"Begin, end the range", "[, ]"},
                              {"Clear the range", "Esc"}};
    const KeyRows stack = {{"Another card, or instance", "Up, Down"}, {"Go to where it began", "Enter"}};
    const KeyRows breakpoints = {{"Switch on or off", "Space"}, {"Edit", "F2"}, {"Remove", "Del"}};
    const KeyRows lists = {{"Go to the row", "Enter"}, {"Its menu", "Menu key"}};
    const KeyRows transitions = {{"Open the source, or edit the note", "Enter"}, {"Copy the row", "Ctrl+C"}};
    const KeyRows details = {
        {"Next link or value", "Tab"}, {"Open it", "Enter"}, {"Close a value's history", "Esc"}};
    const KeyRows fields = {{"List the matches", "Down"}, {"Take one", "Enter"}, {"Close the list", "Esc"}};
    return {section("Graph", keysToldIn(graphMenu) + shortcutsOf(graphMenu, nullptr) + graph),
            section("Timeline", timeline) + section("Stack", stack) + section("Details", details),
            section("Breakpoints", breakpoints) + section("Findings and tables", lists) +
                section("Transitions", transitions) + section("Fields for a state", fields)};
}

QLabel* newRichLabel(const QString& html) {
    auto* label = new QLabel(html);
    label->setTextFormat(Qt::RichText);
    label->setAlignment(Qt::AlignTop);
    return label;
}

/// It scrolls where the screen is too small for it.
void addPage(QTabWidget* pages, const QString& title, const QStringList& columns) {
    QString html = "<style>td { white-space: pre; padding: 1px 12px 1px 0 }</style><table><tr>";
    for (const QString& rows : columns)
        html += "<td><table>" + rows + "</table></td>";
    auto* page = named<QScrollArea>("keysPage", title);
    page->setFrameShape(QFrame::NoFrame);
    page->setWidget(newRichLabel(html + "</tr></table>"));
    pages->addTab(page, title);
}

QDialog* newTextDialog(QWidget* window, const QString& title, QWidget* content) {
    auto* dialog = new QDialog(window);
    dialog->setWindowTitle(title);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Close", QDialogButtonBox::RejectRole);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(20, 18, 20, 14);
    layout->addWidget(content);
    layout->addWidget(buttons);
    return dialog;
}

void showKeys(QWidget* window, const QMenu* graphMenu) {
    auto* pages = new QTabWidget;
    pages->setDocumentMode(true);
    addPage(pages, "&Everywhere", menuColumns(*window->findChild<QMenuBar*>(), graphMenu));
    addPage(pages, "In the &panel that has the keyboard", panelColumns(graphMenu));
    QSize text;
    for (const QLabel* label : pages->findChildren<QLabel*>())
        text = text.expandedTo(label->sizeHint());
    QDialog* dialog = newTextDialog(window, "Keys", pages);
    const QSize frame = QSize(4, 8) * window->fontMetrics().height();
    dialog->resize((text + frame).boundedTo(window->screen()->availableSize() - QSize(16, 48)));
    openDialog(dialog);
}

} // namespace

QMenu* newHelpMenu(QWidget* window, const QMenu* graphMenu) {
    auto* menu = new QMenu("&Help", window);
    addCommand(menu, "keys", "&Keys", {Qt::Key_F1}, [window, graphMenu] { showKeys(window, graphMenu); });
    addCommand(menu, "about", "&About StateScope", {}, [window] {
        openDialog(newTextDialog(
            window, "About StateScope",
            newRichLabel(
                "<h2>StateScope " + QApplication::applicationVersion() +
                "</h2><p>A visualizer and debugger for a game's state flow.</p><p>MIT licence. Uses Qt " +
                qVersion() + ", and Graphviz where it is installed.</p>")));
    });
    return menu;
}

} // namespace inspector
