#include "gui/panels/details/value_plot.h"

#include "gui/widgets/styled_text.h"
#include "history/lookups.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace inspector {
namespace {

constexpr int kMargin = 12;
/// Above and below the finite numbers, for those that are not.
constexpr int kEdge = 5;

QFont boundsFont(const QFont& font) {
    return scaledFont(font, 0.86);
}

} // namespace

ValuePlot::ValuePlot(ViewModel& model, QWidget* parent) : QWidget(parent), m_model(model) {
    setAccessibleName(tr("Plot of the value"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &ValuePlot::catchUp);
    connect(&model, &ViewModel::rangeChanged, this, [this] {
        m_columns.clear();
        update();
    });
    connect(&model, &ViewModel::themeChanged, this, qOverload<>(&QWidget::update));
    connect(&model, &ViewModel::cursorMoved, this, [this] {
        if (!m_model.isFollowing())
            update();
    });
    connect(&model, &ViewModel::followingChanged, this, qOverload<>(&QWidget::update));
}

void ValuePlot::setSeries(const WatchSeries& series) {
    m_series = series;
    catchUp();
}

void ValuePlot::clear() {
    m_extremes = {};
    setSeries({});
}

void ValuePlot::catchUp() {
    m_caughtUp = m_extremes.catchUp(m_series);
    m_columns.clear();
    if (!m_caughtUp)
        return m_timer.start(0);
    setVisible(m_extremes.between(m_series, 0, m_series.samples.size()).hasNumber());
    update();
}

QRect ValuePlot::area() const {
    return rect().adjusted(kMargin, 2, -kMargin, -QFontMetrics(boundsFont(font())).height() - 3);
}

const std::vector<Extremes>& ValuePlot::columns() {
    const int width = area().width();
    if (!m_columns.empty() || !m_caughtUp || width <= 0)
        return m_columns;
    m_inFrames = isBetterInFrames(*m_model.history());
    const TimelineAxis along = axis();
    const TimeRange places =
        m_model.range() ? along.placesOf(*m_model.range()) : TimeRange{along.start(), along.end()};
    m_scale = {places.fromNs, std::max<int64_t>(places.toNs - places.fromNs, 1), static_cast<double>(width)};
    const auto samplesUpTo = [&](int64_t place) {
        return m_series.samples.countWhile(
            [&](const WatchSeries::Sample& sample) { return along.placeOf(sample.at) <= place; });
    };
    Index begin = samplesUpTo(places.fromNs);
    for (int x = 1; x <= width; ++x) {
        const Index end = std::max(begin, samplesUpTo(x == width ? places.toNs : timeOf(m_scale, x)));
        // A value holds until the next, so each column begins with the last one before it.
        m_columns.push_back(m_extremes.between(m_series, begin - (begin > 0 ? 1 : 0), end));
        begin = end;
    }
    return m_columns;
}

When ValuePlot::momentAt(int x) const {
    return axis().momentAt(timeOf(m_scale, std::clamp(x - area().left(), 0, area().width())));
}

void ValuePlot::paintColumns(QPainter& painter, const Extremes& all) {
    const Theme& theme = m_model.theme();
    const QRect box = area();
    const auto yOf = [&](double number) {
        // Halved, since the difference of two finite numbers need not be finite.
        const double span = all.high / 2 - all.low / 2;
        const double share = span > 0 ? (number / 2 - all.low / 2) / span : 0.5;
        return box.bottom() - kEdge - qRound(share * (box.height() - 2 * kEdge));
    };
    int x = box.left();
    for (const Extremes& column : m_columns) {
        if (column.hasNan)
            painter.fillRect(x, box.top(), 1, box.height(), mixed(theme.canvas, theme.error, 0.45));
        if (column.hasFinite())
            painter.fillRect(x, yOf(column.high) - 1, 1, yOf(column.low) - yOf(column.high) + 2, theme.link);
        if (column.hasPlusInfinity)
            painter.fillRect(x - 1, box.top(), 2, 3, theme.warning);
        if (column.hasMinusInfinity)
            painter.fillRect(x - 1, box.bottom() - 2, 2, 3, theme.warning);
        ++x;
    }
}

void ValuePlot::paintBounds(QPainter& painter, const Extremes& all) {
    StyledText text;
    const auto add = [&](bool has, const std::string& word, Tone tone) {
        if (has)
            text.insert(text.end(), {{text.empty() ? "" : " · ", Tone::Dim}, {word, tone}});
    };
    const auto brief = [](double number) { return QString::number(number, 'g', 7).toStdString(); };
    add(all.hasFinite(), brief(all.low) + (all.high > all.low ? " to " + brief(all.high) : ""), Tone::Dim);
    add(all.hasMinusInfinity, "−∞", Tone::Warning);
    add(all.hasPlusInfinity, "∞", Tone::Warning);
    add(all.hasNan, "NaN", Tone::Error);
    add(m_model.range().has_value(), all.hasNumber() ? "in the range" : "nothing in the range", Tone::Dim);
    painter.setFont(boundsFont(font()));
    paintText(painter, {area().left(), area().bottom() + 2, area().width(), painter.fontMetrics().height()},
              text, m_model.theme());
}

void ValuePlot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect box = area();
    painter.fillRect(box, m_model.theme().canvas);
    Extremes all;
    for (const Extremes& column : columns())
        all.add(column);
    if (m_columns.empty())
        return;
    paintColumns(painter, all);
    paintBounds(painter, all);
    // While it follows, the cursor is at the end, though the plot may be a moment behind.
    const int64_t place = axis().placeOf(m_model.cursor());
    const double x = pixelOf(m_scale, m_model.range() ? place : std::min(place, m_scale.toNs()));
    if (x >= 0 && x <= box.width())
        painter.fillRect(box.left() + qRound(x), box.top(), 2, box.height(), m_model.theme().emphasis);
}

void ValuePlot::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::LeftButton || columns().empty())
        return;
    if (event->pos().x() > area().right() && !m_model.range())
        m_model.followNewest();
    else
        m_model.goTo(momentAt(event->pos().x()));
}

bool ValuePlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || columns().empty())
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const When at = momentAt(help->x());
    const Index count = samplesBy(m_series, at);
    const ToolTip tip{.title =
                          count == 0 ? tr("No value yet") : displayName(m_series.samples[count - 1].value),
                      .lines = {displayText(whenText(*m_model.history(), at, Medium::Graphical))},
                      .hint = tr("Click to move the cursor")};
    QToolTip::showText(help->globalPos(), htmlOf(tip), this);
    return true;
}

} // namespace inspector
