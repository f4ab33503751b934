#include "gui/start_page.h"

#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/list_panel.h"
#include "gui/widgets/look.h"
#include "gui/widgets/styled_text.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QDir>
#include <QToolButton>

namespace inspector {
namespace {

constexpr int kLogoSize = 56;
constexpr int kColumnLetters = 112;

QString startedText(const FoundGame& game) {
    const QDateTime started = QDateTime::fromMSecsSinceEpoch(game.startedUnixNs / 1'000'000);
    return "started " +
           started.toString(started.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm");
}

QLayout* newMasthead(const QFont& font) {
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(kLogoSize));
    QLabel* name = newLabel("StateScope");
    QFont large = scaledFont(font, 2);
    large.setBold(true);
    name->setFont(large);
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(name);
    words->addWidget(newLabel("See, step and check the flow of your game's states.", "muted"));
    auto* masthead = new QHBoxLayout;
    masthead->setSpacing(14);
    masthead->addWidget(logo);
    masthead->addLayout(words, 1);
    return masthead;
}

} // namespace

StartPage::StartPage(Workspace& workspace, const QList<QAction*>& actions)
    : m_workspace(workspace),
      m_gamesPanel(new ListPanel("games", "Running games", ListPanel::Shape::OneLine, 6)),
      m_crashesPanel(new ListPanel("crashes", "Crash journals", ListPanel::Shape::OneLine, 5)),
      m_recentPanel(new ListPanel("recent", "Recent files", ListPanel::Shape::OneLine, 6)),
      m_folder(newLabel()) {
    setObjectName("startPage");
    setAccessibleName("Start page");
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);

    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    for (QAction* action : actions) {
        QToolButton* button = newButton(action);
        button->setMinimumHeight(2 * fontMetrics().height() + 2);
        button->setProperty("primary", action == actions.first());
        buttons->addWidget(button);
    }
    buttons->addStretch();

    m_folder->setObjectName("gamesFolder");
    m_folder->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_folder->setContentsMargins(2, 0, 0, 2);
    m_folder->setMinimumWidth(1);
    m_gamesPanel->addBelow(m_folder);
    connect(m_gamesPanel, &ListPanel::rowChosen, this,
            [this](int row) { m_workspace.attach(m_games[row].pid); });
    connect(m_crashesPanel, &ListPanel::rowChosen, this,
            [this](int row) { m_workspace.open({m_crashes[row].journal}); });
    connect(m_recentPanel, &ListPanel::rowChosen, this,
            [this](int row) { m_workspace.open({m_recent[row]}); });

    auto* column = new QWidget;
    column->setMaximumWidth(kColumnLetters * fontMetrics().averageCharWidth());
    auto* rows = new QVBoxLayout(column);
    rows->setSpacing(16);
    rows->addStretch(2);
    rows->addLayout(newMasthead(font()));
    rows->addLayout(buttons);
    for (ListPanel* panel : {m_gamesPanel, m_crashesPanel, m_recentPanel}) {
        panel->setObjectName("card");
        panel->setAttribute(Qt::WA_StyledBackground);
        rows->addWidget(panel);
    }
    rows->addWidget(
        newLabel("Drop recordings or JSON Lines here to open them. Several merge into one graph.", "muted"));
    rows->addStretch(3);
    auto* page = new QWidget;
    auto* centring = new QHBoxLayout(page);
    centring->addStretch();
    centring->addWidget(column, 1);
    centring->addStretch();
    setWidget(page);

    connect(&workspace.watcher(), &GameWatcher::changed, this, &StartPage::refresh);
    connect(&workspace, &Workspace::sessionsChanged, this, &StartPage::refresh);
}

void StartPage::showEvent(QShowEvent* event) {
    refresh();
    QScrollArea::showEvent(event);
}

void StartPage::refresh() {
    m_games.clear();
    m_crashes.clear();
    std::vector<ListRow> games;
    std::vector<ListRow> crashes;
    for (const FoundGame& game : m_workspace.watcher().games()) {
        QStringList details{QString("pid %1").arg(game.pid), nameOf(game.status), startedText(game)};
        if (game.alive() && m_workspace.attachedTo(game.pid))
            details.append("attached");
        (game.alive() ? m_games : m_crashes).push_back(game);
        (game.alive() ? games : crashes)
            .push_back({displayText(game.name.toStdString()), details.join(" · ")});
    }
    m_gamesPanel->setPlaceholder(
        m_workspace.attachesAutomatically()
            ? "None yet. Start a game that has the hook, and this window attaches to it."
            : "None.");
    m_gamesPanel->setRows(games);
    m_crashesPanel->setRows(crashes);
    m_crashesPanel->setVisible(!crashes.empty());

    const QString problem = gamesFolderProblem();
    m_folder->setText(problem.isEmpty()
                          ? "Looking in " + gamesFolder() +
                                ". STATESCOPE_DIR must be the same for the game and this window."
                          : sentence(problem));
    setStyleProperty(m_folder, "tone", QString(problem.isEmpty() ? "muted" : "error"));

    m_recent = m_workspace.settings().recentFiles();
    std::vector<ListRow> recent;
    for (const QString& path : m_recent) {
        const QFileInfo file(path);
        recent.push_back({displayText(file.fileName().toStdString()),
                          displayText(QDir::toNativeSeparators(file.path()).toStdString())});
    }
    m_recentPanel->setRows(recent);
    m_recentPanel->setVisible(!recent.empty());
}

} // namespace inspector
