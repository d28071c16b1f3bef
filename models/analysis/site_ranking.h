#pragma once

#include "models/store/snapshot.h"
#include "models/store/yields.h"

namespace loomglass {

/// Where threads yield, and where they are pinned.
struct SiteRanking {
    /// Both are by count, largest first.
    std::vector<YieldSite> yields;
    std::vector<YieldSite> pins;
    /// From wake-up to mount, over all sites at which the wake-up is known.
    DurationHistogram queued;
    /// Every yield had its stack taken, so nothing is an estimate.
    bool exact = false;
};

/// Of all that was recorded up to the time of `yields`.
SiteRanking rankSites(const Yields& yields);
/// Of some samples. It is never exact.
SiteRanking rankSites(std::span<const YieldSample> samples);

/// "park", "timed park", "monitor", "Object.wait", "Thread.yield", "end", "open" or "pinned"
std::string_view nameOf(YieldReason reason);
/// The same, but the stack of a park may tell that it is "sleep", "I/O" or "lock".
std::string_view causeOf(const Symbols& symbols, SiteKey site);
/// What a thread that left at this site shows as.
ThreadState stateAt(const Symbols& symbols, SiteKey site);

/// A sentence for a snapshot of this target that has no yields.
std::string whyNoYields(const TargetInfo& target);

/// Rounded; 0 if no time has passed.
std::int64_t perSecond(std::int64_t count, Duration time);

} // namespace loomglass
