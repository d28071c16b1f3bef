#include "models/findings/rules.h"

#include <fmt/core.h>

#include <map>

namespace loomglass {
namespace {

enum class Stall : std::uint8_t { None, LostWakeUp, OwnerEnded };

/// What the resource's own facts suggest, at one look.
Stall stallOf(const Resource& resource) {
    switch (resource.kind) {
    case ResourceKind::Lock:
    case ResourceKind::ReadWriteLock:
        if (resource.owner != 0) {
            return Stall::OwnerEnded;
        }
        [[fallthrough]];
    case ResourceKind::Monitor:
        return resource.ownership == Ownership::Free && resource.count.value_or(0) == 0
                   ? Stall::LostWakeUp
                   : Stall::None;
    case ResourceKind::Latch:
        return resource.count == 0 ? Stall::LostWakeUp : Stall::None;
    default:
        return Stall::None;
    }
}

Stall stallOf(const Inquiry& inquiry, ResourceId id) {
    const WaitGraph& graph = inquiry.graph();
    const Resource& resource = inquiry.snapshot().resources[id];
    const Stall stall = graph.waitersOf(id).empty() ? Stall::None : stallOf(resource);
    if (stall == Stall::None ||
        (stall == Stall::OwnerEnded &&
         (graph.indexOf(resource.owner) || inquiry.snapshot().census.unlisted > 0))) {
        return Stall::None;
    }
    // A waiter that has been woken will take the lock as soon as it has a carrier.
    const auto next = graph.nextFor(id);
    return next && !(graph.awaitsHolders(inquiry.thread(*next)) && inquiry.lasted(*next))
               ? Stall::None
               : stall;
}

struct Suspect {
    ResourceId resource = 0;
    ThreadIndex waiter = 0;
    Stall stall = Stall::None;
};

/// A busy lock is free for a moment between two holders, so every recent look must agree.
std::vector<Suspect> confirmedStalls(const Inquiry& inquiry) {
    const Snapshot& snapshot = inquiry.snapshot();
    boost::unordered_flat_map<ThreadId, Suspect> suspects;
    for (ResourceId id = 1; id < snapshot.resources.size(); ++id) {
        if (const Stall stall = stallOf(inquiry, id); stall != Stall::None) {
            const Inquiry::Threads waiters = inquiry.graph().waitersOf(id);
            const auto waiter = std::ranges::find_if(waiters, [&](ThreadIndex index) {
                return inquiry.graph().awaitsHolders(inquiry.thread(index)) &&
                       inquiry.lasted(index) && !inquiry.explained(index);
            });
            if (waiter != waiters.end()) {
                suspects[inquiry.thread(*waiter).id] = {id, *waiter, stall};
            }
        }
    }
    for (const SnapshotPtr& look : inquiry.recent()) {
        if (suspects.empty()) {
            break;
        }
        decltype(suspects) confirmed;
        look->forEachThread([&](ThreadIndex, const Thread& thread) {
            if (const auto entry = suspects.find(thread.id); entry != suspects.end()) {
                const Resource& then = look->resources[thread.waitsOn];
                if (stallOf(then) == entry->second.stall &&
                    then.owner == snapshot.resources[entry->second.resource].owner) {
                    confirmed.insert(*entry);
                }
            }
        });
        suspects = std::move(confirmed);
    }
    std::vector<Suspect> stalls;
    for (const auto& [id, suspect] : suspects) {
        stalls.push_back(suspect);
    }
    std::ranges::sort(stalls, {}, &Suspect::waiter);
    return stalls;
}

std::string_view internalState(Activity activity) {
    switch (activity) {
    case Activity::Blocked:
        return "BLOCKED";
    case Activity::ParkedTimed:
        return "TIMED_PARKED";
    default:
        return "PARKED";
    }
}

void reportStall(Inquiry& inquiry, std::span<const Suspect> alike) {
    const WaitGraph& graph = inquiry.graph();
    const auto [resource, waiter, stall] = alike.front();
    Finding finding{.kind = "stalled", .severity = Severity::Warning};
    finding.summary = capitalised(
        fmt::format("{} has been waiting{}{} for {}, ", threadWords(inquiry.snapshot(), waiter),
                    inquiry.at(inquiry.site(waiter)), inquiry.forAtLeast(inquiry.waited(waiter)),
                    resourceWords(graph, resource)));
    if (stall == Stall::LostWakeUp) {
        finding.title = "Lost wake-up";
        finding.summary += fmt::format("which nobody holds. It was not woken: its internal state "
                                       "is still {}, so it is not waiting for a carrier.",
                                       internalState(inquiry.thread(waiter).activity));
        finding.advice = "If the lock is your own, check that every release wakes the next thread. "
                         "If it is the JDK's, update the JDK. An interrupt or an unpark frees the "
                         "thread.";
    } else {
        finding.title = "A lock's holder has ended";
        finding.summary += fmt::format("whose holder, thread #{}, ended without releasing it.",
                                       inquiry.snapshot().resources[resource].owner);
        finding.advice = "Release the lock in a finally block, so that no exception or early "
                         "return can skip it.";
    }
    std::vector<ThreadIndex> waiters;
    for (const Suspect& each : alike) {
        std::ranges::copy_if(
            graph.waitersOf(each.resource), std::back_inserter(waiters),
            [&](ThreadIndex index) { return graph.awaitsHolders(inquiry.thread(index)); });
    }
    inquiry.citeByStack(finding, waiters, [](Inquiry::Threads lot) {
        return fmt::format("{} in vain", byNumber(lot.size(), "waits", "wait"));
    });
    inquiry.citeBehind(finding);
    if (!finding.evidence.empty()) {
        inquiry.report(std::move(finding));
    }
}

/// Threads that are ready to run, but that the scheduler does not have in its queue.
void findUnscheduled(Inquiry& inquiry) {
    const auto idle = [](const Snapshot& look) {
        return look.scheduler && look.scheduler->queued == 0 &&
               std::ranges::all_of(look.carriers, [](auto& each) { return each.mounted == 0; });
    };
    if (!idle(inquiry.snapshot()) ||
        !std::ranges::all_of(inquiry.recent(), [&](auto& look) { return idle(*look); })) {
        return;
    }
    std::vector<ThreadIndex> lost = inquiry.unexplained(inquiry.graph().queued());
    std::erase_if(lost, [&](ThreadIndex index) { return !inquiry.lasted(index); });
    if (lost.empty()) {
        return;
    }
    Finding finding{
        .kind = "stalled",
        .severity = Severity::Warning,
        .title = "Ready, but never scheduled",
        .summary = capitalised(fmt::format(
            "{} {} been ready to run{}, while every carrier idles and the scheduler's queue is "
            "empty.",
            threadWords(inquiry.snapshot(), lost), byNumber(lost.size(), "has", "have"),
            inquiry.forAtLeast(inquiry.longestWait(lost)))),
        .advice = "If these threads have a scheduler of their own, see what that one is doing. "
                  "Otherwise the JDK has lost them: update it."};
    inquiry.citeByStack(finding, lost, [](Inquiry::Threads lot) {
        return fmt::format("{} not scheduled", byNumber(lot.size(), "is", "are"));
    });
    inquiry.citeBehind(finding);
    inquiry.report(std::move(finding));
}

} // namespace

void findStalls(Inquiry& inquiry) {
    if (inquiry.fromDumps() || inquiry.recent().empty()) {
        return;
    }
    std::map<std::pair<Stall, std::optional<FrameId>>, std::vector<Suspect>> bySite;
    for (const Suspect& suspect : confirmedStalls(inquiry)) {
        bySite[{suspect.stall, inquiry.site(suspect.waiter)}].push_back(suspect);
    }
    for (const auto& [site, alike] : bySite) {
        reportStall(inquiry, alike);
    }
    findUnscheduled(inquiry);
}

} // namespace loomglass
