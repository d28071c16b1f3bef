#include "ui/charts/carrier_timeline.h"

#include "models/analysis/site_ranking.h"
#include "ui/widgets/painting.h"

#include <QPainter>

namespace loomglass {
namespace {

constexpr int laneGutter = 120;
constexpr int pinMarkHeight = 4;

/// The last span of the lane that has ended by `time`.
std::optional<Span> spanBefore(const TimelineLane& lane, WallTime time) {
    const std::size_t next = lane.spans.firstEndingAfter(time);
    return next > 0 ? std::optional(lane.spans[next - 1]) : std::nullopt;
}

} // namespace

CarrierTimeline::CarrierTimeline()
    : TimeChart("Carrier timeline", laneGutter, space::row + space::xs) {
    follow(std::chrono::seconds(10));
}

void CarrierTimeline::setScene(std::shared_ptr<const TimelineScene> scene) {
    scene_ = std::move(scene);
    const Timeline& timeline = scene_->timeline;
    setExtent({timeline.from(), timeline.until()},
              static_cast<int>(timeline.lanes().size()) + (scene_->thread != 0 ? 1 : 0));
}

const TimelineLane& CarrierTimeline::laneAt(int row) const {
    return isThreadRow(row) ? scene_->threadLane
                            : scene_->timeline.lanes()[row - (scene_->thread != 0 ? 1 : 0)];
}

void CarrierTimeline::paintRow(QPainter& painter, int row, const QRect& area) {
    const Colors& colors = theme().colors();
    const bool own = isThreadRow(row);
    const TimelineLane& lane = laneAt(row);
    QRect title(space::m, area.top(), laneGutter - space::l, area.height());
    paintText(painter, title,
              own ? QString("Thread #%1").arg(scene_->thread)
                  : QString("Carrier #%1").arg(lane.spans.carrier()),
              own ? TextStyle::Strong : TextStyle::Body, own ? colors.text : colors.dimText);
    const QRect track = area.adjusted(0, pinMarkHeight + 1, 0, -3);
    painter.fillRect(track, tinted(colors.border, 0.35F));
    const auto pieces = layOutLane(lane, shown().from, shown().to - shown().from, area.width());
    if (own) {
        paintAbsences(painter, track, pieces);
    }
    for (const TimelinePiece& piece : pieces) {
        paintPiece(painter, track, piece, own);
    }
    for (const SpanGap& gap : scene_->timeline.gaps()) {
        if ((own || gap.carrier == 0 || gap.carrier == lane.spans.carrier()) &&
            gap.to > shown().from && gap.from < shown().to) {
            const QRect band(QPoint(xOf(gap.from), track.top()),
                             QPoint(xOf(gap.to), track.bottom()));
            painter.fillRect(band & track, colors.surface);
            painter.fillRect(band & track,
                             QBrush(gap.lost ? colors.warning : colors.dimText, Qt::BDiagPattern));
        }
    }
}

void CarrierTimeline::paintPiece(QPainter& painter, const QRect& lane, const TimelinePiece& piece,
                                 bool own) {
    constexpr int labelWidth = 48;
    const Timeline& timeline = scene_->timeline;
    const ThreadId thread = piece.span.thread();
    const YieldSample* sample =
        piece.folded ? nullptr : timeline.sampleIn(piece.span, SampleKind::Leaving);
    const auto& group = colors_.of(timeline.snapshot().symbols,
                                   sample ? sample->stack : timeline.lastStackOf(thread));
    const bool faded =
        !own && scene_->wanted && !std::ranges::binary_search(*scene_->wanted, thread);
    const int width = piece.right - piece.left;
    QRect box(lane.left() + piece.left, lane.top(), width > 4 ? width - 1 : width, lane.height());
    if (piece.pinned) {
        painter.fillRect(box.left(), box.top() - pinMarkHeight, box.width(), pinMarkHeight,
                         theme().color(ThreadState::Pinned));
    }
    box.setTop(box.bottom() + 1 -
               std::max(2, qRound(piece.busy * static_cast<float>(lane.height()))));
    painter.fillRect(box, own     ? theme().color(ThreadState::Running)
                          : faded ? theme().colors().border
                                  : group.color);
    if (!own && !piece.folded && thread == scene_->thread) {
        painter.fillRect(box.left(), box.bottom() - 1, box.width(), 4, theme().colors().accent);
    }
    if (width >= labelWidth && !faded) {
        QRect label = box.adjusted(space::xs, 0, -space::xs, 0);
        const QString state = piece.pinned ? "pinned" : own ? "running" : "";
        paintText(painter, label,
                  own ? state
                      : dotted({QString("#%1").arg(thread), state, sample ? group.title : ""}),
                  TextStyle::Small, GroupColors::ink());
    }
}

std::optional<Span> CarrierTimeline::spanAfter(const Span& before) const {
    const TimelineLane& lane = scene_->threadLane;
    const std::size_t next = lane.spans.firstEndingAfter(before.end());
    return next < lane.spans.size() ? lane.spans[next] : lane.open;
}

std::optional<WallTime> CarrierTimeline::queuedFrom(const Span& before) const {
    if (before.reason == YieldReason::Yield) {
        return before.end();
    }
    const auto next = spanAfter(before);
    const YieldSample* back =
        next ? scene_->timeline.sampleIn(*next, SampleKind::Returning) : nullptr;
    return back && back->queued >= Duration::zero() ? std::optional(back->time - back->queued)
                                                    : std::nullopt;
}

void CarrierTimeline::paintAbsences(QPainter& painter, const QRect& lane,
                                    std::span<const TimelinePiece> pieces) const {
    const auto fill = [&](int left, int right, ThreadState state) {
        QRect box = QRect(left, lane.top(), std::max(0, right - left), lane.height()) & lane;
        painter.fillRect(box, tinted(theme().color(state), 0.45F));
        if (box.width() > 2 * space::xl + space::l) {
            box.adjust(space::xs, 0, 0, 0);
            paintText(painter, box, state == ThreadState::Queued ? "queued" : "waiting",
                      TextStyle::Small, theme().colors().text);
        }
    };
    int left = lane.left();
    for (std::size_t i = 0; i <= pieces.size(); ++i) {
        const bool inner = i < pieces.size();
        const int right = inner
                              ? lane.left() + (pieces[i].folded ? pieces[i].right : pieces[i].left)
                              : xOf(scene_->timeline.until());
        const auto before = spanBefore(scene_->threadLane, timeAt(right - 1));
        if (right > left && before && isYield(before->reason)) {
            const auto queued = queuedFrom(*before);
            const int split = queued ? std::clamp(xOf(*queued), left, right) : right;
            fill(left, split, ThreadState::Wait);
            fill(split, right, ThreadState::Queued);
        }
        left = inner ? lane.left() + pieces[i].right : left;
    }
}

QString CarrierTimeline::describeSpan(const Span& span) const {
    const Timeline& timeline = scene_->timeline;
    const Symbols& symbols = timeline.snapshot().symbols;
    const auto place = [&](StackId stack) {
        const Frame* frame = symbols.titleFrame(stack);
        return frame ? " at " + shortName(*frame) + " (" + placeOf(*frame) + ")" : QString();
    };
    const bool partial = span.cut || span.reason == YieldReason::Open;
    QStringList lines{QString("Thread #%1, mounted for %2%3")
                          .arg(span.thread())
                          .arg(partial ? "at least " : "", durationText(span.length()))};
    if (span.started) {
        lines << "It started here.";
    } else if (const YieldSample* back = timeline.sampleIn(span, SampleKind::Returning)) {
        lines << "Back after " + durationText(back->duration) + place(back->stack);
    }
    if (span.pinned) {
        const YieldSample* pin = timeline.sampleIn(span, SampleKind::Pinned);
        lines << "Pinned" + (pin ? place(pin->stack) : QString());
    }
    if (const YieldSample* left = timeline.sampleIn(span, SampleKind::Leaving)) {
        lines << "Left for " + toQString(causeOf(symbols, {left->stack, left->reason})) +
                     place(left->stack);
    } else if (isYield(span.reason)) {
        lines << "Left for " + toQString(nameOf(span.reason)) + "; this stack was not sampled";
    } else if (span.reason == YieldReason::End) {
        lines << "It ended here.";
    }
    return lines.join(u'\n');
}

QString CarrierTimeline::describeAbsence(WallTime time) const {
    const auto before = spanBefore(scene_->threadLane, time);
    if (!before || !isYield(before->reason)) {
        return {};
    }
    const auto next = spanAfter(*before);
    const WallTime end = next ? next->start() : scene_->timeline.until();
    if (std::ranges::any_of(scene_->timeline.gaps(), [&](const SpanGap& gap) {
            return gap.from < end && gap.to > before->end();
        })) {
        return "Some of its mounts may be missing here.";
    }
    const auto queued = queuedFrom(*before);
    return QString("Off its carrier for %1%2, after %3\n%4")
        .arg(next ? "" : "at least ", durationText(end - before->end()),
             toQString(nameOf(before->reason)),
             queued ? "Queued for " + durationText(end - *queued) + " of that"
                    : "The JVM does not tell when it was woken.");
}

QString CarrierTimeline::describe(int row, WallTime time) const {
    if (const auto span = laneAt(row).spanNear(time, slack())) {
        return describeSpan(*span);
    }
    for (const SpanGap& gap : scene_->timeline.gaps()) {
        if (gap.from <= time && time < gap.to &&
            (gap.carrier == 0 || gap.carrier == laneAt(row).spans.carrier())) {
            return gap.lost ? "Mounts were dropped here." : "Recording was off.";
        }
    }
    return isThreadRow(row) ? describeAbsence(time) : QString();
}

void CarrierTimeline::pick(int row, WallTime time) {
    if (const auto span = laneAt(row).spanNear(time, slack())) {
        emit threadPicked(span->thread());
    }
}

} // namespace loomglass
