#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <map>

namespace loomglass {
namespace {

struct Jam {
    ResourceId resource = 0;
    /// One of the virtual threads that have waited throughout, and how many they are.
    ThreadIndex example = 0;
    std::size_t throughout = 0;
};

std::optional<Jam> jamAt(const Inquiry& inquiry, ResourceId resource) {
    const Inquiry::Threads waiters = inquiry.graph().waitersOf(resource);
    if (waiters.size() < crowd) {
        return std::nullopt;
    }
    Jam jam{resource};
    boost::unordered_flat_map<StackId, bool> idleStacks;
    for (const ThreadIndex index : waiters) {
        const Thread& thread = inquiry.thread(index);
        if (thread.kind != ThreadKind::Virtual || needsCarrier(thread) || !inquiry.lasted(index) ||
            inquiry.explained(index)) {
            continue;
        }
        const auto [idle, isNew] = idleStacks.try_emplace(thread.stack);
        if (isNew) {
            idle->second = isIdleWorker(inquiry.snapshot().symbols, thread.stack);
        }
        if (!idle->second && jam.throughout++ == 0) {
            jam.example = index;
        }
    }
    return jam.throughout < crowd ? std::nullopt : std::optional(jam);
}

/// Workers that are written by hand wait for work in `Object.wait`, or take from a queue in the
/// very method that is their task. Sockets with one address are one resource but many objects.
bool mayAwaitWork(const Inquiry& inquiry, const Jam& jam) {
    const Symbols& symbols = inquiry.snapshot().symbols;
    const Thread& thread = inquiry.thread(jam.example);
    const ResourceKind kind = inquiry.snapshot().resources[jam.resource].kind;
    if (kind == ResourceKind::Monitor || kind == ResourceKind::Socket) {
        return kind == ResourceKind::Socket || !inquiry.graph().awaitsHolders(thread);
    }
    const Frame* call = queueFrame(symbols, thread.stack);
    return call != nullptr && takesFromQueue(*call) &&
           applicationFrame(symbols, thread.stack) == taskFrame(symbols, thread.stack);
}

std::string_view jamAdvice(ResourceKind kind) {
    switch (kind) {
    case ResourceKind::Monitor:
    case ResourceKind::Lock:
    case ResourceKind::ReadWriteLock:
        return "See what the holder does with the lock, and move slow work out from under it or "
               "split the lock. More carriers will not help.";
    case ResourceKind::Semaphore:
    case ResourceKind::Condition:
        return "The limit here is the bottleneck. Check that whatever is taken is given back, then "
               "raise the limit, hold it for less time, or admit fewer requests. More carriers "
               "will not help.";
    default:
        return "Find the thread that should end this wait and see what keeps it, or give the wait "
               "a timeout. More carriers will not help.";
    }
}

void reportJams(Inquiry& inquiry, std::span<const Jam> alike) {
    const WaitGraph& graph = inquiry.graph();
    const Snapshot& snapshot = inquiry.snapshot();
    const Jam& jam = alike.front();
    const Inquiry::Threads waiters = graph.waitersOf(jam.resource);
    const bool maybeIdle = mayAwaitWork(inquiry, jam);
    Finding finding{
        .kind = "contention",
        .severity = maybeIdle || inquiry.oneLook() ? Severity::Info : Severity::Warning,
        .title = maybeIdle ? "Many threads wait for one thing" : "Bottleneck",
        .advice = maybeIdle
                      ? "If these threads are idle and wait for work or input, nothing is wrong. "
                        "Otherwise find what should wake or answer them, and see what keeps it."
                      : std::string(jamAdvice(snapshot.resources[jam.resource].kind))};
    finding.summary =
        fmt::format("{} are {}{}", formatCount(std::ssize(waiters), "thread"),
                    waitWords(graph, jam.example), inquiry.at(inquiry.site(jam.example)));
    if (!inquiry.oneLook()) {
        finding.summary += ", the oldest" + inquiry.forAtLeast(inquiry.longestWait(waiters));
    }
    if (alike.size() > 1) {
        finding.summary += fmt::format("; it is the same at {}",
                                       formatCount(std::ssize(alike) - 1, "more object"));
    }
    const bool anyPinned = inquiry.blockedCarriers() > 0;
    finding.summary += inquiry.oneLook() ? ". One dump cannot tell for how long."
                       : anyPinned       ? "."
                                         : ". No carrier is pinned.";

    std::vector<ThreadIndex> all;
    for (const Jam& each : alike) {
        std::ranges::copy(graph.waitersOf(each.resource), std::back_inserter(all));
    }
    inquiry.citeByStack(finding, all, [](Inquiry::Threads lot) {
        return std::string(byNumber(lot.size(), "waits", "wait"));
    });
    if (graph.awaitsHolders(inquiry.thread(jam.example))) {
        inquiry.citeByStack(finding, graph.holdersOf(jam.resource), [&](Inquiry::Threads lot) {
            return fmt::format("{} them up and {} {}", byNumber(lot.size(), "holds", "hold"),
                               byNumber(lot.size(), "is", "are"), waitWords(graph, lot.front()));
        });
    }
    if (!finding.evidence.empty()) {
        inquiry.report(std::move(finding));
    }
}

} // namespace

void findContention(Inquiry& inquiry) {
    std::map<std::optional<FrameId>, std::vector<Jam>> bySite;
    for (ResourceId resource = 1; resource < inquiry.snapshot().resources.size(); ++resource) {
        if (const auto jam = jamAt(inquiry, resource)) {
            bySite[inquiry.site(jam->example)].push_back(*jam);
        }
    }
    for (auto& [site, alike] : bySite) {
        std::ranges::sort(alike, std::greater(), &Jam::throughout);
        reportJams(inquiry, alike);
    }
}

} // namespace loomglass
