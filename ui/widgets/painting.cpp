#include "ui/widgets/painting.h"

#include "models/items/text.h"

#include <QPainter>

namespace loomglass {
namespace {

constexpr int swatchSize = 10;
constexpr int swatchAdvance = 16;

void fillRounded(QPainter& painter, const QRectF& box, qreal radius, const QColor& color) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(box, radius, radius);
}

QRect centredStrip(const QRect& area, int width, int height) {
    return {area.left(), area.top() + (area.height() - height) / 2, width, height};
}

} // namespace

void paintText(QPainter& painter, QRect& area, const QString& text, TextStyle style,
               const QColor& color, Qt::Alignment side) {
    if (text.isEmpty() || area.width() < space::l) {
        return;
    }
    painter.setFont(theme().font(style));
    painter.setPen(color);
    QRect used;
    painter.drawText(area, int(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()), &used);
    const int advance = used.width() + space::s;
    side == Qt::AlignRight ? area.adjust(0, 0, -advance, 0) : area.adjust(advance, 0, 0, 0);
}

void paintState(QPainter& painter, QRect& area, ThreadState state) {
    fillRounded(painter, centredStrip(area, swatchSize, swatchSize), 3, theme().color(state));
    area.adjust(swatchAdvance, 0, 0, 0);
    paintText(painter, area, toQString(nameOf(state)), TextStyle::Body, theme().colors().text);
}

void paintBadge(QPainter& painter, QRect& area, const Badge& badge) {
    const QRect pill = centredStrip(area, badgeWidth(badge), 18);
    if (pill.width() > area.width()) {
        return;
    }
    fillRounded(painter, pill, 9, tinted(theme().color(badge.tone)));
    painter.setFont(theme().font(TextStyle::Caption));
    painter.setPen(theme().color(badge.tone));
    painter.drawText(pill, Qt::AlignCenter, badge.text);
    area.adjust(pill.width() + space::xs, 0, 0, 0);
}

void paintShare(QPainter& painter, const QRect& cell, double share, const QColor& color) {
    QRectF bar = cell.adjusted(space::s, cell.height() - 5, -space::s, -2);
    bar.setLeft(bar.right() - bar.width() * std::min(share, 1.0));
    if (bar.width() >= bar.height()) {
        fillRounded(painter, bar, 1.5, color);
    }
}

int stateWidth(ThreadState state) {
    const QFontMetrics metrics(theme().font(TextStyle::Body));
    return swatchAdvance +
           std::max(space::l, metrics.horizontalAdvance(toQString(nameOf(state))) + space::xs);
}

int badgeWidth(const Badge& badge) {
    return QFontMetrics(theme().font(TextStyle::Caption)).horizontalAdvance(badge.text) + space::l;
}

} // namespace loomglass
