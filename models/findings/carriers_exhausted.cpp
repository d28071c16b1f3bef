#include "models/findings/pin_evidence.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

/// A thread that the pinned ones wait for, and that cannot run because of them.
struct Linchpin {
    ThreadIndex pinned = 0;
    ThreadIndex queued = 0;
    ResourceId resource = 0;
    bool holds = false;
};

std::optional<Linchpin> linchpinOf(const Inquiry& inquiry, ThreadIndex pinned) {
    constexpr int maxLinks = 16;
    const WaitGraph& graph = inquiry.graph();
    ThreadIndex waiter = pinned;
    for (int link = 0; link < maxLinks && graph.awaitsHolders(inquiry.thread(waiter)); ++link) {
        const ResourceId resource = inquiry.thread(waiter).waitsOn;
        const Inquiry::Threads holders = graph.holdersOf(resource);
        for (const ThreadIndex holder : holders) {
            if (needsCarrier(inquiry.thread(holder))) {
                return Linchpin{pinned, holder, resource, true};
            }
        }
        if (holders.empty()) {
            const auto next = graph.nextFor(resource);
            if (next && needsCarrier(inquiry.thread(*next))) {
                return Linchpin{pinned, *next, resource, false};
            }
            break;
        }
        waiter = holders.front();
    }
    return std::nullopt;
}

std::string linchpinClause(const Inquiry& inquiry, const Linchpin& linchpin) {
    const std::string resource = resourceWords(inquiry.graph(), linchpin.resource);
    const std::string who = threadWords(inquiry.snapshot(), linchpin.queued);
    const std::string queued =
        inquiry.oneLook() ? "is queued"
                          : "has been queued" + inquiry.forAtLeast(inquiry.waited(linchpin.queued));
    if (linchpin.holds) {
        return fmt::format("they wait for {}, but {}, which they depend on, {}", resource, who,
                           queued);
    }
    const bool free = inquiry.snapshot().resources[linchpin.resource].ownership == Ownership::Free;
    return fmt::format("they wait for {}{}, but its next thread, {}, {}", resource,
                       free ? ", which is free" : "", who, queued);
}

} // namespace

void findExhaustedCarriers(Inquiry& inquiry) {
    const WaitGraph& graph = inquiry.graph();
    const std::vector<ThreadIndex> blockade = carrierBlockade(inquiry);
    const std::vector<ThreadIndex> pinned = inquiry.unexplained(blockade);
    if (blockade.empty() || (pinned.empty() && inquiry.unexplained(graph.queued()).empty())) {
        return;
    }
    std::optional<Linchpin> linchpin;
    Duration shortest = Duration::max();
    for (const ThreadIndex index : blockade) {
        linchpin = linchpin ? linchpin : linchpinOf(inquiry, index);
        shortest = std::min(shortest, inquiry.mountedFor(index));
    }
    const ThreadIndex example = linchpin         ? linchpin->pinned
                                : pinned.empty() ? blockade.front()
                                                 : pinned.front();

    const auto reasonOf = [&](ThreadIndex index) { return pinClause(inquiry, index); };
    const bool allAlike =
        std::cmp_equal(std::ranges::count(blockade, reasonOf(example), reasonOf), blockade.size());

    Finding finding{.kind = "carriers-exhausted",
                    .severity = Severity::Critical,
                    .title = "Every carrier is pinned",
                    .advice = pinAdvice(inquiry, example) + " More carriers only delay the hang."};
    finding.summary = fmt::format(
        "{} of {} {} pinned{}{}{}. {}; {}{}.", blockade.size(),
        formatCount(graph.carrierCount(), "carrier"),
        inquiry.oneLook() ? byNumber(blockade.size(), "is", "are")
                          : byNumber(blockade.size(), "has been", "have been"),
        inquiry.forAtLeast(shortest), allAlike ? "" : ", one of them", pinClause(inquiry, example),
        capitalised(linchpin ? linchpinClause(inquiry, *linchpin)
                             : fmt::format("{}{} is {}", threadWords(inquiry.snapshot(), example),
                                           inquiry.at(inquiry.site(example)),
                                           waitWords(graph, example))),
        inquiry.queueClause(),
        inquiry.oneLook() ? ", though one dump cannot prove that this lasts" : "");

    citePins(inquiry, finding, pinned);
    if (linchpin) {
        inquiry.cite(finding,
                     fmt::format("{} {} {} and needs a carrier{}",
                                 threadWords(inquiry.snapshot(), linchpin->queued),
                                 linchpin->holds ? "holds up" : "was woken to take",
                                 resourceWords(graph, linchpin->resource),
                                 inquiry.at(inquiry.site(linchpin->queued))),
                     {&linchpin->queued, 1});
    }
    inquiry.citeQueued(finding);
    std::vector<ResourceId> awaited;
    std::vector<ThreadIndex> fellows;
    for (const ThreadIndex index : pinned) {
        const ResourceId resource = inquiry.thread(index).waitsOn;
        if (resource != 0 && std::ranges::count(awaited, resource) == 0) {
            awaited.push_back(resource);
            std::ranges::copy(graph.waitersOf(resource), std::back_inserter(fellows));
        }
    }
    inquiry.citeByStack(finding, fellows, [&](Inquiry::Threads lot) {
        return fmt::format("also {} for {}", byNumber(lot.size(), "waits", "wait"),
                           resourceWords(graph, inquiry.thread(lot.front()).waitsOn));
    });
    inquiry.citeBehind(finding);
    inquiry.report(std::move(finding));
}

} // namespace loomglass
