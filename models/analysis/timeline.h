#pragma once

#include "models/store/snapshot.h"
#include "models/store/yields.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass {

/// The spans of one carrier, or of one thread on all carriers.
struct TimelineLane {
    /// The one at `time`, else the nearest within `slack`.
    std::optional<Span> spanNear(WallTime time, Duration slack) const;

    SpanLane spans;
    /// It follows the others.
    std::optional<Span> open;
};

/// What a lane shows in a stretch of pixels: one span, or several that are too short to tell apart.
struct TimelinePiece {
    int left = 0;
    int right = 0;
    /// The share of the stretch in which a thread was mounted.
    float busy = 1;
    bool pinned = false;
    bool folded = false;
    /// Of folded spans, the one in the middle.
    Span span;
};

/// Takes time in proportion to `width`, however many spans there are.
std::vector<TimelinePiece> layOutLane(const TimelineLane& lane, WallTime from, Duration length,
                                      int width);

/// What the carriers did in a range of time.
struct RangeSums {
    /// Those that reach into the range, and their time inside it.
    std::int64_t mounts = 0;
    std::int64_t pins = 0;
    Duration busy{};
};

/// A snapshot's spans, with what its samples and its census say about them.
class Timeline {
public:
    /// The snapshot must have yields. It keeps the spans alive, and copies none.
    explicit Timeline(SnapshotPtr snapshot);

    const Snapshot& snapshot() const { return *snapshot_; }
    WallTime from() const { return from_; }
    WallTime until() const { return snapshot_->yields->until; }
    /// By carrier id.
    const std::vector<TimelineLane>& lanes() const { return lanes_; }
    const std::vector<SpanGap>& gaps() const { return gaps_; }
    std::span<const YieldSample> samples(WallTime from, WallTime to) const;

    /// Takes time in proportion to the number of spans.
    TimelineLane laneOf(ThreadId thread) const;
    RangeSums sum(WallTime from, WallTime to) const;

    /// The sample of this kind that was taken in the span, if any.
    const YieldSample* sampleIn(const Span& span, SampleKind kind) const;
    /// Where the thread was last seen; 0 if nowhere.
    StackId lastStackOf(ThreadId thread) const;

private:
    SnapshotPtr snapshot_;
    std::vector<TimelineLane> lanes_;
    WallTime from_;
    std::vector<SpanGap> gaps_;
    std::vector<YieldSample> samples_;
    boost::unordered_flat_map<ThreadId, StackId> lastStacks_;
};

/// The mount that a carrier is in, as its events tell it. Nothing if they were not on, or
/// if they are of another mount than the census found.
std::optional<Span> currentMount(const Snapshot& snapshot, const Carrier& carrier);

} // namespace loomglass
