#include "ui/charts/history_strip.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/painting.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace loomglass {
namespace {

constexpr int stripAxisHeight = 18;

std::uint32_t threadsAt(const Moment& moment) {
    return std::accumulate(moment.states.begin(), moment.states.end(), 0U);
}

/// The median time from one moment to the next. There must be two.
Duration usualPace(const std::vector<Moment>& moments) {
    std::vector<Duration> steps;
    for (std::size_t i = 1; i < moments.size(); ++i) {
        steps.push_back(moments[i].time - moments[i - 1].time);
    }
    const auto median = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, median);
    return *median;
}

QString momentText(const Moment& moment) {
    QString text = dotted({clockText(moment.time), countText(threadsAt(moment), "virtual thread")});
    for (std::size_t state = 0; state < stateNames.size(); ++state) {
        if (moment.states[state] > 0) {
            text += u'\n' + countText(moment.states[state]) + u' ' + toQString(stateNames[state]);
        }
    }
    return text + "\nClick to look back, or drag to pick a range.";
}

} // namespace

HistoryStrip::HistoryStrip(Workspace& workspace) : workspace_(workspace) {
    setAccessibleName("History");
    setAccessibleDescription("The arrow keys look back, with Shift they pick a range, and End "
                             "returns to the newest snapshot.");
    setFixedHeight(44 + stripAxisHeight);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    connect(&workspace, &Workspace::viewChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::timeChanged, this, qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::sessionChanged, this, [this] {
        if (!workspace_.frozen()) {
            update();
        }
    });
}

QRect HistoryStrip::plot() const {
    return rect().adjusted(space::l, 0, -space::l, -stripAxisHeight);
}

TimeRange HistoryStrip::axis() const {
    const auto& moments = workspace_.moments();
    const Duration span = moments.back().time - moments.front().time;
    // The last moment gets as much room as the others, and a young session gets room to grow.
    const Duration whole = span + span / std::max<std::int64_t>(1, std::ssize(moments) - 1);
    const Duration least = workspace_.session()->port<CensusPort>() ? std::chrono::seconds(30)
                                                                    : std::chrono::seconds(1);
    return {moments.front().time, moments.front().time + std::max(whole, least)};
}

int HistoryStrip::xOf(WallTime time) const {
    const auto [from, to] = axis();
    const double share = std::chrono::duration<double>(time - from) / (to - from);
    return plot().left() + static_cast<int>(std::clamp(share, 0.0, 1.0) * plot().width());
}

WallTime HistoryStrip::timeAt(int x) const {
    const auto [from, to] = axis();
    const double share = std::clamp(double(x - plot().left()) / plot().width(), 0.0, 1.0);
    return from + std::chrono::duration_cast<Duration>((to - from) * share);
}

std::size_t HistoryStrip::momentAt(WallTime time) const {
    const auto& moments = workspace_.moments();
    const auto after = std::ranges::upper_bound(moments, time, {}, &Moment::time);
    return std::max<std::ptrdiff_t>(0, after - moments.begin() - 1);
}

void HistoryStrip::lookBackTo(std::size_t moment) {
    const auto& moments = workspace_.moments();
    workspace_.lookBack(moment + 1 < moments.size() ? std::optional(moments[moment].time)
                                                    : std::nullopt);
}

void HistoryStrip::paintBars(QPainter& painter) const {
    const auto& moments = workspace_.moments();
    const double peak = std::max(1U, threadsAt(std::ranges::max(moments, {}, threadsAt)));
    const int count = static_cast<int>(moments.size());
    const Duration pace = count > 1 ? usualPace(moments)
                          : workspace_.session()->port<CensusPort>()
                              ? std::chrono::milliseconds(500)
                              : axis().to - axis().from;
    for (int i = 0; i < count; ++i) {
        // Time in which nobody looked, such as a freeze, stays blank.
        const WallTime time = moments[i].time;
        const bool followed = i + 1 < count && moments[i + 1].time - time <= 6 * pace;
        const int left = xOf(time);
        const int right =
            followed ? xOf(moments[i + 1].time) : std::max(left + 1, xOf(time + pace));
        const int width = right - left - (right - left > 2 * space::xl ? 1 : 0);
        double below = 0;
        for (std::size_t state = 0; width > 0 && state < stateNames.size(); ++state) {
            const int from = qRound(below / peak * plot().height());
            below += moments[i].states[state];
            const int to = qRound(below / peak * plot().height());
            painter.fillRect(left, plot().height() - to, width, to - from,
                             theme().color(static_cast<ThreadState>(state)));
        }
    }
}

void HistoryStrip::paintMarks(QPainter& painter) const {
    const Colors& colors = theme().colors();
    const auto& moments = workspace_.moments();
    QRect captions(plot().left(), plot().height(), plot().width(), stripAxisHeight);
    paintText(painter, captions, clockText(moments.front().time), TextStyle::Small, colors.dimText);
    if (moments.size() > 1) {
        captions.setRight(std::min(captions.right(), xOf(moments.back().time) + space::xl));
        if (captions.width() > 72) {
            paintText(painter, captions, clockText(moments.back().time), TextStyle::Small,
                      colors.dimText, Qt::AlignRight);
        }
    }
    const auto line = [&](int x) { painter.fillRect(x - 1, 0, 2, plot().height(), colors.text); };
    if (const auto range = drag_ ? drag_ : workspace_.range()) {
        const auto [left, right] = std::minmax({xOf(range->from), xOf(range->to)});
        painter.fillRect(0, 0, left, plot().height(), tinted(colors.chrome, 0.7F));
        painter.fillRect(right, 0, width() - right, plot().height(), tinted(colors.chrome, 0.7F));
        line(left);
        line(right);
    } else if (workspace_.pastTime() && workspace_.view()) {
        line(xOf(workspace_.snapshot()->time));
    }
}

void HistoryStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(plot(), theme().colors().hover);
    if (!workspace_.moments().empty()) {
        paintBars(painter);
        paintMarks(painter);
    }
    if (hasFocus()) {
        painter.fillRect(plot().left(), plot().height(), plot().width(), 1,
                         theme().colors().accent);
    }
}

bool HistoryStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || workspace_.moments().empty()) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Moment& moment = workspace_.moments()[momentAt(timeAt(help->x()))];
    QToolTip::showText(help->globalPos(), plainTip(momentText(moment)), this);
    return true;
}

void HistoryStrip::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !workspace_.moments().empty()) {
        drag_ = {timeAt(event->pos().x()), timeAt(event->pos().x())};
    }
}

void HistoryStrip::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) {
        drag_->to = timeAt(event->pos().x());
        update();
    }
}

void HistoryStrip::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_) {
        return;
    }
    const auto [from, to] = std::minmax({drag_->from, timeAt(event->pos().x())});
    drag_.reset();
    xOf(to) - xOf(from) > space::xs ? workspace_.pickRange({from, to}) : lookBackTo(momentAt(from));
    update();
}

void HistoryStrip::keyPressEvent(QKeyEvent* event) {
    const auto& moments = workspace_.moments();
    const int key = event->key();
    if (key == Qt::Key_End || key == Qt::Key_Escape) {
        workspace_.lookBack(std::nullopt);
    } else if (key == Qt::Key_Home && !moments.empty()) {
        lookBackTo(0);
    } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && !moments.empty()) {
        const WallTime end = workspace_.pastTime().value_or(moments.back().time);
        const bool widening = event->modifiers().testFlag(Qt::ShiftModifier);
        const std::size_t at =
            momentAt(widening && workspace_.range() ? workspace_.range()->from : end);
        const std::size_t next = key == Qt::Key_Left ? std::max<std::size_t>(at, 1) - 1
                                                     : std::min(at + 1, moments.size() - 1);
        widening&& moments[next].time < end ? workspace_.pickRange({moments[next].time, end})
                                            : lookBackTo(next);
    } else {
        event->ignore();
    }
}

} // namespace loomglass
