#include "models/analysis/wait_lists.h"

#include "models/analysis/wait_words.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

constexpr std::size_t maxLinksOfOneRole = 4;

template <class T>
std::span<const T> firstFew(std::span<const T> all) {
    return all.first(std::min(maxLinksOfOneRole, all.size()));
}

bool isTakenAndReleased(ResourceKind kind) {
    using enum ResourceKind;
    return kind == Monitor || kind == Lock || kind == ReadWriteLock || kind == Semaphore ||
           kind == ClassInit;
}

} // namespace

std::vector<ContendedResource> contendedResources(const WaitGraph& graph,
                                                  std::span<const ThreadIndex> threads,
                                                  std::size_t limit) {
    const Snapshot& snapshot = graph.snapshot();
    std::vector<ContendedResource> all(snapshot.resources.size());
    for (const ThreadIndex index : threads) {
        const Thread& thread = snapshot.threads[index];
        if (thread.waitsOn == 0 || thread.kind == ThreadKind::Carrier) {
            continue;
        }
        ContendedResource& entry = all[thread.waitsOn];
        if (entry.waiters++ == 0 ||
            snapshot.age(thread.since) > snapshot.age(snapshot.threads[entry.oldest].since)) {
            entry.resource = thread.waitsOn;
            entry.oldest = index;
        }
    }
    std::erase_if(all, [&](const ContendedResource& entry) {
        if (entry.waiters == 0) {
            return true;
        }
        const Thread& oldest = snapshot.threads[entry.oldest];
        if (entry.waiters == 1) {
            return !isTakenAndReleased(snapshot.resources[entry.resource].kind) ||
                   !graph.awaitsHolders(oldest);
        }
        return isIdleWorker(snapshot.symbols, oldest.stack);
    });
    const auto kept = all.begin() + std::min(limit, all.size());
    std::ranges::partial_sort(all, kept, [](const auto& a, const auto& b) {
        return a.waiters != b.waiters ? a.waiters > b.waiters : a.resource < b.resource;
    });
    all.erase(kept, all.end());
    return all;
}

std::vector<ThreadIndex> threadsAround(const WaitGraph& graph, ResourceId resource) {
    constexpr std::size_t maxChain = 8;
    std::vector<ThreadIndex> chain;
    const auto addNew = [&](WaitGraph::Threads threads) {
        for (const ThreadIndex index : firstFew(threads)) {
            if (chain.size() < maxChain && std::ranges::count(chain, index) == 0) {
                chain.push_back(index);
            }
        }
    };
    const WaitGraph::Threads waiters = graph.waitersOf(resource);
    addNew(waiters.first(std::min<std::size_t>(1, waiters.size())));
    for (std::size_t done = 0; done < chain.size();) {
        const Thread& thread = graph.snapshot().threads[chain[done++]];
        if (needsCarrier(thread)) {
            addNew(graph.mounted());
        } else if (graph.awaitsHolders(thread)) {
            addNew(graph.holdersOf(thread.waitsOn));
        }
    }
    std::vector<ThreadIndex> around = chain;
    std::ranges::copy_if(waiters, std::back_inserter(around),
                         [&](ThreadIndex index) { return std::ranges::count(chain, index) == 0; });
    return around;
}

std::vector<WaitLink> linksOf(const WaitGraph& graph, ThreadIndex thread) {
    const Snapshot& snapshot = graph.snapshot();
    const Thread& facts = snapshot.threads[thread];
    std::vector<WaitLink> links;
    const auto link = [&](std::string_view role, std::string text, WaitGraph::Threads threads) {
        WaitLink& added = links.emplace_back(WaitLink{role, capitalised(std::move(text))});
        for (const ThreadIndex index : threads) {
            added.threads.push_back(snapshot.threads[index].id);
        }
    };
    const auto linkEach = [&](std::string_view role, WaitGraph::Threads threads) {
        for (const ThreadIndex& index : firstFew(threads)) {
            link(role, fmt::format("{}, {}", threadWords(snapshot, index), waitWords(graph, index)),
                 {&index, 1});
        }
    };

    if (facts.state == ThreadState::Pinned && facts.kind == ThreadKind::Virtual) {
        const auto frame = pinOf(graph, thread).frame;
        const std::string reason = pinWords(graph, thread);
        link("Pinned",
             (reason.empty() ? "for a reason that the source does not give" : reason) +
                 (frame ? " at " + frameWords(snapshot.symbols.frame(*frame)) : ""),
             {});
    }
    if (needsCarrier(facts)) {
        link("Waits for", "a carrier", {});
        linkEach("Taken by", graph.mounted());
    }
    if (const ResourceId resource = facts.waitsOn; resource != 0) {
        const WaitGraph::Threads holders = graph.holdersOf(resource);
        const std::string status = holders.empty() ? statusWords(graph, resource) : "";
        link(needsCarrier(facts) ? "Woken by" : "Waits for",
             resourceWords(graph, resource) + (status.empty() ? "" : " (" + status + ")"), {});
        linkEach("Held by", holders);
        if (const auto next = graph.nextFor(resource); next && next != thread) {
            linkEach("Next in line", {&*next, 1});
        }
        if (const WaitGraph::Threads waiters = graph.waitersOf(resource); waiters.size() > 1) {
            link("Waiters", threadWords(snapshot, waiters), waiters);
        }
    }
    for (const ResourceId held : firstFew(graph.heldBy(thread))) {
        link("Holds up",
             fmt::format("{}, waiting for {}", threadWords(snapshot, graph.waitersOf(held)),
                         resourceWords(graph, held)),
             graph.waitersOf(held));
    }
    return links;
}

} // namespace loomglass
