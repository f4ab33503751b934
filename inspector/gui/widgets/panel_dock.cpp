#include "gui/widgets/panel_dock.h"

#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"

#include <QBoxLayout>
#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QRegularExpression>
#include <QToolButton>

namespace inspector {
namespace {

constexpr int kButtonSize = 16;

/// Marks where the dock can be dragged. At the side it is the dock's name, written upwards.
class Grip : public QWidget {
public:
    explicit Grip(QString name) : m_name(std::move(name)) {
        setFont(scaledFont(headingFont(font()), 0.9));
        setCursor(Qt::OpenHandCursor);
        setToolTip("Drag to move this panel, or double-click to float it");
        setMinimumSize(12, 12);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.translate(QPoint(width() / 2, height() / 2));
        if (!m_name.isEmpty() && fontMetrics().horizontalAdvance(m_name) <= height()) {
            painter.rotate(-90);
            painter.setPen(palette().color(QPalette::PlaceholderText));
            painter.drawText(QRect(-height() / 2, -width() / 2, height(), width()), Qt::AlignCenter, m_name);
            return;
        }
        for (int dot = 0; dot < 6; ++dot)
            painter.fillRect(dot % 2 * 4 - 3, dot / 2 * 4 - 5, 2, 2,
                             palette().color(QPalette::Disabled, QPalette::Text));
    }

private:
    QString m_name;
};

QWidget* headingOf(QWidget* panel, const QString& title) {
    const QList<QWidget*> own = panel->findChildren<QWidget*>(QRegularExpression("^heading$|Heading$"));
    if (!own.isEmpty())
        return own.first();
    auto* label = new ElidedLabel("", "muted");
    label->setFont(headingFont(label->font()));
    label->setContentsMargins(12, 0, 0, 0);
    label->setFixedHeight(panel->fontMetrics().height() + 13);
    const auto show = [label, title](const QString& text) {
        label->setText((text.isEmpty() ? title : text).toUpper());
    };
    QObject::connect(panel, &QWidget::windowTitleChanged, label, show);
    show(panel->windowTitle());
    return label;
}

QWidget* newTitleBar(PanelDock* dock, bool atSide) {
    auto* close = named<QToolButton>("closePanel", "Close " + dock->windowTitle());
    close->setText("×");
    close->setToolTip("Close this panel. View > Panels brings it back");
    close->setFixedSize(kButtonSize, kButtonSize);
    // The keyboard has the View menu for it.
    close->setFocusPolicy(Qt::NoFocus);
    QObject::connect(close, &QToolButton::clicked, dock, &QWidget::close);

    auto* bar = new QFrame;
    bar->setObjectName("titleBar");
    auto* layout = new QBoxLayout(atSide ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight, bar);
    layout->setSpacing(0);
    layout->setContentsMargins(atSide ? QMargins(1, 2, 1, 0) : QMargins(0, 0, 4, 0));
    if (!atSide)
        layout->addWidget(headingOf(dock->panel(), dock->windowTitle()), 1);
    layout->addWidget(new Grip(atSide ? dock->windowTitle().toUpper() : QString()), atSide ? 1 : 0);
    layout->addWidget(close);
    return bar;
}

} // namespace

PanelDock::PanelDock(QWidget* panel, const QString& name, const QString& title, bool atSide, QWidget* parent)
    : QDockWidget(title, parent), m_panel(panel) {
    setObjectName(name);
    // A floating panel comes back with a game's run, and must not take the focus from the game.
    setAttribute(Qt::WA_ShowWithoutActivating);
    if (atSide)
        setFeatures(features() | DockWidgetVerticalTitleBar);
    setTitleBarWidget(newTitleBar(this, atSide));
    auto* holder = new QWidget;
    newTightColumn(holder)->addWidget(panel);
    setWidget(holder);
}

PanelDock::~PanelDock() {
    // Before the title bar, in which the panel has controls.
    delete m_panel;
    m_panel = nullptr;
}

int PanelDock::wantedHeight() const {
    const int content =
        m_panel->hasHeightForWidth() ? m_panel->heightForWidth(width()) : m_panel->sizeHint().height();
    return titleBarWidget()->sizeHint().height() + content;
}

bool PanelDock::event(QEvent* event) {
    const bool handled = QDockWidget::event(event);
    if (!m_panel)
        return handled;
    switch (event->type()) {
    case QEvent::Move:
    case QEvent::Resize:
    case QEvent::ShowToParent:
    case QEvent::HideToParent:
        // Qt only moves a dock out of sight when it is behind a tab. Hidden, the panel also does no work.
        if (const bool behind = !isFloating() && geometry().right() < 0; behind != m_panel->isHidden())
            m_panel->setHidden(behind);
        emit changed();
        break;
    case QEvent::LayoutRequest:
        emit contentChanged();
        break;
    default:
        break;
    }
    return handled;
}

void PanelDock::contextMenuEvent(QContextMenuEvent* event) {
    if (!titleBarWidget()->geometry().contains(event->pos()))
        return;
    QMenu* menu = newPopup(this);
    addCommand(menu, "floatPanel", isFloating() ? "&Dock" : "&Float", {},
               [this] { setFloating(!isFloating()); });
    addCommand(menu, "hidePanel", "&Close", {}, [this] { close(); });
    menu->popup(event->globalPos());
}

} // namespace inspector
