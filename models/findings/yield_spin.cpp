#include "models/analysis/site_ranking.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

/// A loop that does real work between its yields stays far from one of these.
constexpr std::int64_t spinYieldsPerSecond = 5'000;
constexpr Duration spinMount = std::chrono::microseconds(32);

/// One line of code may be reached by many stacks.
struct SpinPlace {
    std::int64_t yields = 0;
    DurationHistogram mounted;
    std::vector<ThreadIndex> threads;
};

} // namespace

void findYieldSpins(Inquiry& inquiry) {
    const Snapshot& snapshot = inquiry.snapshot();
    const Yields* yields = snapshot.yields.get();
    if (yields == nullptr || yields->until < snapshot.time - lasting) {
        return;
    }
    const WallTime from =
        std::max({yields->until - 3 * lasting, yields->switchedOn, yields->log->samplesKeptFrom()});
    const Duration window = yields->until - from;
    if (window < lasting / 2) {
        return;
    }
    std::map<std::optional<FrameId>, SpinPlace> places;
    for (const YieldSite& site : rankSites(yields->log->samples(from, yields->until)).yields) {
        if (site.key.reason == YieldReason::Yield) {
            SpinPlace& place = places[siteOf(snapshot.symbols, site.key.stack)];
            place.yields += site.count();
            place.mounted += site.mounted;
        }
    }
    std::erase_if(places, [&](const auto& entry) {
        return perSecond(entry.second.yields, window) < spinYieldsPerSecond ||
               entry.second.mounted.quantile(0.5) > spinMount;
    });
    if (places.empty()) {
        return;
    }
    for (const Inquiry::Threads threads : {inquiry.graph().queued(), inquiry.graph().mounted()}) {
        for (const ThreadIndex index : inquiry.unexplained(threads)) {
            if (const auto place = places.find(inquiry.site(index)); place != places.end()) {
                place->second.threads.push_back(index);
            }
        }
    }
    const bool pins = snapshot.stateCounts[static_cast<std::size_t>(ThreadState::Pinned)] > 0;
    for (const auto& [frame, place] : places) {
        if (place.threads.empty()) {
            continue;
        }
        const std::string who = threadWords(snapshot, place.threads);
        Finding finding{
            .kind = "yield-spin",
            .severity = Severity::Warning,
            .title = "Threads spin on Thread.yield",
            .summary = capitalised(fmt::format(
                "{} {} about {} times a second{}, and half of those mounts last under {}.{}", who,
                byNumber(place.threads.size(), "yields", "yield"),
                formatCount(perSecond(place.yields, window)), inquiry.at(frame),
                formatDuration(place.mounted.quantile(0.5)), pins ? "" : " No carrier is pinned.")),
            .advice = "A thread that yields goes straight back into the scheduler's queue, so the "
                      "loop keeps the carriers busy. Block on what it waits for, with a lock, a "
                      "queue or a future."};
        inquiry.cite(finding,
                     fmt::format("{} {} on Thread.yield{}", who,
                                 byNumber(place.threads.size(), "loops", "loop"),
                                 inquiry.at(frame)),
                     place.threads, {frame});
        if (inquiry.starving()) {
            inquiry.citeQueued(finding);
        }
        inquiry.report(std::move(finding));
    }
}

} // namespace loomglass
