#include "ui/charts/call_chart.h"

#include "ui/widgets/painting.h"

#include <QPainter>

namespace loomglass {
namespace {

template <class Item>
const Item* chartItemNear(const std::vector<Item>& items, WallTime time, Duration slack) {
    for (const Duration reach : {Duration::zero(), slack}) {
        const auto found = std::ranges::lower_bound(items, time - reach, {}, &Item::end);
        if (found != items.end() && found->start <= time + reach) {
            return &*found;
        }
    }
    return nullptr;
}

QString callOutcomeText(const Call& call) {
    const QString seen = durationText(call.end - call.start);
    const QString time = call.duration() ? " after " + seen : ", having been seen for " + seen;
    switch (call.outcome) {
    case Call::Outcome::Returned:
        return "Returned" + time;
    case Call::Outcome::Threw:
        return "Threw" + time;
    case Call::Outcome::Popped:
        return "Derived: it was gone " + seen + " after it was first seen";
    case Call::Outcome::Open:
        break;
    }
    return "Not popped, after at least " + seen;
}

} // namespace

TraceScene::TraceScene(SnapshotPtr snapshot, const Trace& trace, bool folded)
    : snapshot(std::move(snapshot)),
      trace(trace),
      folded(folded),
      calls(replay(this->snapshot->symbols, trace)) {
    for (const CallBar& bar : calls.bars) {
        if (!folded || !calls.calls[bar.call].folds) {
            const std::size_t depth = folded ? bar.foldedDepth : bar.depth;
            rows.resize(std::max(rows.size(), depth + 1));
            frozenRows.resize(rows.size());
            (bar.frozen ? frozenRows : rows)[depth].push_back(bar);
        }
    }
    for (auto& row : frozenRows) {
        std::ranges::sort(row, {}, &CallBar::end);
    }
    for (std::uint32_t i = 0; i < calls.steps.size(); ++i) {
        if (!folded || !calls.folds(calls.steps[i])) {
            steps.push_back(i);
        }
    }
}

CallChart::CallChart() : TimeChart("Call chart", space::m, 22) {}

void CallChart::setScene(std::shared_ptr<const TraceScene> scene) {
    if (!scene_ || scene_->trace.id != scene->trace.id) {
        marked_.reset();
        follow(std::nullopt);
    }
    scene_ = std::move(scene);
    setExtent({scene_->trace.from, scene_->trace.until},
              firstCallRow() + static_cast<int>(scene_->rows.size()));
}

void CallChart::markStep(std::optional<std::uint32_t> step) {
    marked_ = step ? std::optional(scene_->calls.steps[*step]) : std::nullopt;
    if (const auto [from, to] = shown(); marked_ && (marked_->time < from || marked_->time > to)) {
        showRange({marked_->time - (to - from) / 2, marked_->time + (to - from) / 2});
    }
    viewport()->update();
}

template <class Item, class Paint>
void CallChart::forEachShown(const std::vector<Item>& items, const QRect& area, Paint paint) const {
    auto item = std::ranges::lower_bound(items, shown().from, {}, &Item::end);
    while (item != items.end() && item->start < shown().to) {
        const int left = xOf(item->start);
        const int right = xOf(item->end);
        paint(*item,
              QRect(left, area.top(), std::max(1, right - left - 1), area.height() - 1) & area);
        item = std::ranges::lower_bound(item + 1, items.end(), timeAt(right + 1), {}, &Item::end);
    }
}

void CallChart::paintStretches(QPainter& painter, const QRect& area) const {
    forEachShown(scene_->calls.stretches, area, [&](const Stretch& stretch, QRect box) {
        const bool runs = stretch.carrier != 0;
        painter.fillRect(box, tinted(theme().color(runs ? ThreadState::Running : ThreadState::Wait),
                                     runs ? 0.75F : 0.25F));
        const QString cause = stretch.step
                                  ? toQString(detailOf(scene_->snapshot->symbols, scene_->calls,
                                                       scene_->calls.steps[*stretch.step]))
                                  : "";
        box.adjust(space::xs, 0, -space::xs, 0);
        if (box.width() > space::xl) {
            paintText(painter, box,
                      runs ? QString("carrier #%1").arg(stretch.carrier)
                           : dotted({"suspended", cause}),
                      TextStyle::Small, theme().colors().text);
        }
    });
}

void CallChart::paintRow(QPainter& painter, int row, const QRect& area) {
    if (row < firstCallRow()) {
        paintStretches(painter, area);
        return;
    }
    const Colors& colors = theme().colors();
    const auto paintBar = [&](const CallBar& bar, QRect box) {
        const Call& call = scene_->calls.calls[bar.call];
        const Frame& frame = scene_->snapshot->symbols.frame(call.frame);
        const QString name = shortName(frame);
        const bool jdk = isJdk(frame);
        const QColor color = jdk ? colors.border : colors_.of(name).color;
        painter.fillRect(box, bar.frozen ? tinted(color, 0.3F) : color);
        if (call.outcome == Call::Outcome::Threw && bar.end == call.end && bar.end <= shown().to) {
            painter.fillRect(box.right() - 2, box.top(), 3, box.height(), colors.critical);
        }
        if (marked_ && marked_->call == bar.call) {
            painter.fillRect(box.left(), box.bottom() - 1, box.width(), 2, colors.accent);
        }
        box.adjust(space::xs, 0, -space::xs, 0);
        if (box.width() > space::xl) {
            paintText(painter, box, dotted({name, bar.frozen ? "suspended" : ""}), TextStyle::Small,
                      jdk || bar.frozen ? colors.text : GroupColors::ink());
        }
    };
    forEachShown(scene_->frozenRows[row - firstCallRow()], area, paintBar);
    forEachShown(scene_->rows[row - firstCallRow()], area, paintBar);
}

void CallChart::paintOverlay(QPainter& painter, const QRect& area) {
    if (!scene_) {
        return;
    }
    const QRect calls(QPoint(area.left(), rowRect(firstCallRow()).top()), area.bottomRight());
    forEachShown(scene_->calls.stretches, calls, [&](const Stretch& stretch, const QRect& box) {
        if (stretch.carrier == 0) {
            painter.fillRect(box, tinted(theme().colors().surface, 0.2F));
        }
    });
    if (marked_) {
        painter.fillRect(xOf(marked_->time), area.top(), 1, area.height(), theme().colors().accent);
    }
}

QString CallChart::describe(int row, WallTime time) const {
    if (row < firstCallRow()) {
        const Stretch* stretch = chartItemNear(scene_->calls.stretches, time, slack());
        return !stretch
                   ? QString()
                   : (stretch->carrier != 0 ? QString("On carrier #%1").arg(stretch->carrier)
                                            : "Suspended") +
                         " for " + durationText(stretch->end - stretch->start) + " of the trace";
    }
    const CallBar* bar = chartItemNear(scene_->rows[row - firstCallRow()], time, slack());
    if (bar = bar ? bar : chartItemNear(scene_->frozenRows[row - firstCallRow()], time, slack());
        !bar) {
        return {};
    }
    const Call& call = scene_->calls.calls[bar->call];
    return toQString(methodName(scene_->snapshot->symbols.frame(call.frame))) + u'\n' +
           callOutcomeText(call);
}

void CallChart::pick(int row, WallTime time) {
    if (row < firstCallRow()) {
        return;
    }
    if (const CallBar* bar = chartItemNear(scene_->rows[row - firstCallRow()], time, slack())) {
        emit callPicked(bar->call);
    }
}

} // namespace loomglass
