#pragma once

#include "models/store/spans.h"

#include <map>

namespace loomglass {

enum class SampleKind : std::uint8_t { Leaving, Returning, Pinned };

/// A thread's stack as it left its carrier, came back to one or was pinned.
struct YieldSample {
    WallTime time;
    ThreadId thread = 0;
    /// Leaving: how long it was mounted. Returning: how long it was away. Negative if unknown.
    Duration duration{};
    /// Returning: the end of `duration` in which it needed only a carrier. Negative if unknown.
    Duration queued{};
    StackId stack = 0;
    std::uint8_t weightLog2 = 0;
    SampleKind kind = SampleKind::Leaving;
    YieldReason reason = YieldReason::Park;

    /// How many such events it stands for.
    std::int64_t weight() const { return std::int64_t{1} << weightLog2; }
};

/// Weighted durations. Bucket 0 is under a microsecond, and each further one twice as long.
struct DurationHistogram {
    static constexpr std::size_t bucketCount = 32;
    static Duration lowerBound(std::size_t bucket);

    void add(Duration duration, std::int64_t weight);
    DurationHistogram& operator+=(const DurationHistogram& other);
    Duration mean() const;
    /// The bound under which `share` of the weight lies, to within a bucket.
    Duration quantile(double share) const;

    std::array<std::int64_t, bucketCount> buckets{};
    std::int64_t count = 0;
    /// In seconds: a million threads wait for more nanoseconds than 64 bits hold.
    double total = 0;
    Duration longest{};
};

struct SiteKey {
    StackId stack = 0;
    YieldReason reason = YieldReason::Park;

    auto operator<=>(const SiteKey&) const = default;
};

/// What the samples say about one stack at which threads yield or are pinned.
struct YieldSite {
    void add(const YieldSample& sample);
    /// A rare yield may have been sampled only as its long wait ended.
    std::int64_t count() const { return std::max(estimate, returnsSeen); }

    SiteKey key;
    std::int64_t estimate = 0;
    std::int64_t returnsSeen = 0;
    /// Every event at this site was sampled, as far as its samples show.
    bool complete = true;
    DurationHistogram mounted;
    DurationHistogram away;
    DurationHistogram queued;
};

using YieldSites = std::map<SiteKey, YieldSite>;

inline void addTo(YieldSites& sites, const YieldSample& sample) {
    sites[{sample.stack, sample.reason}].add(sample);
}

} // namespace loomglass
