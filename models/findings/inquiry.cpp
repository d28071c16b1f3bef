#include "models/findings/inquiry.h"

#include "models/analysis/groups.h"
#include "models/analysis/timeline.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

constexpr std::size_t maxLotsCited = 4;
/// Below this share of a core, a native call is taken to wait and not to compute.
constexpr double waitingCpuShare = 0.02;

} // namespace

Inquiry::Inquiry(const WaitGraph& graph, std::span<const SnapshotPtr> earlier)
    : graph_(graph), earlier_(earlier), explained_(snapshot().threads.size()) {}

std::span<const SnapshotPtr> Inquiry::recent() const {
    for (std::size_t count = 1; count <= earlier().size(); ++count) {
        if (snapshot().age(earlier_.last(count).front()->now) >= lasting) {
            return earlier_.last(count);
        }
    }
    return {};
}

Duration Inquiry::longestWait(Threads threads) const {
    Duration longest{};
    for (const ThreadIndex index : threads) {
        longest = std::max(longest, waited(index));
    }
    return longest;
}

Duration Inquiry::mountedFor(ThreadIndex index) const {
    const Carrier* carrier = graph_.carrierUnder(index);
    if (carrier == nullptr) {
        return waited(index);
    }
    const Duration seen = snapshot().age(carrier->mountedSince);
    const std::optional<Span> mount = currentMount(snapshot(), *carrier);
    return !mount ? seen : mount->cut ? std::max(seen, mount->length()) : mount->length();
}

bool Inquiry::mountIsTimed(ThreadIndex index) const {
    const Carrier* carrier = graph_.carrierUnder(index);
    const auto mount = carrier != nullptr ? currentMount(snapshot(), *carrier) : std::nullopt;
    return mount && !mount->cut;
}

bool Inquiry::blocksCarrier(ThreadIndex index) const {
    if (thread(index).state == ThreadState::Pinned) {
        return true;
    }
    const Carrier* carrier = graph_.carrierUnder(index);
    return thread(index).activity == Activity::Native && carrier != nullptr && carrier->cpuTime &&
           carrier->cpuSinceMounted < mountedFor(index) * waitingCpuShare;
}

std::size_t Inquiry::blockedCarriers() const {
    return std::ranges::count_if(graph_.mounted(),
                                 [&](ThreadIndex index) { return blocksCarrier(index); });
}

bool Inquiry::starving() const {
    if (std::ranges::any_of(graph_.queued(), [&](ThreadIndex index) { return lasted(index); })) {
        return true;
    }
    // Threads that the JVM does not list show only in the scheduler's queue.
    const auto hasQueue = [](const Snapshot& look) {
        return look.scheduler && look.scheduler->queued > 0;
    };
    return snapshot().census.unlisted > 0 && hasQueue(snapshot()) && !recent().empty() &&
           std::ranges::all_of(recent(), [&](const SnapshotPtr& look) { return hasQueue(*look); });
}

std::string Inquiry::forAtLeast(Duration duration) const {
    if (oneLook() || duration == Duration::zero()) {
        return {};
    }
    return fromDumps() ? fmt::format(" in dumps {} apart", formatDuration(duration))
                       : " for at least " + formatDuration(duration);
}

std::string Inquiry::at(std::optional<FrameId> frame) const {
    return frame ? " at " + frameWords(snapshot().symbols.frame(*frame)) : "";
}

std::optional<FrameId> Inquiry::site(ThreadIndex index) const {
    return siteOf(snapshot().symbols, thread(index).stack);
}

std::string Inquiry::queueClause() const {
    auto count = std::ssize(graph_.queued());
    if (snapshot().census.unlisted > 0 && snapshot().scheduler) {
        count = std::max(count, snapshot().scheduler->queued);
    }
    if (count == 0) {
        return "no other virtual thread can run";
    }
    std::string clause = fmt::format("{} {} a carrier", formatCount(count, "thread"),
                                     byNumber(count, "needs", "need"));
    if (const std::string time = forAtLeast(longestWait(graph_.queued())); !time.empty()) {
        clause += fmt::format(" ({}{})", byNumber(count, "", "the oldest "), time.substr(1));
    }
    const auto neverRan = snapshot().stateCounts[static_cast<std::size_t>(ThreadState::New)];
    return neverRan == 0 ? clause
                         : fmt::format("{}, and {} never ran", clause, formatCount(neverRan));
}

std::vector<ThreadIndex> Inquiry::unexplained(Threads threads) const {
    std::vector<ThreadIndex> left;
    std::ranges::copy_if(threads, std::back_inserter(left),
                         [&](ThreadIndex index) { return !explained(index); });
    return left;
}

void Inquiry::cite(Finding& finding, std::string text, Threads threads,
                   std::initializer_list<std::optional<FrameId>> frames) {
    Evidence evidence{.text = capitalised(std::move(text)) + "."};
    for (const ThreadIndex index : threads) {
        if (!explained(index)) {
            explained_[index] = true;
            evidence.threads.push_back(index);
        }
    }
    if (evidence.threads.empty()) {
        return;
    }
    const auto addFrame = [&](std::optional<FrameId> frame) {
        if (frame && std::ranges::count(evidence.frames, *frame) == 0) {
            evidence.frames.push_back(*frame);
        }
    };
    std::ranges::for_each(frames, addFrame);
    addFrame(site(evidence.threads.front()));
    finding.evidence.push_back(std::move(evidence));
}

void Inquiry::citeByStack(Finding& finding, Threads threads,
                          const std::function<std::string(Threads)>& doing) {
    const std::vector<ThreadIndex> left = unexplained(threads);
    if (left.empty()) {
        return;
    }
    const Grouping lots = groupThreads(snapshot(), left);
    for (const Group& lot :
         std::span(lots.groups).first(std::min(maxLotsCited, lots.groups.size()))) {
        const Threads members = lots.membersOf(lot);
        cite(finding,
             fmt::format("{} {}{}", threadWords(snapshot(), members), doing(members),
                         at(site(members.front()))),
             members);
    }
    const std::vector<ThreadIndex> rest = unexplained(left);
    cite(finding,
         fmt::format("so {} {} at other frames", byNumber(rest.size(), "does", "do"),
                     formatCount(std::ssize(rest), "more thread")),
         rest);
}

std::size_t Inquiry::citeBehind(Finding& finding) {
    const std::vector<ThreadIndex> behind = unexplained(graph_.behind(finding.threads()));
    citeByStack(finding, behind, [](Threads lot) {
        return fmt::format("{} behind them", byNumber(lot.size(), "waits", "wait"));
    });
    return behind.size();
}

void Inquiry::citeQueued(Finding& finding) {
    citeByStack(finding, graph_.queued(), [&](Threads lot) {
        if (thread(lot.front()).state == ThreadState::New) {
            return fmt::format("{} started and never ran", byNumber(lot.size(), "was", "were"));
        }
        return fmt::format("{} a carrier", byNumber(lot.size(), "needs", "need"));
    });
}

} // namespace loomglass
