#include "models/analysis/site_ranking.h"

#include "models/store/states.h"

#include <cmath>
#include <numeric>

namespace loomglass {
namespace {

SiteRanking rankingOf(const YieldSites& sites) {
    SiteRanking ranking;
    const auto rank = [](const YieldSite& site) { return std::pair(site.count(), site.key); };
    for (const auto& [key, site] : sites) {
        (key.reason == YieldReason::Pinned ? ranking.pins : ranking.yields).push_back(site);
        ranking.queued += site.queued;
    }
    std::ranges::sort(ranking.yields, std::greater(), rank);
    std::ranges::sort(ranking.pins, std::greater(), rank);
    return ranking;
}

WaitHint hintAt(const Symbols& symbols, StackId id) {
    // The reason for a park lies within its innermost frames.
    const Stack stack = symbols.stack(id);
    std::vector<FrameRole> roles;
    for (const FrameId frame : stack.first(std::min<std::size_t>(stack.size(), 16))) {
        roles.push_back(roleOf(symbols.frame(frame)));
    }
    std::vector<FrameId> positions(roles.size());
    std::iota(positions.begin(), positions.end(), 0);
    return hintOf(positions, roles);
}

} // namespace

SiteRanking rankSites(const Yields& yields) {
    SiteRanking ranking = rankingOf(yields.log->sitesUpTo(yields.until));
    std::int64_t sampled = 0;
    for (const YieldSite& site : ranking.yields) {
        sampled += site.estimate;
    }
    ranking.exact = sampled == yields.yields() && yields.dropped == 0 &&
                    std::ranges::all_of(ranking.yields, &YieldSite::complete) &&
                    std::ranges::all_of(ranking.pins, &YieldSite::complete);
    return ranking;
}

SiteRanking rankSites(std::span<const YieldSample> samples) {
    YieldSites sites;
    for (const YieldSample& sample : samples) {
        addTo(sites, sample);
    }
    return rankingOf(sites);
}

std::string_view nameOf(YieldReason reason) {
    constexpr std::array<std::string_view, 8> names{
        "park", "timed park", "monitor", "Object.wait", "Thread.yield", "end", "open", "pinned"};
    return names[static_cast<std::size_t>(reason)];
}

ThreadState stateAt(const Symbols& symbols, SiteKey site) {
    switch (site.reason) {
    case YieldReason::Park:
    case YieldReason::TimedPark:
        return stateOf(Activity::Parked, hintAt(symbols, site.stack), false);
    case YieldReason::Monitor:
        return ThreadState::Lock;
    case YieldReason::Wait:
        return ThreadState::Wait;
    case YieldReason::Yield:
        return ThreadState::Queued;
    case YieldReason::Pinned:
        return ThreadState::Pinned;
    default:
        return ThreadState::Unknown;
    }
}

std::string_view causeOf(const Symbols& symbols, SiteKey site) {
    const ThreadState state = stateAt(symbols, site);
    if (site.reason > YieldReason::TimedPark || state == ThreadState::Wait) {
        return nameOf(site.reason);
    }
    return state == ThreadState::Io ? "I/O" : nameOf(state);
}

std::string whyNoYields(const TargetInfo& target) {
    if (target.source == SourceKind::Dump) {
        return "A thread dump holds no yields. Use a running JVM or a recording.";
    }
    return target.eventsRefusal.empty() ? "No yields were recorded up to this moment."
                                        : target.eventsRefusal;
}

std::int64_t perSecond(std::int64_t count, Duration time) {
    const double seconds = std::chrono::duration<double>(time).count();
    return seconds > 0 ? std::llround(static_cast<double>(count) / seconds) : 0;
}

} // namespace loomglass
