#include "ui/pages/heap/survival_chart.h"

#include "models/items/text.h"
#include "ui/pages/heap/heap_tab.h"
#include "ui/widgets/painting.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace loomglass {

SurvivalChart::SurvivalChart() {
    setAccessibleName("Objects alive over time");
    setMinimumHeight(4 * space::row);
}

void SurvivalChart::setSet(TagSet set, WallTime now) {
    set_ = std::move(set);
    now_ = std::max(now, set_.samples.back().time);
    update();
}

QRect SurvivalChart::plot() const {
    return rect().adjusted(space::m, space::row + space::xs, -space::m, -space::row);
}

Duration SurvivalChart::span() const {
    return std::max<Duration>(now_ - set_.samples.front().time, std::chrono::seconds(1));
}

void SurvivalChart::paintEvent(QPaintEvent* /*event*/) {
    if (set_.samples.empty()) {
        return;
    }
    QPainter painter(this);
    const Colors& colors = theme().colors();
    const QRectF area = plot();
    painter.fillRect(area, colors.hover);

    // A count holds until the next sample, so the curve is a stair.
    QPolygonF stair;
    for (const TagSample& sample : set_.samples) {
        const double x = area.left() + area.width() * ((sample.time - set_.samples.front().time) /
                                                       (1.0 * span()));
        if (!stair.empty()) {
            stair << QPointF(x, stair.back().y());
        }
        stair << QPointF(x, area.bottom() -
                                area.height() * static_cast<double>(sample.alive) /
                                    static_cast<double>(std::max<std::int64_t>(1, set_.tagged)));
    }
    stair << QPointF(area.right(), stair.back().y());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(tinted(colors.accent, 0.22F));
    painter.drawPolygon(QPolygonF(stair) << area.bottomRight() << area.bottomLeft());
    painter.setPen(QPen(colors.accent, 2));
    painter.drawPolyline(stair);

    QRect above(plot().left(), space::xs, plot().width(), space::row);
    paintText(painter, above,
              QString("%1 of %2 alive").arg(countText(set_.alive()), countText(set_.tagged)),
              TextStyle::Strong, colors.text);
    QRect below(plot().left(), plot().bottom(), plot().width(), space::row);
    paintText(painter, below, clockText(now_), TextStyle::Small, colors.dimText, Qt::AlignRight);
    paintText(painter, below, "Tagged at " + pauseText(set_.pause), TextStyle::Small,
              colors.dimText);
}

bool SurvivalChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || set_.samples.empty()) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const double share =
        std::clamp(1.0 * (help->x() - plot().left()) / std::max(1, plot().width()), 0.0, 1.0);
    const WallTime time =
        set_.samples.front().time + std::chrono::duration_cast<Duration>(span() * share);
    const TagSample* sample = &set_.samples.front();
    for (const TagSample& each : set_.samples) {
        sample = each.time <= time ? &each : sample;
    }
    QToolTip::showText(help->globalPos(),
                       plainTip(dotted({clockText(time), countText(sample->alive) + " alive",
                                        bytesText(sample->bytes)})),
                       this);
    return true;
}

} // namespace loomglass
