#include "ui/charts/duration_bars.h"

#include "models/items/text.h"
#include "ui/theme/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace loomglass {

DurationBars::DurationBars() {
    setFixedHeight(72);
}

void DurationBars::setHistogram(const DurationHistogram& histogram, const QColor& color) {
    histogram_ = histogram;
    color_ = color;
    update();
}

double DurationBars::bucketWidth() const {
    return static_cast<double>(width()) / DurationHistogram::bucketCount;
}

void DurationBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int base = height() - space::l;
    const auto tallest = static_cast<double>(std::ranges::max(histogram_.buckets));
    for (int bucket = 0; bucket < std::ssize(histogram_.buckets); ++bucket) {
        if (const auto count = static_cast<double>(histogram_.buckets[bucket]); count > 0) {
            // A rare long wait must still show.
            const double bar = std::max(3.0, base * count / tallest);
            painter.fillRect(QRectF(bucket * bucketWidth(), base - bar, bucketWidth() - 1, bar),
                             color_);
        }
    }
    painter.fillRect(0, base, width(), 1, theme().colors().border);
    painter.setFont(theme().font(TextStyle::Small));
    painter.setPen(theme().colors().dimText);
    for (const double micros : {1.0, 1e3, 1e6, 6e7}) {
        const int x = qRound((1 + std::log2(micros)) * bucketWidth());
        painter.fillRect(x, base, 1, space::xs, theme().colors().dimText);
        painter.drawText(x + 3, height() - 2,
                         durationText(std::chrono::microseconds(qRound(micros))));
    }
}

bool DurationBars::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto bucket = std::min(static_cast<std::size_t>(help->x() / bucketWidth()),
                                 DurationHistogram::bucketCount - 1);
    const QString upTo = bucket + 1 < DurationHistogram::bucketCount
                             ? " to " + durationText(DurationHistogram::lowerBound(bucket + 1))
                             : " up";
    QToolTip::showText(
        help->globalPos(),
        plainTip(QString("About %1 from %2%3")
                     .arg(countText(histogram_.buckets[bucket]),
                          durationText(DurationHistogram::lowerBound(bucket)), upTo)),
        this);
    return true;
}

} // namespace loomglass
