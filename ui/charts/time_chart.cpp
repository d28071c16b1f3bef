#include "ui/charts/time_chart.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"

#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace loomglass {
namespace {

constexpr int axisHeight = 24;
constexpr Duration closestZoom = std::chrono::microseconds(2);

/// One, two or five times a power of ten.
std::int64_t roundTickStep(double atLeast) {
    for (std::int64_t power = 1;; power *= 10) {
        for (const std::int64_t factor : {1, 2, 5}) {
            if (static_cast<double>(power * factor) >= atLeast) {
                return power * factor;
            }
        }
    }
}

/// "14:03:27.125", with as many digits as tell two ticks apart.
QString tickText(WallTime time, std::int64_t step) {
    constexpr std::int64_t second = 1'000'000'000;
    const int digits = 9 - static_cast<int>(QString::number(step).size() - 1);
    const QString fraction = QString::number(second + time.time_since_epoch().count() % second)
                                 .mid(1, std::max(digits, 0));
    return clockText(time) + (fraction.isEmpty() ? "" : u'.' + fraction);
}

} // namespace

TimeChart::TimeChart(const QString& accessibleName, int gutter, int rowHeight)
    : gutter_(gutter), rowHeight_(rowHeight) {
    setAccessibleName(accessibleName);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumHeight(axisHeight + 3 * rowHeight);
    verticalScrollBar()->setSingleStep(rowHeight);
}

void TimeChart::setExtent(TimeRange extent, int rows) {
    extent_ = extent;
    rows_ = rows;
    updateScrollBar();
    if (following_) {
        follow(followedLength_);
    }
    viewport()->update();
}

void TimeChart::follow(std::optional<Duration> length) {
    showRange({length ? std::max(extent_.from, extent_.to - *length) : extent_.from, extent_.to});
    following_ = true;
    followedLength_ = length;
}

void TimeChart::showRange(TimeRange range) {
    following_ = false;
    length_ = std::max(closestZoom, std::min(range.to - range.from, extent_.to - extent_.from));
    from_ = std::max(extent_.from, std::min(range.from, extent_.to - length_));
    viewport()->update();
}

void TimeChart::select(std::optional<TimeRange> range) {
    selection_ = range;
    viewport()->update();
    emit selectionChanged();
}

QRect TimeChart::plot() const {
    return {gutter_, axisHeight, std::max(1, viewport()->width() - gutter_ - space::m),
            viewport()->height() - axisHeight};
}

QRect TimeChart::rowRect(int row) const {
    return {gutter_, axisHeight + row * rowHeight_ - verticalScrollBar()->value(), plot().width(),
            rowHeight_};
}

int TimeChart::xOf(WallTime time) const {
    const double x = std::chrono::duration<double>(time - from_) / length_ * plot().width();
    return gutter_ + static_cast<int>(std::clamp<double>(x, -1, plot().width() + 1));
}

WallTime TimeChart::timeAt(double x) const {
    return from_ + std::chrono::duration_cast<Duration>(length_ * ((x - gutter_) / plot().width()));
}

std::optional<int> TimeChart::rowAt(QPoint point) const {
    const int row = (point.y() - rowRect(0).top()) / rowHeight_;
    return plot().contains(point) && row < rows_ ? std::optional(row) : std::nullopt;
}

QString TimeChart::describeAt(QPoint point) const {
    const auto row = rowAt(point);
    return row ? describe(*row, timeAt(point.x())) : QString();
}

QPoint TimeChart::cursorPoint() const {
    return rowRect(cursorRow_.value_or(0)).center();
}

void TimeChart::moveCursor(int rows) {
    cursorRow_ = std::clamp(cursorRow_.value_or(-1) + rows, 0, std::max(0, rows_ - 1));
    const int top = *cursorRow_ * rowHeight_;
    verticalScrollBar()->setValue(
        std::min(top, std::max(verticalScrollBar()->value(), top + rowHeight_ - plot().height())));
    viewport()->update();
}

void TimeChart::zoom(double factor, double x) {
    const WallTime anchor = timeAt(x);
    const auto length =
        std::max(closestZoom, std::chrono::duration_cast<Duration>(length_ * factor));
    const WallTime from =
        anchor - std::chrono::duration_cast<Duration>(length * ((x - gutter_) / plot().width()));
    showRange({from, from + length});
}

void TimeChart::updateScrollBar() {
    verticalScrollBar()->setRange(0, std::max(0, rows_ * rowHeight_ - plot().height()));
    verticalScrollBar()->setPageStep(plot().height());
}

void TimeChart::resizeEvent(QResizeEvent* /*event*/) {
    updateScrollBar();
}

void TimeChart::paintAxis(QPainter& painter) const {
    const Colors& colors = theme().colors();
    constexpr double tickSpacing = 130;
    const std::int64_t step =
        roundTickStep(static_cast<double>(length_.count()) * tickSpacing / plot().width());
    painter.setFont(theme().font(TextStyle::Small));
    painter.setPen(colors.dimText);
    const WallTime first(Duration((from_.time_since_epoch().count() + step - 1) / step * step));
    for (WallTime tick = first; tick < from_ + length_; tick += Duration(step)) {
        painter.fillRect(xOf(tick), space::s, 1, viewport()->height(), colors.hover);
        const QString text = tickText(tick, step);
        const QRect box(xOf(tick) + space::xs, 0, viewport()->width() - xOf(tick) - space::xs,
                        axisHeight);
        if (painter.fontMetrics().horizontalAdvance(text) <= box.width()) {
            painter.drawText(box, Qt::AlignVCenter, text);
        }
    }
    if (gutter_ > space::xl) {
        painter.drawText(QRect(space::m, 0, gutter_, axisHeight), Qt::AlignVCenter,
                         durationText(length_) + " wide");
    }
}

void TimeChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const Colors& colors = theme().colors();
    painter.fillRect(viewport()->rect(), colors.surface);
    paintAxis(painter);
    painter.setClipRect(viewport()->rect().adjusted(0, axisHeight, 0, 0));
    for (int row = verticalScrollBar()->value() / rowHeight_;
         row < rows_ && rowRect(row).top() < viewport()->height(); ++row) {
        paintRow(painter, row, rowRect(row));
    }
    painter.setClipRect(plot());
    paintOverlay(painter, plot());
    if (selection_) {
        const QRect band(QPoint(xOf(selection_->from), 0),
                         QPoint(xOf(selection_->to), viewport()->height()));
        painter.setPen(colors.accent);
        painter.setBrush(tinted(colors.accent));
        painter.drawRect(band);
    }
    if (cursorRow_ && hasFocus()) {
        painter.fillRect(cursorPoint().x(), rowRect(*cursorRow_).top(), 2, rowHeight_, colors.text);
    }
}

void TimeChart::wheelEvent(QWheelEvent* event) {
    const double x = event->position().x();
    const QPoint turn = event->angleDelta();
    if (x < gutter_ || event->modifiers().testFlag(Qt::ShiftModifier)) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() - turn.y() * rowHeight_ / 120);
    } else if (std::abs(turn.x()) > std::abs(turn.y())) {
        const WallTime from = timeAt(gutter_ - turn.x());
        showRange({from, from + length_});
    } else {
        zoom(std::pow(0.6, turn.y() / 120.0), x);
    }
}

void TimeChart::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        const bool selects =
            event->pos().y() < axisHeight || event->modifiers().testFlag(Qt::ShiftModifier);
        drag_ = {event->pos(), timeAt(event->position().x()), selects};
    }
}

void TimeChart::mouseMoveEvent(QMouseEvent* event) {
    if (!drag_ || (!drag_->moved && (event->pos() - drag_->start).manhattanLength() <= space::xs)) {
        return;
    }
    drag_->moved = true;
    const WallTime time = timeAt(event->position().x());
    const WallTime from = drag_->selects ? from_ : from_ + (drag_->time - time);
    showRange({from, from + length_});
    if (drag_->selects) {
        const auto inside = [&](WallTime each) {
            return std::clamp(each, extent_.from, extent_.to);
        };
        selection_ = {inside(std::min(drag_->time, time)), inside(std::max(drag_->time, time))};
    }
}

void TimeChart::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (drag && drag->selects) {
        select(drag->moved ? selection_ : std::nullopt);
    } else if (const auto row = rowAt(event->pos()); row && drag && !drag->moved) {
        pick(*row, drag->time);
    }
}

void TimeChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const WallTime from = from_ + (key == Qt::Key_Left ? -length_ : length_) / 20;
        showRange({from, from + length_});
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        moveCursor(key == Qt::Key_Up ? -1 : 1);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 2 : 0.5, plot().center().x());
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        follow(key == Qt::Key_End ? std::optional(length_) : std::nullopt);
    } else if (key == Qt::Key_Space || (key == Qt::Key_Escape && selection_)) {
        select(key == Qt::Key_Space ? std::optional(shown()) : std::nullopt);
    } else if (const auto row = rowAt(cursorPoint()); row && key == Qt::Key_Return) {
        pick(*row, timeAt(cursorPoint().x()));
    } else if (event->matches(QKeySequence::Copy)) {
        copyToClipboard(describeAt(cursorPoint()));
    } else {
        event->ignore();
    }
}

void TimeChart::contextMenuEvent(QContextMenuEvent* event) {
    const QString text =
        describeAt(event->reason() == QContextMenuEvent::Mouse ? event->pos() : cursorPoint());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Copy", [text] { copyToClipboard(text); })->setEnabled(!text.isEmpty());
    menu->addAction("Zoom to selection", [this] { showRange(selection_.value_or(shown())); })
        ->setEnabled(selection_.has_value());
    menu->addAction("Show all", [this] { follow(std::nullopt); });
    menu->popup(event->globalPos());
}

bool TimeChart::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainTip(describeAt(help->pos())), viewport(),
                       QRect(help->pos(), QSize(1, 1)).adjusted(-2, -2, 2, 2));
    return true;
}

} // namespace loomglass
