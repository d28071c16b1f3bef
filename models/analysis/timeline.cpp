#include "models/analysis/timeline.h"

#include <cmath>

namespace loomglass {
namespace {

/// A span that is narrower than this shares its pixels with its neighbours.
constexpr int foldWidth = 3;

/// Where a lane stands at one moment.
struct LaneMark {
    LaneMark(const SpanLane& spans, WallTime time)
        : index(spans.firstEndingAfter(time)),
          sums(spans.sumsBefore(index)),
          begun(index),
          pinsBegun(sums.pins) {
        if (index < spans.size() && spans[index].start() < time) {
            sums.busy += time - spans[index].start();
            pinsBegun += spans[index].pinned ? 1 : 0;
            ++begun;
        }
    }

    /// The spans that have ended; `sums.busy` also has the part of the next that has passed.
    std::size_t index;
    SpanSums sums;
    std::size_t begun;
    std::int64_t pinsBegun;
};

} // namespace

std::optional<Span> TimelineLane::spanNear(WallTime time, Duration slack) const {
    std::optional<Span> nearest;
    const auto consider = [&](const Span& span) {
        const Duration distance =
            std::max({span.start() - time, time - span.end(), Duration::zero()});
        if (distance <= slack) {
            nearest = span;
            slack = distance;
        }
    };
    const std::size_t next = spans.firstEndingAfter(time);
    for (std::size_t i = std::max<std::size_t>(next, 1) - 1; i <= next && i < spans.size(); ++i) {
        consider(spans[i]);
    }
    if (open) {
        consider(*open);
    }
    return nearest;
}

std::vector<TimelinePiece> layOutLane(const TimelineLane& lane, WallTime from, Duration length,
                                      int width) {
    const double perPixel = static_cast<double>(length.count()) / width;
    const auto timeAt = [&](int x) {
        return from + Duration(static_cast<std::int64_t>(x * perPixel));
    };
    const auto pixelAt = [&](WallTime time) {
        return static_cast<int>(
            std::clamp<double>(static_cast<double>((time - from).count()) / perPixel, 0, width));
    };
    const SpanLane& spans = lane.spans;
    std::vector<TimelinePiece> pieces;
    LaneMark mark(spans, from);
    // In a dense lane each cell waits for memory. Asked for ahead, those waits overlap.
    if (spans.firstEndingAfter(from + length) - mark.index > SpanLane::strideLength * width) {
        for (int x = 0; x < width; x += foldWidth) {
            spans.prefetch(timeAt(x));
        }
    }
    for (int x = 0; x < width && mark.index < spans.size();) {
        const Span& span = spans[mark.index];
        const int left = std::max(x, pixelAt(span.start()));
        if (left >= width) {
            break;
        }
        x = pixelAt(span.end());
        if (x - left >= foldWidth) {
            pieces.push_back({left, x, 1, span.pinned, false, span});
            mark = LaneMark(spans, span.end());
            continue;
        }
        // Cells lie on a grid, so that they hold still while the lane grows.
        x = std::min(width, left - left % foldWidth + foldWidth);
        const LaneMark end(spans, std::max(timeAt(x), span.start() + Duration(1)));
        const auto busy = static_cast<double>((end.sums.busy - mark.sums.busy).count());
        const std::size_t count = end.begun - mark.index;
        const float share = std::min(1.0F, static_cast<float>(busy / (perPixel * (x - left))));
        pieces.push_back({left, x, count > 1 ? share : 1, end.pinsBegun > mark.sums.pins, count > 1,
                          spans[mark.index + count / 2]});
        if (count == 1) {
            pieces.back().right = std::clamp(pixelAt(span.end()), left + 1, x);
        }
        mark = end;
    }
    if (lane.open && lane.open->end() > from && pixelAt(lane.open->start()) < width) {
        const int left = pixelAt(lane.open->start());
        pieces.push_back({left, std::max(left + 1, pixelAt(lane.open->end())), 1, lane.open->pinned,
                          false, *lane.open});
    }
    return pieces;
}

std::optional<Span> currentMount(const Snapshot& snapshot, const Carrier& carrier) {
    if (!snapshot.yields || !snapshot.yields->recording || carrier.mounted == 0) {
        return std::nullopt;
    }
    const auto open = std::ranges::find(snapshot.yields->open, carrier.id, &OpenSpan::carrier);
    const bool same = open != snapshot.yields->open.end() && open->span.thread() == carrier.mounted;
    return same ? std::optional(open->span) : std::nullopt;
}

Timeline::Timeline(SnapshotPtr snapshot) : snapshot_(std::move(snapshot)) {
    const Yields& yields = *snapshot_->yields;
    std::map<ThreadId, TimelineLane> byCarrier;
    const auto laneFor = [&](ThreadId carrier) -> TimelineLane& {
        return byCarrier.try_emplace(carrier, TimelineLane{SpanLane(carrier)}).first->second;
    };
    for (SpanLane& spans : yields.log->lanes(until())) {
        if (spans.size() > 0) {
            laneFor(spans.carrier()).spans = std::move(spans);
        }
    }
    from_ = std::clamp(yields.log->spansKeptFrom(), yields.from, until());
    for (const OpenSpan& open : yields.open) {
        laneFor(open.carrier).open = open.span;
    }
    // A thread that has held its carrier since before recording began has posted no event.
    for (const Carrier& carrier : snapshot_->carriers) {
        TimelineLane& lane = laneFor(carrier.id);
        if (carrier.mounted != 0 && !lane.open && snapshot_->time > yields.unbrokenFrom &&
            snapshot_->time <= until() &&
            lane.spans.firstEndingAfter(std::max(from_, yields.unbrokenFrom)) ==
                lane.spans.size()) {
            lane.open =
                Span::between(std::max(from_, yields.unbrokenFrom), until(), carrier.mounted);
            lane.open->cut = true;
            lane.open->pinned = carrier.pin != PinReason::None;
        }
    }
    for (auto& [carrier, lane] : byCarrier) {
        lanes_.push_back(std::move(lane));
    }

    gaps_ = yields.log->gaps();
    samples_ = yields.log->samples(yields.from, until());
    snapshot_->forEachThread([&](ThreadIndex, const Thread& thread) {
        if (thread.kind == ThreadKind::Virtual &&
            (snapshot_->carrierOf(thread) || yields.totalsOf(thread.id))) {
            lastStacks_[thread.id] = thread.stack;
        }
    });
    for (const YieldSample& sample : samples_) {
        lastStacks_[sample.thread] = sample.stack;
    }
}

std::span<const YieldSample> Timeline::samples(WallTime from, WallTime to) const {
    const auto first = std::ranges::lower_bound(samples_, from, {}, &YieldSample::time);
    return {first, std::ranges::upper_bound(first, samples_.end(), to, {}, &YieldSample::time)};
}

TimelineLane Timeline::laneOf(ThreadId thread) const {
    TimelineLane own{SpanLane(0)};
    std::vector<Span> found;
    for (const TimelineLane& lane : lanes_) {
        for (std::size_t i = 0; i < lane.spans.size(); ++i) {
            if (lane.spans[i].thread() == thread) {
                found.push_back(lane.spans[i]);
            }
        }
        own.open = lane.open && lane.open->thread() == thread ? lane.open : own.open;
    }
    std::ranges::sort(found, {}, &Span::start);
    for (const Span& span : found) {
        own.spans.append(span);
    }
    return own;
}

RangeSums Timeline::sum(WallTime from, WallTime to) const {
    RangeSums sums;
    for (const TimelineLane& lane : lanes_) {
        const LaneMark first(lane.spans, from);
        const LaneMark last(lane.spans, to);
        sums.mounts += static_cast<std::int64_t>(last.begun - first.index);
        sums.pins += last.pinsBegun - first.sums.pins;
        sums.busy += last.sums.busy - first.sums.busy;
        if (lane.open && lane.open->start() < to && lane.open->end() > from) {
            ++sums.mounts;
            sums.pins += lane.open->pinned ? 1 : 0;
            sums.busy += std::min(to, lane.open->end()) - std::max(from, lane.open->start());
        }
    }
    return sums;
}

const YieldSample* Timeline::sampleIn(const Span& span, SampleKind kind) const {
    const auto near = samples(kind == SampleKind::Leaving ? span.end() : span.start(),
                              kind == SampleKind::Returning ? span.start() : span.end());
    const auto found = std::ranges::find_if(near, [&](const YieldSample& sample) {
        return sample.thread == span.thread() && sample.kind == kind;
    });
    return found != near.end() ? &*found : nullptr;
}

StackId Timeline::lastStackOf(ThreadId thread) const {
    const auto found = lastStacks_.find(thread);
    return found != lastStacks_.end() ? found->second : 0;
}

} // namespace loomglass
