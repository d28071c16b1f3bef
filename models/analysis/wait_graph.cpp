#include "models/analysis/wait_graph.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include <numeric>

namespace loomglass {

WaitGraph::Lists::Lists(std::size_t keys, std::span<const Entry> entries)
    : starts_(keys + 1), values_(entries.size()) {
    for (const Entry& entry : entries) {
        ++starts_[entry.key];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t i = entries.size(); i-- > 0;) {
        values_[--starts_[entries[i].key]] = entries[i].value;
    }
}

WaitGraph::WaitGraph(const Snapshot& snapshot) : snapshot_(snapshot) {
    std::vector<Lists::Entry> waits;
    waits.reserve(snapshot.threads.size());
    snapshot.forEachThread([&](ThreadIndex index, const Thread& thread) {
        if (thread.waitsOn != 0 && thread.waitsOn < snapshot.resources.size() &&
            thread.kind != ThreadKind::Carrier) {
            waits.push_back({thread.waitsOn, index});
        }
        if (needsCarrier(thread)) {
            queued_.push_back(index);
        } else if (thread.state == ThreadState::Pinned && thread.kind == ThreadKind::Virtual) {
            mounted_.push_back(index);
        }
    });
    waiters_ = Lists(snapshot.resources.size(), waits);
    indexNamedThreads();
    linkHolders();

    for (const Carrier& carrier : snapshot.carriers) {
        // Carriers and threads are read one after the other, so the two can disagree.
        const auto index = indexOf(carrier.mounted);
        if (index && snapshot.threads[*index].state != ThreadState::Pinned &&
            carrierUnder(*index) == &carrier) {
            mounted_.push_back(*index);
        }
    }
}

void WaitGraph::indexNamedThreads() {
    const auto name = [&](ThreadId id) { named_.try_emplace(id); };
    for (ResourceId id = 1; id < snapshot_.resources.size(); ++id) {
        if (const Resource& resource = snapshot_.resources[id]; !waitersOf(id).empty()) {
            name(resource.owner);
            std::ranges::for_each(resource.readers, name);
            std::ranges::for_each(resource.queue, name);
        }
    }
    for (const Carrier& carrier : snapshot_.carriers) {
        name(carrier.id);
        name(carrier.mounted);
    }
    snapshot_.forEachThread([&](ThreadIndex index, const Thread& thread) {
        if (const auto entry = named_.find(thread.id); entry != named_.end()) {
            entry->second = index;
        }
    });
}

void WaitGraph::linkHolders() {
    std::vector<Lists::Entry> holds;
    for (ResourceId id = 1; id < snapshot_.resources.size(); ++id) {
        const auto link = [&](ThreadId holder) {
            if (const auto index = indexOf(holder)) {
                holds.push_back({id, *index});
            }
        };
        if (const Resource& resource = snapshot_.resources[id]; !waitersOf(id).empty()) {
            link(resource.owner);
            std::ranges::for_each(resource.readers, link);
        }
    }
    holders_ = Lists(snapshot_.resources.size(), holds);
    for (Lists::Entry& hold : holds) {
        std::swap(hold.key, hold.value);
    }
    held_ = Lists(snapshot_.threads.size(), holds);
}

std::optional<ThreadIndex> WaitGraph::indexOf(ThreadId id) const {
    const auto entry = named_.find(id);
    return entry == named_.end() ? std::nullopt : entry->second;
}

std::optional<ThreadIndex> WaitGraph::nextFor(ResourceId resource) const {
    const auto woken = [&](ThreadIndex index) { return needsCarrier(snapshot_.threads[index]); };
    const std::vector<ThreadId>& queue = snapshot_.resources[resource].queue;
    const auto front = queue.empty() ? std::nullopt : indexOf(queue.front());
    if (front && woken(*front)) {
        return front;
    }
    const Threads waiters = waitersOf(resource);
    const auto first = std::ranges::find_if(waiters, woken);
    return first == waiters.end() ? front : *first;
}

const Carrier* WaitGraph::carrierUnder(ThreadIndex thread) const {
    return snapshot_.carrierOf(snapshot_.threads[thread]);
}

std::size_t WaitGraph::carrierCount() const {
    return std::max<std::size_t>(
        {snapshot_.carriers.size(), snapshot_.count(ThreadKind::Carrier), mounted_.size()});
}

bool WaitGraph::awaitsHolders(const Thread& thread) const {
    if (thread.waitsOn == 0 || thread.waitsOn >= snapshot_.resources.size()) {
        return false;
    }
    switch (thread.activity) {
    case Activity::Parked:
    case Activity::ParkedTimed:
    case Activity::Blocked:
    case Activity::AwaitingClass:
        return true;
    case Activity::Waiting:
    case Activity::WaitingTimed:
        return snapshot_.resources[thread.waitsOn].kind != ResourceKind::Monitor;
    default:
        return false;
    }
}

std::vector<ThreadIndex> WaitGraph::behind(Threads roots) const {
    const boost::unordered_flat_set<ThreadIndex> rootSet(roots.begin(), roots.end());
    boost::unordered_flat_set<ResourceId> visited;
    std::vector<ThreadIndex> found;
    const auto addWaitersFor = [&](ThreadIndex holder) {
        for (const ResourceId resource : heldBy(holder)) {
            if (!visited.insert(resource).second) {
                continue;
            }
            for (const ThreadIndex waiter : waitersOf(resource)) {
                if (awaitsHolders(snapshot_.threads[waiter]) && !rootSet.contains(waiter)) {
                    found.push_back(waiter);
                }
            }
        }
    };
    std::ranges::for_each(roots, addWaitersFor);
    for (std::size_t done = 0; done < found.size();) {
        addWaitersFor(found[done++]);
    }
    return found;
}

std::vector<std::vector<ThreadIndex>>
WaitGraph::cycles(const std::function<bool(ThreadIndex)>& stuck) const {
    // A depth-first search over resources, with its own stack: a chain can be a million long.
    enum class Mark : std::uint8_t { Unseen, OnPath, Done };
    struct Step {
        ResourceId resource = 0;
        std::uint32_t holdersTried = 0;
    };
    std::vector<Mark> marks(snapshot_.resources.size());
    std::vector<Step> path;
    std::vector<std::vector<ThreadIndex>> found;
    const auto enter = [&](ResourceId resource) {
        if (marks[resource] == Mark::Unseen) {
            marks[resource] = Mark::OnPath;
            path.push_back({resource});
        }
    };
    const auto leave = [&] {
        marks[path.back().resource] = Mark::Done;
        path.pop_back();
    };

    for (ResourceId start = 1; start < marks.size(); ++start) {
        for (enter(start); !path.empty();) {
            const Threads holders = holdersOf(path.back().resource);
            if (path.back().holdersTried == holders.size()) {
                leave();
                continue;
            }
            const ThreadIndex holder = holders[path.back().holdersTried++];
            const Thread& thread = snapshot_.threads[holder];
            if (!awaitsHolders(thread) || !stuck(holder)) {
                continue;
            }
            if (marks[thread.waitsOn] != Mark::OnPath) {
                enter(thread.waitsOn);
                continue;
            }
            auto& cycle = found.emplace_back();
            for (; marks[thread.waitsOn] == Mark::OnPath; leave()) {
                cycle.push_back(holdersOf(path.back().resource)[path.back().holdersTried - 1]);
            }
            std::ranges::reverse(cycle);
        }
    }
    return found;
}

} // namespace loomglass
