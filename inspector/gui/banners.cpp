// Keeps a fixed set of banners and fills them anew, so that a notice that changes does not flicker.
#include "gui/banners.h"

#include "base/cutting.h"
#include "gui/session/session.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

namespace inspector {
namespace {

constexpr size_t kMostBanners = 3;
constexpr size_t kMostOffers = 2;
constexpr int kLongestText = 600;
constexpr int kProgressDelayMs = 250;
constexpr int kProgressSteps = 1000;

struct OwnedNotice {
    Notices* owner;
    const Notice* notice;
};

std::vector<OwnedNotice> noticesOf(Workspace& workspace, bool progress) {
    std::vector<OwnedNotice> posted;
    for (Notices* owner :
         {workspace.current() ? &workspace.current()->notices() : nullptr, &workspace.notices()}) {
        if (!owner)
            continue;
        for (const Notice& notice : owner->all()) {
            if ((notice.level == Notice::Level::Progress) == progress)
                posted.push_back({owner, &notice});
        }
    }
    return posted;
}

QToolButton* newTextButton(const QString& text, bool flat) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setProperty("flat", flat);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

} // namespace

class Banners::Banner : public QFrame {
public:
    Banner() : m_level(new QLabel), m_text(newLabel()), m_close(newTextButton("✕", true)) {
        setObjectName("banner");
        QFont bold = font();
        bold.setBold(true);
        m_level->setFont(bold);
        m_text->setObjectName("bannerText");
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        // A long path cannot wrap, and must not widen the window.
        m_text->setMinimumWidth(1);
        m_close->setObjectName("bannerClose");
        m_close->setAccessibleName("Close this message");
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 4, 8, 4);
        layout->addWidget(m_level);
        layout->addWidget(m_text, 1);
        for (size_t i = 0; i < kMostOffers; ++i) {
            layout->addWidget(m_offers[i] = newTextButton({}, false));
            connect(m_offers[i], &QToolButton::clicked, this, [this, i] {
                // A copy, since taking the offer may refill this banner.
                const std::function<void()> take = m_notice.offers[i].take;
                take();
            });
        }
        layout->addWidget(m_close);
        connect(m_close, &QToolButton::clicked, this, [this] {
            const Notice closing = m_notice;
            m_owner->withdraw(closing.key);
            if (closing.closed)
                closing.closed();
        });
    }

    void fill(const OwnedNotice& posted, size_t covered) {
        m_owner = posted.owner;
        m_notice = *posted.notice;
        const QString level = m_notice.level == Notice::Level::Error     ? "Error"
                              : m_notice.level == Notice::Level::Warning ? "Warning"
                                                                         : "Note";
        m_level->setText(level);
        setStyleProperty(this, "level", level.toLower());
        QString text = m_notice.text;
        m_text->setToolTip(text.size() > kLongestText ? htmlOf(ToolTip{.lines = {text}}) : QString());
        text = abridged(text, kLongestText);
        if (covered > 0)
            text += QString(" (%1 more behind this message)").arg(covered);
        m_text->setText(text.replace('\n', ' '));
        setAccessibleName(level + ": " + text);
        for (size_t i = 0; i < kMostOffers; ++i) {
            m_offers[i]->setVisible(i < m_notice.offers.size());
            if (i < m_notice.offers.size())
                m_offers[i]->setText(m_notice.offers[i].label);
        }
        m_close->setVisible(m_notice.closable);
    }

private:
    QLabel* m_level;
    QLabel* m_text;
    QToolButton* m_offers[kMostOffers] = {};
    QToolButton* m_close;
    Notices* m_owner = nullptr;
    Notice m_notice;
};

Banners::Banners(Workspace& workspace) : m_workspace(workspace) {
    QVBoxLayout* layout = newTightColumn(this);
    for (size_t i = 0; i < kMostBanners; ++i)
        layout->addWidget(m_banners.emplace_back(new Banner));
    connect(&workspace, &Workspace::noticesChanged, this, &Banners::refresh);
    refresh();
}

void Banners::refresh() {
    const std::vector<OwnedNotice> posted = noticesOf(m_workspace, false);
    const size_t covered = posted.size() - std::min(posted.size(), kMostBanners);
    for (size_t i = 0; i < kMostBanners; ++i) {
        if (covered + i < posted.size())
            m_banners[i]->fill(posted[covered + i], i == 0 ? covered : 0);
        m_banners[i]->setVisible(covered + i < posted.size());
    }
}

ProgressStrip::ProgressStrip(Workspace& workspace)
    : m_workspace(workspace), m_text(new ElidedLabel), m_bar(new QProgressBar), m_delay(new QTimer(this)) {
    setObjectName("progress");
    m_bar->setTextVisible(false);
    m_bar->setFixedWidth(140);
    m_bar->setAccessibleName("Progress");
    QToolButton* cancel = newTextButton("Cancel", true);
    cancel->setObjectName("cancelButton");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 8, 0);
    layout->addWidget(m_text);
    layout->addWidget(m_bar);
    layout->addWidget(cancel);
    m_delay->setSingleShot(true);
    m_delay->setInterval(kProgressDelayMs);
    connect(m_delay, &QTimer::timeout, this, &QWidget::show);
    connect(cancel, &QToolButton::clicked, this, [this] {
        if (const std::function<void()> take = m_cancel)
            take();
    });
    connect(&workspace, &Workspace::noticesChanged, this, &ProgressStrip::refresh);
    hide();
    refresh();
}

void ProgressStrip::refresh() {
    const std::vector<OwnedNotice> posted = noticesOf(m_workspace, true);
    if (posted.empty()) {
        m_cancel = nullptr;
        m_delay->stop();
        hide();
        return;
    }
    const Notice& notice = *posted.front().notice;
    m_text->setText(notice.text);
    m_bar->setRange(0, notice.fraction < 0 ? 0 : kProgressSteps);
    m_bar->setValue(static_cast<int>(notice.fraction * kProgressSteps));
    m_cancel = notice.offers.front().take;
    if (isHidden() && !m_delay->isActive())
        m_delay->start();
}

} // namespace inspector
