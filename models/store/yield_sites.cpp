#include "models/store/yield_sites.h"

#include <algorithm>
#include <bit>

namespace loomglass {

Duration DurationHistogram::lowerBound(std::size_t bucket) {
    return std::chrono::microseconds((std::int64_t{1} << bucket) / 2);
}

void DurationHistogram::add(Duration duration, std::int64_t weight) {
    if (duration < Duration::zero()) {
        return;
    }
    const auto micros = static_cast<std::uint64_t>(duration / std::chrono::microseconds(1));
    buckets[std::min<std::size_t>(std::bit_width(micros), bucketCount - 1)] += weight;
    count += weight;
    total += std::chrono::duration<double>(duration).count() * static_cast<double>(weight);
    longest = std::max(longest, duration);
}

DurationHistogram& DurationHistogram::operator+=(const DurationHistogram& other) {
    std::ranges::transform(buckets, other.buckets, buckets.begin(), std::plus());
    count += other.count;
    total += other.total;
    longest = std::max(longest, other.longest);
    return *this;
}

Duration DurationHistogram::mean() const {
    const std::chrono::duration<double> seconds(count == 0 ? 0
                                                           : total / static_cast<double>(count));
    return std::chrono::round<Duration>(seconds);
}

Duration DurationHistogram::quantile(double share) const {
    std::int64_t below = 0;
    for (std::size_t bucket = 0; bucket + 1 < bucketCount; ++bucket) {
        below += buckets[bucket];
        if (static_cast<double>(below) >= share * static_cast<double>(count)) {
            return std::min(longest, lowerBound(bucket + 1));
        }
    }
    return longest;
}

void YieldSite::add(const YieldSample& sample) {
    key = {sample.stack, sample.reason};
    complete = complete && sample.weightLog2 == 0;
    if (sample.kind == SampleKind::Returning) {
        ++returnsSeen;
        away.add(sample.duration, sample.weight());
        queued.add(sample.queued, sample.weight());
    } else {
        estimate += sample.weight();
        mounted.add(sample.duration, sample.weight());
    }
}

} // namespace loomglass
