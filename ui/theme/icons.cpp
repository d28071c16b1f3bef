#include "ui/theme/icons.h"

#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

namespace loomglass {
namespace {

/// A line drawing on a grid of 16 by 16.
struct Glyph {
    std::vector<QPolygonF> lines;
    QPainterPath curves;
    bool filled = false;
};

QPainterPath glyphArc(QPointF centre, qreal radius, qreal from = 0, qreal sweep = 360) {
    const QRectF box(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    QPainterPath path;
    path.arcMoveTo(box, from);
    path.arcTo(box, from, sweep);
    return path;
}

Glyph glyphOf(Icon icon) {
    const auto line = [](std::initializer_list<QPointF> points) { return QPolygonF(points); };
    const auto box = [](qreal x, qreal y, qreal w, qreal h) {
        return QPolygonF(QRectF(x, y, w, h));
    };
    const auto across = [&](qreal y, qreal from, qreal to) { return line({{from, y}, {to, y}}); };
    const auto down = [&](qreal x, qreal from, qreal to) { return line({{x, from}, {x, to}}); };
    const QPainterPath ring = glyphArc({8, 8}, 6);
    switch (icon) {
    case Icon::Logo:
        return {{down(4.6, 5.4, 8.6), down(7, 4, 10), down(9.4, 5.4, 8.6),
                 line({{11.2, 11.2}, {14.5, 14.5}})},
                glyphArc({7, 7}, 5.6)};
    case Icon::Overview:
        return {{line({{1.5, 8.5}, {4.5, 8.5}, {6.5, 3}, {9.5, 13}, {11.5, 8.5}, {14.5, 8.5}})}};
    case Icon::Threads:
        return {{across(3.5, 2, 14), across(6.5, 2, 10), across(9.5, 2, 14), across(12.5, 2, 8)}};
    case Icon::Flame:
        return {{box(2, 10, 12, 3.5), box(2, 6.5, 8.5, 3.5), box(4.5, 3, 4, 3.5)}};
    case Icon::Locks:
        return {{box(3, 7.5, 10, 6.5), down(5, 5, 7.5), down(11, 5, 7.5), down(8, 10, 11.5)},
                glyphArc({8, 5}, 3, 0, 180)};
    case Icon::Yields:
        return {{line({{1.5, 12}, {5, 12}, {5, 4}, {10, 4}, {10, 12}, {14.5, 12}})}};
    case Icon::Trace:
        return {{across(3.5, 2, 14), line({{3.5, 3.5}, {3.5, 8}, {12, 8}}),
                 line({{7, 8}, {7, 12.5}, {14, 12.5}})}};
    case Icon::Compare:
        return {{across(5, 2.5, 13), line({{10.5, 2.5}, {13, 5}, {10.5, 7.5}}), across(11, 3, 13.5),
                 line({{5.5, 8.5}, {3, 11}, {5.5, 13.5}})}};
    case Icon::Heap:
        return {{box(2, 8.5, 6, 5.5), box(8, 8.5, 6, 5.5), box(5, 3, 6, 5.5)}};
    case Icon::Record:
        return {{}, glyphArc({8, 8}, 4), true};
    case Icon::Stop:
        return {{box(4, 4, 8, 8)}};
    case Icon::Freeze:
        return {{down(5.5, 3.5, 12.5), down(10.5, 3.5, 12.5)}};
    case Icon::Play:
        return {{line({{4.5, 3}, {13, 8}, {4.5, 13}, {4.5, 3}})}};
    case Icon::Refresh:
        return {{line({{13, 2}, {13, 5.5}, {9.5, 5.5}})}, glyphArc({8, 8}, 5.4, 30, 305)};
    case Icon::Search:
        return {{line({{10.5, 10.5}, {13.5, 13.5}})}, glyphArc({7, 7}, 4.4)};
    case Icon::Close:
        return {{line({{4.5, 4.5}, {11.5, 11.5}}), line({{11.5, 4.5}, {4.5, 11.5}})}};
    case Icon::Check:
        return {{line({{5.3, 8.2}, {7.2, 10.2}, {10.8, 6}})}, ring};
    case Icon::Closed:
        return {{line({{6.5, 4.5}, {10, 8}, {6.5, 11.5}})}};
    case Icon::Opened:
        return {{line({{4.5, 6.5}, {8, 10}, {11.5, 6.5}})}};
    case Icon::File:
        return {{line({{9, 2},
                       {3.5, 2},
                       {3.5, 14},
                       {12.5, 14},
                       {12.5, 5.5},
                       {9, 2},
                       {9, 5.5},
                       {12.5, 5.5}})}};
    case Icon::Export:
        return {{line({{2.5, 10}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10}}), down(8, 2.5, 10),
                 line({{5, 5.5}, {8, 2.5}, {11, 5.5}})}};
    case Icon::Copy:
        return {{box(5.5, 5.5, 8, 8), line({{2.5, 10.5}, {2.5, 2.5}, {10.5, 2.5}})}};
    case Icon::Terminal:
        return {{line({{2.5, 4}, {6.5, 8}, {2.5, 12}}), across(12, 8.5, 13.5)}};
    case Icon::Clock:
        return {{line({{8, 4.8}, {8, 8}, {10.3, 9.5}})}, ring};
    case Icon::Info:
        return {{down(8, 7.5, 11), down(8, 5, 5.1)}, ring};
    case Icon::Warning:
        break;
    }
    return {
        {line({{8, 2}, {14.5, 13.5}, {1.5, 13.5}, {8, 2}}), down(8, 6.5, 9), down(8, 11.2, 11.3)}};
}

class GlyphEngine : public QIconEngine {
public:
    GlyphEngine(Icon icon, Tone tone) : icon_(icon), tone_(tone) {}

    QIconEngine* clone() const override { return new GlyphEngine(icon_, tone_); }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State state) override {
        const bool lit = state == QIcon::On && tone_ == Tone::Neutral;
        const QColor color = theme().color(lit ? Tone::Accent : tone_);
        paintIcon(*painter, box, icon_, mode == QIcon::Disabled ? tinted(color, 0.4F) : color);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Icon icon_;
    Tone tone_;
};

} // namespace

QIcon iconOf(Icon icon, Tone tone) {
    return QIcon(new GlyphEngine(icon, tone));
}

void paintIcon(QPainter& painter, const QRectF& box, Icon icon, const QColor& color) {
    const qreal scale = std::min(box.width(), box.height()) / 16;
    const Glyph glyph = glyphOf(icon);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.center());
    painter.scale(scale, scale);
    painter.translate(-8, -8);
    painter.setPen(QPen(color, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(glyph.filled ? QBrush(color) : QBrush());
    painter.drawPath(glyph.curves);
    for (const QPolygonF& line : glyph.lines) {
        painter.drawPolyline(line);
    }
    painter.restore();
}

} // namespace loomglass
