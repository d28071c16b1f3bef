#pragma once

#include "models/store/yield_sites.h"

#include <deque>
#include <mutex>
#include <span>

namespace loomglass {

/// A time of which spans are missing.
struct SpanGap {
    WallTime from;
    WallTime to;
    /// 0 for all.
    ThreadId carrier = 0;
    /// They were dropped; else recording was off.
    bool lost = false;
};

/// The spans and samples of one source. All its snapshots share it, and each reads up to its own
/// time, so no snapshot keeps alive what the log has let go. One thread writes; any may read.
class YieldLog {
public:
    /// About 12 million spans.
    static constexpr std::size_t defaultSpanBytes = std::size_t{256} << 20;
    static constexpr std::size_t maxSamples = 500'000;
    static constexpr std::size_t maxGaps = 4096;

    explicit YieldLog(std::size_t spanBytes = defaultSpanBytes) : maxSpanBytes_(spanBytes) {}

    /// They follow the carrier's last span. The oldest spans of any carrier make room.
    void addSpans(ThreadId carrier, std::span<const Span> spans);
    /// They follow the last sample.
    void addSamples(std::span<const YieldSample> samples);
    void addGap(const SpanGap& gap);

    /// By carrier id, with the spans that ended up to `until`. No span is copied.
    std::vector<SpanLane> lanes(WallTime until) const;
    /// Before this, some spans have gone to make room.
    WallTime spansKeptFrom() const;
    /// Those that are still kept, in the order of time.
    std::vector<YieldSample> samples(WallTime from, WallTime until) const;
    /// Before this, samples live on only in the sums of `sitesUpTo`.
    WallTime samplesKeptFrom() const;
    /// Of all samples so far; empty if `until` is before `samplesKeptFrom`.
    YieldSites sitesUpTo(WallTime until) const;
    std::vector<SpanGap> gaps() const;
    std::size_t spanBytes() const;

private:
    void dropOldestSpans();

    std::size_t maxSpanBytes_;
    mutable std::mutex mutex_;
    std::map<ThreadId, SpanLane> lanes_;
    std::size_t chunks_ = 0;
    WallTime keptFrom_;
    std::deque<YieldSample> samples_;
    WallTime samplesKeptFrom_;
    YieldSites retiredSites_;
    std::deque<SpanGap> gaps_;
};

} // namespace loomglass
