#include "gui/panels/graph/legend_strip.h"

#include "gui/panels/graph/graph_arranger.h"

#include <QLabel>
#include <QMouseEvent>
#include <QPainter>

#include <utility>

namespace inspector {
namespace {

constexpr double kGap = 8;
constexpr double kMoreWidth = 52;

} // namespace

LegendStrip::LegendStrip(const ViewModel& model, const GraphArranger& arranger, QWidget* parent)
    : QWidget(parent), m_model(model), m_arranger(arranger) {
    setAccessibleName(tr("Legend"));
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
    connect(&arranger, &GraphArranger::sceneChanged, this, [this] {
        if (std::exchange(m_items, legendOf(m_arranger.scene())) != m_items)
            update();
    });
}

QSize LegendStrip::sizeHint() const {
    return {0, static_cast<int>(kLegendRowHeight)};
}

void LegendStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    PainterSurface surface(painter);
    const auto widthOf = [&](LegendItem item) { return legendItemWidth(surface.fonts(), item) + kGap; };
    double needed = 0;
    for (const LegendItem item : m_items)
        needed += widthOf(item);
    const double room = needed <= width() ? width() : width() - kMoreWidth;
    auto first = m_items.begin();
    for (; first != m_items.end() && needed > room; ++first)
        needed -= widthOf(*first);
    double x = room - needed;
    for (auto item = first; item != m_items.end(); ++item) {
        drawLegendItem(surface, *item, m_model.theme(), {x, 0});
        x += widthOf(*item);
    }
    if (first != m_items.begin())
        surface.text({width() - kGap, height() / 2.0}, Surface::Anchor::Right, TextRole::Caption,
                     m_model.theme().link,
                     QString::fromStdString(moreText(std::distance(m_items.begin(), first))));
}

void LegendStrip::mousePressEvent(QMouseEvent* event) {
    const QSize size = legendSize(m_arranger.scene()).toSize();
    if (size.isEmpty())
        return;
    QPixmap picture(size * devicePixelRatioF());
    picture.setDevicePixelRatio(devicePixelRatioF());
    picture.fill(m_model.theme().canvas);
    QPainter painter(&picture);
    paintLegend(painter, m_arranger.scene(), m_model.theme(), {});
    painter.end();
    auto* popup = new QLabel(this, Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setFrameShape(QFrame::StyledPanel);
    popup->setPixmap(picture);
    popup->move(mapToGlobal(QPoint(std::max(event->pos().x() - size.width(), 0), -size.height())));
    popup->show();
}

} // namespace inspector
