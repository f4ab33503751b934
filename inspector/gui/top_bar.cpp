#include "gui/top_bar.h"

#include "gui/menus/debug_menu.h"
#include "gui/menus/file_menu.h"
#include "gui/menus/game_menu.h"
#include "gui/panels/view_model.h"
#include "gui/session/session.h"
#include "gui/session/status_text.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/look.h"
#include "words/recipe_labels.h"

#include <QBoxLayout>
#include <QToolButton>

namespace inspector {
namespace {

constexpr int kStatusLetters = 46;

const char* styleNameOf(StatusText::Mood mood) {
    constexpr const char* kNames[] = {"quiet", "live", "stopped", "history", "fault"};
    return kNames[static_cast<int>(mood)];
}

} // namespace

TopBar::TopBar(Workspace& workspace, ViewModel& model, FileMenu& file, GameMenu& game, DebugMenu& debug)
    : m_workspace(workspace), m_model(model), m_game(game), m_debug(debug),
      m_status(new ElidedLabel("status", nullptr, Qt::ElideMiddle)) {
    setObjectName("topBar");
    drawIcons();
    auto* runs = new QMenu(this);
    runs->setObjectName("switcherMenu");
    fillOnOpening(runs, [&game, runs] { game.fillSwitcher(runs); });
    m_switcher = newMenuButton("switcher", "Switch between games and files", runs);
    m_run = newButton(debug.resume);
    m_run->setObjectName("runButton");
    m_startIn = newMenuButton("startIn", "Restart the game in a state, or force one now", game.startIn);
    auto* dropped = new QMenu(this);
    dropped->setObjectName("moreMenu");
    fillOnOpening(dropped, [this, dropped] { listDropped(dropped); });
    m_more = newMenuButton("more", "The buttons for which there is no room", dropped);
    m_more->setText("More");
    m_backToLive = newButton(debug.backToLive);
    m_backToLive->setProperty("primary", true);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 7, 10, 7);
    layout->setSpacing(6);
    m_optional = {newButton(debug.next), newButton(game.restartHere), m_startIn, newButton(file.exportAs)};
    for (QToolButton* button : QList{m_switcher, m_run, newButton(debug.step)} + m_optional)
        layout->addWidget(button);
    layout->addWidget(m_more);
    layout->addStretch();
    layout->addWidget(m_status);
    layout->addWidget(m_backToLive);
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (!part->isWindow())
            part->setFixedHeight(fontMetrics().height() + 13);
    }
    // As wide for Pause as for Continue, so that the buttons beside it stay under the mouse.
    m_run->setMinimumWidth(m_run->sizeHint().width());

    connect(&workspace, &Workspace::statusChanged, this, &TopBar::refresh);
    connect(&workspace, &Workspace::sessionsChanged, this, &TopBar::refresh);
    connect(&model, &ViewModel::followingChanged, this, &TopBar::refresh);
    connect(&model, &ViewModel::machineChanged, this, &TopBar::refresh);
    connect(&model, &ViewModel::themeChanged, this, &TopBar::drawIcons);
    refresh();
}

void TopBar::resizeEvent(QResizeEvent* event) {
    QFrame::resizeEvent(event);
    dropWhatDoesNotFit();
}

void TopBar::dropWhatDoesNotFit() {
    const int gap = layout()->spacing();
    // The status has a fixed share, so that its changing words make no button come and go.
    int room =
        width() - 2 * layout()->contentsMargins().left() - kStatusLetters * fontMetrics().averageCharWidth();
    for (const QToolButton* button : findChildren<QToolButton*>(Qt::FindDirectChildrenOnly)) {
        if (button != m_backToLive && button != m_more && !m_optional.contains(button))
            room -= std::max(button->sizeHint().width(), button->minimumWidth()) + gap;
    }
    int needed = 0;
    for (const QToolButton* button : m_optional)
        needed += button->sizeHint().width() + gap;
    m_more->setVisible(needed > room);
    room -= needed > room ? m_more->sizeHint().width() + gap : 0;
    for (QToolButton* button : m_optional) {
        room -= button->sizeHint().width() + gap;
        button->setVisible(room >= 0);
    }
}

void TopBar::listDropped(QMenu* menu) {
    for (const QToolButton* button : m_optional) {
        if (button->isHidden())
            menu->addAction(button == m_startIn ? m_game.startIn->menuAction() : button->defaultAction());
    }
}

void TopBar::drawIcons() {
    const auto set = [](QAction* action, Glyph glyph, const QColor& colour) {
        action->setIcon(glyphIcon(glyph, colour));
        action->setIconVisibleInMenu(false);
    };
    set(m_debug.resume, Glyph::Play, Qt::white);
    set(m_debug.pause, Glyph::Pause, m_model.theme().text);
    set(m_game.restartHere, Glyph::Restart, m_model.theme().text);
}

void TopBar::refresh() {
    const Session* session = m_workspace.current();
    m_switcher->setText(session ? menuText(session->title(), 28) : "Start page");

    const bool stopped = session && session->isStopped();
    QAction* const run = stopped ? m_debug.resume : m_debug.pause;
    if (QAction* const old = m_run->defaultAction(); old != run) {
        m_run->removeAction(old);
        m_run->setDefaultAction(run);
    }
    setStyleProperty(m_run, "primary", stopped);

    const std::string start = session && session->ownLaunch() ? session->ownLaunch()->start : std::string();
    m_startIn->setText(start.empty() ? "Start in" : "Start in: " + menuText(shortRecipe(start), 24));
    m_startIn->setEnabled(session && session->namesProgram());

    dropWhatDoesNotFit();

    m_status->setVisible(session != nullptr);
    m_backToLive->setVisible(session && !m_model.isFollowing());
    if (session) {
        const StatusText status = statusOf(*session, m_model.isFollowing());
        m_status->setText(status.text);
        setStyleProperty(m_status, "mood", QString(styleNameOf(status.mood)));
    }
}

} // namespace inspector
