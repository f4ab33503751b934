#include "gui/panels/details/details_panel.h"

#include "gui/panels/details/details_view.h"
#include "gui/panels/details/value_view.h"

namespace inspector {

DetailsPanel::DetailsPanel(DetailsView* details, ValueView* value) : QSplitter(Qt::Vertical) {
    setChildrenCollapsible(false);
    setHandleWidth(1);
    addWidget(details);
    addWidget(value);
    setFocusProxy(details);
    connect(details, &QWidget::windowTitleChanged, this, &QWidget::setWindowTitle);
    connect(details, &DetailsView::valueChosen, this, [this, details, value](Index series) {
        const bool opens = value->isHidden();
        value->showValue(series);
        if (opens) {
            const int share = std::clamp(height() * 3 / 5, 0, 20 * fontMetrics().height());
            setSizes({height() - share, share});
            details->revealValue(series);
        }
    });
}

} // namespace inspector
